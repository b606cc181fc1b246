//! Runs a job under signals and a progress bar, prints its report, and chooses the exit code.

use super::console;
use super::darts::replay_command;
use super::failure::{CliResult, Failure};
use super::options::{BatchOptions, Format, ReportingOptions, RunningOptions};
use super::progress::ProgressWriter;
use super::signals::Signals;
use crate::Status;
use crate::engine::random_seed;
use crate::job::{self, Finished, JobError, Ready, Report, Request, TextStyle, Workers};
use std::io::{self, Write};
use std::path::Path;

/// The seed that was given, or a new one.
pub fn seed(args: &BatchOptions) -> CliResult<u64> {
    if let Some(seed) = args.seed {
        return Ok(seed);
    }
    let seed = random_seed()?;
    console::notice(args.running.quiet, seed_notice(seed));
    Ok(seed)
}

fn seed_notice(seed: u64) -> String {
    format!("Seed: {seed}")
}

pub fn start(request: &Request, args: &BatchOptions, workers: &Workers) -> CliResult {
    run(job::prepare(request, &args.running.notifier())?, &args.running, &args.reporting, workers)
}

pub fn run(ready: Ready, running: &RunningOptions, reporting: &ReportingOptions, workers: &Workers) -> CliResult {
    let signals = Signals::catch()?;
    if !ready.is_instant {
        signals.quit_on_second_interrupt();
    }
    let mut bar = ProgressWriter::new(ready.unit, running.quiet);
    if let Some(seed) = ready.drawn_seed.filter(|_| !running.quiet) {
        bar.announce(seed_notice(seed));
    }
    let result = ready.run(workers, signals.flag(), &mut |progress| bar.update(progress));
    let result = result.map(|finished| (Rendered::new(&finished.report, reporting), finished));
    signals.only_printing_remains();
    drop(bar);

    let (rendered, Finished { report, saved_to, save_error, file_error, notice, .. }) = result?;
    let shown = rendered.print(file_error, running.quiet);
    let ending = if let Some(error) = save_error {
        Failure::Run(format!("the last save failed, so the file is behind this result: {error}"))
    } else {
        notice.into_iter().for_each(running.notifier());
        if let Some(path) = saved_to {
            console::notice(running.quiet, resume_advice(&path, running.mpi));
        }
        match report.run.status {
            Status::Interrupted => signals.failure(),
            // Ctrl-C must end a shell loop even if it came just after the last trial.
            _ if signals.was_interrupt() => signals.failure(),
            Status::Unconverged => {
                Failure::Run(format!("unconverged: the cap on {} came before the precision", report.run.unit))
            }
            _ => return shown,
        }
    };
    if let Err(failure) = shown {
        failure.report();
    }
    Err(ending)
}

fn resume_advice(path: &Path, mpi: bool) -> String {
    let (place, option) = if mpi { (", under mpirun", " --mpi") } else { ("", "") };
    let path = path.to_string_lossy();
    // Without a folder, a name such as -x.json would be taken for an option.
    let folder = if path.starts_with('-') { "./" } else { "" };
    let quoted = shlex::try_quote(&path).unwrap_or_default();
    format!("Saved. To carry on{place}: montecarlo resume {folder}{quoted}{option}")
}

/// A report that only remains to be printed.
pub struct Rendered {
    text: io::Result<Vec<u8>>,
    /// For stderr.
    notice: Option<String>,
}

impl Rendered {
    pub fn new(report: &Report, options: &ReportingOptions) -> Self {
        let format = options.format.unwrap_or_default();
        let mut text = Vec::new();
        let written = match format {
            Format::Text => {
                let darts_replay = Some(replay_command as _);
                let style =
                    TextStyle { width: console::width(), stats: options.stats, spelling: console::flag, darts_replay };
                report.write_text(style, &mut text)
            }
            Format::Json => report.write_json(&mut text),
            Format::Csv => report.write_csv(&mut text),
        };
        Self { text: written.map(|()| text), notice: report.run.ending().filter(|_| format == Format::Csv) }
    }

    /// A file that failed is an error only after the result is out.
    pub fn print(self, file_error: Option<JobError>, quiet: bool) -> CliResult {
        if let Some(notice) = self.notice {
            console::notice(quiet, notice);
        }
        let printed = self.text.and_then(|text| console::print(|out| out.write_all(&text)));
        file_error.map_or(Ok(()), Err)?;
        Ok(printed?)
    }
}
