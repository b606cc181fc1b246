//! A sweep of skee-ball or darts, as a game of its own.

use super::game::Game;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::{Batch, Reporting};
use crate::cli::sweep::{Grid, Point, describe};
use crate::cli::values::{self, Precision};
use crate::games::sweep::{Scored, Sweep, Swept};
use crate::report::Report;
use crate::report::csv::{estimate_cells, number_cell};
use crate::report::distribution::Distribution;
use crate::report::json::DistributionKeys;
use crate::report::numbers::grouped;
use crate::report::study::{self, Cell, Measure, Study};
use crate::simd::Level;
use crate::{Confidence, Estimate, Run};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

/// A built-in game whose settings can be swept.
pub trait Sweepable: Game<Model: Scored> + Clone {
    /// The name of its sweeps in saved runs.
    const SWEEP: &'static str;
    /// What a trial's number counts.
    const OUTPUT: &'static str;
    const MOST_POINTS: usize;

    /// These settings with other values. Fails with the reason.
    fn at(&self, point: &Point) -> Result<Self, String>;

    /// The estimates, with the exact answers.
    fn distribution(&self, tally: &Self::Tally, confidence: Confidence) -> Distribution;

    /// Says what all rows have in common.
    fn title(&self, grid: &Grid) -> String;
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameSweep<G> {
    /// The settings of the first row.
    first: G,
    sweep: Grid,
}

pub struct Row {
    distribution: Distribution,
    difference: Option<Estimate>,
}

impl<G: Sweepable> GameSweep<G> {
    /// `settings` may have any values for the names that are swept.
    pub fn new(settings: &G, sweep: Grid, args: &Batch) -> CliResult<Self> {
        if args.reporting.plot.is_some() {
            study::plot::check(sweep.dimensions()).map_err(|reason| Failure::Usage(reason.into()))?;
        }
        Ok(Self { first: at(settings, &sweep.point(0)).map_err(Failure::Usage)?, sweep })
    }

    /// Each row's settings. A sweep is run or reported only once it has given a model, so none is missing.
    fn rows(&self) -> impl Iterator<Item = G> {
        (0..self.sweep.len()).filter_map(|row| self.first.at(&self.sweep.point(row)).ok())
    }

    fn study(&self, rows: &[Row]) -> Study {
        let cell = |Row { distribution: Distribution { mean, exact, .. }, difference }: &Row| {
            let exact = exact.as_ref().map(|exact| exact.mean);
            Some(Cell { estimate: *mean, difference: *difference, exact, more: Vec::new() })
        };
        let cells = rows.iter().map(cell).collect();
        Study {
            title: self.first.title(&self.sweep),
            dimensions: self.sweep.dimensions().into(),
            measures: vec![Measure { name: G::OUTPUT.into(), is_chance: false, more: Vec::new(), cells }],
            notes: Vec::new(),
            // As a board's y does.
            runs_down: self.sweep.dimensions().last().is_some_and(|dimension| dimension.name == "aim_y"),
        }
    }
}

fn at<G: Sweepable>(settings: &G, point: &Point) -> Result<G, String> {
    settings.at(point).map_err(|reason| format!("--sweep {}: {reason}", describe(point)))
}

#[derive(Serialize)]
struct SettingsKeys<'a, S> {
    #[serde(flatten)]
    first: S,
    sweep: Vec<&'a str>,
}

#[derive(Serialize)]
struct Keys {
    runs: Vec<RunKeys>,
}

#[derive(Serialize)]
struct RunKeys {
    parameters: BTreeMap<String, Value>,
    #[serde(flatten)]
    distribution: DistributionKeys,
}

impl<G: Sweepable> Game for GameSweep<G> {
    const NAME: &'static str = G::NAME;
    const SAVED_AS: &'static str = G::SWEEP;
    const TRIALS: &'static str = G::TRIALS;

    type Tally = Swept<G::Tally>;
    type Model = Sweep<G::Model>;
    type Outputs = Vec<Row>;

