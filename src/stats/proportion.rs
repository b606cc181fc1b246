//! The tally for a yes or no.

use super::estimate::{Basis, ENOUGH_EVENTS, ENOUGH_TRIALS};
use super::{Confidence, Estimate, Outcome, Record, Tally, Weakness};
use crate::Error;
use serde::{Deserialize, Serialize};

/// Counts how often something happened: the tally for a `bool`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proportion {
    hits: u64,
    trials: u64,
}

impl Proportion {
    /// A tally of trials that were counted elsewhere, as by a model that runs a chunk at a time.
    pub fn from_counts(hits: u64, misses: u64) -> Self {
        let trials = hits.saturating_add(misses);
        Self { hits, trials }
    }

    /// The trials that gave `true`.
    pub fn hits(&self) -> u64 {
        self.hits
    }

    /// All trials.
    pub fn count(&self) -> u64 {
        self.trials
    }

    /// The probability with Wilson's score interval (1927), which has a width even with no hits.
    pub fn estimate(&self, confidence: Confidence) -> Estimate {
        let mut estimate = self.wilson(confidence);
        (estimate.basis, estimate.outcomes) = (Basis::Chance, Some(self.trials));
        if self.trials < ENOUGH_TRIALS {
            estimate.weakness = Some(Weakness::FewTrials);
        } else if self.hits.min(self.trials.saturating_sub(self.hits)) < ENOUGH_EVENTS {
            estimate.weakness = Some(Weakness::FewHits);
        }
        estimate
    }

    fn wilson(&self, confidence: Confidence) -> Estimate {
        let hits = self.hits as f64;
        let trials = self.trials as f64;
        if self.trials == 0 {
            return Estimate::new(f64::NAN, Some((0.0, 1.0)));
        }
        let (low, high) = wilson_interval(hits, trials, confidence.standard_errors());
        // Rounding must not leave 0 or 1 outside an interval that reaches it.
        let low = if self.hits == 0 { 0.0 } else { low };
        let high = if self.hits == self.trials { 1.0 } else { high.min(1.0) };
        Estimate::new(hits / trials, Some((low, high)))
    }
}

/// Wilson's interval of `z` standard errors. The counts need not be whole.
pub(super) fn wilson_interval(hits: f64, trials: f64, z: f64) -> (f64, f64) {
    let centre = (hits + 0.5 * z * z) / (trials + z * z);
    let reach = z * (hits * (trials - hits) / trials + 0.25 * z * z).sqrt() / (trials + z * z);
    (centre - reach, centre + reach)
}

impl Tally for Proportion {
    fn merge(&mut self, later: &Self) {
        self.hits = self.hits.saturating_add(later.hits);
        self.trials = self.trials.saturating_add(later.trials);
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        Ok(vec![self.estimate(confidence)])
    }
}

impl Record<bool> for Proportion {
    #[inline]
    fn record(&mut self, hit: bool) {
        self.hits += u64::from(hit);
        self.trials += 1;
    }
}

impl Outcome for bool {
    type Tally = Proportion;

    fn empty_tally() -> Proportion {
        Proportion::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interval(hits: u64, trials: u64) -> (f64, f64) {
        let tally = Proportion::from_counts(hits, trials - hits);
        tally.estimate(Confidence::default()).interval().unwrap()
    }

    #[test]
    fn intervals_match_newcombes_1998_examples() {
        for (hits, trials, low, high) in [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)] {
            let found = interval(hits, trials);
            assert!((found.0 - low).abs() < 5e-5 && (found.1 - high).abs() < 5e-5, "{found:?}");
        }
    }

    #[test]
    fn one_trial_or_none_gives_a_wide_interval() {
        assert_eq!(interval(0, 0), (0.0, 1.0));
        assert!(matches!(interval(1, 1), (0.2..0.21, 1.0)));
        assert!(matches!(interval(0, 1), (0.0, 0.79..0.8)));
    }
}
