//! The built-in operators: how each is written, its sorts, and what it does to numbers.

use num_bigint::{BigInt, Sign};

use crate::{Signature, Sort, SortName, parameter_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Not,
    Negate,
    /// `$f($x, $y)`: its first operand is the function value, and it may have any number more.
    Apply,
}

/// How tightly an operator binds, the loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Call,
}

/// What an operator makes of numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Computed {
    Integer(BigInt),
    Truth(bool),
}

impl Operator {
    pub const INFIX: [Self; 13] = [
        Self::Or,
        Self::And,
        Self::Equal,
        Self::Unequal,
        Self::Less,
        Self::AtMost,
        Self::Greater,
        Self::AtLeast,
        Self::Add,
        Self::Subtract,
        Self::Multiply,
        Self::Divide,
        Self::Remainder,
    ];
    pub const PREFIX: [Self; 2] = [Self::Not, Self::Negate];

    pub fn spelling(self) -> &'static str {
        match self {
            Self::Or => "||",
            Self::And => "&&",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Add => "+",
            Self::Subtract | Self::Negate => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Not => "!",
            Self::Apply => "$f(…)",
        }
    }

    pub fn precedence(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Equal | Self::Unequal => Precedence::Comparison,
            Self::Less | Self::AtMost | Self::Greater | Self::AtLeast => Precedence::Comparison,
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide | Self::Remainder => Precedence::Product,
            Self::Not | Self::Negate => Precedence::Prefix,
            Self::Apply => Precedence::Call,
        }
    }

    /// Whether the operand at `index` needs parentheses if it is a use of `inner`. Operators group
    /// to the left, and comparisons not at all.
    pub fn encloses(self, index: usize, inner: Self) -> bool {
        match self.precedence() {
            Precedence::Call => index == 0 && inner != Self::Apply,
            Precedence::Prefix => inner.precedence() < Precedence::Prefix || inner == Self::Negate,
            own if index == 0 && own != Precedence::Comparison => inner.precedence() < own,
            own => inner.precedence() <= own,
        }
    }

    pub fn takes_integers(self) -> bool {
        self.gives_integer()
            || matches!(self, Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }

    pub fn gives_integer(self) -> bool {
        matches!(self.precedence(), Precedence::Sum | Precedence::Product) || self == Self::Negate
    }

    /// For `&&` and `||`, the left operand that is the answer by itself. No step happens in their
    /// right operand.
    pub fn deciding_truth(self) -> Option<bool> {
        match self {
            Self::And => Some(false),
            Self::Or => Some(true),
            _ => None,
        }
    }

    pub fn signature(self, arity: usize, truth: &SortName) -> Signature {
        let [integer, truth] = [SortName::Int, truth.clone()].map(|name| Sort::generic(name, 0));
        let (parameters, arguments, result) = match self {
            Self::Apply => {
                let given: Vec<_> = (0..arity - 1).map(Sort::parameter).collect();
                let result = Sort::parameter(arity - 1);
                (arity, [vec![Sort::function(&given, &result)], given].concat(), result)
            }
            Self::Equal | Self::Unequal => (1, vec![Sort::parameter(0); 2], truth),
            _ if self.gives_integer() => (0, vec![integer.clone(); arity], integer),
            _ if self.takes_integers() => (0, vec![integer; arity], truth),
            _ => (0, vec![truth.clone(); arity], truth),
        };
        Signature { parameters: (0..parameters).map(parameter_name).collect(), arguments, result }
    }

    /// For an operator that [takes integers](Self::takes_integers). `None` for a division by zero.
    pub fn compute(self, operands: &[&BigInt]) -> Option<Computed> {
        use Computed::{Integer, Truth};
        Some(match (self, operands) {
            (Self::Negate, &[only]) => Integer(-only),
            (Self::Add, &[left, right]) => Integer(left + right),
            (Self::Subtract, &[left, right]) => Integer(left - right),
            (Self::Multiply, &[left, right]) => Integer(left * right),
            (Self::Divide, &[left, right]) if right.sign() != Sign::NoSign => {
                Integer(short_quotient(left, right).unwrap_or_else(|| left / right))
            }
            (Self::Remainder, &[left, right]) if right.sign() != Sign::NoSign => Integer(
                short_quotient(left, right)
                    .map_or_else(|| left % right, |quotient| left - quotient * right),
            ),
            (Self::Less, [left, right]) => Truth(left < right),
            (Self::AtMost, [left, right]) => Truth(left <= right),
            (Self::Greater, [left, right]) => Truth(left > right),
            (Self::AtLeast, [left, right]) => Truth(left >= right),
            _ => return None,
        })
    }
}

/// A quotient that is much shorter than its divisor, if the leading digits alone settle it. The
/// library would take as long as for a product of the whole numbers.
fn short_quotient(dividend: &BigInt, divisor: &BigInt) -> Option<BigInt> {
    const SPARE_BITS: u64 = 128;
    let kept = dividend.bits().saturating_sub(divisor.bits()) + SPARE_BITS;
    let dropped = divisor.bits().checked_sub(kept).filter(|&dropped| dropped > 4 * kept)?;
    let (high, low) = (dividend.magnitude() >> dropped, divisor.magnitude() >> dropped);
    let least = &high / (&low + 1_u8);
    (least == high / low).then(|| BigInt::from_biguint(dividend.sign() * divisor.sign(), least))
}
