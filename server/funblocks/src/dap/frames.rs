//! The call stack: the call that is rewritten next, the calls that wait for it, and the start.

use analysis::{Binding, Ending, RuleId, RunStep, Span, Strategy, Subterm};
use serde_json::{Value, json};

use super::arguments::StackTrace;
use super::program::Program;
use super::transport::Refusal;

/// In bytes.
const NAME_WIDTH: usize = 80;
/// For an editor that asks for all. It is told how many there are.
const MAX_FRAMES: usize = 1_000;

#[derive(Clone, Copy)]
pub enum Frame<'a> {
    Step(RunStep<'a>),
    Waiting(analysis::Frame<'a>),
    End,
    Start,
}

/// Where a frame is in the source.
pub struct Site<'a> {
    pub span: Span,
    /// The case there, once its pattern has matched.
    pub case: Option<(RuleId, Vec<Binding<'a>>)>,
}

impl Program {
    /// The step that comes next at `time`, unless the run is over.
    pub fn step_at(&self, time: usize) -> Option<RunStep<'_>> {
        (time < self.run.step_count()).then(|| self.run.step(time))
    }

    /// Ids count from 1, at the top.
    pub fn frame(&self, time: usize, id: usize) -> Result<Frame<'_>, Refusal> {
        let frame = id.checked_sub(1).and_then(|index| self.frames(time).nth(index));
        frame.ok_or_else(|| format!("There is no frame {id}."))
    }

    pub fn stack_trace(
        &self,
        time: usize,
        StackTrace { start_frame, levels }: StackTrace,
    ) -> Value {
        let count = levels.filter(|&levels| levels > 0).unwrap_or(MAX_FRAMES);
        let page = (1..).zip(self.frames(time)).skip(start_frame.unwrap_or(0)).take(count);
        let describe = |(id, frame): (usize, _)| {
            self.sources
                .placed(self.site(frame).span, json!({ "id": id, "name": self.name(frame) }))
        };
        json!({
            "stackFrames": page.map(describe).collect::<Vec<_>>(),
            "totalFrames": self.depths.get(time).map_or(0, |&depth| depth as usize) + 2,
        })
    }

    pub fn site<'a>(&'a self, frame: Frame<'a>) -> Site<'a> {
        let written = |rule: Option<RuleId>| Some((rule?, self.debuggee.case(rule?)?));
        match frame {
            Frame::Step(step) => match written(step.rule()) {
                Some((rule, case)) => Site { span: case.span, case: Some((rule, step.bindings())) },
                None => self.origin(step.call()),
            },
            Frame::Waiting(call) => {
                let Some((rule, case)) = written(call.rule()) else {
                    return self.origin(call.term);
                };
                match (call.bindings(), case.guard) {
                    (Some(bindings), Some(span)) => Site { span, case: Some((rule, bindings)) },
                    // There, a call waits for its arguments before it tries any case.
                    _ if self.launch.strategy == Strategy::Innermost => self.origin(call.term),
                    (bindings, _) => Site { span: case.left, case: Some(rule).zip(bindings) },
                }
            }
            Frame::End if let Some(error) = self.failure() => {
                Site { span: error.place, case: None }
            }
            Frame::End | Frame::Start => Site { span: self.start.span, case: None },
        }
    }

    fn frames(&self, time: usize) -> impl Iterator<Item = Frame<'_>> {
        let step = self.step_at(time);
        let callers = step.into_iter().flat_map(RunStep::callers).map(Frame::Waiting);
        [step.map_or(Frame::End, Frame::Step)].into_iter().chain(callers).chain([Frame::Start])
    }

    fn name(&self, frame: Frame) -> String {
        let shown = |term| self.run.display(term, NAME_WIDTH).to_string();
        match (frame, self.run.ending()) {
            (Frame::Step(step), _) => shown(step.call()),
            (Frame::Waiting(call), _) => shown(call.term),
            (Frame::End, Ending::Result) => format!("Result: {}", shown(self.run.last_state())),
            (Frame::End, _) => {
                format!("Reached: {}", shown(self.run.culprit().unwrap_or(self.run.last_state())))
            }
            (Frame::Start, _) => self.start.name.clone(),
        }
    }

    /// An operator has no case, so it is shown where it was written.
    fn origin(&self, term: Subterm) -> Site<'_> {
        let site = self.run.origin(term).and_then(|origin| {
            let case = self.debuggee.case(origin.rule)?;
            let span = case.guard.filter(|_| origin.is_in_guard).unwrap_or(case.right);
            Some(Site { span, case: Some((origin.rule, origin.bindings)) })
        });
        site.unwrap_or(Site { span: self.start.span, case: None })
    }
}
