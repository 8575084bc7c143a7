//! Missing cases, in a learner's words.

use prover::coverage::{Coverage, Gap};
use rewriting::{Name, Program, SymbolId};
use rustc_hash::FxHashMap;

use super::finding::show_whole;
use super::job::Proof;
use super::{Finding, Outcome, Part, Place};
use crate::wording::quoted_list;
use crate::{Code, Diagnostic, Evidence};

/// The first line names this many calls, and a note has the rest.
const SHOWN_GAPS: usize = 3;

pub fn describe(program: &Program, function: SymbolId, found: &Coverage) -> Outcome {
    let proof = found.proof.as_ref().map(|_| Proof {
        reason: "some case fits each call on the declared constructors".into(),
        is_trivial: false,
    });
    let mut outcome = Outcome { proof, ..Outcome::default() };
    let patterns: Vec<_> = found
        .gaps
        .iter()
        .map(|gap| show_whole(program, gap.pattern, &variable_names(program, gap)))
        .collect();
    let examples: Vec<_> =
        found.gaps.iter().map(|gap| show_whole(program, gap.example.call, &[])).collect();
    let Some((pattern, example)) = patterns.first().zip(examples.first()) else { return outcome };

    let function = program.system.symbol(function).clone();
    let has_sample = found.gaps.iter().any(|gap| gap.is_sample);
    let is_all_shown = patterns.len() <= SHOWN_GAPS && !found.may_have_more_gaps && !has_sample;
    let listed = quoted_list(patterns.iter().take(SHOWN_GAPS), SHOWN_GAPS);
    let message = format!(
        "`{}` has no case for {listed}{}",
        function.name,
        if is_all_shown { "" } else { ", among others" }
    );
    let mut diagnostic =
        Diagnostic::new(Code::MissingCase, Place { function, part: Part::Heading }, message)
            .note(format!("For example, no step rewrites `{example}`, so it stays as it is."))
            .help(match found.gaps[0].is_sample {
                true => "add cases for the calls that are left".into(),
                false => format!("add `case {pattern} => …`"),
            });
    if patterns.len() > SHOWN_GAPS {
        diagnostic =
            diagnostic.note(format!("Also missing: {}.", patterns[SHOWN_GAPS..].join(", ")));
    }
    diagnostic.evidence = Some(Evidence::MissingCalls { patterns, examples });
    outcome.findings.push(Finding::new(diagnostic));
    outcome
}

/// Each variable is named after its sort: `$n` for a `Nat`, then `$n2`.
fn variable_names(program: &Program, gap: &Gap) -> Vec<Name> {
    let mut names = vec![Name::default(); program.terms.variable_bound(gap.pattern) as usize];
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for variable in program.terms.variables(gap.pattern) {
        let sort = gap.variable_sorts.get(&variable).and_then(|sort| sort.name());
        let initial = sort
            .and_then(|sort| sort.as_str().chars().next())
            .filter(|initial| initial.is_alphabetic());
        let stem: String = initial.unwrap_or('x').to_lowercase().collect();
        let number = uses.entry(stem.clone()).and_modify(|number| *number += 1).or_insert(1);
        names[variable.index()] =
            if *number == 1 { stem.into() } else { format!("{stem}{number}").into() };
    }
    names
}
