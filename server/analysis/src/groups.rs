//! Groups of mutually recursive functions.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rewriting::Symbol;
use rustc_hash::FxHashMap;

/// A group goes by its least member, its leader, so that edits elsewhere do not rename it.
#[derive(Debug, PartialEq, Eq)]
pub struct Groups {
    /// Each is sorted, and comes after those that it depends on.
    groups: Vec<Vec<Symbol>>,
    indices: FxHashMap<Symbol, usize>,
}

impl Groups {
    /// Takes each function with those that it depends on. Those not listed themselves are ignored.
    pub fn new<'a>(functions: &[(&'a Symbol, impl Iterator<Item = &'a Symbol> + Clone)]) -> Self {
        let mut graph = DiGraph::<&Symbol, ()>::new();
        let nodes: FxHashMap<_, _> =
            functions.iter().map(|&(symbol, _)| (symbol, graph.add_node(symbol))).collect();
        for (symbol, dependencies) in functions {
            for &dependency in dependencies.clone().filter_map(|dependency| nodes.get(dependency)) {
                graph.add_edge(nodes[symbol], dependency, ());
            }
        }
        let (mut groups, mut indices) = (Vec::new(), FxHashMap::default());
        for component in kosaraju_scc(&graph) {
            let mut members: Vec<_> =
                component.into_iter().map(|node| graph[node].clone()).collect();
            members.sort_unstable();
            indices.extend(members.iter().map(|member| (member.clone(), groups.len())));
            groups.push(members);
        }
        Self { groups, indices }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Symbol]> {
        self.groups.iter().map(Vec::as_slice)
    }

    /// The leader first. Empty if `member` is in no group.
    pub fn containing(&self, member: &Symbol) -> &[Symbol] {
        self.indices.get(member).map_or(&[], |&index| &self.groups[index])
    }
}
