//! Intervals for Sobol sampling, whose trials are not independent but whose replicates are.

use super::estimate::Basis;
use super::proportion::wilson_interval;
use super::spread::scale_for;
use super::{Confidence, Estimate, Tally};
use crate::Error;
use crate::random::REPLICATES;
use serde::{Deserialize, Serialize};

/// Replicates that differ by less than this share of the outcomes' size differ only by rounding.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// A tally for each of the 32 replicates of a [Sobol run](crate::Simulation::from_sobol).
///
/// Its [`estimates`](Tally::estimates) are those of all trials together, with intervals from the
/// spread between the replicates and from what a few extreme outcomes would move. Each has a [`sobol_gain`](Estimate::sobol_gain).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Replicates<T>(Box<[T; REPLICATES]>);

impl<T: Tally> Replicates<T> {
    pub(crate) fn new(empty: &T) -> Self {
        Self(Box::new(std::array::from_fn(|_| empty.clone())))
    }

    /// The tally that a trial, from 0, goes to.
    #[inline]
    pub(crate) fn of_trial(&mut self, trial: u64) -> &mut T {
        &mut self.0[(trial % REPLICATES as u64) as usize]
    }

    /// The tally of all trials. Its own intervals take them for independent, so they are usually far too wide.
    pub fn pooled(&self) -> T {
        let mut pooled = self.0[0].clone();
        self.0[1..].iter().for_each(|tally| pooled.merge(tally));
        pooled
    }
}

impl<T: Tally> Tally for Replicates<T> {
    fn merge(&mut self, later: &Self) {
        self.0.merge(&later.0);
    }

    /// An estimate has no interval while some replicate lacks it, as one of a tally of groups may.
    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        let pooled = self.pooled().estimates(confidence)?;
        let each = self.0.iter().map(|tally| tally.estimates(confidence)).collect::<Result<Vec<_>, _>>()?;
        if each.iter().any(|estimates| estimates.len() != pooled.len()) {
            return Ok(pooled.iter().map(|estimate| Estimate::new(estimate.value(), None)).collect());
        }
        let part = |estimate: &Estimate| Part { mean: estimate.value(), count: estimate.outcomes.unwrap_or(1) };
        let parts = |index: usize| std::array::from_fn(|replicate| part(&each[replicate][index]));
        Ok(pooled.iter().enumerate().map(|(index, pooled)| pooled.over_replicates(&parts(index), confidence)).collect())
    }
}

/// What one replicate gave. With a count of 0 the mean is ignored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub mean: f64,
    pub count: u64,
}

impl Part {
    pub fn of_total(total: f64, count: u64) -> Self {
        Self { mean: total / count as f64, count }
    }

    /// For a chance, that of the other outcome.
    #[cfg(feature = "model")]
    pub fn complement(self) -> Self {
        Self { mean: 1.0 - self.mean, ..self }
    }
}

impl Estimate {
    /// This estimate of all trials together, with Student's t interval over the replicates.
    ///
    /// A probability's interval is Wilson's for as many independent trials as give that spread, so
    /// it leans away from 0 and 1 as it should.
    pub(crate) fn over_replicates(self, parts: &[Part; REPLICATES], confidence: Confidence) -> Self {
        let (value, Some(plain_reach)) = (self.value(), self.half_width()) else { return self };
        // With one trial in each replicate, the trials are independent. With equal ones there is no spread to use.
        let is_constant = plain_reach == 0.0 || self.basis == Basis::Chance && (value == 0.0 || value == 1.0);
        if is_constant || self.basis != Basis::Unknown && parts.iter().all(|part| part.count <= 1) {
            return self.with_sobol_interval(self.interval(), 1.0);
        }

        let error = standard_error(residuals(value, parts));
        if !error.is_finite() {
            return Self::new(value, None);
        }
        let t = confidence.student(REPLICATES as u64 - 1);
        let (below, above) = match self.basis {
            Basis::Chance if error > 0.0 => {
                let trials = value * (1.0 - value) / (error * error);
                let (low, high) = wilson_interval(value * trials, trials, t);
                (value - low, high - value)
            }
            _ => (t * error, t * error),
        };
        let means = parts.iter().filter(|part| part.count > 0).map(|part| part.mean);
        let unseen = match self.step() {
            Some(step) => unseen_reach(step, count_of(parts), confidence),
            // Nothing is known of the outcomes, so only replicates that agree can show that the spread says too little.
            None if are_mostly_equal(means, ROUNDING * value.abs()) => plain_reach,
            None => 0.0,
        };
        let (mut low, mut high) = (value - libm::hypot(below, unseen), value + libm::hypot(above, unseen));
        if self.basis == Basis::Chance {
            (low, high) = (low.max(0.0), high.min(1.0));
        }
        let narrowing = 2.0 * plain_reach / (high - low);
        self.with_sobol_interval(Some((low, high)), narrowing * narrowing)
    }

