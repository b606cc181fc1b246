//! Where and why a model failed.

use crate::Error;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::ops::RangeInclusive;

/// A panic on its way up, marked with the trial that raised it.
pub(super) struct PanicInTrial {
    pub trial: u64,
    pub payload: Box<dyn Any + Send>,
}

/// A model's failure, in a form that can cross to another process.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct TrialFailure {
    pub first_trial: u64,
    last_trial: u64,
    message: String,
}

impl TrialFailure {
    pub fn of_trial(trial: u64, message: String) -> Self {
        Self { first_trial: trial, last_trial: trial, message }
    }

    /// A panic in the chunk that holds these trials.
    pub fn of_panic(trials: RangeInclusive<u64>, payload: Box<dyn Any + Send>) -> Self {
        let (first_trial, last_trial, payload) = match payload.downcast::<PanicInTrial>() {
            Ok(panic) => (panic.trial, panic.trial, panic.payload),
            Err(payload) => (*trials.start(), *trials.end(), payload),
        };
        let message = (payload.downcast_ref::<String>().map(String::as_str))
            .or(payload.downcast_ref::<&str>().copied())
            .unwrap_or("no message");
        Self { first_trial, last_trial, message: message.into() }
    }

    pub fn into_error(self, seed: u64) -> Error {
        let Self { first_trial, last_trial, message } = self;
        Error::Panicked { seed, first_trial, last_trial, message }
    }
}
