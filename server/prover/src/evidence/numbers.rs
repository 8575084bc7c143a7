//! Guards and sums as arithmetic, on the understanding that what they compute with are integers.

use arithmetic::{Definitions, Formula, Linear};
use rewriting::{Operator, System, TermId, Terms};

use super::operators::MAX_DIGITS;

/// A larger term is not looked into. This bounds the recursion here.
const MAX_SIZE: usize = 400;
/// Where `&&` and `||` alternate, formulas grow exponentially.
const MAX_ATOMS: usize = 4_000;
/// Of a sum, as products of numerals can be far longer than any of them.
const MAX_COST: usize = 2_000;

#[derive(Default)]
pub struct Numbers {
    pub definitions: Definitions,
    /// Each operand that is neither a numeral nor an operation, such as a variable or a call, with its
    /// unknown. What is read holds only where each has one result, and that is an integer.
    pub operands: Vec<(TermId, Linear)>,
}

/// What a term gives, and when it gives it and is not stuck at a division by 0.
pub struct Number {
    pub value: Linear,
    pub is_defined: Formula,
}

impl Numbers {
    pub fn number(&mut self, system: &System, terms: &Terms, term: TermId) -> Option<Number> {
        (terms.size(term) <= MAX_SIZE).then_some(())?;
        let Some(operator) = system.operator(terms, term) else {
            let value = match terms
                .symbol(term)
                .map(|own| system.symbol(own))
                .filter(|own| own.is_numeral())
            {
                Some(numeral) => {
                    (numeral.name.len() <= MAX_DIGITS).then(|| numeral.integer())??.into()
                }
                None => self.operand(term),
            };
            return Some(Number { value, is_defined: Formula::TRUE });
        };
        let (values, mut conditions) = self.operands_of(system, terms, term)?;
        if matches!(operator, Operator::Divide | Operator::Remainder) {
            conditions.push(Formula::equal(&values[1], &0.into()).negated());
        }
        Some(Number {
            value: self
                .definitions
                .compute(operator, &values)
                .filter(|own| own.cost() <= MAX_COST)?,
            is_defined: Formula::all(conditions),
        })
    }

    /// When `term` gives `false`, and when `true`. `None` unless it is made of comparisons, truth values,
    /// `!`, `&&` and `||`. The sides of `==` and `!=` are taken for integers too.
    pub fn outcomes(
        &mut self,
        system: &System,
        terms: &Terms,
        term: TermId,
    ) -> Option<[Formula; 2]> {
        (terms.size(term) <= MAX_SIZE).then_some(())?;
        let Some(operator) = system.operator(terms, term) else {
            let symbol = terms.symbol(term)?;
            system.truth?.contains(&symbol).then_some(())?;
            return Some(
                system.truth?.map(|own| if own == symbol { Formula::TRUE } else { Formula::FALSE }),
            );
        };
        let parts = terms.arguments(term);
        if operator == Operator::Not {
            let [if_false, if_true] = self.outcomes(system, terms, parts[0])?;
            return Some([if_true, if_false]);
        }
        if let Some(deciding) = operator.deciding_truth().map(usize::from) {
            let [left, right] =
                [self.outcomes(system, terms, parts[0])?, self.outcomes(system, terms, parts[1])?];
            // In `.itrs`, the right operand must be a truth value in any event.
            let is_ready = if system.dialect.is_integer_rewriting {
                Formula::any(right.clone())
            } else {
                Formula::TRUE
            };
            let mut outcomes = right.map(|own| Formula::all([left[1 - deciding].clone(), own]));
            outcomes[deciding] = Formula::any([
                Formula::all([left[deciding].clone(), is_ready]),
                outcomes[deciding].clone(),
            ]);
            return Some(outcomes)
                .filter(|both| both.iter().flat_map(Formula::atoms).count() <= MAX_ATOMS);
        }
        let (values, conditions) = self.operands_of(system, terms, term)?;
        let holds = Formula::comparison(operator, &values[0], values.get(1)?)?;
        Some(
            [holds.negated(), holds]
                .map(|own| Formula::all(conditions.iter().cloned().chain([own]))),
        )
    }

    /// The unknown for a term that is not looked into.
    pub fn operand(&mut self, term: TermId) -> Linear {
        let index = self.operands.iter().position(|&(own, _)| own == term).unwrap_or_else(|| {
            self.operands.push((term, self.definitions.new_unknown()));
            self.operands.len() - 1
        });
        self.operands[index].1.clone()
    }

    fn operands_of(
        &mut self,
        system: &System,
        terms: &Terms,
        term: TermId,
    ) -> Option<(Vec<Linear>, Vec<Formula>)> {
        let operands = terms.arguments(term).iter().map(|&part| self.number(system, terms, part));
        operands.map(|own| own.map(|Number { value, is_defined }| (value, is_defined))).collect()
    }
}
