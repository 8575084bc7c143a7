//! Recorded runs, their slices and their assertions on random programs, against naive rewriting.

use funblocks_analysis::{
    Cancellation, Debuggee, Ending, Limits, Run, RunSlice, RunStep, Strategy as Order, Subterm,
    TermLabel, Tuning, Workspace,
};
use proptest::prelude::*;

use crate::extended_naive::{APPLY, active_arguments, active_subterms, settled_part, written};
use crate::extended_programs::{GUARDED, HIGHER_ORDER, Sample, sample};
use crate::naive::Term;
use crate::seeded;

const LIMITS: Limits = Limits { steps: Some(40), memory: 4 << 20 };
const MAX_STATE_BYTES: usize = 1_500;
const ORDERS: [Order; 3] = [Order::Evaluate, Order::Innermost, Order::Outermost];

fn any_sample() -> impl Strategy<Value = Sample> {
    prop_oneof![3 => sample(&GUARDED), 1 => sample(&HIGHER_ORDER)]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_step_is_one_that_the_program_and_the_strategy_allow(sample in any_sample()) {
        for recorded in recordings(&sample, "") {
            recorded.check_steps();
        }
    }

    #[test]
    fn what_a_slice_hides_makes_no_difference(sample in any_sample(), choices in prop::collection::vec(any::<usize>(), 12)) {
        let mut choices = choices.into_iter().cycle();
        for recorded in recordings(&sample, "") {
            for time in [recorded.run.step_count(), choices.next().unwrap() % (1 + recorded.run.step_count())] {
                recorded.check_slice(time, &mut |bound| choices.next().unwrap() % bound);
            }
        }
    }

    #[test]
    fn an_assertion_fails_in_the_first_state_that_breaks_it(sample in any_sample()) {
        let forbidden = Term::parse("s(s(z))");
        let plain = recordings(&sample, "").into_iter().filter(|own| own.order == Order::Evaluate);
        // The second never applies, but computes much to find that out.
        let checked = recordings(&sample, "assert s(s(z)) { false }\nassert f($x) { f($x) == z && false } => s($y)\n");
        for plain in plain {
            let Some(checked) = checked.iter().find(|own| (own.order, own.start) == (plain.order, plain.start)) else { continue };
            let is_broken = |&time: &usize| plain.state(time).subterms().contains(&&forbidden);
            let first = (0..=plain.run.step_count()).find(is_broken);
            let end = checked.run.step_count();
            prop_assert_eq!(matches!(checked.run.ending(), Ending::Failed(_)).then_some(end), first);
            prop_assert_eq!(checked.state(end), plain.state(first.unwrap_or(plain.run.step_count())));
            if let Some(slice) = checked.run.slice_failure() {
                let replayed = checked.replay(&slice, end, &mut |_| 0);
                prop_assert!(replayed.subterms().contains(&&forbidden), "{replayed:?}");
            }
        }
    }
}

struct Recorded<'a> {
    sample: &'a Sample,
    text: String,
    start: usize,
    order: Order,
    debuggee: Debuggee,
    run: Run,
}

/// Of each start under each strategy, where no state is large.
fn recordings<'a>(sample: &'a Sample, assertions: &str) -> Vec<Recorded<'a>> {
    let text = sample.text() + assertions;
    let mut workspace = Workspace::default();
    let document = workspace.open(text.as_str().into());
    let view = workspace.view(document);
    assert_eq!(view.errors(), []);
    let mut all = Vec::new();
    for (start, term) in sample.starts.iter().enumerate() {
        let debuggee = view.debuggee(view.evaluation_of(&written(term)).unwrap());
        for order in ORDERS {
            let run = debuggee.record(order, LIMITS, &Cancellation::default());
            let is_small =
                |time| !run.display(run.state(time), MAX_STATE_BYTES).to_string().ends_with('…');
            if (0..=run.step_count()).all(is_small) {
                all.push(Recorded {
                    sample,
                    text: sample.text(),
                    start,
                    order,
                    debuggee: debuggee.clone(),
                    run,
                });
            }
        }
    }
    all
}

fn part<'t>(term: &'t mut Term, position: &[usize]) -> &'t mut Term {
    position.iter().fold(term, |term, &index| &mut term.1[index])
}

