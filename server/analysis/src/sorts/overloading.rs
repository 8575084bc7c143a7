//! Lets the sorts choose between constructors of different types that share a name.

use rewriting::{SortId, Symbol, SymbolKind};
use syntax::Term;

use super::inference::Inference;
use super::mismatch::{Mismatch, Purpose};
use crate::names::scope;
use crate::wording::quoted_list;
use crate::{Code, Diagnostic};

/// Passes over the open choices, each in the other direction, before the rest are decided.
const PASSES: usize = 4;
/// Open choices are decided this many at a time, with this many tries for a fitting combination.
const BATCH: usize = 16;
const TRIES_PER_BATCH: usize = 200;

/// A use of a shared name.
pub struct Choice<'db> {
    /// Never empty. The preferred one is first.
    pub candidates: Vec<&'db Symbol>,
    /// What surrounds it: the sorts of its arguments, then the sort expected of it.
    pub sorts: Vec<SortId>,
    pub term: &'db Term,
    pub index: usize,
    /// Where its symbol goes in the inference's results.
    pub declaration: usize,
    pub slot: usize,
    pub is_in_pattern: bool,
}

impl<'db> Inference<'db> {
    /// Decides all that are open. In a pattern the choice changes what the case fits, so there
    /// it is an error if the sorts do not make it.
    pub fn settle_choices(&mut self) {
        self.narrow_choices();
        let choices = std::mem::take(&mut self.choices);
        for choice in choices.iter().filter(|choice| choice.is_in_pattern) {
            let error = self.ambiguity(choice);
            let errors = &mut self.inferred[choice.declaration].errors;
            errors.extend(error.filter(|_| errors.is_empty()));
        }
        for batch in choices.chunks(BATCH) {
            let mut tries = TRIES_PER_BATCH;
            let mut symbols = self.fitting_combination(batch, &[], &mut tries).unwrap_or_default();
            for choice in batch {
                self.choose(symbols.pop().unwrap_or(choice.candidates[0]), choice);
            }
        }
        self.settle_function_values();
    }

    /// Decides each choice for which only one type is left.
    pub(super) fn narrow_choices(&mut self) {
        for _ in 0..PASSES {
            for mut choice in std::mem::take(&mut self.choices).into_iter().rev() {
                match self.narrow(&mut choice) {
                    true => self.choose(choice.candidates[0], &choice),
                    false => self.choices.push(choice),
                }
            }
        }
    }

    /// Drops the candidates that do not fit, and tells whether one is left. If none fits, the
    /// preferred one stays, to be reported.
    pub(super) fn narrow(&mut self, choice: &mut Choice<'db>) -> bool {
        let preferred = choice.candidates[0];
        choice.candidates.retain(|symbol| {
            let equations = self.equations(symbol, &choice.sorts);
            self.solver.could_unify(&equations)
        });
        if choice.candidates.is_empty() {
            choice.candidates.push(preferred);
        }
        choice.candidates.len() == 1
    }

    /// A candidate for each choice, last first, such that all fit together with `given`.
    fn fitting_combination(
        &mut self,
        choices: &[Choice<'db>],
        given: &[(SortId, SortId)],
        tries: &mut usize,
    ) -> Option<Vec<&'db Symbol>> {
        let Some((choice, rest)) = choices.split_first() else { return Some(Vec::new()) };
        for &symbol in &choice.candidates {
            *tries = tries.checked_sub(1)?;
            let equations = [given, &self.equations(symbol, &choice.sorts)].concat();
            if self.solver.could_unify(&equations)
                && let Some(mut symbols) = self.fitting_combination(rest, &equations, tries)
            {
                symbols.push(symbol);
                return Some(symbols);
            }
        }
        None
    }

    fn choose(&mut self, symbol: &Symbol, choice: &Choice<'db>) {
        let &Choice { term, declaration, .. } = choice;
        self.inferred[declaration].symbols[choice.slot] = Some(symbol.clone());
        let arguments = term.arguments(choice.index).enumerate();
        let nodes = arguments
            .map(|(place, argument)| (argument, Some((choice.index, place))))
            .chain([(choice.index, None)]);
        for ((index, parent), (around, own)) in nodes.zip(self.equations(symbol, &choice.sorts)) {
            let (expected, found) = if parent.is_some() { (own, around) } else { (around, own) };
            if let Err(error) = self.solver.unify(&[(expected, found)]) {
                return self.report(
                    declaration,
                    &Mismatch {
                        term,
                        index,
                        parent,
                        expected,
                        found,
                        error,
                        purpose: Purpose::Other,
                    },
                );
            }
        }
    }

    fn equations(&mut self, symbol: &Symbol, around: &[SortId]) -> Vec<(SortId, SortId)> {
        around.iter().copied().zip(self.instantiate(symbol, false).unwrap_or_default()).collect()
    }

    /// A program's own `true` or `false` wins over the predeclared one.
    fn ambiguity(&self, choice: &Choice) -> Option<Diagnostic> {
        let scope = scope(self.db, self.document);
        let own = choice.candidates.iter().filter(|symbol| scope.symbol_site(symbol).is_some());
        let sort = |symbol: &&Symbol| match &symbol.kind {
            SymbolKind::Constructor(sort) => Some(sort.clone()),
            _ => None,
        };
        let sorts: Vec<_> = own.filter_map(sort).collect();
        let head = &choice.term.0[choice.index].head;
        let message = format!(
            "`{}` is a constructor of {}, and nothing here tells which is meant",
            head.name,
            quoted_list(&sorts, 3)
        );
        let error = Diagnostic::new(Code::AmbiguousConstructor, head.span, message);
        (sorts.len() > 1).then(|| {
            error.help(
                "give the function a `rule` that says which, or rename one of the constructors",
            )
        })
    }
}
