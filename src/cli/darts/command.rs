//! Starts a batch, or prints transcripts.

use super::options::Options;
use super::transcript;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::first_batch_option;
use crate::cli::{batch, console};
use crate::games::darts::{self, Settings};
use crate::job::{Subject, Workers};
use clap::ArgMatches;
use std::io::Write;

pub fn run_batch(args: &Options, workers: &Workers) -> CliResult {
    let request = args.batch.request(Subject::Darts(args.start.unwrap_or_default()), args.games, &args.sweep);
    batch::start(&request, &args.batch, workers)
}

pub fn replay_command(settings: Settings, seed: u64, game: u64) -> String {
    let start = if settings == Settings::default() { String::new() } else { format!(" --start {}", settings.start()) };
    format!("montecarlo darts --transcript --seed {seed} --game {game}{start}")
}

/// `given` tells which options were typed.
pub fn print_transcripts(args: &Options, given: &ArgMatches) -> CliResult {
    if let Some(option) = first_batch_option(given) {
        return Err(Failure::Usage(format!(
            "{option} applies to a batch, not to a transcript; add a count with --games"
        )));
    }
    let settings = args.start.unwrap_or_default();
    let seed = batch::seed(&args.batch)?;
    let first = args.game.unwrap_or(1);
    console::print(|out| {
        for (index, darts) in darts::games(settings, seed, first..first + args.games.unwrap_or(1)).enumerate() {
            if index > 0 {
                out.write_all(b"\n")?;
            }
            transcript::write(settings.start(), &darts, out)?;
        }
        Ok(())
    })?;
    Ok(())
}
