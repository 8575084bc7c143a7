//! What a part of the term to evaluate affected.
//!
//! A step is affected if it looks at an affected symbol. So is then each symbol that it writes, and
//! the head of its result. What it only passes on stays as it was.

use super::slice::Shown;
use super::{Run, RunSlice, Subterm};
use crate::plain::{Extent, Maker, NodeId};

const NEVER: u32 = u32::MAX;

struct Effects<'a> {
    run: &'a Run,
    /// By node.
    is_affected: Vec<bool>,
    /// By node, the time from which it is affected or has an affected part.
    starts: Vec<u32>,
    /// How many nodes, and how many of the copies among them, have been looked at.
    nodes_done: usize,
    copies_done: usize,
}

impl Run {
    /// `None` if the term to evaluate has no part at `position`.
    pub fn slice_forward(&self, position: &[usize]) -> Option<RunSlice> {
        let nodes = self.heap.node_count() as usize;
        let mut effects = Effects {
            run: self,
            is_affected: vec![false; nodes],
            starts: vec![NEVER; nodes],
            nodes_done: 0,
            copies_done: 0,
        };
        let mut pending = vec![self.at(self.state(0), position)?];
        while let Some(part) = pending.pop() {
            effects.affect(part.link, 0);
            pending.extend(self.arguments(part));
        }
        effects.take_nodes(0, false, |maker| matches!(maker, Maker::Start));
        let kept = (0..self.step_count).map(|time| effects.take_step(time)).collect();
        Some(RunSlice { kept, shown: Shown::From(effects.starts) })
    }
}

impl Effects<'_> {
    fn affect(&mut self, node: NodeId, time: usize) {
        self.is_affected[node.index()] = true;
        self.starts[node.index()] = self.starts[node.index()].min(time as u32);
    }

    /// Tells whether it is affected.
    fn take_step(&mut self, time: usize) -> bool {
        let (run, mut is_affected) = (self.run, false);
        let step = run.step(time);
        self.take_guards(time);
        step.observe(|link, extent| {
            let node = run.node(Subterm { link, time }).index();
            is_affected |= if extent == Extent::Whole {
                self.starts[node] != NEVER
            } else {
                self.is_affected[node]
            };
        });
        self.take_nodes(
            time,
            is_affected,
            |maker| matches!(maker, Maker::Step(own) if own as usize == time),
        );
        if is_affected {
            self.affect(step.record.reached, time + 1);
        }
        is_affected
    }

    /// The nodes of the guards that were built by `time`.
    fn take_guards(&mut self, time: usize) {
        let guards = &self.run.journal.guards;
        self.take_nodes(time, false, |maker| matches!(maker, Maker::Guard(own) if guards[own as usize].time as usize <= time));
    }

    /// The next nodes, as long as their maker `is_due`. Each comes after its arguments.
    fn take_nodes(&mut self, time: usize, are_affected: bool, is_due: impl Fn(Maker) -> bool) {
        let run = self.run;
        let node_of = |link| run.node(Subterm { link, time }).index();
        while run.journal.makers.get(self.nodes_done).copied().is_some_and(&is_due) {
            let node = NodeId(self.nodes_done as u32);
            let copy = run.journal.copies.get(self.copies_done).filter(|own| own.copy == node);
            if copy.map_or(are_affected, |own| self.is_affected[node_of(own.original)]) {
                self.affect(node, time);
            } else if run.heap.links(node).iter().any(|&link| self.starts[node_of(link)] != NEVER) {
                self.starts[node.index()] = time as u32;
            }
            self.nodes_done += 1;
            self.copies_done += usize::from(copy.is_some());
        }
    }
}
