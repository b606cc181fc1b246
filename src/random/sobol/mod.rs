//! Scrambled Sobol points, which fill a cube far more evenly than random ones.
//!
//! Trial t, from 0, is point t / 32 of replicate t % 32. The replicates are scrambled independently,
//! so their spread shows the error. The first 32 × 2^m trials are the most even.

mod dimension;
mod directions;
mod point;
mod reader;

#[cfg(feature = "model")]
pub(crate) use dimension::GROUP_TRIALS;
pub use point::SobolPoint;
pub(crate) use reader::Reader;

use dimension::Dimension;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The independent sets of points in a Sobol run.
pub const REPLICATES: usize = 32;
pub(crate) const DIMENSIONS: usize = 1_024;

/// Where a model's random numbers come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sampling {
    /// Every trial is independent.
    #[default]
    Random,
    /// The trials are scrambled Sobol points.
    Sobol,
}

impl Sampling {
    /// Whether this is the default, which files leave out.
    pub fn is_random(&self) -> bool {
        *self == Self::Random
    }

    /// The count that a run has if this one is asked for: under Sobol, the next 32 × 2^m.
    pub fn round_up(self, trials: u64) -> u64 {
        match self {
            Self::Sobol if trials > 0 => trials.max(REPLICATES as u64).checked_next_power_of_two().unwrap_or(trials),
            _ => trials,
        }
    }
}

/// How many of these trials, counted from 0, each replicate has.
#[inline(always)]
pub(crate) fn trials_by_replicate(trials: Range<u64>) -> [u64; REPLICATES] {
    let before = |end: u64, replicate: usize| end.saturating_sub(replicate as u64).div_ceil(REPLICATES as u64);
    std::array::from_fn(|replicate| before(trials.end, replicate) - before(trials.start, replicate))
}

/// The points of one seed. A dimension takes 20 kB, so each is made when it is first used.
pub(crate) struct Sobol {
    seed: u64,
    dimensions: Vec<OnceLock<Arc<Dimension>>>,
}

impl Sobol {
    pub fn new(seed: u64) -> Self {
        Self { seed, dimensions: (0..DIMENSIONS).map(|_| OnceLock::new()).collect() }
    }

    /// A dimension below [`DIMENSIONS`].
    #[inline]
    pub fn dimension(&self, dimension: usize) -> &Arc<Dimension> {
        self.dimensions[dimension].get_or_init(|| Arc::new(Dimension::scrambled(self.seed, dimension)))
    }
}

/// Keeps what a model has worked out from a seed, so that its chunks share it. A model learns the
/// seed only from a chunk, and may be run again with another.
pub(crate) struct SeedCache<T>(Mutex<Option<(u64, Arc<T>)>>);

impl<T> SeedCache<T> {
    pub fn get(&self, seed: u64, make: impl FnOnce(u64) -> T) -> Arc<T> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|(kept_seed, _)| *kept_seed != seed);
        Arc::clone(&kept.get_or_insert_with(|| (seed, Arc::new(make(seed)))).1)
    }
}

impl<T> Default for SeedCache<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Clone for SeedCache<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> fmt::Debug for SeedCache<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SeedCache")
    }
}

#[cfg(test)]
mod tests;
