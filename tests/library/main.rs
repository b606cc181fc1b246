//! The library, through its public API.

mod coverage;
mod estimates;
mod failing;
mod game_sweeps;
mod golden;
#[cfg(feature = "job")]
mod jobs;
mod joining;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(feature = "model")]
mod model_drivers;
#[cfg(feature = "model")]
mod model_outputs;
#[cfg(feature = "model")]
mod model_series;
#[cfg(feature = "model")]
mod model_studies;
#[cfg(feature = "mpi")]
mod mpi;
mod named_precision;
mod nesting;
mod ownership;
mod pairing;
mod reproducibility;
mod saving;
mod sobol;
mod stopping;

use montecarlo::{Mean, Model, Simulation};
use rand::RngExt;

/// Sums of these outcomes round differently in every other order.
fn rough(seed: u64) -> Simulation<'static, impl Model<Tally = Mean>> {
    Simulation::from_fn(|rng| rng.random::<f64>().powi(9) * 1e6 - 7.0).seed(seed)
}
