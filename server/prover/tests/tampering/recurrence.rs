//! A recurrent set is rejected once it, or the program that it is about, is changed.

use arithmetic::{Linear, Rational};
use funblocks_prover::evidence::{
    Argument, Checker, Condition, DependencyPair, Recurrence, Rejection, Round,
};
use rewriting::{Operator, Program, RuleId, Signature, SortName, SymbolId, TermId};

use crate::integers::program;

const G: SymbolId = SymbolId(1);
const COUNTDOWN: &str = "f x y, f - x 2 y, != x 0";

fn x() -> Linear {
    Linear::unknown(0)
}

fn negative() -> Condition {
    Condition::NotNegative((-&x()).plus(-1))
}

fn odd() -> Condition {
    Condition::Multiple(x().plus(1), 2.into())
}

fn round(program: &Program, rule: u32) -> Round {
    let Program { system, terms } = program;
    let (rule, is_call) = (RuleId(rule), |&term: &TermId| terms.symbol(term) == Some(SymbolId(0)));
    let mut parts = system.rule(rule).computed_terms().flat_map(|term| terms.occurrences(term));
    let call = parts.find(is_call).unwrap();
    Round { calls: vec![DependencyPair { rule, call }], choices: Vec::new() }
}

/// The claim is that the first rule takes each `f(x, y)` with a negative `x` to another, from `f(-1, 0)` on.
fn rejection(rules: &str, tamper: impl FnOnce(&mut Recurrence, &mut Program)) -> Option<Rejection> {
    let mut program = program(rules);
    let mut claim = Recurrence {
        family: program.system.rule(RuleId(0)).left,
        conditions: vec![negative()],
        rounds: vec![round(&program, 0)],
        start: [-1, 0].map(|own| Argument::Integer(own.into())).into(),
    };
    tamper(&mut claim, &mut program);
    Checker::new(&program.system, &mut program.terms).check(claim).err()
}

#[test]
fn each_call_of_the_set_leads_to_another() {
    let table = [
        (COUNTDOWN, true),
        ("f x y, f + x 2 y, != x 0", false),
        ("f x y, f - x 2 y, > x - 0 2", false),
        ("f x y, f - x 2 y, != y 1", false),
        ("f x y, f - x y y", false),
        ("f x y, f - x * y y y", true),
        ("f x y, f * x y y", false),
        ("f x y, f x / y x", true),
        ("f x y, f x / x y", false),
        ("f x y, f x y, == 0 * 0 % x y", false),
        ("f x y, && < x 0 f x y", true),
        ("f x y, || < x 0 f x y", false),
        ("f x y, && < y 0 f x y", false),
        ("f x y, T, && < x 0 f x y", true),
        ("f x y, T, && > x 0 f x y", false),
        ("f x x, f x x", true),
        ("f x x, f x - x 1", false),
        ("f x 0, f x - x x", true),
        ("f x 0, f x + x 1", false),
        ("f x T, f - x 1 < x 0", true),
        ("f x T, f - x 1 > x - 0 2", false),
        ("f x F, f - x 1 < x 0", false),
    ];
    for (rules, is_sound) in table {
        assert_eq!(rejection(rules, |_, _| {}).is_none(), is_sound, "{rules}");
    }
}

#[test]
fn the_set_has_its_start_and_no_call_that_ends() {
    let with = |conditions: &[Condition], start: i32| {
        rejection(COUNTDOWN, |claim, _| {
            claim.conditions = conditions.to_vec();
            claim.start[0] = Argument::Integer(start.into());
        })
    };
    assert_eq!(with(&[odd()], 7), None);
    let half = Rational::ONE / 2.into();
    let wrong = [
        (vec![], -1),
        (vec![negative()], 2),
        (vec![odd()], 2),
        (vec![negative(), Condition::NotNegative(x())], -1),
        (vec![Condition::Multiple(x(), 2.into())], 2),
        (vec![Condition::Multiple(x().plus(1), 3.into())], 2),
        (vec![Condition::Multiple(x(), 0.into())], 0),
        (vec![Condition::Multiple(x(), (-2).into())], 2),
        (vec![Condition::Multiple(x(), half)], 2),
    ];
    for (conditions, start) in wrong {
        assert_eq!(with(&conditions, start), Some(Rejection::NoRepetition), "{conditions:?}");
    }
}

#[test]
fn the_rounds_take_steps_and_cover_the_set() {
    assert!(rejection(COUNTDOWN, |claim, _| claim.rounds.clear()).is_some());
    assert!(rejection(COUNTDOWN, |claim, _| claim.rounds[0].calls.clear()).is_some());
    assert!(rejection(COUNTDOWN, |claim, _| claim.rounds[0].calls[0].rule = RuleId(9)).is_some());
    let to_left_side =
        |claim: &mut Recurrence, _: &mut _| claim.rounds[0].calls[0].call = claim.family;
    assert!(rejection(COUNTDOWN, to_left_side).is_some());

    let two = "f x y, f - x 1 y, < y 0; f x y, f - x 2 y, >= y 0";
    assert!(rejection(two, |_, _| {}).is_some());
    assert_eq!(rejection(two, |claim, program| claim.rounds.push(round(program, 1))), None);
}

#[test]
fn a_helper_is_computed_by_a_case_that_applies() {
    let rules = "f x y, f g x y; g x, - x 1, < x 0; g x, - x 1, > x 0; g x, + x 1";
    for (choices, is_sound) in
        [(&[1][..], true), (&[], false), (&[0], false), (&[2], false), (&[3], false)]
    {
        let choices = choices.iter().copied().map(RuleId).collect();
        assert_eq!(
            rejection(rules, |claim, _| claim.rounds[0].choices = choices).is_none(),
            is_sound
        );
    }
}

#[test]
fn data_is_only_passed_along() {
    let with_data = |rules, is_innermost, call_of_g| {
        rejection(rules, |claim, program| {
            program.system.dialect.is_innermost = is_innermost;
            let truth = program.terms.apply(SymbolId(2), &[]);
            let data = if call_of_g { program.terms.apply(G, &[truth]) } else { truth };
            claim.start[1] = Argument::Data(data);
        })
    };
    let (passing, calling) = ("f x y, f x y; g x, x", "f x y, f x g y; g x, g x");
    assert_eq!(with_data(passing, false, true), None);
    assert_eq!(with_data(passing, true, false), None);
    assert_eq!(with_data(passing, true, true), Some(Rejection::NotInnermost));
    assert_eq!(with_data(calling, false, false), None);
    assert_eq!(with_data(calling, true, false), Some(Rejection::ImpossibleStep));
    assert_eq!(with_data("f x y, f x y, == y y", false, true), Some(Rejection::ImpossibleStep));
}

#[test]
fn the_start_is_closed_and_well_sorted() {
    assert_eq!(
        rejection(COUNTDOWN, |claim, _| claim.start.truncate(1)),
        Some(Rejection::NotClosed)
    );
    let open = |claim: &mut Recurrence, _: &mut _| claim.start[1] = Argument::Data(claim.family);
    assert_eq!(rejection(COUNTDOWN, open), Some(Rejection::NotClosed));
    let with_sorts = |_: &mut _, Program { system, .. }: &mut Program| {
        let truth = SortName::Declared("Bool".into());
        system.entry_mut(SymbolId(0)).signature = Some(Operator::And.signature(2, &truth));
        let zero = system.numeral(&0.into());
        system.entry_mut(zero).signature = Some(Signature::constant(SortName::Int));
    };
    assert_eq!(rejection(COUNTDOWN, with_sorts), Some(Rejection::IllSorted));
}
