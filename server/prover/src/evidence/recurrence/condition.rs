//! What a recurrent set may ask of the integers in a call.

use arithmetic::{Definitions, Formula, Linear, Rational};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    NotNegative(Linear),
    /// The sum is a multiple of the number.
    Multiple(Linear, Rational),
}

impl Condition {
    /// For these `integers`, by variable. Those past the end are 0.
    pub fn of(&self, integers: &[Linear], definitions: &mut Definitions) -> Formula {
        let image = |unknown| integers.get(unknown as usize).cloned().unwrap_or_default();
        match self {
            Self::NotNegative(sum) => Formula::not_negative(&sum.substituted(image)),
            Self::Multiple(sum, modulus) => {
                // A quotient that rounds down needs no cases on signs, as the operator's would.
                let rest = sum.substituted(image).plus_times(&-modulus, &definitions.new_unknown());
                definitions.facts.extend([
                    Formula::not_negative(&rest),
                    Formula::greater(&modulus.clone().into(), &rest),
                ]);
                Formula::not_negative(&-&rest)
            }
        }
    }

    pub fn holds(&self, point: &[Rational]) -> bool {
        match self {
            Self::NotNegative(sum) => !sum.value(point).is_negative(),
            Self::Multiple(sum, modulus) => (sum.value(point) / modulus.clone()).is_integer(),
        }
    }

    /// Otherwise no quotient might fit, and anything would follow from that.
    pub(super) fn is_well_formed(&self) -> bool {
        let Self::Multiple(sum, modulus) = self else { return true };
        *modulus > Rational::ZERO
            && [modulus, &sum.constant, &sum.content()].into_iter().all(Rational::is_integer)
    }
}
