//! A user's model as a job.

pub mod comparison;
pub mod convergence;
pub mod game;
pub mod precision;
pub mod samples;
pub mod sensitivity;
pub mod settings;
pub mod source;
pub mod study;
