//! `montecarlo run` and `montecarlo eval`: a user's model in Python.

pub mod advice;
mod command;
pub mod example;
pub mod options;
mod transcript;

pub use command::{eval, run};
