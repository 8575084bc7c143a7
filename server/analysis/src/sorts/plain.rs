//! A short cut for the terms to evaluate, of which a file may have megabytes. Where each name is
//! one declared symbol with fixed sorts, there is nothing to infer, and one pass checks and lowers.

use std::sync::Arc;

use rewriting::{Name, Sort, Symbol};
use rustc_hash::FxHashMap;
use syntax::{Declaration, TermNode};

use super::lowering::MAX_DIGITS;
use super::{Lowered, Node};
use crate::Db;
use crate::names::{MAX_ARITY, scope};
use crate::source::{Document, Item, parse};

/// Its sorts are numbered, and equal sorts have equal numbers.
#[derive(PartialEq)]
struct PlainSymbol {
    symbol: Symbol,
    arguments: Vec<usize>,
    result: usize,
}

/// The term of an `init` or `eval` that has only declared symbols, and nothing to report. All else
/// is left to inference.
pub fn plain_start<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<&'db Arc<Lowered>> {
    matches!(parse(db, item), Declaration::Start(_)).then(|| lower_start(db, item).as_ref())?
}

/// A query of its own, so that a change to an unrelated signature gets no further than this.
#[salsa::tracked]
fn lower_start<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Arc<Lowered>> {
    let Declaration::Start(start) = parse(db, item) else { return None };
    let symbols = plain_symbols(db, item.document(db));
    let nodes = match parse(db, item).packed_term() {
        Some(packed) => lower(packed.heads(), symbols)?,
        None if start.term.0.iter().all(TermNode::is_name) => {
            lower(start.term.0.iter().map(|node| (node.head.name.as_str(), node.arity)), symbols)?
        }
        None => return None,
    };
    Some(Arc::new(Lowered { terms: vec![nodes], variable_names: Vec::new() }))
}

/// `heads` are names with their arities, in prefix order.
fn lower<'a>(
    heads: impl ExactSizeIterator<Item = (&'a str, usize)>,
    symbols: &FxHashMap<Name, PlainSymbol>,
) -> Option<Vec<Node>> {
    let mut nodes = Vec::with_capacity(heads.len());
    // The sorts of the arguments that are still to come, the next one last.
    let mut expected = Vec::with_capacity(heads.len());
    for (name, arity) in heads {
        let plain = symbols.get(name)?;
        let fits = expected.pop().is_none_or(|sort| sort == plain.result);
        if !fits || arity != plain.arguments.len() {
            return None;
        }
        expected.extend(plain.arguments.iter().rev().copied());
        nodes.push(Node::Symbol(plain.symbol.clone()));
    }
    Some(nodes)
}

#[salsa::tracked]
fn plain_symbols(db: &dyn Db, document: Document) -> FxHashMap<Name, PlainSymbol> {
    let scope = scope(db, document);
    let is_usable = |symbol: &&Symbol| {
        scope.is_typed
            && scope.symbols_named(&symbol.name).len() == 1
            && symbol.arity <= MAX_ARITY
            && symbol.name.len() <= MAX_DIGITS
    };
    let mut numbers = FxHashMap::default();
    let mut number = |sort: &Sort| {
        let next = numbers.len();
        let name = sort.name().filter(|_| sort.0.len() == 1)?;
        Some(*numbers.entry(name.clone()).or_insert(next))
    };
    let entry = |symbol: &Symbol| {
        let signature = scope.signature(symbol)?;
        let arguments = signature.arguments.iter().map(&mut number).collect::<Option<_>>()?;
        let result = number(&signature.result)?;
        Some((symbol.name.clone(), PlainSymbol { symbol: symbol.clone(), arguments, result }))
    };
    scope.symbols().filter(is_usable).filter_map(entry).collect()
}
