//! Runs that never end, in a learner's words.

mod growth;

use std::collections::BTreeSet;

use prover::evidence::{Checker, Loop};
use rewriting::{Position, Program, RuleId, SymbolId, TermId};

use self::growth::{Forms, forms};
use super::finding::{Run, is_written, show, show_whole};
use super::{Finding, Place};
use crate::diagnostic::Remedy;
use crate::exploring::witness_start;
use crate::{Code, Diagnostic, Evidence};

/// A step of a loop from one call to the next.
struct Hop {
    rule: RuleId,
    is_in_guard: bool,
    /// Where the next call is, on the rule's right side or in its guard.
    position: Position,
    call: TermId,
}

pub fn is_to_blame(program: &Program, members: &[SymbolId], rule: RuleId) -> bool {
    let function = program.terms.symbol(program.system.rule(rule).left);
    is_written(program, rule) && function.is_some_and(|function| members.contains(&function))
}

pub fn describe_loop(program: &mut Program, members: &[SymbolId], found: &Loop) -> Option<Finding> {
    let followed =
        Checker::new(&program.system, &mut program.terms).follow(found.example, &found.moves);
    let (visits, recurs_at) = followed.expect("the checker has accepted these moves");
    let run = Run { start: found.example, visits, names: &[] };
    let hops = hops(program, found);
    let growth = |hop: &&Hop| growth(program, hop.rule, hop.call);
    let own = hops.iter().filter(|hop| is_to_blame(program, members, hop.rule));
    let culprit = own.rev().max_by_key(growth)?;
    let place = Place::left(program, culprit.rule, Position::new());
    let name = place.function.name.clone();

    let is_same_call = program.terms.at(run.end(), &recurs_at) == Some(found.example);
    let consequence = match (hops.len(), is_same_call) {
        _ if found.growth.is_some() => "… leads to this one, and so on with ever larger arguments",
        (1, true) if run.visits.len() == 1 => "… leads to the same call",
        (1, _) => "… leads to a call that this case fits again",
        _ => "… leads to this one, and from there back to itself",
    };
    let mut diagnostic =
        Diagnostic::new(Code::NonTermination, place, format!("`{name}` can run forever"))
            .label("this call …")
            .related(Place::call(program, culprit.rule, culprit.is_in_guard, culprit.position.clone()), consequence)
            .note(format!("For example: {} → …", run.arrows(program)))
            .help(match smaller_call(program, culprit).filter(|_| hops.len() == 1) {
                Some(call) => format!("make an argument smaller, as in `{call}`"),
                None => {
                    "make an argument smaller on each round or, if the loop is meant, put `// allow: non-termination` above the function"
                        .into()
                }
            });
    if hops.iter().any(|hop| hop.is_in_guard) {
        diagnostic = diagnostic.note(
            "At `⇝` a guard must be computed before its case can apply, and that never ends.",
        );
    }
    diagnostic = diagnostic.remedy(Remedy::GuardBranches);
    let mut listed = BTreeSet::from([culprit.rule]);
    for hop in hops.iter().filter(|hop| listed.insert(hop.rule)) {
        diagnostic = diagnostic.related(
            Place::left(program, hop.rule, Position::new()),
            "this case is part of the loop",
        );
    }
    let (start, steps) = (show_whole(program, found.example, &[]), run.evidence(program));
    match found.growth.as_ref().map(|growth| forms(program, growth)) {
        None => diagnostic.evidence = Some(Evidence::Loop { start, steps, recurs_at }),
        Some(Forms { family, next }) => {
            diagnostic = diagnostic.note(format!(
                "It never stops: each call of the form `{family}` leads to `{next}`, which has that form again. Here `^n` means “n times over”, for any n."
            ));
            diagnostic.evidence = Some(Evidence::Growth { start, steps, family, next });
        }
    }
    diagnostic.witness_start = Some(witness_start(program, found.example, &[]));
    let function = |hop: &Hop| Place::left(program, hop.rule, Position::new()).function;
    let loop_path = hops.iter().chain(&hops[..1]).map(function).collect();
    Some(Finding { loop_path, ..Finding::new(diagnostic) })
}

fn hops(program: &Program, found: &Loop) -> Vec<Hop> {
    let hop = |(rule, is_in_guard, position): (RuleId, bool, &Position)| {
        let case = program.system.rule(rule);
        let call =
            program.terms.at(if is_in_guard { case.guard? } else { case.right }, position)?;
        Some(Hop { rule, is_in_guard, position: position.clone(), call })
    };
    found.calls().filter(|&(rule, ..)| is_written(program, rule)).filter_map(hop).collect()
}

/// The call that grows most is the likeliest mistake.
pub fn growth(program: &Program, rule: RuleId, call: TermId) -> isize {
    program.terms.size(call) as isize - program.terms.size(program.system.rule(rule).left) as isize
}

/// The call, with an argument that it passes on unchanged replaced by a part of the same sort.
fn smaller_call(program: &mut Program, hop: &Hop) -> Option<String> {
    let Program { system, terms } = program;
    let rule =
        Some(system.rule(hop.rule)).filter(|rule| terms.head(rule.left) == terms.head(hop.call))?;
    let given = terms.arguments(rule.left).iter().zip(terms.arguments(hop.call));
    let (index, part) = given.enumerate().filter(|(_, (before, after))| before == after).find_map(
        |(index, (&pattern, _))| {
            let constructor = terms.symbol(pattern).filter(|&symbol| !system.is_defined(symbol))?;
            let parts = terms.arguments(pattern);
            let place = match &system.entry(constructor).signature {
                Some(signature) => {
                    signature.arguments.iter().position(|sort| *sort == signature.result)?
                }
                None => parts.len().checked_sub(1)?,
            };
            Some((index, parts[place]))
        },
    )?;
    let (call, names) = (terms.replace(hop.call, &[index], part), rule.variable_names.clone());
    Some(show(program, call, &names))
}
