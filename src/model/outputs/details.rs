//! The counts behind an output's percentiles and labels. Unlike its totals, they add up alike in any order.

use super::moments::Scratch;
use super::replicates::ValueCounts;
use super::totals::{Totals, count_of};
use crate::model::columns::{Column, Kind, Kinds};
use crate::simd::{Kernel, Level, Simd};
use crate::stats::{Quantiles, Tally};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most different labels of an output.
pub const MAX_LABELS: usize = 1_000;
/// For so few labels, a vector pass for each is quicker than one scalar pass.
const FEW_LABELS: usize = 8;

/// A value for each label. Of too many labels it keeps the first 1,001 in alphabetical order, however they arrived.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ByLabel<T>(pub BTreeMap<String, T>);

impl<T: Default> ByLabel<T> {
    pub fn update(&mut self, label: &str, change: impl FnOnce(&mut T)) {
        match self.0.get_mut(label) {
            Some(value) => change(value),
            None => change(self.0.entry(label.into()).or_default()),
        }
        if self.0.len() > MAX_LABELS + 1 {
            self.0.pop_last();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Details {
    /// Of the numbers, without the booleans. A study may do without them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quantiles: Option<Quantiles>,
    #[serde(default, skip_serializing_if = "ByLabel::is_empty")]
    pub labels: ByLabel<u64>,
    /// Under Sobol sampling, of the labels, or of the numbers if their quantiles are kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_replicate: Option<ValueCounts>,
}

impl Details {
    pub fn record_numbers(&mut self, Column { values, kinds }: &Column, scratch: &mut Scratch, level: Level) {
        let numbers = match kinds {
            Kinds::All(_) => values,
            Kinds::Each(kinds) => scratch.gather(values, kinds, Kind::Number),
        };
        self.quantiles.get_or_insert_default().record_finite(numbers, level);
    }

    pub fn record_labels(&mut self, column: &Column, labels: &[Arc<str>], scratch: &mut Scratch, level: Level) {
        let indices = match &column.kinds {
            Kinds::All(_) => &column.values,
            Kinds::Each(kinds) => scratch.gather(&column.values, kinds, Kind::Label),
        };
        let counts = level.run(CountingLabels { indices, labels: labels.len() });
        for (label, count) in labels.iter().zip(counts).filter(|&(_, count)| count > 0) {
            self.labels.update(label, |total| *total += count);
        }
    }

    pub fn has_too_many_labels(&self) -> bool {
        self.labels.0.len() > MAX_LABELS
    }

    pub fn agrees_with(&self, totals: &Totals, keeps_quantiles: bool) -> bool {
        let labelled: u128 = self.labels.0.values().map(|&count| u128::from(count)).sum();
        let ranked = self.quantiles.as_ref().map_or((0, 0), |quantiles| (quantiles.count(), quantiles.non_finite()));
        (labelled == u128::from(totals.labels) || self.has_too_many_labels())
            && ranked == (if keeps_quantiles { totals.numbers.count as u64 } else { 0 }, 0)
    }
}

impl Tally for Details {
    fn merge(&mut self, later: &Self) {
        if let Some(quantiles) = &later.quantiles {
            self.quantiles.get_or_insert_default().merge(quantiles);
        }
        if let Some(counts) = &later.by_replicate {
            self.by_replicate.get_or_insert_default().merge(counts);
        }
        for (label, &count) in &later.labels.0 {
            self.labels.update(label, |total| *total = total.saturating_add(count));
        }
    }
}

struct CountingLabels<'a> {
    indices: &'a [f64],
    labels: usize,
}

impl Kernel for CountingLabels<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Vec<u64> {
        let mut counts = vec![0; self.labels];
        if self.labels <= FEW_LABELS {
            for (index, count) in counts.iter_mut().enumerate() {
                *count = count_of(index as f64, self.indices);
            }
        } else {
            self.indices.iter().for_each(|&index| counts[index as usize] += 1);
        }
        counts
    }
}
