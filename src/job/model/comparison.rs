//! A sweep, a comparison of models, or both: a row for each model at each point of the grid.

use super::{precision, settings};
use crate::cli::console;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::model::diagnostics;
use crate::cli::model::options::Options;
use crate::cli::options::Reporting;
use crate::cli::sweep::{Grid, Point, check_points, describe};
use crate::cli::values::{Percentiles, Precision};
use crate::engine::Footprint;
use crate::job::game::Game;
use crate::model::{
    Compared, Comparison, Definition, Entry, Failed, MEANING, MIN_TRIALS, Program, ProgramModel, Row, Tier,
    check_meaning,
};
use crate::random::Sampling;
use crate::report::Report;
use crate::report::model::wording;
use crate::report::study::{self, Dimension, comparison as report};
use crate::simd::Level;
use crate::{Confidence, Error, Model, Run};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::ops::Range;

/// The most outputs, over all rows, that may keep quantiles. Each takes about a megabyte on each thread.
const MOST_WITH_QUANTILES: usize = 128;
/// Beyond these counts of outputs, with and without quantiles, a saved run may pass its limit of 16 MiB.
const SURELY_SAVED: [usize; 2] = [24, 20_000];
/// How often the memory that is left is looked at, while the rows are compiled.
const ROWS_BETWEEN_CHECKS: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct ComparisonSettings {
    stored: Stored,
    /// One for each row.
    pub programs: Vec<Program>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    models: Vec<Definition>,
    sweep: Grid,
    #[serde(default, skip_serializing_if = "Sampling::is_random")]
    sampling: Sampling,
    tier: Tier,
    quantiles: Option<Percentiles>,
}

impl Stored {
    fn point(&self, row: usize) -> Point {
        self.sweep.point(row % self.sweep.len())
    }

    /// What the plain run of a row would be given.
    fn definition(&self, row: usize) -> Definition {
        let mut definition = self.models[row / self.sweep.len()].clone();
        definition.settings.retain(|(name, _)| !self.sweep.sweeps(name));
        definition.settings.extend(self.point(row));
        definition
    }

    /// Adds the row's parameters to a failure.
    fn at_row(&self, row: usize, failure: Failure) -> Failure {
        let mut place = describe(&self.point(row));
        if self.models.len() > 1 {
            let model = &self.models[row / self.sweep.len()];
            let function = if let Entry::Function(name) = &model.entry { name.as_deref() } else { None };
            let name = wording::model_name(model, function);
            place = if place.is_empty() { name } else { format!("{name}, {place}") };
        }
        match failure {
            Failure::Usage(message) => Failure::Usage(format!("with {place}: {message}")),
            Failure::Run(message) => Failure::Run(format!("with {place}: {message}")),
            other => other,
        }
    }

    /// Between rows, `check` is told about how many outputs all rows have.
    fn compile(self, check: impl Fn(usize) -> CliResult) -> CliResult<ComparisonSettings> {
        let (points, mut programs) = (self.sweep.len(), Vec::<Program>::new());
        let rows = points.saturating_mul(self.models.len());
        check_points(rows).map_err(|reason| Failure::Usage(format!("--sweep: {reason}")))?;
        for row in 0..rows {
            if row % ROWS_BETWEEN_CHECKS == 1 {
                check(rows * programs[0].outputs().len())?;
            }
            let program = match row % points {
                0 => Program::compile(&self.definition(row), self.tier),
                point => programs[row - point].with_settings(&self.point(row)),
            };
            let refusal = |cause: Box<_>| self.at_row(row, diagnostics::refusal(&self.definition(row), &cause));
            programs.push(program.map_err(refusal)?);
        }
        let settings = ComparisonSettings { stored: self, programs };
        if settings.stored.quantiles.is_some() && settings.outputs() > MOST_WITH_QUANTILES {
            return Err(Failure::Usage(format!(
                "--quantiles takes at most {MOST_WITH_QUANTILES} outputs over all rows, and there are {}; sweep fewer values",
                settings.outputs()
            )));
        }
        Ok(settings)
    }
}

