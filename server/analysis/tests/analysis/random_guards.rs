//! What is said of random guarded functions on two integers, held against running their cases.

use funblocks_analysis::{AllowComments, Code, Diagnostic, Span};
use proptest::prelude::*;

use crate::{applied, open, seeded};

const HEADING: &str = "rule f :: Int -> Int => Int\n";
const REACH: i64 = 9;

#[derive(Clone, Debug)]
enum Expression {
    Numeral(i64),
    Argument(usize),
    Operation(&'static str, Box<[Expression; 2]>),
}

#[derive(Clone, Debug)]
struct Case {
    guard: Expression,
    result: Expression,
}

type Call = [i64; 2];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn findings_and_ticks_agree_with_running_the_cases(cases in prop::collection::vec(case(), 1..4)) {
        check(&cases);
    }
}

fn check(cases: &[Case]) {
    let text = format!("{HEADING}{}", cases.iter().map(Case::written).collect::<String>());
    let (workspace, document) = open(&text);
    let view = workspace.view(document);
    let title = view.function_lenses()[0].title.clone();
    let results = |call: Call| {
        let applying = cases.iter().filter(|case| case.guard.value(call) == Some(1));
        applying.map(|case| case.result.value(call)).collect::<Vec<_>>()
    };
    let forks = |call| results(call).windows(2).any(|pair| pair[0] != pair[1]);
    let is_refused = |call| cases.iter().all(|case| case.guard.value(call) == Some(0));
    assert!(!title.contains("✓ one result") || !calls().any(forks), "{text}");
    assert!(!title.contains("✓ no case missing") || !calls().any(is_refused), "{text}");

    let found = view.diagnostics(AllowComments::Obey);
    for diagnostic in &found {
        let line = text[..diagnostic.place.start].matches('\n').count();
        let case = || &cases[line - 1];
        let is_so = match diagnostic.code {
            Code::NonConfluence => forks(named_call(diagnostic)),
            Code::MissingCase => results(named_call(diagnostic)).is_empty(),
            Code::ImpossibleGuard => calls().all(|call| case().guard.value(call) != Some(1)),
            Code::DivisionByZero => case().is_stuck(named_call(diagnostic)),
            code => matches!(code, Code::ConfluenceUnknown | Code::NonJoinablePair),
        };
        assert!(is_so, "{text}{}", diagnostic.message);
    }

    // On linear cases the solver is complete, so nothing that a small call shows may be missed.
    if cases.iter().all(|case| case.guard.is_linear() && case.result.is_linear()) {
        let has = |code| found.iter().any(|diagnostic| diagnostic.code == code);
        assert!(has(Code::NonConfluence) || !calls().any(forks), "{text}");
        assert!(has(Code::MissingCase) || title.contains("✓ no case missing"), "{text}");
    }

    let fixes = view.fixes(Span { start: 0, end: HEADING.len() - 1 });
    if let Some(fix) = fixes.into_iter().find(|fix| fix.title.contains("missing case")) {
        let fixed = applied(&text, fix.edits);
        let (workspace, document) = open(&fixed);
        for diagnostic in workspace.view(document).diagnostics(AllowComments::Obey) {
            let is_new =
                diagnostic.code == Code::NonConfluence && diagnostic.message.contains("todo");
            assert!(!is_new && !diagnostic.breaks_declaration(), "{fixed}{}", diagnostic.message);
        }
    }
}

fn calls() -> impl Iterator<Item = Call> {
    (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| [x, y]))
}

fn named_call(diagnostic: &Diagnostic) -> Call {
    let (_, rest) = diagnostic.message.split_once("`f(").unwrap();
    let (x, y) = rest.split_once(')').unwrap().0.split_once(", ").unwrap();
    [x, y].map(|number| number.parse().unwrap())
}

impl Case {
    fn written(&self) -> String {
        format!("case f($x, $y) => {} when {}\n", self.result.written(), self.guard.written())
    }

    fn is_stuck(&self, call: Call) -> bool {
        self.guard.value(call).is_none_or(|truth| truth == 1 && self.result.value(call).is_none())
    }
}

impl Expression {
    fn written(&self) -> String {
        match self {
            Self::Numeral(value) => format!("({value})"),
            Self::Argument(index) => ["$x", "$y"][*index].into(),
            Self::Operation(operator, sides) => {
                format!("({} {operator} {})", sides[0].written(), sides[1].written())
            }
        }
    }

    /// With 0 and 1 for the truth values. `None` if it is stuck.
    fn value(&self, call: Call) -> Option<i64> {
        let (operator, sides) = match self {
            Self::Numeral(value) => return Some(*value),
            Self::Argument(index) => return Some(call[*index]),
            Self::Operation(operator, sides) => (*operator, sides),
        };
        let left = sides[0].value(call)?;
        if matches!((operator, left), ("&&", 0) | ("||", 1)) {
            return Some(left);
        }
        let right = sides[1].value(call)?;
        Some(match operator {
            "+" => left + right,
            "-" => left - right,
            "*" => left * right,
            "/" => left.checked_div(right)?,
            "%" => left.checked_rem(right)?,
            "<" => (left < right).into(),
            "<=" => (left <= right).into(),
            ">" => (left > right).into(),
            ">=" => (left >= right).into(),
            "==" => (left == right).into(),
            "!=" => (left != right).into(),
            _ => right,
        })
    }

    fn is_linear(&self) -> bool {
        let Self::Operation(operator, sides) = self else { return true };
        !["*", "/", "%"].contains(operator) && sides.iter().all(Self::is_linear)
    }
}

fn operation(
    operators: &'static [&'static str],
    side: BoxedStrategy<Expression>,
) -> BoxedStrategy<Expression> {
    (prop::sample::select(operators), side.clone(), side)
        .prop_map(|(operator, left, right)| Expression::Operation(operator, [left, right].into()))
        .boxed()
}

fn case() -> impl Strategy<Value = Case> {
    let simple = prop_oneof![
        (-4..=4_i64).prop_map(Expression::Numeral),
        (0..2_usize).prop_map(Expression::Argument)
    ]
    .boxed();
    let number =
        prop_oneof![2 => simple.clone(), 1 => operation(&["+", "-", "*", "/", "%"], simple)]
            .boxed();
    let test = operation(&["<", "<=", ">", ">=", "==", "!="], number.clone());
    let guard = prop_oneof![test.clone(), operation(&["&&", "||"], test)];
    (guard, number).prop_map(|(guard, result)| Case { guard, result })
}