    /// How far one extreme outcome moves the sum of all, if that is known.
    fn step(&self) -> Option<f64> {
        match self.basis {
            Basis::Chance => Some(1.0),
            Basis::Mean { step } => Some(step),
            Basis::Unknown => None,
        }
    }

    /// This paired difference, the second row less the first, with Student's t interval over the replicates.
    /// Each row is its own estimate over the replicates, and what each of them gave. `range` is the greatest
    /// difference in a trial less the least, if that is known.
    #[cfg(feature = "model")]
    pub(crate) fn difference_over_replicates(
        self,
        rows: [(Self, [Part; REPLICATES]); 2],
        range: Option<f64>,
        confidence: Confidence,
    ) -> Self {
        let [(first, first_parts), (second, second_parts)] = &rows;
        let (Some(plain_reach), Some(first_step), Some(second_step)) = (self.half_width(), first.step(), second.step())
        else {
            return self;
        };
        if plain_reach == 0.0 || first_parts.iter().chain(second_parts).all(|part| part.count <= 1) {
            return self.with_sobol_interval(self.interval(), 1.0);
        }
        let (before, after) = (residuals(first.value(), first_parts), residuals(second.value(), second_parts));
        let error = standard_error(std::array::from_fn(|replicate| after[replicate] - before[replicate]));
        let count = count_of(first_parts).min(count_of(second_parts));
        let root_of_squares = plain_reach / confidence.standard_errors() * count;
        let step =
            range.map_or(first_step.max(second_step), |range| super::estimate::with_long_tail(range, root_of_squares));
        let unseen = unseen_reach(step, count, confidence);
        let reach = libm::hypot(confidence.student(REPLICATES as u64 - 1) * error, unseen);
        // Rows that differ only by rounding must not seem to differ.
        let reach = reach.max(plain_reach.min(ROUNDING * (first.value().abs() + first_step)));
        if !reach.is_normal() {
            return self;
        }
        let limit = if (first.basis, second.basis) == (Basis::Chance, Basis::Chance) { 1.0 } else { f64::INFINITY };
        let (low, high) = ((self.value() - reach).max(-limit), (self.value() + reach).min(limit));
        self.with_sobol_interval(Some((low, high)), (plain_reach / reach) * (plain_reach / reach))
    }
}

/// How far a mean of `count` outcomes may be off without the replicates' spread showing it.
///
/// Even points often give every replicate the same number of extreme outcomes, though one more or fewer is possible.
/// That is an event that was never seen, so it may be expected up to -ln(1 - level) times: 3 at 95%.
fn unseen_reach(step: f64, count: f64, confidence: Confidence) -> f64 {
    step / count * -libm::log(1.0 - confidence.level())
}

fn count_of(parts: &[Part; REPLICATES]) -> f64 {
    parts.iter().map(|part| part.count as f64).sum()
}

