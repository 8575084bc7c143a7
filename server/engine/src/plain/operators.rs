//! The steps that operators take.

use rewriting::{BigInt, Computed, Operator};

use super::heap::{NodeId, Stage};
use super::machine::Machine;
use crate::{MAX_INTEGER_BITS, Stop};

/// Arithmetic on long numbers must not be free: this many words handled count as one step.
const WORDS_PER_STEP: u64 = 16;

pub enum Progress {
    Gives(NodeId),
    Needs(NodeId, Stage),
    Stuck,
}

impl Machine<'_> {
    pub(super) fn operate(&mut self, operator: Operator, call: NodeId) -> Result<Progress, Stop> {
        let left = self.heap.argument(call, 0).expect("an operator has an operand");
        let right = self.heap.argument(call, 1);
        let compares = matches!(operator, Operator::Equal | Operator::Unequal);
        let stage = if compares { Stage::Result } else { Stage::HeadSettled };
        let needed =
            [left].into_iter().chain(right.filter(|_| operator.deciding_truth().is_none()));
        if let Some(operand) = needed.into_iter().find(|&operand| self.heap.stage(operand) < stage)
        {
            return Ok(Progress::Needs(operand, stage));
        }
        let truth = match (operator, self.code.truth_of(self.heap.symbol(left)), right) {
            _ if operator.takes_integers() => return self.calculate(operator, left, right),
            (_, _, Some(right)) if compares => {
                if !self.can_compare(left) || !self.can_compare(right) {
                    return Ok(Progress::Stuck);
                }
                self.are_same(left, right) == (operator == Operator::Equal)
            }
            (_, None, _) => return Ok(Progress::Stuck),
            (_, _, Some(right))
                if self.code.dialect.is_integer_rewriting
                    && self.code.truth_of(self.heap.symbol(right)).is_none() =>
            {
                return Ok(Progress::Stuck);
            }
            (_, Some(truth), None) => !truth,
            (_, truth, _) if truth == operator.deciding_truth() => {
                return Ok(Progress::Gives(self.heap.links(call)[0]));
            }
            (_, _, Some(_)) => return Ok(Progress::Gives(self.heap.links(call)[1])),
        };
        Ok(Progress::Gives(self.constant(self.code.symbol_of_truth(truth))))
    }

    fn can_compare(&self, operand: NodeId) -> bool {
        self.heap.stage(operand) == Stage::Value
            && (!self.code.dialect.is_integer_rewriting || self.integer(operand).is_some())
    }

    fn calculate(
        &mut self,
        operator: Operator,
        left: NodeId,
        right: Option<NodeId>,
    ) -> Result<Progress, Stop> {
        let operands = [left].into_iter().chain(right).map(|operand| self.integer(operand));
        let Some(operands) = operands.collect::<Option<Vec<_>>>() else {
            return Ok(Progress::Stuck);
        };
        let bits = || operands.iter().map(|operand| operand.bits());
        let (all_bits, fewest_bits) = (bits().sum::<u64>(), bits().min().unwrap_or(0));
        if operator == Operator::Multiply && all_bits > MAX_INTEGER_BITS {
            return Err(Stop::IntegerLimit);
        }
        let computed = operator.compute(&operands);
        let is_costly =
            matches!(operator, Operator::Multiply | Operator::Divide | Operator::Remainder);
        let passes = if is_costly { (fewest_bits / 64).isqrt().max(1) } else { 1 };
        self.steps += passes * (all_bits / 64) / WORDS_PER_STEP;
        Ok(match computed {
            Some(Computed::Truth(truth)) => {
                Progress::Gives(self.constant(self.code.symbol_of_truth(truth)))
            }
            Some(Computed::Integer(value)) => Progress::Gives(self.number(value)),
            None => {
                self.has_divided_by_zero = true;
                Progress::Stuck
            }
        })
    }

    /// Patterns, and cases of their own, know the program's numerals by their symbols.
    pub fn number(&mut self, value: BigInt) -> NodeId {
        match self.code.numeral(&value) {
            Some(symbol) => self.constant(symbol),
            None => self.heap.allocate_integer(value),
        }
    }

    fn integer(&self, node: NodeId) -> Option<&BigInt> {
        self.heap.integer(node).or_else(|| self.code.integer(self.heap.symbol(node)))
    }
}
