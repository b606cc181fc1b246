//! What the shared commands need to know of a model.

use super::precision;
use super::settings::Settings;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::model::diagnostics;
use crate::cli::options::Reporting;
use crate::cli::values::{Percentiles, Precision};
use crate::engine::Footprint;
use crate::job::game::Game;
use crate::model::{MEANING, MIN_TRIALS, Outputs, ProgramModel, Summary, Tier};
use crate::report::Report;
use crate::report::model::{csv, json, plot, text, wording};
use crate::simd::Level;
use crate::{Confidence, Error, Run};
use serde::Serialize;
use std::io::{self, Write};
use std::ops::Range;

impl Game for Settings {
    const NAME: &'static str = "model";
    const TRIALS: &'static str = "trials";
    const MIN_TRIALS: u64 = MIN_TRIALS;

    type Tally = Outputs;
    type Model = ProgramModel;
    type Outputs = Vec<Summary>;

    fn model(&self, level: Level) -> Result<ProgramModel, String> {
        Ok(self.sampler(level))
    }

    fn check_precision(&self, precision: Precision) -> Result<Precision, String> {
        precision::check(&self.program, precision)
    }

    fn show_precision(half_width: f64, _name: Option<&str>) -> String {
        half_width.to_string()
    }

    fn could_give(&self, tally: &Outputs, trials: Range<u64>) -> bool {
        self.sampler(Level::best()).could_give(tally, trials)
    }

    fn explain(&self, error: Error) -> Failure {
        diagnostics::explain(self.definition(), self.sampling(), error)
    }

    fn footprint(&self, trials: u64) -> Option<Footprint> {
        Some(Footprint::with_quantiles(self.program.outputs().len(), trials))
    }

    fn tier(&self) -> Option<&'static str> {
        Some(if self.program.tier() == Tier::Vector { "vector" } else { "reference" })
    }

    fn set_percentiles(&mut self, percentiles: Percentiles) -> CliResult {
        self.choose_percents(percentiles);
        Ok(())
    }

    fn is_outdated(&self) -> bool {
        self.definition().meaning < MEANING
    }

    fn bring_up_to_date(&mut self, run: &Run<Outputs>) -> CliResult {
        Self::bring_up_to_date(self, run, |tally| tally)
    }

    fn check_tally(&self, tally: &Outputs) -> CliResult {
        let summaries = self.sampler(Level::best()).summaries(tally, Confidence::default(), &[]);
        summaries.map(drop).map_err(|cause| Failure::Run(diagnostics::render(&cause)))
    }

    fn outputs(&self, run: &Run<Outputs>, confidence: Confidence, _options: &Reporting) -> Vec<Summary> {
        // A run or a merge whose outputs have no summaries has ended with that error by now.
        self.sampler(Level::best()).summaries(run.tally(), confidence, self.percents()).unwrap_or_default()
    }

    fn write_text(&self, report: &Report<Vec<Summary>>, options: &Reporting, out: &mut dyn Write) -> io::Result<()> {
        let detail = text::Detail { stats: options.stats, percentiles: options.stats || self.has_chosen_percents() };
        text::write(&wording::title(self.definition(), &self.program), report, detail, out)
    }

    fn json_settings(&self) -> impl Serialize {
        json::SettingsKeys::new(&self.program, self.sampling())
    }

    fn json(&self, outputs: &Vec<Summary>) -> impl Serialize {
        json::Keys { outputs: outputs.iter().map(json::OutputKeys::new).collect() }
    }

    fn write_csv(&self, outputs: &Vec<Summary>, out: &mut dyn Write) -> io::Result<()> {
        csv::write(outputs, out)
    }

    fn plot(&self, report: &Report<Vec<Summary>>) -> io::Result<String> {
        plot::draw(&wording::title(self.definition(), &self.program), report, self.has_chosen_percents())
    }
}
