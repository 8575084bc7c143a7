//! Inference of the sorts within one declaration, from each term's root downwards.

use rewriting::{Name, Signature, SortId, SortSolver, Symbol, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{Declaration, Term};

use super::mismatch::{Mismatch, describe};
use super::{Typing, typing};
use crate::names::{Meaning, meaning};
use crate::source::Document;
use crate::{Code, Db, Diagnostic};

/// After this many in one declaration, the rest are unlikely to be separate mistakes.
const MAX_ERRORS: usize = 8;
/// Passes over the shared constructor names, each in the other direction, before the rest are chosen.
const CHOICE_PASSES: usize = 4;

pub struct Inference<'db> {
    db: &'db dyn Db,
    document: Document,
    pub solver: SortSolver,
    /// Symbols whose sorts are being worked out in this solver: arguments, then result.
    pub assumptions: FxHashMap<Symbol, Assumption>,
}

#[derive(Clone, PartialEq)]
pub struct Assumption {
    pub sorts: Vec<SortId>,
    /// Each use gets its own copy.
    pub is_generic: bool,
}

/// For each node of the declaration's terms, in order.
#[derive(Clone, Default, PartialEq)]
pub struct Inferred {
    pub sorts: Vec<SortId>,
    /// `None` for a variable, and for a name that has no meaning here.
    pub symbols: Vec<Option<Symbol>>,
    pub sort_errors: Vec<Diagnostic>,
}

/// A use of a constructor name that several types share.
struct Choice<'db> {
    candidates: Vec<&'db Symbol>,
    /// Arguments, then result.
    sorts: Vec<SortId>,
    term: &'db Term,
    index: usize,
    /// Its index in [`Inferred`].
    slot: usize,
}

/// The state while one declaration is walked.
#[derive(Default)]
struct Walk<'db> {
    inferred: Inferred,
    variables: FxHashMap<&'db Name, SortId>,
    blamed_variables: FxHashSet<&'db Name>,
    choices: Vec<Choice<'db>>,
    /// It met a symbol that says nothing about the sorts of its arguments.
    is_vague: bool,
}

impl<'db> Inference<'db> {
    pub fn new(db: &'db dyn Db, document: Document) -> Self {
        Self { db, document, solver: SortSolver::default(), assumptions: FxHashMap::default() }
    }

    pub fn assume_monomorphic(&mut self, symbol: &Symbol) {
        let is_shared = symbol.kind == SymbolKind::Undeclared;
        let unknown =
            |_| if is_shared { self.solver.shared_unknown() } else { self.solver.unknown() };
        let sorts = (0..=symbol.arity).map(unknown).collect();
        self.assumptions.insert(symbol.clone(), Assumption { sorts, is_generic: false });
    }

    /// Of an assumed symbol. `None` if it is too large.
    pub fn signature_of(&self, symbol: &Symbol) -> Option<Signature> {
        self.solver.generalise(&self.assumptions.get(symbol)?.sorts, &mut Vec::new()).ok()
    }

    pub fn infer(&mut self, declaration: &'db Declaration) -> Inferred {
        let mut walk = Walk::default();
        let sort = self.solver.unknown();
        match declaration {
            Declaration::Start(start) => self.term(&start.term, sort, false, &mut walk),
            Declaration::Case(case) => {
                self.term(&case.left, sort, true, &mut walk);
                self.narrow_choices(&mut walk);
                // The case applies whatever sorts its left side leaves open, so the right side
                // may not assume more. While a signature is being inferred they are not open yet.
                let is_settled =
                    self.assumptions.is_empty() && walk.choices.is_empty() && !walk.is_vague;
                if is_settled && walk.inferred.sort_errors.is_empty() {
                    self.solver.freeze(&walk.inferred.sorts);
                }
                self.term(&case.right, sort, false, &mut walk);
            }
            _ => {}
        }
        self.narrow_choices(&mut walk);
        for choice in std::mem::take(&mut walk.choices) {
            let fitting =
                choice.candidates.iter().copied().find(|&symbol| self.fits(symbol, &choice.sorts));
            self.choose(fitting.unwrap_or(choice.candidates[0]), &choice, &mut walk);
        }
        walk.inferred
    }

    fn term(&mut self, term: &'db Term, sort: SortId, is_pattern: bool, walk: &mut Walk<'db>) {
        // What each node must be, and which node says so.
        let mut demands = vec![(sort, None); term.0.len()];
        for (index, node) in term.0.iter().enumerate() {
            let (expected, parent) = demands[index];
            let (symbol, sorts) = match node.is_variable {
                true => (None, vec![*walk.variables.entry(&node.head.name).or_insert(expected)]),
                false => self.symbol(term, index, expected, is_pattern && index == 0, walk),
            };
            let found = sorts[node.arity];
            if let Err(error) = self.solver.unify(&[(expected, found)])
                && (!node.is_variable || walk.blamed_variables.insert(&node.head.name))
            {
                self.report(&Mismatch { term, index, parent, expected, found, error }, walk);
            }
            for (place, argument) in term.arguments(index).enumerate() {
                demands[argument] = (sorts[place], Some((index, place)));
            }
            walk.inferred.sorts.push(found);
            walk.inferred.symbols.push(symbol);
        }
    }

