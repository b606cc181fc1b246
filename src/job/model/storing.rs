//! Models in saved runs.

use super::{ModelJob, Settings};
use crate::job::erased::AnyTally;
use crate::job::roles::{Job, Mode, Storing};
use crate::job::{JobError, JobResult, Percentiles};
use crate::model::{Compared, Definition, Entry, MEANING, Outputs, Program, Sensitivities, Tier, check_meaning};
use crate::random::Sampling;
use crate::report::study::grid::Grid;
use crate::simd::Level;
use serde::de::Error as _;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::any::Any;
use std::ops::Range;

/// The saved form of any run but a sweep.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct OneModel {
    model: Definition,
    #[serde(default, skip_serializing_if = "Sampling::is_random")]
    sampling: Sampling,
    tier: Tier,
    quantiles: Option<Percentiles>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    drivers: Option<String>,
}

impl ModelJob {
    /// Version 2 holds imported files, and version 3 series, groups, drivers, loops and chosen outputs of a function.
    /// Version 4 holds live functions.
    pub const NEWEST_VERSION: u32 = 4;

    pub fn restore(mode: Mode, saved: &Value) -> serde_json::Result<Box<dyn Job>> {
        let settings = if mode == Mode::Sweep {
            Settings::deserialize(saved)?
        } else {
            let OneModel { model, sampling, tier, quantiles, drivers } = OneModel::deserialize(saved)?;
            Settings { models: vec![model], sweep: Grid::default(), sampling, tier, quantiles, drivers }
        };
        Ok(Box::new(Self::compile(mode, settings, &|_| Ok(())).map_err(serde_json::Error::custom)?))
    }

    /// The part of a tally that the plain runs of the rows would have.
    pub(super) fn outputs_in<'a>(&self, tally: &'a AnyTally) -> &'a Outputs {
        match self.mode {
            Mode::Plain | Mode::Convergence => tally.get(),
            Mode::Sweep => tally.get::<Compared>().outputs(),
            Mode::Sensitivity => &tally.get::<Sensitivities>().outputs,
        }
    }
}

impl Storing for ModelJob {
    fn settings(&self) -> Box<dyn erased_serde::Serialize + '_> {
        if self.mode == Mode::Sweep {
            return Box::new(&self.settings);
        }
        let Settings { sampling, tier, .. } = self.settings;
        let (quantiles, drivers) = (self.settings.quantiles.clone(), self.settings.drivers.clone());
        Box::new(OneModel { model: self.definition(0), sampling, tier, quantiles, drivers })
    }

    /// The files' names, the tier and the choice of percentiles make no difference.
    fn plays_like(&self, other: &dyn Any) -> bool {
        let Some(other) = other.downcast_ref::<Self>() else { return false };
        let (a, b) = (&self.settings, &other.settings);
        (a.models.len(), &a.sweep, a.sampling, &a.drivers, self.keeps_quantiles())
            == (b.models.len(), &b.sweep, b.sampling, &b.drivers, other.keeps_quantiles())
            && a.models.iter().zip(&b.models).all(|(a, b)| play_alike(a, b))
            && self
                .programs
                .iter()
                .zip(&other.programs)
                .all(|(a, b)| (a.outputs(), a.roles()) == (b.outputs(), b.roles()))
    }

    fn version(&self) -> u32 {
        if self.settings.models.iter().any(|model| model.source.live.is_some()) {
            return 4;
        }
        let is_rewritten = |model: &Definition| matches!(model.entry, Entry::Loop { .. } | Entry::Selection { .. });
        if self.settings.drivers.is_some()
            || self.settings.models.iter().any(is_rewritten)
            || !self.programs.iter().all(Program::has_plain_outputs)
        {
            return 3;
        }
        if self.settings.models.iter().all(|model| model.source.imports.is_empty()) { 1 } else { 2 }
    }

    fn is_outdated(&self) -> bool {
        self.settings.models.iter().any(|model| model.meaning < MEANING)
    }

    fn bring_up_to_date(&mut self, seed: u64, saved: &[(Range<u64>, &AnyTally)]) -> JobResult {
        let parts: Vec<_> = saved.iter().map(|(trials, tally)| (trials.clone(), self.outputs_in(tally))).collect();
        check_meaning(self.comparison(Level::best()).rows(), seed, &parts).map_err(JobError::Outdated)?;
        self.settings.models.iter_mut().for_each(|model| model.meaning = MEANING);
        Ok(())
    }
}

fn play_alike(a: &Definition, b: &Definition) -> bool {
    let sorted = |definition: &Definition| {
        let mut settings = definition.settings.clone();
        // The sort is stable, so the last value of a name stays last.
        settings.sort_by(|a, b| a.0.cmp(&b.0));
        settings
    };
    let are_alike = match (&a.source.live, &b.source.live) {
        (Some(a), Some(b)) => a.plays_like(b),
        (a, b) => a == b,
    };
    are_alike
        && (&a.source.text, &a.source.imports, &a.entry, sorted(a))
            == (&b.source.text, &b.source.imports, &b.entry, sorted(b))
}
