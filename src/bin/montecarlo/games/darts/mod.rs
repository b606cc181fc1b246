//! `montecarlo darts`

mod command;
mod game;
mod histogram;
mod options;
mod plot;
mod text;
mod transcript;

pub use command::{print_transcripts, run_batch};
pub use montecarlo::internal::darts::Settings;
pub use options::Options;
