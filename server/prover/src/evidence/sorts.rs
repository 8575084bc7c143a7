//! Whether a term is well sorted. Sorts are encoded as terms, so that the kernel can solve them.

use rewriting::{Head, Sort, SortName, SortNode, SymbolId, TermId, Terms, Variable};
use rustc_hash::FxHashMap;

use super::kernel::solve;
use super::{Checker, Rejection, require};

#[derive(Default)]
struct Encoding {
    sorts: Terms,
    names: FxHashMap<SortName, SymbolId>,
}

impl Checker<'_> {
    pub(super) fn require_well_sorted(&self, term: TermId) -> Result<(), Rejection> {
        let mut encoding = Encoding::default();
        // The first unknowns are the sorts of the term's own variables.
        let mut unknowns = self.terms.variable_bound(term) + 1;
        let whole = encoding.sorts.variable(Variable(unknowns - 1));
        let mut equations = Vec::new();
        let mut pending = vec![(term, Some(whole))];
        while let Some((term, expected)) = pending.pop() {
            let arguments = self.terms.arguments(term).iter().copied();
            let found = match self.terms.head(term) {
                Head::Variable(variable) => encoding.sorts.variable(variable),
                Head::Symbol(symbol) => {
                    let Some(signature) = &self.system.entry(symbol).signature else {
                        pending.extend(arguments.map(|argument| (argument, None)));
                        continue;
                    };
                    let first = unknowns;
                    unknowns += signature.parameters.len() as u32;
                    let sorts =
                        signature.arguments.iter().map(|sort| Some(encoding.encode(sort, first)));
                    pending.extend(arguments.zip(sorts));
                    encoding.encode(&signature.result, first)
                }
            };
            equations.extend(expected.map(|expected| (expected, found)));
        }
        // Solved from the root down, new unknowns join old ones and the classes stay shallow.
        equations.reverse();
        require(solve(&mut encoding.sorts, equations, whole).is_some(), Rejection::IllSorted)
    }
}

impl Encoding {
    fn encode(&mut self, sort: &Sort, first_unknown: u32) -> TermId {
        let head = |node: &SortNode| match node {
            SortNode::Parameter(index) => {
                (Head::Variable(Variable(first_unknown + *index as u32)), 0)
            }
            SortNode::Named { name, arity } => {
                let next = SymbolId(self.names.len() as u32);
                (Head::Symbol(*self.names.entry(name.clone()).or_insert(next)), *arity)
            }
        };
        let nodes: Vec<_> = sort.0.iter().map(head).collect();
        self.sorts.build_prefix(&nodes)
    }
}
