//! Models in Python as a job: one alone, its sensitivity, or a row for each of several at each point of a grid.

mod playing;
mod reporting;
mod stopping;
mod storing;

use super::error::refuse;
use super::roles::{Job, Mode, Terms};
use super::{ChartKind, Delivery, JobError, JobResult, ModelError, Models, Moment, Notice, Notify, Percentiles};
use crate::engine::Footprint;
use crate::mention::{CHART, DRIVERS, Mention, QUANTILES, SAVE, SWEEP, TRIALS};
use crate::model::{
    Advice, Definition, Diagnostic, Entry, Leftovers, Live, MIN_TRIALS, Program, Role, Tier, split_point,
};
use crate::random::Sampling;
use crate::report::diagnostic::render;
use crate::report::escape::shortened;
use crate::report::model::wording;
use crate::report::numbers::grouped;
use crate::report::study::grid::{Grid, Point, check_points, describe};
use crate::report::study::overlays::MOST_OVERLAID;
use serde::{Deserialize, Serialize};

/// The most outputs, over all rows of a sweep, that may keep quantiles. Each takes about a megabyte on each thread.
const MOST_WITH_QUANTILES: usize = 128;
/// The same for points and minor outputs, which take a few kilobytes; and for all of them without quantiles.
const MOST_SKETCHED: usize = 16_384;
const MOST_IN_ALL: usize = 640_000;
/// Beyond these counts of outputs, a saved run may pass its limit of 16 MiB.
const SURELY_SAVED_WITH_QUANTILES: usize = 24;
const SURELY_SAVED_SKETCHED: usize = 800;
const SURELY_SAVED: usize = 20_000;
/// The most bytes of a saved run that a live function's numbers may take.
const MOST_SAVED_DATA: usize = 14 << 20;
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
    /// A sweep has none.
    #[serde(skip)]
    drivers: Option<String>,
}

/// Compiles one model, as for a transcript, and tells its notices.
pub fn compile(definition: &Definition, tier: Tier, notify: Notify<'_>) -> JobResult<Program> {
    let models = Models { definitions: vec![definition.clone()], tier, ..Models::default() };
    Ok(ModelJob::new(models, Mode::Plain, Grid::default(), &Delivery::default(), notify)?.programs.remove(0))
}

