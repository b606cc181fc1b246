//! `--sensitivity`: a plain run that also finds which inputs matter.

use super::settings::Settings;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::Reporting;
use crate::cli::values::{Percentiles, Precision};
use crate::engine::Footprint;
use crate::job::game::Game;
use crate::model::{MAX_INPUTS, MIN_TRIALS, Sensitivities, Sensitivity};
use crate::report::Report;
use crate::report::model::text::Detail;
use crate::report::model::wording;
use crate::report::sensitivity::{self as report, Analysis, Input};
use crate::simd::Level;
use crate::{Confidence, Error, Model, Run};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::ops::Range;

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SensitivitySettings(pub Settings);

impl SensitivitySettings {
    fn sensitivity(&self, level: Level) -> Sensitivity {
        Sensitivity::new(self.0.sampler(level))
    }

    fn title(&self) -> String {
        wording::title(self.0.definition(), &self.0.program)
    }
}

impl Game for SensitivitySettings {
    const NAME: &'static str = Settings::NAME;
    const SAVED_AS: &'static str = "model-sensitivity";
    const TRIALS: &'static str = Settings::TRIALS;
    const MIN_TRIALS: u64 = MIN_TRIALS;

    type Tally = Sensitivities;
    type Model = Sensitivity;
    type Outputs = Vec<Analysis>;

    fn model(&self, level: Level) -> Result<Sensitivity, String> {
        match self.0.program.sites().len() {
            _ if !self.0.sampling().is_random() => Err("--sensitivity needs random sampling".into()),
            0 => Err("--sensitivity needs a model that draws random numbers, and this one draws none".into()),
            1..=MAX_INPUTS => Ok(self.sensitivity(level)),
            inputs => Err(format!("--sensitivity takes at most {MAX_INPUTS} draw calls, and the model has {inputs}")),
        }
    }

    fn check_precision(&self, precision: Precision) -> Result<Precision, String> {
        self.0.check_precision(precision)
    }

    fn show_precision(half_width: f64, name: Option<&str>) -> String {
        Settings::show_precision(half_width, name)
    }

    fn is_outdated(&self) -> bool {
        self.0.is_outdated()
    }

    fn bring_up_to_date(&mut self, run: &Run<Sensitivities>) -> CliResult {
        self.0.bring_up_to_date(run, Sensitivities::outputs)
    }

    fn could_give(&self, tally: &Sensitivities, trials: Range<u64>) -> bool {
        self.sensitivity(Level::best()).could_give(tally, trials)
    }

    fn check_tally(&self, tally: &Sensitivities) -> CliResult {
        self.sensitivity(Level::best()).check(tally).map_err(|error| self.explain(error))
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

    fn outputs(&self, run: &Run<Sensitivities>, confidence: Confidence, _options: &Reporting) -> Vec<Analysis> {
        let (model, tally) = (self.sensitivity(Level::best()), run.tally());
        // A run or a merge whose outputs have no summaries has ended with that error by now.
        let summaries = model.plain().summaries(&tally.outputs, confidence, self.0.percents()).unwrap_or_default();
        let analysis = |(output, summary)| {
            let influences = model.influences(tally, output, confidence);
            let inputs = influences.map(|influences| Input::all(self.0.program.sites(), influences));
            Analysis { summary, inputs }
        };
        summaries.into_iter().enumerate().map(analysis).collect()
    }

    fn write_text(&self, report: &Report<Vec<Analysis>>, options: &Reporting, out: &mut dyn Write) -> io::Result<()> {
        let detail = Detail { stats: options.stats, percentiles: options.stats || self.0.has_chosen_percents() };
        report::write_text(&self.title(), report, detail, out)
    }

    fn json_settings(&self) -> impl Serialize {
        self.0.json_settings()
    }

    fn json(&self, outputs: &Vec<Analysis>) -> impl Serialize {
        report::Keys::new(outputs)
    }

    fn write_csv(&self, outputs: &Vec<Analysis>, out: &mut dyn Write) -> io::Result<()> {
        report::write_csv(outputs, out)
    }

    fn plot(&self, report: &Report<Vec<Analysis>>) -> io::Result<String> {
        report::plot::draw(&self.title(), report)
    }
}
