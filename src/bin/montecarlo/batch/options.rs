//! The commands and their options. Help, completions and the man page all come from here.

use super::values::{self, Precision};
use crate::batch::game::Game;
use crate::terminal::count::parse_count;
use crate::terminal::failure::{CliResult, Failure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use montecarlo::Confidence;
use montecarlo::internal::{Level, darts, default_threads};
use std::path::PathBuf;
use std::time::Duration;

/// The options that only a batch takes.
const BATCH_ONLY: [&str; 13] = [
    "threads",
    "simd",
    "mpi",
    "precision",
    "time_limit",
    "save_every",
    "save",
    "force",
    "stats",
    "confidence",
    "format",
    "plot",
    "shard",
];

/// A fast Monte Carlo engine: one seed gives one answer on any threads, CPU or cluster
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  montecarlo skeeball -n 1000000000 --threads 16
  montecarlo darts --games 100000 --stats
  montecarlo darts --transcript
  montecarlo trail

Counts can be typed as 5000000, 5,000,000, 5e6 or 5M.
Exit codes: 0 done; 1 a file, input or precision failed; 2 bad usage; 130 SIGINT; 143 SIGTERM."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Throw balls at a board of hoops and count where they land
    #[command(after_help = "\
Examples:
  montecarlo skeeball -n 1000000000 --threads 16
  montecarlo skeeball --precision 0.01% --stats
  montecarlo skeeball --transcript -n 9 --seed 7
  montecarlo skeeball -n 10M --aim 24,5 --spread 6 --plot throws.svg
  montecarlo skeeball -n 1e13 --save run.json")]
    Skeeball(Skeeball),

    /// Play a game of 301 darts, or a batch of them
    #[command(after_help = "\
Examples:
  montecarlo darts --transcript
  montecarlo darts --games 100000 --stats
  montecarlo darts --transcript --seed 7 --game 4242
  montecarlo darts --start 501 --precision 0.01 --format json")]
    Darts(Darts),

    /// Choose a profession, name a party and buy supplies for a journey
    #[command(after_help = "\
Examples:
  montecarlo trail
  montecarlo trail < answers.txt")]
    Trail,

    /// Carry a saved run on, and save it to the same file
    #[command(after_help = "\
Examples:
  montecarlo resume run.json
  montecarlo resume run.json -n 2e13 --time-limit 2h")]
    Resume(Resume),

    /// Report the shards of a run as that run
    #[command(after_help = "\
Examples:
  montecarlo merge shard-*.json --stats --save whole.json")]
    Merge(Merge),

    /// Show one saved run or shard again; with more files it is `merge`
    #[command(after_help = "\
Examples:
  montecarlo report run.json --stats --plot run.svg")]
    Report(Merge),

    /// Print a completion script for a shell
    #[command(after_help = "\
Examples:
  montecarlo completions bash > ~/.local/share/bash-completion/completions/montecarlo")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },

    /// Print the manual page
    #[command(after_help = "\
Examples:
  montecarlo man | man -l -")]
    Man,
}

#[derive(Args)]
pub struct Skeeball {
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
    #[arg(long, value_name = "X,Y", requires = "spread", value_parser = values::point, allow_hyphen_values = true)]
    pub aim: Option<(f64, f64)>,

    /// The scatter's standard deviation along each axis, in the board's units
    #[arg(long, value_name = "SIGMA", requires = "aim", value_parser = values::positive, allow_negative_numbers = true)]
    pub spread: Option<f64>,

    #[command(flatten)]
    pub batch: Batch,
}

#[derive(Args)]
pub struct Darts {
    /// How many games to play; a cap with --precision [default: 1, or 100,000 with --stats]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true)]
    pub games: Option<u64>,

    /// Print a line for each throw. This is the default without a count
    #[arg(long, conflicts_with_all = BATCH_ONLY)]
    pub transcript: bool,

    /// Replay game K, from 1, of the batch with this --seed
    #[arg(long, value_name = "K", requires = "seed", conflicts_with = "games", conflicts_with_all = BATCH_ONLY)]
    #[arg(value_parser = parse_count, allow_negative_numbers = true)]
    pub game: Option<u64>,

