//! What can go wrong.

use std::path::{Path, PathBuf};

/// Why a run, a merge, an estimate or a saved file failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is out of range, missing, or at odds with another.
    #[error("{option}: {reason}")]
    #[non_exhaustive]
    InvalidOption {
        /// The name of the method that sets it.
        option: &'static str,
        /// What is wrong with it.
        reason: String,
    },

    /// The model panicked. Of several panics, this is the earliest in the run.
    #[error("the model panicked in {}: {message}; to replay it, use seed {seed} and trial {last_trial}", trial_span(*.first_trial, *.last_trial))]
    #[non_exhaustive]
    Panicked {
        /// The run's seed.
        seed: u64,
        /// The first trial, from 1, that may be at fault.
        first_trial: u64,
        /// The last that may be: the same for a closure, and the chunk's last for a [`Model`](crate::Model).
        last_trial: u64,
        /// The panic's message.
        message: String,
    },

    /// Outcomes were NaN or infinite, so their mean is undefined.
    #[error("{count} of the outcomes were NaN or infinite")]
    #[non_exhaustive]
    NonFinite {
        /// How many.
        count: u64,
    },

    /// A precision was asked of a tally that has nothing to judge it by.
    #[error("a precision needs estimates, and the tally gives none; implement Tally::estimates")]
    NoEstimates,

    /// A saved run cannot be read or written.
    #[error("{}: {problem}", .path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// The cause.
        problem: FileProblem,
    },

    /// Two of the runs given to a merge do not belong together.
    #[error("the runs at positions {first} and {second} {reason}")]
    #[non_exhaustive]
    Mismatch {
        /// The position of one in the list, from 0.
        first: usize,
        /// The position of the other.
        second: usize,
        /// How they clash, as in "have different seeds".
        reason: String,
    },

    /// A merge lacks some of the run's trials.
    #[error("the run is incomplete{}{}", shard_list("missing", .missing), shard_list("unfinished", .unfinished))]
    #[non_exhaustive]
    Incomplete {
        /// The shards that were not given.
        missing: Vec<u64>,
        /// The shards that were given but stopped early.
        unfinished: Vec<u64>,
    },

    /// The system refused threads, a random seed or MPI.
    #[error("{reason}")]
    #[non_exhaustive]
    System {
        /// What failed, and why.
        reason: String,
    },
}

/// Why a saved run cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileProblem {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file exists, and overwriting was not allowed.
    #[error("the file exists already")]
    Exists,
    /// The file is, or would be, over the size limit.
    #[error("too large: a saved run is at most 16 MiB")]
    TooLarge,
    /// The file is something other than a saved run.
    #[error("not a saved run: {0}")]
    Foreign(String),
    /// The file was cut short or edited.
    #[error("the saved run is damaged: {0}")]
    Damaged(String),
    /// A later release wrote the file.
    #[error("saved by a newer montecarlo ({0}); upgrade to open it")]
    Newer(String),
    /// The file is from another model, another version of it, or other settings.
    #[error("saved from another model: {0}")]
    OtherModel(String),
    /// The `Serialize` of the tally or the settings failed.
    #[error("cannot be serialised: {0}")]
    Unsavable(String),
    /// Another process, or another run in this one, is saving to the file.
    #[error("in use by another run; wait for that to end, or save to another file")]
    InUse,
    /// The run was loaded from this file, and another process has saved to it since.
    #[error("another process has saved to it since it was read; read it again")]
    Changed,
    /// An output cannot be written, and any old file stays.
    #[doc(hidden)]
    #[error("cannot be written: {0}")]
    Unwritable(std::io::Error),
    /// An output would take the place of a file of this other kind.
    #[doc(hidden)]
    #[error("writing there would replace {0}; choose another name")]
    WouldReplace(&'static str),
}

impl FileProblem {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error::File { path: path.into(), problem: self }
    }
}

impl Error {
    pub(crate) fn invalid(option: &'static str, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self::InvalidOption { option, reason }
    }

    pub(crate) fn system(action: &str, cause: impl std::fmt::Display) -> Self {
        let reason = format!("cannot {action}: {cause}");
        Self::System { reason }
    }
}

fn trial_span(first: u64, last: u64) -> String {
    if first == last { format!("trial {first}") } else { format!("one of trials {first} to {last}") }
}

/// Lists shards as `sbatch --array` takes them: `0,3-5`.
fn shard_list(label: &str, shards: &[u64]) -> String {
    let spans: Vec<String> = shards
        .chunk_by(|a, b| a + 1 == *b)
        .map(|span| match span {
            [first, .., last] => format!("{first}-{last}"),
            _ => span[0].to_string(),
        })
        .collect();
    match shards.len() {
        0 => String::new(),
        1 => format!("; {label} shard: {}", spans[0]),
        _ => format!("; {label} shards: {}", spans.join(",")),
    }
}
