//! What an evaluation is held against, and what it says when that fails.

use rewriting::{Program, SymbolId, TermId};

/// Its terms share their variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assertion {
    pub pattern: TermId,
    pub precondition: Option<TermId>,
    /// With this pattern for their results, it is about calls. Without, about the terms in each state.
    pub result: Option<TermId>,
    pub condition: Option<TermId>,
}

/// Its terms are shortened, and computed as far as the check needed them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// An index into the assertions.
    pub assertion: usize,
    /// The term or the call that matches.
    pub subject: String,
    /// Of that call.
    pub result: Option<String>,
    pub fault: Fault,
    /// What the assertion's variables stand for, by their numbers. A mismatch leaves the last ones out.
    pub variables: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    False,
    /// The condition has this result, which is neither true nor false.
    Stuck(String),
    /// The result does not match its pattern.
    Mismatch,
}

/// By symbol: whether computing a term that has it can lead to one that an assertion is about.
pub(crate) fn watched_symbols(
    Program { system, terms }: &Program,
    assertions: &[Assertion],
) -> Vec<bool> {
    let mut users = vec![Vec::new(); system.symbol_count()];
    for rule in system.rules() {
        let used = rule.computed_terms().flat_map(|term| terms.subterms(term));
        for symbol in used.filter_map(|term| terms.symbol(term)) {
            users[symbol.index()].extend(terms.symbol(rule.left));
        }
    }
    let mut pending: Vec<_> =
        assertions.iter().filter_map(|own| terms.symbol(own.pattern)).collect();
    let is_computed = |&id: &SymbolId| {
        system.symbol(id).is_numeral() || system.truth.is_some_and(|both| both.contains(&id))
    };
    if pending.iter().any(is_computed) {
        pending.extend(system.symbols().filter(|&id| system.symbol(id).operator().is_some()));
    }
    let mut is_watched = vec![false; users.len()];
    while let Some(symbol) = pending.pop() {
        if !std::mem::replace(&mut is_watched[symbol.index()], true) {
            pending.append(&mut users[symbol.index()]);
        }
    }
    is_watched
}
