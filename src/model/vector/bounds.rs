//! The range that a number is known to lie in. It lets most checks be left off the tape.

use crate::model::library::{Binary, Relation, Unary};

/// The largest whole number that no other rounds to.
pub const LARGEST_INT: f64 = ((1_u64 << 53) - 1) as f64;

/// An int that is checked must be at most this. Adding a small number needs no check: no trial on a tape makes enough
/// steps for such sums to carry an int from here past [`LARGEST_INT`].
pub const CHECKED_INT: f64 = (1_u64 << 52) as f64;
pub const SMALL_INT: f64 = (1 << 16) as f64;
pub const MOST_STEPS: u64 = 1 << 35;

/// Both ends are included. If either is infinite, the number may be NaN too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    pub const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const EMPTY: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY);
    pub const FINITE: Self = Self::new(f64::MIN, f64::MAX);
    pub const INTS: Self = Self::either_way(LARGEST_INT);
    pub const CHECKED_INTS: Self = Self::either_way(CHECKED_INT);

    pub const fn either_way(size: f64) -> Self {
        Self::new(-size, size)
    }

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub fn of(number: f64) -> Self {
        if number.is_finite() { Self::new(number, number) } else { Self::ANY }
    }

    pub fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    pub fn holds(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// If the two do not meet, no trial gets here, and any bounds will do.
    pub fn within(self, limits: Self) -> Self {
        let both = Self::new(self.low.max(limits.low), self.high.min(limits.high));
        if both.low <= both.high { both } else { limits }
    }

    fn around(results: &[f64]) -> Self {
        results.iter().fold(Self::EMPTY, |bounds, &result| bounds.union(Self::of(result)))
    }

    pub fn unary(self, operation: Unary) -> Self {
        if !self.is_finite() {
            return Self::ANY;
        }
        let ends = Self::around(&[operation.apply(self.low), operation.apply(self.high)]);
        match operation {
            Unary::Abs if self.low < 0.0 && self.high > 0.0 => ends.union(Self::of(0.0)),
            Unary::Sin | Unary::Cos => Self::new(-1.001, 1.001),
            // These rise with their argument, but for their last digits.
            Unary::Exp | Unary::Ln | Unary::NormalQuantile => {
                let (low, high) = (ends.low - ends.low.abs() * 1e-9, ends.high + ends.high.abs() * 1e-9);
                if operation == Unary::Exp && low < 1e-300 {
                    Self::around(&[0.0, high, 1e-299])
                } else {
                    Self::around(&[low, high])
                }
            }
            Unary::Abs
            | Unary::Ceil
            | Unary::Degrees
            | Unary::Floor
            | Unary::Radians
            | Unary::Round
            | Unary::Sqrt
            | Unary::Trunc => ends,
        }
    }

    pub fn binary(operation: Binary, a: Self, b: Self) -> Self {
        let may_divide_by_zero = b.low <= 0.0 && b.high >= 0.0;
        let size = |bounds: Self| bounds.low.abs().max(bounds.high.abs());
        match operation {
            _ if !a.is_finite() || !b.is_finite() => Self::ANY,
            Binary::Pow => Self::ANY,
            Binary::Div if may_divide_by_zero => Self::ANY,
            // A trial that divides by zero has been handed back by now.
            Binary::Quotient if may_divide_by_zero => Self::either_way(size(a)),
            Binary::Remainder => Self::new((b.low + 1.0).min(0.0), (b.high - 1.0).max(0.0)),
            Binary::BitAnd if a.low >= 0.0 || b.low >= 0.0 => {
                let high = |bounds: Self| if bounds.low >= 0.0 { bounds.high } else { f64::INFINITY };
                Self::new(0.0, high(a).min(high(b)))
            }
            Binary::BitAnd | Binary::BitOr | Binary::BitXor => {
                let past = (size(a).max(size(b)).min(LARGEST_INT) as u64 + 1).next_power_of_two() as f64;
                Self::new(if a.low.min(b.low) < 0.0 { -past } else { 0.0 }, past - 1.0)
            }
            Binary::Add | Binary::Sub | Binary::Mul | Binary::Div | Binary::Min | Binary::Max | Binary::Quotient => {
                Self::of_corners(operation, a, b)
            }
        }
    }

    fn of_corners(operation: Binary, a: Self, b: Self) -> Self {
        // Rounding keeps the order of exact results, so the corners hold the extremes.
        Self::around(
            &[(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)].map(|(a, b)| operation.apply(a, b)),
        )
    }

    /// The result of a comparison, if the bounds settle it.
    pub fn compare(relation: Relation, a: Self, b: Self) -> Option<bool> {
        let (always, never) = match relation {
            _ if !a.is_finite() || !b.is_finite() => return None,
            Relation::Less => (a.high < b.low, a.low >= b.high),
            Relation::LessOrEqual => (a.high <= b.low, a.low > b.high),
            Relation::Equal => (a.high == b.low && a.low == b.high, a.high < b.low || a.low > b.high),
        };
        (always || never).then_some(always)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn sorted() -> impl Strategy<Value = (Bounds, f64)> {
        prop::array::uniform3(prop_oneof![-3.0..3.0, -800.0..800.0, prop::num::f64::NORMAL, Just(0.0)]).prop_map(
            |mut three| {
                three.sort_by(f64::total_cmp);
                (Bounds::new(three[0], three[2]), three[1])
            },
        )
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(2_000))]

        #[test]
        fn results_lie_within_their_bounds((first, a) in sorted(), (second, b) in sorted()) {
            use {Binary::*, Unary::*};
            for operation in [Abs, Ceil, Cos, Degrees, Exp, Floor, Ln, NormalQuantile, Round, Sqrt, Trunc] {
                prop_assert!(first.unary(operation).holds(Bounds::of(operation.apply(a))), "{operation:?}");
            }
            for operation in [Add, Sub, Mul, Div, Min, Max] {
                prop_assert!(Bounds::binary(operation, first, second).holds(Bounds::of(operation.apply(a, b))));
            }
            for relation in [Relation::Less, Relation::LessOrEqual, Relation::Equal] {
                prop_assert!(Bounds::compare(relation, first, second).is_none_or(|known| known == relation.holds(a, b)));
            }
        }

        #[test]
        fn so_do_those_of_whole_numbers(mut a in prop::array::uniform3(-40..40), mut b in prop::array::uniform3(-9..9)) {
            a.sort_unstable();
            b.sort_unstable();
            let (a, b) = (a.map(f64::from), b.map(f64::from));
            prop_assume!(b[1] != 0.0);
            for operation in [Binary::Quotient, Binary::Remainder, Binary::BitAnd, Binary::BitOr, Binary::BitXor] {
                let bounds = Bounds::binary(operation, Bounds::new(a[0], a[2]), Bounds::new(b[0], b[2]));
                prop_assert!(bounds.holds(Bounds::of(operation.apply(a[1], b[1]))), "{operation:?}");
            }
        }
    }
}
