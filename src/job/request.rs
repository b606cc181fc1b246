//! What a front end asks for, as plain data, and what it is told on the way.

use crate::Confidence;
use crate::engine::default_threads;
use crate::games::{darts, skeeball};
use crate::mention::{Mention, PRECISION, RELATIVE_PRECISION};
use crate::model::{Definition, Tier};
use crate::random::Sampling;
use crate::report::ChartKind;
use crate::report::study::grid::Dimension;
use crate::simd::Level;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

/// A new run.
#[derive(Clone)]
pub struct Request {
    /// What to simulate.
    pub subject: Subject,
    /// The count, or the cap with a precision. Darts and models have a default.
    pub trials: Option<u64>,
    /// Without one, it is drawn.
    pub seed: Option<u64>,
    /// The index of the part to run, and the number of parts.
    pub shard: Option<(u64, u64)>,
    /// Every combination of these values gets a row.
    pub sweep: Vec<Dimension>,
    /// Whether to keep the estimates at doubling counts.
    pub convergence: bool,
    /// How to run the trials.
    pub running: Running,
    /// What to make of the result.
    pub delivery: Delivery,
}

/// What is simulated.
#[derive(Clone)]
pub enum Subject {
    /// In a sweep, the parts of the aim that are not given are those of [`UNSET_AIM`](super::UNSET_AIM).
    Skeeball(skeeball::Settings),
    /// Games of darts.
    Darts(darts::Settings),
    /// The user's own.
    Models(Models),
}

/// Models in Python, with the options that only they take.
#[derive(Clone, Default)]
pub struct Models {
    /// Several are compared.
    pub definitions: Vec<Definition>,
    /// Where the random numbers come from.
    pub sampling: Sampling,
    /// The way to run them.
    pub tier: Tier,
    /// Whether to find the share of each output's variance that is due to each input.
    pub sensitivity: bool,
    /// The output to rank the others against.
    pub drivers: Option<String>,
    /// A file for each trial's outputs.
    pub samples: Option<PathBuf>,
}

/// More trials for a saved run.
#[derive(Clone, Default)]
pub struct Resume {
    /// The saved run, which is also saved to unless the delivery names another file.
    pub file: PathBuf,
    /// A higher count or cap.
    pub trials: Option<u64>,
    /// How to run the trials.
    pub running: Running,
    /// What to make of the result.
    pub delivery: Delivery,
}

/// Saved runs to report as one.
#[derive(Clone)]
pub struct Merge {
    /// The shards, in any order, or one saved run.
    pub files: Vec<PathBuf>,
    /// What to do if trials are missing.
    pub gaps: Gaps,
    /// What to make of the result.
    pub delivery: Delivery,
}

/// What a merge does about shards that are missing or unfinished.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Gaps {
    /// It fails, and names them.
    Refuse,
    /// It gives what there is, as part of the whole run.
    Allow,
    /// As `Allow`, but a single shard stays a shard.
    KeepShard,
}

/// When to stop, and what to run on.
#[derive(Clone, Default)]
pub struct Running {
    /// Stop once the intervals are this narrow.
    pub precision: Option<PrecisionRequest>,
    /// No precision stops the run sooner.
    pub min_trials: Option<u64>,
    /// Stop after this long.
    pub time_limit: Option<Duration>,
    /// 0 stands for the CPUs that the process may use.
    pub threads: usize,
    /// The default is the best that the CPU has.
    pub simd: Option<Level>,
    /// How often to save while running.
    pub save_every: Option<Duration>,
}

/// What the report is to hold, and the files to write.
#[derive(Clone, Default)]
pub struct Delivery {
    /// Where to keep the run.
    pub save: Option<PathBuf>,
    /// Whether `save` may replace a file.
    pub overwrite: bool,
    /// Where to write the picture.
    pub plot: Option<PathBuf>,
    /// How it shows a model's numbers.
    pub chart: ChartKind,
    /// The intervals' level. The default is 95%, or the saved run's.
    pub confidence: Option<Confidence>,
    /// Those to report of a model.
    pub percentiles: Option<Percentiles>,
    /// Whether only the text without stats is wanted. A game's exact answer takes time, and is then left out.
    pub is_brief: bool,
}

/// A precision as the user wrote it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PrecisionRequest {
    /// The one estimate that it applies to.
    pub name: Option<String>,
    /// The widest half of an interval that will do.
    pub half_width: f64,
    /// Whether it was written with a % sign, which does not suit every estimate.
    pub is_percentage: bool,
    /// Whether the half-width is a share of the estimate.
    pub is_relative: bool,
}

/// Percentiles to report: ascending, and each from 0 to 100.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Percentiles(Vec<f64>);

/// Something that the user should know, though the job goes on.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// The result may not be what was meant.
    Warning(String),
    /// The same, with the model that was probably meant.
    Suggestion(String, Box<Definition>),
    /// How the request was understood.
    Note(String),
}

/// The hook for notices.
pub type Notify<'a> = &'a dyn Fn(Notice);

impl Request {
    /// A plain run, with every default.
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            trials: None,
            seed: None,
            shard: None,
            sweep: Vec::new(),
            convergence: false,
            running: Running::default(),
            delivery: Delivery::default(),
        }
    }
}

impl Running {
    /// Whether something other than a count will end the run.
    pub(crate) fn has_own_end(&self) -> bool {
        self.precision.is_some() || self.time_limit.is_some()
    }

    pub(crate) fn threads(&self) -> usize {
        if self.threads > 0 { self.threads } else { default_threads() }
    }

    pub(super) fn level(&self) -> Level {
        self.simd.unwrap_or_else(Level::best)
    }
}

impl PrecisionRequest {
    /// The option that asked for it.
    pub(super) fn option(&self) -> Mention {
        if self.is_relative { RELATIVE_PRECISION } else { PRECISION }
    }
}

impl Percentiles {
    pub(super) fn percents(&self) -> &[f64] {
        &self.0
    }
}

impl TryFrom<Vec<f64>> for Percentiles {
    type Error = &'static str;

    fn try_from(mut percents: Vec<f64>) -> Result<Self, Self::Error> {
        percents.sort_by(f64::total_cmp);
        percents.dedup();
        if !percents.iter().all(|percent| (0.0..=100.0).contains(percent)) {
            return Err("a percentile is from 0 to 100");
        }
        (percents.len() <= 1_000).then_some(Self(percents)).ok_or("there can be at most 1,000 percentiles")
    }
}
