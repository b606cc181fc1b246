//! Normal pairs by the Box-Muller transform (1958): a [`distance`] times a [`direction`].
//!
//! Only IEEE operations, no fused multiply-add and no branch, so loops over these functions
//! vectorise and give the same bits on every CPU.

use super::unit_step;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2};

/// Bits of a word that make a uniform number. The distance from the centre then ends at
/// √(2 · 52 · ln 2) = 8.49, beyond which a true normal pair falls once in 2^52.
const BITS: u32 = 51;

/// The length of a standard normal pair, over √2.
#[inline(always)]
pub(crate) fn distance(word: u64) -> f64 {
    (-ln(unit_step(word >> (64 - BITS), BITS))).sqrt()
}

/// A point on the circle of radius √2.
#[inline(always)]
pub(crate) fn direction(word: u64) -> (f64, f64) {
    let (sin, cos) = sin_cos((unit_step(word >> (64 - BITS), BITS) - 0.5) * FRAC_PI_2);
    // Turned by 45°, that angle covers one quadrant. The two lowest bits pick which.
    let signed = |value: f64, sign: u64| f64::from_bits(value.to_bits() ^ sign << 63);
    (signed(cos - sin, word), signed(cos + sin, word >> 1))
}

/// The natural logarithm of a positive normal float.
#[inline(always)]
fn ln(value: f64) -> f64 {
    const TWO_TO_52: f64 = (1_u64 << 52) as f64;
    // Splits the value into 2^exponent × mantissa, with the mantissa from √½ to √2.
    let shifted = value.to_bits() + (1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = f64::from_bits(TWO_TO_52.to_bits() | shifted >> 52) - (TWO_TO_52 + 1023.0);
    let mantissa = f64::from_bits((shifted & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    // ln m = 2 artanh z
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let series = [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0];
    exponent * LN_2 + z * polynomial(z * z, series)
}

/// Taylor series, for an angle within ±π/4.
#[inline(always)]
fn sin_cos(angle: f64) -> (f64, f64) {
    let square = angle * angle;
    (
        angle * polynomial(square, const { alternating_inverse_factorials(1) }),
        polynomial(square, const { alternating_inverse_factorials(0) }),
    )
}

/// 1/first!, −1/(first + 2)!, and so on, for `first` 0 or 1.
const fn alternating_inverse_factorials(first: usize) -> [f64; 8] {
    let mut terms = [1.0; 8];
    let mut index = 1;
    while index < terms.len() {
        let n = (first + 2 * index) as f64;
        terms[index] = -terms[index - 1] / (n * (n - 1.0));
        index += 1;
    }
    terms
}

/// Estrin's scheme, whose short chains keep the CPU's pipelines full.
#[inline(always)]
fn polynomial(x: f64, c: [f64; 8]) -> f64 {
    let square = x * x;
    let low = (c[0] + c[1] * x) + (c[2] + c[3] * x) * square;
    let high = (c[4] + c[5] * x) + (c[6] + c[7] * x) * square;
    low + high * (square * square)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn normal_pair(for_distance: u64, for_direction: u64) -> (f64, f64) {
        let (x, y) = direction(for_direction);
        (distance(for_distance) * x, distance(for_distance) * y)
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(5_000))]

        #[test]
        fn pairs_follow_the_textbook_formula(word: u64, shift in 0..64_u32, direction: u64) {
            for for_distance in [word >> shift, !(word >> shift)] {
                let uniform = |word: u64| ((word >> 13) as f64 + 0.5) / (1_u64 << 51) as f64;
                let distance = (-2.0 * uniform(for_distance).ln()).sqrt();
                let (sin, cos) = (uniform(direction) * FRAC_PI_2).sin_cos();
                let sign = |bit: u32| if direction >> bit & 1 == 1 { -1.0 } else { 1.0 };
                let (x, y) = normal_pair(for_distance, direction);
                prop_assert!((x - sign(0) * distance * cos).abs() < 3e-14);
                prop_assert!((y - sign(1) * distance * sin).abs() < 3e-14);
            }
        }
    }

    #[test]
    fn the_tails_end_at_eight_and_a_half() {
        let (x, y) = normal_pair(0, 12_345);
        assert!((x.hypot(y) - 8.490).abs() < 1e-3);
    }
}
