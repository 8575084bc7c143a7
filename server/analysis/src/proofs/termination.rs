//! Termination proofs and open questions, in a learner's words.

use std::collections::BTreeSet;

use prover::evidence::termination::Method;
use prover::evidence::{DependencyPair, TerminationProof};
use prover::termination::{Termination, Unresolved};
use rewriting::{Operator, Position, Program, SymbolId};

use super::job::{Detail, Proof};
use super::loops::{describe_loop, growth, is_to_blame};
use super::{Finding, Outcome, Place, argument};
use crate::wording::{ordinal, quoted_list};
use crate::{Code, Diagnostic};

/// How many other recursive calls an open question points at.
const SHOWN_CALLS: usize = 8;

/// Only the cases of `members` are blamed.
pub fn describe(
    program: &mut Program,
    members: &[SymbolId],
    found: &Termination,
    detail: Detail,
) -> Outcome {
    let mut findings: Vec<_> =
        found.loops.iter().filter_map(|found| describe_loop(program, members, found)).collect();
    findings.extend(
        found
            .unresolved
            .iter()
            .filter_map(|unresolved| describe_unknown(program, members, unresolved)),
    );
    let proof = found.proof.as_ref().map(|proof| Proof {
        reason: argument::integer_reason(program, proof).unwrap_or_else(|| reason(proof)),
        is_trivial: false,
    });
    let argument = match (&found.proof, detail) {
        (Some(proof), Detail::Full) => argument::termination(program, proof),
        _ => Vec::new(),
    };
    Outcome { proof, findings, argument, ..Outcome::default() }
}

fn reason(proof: &TerminationProof) -> String {
    let (mut shrinking, mut orders) = (Vec::new(), BTreeSet::new());
    let (mut has_size_change, mut has_transformation) = (false, false);
    for method in &proof.methods {
        match method {
            Method::Graph | Method::Innermost | Method::Integers(_) => {}
            Method::Subterm { arguments } => shrinking.extend(arguments.values().copied()),
            Method::SizeChange { .. } => has_size_change = true,
            Method::Transform(..) => has_transformation = true,
            Method::Reduction(order) => orders.extend([argument::order_name(order)]),
            Method::BoundedIncrease(_) => return "it counts towards a bound that it tests".into(),
        }
    }
    if !orders.is_empty() {
        let orders = Vec::from_iter(orders).join(" and ");
        return format!("a measure of its arguments gets smaller as it recurses, by {orders}");
    }
    if has_size_change || (has_transformation && !shrinking.is_empty()) {
        return "each chain of recursive calls keeps making some argument smaller".into();
    }
    let mut seen = BTreeSet::new();
    shrinking.retain(|&argument| seen.insert(argument));
    match (proof.group.len(), &shrinking[..]) {
        _ if proof.methods.is_empty() => "it is not recursive".into(),
        (_, []) => "no recursive call can lead back to itself".into(),
        (1, &[argument]) => {
            format!("its {} argument gets smaller as it recurses", ordinal(argument))
        }
        (1, &[first, second]) => {
            format!(
                "as it recurses, its {} argument gets smaller, or else its {} does",
                ordinal(first),
                ordinal(second)
            )
        }
        _ => "an argument gets smaller on each round of its recursive calls".into(),
    }
}

fn describe_unknown(
    program: &Program,
    members: &[SymbolId],
    unresolved: &Unresolved,
) -> Option<Finding> {
    let Unresolved { pairs, lacks_example } = unresolved;
    let place = |pair: &DependencyPair| {
        let rule = program.system.rule(pair.rule);
        let in_guard = rule.guard.and_then(|guard| program.terms.position_of(guard, pair.call));
        let is_in_guard = in_guard.is_some();
        let position = in_guard.or_else(|| program.terms.position_of(rule.right, pair.call));
        Place::call(program, pair.rule, is_in_guard, position.unwrap_or_default())
    };
    let pairs: Vec<_> =
        pairs.iter().copied().filter(|pair| is_to_blame(program, members, pair.rule)).collect();
    let culprit = pairs.iter().rev().max_by_key(|pair| growth(program, pair.rule, pair.call))?;
    let functions: BTreeSet<_> = pairs
        .iter()
        .map(|pair| Place::left(program, pair.rule, Position::new()).function)
        .collect();
    let names = quoted_list(functions.iter().map(|function| &function.name), 3);
    let message = format!(
        "it is not known whether {names} always {}",
        if functions.len() == 1 { "ends" } else { "end" }
    );
    let mut diagnostic = Diagnostic::new(Code::TerminationUnknown, place(culprit), message)
        .label("this call was not shown to get smaller")
        .note(match lacks_example {
            true => "These calls can repeat, but no well-sorted values were found that start them.",
            false => "No measure of the arguments was found that gets smaller on every round, and a search found no loop. The function may well be right.",
        })
        ;
    let is_arithmetic =
        |term| program.system.operator(&program.terms, term).is_some_and(Operator::gives_integer);
    diagnostic = match program.terms.subterms(culprit.call).into_iter().any(is_arithmetic) {
        true => diagnostic.help("if you can, let a guard bound a number that moves towards that bound on every call, as in `when $n > 0` with `$n - 1`"),
        false => diagnostic.help(advice(program, culprit)),
    };
    for pair in pairs.iter().filter(|&pair| pair != culprit).take(SHOWN_CALLS) {
        diagnostic = diagnostic.related(place(pair), "this call is in the same cycle");
    }
    Some(Finding { functions: functions.into_iter().collect(), ..Finding::new(diagnostic) })
}

/// What would let a proof go through, by what stands in the way in this call.
fn advice(program: &Program, pair: &DependencyPair) -> String {
    let Program { system, terms } = program;
    let inner_symbols = terms.occurrences(pair.call).skip(1).filter_map(|term| terms.symbol(term));
    let mut helpers = inner_symbols
        .filter(|&symbol| system.is_defined(symbol) && system.symbol(symbol).operator().is_none());
    let is_own = |symbol| terms.symbol(pair.call) == Some(symbol);
    match helpers.next() {
        Some(helper) if is_own(helper) => "the call is nested in itself; an extra argument that counts down would show that it ends".into(),
        Some(helper) => format!(
            "it would have to be known that `{}` gives something smaller here; if you can, match on the argument and recurse on a part of the pattern",
            system.symbol(helper).name
        ),
        None => "if you can, recurse on a part of the pattern, such as `$n` in `succ($n)`, or add an argument that counts down".into(),
    }
}
