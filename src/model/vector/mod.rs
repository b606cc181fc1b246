//! The vector tier: it compiles a model to a tape of operations, and runs each on hundreds of trials at once.
//!
//! `compile` runs the model on symbols, and has `builder` write the `ir`. The `passes` make a `tape` of that, which
//! `execute` runs.
//!
//! The tier never decides that a trial fails. It hands back to the reference any trial that might, or whose integers
//! pass 2^52, so it can take on more of the language without changing a result.

mod bounds;
mod builder;
mod compile;
mod execute;
mod ir;
mod passes;
mod program;
mod tape;

pub(super) use compile::Converted;
pub(super) use execute::{Batch, Watch};
pub(super) use ir::SharedTables;
pub(super) use program::VectorProgram;
