//! The evaluation loop. It keeps its own stack, so recursion is as deep as memory allows.

use rewriting::Cancellation;

use crate::code::{Code, Demand, Template, Test};
use crate::heap::{Heap, NodeId, Stage};
use crate::{Limits, Reached, Stop};

const FIRST_COLLECTION_BYTES: usize = 1 << 20;
/// Comparing results takes no steps, but must not be free: this many nodes count as one.
const COMPARISONS_PER_STEP: u64 = 4;

pub struct Machine<'a> {
    code: &'a Code,
    limits: Limits,
    cancellation: &'a Cancellation,
    heap: Heap,
    tasks: Vec<Task>,
    /// The registers of every case that is being matched, the innermost last.
    registers: Vec<NodeId>,
    steps: u64,
    next_collection: usize,
}

#[derive(Clone, Copy)]
enum Task {
    /// Rewrites the node in register `base` until its head can change no more. The number of
    /// registers above `base` tells how many tests of `case` have passed.
    SettleHead { base: u32, case: u32 },
    /// Computes `node` to a result. Its arguments before `argument` are results already.
    Finish { node: NodeId, argument: u32 },
}

enum Match {
    Yes,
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
            next_collection: FIRST_COLLECTION_BYTES.min(limits.memory),
        }
    }

    pub fn run(mut self, start: &Template) -> Result<Reached, Stop> {
        let root = self.build(start, 0);
        self.registers = vec![root];
        self.demand(root, Stage::Result);
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::SettleHead { base, case } => self.settle_head(base as usize, case as usize),
                Task::Finish { node, argument } => self.finish(node, argument),
            }
            self.keep_within_limits()?;
        }
        let root = self.heap.resolve(self.registers[0]);
        Ok(self.heap.into_result(root))
    }

    /// Schedules the work that brings `node` to `stage`.
    fn demand(&mut self, node: NodeId, stage: Stage) {
        if stage == Stage::Result {
            self.tasks.push(Task::Finish { node, argument: 0 });
        }
        if self.heap.stage(node) == Stage::Delayed {
            self.tasks.push(Task::SettleHead { base: self.registers.len() as u32, case: 0 });
            self.registers.push(node);
        }
    }

    fn finish(&mut self, node: NodeId, mut argument: u32) {
        let node = self.heap.resolve(node);
        while self.heap.stage(node) != Stage::Result {
            match self.heap.argument(node, argument as usize) {
                None => self.heap.advance(node, Stage::Result),
                Some(inner) if self.heap.stage(inner) == Stage::Result => argument += 1,
                Some(inner) => {
                    self.tasks.push(Task::Finish { node, argument: argument + 1 });
                    return self.demand(inner, Stage::Result);
                }
            }
        }
    }

    fn settle_head(&mut self, base: usize, first_case: usize) {
        let call = self.registers[base];
        let cases = self.code.cases(self.heap.symbol(call));
        for (index, case) in cases.iter().enumerate().skip(first_case) {
            match self.resume_match(base, &case.tests) {
                Match::No => self.registers.truncate(base + 1),
                Match::Needs(node, stage) => {
                    self.tasks.push(Task::SettleHead { base: base as u32, case: index as u32 });
                    return self.demand(node, stage);
                }
                Match::Yes => {
                    self.steps += 1;
                    let result = self.build(&case.right, base);
                    self.heap.forward(call, result);
                    self.registers.truncate(base);
                    return self.demand(result, Stage::HeadSettled);
                }
            }
        }
        // Each case failed on parts that can change no more, so none will ever apply.
        self.heap.advance(call, Stage::HeadSettled);
        self.registers.truncate(base);
    }

    fn resume_match(&mut self, base: usize, tests: &[Test]) -> Match {
        for test in &tests[self.registers.len() - base - 1..] {
            let parent = self.registers[base + test.parent];
            let node = self.heap.argument(parent, test.argument).expect("arities agree");
            match test.demand {
                Demand::Anything => {}
                Demand::Head(_) if self.heap.stage(node) == Stage::Delayed => {
                    return Match::Needs(node, Stage::HeadSettled);
                }
                Demand::Head(symbol) if self.heap.symbol(node) == symbol => {}
                Demand::Head(_) => return Match::No,
                Demand::SameResultAs(register) => {
                    let first = self.heap.resolve(self.registers[base + register]);
                    let unfinished = |&side: &NodeId| self.heap.stage(side) != Stage::Result;
                    if let Some(side) = [first, node].into_iter().find(unfinished) {
                        return Match::Needs(side, Stage::Result);
                    }
                    let (same, comparisons) = self.heap.compare(first, node);
                    self.steps += comparisons / COMPARISONS_PER_STEP;
                    if !same {
                        return Match::No;
                    }
                }
            }
            self.registers.push(node);
        }
        Match::Yes
    }

    fn build(&mut self, template: &Template, base: usize) -> NodeId {
        for (symbol, arguments) in &template.nodes {
            let is_inert = self.code.cases(*symbol).is_empty();
            let stage = if is_inert { Stage::HeadSettled } else { Stage::Delayed };
            let arguments = arguments.iter().map(|register| self.registers[base + register]);
            let node = self.heap.allocate(*symbol, stage, arguments);
            self.registers.push(node);
        }
        self.heap.resolve(self.registers[base + template.root])
    }

    fn keep_within_limits(&mut self) -> Result<(), Stop> {
        if self.steps > self.limits.steps {
            return Err(Stop::StepLimit);
        }
        if self.cancellation.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        if self.bytes() > self.next_collection {
            let held = self.tasks.iter_mut().filter_map(|task| match task {
                Task::Finish { node, .. } => Some(node),
                Task::SettleHead { .. } => None,
            });
            self.heap.collect(self.registers.iter_mut().chain(held));
            // The next collection needs room for twice this, for a copy, and for its own table.
            if self.bytes() > self.limits.memory / 5 {
                return Err(Stop::MemoryLimit);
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
