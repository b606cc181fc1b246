//! `montecarlo darts`

pub mod command;
pub mod options;
pub mod transcript;

pub use super::darts::command::{print_transcripts, run_batch};
pub use super::darts::options::Options;
pub use crate::games::darts::Settings;
