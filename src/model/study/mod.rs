//! Runs that play each trial several times on the same random numbers.

mod comparison;
mod extremes;
mod pair;
mod sensitivity;
mod variance_shares;

pub use comparison::{Compared, Comparison, Row};
pub use sensitivity::{Influence, MAX_INPUTS, Sensitivities, Sensitivity};
