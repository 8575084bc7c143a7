//! The evaluation loop. It keeps its own stack, so recursion is as deep as memory allows.

use rewriting::{Cancellation, Operator, SymbolId};

use super::code::{Case, Code, Demand, Template, Test};
use super::heap::{Heap, NodeId, Stage};
use super::journal::Journal;
use super::monitor::Monitor;
use super::operators::Progress;
use crate::{Limits, Stop};

const FIRST_COLLECTION_BYTES: usize = 1 << 20;
/// Comparing results takes no steps, but must not be free: this many nodes count as one.
const COMPARISONS_PER_STEP: u64 = 4;

pub struct Machine<'a> {
    pub(super) code: &'a Code,
    pub(super) limits: Limits,
    cancellation: &'a Cancellation,
    pub heap: Heap,
    pub(super) tasks: Vec<Task>,
    /// The whole term, and then the registers of every case that is being matched, the innermost
    /// last. What a test puts there is not resolved, so that a journal sees where it came from.
    pub(super) registers: Vec<NodeId>,
    pub(super) steps: u64,
    pub has_divided_by_zero: bool,
    next_collection: usize,
    pub is_innermost: bool,
    /// With one, nothing is collected.
    pub journal: Option<Journal>,
    /// There is none while a check runs, so that it is not checked itself.
    pub monitor: Option<Box<Monitor>>,
    /// The step at which the running check is given up.
    pub(super) end_of_check: Option<u64>,
}

#[derive(Clone, Copy)]
pub enum Task {
    /// Rewrites the node in register `base` until its head can change no more. The number of
    /// registers above `base` tells how many tests of `case` have passed.
    SettleHead { base: u32, case: u32 },
    /// Computes `node` to a result. Its arguments before `argument` are results already.
    Finish { node: NodeId, argument: u32 },
    /// Holds what `node` has become against the assertions. `call` keeps what it was.
    CheckCall { node: NodeId, call: NodeId },
}

enum Match {
    /// With what goes into the next register.
    Yes(NodeId),
    No,
    Needs(NodeId, Stage),
}

impl<'a> Machine<'a> {
    pub fn new(code: &'a Code, limits: Limits, cancellation: &'a Cancellation) -> Self {
        Self {
            code,
            limits,
            cancellation,
            heap: Heap::default(),
            tasks: Vec::new(),
            registers: Vec::new(),
            steps: 0,
            has_divided_by_zero: false,
            next_collection: FIRST_COLLECTION_BYTES.min(limits.memory),
            is_innermost: code.dialect.is_innermost,
            journal: None,
            monitor: code.has_checks.then(|| Monitor::new(limits).into()),
            end_of_check: None,
        }
    }

    /// Builds the term to evaluate, from the nodes of its variables.
    pub fn load(&mut self, start: &Template, variables: &[NodeId]) -> NodeId {
        let root = self.build_from(start, variables);
        self.registers = vec![root];
        if let Some(journal) = &mut self.journal {
            journal.begin(&self.heap);
        }
        root
    }

    /// Gives the result.
    pub fn run(&mut self) -> Result<NodeId, Stop> {
        self.check_terms_from(0)?;
        self.compute(self.registers[0], Stage::Result)?;
        Ok(self.heap.resolve(self.registers[0]))
    }

    /// Brings `node` to `stage`, and leaves the tasks that wait as they are.
    pub(super) fn compute(&mut self, node: NodeId, stage: Stage) -> Result<(), Stop> {
        let (waiting, node) = (self.tasks.len(), self.heap.resolve(node));
        self.demand(node, stage);
        while self.tasks.len() > waiting {
            match self.pop_task().expect("there is one") {
                Task::SettleHead { base, case } => {
                    self.settle_head(base as usize, case as usize)?
                }
                Task::Finish { node, argument } => self.finish(node, argument),
                Task::CheckCall { node, call } => self.check_call(node, call)?,
            }
            self.keep_within_limits()?;
        }
        Ok(())
    }

    pub(super) fn pop_task(&mut self) -> Option<Task> {
        let task = self.tasks.pop();
        if let Some(journal) = &mut self.journal {
            journal.keep_tasks(self.tasks.len());
        }
        task
    }

    /// Schedules the work that brings `node` to `stage`.
    fn demand(&mut self, node: NodeId, stage: Stage) {
        if stage == Stage::Result {
            self.tasks.push(Task::Finish { node, argument: 0 });
        }
        if self.heap.stage(node) == Stage::Delayed {
            if self.monitor.is_some() {
                self.schedule_call_check(node);
            }
            self.tasks.push(Task::SettleHead { base: self.registers.len() as u32, case: 0 });
            self.registers.push(node);
        }
    }

