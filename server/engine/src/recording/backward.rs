//! Where a part of a state came from.
//!
//! To need a link at some time is to need each step that it has taken by then. To need a step is to
//! need what it looked at. Going from the last step to the first, a link is first met at the latest
//! time at which it is needed, so each is handled once.

use super::slice::Shown;
use super::{Run, RunSlice, Subterm};
use crate::plain::{Extent, NodeId};

struct Needs<'a> {
    run: &'a Run,
    kept: Vec<bool>,
    /// By link, the time before which it is needed.
    ends: Vec<u32>,
    is_needed_whole: Vec<bool>,
}

impl Run {
    /// For all of the part at `position` of the state at `time`, and for its being there. `None` if
    /// there is no such part.
    pub fn slice_backward(&self, time: usize, position: &[usize]) -> Option<RunSlice> {
        let (mut needs, mut part) = (Needs::new(self), self.state(time));
        for &index in position {
            needs.add(part.link, Extent::Head, time);
            part = self.arguments(part).nth(index)?;
        }
        needs.add(part.link, Extent::Whole, time);
        Some(needs.follow_back(time))
    }

    /// For what made an assertion fail. `None` if none did.
    pub fn slice_failure(&self) -> Option<RunSlice> {
        let (breach, mut needs) = (self.breach.as_ref()?, Needs::new(self));
        let end = self.journal.steps.len();
        breach.causes.iter().for_each(|&(link, extent)| needs.add(link, extent, end));
        // The check's own steps are later than all that is needed to get to the term.
        needs.take_steps(breach.time..end);
        let (mut node, time) = (breach.node, breach.time);
        loop {
            self.way_to(node, time)
                .into_iter()
                .for_each(|link| needs.add(link, Extent::Head, time));
            let Some(scope) = self.journal.scope(node) else { break };
            let guard = &self.journal.guards[scope as usize];
            node = guard.owner;
            if let Some(case) = self.case(node, guard.case) {
                let call = Subterm { link: node, time };
                self.observe_match(case, call, &mut |link, extent| needs.add(link, extent, time));
            }
        }
        Some(needs.follow_back(time))
    }
}

impl<'a> Needs<'a> {
    fn new(run: &'a Run) -> Self {
        let nodes = run.heap.node_count() as usize;
        Self {
            run,
            kept: vec![false; run.journal.steps.len()],
            ends: vec![0; nodes],
            is_needed_whole: vec![false; nodes],
        }
    }

    fn add(&mut self, link: NodeId, extent: Extent, time: usize) {
        let mut pending = Vec::new();
        let mut next = Some(link);
        while let Some(link) = next.take().or_else(|| pending.pop()) {
            self.add_head(link, time);
            if extent == Extent::Whole
                && !std::mem::replace(&mut self.is_needed_whole[link.index()], true)
            {
                pending.extend(self.run.heap.links(self.run.node(Subterm { link, time })));
            }
        }
    }

    fn add_head(&mut self, mut link: NodeId, time: usize) {
        while self.ends[link.index()] == 0 {
            self.ends[link.index()] = time as u32 + 1;
            let Some(step) = self.run.history.first_step(link, time) else { break };
            self.kept[step] = true;
            link = self.run.journal.steps[step].result;
        }
    }

    fn follow_back(mut self, end: usize) -> RunSlice {
        self.take_steps(0..end);
        RunSlice { kept: self.kept, shown: Shown::Before(self.ends) }
    }

    fn take_steps(&mut self, times: std::ops::Range<usize>) {
        let run = self.run;
        let copies = &run.journal.copies;
        let made = &copies[..copies.partition_point(|copy| (copy.time as usize) < times.end)];
        let mut copies = made.iter().rev().peekable();
        for time in times.rev() {
            if self.kept[time] {
                run.step(time).observe(|link, extent| self.add(link, extent, time));
            }
            while let Some(copy) = copies.next_if(|copy| copy.time as usize == time) {
                if self.ends[copy.copy.index()] > 0 {
                    self.add_head(copy.original, time);
                }
            }
        }
    }
}
