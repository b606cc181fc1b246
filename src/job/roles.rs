//! What the shared code needs to know of a game or of models, with a trait for each purpose.

use super::erased::{AnyModel, AnyTally, erase};
use super::error::refuse;
use super::{JobError, JobResult, Percentiles, PrecisionRequest};
use crate::Error;
use crate::engine::{Footprint, Staged, WithStages};
use crate::mention::CHART;
use crate::report::convergence::Convergence;
use crate::report::{Results, RunFacts, TierUse};
use crate::simd::Level;
use std::any::Any;
use std::ops::Range;

/// A subject with its settings, and what is to be found out about it.
pub trait Job: Playing + Stopping + Storing + Reporting + Send + Sync {
    fn terms(&self) -> Terms;

    fn mode(&self) -> Mode;
}

#[derive(Clone, Copy)]
pub struct Terms {
    /// The subject's name in reports.
    pub name: &'static str,
    /// What a trial is called, in the plural.
    pub unit: &'static str,
    /// The count if nothing else ends a run.
    pub default_trials: Option<u64>,
    /// No precision stops a run sooner, unless the user says so.
    pub min_trials: u64,
}

/// What a run finds out. It decides the type of the tally.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Plain,
    /// As `Plain`, and also at doubling counts. The shared code adds and removes those stages.
    Convergence,
    /// A row for each point of a grid, and for each model if there are several.
    Sweep,
    Sensitivity,
}

pub trait Playing {
    /// The model without stages. Fails, with the reason, for settings out of range.
    fn bare_model(&self, level: Level) -> Result<AnyModel, String>;

    /// The way that the trials have been run, if there is a choice.
    fn tier(&self) -> Option<TierUse> {
        None
    }

    /// The memory that a run of at most so many trials takes, unless that is always little.
    fn footprint(&self, _trials: u64) -> Option<Footprint> {
        None
    }

    /// Traces an error that ended a run to its cause.
    fn explain(&self, error: Error) -> JobError {
        error.into()
    }
}

pub trait Stopping {
    /// Refuses a precision that does not suit what is estimated. Otherwise gives it as the engine is to get it.
    fn check_precision(&self, precision: PrecisionRequest) -> JobResult<PrecisionRequest>;

    /// A precision's half-width with its unit, on the estimate with this name or on all.
    fn show_precision(&self, half_width: f64, name: Option<&str>) -> String;
}

pub trait Storing: Any {
    /// All that a saved run or another MPI rank is told, besides the subject's name and the mode.
    fn settings(&self) -> Box<dyn erased_serde::Serialize + '_>;

    /// Whether two jobs of one mode have the same trials and tallies.
    fn plays_like(&self, other: &dyn Any) -> bool;

    /// The earliest version of its saved form that can hold it.
    fn version(&self) -> u32 {
        1
    }

    /// Whether its trials were played under an earlier meaning of the language.
    fn is_outdated(&self) -> bool {
        false
    }

    /// Readies such a job for new trials, unless the meaning of these saved ones has changed.
    fn bring_up_to_date(&mut self, _seed: u64, _saved: &[(Range<u64>, &AnyTally)]) -> JobResult {
        Ok(())
    }
}

pub trait Reporting {
    /// Takes other percentiles than those that were saved.
    fn set_percentiles(&mut self, percentiles: &Percentiles) -> JobResult;

    /// Refuses a choice of chart, unless there are distributions to draw.
    fn check_chart(&self) -> JobResult {
        refuse!("{CHART} is for models; a game has its own picture")
    }

    /// The estimates, with their course if there are stages.
    fn results(&self, counts: &Counts<'_, AnyTally>) -> (Box<dyn Results>, Option<Convergence>);
}

/// What a report is made from.
pub struct Counts<'a, T> {
    pub run: &'a RunFacts,
    pub tally: &'a T,
    /// The tally as it stood at doubling counts, if those were kept.
    pub stages: Option<Vec<(u64, &'a T)>>,
    /// Whether to work out a game's exact answer.
    pub with_exact: bool,
}

impl<'a> Counts<'a, AnyTally> {
    pub fn typed<T: 'static>(&self) -> Counts<'a, T> {
        let stages = self.stages.as_ref().map(|stages| stages.iter().map(|&(trials, tally)| (trials, tally.get())));
        Counts {
            run: self.run,
            tally: self.tally.get(),
            stages: stages.map(Vec::from_iter),
            with_exact: self.with_exact,
        }
    }
}

impl dyn Job {
    /// What the engine runs. Fails with the reason.
    pub fn model(&self, level: Level) -> Result<AnyModel, String> {
        let model = self.bare_model(level)?;
        Ok(if self.mode() == Mode::Convergence { erase(WithStages(model)) } else { model })
    }

    /// The stages in a tally of that model, if it keeps them.
    pub fn stages<'a>(&self, tally: &'a AnyTally) -> Option<&'a Staged<AnyTally>> {
        (self.mode() == Mode::Convergence).then(|| tally.get())
    }

    /// The bare model's part of such a tally.
    pub fn bare_tally<'a>(&self, tally: &'a AnyTally) -> &'a AnyTally {
        self.stages(tally).map_or(tally, |staged| &staged.whole)
    }

    /// As many of the `wanted` threads as fit under the process's cap on memory.
    pub fn threads_that_fit(&self, wanted: usize, trials: u64) -> Result<usize, Error> {
        self.footprint(trials).map_or(Ok(wanted), |footprint| footprint.threads_that_fit(wanted))
    }
}
