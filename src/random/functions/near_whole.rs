//! Logarithms and powers that are all but whole numbers.
//!
//! There the last bit decides what `ceil` or `int` gives, so it must be CPython's, whose C library rounds to the nearest
//! float in nearly every case. These functions do so too, by working in pairs of floats.

use super::ROUNDER;
use std::f64::consts::{FRAC_1_SQRT_2, LN_2};
use std::ops::{Add, Mul};

/// A result is near a whole number if it misses it by less than this share, which is more than the rough functions err.
pub const NEARNESS: f64 = 8.0 * f64::EPSILON;
/// Beyond this, a result is too often near a whole number by chance.
const LARGEST: f64 = (1_u64 << 32) as f64;

/// It is false for 0, which no logarithm or power misses.
#[inline(always)]
pub fn is_near_whole(x: f64) -> bool {
    ((x + ROUNDER - ROUNDER - x).abs() < NEARNESS * x.abs()) & (x.abs() <= LARGEST)
}

/// The float nearest to ln x, for a finite x above 0.
pub(super) fn nearest_ln(x: f64) -> f64 {
    Pair::ln(x).0
}

/// The float nearest to x^y, given one that is near a whole number.
pub(super) fn nearest_pow(x: f64, y: f64, rough: f64) -> f64 {
    let whole = rough.round();
    // This is ln(x^y / whole), which is so small that e to it is 1 plus it.
    let excess = Pair::ln(x.abs()) * Pair(y, 0.0) + Pair::ln(whole.abs()) * Pair(-1.0, 0.0);
    if excess.0.is_finite() { whole + whole * excess.0 } else { rough }
}

/// A sum of two floats, of which the second is below the last bit of the first.
#[derive(Clone, Copy)]
struct Pair(f64, f64);

impl Pair {
    fn sum(a: f64, b: f64) -> Self {
        let sum = a + b;
        let added = sum - a;
        Self(sum, (a - (sum - added)) + (b - added))
    }

    /// Dekker's exact product.
    fn product(a: f64, b: f64) -> Self {
        let halves = |x: f64| {
            let scaled = x * f64::from((1 << 27) + 1);
            let high = scaled - (scaled - x);
            (high, x - high)
        };
        let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
        Self(a * b, a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low)
    }

    fn quotient(top: f64, bottom: Self) -> Self {
        let first = top / bottom.0;
        Self::sum(first, (Self(top, 0.0) + bottom * Self(-first, 0.0)).0 / bottom.0)
    }

    /// Good to about 80 bits.
    fn ln(x: f64) -> Self {
        const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
        let (mut mantissa, mut exponent) = libm::frexp(x);
        if mantissa < FRAC_1_SQRT_2 {
            (mantissa, exponent) = (2.0 * mantissa, exponent - 1);
        }
        // ln m = 2 (s + s³/3 + s⁵/5 + ...), where s = (m − 1) / (m + 1). Only the first terms need pairs.
        let s = Self::quotient(mantissa - 1.0, Self::sum(mantissa, 1.0));
        let square = s * s;
        let tail = (5..17).rev().fold(0.0, |sum, term| sum * square.0 + 2.0 / f64::from(2 * term + 1));
        let series = (0..5)
            .rev()
            .fold(Self(tail, 0.0), |sum, term| sum * square + Self::quotient(2.0, Self(f64::from(2 * term + 1), 0.0)));
        s * series + Self(LN_2, LN_2_REST) * Self(exponent.into(), 0.0)
    }
}

impl Add for Pair {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let Self(sum, lost) = Self::sum(self.0, other.0);
        Self::sum(sum, lost + self.1 + other.1)
    }
}

impl Mul for Pair {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let Self(product, lost) = Self::product(self.0, other.0);
        Self::sum(product, lost + self.0 * other.1 + self.1 * other.0)
    }
}
