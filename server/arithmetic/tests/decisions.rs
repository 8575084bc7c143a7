//! Random formulas with every operator, against trying all small numbers and against z3.

use std::fmt::Write as _;
use std::io::Write;
use std::process::{Command, Stdio};

use funblocks_arithmetic::{
    Answer, Definitions, Formula, Linear, Rational, Refutation, decide, small_model,
};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use rewriting::{BigInt, Budget, Computed, Operator};

const VARIABLES: usize = 3;
const COMPARISONS: [Operator; 6] = [
    Operator::Less,
    Operator::AtMost,
    Operator::Greater,
    Operator::AtLeast,
    Operator::Equal,
    Operator::Unequal,
];

#[derive(Clone, Debug)]
enum Number {
    Variable(usize),
    Constant(i128),
    Operation(Operator, Box<[Number; 2]>),
}

/// All of some alternatives of comparisons.
type Problem = Vec<Vec<(Operator, [Number; 2])>>;

fn problems(is_linear: bool) -> impl Strategy<Value = Problem> {
    let constant =
        || prop_oneof![20 => -9..10_i128, 1 => -(1_i128 << 70)..1 << 70].prop_map(Number::Constant);
    let leaf = prop_oneof![3 => (0..VARIABLES).prop_map(Number::Variable), 1 => constant()];
    let number = leaf.prop_recursive(3, 8, 2, move |inner| {
        let factor = if is_linear {
            (-6..7_i128).prop_map(|own| Number::Constant(if own == 0 { 2 } else { own })).boxed()
        } else {
            inner.clone()
        };
        let sums = prop::sample::select(&[Operator::Add, Operator::Subtract][..]);
        let products = prop::sample::select(
            &[Operator::Multiply, Operator::Multiply, Operator::Divide, Operator::Remainder][..],
        );
        prop_oneof![(sums, inner.clone(), inner.clone()), (products, inner, factor)]
            .prop_map(|(operator, left, right)| Number::Operation(operator, [left, right].into()))
    });
    let comparison = (prop::sample::select(&COMPARISONS[..]), [number.clone(), number]);
    prop::collection::vec(prop::collection::vec(comparison, 1..3), 1..8)
}

fn sample(count: usize, is_linear: bool) -> Vec<Problem> {
    let (mut runner, problems) = (TestRunner::deterministic(), problems(is_linear));
    (0..count).map(|_| problems.new_tree(&mut runner).unwrap().current()).collect()
}

impl Number {
    fn sum(&self, definitions: &mut Definitions) -> Linear {
        match self {
            Self::Variable(index) => Linear::unknown(*index as u32),
            Self::Constant(value) => BigInt::from(*value).into(),
            Self::Operation(operator, operands) => {
                let operands = operands.each_ref().map(|own| own.sum(definitions));
                definitions.compute(*operator, &operands).unwrap()
            }
        }
    }

    fn value(&self, variables: &[BigInt]) -> Option<BigInt> {
        match self {
            Self::Variable(index) => Some(variables[*index].clone()),
            Self::Constant(value) => Some((*value).into()),
            Self::Operation(operator, operands) => match operator
                .compute(&[&operands[0].value(variables)?, &operands[1].value(variables)?])?
            {
                Computed::Integer(value) => Some(value),
                Computed::Truth(_) => None,
            },
        }
    }

    fn smt(&self) -> String {
        match self {
            Self::Variable(index) => format!("x{index}"),
            Self::Constant(value) => format!(
                "(- 0 {} {})",
                (-value).max(0),
                if *value > 0 { format!("(- {value})") } else { "0".into() }
            ),
            Self::Operation(operator, operands) => smt_call(*operator, operands),
        }
    }
}

fn smt_call(operator: Operator, [left, right]: &[Number; 2]) -> String {
    let (left, right) = (left.smt(), right.smt());
    // SMT-LIB's remainder is never negative. Ours has the sign of the dividend.
    let name = match operator {
        Operator::Divide | Operator::Remainder => {
            let name = if operator == Operator::Divide { "div" } else { "mod" };
            return format!(
                "(let ((n {left})) (ite (>= n 0) ({name} n {right}) (- ({name} (- n) {right}))))"
            );
        }
        Operator::Equal => "=",
        Operator::Unequal => "distinct",
        _ => operator.spelling(),
    };
    format!("({name} {left} {right})")
}

fn formulas(problem: &Problem) -> Vec<Formula> {
    let mut definitions = Definitions::default();
    (0..VARIABLES).for_each(|_| drop(definitions.new_unknown()));
    let mut comparison = |(operator, sides): &(Operator, [Number; 2])| {
        let [left, right] = sides.each_ref().map(|own| own.sum(&mut definitions));
        Formula::comparison(*operator, &left, &right).unwrap()
    };
    let clauses: Vec<_> =
        problem.iter().map(|clause| Formula::any(clause.iter().map(&mut comparison))).collect();
    [clauses, definitions.facts].concat()
}

fn holds(problem: &Problem, variables: &[BigInt]) -> bool {
    let holds = |(operator, [left, right]): &(Operator, [Number; 2])| {
        let (left, right) = (left.value(variables)?, right.value(variables)?);
        Some(match operator {
            Operator::Equal | Operator::Unequal => {
                (left == right) == (*operator == Operator::Equal)
            }
            _ => operator.compute(&[&left, &right])? == Computed::Truth(true),
        })
    };
    problem.iter().all(|clause| clause.iter().any(|own| holds(own) == Some(true)))
}

