//! The steps of operators, on operands as they stand.

use rewriting::{BigInt, Computed, Operator, Program, Symbol, SymbolEntry, TermId};

use super::origin::{Copied, Origin};
use super::rewriter::{Attempt, Rewrite, Rewriter, Standing};

/// Longer numerals are not computed with, so that no one step is costly.
const MAX_DIGITS: usize = 2_000;

impl Rewriter {
    pub fn operate(&mut self, redex: TermId) -> Attempt<Rewrite> {
        let Program { system, terms } = &self.program;
        let Some(operator) = system.operator(terms, redex) else { return Attempt::Fails };
        let operands = terms.arguments(redex).to_vec();
        let computed = match (operator, &operands[..]) {
            _ if operator.takes_integers() => self.calculate(operator, &operands),
            (Operator::And | Operator::Or, &[left, right]) => {
                return self.choose(operator, redex, left, right);
            }
            (_, &[left, right]) => self.compare(redex, left, right, operator == Operator::Equal),
            _ => match self.truth_of(operands[0]) {
                Some(truth) => Attempt::Gives(Computed::Truth(!truth)),
                None => Attempt::Fails,
            },
        };
        match computed {
            Attempt::Gives(computed) => {
                let origin = Origin::inspecting(self.program.terms.size(redex));
                Attempt::Gives(Rewrite {
                    rule: None,
                    redex,
                    reduct: self.constant(computed),
                    origin,
                })
            }
            Attempt::Fails => Attempt::Fails,
            Attempt::Undecided => Attempt::Undecided,
        }
    }

    pub fn truth_of(&self, term: TermId) -> Option<bool> {
        let symbol = self.program.terms.symbol(term)?;
        self.program.system.truth_of(symbol)
    }

    fn choose(
        &self,
        operator: Operator,
        redex: TermId,
        left: TermId,
        right: TermId,
    ) -> Attempt<Rewrite> {
        let needs_both = self.program.system.dialect.is_integer_rewriting;
        let Some(truth) =
            self.truth_of(left).filter(|_| !needs_both || self.truth_of(right).is_some())
        else {
            return Attempt::Fails;
        };
        let (from, reduct) =
            if Some(truth) == operator.deciding_truth() { (1, left) } else { (2, right) };
        let copies = vec![Copied { from, to: 0, size: self.program.terms.size(reduct) }];
        let origin = Origin { copies, ..Origin::inspecting(2 + usize::from(needs_both)) };
        Attempt::Gives(Rewrite { rule: None, redex, reduct, origin })
    }

    fn compare(
        &mut self,
        redex: TermId,
        left: TermId,
        right: TermId,
        wants_equal: bool,
    ) -> Attempt<Computed> {
        let is_comparable = !self.program.system.dialect.is_integer_rewriting
            || (self.numeral(left).is_some() && self.numeral(right).is_some());
        match self.standing_of_arguments(redex) {
            Standing::Value if is_comparable => {
                Attempt::Gives(Computed::Truth((left == right) == wants_equal))
            }
            Standing::Undecided => Attempt::Undecided,
            _ => Attempt::Fails,
        }
    }

    fn calculate(&mut self, operator: Operator, operands: &[TermId]) -> Attempt<Computed> {
        let numerals = operands.iter().map(|&operand| self.numeral(operand));
        let Some(numerals) = numerals.collect::<Option<Vec<_>>>() else { return Attempt::Fails };
        let digits = numerals.iter().map(|numeral| numeral.name.len()).max().unwrap_or(0);
        if digits > MAX_DIGITS {
            return Attempt::Undecided;
        }
        let integers: Vec<BigInt> = numerals.into_iter().filter_map(Symbol::integer).collect();
        self.work += 4 * digits;
        operator.compute(&Vec::from_iter(&integers)).map_or(Attempt::Fails, Attempt::Gives)
    }

    fn numeral(&self, term: TermId) -> Option<&Symbol> {
        let symbol = self.program.system.symbol(self.program.terms.symbol(term)?);
        symbol.is_numeral().then_some(symbol)
    }

    fn constant(&mut self, computed: Computed) -> TermId {
        let Program { system, terms } = &mut self.program;
        let symbol = match computed {
            Computed::Truth(truth) => {
                system.truth.expect("a system with operators has truth")[usize::from(truth)]
            }
            Computed::Integer(value) => {
                let symbol = Symbol::of_integer(&value);
                *self.numerals.entry(symbol.name.clone()).or_insert_with(|| {
                    system.add_symbol(SymbolEntry {
                        symbol,
                        signature: None,
                        has_hidden_rules: false,
                    })
                })
            }
        };
        terms.apply(symbol, &[])
    }
}
