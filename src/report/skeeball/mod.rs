//! The report of skee-ball.

pub mod outputs;
pub mod plot;
pub mod text;
