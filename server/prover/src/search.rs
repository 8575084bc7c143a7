//! What every search works with.

use std::collections::BTreeSet;

use rewriting::{BigInt, Budget, OutOfBudget, Program, Step, Substitution, System, TermId, Terms};
use rustc_hash::FxHashMap;

use crate::evidence::{Assumptions, Checked, Checker, DependencyPair, Evidence, Rejection};
use crate::examples::ValueCache;
use crate::reduction::Successors;

pub struct Search<'a> {
    pub system: &'a System,
    pub terms: &'a mut Terms,
    pub budget: &'a mut Budget,
    pub values: ValueCache,
    /// Steps may rest on these.
    pub assumed: Option<&'a Assumptions>,
    pub known_successors: FxHashMap<TermId, Successors>,
    /// Those that a calculation would have given, if the system had them.
    pub lacking_numerals: BTreeSet<BigInt>,
}

impl<'a> Search<'a> {
    pub fn new(program: &'a mut Program, budget: &'a mut Budget) -> Self {
        Self::over(&program.system, &mut program.terms, budget)
    }

    pub fn over(system: &'a System, terms: &'a mut Terms, budget: &'a mut Budget) -> Self {
        let (values, known_successors, lacking_numerals) = Default::default();
        Self { system, terms, budget, values, assumed: None, known_successors, lacking_numerals }
    }

    /// The left side of the rule that makes the call.
    pub fn caller(&self, pair: &DependencyPair) -> TermId {
        self.system.rule(pair.rule).left
    }

    /// Pays for walking `term` as a tree.
    pub fn charge(&mut self, term: TermId) -> Result<TermId, OutOfBudget> {
        self.budget.spend(self.terms.size(term))?;
        Ok(term)
    }

    pub fn apply(
        &mut self,
        substitution: &Substitution,
        term: TermId,
    ) -> Result<TermId, OutOfBudget> {
        let result = substitution.apply(self.terms, term);
        self.charge(result)
    }

    /// Guards and operators have one meaning, the checker's. A search asks it, and pays for that.
    pub fn ask<T>(&mut self, question: impl FnOnce(&mut Checker) -> T) -> Result<T, OutOfBudget> {
        let mut checker = Checker::new(self.system, self.terms).assuming(self.assumed);
        let answer = question(&mut checker);
        self.budget.spend(1 + checker.work_done())?;
        self.lacking_numerals.extend(checker.into_lacking_numerals());
        Ok(answer)
    }

    /// `None` if the step is not possible, or not known to be.
    pub fn take_step(&mut self, term: TermId, step: &Step) -> Result<Option<TermId>, OutOfBudget> {
        self.ask(|checker| checker.take_step(term, step).ok())
    }

    /// Renames the variables of `left`, and with them those of `right`, apart from `other`.
    pub fn rename_apart(
        &mut self,
        (left, right): (TermId, TermId),
        other: TermId,
    ) -> Result<(TermId, TermId), OutOfBudget> {
        let shift = Substitution::shifting(self.terms, left, self.terms.variable_bound(other));
        Ok((self.apply(&shift, left)?, self.apply(&shift, right)?))
    }

    /// Runs the first of `tasks` remaining tasks, on its share of the budget.
    pub fn with_share<T>(&mut self, tasks: usize, task: impl FnOnce(&mut Self) -> T) -> T {
        let held = self.budget.hold_back(tasks);
        let result = task(self);
        self.budget.release(held);
        result
    }

    /// Runs `task` on at most so much `work`. Using that up is no error, and gives nothing.
    pub fn within<T>(
        &mut self,
        work: u64,
        task: impl FnOnce(&mut Self) -> Result<Option<T>, OutOfBudget>,
    ) -> Result<Option<T>, OutOfBudget> {
        let held = self.budget.hold_back_all_but(work);
        let result = task(self);
        self.budget.release(held);
        result.or_else(|_| self.budget.spend(1).map(|()| None))
    }

    pub fn check<E: Evidence>(&mut self, evidence: E) -> Option<Checked<E>> {
        let checked = Checker::new(self.system, self.terms).check(evidence);
        if let Err(rejection) = &checked {
            // Any other rejection is a fault in the search. For users it is only "not proved".
            let is_expected = matches!(
                rejection,
                Rejection::HiddenRules
                    | Rejection::IllSorted
                    | Rejection::Undecided
                    | Rejection::NotInnermost
            );
            debug_assert!(is_expected, "the checker rejects what the search found: {rejection:?}");
        }
        checked.ok()
    }
}
