//! What the shared commands need to know of a game. Each game's settings implement it.

use crate::report::Report;
use crate::terminal::failure::CliResult;
use montecarlo::internal::Level;
use montecarlo::internal::{darts, skeeball};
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

/// Work for a game that is known only by its name, from a file or another rank.
pub trait GameTask {
    fn run<G: Game>(self) -> CliResult;
}

/// `None` if there is no such game.
pub fn run_named(name: &str, task: impl GameTask) -> Option<CliResult> {
    match name {
        skeeball::Settings::NAME => Some(task.run::<skeeball::Settings>()),
        darts::Settings::NAME => Some(task.run::<darts::Settings>()),
        _ => None,
    }
}
