//! The tally of a model's outputs.

use super::details::{Details, MAX_LABELS};
use super::drivers::Products;
use super::pairwise::{merge_each, merge_growing};
use super::replicates::{Parts, Sums, Value};
use super::sketches::Sketches;
use super::totals::Totals;
use crate::Error;
use crate::engine::Abridge;
use crate::model::columns::{MAX_POINTS, Role};
use crate::model::diagnostic::{Diagnostic, shortened};
use crate::model::plan::too_many_points;
use crate::random::Sampling;
use crate::stats::{Confidence, Estimate, Proportion, Tally};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

/// What some trials gave for each output. In a study, the outputs of all rows follow one another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outputs {
    pub(crate) trials: u64,
    #[serde(with = "super::packed")]
    pub(crate) totals: Vec<Totals>,
    /// Empty until some output has any, which spares a large sweep the room.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) details: Vec<Details>,
    /// Empty except under Sobol sampling.
    #[serde(default, with = "super::packed", skip_serializing_if = "Vec::is_empty")]
    pub(super) replicates: Vec<Sums>,
    /// In place of the details' quantiles, for minor outputs and for points.
    #[serde(default, skip_serializing_if = "Sketches::is_empty")]
    pub(super) sketches: Sketches,
    /// For each series, a tally whose outputs are its points. The series' own totals are those of its length.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) series: BTreeMap<usize, Self>,
    /// One for each output, if their drivers are wanted.
    #[serde(default, with = "super::packed", skip_serializing_if = "Vec::is_empty")]
    pub(super) products: Vec<Products>,
}

impl Outputs {
    pub(crate) fn new(outputs: usize) -> Self {
        let (details, replicates, sketches, series, products) = Default::default();
        Self { trials: 0, totals: vec![Totals::default(); outputs], details, replicates, sketches, series, products }
    }

    /// The greatest length that a series has had.
    pub fn points_of(&self, output: usize) -> usize {
        self.totals[output].max.max(0.0) as usize
    }

    pub(crate) fn details(&self, output: usize) -> Option<&Details> {
        self.details.get(output)
    }

    pub(super) fn all_details(&mut self, outputs: usize) -> &mut [Details] {
        self.details.resize_with(outputs, Details::default);
        &mut self.details
    }

    /// Each label of an output, with its count and its probability.
    pub(crate) fn labels(&self, output: usize, confidence: Confidence) -> impl Iterator<Item = (&str, u64, Estimate)> {
        let all = self.totals[output].labels;
        self.details(output).into_iter().flat_map(|details| &details.labels.0).map(move |(label, &count)| {
            let plain = Proportion::from_counts(count, all.saturating_sub(count)).estimate(confidence);
            (label.as_str(), count, refined(plain, self.shares(output, &Value::Label(label.clone())), confidence))
        })
    }

    /// The probability or the mean of an output, unless it has labels or no values.
    pub(crate) fn estimate(&self, output: usize, confidence: Confidence) -> Option<Estimate> {
        Some(refined(self.totals[output].estimate(confidence)?, self.means(output), confidence))
    }

    /// Under Sobol sampling, an output's probability or mean in each replicate.
    pub(crate) fn means(&self, output: usize) -> Option<Parts> {
        self.replicates.get(output).map(Sums::parts)
    }

    /// Under Sobol sampling, the share of a label or number in each replicate, if it is known.
    pub(crate) fn shares(&self, output: usize, value: &Value) -> Option<Parts> {
        let counts = self.details(output)?.by_replicate.as_ref();
        counts.filter(|_| self.totals[output].booleans == 0)?.parts(value)
    }

    /// Refuses a model's outputs, from this one on, if they cannot be summed up.
    pub(crate) fn check_all(&self, first_output: usize, names: &[String]) -> Result<(), Box<Diagnostic>> {
        let series = self.series.range(first_output..first_output + names.len());
        if series.map(|(_, points)| points.totals.len()).sum::<usize>() > MAX_POINTS {
            let fault = too_many_points();
            let (message, help) = (fault.message().into(), fault.advice().map(Into::into));
            return Err(Box::new(Diagnostic { message, help, ..Diagnostic::default() }));
        }
        (first_output..).zip(names).try_for_each(|(output, name)| self.check(output, name))
    }

