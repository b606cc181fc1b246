//! Skee-ball as a job.

pub mod board_file;
pub mod convergence;
pub mod game;
pub mod sweep;
