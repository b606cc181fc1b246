//! Turns the options into a model, and starts a batch or prints a transcript.

use super::options::{EvalOptions, Options, RunOptions};
use super::transcript;
use crate::cli::failure::CliResult;
use crate::job as batch;
use crate::job::Afterwards;
use crate::job::model::samples::{self, Samples};
use crate::job::model::settings::Settings;
use crate::job::model::{source, study};
use crate::job::ranks::Runner;
use crate::model::Definition;

pub const DEFAULT_TRIALS: u64 = 1_000_000;

pub fn run(args: &RunOptions, runner: &Runner) -> CliResult {
    start(source::of_run(args)?, &args.options, runner)
}

pub fn eval(args: &EvalOptions, runner: &Runner) -> CliResult {
    start(vec![source::of_eval(args)?], &args.options, runner)
}

fn start(mut definitions: Vec<Definition>, options: &Options, runner: &Runner) -> CliResult {
    if study::is_asked_for(definitions.len(), options) {
        return study::start(definitions, options, runner, DEFAULT_TRIALS);
    }
    let (settings, args) = (Settings::new(definitions.remove(0), options)?, &options.batch);
    if options.is_transcript() {
        return transcript::print(&settings, options);
    }
    let samples = options.samples.as_deref().map(|path| Samples::new(path, &settings, args)).transpose()?;
    let cap = (samples.is_some() && args.running.has_own_end()).then_some(samples::DEFAULT_CAP);
    let afterwards = samples.as_ref().map(|samples| samples as &dyn Afterwards);
    batch::convergence::start(runner, &settings, options.trials.or(cap), args, || Ok(DEFAULT_TRIALS), afterwards)
}
