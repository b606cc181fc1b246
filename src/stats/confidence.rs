//! Confidence levels, and the quantiles that go with them.
//!
//! These decide where a run stops, so they use `libm`, whose bits are the same on every CPU.
//! Those of std's functions, and so of `statrs`, are not.

use crate::Error;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI};

/// How often an interval should hold the true value. The default is 95%.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Confidence(f64);

/// From here on, four terms of the expansion give Student's quantile to ten digits.
const LARGE_SAMPLE: u64 = 1_000;

impl Confidence {
    /// A level such as 0.99.
    ///
    /// # Errors
    /// [`Error::InvalidOption`] unless it is from 0.5 to 0.999999999.
    pub fn new(level: f64) -> Result<Self, Error> {
        if (0.5..=0.999_999_999).contains(&level) {
            Ok(Self(level))
        } else {
            Err(Error::invalid("confidence", "must be from 0.5 to 0.999999999"))
        }
    }

    /// The level, as a fraction.
    pub fn level(self) -> f64 {
        self.0
    }

    /// How many standard errors a normal interval reaches to each side: 1.96 for 95%.
    pub fn standard_errors(self) -> f64 {
        bisect(0.0, 8.0, |z| libm::erfc(z * FRAC_1_SQRT_2) <= 1.0 - self.0)
    }

    /// The same for Student's t with at least one degree of freedom.
    pub(crate) fn student(self, freedom: u64) -> f64 {
        if freedom < LARGE_SAMPLE {
            let angle = bisect(0.0, std::f64::consts::FRAC_PI_2, |angle| student_coverage(angle, freedom) >= self.0);
            return libm::tan(angle) * (freedom as f64).sqrt();
        }
        // Fisher's expansion (Abramowitz and Stegun 26.7.5).
        let z = self.standard_errors();
        let s = z * z;
        let n = freedom as f64;
        let terms = [
            1.0,
            (s + 1.0) / 4.0,
            ((5.0 * s + 16.0) * s + 3.0) / 96.0,
            (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
            ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92_160.0,
        ];
        z * terms.iter().rev().fold(0.0, |sum, term| sum / n + term)
    }
}

impl Default for Confidence {
    fn default() -> Self {
        Self(0.95)
    }
}

/// The chance that |t| is below √freedom × tan(angle) (Abramowitz and Stegun 26.7.3 and 26.7.4).
fn student_coverage(angle: f64, freedom: u64) -> f64 {
    let (sin, cos) = libm::sincos(angle);
    let odd = freedom % 2 == 1;
    let mut term = if odd { cos } else { 1.0 };
    let mut sum = 0.0;
    for power in (freedom % 2..freedom - 1).step_by(2) {
        sum += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    if odd { FRAC_2_PI * (angle + sin * sum) } else { sin * sum }
}

/// The point between `low` and `high` at which `reached` turns true.
fn bisect(mut low: f64, mut high: f64, reached: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..56 {
        let middle = 0.5 * (low + high);
        *(if reached(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;
    use statrs::distribution::{ContinuousCDF, StudentsT};

    #[test]
    fn the_normal_quantile_matches_the_tables() {
        assert!((Confidence::default().standard_errors() - 1.959_963_984_540_054).abs() < 1e-14);
        assert!((Confidence(0.99).standard_errors() - 2.575_829_303_548_901).abs() < 1e-13);
    }

    #[test]
    fn students_quantile_leaves_the_right_tail_on_both_sides_of_the_switch() {
        for freedom in [1, 2, 3, 4, 9, 30, 998, 999, 1_000, 1_001, 20_000] {
            let distribution = StudentsT::new(0.0, 1.0, freedom as f64).unwrap();
            for level in [0.5, 0.9, 0.95, 0.999, 0.999_999] {
                let tails = 2.0 * distribution.sf(Confidence(level).student(freedom));
                assert!((tails / (1.0 - level) - 1.0).abs() < 1e-7, "{freedom} {level}");
            }
        }
    }

    #[test]
    fn a_huge_sample_gives_the_normal_quantile() {
        let confidence = Confidence::default();
        assert!((confidence.student(1 << 50) - confidence.standard_errors()).abs() < 1e-14);
    }

    #[test]
    fn levels_out_of_range_are_refused() {
        for level in [0.05, 1.0, 95.0, f64::NAN] {
            assert!(Confidence::new(level).is_err());
        }
    }
}
