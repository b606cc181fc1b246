//! Turns the options into models, and starts a batch or prints a transcript.

use super::options::{EvalOptions, Options, RunOptions};
use super::{example, transcript};
use crate::cli::batch;
use crate::cli::failure::{CliResult, Failure};
use crate::job::{self, JobError, Models, Subject, Workers};
use crate::model::{DEFAULT_MAX_STEPS, Definition, Entry, MEANING, Source};
use crate::{Error, FileProblem};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub fn run(RunOptions { models, output, own_loop, options }: &RunOptions, workers: &Workers) -> CliResult {
    let define = |model: &PathBuf| {
        let (path, function) = job::split_function(model);
        let entry = match (function, *own_loop) {
            (Some(function), Some(_)) => {
                return Err(Failure::Usage(format!(
                    "--loop finds the loop by its line alone, so it cannot go with the function `{function}`; leave one of them out"
                )));
            }
            (None, Some(line)) => Entry::Loop { line, outputs: output.clone() },
            _ if output.is_empty() => Entry::Function(function.map(Into::into)),
            (None, None) => Entry::Script(output.clone()),
            (Some(function), None) => Entry::Selection { function: function.into(), outputs: output.clone() },
        };
        Ok(definition(read(path, options)?, entry, options))
    };
    start(models.iter().map(define).collect::<CliResult<_>>()?, options, workers)
}

pub fn eval(EvalOptions { code, more, with, options }: &EvalOptions, workers: &Workers) -> CliResult {
    let snippets = || [code].into_iter().chain(more);
    if let Some(file) = snippets().find(|code| code.ends_with(".py") && Path::new(code).is_file()) {
        return Err(Failure::Usage(format!("eval takes code, not a file; use `montecarlo run {file}`")));
    }
    let source = with.as_deref().map(|path| read(path, options)).transpose()?.unwrap_or_default();
    let entries = snippets().map(|code| Entry::Snippet(code.replace("\r\n", "\n").replace('\r', "\n")));
    start(entries.map(|entry| definition(source.clone(), entry, options)).collect(), options, workers)
}

fn start(definitions: Vec<Definition>, options: &Options, workers: &Workers) -> CliResult {
    let to_replay = options.is_transcript().then(|| definitions[0].clone());
    let models = Models {
        definitions,
        sampling: options.points.sampling,
        tier: options.tier,
        sensitivity: options.sensitivity,
        drivers: options.drivers.clone(),
        samples: options.samples.clone(),
    };
    let mut request = options.batch.request(Subject::Models(models), options.trials, &options.sweep);
    request.delivery.percentiles = options.quantiles.clone();
    request.delivery.chart = options.chart.chart;
    let Some(definition) = to_replay else { return batch::start(&request, &options.batch, workers) };
    request.check_is_no_study(if options.transcript { &"--transcript" } else { &"--trial" })?;
    transcript::print(&definition, options)
}

fn definition(source: Source, entry: Entry, options: &Options) -> Definition {
    Definition {
        source,
        entry,
        settings: options.set.clone(),
        max_steps: options.max_steps.unwrap_or(DEFAULT_MAX_STEPS),
        fresh_state: options.fresh_state,
        meaning: MEANING,
    }
}

fn read(path: &Path, options: &Options) -> CliResult<Source> {
    job::read_model(path, &options.batch.delivery(), options.samples.as_deref()).map_err(|error| {
        let is_missing = matches!(&error, JobError::Engine(Error::File { problem: FileProblem::Io(cause), .. })
            if cause.kind() == ErrorKind::NotFound);
        match likely_meaning(path).filter(|_| is_missing) {
            Some(hint) => Failure::Run(format!("{error}\nhelp: {hint}")),
            None => error.into(),
        }
    })
}

/// What may have been meant by the name of a file that is not there.
fn likely_meaning(path: &Path) -> Option<String> {
    let typed = path.to_string_lossy();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if typed.contains('=') {
        Some(format!("to give a name a value, write --set {typed}"))
    } else if Path::new(&format!("{stem}.py")).exists() {
        Some(format!("did you mean {stem}.py?"))
    } else if example::exists(&stem) {
        Some(format!("to get the bundled model of that name: montecarlo example {stem} > {stem}.py"))
    } else {
        typed.ends_with(')').then(|| "to run a line of Python, use `montecarlo eval`".into())
    }
}