impl ComparisonSettings {
    /// Compiles every row, and tells the user the notices.
    pub fn new(models: Vec<Definition>, options: &Options) -> CliResult<Self> {
        let (sampling, tier, quantiles) = (options.points.sampling, options.tier, options.quantiles.clone());
        // The compiled rows alone could pass a cap on memory.
        let check =
            |outputs| Ok(Footprint::without_quantiles(outputs, !sampling.is_random()).threads_that_fit(1).map(drop)?);
        let settings = Stored { models, sweep: options.sweep.grid()?, sampling, tier, quantiles }.compile(check)?;
        if options.batch.reporting.plot.is_some() {
            study::plot::check(&settings.dimensions()).map_err(|reason| Failure::Usage(reason.into()))?;
        }
        let (quiet, mut told) = (options.batch.running.quiet, Vec::new());
        for notice in settings.programs.iter().flat_map(Program::notices) {
            // One notice for each place is enough, however many rows have it.
            if !told.contains(&&notice.place) {
                console::notice(quiet, format!("warning: {}", diagnostics::render(notice)));
                told.push(&notice.place);
            }
        }
        if options.batch.saving.save.is_some()
            && settings.outputs() > SURELY_SAVED[usize::from(options.quantiles.is_none())]
        {
            console::notice(quiet, "warning: --save holds at most 16 MiB, which may be too little for so many rows");
        }
        Ok(settings)
    }

    /// The models if there are several, then the swept names.
    pub fn dimensions(&self) -> Vec<Dimension> {
        let values: Vec<_> =
            (0..self.programs.len()).step_by(self.grid().len()).map(|row| self.model_name(row)).collect();
        // A folder that holds all the models tells none of them apart.
        let folders = values[0].rmatch_indices(std::path::is_separator).map(|(index, _)| &values[0][..=index]);
        let shared = folders.filter(|folder| values.iter().all(|name| name.starts_with(folder))).map(str::len).max();
        let values: Vec<_> = values.iter().map(|name| name[shared.unwrap_or(0)..].into()).collect();
        let models = (values.len() > 1).then(|| Dimension { name: "model".into(), values });
        models.into_iter().chain(self.grid().dimensions().iter().cloned()).collect()
    }

    pub fn model_name(&self, row: usize) -> String {
        wording::model_name(&self.stored.models[row / self.grid().len()], self.programs[row].function())
    }

    pub fn grid(&self) -> &Grid {
        &self.stored.sweep
    }

    pub fn sampling(&self) -> Sampling {
        self.stored.sampling
    }

    pub fn percents(&self) -> &[f64] {
        self.stored.quantiles.as_ref().map_or(&[], Percentiles::percents)
    }

    fn outputs(&self) -> usize {
        self.programs.iter().map(|program| program.outputs().len()).sum()
    }

    fn comparison(&self, level: Level) -> Comparison {
        let rows = self
            .programs
            .iter()
            .map(|program| ProgramModel::new(program.clone(), level).with_sampling(self.sampling()));
        Comparison::new(rows.collect(), self.stored.quantiles.is_some())
    }
}

/// Whether two runs have the same trials and tallies.
impl PartialEq for ComparisonSettings {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.stored, &other.stored);
        (a.models.len(), &a.sweep, a.sampling, a.quantiles.is_some())
            == (b.models.len(), &b.sweep, b.sampling, b.quantiles.is_some())
            && a.models.iter().zip(&b.models).all(|(a, b)| settings::play_alike(a, b))
    }
}

impl TryFrom<Stored> for ComparisonSettings {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        stored.compile(|_| Ok(())).map_err(|failure| match failure {
            Failure::Usage(message) | Failure::Run(message) => message,
            other => format!("{other:?}"),
        })
    }
}

impl From<ComparisonSettings> for Stored {
    fn from(settings: ComparisonSettings) -> Self {
        settings.stored
    }
}

