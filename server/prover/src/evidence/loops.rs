//! Evidence of a run that never ends.

use rewriting::{Position, Step, TermId};

use super::kernel::matching;
use super::{Checker, Evidence, Rejection, require};

/// `steps` take `pattern` to a term with an instance of `pattern` in it. So they can be taken
/// again there, for ever, and from `example` too, which is a closed, well-sorted instance.
#[derive(Clone, Debug)]
pub struct Loop {
    pub pattern: TermId,
    pub steps: Vec<Step>,
    pub recurs_at: Position,
    pub example: TermId,
}

impl Loop {
    /// The steps that lead from call to call, without those that only compute an argument.
    pub fn driving_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| self.recurs_at.starts_with(&step.position))
    }
}

impl Evidence for Loop {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        require(!self.steps.is_empty(), Rejection::NoRepetition)?;
        let end = checker.end_of(self.pattern, &self.steps)?;
        let again = checker.terms.at(end, &self.recurs_at).ok_or(Rejection::NoRepetition)?;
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
