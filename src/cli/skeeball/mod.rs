//! `montecarlo skeeball`

pub mod command;
pub mod options;
pub mod transcript;

pub use super::skeeball::command::run;
pub use super::skeeball::options::Options;
pub use crate::games::skeeball::Settings;
