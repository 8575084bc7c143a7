//! Statements about unknown integers.

use crate::{Linear, Rational, Unknown};

/// Walks over one recurse, so whoever builds it bounds its depth.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Formula {
    /// Made by [`Self::not_negative`], so that its numbers are whole.
    #[non_exhaustive]
    Atom {
        sum: Linear,
    },
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    /// The unknowns are integers, so `2x - 1 ≥ 0` becomes `x - 1 ≥ 0`.
    pub fn not_negative(sum: &Linear) -> Self {
        if let Some(constant) = sum.as_constant() {
            return if constant.is_negative() { Self::FALSE } else { Self::TRUE };
        }
        let mut sum = sum.times(&(Rational::ONE / sum.content()));
        sum.constant = sum.constant.floor();
        Self::Atom { sum }
    }

    pub fn at_least(left: &Linear, right: &Linear) -> Self {
        Self::not_negative(&(left - right))
    }

    pub fn greater(left: &Linear, right: &Linear) -> Self {
        Self::at_least(right, left).negated()
    }

    pub fn equal(left: &Linear, right: &Linear) -> Self {
        Self::all([Self::at_least(left, right), Self::at_least(right, left)])
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<_> = parts.into_iter().filter(|part| *part != Self::TRUE).collect();
        if parts.contains(&Self::FALSE) {
            Self::FALSE
        } else {
            <[_; 1]>::try_from(parts).map_or_else(Self::All, |[only]| only)
        }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<_> = parts.into_iter().filter(|part| *part != Self::FALSE).collect();
        if parts.contains(&Self::TRUE) {
            Self::TRUE
        } else {
            <[_; 1]>::try_from(parts).map_or_else(Self::Any, |[only]| only)
        }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Atom { sum } => Self::Atom { sum: (-sum).plus(-1) },
            Self::All(parts) => Self::Any(parts.iter().map(Self::negated).collect()),
            Self::Any(parts) => Self::All(parts.iter().map(Self::negated).collect()),
        }
    }

    /// With `image` of each unknown in its place. The images have whole numbers.
    pub fn substituted(&self, image: &impl Fn(Unknown) -> Linear) -> Self {
        match self {
            Self::Atom { sum } => Self::not_negative(&sum.substituted(image)),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.substituted(image))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.substituted(image))),
        }
    }

    /// Unknowns past the end of `model` are 0.
    pub fn holds(&self, model: &[Rational]) -> bool {
        match self {
            Self::Atom { sum } => !sum.value(model).is_negative(),
            Self::All(parts) => parts.iter().all(|part| part.holds(model)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(model)),
        }
    }

    /// The sums that it compares with 0.
    pub fn atoms(&self) -> impl Iterator<Item = &Linear> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::Atom { sum } => return Some(sum),
                    Self::All(parts) | Self::Any(parts) => pending.extend(parts.iter().rev()),
                }
            }
        })
    }

    /// Adds what it says in any event to `atoms`, and each choice that it leaves to `choices`.
    pub fn spread<'a>(&'a self, atoms: &mut Vec<Linear>, choices: &mut Vec<&'a [Self]>) {
        match self {
            Self::Atom { sum } => atoms.push(sum.clone()),
            Self::All(parts) => parts.iter().for_each(|part| part.spread(atoms, choices)),
            Self::Any(parts) => choices.push(parts),
        }
    }
}
