//! Every critical pair of a function with what becomes of it, for teaching.

use rewriting::{Budget, OutOfBudget, Program, SymbolId, System, TermId};

use super::CriticalPair;
use super::resolve::Resolution;
use crate::instances::extending;
use crate::search::Search;

const WORK_PER_PAIR: u64 = 10_000;

pub enum PairStatus {
    /// The guards cannot both hold.
    Excluded,
    Trivial,
    /// Both sides are equal by arithmetic, where the guards hold.
    Agrees,
    /// Both sides reach this term.
    Joins(TermId),
    /// From this instance of the peak, the two ways never meet.
    Forks(TermId),
    Open,
}

/// The first `limit` pairs whose outer rule is a case of `function`, and how many more were found.
pub fn survey(
    program: &mut Program,
    function: SymbolId,
    limit: usize,
    budget: &mut Budget,
) -> (Vec<(CriticalPair, PairStatus)>, usize) {
    extending(program, function, budget, |search, mut extended| {
        let mut pairs = search.with_share(2, |search| search.critical_pairs(function)).pairs;
        let more = pairs.drain(limit.min(pairs.len())..).count();
        let surveyed = pairs.into_iter().map(|pair| {
            let status = search
                .within(WORK_PER_PAIR, |search| search.status(&pair, extended.as_deref_mut()));
            (pair, status.ok().flatten().unwrap_or(PairStatus::Open))
        });
        (surveyed.collect(), more)
    })
}

impl Search<'_> {
    fn status(
        &mut self,
        pair: &CriticalPair,
        extended: Option<&mut System>,
    ) -> Result<Option<PairStatus>, OutOfBudget> {
        if self.is_excluded(pair)? {
            return Ok(Some(PairStatus::Excluded));
        }
        if pair.outer_reduct == pair.inner_reduct {
            return Ok(Some(PairStatus::Trivial));
        }
        if self.agreement(pair)?.is_some() {
            return Ok(Some(PairStatus::Agrees));
        }
        Ok(match self.resolve(pair, extended)? {
            Resolution::Joined(join) => {
                let joined = self.ask(|checker| checker.replay_join(&join, pair.peak))?;
                joined.ok().and_then(|(_, [way, _])| way.last().copied()).map(PairStatus::Joins)
            }
            Resolution::Forked(fork) => Some(PairStatus::Forks(fork.start)),
            Resolution::Undecided => None,
        })
    }
}