    fn finish(&mut self, node: NodeId, argument: u32) {
        let node = self.heap.resolve(node);
        if self.heap.stage(node) >= Stage::Result {
            return;
        }
        match self.unfinished_argument(node, argument) {
            Some((index, inner)) => {
                self.tasks.push(Task::Finish { node, argument: index + 1 });
                self.demand(inner, Stage::Result);
            }
            None => self.mark_as_result(node),
        }
    }

    /// From the index `first` on, the first in which steps may happen and that is no result yet.
    pub(super) fn unfinished_argument(
        &mut self,
        node: NodeId,
        first: u32,
    ) -> Option<(u32, NodeId)> {
        let operator = self.code.behaviour(self.heap.symbol(node)).operator;
        let is_lazy = operator.and_then(Operator::deciding_truth).is_some()
            && !self.code.dialect.is_integer_rewriting;
        let end = if is_lazy { 1 } else { self.heap.links(node).len() as u32 };
        (first..end).find_map(|index| {
            let inner = self.heap.argument(node, index as usize)?;
            (self.heap.stage(inner) < Stage::Result).then_some((index, inner))
        })
    }

    pub(super) fn mark_as_result(&mut self, node: NodeId) {
        let is_value = self.code.behaviour(self.heap.symbol(node)).builds_values
            && (0..self.heap.links(node).len()).all(|index| {
                self.heap.argument(node, index).is_some_and(|a| self.heap.stage(a) == Stage::Value)
            });
        self.heap.advance(node, if is_value { Stage::Value } else { Stage::Result });
    }

    fn settle_head(&mut self, base: usize, first_case: usize) -> Result<(), Stop> {
        let (call, first_new) = (self.registers[base], self.heap.node_count());
        let behaviour = self.code.behaviour(self.heap.symbol(call));
        let (progress, case) = match behaviour.operator {
            _ if self.is_innermost
                && let Some((_, argument)) = self.unfinished_argument(call, 0) =>
            {
                (Progress::Needs(argument, Stage::Result), first_case)
            }
            Some(operator) => (self.operate(operator, call)?, 0),
            None => self.try_cases(base, &behaviour.cases, first_case),
        };
        match progress {
            Progress::Needs(node, stage) => {
                self.tasks.push(Task::SettleHead { base: base as u32, case: case as u32 });
                self.demand(node, stage);
            }
            Progress::Gives(result) => {
                let result = self.take_step(base, case, result)?;
                self.check_after_step(call, first_new)?;
                self.demand(result, Stage::HeadSettled);
            }
            // What failed can change no more, so no step will ever apply.
            Progress::Stuck => {
                self.heap.advance(call, Stage::HeadSettled);
                self.registers.truncate(base);
            }
        }
        Ok(())
    }

    /// Rewrites the call in register `base` by an operator's own step or by `case`, and frees the
    /// registers. Gives what the call is now.
    pub(super) fn take_step(
        &mut self,
        base: usize,
        case: usize,
        result: NodeId,
    ) -> Result<NodeId, Stop> {
        let (call, reached) = (self.registers[base], self.heap.resolve(result));
        self.note_step(base, case, [result, reached])?;
        self.steps += 1;
        let overwritten = self.heap.forward(call, reached);
        if let Some(journal) = &mut self.journal {
            journal.overwritten.push(overwritten);
        }
        self.registers.truncate(base);
        Ok(reached)
    }

    /// With the index of the case to go on with.
    fn try_cases(&mut self, base: usize, cases: &[Case], first: usize) -> (Progress, usize) {
        for (index, case) in cases.iter().enumerate().skip(first) {
            match self.resume_match(base, index, &case.tests) {
                Match::No => self.registers.truncate(base + 1),
                Match::Needs(node, stage) => return (Progress::Needs(node, stage), index),
                Match::Yes(_) => return (Progress::Gives(self.build(&case.right, base)), index),
            }
        }
        (Progress::Stuck, cases.len())
    }

    fn resume_match(&mut self, base: usize, case: usize, tests: &[Test]) -> Match {
        for test in &tests[self.registers.len() - base - 1..] {
            match self.test(base, case, test) {
                Match::Yes(node) => self.registers.push(node),
                other => return other,
            }
        }
        Match::Yes(self.registers[base])
    }

