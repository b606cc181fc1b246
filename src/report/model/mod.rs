//! The report of a user's model.

pub mod csv;
pub mod histogram;
pub mod json;
pub mod percentile_marks;
pub mod plot;
pub mod tables;
pub mod text;
pub mod wording;
