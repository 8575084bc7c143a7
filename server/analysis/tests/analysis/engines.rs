//! The fast engine against the plain evaluator, on random programs that overlap, get stuck and stream.

use funblocks_analysis::{Cancellation, Evaluation, Limits, Stop, Tuning, Workspace};
use proptest::prelude::*;
use proptest::test_runner::{TestRng, TestRunner};

use crate::seeded;

const PLAIN: Limits = Limits { steps: Some(20_000), memory: 16 << 20 };
/// A fault that makes a run endless then fails the test, and does not hang it.
const FAST: Limits = Limits { steps: Some(50_000_000), memory: 64 << 20 };
const TUNINGS: [Tuning; 4] = [
    Tuning { warm_up: None, nursery: 1 << 17 },
    Tuning { warm_up: None, nursery: 1 },
    Tuning { warm_up: Some(0), nursery: 1 },
    Tuning { warm_up: Some(2), nursery: 24 },
];
const WIDTH: usize = 20_000;

/// Too long for the heap.
const LONG_NUMERAL: &str = "99999999999999999999999999999999999999999999999999999999999999999999999999999999\
                            99999999999999999999999999999999999999999999999999999999999999999999999999999999";

const PRELUDE: &str = "type Nat :: z | s Nat
type List :: nil | cons Nat List
rule if :: Bool -> $a -> $a => $a
case if(true, $a, $b) => $a
case if(false, $a, $b) => $b
case add(z, $y) => $y
case add(s($x), $y) => s(add($x, $y))
case move(s($x), $y) => move($x, s($y))
case move(z, $y) => $y
case less($x, z) => false
case less(z, s($y)) => true
case less(s($x), s($y)) => less($x, $y)
case pred(s($x)) => $x
case turn(z) => s(z)
case turn(s(z)) => s(s(s(z)))
case turn(s(s(s(z)))) => s(s(s(s(s(s(z))))))
case turn(s(s(s(s(s(s(z))))))) => z
case from($n) => cons($n, from(s($n)))
case evens => cons(z, map(add(s(s(z))), evens))
case take(z, $l) => nil
case take($n, nil) => nil
case take(s($n), cons($x, $l)) => cons($x, take($n, $l))
rule map :: (Nat -> Nat) -> List => List
case map($f, nil) => nil
case map($f, cons($x, $l)) => cons($f($x), map($f, $l))
case count(z) => 0
case count(s($n)) => 1 + count($n)
";

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Nat,
    List,
    Int,
    Bool,
}

use Sort::{Bool, Int, List, Nat};

/// Each `#` is an argument.
type Form = (&'static str, &'static [Sort]);

fn forms(sort: Sort) -> &'static [Form] {
    match sort {
        Nat => &[
            ("z", &[]),
            ("s(z)", &[]),
            ("s(s(s(z)))", &[]),
            ("s(#)", &[Nat]),
            ("s(#)", &[Nat]),
            ("add(#, #)", &[Nat, Nat]),
            ("move(#, #)", &[Nat, Nat]),
            ("pred(#)", &[Nat]),
            ("turn(#)", &[Nat]),
            ("if(#, #, #)", &[Bool, Nat, Nat]),
        ],
        List => &[
            ("nil", &[]),
            ("cons(z, nil)", &[]),
            ("cons(#, #)", &[Nat, List]),
            ("cons(#, #)", &[Nat, List]),
            ("take(#, from(#))", &[Nat, Nat]),
            ("take(#, evens)", &[Nat]),
            ("from(#)", &[Nat]),
            ("take(#, #)", &[Nat, List]),
            ("map(add(#), #)", &[Nat, List]),
            ("map(s, #)", &[List]),
            ("if(#, #, #)", &[Bool, List, List]),
        ],
        Int => &[
            ("0", &[]),
            ("1", &[]),
            ("(-3)", &[]),
            ("288230376151711743", &[]),
            ("(-288230376151711744)", &[]),
            ("100000000000000000000", &[]),
            (LONG_NUMERAL, &[]),
            ("(# + #)", &[Int, Int]),
            ("(# - #)", &[Int, Int]),
            ("(# * #)", &[Int, Int]),
            ("(# / #)", &[Int, Int]),
            ("(# % 3)", &[Int]),
            ("(-(#))", &[Int]),
            ("count(#)", &[Nat]),
            ("if(#, #, #)", &[Bool, Int, Int]),
        ],
        Bool => &[
            ("true", &[]),
            ("false", &[]),
            ("less(#, #)", &[Nat, Nat]),
            ("(# < #)", &[Int, Int]),
            ("(# >= #)", &[Int, Int]),
            ("(# > #)", &[Int, Int]),
            ("(# == #)", &[Nat, Nat]),
            ("(# != z)", &[Nat]),
            ("(# != #)", &[List, List]),
            ("(# == #)", &[Int, Int]),
            ("(!#)", &[Bool]),
            ("(# && #)", &[Bool, Bool]),
            ("(# || #)", &[Bool, Bool]),
        ],
    }
}

