//! Assertions as part of an evaluation, and what is said when one fails.

use engine::{Assertion, Failure, Fault, Limits, Tuning};
use rewriting::{Cancellation, Name};
use syntax::{Declaration, Span};

use crate::assertions::{assertions, parts};
use crate::evaluation::{KnownBlockers, blocking_symbol, prepared_starts, starts};
use crate::slice::Slice;
use crate::sorts::check;
use crate::source::{Document, Item, layout, parse};
use crate::wording::excerpt;
use crate::{Code, Db, Diagnostic, Evaluation, View};

/// The steps that a file's terms share while someone types, and the fewest that one of them gets.
const SHARED_STEPS: u64 = 100_000;
const LEAST_STEPS: u64 = 500;
const MEMORY: usize = 64 << 20;

/// What a message quotes of an assertion.
#[derive(Debug, PartialEq, Eq)]
pub struct Wording {
    /// Among the file's [`assertions`].
    index: usize,
    result: String,
    condition: String,
    variable_names: Vec<Name>,
}

/// All but those that use a declaration with an error.
pub fn add_assertions(
    db: &dyn Db,
    document: Document,
    slice: &mut Slice,
) -> (Vec<Assertion>, Vec<Wording>) {
    let mut known = KnownBlockers::default();
    let add = |(index, &item): (usize, &Item)| {
        let (lowered, parts) = (check(db, item).lowered.as_ref()?, parts(db, item)?);
        let Declaration::Assertion(written) = parse(db, item) else { return None };
        blocking_symbol(db, document, lowered, &mut known).is_none().then_some(())?;
        let assertion = Assertion {
            pattern: slice.term(parts.pattern),
            result: parts.result.map(|own| slice.term(own)),
            precondition: parts.precondition.map(|own| slice.term(own)),
            condition: parts.condition.map(|own| slice.term(own)),
        };
        let [result, condition] = [&written.result, &written.condition]
            .map(|term| term.as_ref().map(|own| excerpt(own, 0)).unwrap_or_default());
        Some((
            assertion,
            Wording { index, result, condition, variable_names: lowered.variable_names.clone() },
        ))
    };
    assertions(db, document).iter().enumerate().filter_map(add).unzip()
}

impl Evaluation {
    /// A clause that says what went wrong.
    pub fn describe(&self, failure: &Failure) -> String {
        let Wording { result: pattern, condition, .. } = &self.wordings[failure.assertion];
        let subject = match &failure.result {
            Some(result) => format!("`{}` gives `{result}`, which", failure.subject),
            None => format!("`{}`", failure.subject),
        };
        match failure.fault {
            Fault::Mismatch => format!("{subject} does not match `{pattern}`"),
            Fault::False | Fault::Stuck(_) => format!("{subject} does not satisfy `{condition}`"),
        }
    }

    /// Sentences that go with [`Self::describe`].
    pub fn explain(&self, failure: &Failure) -> Vec<String> {
        let names = &self.wordings[failure.assertion].variable_names;
        let values: Vec<_> = names
            .iter()
            .zip(&failure.variables)
            .map(|(name, value)| format!("`${name} = {value}`"))
            .collect();
        let mut notes = Vec::from_iter(
            (!values.is_empty()).then(|| format!("It matches with {}.", values.join(", "))),
        );
        if let Fault::Stuck(condition) = &failure.fault {
            notes.push(format!("The condition gets stuck at `{condition}`, which is not `true`."));
        }
        notes
    }
}

impl View<'_> {
    /// For a failure of `evaluation`, which this view gave. `start` is where its term is written.
    pub fn failed_assertion(
        self,
        evaluation: &Evaluation,
        failure: &Failure,
        start: Option<Span>,
    ) -> Diagnostic {
        let Self { db, document } = self;
        let item = assertions(db, document)[evaluation.wordings[failure.assertion].index];
        let message = format!("an assertion fails: {}", evaluation.describe(failure));
        let error = Diagnostic::new(
            Code::FailedAssertion,
            layout(db, document).span(item),
            message,
        )
        .label("this does not hold")
        .help("`funblocks slice` shows the steps and the data that led to this, and so does Debug");
        let error = Diagnostic { notes: evaluation.explain(failure), ..error };
        start.into_iter().fold(error, |error, start| error.related(start, "when this is evaluated"))
    }
}

/// For each assertion, the first failure that the file's terms show within their budget.
pub fn failed_assertions(db: &dyn Db, document: Document) -> Vec<(Item<'_>, Diagnostic)> {
    if assertions(db, document).is_empty() {
        return Vec::new();
    }
    let (view, evaluations) = (View { db, document }, prepared_starts(db, document));
    let report = |(start, failure): &(usize, Failure)| {
        let (evaluation, span) = (
            evaluations[*start].as_ref()?,
            layout(db, document).span(starts(db, document)[*start]),
        );
        let item = assertions(db, document)[evaluation.wordings[failure.assertion].index];
        Some((item, view.failed_assertion(evaluation, failure, Some(span))))
    };
    failures(db, document).iter().filter_map(report).collect()
}

/// Each with the index of its term. Nothing here has a position, so moving text runs nothing again.
#[salsa::tracked(returns(deref))]
fn failures(db: &dyn Db, document: Document) -> Vec<(usize, Failure)> {
    let evaluations = prepared_starts(db, document).iter().enumerate();
    let watched: Vec<_> = evaluations
        .filter_map(|(index, own)| {
            Some((index, own.as_ref().filter(|own| own.runnable.watches(own.start))?))
        })
        .take((SHARED_STEPS / LEAST_STEPS) as usize)
        .collect();
    let limits = Limits { steps: Some(SHARED_STEPS / watched.len().max(1) as u64), memory: MEMORY };
    let mut found: Vec<(usize, Failure)> = Vec::new();
    for (index, evaluation) in watched {
        let mut session = evaluation.session(limits, Tuning::default(), &Cancellation::default());
        let _ = evaluation.run(&mut session);
        let is_new = |new: &&Failure| found.iter().all(|(_, old)| old.assertion != new.assertion);
        found.extend(session.failure().filter(is_new).map(|failure| (index, failure.clone())));
    }
    found
}
