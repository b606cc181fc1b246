//! A folder for each game.

pub mod darts;
pub mod skeeball;
