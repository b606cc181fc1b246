#![doc = include_str!("../docs/library.md")]

#[cfg(feature = "cli")]
mod cli;
mod engine;
mod error;
mod games;
#[cfg(feature = "job")]
mod job;
#[cfg(feature = "model")]
mod mention;
#[cfg(feature = "model")]
mod model;
#[cfg(feature = "python")]
mod python;
mod random;
#[cfg(feature = "job")]
mod report;
mod simd;
mod stats;
mod store;

#[cfg(feature = "mpi")]
pub use engine::Cluster;
pub use engine::{Chunk, ChunkSizes, FnModel, Model, PairModel, Progress, Run, Simulation, SobolModel, Status};
pub use error::{Error, FileProblem};
pub use random::{SobolPoint, Stream};
pub use stats::{
    Confidence, Estimate, Histogram, Integer, Mean, Outcome, Paired, Proportion, Quantiles, Record, Replicates, Tally,
    Weakness,
};
pub use store::RunFile;

/// What the front ends, the tests and the benchmarks need. Like every hidden item, it is outside
/// the compatibility promise and may change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "cli")]
    pub use crate::cli::main;
    pub use crate::engine::{
        Abridge, Footprint, HalfWidth, MAX_THREADS, MAX_TRIALS, Precision, Staged, WithStages, check_shard,
        default_threads, launched_processes, random_seed,
    };
    pub use crate::games::{darts, skeeball, sweep};
    /// Requests and their reports, for any front end.
    #[cfg(feature = "job")]
    pub mod job {
        pub use crate::job::*;
    }
    /// Options in messages.
    #[cfg(feature = "model")]
    pub mod mention {
        pub use crate::mention::*;
    }
    /// Models written in Python.
    #[cfg(feature = "model")]
    pub mod model {
        pub use crate::model::*;
    }
    pub use crate::random::{REPLICATES, Sampling, functions, raw, samplers};
    pub use crate::simd::{Level, UnusableLevel};
    pub use crate::store::{Decoded, Document, Export, Ownership, TextProblem, check_save, is_same_file, read_bytes};
}

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(301),
        failure_persistence: None,
        ..Default::default()
    }
}
