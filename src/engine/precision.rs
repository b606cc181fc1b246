//! When a run is precise enough.

use super::{MAX_TRIALS, Model, Run, RunPlan};
use crate::Error;
use crate::stats::{Proportion, Tally};

/// With fewer trials, a sample's variance is too rough a guide to stop by.
const FIRST_CHECK: u64 = 1_024;

/// Sobol points meet a precision so soon that a rare outcome would often not have turned up by then.
const SOBOL_MIN_TRIALS: u64 = 65_536;

/// The largest half-width that is allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HalfWidth {
    /// In the estimate's own units.
    Absolute(f64),
    /// As a share of the estimate's size.
    Relative(f64),
}

/// What a run must reach before it stops.
#[derive(Clone, Debug, PartialEq)]
pub struct Precision {
    /// The limit on each interval.
    pub half_width: HalfWidth,
    /// The one estimate that it applies to, or else all.
    pub name: Option<String>,
    /// The fewest trials to stop at, or 0.
    pub min_trials: u64,
}

impl Precision {
    pub(crate) fn new(half_width: HalfWidth, name: Option<String>, min_trials: u64) -> Self {
        // No run stops sooner anyway, and without a minimum older releases can open its file.
        Self { half_width, name, min_trials: if min_trials > FIRST_CHECK { min_trials } else { 0 } }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let (HalfWidth::Absolute(target) | HalfWidth::Relative(target)) = self.half_width;
        if !(target > 0.0 && target.is_finite()) {
            Err(Error::invalid("precision", "must be a number above 0"))
        } else if self.min_trials > MAX_TRIALS {
            Err(Error::invalid("min_trials", "must be at most 10^15"))
        } else {
            Ok(())
        }
    }

    pub(super) fn is_coarser_than(&self, other: &Self) -> bool {
        match (self.half_width, other.half_width) {
            (HalfWidth::Absolute(a), HalfWidth::Absolute(b)) | (HalfWidth::Relative(a), HalfWidth::Relative(b)) => {
                a > b && self.name == other.name
            }
            _ => false,
        }
    }

    /// How many times too wide the run's worst interval is. The target is met at 1 or less.
    pub(super) fn excess<M: Model>(&self, model: &M, run: &Run<M::Tally>) -> Result<f64, Error> {
        let trials = run.simulated_trials();
        let confidence = run.confidence();
        let tally = run.parts.total().unwrap_or_else(|| run.empty.clone());
        let estimates = match &self.name {
            Some(name) => model.estimates_named(&tally, name, confidence)?,
            None => tally.estimates(confidence)?,
        };
        // If every outcome so far is the same, the interval has no width, though a rare other one may be yet
        // to come. The run then goes on for as long as it would for an event that has never happened.
        let unseen = |count| Proportion::from_counts(0, count).estimate(confidence).half_width().unwrap_or(0.5);
        let excesses = estimates.into_iter().map(|estimate| {
            let (target, unit) = match self.half_width {
                HalfWidth::Absolute(target) => (target, 1.0),
                HalfWidth::Relative(share) => (share, estimate.value().abs()),
            };
            let outcomes = estimate.outcomes.unwrap_or(trials);
            let half_width =
                estimate.half_width().map(|width| if width == 0.0 { unseen(outcomes) * unit } else { width });
            // 0/0 is a relative target on something never seen, which is not met.
            let excess = half_width.map(|half_width| half_width / (target * unit));
            excess.filter(|excess| !excess.is_nan()).unwrap_or(f64::INFINITY)
        });
        // A tally of groups has none until a group turns up.
        Ok(excesses.reduce(f64::max).unwrap_or(f64::INFINITY))
    }
}

/// The fewest trials at which a precision may stop a new run of at most `cap` trials, unless the user says otherwise.
pub(super) fn default_min_trials(model: &impl Model, cap: u64) -> u64 {
    let could_stop_early = !model.sampling().is_random() && model.chunk_sizes().first < SOBOL_MIN_TRIALS;
    if could_stop_early { SOBOL_MIN_TRIALS.min(cap) } else { 0 }
}

/// The first count, at or after `trials`, at which a precision is tested.
///
/// These are the counts with at most four significant bits, so they are the same everywhere, end
/// at a chunk's edge, and lie at most 12.5% apart. With Sobol sampling they are the powers of two.
pub(super) fn check_from(trials: u64, plan: &RunPlan) -> u64 {
    let trials = plan.sampling.round_up(trials.max(FIRST_CHECK));
    trials.next_multiple_of(plan.sizes.first.max(1 << (trials.ilog2() - 3)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ChunkSizes;

    #[test]
    fn checks_fall_on_chunk_edges_and_close_together() {
        for sizes in [ChunkSizes::default(), ChunkSizes::new(4_096, 1 << 22)] {
            let (sampling, confidence) = Default::default();
            let plan =
                RunPlan { seed: 0, sizes, sampling, trials: MAX_TRIALS, precision: None, confidence, shard: None };
            let mut check = check_from(0, &plan);
            while check < MAX_TRIALS {
                assert_eq!(sizes.start(sizes.chunk_of(check)), check);
                let next = check_from(check + 1, &plan);
                assert!(next - check <= sizes.first.max(check / 8));
                check = next;
            }
        }
    }
}
