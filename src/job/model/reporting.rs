//! Turns the tallies of models into estimates.
//!
//! A run or a merge whose outputs have no summaries has ended with that error by now, so it is passed over here.

use super::{ModelJob, Settings, check_overlay};
use crate::Confidence;
use crate::job::erased::AnyTally;
use crate::job::error::refuse;
use crate::job::roles::{Counts, Mode, Reporting};
use crate::job::{JobResult, Percentiles};
use crate::mention::{CHART, QUANTILES};
use crate::model::{Compared, DEFAULT_PERCENTS, Entry, Outputs, Sensitivities, Sensitivity, Summary};
use crate::report::Results;
use crate::report::convergence::Convergence;
use crate::report::model::drivers::Drivers;
use crate::report::model::{ModelResults, curves, wording};
use crate::report::sensitivity::{Analysis, Input};
use crate::report::study::comparison::ModelRows;
use crate::simd::Level;

impl Reporting for ModelJob {
    fn set_percentiles(&mut self, percentiles: &Percentiles) -> JobResult {
        if !self.keeps_quantiles() {
            refuse!("{QUANTILES}: this study kept none, since it was started without {QUANTILES}");
        }
        self.settings.quantiles = Some(percentiles.clone());
        Ok(())
    }

    fn check_chart(&self) -> JobResult {
        self.check_keeps_distributions()?;
        check_overlay(self.programs.len())
    }

    fn results(&self, counts: &Counts<'_, AnyTally>) -> (Box<dyn Results>, Option<Convergence>) {
        let confidence = counts.run.confidence;
        match self.mode {
            Mode::Plain | Mode::Convergence => {
                let ranked = || self.row_model(0, Level::best()).drivers(counts.tally.get(), confidence);
                let drivers = self.driven().map(|target| Drivers { target, ranked: ranked() });
                let results =
                    ModelResults { drivers, ..self.described(self.summaries(counts.tally.get(), confidence)) };
                let stages = counts.typed().stages;
                let convergence = stages.map(|stages| self.convergence(&results, &stages, confidence));
                (Box::new(results), convergence)
            }
            Mode::Sweep => (Box::new(self.rows(counts.tally.get(), confidence)), None),
            Mode::Sensitivity => (Box::new(self.described(self.analyses(counts.tally.get(), confidence))), None),
        }
    }
}

impl ModelJob {
    pub fn check_keeps_distributions(&self) -> JobResult {
        if !self.keeps_quantiles() {
            refuse!("{CHART}: this study kept no distributions, since it was started without {CHART} or {QUANTILES}");
        }
        Ok(())
    }

    /// What a plain run of one row would report, perhaps with other percentiles.
    pub fn row_results(
        &self,
        row: usize,
        tally: &AnyTally,
        confidence: Confidence,
        percentiles: Option<&Percentiles>,
    ) -> JobResult<ModelResults<Summary>> {
        if percentiles.is_some() && !self.keeps_quantiles() {
            refuse!("this study kept no percentiles, since it was started without {QUANTILES}");
        }
        let percents = percentiles.map_or(self.percents(), Percentiles::percents);
        let first: usize = self.programs[..row].iter().map(|program| program.outputs().len()).sum();
        let outputs =
            self.row_model(row, Level::best()).summaries_from(first, self.outputs_in(tally), confidence, percents);
        let program = self.programs[row].clone();
        let title = wording::title(&self.settings.models[row / self.settings.sweep.len()], &program);
        Ok(ModelResults { title, program, ..self.described(outputs.unwrap_or_default()) })
    }

    fn percents(&self) -> &[f64] {
        let usual: &[f64] = if self.mode == Mode::Sweep { &[] } else { &DEFAULT_PERCENTS };
        self.settings.quantiles.as_ref().map_or(usual, Percentiles::percents)
    }

    fn described<Output>(&self, outputs: Vec<Output>) -> ModelResults<Output> {
        ModelResults {
            title: wording::title(&self.settings.models[0], &self.programs[0]),
            program: self.programs[0].clone(),
            sampling: self.settings.sampling,
            has_chosen_percents: self.settings.quantiles.is_some(),
            outputs,
            drivers: None,
        }
    }

    fn summaries(&self, tally: &Outputs, confidence: Confidence) -> Vec<Summary> {
        self.row_model(0, Level::best()).summaries(tally, confidence, self.percents()).unwrap_or_default()
    }

    fn convergence(
        &self,
        now: &ModelResults<Summary>,
        stages: &[(u64, &Outputs)],
        confidence: Confidence,
    ) -> Convergence {
        let model = self.row_model(0, Level::best());
        let summarise = |&(trials, tally): &(u64, _)| Some((trials, model.summaries(tally, confidence, &[]).ok()?));
        let stages: Vec<_> = stages.iter().filter_map(summarise).collect();
        Convergence { title: now.title.clone(), curves: curves(&now.outputs, &stages, confidence) }
    }

    fn analyses(&self, tally: &Sensitivities, confidence: Confidence) -> Vec<Analysis> {
        let model = Sensitivity::new(self.row_model(0, Level::best()));
        let (sites, are_repeated) = (self.programs[0].sites(), self.programs[0].repeated_sites());
        let analysis = |(output, summary)| {
            let influences = model.influences(tally, output, confidence);
            Analysis { summary, inputs: influences.map(|influences| Input::all(sites, &are_repeated, influences)) }
        };
        self.summaries(&tally.outputs, confidence).into_iter().enumerate().map(analysis).collect()
    }

    fn rows(&self, tally: &Compared, confidence: Confidence) -> ModelRows {
        let Settings { models, sweep, sampling, .. } = &self.settings;
        let first_rows = models.iter().zip(self.programs.iter().step_by(sweep.len()));
        ModelRows {
            models: first_rows.map(|(model, program)| wording::model_name(model, program.function())).collect(),
            are_snippets: matches!(models[0].entry, Entry::Snippet(_)),
            grid: sweep.clone(),
            sampling: *sampling,
            percents: self.percents().into(),
            programs: self.programs.clone(),
            rows: self.comparison(Level::best()).summaries(tally, confidence, self.percents()).unwrap_or_default(),
        }
    }
}
