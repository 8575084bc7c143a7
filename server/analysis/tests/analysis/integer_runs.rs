//! Termination verdicts on random programs on integers, held against their runs on small inputs.

use std::collections::{BTreeMap, BTreeSet};

use funblocks_analysis::{AllowComments, Evidence, PROVER_STACK_BYTES};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::extended_naive::{Case, Program, is_lazy, operand_variables};
use crate::integer_programs::{Sample, THEMES, sample};
use crate::naive::{Bindings, Term};
use crate::{open, seeded};

/// A run with more calls than this in progress is taken to be endless.
const MAX_DEPTH: usize = 600;
/// The same, for a run whose numbers get too large to compute with.
const MAX_DEPTH_AT_OVERFLOW: usize = 30;
/// For the calls of one function together, in nodes visited.
const FUEL: usize = 400_000;

#[test]
fn verdicts_on_integers_agree_with_runs() {
    let thread = std::thread::Builder::new().stack_size(4 * PROVER_STACK_BYTES);
    thread.spawn(check_samples).unwrap().join().unwrap();
}

fn check_samples() {
    let mut runner = TestRunner::new(seeded(170));
    let count = runner.config().cases as usize;
    let (mut proved, mut loops) = (Vec::new(), 0);
    for index in 0..count {
        let (theme, is_typed) = (index / 2 % THEMES.len(), index % 2 == 0);
        let sample = sample(theme, is_typed).new_tree(&mut runner).unwrap().current();
        let (is_proved, has_loop) = check(&sample);
        proved.extend(is_proved.then_some((theme, is_typed)));
        loops += usize::from(has_loop);
    }
    let typed = proved.iter().filter(|(_, is_typed)| *is_typed).count();
    let untyped = proved.len() - typed;
    assert!(
        typed.min(untyped).min(loops) >= count / 5,
        "{typed} typed and {untyped} untyped proofs, and {loops} loops"
    );
    let is_unproved = |&theme: &usize| proved.iter().all(|own| own.0 != theme);
    let unproved: Vec<_> = (0..THEMES.len()).filter(is_unproved).map(|own| THEMES[own]).collect();
    assert!(unproved.is_empty(), "no proof for {unproved:#?}");
}

/// Whether `f` has a tick and was seen to recur and end, and whether a start was seen to keep running.
fn check(sample: &Sample) -> (bool, bool) {
    let text = sample.text();
    let (workspace, document) = open(&text);
    let view = workspace.view(document);
    assert_eq!(view.errors(), [], "{text}");
    let (mut is_proved, mut has_loop) = (false, false);
    for lens in view.function_lenses().iter().filter(|lens| lens.title.contains("✓ terminates")) {
        let mut runs = Runs::new(&sample.cases);
        let mut all_end = true;
        for call in sample.small_calls(&lens.name) {
            let outcome = runs.start(&call);
            assert_ne!(outcome, Err(Stop::Endless), "wrong tick: {call:?} in\n{text}");
            all_end &= outcome.is_ok();
        }
        is_proved |= lens.name == "f" && all_end && runs.has_recurred;
    }
    for evidence in
        view.diagnostics(AllowComments::Ignore).into_iter().filter_map(|own| own.evidence)
    {
        if let Evidence::Recurrence { start, .. } | Evidence::Loop { start, .. } = evidence {
            let outcome = Runs::new(&sample.cases).start(&Term::parse(&start));
            assert_ne!(outcome, Ok(()), "wrong loop: {start} ends in\n{text}");
            has_loop |= outcome == Err(Stop::Endless);
        }
    }
    (is_proved, has_loop)
}

#[derive(Debug, PartialEq)]
enum Stop {
    Endless,
    Unclear,
}

/// Computes arguments first, and applies each case that fits.
struct Runs<'a> {
    cases: &'a [Case],
    operators: Program,
    known: BTreeMap<Term, BTreeSet<Term>>,
    in_progress: BTreeSet<Term>,
    fuel: usize,
    has_recurred: bool,
    /// A product has made a number so large that a run which ends may be very long.
    has_leapt: bool,
}

