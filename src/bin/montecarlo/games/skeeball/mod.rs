//! `montecarlo skeeball`

mod board_file;
mod command;
mod convergence;
mod game;
mod options;
mod outputs;
mod plot;
mod sweep;
mod text;
mod transcript;

pub use command::run;
pub use montecarlo::internal::skeeball::Settings;
pub use options::Options;
