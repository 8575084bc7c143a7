//! A function that loops on some integers may be safe with the callers that it has.

use std::collections::BTreeSet;

use prover::termination::prove_callers_safe;
use rewriting::{Budget, Cancellation, Symbol};

use super::CONTEXT_FUNCTIONS;
use super::surroundings::is_locally_confluent;
use crate::Db;
use crate::functions::{call_graph, recursive_group};
use crate::names::features;
use crate::slice::{CaseOrder, Slice};
use crate::source::Document;
use crate::wording::quoted_list;

/// It is spent within a keystroke, but only on a function that has been shown to loop.
const WORK: u64 = 300_000;
const MAX_CALLERS: usize = 8;

/// A sentence, if it is proved that no other function makes `function` run forever.
pub fn note_on_callers<'db>(
    db: &'db dyn Db,
    document: Document,
    function: &Symbol,
) -> Option<&'db String> {
    features(db, document)
        .has_integer_operators
        .then(|| proved_note(db, document, function.clone()).as_ref())?
}

#[salsa::tracked]
fn proved_note(db: &dyn Db, document: Document, function: Symbol) -> Option<String> {
    let Callers { callers, leaders } = callers(db, document, function.clone()).as_ref()?;
    let mut slice = Slice::new(db, document, CaseOrder::Sorted);
    let members = leaders.iter().flat_map(|leader| recursive_group(db, document, leader.clone()));
    let group: Vec<_> = members.map(|member| slice.include(member)).collect();
    slice.include_reachable(CONTEXT_FUNCTIONS);
    // As a value, it may be given any arguments.
    let system = &slice.program.system;
    system.symbols().all(|id| !system.symbol(id).is_partial()).then_some(())?;
    slice.program.system.is_locally_confluent =
        leaders.iter().all(|leader| is_locally_confluent(db, document, leader.clone()));
    let looping = slice.symbol(&function);
    prove_callers_safe(
        &mut slice.program,
        looping,
        &group,
        &mut Budget::new(WORK, Cancellation::default()),
    )?;
    let (names, verbs) = (
        quoted_list(callers.iter().map(|own| &own.name), MAX_CALLERS),
        [["calls", "passes"], ["call", "pass"]],
    );
    let [call, pass] = verbs[usize::from(callers.len() > 1)];
    Some(format!(
        "It loops only when it is called directly: {names}, which {call} it, never {pass} such arguments."
    ))
}

#[derive(PartialEq)]
struct Callers {
    callers: Vec<Symbol>,
    /// Of their recursive groups, and of that of the function.
    leaders: BTreeSet<Symbol>,
}

/// A query of its own, so that the proof is not made again for each change to the call graph.
#[salsa::tracked]
fn callers(db: &dyn Db, document: Document, function: Symbol) -> Option<Callers> {
    let graph = call_graph(db, document);
    // A case with an error may be one more caller.
    graph.functions.iter().all(|(_, links)| !links.is_incomplete).then_some(())?;
    let others = graph
        .functions
        .iter()
        .filter(|(own, links)| *own != function && links.calls.contains(&function));
    let callers: Vec<_> = others.map(|(own, _)| own.clone()).collect();
    let leaders = callers
        .iter()
        .chain([&function])
        .filter_map(|own| graph.groups.containing(own).first().cloned())
        .collect();
    (1..=MAX_CALLERS).contains(&callers.len()).then_some(Callers { callers, leaders })
}
