//! Moving through the run. Each stop is just before a step, or at the end.

use analysis::RunStep;
use serde_json::{Value, json};

use super::session::Session;
use super::slicing::Slice;
use super::transport::Outbox;

/// The protocol needs one.
pub const THREAD: usize = 1;

#[derive(Clone, Copy)]
pub struct Motion {
    direction: Direction,
    /// It ends at a step for which fewer calls wait than this.
    depth_below: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forwards,
    Backwards,
    /// Forwards, from before the first step, which may have a breakpoint too.
    Entering,
}

impl Motion {
    /// For a request at a step for which `depth` calls wait.
    pub fn named(command: &str, depth: u32) -> Option<Self> {
        let (direction, depth_below) = match command {
            "stepIn" => (Direction::Forwards, u32::MAX),
            "next" => (Direction::Forwards, depth + 1),
            "stepOut" => (Direction::Forwards, depth),
            "continue" => (Direction::Forwards, 0),
            "stepBack" => (Direction::Backwards, u32::MAX),
            "reverseContinue" => (Direction::Backwards, 0),
            _ => return None,
        };
        Some(Self { direction, depth_below })
    }
}

impl Session {
    pub fn begin(&mut self, outbox: &mut Outbox) {
        let launch = &self.program.launch;
        if launch.no_debug {
            self.program.print_ending(outbox);
            self.exit(outbox);
        } else if launch.stop_on_entry && self.program.run.step_count() > 0 {
            self.stop(json!({ "reason": "entry" }), outbox);
        } else {
            self.motion = Some(Motion { direction: Direction::Entering, depth_below: 0 });
        }
    }

    /// Goes one step further, at most.
    pub fn advance(&mut self, outbox: &mut Outbox) {
        let Some(Motion { direction, depth_below }) = &mut self.motion else { return };
        let time = match direction {
            Direction::Entering => 0,
            Direction::Forwards if self.time == self.program.run.step_count() => {
                return self.exit(outbox);
            }
            Direction::Forwards => self.time + 1,
            Direction::Backwards if self.time == 0 => {
                return self.stop(json!({ "reason": "entry" }), outbox);
            }
            Direction::Backwards => self.time - 1,
        };
        if *direction == Direction::Entering {
            *direction = Direction::Forwards;
        }
        let Some(step) = self.program.step_at(time) else {
            self.time = time;
            return self.reach_end(outbox);
        };
        if !self.breakpoints.count_towards(&self.program, time) {
            return;
        }
        self.time = time;
        let hits = self.breakpoints.set_off(&self.program, step, outbox);
        let is_passed = |slice: &Slice| slice.passes_over(step);
        if !hits.is_empty() {
            self.stop(json!({ "reason": "breakpoint", "hitBreakpointIds": hits }), outbox);
        } else if self.program.depths[time] < *depth_below
            && !self.slice.as_ref().is_some_and(is_passed)
        {
            self.stop(json!({ "reason": "step" }), outbox);
        }
    }

    /// `event` has the reason.
    pub fn stop(&mut self, mut event: Value, outbox: &mut Outbox) {
        self.motion = None;
        event["threadId"] = THREAD.into();
        if let Some(step) = self.program.step_at(self.time) {
            event["description"] = self.title(step).into();
            outbox.print("console", self.line_for(step));
        }
        if std::mem::take(&mut self.must_repeat_stop) {
            outbox.event("stopped", event.clone());
        }
        outbox.event("stopped", event);
    }

    /// Steps have the numbers that `funblocks trace` gives them.
    fn title(&self, step: RunStep) -> String {
        let steps = || self.program.run.steps();
        let count = steps().rev().find_map(RunStep::number).unwrap_or(0);
        match step.number() {
            Some(number) => format!("Step {number} of {count}"),
            None => "In a guard".into(),
        }
    }

    /// It stops there too, so that the result can be looked into and the way back is open.
    fn reach_end(&mut self, outbox: &mut Outbox) {
        self.program.print_ending(outbox);
        match (self.program.failure(), self.program.shortfall()) {
            (Some(_), _) if !self.stops_at_failure => self.exit(outbox),
            (Some(error), _) => {
                if self.slice.is_none() {
                    self.set_slice(Slice::of_failure(&self.program.run, false), outbox);
                }
                let description = "An assertion fails";
                self.stop(json!({ "reason": "exception", "description": description, "text": error.message }), outbox);
            }
            (None, Some(text)) => {
                self.stop(
                    json!({ "reason": "end", "description": "No result", "text": text }),
                    outbox,
                );
            }
            (None, None) => self.stop(json!({ "reason": "end", "description": "Result" }), outbox),
        }
    }

    fn exit(&mut self, outbox: &mut Outbox) {
        outbox.event("exited", json!({ "exitCode": u8::from(self.program.shortfall().is_some()) }));
        self.terminate(outbox);
    }
}
