//! Why formulas have no solution in the integers, and the check of that.

use crate::{Formula, Linear, Rational};

/// Atoms and choices are numbered in the order in which they come to be assumed.
#[derive(Clone, Debug)]
pub enum Refutation {
    /// These multiples of atoms, none negative, add up to a negative constant (Farkas).
    Sum(Vec<(usize, Rational)>),
    /// One for each alternative of this choice.
    Cases(usize, Vec<Refutation>),
    /// One for where this sum of whole numbers is at least 0, and one for where it is at most -1.
    Split(Linear, Box<[Refutation; 2]>),
}

impl Refutation {
    pub fn refutes(&self, formulas: &[Formula]) -> bool {
        let (mut atoms, mut choices) = Default::default();
        formulas.iter().for_each(|formula| formula.spread(&mut atoms, &mut choices));
        self.follows(&mut atoms, &mut choices)
    }

    fn follows(&self, atoms: &mut Vec<Linear>, choices: &mut Vec<&[Formula]>) -> bool {
        let (atom_count, choice_count) = (atoms.len(), choices.len());
        match self {
            Self::Sum(multiples) => {
                let add =
                    |sum: Linear, (index, factor): &(usize, Rational)| {
                        Some(sum.plus_times(
                            factor,
                            atoms.get(*index).filter(|_| !factor.is_negative())?,
                        ))
                    };
                let sum = multiples.iter().try_fold(Linear::default(), add);
                sum.is_some_and(|sum| sum.as_constant().is_some_and(Rational::is_negative))
            }
            Self::Cases(choice, cases) => {
                let Some(&alternatives) =
                    choices.get(*choice).filter(|own| own.len() == cases.len())
                else {
                    return false;
                };
                alternatives.iter().zip(cases).all(|(alternative, case)| {
                    alternative.spread(atoms, choices);
                    let follows = case.follows(atoms, choices);
                    atoms.truncate(atom_count);
                    choices.truncate(choice_count);
                    follows
                })
            }
            Self::Split(sum, cases) => {
                let is_whole = sum.constant.is_integer() && sum.content().is_integer();
                is_whole
                    && [sum.clone(), (-sum).plus(-1)].into_iter().zip(&**cases).all(
                        |(side, case)| {
                            atoms.push(side);
                            let follows = case.follows(atoms, choices);
                            atoms.truncate(atom_count);
                            follows
                        },
                    )
            }
        }
    }
}
