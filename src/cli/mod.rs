//! The list of commands. Help, completions and the man page all come from it.

mod batch;
mod console;
mod count;
mod darts;
mod failure;
mod help_files;
mod merge;
mod model;
mod options;
mod progress;
mod prompt;
mod ranks;
mod resume;
mod sampling;
mod signals;
mod skeeball;
mod sweep;
mod trail;
pub(crate) mod values;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use failure::{CliResult, Failure};
use ranks::on_rank_zero;
use std::ffi::OsString;
use std::process::ExitCode;

/// A fast Monte Carlo engine: one seed gives one answer on any threads, CPU or cluster
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  montecarlo example birthday > birthday.py
  montecarlo run birthday.py --set people=30
  montecarlo eval 'sum(dice(3, 6))'
  montecarlo skeeball -n 1000000000 --threads 16
  montecarlo darts --games 100000 --stats
  montecarlo darts --transcript
  montecarlo trail

Counts can be typed as 5000000, 5,000,000, 5e6 or 5M.
Exit codes: 0 done; 1 a file, model, input or precision failed; 2 bad usage; 128 + N signal N."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a Python function that plays one trial, and report what it returns
    #[command(after_help = "\
A model is an ordinary Python function. It may return a boolean, a number or a string, or a tuple or
dict of those. None leaves the trial out. No Python installation is needed.

Examples:
  montecarlo run birthday.py -n 1e7 --set people=30
  montecarlo run script.py:simulate_game --set money=10 --plot result.svg
  montecarlo run homework.py --output throws --transcript
  montecarlo run cost.py --relative-precision total=0.01% --quantiles 10,50,90
  montecarlo run birthday.py --sweep people=2..60 --plot curve.svg
  montecarlo run monty.py:stay monty.py:switch
  montecarlo run cost.py --sensitivity --plot tornado.svg")]
    Run(model::options::RunOptions),

    /// Run a line of Python as one trial, and report its value
    #[command(after_help = "\
The code can use `random` and `math` and their functions, and the helpers dice, normal, lognormal,
pert, triangle and correlated.

Examples:
  montecarlo eval 'sum(sorted(dice(4, 6))[1:])'
  montecarlo eval 'normal(4, 1) < normal(2, 1)' --precision 0.01%
  montecarlo eval 'sum(dice(2, 6))' 'sum(dice(1, 12))' --plot dice.svg --chart histogram
  montecarlo eval 'stay() or stay()' --with monty.py")]
    Eval(model::options::EvalOptions),

    /// List the models that come with the program, or print one
    #[command(after_help = "\
Examples:
  montecarlo example
  montecarlo example birthday > birthday.py")]
    Example {
        /// The model to print
        name: Option<String>,
    },

    /// Throw balls at a board of hoops and count where they land
    #[command(after_help = "\
Examples:
  montecarlo skeeball -n 1000000000 --threads 16
  montecarlo skeeball --precision 0.01% --stats
  montecarlo skeeball --transcript -n 9 --seed 7
  montecarlo skeeball -n 10M --aim 24,5 --spread 6 --plot throws.svg
  montecarlo skeeball -n 1e13 --save run.json")]
    Skeeball(skeeball::Options),

    /// Play a game of 301 darts, or a batch of them
    #[command(after_help = "\
A dart scores a whole number from 0 to 20, all equally likely; there is no aim, and no doubles or
trebles. It comes off the score unless it is more than the score. The game ends at exactly 0.

Examples:
  montecarlo darts --transcript
  montecarlo darts --games 100000 --stats
  montecarlo darts --transcript --seed 7 --game 4242
  montecarlo darts --start 501 --precision 0.01 --format json")]
    Darts(darts::Options),

    /// Choose a profession, name a party and buy supplies for a journey
    #[command(after_help = "\
This is the opening of a text adventure in the style of The Oregon Trail. It asks for a profession,
four companions and five supplies, then prints the receipt and ends. Nothing in it is random.

Examples:
  montecarlo trail
  montecarlo trail < answers.txt")]
    Trail,

    /// Carry a saved run on, and save it to the same file
    #[command(after_help = "\
Examples:
  montecarlo resume run.json
  montecarlo resume run.json -n 2e13 --time-limit 2h")]
    Resume(resume::ResumeOptions),

    /// Report the shards of a run as that run
    #[command(after_help = "\
Examples:
  montecarlo merge shard-*.json --stats --save whole.json")]
    Merge(merge::MergeOptions),

    /// Show one saved run or shard again; with more files it is `merge`
    #[command(after_help = "\
Examples:
  montecarlo report run.json --stats --plot run.svg")]
    Report(merge::MergeOptions),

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

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // `wild` expands `shard-*.json` on Windows, whose shells leave that to the program.
    ExitCode::from(exit_code_of(wild::args_os().collect()))
}

/// Runs the command that these arguments name, of which the first is the program.
pub(crate) fn exit_code_of(arguments: Vec<OsString>) -> u8 {
    run(arguments).map_or_else(Failure::report, |()| 0)
}

fn run(arguments: Vec<OsString>) -> CliResult {
    signals::survive_file_size_limit();
    let matches = match Cli::command().try_get_matches_from(arguments) {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => return Err(Failure::Arguments(error)),
        Err(help) => return Ok(help.print()?),
    };
    let given = matches.subcommand().map_or(&matches, |(_, given)| given);
    match Cli::from_arg_matches(&matches).map_err(Failure::Arguments)?.command {
        Command::Run(args) => on_rank_zero(&args.options.batch.running, |workers| model::run(&args, workers)),
        Command::Eval(args) => on_rank_zero(&args.options.batch.running, |workers| model::eval(&args, workers)),
        Command::Example { name } => model::example::print(name.as_deref()),
        Command::Skeeball(args) => on_rank_zero(&args.batch.running, |workers| skeeball::run(&args, workers)),
        Command::Darts(args) if args.is_batch() => {
            on_rank_zero(&args.batch.running, |workers| darts::run_batch(&args, workers))
        }
        Command::Darts(args) => darts::print_transcripts(&args, given),
        Command::Trail => trail::run(),
        Command::Resume(args) => on_rank_zero(&args.running, |workers| resume::run(&args, workers)),
        Command::Merge(args) => merge::merge(&args),
        Command::Report(args) => merge::report(&args),
        Command::Completions { shell } => help_files::completions(Cli::command(), shell),
        Command::Man => help_files::man_page(Cli::command()),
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
