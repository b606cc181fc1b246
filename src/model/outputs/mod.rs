//! Runs a program on the engine, and sums up what its trials return.

pub(super) mod details;
mod failed;
mod meaning;
pub(super) mod moments;
pub(super) mod packed;
pub(super) mod pairwise;
pub(super) mod replicates;
mod sampler;
mod samples;
mod shape;
pub(crate) mod squares;
mod summary;
pub(super) mod tally;
pub(super) mod totals;

pub use details::MAX_LABELS;
pub use failed::Failed;
pub use meaning::check_meaning;
pub(super) use sampler::{CHUNK_SIZES, trials_of};
pub use sampler::{MIN_TRIALS, Sampler};
pub use shape::{Bar, Bars, Shape};
pub use summary::{DEFAULT_PERCENTS, Frequency, OutputKind, OutputValue, Percentile, Summary};
pub use tally::Outputs;
