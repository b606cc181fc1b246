//! A compiled model with its options. A saved run holds its source, and compiles it again.

use crate::cli::failure::CliResult;
use crate::cli::model::diagnostics;
use crate::cli::model::options::Options;
use crate::cli::values::Percentiles;
use crate::model::{DEFAULT_PERCENTS, Definition, MEANING, Outputs, Program, ProgramModel, Tier, check_meaning};
use crate::random::Sampling;
use crate::simd::Level;
use crate::{Run, Tally};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Settings {
    stored: Stored,
    pub program: Program,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    model: Definition,
    #[serde(default, skip_serializing_if = "Sampling::is_random")]
    sampling: Sampling,
    tier: Tier,
    quantiles: Option<Percentiles>,
}

impl Settings {
    /// Compiles the model, and tells the user its notices.
    pub fn new(model: Definition, options: &Options) -> CliResult<Self> {
        // A transcript always runs on the reference, so a notice about speed would be beside the point.
        let tier = if options.is_transcript() && options.tier == Tier::Auto { Tier::Reference } else { options.tier };
        let program = diagnostics::compile(&model, tier, options.batch.running.quiet)?;
        let (sampling, quantiles) = (options.points.sampling, options.quantiles.clone());
        Ok(Self { stored: Stored { model, sampling, tier, quantiles }, program })
    }

    pub fn definition(&self) -> &Definition {
        &self.stored.model
    }

    pub fn sampling(&self) -> Sampling {
        self.stored.sampling
    }

    pub fn sampler(&self, level: Level) -> ProgramModel {
        ProgramModel::new(self.program.clone(), level).with_sampling(self.sampling())
    }

    pub fn bring_up_to_date<T: Tally>(&mut self, run: &Run<T>, outputs: impl Fn(&T) -> &Outputs) -> CliResult {
        let parts: Vec<_> = run.held().map(|(trials, tally)| (trials, outputs(tally))).collect();
        check_meaning(&[self.sampler(Level::best())], run.seed(), &parts)
            .map_err(|cause| diagnostics::outdated(&cause))?;
        self.stored.model.meaning = MEANING;
        Ok(())
    }

    pub fn percents(&self) -> &[f64] {
        self.stored.quantiles.as_ref().map_or(&DEFAULT_PERCENTS, Percentiles::percents)
    }

    pub fn has_chosen_percents(&self) -> bool {
        self.stored.quantiles.is_some()
    }

    pub fn choose_percents(&mut self, percentiles: Percentiles) {
        self.stored.quantiles = Some(percentiles);
    }
}

/// Whether two runs have the same trials. The file's name, the tier and the percentiles do not change those.
impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        play_alike(self.definition(), other.definition()) && self.sampling() == other.sampling()
    }
}

pub fn play_alike(a: &Definition, b: &Definition) -> bool {
    let sorted = |definition: &Definition| {
        let mut settings = definition.settings.clone();
        // The sort is stable, so the last value of a name stays last.
        settings.sort_by(|a, b| a.0.cmp(&b.0));
        settings
    };
    (&a.source.text, &a.entry, sorted(a)) == (&b.source.text, &b.entry, sorted(b))
}

impl TryFrom<Stored> for Settings {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        let program = Program::compile(&stored.model, stored.tier).map_err(|cause| diagnostics::render(&cause))?;
        Ok(Self { stored, program })
    }
}

impl From<Settings> for Stored {
    fn from(settings: Settings) -> Self {
        settings.stored
    }
}
