//! The options of `montecarlo run` and `montecarlo eval`.

use crate::cli::count::parse_count;
use crate::cli::options::{BATCH_ONLY, BatchOptions, ChartOption};
use crate::cli::sampling::SamplingOption;
use crate::cli::sweep::SweepOption;
use crate::cli::values;
use crate::job::Percentiles;
use crate::model::Tier;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;

const PRECISION_HELP: &str = "Run until each output's mean or probability, or only NAME's, is known to within P";
const MIN_TRIALS_HELP: &str = "Let no precision stop the run before this many trials [default: 65,536]";
const STATS_HELP: &str = "Add the percentiles' intervals, tail means, every value's chance and the speed";

#[derive(Args)]
pub struct RunOptions {
    /// The Python file, and the function in it. Several are compared on the same random numbers [default: `trial`, or the only one that draws, or else the file's own loop]
    #[arg(required = true, value_name = "FILE.py[:FUNCTION]")]
    pub models: Vec<PathBuf>,

    /// Take one pass of the loop on this line as the trial, and report what it collects
    #[arg(long = "loop", value_name = "LINE", value_parser = line, allow_negative_numbers = true)]
    pub own_loop: Option<usize>,

    /// Report only these outputs or variables. With no function or loop, the whole script is one trial
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = name)]
    pub output: Vec<String>,

    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct EvalOptions {
    /// Python, whose last expression is the result
    #[arg(allow_hyphen_values = true)]
    pub code: String,

    /// More code, to compare with the first on the same random numbers
    #[arg(value_name = "MORE", allow_negative_numbers = true)]
    pub more: Vec<String>,

    /// Let the code use this file's functions and values
    #[arg(long, value_name = "FILE.py")]
    pub with: Option<PathBuf>,

    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
#[command(mut_arg("precision", |option| option.help(PRECISION_HELP)))]
#[command(mut_arg("min_trials", |option| option.help(MIN_TRIALS_HELP)))]
#[command(mut_arg("stats", |option| option.help(STATS_HELP)))]
pub struct Options {
    /// How many trials to run; a cap with a precision [default: 1,000,000, or 1 in a transcript]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true)]
    pub trials: Option<u64>,

    /// Give an argument of the function, or a module-level name, this Python value
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,

    #[command(flatten)]
    pub sweep: SweepOption,

    /// Find the share of each output's variance that is due to each input
    #[arg(long)]
    pub sensitivity: bool,

    /// Rank the other outputs by how they go with this one, such as a total's parts
    #[arg(long, value_name = "NAME", value_parser = name, conflicts_with_all = ["transcript", "trial"])]
    pub drivers: Option<String>,

    /// Show what the model prints, and then its outputs, trial by trial
    #[arg(long, conflicts_with_all = BATCH_ONLY, conflicts_with_all = ["quantiles", "samples"])]
    pub transcript: bool,

    /// Replay trial K, from 1, of the batch with this --seed
    #[arg(long, value_name = "K", requires = "seed", value_parser = parse_count, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = BATCH_ONLY, conflicts_with_all = ["trials", "quantiles", "samples"])]
    pub trial: Option<u64>,

    #[command(flatten)]
    pub points: SamplingOption,

    /// The loop passes and calls that one trial may make [default: 100,000,000]
    #[arg(long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true)]
    pub max_steps: Option<u64>,

    /// Start each trial afresh, even where a Python loop would carry a value from one to the next
    #[arg(long)]
    pub fresh_state: bool,

    /// How to run the model, which never changes a result. `vector` refuses what it cannot speed up
    #[arg(long, value_name = "T", ignore_case = true, default_value = "auto")]
    #[arg(value_parser = PossibleValuesParser::new(["auto", "vector", "reference"]).map(tier))]
    pub tier: Tier,

    #[command(flatten)]
    pub batch: BatchOptions,

    #[command(flatten)]
    pub chart: ChartOption,

    /// The percentiles to report [default: 1,5,10,25,50,75,90,95,99]
    #[arg(long, value_name = "P,P", value_parser = values::percentiles, allow_hyphen_values = true)]
    #[arg(help_heading = "Reporting")]
    pub quantiles: Option<Percentiles>,

    /// Also write each trial's outputs to this file
    #[arg(long, value_name = "FILE.csv", help_heading = "Reporting")]
    pub samples: Option<PathBuf>,
}

impl Options {
    pub fn is_transcript(&self) -> bool {
        self.transcript || self.trial.is_some()
    }
}

fn name(text: &str) -> Result<String, &'static str> {
    Some(text.trim()).filter(|name| !name.is_empty()).map(Into::into).ok_or("a name is missing")
}

fn line(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().ok().filter(|&line| line > 0).ok_or("give the number of the line that the loop starts on")
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (left, value) = text.split_once('=').ok_or("write NAME=VALUE with no spaces, such as people=30")?;
    if value.trim().is_empty() {
        return Err("a value must come after the =");
    }
    Ok((name(left)?, value.trim().into()))
}

fn tier(name: String) -> Tier {
    match name.to_lowercase().as_str() {
        "vector" => Tier::Vector,
        "reference" => Tier::Reference,
        _ => Tier::Auto,
    }
}
