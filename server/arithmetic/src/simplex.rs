//! Linear constraints on fractions, by the simplex method of Dutertre and de Moura.
//!
//! Each different sum gets a variable of its own, so that a constraint is a bound on one variable.
//! A *basic* variable is given by a row in terms of the others, which always keep their bounds.

use rewriting::{Budget, OutOfBudget};
use rustc_hash::FxHashMap;

use crate::{Linear, Rational, Unknown};

/// Multiples of constraints, by the order in which they were required, whose sum is negative.
pub type Conflict = Vec<(usize, Rational)>;

const LOWER: usize = 0;
const UPPER: usize = 1;

#[derive(Clone, Default)]
pub struct Simplex {
    variables: Vec<Variable>,
    /// By a sum whose first coefficient is 1.
    by_sum: FxHashMap<Linear, Unknown>,
    /// By unknown.
    own_variables: Vec<Option<Unknown>>,
    constraint_count: usize,
    conflict: Option<Conflict>,
}

#[derive(Clone, Default)]
struct Variable {
    value: Rational,
    bounds: [Option<Bound>; 2],
    row: Option<Linear>,
}

/// The distance of the variable from `limit` is `scale` times the sum of that constraint.
#[derive(Clone)]
struct Bound {
    limit: Rational,
    constraint: usize,
    scale: Rational,
}

impl Simplex {
    pub fn require_not_negative(&mut self, sum: &Linear) {
        let constraint = self.constraint_count;
        self.constraint_count += 1;
        let Some((_, first)) = sum.terms().first() else {
            if sum.constant.is_negative() {
                self.conflict = Some(vec![(constraint, Rational::ONE)]);
            }
            return;
        };
        let (inverse, side) = (&Rational::ONE / first, usize::from(first.is_negative()));
        let bound = Bound { limit: -&(&sum.constant * &inverse), constraint, scale: inverse.abs() };
        let index = self.variable_of(sum.without_constant().times(&inverse));
        let variable = &mut self.variables[index as usize];
        if variable.bounds[side]
            .as_ref()
            .is_some_and(|old| !is_beyond(&old.limit, &bound.limit, side))
        {
            return;
        }
        if let Some(other) = variable.bounds[1 - side]
            .as_ref()
            .filter(|own| is_beyond(&own.limit, &bound.limit, side))
        {
            self.conflict =
                Some(vec![other.multiple(&Rational::ONE), bound.multiple(&Rational::ONE)]);
        }
        let change = (variable.row.is_none() && is_beyond(&variable.value, &bound.limit, side))
            .then(|| &bound.limit - &variable.value);
        variable.bounds[side] = Some(bound);
        if let Some(change) = change {
            self.shift(index, &change);
        }
    }

    pub fn require_zero(&mut self, sum: &Linear) {
        self.require_not_negative(sum);
        self.require_not_negative(&-sum);
    }

    /// A value for each unknown. Bland's rule, to take the first variable that will do, makes it end.
    pub fn solve(
        &mut self,
        budget: &mut Budget,
    ) -> Result<Result<Vec<Rational>, Conflict>, OutOfBudget> {
        budget.spend(8 * self.variables.len())?;
        while self.conflict.is_none() {
            let broken = (0..)
                .zip(&self.variables)
                .find_map(|(index, own)| Some((index, own, own.broken_side()?)));
            let Some((basic, variable, side)) = broken else {
                let value = |own: &Option<Unknown>| {
                    own.map(|index| self.variables[index as usize].value.clone())
                        .unwrap_or_default()
                };
                return Ok(Ok(self.own_variables.iter().map(value).collect()));
            };
            let (row, bound) =
                variable.row.as_ref().zip(variable.bounds[side].as_ref()).expect("it is basic");
            // The bound that keeps another variable from helping, if it is at that bound.
            let obstacle = |(other, coefficient): &(Unknown, Rational)| {
                let other = &self.variables[*other as usize];
                let blocking = if coefficient.is_negative() { side } else { 1 - side };
                other.bounds[blocking]
                    .as_ref()
                    .filter(|own| own.limit == other.value)
                    .map(|own| own.multiple(coefficient))
            };
            match row.terms().iter().find(|term| obstacle(term).is_none()) {
                Some((other, coefficient)) => {
                    let (other, change) = (*other, &(&bound.limit - &variable.value) / coefficient);
                    self.shift(other, &change);
                    budget.spend(self.pivot(basic, other))?;
                }
                None => {
                    let obstacles = row.terms().iter().filter_map(obstacle);
                    self.conflict =
                        Some(obstacles.chain([bound.multiple(&Rational::ONE)]).collect());
                }
            }
        }
        Ok(Err(self.conflict.clone().unwrap_or_default()))
    }

