//! `--convergence`: any game, with its estimates at doubling counts.

use super::Afterwards;
use super::game::Game;
use super::ranks::Runner;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::{Batch, Reporting};
use crate::cli::values::{Percentiles, Precision};
use crate::engine::{Abridge, Footprint, Staged, WithStages};
use crate::report::Report;
use crate::report::convergence::{self, Curve};
use crate::simd::Level;
use crate::{Confidence, Error, Run};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::ops::Range;

/// What `--convergence` needs to know of a game.
pub trait Converges: Game<Tally: Abridge, Outputs: Clone> + Clone {
    /// As [`Game::SAVED_AS`], for a run that keeps its stages.
    const SAVED_WITH_STAGES: &'static str;

    /// As [`Game::could_give`], for an abridged tally.
    fn could_give_abridged(&self, tally: &Self::Tally, trials: Range<u64>) -> bool {
        self.could_give(tally, trials)
    }

    /// Each estimate of `outputs`, as it stood at these counts.
    fn curves(&self, outputs: &Self::Outputs, stages: &[(u64, &Self::Tally)], confidence: Confidence) -> Vec<Curve>;

    /// As [`Game::json`], with each curve beside its estimate.
    fn json_with_curves(&self, outputs: &Self::Outputs, curves: &[Curve]) -> impl Serialize;

    /// What was run, for the picture.
    fn title(&self) -> String;
}

/// A new batch, which keeps its stages if `--convergence` asks. The rest is as for [`super::start`].
pub fn start<G: Converges>(
    runner: &Runner,
    game: &G,
    count: Option<u64>,
    args: &Batch,
    ask_count: impl FnOnce() -> CliResult<u64>,
    afterwards: Option<&dyn Afterwards>,
) -> CliResult {
    if args.convergence {
        super::start(runner, &Converging(game.clone()), count, args, ask_count, afterwards)
    } else {
        super::start(runner, game, count, args, ask_count, afterwards)
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Converging<G>(G);

pub struct Outputs<Plain> {
    plain: Plain,
    curves: Vec<Curve>,
}

impl<G: Converges> Game for Converging<G> {
    const NAME: &'static str = G::NAME;
    const SAVED_AS: &'static str = G::SAVED_WITH_STAGES;
    const TRIALS: &'static str = G::TRIALS;
    const MIN_TRIALS: u64 = G::MIN_TRIALS;

    type Tally = Staged<G::Tally>;
    type Model = WithStages<G::Model>;
    type Outputs = Outputs<G::Outputs>;

    fn model(&self, level: Level) -> Result<Self::Model, String> {
        self.0.model(level).map(WithStages)
    }

    fn check_precision(&self, precision: Precision) -> Result<Precision, String> {
        self.0.check_precision(precision)
    }

    fn show_precision(half_width: f64, name: Option<&str>) -> String {
        G::show_precision(half_width, name)
    }

    fn could_give(&self, tally: &Self::Tally, trials: Range<u64>) -> bool {
        self.0.could_give(&tally.whole, trials.clone())
            && tally.has_possible_stages(trials, |tally, trials| self.0.could_give_abridged(tally, trials))
    }

    fn is_outdated(&self) -> bool {
        self.0.is_outdated()
    }

    fn bring_up_to_date(&mut self, run: &Run<Self::Tally>) -> CliResult {
        self.0.bring_up_to_date(&run.map(|tally| tally.whole.clone()))
    }

    fn check_tally(&self, tally: &Self::Tally) -> CliResult {
        self.0.check_tally(&tally.whole)
    }

    fn set_percentiles(&mut self, percentiles: Percentiles) -> CliResult {
        self.0.set_percentiles(percentiles)
    }

    fn footprint(&self, trials: u64) -> Option<Footprint> {
        self.0.footprint(trials)
    }

    fn tier(&self) -> Option<&'static str> {
        self.0.tier()
    }

    fn explain(&self, error: Error) -> Failure {
        self.0.explain(error)
    }

    fn outputs(&self, run: &Run<Self::Tally>, confidence: Confidence, options: &Reporting) -> Self::Outputs {
        let with_exact = Reporting { stats: true, ..options.clone() };
        let plain = self.0.outputs(&run.map(|tally| tally.whole.clone()), confidence, &with_exact);
        let mut stages: Vec<_> = run.tally().stages().collect();
        let is_unbroken = run.counted().last().is_some_and(|(trials, _)| trials.end == run.trials());
        if is_unbroken && stages.last().is_none_or(|&(trials, _)| trials < run.trials()) {
            stages.push((run.trials(), &run.tally().whole));
        }
        Outputs { curves: self.0.curves(&plain, &stages, confidence), plain }
    }

    fn write_text(&self, report: &Report<Self::Outputs>, options: &Reporting, out: &mut dyn Write) -> io::Result<()> {
        let Report { run, outputs: Outputs { plain, curves } } = report;
        self.0.write_text(&Report { run: run.clone(), outputs: plain.clone() }, options, out)?;
        convergence::write_text(curves, run, out)
    }

    fn json_settings(&self) -> impl Serialize {
        self.0.json_settings()
    }

    fn json(&self, outputs: &Self::Outputs) -> impl Serialize {
        self.0.json_with_curves(&outputs.plain, &outputs.curves)
    }

    fn write_csv(&self, outputs: &Self::Outputs, out: &mut dyn Write) -> io::Result<()> {
        convergence::write_csv(&outputs.curves, out)
    }

    fn plot(&self, report: &Report<Self::Outputs>) -> io::Result<String> {
        convergence::draw(&self.0.title(), &report.outputs.curves, &report.run)
    }
}
