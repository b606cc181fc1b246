//! `montecarlo darts`

mod command;
mod options;
mod transcript;

pub use command::{print_transcripts, replay_command, run_batch};
pub use options::Options;
