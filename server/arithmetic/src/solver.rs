//! Solves over the fractions, and goes into cases only where that solution is not good enough: on a
//! choice that it breaks, or on a sum that it makes no integer.

use rewriting::{Budget, OutOfBudget};

use crate::lattice::{Advice, advise};
use crate::{Answer, Formula, Linear, Rational, Refutation, Simplex};

/// These bound the recursion, here and in the check.
const MAX_CHOICES: usize = 400;
const MAX_SPLITS: usize = 48;
/// The first search splits no deeper than this. A model is often just behind a branch without end.
const FIRST_SPLITS: usize = 6;

struct Solver<'a> {
    budget: &'a mut Budget,
    atoms: Vec<Linear>,
    choices: Vec<&'a [Formula]>,
    /// The choices of which an alternative is assumed.
    made: Vec<usize>,
    /// How many more may be nested.
    splits_left: usize,
}

pub fn solve(formulas: &[Formula], budget: &mut Budget) -> Result<Answer, OutOfBudget> {
    let (mut atoms, mut choices) = Default::default();
    formulas.iter().for_each(|formula| formula.spread(&mut atoms, &mut choices));
    let mut solver = Solver { budget, atoms, choices, made: Vec::new(), splits_left: FIRST_SPLITS };
    loop {
        match solver.search(Simplex::default(), 0)? {
            Answer::Undecided if solver.splits_left < MAX_SPLITS => solver.splits_left *= 2,
            answer => return Ok(answer),
        }
    }
}

impl Solver<'_> {
    /// `simplex` has the atoms before `first_new`.
    fn search(&mut self, mut simplex: Simplex, first_new: usize) -> Result<Answer, OutOfBudget> {
        for atom in &self.atoms[first_new..] {
            self.budget.spend(6 * atom.cost())?;
            simplex.require_not_negative(atom);
        }
        let mut model = match simplex.solve(self.budget)? {
            Ok(model) => model,
            Err(conflict) => return Ok(Answer::Impossible(Refutation::Sum(conflict))),
        };
        loop {
            self.budget.spend(self.choices.iter().map(|own| 4 * own.len()).sum())?;
            let broken = (0..self.choices.len()).filter(|&index| {
                !self.choices[index].iter().any(|own| own.holds(&model))
                    && !self.made.contains(&index)
            });
            if let Some(choice) = broken.min_by_key(|&index| self.choices[index].len()) {
                return self.choose(choice, &simplex);
            }
            if model.iter().all(Rational::is_integer) {
                return Ok(Answer::Model(model));
            }
            match advise(&self.atoms, &model, self.budget)? {
                Advice::Point(point) => model = point,
                Advice::Split(sum) => {
                    let value = sum.value(&model);
                    return self.split(
                        &(&sum - &value.floor().into()).plus(-1),
                        value.is_negative(),
                        &simplex,
                    );
                }
            }
        }
    }

    fn choose(&mut self, choice: usize, simplex: &Simplex) -> Result<Answer, OutOfBudget> {
        if self.made.len() == MAX_CHOICES {
            return Ok(Answer::Undecided);
        }
        let (alternatives, counts) = (self.choices[choice], (self.atoms.len(), self.choices.len()));
        let mut cases = Vec::new();
        for alternative in alternatives {
            self.budget.spend(simplex.cost())?;
            alternative.spread(&mut self.atoms, &mut self.choices);
            self.made.push(choice);
            let answer = self.search(simplex.clone(), counts.0)?;
            self.made.pop();
            self.atoms.truncate(counts.0);
            self.choices.truncate(counts.1);
            match answer {
                Answer::Impossible(case) => cases.push(case),
                Answer::Model(_) => return Ok(answer),
                Answer::Undecided => {}
            }
        }
        Ok(if cases.len() == alternatives.len() {
            Answer::Impossible(Refutation::Cases(choice, cases))
        } else {
            Answer::Undecided
        })
    }

    /// The side that is nearer to 0 goes first.
    fn split(
        &mut self,
        sum: &Linear,
        goes_up_first: bool,
        simplex: &Simplex,
    ) -> Result<Answer, OutOfBudget> {
        if self.splits_left == 0 {
            return Ok(Answer::Undecided);
        }
        let (sides, mut cases) = ([sum.clone(), (-sum).plus(-1)], [None, None]);
        for side in if goes_up_first { [0, 1] } else { [1, 0] } {
            self.budget.spend(simplex.cost())?;
            self.atoms.push(sides[side].clone());
            self.splits_left -= 1;
            let answer = self.search(simplex.clone(), self.atoms.len() - 1)?;
            self.splits_left += 1;
            self.atoms.pop();
            match answer {
                Answer::Impossible(case) => cases[side] = Some(case),
                Answer::Model(_) => return Ok(answer),
                Answer::Undecided => {}
            }
        }
        let [Some(above), Some(below)] = cases else { return Ok(Answer::Undecided) };
        Ok(Answer::Impossible(Refutation::Split(sum.clone(), [above, below].into())))
    }
}
