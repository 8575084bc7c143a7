//! Finds the integers that keep going round. A *seed* is a call that looks as if it does. Of the many
//! things that are true of it, those are kept that every round keeps true, and then as few as will do.

use arithmetic::{
    Answer, Definitions, Formula, Linear, Rational, Unknown, decide, implies, small_model,
};
use rewriting::{BigInt, Budget, OutOfBudget};

use crate::evidence::{Condition, SymbolicRun, Way};

const SEEDS: usize = 4;
/// A sum may fall for a while, as long as what is added to it rises. This many such levels are tried.
const PHASES: usize = 2;

/// Rounds from one family, as arithmetic.
pub struct Cycle {
    ways: Vec<Way>,
    now: Vec<Linear>,
    facts: Vec<Formula>,
    unknown_count: Unknown,
    /// That the call has only integers which can be written.
    is_writable: Formula,
}

pub struct Set {
    pub conditions: Vec<Condition>,
    /// By variable.
    pub start: Vec<BigInt>,
}

/// A condition, with what it says of the call and of the next call by each way.
struct Candidate {
    condition: Condition,
    facts: Vec<Formula>,
    now: Formula,
    next: Vec<Formula>,
}

impl Cycle {
    pub fn new(run: &SymbolicRun, ways: Vec<Way>) -> Self {
        let (facts, unknown_count) =
            (run.definitions.facts.clone(), run.definitions.unknown_count());
        let now = run.integers_at_start();
        let avoids = |taken: Linear| {
            Formula::all(now.iter().map(|own| Formula::equal(own, &taken).negated()))
        };
        let is_writable = Formula::all(run.system.taken_integers().map(Linear::from).map(avoids));
        Self { ways, now, facts, unknown_count, is_writable }
    }

    pub fn find_set(&self, budget: &mut Budget) -> Result<Option<Set>, OutOfBudget> {
        let mut wishes = self.wishes();
        for _ in 0..SEEDS {
            let Answer::Model(seed) = decide(&wishes, budget)? else { break };
            let mut candidates = self.candidates(&seed);
            let plain = candidates.iter().filter(|own| own.facts.is_empty());
            wishes.push(Formula::all(plain.map(|own| own.now.clone())).negated());
            self.keep_invariants(&mut candidates, budget)?;
            if !self.is_recurrent(&candidates, budget)? {
                continue;
            }
            self.keep_needed(&mut candidates, budget)?;
            let members = [membership(&candidates), vec![self.is_writable.clone()]].concat();
            let start = small_model(&members, &self.now, budget)?.unwrap_or(seed);
            return Ok(Some(Set {
                conditions: candidates.into_iter().map(|own| own.condition).collect(),
                start: self.now.iter().map(|own| own.value(&start).to_integer()).collect(),
            }));
        }
        Ok(None)
    }

    /// A set of which `wish` holds, unless that is so of `known` already. `run` has read the wish.
    pub fn find_set_within(
        &mut self,
        run: &SymbolicRun,
        known: &Set,
        wish: Formula,
        budget: &mut Budget,
    ) -> Result<Option<Set>, OutOfBudget> {
        *self = Self::new(run, std::mem::take(&mut self.ways));
        let members = membership(&self.read(known.conditions.clone()));
        if implies(&[&self.facts[..], &members].concat(), &wish, budget)? {
            return Ok(None);
        }
        for way in &mut self.ways {
            way.condition = Formula::all([way.condition.clone(), wish.clone()]);
        }
        self.find_set(budget)
    }

    /// What is asked of a seed. If there is one way, then nothing that it tests may move towards failing.
    /// That rules out most ways at once, and finds seeds that are far from 0.
    fn wishes(&self) -> Vec<Formula> {
        let [way] = &self.ways[..] else {
            return [self.facts.clone(), vec![self.can_go_on()]].concat();
        };
        let (mut wishes, mut facts) = (self.facts.clone(), self.facts.clone());
        for _ in 0..PHASES {
            let later = |fact: &Formula| fact.substituted(&|unknown| self.later(way, unknown));
            facts = facts.iter().map(later).collect();
            wishes.extend(facts.iter().cloned());
        }
        wishes.push(self.lasting(way, &way.condition));
        wishes
    }

    fn lasting(&self, way: &Way, formula: &Formula) -> Formula {
        let part = |part| self.lasting(way, part);
        match formula {
            Formula::Atom { sum, .. } => {
                let sums = self.with_changes(way, sum);
                let [now, first, second] = [&sums[0], &sums[1], &(&sums[1] + &sums[2])];
                // A change that stays at 0 or above may itself shrink, as under a division.
                Formula::all([now, first, second].map(Formula::not_negative))
            }
            Formula::All(parts) => Formula::all(parts.iter().map(part)),
            Formula::Any(parts) => Formula::any(parts.iter().map(part)),
        }
    }

    /// `sum`, what a round adds to it, what a round adds to that, and so on.
    fn with_changes(&self, way: &Way, sum: &Linear) -> Vec<Linear> {
        let change = |sum: &Linear| Some(&sum.substituted(|own| self.later(way, own)) - sum);
        std::iter::successors(Some(sum.clone()), change).take(PHASES + 1).collect()
    }

