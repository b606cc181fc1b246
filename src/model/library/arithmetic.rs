//! What a distribution's formula needs from a tier.

use super::distributions::{Sampler, triangle};
use super::{Binary, Logic, PerLane, Quantile, Relation, Unary, mask, select};
use crate::model::diagnostic::Fallible;

/// Something that can work out a formula, for one trial or for many.
pub(in crate::model) trait Arithmetic {
    type Number: Copy;

    fn constant(&mut self, value: f64) -> Self::Number;
    fn unary(&mut self, operation: Unary, x: Self::Number) -> Self::Number;
    fn binary(&mut self, operation: Binary, a: Self::Number, b: Self::Number) -> Self::Number;
    /// Gives a mask.
    fn compare(&mut self, relation: Relation, a: Self::Number, b: Self::Number) -> Self::Number;
    fn logic(&mut self, logic: Logic, a: Self::Number, b: Self::Number) -> Self::Number;
    fn select(&mut self, mask: Self::Number, yes: Self::Number, no: Self::Number) -> Self::Number;
}

/// Works a formula out at once.
pub(in crate::model) struct Floats;

impl Arithmetic for Floats {
    type Number = f64;

    #[inline(always)]
    fn constant(&mut self, value: f64) -> f64 {
        value
    }

    #[inline(always)]
    fn unary(&mut self, operation: Unary, x: f64) -> f64 {
        operation.apply(x)
    }

    #[inline(always)]
    fn binary(&mut self, operation: Binary, a: f64, b: f64) -> f64 {
        operation.apply(a, b)
    }

    #[inline(always)]
    fn compare(&mut self, relation: Relation, a: f64, b: f64) -> f64 {
        mask(relation.holds(a, b))
    }

    #[inline(always)]
    fn logic(&mut self, logic: Logic, a: f64, b: f64) -> f64 {
        f64::from_bits(logic.apply(a.to_bits(), b.to_bits()))
    }

    #[inline(always)]
    fn select(&mut self, mask: f64, yes: f64, no: f64) -> f64 {
        select(mask, yes, no)
    }
}

/// Something that can also draw, and fail a trial.
pub(in crate::model) trait Drawing: Arithmetic + Sized {
    /// A tier may have a quicker way to the same bits.
    fn triangle(&mut self, points: [Self::Number; 3], uniform: Self::Number) -> Self::Number {
        triangle(self, points, uniform)
    }

    fn per_lane(&mut self, function: PerLane, arguments: [Self::Number; 3]) -> Self::Number;
    fn quantile(&mut self, quantile: Quantile, arguments: [Self::Number; 3]) -> Self::Number;
    /// Fails the trial unless the mask is true. The rule says what must hold.
    fn require(&mut self, mask: Self::Number, rule: &'static str) -> Fallible;
    /// Whether any trial may need the formula for a narrow truncation, which those with a true mask do.
    fn may_be_narrow(&mut self, mask: Self::Number) -> bool;
    /// Draws a number between 0 and 1, and never either.
    fn uniform(&mut self) -> Fallible<Self::Number>;
    fn sample(&mut self, sampler: Sampler, a: Self::Number, b: Self::Number) -> Fallible<Self::Number>;
}
