//! The options of `montecarlo skeeball`.

use crate::cli::count::parse_count;
use crate::cli::options::{BATCH_ONLY, BatchOptions};
use crate::cli::sampling::SamplingOption;
use crate::cli::sweep::SweepOption;
use crate::cli::values;
use crate::report::numbers::parse_number;
use clap::Args;
use std::path::PathBuf;

const PRECISION_HELP: &str = "Run until each probability's interval has a half-width of at most P, such as 0.0001 or 0.01%; mean=P targets the mean points";
const SWEEP_HELP: &str =
    "Try each value of spread, aim_x or aim_y on the same throws: 1,2,4 or 10..20 or 1..3:0.5. Twice gives a grid";

#[derive(Args)]
#[command(mut_arg("precision", |option| option.help(PRECISION_HELP)))]
#[command(mut_arg("sweep", |option| option.help(SWEEP_HELP)))]
pub struct Options {
    /// How many balls to throw; a cap with --precision [default: ask, or 9 in a transcript]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true)]
    pub throws: Option<u64>,

    /// Print a line for each throw, then the table
    #[arg(long, conflicts_with_all = BATCH_ONLY)]
    pub transcript: bool,

    /// Use the board in this TOML file
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,

    /// Scatter the throws normally round this point, from the top left corner
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub aim: Option<(f64, f64)>,

    /// The scatter's standard deviation along each axis, in the board's units
    #[arg(long, value_name = "SIGMA", value_parser = values::positive, allow_negative_numbers = true)]
    pub spread: Option<f64>,

    #[command(flatten)]
    pub sweep: SweepOption,

    #[command(flatten)]
    pub points: SamplingOption,

    #[command(flatten)]
    pub batch: BatchOptions,
}

fn point(text: &str) -> Result<(f64, f64), String> {
    match text.trim().trim_start_matches('(').trim_end_matches(')').split(',').collect::<Vec<_>>()[..] {
        [x, y] => Ok((parse_number(x)?, parse_number(y)?)),
        _ => Err("write two numbers with a comma between them and dots for decimals, such as 24,5.5".into()),
    }
}
