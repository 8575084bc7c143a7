//! The part of a run that has to do with one part of a state.

use super::{Run, RunStep, Subterm};
use crate::plain::NodeId;

pub struct RunSlice {
    /// By step.
    pub(super) kept: Vec<bool>,
    pub(super) shown: Shown,
}

/// Both are by node.
pub(super) enum Shown {
    /// A link is needed before this time.
    Before(Vec<u32>),
    /// A node is affected, or has an affected part, from this time on.
    From(Vec<u32>),
}

impl RunSlice {
    pub fn keeps(&self, step: RunStep) -> bool {
        self.kept[step.index()]
    }

    /// Whether its symbol is kept, given that those above it are.
    pub fn shows(&self, run: &Run, term: Subterm) -> bool {
        self.shows_link(term.link, run.node(term), term.time)
    }

    /// How many symbols of the term to evaluate are kept, and how many it has.
    pub fn share_of_start(&self, run: &Run) -> (usize, usize) {
        let (mut kept, mut all, mut pending) = (0, 0, vec![(run.state(0), true)]);
        while let Some((term, is_parent_shown)) = pending.pop() {
            let is_shown = is_parent_shown && self.shows(run, term);
            (kept, all) = (kept + usize::from(is_shown), all + 1);
            pending.extend(run.arguments(term).map(|argument| (argument, is_shown)));
        }
        (kept, all)
    }

    pub(super) fn shows_link(&self, link: NodeId, node: NodeId, time: usize) -> bool {
        match &self.shown {
            Shown::Before(ends) => time < ends[link.index()] as usize,
            Shown::From(starts) => time >= starts[node.index()] as usize,
        }
    }
}
