//! The options that all batches share.

use super::count::parse_count;
use super::sweep::SweepOption;
use super::{console, values};
use crate::Confidence;
use crate::job::{self, ChartKind, Delivery, Notice, Percentiles, PrecisionRequest, Request, Subject};
use crate::simd::Level;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, ValueEnum};
use std::path::PathBuf;
use std::time::Duration;

/// The options that only a batch takes.
pub const BATCH_ONLY: [&str; 16] = [
    "shard",
    "convergence",
    "threads",
    "simd",
    "mpi",
    "precision",
    "relative_precision",
    "min_trials",
    "time_limit",
    "save_every",
    "save",
    "force",
    "stats",
    "confidence",
    "format",
    "plot",
];

#[derive(Args)]
pub struct BatchOptions {
    /// Fix the result: any whole number below 2^64 [default: drawn, and printed on stderr]
    #[arg(long, value_name = "S", value_parser = values::seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// Also show the estimates and their intervals at doubling counts
    #[arg(long)]
    pub convergence: bool,

    /// Run part I, from 0, of N. Needs --seed, a count and --save
    #[arg(long, value_name = "I/N", value_parser = values::shard, allow_hyphen_values = true, help_heading = "Running")]
    #[arg(requires_all = ["seed", "save"], conflicts_with_all = ["precision", "relative_precision", "mpi"])]
    pub shard: Option<(u64, u64)>,

    #[command(flatten)]
    pub running: RunningOptions,

    #[command(flatten)]
    pub saving: SavingOptions,

    #[command(flatten)]
    pub reporting: ReportingOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunningOptions {
    /// Run until the interval's half-width is at most P, on what the game estimates or only on NAME
    #[arg(long, value_name = "[NAME=]P", value_parser = values::precision, allow_negative_numbers = true)]
    precision: Option<PrecisionRequest>,

    /// As --precision, with the half-width as a share of the estimate, such as 1%
    #[arg(long, value_name = "[NAME=]P", value_parser = values::relative_precision, allow_negative_numbers = true)]
    #[arg(conflicts_with = "precision")]
    relative_precision: Option<PrecisionRequest>,

    /// Let no precision stop the run before this many trials
    #[arg(long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true)]
    pub min_trials: Option<u64>,

    /// Stop after this long, such as 30s, 5m or 2h, and report what was counted
    #[arg(long, value_name = "D", value_parser = values::duration, allow_hyphen_values = true)]
    pub time_limit: Option<Duration>,

    /// Threads, at most 256 [default and 0: the CPUs that this process may use]
    #[arg(long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// The vector instructions to use [default: auto]
    #[arg(long, value_name = "LEVEL")]
    #[arg(value_parser = PossibleValuesParser::new(["auto", "avx512", "avx2", "neon", "baseline"]).try_map(|name| Level::named(&name)))]
    simd: Option<Level>,

    /// Spread the run over the ranks of an MPI job (needs the cargo feature `mpi`)
    #[arg(long)]
    pub mpi: bool,

    /// Show no progress bar and no notices
    #[arg(short, long)]
    pub quiet: bool,

    /// How often to save while running [default: 10s]
    #[arg(long, value_name = "D", value_parser = values::duration, allow_hyphen_values = true, help_heading = "Saving")]
    pub save_every: Option<Duration>,
}

#[derive(Args)]
#[command(next_help_heading = "Saving")]
pub struct SavingOptions {
    /// Keep the run in this file, for `resume`, `merge` and `report`
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,

    /// Let --save overwrite a file
    #[arg(long, requires = "save")]
    pub force: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Reporting")]
pub struct ReportingOptions {
    /// Add intervals, and the exact answer beside each estimate
    #[arg(long)]
    pub stats: bool,

    /// The intervals' level: 0.95, 95% or 95 [default: 0.95, or the saved run's]
    #[arg(long, value_name = "C", value_parser = values::confidence, allow_negative_numbers = true)]
    pub confidence: Option<Confidence>,