impl<'a> Runs<'a> {
    fn new(cases: &'a [Case]) -> Self {
        let (operators, known, in_progress) = Default::default();
        Self {
            cases,
            operators,
            known,
            in_progress,
            fuel: FUEL,
            has_recurred: false,
            has_leapt: false,
        }
    }

    fn start(&mut self, call: &Term) -> Result<(), Stop> {
        (self.in_progress, self.has_leapt) = Default::default();
        self.operators.start_search();
        self.results(call).map(drop)
    }

    fn results(&mut self, term: &Term) -> Result<BTreeSet<Term>, Stop> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Stop::Unclear)?;
        let mut terms = vec![Term(term.0.clone(), Vec::new())];
        for argument in &term.1 {
            let results = match (is_lazy(term), terms[0].1.len()) {
                (true, 1) => BTreeSet::from([argument.clone()]),
                _ => self.results(argument)?,
            };
            let extend = |own: &Term, result: &Term| {
                Term(own.0.clone(), own.1.iter().chain([result]).cloned().collect())
            };
            terms =
                terms.iter().flat_map(|own| results.iter().map(|next| extend(own, next))).collect();
        }
        let mut results = BTreeSet::new();
        for term in terms {
            results.extend(self.results_at_root(term)?);
        }
        Ok(results)
    }

    fn results_at_root(&mut self, term: Term) -> Result<BTreeSet<Term>, Stop> {
        if self.cases.iter().any(|case| case.left.0 == term.0) {
            return self.call(term);
        }
        if term.1.is_empty() || term.0 == "cons" {
            return Ok([term].into());
        }
        let is_large = |own: &Term| own.0.parse::<i128>().is_ok_and(|own| own.abs() > 6);
        self.has_leapt |= term.0 == "*" && term.1.iter().all(is_large);
        match self.operators.step(None, &term) {
            _ if self.operators.was_cut_short.get() => Err(self.stop_at(MAX_DEPTH_AT_OVERFLOW)),
            Some(next) => self.results(&next),
            None => Ok([stuck()].into()),
        }
    }

    fn call(&mut self, call: Term) -> Result<BTreeSet<Term>, Stop> {
        self.has_recurred = self.has_recurred || self.in_progress.iter().any(|own| own.0 == call.0);
        if let Some(known) = self.known.get(&call) {
            return Ok(known.clone());
        }
        if !self.in_progress.insert(call.clone()) {
            return Err(Stop::Endless);
        }
        if self.in_progress.len() > MAX_DEPTH {
            return Err(self.stop_at(MAX_DEPTH));
        }
        let mut results = BTreeSet::new();
        for Case { left, right, guard } in self.cases {
            let mut bindings = Bindings::new();
            if left.fits(&call, &mut bindings) && self.holds(guard.as_ref(), &bindings)? {
                results.extend(self.results(&right.substitute(&bindings))?);
            }
        }
        results.extend(results.is_empty().then(stuck));
        self.in_progress.remove(&call);
        self.known.insert(call, results.clone());
        Ok(results)
    }

    fn holds(&mut self, guard: Option<&Term>, bindings: &Bindings) -> Result<bool, Stop> {
        let Some(guard) = guard else { return Ok(true) };
        let is_due = operand_variables(guard).all(|own| bindings[&own.0] != stuck());
        Ok(is_due && self.results(&guard.substitute(bindings))?.iter().any(|own| own.0 == "true"))
    }

    fn stop_at(&self, depth: usize) -> Stop {
        if self.in_progress.len() > depth && !self.has_leapt {
            Stop::Endless
        } else {
            Stop::Unclear
        }
    }
}

/// Stands for each result that is no value. To the naive operators, `p` without its argument is none.
fn stuck() -> Term {
    Term("p".into(), Vec::new())
}