    /// The initial score, 1 to 50,000 [default: 301]
    #[arg(long, value_name = "S", value_parser = values::start, allow_negative_numbers = true)]
    pub start: Option<darts::Settings>,

    #[command(flatten)]
    pub batch: Batch,
}

#[derive(Args)]
pub struct Resume {
    /// The saved run
    pub file: PathBuf,

    /// Extend the run to this count, or raise its cap
    #[arg(short = 'n', long, visible_aliases = ["throws", "games"], value_name = "N")]
    #[arg(value_parser = parse_count, allow_hyphen_values = true)]
    pub trials: Option<u64>,

    #[command(flatten)]
    pub running: Running,

    #[command(flatten)]
    pub saving: Saving,

    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
pub struct Merge {
    /// The shards, in any order, or one saved run
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Report what there is, even if shards are missing or unfinished
    #[arg(long)]
    pub allow_partial: bool,

    /// Show no notices
    #[arg(short, long)]
    pub quiet: bool,

    #[command(flatten)]
    pub saving: Saving,

    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
pub struct Batch {
    /// Fix the result: any whole number below 2^64 [default: drawn, and printed on stderr]
    #[arg(long, value_name = "S", value_parser = values::seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// Run part I, from 0, of N. Needs --seed, a count and --save
    #[arg(long, value_name = "I/N", value_parser = values::shard, allow_hyphen_values = true, help_heading = "Running")]
    #[arg(requires_all = ["seed", "save"], conflicts_with_all = ["precision", "mpi"])]
    pub shard: Option<(u64, u64)>,

    #[command(flatten)]
    pub running: Running,

    #[command(flatten)]
    pub saving: Saving,

    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Run until the interval's half-width is at most P: on each probability for skee-ball
    /// (0.0001 or 0.01%), on the mean throws for darts
    #[arg(long, value_name = "P", value_parser = values::precision, allow_negative_numbers = true)]
    precision: Option<Precision>,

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
pub struct Saving {
    /// Keep the run in this file, for `resume`, `merge` and `report`
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,

    /// Let --save overwrite a file
    #[arg(long, requires = "save")]
    pub force: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Reporting")]
pub struct Reporting {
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

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

impl Running {
    pub fn threads(&self) -> usize {
        self.threads.filter(|&threads| threads > 0).unwrap_or_else(default_threads)
    }

    pub fn level(&self) -> Level {
        self.simd.unwrap_or_else(Level::best)
    }

    pub fn precision<G: Game>(&self) -> CliResult<Option<f64>> {
        let refusal = match self.precision {
            Some(Precision { is_percentage: true, .. }) if !G::ESTIMATES_PROBABILITIES => {
                "is in throws, not a percentage"
            }
            Some(Precision { half_width: 1.0.., .. }) if G::ESTIMATES_PROBABILITIES => {
                "is on a probability, so it is below 1, as in 0.0001 or 0.01%"
            }
            precision => return Ok(precision.map(|precision| precision.half_width)),
        };
        Err(Failure::Usage(format!("--precision for {} {refusal}", G::NAME)))
    }
}

impl Darts {
    pub fn is_batch(&self) -> bool {
        let Batch { running, reporting, .. } = &self.batch;
        !self.transcript
            && (self.games.is_some() || reporting.stats || running.precision.is_some() || running.time_limit.is_some())
    }

    /// The first option that was given but only applies to a batch.
    pub fn batch_option(&self) -> Option<&'static str> {
        let Batch { running, saving, reporting, shard, .. } = &self.batch;
        let options = [
            ("--shard", shard.is_some()),
            ("--threads", running.threads.is_some()),
            ("--simd", running.simd.is_some()),
            ("--mpi", running.mpi),
            ("--save-every", running.save_every.is_some()),
            ("--save", saving.save.is_some()),
            ("--confidence", reporting.confidence.is_some()),
            ("--format", reporting.format.is_some()),
            ("--plot", reporting.plot.is_some()),
        ];
        options.into_iter().find_map(|(name, given)| given.then_some(name))
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_definitions_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
