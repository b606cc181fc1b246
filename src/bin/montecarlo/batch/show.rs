//! Makes the report of a run, and shows it in the format that was asked for.

use super::game::Game;
use super::options::{Format, Reporting};
use crate::report::{Machine, Report, RunFacts, json};
use crate::terminal::console;
use crate::terminal::failure::{CliResult, Failure};
use crate::terminal::numbers::percentage;
use montecarlo::Run;
use montecarlo::internal::write_atomically;
use std::io::{self, Write};

/// A report whose plot is drawn, and which only remains to be printed.
pub struct Rendered {
    text: io::Result<Vec<u8>>,
    /// For stderr.
    notice: Option<String>,
    plotted: CliResult,
}

/// Draws the plot, and lays out the report in memory.
pub fn render<G: Game>(game: &G, run: &Run<G::Tally>, machine: Option<Machine>, options: &Reporting) -> Rendered {
    let facts = facts::<G>(run, machine, options);
    let report = Report { outputs: game.outputs(run, facts.confidence, options), run: facts };
    let plotted = options.plot.as_deref().map_or(Ok(()), |path| {
        let written = game.plot(&report).and_then(|svg| write_atomically(path, svg.as_bytes()));
        written.map_err(|cause| Failure::file(path, format!("cannot be written: {cause}")))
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
    Rendered { text: written.map(|()| text), notice: ending.filter(|_| format == Format::Csv), plotted }
}

impl Rendered {
    /// A plot that failed is an error only after the result is out.
    pub fn print(self, quiet: bool) -> CliResult {
        if let Some(notice) = self.notice {
            console::notice(quiet, notice);
        }
        let printed = self.text.and_then(|text| console::print(|out| out.write_all(&text)));
        self.plotted?;
        Ok(printed?)
    }
}

fn facts<G: Game>(run: &Run<G::Tally>, machine: Option<Machine>, options: &Reporting) -> RunFacts {
    let in_words = |half_width| {
        format!("±{} at {} confidence", G::show_precision(half_width), percentage(run.confidence().level()))
    };
    RunFacts {
        game: G::NAME,
        unit: G::TRIALS,
        seed: run.seed(),
        trials: run.trials(),
        counted: run.counted().map(|(trials, _)| trials).collect(),
        status: run.status(),
        confidence: options.confidence.unwrap_or(run.confidence()),
        elapsed: run.elapsed(),
        planned_trials: run.planned_trials(),
        planned_precision: run.planned_precision().map(in_words),
        shard: run.planned_shard(),
        machine,
    }
}
