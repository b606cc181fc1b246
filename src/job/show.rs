//! Makes the report of a run, and shows it in the format that was asked for.

use super::game::Game;
use crate::Run;
use crate::cli::console;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::{Format, Reporting};
use crate::engine::{HalfWidth, Precision};
use crate::report::numbers::{grouped, percentage};
use crate::report::{Report, Resources, RunFacts, json};
use crate::store::Export;
use std::io::{self, Write};

/// A report whose plot is drawn, and which only remains to be printed.
pub struct Rendered {
    text: io::Result<Vec<u8>>,
    /// For stderr.
    notice: Option<String>,
    /// How the writing of the plot, and of any other file, went.
    files: CliResult,
    facts: RunFacts,
}

/// Draws the plot, and lays out the report in memory.
pub fn render<G: Game>(game: &G, run: &Run<G::Tally>, resources: Option<Resources>, options: &Reporting) -> Rendered {
    let facts = facts::<G>(run, resources, options);
    let report = Report { outputs: game.outputs(run, facts.confidence, options), run: facts };
    let plotted = options.plot.as_deref().map_or(Ok(()), |path| {
        Export::Plot.write(path, |out| out.write_all(game.plot(&report)?.as_bytes())).map_err(Failure::from)
    });
    let (format, ending, mut text) = (options.format.unwrap_or_default(), report.run.ending(), Vec::new());
    let written = match format {
        Format::Text => game
            .write_text(&report, options, &mut text)
            .and_then(|()| ending.as_ref().map_or(Ok(()), |ending| writeln!(text, "\n{ending}"))),
        Format::Json => json::write(&report.run, game.json_settings(), game.json(&report.outputs), &mut text),
        Format::Csv => game.write_csv(&report.outputs, &mut text),
    };
    // CSV has no place for how the run ended.
    Rendered {
        text: written.map(|()| text),
        notice: ending.filter(|_| format == Format::Csv),
        files: plotted,
        facts: report.run,
    }
}

impl Rendered {
    /// Writes another file. The first failure is the one that is reported.
    pub fn write_more(&mut self, write: impl FnOnce(&RunFacts) -> CliResult) {
        let written = write(&self.facts);
        if self.files.is_ok() {
            self.files = written;
        }
    }

    /// A file that failed is an error only after the result is out.
    pub fn print(self, quiet: bool) -> CliResult {
        if let Some(notice) = self.notice {
            console::notice(quiet, notice);
        }
        let printed = self.text.and_then(|text| console::print(|out| out.write_all(&text)));
        self.files?;
        Ok(printed?)
    }
}

fn facts<G: Game>(run: &Run<G::Tally>, resources: Option<Resources>, options: &Reporting) -> RunFacts {
    RunFacts {
        game: G::NAME,
        unit: G::TRIALS,
        seed: run.seed(),
        trials: run.trials(),
        simulated: run.simulated_trials(),
        counted: run.counted().map(|(trials, _)| trials).collect(),
        status: run.status(),
        confidence: options.confidence.unwrap_or(run.confidence()),
        elapsed: run.elapsed(),
        planned_trials: run.planned_trials(),
        planned_precision: run.precision_target().map(|precision| in_words::<G>(precision, run)),
        precision_on: run.precision_target().and_then(|precision| precision.name.clone()),
        shard: run.planned_shard(),
        resources,
    }
}

fn in_words<G: Game>(precision: &Precision, run: &Run<G::Tally>) -> String {
    let Precision { half_width, name, min_trials } = precision;
    let mut words = match *half_width {
        HalfWidth::Absolute(half_width) => format!("±{}", G::show_precision(half_width, name.as_deref())),
        HalfWidth::Relative(share) => format!("a relative ±{}", percentage(share)),
    };
    if let Some(name) = name {
        words += &format!(" on {name:?}");
    }
    words += &format!(" at {} confidence", percentage(run.confidence().level()));
    if run.trials() < *min_trials {
        words += &format!(" with at least {} {}", grouped(*min_trials), G::TRIALS);
    }
    words
}
