//! The report of darts.

pub mod histogram;
pub mod json;
pub mod outputs;
pub mod plot;
pub mod text;
