//! The standard normal distribution between two bounds, by inversion.

use super::normal::{CENTRE_REACH, central_quantile};
use super::{normal_cdf, normal_quantile};
use crate::random::functions::{exp, ln};
use std::f64::consts::FRAC_1_SQRT_2;

/// From here on, the chance of a tail is too near to underflow to be inverted as it is.
const REMOTE: f64 = 25.0;

/// The quantile at `u` of a standard normal number that lies from `low` to `high`.
///
/// The bounds may be infinite or far out in a tail, and the result is always within them. Nothing is
/// rejected, so the only bias is that of `u` and of rounding.
pub fn truncated_normal_quantile(u: f64, low: f64, high: f64) -> f64 {
    Bounds::new(low, high).quantile(u)
}

/// [`truncated_normal_quantile`] of each value. It is not vector code, but is quick while the bounds repeat.
pub fn truncated_normal_quantile_each(u: &[f64], low: &[f64], high: &[f64], out: &mut [f64]) {
    let mut last: Option<Bounds> = None;
    for (((out, &u), &low), &high) in out.iter_mut().zip(u).zip(low).zip(high) {
        last.take_if(|last| (last.low.to_bits(), last.high.to_bits()) != (low.to_bits(), high.to_bits()));
        *out = last.get_or_insert_with(|| Bounds::new(low, high)).quantile(u);
    }
}

struct Bounds {
    low: f64,
    high: f64,
    at_low: Chances,
    at_high: Chances,
}

/// Three forms of the distribution function. Each keeps its digits where it is small.
struct Chances {
    below: f64,
    above: f64,
    from_centre: f64,
}

impl Chances {
    fn at(z: f64) -> Self {
        let tail = normal_cdf(-z.abs());
        let half = if z.abs() < 0.5 { 0.5 * libm::erf(z.abs() * FRAC_1_SQRT_2) } else { 0.5 - tail };
        let (below, above) = if z < 0.0 { (tail, 1.0 - tail) } else { (1.0 - tail, tail) };
        Self { below, above, from_centre: half.copysign(z) }
    }
}

impl Bounds {
    fn new(low: f64, high: f64) -> Self {
        Self { low, high, at_low: Chances::at(low), at_high: Chances::at(high) }
    }

    fn quantile(&self, u: f64) -> f64 {
        let Self { low, high, ref at_low, ref at_high } = *self;
        if !(low <= high && (0.0..=1.0).contains(&u)) {
            return f64::NAN;
        }
        let between = |at_low: f64, at_high: f64| (1.0 - u) * at_low + u * at_high;
        let from_centre = between(at_low.from_centre, at_high.from_centre);
        let z = if u == 0.0 || low == high {
            low
        } else if u == 1.0 {
            high
        } else if low >= REMOTE {
            remote_quantile(1.0 - u, u, low, high)
        } else if high <= -REMOTE {
            -remote_quantile(u, 1.0 - u, -high, -low)
        } else if from_centre.abs() <= CENTRE_REACH {
            central_quantile(from_centre)
        } else if from_centre < 0.0 {
            normal_quantile(between(at_low.below, at_high.below).max(f64::from_bits(1)))
        } else {
            -normal_quantile(between(at_low.above, at_high.above))
        };
        z.clamp(low, high)
    }
}

/// The point with these shares of the chance above and below it, by Newton's method on the
/// logarithm of the tail.
fn remote_quantile(above: f64, below: f64, low: f64, high: f64) -> f64 {
    let at_low = hazard(low);
    // The logarithm of how many times smaller the tail is, `step` beyond `low`.
    let fall = |step: f64, hazard: f64| step * (low + 0.5 * step) + ln(hazard / at_low);
    let beyond = if high.is_finite() { exp(-fall(high - low, hazard(high))) } else { 0.0 };
    let target = -ln(above + below * beyond);
    let mut step = target / at_low;
    for _ in 0..5 {
        let slope = hazard(low + step);
        step -= (fall(step, slope) - target) / slope;
    }
    low + step
}

/// The density over the tail, by Laplace's continued fraction, for `z` from about [`REMOTE`] on.
fn hazard(z: f64) -> f64 {
    (1..=7).rev().fold(z, |rest, term| z + f64::from(term) / rest)
}
