//! The built-in games. Each is a [`Model`](crate::Model), with a scalar reference that defines
//! its seeded results, a vector kernel that is held to it, and an exact answer.

pub mod darts;
pub mod skeeball;
pub mod sweep;
