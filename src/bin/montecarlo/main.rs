//! The `montecarlo` command line.

mod args;
mod batch;
mod board_file;
mod commands;
mod console;
mod failure;
mod game;
mod progress;
mod prompt;
mod ranks;
mod report;
mod saved;
mod signals;
mod trail;

use args::{Cli, Command};
use clap::Parser;
use failure::{Failure, Outcome};
use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(cli) => run(cli.command),
        Err(error) if error.use_stderr() => Err(Failure::Arguments(error)),
        Err(help) => help.print().map_err(Failure::Output),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Skeeball(args) => commands::skeeball::run(&args),
        Command::Darts(args) => commands::darts::run(&args),
        Command::Trail => trail::run(),
        Command::Resume(args) => commands::resume::run(&args),
        Command::Merge(args) => commands::merge::merge(&args),
        Command::Report(args) => commands::merge::report(&args),
        Command::Completions { shell } => commands::help_files::completions(shell),
        Command::Man => commands::help_files::man_page(),
    }
}