    fn model(&self, level: Level) -> Result<Self::Model, String> {
        if self.sweep.len() > G::MOST_POINTS {
            return Err(format!("--sweep: {} takes at most {} points", G::NAME, grouped(G::MOST_POINTS)));
        }
        let row = |row| at(&self.first, &self.sweep.point(row))?.model(level);
        (0..self.sweep.len()).map(row).collect::<Result<_, _>>().map(Sweep)
    }

    fn check_precision(&self, precision: Precision) -> Result<Precision, String> {
        self.first.check_precision(precision)
    }

    fn show_precision(half_width: f64, name: Option<&str>) -> String {
        G::show_precision(half_width, name)
    }

    fn could_give(&self, tally: &Self::Tally, trials: Range<u64>) -> bool {
        tally.is_possible(self.sweep.len(), trials.end - trials.start)
            && self.rows().zip(&tally.rows).all(|(settings, row)| settings.could_give(row, trials.clone()))
    }

    fn outputs(&self, run: &Run<Self::Tally>, confidence: Confidence, _options: &Reporting) -> Vec<Row> {
        let (tally, Ok(sweep)) = (run.tally(), self.model(Level::best())) else { return Vec::new() };
        let row = |(row, settings): (usize, G)| Row {
            distribution: settings.distribution(&tally.rows[row], confidence),
            difference: (row > 0).then(|| sweep.difference(tally, row, confidence)),
        };
        self.rows().enumerate().map(row).collect()
    }

    fn write_text(&self, report: &Report<Vec<Row>>, options: &Reporting, out: &mut dyn Write) -> io::Result<()> {
        study::text::write(&self.study(&report.outputs), &report.run, options.stats, out)
    }

    fn json_settings(&self) -> impl Serialize {
        let sweep = self.sweep.dimensions().iter().map(|dimension| dimension.name.as_str()).collect();
        SettingsKeys { first: self.first.json_settings(), sweep }
    }

    fn json(&self, rows: &Vec<Row>) -> impl Serialize {
        let number = |text: String| serde_json::from_str(&number_cell(number_of(&text))).unwrap_or_default();
        let run = |(index, row): (usize, &Row)| RunKeys {
            parameters: self.sweep.point(index).into_iter().map(|(name, value)| (name, number(value))).collect(),
            distribution: DistributionKeys::new(&row.distribution).with_difference(row.difference),
        };
        Keys { runs: rows.iter().enumerate().map(run).collect() }
    }

    fn write_csv(&self, rows: &Vec<Row>, out: &mut dyn Write) -> io::Result<()> {
        // The names are the game's own and the rest are numbers, so nothing needs quoting.
        let names: String = self.sweep.dimensions().iter().map(|dimension| format!("{},", dimension.name)).collect();
        writeln!(out, "{names}output,statistic,estimate,low,high,exact")?;
        let exact_mean = |row: &Row| row.distribution.exact.as_ref().map(|exact| exact.mean);
        for (index, row) in rows.iter().enumerate() {
            let point: String =
                self.sweep.point(index).iter().map(|(_, value)| number_cell(number_of(value)) + ",").collect();
            let mut write = |statistic: &str, estimate: &Estimate, exact: Option<f64>| {
                let (cells, exact) = (estimate_cells(estimate).join(","), number_cell(exact.unwrap_or(f64::NAN)));
                writeln!(out, "{point}{},{statistic},{cells},{exact}", G::OUTPUT)
            };
            write("mean", &row.distribution.mean, exact_mean(row))?;
            if let Some(difference) = &row.difference {
                write(
                    "difference",
                    difference,
                    exact_mean(row).zip(exact_mean(&rows[0])).map(|(this, first)| this - first),
                )?;
            }
            for outcome in &row.distribution.rows {
                write(&format!("P({})", outcome.value), &outcome.probability, outcome.exact)?;
            }
        }
        Ok(())
    }

    fn plot(&self, report: &Report<Vec<Row>>) -> io::Result<String> {
        study::plot::draw(&self.study(&report.outputs), &report.run)
    }
}

fn number_of(text: &str) -> f64 {
    values::number(text).unwrap_or(f64::NAN)
}
