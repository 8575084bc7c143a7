//! Evaluates another term, whose variables stand for parts of a run, and leaves the run as it is.

use rewriting::{Cancellation, Program, TermId};
use rustc_hash::FxHashMap;

use super::{Run, Subterm};
use crate::plain::{Machine, NodeId, Template};
use crate::{Limits, Reached, Runnable, Stop};

impl Run {
    /// `term` is in `runnable`, whose program must start with the same symbols as this run's.
    /// `variables` has a part of the run for each of its variables, by their numbers.
    pub fn evaluate(
        &self,
        runnable: &Runnable,
        term: TermId,
        variables: &[Subterm],
        limits: Limits,
        cancellation: &Cancellation,
    ) -> Result<Reached<'static>, Stop> {
        let Program { system, terms } = &runnable.program;
        let mut machine = Machine::new(runnable.code(), limits, cancellation);
        let mut copies = FxHashMap::default();
        // A variable that the term lacks may stand for something huge.
        let mut nodes = vec![NodeId(0); terms.variable_bound(term) as usize];
        for variable in terms.variables(term) {
            nodes[variable.index()] =
                self.copy(variables[variable.index()], &mut machine, &mut copies);
        }
        machine.load(&Template::unshared(terms, term), &nodes);
        let result = machine.run()?;
        Ok(Reached::export(machine, result, system))
    }

    fn copy(
        &self,
        term: Subterm,
        machine: &mut Machine,
        copies: &mut FxHashMap<NodeId, NodeId>,
    ) -> NodeId {
        let (mut built, mut pending) = (Vec::new(), vec![(term, 0)]);
        while let Some((term, done)) = pending.pop() {
            let node = self.node(term);
            if let Some(&copy) = copies.get(&node) {
                built.push(copy);
            } else if let Some(argument) = self.arguments(term).nth(done) {
                pending.extend([(term, done + 1), (argument, 0)]);
            } else {
                let copy = match self.heap.integer(node) {
                    Some(value) => machine.number(value.clone()),
                    None => machine.node(self.heap.symbol(node), &built[built.len() - done..]),
                };
                built.truncate(built.len() - done);
                built.push(copy);
                copies.insert(node, copy);
            }
        }
        built[0]
    }
}
