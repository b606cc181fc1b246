//! `montecarlo run` and `montecarlo eval`: a user's model in Python.

mod command;
mod convergence;
pub mod csv;
pub mod diagnostics;
pub mod example;
mod game;
mod histogram;
pub mod json;
pub mod options;
pub mod percentile_marks;
mod plot;
mod precision;
mod samples;
mod settings;
mod source;
pub mod study;
mod tables;
pub mod text;
mod transcript;
pub mod wording;

pub use command::{eval, run};
pub use settings::Settings;
