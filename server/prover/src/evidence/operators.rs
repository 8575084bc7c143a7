//! The steps of operators, and what counts as a value.

use rewriting::{Computed, Operator, Symbol, TermId};

use super::Checker;

/// Longer numerals are not computed with, so that no one step is costly.
pub(super) const MAX_DIGITS: usize = 200;

/// What a rule or an operator does to a term as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reaction {
    /// And so for every instance of the term.
    Gives(TermId),
    None,
    /// It depends on what a variable stands for, on hidden rules or on a numeral that the system
    /// lacks, or it takes too long to tell.
    Undecided,
}

impl Checker<'_> {
    /// The step at the root of `term`, if an operator is there. A term that is assumed to reach a
    /// value gets there in one such step too.
    pub fn operate(&mut self, term: TermId) -> Reaction {
        if let Some(value) = self.assumed.and_then(|assumed| assumed.result_of(term)) {
            return Reaction::Gives(value);
        }
        let Some(operator) = self.system.operator(self.terms, term) else { return Reaction::None };
        let operands = self.terms.arguments(term).to_vec();
        let is_open = !self.terms.is_closed(term);
        let reaction = match (operator, &operands[..]) {
            (Operator::Equal | Operator::Unequal, &[left, right]) => {
                return self.compare(left, right, operator == Operator::Equal);
            }
            _ if operator.takes_integers() => return self.calculate(operator, &operands),
            (_, &[only]) => self.truth_of(only).and_then(|truth| self.truth_term(!truth)),
            (_, &[_, right])
                if self.system.dialect.is_integer_rewriting && self.truth_of(right).is_none() =>
            {
                None
            }
            (_, &[left, right]) => self
                .truth_of(left)
                .map(|truth| if Some(truth) == operator.deciding_truth() { left } else { right }),
            _ => None,
        };
        reaction.map_or(if is_open { Reaction::Undecided } else { Reaction::None }, Reaction::Gives)
    }

    /// `None` if that is not known, as for a term with variables.
    pub(super) fn is_value(&mut self, term: TermId) -> Option<bool> {
        self.terms.is_closed(term).then_some(())?;
        let subterms = self.terms.subterms(term);
        let symbols = || subterms.iter().filter_map(|&subterm| self.terms.symbol(subterm));
        if !symbols().all(|symbol| self.system.symbol(symbol).builds_values()) {
            return Some(false);
        }
        let has_cases = symbols().any(|symbol| self.system.is_defined(symbol));
        (!has_cases || self.is_result(term)).then_some(true)
    }

    pub(super) fn truth_of(&self, term: TermId) -> Option<bool> {
        self.system.truth_of(self.terms.symbol(term)?)
    }

    pub(super) fn truth_term(&mut self, truth: bool) -> Option<TermId> {
        Some(self.terms.apply(self.system.truth?[usize::from(truth)], &[]))
    }

    fn compare(&mut self, left: TermId, right: TermId, wants_equal: bool) -> Reaction {
        let is_numeral = |term| self.numeral(term).is_some();
        let is_comparable =
            !self.system.dialect.is_integer_rewriting || (is_numeral(left) && is_numeral(right));
        match (self.is_value(left), self.is_value(right)) {
            (Some(true), Some(true)) if is_comparable => self
                .truth_term((left == right) == wants_equal)
                .map_or(Reaction::Undecided, Reaction::Gives),
            (Some(_), Some(_)) => Reaction::None,
            _ => Reaction::Undecided,
        }
    }

    fn calculate(&mut self, operator: Operator, operands: &[TermId]) -> Reaction {
        let mut integers = Vec::new();
        for &operand in operands {
            match self.numeral(operand) {
                Some(numeral) if numeral.name.len() <= MAX_DIGITS => {
                    integers.extend(numeral.integer());
                }
                None if self.terms.symbol(operand).is_some() => return Reaction::None,
                _ => return Reaction::Undecided,
            }
        }
        let result = match operator.compute(&integers.iter().collect::<Vec<_>>()) {
            None => return Reaction::None,
            Some(Computed::Truth(truth)) => self.truth_term(truth),
            Some(Computed::Integer(value)) => {
                let numeral = Symbol::of_integer(&value);
                let id = self.system.symbols().find(|&id| *self.system.symbol(id) == numeral);
                self.guards.lacking_numerals.extend(id.is_none().then_some(value));
                id.map(|id| self.terms.apply(id, &[]))
            }
        };
        result.map_or(Reaction::Undecided, Reaction::Gives)
    }

    fn numeral(&self, term: TermId) -> Option<&Symbol> {
        Some(self.system.symbol(self.terms.symbol(term)?)).filter(|symbol| symbol.is_numeral())
    }
}
