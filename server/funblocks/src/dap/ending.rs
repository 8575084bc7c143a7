//! What is said about how a run ends.

use analysis::{Diagnostic, Ending};
use serde_json::{Value, json};

use super::program::Program;
use super::transport::Outbox;
use crate::evaluating::{DIVISION_BY_ZERO, describe_stop};

/// In bytes.
const RESULT_WIDTH: usize = 10_000;

impl Program {
    pub fn failure(&self) -> Option<Diagnostic> {
        let Ending::Failed(failure) = self.run.ending() else { return None };
        Some(self.view().failed_assertion(&self.debuggee.evaluation, failure, None))
    }

    pub fn exception_info(&self) -> Option<Value> {
        Some(json!({
            "exceptionId": self.failure()?.code.as_str(),
            "description": self.shortfall()?,
            "breakMode": "always",
        }))
    }

    /// Why there is no result.
    pub fn shortfall(&self) -> Option<String> {
        let evaluation = &self.debuggee.evaluation;
        match self.run.ending() {
            Ending::Result => None,
            &Ending::Stopped(stop) => {
                Some(format!("The recording ends here: {}.", describe_stop(stop, self.limits)))
            }
            Ending::Failed(failure) => {
                let mut sentences =
                    vec![format!("An assertion fails: {}.", evaluation.describe(failure))];
                sentences.extend(evaluation.explain(failure));
                Some(sentences.join("\n"))
            }
        }
    }

    pub fn print_ending(&self, outbox: &mut Outbox) {
        let result = self.run.display(self.run.last_state(), RESULT_WIDTH);
        match self.shortfall() {
            Some(shortfall) => outbox.print("stderr", shortfall),
            None => outbox.print("stdout", format_args!("Result: {result}")),
        }
        if self.run.has_divided_by_zero() {
            outbox.print("console", format_args!("Note: {DIVISION_BY_ZERO}."));
        }
    }
}
