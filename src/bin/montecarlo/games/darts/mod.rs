//! `montecarlo darts`

pub mod command;
mod histogram;
mod plot;
mod text;
