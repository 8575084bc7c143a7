//! The size-change principle: along every endless chain of calls, some argument shrinks forever.

use std::collections::BTreeMap;

use rewriting::{OutOfBudget, SymbolId, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Simplification;
use crate::evidence::{DependencyPair, Method, SizeChangeGraph};
use crate::search::Search;

impl Search<'_> {
    /// For each pair, which arguments of the call are subterms of which arguments of the caller.
    pub(super) fn size_change_graphs(
        &mut self,
        pairs: &[DependencyPair],
    ) -> Result<Vec<SizeChangeGraph>, OutOfBudget> {
        let mut graphs = Vec::new();
        for pair in pairs {
            let caller = self.charge(self.caller(pair))?;
            let mut sources: FxHashMap<TermId, Vec<(usize, bool)>> = FxHashMap::default();
            for (index, &argument) in self.terms.arguments(caller).iter().enumerate() {
                for subterm in self.terms.subterms(argument) {
                    sources.entry(subterm).or_default().push((index, subterm != argument));
                }
            }
            let mut arcs = BTreeMap::new();
            for (to, argument) in self.terms.arguments(pair.call).iter().enumerate() {
                let sources = sources.get(argument).map_or(&[][..], Vec::as_slice);
                self.budget.spend(1 + sources.len())?;
                arcs.extend(sources.iter().map(|&(from, shrinks)| ((from, to), shrinks)));
            }
            let function = |term| self.terms.symbol(term).expect("both sides of a pair are calls");
            graphs.push(SizeChangeGraph { from: function(caller), to: function(pair.call), arcs });
        }
        Ok(graphs)
    }

    pub(super) fn size_change_principle(
        &mut self,
        graphs: &[SizeChangeGraph],
    ) -> Result<Option<Simplification>, OutOfBudget> {
        let mut seen = FxHashSet::default();
        let mut closure: Vec<_> =
            graphs.iter().filter(|g| seen.insert((*g).clone())).cloned().collect();
        let mut calls_from: FxHashMap<SymbolId, Vec<SizeChangeGraph>> = FxHashMap::default();
        for graph in &closure {
            calls_from.entry(graph.from).or_default().push(graph.clone());
        }
        let mut extended = 0;
        while let Some(path) = closure.get(extended).cloned() {
            extended += 1;
            let shrinks_itself =
                path.arcs.iter().any(|((from, to), shrinks)| from == to && *shrinks);
            if path.from == path.to && !shrinks_itself && self.compose(&path, &path)? == path {
                return Ok(None);
            }
            for call in calls_from.get(&path.to).into_iter().flatten() {
                let longer = self.compose(&path, call)?;
                if seen.insert(longer.clone()) {
                    closure.push(longer);
                }
            }
        }
        Ok(Some((Method::SizeChange { closure }, Vec::new())))
    }

    fn compose(
        &mut self,
        first: &SizeChangeGraph,
        second: &SizeChangeGraph,
    ) -> Result<SizeChangeGraph, OutOfBudget> {
        self.budget.spend(8 + first.arcs.len() * second.arcs.len())?;
        let mut arcs = BTreeMap::new();
        for (&(from, via), &shrinks) in &first.arcs {
            for (&(_, to), &shrinks_then) in second.arcs.range((via, 0)..(via + 1, 0)) {
                *arcs.entry((from, to)).or_default() |= shrinks || shrinks_then;
            }
        }
        Ok(SizeChangeGraph { from: first.from, to: second.to, arcs })
    }
}
