//! The result of a run, whole or partial.

use super::{ChunkSizes, Forest, Node, Precision, RunPlan};
use crate::Error;
use crate::random::Sampling;
use crate::stats::{Confidence, Tally};
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Every trial that was asked for is counted.
    Complete,
    /// The precision was reached.
    Converged,
    /// The cap on trials came before the precision.
    Unconverged,
    /// The time ran out.
    TimeLimit,
    /// The run was cancelled.
    Interrupted,
    /// Part of a run: a shard, a merge that lacks some, or a save made along the way.
    Partial,
}

impl Status {
    pub(crate) const ALL: [Self; 6] =
        [Self::Complete, Self::Converged, Self::Unconverged, Self::TimeLimit, Self::Interrupted, Self::Partial];
}

/// Prints `complete`, `converged`, `unconverged`, `time-limit`, `interrupted` or `partial`.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Complete => "complete",
            Self::Converged => "converged",
            Self::Unconverged => "unconverged",
            Self::TimeLimit => "time-limit",
            Self::Interrupted => "interrupted",
            Self::Partial => "partial",
        })
    }
}

/// What a simulation counted, with all that is needed to carry it on.
#[derive(Clone, Debug)]
pub struct Run<T> {
    pub(crate) plan: RunPlan,
    pub(crate) parts: Forest<T>,
    pub(crate) empty: T,
    pub(super) total: T,
    pub(super) status: Status,
    pub(super) elapsed: Duration,
    pub(crate) save_error: Option<Arc<Error>>,
    pub(crate) source: Option<LoadedFrom>,
    /// If there is one, it is what the run reports.
    pub(super) milestone: Option<Milestone<T>>,
}

/// An unfinished Sobol run as it was at its last count of 32 × 2^m. The trials since then would make
/// its points less even, and so its intervals wider.
#[derive(Clone, Debug)]
pub(crate) struct Milestone<T> {
    pub trials: u64,
    pub tally: T,
}

/// What is saved of a run. It lacks the total, which for a large tally is costly to make.
pub(crate) struct Snapshot<'a, T> {
    pub plan: &'a RunPlan,
    pub nodes: &'a [Node<T>],
    pub milestone: Option<&'a Milestone<T>>,
    pub empty: &'a T,
    pub status: Status,
    pub elapsed: Duration,
}

/// The file that a run was loaded from, and the checksum that it had then.
#[derive(Clone, Debug)]
pub(crate) struct LoadedFrom {
    pub path: PathBuf,
    pub checksum: String,
}

impl<T: Tally> Run<T> {
    pub(crate) fn snapshot(&self) -> Snapshot<'_, T> {
        let Self { plan, parts, empty, status, elapsed, .. } = self;
        Snapshot {
            plan,
            nodes: parts.nodes(),
            milestone: self.milestone.as_ref(),
            empty,
            status: *status,
            elapsed: *elapsed,
        }
    }

    pub(crate) fn new(plan: RunPlan, parts: Forest<T>, empty: T, status: Status, elapsed: Duration) -> Self {
        let total = parts.total().unwrap_or_else(|| empty.clone());
        Self { plan, parts, empty, total, status, elapsed, save_error: None, source: None, milestone: None }
    }

    /// Keeps a milestone only if the run is unfinished and has gone past it.
    pub(crate) fn with_milestone(self, milestone: Option<Milestone<T>>) -> Self {
        let milestone = milestone.filter(|milestone| !self.is_finished() && milestone.trials < self.simulated_trials());
        Self { milestone, ..self }
    }

    /// The tally of all counted trials.
    pub fn tally(&self) -> &T {
        self.milestone.as_ref().map_or(&self.total, |milestone| &milestone.tally)
    }

    /// The trials that were really counted. A stopped [Sobol run](crate::Simulation::from_sobol)
    /// may hold more, which count once it is resumed.
    pub fn trials(&self) -> u64 {
        self.milestone.as_ref().map_or_else(|| self.simulated_trials(), |milestone| milestone.trials)
    }

    /// All trials that the run holds.
    #[doc(hidden)]
    pub fn simulated_trials(&self) -> u64 {
        self.parts.nodes().iter().map(|node| self.plan.trials_in(node.first..node.end())).sum()
    }

    /// How the run ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether resuming the run, or this shard of it, would find nothing left to do.
    pub fn is_finished(&self) -> bool {
        self.status == Status::Converged || self.parts.first_gap(self.plan.span()).is_none()
    }

    /// The seed, whether it was given or drawn.
    pub fn seed(&self) -> u64 {
        self.plan.seed
    }

    /// The level that was set with [`Simulation::confidence`](crate::Simulation::confidence), or 95%.
    pub fn confidence(&self) -> Confidence {
        self.plan.confidence
    }

    /// Time spent running, added up over resumes and merged shards.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Why the last save failed, if it did. The file then holds an earlier state of the run.
    pub fn save_error(&self) -> Option<&Error> {
        self.save_error.as_deref()
    }

    /// Sets the level to report at, unless the run's level is part of a precision.
    #[doc(hidden)]
    pub fn report_at(&mut self, confidence: Confidence) {
        if self.plan.precision.is_none() {
            self.plan.confidence = confidence;
        }
    }

    /// The count or cap that was asked for.
    #[doc(hidden)]
    pub fn planned_trials(&self) -> u64 {
        self.plan.trials
    }

    /// The chunk sizes of the run's model.
    #[doc(hidden)]
    pub fn chunk_sizes(&self) -> ChunkSizes {
        self.plan.sizes
    }

    /// The precision that was asked for, of whatever kind, with its name and its minimum count.
    #[doc(hidden)]
    pub fn precision_target(&self) -> Option<&Precision> {
        self.plan.precision.as_ref()
    }

    /// The shard's index, and the number of shards.
    #[doc(hidden)]
    pub fn planned_shard(&self) -> Option<(u64, u64)> {
        self.plan.shard.map(|shard| (shard.index, shard.count))
    }

    /// Where the run's random numbers come from.
    #[doc(hidden)]
    pub fn sampling(&self) -> Sampling {
        self.plan.sampling
    }

    /// The stretches of trials, from 0, that were counted, each with its tally.
    #[doc(hidden)]
    pub fn counted(&self) -> impl Iterator<Item = (Range<u64>, &T)> {
        self.held().take(if self.milestone.is_some() { 1 } else { usize::MAX })
    }

    /// Every tally that the run holds, each with its stretch of trials. They may overlap.
    #[doc(hidden)]
    pub fn held(&self) -> impl Iterator<Item = (Range<u64>, &T)> {
        let start = |chunk| self.plan.trials_in(0..chunk);
        let nodes = self.parts.nodes().iter().map(move |node| (start(node.first)..start(node.end()), &node.tally));
        self.milestone.iter().map(|milestone| (0..milestone.trials, &milestone.tally)).chain(nodes)
    }
}
