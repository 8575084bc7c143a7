//! The dependency graph: which recursive call can follow which.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rewriting::{OutOfBudget, PatternIndex, TermId};

use super::Simplification;
use crate::cap::Variables;
use crate::evidence::{DependencyPair, Method};
use crate::search::Search;

impl Search<'_> {
    /// Keeps only the cycles. `None` if the pairs are one cycle already.
    pub(super) fn split_by_graph(
        &mut self,
        pairs: &[DependencyPair],
    ) -> Result<Option<Simplification>, OutOfBudget> {
        let mut graph = DiGraph::<(), ()>::new();
        let callers: Vec<_> =
            pairs.iter().map(|pair| (self.caller(pair), graph.add_node(()))).collect();
        let index = PatternIndex::new(self.terms, callers);
        for (from, pair) in pairs.iter().enumerate() {
            let cap = self.cap_arguments(pair.call)?;
            for to in index.candidates(self.terms, cap, self.budget)? {
                graph.add_edge(NodeIndex::new(from), to, ());
            }
        }
        // Kosaraju's algorithm does not recurse, and gives the components last first.
        let (mut components, mut cycles) = (Vec::new(), Vec::new());
        for mut nodes in kosaraju_scc(&graph).into_iter().rev() {
            nodes.sort_unstable();
            let component: Vec<_> = nodes.iter().map(|node| pairs[node.index()]).collect();
            if nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]) {
                cycles.push(component.clone());
            }
            components.push(component);
        }
        let is_one_cycle = components.len() == 1 && cycles.len() == 1;
        Ok((!is_one_cycle).then_some((Method::Graph { components }, cycles)))
    }

    fn cap_arguments(&mut self, call: TermId) -> Result<TermId, OutOfBudget> {
        let mut arguments = self.terms.arguments(call).to_vec();
        for argument in &mut arguments {
            *argument = self.cap(*argument, Variables::AnyTerm)?;
        }
        Ok(self.terms.build(self.terms.head(call), &arguments))
    }
}
