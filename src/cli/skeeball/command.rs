//! Turns the options into settings, and starts a batch or prints a transcript.

use super::options::Options;
use super::transcript;
use crate::cli::count::parse_count;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::Format;
use crate::cli::{console, prompt};
use crate::games::skeeball::{self, Aim, Board, Settings};
use crate::job as batch;
use crate::job::ranks::Runner;
use crate::job::skeeball::board_file;
use crate::job::skeeball::sweep::UNSET;
use crate::job::sweep::GameSweep;
use crate::store::is_same_file;
use std::io::{self, Write};

/// The balls of one arcade game.
const TRANSCRIPT_THROWS: u64 = 9;

pub fn run(args: &Options, runner: &Runner) -> CliResult {
    let settings = settings(args)?;
    if args.transcript {
        let seed = batch::seed(args.batch.seed, args.batch.running.quiet)?;
        return Ok(console::print(|out| {
            transcript::write(&settings, seed, args.throws.unwrap_or(TRANSCRIPT_THROWS), out)
        })?);
    }
    let ask = || match args.batch.reporting.format.unwrap_or_default() {
        Format::Text => ask_count(&mut io::stdout()),
        Format::Json | Format::Csv => ask_count(&mut io::stderr()),
    };
    if args.sweep.is_given() {
        let sweep = GameSweep::new(&settings, args.sweep.grid()?, &args.batch)?;
        return batch::start(runner, &sweep, args.throws, &args.batch, ask, None);
    }
    batch::convergence::start(runner, &settings, args.throws, &args.batch, ask, None)
}

fn settings(args: &Options) -> CliResult<Settings> {
    let mut board = Board::default();
    if let Some(path) = &args.board {
        let outputs = [("--save", &args.batch.saving.save), ("--plot", &args.batch.reporting.plot)];
        if let Some((option, _)) =
            outputs.iter().find(|(_, output)| output.iter().any(|output| is_same_file(output, path)))
        {
            return Err(Failure::Usage(format!("{option}: {} is the board", path.display())));
        }
        board = board_file::read(path)?;
        for index in skeeball::unreachable_hoops(&board) {
            let (path, number, points) = (path.display(), index + 1, board.hoops[index].points);
            let warning = format!(
                "warning: {path}: hoop {number} ({points} points) can never be hit: it lies off the field or under hoops listed before it"
            );
            console::notice(args.batch.running.quiet, warning);
        }
    }
    let aim = match (args.aim, args.spread) {
        _ if args.sweep.is_given() => {
            let ((x, y), spread) = (args.aim.unwrap_or((UNSET.x, UNSET.y)), args.spread.unwrap_or(UNSET.spread));
            // The sweep checks each of its points.
            return Ok(Settings { board, aim: Some(Aim { x, y, spread }), sampling: args.points.sampling });
        }
        (Some((x, y)), Some(spread)) => Some(Aim { x, y, spread }),
        (Some(_), None) => return Err(Failure::Usage("--aim needs --spread <SIGMA>".into())),
        (None, Some(_)) => return Err(Failure::Usage("--spread needs --aim <X,Y>".into())),
        (None, None) => None,
    };
    let settings = Settings { board, aim, sampling: args.points.sampling };
    settings.validate().map_err(|error| Failure::Usage(format!("--{error}")))?;
    if args.aim.is_some_and(|(x, y)| !settings.board.holds(x, y)) {
        let Board { width, height, .. } = settings.board;
        let warning = format!("warning: the aim is off the field, which is {width} wide and {height} high");
        console::notice(args.batch.running.quiet, warning);
    }
    Ok(settings)
}

fn ask_count(out: &mut dyn Write) -> CliResult<u64> {
    prompt::ask(out, "How many throws would you like to simulate? ", parse_count, |out, reason| {
        console::tell(format!("Bad count: {reason}."));
        writeln!(out, "Sorry, try again.")
    })
}
