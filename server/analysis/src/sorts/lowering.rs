//! Checks one `case`, `init` or `eval`, and lowers it to symbols if it has no error.

use std::sync::Arc;

use rewriting::{Name, Symbol, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{Case, Declaration, Identifier, Term, TermNode};

use super::inference::Inference;
use super::{Typing, typing};
use crate::diagnostic::Remedy;
use crate::names::{Meaning, is_typed, meaning, too_many};
use crate::source::{Item, parse};
use crate::wording::{count, nearest};
use crate::{Code, Db, Diagnostic};

#[derive(Default, PartialEq)]
pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// The symbol that a case starts with, if that much is clear.
    pub head: Option<Symbol>,
    pub lowered: Option<Arc<Lowered>>,
    /// A symbol in it whose own declaration has an error.
    pub blocked_by: Option<Symbol>,
}

/// Terms without positions, their nodes in prefix order.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lowered {
    /// A case's left and right side, or the one term to evaluate.
    pub terms: Vec<Vec<Node>>,
    pub variable_names: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    Variable(u32),
    Symbol(Symbol),
}

#[salsa::tracked]
pub fn check<'db>(db: &'db dyn Db, item: Item<'db>) -> Checked {
    let (document, declaration) = (item.document(db), parse(db, item));
    let mut checked = Checked::default();
    match declaration {
        Declaration::Type(_) | Declaration::Rule(_) => return checked,
        Declaration::Broken(broken) => {
            let error =
                Diagnostic::new(Code::SyntaxError, broken.error.span, &broken.error.message);
            checked.diagnostics.push(
                Diagnostic { help: broken.error.help.clone(), ..error }
                    .remedy(broken.error.correction.clone().map(Remedy::Replace)),
            );
            return checked;
        }
        Declaration::Case(case) => checked.diagnostics = case_variables(case),
        Declaration::Start(start) => {
            checked.diagnostics = start_variables(&start.term, start.keyword.as_str())
        }
    }
    let terms = declaration.terms();
    let nodes = || terms.iter().flat_map(|term| &term.0);
    if let Some(error) = nodes().find_map(|node| too_many(&node.head, node.arity)) {
        checked.diagnostics.push(error);
        return checked;
    }

    let mut preferred = FxHashMap::default();
    for TermNode { head, arity, span, .. } in nodes().filter(|node| !node.is_variable) {
        preferred.entry((&head.name, *arity)).or_insert_with(|| {
            let symbol = match meaning(db, document, head.name.clone(), *arity) {
                Meaning::Declared(symbols) => symbols[0].clone(),
                Meaning::Implicit(symbol) => symbol.clone(),
                Meaning::Broken => Symbol::new(head.name.clone(), *arity, SymbolKind::Function),
                Meaning::WrongArity(declared) => {
                    let (declared, given) =
                        (count(*declared, "argument"), count(*arity, "argument"));
                    let message = format!("`{}` takes {declared}, but has {given} here", head.name);
                    checked.diagnostics.push(Diagnostic::new(Code::WrongArity, *span, message));
                    return None;
                }
            };
            if *typing(db, document, symbol.clone()) == Typing::Broken {
                checked.blocked_by.get_or_insert(symbol.clone());
            }
            Some(symbol)
        });
    }
    let symbols = if is_typed(db, document) {
        let inferred = Inference::alone(db, document, declaration).inferred.remove(0);
        checked.diagnostics.extend(inferred.errors);
        inferred.symbols
    } else {
        let symbol = |node: &TermNode| {
            preferred.get(&(&node.head.name, node.arity))?.clone().filter(|_| !node.is_variable)
        };
        nodes().map(symbol).collect()
    };
    if let Declaration::Case(_) = declaration {
        checked.head.clone_from(&symbols[0]);
    }
    if checked.blocked_by.is_none()
        && !checked.diagnostics.iter().any(Diagnostic::breaks_declaration)
    {
        checked.lowered = Some(Arc::new(lower(&terms, symbols)));
    }
    checked
}

