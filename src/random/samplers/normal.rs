//! The standard normal distribution, by Wichura's algorithm AS 241 (1988).

use super::{BLOCK, Places};
use crate::random::functions::{SIGN_BIT, blend, ln, ln_in_range, mask, polynomial};
use std::f64::consts::FRAC_1_SQRT_2;

/// How far from ½ the central formula reaches. It takes 85% of the draws.
pub(super) const CENTRE_REACH: f64 = 0.425;
/// The chance of a tail, about e^−25, below which the third formula takes over.
const FAR_TAIL: f64 = 1.388_8e-11;

/// The coefficients of a numerator and a denominator.
type Ratio = [[f64; 8]; 2];

const CENTRE: Ratio = [
    [
        3.387_132_872_796_366_5,
        133.141_667_891_784_38,
        1_971.590_950_306_551_3,
        13_731.693_765_509_46,
        45_921.953_931_549_87,
        67_265.770_927_008_7,
        33_430.575_583_588_13,
        2_509.080_928_730_122_7,
    ],
    [
        1.0,
        42.313_330_701_600_91,
        687.187_007_492_057_9,
        5_394.196_021_424_751,
        21_213.794_301_586_597,
        39_307.895_800_092_71,
        28_729.085_735_721_943,
        5_226.495_278_852_854,
    ],
];
const NEAR: Ratio = [
    [
        1.423_437_110_749_683_5,
        4.630_337_846_156_546,
        5.769_497_221_460_691,
        3.647_848_324_763_204_5,
        1.270_458_252_452_368_4,
        0.241_780_725_177_450_6,
        0.022_723_844_989_269_184,
        0.000_774_545_014_278_341_4,
    ],
    [
        1.0,
        2.053_191_626_637_759,
        1.676_384_830_183_803_8,
        0.689_767_334_985_1,
        0.148_103_976_427_480_08,
        0.015_198_666_563_616_457,
        0.000_547_593_808_499_534_5,
        1.050_750_071_644_416_9e-9,
    ],
];
const FAR: Ratio = [
    [
        6.657_904_643_501_103,
        5.463_784_911_164_114,
        1.784_826_539_917_291_3,
        0.296_560_571_828_504_87,
        0.026_532_189_526_576_124,
        0.001_242_660_947_388_078_4,
        2.711_555_568_743_487_6e-5,
        2.010_334_399_292_288_1e-7,
    ],
    [
        1.0,
        0.599_832_206_555_888,
        0.136_929_880_922_735_8,
        0.014_875_361_290_850_615,
        0.000_786_869_131_145_613_3,
        1.846_318_317_510_054_8e-5,
        1.421_511_758_316_446e-7,
        2.044_263_103_389_939_7e-15,
    ],
];

/// The chance that a standard normal number is below `z`.
pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z * FRAC_1_SQRT_2)
}

/// The standard normal number that has a chance `u` below it, to a relative 10^−15.
///
/// It is infinite at 0 and 1. As a sampler of [`unit`](super::unit) it ends at ±8.21, which leaves
/// out a chance of 2^−52.
#[inline]
pub fn normal_quantile(u: f64) -> f64 {
    if (u - 0.5).abs() <= CENTRE_REACH {
        central_quantile(u - 0.5)
    } else if tail_chance(u) >= FAR_TAIL {
        near_quantile(u, (-ln_in_range(tail_chance(u))).sqrt())
    } else {
        far_quantile(u)
    }
}

/// [`normal_quantile`] of each value.
#[inline(always)]
pub fn normal_quantile_each(u: &[f64], out: &mut [f64]) {
    // The tails cost several times what the centre does, so they are gathered and done apart.
    let (mut tails, mut sizes, mut places) = ([0.0; BLOCK], [0.0; BLOCK], [0_u8; BLOCK]);
    for (u, out) in u.chunks(BLOCK).zip(out.chunks_mut(BLOCK)) {
        let mut count = 0;
        Places::not_within(u, 0.5, CENTRE_REACH).for_each(|place| {
            (tails[count % BLOCK], places[count % BLOCK]) = (u[place], place as u8);
            count += 1;
        });
        // In fewer loops, the operations would spend their time waiting for each other.
        let [above, below] = CENTRE;
        for (out, u) in out.iter_mut().zip(u) {
            *out = polynomial(central_argument(u - 0.5), above);
        }
        for (out, u) in out.iter_mut().zip(u) {
            *out = (u - 0.5) * (*out / polynomial(central_argument(u - 0.5), below));
        }
        let (tails, sizes) = (&mut tails[..count.next_multiple_of(8)], &mut sizes[..count.next_multiple_of(8)]);
        for (size, tail) in sizes.iter_mut().zip(&*tails) {
            *size = ln_in_range(tail_chance(*tail));
        }
        for size in &mut *sizes {
            *size = (-*size).sqrt();
        }
        for (tail, size) in tails.iter_mut().zip(&*sizes) {
            *tail = blend(mask(tail_chance(*tail) >= FAR_TAIL), near_quantile(*tail, *size), f64::NAN);
        }
        for (&tail, &place) in tails[..count].iter().zip(&places) {
            let place = usize::from(place);
            out[place] = if tail.is_nan() { far_quantile(u[place]) } else { tail };
        }
    }
}

/// The quantile at ½ + `offset`.
#[inline(always)]
pub(super) fn central_quantile(offset: f64) -> f64 {
    offset * ratio(central_argument(offset), CENTRE)
}

#[inline(always)]
fn central_argument(offset: f64) -> f64 {
    0.180_625 - offset * offset
}

/// `depth` is the square root of minus the logarithm of its tail's chance.
#[inline(always)]
fn near_quantile(u: f64, depth: f64) -> f64 {
    let size = ratio(depth - 1.6, NEAR);
    f64::from_bits(size.to_bits() | (u - 0.5).to_bits() & SIGN_BIT)
}

#[cold]
fn far_quantile(u: f64) -> f64 {
    let chance = tail_chance(u);
    let size = if chance == 0.0 { f64::INFINITY } else { ratio((-ln(chance)).sqrt() - 5.0, FAR) };
    size.copysign(u - 0.5)
}

#[inline(always)]
fn tail_chance(u: f64) -> f64 {
    blend(mask(u < 0.5), u, 1.0 - u)
}

#[inline(always)]
fn ratio(x: f64, [above, below]: Ratio) -> f64 {
    polynomial(x, above) / polynomial(x, below)
}
