//! The session's slice: choosing it, and telling the editor of it.

use std::collections::BTreeSet;
use std::iter::repeat_n;

use analysis::{Run, RunSlice, RunStep};
use serde_json::{Value, json};

use super::arguments::{ChooseSlice, NamedVariable};
use super::session::Session;
use super::transport::{Outbox, Refusal};

/// The name of a request and of an event.
pub const SLICE: &str = "funblocks/slice";

/// How many steps the console lists, at most. They are the last ones.
const MAX_LISTED: usize = 20;

pub struct Slice {
    pub kept: RunSlice,
    /// It says nothing of later times.
    pub end: usize,
    /// Stepping keeps to it. That would be a surprise with one that nobody asked for.
    is_followed: bool,
}

impl Slice {
    pub fn of_failure(run: &Run, is_followed: bool) -> Option<Self> {
        Some(Self { kept: run.slice_failure()?, end: run.step_count(), is_followed })
    }

    /// Nothing comes before the start, so for a part of that it is what the part affects.
    pub fn of_part(run: &Run, time: usize, position: &[usize]) -> Result<Self, Refusal> {
        let (kept, end) = match time {
            0 => (run.slice_forward(position), run.step_count()),
            _ => (run.slice_backward(time, position), time),
        };
        Ok(Self {
            kept: kept.ok_or("The state has no part at that position.")?,
            end,
            is_followed: true,
        })
    }

    pub fn passes_over(&self, step: RunStep) -> bool {
        self.is_followed && step.index() < self.end && !self.kept.keeps(step)
    }

    /// If it keeps `step`.
    pub fn around(&self, step: RunStep) -> Option<&RunSlice> {
        self.kept.keeps(step).then_some(&self.kept)
    }
}

impl Session {
    pub fn choose_slice(
        &mut self,
        ChooseSlice { part }: ChooseSlice,
        outbox: &mut Outbox,
    ) -> Result<Value, Refusal> {
        let slice = part.map(|part| self.slice_of_variable(&part)).transpose()?;
        self.set_slice(slice, outbox);
        self.invalidate(outbox);
        Ok(Value::Null)
    }

    pub fn set_slice(&mut self, slice: Option<Slice>, outbox: &mut Outbox) {
        let old = std::mem::replace(&mut self.slice, slice);
        match &self.slice {
            Some(slice) => self.announce(slice, outbox),
            None if old.is_some() => outbox.event(SLICE, json!({})),
            None => {}
        }
    }

    pub fn invalidate(&self, outbox: &mut Outbox) {
        if self.conventions.supports_invalidated_event {
            outbox.event("invalidated", json!({ "areas": ["variables"] }));
        }
    }

    fn slice_of_variable(&self, variable: &NamedVariable) -> Result<Slice, Refusal> {
        let (run, (_, children)) =
            (&self.program.run, self.children(variable.variables_reference)?);
        let found = children.into_iter().find(|(name, _)| *name == variable.name);
        let (_, part) =
            found.ok_or_else(|| format!("There is no variable `{}` there.", variable.name))?;
        let position = run.position(part.top);
        let mut position =
            position.ok_or("Only a part of the state can be sliced, and this is not in it.")?;
        position.extend(part.way.iter().flat_map(|&(index, times)| repeat_n(index, times)));
        Slice::of_part(run, part.term.time(), &position)
    }

    fn announce(&self, slice: &Slice, outbox: &mut Outbox) {
        let program = &self.program;
        let numbered =
            || program.run.steps().take(slice.end).filter(|step| step.number().is_some());
        let listed = || numbered().filter(|&step| slice.kept.keeps(step));
        let (kept, (shown, symbols)) = (listed().count(), slice.kept.share_of_start(&program.run));
        let summary = format!("{kept} of {} steps", numbered().count());
        let left_out = kept.saturating_sub(MAX_LISTED);
        let mut lines = vec![format!(
            "The slice has {summary}, and {shown} of the {symbols} symbols of the start."
        )];
        lines.extend((left_out > 0).then(|| format!("… {left_out} earlier steps")));
        lines.extend(listed().skip(left_out).map(|step| self.line_for(step)));
        let mut cases = BTreeSet::new();
        for step in program.run.steps().filter(|&step| slice.kept.keeps(step)) {
            cases.extend(
                step.rule().and_then(|rule| program.debuggee.case(rule)).map(|case| case.span),
            );
        }
        let places: Vec<_> =
            cases.iter().map(|case| program.sources.input.describe_line(case.start)).collect();
        lines.extend((!places.is_empty()).then(|| format!("Its cases: {}.", places.join(", "))));
        lines.push(match slice.is_followed {
            true => "Stepping keeps to it, until you clear it or enter `:slice off`.".into(),
            false => "To step through it alone, enter `:slice`.".into(),
        });
        outbox.print("console", lines.join("\n"));
        let cases: Vec<_> = cases.into_iter().map(|span| program.sources.place(span)).collect();
        outbox.event(SLICE, json!({ "summary": summary, "cases": cases }));
    }
}
