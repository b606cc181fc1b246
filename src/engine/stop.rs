//! Reasons from outside to end a run early.

use super::Status;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Once it has given a reason, it keeps giving it.
#[derive(Debug)]
pub(super) struct StopSignal<'a> {
    cancel: Option<&'a AtomicBool>,
    deadline: Option<Instant>,
    reason: OnceLock<Status>,
}

impl<'a> StopSignal<'a> {
    pub fn new(cancel: Option<&'a AtomicBool>, deadline: Option<Instant>) -> Self {
        let reason = OnceLock::new();
        Self { cancel, deadline, reason }
    }

    pub fn reason(&self) -> Option<Status> {
        if self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            self.raise(Status::Interrupted);
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.raise(Status::TimeLimit);
        }
        self.reason.get().copied()
    }

    #[cfg(feature = "mpi")]
    pub fn time_left(&self) -> Option<std::time::Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn raise(&self, reason: Status) {
        self.reason.get_or_init(|| reason);
    }
}
