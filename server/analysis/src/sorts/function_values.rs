//! A symbol that lacks arguments is a function value only where a function sort is asked for.
//! Elsewhere an argument was forgotten. Which it is may be known only once all else is inferred.

use rewriting::{SortId, Symbol, SymbolKind};
use syntax::{Span, Term};

use super::inference::Inference;
use super::lowering::wrong_arity;
use super::mismatch::{Mismatch, Purpose};
use crate::names::scope;
use crate::{Code, Diagnostic};

/// A use of a symbol that lacks arguments, where the sort asked for is not known yet.
pub struct Lacking<'db> {
    pub term: &'db Term,
    pub index: usize,
    pub parent: Option<(usize, usize)>,
    /// Where its symbol is in the inference's results.
    pub declaration: usize,
    pub slot: usize,
    pub expected: SortId,
    pub found: SortId,
}

/// A use of `==` or `!=`.
pub struct Comparison {
    pub declaration: usize,
    pub span: Span,
    pub operands: SortId,
}

/// Each pass over the open uses may settle the sorts of others.
const PASSES: usize = 8;

impl Inference<'_> {
    pub(super) fn settle_function_values(&mut self) {
        for _ in 0..PASSES {
            for lacking in std::mem::take(&mut self.lacking) {
                let Lacking { term, index, parent, expected, found, .. } = lacking;
                if !self.solver.is_function(expected) {
                    self.lacking.push(lacking);
                } else if let Err(error) = self.solver.unify(&[(expected, found)]) {
                    let mismatch = Mismatch {
                        term,
                        index,
                        parent,
                        expected,
                        found,
                        error,
                        purpose: Purpose::Other,
                    };
                    self.report(lacking.declaration, &mismatch);
                }
            }
        }
        for Lacking { term, index, parent, declaration, slot, .. } in
            std::mem::take(&mut self.lacking)
        {
            let (inferred, node) = (&mut self.inferred[declaration], &term.0[index]);
            // An undeclared name takes any sort, so also the function sort that its other uses need.
            let holder = parent.and_then(|(at, _)| inferred.symbols[slot - (index - at)].as_ref());
            let is_undeclared = |symbol: &Symbol| symbol.kind == SymbolKind::Undeclared;
            if holder.is_some_and(is_undeclared) {
                continue;
            }
            let Some(partial) = inferred.symbols[slot].take() else { continue };
            if scope(self.db, self.document).signature(partial.whole()).is_some() {
                inferred.errors.push(wrong_arity(node, partial.whole().arity).note(
                    "It would be a function value where a `rule` asks for a sort such as `(Nat -> Nat)`.",
                ));
            } else {
                inferred.symbols[slot] =
                    Some(Symbol::new(partial.name.clone(), node.arity, SymbolKind::Undeclared));
            }
        }
        for Comparison { declaration, span, operands } in std::mem::take(&mut self.comparisons) {
            if self.solver.is_function(operands) {
                let error =
                    Diagnostic::new(Code::SortMismatch, span, "functions cannot be compared");
                self.inferred[declaration]
                    .errors
                    .push(error.help("compare what they give for an argument"));
            }
        }
    }
}