struct Writer {
    random: TestRng,
    /// The arguments and the result of `f0`, `f1` and so on.
    functions: Vec<(Vec<Sort>, Sort)>,
    /// Variables, and terms that were written before, so that some are shared.
    at_hand: Vec<(String, Sort)>,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    fn sort(&mut self) -> Sort {
        [Nat, Nat, Nat, List, List, Int, Bool][self.below(7)]
    }

    fn pick(&mut self, sort: Sort) -> Option<String> {
        let fitting: Vec<_> =
            self.at_hand.iter().filter(|own| own.1 == sort).map(|own| own.0.clone()).collect();
        (!fitting.is_empty()).then(|| fitting[self.below(fitting.len())].clone())
    }

    fn pattern(&mut self, sort: Sort) -> String {
        match (sort, self.below(12)) {
            (_, 0) if let Some(repeated) = self.pick(sort) => repeated,
            (Nat, 1 | 2) => "z".into(),
            (Nat, 3..=6) => format!("s({})", self.pattern(Nat)),
            (Nat, 7) if self.below(4) == 0 => format!("pred({})", self.pattern(Nat)),
            (List, 1 | 2) => "nil".into(),
            (List, 3..=7) => format!("cons({}, {})", self.pattern(Nat), self.pattern(List)),
            (Int, own @ 1..=3) => (own - 1).to_string(),
            (Bool, own @ 1..=6) => (own > 3).to_string(),
            _ => {
                self.at_hand.push((format!("$v{}", self.at_hand.len()), sort));
                self.at_hand[self.at_hand.len() - 1].0.clone()
            }
        }
    }

    fn call(&mut self, function: usize, depth: usize) -> String {
        let arguments: Vec<_> = self.functions[function]
            .0
            .clone()
            .into_iter()
            .map(|own| self.term(own, depth))
            .collect();
        format!("f{function}({})", arguments.join(", "))
    }

    fn term(&mut self, sort: Sort, depth: usize) -> String {
        if (depth == 0 || self.below(3) == 0)
            && let Some(known) = self.pick(sort)
        {
            return known;
        }
        let (function, choices) =
            (self.below(4), forms(sort).iter().filter(|form| depth > 0 || form.1.is_empty()));
        let term = if depth > 0 && self.functions[function].1 == sort {
            let inner = self.below(depth);
            self.call(function, inner)
        } else {
            let (text, parts) = choices.clone().nth(self.below(choices.count())).unwrap();
            parts.iter().fold(text.to_string(), |text, &part| {
                text.replacen('#', &self.term(part, depth - 1), 1)
            })
        };
        if self.below(4) == 0 {
            self.at_hand.push((term.clone(), sort));
        }
        term
    }

    fn program(&mut self) -> String {
        self.functions = (0..4)
            .map(|_| ((0..=self.below(3)).map(|_| self.sort()).collect(), self.sort()))
            .collect();
        let mut text = PRELUDE.to_owned();
        for (function, (arguments, result)) in self.functions.clone().into_iter().enumerate() {
            let name = |sort: &Sort| ["Nat", "List", "Int", "Bool"][*sort as usize];
            text += &format!(
                "rule f{function} :: {} => {}\n",
                Vec::from_iter(arguments.iter().map(name)).join(" -> "),
                name(&result)
            );
            for cases_left in (0..2 + self.below(3)).rev() {
                self.at_hand.clear();
                let is_catch_all = cases_left == 0 && self.below(3) > 0;
                let patterns: Vec<_> = match is_catch_all {
                    true => (0..arguments.len()).map(|index| format!("$v{index}")).collect(),
                    false => arguments.iter().map(|&own| self.pattern(own)).collect(),
                };
                self.at_hand.extend(
                    patterns.iter().cloned().zip(arguments.clone()).filter(|_| is_catch_all),
                );
                let guard = if !is_catch_all && self.below(4) == 0 {
                    format!(" when {}", self.term(Bool, 2))
                } else {
                    String::new()
                };
                let depth = 1 + self.below(3);
                text += &format!(
                    "case f{function}({}) => {}{guard}\n",
                    patterns.join(", "),
                    self.term(result, depth)
                );
            }
        }
        for start in 0..8 {
            self.at_hand.clear();
            text += &format!("eval {}\n", self.call(start % 4, start / 4 + 1));
        }
        text
    }
}

fn evaluations(program: &str) -> Vec<Evaluation> {
    let mut workspace = Workspace::default();
    let document = workspace.open(program.into());
    let view = workspace.view(document);
    assert_eq!(view.errors(), [], "{program}");
    view.evaluations().into_iter().map(|(_, own)| own.unwrap()).collect()
}

