//! From the problems that are left to the calls in the program that they came from, and the search
//! for loops among those.

use rewriting::{System, TermId, Terms};
use rustc_hash::FxHashSet;

use super::{Attempt, Endless};
use crate::evidence::DependencyPair;
use crate::evidence::termination::Problem;
use crate::search::Search;

/// For one group. More would be noise, and each costs a search.
const MAX_LOOPS: usize = 16;

impl Attempt<'_> {
    /// The calls of each problem that is left, unless a loop is known among them.
    pub(super) fn suspects(&self) -> Vec<Vec<DependencyPair>> {
        let mut sets: Vec<_> =
            self.left.iter().map(|problem| self.written_calls(problem)).collect();
        sets.retain(|calls| {
            !calls.is_empty()
                && !self.outcome.loops.iter().any(|found| without(calls, found).len() < calls.len())
        });
        sets.sort_unstable();
        sets.dedup();
        sets
    }

    /// With at most so much `work` in all.
    pub(super) fn seek_loops(&mut self, work: u64) {
        if self.is_over() {
            return;
        }
        let mut suspects = self.suspects();
        let framework = &mut self.prover.framework;
        let held = framework.budget.hold_back_all_but(work);
        let mut search = Search::over(framework.system, framework.terms, framework.budget);
        while let Some(calls) = suspects.pop().filter(|_| self.outcome.loops.len() < MAX_LOOPS) {
            match search.with_share(suspects.len() + 1, |search| search.find_loop(&calls)) {
                Ok(found) => {
                    // The other calls may hold a loop of their own.
                    let rest = without(&calls, &found);
                    suspects.extend((!rest.is_empty() && rest.len() < calls.len()).then_some(rest));
                    self.outcome.loops.push(found);
                    if self.stops_at_first_loop {
                        break;
                    }
                }
                Err(lacks_example) => self.lacks_example |= lacks_example,
            }
        }
        framework.budget.release(held);
    }

    fn written_calls(&self, problem: &Problem) -> Vec<DependencyPair> {
        let framework = &self.prover.framework;
        let mut origins: Vec<_> = problem.pairs().iter().filter_map(|pair| pair.origin).collect();
        origins.sort_unstable();
        let of_one_rule = origins.chunk_by(|this, that| this.rule == that.rule);
        let mut calls: Vec<_> = of_one_rule
            .flat_map(|own| as_written(framework.system, framework.terms, own))
            .collect();
        calls.sort_unstable();
        calls.dedup();
        calls
    }
}

/// These calls of one rule. Where a proof has reworded a call's arguments, all of the rule's calls
/// of that function stand for it.
fn as_written(system: &System, terms: &Terms, origins: &[DependencyPair]) -> Vec<DependencyPair> {
    let rule = origins[0].rule;
    let written: FxHashSet<_> =
        system.rule(rule).computed_terms().flat_map(|term| terms.subterms(term)).collect();
    let calls: FxHashSet<_> = origins.iter().map(|origin| origin.call).collect();
    let reworded: FxHashSet<_> = calls.difference(&written).map(|&call| terms.head(call)).collect();
    let is_meant = |call: &TermId| calls.contains(call) || reworded.contains(&terms.head(*call));
    written.into_iter().filter(is_meant).map(|call| DependencyPair { rule, call }).collect()
}

fn without(calls: &[DependencyPair], found: &Endless) -> Vec<DependencyPair> {
    let blamed: FxHashSet<_> = found.rules().into_iter().collect();
    calls.iter().filter(|pair| !blamed.contains(&pair.rule)).copied().collect()
}
