//! Plays the trials of a new or a resumed run, and writes its files.

use super::erased::{AnyModel, AnyTally};
use super::error::refuse;
use super::model::ModelJob;
use super::roles::Job;
use super::samples::Samples;
use super::summary::deliver;
use super::{Counted, Delivery, JobError, JobResult, Notice, Notify, PrecisionRequest, Running, Workers};
use crate::mention::{MPI, TIME_LIMIT};
use crate::model::Definition;
use crate::model::{Player, Program};
use crate::report::study::grid::Dimension;
use crate::report::{Report, Resources};
use crate::store::Ownership;
use crate::{Error, Progress, Run, RunFile, Simulation, Status};
use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A run that has passed its checks, and holds its files until it is run or dropped.
pub struct Ready {
    /// What a trial is called, in the plural.
    pub unit: &'static str,
    /// The seed, if the request had none.
    pub drawn_seed: Option<u64>,
    /// Whether it has so few trials to play that it will be over at once.
    pub is_instant: bool,
    pub(super) job: Box<dyn Job>,
    pub(super) model: AnyModel,
    pub(super) origin: Origin,
    /// These three are `None` to keep those of the saved run.
    pub(super) trials: Option<u64>,
    pub(super) precision: Option<PrecisionRequest>,
    pub(super) min_trials: Option<u64>,
    pub(super) threads: usize,
    pub(super) running: Running,
    pub(super) delivery: Delivery,
    pub(super) file: Option<RunFile>,
    /// The ownership of the plot and the samples.
    pub(super) claims: Vec<Ownership>,
    pub(super) samples: Option<Samples>,
}

pub(super) enum Origin {
    New { seed: u64, shard: Option<(u64, u64)> },
    Saved(Box<Run<AnyTally>>, PathBuf),
}

/// A report, and what went wrong without spoiling it.
pub struct Finished {
    /// The result. Its status tells whether the run was cancelled or ran out of time.
    pub report: Report,
    /// What the report was made from.
    pub counted: Counted,
    /// The file that a stopped run can be resumed from.
    pub saved_to: Option<PathBuf>,
    /// Why the run's last save failed. That file then holds an earlier state.
    pub save_error: Option<Arc<Error>>,
    /// Why the plot, the samples or a merged run could not be written.
    pub file_error: Option<JobError>,
    /// For after the report.
    pub notice: Option<Notice>,
}

/// Those that were asked for, or as many as a cap on memory allows.
pub(super) fn threads(
    job: &(dyn Job + 'static),
    running: &Running,
    most_trials: u64,
    notify: Notify<'_>,
) -> JobResult<usize> {
    let wanted = running.threads();
    let threads = job.threads_that_fit(wanted, most_trials)?;
    if threads < wanted {
        notify(Notice::Note(format!("Using {threads} of {wanted} threads, to stay under the cap on memory (ulimit).")));
    }
    Ok(threads)
}

impl Ready {
    fn models(&self) -> Option<&ModelJob> {
        <dyn Any>::downcast_ref(&*self.job)
    }

    /// One for each row. A game has none.
    pub fn programs(&self) -> &[Program] {
        self.models().map_or(&[], ModelJob::programs)
    }

    /// The models, and the values that they are swept over.
    pub fn definitions(&self) -> (&[Definition], &[Dimension]) {
        self.models().map_or((&[], &[]), ModelJob::definitions)
    }

    /// Gives each row of the `python` tier its player. They play up to `threads` batches at once.
    pub fn play_with(&mut self, player: &dyn Fn(usize) -> Arc<dyn Player>, threads: usize) -> JobResult {
        <dyn Any>::downcast_mut::<ModelJob>(&mut *self.job).into_iter().for_each(|models| models.play_with(player));
        self.model = self.job.model(self.running.level()).map_err(JobError::Request)?;
        self.threads = threads;
        Ok(())
    }

    /// Plays the trials. Once `cancel` is true the run stops, saves and reports what it has counted.
    /// `on_progress` is called at most 20 times a second, from any of the run's threads.
    pub fn run(
        self,
        workers: &Workers,
        cancel: &AtomicBool,
        on_progress: &mut (dyn FnMut(&Progress) + Send),
    ) -> JobResult<Finished> {
        // A saved run that is only to be shown needs no player.
        if self.file.is_some() || matches!(self.origin, Origin::New { .. }) {
            self.programs().iter().try_for_each(Program::check_has_player).map_err(JobError::Request)?;
        }
        let Self { job, model, running, delivery, threads, .. } = self;
        let mut simulation = Simulation::new(&*model).threads(threads).cancel_on(cancel).on_progress(on_progress);
        let mut trials_before = 0;
        simulation = match self.origin {
            Origin::New { seed, shard: None } => simulation.seed(seed),
            Origin::New { seed, shard: Some((index, count)) } => simulation.seed(seed).shard(index, count),
            Origin::Saved(run, file) if workers.are_ranks() && run.planned_shard().is_some() => {
                refuse!("{MPI}: {} is a shard, which runs in one process", file.display())
            }
            Origin::Saved(run, _) => {
                trials_before = run.simulated_trials();
                simulation.resume(*run)
            }
        };
        if let Some(PrecisionRequest { name, half_width, is_relative, .. }) = self.precision {
            let set = if is_relative { Simulation::relative_precision } else { Simulation::precision };
            simulation = with(set(simulation, half_width), name, Simulation::precision_on);
        }
        simulation = with(simulation, self.trials, Simulation::trials);
        simulation = with(simulation, self.min_trials, Simulation::min_trials);
        simulation = with(simulation, delivery.confidence, Simulation::confidence);
        simulation = with(simulation, running.time_limit, Simulation::time_limit);
        let file = self.file.map(|file| with(file, running.save_every, RunFile::save_every));
        // The file goes with the simulation, so that it is free again before the report is made.
        let run = workers.run(&*job, &*model, with(simulation, file, Simulation::save_to))?;

        let resources = Resources { threads, simd: running.level().name(), tier: job.tier() };
        let mut finished = deliver(Counted { job, run }, Some(resources), &delivery);
        let Counted { job, run } = &finished.counted;
        if let Some(samples) = self.samples {
            let written = samples.write(&finished.report.run, job.bare_tally(run.tally()).get(), threads, cancel);
            finished.file_error = finished.file_error.or(written.err());
        }
        drop(self.claims);
        if matches!(run.status(), Status::Interrupted | Status::TimeLimit) {
            finished.saved_to = delivery.save;
            finished.notice = (run.simulated_trials() <= trials_before).then(|| no_new_trials(run.status(), self.unit));
        }
        Ok(Finished { save_error: run.save_error.clone(), ..finished })
    }
}

/// Sets a builder's option if it has a value.
fn with<Builder, Value>(builder: Builder, value: Option<Value>, set: fn(Builder, Value) -> Builder) -> Builder {
    value.into_iter().fold(builder, set)
}

fn no_new_trials(status: Status, unit: &str) -> Notice {
    let remedy =
        if status == Status::TimeLimit { format!("Give a longer {TIME_LIMIT}") } else { "Let it run longer".into() };
    Notice::Warning(format!(
        "no new {unit} were counted. They are counted a whole chunk at a time, and the run stopped before its next chunk was done. {remedy}."
    ))
}
