//! A run or a slice, for programs. `docs/command-line.md` describes the format.

use std::fmt::Display;
use std::io::{self, Write};

use analysis::{Ending, Limits, RunStep};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::Listing;
use crate::cli::json::Range;
use crate::evaluating::describe_stop;

#[derive(Serialize)]
struct JsonRun<Steps> {
    start: String,
    steps: Steps,
    end: String,
    ending: &'static str,
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slice: Option<Share>,
}

#[derive(Serialize)]
struct JsonStep<'a, Bindings> {
    number: Option<usize>,
    guard_depth: usize,
    case: Option<&'a Range>,
    operator: Option<&'static str>,
    position: Option<Vec<usize>>,
    state: String,
    call: String,
    gives: String,
    bindings: Bindings,
}

#[derive(Serialize)]
struct Share {
    steps_kept: usize,
    steps: usize,
    start_symbols_kept: usize,
    start_symbols: usize,
}

/// Makes its items as they are written, since there may be millions.
struct Sequence<F>(F);

/// In their own order.
struct Entries<'a, T>(Vec<(&'a str, T)>);

pub fn write(listing: &Listing, limits: Limits, out: impl Write) -> io::Result<()> {
    let Listing { run, slice, debuggee, subject, end, width, .. } = listing;
    let cases: FxHashMap<_, _> = debuggee
        .cases()
        .map(|(rule, site)| (rule, Range::new(subject.view.input(), site.span)))
        .collect();
    let shown = |term| run.display_sliced(term, listing.binding_width(), slice.as_ref());
    let state = |time| {
        run.display_sliced(run.state(time), listing.state_width(), slice.as_ref()).to_string()
    };
    let step = |step: RunStep<'_>| {
        let (window, case) = (step.window(), step.rule().and_then(|rule| cases.get(&rule)));
        let bindings = if case.is_some() { run.step(step.index()).bindings() } else { Vec::new() };
        JsonStep {
            number: step.number(),
            guard_depth: step.guard_depth(),
            case,
            operator: step.operator().map(|own| own.spelling()),
            position: window.position(),
            state: window.display(*width, ["", ""], slice.as_ref()).to_string(),
            call: shown(step.call()).to_string(),
            gives: shown(step.result()).to_string(),
            bindings: Entries(bindings.iter().map(|own| (own.name, shown(own.term))).collect()),
        }
    };
    let (ending, message) = match listing.ending() {
        None => ("step", None),
        Some(Ending::Result) => ("result", None),
        Some(&Ending::Stopped(stop)) => ("limit", Some(describe_stop(stop, limits))),
        Some(Ending::Failed(failure)) => {
            ("failed-assertion", Some(debuggee.evaluation.describe(failure)))
        }
    };
    let share = slice.as_ref().map(|slice| {
        let (start_symbols_kept, start_symbols) = slice.share_of_start(run);
        Share {
            steps_kept: listing.steps().count(),
            steps: *end,
            start_symbols_kept,
            start_symbols,
        }
    });
    let steps = Sequence(|| listing.steps().map(step));
    Ok(serde_json::to_writer(
        out,
        &JsonRun { start: state(0), steps, end: state(*end), ending, message, slice: share },
    )?)
}

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Sequence<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl<T: Display> Serialize for Entries<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, term)| (name, term.to_string())))
    }
}
