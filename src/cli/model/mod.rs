//! `montecarlo run` and `montecarlo eval`: a user's model in Python.

pub mod command;
pub mod diagnostics;
pub mod example;
pub mod options;
pub mod transcript;

pub use super::model::command::{eval, run};
pub use crate::job::model::settings::Settings;
