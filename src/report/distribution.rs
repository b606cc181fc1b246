//! An output whose values are whole numbers, such as a score.

use crate::{Confidence, Estimate, Histogram};

#[derive(Clone)]
pub struct Distribution {
    pub counts: Histogram<u32>,
    pub mean: Estimate,
    /// Ascending by value.
    pub rows: Vec<ValueRow>,
    /// `None` if it is unknown or will not be shown.
    pub exact: Option<Exact>,
}

/// One value's line of a report.
#[derive(Clone)]
pub struct ValueRow {
    pub value: u32,
    pub count: u64,
    pub probability: Estimate,
    pub exact: Option<f64>,
}

/// The true distribution.
#[derive(Clone)]
pub struct Exact {
    /// Every value, ascending, with its chance.
    pub chances: Vec<(u32, f64)>,
    pub mean: f64,
    pub std_dev: f64,
}

impl Distribution {
    /// Each of `listed`, which is ascending, gets a row.
    pub fn new(counts: Histogram<u32>, listed: Vec<u32>, confidence: Confidence, exact: Option<Exact>) -> Self {
        let row = |value| {
            let proportion = counts.proportion(value);
            let exact = exact.as_ref().map(|exact| exact.chance_of(value));
            ValueRow { value, count: proportion.hits(), probability: proportion.estimate(confidence), exact }
        };
        let rows = listed.into_iter().map(row).collect();
        Self { mean: counts.estimate(confidence), counts, rows, exact }
    }

    pub fn exact_mean(&self) -> Option<f64> {
        self.exact.as_ref().map(|exact| exact.mean)
    }
}

impl Exact {
    pub fn new(chances: Vec<(u32, f64)>) -> Self {
        let mean: f64 = chances.iter().map(|&(value, chance)| f64::from(value) * chance).sum();
        let squared_distance = |value: u32| (f64::from(value) - mean) * (f64::from(value) - mean);
        let variance: f64 = chances.iter().map(|&(value, chance)| squared_distance(value) * chance).sum();
        Self { chances, mean, std_dev: variance.sqrt() }
    }

    /// The likeliest value, and the lowest on a tie.
    pub fn mode(&self) -> Option<u32> {
        self.chances.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|&(value, _)| value)
    }

    pub fn chance_of(&self, value: u32) -> f64 {
        self.chances.binary_search_by_key(&value, |&(value, _)| value).map_or(0.0, |index| self.chances[index].1)
    }
}
