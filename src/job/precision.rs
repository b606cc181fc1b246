//! Works out the count and the precision that a run is to have.

use super::error::refuse;
use super::roles::Job;
use super::{JobResult, Notice, Notify, PrecisionRequest, Running};
use crate::engine::{MAX_TRIALS, Precision};
use crate::mention::{MIN_TRIALS, PRECISION, TRIALS};
use crate::random::Sampling;
use crate::report::numbers::grouped;

/// The new precision, if one is given and suits the job. `saved` is that of the run to resume.
pub fn requested_precision(
    job: &dyn Job,
    running: &Running,
    saved: Option<&Precision>,
) -> JobResult<Option<PrecisionRequest>> {
    let Some(mut precision) = running.precision.clone() else {
        if running.min_trials.is_some() && saved.is_none() {
            refuse!("{MIN_TRIALS} needs {PRECISION}; for a fixed count, give {TRIALS}");
        }
        return Ok(None);
    };
    precision.name = precision.name.or_else(|| saved?.name.clone());
    job.check_precision(precision).map(Some)
}

/// The count that a run will have, with a notice if it is not the one asked for.
pub fn rounded_count(sampling: Sampling, count: u64, unit: &str, notify: Notify<'_>) -> u64 {
    let rounded = sampling.round_up(count.min(MAX_TRIALS));
    // The engine refuses a count that is too large to round.
    if rounded <= count || rounded > MAX_TRIALS {
        return count;
    }
    let [from, to] = [count, rounded].map(grouped);
    notify(Notice::Note(format!("Sobol sampling takes 32 times a power of two, so {from} {unit} become {to}.")));
    rounded
}
