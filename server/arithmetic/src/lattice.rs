//! From a solution in fractions to one in integers, or to a sum that is worth splitting on.
//!
//! To split on one unknown at a time may never end: `x = 2a` and `x = 2b + 1` have fractional solutions
//! without bound. So the unknowns are changed for *coordinates*, sums of them such as `a - b`, of which
//! the first are bounded (the Hermite normal form). Splitting on those ends. In the other directions
//! there is most often room for a unit cube, whose centre rounds to a solution (Bromberger and Weidenbach).

use rewriting::{Budget, OutOfBudget};
use rustc_hash::FxHashSet;

use crate::{Linear, Rational, Simplex, Unknown};

pub enum Advice {
    /// Integers that satisfy the atoms.
    Point(Vec<Rational>),
    /// It has whole coefficients, and its value is no integer.
    Split(Linear),
}

struct Lattice {
    /// In terms of the unknowns. Integers for these give integers for those, and the other way round.
    coordinates: Vec<Linear>,
    is_bounded: Vec<bool>,
    /// In terms of the coordinates: each atom, and then each unknown.
    rows: Vec<Linear>,
}

/// `model` satisfies `atoms`, and has a value that is no integer.
pub fn advise(
    atoms: &[Linear],
    model: &[Rational],
    budget: &mut Budget,
) -> Result<Advice, OutOfBudget> {
    budget.spend(atoms.iter().map(|own| 6 * own.cost()).sum())?;
    let unknowns = (0..model.len() as Unknown).map(Linear::unknown);
    let mut lattice = Lattice {
        coordinates: unknowns.clone().collect(),
        is_bounded: vec![false; model.len()],
        rows: atoms.iter().cloned().chain(unknowns).collect(),
    };
    let directions: FxHashSet<_> = atoms.iter().map(Linear::without_constant).collect();
    let is_two_sided = |&index: &usize| directions.contains(&-&atoms[index].without_constant());
    let is_fractional = |sum: &Linear| !sum.value(model).is_integer();
    let (two_sided, others): (Vec<_>, Vec<_>) = (0..atoms.len()).partition(is_two_sided);
    for row in two_sided {
        if let Some(sum) = lattice.bound_by(row, budget)?.filter(|&own| is_fractional(own)) {
            return Ok(Advice::Split(sum.clone()));
        }
    }
    if let Some(point) = lattice.centre_of_cube(atoms.len(), model, budget)? {
        return Ok(Advice::Point(point));
    }
    // Other atoms bound a direction together. Those that are met exactly are the likeliest.
    for row in others.into_iter().filter(|&own| atoms[own].value(model).is_zero()) {
        if let Some(sum) = lattice.bound_by(row, budget)?.filter(|&own| is_fractional(own)) {
            return Ok(Advice::Split(sum.clone()));
        }
    }
    Ok(Advice::Split(
        lattice.coordinates.into_iter().find(is_fractional).expect("some value is no integer"),
    ))
}

impl Lattice {
    /// Euclid's algorithm, until this row has at most one coordinate that is not bounded yet. Gives that.
    fn bound_by(
        &mut self,
        row: usize,
        budget: &mut Budget,
    ) -> Result<Option<&Linear>, OutOfBudget> {
        loop {
            let mut open: Vec<_> = self.rows[row]
                .terms()
                .iter()
                .filter(|(own, _)| !self.is_bounded[*own as usize])
                .collect();
            open.sort_by_key(|(_, coefficient)| coefficient.abs());
            let (least, other, quotient) = match open[..] {
                [] => return Ok(None),
                [&(only, _)] => {
                    self.is_bounded[only as usize] = true;
                    return Ok(Some(&self.coordinates[only as usize]));
                }
                [(least, divisor), (other, dividend), ..] => {
                    (*least, *other, (dividend / divisor).floor())
                }
            };
            self.coordinates[least as usize] = self.coordinates[least as usize]
                .plus_times(&quotient, &self.coordinates[other as usize]);
            for row in &mut self.rows {
                budget.spend(row.cost())?;
                if let Some(coefficient) = row.coefficient(least) {
                    *row = row.plus_times(&-&(coefficient * &quotient), &Linear::unknown(other));
                }
            }
        }
    }

    /// The bounded coordinates keep their values, which are integers.
    fn centre_of_cube(
        &self,
        atom_count: usize,
        model: &[Rational],
        budget: &mut Budget,
    ) -> Result<Option<Vec<Rational>>, OutOfBudget> {
        let half = Rational::ONE / 2.into();
        let place = |own: Unknown| match self.is_bounded[own as usize] {
            true => self.coordinates[own as usize].value(model).into(),
            false => Linear::unknown(own),
        };
        let rows: Vec<_> = self.rows.iter().map(|row| row.substituted(place)).collect();
        let mut simplex = Simplex::default();
        for row in &rows[..atom_count] {
            let reach = row.terms().iter().fold(Rational::ZERO, |sum, (_, own)| sum + own.abs());
            simplex.require_not_negative(&row.plus_times(&-&half, &reach.into()));
        }
        let Ok(centre) = simplex.solve(budget)? else { return Ok(None) };
        let rounded: Vec<_> = centre.iter().map(|own| (own + &half).floor()).collect();
        Ok(Some(rows[atom_count..].iter().map(|unknown| unknown.value(&rounded)).collect()))
    }
}
