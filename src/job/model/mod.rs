//! Models in Python as a job: one alone, its sensitivity, or a row for each of several at each point of a grid.

mod playing;
mod reporting;
mod stopping;
mod storing;

use super::error::refuse;
use super::roles::{Job, Mode, Terms};
use super::{Delivery, JobError, JobResult, ModelError, Models, Moment, Notice, Notify, Percentiles};
use crate::engine::Footprint;
use crate::mention::{QUANTILES, SAVE, SWEEP};
use crate::model::{Definition, Diagnostic, Entry, Leftovers, MIN_TRIALS, Program, Tier};
use crate::random::Sampling;
use crate::report::diagnostic::render;
use crate::report::model::wording;
use crate::report::study::grid::{Grid, Point, check_points, describe};
use serde::{Deserialize, Serialize};

/// The most outputs, over all rows of a sweep, that may keep quantiles. Each takes about a megabyte on each thread.
const MOST_WITH_QUANTILES: usize = 128;
/// Beyond these counts of outputs, a saved sweep may pass its limit of 16 MiB.
const SURELY_SAVED_WITH_QUANTILES: usize = 24;
const SURELY_SAVED: usize = 20_000;
/// How often the memory that is left is looked at, while the rows are compiled.
const ROWS_BETWEEN_CHECKS: usize = 16;

pub struct ModelJob {
    mode: Mode,
    settings: Settings,
    /// One for each row. Only a sweep has more than one.
    programs: Vec<Program>,
}

/// A sweep is saved in this form. It holds the sources, which are compiled again when it is opened.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    models: Vec<Definition>,
    sweep: Grid,
    #[serde(default, skip_serializing_if = "Sampling::is_random")]
    sampling: Sampling,
    tier: Tier,
    quantiles: Option<Percentiles>,
}

/// Compiles one model, as for a transcript, and tells its notices.
pub fn compile(definition: &Definition, tier: Tier, notify: Notify<'_>) -> JobResult<Program> {
    let models = Models { definitions: vec![definition.clone()], tier, ..Models::default() };
    Ok(ModelJob::new(models, Mode::Plain, Grid::default(), &Delivery::default(), notify)?.programs.remove(0))
}

impl ModelJob {
    /// Compiles every row, and tells their notices.
    pub fn new(models: Models, mode: Mode, sweep: Grid, delivery: &Delivery, notify: Notify<'_>) -> JobResult<Self> {
        let Models { definitions, sampling, tier, .. } = models;
        let settings = Settings { models: definitions, sweep, sampling, tier, quantiles: delivery.percentiles.clone() };
        // The compiled rows alone could pass a cap on memory.
        let fits =
            |outputs| Ok(Footprint::without_quantiles(outputs, !sampling.is_random()).threads_that_fit(1).map(drop)?);
        let job = Self::compile(mode, settings, &fits)?;

        let mut told = Vec::new();
        for notice in job.programs.iter().flat_map(Program::notices) {
            // One notice for each place is enough, however many rows have it.
            if mode != Mode::Sweep || !told.contains(&&notice.place) {
                notify(Notice::Warning(render(notice)));
                told.push(&notice.place);
            }
        }
        let surely_saved = if job.keeps_quantiles() { SURELY_SAVED_WITH_QUANTILES } else { SURELY_SAVED };
        if mode == Mode::Sweep && delivery.save.is_some() && job.outputs() > surely_saved {
            notify(Notice::Warning(format!("{SAVE} holds at most 16 MiB, which may be too little for so many rows")));
        }
        Ok(job)
    }

    /// Between rows, `check` is told about how many outputs all rows have.
    fn compile(mode: Mode, settings: Settings, check: &dyn Fn(usize) -> JobResult) -> JobResult<Self> {
        let points = settings.sweep.len();
        let rows = points.saturating_mul(settings.models.len());
        check_points(rows).map_err(|reason| JobError::Request(format!("{SWEEP}: {reason}")))?;
        let mut job = Self { mode, settings, programs: Vec::new() };
        let mut leftovers = Leftovers::default();
        for row in 0..rows {
            if row % ROWS_BETWEEN_CHECKS == 1 {
                check(rows * job.programs[0].outputs().len())?;
            }
            let program = match row % points {
                0 => Program::compile(&job.definition(row), job.settings.tier),
                point => job.programs[row - point].with_settings(&job.point(row), &mut leftovers),
            };
            let program = program.map_err(|cause| job.error(row, *cause, Moment::Compiling))?;
            job.programs.push(program);
        }
        if mode == Mode::Sweep && job.keeps_quantiles() && job.outputs() > MOST_WITH_QUANTILES {
            refuse!(
                "{QUANTILES} takes at most {MOST_WITH_QUANTILES} outputs over all rows, and there are {}; sweep fewer values",
                job.outputs()
            );
        }
        Ok(job)
    }

    fn point(&self, row: usize) -> Point {
        self.settings.sweep.point(row % self.settings.sweep.len())
    }

    /// What the plain run of a row would be given.
    fn definition(&self, row: usize) -> Definition {
        let Settings { models, sweep, .. } = &self.settings;
        let mut definition = models[row / sweep.len()].clone();
        definition.settings.retain(|(name, _)| !sweep.sweeps(name));
        definition.settings.extend(self.point(row));
        definition
    }

    fn error(&self, row: usize, cause: Diagnostic, moment: Moment) -> JobError {
        let definition = self.definition(row);
        let mut place = describe(&self.point(row));
        if self.settings.models.len() > 1 {
            let function = if let Entry::Function(name) = &definition.entry { name.as_deref() } else { None };
            let name = wording::model_name(&definition, function);
            place = if place.is_empty() { name } else { format!("{name}, {place}") };
        }
        let row = (self.mode == Mode::Sweep).then_some(place);
        JobError::Model(Box::new(ModelError { cause, definition, row, moment }))
    }

    /// Over all rows.
    fn outputs(&self) -> usize {
        self.programs.iter().map(|program| program.outputs().len()).sum()
    }

    /// A sweep keeps them only if it was asked to.
    fn keeps_quantiles(&self) -> bool {
        self.mode != Mode::Sweep || self.settings.quantiles.is_some()
    }
}

impl Job for ModelJob {
    fn terms(&self) -> Terms {
        Terms { name: "model", unit: "trials", default_trials: Some(1_000_000), min_trials: MIN_TRIALS }
    }

    fn mode(&self) -> Mode {
        self.mode
    }
}
