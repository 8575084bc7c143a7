//! What a debugger shows around a step: the calls that wait for it, and where a term was written.

use rewriting::RuleId;

use super::{Binding, Frame, Run, RunStep, Subterm};
use crate::plain::{Maker, NodeId};

/// The use of a case that wrote a symbol.
pub struct Origin<'a> {
    pub rule: RuleId,
    /// Otherwise it is in the right side.
    pub is_in_guard: bool,
    pub bindings: Vec<Binding<'a>>,
}

impl<'a> RunStep<'a> {
    /// Its frames, without those whose head is settled, such as the `cons` around a list's rest.
    pub fn callers(self) -> impl Iterator<Item = Frame<'a>> {
        let record = move |frame: u32| &self.run.journal.frames[frame as usize];
        let records =
            std::iter::successors(self.record.frame.map(record), move |own| own.parent.map(record));
        self.frames().zip(records).filter_map(|(frame, record)| record.case.map(|_| frame))
    }
}

impl Run {
    /// By step, the number of its [callers](RunStep::callers).
    pub fn call_depths(&self) -> Vec<u32> {
        let mut depths = Vec::with_capacity(self.journal.frames.len());
        let depth_of =
            |depths: &[u32], frame: Option<u32>| frame.map_or(0, |own| depths[own as usize]);
        for frame in &self.journal.frames {
            depths.push(depth_of(&depths, frame.parent) + u32::from(frame.case.is_some()));
        }
        self.steps().map(|step| depth_of(&depths, step.record.frame)).collect()
    }

    /// Of its head, with the bindings as of its time. `None` if that is in the term to evaluate.
    pub fn origin(&self, term: Subterm) -> Option<Origin<'_>> {
        let mut node = self.node(term);
        let (call, case, time, is_in_guard) = loop {
            node = self.original(node);
            match self.journal.makers[node.index()] {
                Maker::Start => return None,
                Maker::Guard(guard) => {
                    let guard = &self.journal.guards[guard as usize];
                    break (guard.owner, guard.case, guard.time, true);
                }
                Maker::Step(index) => {
                    let step = self.step(index as usize);
                    node = step.record.call;
                    if step.operator().is_none() {
                        break (node, step.record.case, index, false);
                    }
                }
            }
        };
        let case = self.case(call, case)?;
        let mut bindings = self.bindings(case, Subterm { link: call, time: time as usize })?;
        bindings.iter_mut().for_each(|binding| binding.term.time = term.time);
        Some(Origin { rule: case.rule, is_in_guard, bindings })
    }

    /// The arguments to follow to it in the state of its time. `None` if it is not in that state.
    pub fn position(&self, term: Subterm) -> Option<Vec<usize>> {
        let mut part = self.state(term.time);
        let way = self.way_to(self.node(term), term.time);
        let turn = |&link: &NodeId| {
            let (index, inner) =
                self.arguments(part).enumerate().find(|(_, own)| own.link == link)?;
            part = inner;
            Some(index)
        };
        let position = way.iter().rev().skip(1).map(turn).collect::<Option<_>>()?;
        self.is_shared(part, term).then_some(position)
    }

    fn original(&self, mut node: NodeId) -> NodeId {
        let copies = &self.journal.copies;
        while let Ok(index) = copies.binary_search_by_key(&node.index(), |own| own.copy.index()) {
            node = self
                .node(Subterm { link: copies[index].original, time: copies[index].time as usize });
        }
        node
    }
}
