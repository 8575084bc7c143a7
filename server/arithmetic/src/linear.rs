//! Sums of multiples of unknowns, with a constant.

use std::cmp::Ordering;
use std::ops::{Add, Neg, Sub};

use crate::Rational;

/// Unknowns are numbered from 0.
pub type Unknown = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Linear {
    /// Sorted by unknown. No coefficient is 0.
    terms: Vec<(Unknown, Rational)>,
    pub constant: Rational,
}

impl Linear {
    pub fn unknown(unknown: Unknown) -> Self {
        Self { terms: vec![(unknown, Rational::ONE)], constant: Rational::ZERO }
    }

    pub fn terms(&self) -> &[(Unknown, Rational)] {
        &self.terms
    }

    pub fn coefficient(&self, unknown: Unknown) -> Option<&Rational> {
        let index = self.terms.binary_search_by_key(&unknown, |&(own, _)| own).ok()?;
        Some(&self.terms[index].1)
    }

    pub fn as_constant(&self) -> Option<&Rational> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// One more than its highest unknown.
    pub fn unknown_bound(&self) -> Unknown {
        self.terms.last().map_or(0, |(unknown, _)| unknown + 1)
    }

    pub fn without_constant(&self) -> Self {
        Self { terms: self.terms.clone(), constant: Rational::ZERO }
    }

    pub fn plus(&self, constant: i32) -> Self {
        Self { terms: self.terms.clone(), constant: &self.constant + &constant.into() }
    }

    pub fn times(&self, factor: &Rational) -> Self {
        Self::default().plus_times(factor, self)
    }

    /// `self + factor * other`
    pub fn plus_times(&self, factor: &Rational, other: &Self) -> Self {
        let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
        let (mut own, mut others) = (self.terms.iter().peekable(), other.terms.iter().peekable());
        loop {
            let order = match (own.peek(), others.peek()) {
                (None, None) => {
                    return Self { terms, constant: &self.constant + &(factor * &other.constant) };
                }
                (Some(this), Some(that)) => this.0.cmp(&that.0),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            let term = match (own.next_if(|_| order.is_le()), others.next_if(|_| order.is_ge())) {
                (Some((unknown, this)), Some((_, that))) => (*unknown, this + &(factor * that)),
                (None, Some((unknown, that))) => (*unknown, factor * that),
                (this, None) => this.expect("one is left").clone(),
            };
            terms.extend(Some(term).filter(|(_, coefficient)| !coefficient.is_zero()));
        }
    }

    /// With `image` of each unknown in its place.
    pub fn substituted(&self, image: impl Fn(Unknown) -> Self) -> Self {
        let add = |sum: Self, (unknown, coefficient): &(Unknown, Rational)| {
            sum.plus_times(coefficient, &image(*unknown))
        };
        self.terms.iter().fold(self.constant.clone().into(), add)
    }

    /// Unknowns past the end of `model` are 0.
    pub fn value(&self, model: &[Rational]) -> Rational {
        let known = self
            .terms
            .iter()
            .filter_map(|(unknown, coefficient)| Some(coefficient * model.get(*unknown as usize)?));
        known.fold(self.constant.clone(), Add::add)
    }

    /// The greatest number of which each coefficient is a whole multiple. 0 if there are none.
    pub fn content(&self) -> Rational {
        self.terms.iter().fold(Rational::ZERO, |measure, (_, own)| measure.common_measure(own))
    }

    /// What one pass over it costs, in units of a budget.
    pub fn cost(&self) -> usize {
        2 + self.constant.cost() + self.terms.iter().map(|(_, own)| own.cost()).sum::<usize>()
    }
}

impl<T: Into<Rational>> From<T> for Linear {
    fn from(constant: T) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }
}

impl Add for &Linear {
    type Output = Linear;

    fn add(self, other: Self) -> Linear {
        self.plus_times(&Rational::ONE, other)
    }
}

impl Sub for &Linear {
    type Output = Linear;

    fn sub(self, other: Self) -> Linear {
        self.plus_times(&(-1).into(), other)
    }
}

impl Neg for &Linear {
    type Output = Linear;

    fn neg(self) -> Linear {
        self.times(&(-1).into())
    }
}
