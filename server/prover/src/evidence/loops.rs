//! Evidence of a run that never ends.

use rewriting::{Position, RuleId, Step, TermId};

use super::kernel::matching;
use super::{Checker, Evidence, Rejection, require};

/// `moves` take the call `pattern` to a call that is an instance of it. So they can be made again
/// from there, forever, and from `example` too, which is a closed, well-sorted instance.
#[derive(Clone, Debug)]
pub struct Loop {
    pub pattern: TermId,
    pub moves: Vec<Move>,
    pub example: TermId,
}

#[derive(Clone, Debug)]
pub enum Move {
    /// Applies `rule` to the call, and goes on with the call at this position of its right side.
    /// These are the cases to blame.
    Enter { rule: RuleId, call: Position },
    /// Takes a step inside an argument of the call.
    Compute(Step),
}

impl Loop {
    /// The moves as steps in the whole term, and the position at which the call then recurs.
    pub fn steps(&self) -> (Vec<Step>, Position) {
        let (mut steps, mut focus) = (Vec::new(), Position::new());
        for next in &self.moves {
            match next {
                Move::Compute(step) => {
                    steps.push(Step {
                        position: [&focus[..], &step.position].concat(),
                        rule: step.rule,
                    });
                }
                Move::Enter { rule, call } => {
                    steps.push(Step { position: focus.clone(), rule: *rule });
                    focus.extend(call);
                }
            }
        }
        (steps, focus)
    }

    /// The rule and the position of each [`Move::Enter`].
    pub fn calls(&self) -> impl Iterator<Item = (RuleId, &Position)> {
        self.moves.iter().filter_map(|next| match next {
            Move::Enter { rule, call } => Some((*rule, call)),
            Move::Compute(_) => None,
        })
    }
}

impl Evidence for Loop {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        require(self.calls().next().is_some(), Rejection::NoRepetition)?;
        for next in &self.moves {
            let is_as_described = match next {
                Move::Enter { rule, call } => {
                    checker.terms.at(checker.rule(*rule)?.right, call).is_some()
                }
                Move::Compute(step) => !step.position.is_empty(),
            };
            require(is_as_described, Rejection::ImpossibleStep)?;
        }
        let (steps, recurs_at) = self.steps();
        let end = checker.end_of(self.pattern, &steps)?;
        let again = checker.terms.at(end, &recurs_at).ok_or(Rejection::NoRepetition)?;
        for instance in [again, self.example] {
            require(
                matching(checker.terms, self.pattern, instance).is_some(),
                Rejection::NoRepetition,
            )?;
        }
        require(checker.terms.is_closed(self.example), Rejection::NotClosed)?;
        checker.require_well_sorted(self.example)
    }
}
