//! Why a job failed.

use crate::Error;
use crate::mention::Mention;
use crate::model::{Definition, Diagnostic};
use crate::random::Sampling;
use crate::report::diagnostic::render;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// What a job gives, or why it failed.
pub type JobResult<T = ()> = Result<T, JobError>;

/// Why a job failed. Its message may hold mentions, which the front end must [spell](crate::mention::spelt).
#[derive(Debug, thiserror::Error)]
pub enum JobError {
    /// An option is out of range, or at odds with another or with the subject.
    #[error("{0}")]
    Request(String),
    /// Nothing says when to stop. All other checks have passed, so the front end may ask for a count and try again.
    #[error("nothing would end this run; give {}", crate::mention::TRIALS)]
    NoCount,
    /// A model was refused, or failed.
    #[error("{0}")]
    Model(Box<ModelError>),
    /// A saved run's trials were played under an earlier meaning of the language, which gave other results.
    #[error("this run cannot be mixed with new trials: {}", render(.0))]
    Outdated(Box<Diagnostic>),
    /// A model, a board or the samples, with what is wrong.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, String),
    /// Two files of a merge, and how they clash.
    #[error("{} and {} {}", .0.display(), .1.display(), .2)]
    Mismatch(PathBuf, PathBuf, String),
    /// The engine, the store or the system refused.
    #[error(transparent)]
    Engine(Error),
}

/// A fault in a user's model, with all that it takes to run that model again.
#[derive(Debug)]
pub struct ModelError {
    /// What is wrong, and where.
    pub cause: Diagnostic,
    /// The model, with the settings of its row.
    pub definition: Definition,
    /// In a sweep or a comparison, the row in words.
    pub row: Option<String>,
    /// The same as a number, from 0.
    pub row_number: usize,
    /// When it came to light.
    pub moment: Moment,
}

/// When a model's fault came to light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// Before any trial.
    Compiling,
    /// In a trial that can be replayed.
    Trial {
        /// The trial's number, from 1.
        number: u64,
        /// The run's seed.
        seed: u64,
        /// The run's sampling.
        sampling: Sampling,
    },
    /// During the run, but in no trial that can be replayed.
    Running,
}

impl JobError {
    pub(super) fn file(path: &Path, cause: impl Display) -> Self {
        Self::File(path.into(), cause.to_string())
    }
}

impl From<Error> for JobError {
    fn from(error: Error) -> Self {
        match error {
            Error::InvalidOption { option, reason } => Self::Request(format!("{}: {reason}", Mention(option))),
            other => Self::Engine(other),
        }
    }
}

impl Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(row) = &self.row {
            write!(f, "with {row}: ")?;
        }
        f.write_str(&render(&self.cause))
    }
}

/// Returns a [`JobError::Request`] with this message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::job::JobError::Request(format!($($message)*))) };
}
pub(super) use refuse;
