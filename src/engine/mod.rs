//! Cuts a run into chunks, spreads them over threads, merges their tallies and decides when to stop.
//! It knows no game and no file.

mod chunk;
mod closure;
#[cfg(feature = "mpi")]
mod cluster;
mod collector;
mod driver;
mod executor;
mod failure;
mod forest;
mod joining;
mod launcher;
mod memory;
mod merge;
mod pair;
mod plan;
mod precision;
mod progress;
mod run;
mod simulation;
mod sizes;
mod sobol_closure;
mod stages;
mod start;
mod stop;
mod threads;
#[cfg(feature = "mpi")]
mod waves;
#[cfg(feature = "mpi")]
mod world;

pub use chunk::{Chunk, Model};
pub use closure::FnModel;
pub(crate) use forest::{Forest, Node};
pub use launcher::launched_processes;
pub use memory::Footprint;
pub use pair::PairModel;
pub use plan::{MAX_TRIALS, check_shard};
pub(crate) use plan::{RunPlan, Shard};
pub use precision::{HalfWidth, Precision};
pub use progress::Progress;
pub(crate) use progress::Saver;
pub(crate) use run::Milestone;
pub(crate) use run::{LoadedFrom, Snapshot};
pub use run::{Run, Status};
pub use simulation::Simulation;
pub use sizes::ChunkSizes;
pub use sobol_closure::SobolModel;
pub use stages::{Abridge, Staged, WithStages};
pub use start::random_seed;
pub use threads::{MAX_THREADS, default_threads};
#[cfg(feature = "mpi")]
pub use world::Cluster;

/// Locks in spite of an earlier panic, which is on its way to the caller already.
pub(crate) fn lock<T: ?Sized>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
