//! Overlaps whose two results are equal by arithmetic wherever both guards hold.
//!
//! The results may differ only in calculations, and these may use only terms that the guards show to
//! give integers. So each calculation has steps to a numeral or a truth value, the same on both sides.

use arithmetic::Formula;
use rewriting::{Head, TermId};
use rustc_hash::FxHashSet;

use super::Overlap;
use crate::evidence::facts::{Arithmetic, Fact, is_number};
use crate::evidence::kernel::argument_pairs;
use crate::evidence::{Checker, Numbers};

const MAX_RESULT_SIZE: usize = 400;
/// A condition's formula can grow much faster than the condition.
const MAX_CONDITION_SIZE: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Agreement {
    pub overlap: Overlap,
    /// The results are the same term, with no step taken.
    pub is_immediate: bool,
}

impl Checker<'_> {
    /// `None` unless the two results of `overlap` are shown to be equal.
    pub fn agreement(&mut self, overlap: &Overlap, peak: TermId) -> Option<Agreement> {
        let (sides, guards) = self.critical_pair(overlap, peak).ok()?;
        let differences = self.differences(sides)?;
        let conditions: Vec<_> = guards.iter().map(|&guard| (guard, true)).collect();
        let agrees = self.wherever(&conditions, &mut |checker, facts, arithmetic| {
            checker.are_equal(&differences, facts, arithmetic) == Some(true)
        });
        let operands: Vec<_> =
            guards.iter().flat_map(|&own| self.system.operand_variables(self.terms, own)).collect();
        let is_value = |&part: &TermId| match self.terms.head(part) {
            Head::Variable(variable) => operands.contains(&variable),
            Head::Symbol(symbol) => self.system.symbol(symbol).is_numeral(),
        };
        let is_immediate = differences.iter().flatten().all(is_value);
        agrees.then(|| Agreement { overlap: overlap.clone(), is_immediate })
    }

    /// The parts in which `sides` differ, below what they have in common. Steps can reach them all.
    fn differences(&self, sides: [TermId; 2]) -> Option<Vec<[TermId; 2]>> {
        sides.iter().all(|&side| self.terms.size(side) <= MAX_RESULT_SIZE).then_some(())?;
        let (mut found, mut pending) = (Vec::new(), vec![(sides[0], sides[1])]);
        while let Some((left, right)) = pending.pop() {
            if left == right {
                continue;
            }
            let is_shared = self.terms.head(left) == self.terms.head(right);
            if is_shared && self.system.operator(self.terms, left).is_none() {
                pending.extend(argument_pairs(self.terms, left, right));
            } else {
                found.push([left, right]);
            }
        }
        Some(found)
    }

    fn are_equal(
        &mut self,
        differences: &[[TermId; 2]],
        facts: &[Fact],
        arithmetic: &mut Arithmetic,
    ) -> Option<bool> {
        let mut numbers = Numbers::default();
        let equations = differences.iter().map(|&sides| self.same_result(sides, &mut numbers));
        let goal = Formula::all(equations.collect::<Option<Vec<_>>>()?);
        let integers = self.known_integers(facts);
        numbers.operands.iter().all(|(operand, _)| integers.contains(operand)).then_some(())?;
        let mut formulas = self.premises(facts, true, &mut numbers);
        formulas.push(goal.negated());
        Some(self.is_unsolvable(formulas, numbers, arithmetic))
    }

    fn same_result(&self, sides: [TermId; 2], numbers: &mut Numbers) -> Option<Formula> {
        let (system, terms) = (self.system, &*self.terms);
        let is_small = sides.iter().all(|&side| terms.size(side) <= MAX_CONDITION_SIZE);
        let outcomes = is_small.then(|| sides.map(|side| numbers.outcomes(system, terms, side)));
        if let Some([Some(left), Some(right)]) = outcomes {
            return Some(Formula::any(
                left.into_iter().zip(right).map(|(a, b)| Formula::all([a, b])),
            ));
        }
        let [left, right] = sides.map(|side| numbers.number(system, terms, side));
        let (left, right) = left.zip(right)?;
        let are_equal = Formula::equal(&left.value, &right.value);
        Some(Formula::all([left.is_defined, right.is_defined, are_equal]))
    }

    /// The terms that must have given integers, for `facts` to have been worked out.
    fn known_integers(&self, facts: &[Fact]) -> FxHashSet<TermId> {
        let is_number = |term| is_number(self.system, self.terms, term);
        let mut pending = Vec::new();
        for &fact in facts {
            let is_ordered = matches!(fact, Fact::Less(..));
            pending.extend(fact.terms().into_iter().filter(|&side| is_ordered || is_number(side)));
        }
        let mut known = FxHashSet::default();
        while let Some(term) = pending.pop() {
            if !known.insert(term) {
                continue;
            }
            pending.extend(self.terms.arguments(term).iter().filter(|_| is_number(term)));
            let equations = facts.iter().filter(|fact| matches!(fact, Fact::Same(.., true)));
            let sides = equations.map(|fact| fact.terms()).filter(|sides| sides.contains(&term));
            pending.extend(sides.flatten());
        }
        known
    }
}
