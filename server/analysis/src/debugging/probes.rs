//! Terms that the user of a debugger asks about, with the variables of a case in scope.

use engine::{Binding, Limits, Reached, Run, Runnable, Stop};
use rewriting::{Cancellation, RuleId, TermId};
use syntax::Span;

use super::{Debuggee, case_items};
use crate::assertions::probe;
use crate::evaluation::{KnownBlockers, blocking_symbol};
use crate::slice::Slice;
use crate::{Code, Diagnostic, Refusal, View};

/// It is read once, and can then be evaluated at each use of its case.
pub struct Probe {
    runnable: Runnable,
    term: TermId,
}

impl View<'_> {
    /// `debuggee` is one that this view gave. For a term without variables, see [`Self::evaluation_of`].
    pub fn probe(self, debuggee: &Debuggee, rule: RuleId, text: &str) -> Result<Probe, Refusal> {
        let Self { db, document } = self;
        let invalid = |message| {
            Refusal::Invalid(vec![Diagnostic::new(Code::SortMismatch, Span::default(), message)])
        };
        let case = case_items(db, document, &debuggee.evaluation)[rule.index()];
        let case = case.ok_or_else(|| invalid("this step has no case in the file".into()))?;
        let lowered = probe(db, case, text).map_err(Refusal::Invalid)?;
        if let Some(symbol) = blocking_symbol(db, document, &lowered, &mut KnownBlockers::default())
        {
            return Err(invalid(format!("it uses `{}`, which has an error", symbol.name)));
        }
        let mut slice =
            Slice::extending(db, document, debuggee.evaluation.runnable.program.clone());
        let term = slice.term(&lowered.terms[0]);
        slice.include_reachable(usize::MAX);
        Ok(Probe { runnable: Runnable::new(slice.program, Vec::new(), Vec::new()), term })
    }
}

impl Probe {
    /// `bindings` are those of a step or a frame of `run` that has the probe's case.
    pub fn evaluate(
        &self,
        run: &Run,
        bindings: &[Binding],
        limits: Limits,
        cancellation: &Cancellation,
    ) -> Result<Reached<'static>, Stop> {
        let variables: Vec<_> = bindings.iter().map(|binding| binding.term).collect();
        run.evaluate(&self.runnable, self.term, &variables, limits, cancellation)
    }
}
