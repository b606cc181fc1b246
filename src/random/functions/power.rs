//! x^y as e^(y ln x), with enough extra digits on the way that an exact power comes out exact.
//!
//! Without a fused multiply-add, exact products come from factors cut to 26 bits.

use super::exponential::{LARGEST_EXPONENT, LN_2_HIGH, LN_2_LOW, doubled, is_positive_normal, split};
use super::near_whole::{is_near_whole, nearest_pow};
use super::{ROUNDER, SIGN_BIT, mask, polynomial};
use std::f64::consts::LOG2_E;

/// x^y with C's special cases, within 1 ulp. A square is `x * x`, and the root of a positive
/// number is `x.sqrt()`. Near a whole number, it is the nearest float.
#[inline]
pub fn pow(x: f64, y: f64) -> f64 {
    let rough = rough_pow(x, y);
    if may_miss_whole_number(x, y, rough) { nearest_pow(x, y, rough) } else { rough }
}

/// Whether a power is near a whole number, and not sure to be the nearest float already.
#[inline(always)]
fn may_miss_whole_number(x: f64, y: f64, power: f64) -> bool {
    let are_whole = (x + ROUNDER - ROUNDER == x) & (y + ROUNDER - ROUNDER == y);
    is_near_whole(power) & !are_whole & (x != 1.0) & (y != 0.0) & (y != 0.5) & (y != 2.0)
}

/// [`pow`] with no special care near whole numbers.
#[inline]
pub fn rough_pow(x: f64, y: f64) -> f64 {
    match fast(x, y) {
        (power, true) => power,
        _ => slow(x, y),
    }
}

/// [`pow`] of each pair.
#[inline(always)]
pub fn pow_each(x: &[f64], y: &[f64], out: &mut [f64]) {
    let mut outside = 0;
    for ((out, &x), &y) in out.iter_mut().zip(x).zip(y) {
        let (power, in_range) = fast(x, y);
        let in_range = in_range & !may_miss_whole_number(x, y, power);
        // All ones is a NaN, which the fast path never gives within its range.
        *out = f64::from_bits(power.to_bits() | mask(!in_range));
        outside |= mask(!in_range);
    }
    if outside != 0 {
        for ((out, &x), &y) in out.iter_mut().zip(x).zip(y) {
            if out.is_nan() {
                *out = pow(x, y);
            }
        }
    }
}

fn slow(x: f64, y: f64) -> f64 {
    if y == 2.0 {
        x * x
    } else if y == 0.5 && x > 0.0 {
        x.sqrt()
    } else {
        libm::pow(x, y)
    }
}

/// The power, and whether it can be trusted.
#[inline(always)]
fn fast(x: f64, y: f64) -> (f64, bool) {
    /// The series of the logarithm has a double's digits only, and y magnifies its error.
    const LARGEST_SERIES_SHARE: f64 = 1.0 / 32.0;
    let (ln_high, ln_low, series) = precise_ln(x.abs());
    let y_high = first_26_bits(y);
    let (high, low) = (y_high * ln_high, (y - y_high) * ln_high + y * ln_low);
    let rounded_y = y + ROUNDER;
    let sign = x.to_bits() & SIGN_BIT & rounded_y.to_bits() << 63;
    let in_range = is_positive_normal(x.abs())
        & ((x > 0.0) | (rounded_y - ROUNDER == y) & (y.abs() < 1e15))
        & ((high + low).abs() <= LARGEST_EXPONENT)
        & ((y * series).abs() <= LARGEST_SERIES_SHARE)
        & (y != 2.0)
        & (y != 0.5);
    (f64::from_bits(precise_exp(high, low).to_bits() | sign), in_range)
}

#[inline(always)]
fn first_26_bits(x: f64) -> f64 {
    f64::from_bits(x.to_bits() & u64::MAX << 27)
}

/// The first 26 bits of ln x, the rest of it, and the part of it that came from a series.
#[inline(always)]
fn precise_ln(x: f64) -> (f64, f64, f64) {
    /// (2 artanh(s) / s − 2) / s², in powers of s².
    const SERIES: [f64; 8] = [
        0.666_666_666_666_666_6,
        0.400_000_000_000_008_85,
        0.285_714_285_707_997_84,
        0.222_222_223_925_810_45,
        0.181_817_955_475_211_37,
        0.153_862_447_376_216_65,
        0.132_686_383_692_668_25,
        0.130_880_348_509_275_55,
    ];
    let (exponent, mantissa) = split(x);
    // ln m = 2 artanh s, where s = (m − 1) / (m + 1).
    let (above, below) = (mantissa - 1.0, mantissa + 1.0);
    let inverse = 1.0 / below;
    let below_high = first_26_bits(below);
    let below_low = mantissa - (below_high - 1.0);
    let s_high = first_26_bits(above * inverse);
    let s_low = inverse * (above - s_high * below_high - s_high * below_low);
    let s = s_high + s_low;
    let square = s * s;
    let series = s * square * polynomial(square, SERIES);
    let (whole, small) = (exponent * LN_2_HIGH, series + (2.0 * s_low + exponent * LN_2_LOW));
    let high = first_26_bits(whole + 2.0 * s_high + small);
    (high, whole - high + 2.0 * s_high + small, series)
}

/// e^(high + low), for a small `low`. All but the last rounding cost about 0.2 ulp.
#[inline(always)]
fn precise_exp(high: f64, low: f64) -> f64 {
    /// (e^r − 1 − r) / r², for r within ±ln(2)/2.
    const SERIES: [f64; 11] = [
        0.5,
        0.166_666_666_666_666_7,
        0.041_666_666_666_666_67,
        0.008_333_333_333_326_084,
        0.001_388_888_888_888_371_1,
        0.000_198_412_698_750_022_8,
        2.480_158_732_567_746e-5,
        2.755_725_517_000_089e-6,
        2.755_727_347_871_858e-7,
        2.510_531_272_962_210_3e-8,
        2.091_475_532_589_32e-9,
    ];
    let rounded = (high + low) * LOG2_E + ROUNDER;
    let doublings = rounded - ROUNDER;
    let (high, low) = (high - doublings * LN_2_HIGH, low - doublings * LN_2_LOW);
    let rest = high + low;
    let linear = 1.0 + rest;
    let lost = (1.0 - linear + rest) + (high - rest + low) * linear;
    doubled(linear + (lost + rest * rest * polynomial(rest, SERIES)), rounded)
}
