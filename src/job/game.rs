//! What the shared commands need to know of a game. Each game's settings implement it.

use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::Reporting;
use crate::cli::values::{Percentiles, Precision};
use crate::engine::Footprint;
use crate::report::Report;
use crate::simd::Level;
use crate::store::Ownership;
use crate::{Confidence, Error, Model, Run, RunFile, Tally};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

/// The version of the built-in games in saved runs. Their seeded results are frozen, so it stays.
pub const VERSION: u32 = 1;

/// A game's settings. They are all that a saved run or another MPI rank is told about the game.
pub trait Game: PartialEq + Serialize + DeserializeOwned {
    const NAME: &'static str;
    /// Its name in saved runs and between MPI ranks. Settings of another type need another one.
    const SAVED_AS: &'static str = Self::NAME;
    /// What a trial is called, in the plural.
    const TRIALS: &'static str;
    /// The default of `--min-trials`.
    const MIN_TRIALS: u64 = 0;

    type Tally: Tally + Serialize + DeserializeOwned;
    type Model: Model<Tally = Self::Tally>;
    /// The estimates that a report shows, as plain data.
    type Outputs;

    /// Fails, with the reason, for settings out of range.
    fn model(&self, level: Level) -> Result<Self::Model, String>;

    /// Refuses, with the reason, a `--precision` that does not suit what the game estimates.
    /// Otherwise gives it as the engine is to get it.
    fn check_precision(&self, precision: Precision) -> Result<Precision, String>;

    /// A precision's half-width with its unit, on the estimate with this name or on all.
    fn show_precision(half_width: f64, name: Option<&str>) -> String;

    /// Whether a tally from a file could be that of these trials, counted from 0.
    fn could_give(&self, tally: &Self::Tally, trials: Range<u64>) -> bool;

    /// Refuses the tally of shards that each made sense, but do not together.
    fn check_tally(&self, _tally: &Self::Tally) -> CliResult {
        Ok(())
    }

    /// Whether its trials were played under an earlier meaning of the language.
    fn is_outdated(&self) -> bool {
        false
    }

    /// Readies such a run for new trials, unless the meaning of its own trials has changed.
    fn bring_up_to_date(&mut self, _run: &Run<Self::Tally>) -> CliResult {
        Ok(())
    }

    /// Takes `--quantiles` for a saved run.
    fn set_percentiles(&mut self, _percentiles: Percentiles) -> CliResult {
        Err(Failure::Usage(format!("--quantiles applies to a model, and this is a run of {}", Self::NAME)))
    }

    /// The way that the trials are run, if there is a choice.
    fn tier(&self) -> Option<&'static str> {
        None
    }

    /// The memory that a run of at most so many trials takes, unless that is always little.
    fn footprint(&self, _trials: u64) -> Option<Footprint> {
        None
    }

    /// As many of the `wanted` threads as fit under the process's cap on memory.
    fn threads_that_fit(&self, wanted: usize, trials: u64) -> Result<usize, Error> {
        self.footprint(trials).map_or(Ok(wanted), |footprint| footprint.threads_that_fit(wanted))
    }

    /// Words an error that ended a run.
    fn explain(&self, error: Error) -> Failure {
        error.into()
    }

    /// Works out what `options` will show. An exact answer takes time, so it is left out otherwise.
    fn outputs(&self, run: &Run<Self::Tally>, confidence: Confidence, options: &Reporting) -> Self::Outputs;

    fn write_text(&self, report: &Report<Self::Outputs>, options: &Reporting, out: &mut dyn Write) -> io::Result<()>;

    /// The keys of the JSON report that are not about the run itself.
    fn json(&self, outputs: &Self::Outputs) -> impl Serialize;

    fn write_csv(&self, outputs: &Self::Outputs, out: &mut dyn Write) -> io::Result<()>;

    /// The text of an SVG file.
    fn plot(&self, report: &Report<Self::Outputs>) -> io::Result<String>;

    /// The keys of `settings` in the JSON report.
    fn json_settings(&self) -> impl Serialize {
        self
    }

    /// Without an ownership of `path`, the file is taken when it is first saved to.
    fn file(&self, path: &Path, ownership: Option<Ownership>) -> RunFile {
        let file = RunFile::new(path, Self::SAVED_AS, VERSION).settings(self);
        match ownership {
            Some(ownership) => file.owned(ownership),
            None => file,
        }
    }
}
