//! Evidence that a guard never holds, and that a case can divide by zero.

use rewriting::{BigInt, Operator, Position, RuleId, Symbol, TermId, Variable};

use super::conditions::MAX_GUARD_SIZE;
use super::kernel::{matching, substitute};
use super::{Checker, Evidence, Reaction, Rejection, require};

/// No instance of this rule's guard has steps to `true`, whatever the functions in it do.
#[derive(Clone, Debug)]
pub struct ImpossibleGuard {
    pub rule: RuleId,
}

/// A `/` or a `%` in a rule.
#[derive(Clone, Debug)]
pub struct Division {
    pub rule: RuleId,
    pub is_in_guard: bool,
    pub position: Position,
}

/// On this well-sorted call, the rule comes to the division, and its divisor gives 0.
#[derive(Clone, Debug)]
pub struct ZeroDivisor {
    pub division: Division,
    pub call: TermId,
}

impl Evidence for ImpossibleGuard {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        let (system, rule) = (checker.system, checker.rule(self.rule)?);
        // Where rules are hidden, this one may be only an instance of what was written.
        checker.all_rules_for(checker.terms.symbol(rule.left).ok_or(Rejection::NotApplicable)?)?;
        let guard = rule.guard.ok_or(Rejection::NotApplicable)?;
        require(checker.terms.size(guard) <= MAX_GUARD_SIZE, Rejection::TooCostly)?;
        require(!system.rewrites_built_in_values(), Rejection::NotApplicable)?;
        let mut next_variable = checker.terms.variable_bound(rule.left);
        let guard = checker.without_calls(guard, &mut next_variable);
        require(checker.exclude_each_other(&[guard]), Rejection::GuardsMayOverlap)
    }
}

impl Evidence for ZeroDivisor {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        require(checker.terms.is_closed(self.call), Rejection::NotClosed)?;
        require(checker.has_results_as_arguments(self.call), Rejection::NotApplicable)?;
        let mut term = checker.computed_part(&self.division, self.call)?;
        let mut outermost_call = None;
        for &index in &self.division.position {
            let arguments = checker.terms.arguments(term).to_vec();
            let next = *arguments.get(index).ok_or(Rejection::NotApplicable)?;
            let operator = checker.system.operator(checker.terms, term);
            if index >= checker.system.active_arguments(checker.terms, term).len() {
                let left = checker.result(arguments[0]).ok_or(Rejection::Undecided)?;
                let passes_on = operator.and_then(Operator::deciding_truth).map(|truth| !truth);
                require(checker.truth_of(left) == passes_on, Rejection::ImpossibleStep)?;
            }
            let is_defined =
                checker.terms.symbol(term).is_some_and(|id| checker.system.is_defined(id));
            outermost_call = outermost_call.or((is_defined && operator.is_none()).then_some(term));
            term = next;
        }
        let operator = checker.system.operator(checker.terms, term);
        require(
            matches!(operator, Some(Operator::Divide | Operator::Remainder)),
            Rejection::NotApplicable,
        )?;
        let divisor = checker.terms.arguments(term)[1];
        let divisor = checker.result(divisor).ok_or(Rejection::Undecided)?;
        let divisor = checker.terms.symbol(divisor).map(|id| checker.system.symbol(id));
        require(divisor == Some(&Symbol::of_integer(&BigInt::ZERO)), Rejection::NotStuck)?;
        // Anything but a number would be stuck whatever it was divided by.
        let dividend =
            checker.result(checker.terms.arguments(term)[0]).ok_or(Rejection::Undecided)?;
        let dividend = checker.terms.symbol(dividend).map(|id| checker.system.symbol(id));
        require(dividend.is_some_and(Symbol::is_numeral), Rejection::NotApplicable)?;
        // A function such as `if` may drop the argument that the division is in.
        if let Some(call) = outermost_call {
            let stuck = checker.result(term).ok_or(Rejection::Undecided)?;
            let result = checker.result(call).ok_or(Rejection::Undecided)?;
            let is_kept = checker.active_subterms(result).iter().any(|&(_, part)| part == stuck);
            require(is_kept, Rejection::NotStuck)?;
        }
        checker.require_well_sorted(self.call)
    }
}

impl Checker<'_> {
    /// With a new variable for each call, as even two equal calls may give different results.
    fn without_calls(&mut self, term: TermId, next_variable: &mut u32) -> TermId {
        let Some(symbol) = self.terms.symbol(term) else { return term };
        let arguments = self.terms.arguments(term).to_vec();
        if self.system.operator(self.terms, term).is_some() {
            let operands: Vec<_> =
                arguments.into_iter().map(|own| self.without_calls(own, next_variable)).collect();
            return self.terms.apply(symbol, &operands);
        }
        if arguments.is_empty() && !self.system.is_defined(symbol) {
            return term;
        }
        *next_variable += 1;
        self.terms.variable(Variable(*next_variable - 1))
    }

    /// The guard or the right side that has `division`, if `call` gets that far.
    fn computed_part(&mut self, division: &Division, call: TermId) -> Result<TermId, Rejection> {
        let rule = self.rule(division.rule)?;
        if !division.is_in_guard {
            return match self.try_rule(rule, call) {
                Reaction::Gives(right) => Ok(right),
                Reaction::None => Err(Rejection::ImpossibleStep),
                Reaction::Undecided => Err(Rejection::Undecided),
            };
        }
        let guard = rule.guard.ok_or(Rejection::NotApplicable)?;
        let bindings = matching(self.terms, rule.left, call).ok_or(Rejection::ImpossibleStep)?;
        require(self.is_guard_due(guard, &bindings) == Some(true), Rejection::ImpossibleStep)?;
        Ok(substitute(self.terms, guard, &bindings))
    }
}
