//! A discrimination tree: finds the patterns that may unify with a term without trying them all.

use rustc_hash::FxHashMap;

use crate::{Budget, OutOfBudget, SymbolId, TermId, Terms};

pub struct PatternIndex<T> {
    nodes: Vec<Node<T>>,
    /// A `None` key is a variable.
    edges: FxHashMap<(usize, Option<SymbolId>), usize>,
}

struct Node<T> {
    /// Each with the arity of the symbol that leads to it.
    children: Vec<(usize, usize)>,
    values: Vec<T>,
}

impl<T: Copy + Ord> PatternIndex<T> {
    pub fn new(terms: &Terms, patterns: impl IntoIterator<Item = (TermId, T)>) -> Self {
        let empty = || Node { children: Vec::new(), values: Vec::new() };
        let (mut nodes, mut edges) = (vec![empty()], FxHashMap::default());
        for (pattern, value) in patterns {
            let leaf = terms.occurrences(pattern).fold(0, |parent, subterm| {
                *edges.entry((parent, terms.symbol(subterm))).or_insert_with(|| {
                    let child = nodes.len();
                    nodes.push(empty());
                    nodes[parent].children.push((child, terms.arguments(subterm).len()));
                    child
                })
            });
            nodes[leaf].values.push(value);
        }
        Self { nodes, edges }
    }

    /// The patterns that would unify with `term` if no variable occurred twice, in order.
    pub fn candidates(
        &self,
        terms: &Terms,
        term: TermId,
        budget: &mut Budget,
    ) -> Result<Vec<T>, OutOfBudget> {
        budget.spend(terms.size(term))?;
        let query: Vec<TermId> = terms.occurrences(term).collect();
        let mut found = Vec::new();
        // `to_skip` counts the subterms of a pattern that lie under a variable of the query.
        let mut pending = vec![(0, 0, 0)];
        while let Some((node, read, to_skip)) = pending.pop() {
            budget.spend(1)?;
            if to_skip > 0 {
                let children = self.nodes[node].children.iter();
                pending.extend(children.map(|&(child, arity)| (child, read, to_skip - 1 + arity)));
                continue;
            }
            let Some(&subterm) = query.get(read) else {
                found.extend(&self.nodes[node].values);
                continue;
            };
            let Some(symbol) = terms.symbol(subterm) else {
                pending.push((node, read + 1, 1));
                continue;
            };
            for (key, length) in [(Some(symbol), 1), (None, terms.size(subterm))] {
                pending
                    .extend(self.edges.get(&(node, key)).map(|&child| (child, read + length, 0)));
            }
        }
        budget.spend(found.len())?;
        found.sort_unstable();
        Ok(found)
    }
}
