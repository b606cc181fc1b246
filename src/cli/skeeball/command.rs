//! Turns the options into settings, and starts a batch or prints a transcript.

use super::options::Options;
use super::transcript;
use crate::cli::count::parse_count;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::{BatchOptions, Format};
use crate::cli::{batch, console, prompt};
use crate::games::skeeball::{Aim, Board, Settings};
use crate::job::{self, JobError, Subject, UNSET_AIM, Workers};
use std::io::{self, Write};

/// The balls of one arcade game.
const TRANSCRIPT_THROWS: u64 = 9;

pub fn run(args: &Options, workers: &Workers) -> CliResult {
    let settings = settings(args)?;
    if args.transcript {
        let seed = batch::seed(&args.batch)?;
        let throws = args.throws.unwrap_or(TRANSCRIPT_THROWS);
        return Ok(console::print(|out| transcript::write(&settings, seed, throws, out))?);
    }
    let BatchOptions { running, reporting, .. } = &args.batch;
    let mut request = args.batch.request(Subject::Skeeball(settings), args.throws, &args.sweep);
    match job::prepare(&request, &running.notifier()) {
        Err(JobError::NoCount) => {
            request.trials = Some(match reporting.format.unwrap_or_default() {
                Format::Text => ask_count(&mut io::stdout())?,
                Format::Json | Format::Csv => ask_count(&mut io::stderr())?,
            });
            batch::start(&request, &args.batch, workers)
        }
        ready => batch::run(ready?, running, reporting, workers),
    }
}

fn settings(args: &Options) -> CliResult<Settings> {
    let notify = &args.batch.running.notifier();
    let board = match &args.board {
        Some(path) => job::read_board(path, &args.batch.delivery(), notify)?,
        None => Board::default(),
    };
    let aim = match (args.aim, args.spread) {
        _ if args.sweep.is_given() => {
            let (x, y) = args.aim.unwrap_or((UNSET_AIM.x, UNSET_AIM.y));
            let spread = args.spread.unwrap_or(UNSET_AIM.spread);
            // The sweep checks each of its points.
            return Ok(Settings { board, aim: Some(Aim { x, y, spread }), sampling: args.points.sampling });
        }
        (Some((x, y)), Some(spread)) => Some(Aim { x, y, spread }),
        (Some(_), None) => return Err(Failure::Usage("--aim needs --spread <SIGMA>".into())),
        (None, Some(_)) => return Err(Failure::Usage("--spread needs --aim <X,Y>".into())),
        (None, None) => None,
    };
    let settings = Settings { board, aim, sampling: args.points.sampling };
    job::check_aim(&settings, notify)?;
    Ok(settings)
}

fn ask_count(out: &mut dyn Write) -> CliResult<u64> {
    prompt::ask(out, "How many throws would you like to simulate? ", parse_count, |out, reason| {
        console::tell(format!("Bad count: {reason}."));
        writeln!(out, "Sorry, try again.")
    })
}
