//! Trials one by one: what each prints, and then what it returns.

use super::diagnostics;
use super::options::Options;
use crate::cli::console::{self, printable};
use crate::cli::failure::{CliResult, Failure};
use crate::job as batch;
use crate::job::model::settings::Settings;
use crate::model::{Draws, Halt, Program};
use crate::report::numbers::grouped;
use crate::simd::Level;
use std::cell::Cell;
use std::io::{self, Write};

pub fn print(settings: &Settings, options: &Options) -> CliResult {
    let seed = batch::seed(options.batch.seed, options.batch.running.quiet)?;
    let (program, draws) = (&settings.program, settings.sampler(Level::best()).draws(seed));
    let (first, count) = (options.trial.unwrap_or(1), options.trials.unwrap_or(1));

    // Even with -q, since the transcript would otherwise pass for a whole one.
    for missing in program.missing_prints() {
        console::notice(false, format!("warning: {}", diagnostics::render(&missing)));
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
                    failure = Some(match options.trial {
                        Some(_) => Failure::Run(diagnostics::render(&cause)),
                        None => {
                            diagnostics::failed_trial(settings.definition(), settings.sampling(), seed, trial, &cause)
                        }
                    });
                    break;
                }
            }
        }
        Ok(())
    })?;
    failure.map_or(Ok(()), Err)
}

/// Writes what one trial, from 1, prints. The trial is stopped as soon as that fails.
fn play(program: &Program, draws: &Draws, trial: u64, out: &mut impl Write) -> io::Result<Result<Vec<String>, Halt>> {
    let (mut written, mut is_line_open, has_failed) = (Ok(()), false, Cell::new(false));
    let mut print = |text: &str| {
        if written.is_ok() && !text.is_empty() {
            written = out.write_all(console::escaped(text, &['\n', '\t']).as_bytes());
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
