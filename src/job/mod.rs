//! Turns a request, which is plain data, into a report. Every front end goes through here.
//!
//! [`prepare`] or [`prepare_resume`] checks a request and tells its notices to a hook. [`Ready::run`] then plays the
//! trials, with hooks for cancelling and progress. [`merge`] needs no trials. Nothing here prints, exits or handles a
//! signal, and messages [mention](crate::mention) options for the front end to spell.

mod board_file;
mod counted;
mod darts;
mod erased;
mod error;
mod files;
mod game;
mod merge;
mod model;
mod model_file;
mod precision;
mod request;
mod resume;
mod roles;
mod run;
mod samples;
mod saved;
mod skeeball;
mod start;
mod summary;
mod workers;

pub use crate::report::study::grid::Dimension;
pub use crate::report::{ChartKind, Report, Resources, RunFacts, TextStyle, TierUse};
pub use board_file::read_board;
pub use counted::Counted;
pub use error::{JobError, JobResult, ModelError, Moment};
pub use merge::merge;
pub use model::compile;
pub use model_file::{read_model, split_function};
pub use request::{
    Delivery, Gaps, Merge, Models, Notice, Notify, Percentiles, PrecisionRequest, Request, Resume, Running, Subject,
};
pub use resume::prepare_resume;
pub use run::{Finished, Ready};
pub use skeeball::{UNSET_AIM, check_aim};
pub use start::prepare;
#[cfg(feature = "mpi")]
pub use workers::Assignment;
pub use workers::Workers;
