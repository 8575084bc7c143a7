//! From a way round the calls to evidence of a loop. The way was found without regard to guards
//! and to the lazy operands of `&&` and `||`, so here it is walked with them.

use rewriting::{Operator, OutOfBudget, Position, Step, Substitution, TermId};

use crate::evidence::{Checked, DependencyPair, Loop, Move};
use crate::reduction::Strategy;
use crate::search::Search;

/// How many closed instances are tried where the way is not open to all.
const INSTANCES: usize = 40;
/// An instance may come back to itself only after several rounds, as when arguments swap.
const MAX_ROUNDS: usize = 4;
const STEPS_PER_OPERAND: usize = 100;

#[derive(Clone)]
pub enum Edge {
    /// A step at the root of the call, or the start of a guard, which goes on with the pair's call.
    Enter(DependencyPair),
    /// A step inside an argument.
    Compute(Step),
}

pub enum Witness {
    Found(Checked<Loop>),
    /// The calls repeat, but there are no values to start them with.
    NoExample,
    /// The way is barred for every instance that was tried.
    Barred,
}

impl Search<'_> {
    /// `way` leads from `pattern` to an instance of it.
    pub(super) fn witness(
        &mut self,
        pattern: TermId,
        way: &[Edge],
    ) -> Result<Witness, OutOfBudget> {
        let Some(closing) = self.closings(pattern, 1)?.into_iter().next() else {
            return Ok(Witness::NoExample);
        };
        let example = self.apply(&closing, pattern)?;
        if let Some(found) = self.loop_from(pattern, example, way, 1)? {
            return Ok(Witness::Found(found));
        }
        for closing in self.closings(pattern, INSTANCES)? {
            let example = self.apply(&closing, pattern)?;
            if let Some(found) = self.loop_from(example, example, way, MAX_ROUNDS)? {
                return Ok(Witness::Found(found));
            }
        }
        Ok(Witness::Barred)
    }

    fn loop_from(
        &mut self,
        pattern: TermId,
        example: TermId,
        way: &[Edge],
        rounds: usize,
    ) -> Result<Option<Checked<Loop>>, OutOfBudget> {
        let (mut moves, mut focus) = (Vec::new(), pattern);
        for _ in 0..rounds {
            for edge in way {
                match self.walk(focus, edge, &mut moves)? {
                    Some(next) => focus = self.charge(next)?,
                    None => return Ok(None),
                }
            }
            // `f($n - 1 + 1)` is `f($n)` again only once it is computed.
            if self.terms.is_closed(pattern) && focus != pattern {
                focus = self.compute_arguments(focus, &mut moves)?;
            }
            if Substitution::matching(self.terms, pattern, focus).is_some() {
                return Ok(self.check(Loop { pattern, moves, example, growth: None }));
            }
        }
        Ok(None)
    }

    /// The focus after `edge`, or `None` if it is barred.
    fn walk(
        &mut self,
        focus: TermId,
        edge: &Edge,
        moves: &mut Vec<Move>,
    ) -> Result<Option<TermId>, OutOfBudget> {
        let (rule, place) = match *edge {
            Edge::Compute(ref step) => {
                moves.push(Move::Compute(step.clone()));
                return self.take_step(focus, step);
            }
            Edge::Enter(pair) => (pair.rule, pair.place(self.system, self.terms)),
        };
        let case = self.system.rule(rule);
        let (is_in_guard, call) = place.expect("a pair's call is in its rule");
        let next = if let Some(guard) = case.guard.filter(|_| is_in_guard) {
            moves.push(Move::Test { rule, call: call.clone() });
            let bindings = Substitution::matching(self.terms, case.left, focus);
            bindings.map(|bindings| bindings.apply(self.terms, guard))
        } else {
            moves.push(Move::Enter { rule, call: call.clone() });
            self.take_step(focus, &Step::new(Position::new(), rule))?
        };
        next.map_or(Ok(None), |next| self.descend(next, &call, moves))
    }

    /// Moves the focus down to `position`, deciding each `&&` and `||` that is in the way.
    fn descend(
        &mut self,
        mut focus: TermId,
        position: &[usize],
        moves: &mut Vec<Move>,
    ) -> Result<Option<TermId>, OutOfBudget> {
        let mut passed = Position::new();
        for &index in position {
            let inner = self.terms.arguments(focus)[index];
            if index < self.system.active_arguments(self.terms, focus).len() {
                passed.push(index);
            } else {
                moves.push(Move::Focus(std::mem::take(&mut passed)));
                let left = self.compute_argument(focus, 0, moves)?;
                let deciding =
                    self.system.operator(self.terms, focus).and_then(Operator::deciding_truth);
                let passing =
                    self.system.truth.map(|truth| truth[usize::from(deciding == Some(false))]);
                if self.terms.symbol(left) != passing {
                    return Ok(None);
                }
                moves.push(Move::Compute(Step { position: Position::new(), rule: None }));
            }
            focus = inner;
        }
        moves.push(Move::Focus(passed));
        Ok(Some(focus))
    }

    fn compute_arguments(
        &mut self,
        mut call: TermId,
        moves: &mut Vec<Move>,
    ) -> Result<TermId, OutOfBudget> {
        for index in 0..self.terms.arguments(call).len() {
            let result = self.compute_argument(call, index, moves)?;
            call = self.terms.replace(call, &[index], result);
        }
        Ok(call)
    }

    fn compute_argument(
        &mut self,
        focus: TermId,
        index: usize,
        moves: &mut Vec<Move>,
    ) -> Result<TermId, OutOfBudget> {
        let argument = self.terms.arguments(focus)[index];
        let reduction = self.reduce(argument, Strategy::Innermost, STEPS_PER_OPERAND)?;
        moves.extend(reduction.steps.into_iter().map(|mut step| {
            step.position.insert(0, index);
            Move::Compute(step)
        }));
        Ok(reduction.end)
    }
}
