//! Runs that never end. Several searches take turns, and the first to find one wins.

mod calls;
mod growth;
mod recurrence;
mod unfolding;
mod witness;

use rewriting::{Operator, OutOfBudget, RuleId};

use self::calls::Frontier;
use self::growth::GrowthSearch;
use self::recurrence::{RecurrenceSearch, computes_with_integers};
use self::unfolding::{Plan, Unfolder};
use crate::evidence::{Checked, DependencyPair, Loop, Recurrence};
use crate::search::Search;

/// The work that unfolding calls does before any other search starts: about a keystroke's.
const HEAD_START: u64 = 6_000;
/// The same for the search on integers, which comes next.
const INTEGER_HEAD_START: u64 = 100_000;
/// Short enough to be fair, and long enough for a search to keep its data in the cache.
const TURN: u64 = 2_000;
/// The searches that add to the arena of terms stop after this much work, to bound its size.
const MAX_WORK_IN_ARENA: u64 = 20_000_000;

/// A run that never ends.
#[derive(Debug)]
pub enum Endless {
    Loop(Checked<Loop>),
    Recurrence(Checked<Recurrence>),
}

/// A search that can be taken up again where it stopped.
trait Technique {
    /// Does a small amount of work.
    fn advance(&mut self, search: &mut Search) -> Result<Progress, OutOfBudget>;
}

enum Progress {
    Found(Endless),
    Ongoing,
    Exhausted,
}

/// A technique with its part of the budget.
struct Contender<'a> {
    technique: &'a mut dyn Technique,
    /// The work that it gets in each round.
    turn: u64,
    work_done: u64,
    max_work: u64,
}

impl Endless {
    /// Those that lead from one call to the next.
    pub fn rules(&self) -> Vec<RuleId> {
        match self {
            Self::Loop(found) => found.calls().map(|(rule, ..)| rule).collect(),
            Self::Recurrence(found) => found.calls().map(|pair| pair.rule).collect(),
        }
    }
}

impl From<Checked<Loop>> for Endless {
    fn from(found: Checked<Loop>) -> Self {
        Self::Loop(found)
    }
}

impl Search<'_> {
    /// The error tells whether a loop was seen for which there is no example.
    pub(crate) fn find_loop(&mut self, pairs: &[DependencyPair]) -> Result<Endless, bool> {
        let mut calls = Frontier::new(self, pairs);
        self.try_techniques(pairs, &mut calls).ok().flatten().ok_or(calls.lacks_example)
    }

    fn try_techniques(
        &mut self,
        pairs: &[DependencyPair],
        calls: &mut Frontier,
    ) -> Result<Option<Endless>, OutOfBudget> {
        let mut first = Contender::new(calls, HEAD_START, HEAD_START);
        if let Some(found) = first.work_until(self, HEAD_START)? {
            return Ok(Some(self.with_better_start(found, pairs)));
        }
        let mut on_integers =
            computes_with_integers(self.system).then(|| RecurrenceSearch::new(self, pairs));
        if let Some(on_integers) = &mut on_integers
            && let Some(found) = self.start_on_integers(on_integers)?
        {
            return Ok(Some(found));
        }
        let mut unfolders = Vec::new();
        for (plan, turns) in Plan::ALL {
            unfolders.push((Unfolder::new(self, pairs, plan)?, turns));
        }
        let mut growth = GrowthSearch::new(self, pairs)?;
        let mut contenders: Vec<_> = unfolders
            .iter_mut()
            .map(|(unfolder, turns)| Contender::new(unfolder, *turns * TURN, u64::MAX))
            .collect();
        contenders.push(Contender::new(calls, TURN / 2, MAX_WORK_IN_ARENA));
        if !self.system.dialect.is_innermost {
            contenders.insert(0, Contender::new(&mut growth, TURN, MAX_WORK_IN_ARENA));
        }
        if let Some(on_integers) = &mut on_integers {
            // The other searches know nothing of arithmetic, so it gets as much as they all do.
            let turn = contenders.iter().map(|contender| contender.turn).sum();
            contenders.insert(0, Contender::new(on_integers, turn, MAX_WORK_IN_ARENA));
        }
        let mut round = 0;
        while !contenders.is_empty() {
            round += 1;
            for contender in &mut contenders {
                if let Some(found) = contender.work_until(self, round * contender.turn)? {
                    return Ok(Some(found));
                }
            }
            contenders.retain(|contender| contender.work_done < contender.max_work);
        }
        Ok(None)
    }

    fn start_on_integers(
        &mut self,
        on_integers: &mut RecurrenceSearch,
    ) -> Result<Option<Endless>, OutOfBudget> {
        Contender::new(on_integers, TURN, INTEGER_HEAD_START).work_until(self, INTEGER_HEAD_START)
    }

    /// A count with no guard loops from any number, even from that of its base case. A start that misses
    /// the base case shows more, as Evaluate does not end on it either.
    fn with_better_start(&mut self, found: Endless, pairs: &[DependencyPair]) -> Endless {
        let (system, terms, rules) = (self.system, &*self.terms, found.rules());
        let own: Vec<_> = pairs.iter().copied().filter(|pair| rules.contains(&pair.rule)).collect();
        let is_sum = |term| system.operator(terms, term).is_some_and(Operator::gives_integer);
        let counts = own.iter().any(|pair| terms.arguments(pair.call).iter().copied().any(is_sum));
        let has_other_case = |pair: &DependencyPair| {
            terms.symbol(self.caller(pair)).is_some_and(|id| system.rules_for(id).len() > 1)
        };
        if !counts || !own.iter().any(has_other_case) {
            return found;
        }
        match self.start_on_integers(&mut RecurrenceSearch::new(self, &own)) {
            Ok(Some(Endless::Recurrence(better))) if !better.conditions.is_empty() => {
                Endless::Recurrence(better)
            }
            _ => found,
        }
    }
}

impl<'a> Contender<'a> {
    fn new(technique: &'a mut dyn Technique, turn: u64, max_work: u64) -> Self {
        Self { technique, turn, work_done: 0, max_work }
    }

    fn work_until(
        &mut self,
        search: &mut Search,
        total: u64,
    ) -> Result<Option<Endless>, OutOfBudget> {
        while self.work_done < total.min(self.max_work) {
            let before = search.budget.remaining();
            match self.technique.advance(search)? {
                Progress::Found(found) => return Ok(Some(found)),
                Progress::Ongoing => self.work_done += (before - search.budget.remaining()).max(1),
                Progress::Exhausted => self.max_work = 0,
            }
        }
        Ok(None)
    }
}
