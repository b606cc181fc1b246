//! One result type for every game, and the ways to show it.

mod csv;
pub mod fit;
mod json;
pub mod plot;

use crate::batch::game::Game;
use crate::batch::options::{Format, Reporting};
use crate::terminal::console;
use crate::terminal::failure::{CliResult, Failure};
use crate::terminal::numbers::{self, grouped};
use montecarlo::internal::{Level, MAX_TRIALS, write_atomically};
use montecarlo::{Confidence, Estimate, Histogram, Run, Status};
use std::cell::OnceCell;
use std::io::Write;

pub struct Report<'a, G: Game> {
    pub game: &'a G,
    pub run: &'a Run<G::Tally>,
    pub outcomes: Histogram<u32>,
    pub confidence: Confidence,
    /// The threads and instructions, if this process simulated.
    machine: Option<(usize, Level)>,
    /// Solved only if it is shown.
    exact: OnceCell<Vec<(u32, f64)>>,
}

/// One outcome's line of a report.
pub struct Row {
    pub value: u32,
    pub count: u64,
    pub probability: Estimate,
    pub exact: f64,
}

impl<'a, G: Game> Report<'a, G> {
    /// The confidence is the run's, unless another is given.
    pub fn new(
        game: &'a G,
        run: &'a Run<G::Tally>,
        machine: Option<(usize, Level)>,
        confidence: Option<Confidence>,
    ) -> Self {
        let (outcomes, confidence) = (game.outcomes(run.tally()), confidence.unwrap_or(run.confidence()));
        Self { game, run, outcomes, confidence, machine, exact: OnceCell::new() }
    }

    pub fn exact(&self) -> &[(u32, f64)] {
        self.exact.get_or_init(|| self.game.exact())
    }

    pub fn exact_mean(&self) -> f64 {
        self.exact().iter().map(|&(value, chance)| f64::from(value) * chance).sum()
    }

    pub fn exact_std_dev(&self) -> f64 {
        let mean = self.exact_mean();
        self.exact().iter().map(|&(value, chance)| (f64::from(value) - mean).powi(2) * chance).sum::<f64>().sqrt()
    }

    pub fn mean(&self) -> Estimate {
        self.outcomes.estimate(self.confidence)
    }

    pub fn rows(&self) -> Vec<Row> {
        let row = |value| {
            let proportion = self.outcomes.proportion(value);
            let exact = self
                .exact()
                .binary_search_by_key(&value, |&(value, _)| value)
                .map_or(0.0, |index| self.exact()[index].1);
            Row { value, count: proportion.hits(), probability: proportion.estimate(self.confidence), exact }
        };
        self.game.rows(&self.outcomes).into_iter().map(row).collect()
    }

    /// "95%", without the float's noise.
    pub fn level(&self) -> String {
        numbers::percentage(self.confidence.level())
    }

    /// What a reader must know of how the run ended, if anything.
    fn ending(&self) -> Option<String> {
        let (run, unit) = (self.run, G::TRIALS);
        let (counted, planned) = (grouped(run.trials()), grouped(run.planned_trials()));
        let precision = run.planned_precision().map(|half_width| {
            let half_width = if G::ESTIMATES_PROBABILITIES {
                numbers::percentage(half_width)
            } else {
                format!("{half_width} throws")
            };
            format!("±{half_width} at {} confidence", numbers::percentage(run.confidence().level()))
        });
        let detail = match (run.status(), precision, run.planned_shard()) {
            (Status::Complete, ..) => return None,
            (Status::Converged, Some(precision), _) => format!("reached {precision} after {counted} {unit}"),
            (Status::Unconverged, Some(precision), _) => format!("the cap of {planned} {unit} came before {precision}"),
            (_, Some(precision), _) => format!("incomplete, with {counted} {unit} counted on the way to {precision}"),
            (Status::Partial, _, Some((index, count))) => {
                format!("shard {index}/{count}, with {counted} of the run's {planned} {unit}")
            }
            _ if run.planned_trials() == MAX_TRIALS => format!("incomplete, with {counted} {unit} counted"),
            _ => format!("incomplete, with {counted} of {planned} {unit} counted"),
        };
        Some(format!("Status: {} ({detail}).", run.status()))
    }
}

/// Draws the plot and prints the report. A plot that fails does not cost the result.
pub fn show<G: Game>(report: &Report<'_, G>, options: &Reporting, quiet: bool) -> CliResult {
    let plotted = options.plot.as_deref().map_or(Ok(()), |path| {
        let written = G::plot(report).and_then(|svg| write_atomically(path, svg.as_bytes()));
        written.map_err(|cause| Failure::file(path, format!("cannot be written: {cause}")))
    });
    let printed = console::print(|out| match options.format.unwrap_or_default() {
        Format::Text => {
            // The plain skee-ball table has no intervals, so a level would otherwise change nothing.
            G::write_text(report, options.stats || (G::ESTIMATES_PROBABILITIES && options.confidence.is_some()), out)?;
            report.ending().map_or(Ok(()), |ending| writeln!(out, "\n{ending}"))
        }
        Format::Json => json::write(report, out),
        Format::Csv => {
            // CSV has no place for it.
            if let Some(ending) = report.ending() {
                console::notice(quiet, ending);
            }
            csv::write(report, out)
        }
    });
    plotted?;
    Ok(printed?)
}
