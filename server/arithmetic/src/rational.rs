//! Exact fractions. Nearly all are small whole numbers, which here take no allocation and no division.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_integer::Integer;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use rewriting::BigInt;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rational(Form);

/// In lowest terms, with a positive denominator, and small if it can be.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    Small(i32, i32),
    Large(Box<BigRational>),
}

impl Rational {
    pub const ZERO: Self = Self(Form::Small(0, 1));
    pub const ONE: Self = Self(Form::Small(1, 1));

    pub fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    pub fn is_negative(&self) -> bool {
        *self < Self::ZERO
    }

    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Form::Small(_, denominator) => *denominator == 1,
            Form::Large(large) => large.is_integer(),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn floor(&self) -> Self {
        match &self.0 {
            Form::Small(numerator, denominator) => numerator.div_euclid(*denominator).into(),
            Form::Large(large) => Self::of_large(large.floor()),
        }
    }

    /// The greatest number of which both are whole multiples.
    pub fn common_measure(&self, other: &Self) -> Self {
        self.combine(
            other,
            |[a, b, c, d]| ((a * d).gcd(&(c * b)), b * d),
            |this, that| {
                BigRational::new(
                    (this.numer() * that.denom()).gcd(&(that.numer() * this.denom())),
                    this.denom() * that.denom(),
                )
            },
        )
    }

    /// Rounded towards 0.
    pub fn to_integer(&self) -> BigInt {
        self.to_large().to_integer()
    }

    /// What one operation on it costs, in units of a budget.
    pub(crate) fn cost(&self) -> usize {
        match &self.0 {
            Form::Small(..) => 1,
            Form::Large(large) => {
                (8 + (large.numer().bits() + large.denom().bits()) as usize / 32).pow(2) / 2
            }
        }
    }

    /// `small` gets `a/b` and `c/d`, whose products and sums of two products cannot overflow.
    #[inline]
    fn combine(
        &self,
        other: &Self,
        small: impl Fn([i64; 4]) -> (i64, i64),
        large: impl Fn(BigRational, BigRational) -> BigRational,
    ) -> Self {
        if let (&Form::Small(a, b), &Form::Small(c, d)) = (&self.0, &other.0) {
            let (mut numerator, mut denominator) = small([a.into(), b.into(), c.into(), d.into()]);
            if denominator != 1 {
                let divisor = numerator.gcd(&denominator) * denominator.signum();
                (numerator, denominator) = (numerator / divisor, denominator / divisor);
            }
            if let (Ok(numerator), Ok(denominator)) = (numerator.try_into(), denominator.try_into())
            {
                return Self(Form::Small(numerator, denominator));
            }
        }
        Self::of_large(large(self.to_large(), other.to_large()))
    }

    fn of_large(large: BigRational) -> Self {
        match (large.numer().to_i32(), large.denom().to_i32()) {
            (Some(numerator), Some(denominator)) => Self(Form::Small(numerator, denominator)),
            _ => Self(Form::Large(large.into())),
        }
    }

    fn to_large(&self) -> BigRational {
        match &self.0 {
            &Form::Small(numerator, denominator) => {
                BigRational::new_raw(numerator.into(), denominator.into())
            }
            Form::Large(large) => (**large).clone(),
        }
    }
}

macro_rules! operations {
    ($($name:ident $method:ident $small:expr;)*) => {$(
        impl $name for &Rational {
            type Output = Rational;

            fn $method(self, other: Self) -> Rational {
                self.combine(other, $small, BigRational::$method)
            }
        }

        impl $name for Rational {
            type Output = Rational;

            fn $method(self, other: Self) -> Rational {
                (&self).$method(&other)
            }
        }
    )*};
}

operations! {
    Add add |[a, b, c, d]| (a * d + c * b, b * d);
    Sub sub |[a, b, c, d]| (a * d - c * b, b * d);
    Mul mul |[a, b, c, d]| (a * c, b * d);
    Div div |[a, b, c, d]| (a * d, b * c);
}

impl Neg for &Rational {
    type Output = Rational;

    fn neg(self) -> Rational {
        &Rational::ZERO - self
    }
}

impl Ord for Rational {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (&Form::Small(a, b), &Form::Small(c, d)) => {
                (i64::from(a) * i64::from(d)).cmp(&(i64::from(c) * i64::from(b)))
            }
            _ => self.to_large().cmp(&other.to_large()),
        }
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Default for Rational {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<i32> for Rational {
    fn from(integer: i32) -> Self {
        Self(Form::Small(integer, 1))
    }
}

impl From<BigInt> for Rational {
    fn from(integer: BigInt) -> Self {
        Self::of_large(integer.into())
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.to_large().fmt(out)
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