    /// How to print the result [default: text]
    #[arg(long, value_name = "F", ignore_case = true)]
    pub format: Option<Format>,

    /// Draw the result
    #[arg(long, value_name = "FILE.svg", value_parser = values::svg_path)]
    pub plot: Option<PathBuf>,
}

/// It stands apart from [`ReportingOptions`] because only models take it.
#[derive(Args)]
#[command(next_help_heading = "Reporting")]
pub struct ChartOption {
    /// How --plot shows a model's numbers. `exceedance` is the chance of more than each amount. A study overlays its rows
    #[arg(long, value_name = "KIND", ignore_case = true, default_value = "auto", requires = "plot")]
    #[arg(value_parser = PossibleValuesParser::new(["auto", "histogram", "cumulative", "exceedance"]).map(chart_kind))]
    pub chart: ChartKind,
}

fn chart_kind(name: String) -> ChartKind {
    match name.to_lowercase().as_str() {
        "histogram" => ChartKind::Histogram,
        "cumulative" => ChartKind::Cumulative,
        "exceedance" => ChartKind::Exceedance,
        _ => ChartKind::Auto,
    }
}

/// For a saved run. It stands apart from [`ReportingOptions`] because only models take these.
#[derive(Args)]
#[command(next_help_heading = "Reporting")]
pub struct SavedModelOptions {
    /// The percentiles to report of a model, such as 10,50,90 [default: the saved run's]
    #[arg(long, value_name = "P,P", value_parser = values::percentiles, allow_hyphen_values = true)]
    pub quantiles: Option<Percentiles>,

    #[command(flatten)]
    pub chart: ChartOption,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

impl BatchOptions {
    pub fn request(&self, subject: Subject, trials: Option<u64>, sweep: &SweepOption) -> Request {
        Request {
            subject,
            trials,
            seed: self.seed,
            shard: self.shard,
            sweep: sweep.sweep.clone(),
            convergence: self.convergence,
            running: self.running.request(),
            delivery: self.delivery(),
        }
    }

    pub fn delivery(&self) -> Delivery {
        self.reporting.delivery(&self.saving, None)
    }
}

impl RunningOptions {
    pub fn request(&self) -> job::Running {
        job::Running {
            precision: self.precision.clone().or_else(|| self.relative_precision.clone()),
            min_trials: self.min_trials,
            time_limit: self.time_limit,
            threads: self.threads.unwrap_or(0),
            simd: self.simd,
            save_every: self.save_every,
        }
    }

    /// Writes a job's notices to stderr, unless `--quiet` silences them.
    pub fn notifier(&self) -> impl Fn(Notice) {
        |notice| match notice {
            Notice::Warning(message) => console::notice(self.quiet, format!("warning: {message}")),
            Notice::Suggestion(message, meant) => {
                let command = super::model::advice::command(&meant);
                console::notice(self.quiet, format!("warning: {message}\nhelp: you may have meant\n  {command}"));
            }
            Notice::Note(message) => console::notice(self.quiet, message),
        }
    }
}

impl ReportingOptions {
    pub fn delivery(&self, saving: &SavingOptions, model: Option<&SavedModelOptions>) -> Delivery {
        Delivery {
            save: saving.save.clone(),
            overwrite: saving.force,
            plot: self.plot.clone(),
            confidence: self.confidence,
            chart: model.map_or(ChartKind::Auto, |model| model.chart.chart),
            percentiles: model.and_then(|model| model.quantiles.clone()),
            is_brief: !self.stats && self.format.unwrap_or_default() == Format::Text,
        }
    }
}

/// The first option in `matches` that only a batch takes, as it is typed.
pub fn first_batch_option(matches: &ArgMatches) -> Option<String> {
    let given = BATCH_ONLY.iter().find(|id| matches.value_source(id) == Some(ValueSource::CommandLine))?;
    Some(console::flag(given, None))
}