    /// What a copy costs, in units of a budget.
    pub fn cost(&self) -> usize {
        self.variables.iter().map(|own| 4 + own.row.as_ref().map_or(0, Linear::cost)).sum()
    }

    fn variable_of(&mut self, sum: Linear) -> Unknown {
        if let &[(unknown, _)] = sum.terms() {
            return self.variable_of_unknown(unknown);
        }
        if let Some(&known) = self.by_sum.get(&sum) {
            return known;
        }
        let mut new = Variable::default();
        let mut row = Linear::default();
        for (unknown, coefficient) in sum.terms() {
            let index = self.variable_of_unknown(*unknown);
            let part = &self.variables[index as usize];
            new.value = &new.value + &(coefficient * &part.value);
            row = row.plus_times(coefficient, part.row.as_ref().unwrap_or(&Linear::unknown(index)));
        }
        self.variables.push(Variable { row: Some(row), ..new });
        *self.by_sum.entry(sum).or_insert(self.variables.len() as Unknown - 1)
    }

    fn variable_of_unknown(&mut self, unknown: Unknown) -> Unknown {
        self.own_variables.resize(self.own_variables.len().max(unknown as usize + 1), None);
        *self.own_variables[unknown as usize].get_or_insert_with(|| {
            self.variables.push(Variable::default());
            self.variables.len() as Unknown - 1
        })
    }

    /// Changes one that is not basic, and with it those that are.
    fn shift(&mut self, index: Unknown, change: &Rational) {
        for (own, variable) in (0..).zip(&mut self.variables) {
            let factor = if own == index {
                Some(&Rational::ONE)
            } else {
                variable.row.as_ref().and_then(|row| row.coefficient(index))
            };
            if let Some(factor) = factor {
                variable.value = &variable.value + &(factor * change);
            }
        }
    }

    /// Makes `other` basic in place of `basic`. Gives the work that took.
    fn pivot(&mut self, basic: Unknown, other: Unknown) -> usize {
        let row = self.variables[basic as usize].row.take().expect("it is basic");
        let inverse = &Rational::ONE / row.coefficient(other).expect("it is in the row");
        // This is 0, and has `other` with the coefficient -1.
        let zero = (&Linear::unknown(basic) - &row).times(&inverse);
        let mut work = self.variables.len() + zero.cost();
        for row in self.variables.iter_mut().filter_map(|own| own.row.as_mut()) {
            if let Some(coefficient) = row.coefficient(other) {
                *row = row.plus_times(coefficient, &zero);
                work += row.cost();
            }
        }
        self.variables[other as usize].row = Some(&zero + &Linear::unknown(other));
        work
    }
}

impl Variable {
    fn broken_side(&self) -> Option<usize> {
        let is_broken = |&side: &usize| {
            self.bounds[side].as_ref().is_some_and(|own| is_beyond(&self.value, &own.limit, side))
        };
        [LOWER, UPPER].into_iter().find(is_broken)
    }
}

impl Bound {
    fn multiple(&self, coefficient: &Rational) -> (usize, Rational) {
        (self.constraint, &coefficient.abs() * &self.scale)
    }
}

/// Whether `value` breaks the bound `limit` on that side.
fn is_beyond(value: &Rational, limit: &Rational, side: usize) -> bool {
    if side == LOWER { value < limit } else { value > limit }
}
