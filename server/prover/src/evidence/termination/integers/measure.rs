//! The numbers that stand for a term.
//!
//! Each is defined for every result, so that no term need be known to be a value:
//!
//! - A stuck operation measures as if its operands were the numbers that they measure.
//! - A stuck call measures as anything that fits what is said of its function. There always is such a
//!   number: see [`super::Summary`] and `inlining`.
//! - The [`Kind::Integer`] of any other value is one number that is no numeral of the program.

use rewriting::SymbolId;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Measure {
    /// The part that is measured: each is a constructor and an argument of it. A term that has no such
    /// part measures 0.
    pub path: Vec<(SymbolId, usize)>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Integer,
    /// The same without its sign.
    Magnitude,
    /// The number of its constructors that have arguments.
    Size,
    /// 1 for `true` and 0 for every other value.
    Truth,
    /// The index of its constructor among the symbols.
    Constructor,
}

/// A number that describes a call.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Component {
    pub argument: usize,
    pub measure: Measure,
}

impl From<Kind> for Measure {
    fn from(kind: Kind) -> Self {
        Self { path: Vec::new(), kind }
    }
}

impl Kind {
    /// Whether more and less mean anything.
    pub fn is_quantity(self) -> bool {
        !matches!(self, Self::Truth | Self::Constructor)
    }
}
