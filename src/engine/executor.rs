//! What the run loop asks of the threads or ranks that compute its chunks.

use super::Node;
use super::failure::TrialFailure;
use super::stop::StopSignal;
use crate::Error;
use std::ops::Range;
use std::time::Instant;

/// Chunks of a run of `trials` trials.
pub(super) struct Task {
    pub seed: u64,
    pub trials: u64,
    pub chunks: Range<u64>,
    /// No chunk is begun after this, but those under way are finished.
    pub begin_by: Option<Instant>,
}

/// A way to compute a range of chunks.
pub(super) trait Executor<T> {
    /// Delivers nodes that cover the task, unless told to stop or the model fails.
    fn compute(
        &mut self,
        task: &Task,
        stop: &StopSignal<'_>,
        deliver: &(dyn Fn(Node<T>) + Sync),
    ) -> Result<Option<TrialFailure>, Error>;
}
