//! What a run is to compute. Nothing here depends on how or where it runs.

use super::{ChunkSizes, Precision};
use crate::Error;
use crate::random::{REPLICATES, Sampling};
use crate::stats::Confidence;
use std::ops::Range;

/// The most trials in a run. Every count up to it is exact as an `f64`, and so in JSON.
pub const MAX_TRIALS: u64 = 1_000_000_000_000_000;
/// The most shards of a run.
const MAX_SHARDS: u64 = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct RunPlan {
    pub seed: u64,
    pub sizes: ChunkSizes,
    pub sampling: Sampling,
    /// Of the whole run, also for a shard. With a precision, a cap.
    pub trials: u64,
    pub precision: Option<Precision>,
    pub confidence: Confidence,
    pub shard: Option<Shard>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shard {
    pub index: u64,
    pub count: u64,
}

/// Gives the reason if there is no such shard.
pub fn check_shard(index: u64, count: u64) -> Result<(), String> {
    if !(1..=MAX_SHARDS).contains(&count) {
        Err("there can be 1 to 1,000,000 shards".into())
    } else if index >= count {
        Err(format!("in a split into {count}, shards are numbered from 0 to {}", count - 1))
    } else {
        Ok(())
    }
}

impl RunPlan {
    pub fn validated(self) -> Result<Self, Error> {
        if self.sampling == Sampling::Sobol && self.trials == MAX_TRIALS.next_power_of_two() {
            return Err(Error::invalid("trials", "must be at most 2^49, about 5.6 × 10^14, with Sobol sampling"));
        }
        if !(1..=MAX_TRIALS).contains(&self.trials) {
            return Err(Error::invalid("trials", "must be from 1 to 10^15"));
        }
        if self.trials < MAX_TRIALS && self.trials != self.sampling.round_up(self.trials) {
            return Err(Error::invalid("trials", "must be 32 times a power of two with Sobol sampling"));
        }
        if let Some(precision) = &self.precision {
            precision.validate()?;
        }
        if let Some(Shard { index, count }) = self.shard {
            check_shard(index, count).map_err(|reason| Error::invalid("shard", reason))?;
            if self.precision.is_some() {
                return Err(Error::invalid("precision", "a shard sees too little of the run to stop at a precision"));
            }
        }
        Ok(self)
    }

    /// The first count, at or after `trials`, at which a whole Sobol run keeps its tally to report if it is stopped.
    pub fn milestone_from(&self, trials: u64) -> Option<u64> {
        let applies = self.sampling == Sampling::Sobol && self.shard.is_none_or(|shard| shard.count == 1);
        applies.then(|| trials.max(REPLICATES as u64).max(self.sizes.first).next_power_of_two())
    }

    pub fn whole_chunks(&self) -> u64 {
        self.sizes.chunk_of(self.trials)
    }

    /// The chunks to compute. Shards divide the trials as evenly as chunks allow.
    pub fn span(&self) -> Range<u64> {
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 0, count: 1 });
        let edge = |index: u64| {
            let trials_before = (u128::from(self.trials) * u128::from(index) / u128::from(count)) as u64;
            trials_before.checked_sub(1).map_or(0, |last| self.sizes.chunk_of(last) + 1)
        };
        edge(index)..edge(index + 1)
    }

    pub fn trials_in(&self, chunks: Range<u64>) -> u64 {
        let start = |chunk| self.sizes.start(chunk).min(self.trials);
        start(chunks.end) - start(chunks.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(300))]

        #[test]
        fn shards_cover_every_trial_once(trials in 1..=MAX_TRIALS, shift in 0..50_u32, count in 1..300_u64) {
            let trials = (trials >> shift).max(1);
            let mut end = 0;
            let mut total = 0;
            for index in 0..count {
                let shard = Some(Shard { index, count });
                let sizes = ChunkSizes::new(64, 1 << 20);
                let (sampling, confidence) = Default::default();
                let plan = RunPlan { seed: 0, sizes, sampling, trials, precision: None, confidence, shard };
                prop_assert_eq!(plan.span().start, end);
                end = plan.span().end;
                total += plan.trials_in(plan.span());
            }
            prop_assert_eq!(total, trials);
        }
    }
}
