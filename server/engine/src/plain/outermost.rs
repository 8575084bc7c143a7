//! The outermost strategy, as textbooks have it: the leftmost of the outermost steps that the state
//! allows, with nothing shared. A guard is computed on a copy, as Evaluate would.

use super::code::{Case, Demand, Template, Test};
use super::heap::{NodeId, Stage};
use super::machine::{Machine, Task};
use super::operators::Progress;
use crate::Stop;

impl Machine<'_> {
    /// The tasks are the way down from the whole term.
    pub fn run_outermost(&mut self) -> Result<(), Stop> {
        self.mark_results_from(0);
        let mut next = Some(self.registers[0]);
        while let Some(link) = next {
            let node = self.heap.resolve(link);
            next = if self.heap.stage(node) >= Stage::Result {
                self.climb()
            } else if self.rewrite(node)? {
                self.climb().or(Some(node))
            } else if let Some((index, inner)) = self.unfinished_argument(node, 0) {
                self.tasks.push(Task::Finish { node, argument: index + 1 });
                Some(inner)
            } else {
                self.mark_as_result(node);
                self.climb()
            };
            self.keep_within_limits()?;
        }
        Ok(())
    }

    /// After a change, the outermost term whose patterns can reach it. `None` at the top.
    fn climb(&mut self) -> Option<NodeId> {
        let (mut top, mut levels) = (None, 0);
        while levels < self.code.pattern_depth
            && let Some(Task::Finish { node, .. }) = self.pop_task()
        {
            top = Some(node);
            levels += usize::from(!self.mark_if_plainly_finished(node));
        }
        top
    }

    /// Takes a step at the root of `call`, if one applies now.
    fn rewrite(&mut self, call: NodeId) -> Result<bool, Stop> {
        let (base, behaviour) = (self.registers.len(), self.code.behaviour(self.heap.symbol(call)));
        let (mut found, mut first_new) = (None, self.heap.node_count());
        self.registers.push(call);
        if let Some(operator) = behaviour.operator
            && let Progress::Gives(result) = self.operate(operator, call)?
        {
            found = Some((0, result));
        }
        for (index, case) in behaviour.cases.iter().enumerate() {
            self.registers.truncate(base + 1);
            if self.applies(base, index, case)? {
                first_new = self.heap.node_count();
                found = Some((index, self.build_tree(&case.right, base, false)?));
                break;
            }
        }
        if let Some((case, result)) = found {
            self.take_step(base, case, result)?;
            self.mark_results_from(first_new);
        }
        self.registers.truncate(base);
        Ok(found.is_some())
    }

    fn applies(&mut self, base: usize, index: usize, case: &Case) -> Result<bool, Stop> {
        for test in &case.tests {
            let (link, demand) = match *test {
                Test::Argument { parent, argument, demand } => {
                    (self.link(self.registers[base + parent], argument), demand)
                }
                Test::IsValue(register) => {
                    let node = self.heap.resolve(self.registers[base + register]);
                    if self.heap.stage(node) != Stage::Value {
                        return Ok(false);
                    }
                    (node, Demand::Anything)
                }
                Test::BuildGuard(ref template) => {
                    let guard = self.build_tree(template, base, true)?;
                    self.note_guard(self.registers[base], Some(index), guard);
                    (guard, Demand::Anything)
                }
                Test::Holds(register) => {
                    let guard = self.registers[base + register];
                    // This task only shows a journal who waits.
                    self.tasks.push(Task::SettleHead { base: base as u32, case: index as u32 });
                    self.compute(guard, Stage::HeadSettled)?;
                    self.pop_task();
                    (guard, Demand::Head(self.code.symbol_of_truth(true)))
                }
            };
            let node = self.heap.resolve(link);
            let is_met = match demand {
                Demand::Anything => true,
                Demand::Head(symbol) => self.heap.symbol(node) == symbol,
                Demand::SameResultAs(register) => {
                    let first = self.heap.resolve(self.registers[base + register]);
                    self.heap.stage(first).min(self.heap.stage(node)) >= Stage::Result
                        && self.are_same(first, node)
                }
            };
            if !is_met {
                return Ok(false);
            }
            self.registers.push(link);
        }
        Ok(true)
    }

    /// What is used twice is copied. For a guard, so is all that it takes from the call.
    fn build_tree(
        &mut self,
        template: &Template,
        base: usize,
        is_guard: bool,
    ) -> Result<NodeId, Stop> {
        let mut parts: Vec<_> =
            self.registers[base..].iter().map(|&link| (link, is_guard)).collect();
        let take = |machine: &mut Self, (link, is_taken): &mut (NodeId, bool)| {
            if std::mem::replace(is_taken, true) { machine.copy(*link) } else { Ok(*link) }
        };
        for (symbol, registers) in &template.nodes {
            let arguments = registers.iter().map(|&register| take(self, &mut parts[register]));
            let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
            parts.push((self.node(*symbol, &arguments), false));
        }
        take(self, &mut parts[template.root])
    }

    /// Results never change, and so stay shared.
    fn copy(&mut self, link: NodeId) -> Result<NodeId, Stop> {
        let (mut built, mut pending) = (Vec::new(), vec![(link, 0)]);
        while let Some((link, done)) = pending.pop() {
            let node = self.heap.resolve(link);
            if self.heap.stage(node) >= Stage::Result {
                built.push(link);
            } else if let Some(&argument) = self.heap.links(node).get(done) {
                pending.extend([(link, done + 1), (argument, 0)]);
            } else {
                let copy = self.heap.duplicate(node, &built[built.len() - done..]);
                built.truncate(built.len() - done);
                built.push(copy);
                self.note_copy(copy, link);
                self.keep_within_limits()?;
            }
        }
        Ok(built[0])
    }

    /// So that a guard knows a value as one before the walk gets there.
    fn mark_results_from(&mut self, first: u32) {
        for node in (first..self.heap.node_count()).map(NodeId) {
            self.mark_if_plainly_finished(node);
        }
    }

    fn mark_if_plainly_finished(&mut self, node: NodeId) -> bool {
        let is_finished = self.heap.stage(node) == Stage::HeadSettled
            && self.unfinished_argument(node, 0).is_none();
        if is_finished {
            self.mark_as_result(node);
        }
        is_finished
    }
}