/// Gives how many results there are, and how many of them each tuning reached by itself.
fn compare(program: &str, plain: Limits) -> (usize, usize) {
    let (evaluations, go_on) = (evaluations(program), Cancellation::default());
    let mut session = evaluations[0].session(plain, Tuning::default(), &go_on);
    let with_result = |(index, own): (usize, &Evaluation)| {
        Some((index, own.run(&mut session).ok()?.display(WIDTH).to_string()))
    };
    let expected: Vec<_> = evaluations.iter().enumerate().filter_map(with_result).collect();
    let mut by_itself = 0;
    for tuning in TUNINGS {
        let mut session = evaluations[0].session(FAST, tuning, &go_on);
        for (index, expected) in &expected {
            let reached = evaluations[*index].run(&mut session);
            by_itself +=
                usize::from(reached.as_ref().is_ok_and(|own| !own.is_from_plain_evaluator()));
            let text = reached.map(|own| own.display(WIDTH).to_string());
            assert_eq!(text.as_ref(), Ok(expected), "term {index} with {tuning:?} in\n{program}");
        }
    }
    (expected.len(), by_itself / TUNINGS.len())
}

#[test]
fn random_programs_give_the_same_results_in_every_tier() {
    let mut runner = TestRunner::new(seeded(120));
    let (programs, mut results, mut by_itself) = (runner.config().cases as usize, 0, 0);
    for _ in 0..programs {
        let program =
            Writer { random: runner.new_rng(), functions: Vec::new(), at_hand: Vec::new() }
                .program();
        let counts = compare(&program, PLAIN);
        (results, by_itself) = (results + counts.0, by_itself + counts.1);
    }
    assert!(results > 4 * programs && by_itself > results / 10 * 9, "{by_itself} of {results}");
}

#[test]
fn long_runs_give_the_same_results_in_every_tier() {
    let program = "case times(z, $y) => z
        case times(s($x), $y) => add($y, times($x, $y))
        case many => times(s(s(s(s(s(z))))), times(s(s(s(s(z)))), s(s(s(z)))))
        case append(nil, $m) => $m
        case append(cons($x, $l), $m) => cons($x, append($l, $m))
        case reverse(nil) => nil
        case reverse(cons($x, $l)) => append(reverse($l), cons($x, nil))
        case sum(nil) => 0
        case sum(cons($x, $l)) => count($x) + sum($l)
        case power($b, $n) => if($n == 0, 1, $b * power($b, $n - 1))
        case turns(z) => z
        case turns(s($n)) => turn(turns($n))
        eval reverse(take(many, evens))
        eval sum(reverse(take(many, map(add(pred(z)), from(z)))))
        eval take(many, reverse(take(many, from(z)))) == reverse(take(many, from(z)))
        eval power(7, 300) / power(7, 298) + power(-3, 101) % power(2, 70)
        eval move(many, pred(z))
        eval turns(many)";
    assert_eq!(
        compare(&format!("{PRELUDE}{program}"), Limits { steps: Some(1_000_000), ..PLAIN }),
        (6, 6)
    );
}

#[test]
fn a_session_goes_on_after_a_limit_is_reached() {
    let program = "case grow($l) => grow(cons(z, $l))\ncase deep($n) => 1 + deep($n)\ncase spin($n) => spin($n)
        eval grow(nil)\neval deep(0)\neval spin(0)\neval evens\neval take(s(s(z)), evens)";
    let evaluations = evaluations(&format!("{PRELUDE}{program}"));
    for warm_up in [None, Some(0)] {
        let limits = Limits { steps: Some(3_000_000), memory: 8 << 20 };
        let mut session = evaluations[0].session(
            limits,
            Tuning { warm_up, ..Tuning::default() },
            &Cancellation::default(),
        );
        let outcomes: Vec<_> = evaluations
            .iter()
            .map(|own| own.run(&mut session).map(|own| own.display(WIDTH).to_string()))
            .collect();
        let (full, result) = (Err(Stop::MemoryLimit), Ok("cons(z, cons(s(s(z)), nil))".into()));
        assert_eq!(outcomes, [full.clone(), full.clone(), Err(Stop::StepLimit), full, result]);
    }
}

#[test]
fn native_loops_can_be_cancelled() {
    let program = "case spin($n) => spin($n)\ncase endless => s(endless)\ncase tree($n) => if($n == 0, 0, tree($n - 1) + tree(-1 + $n))
        eval spin(0)\neval less(endless, endless)\neval tree(200)";
    for evaluation in evaluations(&format!("{PRELUDE}{program}")) {
        let (cancellation, limits) = (Cancellation::default(), Limits { steps: None, ..FAST });
        let mut session = evaluation.session(
            limits,
            Tuning { warm_up: Some(0), ..Tuning::default() },
            &cancellation,
        );
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(std::time::Duration::from_millis(100));
                cancellation.cancel();
            });
            assert_eq!(evaluation.run(&mut session).err(), Some(Stop::Cancelled));
        });
    }
}
