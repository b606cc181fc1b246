//! What a run says of one output, as plain data.

use super::replicates::Value;
use super::shape::Shape;
use super::tally::{Outputs, refined};
use crate::model::columns::Role;
use crate::model::diagnostic::Diagnostic;
use crate::stats::{Confidence, Estimate, MOST_DISTINCT, Part, Proportion, Ranked, Spread};
use serde::Serialize;
use std::iter::repeat;

/// The percentiles that a report shows unless others are asked for.
pub const DEFAULT_PERCENTS: [f64; 9] = [1.0, 5.0, 10.0, 25.0, 50.0, 75.0, 90.0, 95.0, 99.0];

/// What an output's values were.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OutputKind {
    /// Booleans.
    Chance,
    /// Numbers. Booleans among them count as 1 and 0. An output that had no value at all has this kind too.
    Number,
    /// Strings.
    Label,
    /// Lists of numbers or booleans.
    Series,
}

/// The estimates for one output.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// The output's name.
    pub name: String,
    /// What its values were.
    pub kind: OutputKind,
    /// The trials that gave a value.
    pub count: u64,
    /// The trials that gave `None`.
    pub left_out: u64,
    /// The probability or the mean. Labels have none, and nor has an output without values.
    pub estimate: Option<Estimate>,
    /// The standard deviation of numbers.
    pub sd: Option<f64>,
    /// The least number.
    pub min: Option<f64>,
    /// The greatest number.
    pub max: Option<f64>,
    /// The median of numbers, whichever percentiles were asked for.
    pub median: Option<f64>,
    /// The percentiles of numbers, in the order asked for.
    pub quantiles: Option<Vec<Percentile>>,
    /// Each value's probability, ascending. Numbers have these only if at most 4,096 differ.
    pub outcomes: Option<Vec<Frequency>>,
    /// How numbers are spread, for histograms.
    pub shape: Option<Shape>,
    /// Those of a series, from index 0. They have no outcomes and no shape.
    pub points: Vec<Self>,
}

/// A percentile, and the mean of the tail that leads from it away from the median.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Percentile {
    /// From 0 to 100.
    pub percent: f64,
    /// The least value that this share of the numbers do not exceed.
    pub estimate: Estimate,
    /// For 50, the tail is the higher half.
    pub tail_mean: Estimate,
}

/// How often one value came up.
#[derive(Clone, Debug, PartialEq)]
pub struct Frequency {
    /// The value.
    pub value: OutputValue,
    /// The trials that gave it.
    pub count: u64,
    /// Its share of the trials that were not left out.
    pub probability: Estimate,
}

/// A value of an output. It is serialised as the plain JSON value, and a whole number as an integer.
#[derive(Clone, Debug, PartialEq)]
pub enum OutputValue {
    /// Of a chance.
    Bool(bool),
    /// Of a number.
    Number(f64),
    /// Of a label.
    Label(String),
}

impl Serialize for OutputValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Bool(value) => value.serialize(serializer),
            Self::Number(value) if value.fract() == 0.0 && value.abs() < 1e18 => (value as i64).serialize(serializer),
            Self::Number(value) => value.serialize(serializer),
            Self::Label(ref text) => text.serialize(serializer),
        }
    }
}

impl Outputs {
    /// Fails for an output whose values cannot be summed up together.
    pub(crate) fn summary(
        &self,
        (output, role): (usize, Role),
        name: &str,
        confidence: Confidence,
        percents: &[f64],
    ) -> Result<Summary, Box<Diagnostic>> {
        self.check(output, name)?;
        let totals = &self.totals[output];
        let count = self.totals[output].count();
        let frequency = |value, hits: u64| {
            let parts = match value {
                OutputValue::Number(number) => self.shares(output, &Value::Number(number)),
                OutputValue::Bool(false) => self.means(output).map(|parts| parts.map(Part::complement)),
                _ => self.means(output),
            };
            let plain = Proportion::from_counts(hits, count.saturating_sub(hits)).estimate(confidence);
            Frequency { value, count: hits, probability: refined(plain, parts, confidence) }
        };
        let mut summary = Summary {
            name: name.into(),
            kind: OutputKind::Number,
            count,
            left_out: self.trials.saturating_sub(count),
            estimate: self.estimate(output, confidence),
            sd: None,
            min: None,
            max: None,
            median: None,
            quantiles: None,
            outcomes: None,
            shape: None,
            points: Vec::new(),
        };
        if role == Role::Series {
            (summary.kind, summary.estimate) = (OutputKind::Series, None);
            for (points, index) in
                self.series.get(&output).into_iter().flat_map(|it| repeat(it).zip(0..it.totals.len()))
            {
                let point = points.summary((index, Role::Minor), &format!("{name}[{index}]"), confidence, percents)?;
                summary.points.push(Summary { outcomes: None, shape: None, ..point });
            }
        } else if totals.labels > 0 {
            let outcome = |(label, count, probability): (&str, _, _)| Frequency {
                value: OutputValue::Label(label.into()),
                count,
                probability,
            };
            summary.kind = OutputKind::Label;
            summary.outcomes = Some(self.labels(output, confidence).map(outcome).collect());
        } else if totals.is_chance() {
            let outcomes = [(false, totals.misses()), (true, totals.hits)];
            summary.kind = OutputKind::Chance;
            summary.outcomes = Some(outcomes.map(|(value, hits)| frequency(OutputValue::Bool(value), hits)).into());
        } else if count > 0 {
            let numbers = totals.as_numbers();
            (summary.sd, summary.min, summary.max) =
                (numbers.spread().map(Spread::std_dev), Some(numbers.min), Some(numbers.max));
            if let Some(ranked) = self.ranked(output) {
                let spans = ranked.spans();
                let percentile = |&percent: &f64| Percentile::of(&ranked, percent, confidence);
                summary.median = Some(ranked.value_at(0.5));
                summary.quantiles = Some(percents.iter().map(percentile).collect());
                summary.outcomes = (spans.len() <= MOST_DISTINCT && spans.iter().all(|span| span.low == span.high))
                    .then(|| spans.iter().map(|span| frequency(OutputValue::Number(span.low), span.count)).collect());
                summary.shape = Some(Shape(ranked));
            }
        }
        Ok(summary)
    }

    /// An output's numbers and booleans in order, if its quantiles were kept.
    fn ranked(&self, output: usize) -> Option<Ranked> {
        let totals = &self.totals[output];
        if let Some(sketch) = self.sketches.get(output) {
            let booleans = [(0.0, totals.misses()), (1.0, totals.hits)];
            return Some(sketch.ranked((totals.min, totals.max), &booleans));
        }
        let mut quantiles = self.details(output)?.quantiles.clone()?;
        quantiles.add(0.0, totals.misses());
        quantiles.add(1.0, totals.hits);
        Some(quantiles.ranked())
    }
}

impl Percentile {
    fn of(ranked: &Ranked, percent: f64, confidence: Confidence) -> Self {
        // Plainly divided, 99.9 would give a little more than 0.999, and so the next rank.
        let share = (percent * 1e13).round() / 1e15;
        Self { percent, estimate: ranked.quantile(share, confidence), tail_mean: ranked.tail_mean(share, confidence) }
    }
}
