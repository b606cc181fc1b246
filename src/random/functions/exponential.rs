//! The exponential and the natural logarithm.

use super::near_whole::{is_near_whole, nearest_ln};
use super::{Function, ROUNDER, mask, polynomial};
use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// ln 2 in two parts. The first has 32 bits, so its product with an exponent is exact.
pub(super) const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
pub(super) const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
/// Up to this size of x, e^x is a normal float.
pub(super) const LARGEST_EXPONENT: f64 = 708.0;

/// e^x, within 1 ulp.
#[inline]
pub fn exp(x: f64) -> f64 {
    Exp::one(x)
}

/// [`exp`] of each value.
#[inline(always)]
pub fn exp_each(x: &[f64], out: &mut [f64]) {
    // In one loop, the operations would spend their time waiting for each other.
    let mut outside = 0;
    for (out, &x) in out.iter_mut().zip(x) {
        let Reduced { high, low, .. } = Reduced::of(x);
        (*out, outside) = (high - low, outside | mask(!Exp::in_range(x)));
    }
    for out in out.iter_mut() {
        *out = curvature(*out);
    }
    for (out, &x) in out.iter_mut().zip(x) {
        *out = Reduced::of(x).with_curvature(*out);
    }
    if outside != 0 {
        Exp::mend(x, out);
    }
}

/// The natural logarithm, within 1 ulp. Near a whole number, it is the nearest float.
#[inline]
pub fn ln(x: f64) -> f64 {
    let rough = rough_ln(x);
    if is_near_whole(rough) { nearest_ln(x) } else { rough }
}

/// [`ln`] with no special care near whole numbers.
#[inline]
pub fn rough_ln(x: f64) -> f64 {
    if is_positive_normal(x) { ln_in_range(x) } else { libm::log(x) }
}

/// ln x over ln base. Near a whole number, both are the nearest floats, so it hits or misses that as CPython's does.
pub fn log_to_base(x: f64, base: f64) -> f64 {
    let rough = ln(x) / ln(base);
    if is_near_whole(rough) { nearest_ln(x) / nearest_ln(base) } else { rough }
}

/// [`ln`] of each value.
#[inline(always)]
pub fn ln_each(x: &[f64], out: &mut [f64]) {
    let mut special = 0;
    for (out, &x) in out.iter_mut().zip(x) {
        *out = ln_in_range(x);
        special |= mask(!is_positive_normal(x) | is_near_whole(*out));
    }
    if special != 0 {
        for (out, &x) in out.iter_mut().zip(x) {
            if !is_positive_normal(x) || is_near_whole(*out) {
                *out = ln(x);
            }
        }
    }
}

struct Exp;

impl Function for Exp {
    #[inline(always)]
    fn in_range(x: f64) -> bool {
        x.abs() <= LARGEST_EXPONENT
    }

    #[inline(always)]
    fn fast(x: f64) -> f64 {
        exp_in_range(x)
    }

    fn slow(x: f64) -> f64 {
        libm::exp(x)
    }
}

#[inline(always)]
pub(super) fn is_positive_normal(x: f64) -> bool {
    // One comparison: a range's `contains` has a branch.
    x.to_bits().wrapping_sub(f64::MIN_POSITIVE.to_bits()) <= f64::MAX.to_bits() - f64::MIN_POSITIVE.to_bits()
}

/// [`exp`] for x from −708 to 708.
#[inline(always)]
pub(in crate::random) fn exp_in_range(x: f64) -> f64 {
    let reduced = Reduced::of(x);
    reduced.with_curvature(curvature(reduced.high - reduced.low))
}

/// A number as n ln 2 + `high` − `low`, where `rounded` is n + [`ROUNDER`].
#[derive(Clone, Copy)]
struct Reduced {
    rounded: f64,
    high: f64,
    low: f64,
}

impl Reduced {
    #[inline(always)]
    fn of(x: f64) -> Self {
        let rounded = x * LOG2_E + ROUNDER;
        let doublings = rounded - ROUNDER;
        Self { rounded, high: x - doublings * LN_2_HIGH, low: doublings * LN_2_LOW }
    }

    /// Its exponential.
    #[inline(always)]
    fn with_curvature(self, curvature: f64) -> f64 {
        let linear = 1.0 + self.high;
        let lost = 1.0 - linear + self.high - self.low;
        doubled(linear + (lost + curvature), self.rounded)
    }
}

/// e^r − 1 − r
#[inline(always)]
fn curvature(rest: f64) -> f64 {
    /// (e^r − 1 − r) / r², for r within ±ln(2)/2.
    const SERIES: [f64; 10] = [
        0.500_000_000_000_000_1,
        0.166_666_666_666_666_69,
        0.041_666_666_666_623_824,
        0.008_333_333_333_330_039,
        0.001_388_888_891_736_708_1,
        0.000_198_412_698_631_715_57,
        2.480_152_105_786_820_4e-5,
        2.755_726_827_690_569_6e-6,
        2.762_020_159_103_154_7e-7,
        2.510_047_250_569_499_6e-8,
    ];
    rest * rest * polynomial(rest, SERIES)
}

/// `value` × 2^n, where `rounded` is n + [`ROUNDER`].
#[inline(always)]
pub(super) fn doubled(value: f64, rounded: f64) -> f64 {
    f64::from_bits(value.to_bits().wrapping_add(rounded.to_bits() << 52))
}

/// [`ln`] of a positive normal float.
#[inline(always)]
pub(in crate::random) fn ln_in_range(x: f64) -> f64 {
    /// (2 artanh(s) / s − 2) / s², in powers of s².
    const SERIES: [f64; 7] = [
        0.666_666_666_666_667,
        0.399_999_999_998_988_9,
        0.285_714_286_262_538_36,
        0.222_222_110_893_794_96,
        0.181_828_924_325_368_7,
        0.153_316_117_220_550_08,
        0.146_178_071_534_173_25,
    ];
    let (exponent, mantissa) = split(x);
    // ln(1 + f) = 2 artanh s, arranged so that the exact f leads and the rounded s only corrects it.
    let f = mantissa - 1.0;
    let s = f / (2.0 + f);
    let (square, half_square) = (s * s, 0.5 * f * f);
    let correction = s * (half_square + square * polynomial(square, SERIES)) + exponent * LN_2_LOW;
    correction - half_square + f + exponent * LN_2_HIGH
}

/// A positive normal float as 2^exponent × mantissa, with the mantissa from √½ to √2.
#[inline(always)]
pub(super) fn split(x: f64) -> (f64, f64) {
    const TWO_TO_52: f64 = (1_u64 << 52) as f64;
    let shifted = x.to_bits().wrapping_add(1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = f64::from_bits(TWO_TO_52.to_bits() | shifted >> 52) - (TWO_TO_52 + 1023.0);
    (exponent, f64::from_bits((shifted & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits()))
}
