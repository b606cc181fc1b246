//! Runs a batch of any game: its options, stopping, saving, shards and MPI.

pub mod convergence;
mod files;
pub mod game;
#[cfg(feature = "mpi")]
pub mod mpi_job;
pub mod options;
mod precision;
mod progress;
pub mod ranks;
mod run;
pub mod sampling;
pub mod saved;
mod show;
pub mod signals;
pub mod sweep;
pub mod values;

pub use files::{claim_outputs, take_ownership};
pub use precision::requested_precision;
pub use run::{Afterwards, BatchRun, seed, start};
pub use show::render;
