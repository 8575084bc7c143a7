//! The operators on integers. What is not linear gets a new unknown, and facts about it.
//!
//! Facts never restrict the operands: whatever those are, the new unknowns have values that make all
//! facts true. They are exact for division and remainder by a constant, and otherwise only bounds.

use rewriting::Operator;
use rustc_hash::FxHashMap;

use crate::{Formula, Linear, Rational, Unknown};

#[derive(Default)]
pub struct Definitions {
    pub facts: Vec<Formula>,
    /// Those that stand for a product or a quotient which the facts only bound.
    pub inexact: Vec<Inexact>,
    unknown_count: Unknown,
    products: FxHashMap<[Linear; 2], Linear>,
    /// The quotient and the remainder.
    divisions: FxHashMap<[Linear; 2], [Linear; 2]>,
}

pub struct Inexact {
    pub operator: Operator,
    pub operands: [Linear; 2],
    pub result: Linear,
}

impl Definitions {
    pub fn new_unknown(&mut self) -> Linear {
        self.unknown_count += 1;
        Linear::unknown(self.unknown_count - 1)
    }

    pub fn unknown_count(&self) -> Unknown {
        self.unknown_count
    }

    /// For an operator that gives an integer. Nothing is said of a division by 0, which has no result.
    pub fn compute(&mut self, operator: Operator, operands: &[Linear]) -> Option<Linear> {
        Some(match (operator, operands) {
            (Operator::Negate, [only]) => -only,
            (Operator::Add, [left, right]) => left + right,
            (Operator::Subtract, [left, right]) => left - right,
            (Operator::Multiply, [left, right]) => self.product(left, right),
            (Operator::Divide, [left, right]) => self.division(left, right)[0].clone(),
            (Operator::Remainder, [left, right]) => self.division(left, right)[1].clone(),
            _ => return None,
        })
    }

    pub fn magnitude(&mut self, number: &Linear) -> Linear {
        let magnitude = self.new_unknown();
        let case = |(_, sign, side): (_, Formula, Linear)| {
            Formula::all([sign, Formula::equal(&magnitude, &side)])
        };
        self.facts.push(Formula::any(by_sign(number).map(case)));
        magnitude
    }

    fn product(&mut self, left: &Linear, right: &Linear) -> Linear {
        let key = [left.min(right).clone(), left.max(right).clone()];
        if let Some(factor) = key[0].as_constant() {
            return key[1].times(factor);
        }
        if let Some(known) = self.products.get(&key) {
            return known.clone();
        }
        let product = self.new_unknown();
        if left == right {
            // No integer lies between k and k + 1, so (x - k)(x - k - 1) is not negative.
            let chord = |k: i32| {
                Formula::at_least(&product, &left.times(&(2 * k + 1).into()).plus(-k * (k + 1)))
            };
            self.facts.extend((-3..3).map(chord));
        } else {
            let zero = Linear::default();
            let with_zero = [left, right].map(|own| {
                Formula::all([Formula::equal(own, &zero), Formula::equal(&product, &zero)])
            });
            // Where both are at least 1, (x - 1)(y - 1) is not negative. The other signs mirror that.
            let quadrant = |[this, that]: [i32; 2]| {
                let (x, y) = (left.times(&this.into()), right.times(&that.into()));
                let bound =
                    Formula::at_least(&product.times(&(this * that).into()), &(&x + &y).plus(-1));
                Formula::all([Formula::greater(&x, &zero), Formula::greater(&y, &zero), bound])
            };
            self.facts.push(Formula::any(
                [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(quadrant).into_iter().chain(with_zero),
            ));
        }
        self.inexact.push(Inexact {
            operator: Operator::Multiply,
            operands: key.clone(),
            result: product.clone(),
        });
        self.products.entry(key).or_insert(product).clone()
    }

    /// Both round towards 0, so the magnitudes divide as natural numbers do.
    fn division(&mut self, dividend: &Linear, divisor: &Linear) -> [Linear; 2] {
        let key = [dividend.clone(), divisor.clone()];
        if let Some(known) = self.divisions.get(&key) {
            return known.clone();
        }
        let (quotient, constant) =
            (self.new_unknown(), divisor.as_constant().filter(|own| !own.is_zero()));
        let remainder = constant.map_or_else(
            || self.new_unknown(),
            |constant| dividend.plus_times(&-constant, &quotient),
        );
        let mut cases = vec![Formula::equal(divisor, &Linear::default())];
        for (sign, has_sign, n) in by_sign(dividend) {
            for (other_sign, has_other_sign, d) in by_sign(divisor) {
                let (q, r) = (quotient.times(&(&sign * &other_sign)), remainder.times(&sign));
                let bounds = if constant.is_some() {
                    Formula::TRUE
                } else {
                    natural_division(&n, &d, &q, &r)
                };
                cases.push(Formula::all([
                    has_sign.clone(),
                    has_other_sign,
                    Formula::not_negative(&r),
                    Formula::greater(&d, &r),
                    bounds,
                ]));
            }
        }
        self.facts.push(Formula::any(cases));
        for (operator, result) in [(Operator::Divide, &quotient), (Operator::Remainder, &remainder)]
        {
            self.inexact.extend(constant.is_none().then(|| Inexact {
                operator,
                operands: key.clone(),
                result: result.clone(),
            }));
        }
        self.divisions.entry(key).or_insert([quotient, remainder]).clone()
    }
}

impl Formula {
    /// For an operator that compares integers.
    pub fn comparison(operator: Operator, left: &Linear, right: &Linear) -> Option<Self> {
        Some(match operator {
            Operator::Less => Self::greater(right, left),
            Operator::AtMost => Self::at_least(right, left),
            Operator::Greater => Self::greater(left, right),
            Operator::AtLeast => Self::at_least(left, right),
            Operator::Equal => Self::equal(left, right),
            Operator::Unequal => Self::equal(left, right).negated(),
            _ => return None,
        })
    }
}

/// For each sign that `number` may have: that sign, the condition for it, and the magnitude then.
fn by_sign(number: &Linear) -> [(Rational, Formula, Linear); 2] {
    let is_natural = Formula::not_negative(number);
    [
        (Rational::ONE, is_natural.clone(), number.clone()),
        ((-1).into(), is_natural.negated(), -number),
    ]
}

/// What follows linearly from `n = q·d + r`, where `0 ≤ r < d`.
fn natural_division(n: &Linear, d: &Linear, q: &Linear, r: &Linear) -> Formula {
    let (zero, one, multiple) = (Linear::default(), Linear::from(1), n - r);
    Formula::any([
        Formula::all([Formula::equal(q, &zero), Formula::equal(r, n)]),
        Formula::all([Formula::equal(d, &one), Formula::equal(q, n), Formula::greater(q, &zero)]),
        // (q - 1)(d - 2) is not negative.
        Formula::all([
            Formula::greater(d, &one),
            Formula::greater(q, &zero),
            Formula::at_least(&multiple, &(&(q + q) + d).plus(-2)),
        ]),
    ])
}
