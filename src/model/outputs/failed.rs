//! Why a model's run ended early. It crosses the engine, and MPI, as the JSON message of an error.

use crate::model::diagnostic::Diagnostic;
use crate::model::runner::Halt;
use crate::{Chunk, Error};
use serde::{Deserialize, Serialize};

/// A fault of the model that ended its run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failed {
    /// The trial, from 1, that shows the fault when it is replayed, if one does.
    pub trial: Option<u64>,
    /// The row of a sweep or a comparison.
    pub row: Option<usize>,
    /// What went wrong.
    pub cause: Diagnostic,
}

impl Failed {
    /// `None` if the error is not the model's.
    pub fn of(error: &Error) -> Option<Self> {
        let Error::Panicked { message, .. } = error else { return None };
        serde_json::from_str(message).ok()
    }

    /// Tells the engine why a chunk ends early. It already knows of a stop.
    pub(crate) fn report(halt: Halt, row: Option<usize>, chunk: &Chunk<'_>) {
        if let Halt::Failed { trial, cause } = halt {
            chunk.fail(trial + 1, Self { trial: Some(trial + 1), row, cause: *cause }.message());
        }
    }

    /// The error for a fault that lies in no one trial.
    pub(crate) fn of_run(cause: Diagnostic, row: Option<usize>) -> Error {
        Error::Panicked { seed: 0, first_trial: 0, last_trial: 0, message: Self { trial: None, row, cause }.message() }
    }

    pub(crate) fn message(&self) -> String {
        serde_json::json!(self).to_string()
    }
}
