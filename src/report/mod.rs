//! A run's result as plain data, and as text, JSON, CSV and SVG. Nothing here prints.

mod chart;
pub mod convergence;
pub mod csv;
pub mod darts;
pub mod diagnostic;
pub mod distribution;
pub mod escape;
mod facts;
mod fan;
mod fit;
mod json;
pub mod model;
pub mod numbers;
mod panels;
pub mod plot;
mod rounding;
pub mod sensitivity;
pub mod skeeball;
pub mod snippet;
mod sobol;
pub mod study;
pub mod table;

pub use facts::{Resources, RunFacts, TierUse};

use crate::mention::Spelling;
use convergence::{Convergence, Curve};
use std::io::{self, Write};

/// How a front end wants a report's text.
#[derive(Clone, Copy)]
pub struct TextStyle {
    /// The columns that tables and bars may fill.
    pub width: usize,
    /// Whether to add intervals, exact answers and every row.
    pub stats: bool,
    /// For advice that names an option.
    pub spelling: Spelling,
    /// What to type to replay a game of darts, given the settings, the seed and the game's number.
    pub darts_replay: Option<fn(crate::games::darts::Settings, u64, u64) -> String>,
}

/// How a picture shows a number's distribution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ChartKind {
    /// As suits the run. A study then shows its estimates, and no distribution.
    #[default]
    Auto,
    /// The chance of each range of values.
    Histogram,
    /// The chance of at most each value.
    Cumulative,
    /// The chance of more than each value, on a logarithmic axis.
    Exceedance,
}

/// What the trials measured, in each format.
pub trait Results: Send + Sync {
    fn write_text(&self, run: &RunFacts, style: TextStyle, out: &mut dyn Write) -> io::Result<()>;

    /// Each of `curves` goes beside its estimate.
    fn write_json(&self, run: &RunFacts, curves: &[Curve], out: &mut dyn Write) -> io::Result<()>;

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()>;

    fn svg(&self, run: &RunFacts) -> io::Result<String>;

    /// The picture with a chart that is not `Auto`.
    fn chart(&self, _run: &RunFacts, _chart: ChartKind) -> io::Result<String> {
        Err(io::Error::other("only a model has a choice of charts"))
    }
}

/// All that is shown of a run.
pub struct Report {
    /// The facts of the run itself.
    pub run: RunFacts,
    pub(crate) results: Box<dyn Results>,
    pub(crate) convergence: Option<Convergence>,
}

impl Report {
    /// Writes the tables for people to read.
    pub fn write_text(&self, style: TextStyle, out: &mut dyn Write) -> io::Result<()> {
        self.results.write_text(&self.run, style, out)?;
        if let Some(Convergence { curves, .. }) = &self.convergence {
            convergence::write_text(curves, &self.run, out)?;
        }
        self.run.ending().map_or(Ok(()), |ending| writeln!(out, "\n{ending}"))
    }

    /// Writes one JSON object.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let curves = self.convergence.as_ref().map_or(&[][..], |convergence| &convergence.curves);
        self.results.write_json(&self.run, curves, out)
    }

    /// Writes the estimates as CSV, which has no place for [`RunFacts::ending`].
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.convergence {
            Some(Convergence { curves, .. }) => convergence::write_csv(curves, out),
            None => self.results.write_csv(out),
        }
    }

    /// The picture, as the text of an SVG file.
    pub fn svg(&self, chart: ChartKind) -> io::Result<String> {
        match &self.convergence {
            _ if chart != ChartKind::Auto => self.results.chart(&self.run, chart),
            Some(Convergence { title, curves }) => convergence::draw(title, curves, &self.run),
            None => self.results.svg(&self.run),
        }
    }
}
