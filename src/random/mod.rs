//! Random streams, each a pure function of its address: a seed, a chunk and a lane.
//!
//! Everything here is frozen: a changed bit would change users' seeded results.

pub mod functions;
mod key;
#[cfg(feature = "model")]
mod mixes;
mod normal;
pub mod raw;
pub mod samplers;
mod sobol;
mod stream;
mod wide;

#[cfg(any(feature = "model", test))]
pub(crate) use key::mix;
pub(crate) use key::{Address, keyed_word};
#[cfg(feature = "model")]
pub(crate) use mixes::{finish_mixes, finish_tops_of_mixes, start_mixes};
pub(crate) use normal::normal_pair;
#[cfg(feature = "model")]
pub(crate) use sobol::{DIMENSIONS, GROUP_TRIALS};
pub use sobol::{REPLICATES, Sampling, SobolPoint};
pub(crate) use sobol::{Reader, SeedCache, Sobol, trials_by_replicate};
pub use stream::Stream;
pub(crate) use wide::{Interleaved, WideStream};

/// Names these streams in saved runs.
pub(crate) const STREAM_VERSION: u64 = 1;

/// The middle of one of 2^`bits` equal steps from 0 to 1, for `step` below 2^`bits` and `bits` up to 51.
///
/// Goes through the bits of a float, since few CPUs convert vectors of 64-bit integers.
#[inline(always)]
pub(crate) fn unit_step(step: u64, bits: u32) -> f64 {
    f64::from_bits(1.0_f64.to_bits() | step << (52 - bits) | 1 << (51 - bits)) - 1.0
}
