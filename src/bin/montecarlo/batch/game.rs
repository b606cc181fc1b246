//! What the shared commands need to know of a game. Each game's settings implement it.

use super::values::Precision;
use crate::report::Report;
use montecarlo::internal::Level;
use montecarlo::{Histogram, Model, RunFile, Tally};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

/// The version of the built-in games in saved runs. Their seeded results are frozen, so it stays.
pub const VERSION: u32 = 1;

pub trait Game: PartialEq + Serialize + DeserializeOwned {
    const NAME: &'static str;
    /// What a trial is called, in the plural.
    const TRIALS: &'static str;

    /// Whether a precision applies to probabilities, and so may be a percentage.
    const ESTIMATES_PROBABILITIES: bool;

    type Tally: Tally + Serialize + DeserializeOwned;
    type Model: Model<Tally = Self::Tally>;

    /// Fails, with the reason, for settings out of range.
    fn model(&self, level: Level) -> Result<Self::Model, String>;

    /// Refuses, with the reason, a `--precision` that does not suit what the game estimates.
    fn check_precision(precision: Precision) -> Result<(), String>;

    /// The tally as counts of outcomes.
    fn outcomes(&self, tally: &Self::Tally) -> Histogram<u32>;

    /// The outcomes that get a row, ascending.
    fn rows(&self, outcomes: &Histogram<u32>) -> Vec<u32>;

    /// Every outcome, ascending, with its exact chance.
    fn exact(&self) -> Vec<(u32, f64)>;

    /// Whether a tally from a file could be that of these trials, counted from 0.
    fn could_give(&self, tally: &Self::Tally, trials: Range<u64>) -> bool;

    /// The game's own keys of the JSON report.
    fn extra_json(_report: &Report<'_, Self>) -> impl Serialize {}

    fn write_text(report: &Report<'_, Self>, with_stats: bool, out: &mut dyn Write) -> io::Result<()>;

    fn plot(report: &Report<'_, Self>) -> io::Result<String>;

    fn file(&self, path: &Path) -> RunFile {
        RunFile::new(path, Self::NAME, VERSION).settings(self)
    }
}
