//! `montecarlo skeeball`

mod command;
mod options;
mod transcript;

pub use command::run;
pub use options::Options;