impl Lowered {
    pub fn symbols(&self, side: usize) -> impl Iterator<Item = &Symbol> {
        self.terms[side].iter().filter_map(|node| match node {
            Node::Symbol(symbol) => Some(symbol),
            Node::Variable(_) => None,
        })
    }

    pub fn is_left_linear(&self) -> bool {
        self.terms[0].len() - self.symbols(0).count() == self.variable_names.len()
    }
}

fn lower(terms: &[&Term], symbols: Vec<Option<Symbol>>) -> Lowered {
    let mut symbols = symbols.into_iter();
    let (mut numbers, mut variable_names) = (FxHashMap::default(), Vec::new());
    let mut lower_node = |node: &TermNode| match symbols.next().flatten() {
        Some(symbol) => Node::Symbol(symbol),
        None => Node::Variable(*numbers.entry(node.head.name.clone()).or_insert_with(|| {
            variable_names.push(node.head.name.clone());
            variable_names.len() as u32 - 1
        })),
    };
    let terms = terms.iter().map(|term| term.0.iter().map(&mut lower_node).collect()).collect();
    Lowered { terms, variable_names }
}

fn case_variables(Case { left, right }: &Case) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    if left.root().is_variable {
        let error = Diagnostic::new(
            Code::VariablePattern,
            left.root().span,
            "the left side of a case cannot be only a variable",
        );
        let help = format!("start it with a function, as in `f(${})`", left.root().head.name);
        diagnostics.push(error.note("It would fit every term, so no run could end.").help(help));
    }
    let mut underscores = variables(left).filter(|variable| variable.name == "_");
    if let (Some(first), Some(second)) = (underscores.next(), underscores.next()) {
        let warning = Diagnostic::new(
            Code::NotAWildcard,
            second.span,
            "`$_` is an ordinary variable, so using it twice asks for equal arguments",
        );
        diagnostics.push(
            warning
                .related(first.span, "first used here")
                .help("give each its own name, such as `$any` and `$any2`")
                .remedy(Remedy::NameWildcards),
        );
    }
    let bound: FxHashSet<_> = variables(left).map(|variable| &variable.name).collect();
    for Identifier { name, span } in
        distinct(variables(right).filter(|variable| !bound.contains(&variable.name)))
    {
        let error = Diagnostic::new(
            Code::UnboundVariable,
            *span,
            format!("`${name}` does not occur on the left side, so it has no value"),
        );
        let twin = left
            .0
            .iter()
            .find(|node| !node.is_variable && node.arity == 0 && node.head.name == *name);
        diagnostics.push(
            match (
                twin,
                nearest(name, bound.iter().copied()).or(bound
                    .iter()
                    .copied()
                    .next()
                    .filter(|_| bound.len() == 1)),
            ) {
                (Some(twin), _) => error
                    .related(twin.span, "this is a constant")
                    .help(format!("write `${name}` on the left side too")),
                (None, Some(nearest)) => error
                    .help(format!("did you mean `${nearest}`?"))
                    .remedy(Remedy::Rename(format!("${nearest}"))),
                (None, None) => error.help("use it on the left side, or put a term in its place"),
            },
        );
    }
    diagnostics
}

fn start_variables(term: &Term, keyword: &str) -> Vec<Diagnostic> {
    let error = |Identifier { name, span }: &Identifier| {
        Diagnostic::new(
            Code::UnboundVariable,
            *span,
            format!("`${name}` has no value: an `{keyword}` cannot have variables"),
        )
        .help("put a term in its place")
    };
    distinct(variables(term)).map(error).collect()
}

fn variables(term: &Term) -> impl Iterator<Item = &Identifier> {
    term.0.iter().filter(|node| node.is_variable).map(|node| &node.head)
}

/// The first use of each of the first few names.
fn distinct<'a>(
    names: impl Iterator<Item = &'a Identifier>,
) -> impl Iterator<Item = &'a Identifier> {
    const MAX_REPORTED: usize = 8;
    let mut seen = FxHashSet::default();
    names.filter(move |identifier| seen.insert(&identifier.name)).take(MAX_REPORTED)
}
