//! Estimates as they stood at doubling counts.

mod plot;
mod text;

pub use plot::draw;
pub use text::write as write_text;

use super::csv::{estimate_cells, number_cell, text_cell};
use super::distribution::Distribution;
use crate::Estimate;
use serde::Serialize;
use std::io::{self, Write};

/// The courses of all of a run's estimates.
pub struct Convergence {
    /// What was run, for the picture.
    pub title: String,
    pub curves: Vec<Curve>,
}

/// The course of one probability or mean.
pub struct Curve {
    /// The output and the statistic, as the CSV names them.
    pub output: String,
    pub statistic: String,
    /// What the text and the picture call it. They leave out a curve that has no heading.
    pub heading: Option<String>,
    pub is_chance: bool,
    pub exact: Option<f64>,
    /// Ascending by count.
    pub steps: Vec<Step>,
}

/// It is serialised as the JSON report has it.
#[derive(Clone, Copy, Serialize)]
pub struct Step {
    pub trials: u64,
    #[serde(flatten)]
    pub estimate: Estimate,
}

impl Curve {
    /// The counts at which the interval had a width, each with half of that.
    fn errors(&self) -> impl Iterator<Item = (f64, f64)> {
        let error = |step: &Step| Some((step.trials as f64, step.estimate.half_width()?));
        self.steps.iter().filter_map(error).filter(|&(_, error)| error > 0.0 && error.is_finite())
    }
}

/// The curves that have a heading, each with it.
fn headed(curves: &[Curve]) -> impl Iterator<Item = (&str, &Curve)> {
    curves.iter().filter(|curve| !curve.steps.is_empty()).filter_map(|curve| Some((curve.heading.as_deref()?, curve)))
}

/// A curve for each row of a distribution, and last one for its mean. `estimates` gives those of a tally.
pub fn distribution_curves<T>(
    output: &str,
    distribution: &Distribution,
    stages: &[(u64, &T)],
    estimates: impl Fn(&T) -> (Vec<Estimate>, Estimate),
    heading_of_value: impl Fn(u32) -> Option<String>,
) -> Vec<Curve> {
    let curve = |statistic, heading, is_chance, exact| Curve {
        output: output.into(),
        statistic,
        heading,
        is_chance,
        exact,
        steps: Vec::new(),
    };
    let rows = distribution.rows.iter();
    let mut curves: Vec<_> =
        rows.map(|row| curve(format!("P({})", row.value), heading_of_value(row.value), true, row.exact)).collect();
    curves.push(curve("mean".into(), Some(format!("the mean {output}")), false, distribution.exact_mean()));
    for &(trials, tally) in stages {
        let (chances, mean) = estimates(tally);
        for (curve, estimate) in curves.iter_mut().zip(chances.into_iter().chain([mean])) {
            curve.steps.push(Step { trials, estimate });
        }
    }
    curves
}

pub fn write_csv(curves: &[Curve], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(["trials", "output", "statistic", "estimate", "low", "high", "exact"])?;
    for curve in curves {
        let output = text_cell(&curve.output);
        let statistic = text_cell(&curve.statistic);
        let exact = curve.exact.map(number_cell).unwrap_or_default();
        for Step { trials, estimate } in &curve.steps {
            let [value, low, high] = estimate_cells(estimate);
            writer.write_record([&trials.to_string(), &output, &statistic, &value, &low, &high, &exact])?;
        }
    }
    writer.flush()
}