impl Recorded<'_> {
    fn state(&self, time: usize) -> Term {
        self.term(self.run.state(time), None, &mut |_| 0)
    }

    /// With some value for each part that `slice` hides.
    fn term(
        &self,
        term: Subterm,
        slice: Option<&RunSlice>,
        choose: &mut dyn FnMut(usize) -> usize,
    ) -> Term {
        if slice.is_some_and(|slice| !slice.shows(&self.run, term)) {
            return Term::parse(["z", "s(z)", "true", "false", "0", "7", "other"][choose(7)]);
        }
        let name = match self.run.label(term) {
            TermLabel::Symbol(symbol, _) if symbol.name.starts_with('$') => APPLY.into(),
            TermLabel::Symbol(symbol, _) => symbol.name.to_string(),
            TermLabel::Integer(digits) => digits,
            _ => unreachable!("a run has no variables"),
        };
        Term(name, self.run.arguments(term).map(|own| self.term(own, slice, choose)).collect())
    }

    /// Each part that `slice` shows, in prefix order.
    fn parts(&self, time: usize, slice: Option<&RunSlice>) -> Vec<(Vec<usize>, Subterm)> {
        let (mut found, mut pending) = (Vec::new(), vec![(Vec::new(), self.run.state(time))]);
        while let Some((position, term)) = pending.pop() {
            if slice.is_none_or(|slice| slice.shows(&self.run, term)) {
                let arguments = self.run.arguments(term).enumerate().rev();
                pending.extend(
                    arguments.map(|(index, own)| ([&position[..], &[index]].concat(), own)),
                );
                found.push((position, term));
            }
        }
        found
    }

    /// Takes `step` by the naive rewriter, at each place that shares its call. Tells at how many.
    fn take(&self, step: RunStep, slice: Option<&RunSlice>, state: &mut Term) -> usize {
        let site = step.rule().and_then(|rule| self.debuggee.case(rule));
        let case = site.map(|own| {
            self.sample.program.case_count() - self.text[own.span.start..].lines().count()
        });
        let places = self.parts(step.index(), slice).into_iter();
        let rewrite = |(position, _): (Vec<usize>, _)| {
            let call = part(state, &position);
            *call = self
                .sample
                .program
                .step(case, call)
                .unwrap_or_else(|| panic!("{:?}: no step {case:?} at {call:?}", self.order));
        };
        places.filter(|&(_, term)| self.run.is_shared(term, step.call())).map(rewrite).count()
    }

    fn is_beyond_naive_numbers(&self) -> bool {
        let is_huge =
            |term| matches!(self.run.label(term), TermLabel::Integer(digits) if digits.len() > 17);
        self.run.steps().any(|step| is_huge(step.result()))
    }

    fn check_steps(&self) {
        if self.is_beyond_naive_numbers() {
            return;
        }
        let (program, mut state) = (&self.sample.program, self.state(0));
        assert_eq!(state, self.sample.starts[self.start]);
        for step in self.run.steps() {
            if step.number().is_some()
                && let Some(position) = step.window().position()
            {
                let call = part(&mut state, &position).clone();
                let mut passed = Vec::new();
                position.iter().fold(&state, |term, &index| {
                    passed.extend(
                        [term].into_iter().chain(term.1[..index].iter().flat_map(active_subterms)),
                    );
                    &term.1[index]
                });
                let due_before = match self.order {
                    Order::Evaluate => Vec::new(),
                    Order::Innermost => {
                        active_arguments(&call).iter().flat_map(active_subterms).collect()
                    }
                    Order::Outermost => passed,
                };
                assert!(
                    !due_before.iter().any(|own| program.has_plain_step(own)),
                    "{:?} at {position:?} of {state:?}",
                    self.order
                );
            }
            let places = self.take(step, None, &mut state);
            assert_eq!(places > 0, step.number().is_some());
            assert!(places <= 1 || self.order != Order::Outermost);
            assert_eq!(state, self.state(step.index() + 1));
        }
        if *self.run.ending() == Ending::Result {
            assert!(!active_subterms(&state).iter().any(|own| program.has_plain_step(own)));
        }
        if *self.run.ending() == Ending::Result && self.order == Order::Evaluate {
            let evaluation = &self.debuggee.evaluation;
            let mut session = evaluation.session(
                Limits { steps: None, ..LIMITS },
                Tuning::default(),
                &Cancellation::default(),
            );
            let printed = evaluation.run(&mut session).unwrap().display(usize::MAX).to_string();
            let traced = self.run.display(self.run.last_state(), usize::MAX).to_string();
            // What waits in a stuck `&&` may be further computed where Evaluate shares equal terms.
            assert!(
                printed == traced || settled_part(&state) != state,
                "{printed} is not {traced}"
            );
        }
    }

    fn replay(&self, slice: &RunSlice, end: usize, choose: &mut dyn FnMut(usize) -> usize) -> Term {
        if self.is_beyond_naive_numbers() {
            return self.state(end);
        }
        let mut state = self.term(self.run.state(0), Some(slice), choose);
        for step in self.run.steps().take(end).filter(|&step| slice.keeps(step)) {
            self.take(step, Some(slice), &mut state);
        }
        state
    }

    fn check_slice(&self, time: usize, choose: &mut dyn FnMut(usize) -> usize) {
        let parts = self.parts(time, None);
        let (position, observed) = &parts[choose(parts.len())];
        let slice = self.run.slice_backward(time, position).unwrap();
        let replayed = part(&mut self.replay(&slice, time, choose), position).clone();
        assert_eq!(
            replayed,
            self.term(*observed, None, choose),
            "{:?} at {position:?}",
            self.order
        );

        // What it came from has left its mark on that state.
        let sources = self.parts(0, Some(&slice));
        let (source, _) = &sources[choose(sources.len())];
        let forward = self.run.slice_forward(source).unwrap();
        assert!(
            forward.shows(&self.run, self.run.state(time)),
            "{:?}: {source:?} affects nothing",
            self.order
        );
    }
}