    /// What stands for `unknown` one round later. Each round has its own quotients and products.
    fn later(&self, way: &Way, unknown: Unknown) -> Linear {
        let own = || Linear::unknown(unknown + self.unknown_count);
        way.next.get(unknown as usize).cloned().unwrap_or_else(own)
    }

    /// Things that are true of `seed`, with those that read best first.
    fn candidates(&self, seed: &[Rational]) -> Vec<Candidate> {
        let integers = || self.now.iter().filter(|own| own.as_constant().is_none());
        let mut sums = Vec::new();
        for way in &self.ways {
            sums.extend(way.condition.atoms().flat_map(|sum| self.with_changes(way, sum)));
        }
        let tested = sums.len();
        sums.extend(integers().flat_map(|own| [own.clone(), -own, own.plus(-1), (-own).plus(-1)]));
        for index in 0..tested {
            sums.push(sums[index].plus(-1));
        }
        let offset = |sum: &Linear| sum - &sum.value(seed).into();
        sums.extend(integers().flat_map(|own| [offset(own), -&offset(own)]));

        let mut multiples = Vec::new();
        for sum in &sums[..tested] {
            // A remainder is a sum of the call's integers, less a multiple of a quotient.
            let own =
                sum.substituted(|own| self.now.get(own as usize).cloned().unwrap_or_default());
            let moduli = [(sum - &own).content(), own.as_constant().cloned().unwrap_or_default()];
            for modulus in
                moduli.into_iter().map(|own| own.abs()).filter(|own| *own > Rational::ONE)
            {
                for sum in self.now.iter().chain([&own]).filter(|own| own.as_constant().is_none()) {
                    let mut sum = offset(sum);
                    let times = (-&sum.constant / modulus.clone()).floor();
                    sum.constant = &sum.constant + &(&times * &modulus);
                    multiples.push(Condition::Multiple(sum, modulus.clone()));
                }
            }
        }
        let bounds = sums.iter().filter_map(|sum| match Formula::not_negative(sum) {
            Formula::Atom { sum, .. } if sum.unknown_bound() as usize <= self.now.len() => {
                Some(Condition::NotNegative(sum))
            }
            _ => None,
        });
        let mut conditions = Vec::new();
        for condition in bounds.chain(multiples).filter(|own| own.holds(seed)) {
            if !conditions.contains(&condition) {
                conditions.push(condition);
            }
        }
        self.read(conditions)
    }

    fn read(&self, conditions: Vec<Condition>) -> Vec<Candidate> {
        let mut definitions = Definitions::default();
        while definitions.unknown_count() < self.unknown_count {
            definitions.new_unknown();
        }
        let read = |condition: Condition| {
            let now = condition.of(&self.now, &mut definitions);
            let next =
                self.ways.iter().map(|way| condition.of(&way.next, &mut definitions)).collect();
            Candidate { condition, now, next, facts: std::mem::take(&mut definitions.facts) }
        };
        conditions.into_iter().map(read).collect()
    }

    /// Drops each candidate that a round can break, until none can be.
    fn keep_invariants(
        &self,
        candidates: &mut Vec<Candidate>,
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        loop {
            let breaks = |(index, way): (usize, &Way)| {
                Formula::all([way.condition.clone(), stays(candidates, index).negated()])
            };
            let breaks: Vec<_> = self.ways.iter().enumerate().map(breaks).collect();
            let formulas =
                [self.facts.clone(), membership(candidates), vec![Formula::any(breaks.clone())]];
            let Answer::Model(model) = decide(&formulas.concat(), budget)? else { return Ok(()) };
            let Some(way) = breaks.iter().position(|own| own.holds(&model)) else { return Ok(()) };
            candidates.retain(|own| own.next[way].holds(&model));
        }
    }

    /// One may be needed only to keep another true that goes later, so this takes several passes.
    fn keep_needed(
        &self,
        candidates: &mut Vec<Candidate>,
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        loop {
            let count = candidates.len();
            for index in (0..count).rev() {
                let dropped = candidates.remove(index);
                if !self.is_recurrent(candidates, budget)? {
                    candidates.insert(index, dropped);
                }
            }
            if candidates.len() == count {
                return Ok(());
            }
        }
    }

    fn is_recurrent(
        &self,
        candidates: &[Candidate],
        budget: &mut Budget,
    ) -> Result<bool, OutOfBudget> {
        let comes_back = |(index, way): (usize, &Way)| {
            Formula::all([way.condition.clone(), stays(candidates, index)])
        };
        let conclusion = Formula::any(self.ways.iter().enumerate().map(comes_back));
        implies(&[self.facts.clone(), membership(candidates)].concat(), &conclusion, budget)
    }

    fn can_go_on(&self) -> Formula {
        Formula::any(self.ways.iter().map(|way| way.condition.clone()))
    }
}

/// That the call meets all `candidates`.
fn membership(candidates: &[Candidate]) -> Vec<Formula> {
    candidates.iter().flat_map(|own| own.facts.iter().chain([&own.now])).cloned().collect()
}

/// That the next call by this way does.
fn stays(candidates: &[Candidate], way: usize) -> Formula {
    Formula::all(candidates.iter().map(|own| own.next[way].clone()))
}