    /// Refuses an output whose values cannot be summed up together.
    pub(crate) fn check(&self, output: usize, name: &str) -> Result<(), Box<Diagnostic>> {
        let totals = &self.totals[output];
        let Some(details) = self.details(output).filter(|_| totals.labels > 0) else { return Ok(()) };
        let name = shortened(name);
        let example = shortened(details.labels.0.keys().next().map_or("", String::as_str));
        let (message, help) = if totals.count() > totals.labels {
            let other = if totals.is_chance() { "True or False" } else { "a number" };
            (
                format!("the output `{name}` is text in some trials, such as {example:?}, and {other} in others"),
                "return text every time, as `str(...)` does; or return None to leave a trial out; or return two outputs",
            )
        } else if details.has_too_many_labels() {
            const { assert!(MAX_LABELS == 1_000) };
            (
                format!("the output `{name}` has more than 1,000 different labels, such as {example:?}"),
                "each text is counted as a label; return a number, or sort the texts into fewer groups",
            )
        } else {
            return Ok(());
        };
        Err(Box::new(Diagnostic { message, help: Some(help.into()), ..Diagnostic::default() }))
    }

    /// Whether this could be the tally of such outputs in these trials.
    pub(crate) fn is_possible(
        &self,
        roles: &[Role],
        trials: Range<u64>,
        keeps_quantiles: bool,
        sampling: Sampling,
    ) -> bool {
        let (none, outputs, count) = (Details::default(), roles.len(), trials.end - trials.start);
        let is_possible = |(output, (totals, &role)): (usize, (&Totals, &Role))| {
            let details = self.details(output).unwrap_or(&none);
            totals.is_possible(count) && details.agrees_with(totals, keeps_quantiles && role == Role::Main)
        };
        let sketched = |(totals, &role): (&Totals, &Role)| match keeps_quantiles && role == Role::Minor {
            true => totals.numbers.count as u64,
            false => 0,
        };
        let has_points = |(&output, points): (&usize, &Self)| {
            let (length, own) = (self.points_of(output), &self.totals[output]);
            length <= MAX_POINTS
                && own.count() == own.numbers.count as u64
                && points.is_possible(&vec![Role::Minor; length], trials.clone(), keeps_quantiles, sampling)
                && points.totals.iter().all(|totals| totals.labels == 0 && totals.count() <= own.count())
        };
        let series = (0..outputs).filter(|&output| roles[output] == Role::Series && count > 0);
        (self.trials, self.totals.len()) == (count, outputs)
            && [0, outputs].contains(&self.details.len())
            && self.totals.iter().zip(roles).enumerate().all(is_possible)
            && self.sketches.is_possible(&trials, self.totals.iter().zip(roles).map(sketched))
            && self.series.keys().copied().eq(series)
            && self.series.iter().all(has_points)
            && if sampling.is_random() || count == 0 {
                self.replicates.is_empty()
            } else {
                self.replicates.iter().map(Sums::count).eq(self.totals.iter().map(Totals::count))
            }
    }
}

/// An estimate with its interval from the replicates, if there are any.
pub(super) fn refined(plain: Estimate, parts: Option<Parts>, confidence: Confidence) -> Estimate {
    parts.map_or(plain, |parts| plain.over_replicates(&parts, confidence))
}

impl Tally for Outputs {
    fn merge(&mut self, later: &Self) {
        self.trials = self.trials.saturating_add(later.trials);
        merge_growing(&mut self.totals, &later.totals);
        merge_growing(&mut self.products, &later.products);
        self.sketches.merge(&later.sketches);
        for (&output, points) in &later.series {
            self.series.entry(output).and_modify(|own| own.merge(points)).or_insert_with(|| points.clone());
        }
        if self.replicates.is_empty() {
            self.replicates.clone_from(&later.replicates);
        } else {
            merge_growing(&mut self.replicates, &later.replicates);
        }
        if !later.details.is_empty() {
            merge_each(self.all_details(self.totals.len()), &later.details);
        }
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        Ok((0..self.totals.len()).flat_map(|output| self.estimates_of(output, confidence)).collect())
    }
}

impl Abridge for Outputs {
    fn abridged(&self) -> Self {
        let details = self.details.iter().map(|Details { labels, by_replicate, .. }| {
            let by_replicate = by_replicate.as_ref().filter(|_| !labels.is_empty()).cloned();
            Details { quantiles: None, labels: labels.clone(), by_replicate }
        });
        let totals = self.totals.clone();
        let replicates = self.replicates.clone();
        let series = self.series.iter().map(|(&output, points)| (output, points.abridged())).collect();
        Self { trials: self.trials, totals, details: details.collect(), replicates, series, ..Self::new(0) }
    }
}
