//! Normal pairs by the Box-Muller transform (1958).
//!
//! Only IEEE operations, no fused multiply-add and no branch, so loops over these functions
//! vectorise and give the same bits on every CPU.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2};

/// Two independent standard normal numbers from two uniform ones, between 0 and 1.
#[inline(always)]
pub(crate) fn normal_pair(for_distance: f64, for_direction: f64) -> (f64, f64) {
    let distance = (-2.0 * ln(for_distance)).sqrt();
    let doubled = |(sin, cos): (f64, f64)| (2.0 * sin * cos, (cos - sin) * (cos + sin));
    let (sin, cos) = doubled(doubled(sin_cos((for_direction - 0.5) * FRAC_PI_2)));
    (distance * cos, distance * sin)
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
    use crate::random::unit_step;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(5_000))]

        #[test]
        fn pairs_follow_the_textbook_formula(step in 0..1_u64 << 48, shift in 0..48_u32, turn in 0.0..1.0_f64) {
            for uniform in [unit_step(step >> shift, 48), 1.0 - unit_step(step >> shift, 48)] {
                let distance = (-2.0 * uniform.ln()).sqrt();
                let (sin, cos) = ((turn - 0.5) * std::f64::consts::TAU).sin_cos();
                let (x, y) = normal_pair(uniform, turn);
                prop_assert!((x - distance * cos).hypot(y - distance * sin) < 1e-13);
            }
        }
    }

    #[test]
    fn the_tails_end_at_eight_and_a_quarter() {
        let (x, y) = normal_pair(unit_step(0, 48), 0.3);
        assert!((x.hypot(y) - 8.242).abs() < 1e-3);
    }
}
