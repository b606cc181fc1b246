//! The `montecarlo` command line.

mod batch;
mod commands;
mod games;
mod report;
mod terminal;
mod trail;

use batch::options::{Cli, Command};
use clap::Parser;
use std::process::ExitCode;
use terminal::failure::{CliResult, Failure};

fn main() -> ExitCode {
    let result = match Cli::try_parse() {
        Ok(cli) => run(cli.command),
        Err(error) if error.use_stderr() => Err(Failure::Arguments(error)),
        Err(help) => help.print().map_err(Failure::Output),
    };
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> CliResult {
    match command {
        Command::Skeeball(args) => games::skeeball::command::run(&args),
        Command::Darts(args) => games::darts::command::run(&args),
        Command::Trail => trail::run(),
        Command::Resume(args) => commands::resume::run(&args),
        Command::Merge(args) => commands::merge::merge(&args),
        Command::Report(args) => commands::merge::report(&args),
        Command::Completions { shell } => commands::help_files::completions(shell),
        Command::Man => commands::help_files::man_page(),
    }
}
