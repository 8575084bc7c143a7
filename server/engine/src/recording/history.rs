//! What a node had become by a given time. A loop rewrites one place a million times over, so the
//! steps at one place are a skip list, with the skew-binary jumps of Myers's random-access stacks.

use crate::plain::{NodeId, StepRecord};

const NEVER: u32 = u32::MAX;

pub struct History {
    /// By node.
    rewritten_by: Vec<u32>,
    /// By step: the next step at the same place, and one further on.
    later: Vec<[u32; 2]>,
}

impl History {
    pub fn new(steps: &[StepRecord], node_count: u32) -> Self {
        let mut rewritten_by = vec![NEVER; node_count as usize];
        (0..).zip(steps).for_each(|(index, step)| rewritten_by[step.call.index()] = index);
        let (mut later, mut remaining) = (vec![[NEVER; 2]; steps.len()], vec![0_u32; steps.len()]);
        for (index, step) in steps.iter().enumerate().rev() {
            let next = rewritten_by[step.reached.index()];
            let jump_of = |step: u32| later.get(step as usize).map_or(NEVER, |own| own[1]);
            let left_at = |step: u32| remaining.get(step as usize).copied().unwrap_or(0);
            let (near, far) = (jump_of(next), jump_of(jump_of(next)));
            let are_equally_long = left_at(next) - left_at(near) == left_at(near) - left_at(far);
            (later[index], remaining[index]) =
                ([next, if are_equally_long { far } else { next }], left_at(next) + 1);
        }
        Self { rewritten_by, later }
    }

    /// The step that rewrites `node` itself, if it comes before `time`.
    pub fn first_step(&self, node: NodeId, time: usize) -> Option<usize> {
        Some(self.rewritten_by[node.index()] as usize).filter(|&step| step < time)
    }

    /// The last step before `time` at the place of `link`.
    pub fn last_step(&self, link: NodeId, time: usize) -> Option<usize> {
        let mut step = self.first_step(link, time)?;
        while let Some(&later) = self.later[step].iter().rfind(|&&own| (own as usize) < time) {
            step = later as usize;
        }
        Some(step)
    }
}
