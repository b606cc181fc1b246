//! The tally for a real number.

use super::spread::{LEAST_SQUARES, Spread, scale_for};
use super::{Confidence, Estimate, Outcome, Record, Tally};
use crate::Error;
use serde::{Deserialize, Serialize};

/// The mean, variance and range of real numbers: the tally for an `f64`.
///
/// NaNs and infinities are counted apart, and make [`mean`](Self::mean) `None` and
/// [`estimate`](Self::estimate) an error. [`finite_only`](Self::finite_only) leaves them out.
// The sums are of distances from a value inside the data (Chan, Golub and LeVeque 1983), which
// is stable at a large mean and, unlike Welford's update, needs no division per trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    count: u64,
    non_finite: u64,
    origin: f64,
    sum: f64,
    sum_of_squares: f64,
    min: f64,
    max: f64,
    /// What the distances are multiplied by before they are squared.
    #[serde(default = "unscaled", skip_serializing_if = "is_unscaled")]
    scale: f64,
}

fn unscaled() -> f64 {
    1.0
}

fn is_unscaled(scale: &f64) -> bool {
    *scale == 1.0
}

impl Default for Mean {
    fn default() -> Self {
        Self {
            count: 0,
            non_finite: 0,
            origin: 0.0,
            sum: 0.0,
            sum_of_squares: 0.0,
            min: f64::INFINITY,
            max: f64::NEG_INFINITY,
            scale: 1.0,
        }
    }
}

impl Mean {
    /// The outcomes that were finite.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The outcomes that were NaN or infinite.
    pub fn non_finite(&self) -> u64 {
        self.non_finite
    }

    /// This tally without the NaNs and infinities.
    pub fn finite_only(&self) -> Self {
        Self { non_finite: 0, ..*self }
    }

    /// The mean, if there were outcomes and all were finite.
    pub fn mean(&self) -> Option<f64> {
        (self.count > 0 && self.non_finite == 0).then(|| self.origin + self.sum / self.count as f64)
    }

    /// The sample variance, if there were two outcomes or more and all were finite.
    /// It is infinite above a spread of about 10^154, and loses its digits below one of about 10^-154.
    pub fn variance(&self) -> Option<f64> {
        self.spread().map(|Spread { variance, scale }| variance / scale / scale)
    }

    /// The square root of the [variance](Self::variance), which keeps its digits at any size.
    pub fn std_dev(&self) -> Option<f64> {
        self.spread().map(Spread::std_dev)
    }

    fn spread(&self) -> Option<Spread> {
        (self.count > 1 && self.non_finite == 0 && !self.has_lost_squares()).then(|| {
            let count = self.count as f64;
            let sum = self.sum * self.scale;
            let squares = self.sum_of_squares - sum * (sum / count);
            let variance = if squares.is_finite() { squares.max(0.0) / (count - 1.0) } else { f64::INFINITY };
            Spread { variance, scale: self.scale }
        })
    }

    /// A saved run may hold tiny outcomes that were squared without a scale.
    fn has_lost_squares(&self) -> bool {
        self.min < self.max && self.scale == 1.0 && self.sum_of_squares < LEAST_SQUARES
    }

    /// The least finite outcome.
    pub fn min(&self) -> Option<f64> {
        (self.count > 0).then_some(self.min)
    }

    /// The greatest finite outcome.
    pub fn max(&self) -> Option<f64> {
        (self.count > 0).then_some(self.max)
    }

    /// The mean with Student's t interval. From about 10^290 the mean can overflow.
    ///
    /// # Errors
    /// [`Error::NonFinite`] if any outcome was NaN or infinite.
    pub fn estimate(&self, confidence: Confidence) -> Result<Estimate, Error> {
        let farthest = self.mean().map_or(0.0, |mean| (self.max - mean).max(mean - self.min));
        match self.non_finite {
            0 => Ok(Estimate::of_mean(self.count, self.mean(), self.spread(), farthest, confidence)),
            count => Err(Error::NonFinite { count }),
        }
    }

    /// The two sums as they would be from another origin, and with another scale.
    fn sums_from(&self, origin: f64, scale: f64) -> (f64, f64) {
        let shift = self.origin - origin;
        let change = scale / self.scale;
        let sum = self.sum + self.count as f64 * shift;
        (sum, self.sum_of_squares * change * change + (shift * scale) * ((self.sum + sum) * scale))
    }

    /// The scale that suits the range once it holds these values too.
    fn scale_with(&self, min: f64, max: f64) -> f64 {
        let scale = scale_for(max.max(self.max) - min.min(self.min));
        // Scaling up would pass lost squares off as known.
        if self.has_lost_squares() { scale.min(1.0) } else { scale }
    }
}

