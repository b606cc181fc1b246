//! A result as plain data, and the pieces that show it. Nothing here knows a game.

pub mod chart;
pub mod convergence;
pub mod csv;
pub mod darts;
pub mod distribution;
pub mod facts;
pub mod fit;
pub mod json;
pub mod model;
pub mod numbers;
pub mod plot;
pub mod rounding;
pub mod sensitivity;
pub mod skeeball;
pub mod snippet;
pub mod sobol;
pub mod study;
pub mod table;

pub use facts::{Resources, RunFacts};

/// All that is shown of a run.
pub struct Report<Outputs> {
    pub run: RunFacts,
    /// What the trials measured. Each game names its own outputs.
    pub outputs: Outputs,
}
