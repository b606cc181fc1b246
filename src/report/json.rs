//! The JSON report. Its keys are a promise, so it has types of its own.

use super::convergence::{Curve, Step};
use super::distribution::{Distribution, ValueRow};
use super::sobol::random_trials;
use super::{Resources, RunFacts, TierUse};
use crate::Estimate;
use serde::Serialize;
use std::io::{self, Write};

#[derive(Serialize)]
struct Json<Settings, Outputs> {
    schema: u32,
    game: &'static str,
    settings: Settings,
    seed: String,
    trials: u64,
    status: String,
    confidence: f64,
    #[serde(flatten)]
    outputs: Outputs,
    timing: Timing,
}

#[derive(Serialize)]
struct Timing {
    seconds: f64,
    trials_per_second: f64,
    threads: usize,
    simd: &'static str,
    #[serde(flatten)]
    tier: Option<TierUse>,
}

/// The keys of `outputs` go between those of the run and `timing`.
pub fn write(run: &RunFacts, settings: impl Serialize, outputs: impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let Resources { threads, simd, tier } = run.resources.unwrap_or(Resources { threads: 0, simd: "none", tier: None });
    let seconds = run.elapsed.as_secs_f64();
    let json = Json {
        schema: 1,
        game: run.subject,
        settings,
        seed: run.seed.to_string(),
        trials: run.trials,
        status: run.status.to_string(),
        confidence: run.confidence.level(),
        outputs,
        timing: Timing { seconds, trials_per_second: run.simulated as f64 / seconds.max(1e-9), threads, simd, tier },
    };
    serde_json::to_writer_pretty(&mut *out, &json)?;
    writeln!(out)
}

/// The keys for a [`Distribution`].
#[derive(Serialize)]
pub struct DistributionKeys {
    outcomes: Vec<OutcomeRow>,
    mean: Mean,
}

#[derive(Serialize)]
struct OutcomeRow {
    value: u32,
    count: u64,
    probability: f64,
    interval: Option<(f64, f64)>,
    exact: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random_trials: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    convergence: Option<Vec<Step>>,
}

#[derive(Serialize)]
struct Mean {
    estimate: f64,
    interval: Option<(f64, f64)>,
    exact: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random_trials: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    convergence: Option<Vec<Step>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<Estimate>,
}

impl DistributionKeys {
    pub fn new(Distribution { counts, rows, mean, exact }: &Distribution) -> Self {
        let trials = counts.count();
        let outcome = |&ValueRow { value, count, probability, exact }: &ValueRow| OutcomeRow {
            value,
            count,
            probability: probability.value(),
            interval: probability.interval(),
            exact,
            random_trials: random_trials(&probability, trials),
            convergence: None,
        };
        let exact = exact.as_ref().map(|exact| exact.mean);
        Self {
            outcomes: rows.iter().map(outcome).collect(),
            mean: Mean {
                estimate: mean.value(),
                interval: mean.interval(),
                exact,
                random_trials: random_trials(mean, trials),
                convergence: None,
                difference: None,
            },
        }
    }

    /// For a row of a sweep: how far its mean lies above the first row's.
    pub fn with_difference(mut self, difference: Option<Estimate>) -> Self {
        self.mean.difference = difference;
        self
    }

    /// Takes the curve of each outcome, and then that of the mean.
    pub fn with_curves(mut self, curves: &[Curve]) -> Self {
        let places =
            self.outcomes.iter_mut().map(|outcome| &mut outcome.convergence).chain([&mut self.mean.convergence]);
        places.zip(curves).for_each(|(place, curve)| *place = Some(curve.steps.clone()));
        self
    }
}
