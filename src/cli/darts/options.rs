//! The options of `montecarlo darts`.

use crate::cli::count::{parse_count, parse_quantity};
use crate::cli::options::{BATCH_ONLY, BatchOptions};
use crate::cli::sweep::SweepOption;
use crate::games::darts::Settings;
use clap::Args;

const PRECISION_HELP: &str = "Run until the interval of the mean has a half-width of at most P throws";
const SWEEP_HELP: &str =
    "Try each of these starts on the same random numbers: start=101,301 or start=10..60 or start=50..500:50";

#[derive(Args)]
#[command(mut_arg("precision", |option| option.help(PRECISION_HELP)))]
#[command(mut_arg("sweep", |option| option.help(SWEEP_HELP).conflicts_with("game")))]
pub struct Options {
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
    #[arg(long, value_name = "S", value_parser = start, allow_negative_numbers = true)]
    pub start: Option<Settings>,

    #[command(flatten)]
    pub sweep: SweepOption,

    /// Only `random` is taken. The option is here so that `sobol` is refused with its reason.
    #[arg(long, value_name = "S", hide = true, value_parser = random_only)]
    sampling: Option<()>,

    #[command(flatten)]
    pub batch: BatchOptions,
}

impl Options {
    pub fn is_batch(&self) -> bool {
        let BatchOptions { running, reporting, .. } = &self.batch;
        !self.transcript
            && (self.games.is_some()
                || reporting.stats
                || self.batch.convergence
                || self.sweep.is_given()
                || running.request().has_own_end()
                || running.min_trials.is_some())
    }
}

fn random_only(text: &str) -> Result<(), &'static str> {
    text.eq_ignore_ascii_case("random").then_some(()).ok_or(
        "darts takes only random sampling. A game's length depends on dozens of throws, with no fixed number of \
         them, and Sobol points help only where a few draws decide the result",
    )
}

fn start(text: &str) -> Result<Settings, String> {
    Ok(Settings::new(parse_quantity(text)?)?)
}
