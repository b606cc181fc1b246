//! Runs a program on the engine, and sums up what its trials return.

pub(super) mod centres;
pub(super) mod details;
mod drivers;
mod failed;
mod meaning;
pub(super) mod moments;
pub(super) mod packed;
pub(super) mod pairwise;
mod precision;
mod program_model;
pub(super) mod recorder;
pub(super) mod replicates;
mod samples;
mod shape;
mod sketches;
pub(crate) mod squares;
mod summary;
pub(super) mod tally;
pub(super) mod totals;

pub use details::MAX_LABELS;
pub use drivers::Driver;
pub use failed::Failed;
pub use meaning::check_meaning;
pub use precision::{names_output, split_point};
pub(super) use program_model::{CHUNK_SIZES, trials_of};
pub use program_model::{MIN_TRIALS, ProgramModel};
pub use shape::{Bar, Bars, Shape};
pub use summary::{DEFAULT_PERCENTS, Frequency, OutputKind, OutputValue, Percentile, Summary};
pub use tally::Outputs;
