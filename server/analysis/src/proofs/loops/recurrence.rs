//! A set of calls that keep leading to each other: `down($n)` while `$n < 0`.

use arithmetic::{Linear, Rational};
use prover::evidence::{Condition, Recurrence};
use rewriting::{Name, Operator, Program, RuleId, TermId};

use crate::proofs::finding::show_whole;
use crate::wording::written_sum;

pub struct Wording {
    pub family: String,
    /// As a guard would say it. `None` if all integers will do.
    pub condition: Option<String>,
}

impl Wording {
    pub fn new(program: &Program, found: &Recurrence) -> Self {
        let first = program.system.rule(found.rounds[0].calls[0].rule);
        let mut names = first.variable_names.clone();
        names.extend((names.len()..found.start.len()).map(|index| format!("x{index}").into()));
        let parts: Vec<_> = found
            .conditions
            .iter()
            .filter_map(|own| condition(own, &found.conditions, &names))
            .collect();
        Self {
            family: show_whole(program, found.family, &names),
            condition: (!parts.is_empty()).then(|| parts.join(" && ")),
        }
    }

    pub fn reason(&self) -> String {
        let family = &self.family;
        match &self.condition {
            Some(condition) => format!(
                "It never stops: while `{condition}`, a call `{family}` leads to another such call."
            ),
            None => format!(
                "It never stops: whatever its numbers are, a call `{family}` leads to another such call."
            ),
        }
    }
}

/// By what the case to blame tests.
pub fn advice(Program { system, terms }: &Program, culprit: RuleId) -> &'static str {
    let operator = |term| system.operator(terms, term);
    let parts = system.rule(culprit).computed_terms().flat_map(|term| terms.subterms(term));
    let is_test = |&part: &TermId| operator(part).is_some_and(|own| !own.gives_integer());
    let tests: Vec<_> = parts.filter(is_test).collect();
    let is_plain_number =
        |&operand: &TermId| terms.symbol(operand).is_none_or(|id| system.symbol(id).is_numeral());
    let excludes_one = |&test: &TermId| {
        operator(test) == Some(Operator::Unequal)
            && terms.arguments(test).iter().all(is_plain_number)
    };
    if tests.iter().any(excludes_one) {
        "`!=` stops at one number only, which a run can step over or start beyond; compare with `<` or `>` instead"
    } else if tests.is_empty() && system.rule(culprit).guard.is_none() {
        "add a guard that keeps this case to the numbers on the way to the base case, as in `when $n > 0` for a call with `$n - 1`"
    } else {
        "make each call move a number towards the point where the test fails, or let a guard rule these calls out"
    }
}

/// Two bounds that meet are one equation, which the lower stands for.
fn condition(condition: &Condition, all: &[Condition], names: &[Name]) -> Option<String> {
    Some(match condition {
        Condition::NotNegative(sum) if all.contains(&Condition::NotNegative(-sum)) => {
            (!is_upper_bound(sum)).then(|| relation(sum, "==", names))?
        }
        Condition::NotNegative(sum) => inequality(sum, names),
        Condition::Multiple(sum, modulus) => {
            let is_odd = *modulus == 2.into() && sum.constant.abs() == Rational::ONE;
            let dividend =
                written(&if is_odd { sum.without_constant() } else { sum.clone() }, names);
            let dividend = if dividend.contains(' ') { format!("({dividend})") } else { dividend };
            format!("{dividend} % {modulus} {} 0", if is_odd { "!=" } else { "==" })
        }
    })
}

/// Whether `sum ≥ 0` bounds its first variable from above.
fn is_upper_bound(sum: &Linear) -> bool {
    sum.terms().first().is_some_and(|(_, factor)| factor.is_negative())
}

/// `sum ≥ 0`, with the first variable on the left.
fn inequality(sum: &Linear, names: &[Name]) -> String {
    let is_strict = sum.constant == (-1).into();
    let sum = sum.plus(is_strict.into());
    match is_upper_bound(&sum) {
        true => relation(&-&sum, if is_strict { "<" } else { "<=" }, names),
        false => relation(&sum, if is_strict { ">" } else { ">=" }, names),
    }
}

/// Compares `sum` with 0, with its constant and what it takes away on the other side.
fn relation(sum: &Linear, sign: &str, names: &[Name]) -> String {
    let added = sum.terms().iter().filter(|(_, factor)| !factor.is_negative());
    let left = added.fold(Linear::default(), |left, (unknown, factor)| {
        left.plus_times(factor, &Linear::unknown(*unknown))
    });
    format!("{} {sign} {}", written(&left, names), written(&(&left - sum), names))
}

fn written(sum: &Linear, names: &[Name]) -> String {
    written_sum(sum, |unknown| format!("${}", names[unknown as usize]))
}
