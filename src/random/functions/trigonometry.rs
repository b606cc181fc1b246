//! The sine and the cosine.

use super::{Function, ROUNDER, SIGN_BIT, blend, mask, polynomial};
use std::f64::consts::FRAC_2_PI;

/// The sine, within 1 ulp.
#[inline]
pub fn sin(x: f64) -> f64 {
    Sin::one(x)
}

/// [`sin`] of each value.
#[inline(always)]
pub fn sin_each(x: &[f64], out: &mut [f64]) {
    Sin::each(x, out);
}

/// The cosine, within 1 ulp.
#[inline]
pub fn cos(x: f64) -> f64 {
    Cos::one(x)
}

/// [`cos`] of each value.
#[inline(always)]
pub fn cos_each(x: &[f64], out: &mut [f64]) {
    Cos::each(x, out);
}

/// Beyond this, an angle near a multiple of π/2 needs more digits of π than the fast path has.
const LARGEST_ANGLE: f64 = 65_536.0;

struct Sin;

impl Function for Sin {
    #[inline(always)]
    fn in_range(x: f64) -> bool {
        x.abs() <= LARGEST_ANGLE
    }

    #[inline(always)]
    fn fast(x: f64) -> f64 {
        f64::from_bits(turned_sine(x.abs(), 0).to_bits() ^ x.to_bits() & SIGN_BIT)
    }

    fn slow(x: f64) -> f64 {
        libm::sin(x)
    }
}

struct Cos;

impl Function for Cos {
    #[inline(always)]
    fn in_range(x: f64) -> bool {
        x.abs() <= LARGEST_ANGLE
    }

    #[inline(always)]
    fn fast(x: f64) -> f64 {
        turned_sine(x, 1)
    }

    fn slow(x: f64) -> f64 {
        libm::cos(x)
    }
}

/// sin(x + `extra_quarters` × π/2).
#[inline(always)]
fn turned_sine(x: f64, extra_quarters: u64) -> f64 {
    /// π/2 in three parts. The first two are short, so their products with the count are exact.
    const QUARTER: [f64; 3] = [1.570_796_326_734_125_6, 6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21];
    /// (sin(r) / r − 1) / r², in powers of r², for r within ±π/4.
    const SINE: [f64; 6] = [
        -0.166_666_666_666_666_66,
        0.008_333_333_333_330_936,
        -0.000_198_412_698_367_405_32,
        2.755_731_609_319_840_4e-6,
        -2.505_112_989_645_018_5e-8,
        1.591_798_897_939_743_2e-10,
    ];
    /// (cos(r) − 1 + r²/2) / r⁴, likewise.
    const COSINE: [f64; 6] = [
        0.041_666_666_666_666_664,
        -0.001_388_888_888_888_738_9,
        2.480_158_729_875_44e-5,
        -2.755_731_726_587_808e-7,
        2.087_614_504_941_318e-9,
        -1.138_254_464_534_910_8e-11,
    ];
    let rounded = x * FRAC_2_PI + ROUNDER;
    let count = rounded - ROUNDER;
    let (first, second) = (x - count * QUARTER[0], count * QUARTER[1]);
    let rough = first - second;
    let correction = first - rough - second - count * QUARTER[2];
    // The angle that is left is `angle + lost`.
    let angle = rough + correction;
    let lost = rough - angle + correction;

    let square = angle * angle;
    let half_square = 0.5 * square;
    let parabola = 1.0 - half_square;
    let sine = angle + (angle * square * polynomial(square, SINE) + lost * parabola);
    let beyond = square * square * polynomial(square, COSINE) - lost * angle;
    let cosine = parabola + (1.0 - parabola - half_square + beyond);

    let quarters = rounded.to_bits().wrapping_add(extra_quarters);
    f64::from_bits(blend(mask(quarters & 1 == 1), cosine, sine).to_bits() ^ quarters << 62 & SIGN_BIT)
}
