//! `montecarlo skeeball`

mod board_file;
pub mod command;
mod plot;
mod text;
