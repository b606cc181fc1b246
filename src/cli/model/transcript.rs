//! Trials one by one: what each prints, and then what it returns.

use super::options::Options;
use crate::cli::failure::CliResult;
use crate::cli::{batch, console};
use crate::job::{self, JobError, ModelError, Moment};
use crate::model::{Definition, Draws, Halt, Program, ProgramModel, Tier};
use crate::report::diagnostic::render;
use crate::report::escape::{escaped, printable};
use crate::report::numbers::grouped;
use crate::simd::Level;
use std::cell::Cell;
use std::io::{self, Write};

pub fn print(definition: &Definition, options: &Options) -> CliResult {
    // A transcript always runs on the reference, so a notice about speed would be beside the point.
    let tier = if options.tier == Tier::Auto { Tier::Reference } else { options.tier };
    let program = &job::compile(definition, tier, &options.batch.running.notifier())?;
    let seed = batch::seed(&options.batch)?;
    let sampling = options.points.sampling;
    let draws = ProgramModel::new(program.clone(), Level::best()).with_sampling(sampling).draws(seed);
    let first = options.trial.unwrap_or(1);
    let count = options.trials.unwrap_or(1);

    // Even with -q, since the transcript would otherwise pass for a whole one.
    for missing in program.missing_prints() {
        console::notice(false, format!("warning: {}", render(&missing)));
    }

    let mut failure = None;
    console::print(|out| {
        for trial in first..first + count {
            if count > 1 {
                writeln!(out, "{}Trial {}", if trial > first { "\n" } else { "" }, grouped(trial))?;
            }
            match play(program, &draws, trial, out)? {
                Ok(values) => {
                    for (name, value) in program.outputs().iter().zip(values) {
                        writeln!(out, "{} = {}", printable(name), printable(&value))?;
                    }
                }
                Err(Halt::Stopped) => break,
                Err(Halt::Failed { cause, .. }) => {
                    failure = Some((trial, *cause));
                    break;
                }
            }
        }
        Ok(())
    })?;
    let definition = program.definition().clone();
    let Some((number, cause)) = failure else { return Ok(()) };
    // A replay needs no advice on how to replay it.
    let moment = if options.trial.is_some() { Moment::Running } else { Moment::Trial { number, seed, sampling } };
    Err(JobError::Model(Box::new(ModelError { cause, definition, row: None, row_number: 0, moment })).into())
}

/// Writes what one trial, from 1, prints. The trial is stopped as soon as that fails.
fn play(program: &Program, draws: &Draws, trial: u64, out: &mut impl Write) -> io::Result<Result<Vec<String>, Halt>> {
    let mut written = Ok(());
    let mut is_line_open = false;
    let has_failed = Cell::new(false);
    let mut print = |text: &str| {
        if written.is_ok() && !text.is_empty() {
            written = out.write_all(escaped(text, &['\n', '\t']).as_bytes());
            has_failed.set(written.is_err());
            is_line_open = !text.ends_with('\n');
        }
    };
    let ending = program.transcript(draws, trial - 1, &mut print, &|| has_failed.get());
    written?;
    if is_line_open {
        writeln!(out)?;
    }
    Ok(ending)
}
