//! What a report says of the run itself, whatever was simulated.

use super::numbers::{grouped, percentage};
use crate::engine::MAX_TRIALS;
use crate::{Confidence, Status};
use std::ops::Range;
use std::time::Duration;

/// How a run was asked for, and how it went.
#[derive(Clone)]
pub struct RunFacts {
    /// What was simulated: `skeeball`, `darts` or `model`.
    pub subject: &'static str,
    /// What a trial is called, in the plural.
    pub unit: &'static str,
    /// The seed, whether it was given or drawn.
    pub seed: u64,
    /// The trials that were counted.
    pub trials: u64,
    /// More than `trials` if a Sobol run was stopped between two of the counts that it reports at.
    pub simulated: u64,
    /// The stretches of trials, from 0, that were counted.
    pub counted: Vec<Range<u64>>,
    /// How the run ended.
    pub status: Status,
    /// The level of the report's intervals.
    pub confidence: Confidence,
    /// Whether that level was asked for with this report.
    pub has_chosen_confidence: bool,
    /// The time spent running.
    pub elapsed: Duration,
    /// The count or the cap that was asked for.
    pub planned_trials: u64,
    /// The precision that was asked for, in words.
    pub planned_precision: Option<String>,
    /// The one estimate that it applies to.
    pub precision_on: Option<String>,
    /// The shard's index, and the number of shards.
    pub shard: Option<(u64, u64)>,
    /// `None` if this process simulated nothing.
    pub resources: Option<Resources>,
}

/// What the trials ran on.
#[derive(Clone, Copy)]
pub struct Resources {
    /// The threads of this process.
    pub threads: usize,
    /// The vector instructions.
    pub simd: &'static str,
    /// How a model was run.
    pub tier: Option<TierUse>,
}

/// How this process has run a model.
#[derive(Clone, Copy, serde::Serialize)]
pub struct TierUse {
    /// The tier that it was compiled for.
    #[serde(rename = "tier")]
    pub name: &'static str,
    /// How often the vector tier has left a trial to the reference.
    pub handed_back: u64,
}

impl RunFacts {
    /// The confidence as a percentage, such as "95%".
    pub fn level(&self) -> String {
        percentage(self.confidence.level())
    }

    /// What a reader must know of how the run ended, if anything.
    pub fn ending(&self) -> Option<String> {
        let counted = grouped(self.trials);
        let planned = grouped(self.planned_trials);
        let unit = self.unit;
        let detail = match (self.status, &self.planned_precision, self.shard) {
            (Status::Complete, ..) => return None,
            (Status::Converged, Some(precision), _) => format!("reached {precision} after {counted} {unit}"),
            (Status::Unconverged, Some(precision), _) => format!("the cap of {planned} {unit} came before {precision}"),
            (_, Some(precision), _) => format!("incomplete, with {counted} {unit} counted on the way to {precision}"),
            (Status::Partial, _, Some((index, count))) => {
                format!("shard {index}/{count}, with {counted} of the run's {planned} {unit}")
            }
            _ if self.planned_trials == MAX_TRIALS => format!("incomplete, with {counted} {unit} counted"),
            _ => format!("incomplete, with {counted} of {planned} {unit} counted"),
        };
        let mut ending = format!("Status: {} ({detail}).", self.status);
        if self.simulated > self.trials {
            let more = grouped(self.simulated - self.trials);
            ending +=
                &format!("\nSobol sampling reports at powers of two, so {more} later {unit} are not counted yet.");
        }
        Some(ending)
    }
}
