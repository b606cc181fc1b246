//! Runs a batch of any game: its options, stopping, saving, shards and MPI.

pub mod convergence;
pub mod darts;
pub mod files;
pub mod game;
pub mod model;
#[cfg(feature = "mpi")]
pub mod mpi_job;
pub mod named;
pub mod precision;
pub mod ranks;
pub mod run;
pub mod saved;
pub mod show;
pub mod skeeball;
pub mod sweep;

pub use files::{claim_outputs, take_ownership};
pub use precision::requested_precision;
pub use run::{Afterwards, BatchRun, seed, start};
pub use show::render;
