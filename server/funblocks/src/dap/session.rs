//! One debugging session: the program, where the user is in its run, and what they have set.

use analysis::{Marks, RunStep};
use serde_json::{Value, json};

use super::arguments::{
    Client, Conventions, OfFrame, SetBreakpoints, SetExceptionBreakpoints, SetFunctionBreakpoints,
    SourceBreakpoint,
};
use super::breakpoints::{Breakpoints, Target};
use super::motion::{Motion, THREAD};
use super::program::Program;
use super::slicing::{SLICE, Slice};
use super::transport::{NOT_STOPPED, Outbox, Refusal, Request};
use super::variables::References;

pub const ASSERTION_FILTER: &str = "assertions";

const MARKS: Marks = ["«", "»"];
/// How many symbols of a state the console has before a step's call, in it, and after it.
const WINDOW_SYMBOLS: usize = 30;

pub struct Session {
    pub program: Program,
    pub conventions: Conventions,
    /// How many steps have been taken.
    pub time: usize,
    pub motion: Option<Motion>,
    pub breakpoints: Breakpoints,
    pub stops_at_failure: bool,
    pub slice: Option<Slice>,
    pub references: References,
    /// Helix 25.07 takes up a session only after its first stop, and so misses that one.
    pub must_repeat_stop: bool,
    phase: Phase,
}

#[derive(PartialEq)]
enum Phase {
    Configuring,
    Begun,
    Terminated,
}

impl Session {
    pub fn new(program: Program, conventions: Conventions) -> Self {
        Self {
            program,
            conventions,
            time: 0,
            motion: None,
            breakpoints: Breakpoints::default(),
            stops_at_failure: true,
            slice: None,
            references: References::default(),
            must_repeat_stop: conventions.client == Some(Client::Helix),
            phase: Phase::Configuring,
        }
    }

    /// Some of these requests have no body in their response, for which this gives null.
    pub fn answer(&mut self, request: &Request, outbox: &mut Outbox) -> Result<Value, Refusal> {
        let depth = self.program.depths.get(self.time).copied().unwrap_or(0);
        Ok(match request.command.as_str() {
            "setBreakpoints" => self.set_breakpoints(request.arguments()?),
            "setFunctionBreakpoints" => {
                let SetFunctionBreakpoints { breakpoints } = request.arguments()?;
                let wanted =
                    breakpoints.into_iter().map(|own| (Target::Function(own.name), own.options));
                self.breakpoints.set(&self.program, None, wanted)
            }
            "setExceptionBreakpoints" => {
                let SetExceptionBreakpoints { filters } = request.arguments()?;
                self.stops_at_failure = filters.iter().any(|own| own == ASSERTION_FILTER);
                let verdicts =
                    filters.iter().map(|own| json!({ "verified": own == ASSERTION_FILTER }));
                json!({ "breakpoints": verdicts.collect::<Vec<_>>() })
            }
            "configurationDone" => {
                if self.phase == Phase::Configuring {
                    self.phase = Phase::Begun;
                    self.begin(outbox);
                }
                Value::Null
            }
            "threads" => json!({ "threads": [{ "id": THREAD, "name": self.program.start.name }] }),
            "pause" => {
                if self.motion.is_some() {
                    self.stop(json!({ "reason": "pause" }), outbox);
                }
                Value::Null
            }
            "terminate" => {
                self.terminate(outbox);
                Value::Null
            }
            command if let Some(motion) = Motion::named(command, depth) => {
                self.stopped()?.motion = Some(motion);
                self.references.clear();
                if command == "continue" {
                    json!({ "allThreadsContinued": true })
                } else {
                    Value::Null
                }
            }
            "stackTrace" => {
                let time = self.stopped()?.time;
                self.program.stack_trace(time, request.arguments()?)
            }
            "scopes" => self.stopped()?.scopes(request.arguments::<OfFrame>()?.frame_id)?,
            "variables" => self.stopped()?.variables(request.arguments()?)?,
            "evaluate" => self.evaluate(request.arguments()?, outbox)?,
            "exceptionInfo" => {
                let info = self.program.exception_info();
                let is_at_end = self.stopped()?.time == self.program.run.step_count();
                info.filter(|_| is_at_end).ok_or("No assertion has failed here.")?
            }
            SLICE => self.stopped()?.choose_slice(request.arguments()?, outbox)?,
            command => return Err(format!("This debugger has no request `{command}`.")),
        })
    }

    /// Keeps what the user has set.
    pub fn restart(&mut self, program: Program, outbox: &mut Outbox) {
        self.set_slice(None, outbox);
        (self.program, self.time, self.motion, self.phase) = (program, 0, None, Phase::Begun);
        self.references.clear();
        self.breakpoints.move_to(&self.program, outbox);
        // Helix and nvim-dap take a second stop in a row for that of another thread.
        outbox.event("continued", json!({ "threadId": THREAD, "allThreadsContinued": true }));
        self.begin(outbox);
    }

    pub fn terminate(&mut self, outbox: &mut Outbox) {
        self.motion = None;
        if std::mem::replace(&mut self.phase, Phase::Terminated) != Phase::Terminated {
            outbox.event("terminated", json!({}));
        }
    }

    pub fn stopped(&mut self) -> Result<&mut Self, Refusal> {
        match self.phase {
            Phase::Configuring => Err("The run has not begun.".into()),
            Phase::Terminated => Err("The run is over.".into()),
            Phase::Begun if self.motion.is_some() => Err(NOT_STOPPED.into()),
            Phase::Begun => Ok(self),
        }
    }

    /// For the console: the state, with the step's call marked.
    pub fn line_for(&self, step: RunStep) -> String {
        let (window, slice) = (step.window(), self.slice.as_ref().and_then(|own| own.around(step)));
        let state = window.display(WINDOW_SYMBOLS, MARKS, slice);
        match step.number() {
            Some(number) => format!("Step {number}: {state}"),
            None => format!("  Guard: {state}"),
        }
    }

    fn set_breakpoints(
        &mut self,
        SetBreakpoints { source, breakpoints, lines }: SetBreakpoints,
    ) -> Value {
        let plain = |line| SourceBreakpoint { line, ..Default::default() };
        let wanted =
            breakpoints.unwrap_or_else(|| lines.into_iter().flatten().map(plain).collect());
        let aim = |SourceBreakpoint { line, column, options }| {
            (Target::Line { source: source.clone(), line, column }, options)
        };
        self.breakpoints.set(&self.program, Some(&source), wanted.into_iter().map(aim))
    }
}