    fn test(&mut self, base: usize, case: usize, test: &Test) -> Match {
        let (node, stage) = match *test {
            Test::Argument { parent, argument, demand } => {
                let link = self.link(self.registers[base + parent], argument);
                return self.meet(base, link, demand);
            }
            Test::BuildGuard(ref template) => {
                // A guard that asks for itself takes no other step.
                self.steps += 1;
                let (kept, guard) = (self.registers.len(), self.build(template, base));
                self.registers.truncate(kept);
                self.note_guard(self.registers[base], Some(case), guard);
                return Match::Yes(guard);
            }
            Test::Holds(register) => {
                let guard = self.registers[base + register];
                return self.meet(base, guard, Demand::Head(self.code.symbol_of_truth(true)));
            }
            Test::IsValue(register) => {
                let node = self.heap.resolve(self.registers[base + register]);
                (node, self.heap.stage(node))
            }
        };
        match stage {
            Stage::Value => Match::Yes(node),
            Stage::Result => Match::No,
            _ => Match::Needs(node, Stage::Result),
        }
    }

    pub(super) fn link(&mut self, parent: NodeId, argument: usize) -> NodeId {
        let parent = self.heap.resolve(parent);
        self.heap.links(parent)[argument]
    }

    fn meet(&mut self, base: usize, link: NodeId, demand: Demand) -> Match {
        let node = self.heap.resolve(link);
        let is_met = match demand {
            Demand::Anything => true,
            Demand::Head(_) if self.heap.stage(node) == Stage::Delayed => {
                return Match::Needs(node, Stage::HeadSettled);
            }
            Demand::Head(symbol) => self.heap.symbol(node) == symbol,
            Demand::SameResultAs(register) => {
                let first = self.heap.resolve(self.registers[base + register]);
                let unfinished = |&side: &NodeId| self.heap.stage(side) < Stage::Result;
                if let Some(side) = [first, node].into_iter().find(unfinished) {
                    return Match::Needs(side, Stage::Result);
                }
                self.are_same(first, node)
            }
        };
        if is_met { Match::Yes(link) } else { Match::No }
    }

    /// Of two results.
    pub(super) fn are_same(&mut self, left: NodeId, right: NodeId) -> bool {
        let (are_same, comparisons) = self.heap.compare(left, right);
        self.steps += comparisons / COMPARISONS_PER_STEP;
        are_same
    }

    pub(super) fn constant(&mut self, symbol: SymbolId) -> NodeId {
        self.node(symbol, &[])
    }

    pub fn node(&mut self, symbol: SymbolId, arguments: &[NodeId]) -> NodeId {
        self.heap.allocate(symbol, first_stage(self.code, symbol), arguments.iter().copied())
    }

    fn build(&mut self, template: &Template, base: usize) -> NodeId {
        for (symbol, arguments) in &template.nodes {
            let arguments = arguments.iter().map(|register| self.registers[base + register]);
            let node = self.heap.allocate(*symbol, first_stage(self.code, *symbol), arguments);
            self.registers.push(node);
        }
        self.registers[base + template.root]
    }

    /// With registers that are not the machine's own.
    pub(super) fn build_from(&mut self, template: &Template, registers: &[NodeId]) -> NodeId {
        let base = self.registers.len();
        self.registers.extend(registers);
        let root = self.build(template, base);
        self.registers.truncate(base);
        root
    }

    pub(super) fn keep_within_limits(&mut self) -> Result<(), Stop> {
        // A journal counts the steps itself, as a reader would.
        let limit = self.end_of_check.or(self.limits.steps.filter(|_| self.journal.is_none()));
        if limit.is_some_and(|limit| self.steps > limit) {
            return Err(Stop::StepLimit);
        }
        if self.cancellation.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        if self.journal.is_some() || self.end_of_check.is_some() {
            let bytes = self.bytes() + self.journal.as_ref().map_or(0, Journal::bytes);
            return if bytes > self.limits.memory { Err(Stop::MemoryLimit) } else { Ok(()) };
        }
        if self.bytes() > self.next_collection {
            let held = self.tasks.iter_mut().flat_map(|task| match task {
                Task::Finish { node, .. } => [Some(node), None],
                Task::CheckCall { node, call } => [Some(node), Some(call)],
                Task::SettleHead { .. } => [None, None],
            });
            self.heap.collect(self.registers.iter_mut().chain(held.flatten()));
            self.watch_again();
            // The next collection needs room for twice this, for a copy, and for its own table.
            if self.bytes() > self.limits.memory / 5 {
                return if self.abandon_call_checks() {
                    self.next_collection = 0;
                    self.keep_within_limits()
                } else {
                    Err(Stop::MemoryLimit)
                };
            }
            self.next_collection = self.next_collection.max(2 * self.bytes());
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        let stacks = size_of_val(self.tasks.as_slice()) + size_of_val(self.registers.as_slice());
        self.heap.bytes() + stacks
    }
}

fn first_stage(code: &Code, symbol: SymbolId) -> Stage {
    if code.behaviour(symbol).is_inert() { Stage::HeadSettled } else { Stage::Delayed }
}