impl Game for ComparisonSettings {
    const NAME: &'static str = "model";
    const SAVED_AS: &'static str = "model-comparison";
    const TRIALS: &'static str = "trials";
    const MIN_TRIALS: u64 = MIN_TRIALS;

    type Tally = Compared;
    type Model = Comparison;
    type Outputs = Vec<Vec<Row>>;

    fn model(&self, level: Level) -> Result<Comparison, String> {
        Ok(self.comparison(level))
    }

    fn check_precision(&self, precision: Precision) -> Result<Precision, String> {
        let has_it = |program: &&Program| precision.name.iter().all(|name| program.outputs().contains(name));
        precision::check(self.programs.iter().find(has_it).unwrap_or(&self.programs[0]), precision)
    }

    fn show_precision(half_width: f64, _name: Option<&str>) -> String {
        half_width.to_string()
    }

    fn could_give(&self, tally: &Compared, trials: Range<u64>) -> bool {
        self.comparison(Level::best()).could_give(tally, trials)
    }

    fn is_outdated(&self) -> bool {
        self.stored.models.iter().any(|model| model.meaning < MEANING)
    }

    fn bring_up_to_date(&mut self, run: &Run<Compared>) -> CliResult {
        let parts: Vec<_> = run.held().map(|(trials, tally)| (trials, tally.outputs())).collect();
        let checked = check_meaning(self.comparison(Level::best()).rows(), run.seed(), &parts);
        checked.map_err(|cause| diagnostics::outdated(&cause))?;
        self.stored.models.iter_mut().for_each(|model| model.meaning = MEANING);
        Ok(())
    }

    fn check_tally(&self, tally: &Compared) -> CliResult {
        self.comparison(Level::best()).check(tally).map_err(|error| self.explain(error))
    }

    fn set_percentiles(&mut self, percentiles: Percentiles) -> CliResult {
        let refusal = "--quantiles: this study kept none, since it was started without --quantiles";
        *self.stored.quantiles.as_mut().ok_or_else(|| Failure::Usage(refusal.into()))? = percentiles;
        Ok(())
    }

    fn footprint(&self, trials: u64) -> Option<Footprint> {
        Some(match self.stored.quantiles {
            Some(_) => Footprint::with_quantiles(self.outputs(), trials),
            None => Footprint::without_quantiles(self.outputs(), !self.sampling().is_random()),
        })
    }

    fn tier(&self) -> Option<&'static str> {
        Some(if self.programs.iter().all(|program| program.tier() == Tier::Vector) { "vector" } else { "reference" })
    }

    fn explain(&self, error: Error) -> Failure {
        match Failed::of(&error).and_then(|failed| failed.row) {
            Some(row) => {
                self.stored.at_row(row, diagnostics::explain(&self.stored.definition(row), self.sampling(), error))
            }
            None => error.into(),
        }
    }

    fn outputs(&self, run: &Run<Compared>, confidence: Confidence, _options: &Reporting) -> Self::Outputs {
        // A run or a merge whose outputs have no summaries has ended with that error by now.
        self.comparison(Level::best()).summaries(run.tally(), confidence, self.percents()).unwrap_or_default()
    }

    fn write_text(&self, report: &Report<Self::Outputs>, options: &Reporting, out: &mut dyn Write) -> io::Result<()> {
        study::text::write(
            &report::study(self, &report.outputs, report.run.confidence),
            &report.run,
            options.stats,
            out,
        )
    }

    fn json_settings(&self) -> impl Serialize {
        report::SettingsKeys::new(self)
    }

    fn json(&self, rows: &Self::Outputs) -> impl Serialize {
        report::Keys::new(self, rows)
    }

    fn write_csv(&self, rows: &Self::Outputs, out: &mut dyn Write) -> io::Result<()> {
        report::write_csv(self, rows, out)
    }

    fn plot(&self, report: &Report<Self::Outputs>) -> io::Result<String> {
        study::plot::draw(&report::study(self, &report.outputs, report.run.confidence), &report.run)
    }
}
