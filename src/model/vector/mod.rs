//! The vector tier: it compiles a model to a tape of operations, and runs each on hundreds of trials at once.
//!
//! It never decides that a trial fails. It hands back to the reference any trial that might, or whose integers
//! pass 2^52, so it can take on more of the language without changing a result.

mod allocate;
mod bounds;
mod builder;
mod compile;
mod execute;
mod simplify;
mod tape;

pub(super) use compile::compile;
pub(super) use execute::{Batch, Watch};
pub(super) use tape::Tape;
