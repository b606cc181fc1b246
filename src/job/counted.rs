//! A run that is over, for a front end that has more to ask of it than one report.

use super::erased::AnyTally;
use super::error::refuse;
use super::model::ModelJob;
use super::roles::{Job, Mode};
use super::saved::Opened;
use super::summary::report;
use super::{ChartKind, Delivery, JobResult, Percentiles};
use crate::model::ProgramModel;
use crate::report::{Report, Resources, RunFacts};
use crate::simd::Level;
use crate::store::Document;
use crate::{FileProblem, Run};
use std::any::Any;
use std::path::Path;

/// A job with its tallies.
pub struct Counted {
    pub(super) job: Box<dyn Job>,
    pub(super) run: Run<AnyTally>,
}

impl Counted {
    /// Whether it is a sweep or a comparison.
    pub fn has_rows(&self) -> bool {
        self.job.mode() == Mode::Sweep
    }

    fn models(&self, row: usize) -> JobResult<&ModelJob> {
        match <dyn Any>::downcast_ref::<ModelJob>(&*self.job) {
            Some(models) if row < models.programs().len() => Ok(models),
            _ => refuse!("only a model's run has this, and not a game's"),
        }
    }

    /// The report that a plain run of one row would have, perhaps with other percentiles.
    pub fn row_report(&self, row: usize, run: &RunFacts, percentiles: Option<&Percentiles>) -> JobResult<Report> {
        let tally = self.job.bare_tally(self.run.tally());
        let results = self.models(row)?.row_results(row, tally, run.confidence, percentiles)?;
        Ok(Report { run: run.clone(), results: Box::new(results), convergence: None })
    }

    /// Refuses a picture that the run, or one row of it, does not have.
    pub fn check_chart(&self, chart: ChartKind, row: Option<usize>) -> JobResult {
        match (row, self.models(0)) {
            (Some(_), Ok(models)) => models.check_keeps_distributions(),
            _ if chart != ChartKind::Auto => self.job.check_chart(),
            _ => Ok(()),
        }
    }

    /// What plays the trials of a row.
    pub fn row_model(&self, row: usize) -> JobResult<ProgramModel> {
        Ok(self.models(row)?.row_model(row, Level::best()))
    }

    /// All of it as text, however large. Only this release need read it.
    pub fn packed(&self) -> JobResult<String> {
        let (name, version) = self.job.saved_as();
        let document = Document::in_memory(name, version, &self.job.settings(), &self.run);
        let text =
            document.and_then(|own| serde_json::to_string(&own).map_err(|it| FileProblem::Unsavable(it.to_string())));
        Ok(text.map_err(|problem| problem.at(Path::new("the result")))?)
    }

    /// Reads that text, and makes the report again.
    pub fn unpacked(text: &str, resources: Option<Resources>, delivery: &Delivery) -> JobResult<(Self, Report)> {
        let path = Path::new("the result");
        let document = serde_json::from_str(text).map_err(|it| FileProblem::Damaged(it.to_string()).at(path))?;
        let Opened { job, run, .. } = Opened::new(document, path, Level::best())?;
        let report = report(&*job, &run, resources, delivery);
        Ok((Self { job, run }, report))
    }
}
