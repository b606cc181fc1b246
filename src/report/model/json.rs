//! The keys that a model has in the JSON report.

use crate::Estimate;
use crate::model::{Driver, Frequency, OutputKind, OutputValue, Percentile, Program, Summary};
use crate::random::Sampling;
use crate::report::convergence::Step;
use crate::report::sobol::random_trials;
use serde::{Serialize, Serializer};
use serde_json::Value;

#[derive(Serialize)]
pub struct SettingsKeys<'a> {
    function: Option<&'a str>,
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    loop_line: Option<usize>,
    parameters: Parameters<'a>,
    #[serde(skip_serializing_if = "Sampling::is_random")]
    sampling: Sampling,
}

/// An object whose keys keep their order.
pub struct Parameters<'a>(pub &'a [(String, Value)]);

#[derive(Serialize)]
pub struct Keys<Output> {
    pub outputs: Vec<Output>,
}

#[derive(Serialize)]
pub struct OutputKeys<'a> {
    name: &'a str,
    kind: OutputKind,
    count: u64,
    estimate: Option<f64>,
    interval: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random_trials: Option<f64>,
    /// What the interval rests on, if that is too little.
    weakness: Option<String>,
    sd: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
    quantiles: Option<Vec<QuantileKeys>>,
    outcomes: Option<Vec<OutcomeKeys<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    convergence: Option<Vec<Step>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Vec<PointKeys>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drivers: Option<&'a [Driver]>,
}

#[derive(Serialize)]
struct PointKeys {
    index: usize,
    count: u64,
    estimate: Option<f64>,
    interval: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random_trials: Option<f64>,
    sd: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
    quantiles: Option<Vec<QuantileKeys>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    convergence: Option<Vec<Step>>,
    /// Absent outside a study and in its first row, and null where there is nothing to compare.
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<Option<Estimate>>,
}

#[derive(Serialize)]
struct QuantileKeys {
    percent: OutputValue,
    #[serde(flatten)]
    estimate: Estimate,
    tail_mean: Estimate,
}

#[derive(Serialize)]
struct OutcomeKeys<'a> {
    value: &'a OutputValue,
    count: u64,
    probability: f64,
    interval: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random_trials: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    convergence: Option<Vec<Step>>,
}

impl<'a> SettingsKeys<'a> {
    pub fn new(program: &'a Program, sampling: Sampling) -> Self {
        Self {
            function: program.function(),
            loop_line: program.loop_line(),
            parameters: Parameters(program.parameters()),
            sampling,
        }
    }
}

impl Serialize for Parameters<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'a> OutputKeys<'a> {
    pub fn new(summary: &'a Summary) -> Self {
        let &Summary { kind, count, estimate, sd, min, max, .. } = summary;
        let trials = count + summary.left_out;
        let quantile = |&Percentile { percent, estimate, tail_mean }: &Percentile| QuantileKeys {
            percent: OutputValue::Number(percent),
            estimate,
            tail_mean,
        };
        let outcome = |Frequency { value, count, probability }: &'a Frequency| OutcomeKeys {
            value,
            count: *count,
            probability: probability.value(),
            interval: probability.interval(),
            random_trials: random_trials(probability, trials),
            convergence: None,
        };
        let point = |(index, point)| {
            let OutputKeys { count, estimate, interval, random_trials, sd, min, max, quantiles, .. } = Self::new(point);
            let (convergence, difference) = (None, None);
            PointKeys {
                index,
                count,
                estimate,
                interval,
                random_trials,
                sd,
                min,
                max,
                quantiles,
                convergence,
                difference,
            }
        };
        Self {
            name: &summary.name,
            kind,
            count,
            estimate: estimate.map(|estimate| estimate.value()),
            interval: estimate.and_then(|estimate| estimate.interval()),
            random_trials: estimate.and_then(|estimate| random_trials(&estimate, trials)),
            weakness: estimate.and_then(|estimate| estimate.weakness()).map(|weakness| weakness.to_string()),
            sd,
            min,
            max,
            quantiles: summary.quantiles.as_ref().map(|quantiles| quantiles.iter().map(quantile).collect()),
            outcomes: summary.outcomes.as_ref().map(|outcomes| outcomes.iter().map(outcome).collect()),
            convergence: None,
            drivers: None,
            points: (kind == OutputKind::Series).then(|| summary.points.iter().enumerate().map(point).collect()),
        }
    }

    /// For a later row of a study.
    pub fn with_point_differences(mut self, differences: &[Option<Estimate>]) -> Self {
        for point in self.points.iter_mut().flatten() {
            point.difference = Some(differences.get(point.index).copied().flatten());
        }
        self
    }

    /// Takes the next curve, or for labels and points one for each.
    pub fn with_steps(mut self, curves: &mut impl Iterator<Item = Vec<Step>>) -> Self {
        if self.kind == OutputKind::Label {
            self.outcomes.iter_mut().flatten().for_each(|outcome| outcome.convergence = curves.next());
        } else if let Some(points) = &mut self.points {
            points.iter_mut().for_each(|point| point.convergence = curves.next());
        } else {
            self.convergence = curves.next();
        }
        self
    }
}
