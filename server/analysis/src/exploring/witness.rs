//! The steps of a loop or a conflict, as edges of the graph.

use std::sync::Arc;

use rewriting::{Head, Name, Program, RuleId, TermId};
use serde::Serialize;

use super::Exploration;
use crate::sorts::{Lowered, Node};
use crate::{Evidence, EvidenceStep};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Witness {
    message: String,
    /// Each is a list of edges from the start. A loop has one, and a conflict two.
    ways: Vec<Vec<usize>>,
    /// The node of a loop's last state that starts the next round.
    recurs_at: Option<usize>,
    /// A limit was reached before the end of a way.
    is_cut_short: bool,
}

/// `term`, in a form that outlives `program`.
pub fn witness_start(program: &Program, term: TermId, names: &[Name]) -> Arc<Lowered> {
    let node = |subterm| match program.terms.head(subterm) {
        Head::Symbol(symbol) => Node::Symbol(program.system.symbol(symbol).clone()),
        Head::Variable(variable) => Node::Variable(variable.0),
    };
    let nodes = program.terms.occurrences(term).map(node).collect();
    Arc::new(Lowered { terms: vec![nodes], variable_names: names.to_vec() })
}

impl Exploration {
    pub(super) fn lay_out(&mut self, message: String, evidence: &Evidence) -> Option<Witness> {
        let (runs, recurs_at) = match evidence {
            Evidence::Loop { steps, recurs_at, .. }
            | Evidence::Recurrence { steps, recurs_at, .. } => (vec![steps], Some(recurs_at)),
            Evidence::Growth { steps, .. } => (vec![steps], None),
            Evidence::Fork { ways, .. } => (Vec::from_iter(ways), None),
            _ => return None,
        };
        let ways: Vec<_> = runs.iter().map(|steps| self.follow(steps)).collect();
        let is_cut_short = ways.iter().zip(runs).any(|(way, steps)| way.len() < steps.len());
        let recurs_at = recurs_at.filter(|_| !is_cut_short).and_then(|position| {
            self.graph.node_at(self.graph.edges()[*ways[0].last()?].target, position)
        });
        Some(Witness { message, ways, recurs_at, is_cut_short })
    }

    fn follow(&mut self, steps: &[EvidenceStep]) -> Vec<usize> {
        let (Self { graph, cases, .. }, mut state) = (self, 0);
        let take = |step: &EvidenceStep| {
            let is_meant = |rule: Option<RuleId>| match (
                rule.and_then(|rule| cases[rule.index()].as_ref()),
                step.case,
            ) {
                (Some(case), Some(left)) => case.span.touches(left.start),
                (case, left) => case.is_none() && left.is_none(),
            };
            let edge = if step.guard {
                let rule = graph.program().system.rule_ids().find(|&rule| is_meant(Some(rule)))?;
                graph.look_at_guard(state, &step.position, rule)?
            } else {
                graph.step(state, &step.position, is_meant)?
            };
            state = graph.edges()[edge].target;
            Some(edge)
        };
        steps.iter().map_while(take).collect()
    }
}