impl ModelJob {
    /// Compiles every row, and tells their notices.
    pub fn new(models: Models, mode: Mode, sweep: Grid, delivery: &Delivery, notify: Notify<'_>) -> JobResult<Self> {
        let Models { definitions, sampling, tier, drivers, .. } = models;
        // A sweep keeps its distributions only if it has percentiles, so for a chart it gets an empty list of them.
        let for_chart = (mode == Mode::Sweep && delivery.chart != ChartKind::Auto).then(Percentiles::default);
        let quantiles = delivery.percentiles.clone().or(for_chart);
        let settings = Settings { models: definitions, sweep, sampling, tier, quantiles, drivers };
        if mode == Mode::Sweep && delivery.chart != ChartKind::Auto {
            check_overlay(settings.sweep.len().saturating_mul(settings.models.len()))?;
        }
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
        let Size { main, sketched } = job.size();
        let may_be_too_large = match job.keeps_quantiles() {
            true => mode == Mode::Sweep && main > SURELY_SAVED_WITH_QUANTILES || sketched > SURELY_SAVED_SKETCHED,
            false => main + sketched > SURELY_SAVED,
        };
        if delivery.save.is_some() {
            job.check_data_can_be_saved(notify)?;
        }
        if delivery.save.is_some() && may_be_too_large {
            let many = if mode == Mode::Sweep { "rows" } else { "points and outputs" };
            notify(Notice::Warning(format!("{SAVE} holds at most 16 MiB, which may be too little for so many {many}")));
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
                let Size { main, sketched } = Size::of(&job.programs[..1]);
                check_size(rows * (main + sketched), MOST_IN_ALL, SWEEP, "outputs and points")?;
                check(rows * (main + sketched))?;
            }
            let program = match row % points {
                0 => Program::compile(&job.definition(row), job.settings.tier),
                point => job.programs[row - point].with_settings(&job.point(row), &mut leftovers),
            };
            let program = program.map_err(|cause| job.error(row, *cause, Moment::Compiling))?;
            // A saved run must not depend on how a later release would choose a loop.
            job.settings.models[row / points].entry.clone_from(&program.definition().entry);
            job.programs.push(program);
        }
        let Size { main, sketched } = job.size();
        check_size(main + sketched, MOST_IN_ALL, SWEEP, "outputs and points")?;
        if mode == Mode::Sweep && job.keeps_quantiles() {
            check_size(main, MOST_WITH_QUANTILES, QUANTILES, "outputs")?;
            check_size(sketched, MOST_SKETCHED, QUANTILES, "points and grouped outputs")?;
        }
        job.check_drivers()?;
        Ok(job)
    }

    /// Warns of a run of so many trials that is probably not the one that is meant.
    pub fn advise(&self, trials: u64, notify: Notify<'_>) {
        for program in self.programs.iter().step_by(self.settings.sweep.len()) {
            let (message, meant) = match program.advice(trials) {
                Some(Advice::Long(steps, meant)) => {
                    let what = match program.function() {
                        Some(function) => format!("a whole call of `{function}`"),
                        None if program.loop_line().is_some() => "a whole pass of the loop".into(),
                        None => "the whole script".into(),
                    };
                    let (steps, trials) = (grouped(steps), grouped(trials));
                    (
                        format!("each trial is {what}, with over {steps} steps, so {trials} of them may take hours"),
                        meant,
                    )
                }
                Some(Advice::PartOfLoop(meant)) => {
                    let function = program.function().unwrap_or_default();
                    (
                        format!("the trial is `{function}`, which is only a part of a pass of the file's own loop"),
                        Some(meant),
                    )
                }
                Some(Advice::BesideLoop(reason)) => {
                    let function = program.function().unwrap_or_default();
                    notify(Notice::Warning(format!("the trial is only the one draw of `{function}`, and {reason}")));
                    continue;
                }
                Some(Advice::HeadStart(name, way_round)) => {
                    let message =
                        format!("the output `{name}` is what one pass adds, and not its value after the loop");
                    notify(Notice::Warning(format!("{message}\nhelp: {way_round}")));
                    continue;
                }
                None => continue,
            };
            notify(match meant {
                Some(meant) => Notice::Suggestion(message, Box::new(meant)),
                None => {
                    Notice::Warning(format!("{message}\nhelp: to run it only a few times, add {}", TRIALS.with(100)))
                }
            });
        }
    }

    /// The number of the output that the others are ranked against.
    fn driven(&self) -> Option<usize> {
        self.programs[0].outputs().iter().position(|output| Some(output) == self.settings.drivers.as_ref())
    }

    fn check_drivers(&self) -> JobResult {
        let (Some(name), program) = (&self.settings.drivers, &self.programs[0]) else { return Ok(()) };
        let is_series = |output: usize| program.roles()[output] == Role::Series;
        let names_a_point =
            split_point(name).is_some_and(|(series, _)| program.outputs().iter().any(|own| own == series));
        if self.driven().map_or(names_a_point, is_series) {
            refuse!("{DRIVERS} takes no series or point of one; return the point as an output too, such as path[-1]");
        }
        if self.driven().is_none() {
            let outputs = shortened(&program.outputs().join(", "), 400);
            refuse!("{DRIVERS}: there is no output {name:?}; the model has {outputs}");
        }
        if (0..program.outputs().len()).filter(|&output| !is_series(output)).count() < 2 {
            refuse!(
                "{DRIVERS} ranks the other outputs against {name:?}, and there are none; return its parts too, in a dict"
            );
        }
        Ok(())
    }

    fn check_data_can_be_saved(&self, notify: Notify<'_>) -> JobResult {
        let bytes: usize =
            self.settings.models.iter().flat_map(|model| &model.source.live).map(Live::saved_bytes).sum();
        let size = format!("{SAVE} holds at most 16 MiB, and the model's data takes {} MiB", bytes >> 20);
        if bytes > MOST_SAVED_DATA {
            refuse!("{size}, which leaves too little; use at most 1.3 million numbers, or run without {SAVE}");
        }
        let Size { main, sketched } = self.size();
        let share = main as f64 / SURELY_SAVED_WITH_QUANTILES as f64 + sketched as f64 / SURELY_SAVED_SKETCHED as f64;
        if bytes >= 1 << 20 && self.keeps_quantiles() && share + bytes as f64 / f64::from(16 << 20) > 1.0 {
            notify(Notice::Warning(format!("{size}, which may leave too little for so many outputs")));
        }
        Ok(())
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
            let function = match &definition.entry {
                Entry::Function(name) => name.as_deref(),
                Entry::Selection { function, .. } => Some(function.as_str()),
                _ => None,
            };
            let name = wording::model_name(&definition, function);
            place = if place.is_empty() { name } else { format!("{name}, {place}") };
        }
        let in_words = (self.mode == Mode::Sweep).then_some(place);
        JobError::Model(Box::new(ModelError { cause, definition, row: in_words, row_number: row, moment }))
    }

    fn size(&self) -> Size {
        Size::of(&self.programs)
    }

    /// A sweep keeps them only if it was asked to.
    fn keeps_quantiles(&self) -> bool {
        self.mode != Mode::Sweep || self.settings.quantiles.is_some()
    }
}

/// What is tallied, over all rows.
struct Size {
    main: usize,
    /// Minor outputs, and the points that series usually have.
    sketched: usize,
}

impl Size {
    fn of(programs: &[Program]) -> Self {
        let count = |role| programs.iter().flat_map(Program::roles).filter(|&&own| own == role).count();
        let points: usize = programs.iter().map(Program::usual_points).sum();
        Self { main: count(Role::Main), sketched: count(Role::Minor) + points }
    }
}

fn check_overlay(rows: usize) -> JobResult {
    if rows > MOST_OVERLAID {
        refuse!(
            "{CHART} overlays at most {MOST_OVERLAID} rows, and there are {}; for more, use {QUANTILES}",
            grouped(rows)
        );
    }
    Ok(())
}

fn check_size(count: usize, most: usize, option: Mention, what: &str) -> JobResult {
    if count > most {
        let [most, count] = [most, count].map(grouped);
        refuse!("{option} takes at most {most} {what} over all rows, and there are {count}; sweep fewer values");
    }
    Ok(())
}

impl Job for ModelJob {
    fn terms(&self) -> Terms {
        Terms { name: "model", unit: "trials", default_trials: Some(1_000_000), min_trials: MIN_TRIALS }
    }

    fn mode(&self) -> Mode {
        self.mode
    }
}
