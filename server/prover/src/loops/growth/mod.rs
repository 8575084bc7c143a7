//! Runs that grow without repeating, such as a counter that runs away from its bound.
//!
//! A closed call is run for a while. Where it enters the same case twice, the two calls suggest a
//! family of calls. That family is then run as one term, until it is back among its own members.

mod contexts;
mod family;
mod induction;
mod machine;
mod shortcuts;

use rewriting::{OutOfBudget, Step, TermId};
use rustc_hash::FxHashSet;

use self::family::{Family, Outline};
use self::machine::{Halt, Machine, unless_stuck};
use super::unfolding::{Plan, Unfolder};
use super::{Progress, Technique};
use crate::evidence::{Checked, DependencyPair, Growth, Leg, Loop, Move, Reason, Towers};
use crate::search::Search;

/// How many calls a closed run, and the run of a family, are followed for.
const MAX_CALLS: usize = 48;
const MAX_CALLS_IN_ROUND: usize = 32;
/// The first calls may be too small to show what repeats, but later ones show nothing new.
const GUESSES_PER_PAIR: usize = 4;
const MAX_EXAMPLE_SIZE: usize = 500;

pub struct GrowthSearch {
    pairs: Vec<DependencyPair>,
    /// Narrowing finds the calls that get past the first few rounds.
    seeds: Unfolder,
    seeds_used: usize,
    tried_starts: FxHashSet<TermId>,
    tried_guesses: FxHashSet<(TermId, TermId)>,
}

/// A call of a closed run, and how the run goes on to the next.
struct Stop {
    call: TermId,
    pair: DependencyPair,
    moves: Vec<Move>,
}

impl GrowthSearch {
    pub fn new(search: &mut Search, pairs: &[DependencyPair]) -> Result<Self, OutOfBudget> {
        Ok(Self {
            pairs: pairs.to_vec(),
            seeds: Unfolder::new(search, pairs, Plan::SEEDS)?,
            seeds_used: 0,
            tried_starts: FxHashSet::default(),
            tried_guesses: FxHashSet::default(),
        })
    }

    fn run(&mut self, search: &mut Search, mut call: TermId) -> Result<Checked<Loop>, Halt> {
        let mut stops: Vec<Stop> = Vec::new();
        while stops.len() < MAX_CALLS {
            let mut machine = Machine::new(search, Towers::default());
            let (pair, entry, rest, next) = machine.next_call(call, &self.pairs, false)?;
            let pair = pair.ok_or(Halt::Stuck)?;
            let earlier: Vec<_> = (0..stops.len()).filter(|&i| stops[i].pair == pair).collect();
            if let Some(&last) = earlier.last().filter(|_| earlier.len() <= GUESSES_PER_PAIR)
                && self.tried_guesses.insert((stops[last].call, call))
                && let Some(found) = unless_stuck(self.guess(search, &stops[last..], call))?
            {
                return Ok(found);
            }
            stops.push(Stop { call, pair, moves: moves(pair, entry, rest) });
            call = next;
        }
        Err(Halt::Stuck)
    }

    /// `round` leads to `later`.
    fn guess(
        &self,
        search: &mut Search,
        round: &[Stop],
        later: TermId,
    ) -> Result<Checked<Loop>, Halt> {
        let example = round[0].call;
        if search.terms.size(example) > MAX_EXAMPLE_SIZE {
            return Err(Halt::Stuck);
        }
        Machine::new(search, Towers::default()).pay_for(later, 10)?;
        let mut growth = None;
        if later != example {
            let outline = Outline::new(search, example, later).ok_or(Halt::Stuck)?;
            for family in outline.families() {
                growth = unless_stuck(self.close(search, &outline, &family))?;
                if growth.is_some() {
                    break;
                }
            }
            growth.as_ref().ok_or(Halt::Stuck)?;
        }
        let moves = round.iter().flat_map(|stop| stop.moves.iter().cloned()).collect();
        // The machine also enters operands that may never be computed, so a refusal is no fault.
        let guess = Loop { pattern: example, moves, example, growth: growth.map(Box::new) };
        search.ask(|checker| checker.check(guess))?.map_err(|_| Halt::Stuck)
    }

    /// Runs the family until it is back among its members.
    fn close(
        &self,
        search: &mut Search,
        outline: &Outline,
        family: &Family,
    ) -> Result<Growth, Halt> {
        let start = outline.term(search.terms, family);
        let mut machine = Machine::new(search, outline.towers.clone());
        let (mut call, mut round) = (start, Vec::new());
        for calls in 0..MAX_CALLS_IN_ROUND {
            let (_, entry, rest, next) = machine.next_call(call, &self.pairs, calls > 0)?;
            round.extend([entry, rest]);
            call = next;
            machine.pay_for(call, 4)?;
            if let Some(next) = outline.counts_of(machine.search.terms, family, call) {
                let Machine { towers, lemmas, .. } = machine;
                return Ok(Growth { towers, lemmas, family: start, round, next });
            }
        }
        Err(Halt::Stuck)
    }
}

impl Technique for GrowthSearch {
    fn advance(&mut self, search: &mut Search) -> Result<Progress, OutOfBudget> {
        let Some(seed) = self.seeds.start_of(search, self.seeds_used) else {
            return self.seeds.advance(search);
        };
        self.seeds_used += 1;
        search.charge(seed)?;
        if !self.tried_starts.insert(seed) {
            return Ok(Progress::Ongoing);
        }
        // Where several cases fit, each gets its turn at being preferred.
        self.pairs.rotate_left(1);
        for closing in search.closings(seed, 1)?.into_iter().take(1) {
            let start = search.apply(&closing, seed)?;
            if (start == seed || self.tried_starts.insert(start))
                && let Some(found) = unless_stuck(self.run(search, start))?
            {
                return Ok(Progress::Found(found.into()));
            }
        }
        Ok(Progress::Ongoing)
    }
}

/// A closed run takes no shortcuts, so each of its inferences is one step.
fn moves(pair: DependencyPair, entry: Leg, rest: Leg) -> Vec<Move> {
    let steps = rest.inferences.into_iter().filter_map(|inference| match inference.reason {
        Reason::Rule(rule, _) => Some(Move::Compute(Step::new(inference.position, rule))),
        Reason::Lemma(..) => None,
    });
    let enter = Move::Enter { rule: pair.rule, call: entry.descent.clone() };
    [enter, Move::Focus(entry.descent)].into_iter().chain(steps).collect()
}
