//! Reads the package's requests, which are JSON. Values that the command line takes as text are read in the same way.

use crate::cli::values;
use crate::games::{darts, skeeball};
use crate::job::{self, Delivery, Dimension, Gaps, JobError, JobResult, Notify, Percentiles, Ready, Running};
use crate::mention::Mention;
use crate::model::{DEFAULT_MAX_STEPS, Definition, Entry, Live, MEANING, Source, Tier};
use crate::random::Sampling;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::path::PathBuf;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    subject: Subject,
    #[serde(default)]
    sweep: Vec<Dimension>,
    options: Options,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Subject {
    Models(Models),
    Skeeball { board: Option<PathBuf>, aim: Option<[f64; 3]>, sampling: Sampling },
    Darts(u64),
    Resume(PathBuf),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Models {
    models: Vec<Model>,
    tier: Tier,
    sampling: Sampling,
    sensitivity: bool,
    drivers: Option<String>,
    fresh_state: bool,
    max_steps: Option<u64>,
}

/// A `file` as the command line takes it, or else the text of a live function.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Model {
    file: Option<PathBuf>,
    text: String,
    function: Option<String>,
    live: Option<Live>,
    settings: Vec<(String, String)>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    n: Option<u64>,
    seed: Option<u64>,
    shard: Option<(u64, u64)>,
    convergence: bool,
    threads: usize,
    precision: Option<String>,
    relative_precision: Option<String>,
    min_trials: Option<u64>,
    time_limit: Option<String>,
    save_every: Option<String>,
    save: Option<PathBuf>,
    overwrite: bool,
    confidence: Option<String>,
    percentiles: Option<Vec<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Merge {
    files: Vec<PathBuf>,
    gaps: Gaps,
    options: Options,
}

pub fn read<T: DeserializeOwned>(text: &str) -> JobResult<T> {
    serde_json::from_str(text).map_err(|cause| JobError::Request(format!("this request cannot be read: {cause}")))
}

fn invalid(option: &'static str, reason: impl std::fmt::Display) -> JobError {
    JobError::Request(format!("{} is not valid: {reason}", Mention(option)))
}

fn parsed<T>(
    option: &'static str,
    text: &Option<String>,
    parse: fn(&str) -> Result<T, String>,
) -> JobResult<Option<T>> {
    text.as_deref().map(parse).transpose().map_err(|reason| invalid(option, reason))
}

impl Options {
    fn running(&self) -> JobResult<Running> {
        let relative = parsed("relative_precision", &self.relative_precision, values::relative_precision)?;
        Ok(Running {
            precision: parsed("precision", &self.precision, values::precision)?.or(relative),
            min_trials: self.min_trials,
            time_limit: parsed("time_limit", &self.time_limit, values::duration)?,
            threads: self.threads,
            save_every: parsed("save_every", &self.save_every, values::duration)?,
            ..Running::default()
        })
    }

    fn delivery(&self) -> JobResult<Delivery> {
        let percentiles = self.percentiles.clone().map(Percentiles::try_from).transpose();
        Ok(Delivery {
            save: self.save.clone(),
            overwrite: self.overwrite,
            confidence: parsed("confidence", &self.confidence, values::confidence)?,
            percentiles: percentiles.map_err(|reason| invalid("quantiles", reason))?,
            ..Delivery::default()
        })
    }
}

impl Request {
    pub fn sampling(&self) -> Sampling {
        if let Subject::Models(models) = &self.subject { models.sampling } else { Sampling::default() }
    }

    pub fn prepare(self, notify: Notify<'_>) -> JobResult<Ready> {
        let Self { subject, sweep, options } = self;
        let (running, delivery) = (options.running()?, options.delivery()?);
        let subject = match subject {
            Subject::Resume(file) => {
                return job::prepare_resume(&job::Resume { file, trials: options.n, running, delivery }, notify);
            }
            Subject::Models(models) => job::Subject::Models(models.read(&delivery)?),
            Subject::Darts(start) => {
                job::Subject::Darts(darts::Settings::new(start).map_err(|it| invalid("start", it))?)
            }
            Subject::Skeeball { board, aim, sampling } => {
                let board = board.map(|path| job::read_board(&path, &delivery, notify)).transpose()?;
                let aim = aim.map(|[x, y, spread]| skeeball::Aim { x, y, spread });
                let settings = skeeball::Settings { board: board.unwrap_or_default(), aim, sampling };
                job::check_aim(&settings, notify)?;
                job::Subject::Skeeball(settings)
            }
        };
        let Options { n: trials, seed, shard, convergence, .. } = options;
        job::prepare(&job::Request { subject, trials, seed, shard, sweep, convergence, running, delivery }, notify)
    }
}

impl Models {
    fn read(self, delivery: &Delivery) -> JobResult<job::Models> {
        let Self { models, tier, sampling, sensitivity, drivers, fresh_state, max_steps } = self;
        let define = |Model { file, text, function, live, settings }| {
            let (source, function) = match file.as_deref().map(job::split_function) {
                Some((path, function)) => (job::read_model(path, delivery, None)?, function.map(Into::into)),
                None => (Source { text, live, ..Source::default() }, function),
            };
            let (entry, max_steps) = (Entry::Function(function), max_steps.unwrap_or(DEFAULT_MAX_STEPS));
            Ok(Definition { source, entry, settings, max_steps, fresh_state, meaning: MEANING })
        };
        let definitions = models.into_iter().map(define).collect::<JobResult<_>>()?;
        Ok(job::Models { definitions, sampling, tier, sensitivity, drivers, ..job::Models::default() })
    }
}

impl Merge {
    pub fn merge(self) -> JobResult<job::Finished> {
        job::merge(&job::Merge { files: self.files, gaps: self.gaps, delivery: self.options.delivery()? })
    }
}