/// How far each replicate moves the mean of all, which is near `value`. Replicates differ in their counts where trials
/// are left out, so these are the residuals of a ratio.
fn residuals(value: f64, parts: &[Part; REPLICATES]) -> [f64; REPLICATES] {
    let count = count_of(parts);
    let from = |centre: f64| {
        parts.map(|part| if part.count > 0 { (part.mean - centre) * (part.count as f64 / count) } else { 0.0 })
    };
    from(value + from(value).iter().sum::<f64>())
}

/// The standard error of an estimate with these residuals.
fn standard_error(residuals: [f64; REPLICATES]) -> f64 {
    let scale = scale_for(residuals.iter().map(|residual| residual.abs()).sum());
    let squares: f64 = residuals.iter().map(|residual| (residual * scale) * (residual * scale)).sum();
    (squares * REPLICATES as f64 / (REPLICATES - 1) as f64).sqrt() / scale
}

/// Whether at least half of the values are within `tolerance` of each other.
fn are_mostly_equal(values: impl Iterator<Item = f64>, tolerance: f64) -> bool {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.windows(values.len().div_ceil(2).max(1)).any(|half| half[half.len() - 1] - half[0] <= tolerance)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mean, Proportion, Record, Weakness};

    fn estimate(tallies: Replicates<impl Tally>) -> Estimate {
        tallies.estimates(Confidence::default()).unwrap()[0]
    }

    /// Replicates of 1,000 trials each.
    fn chance(hits: impl Fn(u64) -> u64) -> Estimate {
        let tally = |replicate| Proportion::from_counts(hits(replicate as u64), 1_000 - hits(replicate as u64));
        estimate(Replicates(Box::new(std::array::from_fn(tally))))
    }

    fn mean(trials: u64, outcome: impl Fn(u64) -> f64) -> Estimate {
        let mut tallies = Replicates::new(&Mean::default());
        (0..trials).for_each(|trial| tallies.of_trial(trial).record(outcome(trial)));
        estimate(tallies)
    }

    #[test]
    fn a_mean_has_students_interval_over_the_replicates() {
        // The replicates' means are 0 to 31, whose variance is 88.
        let found = mean(64_000, |trial| (trial % 32) as f64 + if trial / 32 % 2 == 0 { 100.0 } else { -100.0 });
        assert_eq!(found.value(), 15.5);
        assert!((found.half_width().unwrap() - 2.039_513 * (88.0_f64 / 32.0).sqrt()).abs() < 1e-4);
    }

    #[test]
    fn a_common_chance_has_nearly_the_same_interval() {
        let found = chance(|replicate| 400 + replicate);
        assert!((found.half_width().unwrap() * 1_000.0 - 2.039_513 * (88.0_f64 / 32.0).sqrt()).abs() < 2e-3);
    }

    #[test]
    fn no_hits_give_the_interval_of_random_sampling() {
        let found = chance(|_| 0);
        assert_eq!(found, Proportion::from_counts(0, 32_000).estimate(Confidence::default()));
        assert_eq!((found.weakness(), found.sobol_gain()), (Some(Weakness::FewHits), Some(1.0)));
    }

    #[test]
    fn equal_replicates_claim_no_certainty() {
        for found in [chance(|_| 300), mean(32_000, |trial| (trial / 32 % 2) as f64)] {
            assert!((found.half_width().unwrap() * 32_000.0 - 20_f64.ln()).abs() < 1e-2, "{found:?}");
        }
        // Each replicate has one step of 100, amid noise that keeps their means apart. Each is a 32nd of the variance.
        let found = mean(32_000, |trial| (trial % 7) as f64 * 1e-3 + if trial < 32 { 100.0 } else { 0.0 });
        assert!((370.0..380.0).contains(&(found.half_width().unwrap() * 32_000.0)), "{found:?}");
        assert_eq!(mean(320, |_| 7.0).weakness(), Some(Weakness::EqualOutcomes));
    }

    #[test]
    fn fewer_trials_than_replicates_are_independent() {
        assert_eq!(mean(1, |_| 2.0).interval(), None);
        assert_eq!(mean(20, |trial| trial as f64).sobol_gain(), Some(1.0));
    }
}
