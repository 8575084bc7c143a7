//! A run or a slice, for people.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use analysis::{Ending, Marks, RuleId, RunSlice, RunStep};
use rustc_hash::FxHashMap;

use super::Listing;
use crate::cli::output;
use crate::evaluating::excerpt_of_width;

const CASE_CHARS: usize = 200;
const PLAIN_MARKS: Marks = ["«", "»"];
const COLOURED_MARKS: Marks = ["\x1b[1;33m«", "»\x1b[0m"];
/// Guards within guards are indented up to this much.
const INDENTATION: &str = "                                        ";

pub struct Text<'a> {
    listing: &'a Listing<'a>,
    /// For each case, its line and its text.
    cases: FxHashMap<RuleId, [String; 2]>,
    marks: Marks,
}

impl<'a> Text<'a> {
    pub fn new(listing: &'a Listing<'a>) -> Self {
        let input = listing.subject.view.input();
        let cases = listing.debuggee.cases().map(|(rule, site)| {
            (
                rule,
                [
                    input.describe_line(site.span.start),
                    excerpt_of_width(input, site.span, CASE_CHARS),
                ],
            )
        });
        Self {
            listing,
            cases: cases.collect(),
            marks: if output::has_colours() { COLOURED_MARKS } else { PLAIN_MARKS },
        }
    }

    fn step(&self, step: RunStep, out: &mut Formatter) -> fmt::Result {
        let Listing { run, width, slice, .. } = self.listing;
        let indentation = &INDENTATION[..(4 * step.guard_depth()).min(INDENTATION.len())];
        let case = |rule: Option<RuleId>| self.cases.get(&rule?);
        match (step.number(), case(step.guarded_rule())) {
            (Some(number), _) => write!(out, "Step {number}, ")?,
            (None, Some([line, _])) => write!(out, "{indentation}In the guard on {line}, ")?,
            (None, None) => write!(out, "{indentation}In a guard, ")?,
        }
        match (case(step.rule()), step.operator()) {
            (Some([line, text]), _) => writeln!(out, "{line}: {text}")?,
            (None, Some(operator)) if step.rule().is_none() => {
                writeln!(out, "the operator {}", operator.spelling())?
            }
            (None, _) => writeln!(out, "a function value is applied")?,
        }
        writeln!(
            out,
            "{indentation}  {}",
            step.window().display(*width, self.marks, slice.as_ref())
        )?;
        let shown = |term| run.display_sliced(term, self.listing.binding_width(), slice.as_ref());
        let bindings = if case(step.rule()).is_some() { step.bindings() } else { Vec::new() };
        for (index, binding) in bindings.iter().enumerate() {
            let [indentation, joint] = if index == 0 { [indentation, "  with"] } else { ["", ","] };
            write!(out, "{indentation}{joint} ${} = {}", binding.name, shown(binding.term))?;
        }
        out.write_str(if bindings.is_empty() { "" } else { "\n" })?;
        // No later state shows what a guard comes to.
        if step.number().is_none() {
            writeln!(out, "{indentation}  gives {}", shown(step.result()))?;
        }
        Ok(())
    }

    fn ending(&self, out: &mut Formatter) -> fmt::Result {
        let Listing { run, width, slice, end, debuggee, .. } = self.listing;
        let state = run.display_sliced(run.state(*end), self.listing.state_width(), slice.as_ref());
        match (self.listing.ending(), run.failure_window()) {
            (Some(Ending::Result), _) => writeln!(out, "Result: {state}"),
            (Some(Ending::Failed(failure)), Some(window)) => {
                writeln!(out, "Reached: {}", window.display(*width, self.marks, slice.as_ref()))?;
                writeln!(out, "An assertion fails: {}.", debuggee.evaluation.describe(failure))
            }
            _ => writeln!(out, "Reached: {state}"),
        }
    }

    fn summary(&self, slice: &RunSlice, out: &mut Formatter) -> fmt::Result {
        let Listing { run, end, debuggee, .. } = self.listing;
        let (kept, (shown, symbols)) = (self.listing.steps().count(), slice.share_of_start(run));
        let cut = |kept: usize, all: usize| 100 * (all - kept) / all.max(1);
        writeln!(
            out,
            "\nSteps kept, with those in guards: {kept} of {end} ({}% cut).",
            cut(kept, *end)
        )?;
        writeln!(
            out,
            "Symbols kept of the start: {shown} of {symbols} ({}% cut).",
            cut(shown, symbols)
        )?;
        let rules: BTreeSet<_> = self.listing.steps().filter_map(RunStep::rule).collect();
        let involved: BTreeSet<_> = rules
            .into_iter()
            .filter_map(|rule| Some((debuggee.case(rule)?.span, &self.cases[&rule])))
            .collect();
        out.write_str(if involved.is_empty() { "" } else { "The cases involved:\n" })?;
        involved.iter().try_for_each(|(_, [line, text])| writeln!(out, "  {line}: {text}"))
    }
}

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Listing { run, slice, .. } = self.listing;
        writeln!(
            out,
            "Start: {}",
            run.display_sliced(run.state(0), self.listing.state_width(), slice.as_ref())
        )?;
        self.listing.steps().try_for_each(|step| self.step(step, out))?;
        self.ending(out)?;
        slice.iter().try_for_each(|slice| self.summary(slice, out))
    }
}
