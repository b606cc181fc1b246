//! Talking to people: output, errors, questions, and numbers as they are typed and shown.

pub mod console;
pub mod count;
pub mod failure;
pub mod numbers;
pub mod prompt;
pub mod rounding;
pub mod snippet;
pub mod table;
