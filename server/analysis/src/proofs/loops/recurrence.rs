//! A set of calls that keep leading to each other: `down($n)` while `$n < 0`.

use arithmetic::{Linear, Rational};
use prover::evidence::{Condition, Recurrence};
use rewriting::{Name, Operator, Program, RuleId};

use crate::proofs::finding::show_whole;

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
        let parts: Vec<_> = found.conditions.iter().map(|own| condition(own, &names)).collect();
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

/// By what the guard of the case to blame lacks.
pub fn advice(Program { system, terms }: &Program, culprit: RuleId) -> &'static str {
    let Some(guard) = system.rule(culprit).guard else {
        return "let this case apply only while a number is on its way to a bound, as when `$n > 0` guards a call with `$n - 1`";
    };
    let mut operators = terms.occurrences(guard).filter_map(|part| system.operator(terms, part));
    if operators.any(|operator| operator == Operator::Unequal) {
        "`!=` stops at one number only, which a run can step over or start beyond; compare with `<` or `>` instead"
    } else {
        "make each call move a number towards the point where the guard fails, or let the guard rule these calls out"
    }
}

fn condition(condition: &Condition, names: &[Name]) -> String {
    match condition {
        Condition::NotNegative(sum) => comparison(sum, names),
        Condition::Multiple(sum, modulus) => {
            let is_odd = *modulus == 2.into() && sum.constant.abs() == Rational::ONE;
            let dividend =
                written(&if is_odd { sum.without_constant() } else { sum.clone() }, names);
            let dividend = if dividend.contains(' ') { format!("({dividend})") } else { dividend };
            format!("{dividend} % {modulus} {} 0", if is_odd { "!=" } else { "==" })
        }
    }
}

/// `sum ≥ 0`, with the first variable on the left, and what is taken away on the other side.
fn comparison(sum: &Linear, names: &[Name]) -> String {
    let is_upper = sum.terms().first().is_some_and(|(_, factor)| factor.is_negative());
    let is_strict = sum.constant == (-1).into();
    let sum = sum.plus(is_strict.into());
    let sum = if is_upper { -&sum } else { sum };
    let added = sum.terms().iter().filter(|(_, factor)| !factor.is_negative());
    let left = added.fold(Linear::default(), |left, (unknown, factor)| {
        left.plus_times(factor, &Linear::unknown(*unknown))
    });
    let sign = [[">=", ">"], ["<=", "<"]][usize::from(is_upper)][usize::from(is_strict)];
    format!("{} {sign} {}", written(&left, names), written(&(&left - &sum), names))
}

fn written(sum: &Linear, names: &[Name]) -> String {
    let summand = |(unknown, factor): &(u32, Rational)| match factor.to_string().as_str() {
        "1" => format!("${}", names[*unknown as usize]),
        "-1" => format!("-${}", names[*unknown as usize]),
        factor => format!("{factor} * ${}", names[*unknown as usize]),
    };
    let mut summands: Vec<_> = sum.terms().iter().map(summand).collect();
    if summands.is_empty() || !sum.constant.is_zero() {
        summands.push(sum.constant.to_string());
    }
    summands.join(" + ").replace("+ -", "- ")
}
