//! What follows where both guards of an overlap hold, for joining it (Avenhaus and Loría-Sáenz).
//!
//! A guard holds if steps take it to `true`. So the terms that it tests have steps to the values
//! that it asks for, and another guard that asks for no more holds too.

use rewriting::{Operator, Rule, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::kernel::{Bindings, matching, solve, substitute};
use super::{Checker, Fact, Overlap, Rejection};

/// A longer guard is not looked into.
const MAX_GUARD_SIZE: usize = 400;

#[derive(Debug, Default)]
pub struct Assumptions {
    facts: FxHashSet<Fact>,
    /// The terms that are known to reach a value, each with that value.
    results: FxHashMap<TermId, TermId>,
    /// The terms that are known to be values, variables and all.
    values: FxHashSet<TermId>,
}

impl Assumptions {
    pub fn result_of(&self, term: TermId) -> Option<TermId> {
        self.results.get(&term).copied()
    }
}

impl Checker<'_> {
    /// The most general instance of `peak` that the guards' equations between values allow, and
    /// what is known of it.
    pub fn guarded_peak(
        &mut self,
        overlap: &Overlap,
        peak: TermId,
    ) -> Result<(TermId, Assumptions), Rejection> {
        let first = self.assumptions(overlap, peak)?;
        let equation = |fact: &Fact| match *fact {
            Fact::Same(left, right, true) => Some((left, right)),
            _ => None,
        };
        let mut equations: Vec<_> = first.facts.iter().filter_map(equation).collect();
        equations.retain(|&(left, right)| {
            self.is_known_value(&first, left) && self.is_known_value(&first, right)
        });
        equations.sort_unstable();
        if equations.is_empty() {
            return Ok((peak, first));
        }
        let peak = solve(self.terms, equations, peak).unwrap_or(peak);
        Ok((peak, self.assumptions(overlap, peak)?))
    }

    /// Whether the assumptions show that the guard of `rule` holds with these bindings.
    pub(super) fn is_assumed(&mut self, rule: &Rule, bindings: &Bindings) -> bool {
        let Some((assumed, guard)) = self.assumed.zip(rule.guard) else { return false };
        let operands = self.operands(guard, bindings);
        let instance = substitute(self.terms, guard, bindings);
        self.terms.size(instance) <= MAX_GUARD_SIZE
            && operands.into_iter().all(|operand| self.is_known_value(assumed, operand))
            && self.facts_of(instance).iter().all(|fact| assumed.facts.contains(fact))
    }

    fn assumptions(&mut self, overlap: &Overlap, peak: TermId) -> Result<Assumptions, Rejection> {
        let mut assumed = Assumptions::default();
        for (rule, position) in [(overlap.outer, &[][..]), (overlap.inner, &overlap.position)] {
            let (rule, redex) = (self.rule(rule)?, self.active_subterm(peak, position)?);
            let Some(guard) = rule.guard else { continue };
            let bindings =
                matching(self.terms, rule.left, redex).ok_or(Rejection::ImpossibleStep)?;
            for operand in self.operands(guard, &bindings) {
                assumed.values.extend(self.terms.subterms(operand));
            }
            let instance = substitute(self.terms, guard, &bindings);
            if self.terms.size(instance) <= MAX_GUARD_SIZE {
                assumed.facts.extend(self.facts_of(instance));
            }
        }
        for &fact in &assumed.facts {
            let results = match fact {
                Fact::Gives(term, truth) => {
                    Vec::from_iter(self.truth_term(truth).map(|value| (term, value)))
                }
                Fact::Same(left, right, true) => vec![(left, right), (right, left)],
                _ => Vec::new(),
            };
            for (term, value) in results {
                if self.is_known_value(&assumed, value) && !self.is_known_value(&assumed, term) {
                    assumed.results.insert(term, value);
                }
            }
        }
        Ok(assumed)
    }

    /// The guard holds exactly if all of these do.
    fn facts_of(&self, guard: TermId) -> Vec<Fact> {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, Not, Unequal};
        let (mut facts, mut pending) = (Vec::new(), vec![(guard, true)]);
        while let Some((term, wanted)) = pending.pop() {
            match (self.system.operator(self.terms, term), self.terms.arguments(term)) {
                (Some(Not), &[only]) => pending.push((only, !wanted)),
                (Some(own), &[left, right]) if own.deciding_truth() == Some(!wanted) => {
                    pending.extend([(left, wanted), (right, wanted)]);
                }
                (Some(own @ (Equal | Unequal)), &[left, right]) => {
                    facts.push(Fact::Same(
                        left.min(right),
                        left.max(right),
                        wanted == (own == Equal),
                    ));
                }
                (Some(own @ (Less | AtLeast)), &[left, right]) => {
                    facts.push(Fact::Less(left, right, wanted == (own == Less)));
                }
                (Some(own @ (Greater | AtMost)), &[left, right]) => {
                    facts.push(Fact::Less(right, left, wanted == (own == Greater)));
                }
                _ => facts.push(Fact::Gives(term, wanted)),
            }
        }
        facts
    }

    /// What stands in the place of each variable that is an operand in `guard`.
    fn operands(&mut self, guard: TermId, bindings: &Bindings) -> Vec<TermId> {
        let variables = self.system.operand_variables(self.terms, guard).into_iter();
        let variables = variables.map(|variable| self.terms.variable(variable));
        variables.map(|variable| bindings.get(&variable).copied().unwrap_or(variable)).collect()
    }

    fn is_known_value(&self, assumed: &Assumptions, term: TermId) -> bool {
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            if assumed.values.contains(&term) {
                continue;
            }
            let is_constructor =
                |id| self.system.symbol(id).builds_values() && !self.system.is_defined(id);
            if !self.terms.symbol(term).is_some_and(is_constructor) {
                return false;
            }
            pending.extend(self.terms.arguments(term));
        }
        true
    }
}
