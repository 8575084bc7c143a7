//! The graph of all steps, held against the definition of a step.

use std::collections::BTreeSet;

use funblocks_analysis::{AllowComments, Exploration, Workspace};
use proptest::prelude::*;
use serde_json::Value;

use crate::extended_naive::{APPLY, written};
use crate::extended_programs::{GUARDED, HIGHER_ORDER, Sample, sample};
use crate::naive::Term;
use crate::{open, seeded};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn steps_with_guards_and_operators_agree_with_their_definition(sample in sample(&GUARDED)) {
        check(&sample);
    }

    #[test]
    fn steps_with_function_values_agree_with_their_definition(sample in sample(&HIGHER_ORDER)) {
        check(&sample);
    }
}

#[test]
fn a_false_guard_is_decided_without_trying_every_order_of_its_steps() {
    let program = "case fib($n) => $n when $n < 2\n\
                   case fib($n) => fib($n - 1) + fib($n - 2) when $n >= 2\n\
                   case test($n) => yes when fib(10) == $n";
    assert_eq!(explore(program, "test(55)").summary(), ["test(55) expanded", "yes value"]);
    assert_eq!(explore(program, "test(56)").summary(), ["test(56) stuck"]);
}

#[test]
fn a_guard_holds_if_any_choice_makes_it_true() {
    let program = "case coin => heads\ncase coin => tails\ncase spin => spin\n\
                   case differ($x) => both($x, $x, spin)\ncase both(heads, tails, $y) => true\n\
                   case go => gone when differ(coin)";
    assert_eq!(explore(program, "go").summary(), ["go expanded", "gone value"]);
}

#[test]
fn what_a_limit_cuts_short_is_no_result() {
    let endless = "case up($n) => up($n + 1)\ncase f => a when up(0)\ncase g => a when g == a";
    assert_eq!(explore(endless, "f").summary(), ["f undecided"]);
    assert_eq!(explore(endless, "g").summary(), ["g undecided"]);
    for (program, last) in [
        ("case f($x) => f(s($x))", "unexpanded"),
        ("case f($x) => f(p($x, $x, $x, $x, $x, $x, $x, $x))", "too-large"),
    ] {
        assert_eq!(explore(program, "f(2)").statuses.last().unwrap(), last);
    }
}

struct Explored {
    states: Vec<Term>,
    statuses: Vec<String>,
    /// Source and target.
    edges: Vec<(usize, usize)>,
    witness: Value,
}

impl Explored {
    fn read(mut exploration: Exploration) -> Self {
        let opening = serde_json::to_value(exploration.open(12)).unwrap();
        let list = |name| opening["growth"][name].as_array().unwrap().iter();
        let index = |value: &Value| value.as_u64().unwrap() as usize;
        let mut terms: Vec<Term> = Vec::new();
        for node in list("terms").map(|node| node.as_array().unwrap()) {
            let symbol = &opening["growth"]["symbols"][index(&node[0])];
            let name =
                if symbol["kind"] == "apply" { APPLY } else { symbol["name"].as_str().unwrap() };
            let parts = node[1..].iter().map(|part| terms[index(part)].clone()).collect();
            terms.push(Term(name.into(), parts));
        }
        let mut statuses = vec!["unexpanded".to_owned(); list("states").len()];
        for status in list("statuses") {
            statuses[index(&status[0])] = status[1].as_str().unwrap().into();
        }
        Self {
            states: list("states").map(|term| terms[index(term)].clone()).collect(),
            statuses,
            edges: list("edges").map(|edge| (index(&edge[0]), index(&edge[1]))).collect(),
            witness: opening["witness"].clone(),
        }
    }

    fn summary(&self) -> Vec<String> {
        let line = |(state, status)| format!("{} {status}", written(state));
        self.states.iter().zip(&self.statuses).map(line).collect()
    }
}

fn explore(program: &str, term: &str) -> Explored {
    let (workspace, document) = open(program);
    let view = workspace.view(document);
    Explored::read(view.explore(&view.evaluation_of(term).unwrap()))
}

fn check(sample: &Sample) {
    let mut workspace = Workspace::default();
    let document = workspace.open(sample.text().into());
    let (view, program) = (workspace.view(document), &sample.program);
    for start in &sample.starts {
        let explored = Explored::read(view.explore(&view.evaluation_of(&written(start)).unwrap()));
        for (index, (state, status)) in explored.states.iter().zip(&explored.statuses).enumerate() {
            if ["unexpanded", "too-large"].contains(&status.as_str()) || state.size() > 40 {
                continue;
            }
            program.start_search();
            let expected = BTreeSet::from_iter(program.successors(state));
            let edges = explored.edges.iter().filter(|(source, _)| *source == index);
            let found: BTreeSet<_> = edges.map(|&(_, own)| explored.states[own].clone()).collect();
            assert!(status == "undecided" || found.is_superset(&expected), "from {state:?}");
            assert!(program.was_cut_short.get() || found.is_subset(&expected), "from {state:?}");
        }
    }
    for diagnostic in view.diagnostics(AllowComments::Ignore) {
        if let Some(exploration) = view.explore_witness(&diagnostic) {
            let witness = Explored::read(exploration).witness;
            assert_eq!(witness["isCutShort"], false, "{}", diagnostic.message);
        }
    }
}
