//! Starts a batch, or prints transcripts.

use super::options::Options;
use super::transcript;
use crate::cli::console;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::first_batch_option;
use crate::games::darts;
use crate::job as batch;
use crate::job::ranks::Runner;
use crate::job::sweep::GameSweep;
use clap::ArgMatches;
use std::io::Write;

const DEFAULT_BATCH: u64 = 100_000;

pub fn run_batch(args: &Options, runner: &Runner) -> CliResult {
    let (settings, default) = (args.start.unwrap_or_default(), || Ok(DEFAULT_BATCH));
    if args.sweep.is_given() {
        let sweep = GameSweep::new(&settings, args.sweep.grid()?, &args.batch)?;
        return batch::start(runner, &sweep, args.games, &args.batch, default, None);
    }
    batch::convergence::start(runner, &settings, args.games, &args.batch, default, None)
}

/// `given` tells which options were typed.
pub fn print_transcripts(args: &Options, given: &ArgMatches) -> CliResult {
    if let Some(option) = first_batch_option(given) {
        return Err(Failure::Usage(format!(
            "{option} applies to a batch, not to a transcript; add a count with --games"
        )));
    }
    let settings = args.start.unwrap_or_default();
    let seed = batch::seed(args.batch.seed, args.batch.running.quiet)?;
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
