//! Darts as a job.

pub mod convergence;
pub mod game;
pub mod sweep;
