//! Missing cases, in a learner's words.

use prover::coverage::{Coverage, Gap, Range};
use rewriting::{Name, Printer, Program, Sort, SortName, SymbolId};

use super::finding::{show, show_whole};
use super::job::Proof;
use super::{Finding, Outcome, Part, Place};
use crate::diagnostic::Remedy;
use crate::wording::{FreshNames, quoted_list, written_case};
use crate::{Code, Diagnostic, Evidence};

/// The first line names this many calls, and a note so many more.
const SHOWN_GAPS: usize = 3;
const NOTED_GAPS: usize = 9;

pub fn describe(program: &Program, function: SymbolId, found: &Coverage) -> Outcome {
    let has_guard = program
        .system
        .rules_for(function)
        .iter()
        .any(|&rule| program.system.rule(rule).guard.is_some());
    let proviso = if has_guard { ", if what the guards test has a value" } else { "" };
    let proof = found.proof.as_ref().map(|_| Proof {
        reason: format!("some case fits each call on the declared constructors{proviso}"),
        is_trivial: false,
    });
    let mut outcome = Outcome { proof, ..Outcome::default() };
    let names: Vec<_> = found.gaps.iter().map(|gap| variable_names(program, gap)).collect();
    let patterns: Vec<_> = found
        .gaps
        .iter()
        .zip(&names)
        .map(|(gap, names)| show_whole(program, gap.pattern, names))
        .collect();
    let examples: Vec<_> =
        found.gaps.iter().map(|gap| show_whole(program, gap.example.call, &[])).collect();
    let Some((pattern, example)) = patterns.first().zip(examples.first()) else { return outcome };

    let function = program.system.symbol(function).clone();
    let has_sample = found.gaps.iter().any(|gap| gap.is_sample);
    let is_all_shown =
        patterns.len() <= SHOWN_GAPS && !found.may_have_more_gaps && (!has_sample || has_guard);
    // Guards may leave out just one call, so there "among others" could be untrue.
    let listed = quoted_list(patterns.iter().take(SHOWN_GAPS), SHOWN_GAPS);
    let message = format!(
        "`{}` has no case for {listed}{}",
        function.name,
        if is_all_shown { "" } else { ", among others" }
    );
    let mut diagnostic =
        Diagnostic::new(Code::MissingCase, Place { function, part: Part::Heading }, message)
            .note(format!("For example, no step rewrites `{example}`, so it stays as it is."))
            .help(match (found.gaps[0].is_sample, found.gaps[0].range) {
                (_, Some(Range { pattern, guard })) => {
                    let show = |term| show(program, term, &names[0]);
                    format!(
                        "add `{}`",
                        written_case(&show(pattern), "…", guard.map(show).as_deref())
                    )
                }
                (true, _) if has_guard => {
                    "add a case with the opposite guard, or widen a guard".into()
                }
                (true, _) => "add cases for the calls that are left".into(),
                (false, _) => format!("add `case {pattern} => …`"),
            });
    if patterns.len() > SHOWN_GAPS {
        diagnostic = diagnostic
            .note(format!("Also missing: {}.", quoted_list(&patterns[SHOWN_GAPS..], NOTED_GAPS)));
    }
    let case = |(gap, names): (&Gap, &Vec<Name>)| {
        let written = |term| {
            Printer::new(&program.system, &program.terms, term).with_names(names).to_string()
        };
        match gap.range {
            Some(range) => Some((written(range.pattern), range.guard.map(written))),
            None => (!gap.is_sample).then(|| (written(gap.pattern), None)),
        }
    };
    let cases: Vec<_> = found.gaps.iter().zip(&names).filter_map(case).collect();
    let is_all = !found.is_partly_described && !found.may_have_more_gaps;
    diagnostic = diagnostic.remedy((!cases.is_empty()).then_some(Remedy::AddCases(cases, is_all)));
    diagnostic.evidence = Some(Evidence::MissingCalls { patterns, examples });
    outcome.findings.push(Finding::new(diagnostic));
    outcome
}

fn variable_names(program: &Program, gap: &Gap) -> Vec<Name> {
    let pattern = gap.range.map_or(gap.pattern, |range| range.pattern);
    let mut names = vec![Name::default(); program.terms.variable_bound(pattern) as usize];
    let mut fresh = FreshNames::default();
    for variable in program.terms.variables(pattern) {
        let sort = gap.variable_sorts.get(&variable);
        let is_number = gap.range.is_some() && sort.and_then(Sort::name) == Some(&SortName::Int);
        names[variable.index()] = if is_number { fresh.like("n") } else { fresh.for_sort(sort) };
    }
    names
}
