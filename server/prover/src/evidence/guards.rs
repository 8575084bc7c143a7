//! Whether a case applies, guard and all. A guard holds if some steps take it to `true`, so the
//! checker tries them all, within a fixed amount of work. Evidence need not list these steps.

use rewriting::{BigInt, Position, Rule, TermId};
use rustc_hash::FxHashSet;

use super::Checker;
use super::kernel::{Bindings, matching, substitute};
use super::operators::Reaction;

/// For one guard with all that it asks for in turn, in nodes visited.
const WORK_PER_GUARD: usize = 20_000;
/// How deeply guards may ask for other guards.
const MAX_NESTING: usize = 24;

/// The state of the search within guards.
#[derive(Default)]
pub struct GuardSearch {
    nesting: usize,
    work_left: usize,
    pub work_done: usize,
    pub lacking_numerals: Vec<BigInt>,
}

impl Checker<'_> {
    /// The step by `rule` at the root of `term`.
    pub fn try_rule(&mut self, rule: &Rule, term: TermId) -> Reaction {
        let Some(bindings) = matching(self.terms, rule.left, term) else { return Reaction::None };
        let open_guard = rule.guard.filter(|_| !self.is_assumed(rule, &bindings));
        match open_guard.map_or(Some(true), |guard| self.guard_holds(guard, &bindings)) {
            Some(true) => Reaction::Gives(substitute(self.terms, rule.right, &bindings)),
            Some(false) => Reaction::None,
            None => Reaction::Undecided,
        }
    }

    /// The work spent so far within guards, for a search to charge to its budget.
    pub fn work_done(&self) -> usize {
        self.guards.work_done
    }

    /// The results of calculations that were left undecided, as the system has no such numeral.
    pub fn into_lacking_numerals(self) -> Vec<BigInt> {
        self.guards.lacking_numerals
    }

    /// Whether the variables that are operands in `guard` are values, so that it is looked at.
    pub(super) fn is_guard_due(&mut self, guard: TermId, bindings: &Bindings) -> Option<bool> {
        for variable in self.system.operand_variables(self.terms, guard) {
            let variable = self.terms.variable(variable);
            if !self.is_value(*bindings.get(&variable)?)? {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Each subterm in which steps can happen, in prefix order.
    pub(super) fn active_subterms(&self, term: TermId) -> Vec<(Position, TermId)> {
        let (mut found, mut pending) = (Vec::new(), vec![(Position::new(), term)]);
        while let Some((position, term)) = pending.pop() {
            let arguments = self.system.active_arguments(self.terms, term).iter().enumerate().rev();
            pending.extend(
                arguments.map(|(index, &inner)| ([&position[..], &[index]].concat(), inner)),
            );
            found.push((position, term));
        }
        found
    }

    /// What a closed term ends in, by the outermost steps. `None` if that cannot be told.
    pub(super) fn result(&mut self, mut term: TermId) -> Option<TermId> {
        self.guards.work_left = WORK_PER_GUARD;
        // The guards on the way share this work.
        self.guards.nesting += 1;
        let result = loop {
            match self.outermost_step(term) {
                Some(Reaction::Gives(next)) => term = next,
                Some(Reaction::None) => break Some(term),
                Some(Reaction::Undecided) | None => break None,
            }
        };
        self.guards.nesting -= 1;
        result
    }

    fn outermost_step(&mut self, term: TermId) -> Option<Reaction> {
        self.spend_on_positions(term)?;
        let mut otherwise = Reaction::None;
        for (position, subterm) in self.active_subterms(term) {
            for reaction in self.reactions(subterm)? {
                match reaction {
                    Reaction::Gives(reduct) => {
                        return Some(Reaction::Gives(self.terms.replace(term, &position, reduct)));
                    }
                    Reaction::None => {}
                    Reaction::Undecided => otherwise = reaction,
                }
            }
        }
        Some(otherwise)
    }

    fn guard_holds(&mut self, guard: TermId, bindings: &Bindings) -> Option<bool> {
        if self.guards.nesting == 0 {
            self.guards.work_left = WORK_PER_GUARD;
        }
        let instance = substitute(self.terms, guard, bindings);
        self.spend(self.terms.size(instance))?;
        if !self.is_guard_due(guard, bindings)? {
            return Some(false);
        }
        (self.guards.nesting < MAX_NESTING).then_some(())?;
        self.guards.nesting += 1;
        let holds = self.reaches_true(instance);
        self.guards.nesting -= 1;
        holds
    }

    /// Depth first and outermost first, which is the quickest way to `true` where there is one.
    fn reaches_true(&mut self, start: TermId) -> Option<bool> {
        // A variable is no constant: its instances may do more.
        let mut is_exhaustive = self.terms.is_closed(start);
        let (mut seen, mut pending) = (FxHashSet::from_iter([start]), vec![start]);
        while let Some(term) = pending.pop() {
            if self.truth_of(term) == Some(true) {
                return Some(true);
            }
            self.spend_on_positions(term)?;
            for (position, subterm) in self.active_subterms(term).into_iter().rev() {
                for reaction in self.reactions(subterm)? {
                    match reaction {
                        Reaction::Gives(reduct) => {
                            let next = self.terms.replace(term, &position, reduct);
                            pending.extend(seen.insert(next).then_some(next));
                        }
                        Reaction::None => {}
                        Reaction::Undecided => is_exhaustive = false,
                    }
                }
            }
        }
        is_exhaustive.then_some(false)
    }

    /// Those at the root of `term`. `None` once the work is used up.
    fn reactions(&mut self, term: TermId) -> Option<Vec<Reaction>> {
        let system = self.system;
        let Some(symbol) = self.terms.symbol(term).filter(|&symbol| system.is_defined(symbol))
        else {
            return Some(Vec::new());
        };
        if system.dialect.is_innermost && !self.has_results_as_arguments(term) {
            return Some(vec![Reaction::Undecided]);
        }
        self.spend(system.rules_for(symbol).len())?;
        let mut reactions = vec![self.operate(term)];
        reactions.extend(system.entry(symbol).has_hidden_rules.then_some(Reaction::Undecided));
        for &rule in system.rules_for(symbol) {
            reactions.push(self.try_rule(system.rule(rule), term));
        }
        Some(reactions)
    }

    /// Positions make a term's cost grow with its depth too.
    fn spend_on_positions(&mut self, term: TermId) -> Option<()> {
        self.spend(self.terms.size(term).saturating_mul(1 + self.terms.size(term) / 64))
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.guards.work_done += work.min(self.guards.work_left);
        self.guards.work_left = self.guards.work_left.saturating_sub(work);
        (self.guards.work_left > 0).then_some(())
    }
}