fn budget() -> Budget {
    Budget::new(3_000_000, Default::default())
}

#[test]
fn a_model_is_a_solution_and_a_refutation_leaves_none() {
    let small: Vec<Vec<BigInt>> =
        (0..343).map(|code| [1, 7, 49].map(|place| (code / place % 7 - 3).into()).into()).collect();
    for is_linear in [true, false] {
        let (mut models, mut refutations) = (0, 0);
        for problem in sample(400, is_linear) {
            match decide(&formulas(&problem), &mut budget()) {
                Ok(Answer::Model(model)) => {
                    let variables: Vec<_> = (0..VARIABLES)
                        .map(|index| Linear::unknown(index as u32).value(&model).to_integer())
                        .collect();
                    assert!(!is_linear || holds(&problem, &variables), "{problem:?}");
                    models += 1;
                }
                Ok(Answer::Impossible(_)) => {
                    assert!(!small.iter().any(|own| holds(&problem, own)), "{problem:?}");
                    refutations += 1;
                }
                _ => {}
            }
        }
        assert!(refutations > 10 && models + refutations > 385, "{models} and {refutations}");
    }
}

#[test]
fn the_facts_of_an_operation_allow_its_true_result() {
    let cases = (-7..8).flat_map(|left| (-7..8).map(move |right| [left, right]));
    for (values, operator) in cases.flat_map(|own| {
        [Operator::Multiply, Operator::Divide, Operator::Remainder].map(|operator| (own, operator))
    }) {
        let Some(Computed::Integer(expected)) =
            operator.compute(&[&values[0].into(), &values[1].into()])
        else {
            continue;
        };
        for is_square in [false, values[0] == values[1]] {
            let mut definitions = Definitions::default();
            let left = definitions.new_unknown();
            let right = if is_square { left.clone() } else { definitions.new_unknown() };
            let result = definitions.compute(operator, &[left.clone(), right.clone()]).unwrap();
            let given = [
                (left, values[0].into()),
                (right, values[1].into()),
                (result, Linear::from(expected.clone())),
            ];
            definitions
                .facts
                .extend(given.map(|(unknown, value)| Formula::equal(&unknown, &value)));
            assert!(
                matches!(decide(&definitions.facts, &mut budget()), Ok(Answer::Model(_))),
                "{values:?} {operator:?}"
            );
        }
    }
}

#[test]
fn a_false_certificate_is_rejected() {
    let (x, half) = (Linear::unknown(0), Rational::ONE / 2.into());
    let [from_0, to_0, from_1] =
        [x.clone(), -&x, x.plus(-1)].map(|own| Formula::not_negative(&own));
    let sum = |multiples: &[(usize, i32)]| {
        Refutation::Sum(multiples.iter().map(|&(index, factor)| (index, factor.into())).collect())
    };
    assert!(sum(&[(0, 1), (1, 1)]).refutes(&[to_0.clone(), from_1.clone()]));
    assert!(!sum(&[(0, 1), (1, 1)]).refutes(&[to_0.clone(), from_0.clone()]));
    assert!(!sum(&[(0, -1), (1, 1)]).refutes(&[from_0.clone(), from_1.clone()]));
    let either = [to_0.clone(), Formula::Any(vec![from_1, from_0.clone()])];
    assert!(!Refutation::Cases(0, vec![sum(&[(0, 1), (1, 1)])]).refutes(&either));
    let between = Refutation::Split(
        &x - &half.into(),
        [sum(&[(1, 1), (2, 1)]), sum(&[(0, 1), (2, 1)])].into(),
    );
    assert!(!between.refutes(&[from_0, to_0]));
}

#[test]
fn a_small_model_is_nearest_to_zero() {
    let (x, y) = (Linear::unknown(0), Linear::unknown(1));
    let far = Formula::any([
        Formula::greater(&(-40).into(), &x),
        Formula::greater(&x, &40.into()),
        Formula::greater(&x, &900.into()),
    ]);
    let model =
        small_model(&[far, Formula::greater(&(&x - &y), &50.into())], &[x, y], &mut budget());
    assert_eq!(model, Ok(Some(vec![41.into(), (-10).into()])));
}

#[test]
#[ignore = "needs z3"]
fn z3_agrees() {
    let problems = sample(2_000, true);
    let mut script =
        String::from_iter((0..VARIABLES).map(|index| format!("(declare-const x{index} Int)")));
    for problem in &problems {
        let clause = |clause: &Vec<_>| {
            format!(
                "(assert (or {}))",
                String::from_iter(
                    clause.iter().map(|(operator, sides)| smt_call(*operator, sides))
                )
            )
        };
        writeln!(script, "(push){}(check-sat)(pop)", String::from_iter(problem.iter().map(clause)))
            .unwrap();
    }
    let mut z3 = Command::new("z3")
        .args(["-in", "-t:500"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    z3.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let theirs = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
    let mut compared = 0;
    for (problem, theirs) in
        problems.iter().zip(theirs.lines()).filter(|(_, own)| *own != "unknown")
    {
        let ours = match decide(&formulas(problem), &mut budget()) {
            Ok(Answer::Model(_)) => "sat",
            Ok(Answer::Impossible(_)) => "unsat",
            _ => continue,
        };
        assert_eq!(ours, theirs, "{problem:?}");
        compared += 1;
    }
    assert!(compared > 1_950, "both decide only {compared}");
}
