//! The part of the call graph that a proof page draws, in layers, with its cycles marked.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::summary::{Mark, statement};
use crate::Property;
use crate::functions::CallGraph;
use crate::proofs::Verdicts;

const MAX_DRAWN_FUNCTIONS: usize = 40;

#[derive(Debug)]
pub struct CallNode {
    pub name: String,
    pub mark: Mark,
    /// The length of the longest chain of calls that leads to its group.
    pub depth: usize,
}

/// Between two indices into the nodes.
#[derive(Debug)]
pub struct CallEdge {
    pub from: usize,
    pub to: usize,
    pub kind: CallKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallKind {
    Plain,
    /// It is on a cycle.
    Recursive,
    /// It is on a cycle that was shown to run forever.
    Looping,
}

/// Of the first of `functions`, each marked with its verdict on `property`.
pub fn call_picture(
    graph: &CallGraph,
    verdicts: &Verdicts,
    functions: &[usize],
    property: Property,
) -> (Vec<CallNode>, Vec<CallEdge>) {
    let drawn: BTreeSet<_> = functions.iter().take(MAX_DRAWN_FUNCTIONS).collect();
    let mut groups: Vec<Vec<usize>> = graph
        .groups
        .iter()
        .map(|members| graph.indices_of(members).filter(|index| drawn.contains(index)).collect())
        .collect();
    groups.reverse();
    let order: FxHashMap<usize, usize> = groups.iter().flatten().copied().zip(0..).collect();
    let findings = verdicts.outcomes.iter().flat_map(|outcome| &outcome.findings);
    let looping: BTreeSet<_> = findings
        .flat_map(|finding| finding.loop_path.windows(2))
        .map(|hop| (&hop[0], &hop[1]))
        .collect();

    let (mut nodes, mut edges, mut depths) = (Vec::new(), Vec::new(), vec![0; order.len()]);
    for members in &groups {
        let depth = members.iter().map(|index| depths[order[index]]).max().unwrap_or(0);
        for index in members {
            let (caller, links) = &graph.functions[*index];
            let mark = statement(verdicts, &verdicts.functions[*index], property).mark;
            nodes.push(CallNode { name: caller.name.to_string(), mark, depth });
            for callee in graph.indices_of(&links.calls).filter(|callee| drawn.contains(callee)) {
                depths[order[&callee]] = depths[order[&callee]].max(depth + 1);
                let kind = match members.contains(&callee) {
                    true if looping.contains(&(caller, &graph.functions[callee].0)) => {
                        CallKind::Looping
                    }
                    true => CallKind::Recursive,
                    false => CallKind::Plain,
                };
                edges.push(CallEdge { from: order[index], to: order[&callee], kind });
            }
        }
    }
    (nodes, edges)
}
