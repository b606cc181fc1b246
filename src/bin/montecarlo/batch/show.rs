//! Makes the report of a run, and shows it in the format that was asked for.

use super::game::Game;
use super::options::{Format, Reporting};
use crate::report::{Machine, Report, RunFacts, json};
use crate::terminal::console;
use crate::terminal::failure::{CliResult, Failure};
use crate::terminal::numbers::percentage;
use montecarlo::Run;
use montecarlo::internal::write_atomically;
use std::io::Write;

/// Draws the plot and prints the report. A plot that fails does not cost the result.
pub fn show<G: Game>(
    game: &G,
    run: &Run<G::Tally>,
    machine: Option<Machine>,
    options: &Reporting,
    quiet: bool,
) -> CliResult {
    let facts = facts::<G>(run, machine, options);
    let report = Report { outputs: game.outputs(run, facts.confidence, options), run: facts };
    let plotted = options.plot.as_deref().map_or(Ok(()), |path| {
        let written = game.plot(&report).and_then(|svg| write_atomically(path, svg.as_bytes()));
        written.map_err(|cause| Failure::file(path, format!("cannot be written: {cause}")))
    });
    let printed = console::print(|out| match options.format.unwrap_or_default() {
        Format::Text => {
            game.write_text(&report, options, out)?;
            report.run.ending().map_or(Ok(()), |ending| writeln!(out, "\n{ending}"))
        }
        Format::Json => json::write(&report.run, game.json_settings(), game.json(&report.outputs), out),
        Format::Csv => {
            // CSV has no place for it.
            if let Some(ending) = report.run.ending() {
                console::notice(quiet, ending);
            }
            game.write_csv(&report.outputs, out)
        }
    });
    plotted?;
    Ok(printed?)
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
