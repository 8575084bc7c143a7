//! `evaluate`: terms in the console and the watch list, hovers, and the `:slice` command.

use serde_json::{Value, json};

use super::arguments::Evaluate;
use super::session::Session;
use super::slicing::Slice;
use super::transport::{Outbox, Refusal};
use super::variables::Part;
use crate::choosing::parse_position;

impl Session {
    pub fn evaluate(&mut self, wanted: Evaluate, outbox: &mut Outbox) -> Result<Value, Refusal> {
        let text = wanted.expression.trim();
        let result = match (wanted.context.as_deref(), text.strip_prefix(":slice")) {
            (Some("hover" | "clipboard"), _) => return self.stopped()?.look_up(&wanted),
            (Some("repl"), Some(argument)) => {
                self.stopped()?.obey_slice(argument.trim(), outbox)?
            }
            _ => self.compute(text, wanted.frame_id)?,
        };
        Ok(json!({ "result": result, "variablesReference": 0 }))
    }

    fn compute(&self, term: &str, frame: Option<usize>) -> Result<String, Refusal> {
        let program = &self.program;
        let frame = frame.map(|id| program.frame(self.time, id)).transpose()?;
        let result = match frame.and_then(|frame| program.site(frame).case) {
            Some((rule, bindings)) => {
                program.probe(rule, term).and_then(|probe| program.evaluate(&probe, &bindings))
            }
            None => program.evaluate_closed(term),
        };
        result.map_err(|reason| format!("Cannot evaluate: {reason}."))
    }

    /// A variable as it stands, not computed. After a refusal, editors show their usual hover.
    fn look_up(&mut self, wanted: &Evaluate) -> Result<Value, Refusal> {
        let program = &self.program;
        let site = program.site(program.frame(self.time, wanted.frame_id.unwrap_or(1))?);
        let (rule, bindings) = site.case.ok_or("No case has matched here.")?;
        // Another case may have a variable of the same name.
        let is_in_case = wanted.source.as_ref().zip(wanted.line).is_none_or(|(source, line)| {
            let line = program
                .sources
                .file(source)
                .map(|file| program.sources.rest_of_line(file, line, None));
            line.zip(program.debuggee.case(rule))
                .is_some_and(|(line, case)| case.span.overlaps(line))
        });
        let name = wanted.expression.trim().strip_prefix('$').filter(|_| is_in_case);
        let binding = bindings.iter().find(|own| Some(own.name) == name);
        let term = binding.ok_or("That is no variable of this case.")?.term;
        Ok(self.describe(Part::whole(term), "result"))
    }

    fn obey_slice(&mut self, argument: &str, outbox: &mut Outbox) -> Result<String, Refusal> {
        const USAGE: &str = "Name a part of the state, as in `:slice 2.1` or `:slice root`.";
        let run = &self.program.run;
        let slice = match argument {
            "off" => None,
            "" => Some(Slice::of_failure(run, true).ok_or(USAGE)?),
            position => {
                Some(Slice::of_part(run, self.time, &parse_position(position).ok_or(USAGE)?)?)
            }
        };
        let answer = if slice.is_some() { "The slice is set." } else { "The slice is cleared." };
        self.set_slice(slice, outbox);
        self.invalidate(outbox);
        Ok(answer.into())
    }
}
