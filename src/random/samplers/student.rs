//! The distribution function of Student's t, and its inverse, to a relative 10^−10.

use super::{normal_cdf, normal_quantile};
use libm::{exp, lgamma, log, log1p};

/// From this many degrees of freedom on, a corrected normal score is as exact as the continued fraction.
const MANY: f64 = 2e4;

/// The chance of a value below `t`. It is NaN unless the degrees of freedom are above 0.
pub fn student_cdf(t: f64, freedom: f64) -> f64 {
    if t.is_nan() || freedom.is_nan() || freedom <= 0.0 {
        return f64::NAN;
    }
    let tail = if t.is_finite() { exp(Point::at(log(t.abs()), freedom).ln_tail) } else { 0.0 };
    if t < 0.0 { tail } else { 1.0 - tail }
}

/// The value that has a chance `u` below it.
pub fn student_quantile(u: f64, freedom: f64) -> f64 {
    if freedom.is_nan() || freedom <= 0.0 {
        return f64::NAN;
    }
    let score = normal_quantile(u);
    if !score.is_finite() || score == 0.0 {
        return score;
    }
    // Newton's method on the logarithms of both axes, where the curve is concave and soon all but straight.
    let (target, mut ln_t) = (log(u.min(1.0 - u)), log(score.abs()));
    for _ in 0..100 {
        let point = Point::at(ln_t, freedom);
        let step = ((point.ln_tail - target) * exp(point.ln_tail - point.ln_slope)).min(50.0);
        ln_t += step;
        if step.abs() < 1e-12 {
            break;
        }
    }
    exp(ln_t).copysign(score)
}

struct Point {
    /// Of the chance of a value above t.
    ln_tail: f64,
    /// Of t times the density. It need only be near.
    ln_slope: f64,
}

impl Point {
    /// It takes the logarithm of t, whose square could overflow.
    fn at(ln_t: f64, freedom: f64) -> Self {
        let freedom = freedom.min(1e100);
        // x is freedom / (freedom + t²), and y is the rest of 1.
        let ln_ratio = 2.0 * ln_t - log(freedom);
        let rest = log1p(exp(-ln_ratio.abs()));
        let (ln_x, ln_y) = (-ln_ratio.max(0.0) - rest, ln_ratio.min(0.0) - rest);
        if freedom >= MANY {
            return Self::near_normal(freedom - 0.5, ln_x);
        }
        let half = freedom / 2.0;
        let ln_slope = half * ln_x + 0.5 * ln_y + lgamma(half + 0.5) - lgamma(half) - lgamma(0.5);
        let ln_tail = if exp(ln_x) < (half + 1.0) / (half + 2.5) {
            ln_slope + log(fraction(exp(ln_x), half, 0.5) / freedom)
        } else {
            log(0.5 - exp(ln_slope) * fraction(exp(ln_y), 0.5, half))
        };
        Self { ln_tail, ln_slope }
    }

    /// By Hill's series (1970).
    fn near_normal(size: f64, ln_x: f64) -> Self {
        let (square, unit) = (-size * ln_x, 48.0 * size * size);
        let second = (((4.0 * square + 33.0) * square + 240.0) * square + 855.0) / (10.0 * unit);
        let correction = (square + 3.0 - second) / unit;
        let score = square.sqrt() * (1.0 + if square < 2e3 { correction } else { 0.0 });
        let ln_slope = log(score) - 0.5 * score * score - 0.5 * log(std::f64::consts::TAU);
        // Past 38 the chance underflows, and the first term of its series serves.
        let ln_tail = if score < 38.0 { log(normal_cdf(-score)) } else { ln_slope - 2.0 * log(score) };
        Self { ln_tail, ln_slope }
    }
}

/// a B(x; a, b) / (x^a (1 − x)^b), by its continued fraction, for an x below (a + 1) / (a + b + 2).
fn fraction(x: f64, a: f64, b: f64) -> f64 {
    let (mut upper, mut lower, mut value) = (f64::INFINITY, 1.0, 1.0);
    for m in (0..1_000).map(f64::from) {
        let odd = -(a + m) * (a + b + m) / ((a + 2.0 * m) * (a + 2.0 * m + 1.0));
        let even = (m + 1.0) * (b - m - 1.0) / ((a + 2.0 * m + 1.0) * (a + 2.0 * m + 2.0));
        let earlier = value;
        for term in [odd * x, even * x] {
            (upper, lower) = (1.0 + term / upper, 1.0 / (1.0 + term * lower));
            value *= upper * lower;
        }
        if (value - earlier).abs() < 1e-15 * value {
            break;
        }
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;
    use statrs::distribution::{ContinuousCDF, StudentsT};
    use std::f64::consts::PI;

    fn assert_near(found: f64, exact: f64) {
        assert!((found - exact).abs() <= 1e-9 * exact.abs(), "{found} is not {exact}");
    }

    #[test]
    fn chances_match_other_formulas() {
        for t in [-30.0, -5.0, -1.7, -0.01, 0.0, 0.3, 4.0] {
            for freedom in [0.1, 1.0, 4.5, 100.0, 19_000.0, 21_000.0] {
                assert_near(student_cdf(t, freedom), StudentsT::new(0.0, 1.0, freedom).unwrap().cdf(t));
            }
            assert_near(student_cdf(t, f64::INFINITY), normal_cdf(t));
        }
        assert_near(student_cdf(-1e200, 1.0), 1e-200 / PI);
        assert!(student_cdf(1.0, 0.0).is_nan());
    }

    #[test]
    fn quantiles_invert_the_chances() {
        for freedom in [0.5, 1.0, 3.0, 50.0, 19_000.0, 21_000.0, 1e12] {
            for u in [1e-100, 1e-9, 0.025, 0.499_999, 0.5, 0.7, 1.0 - 1e-12] {
                assert_near(student_cdf(student_quantile(u, freedom), freedom), u);
            }
        }
        assert_eq!([0.0, 1.0].map(|u| student_quantile(u, 3.0)), [f64::NEG_INFINITY, f64::INFINITY]);
        assert!(student_quantile(1.5, 3.0).is_nan());
    }
}
