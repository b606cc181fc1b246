//! Checks the request for a new run.

use super::error::refuse;
use super::game::GameJob;
use super::model::ModelJob;
use super::precision::{requested_precision, rounded_count};
use super::roles::{Job, Mode, Terms};
use super::run::{Origin, Ready, threads};
use super::samples::{self, Samples};
use super::{ChartKind, JobError, JobResult, Models, Notify, Request, Subject};
use crate::engine::{MAX_TRIALS, random_seed};
use crate::mention::{
    CONVERGENCE, DRIVERS, SAMPLES, SAMPLING, SAVE, SAVE_EVERY, SEED, SENSITIVITY, SHARD, SWEEP, TRIALS,
};
use crate::report::study::grid::Grid;
use crate::report::study::plot;
use std::fmt::Display;

/// A run this small is over before anyone could cancel it twice.
const INSTANT_TRIALS: u64 = 4_096;

/// Checks a request, compiles its models, and takes the files that it will write.
pub fn prepare(request: &Request, notify: Notify<'_>) -> JobResult<Ready> {
    let Request { shard, running, delivery, .. } = request;
    let (job, samples) = new_job(request, notify)?;
    if delivery.chart != ChartKind::Auto {
        job.check_chart()?;
    }
    let count = request.trials.or((samples.is_some() && running.has_own_end()).then_some(samples::DEFAULT_CAP));
    if shard.is_some() && count.is_none() {
        refuse!("{SHARD} needs a count: give {TRIALS}");
    }
    if shard.is_some() && request.seed.is_none() {
        refuse!("{SHARD} needs {SEED}");
    }
    if running.save_every.is_some() && delivery.save.is_none() {
        refuse!("{SAVE_EVERY} needs {SAVE}");
    }
    let precision = requested_precision(&*job, running, None)?;
    let model = job.model(running.level()).map_err(JobError::Request)?;
    // Only a check. The run takes the file when it starts.
    drop(delivery.take_ownership()?);
    let claims = delivery.claim(samples.as_ref().map(Samples::path), &[])?;

    let terms = job.terms();
    let default = if running.has_own_end() { Some(MAX_TRIALS) } else { terms.default_trials };
    let count = rounded_count(model.sampling(), count.or(default).ok_or(JobError::NoCount)?, terms.unit, notify);
    let seed = request.seed.map_or_else(random_seed, Ok)?;
    Ok(Ready {
        unit: terms.unit,
        drawn_seed: request.seed.is_none().then_some(seed),
        is_instant: count <= INSTANT_TRIALS,
        threads: threads(&*job, running, count, notify)?,
        file: job.file(delivery, None),
        origin: Origin::New { seed, shard: *shard },
        trials: Some(count),
        min_trials: running.min_trials.or(Some(terms.min_trials.min(count))),
        running: running.clone(),
        delivery: delivery.clone(),
        job,
        model,
        precision,
        claims,
        samples,
    })
}

fn new_job(request: &Request, notify: Notify<'_>) -> JobResult<(Box<dyn Job>, Option<Samples>)> {
    let mode = request.mode()?;
    let grid =
        Grid::try_from(request.sweep.clone()).map_err(|reason| JobError::Request(format!("{SWEEP}: {reason}")))?;
    if request.delivery.plot.is_some() && request.delivery.chart == ChartKind::Auto {
        plot::check(request.model_count(), grid.dimensions()).map_err(JobError::Request)?;
    }
    let game = match &request.subject {
        Subject::Skeeball(settings) => GameJob::boxed(settings, mode, grid),
        Subject::Darts(settings) => GameJob::boxed(settings, mode, grid),
        Subject::Models(models) if models.definitions.is_empty() => refuse!("there is no model to run"),
        Subject::Models(models) => {
            let job = ModelJob::new(models.clone(), mode, grid, &request.delivery, notify)?;
            if request.running.time_limit.is_none() {
                let Terms { default_trials, min_trials, .. } = job.terms();
                let fewest =
                    request.running.precision.as_ref().map(|_| request.running.min_trials.unwrap_or(min_trials));
                let trials = request.trials.into_iter().chain(fewest).min().or(default_trials);
                job.advise(trials.unwrap_or(min_trials), notify);
            }
            let samples =
                models.samples.as_ref().map(|path| Samples::new(path, job.row_model(0, request.running.level())));
            return Ok((Box::new(job), samples.transpose()?));
        }
    };
    let mut job = game.map_err(JobError::Request)?;
    if let Some(percentiles) = &request.delivery.percentiles {
        job.set_percentiles(percentiles)?;
    }
    Ok((job, None))
}

impl Request {
    fn models(&self) -> Option<&Models> {
        if let Subject::Models(models) = &self.subject { Some(models) } else { None }
    }

    fn model_count(&self) -> usize {
        self.models().map_or(1, |models| models.definitions.len())
    }

    /// Refuses options that cannot go together.
    fn mode(&self) -> JobResult<Mode> {
        let has_rows = !self.sweep.is_empty() || self.model_count() > 1;
        let sensitivity = self.models().filter(|models| models.sensitivity);
        let conflicts = [
            (CONVERGENCE.to_string(), self.convergence),
            (SAMPLES.to_string(), self.models().is_some_and(|models| models.samples.is_some())),
            (DRIVERS.to_string(), self.models().is_some_and(|models| models.drivers.is_some())),
            (SENSITIVITY.to_string(), sensitivity.is_some() && has_rows),
            (SAMPLING.with("sobol"), sensitivity.is_some_and(|models| !models.sampling.is_random())),
        ];
        if let Some((option, _)) = conflicts.iter().find(|(_, is_given)| *is_given) {
            self.check_is_no_study(option)?;
        }
        Ok(match sensitivity {
            _ if has_rows => Mode::Sweep,
            Some(_) => Mode::Sensitivity,
            None if self.convergence => Mode::Convergence,
            None => Mode::Plain,
        })
    }

    /// Refuses a sweep, a comparison or a sensitivity, for the sake of an option that cannot go with one.
    pub fn check_is_no_study(&self, option: &dyn Display) -> JobResult {
        let study = if !self.sweep.is_empty() {
            SWEEP.to_string()
        } else if self.model_count() > 1 {
            "a comparison of several models".into()
        } else if self.models().is_some_and(|models| models.sensitivity) {
            SENSITIVITY.to_string()
        } else {
            return Ok(());
        };
        refuse!("{option} cannot be used with {study}; run them one after the other")
    }
}
