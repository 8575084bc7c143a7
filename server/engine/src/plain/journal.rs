//! What the machine writes down as it goes, so that a run can be looked at afterwards.

use super::heap::{Cell, Heap, NodeId};
use super::machine::{Machine, Task};
use crate::Stop;

#[derive(Default)]
pub struct Journal {
    pub steps: Vec<StepRecord>,
    /// For each step, its call as it was.
    pub overwritten: Vec<Cell>,
    pub frames: Vec<FrameRecord>,
    pub guards: Vec<GuardRecord>,
    pub copies: Vec<CopyRecord>,
    /// By node.
    pub makers: Vec<Maker>,
    /// For each waiting task that has been seen, the innermost frame up to it.
    frames_by_task: Vec<Option<u32>>,
}

pub struct StepRecord {
    pub call: NodeId,
    /// The right side as it was built. Where that is a variable, it may have been rewritten already.
    pub result: NodeId,
    /// What that was at the time.
    pub reached: NodeId,
    /// Among those of the call's symbol. An operator has none.
    pub case: Option<u32>,
    /// The case's guard, as it was built.
    pub guard: Option<NodeId>,
    pub frame: Option<u32>,
    /// The guard that the call is part of, if it is no part of the state.
    pub scope: Option<u32>,
    /// How many steps have changed the state, with this one.
    pub number: u32,
}

/// A term that waits for one of its parts, or for a guard.
pub struct FrameRecord {
    pub node: NodeId,
    /// The one that it is trying.
    pub case: Option<u32>,
    pub parent: Option<u32>,
    pub depth: u32,
}

/// A guard, or a condition of an assertion, that has been built.
pub struct GuardRecord {
    pub owner: NodeId,
    pub case: Option<u32>,
    pub root: NodeId,
    /// How many steps came before.
    pub time: u32,
    /// How many guards it is in, with itself.
    pub depth: u32,
}

pub struct CopyRecord {
    pub copy: NodeId,
    pub original: NodeId,
    /// How many steps came before.
    pub time: u32,
}

#[derive(Clone, Copy)]
pub enum Maker {
    Start,
    Step(u32),
    Guard(u32),
}

/// How long each list was.
#[derive(Clone, Copy)]
pub struct Bookmark([usize; 5]);

impl Journal {
    /// All that is in `heap` is the term to evaluate.
    pub fn begin(&mut self, heap: &Heap) {
        self.makers = vec![Maker::Start; heap.node_count() as usize];
    }

    pub fn keep_tasks(&mut self, count: usize) {
        self.frames_by_task.truncate(count);
    }

    /// The guard that `node` is part of.
    pub fn scope(&self, node: NodeId) -> Option<u32> {
        match self.makers[node.index()] {
            Maker::Start => None,
            Maker::Step(step) => self.steps[step as usize].scope,
            Maker::Guard(guard) => Some(guard),
        }
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark([
            self.steps.len(),
            self.frames.len(),
            self.guards.len(),
            self.makers.len(),
            self.frames_by_task.len(),
        ])
    }

    pub fn go_back_to(&mut self, Bookmark([steps, frames, guards, makers, tasks]): Bookmark) {
        self.steps.truncate(steps);
        self.overwritten.truncate(steps);
        self.frames.truncate(frames);
        self.guards.truncate(guards);
        self.makers.truncate(makers);
        self.frames_by_task.truncate(tasks);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.steps)
            + size_of_val(&*self.overwritten)
            + size_of_val(&*self.frames)
            + size_of_val(&*self.guards)
            + size_of_val(&*self.copies)
            + size_of_val(&*self.makers)
    }

    /// The innermost one. Only the tasks that are new since the last step take any work.
    fn frame(&mut self, tasks: &[Task], registers: &[NodeId]) -> Option<u32> {
        let mut parent = self.frames_by_task.last().copied().flatten();
        for task in &tasks[self.frames_by_task.len()..] {
            let waiting = match *task {
                Task::SettleHead { base, case } => Some((registers[base as usize], Some(case))),
                // The task above these is about the same term.
                Task::Finish { argument: 0, .. } | Task::CheckCall { .. } => None,
                Task::Finish { node, .. } => Some((node, None)),
            };
            if let Some((node, case)) = waiting {
                let depth = 1 + parent.map_or(0, |own| self.frames[own as usize].depth);
                self.frames.push(FrameRecord { node, case, parent, depth });
                parent = Some(self.frames.len() as u32 - 1);
            }
            self.frames_by_task.push(parent);
        }
        parent
    }
}

impl Machine<'_> {
    /// Just before the call in register `base` is overwritten.
    pub(super) fn note_step(
        &mut self,
        base: usize,
        case: usize,
        [result, reached]: [NodeId; 2],
    ) -> Result<(), Stop> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        let time = journal.steps.len();
        if self.end_of_check.is_none() && self.limits.steps == Some(time as u64) {
            return Err(Stop::StepLimit);
        }
        let call = self.registers[base];
        let used = self.code.behaviour(self.heap.symbol(call)).cases.get(case);
        let (scope, frame) = (journal.scope(call), journal.frame(&self.tasks, &self.registers));
        journal.steps.push(StepRecord {
            call,
            result,
            reached,
            case: used.map(|_| case as u32),
            guard: used.and_then(|own| Some(self.registers[base + own.guard_register()?])),
            frame,
            scope,
            number: journal.steps.last().map_or(0, |last| last.number) + u32::from(scope.is_none()),
        });
        journal.makers.resize(self.heap.node_count() as usize, Maker::Step(time as u32));
        Ok(())
    }

    /// Just after it has been built for `owner`.
    pub(super) fn note_guard(&mut self, owner: NodeId, case: Option<usize>, root: NodeId) {
        let Some(journal) = &mut self.journal else { return };
        let depth =
            1 + journal.scope(owner).map_or(0, |outer| journal.guards[outer as usize].depth);
        let maker = Maker::Guard(journal.guards.len() as u32);
        let time = journal.steps.len() as u32;
        journal.guards.push(GuardRecord {
            owner,
            case: case.map(|own| own as u32),
            root,
            time,
            depth,
        });
        journal.makers.resize(self.heap.node_count() as usize, maker);
    }

    pub(super) fn note_copy(&mut self, copy: NodeId, original: NodeId) {
        if let Some(journal) = &mut self.journal {
            journal.copies.push(CopyRecord { copy, original, time: journal.steps.len() as u32 });
        }
    }
}