impl Tally for Mean {
    fn merge(&mut self, later: &Self) {
        let non_finite = self.non_finite.saturating_add(later.non_finite);
        if self.count == 0 {
            *self = later.clone();
        } else if later.count > 0 {
            let count = self.count.saturating_add(later.count);
            let scale = self.scale_with(later.min, later.max).min(later.scale_with(self.min, self.max));
            let origin = self.origin + (self.sum + later.sums_from(self.origin, scale).0) / count as f64;
            let (ours, theirs) = (self.sums_from(origin, scale), later.sums_from(origin, scale));
            *self = Self {
                count,
                non_finite,
                origin,
                scale,
                sum: ours.0 + theirs.0,
                sum_of_squares: ours.1 + theirs.1,
                // f64::min may pick either of 0.0 and -0.0.
                min: if later.min < self.min { later.min } else { self.min },
                max: if later.max > self.max { later.max } else { self.max },
            };
        }
        self.non_finite = non_finite;
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        Ok(vec![self.estimate(confidence)?])
    }
}

impl Record<f64> for Mean {
    #[inline]
    fn record(&mut self, value: f64) {
        // One rarely taken branch serves the first value, new extremes and NaNs.
        if !(self.min <= value && value <= self.max) {
            if !value.is_finite() {
                self.non_finite += 1;
                return;
            }
            if self.count == 0 {
                self.origin = value;
            }
            let scale = self.scale_with(value, value);
            if scale != self.scale {
                (self.sum_of_squares, self.scale) = (self.sums_from(self.origin, scale).1, scale);
            }
            if value < self.min {
                self.min = value;
            }
            if value > self.max {
                self.max = value;
            }
        }
        let distance = value - self.origin;
        self.count += 1;
        self.sum += distance;
        self.sum_of_squares += (distance * self.scale) * (distance * self.scale);
    }
}

// With an `f32` as well, a closure that ends in a literal would need a type annotation.
impl Outcome for f64 {
    type Tally = Mean;

    fn empty_tally() -> Mean {
        Mean::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn tally(values: &[f64]) -> Mean {
        let mut mean = Mean::default();
        values.iter().for_each(|&value| mean.record(value));
        mean
    }

    #[test]
    fn nist_numacc4_keeps_its_digits() {
        let values = [vec![10_000_000.2], [10_000_000.1, 10_000_000.3].repeat(500)].concat();
        let mean = tally(&values);
        assert!((mean.mean().unwrap() - 10_000_000.2).abs() < 1e-8);
        assert!((mean.std_dev().unwrap() - 0.1).abs() < 1e-8);
    }

    #[test]
    fn a_nan_or_infinity_is_reported_and_can_be_left_out() {
        let mut mean = tally(&[f64::NAN]);
        mean.merge(&tally(&[1.0, f64::INFINITY, 3.0, f64::NEG_INFINITY]));
        assert!(matches!(mean.estimate(Confidence::default()), Err(Error::NonFinite { count: 3 })));
        assert_eq!((mean.mean(), mean.finite_only().mean()), (None, Some(2.0)));
    }

    #[test]
    fn one_trial_gives_no_interval() {
        assert_eq!(tally(&[4.0]).estimate(Confidence::default()).unwrap(), Estimate::new(4.0, None));
    }

    #[test]
    fn tiny_and_huge_outcomes_keep_their_spread() {
        let figures = |size: f64| {
            let mut mean = tally(&[0.0, 0.0]);
            [[1.0, 3.0], [2.0, 2.0], [-7.0, 5.0]].iter().for_each(|part| mean.merge(&tally(&part.map(|x| x * size))));
            [mean.std_dev(), mean.estimate(Confidence::default()).unwrap().half_width()].map(|x| x.unwrap() / size)
        };
        for size in [1e-300, 1e-200, 1e-155, 3e-101, 3e99, 1e155, 1e200, 1e300] {
            assert!((0..2).all(|at| (figures(size)[at] / figures(1.0)[at] - 1.0).abs() < 1e-12), "{size}");
        }
        assert_eq!(tally(&[1e-200, 0.0, 3.0, 1.0]).std_dev(), tally(&[0.0, 0.0, 3.0, 1.0]).std_dev());
    }

    #[test]
    fn squares_that_were_saved_without_a_scale_give_no_interval() {
        let mut saved = Mean { scale: 1.0, sum_of_squares: 0.0, ..tally(&[1e-200, 3e-200]) };
        saved.merge(&tally(&[2e-200, 5e-200]));
        assert_eq!(saved.estimate(Confidence::default()).unwrap().interval(), None);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn merged_parts_agree_with_two_passes(values in prop::collection::vec(-1e3..1e3_f64, 2..200), size in 1..50_usize) {
            let mut merged = Mean::default();
            values.chunks(size).for_each(|part| merged.merge(&tally(part)));
            let count = values.len() as f64;
            let mean = values.iter().sum::<f64>() / count;
            let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
            prop_assert!((merged.mean().unwrap() - mean).abs() < 1e-9);
            prop_assert!((merged.variance().unwrap() / variance - 1.0).abs() < 1e-9);
            prop_assert_eq!(merged.min(), values.iter().copied().reduce(f64::min));
            prop_assert_eq!(merged.max(), values.iter().copied().reduce(f64::max));
        }
    }
}
