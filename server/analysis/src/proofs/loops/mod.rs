//! Runs that never end, in a learner's words.

mod growth;
mod recurrence;

use std::collections::BTreeSet;

use prover::evidence::{Checker, Move};
use prover::termination::Endless;
use rewriting::{Position, Program, RuleId, SymbolId, TermId};

use self::growth::{Forms, forms};
use self::recurrence::Wording;
use super::finding::{Run, SHOWN_STEPS, is_written, show, show_whole};
use super::{Finding, Place};
use crate::diagnostic::Remedy;
use crate::exploring::witness_start;
use crate::{Code, Diagnostic, Evidence};

/// Of a run on integers, if they are short.
const SHOWN_ROUNDS: usize = 2;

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

pub fn describe_loop(
    program: &mut Program,
    members: &[SymbolId],
    found: &Endless,
) -> Option<Finding> {
    let (run, recurs_at) = example(program, found);
    let hops = hops(program, found);
    let growth = |hop: &&Hop| growth(program, hop.rule, hop.call);
    let own = hops.iter().filter(|hop| is_to_blame(program, members, hop.rule));
    let culprit = own.rev().max_by_key(growth)?;
    let place = Place::left(program, culprit.rule, Position::new());
    let name = place.function.name.clone();

    let is_same_call = program.terms.at(run.end(), &recurs_at) == Some(run.start);
    let consequence = match (found, hops.len(), is_same_call) {
        (Endless::Loop(found), ..) if found.growth.is_some() => {
            "… leads to this one, and so on with ever larger arguments"
        }
        (_, 1, true) if run.visits.len() == 1 => "… leads to the same call",
        (_, 1, _) => "… leads to a call that this case fits again",
        (Endless::Recurrence(_), ..) => "… leads to this one, and from there to another such call",
        (Endless::Loop(_), ..) => "… leads to this one, and from there back to itself",
    };
    let help = match (found, smaller_call(program, culprit).filter(|_| hops.len() == 1)) {
        (_, Some(call)) => format!("make an argument smaller, as in `{call}`"),
        (Endless::Recurrence(_), None) => recurrence::advice(program, culprit.rule).into(),
        (Endless::Loop(_), None) => {
            "make an argument smaller on each round or, if the loop is meant, put `// allow: non-termination` above the function"
                .into()
        }
    };
    let call = Place::call(program, culprit.rule, culprit.is_in_guard, culprit.position.clone());
    let mut diagnostic =
        Diagnostic::new(Code::NonTermination, place, format!("`{name}` can run forever"))
            .label("this call …")
            .related(call, consequence)
            .note(format!("For example: {} → …", run.arrows(program)))
            .help(help);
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
    let (start, steps) = (show_whole(program, run.start, &[]), run.evidence(program));
    let evidence = match found {
        Endless::Loop(found) => match found.growth.as_ref().map(|growth| forms(program, growth)) {
            None => Evidence::Loop { start, steps, recurs_at },
            Some(Forms { family, next }) => {
                diagnostic = diagnostic.note(format!(
                    "It never stops: each call of the form `{family}` leads to `{next}`, which has that form again. Here `^n` means “n times over”, for any n."
                ));
                Evidence::Growth { start, steps, family, next }
            }
        },
        Endless::Recurrence(found) => {
            let wording = Wording::new(program, found);
            diagnostic = diagnostic.note(wording.reason());
            let Wording { family, condition } = wording;
            Evidence::Recurrence { start, steps, recurs_at, family, condition }
        }
    };
    diagnostic.evidence = Some(evidence);
    diagnostic.witness_start = Some(witness_start(program, run.start, &[]));
    let function = |hop: &Hop| Place::left(program, hop.rule, Position::new()).function;
    let loop_path = hops.iter().chain(&hops[..1]).map(function).collect();
    Some(Finding { loop_path, ..Finding::new(diagnostic) })
}

/// How the run begins, and where in its last term it goes on.
fn example(program: &mut Program, found: &Endless) -> (Run<'static>, Position) {
    let follow = |program: &mut Program, start, moves: &[Move]| {
        let followed = Checker::new(&program.system, &mut program.terms).follow(start, moves);
        followed.map(|(visits, focus)| (Run { start, visits, names: &[] }, focus))
    };
    match found {
        Endless::Loop(found) => follow(program, found.example, &found.moves).ok(),
        // Single steps are not taken on very long numerals, so fewer rounds may have to do.
        Endless::Recurrence(found) => (0..=SHOWN_ROUNDS).rev().find_map(|count| {
            let (start, moves) = found.first_rounds(program, count);
            let (run, focus) = follow(program, start, &moves).ok()?;
            (count <= 1 || run.visits.len() <= SHOWN_STEPS).then_some((run, focus))
        }),
    }
    .expect("the checker has accepted these moves")
}

fn hops(program: &Program, found: &Endless) -> Vec<Hop> {
    let mut calls: Vec<_> = match found {
        Endless::Loop(found) => found
            .calls()
            .map(|(rule, is_in_guard, call)| (rule, (is_in_guard, call.clone())))
            .collect(),
        Endless::Recurrence(found) => found
            .calls()
            .filter_map(|pair| Some((pair.rule, pair.place(&program.system, &program.terms)?)))
            .collect(),
    };
    if matches!(found, Endless::Recurrence(_)) {
        calls.dedup();
    }
    let hop = |(rule, (is_in_guard, position)): (RuleId, (bool, Position))| {
        let case = program.system.rule(rule);
        let call =
            program.terms.at(if is_in_guard { case.guard? } else { case.right }, &position)?;
        Some(Hop { rule, is_in_guard, position, call })
    };
    calls.into_iter().filter(|&(rule, _)| is_written(program, rule)).filter_map(hop).collect()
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
