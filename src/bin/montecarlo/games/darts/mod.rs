//! `montecarlo darts`

mod command;
mod convergence;
mod game;
mod histogram;
mod json;
mod options;
mod outputs;
mod plot;
mod sweep;
mod text;
mod transcript;

pub use command::{print_transcripts, run_batch};
pub use montecarlo::internal::darts::Settings;
pub use options::Options;
