//! Tallies that merge, and the intervals that they give.

mod confidence;
mod estimate;
pub(crate) mod extent;
mod histogram;
mod mean;
pub(crate) mod packing;
mod paired;
mod proportion;
mod quantiles;
mod replicates;
mod spread;
mod summary;
mod tally;

pub use confidence::Confidence;
pub use estimate::{Estimate, Weakness};
pub use histogram::{Histogram, Integer};
pub use mean::Mean;
pub use paired::Paired;
pub use proportion::Proportion;
pub use quantiles::Quantiles;
pub(crate) use replicates::Part;
pub use replicates::Replicates;
pub use tally::{Outcome, Record, Tally};
#[cfg(feature = "model")]
pub(crate) use {
    quantiles::sketch::{BLOCK_TRIALS, Sketch},
    quantiles::{MOST_DISTINCT, Ranked},
    spread::{LEAST_SQUARES, Spread, scale_for},
};
