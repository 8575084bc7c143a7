//! Exact linear arithmetic on integers.
//!
//! `rational`, `linear`, `formula` and `operations` say what is asked, and `certificate` checks an
//! answer. Those must be right. `simplex`, `lattice` and `solver` find answers, and are not trusted:
//! [`decide`] gives none that has not been checked.

mod certificate;
mod formula;
mod lattice;
mod linear;
mod operations;
mod rational;
mod simplex;
mod solver;

use rewriting::{Budget, OutOfBudget};

pub use self::certificate::Refutation;
pub use self::formula::Formula;
pub use self::linear::{Linear, Unknown};
pub use self::operations::{Definitions, Inexact};
pub use self::rational::Rational;
pub use self::simplex::Simplex;

#[derive(Debug)]
pub enum Answer {
    /// An integer for each unknown, by its number. Those past the end are 0.
    Model(Vec<Rational>),
    Impossible(Refutation),
    /// The search went too deep.
    Undecided,
}

/// Whether there are integers that make all `formulas` true.
pub fn decide(formulas: &[Formula], budget: &mut Budget) -> Result<Answer, OutOfBudget> {
    let answer = solver::solve(formulas, budget)?;
    let is_right = match &answer {
        Answer::Model(model) => {
            model.iter().all(Rational::is_integer) && formulas.iter().all(|own| own.holds(model))
        }
        Answer::Impossible(refutation) => refutation.refutes(formulas),
        Answer::Undecided => true,
    };
    debug_assert!(is_right, "the solver is wrong about {formulas:?}");
    Ok(if is_right { answer } else { Answer::Undecided })
}

/// `false` tells nothing.
pub fn is_impossible(formulas: &[Formula], budget: &mut Budget) -> Result<bool, OutOfBudget> {
    Ok(matches!(decide(formulas, budget)?, Answer::Impossible(_)))
}

/// `false` tells nothing.
pub fn implies(
    premises: &[Formula],
    conclusion: &Formula,
    budget: &mut Budget,
) -> Result<bool, OutOfBudget> {
    is_impossible(&[premises, &[conclusion.negated()]].concat(), budget)
}

/// A model that is easy to read: each of `shown` in turn is as near to 0 as it can be, and rather
/// positive than negative.
pub fn small_model(
    formulas: &[Formula],
    shown: &[Linear],
    budget: &mut Budget,
) -> Result<Option<Vec<Rational>>, OutOfBudget> {
    let Answer::Model(mut model) = decide(formulas, budget)? else { return Ok(None) };
    let mut formulas = formulas.to_vec();
    for number in shown {
        let mut least = Rational::ZERO;
        while least < number.value(&model).abs() {
            let middle = ((&least + &number.value(&model).abs()) / Rational::from(2)).floor();
            let bound = Linear::from(middle.clone());
            let within = [Formula::at_least(&bound, number), Formula::at_least(number, &-&bound)];
            match decide(&[&formulas[..], &within].concat(), budget)? {
                Answer::Model(smaller) => model = smaller,
                _ => least = middle + Rational::ONE,
            }
        }
        let positive = Formula::equal(number, &number.value(&model).abs().into());
        if !positive.holds(&model)
            && let Answer::Model(other) = decide(&[&formulas[..], &[positive]].concat(), budget)?
        {
            model = other;
        }
        formulas.push(Formula::equal(number, &number.value(&model).into()));
    }
    Ok(Some(model))
}