    /// The symbol at a node, if it is clear yet, and the sorts of its arguments and result there.
    fn symbol(
        &mut self,
        term: &'db Term,
        index: usize,
        expected: SortId,
        is_being_defined: bool,
        walk: &mut Walk<'db>,
    ) -> (Option<Symbol>, Vec<SortId>) {
        let node = &term.0[index];
        let mut candidates: Vec<&Symbol> =
            match meaning(self.db, self.document, node.head.name.clone(), node.arity) {
                Meaning::Declared(symbols) => symbols.iter().collect(),
                Meaning::Implicit(symbol) => vec![symbol],
                Meaning::WrongArity(_) | Meaning::Broken => Vec::new(),
            };
        if candidates.len() > 1 {
            let mut sorts = self.unknowns(node.arity);
            sorts[node.arity] = expected;
            let preferred = candidates[0];
            candidates.retain(|symbol| self.fits(symbol, &sorts));
            if candidates.len() > 1 {
                let slot = walk.inferred.symbols.len();
                walk.choices.push(Choice { candidates, sorts: sorts.clone(), term, index, slot });
                return (None, sorts);
            }
            candidates.push(preferred);
        }
        let sorts =
            candidates.first().and_then(|symbol| self.instantiate(symbol, is_being_defined));
        walk.is_vague |= sorts.is_none();
        (candidates.first().copied().cloned(), sorts.unwrap_or_else(|| self.unknowns(node.arity)))
    }

    fn instantiate(&mut self, symbol: &Symbol, is_being_defined: bool) -> Option<Vec<SortId>> {
        match self.assumptions.get(symbol) {
            Some(Assumption { sorts, is_generic: true }) => return self.solver.copy(sorts).ok(),
            Some(Assumption { sorts, is_generic: false }) => return Some(sorts.clone()),
            None => {}
        }
        let Typing::Known(signature) = typing(self.db, self.document, symbol.clone()) else {
            return None;
        };
        Some(match is_being_defined && symbol.kind == SymbolKind::Function {
            true => self.solver.instantiate_rigidly(signature),
            false => self.solver.instantiate(signature),
        })
    }

    /// Settles each shared name for which only one type is left.
    fn narrow_choices(&mut self, walk: &mut Walk<'db>) {
        for _ in 0..CHOICE_PASSES {
            for mut choice in std::mem::take(&mut walk.choices).into_iter().rev() {
                let preferred = choice.candidates[0];
                choice.candidates.retain(|symbol| self.fits(symbol, &choice.sorts));
                match choice.candidates[..] {
                    [] => self.choose(preferred, &choice, walk),
                    [only] => self.choose(only, &choice, walk),
                    _ => walk.choices.push(choice),
                }
            }
        }
    }

    fn fits(&mut self, symbol: &Symbol, sorts: &[SortId]) -> bool {
        let own = self.instantiate(symbol, false).unwrap_or_default();
        self.solver.could_unify(&sorts.iter().copied().zip(own).collect::<Vec<_>>())
    }

    fn choose(&mut self, symbol: &Symbol, choice: &Choice<'db>, walk: &mut Walk<'db>) {
        walk.inferred.symbols[choice.slot] = Some(symbol.clone());
        let own = self.instantiate(symbol, false).unwrap_or_default();
        let arguments = choice.term.arguments(choice.index).enumerate();
        let nodes = arguments.map(|(place, argument)| (argument, Some((choice.index, place))));
        let nodes = nodes.chain([(choice.index, None)]);
        for ((index, parent), (&around, own)) in nodes.zip(choice.sorts.iter().zip(own)) {
            let (expected, found) = if parent.is_some() { (own, around) } else { (around, own) };
            if let Err(error) = self.solver.unify(&[(expected, found)]) {
                return self.report(
                    &Mismatch { term: choice.term, index, parent, expected, found, error },
                    walk,
                );
            }
        }
    }

    fn unknowns(&mut self, arity: usize) -> Vec<SortId> {
        (0..=arity).map(|_| self.solver.unknown()).collect()
    }

    fn report(&self, mismatch: &Mismatch, walk: &mut Walk) {
        let errors = &mut walk.inferred.sort_errors;
        let has_given_up = errors.iter().any(|error| error.code == Code::TooLarge);
        if errors.len() < MAX_ERRORS && !has_given_up {
            errors.push(describe(&self.solver, mismatch));
        }
    }
}
