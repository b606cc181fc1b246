//! A job in a saved run: its name there, and how it is opened.

use super::erased::{AnyModel, AnyTally};
use super::game::GameJob;
use super::model::ModelJob;
use super::roles::{Job, Mode};
use super::{ChartKind, Delivery, JobResult};
use crate::games::{darts, skeeball};
use crate::simd::Level;
use crate::store::{Document, Ownership};
use crate::{FileProblem, Run, RunFile};
use serde_json::Value;
use std::path::Path;

/// Each job's name in saved runs and between MPI ranks, with its subject and its mode.
const SAVED_NAMES: [(&str, &str, Mode); 10] = [
    ("skeeball", "skeeball", Mode::Plain),
    ("skeeball-convergence", "skeeball", Mode::Convergence),
    ("skeeball-sweep", "skeeball", Mode::Sweep),
    ("darts", "darts", Mode::Plain),
    ("darts-convergence", "darts", Mode::Convergence),
    ("darts-sweep", "darts", Mode::Sweep),
    ("model", "model", Mode::Plain),
    ("model-convergence", "model", Mode::Convergence),
    ("model-comparison", "model", Mode::Sweep),
    ("model-sensitivity", "model", Mode::Sensitivity),
];

/// The job with this saved name and these settings.
pub fn restore(name: &str, version: u32, settings: &Value) -> Result<Box<dyn Job>, FileProblem> {
    let Some(&(_, subject, mode)) = SAVED_NAMES.iter().find(|(saved, ..)| *saved == name) else {
        let cause = format!("{name:?} is not a built-in game; open it with the program that saved it");
        return Err(FileProblem::OtherModel(cause));
    };
    if !(1..=if subject == "model" { ModelJob::NEWEST_VERSION } else { 1 }).contains(&version) {
        return Err(FileProblem::Newer(format!("{subject} version {version}")));
    }
    let job = match subject {
        "skeeball" => GameJob::<skeeball::Settings>::restore(mode, settings),
        "darts" => GameJob::<darts::Settings>::restore(mode, settings),
        _ => ModelJob::restore(mode, settings),
    };
    job.map_err(|cause| FileProblem::Damaged(cause.to_string()))
}

/// A saved run whose settings and tallies are known to make sense together.
pub struct Opened {
    pub job: Box<dyn Job>,
    pub model: AnyModel,
    pub run: Run<AnyTally>,
}

impl Opened {
    pub fn new(document: Document, path: &Path, level: Level) -> JobResult<Self> {
        let open = || {
            let job = restore(&document.model.name, document.model.version, &document.settings)?;
            let model = job.model(level).map_err(FileProblem::Damaged)?;
            let run = document.into_run(&|tally| model.read_tally(tally))?;
            let adds_up = run.held().all(|(trials, tally)| model.could_give(tally, trials))
                && (run.trials() > 0 || model.could_give(run.tally(), 0..0));
            if !adds_up || (run.chunk_sizes(), run.sampling()) != (model.chunk_sizes(), model.sampling()) {
                return Err(FileProblem::Damaged("its counts do not add up".into()));
            }
            Ok(Self { job, model, run })
        };
        Ok(open().map_err(|problem| problem.at(path))?)
    }

    /// Opens a file, to be reported as `delivery` asks.
    pub fn read(path: &Path, level: Level, delivery: &Delivery) -> JobResult<Self> {
        let mut opened = Self::new(Document::read(path)?, path, level)?;
        if let Some(percentiles) = &delivery.percentiles {
            opened.job.set_percentiles(percentiles)?;
        }
        if delivery.chart != ChartKind::Auto {
            opened.job.check_chart()?;
        }
        Ok(opened)
    }
}

impl dyn Job {
    /// The name and the version that [`restore`] knows it by.
    pub fn saved_as(&self) -> (&'static str, u32) {
        let subject = self.terms().name;
        let entry = SAVED_NAMES.iter().find(|entry| (entry.1, entry.2) == (subject, self.mode()));
        (entry.map_or(subject, |entry| entry.0), self.version())
    }

    /// The file to save to, if any. Without its ownership, it is taken when it is first saved to.
    pub fn file(&self, delivery: &Delivery, ownership: Option<Ownership>) -> Option<RunFile> {
        let (name, version) = self.saved_as();
        let file = RunFile::new(delivery.save.as_ref()?, name, version).settings(&self.settings());
        Some(ownership.into_iter().fold(file.overwrite(delivery.overwrite), RunFile::owned))
    }

    /// Readies an outdated job for new trials, unless the meaning of this run's has changed.
    pub fn update_meaning(&mut self, run: &Run<AnyTally>) -> JobResult {
        let saved: Vec<_> = run.held().map(|(trials, tally)| (trials, self.bare_tally(tally))).collect();
        self.bring_up_to_date(run.seed(), &saved)
    }
}
