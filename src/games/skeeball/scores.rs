//! The tally of skee-ball.

use crate::engine::Abridge;
use crate::random::{REPLICATES, Sampling, trials_by_replicate};
use crate::stats::Part;
use crate::{Confidence, Error, Estimate, Histogram, Proportion, Tally};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Throws in each row of [`Board::row_points`](super::Board::row_points).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Scores {
    /// Of random throws.
    Random(Vec<u64>),
    /// Of Sobol throws, with each row's count in each replicate.
    Sobol(Vec<[u64; REPLICATES]>),
}

impl Scores {
    pub(super) fn new(rows: usize, sampling: Sampling) -> Self {
        match sampling {
            Sampling::Random => Self::Random(vec![0; rows]),
            Sampling::Sobol => Self::Sobol(vec![[0; REPLICATES]; rows]),
        }
    }

    /// The throws in each row.
    pub fn rows(&self) -> Vec<u64> {
        match self {
            Self::Random(rows) => rows.clone(),
            Self::Sobol(rows) => rows.iter().map(|row| sum(row.iter().copied())).collect(),
        }
    }

    /// Each row's chance.
    pub fn chances(&self, confidence: Confidence) -> Vec<Estimate> {
        let rows = self.rows();
        let total = sum(rows.iter().copied());
        let plain = rows.iter().map(|&count| Proportion::from_counts(count, total - count).estimate(confidence));
        let Self::Sobol(rows) = self else { return plain.collect() };
        let throws = throws_by_replicate(rows);
        let parts = |row: &[u64; REPLICATES]| std::array::from_fn(|at| Part::of_total(row[at] as f64, throws[at]));
        plain.zip(rows).map(|(plain, row)| plain.over_replicates(&parts(row), confidence)).collect()
    }

    /// The throws by their score, given each row's points.
    pub fn histogram(&self, points: &[u32]) -> Histogram<u32> {
        let mut histogram = Histogram::default();
        points.iter().zip(self.rows()).for_each(|(&points, count)| histogram.add(points, count));
        histogram
    }

    /// The mean score, given each row's points.
    pub fn mean(&self, points: &[u32], confidence: Confidence) -> Estimate {
        let plain = self.histogram(points).estimate(confidence);
        let Self::Sobol(rows) = self else { return plain };
        let throws = throws_by_replicate(rows);
        let total = |at: usize| rows.iter().zip(points).map(|(row, &points)| row[at] as f64 * f64::from(points)).sum();
        plain.over_replicates(&std::array::from_fn(|at| Part::of_total(total(at), throws[at])), confidence)
    }

    /// Whether a tally from a file could be that of these throws, counted from 0, on a board with so many rows.
    pub fn could_be(&self, row_count: usize, sampling: Sampling, throws: Range<u64>) -> bool {
        match (self, sampling) {
            (Self::Random(rows), Sampling::Random) => {
                rows.len() == row_count && sum(rows.iter().copied()) == throws.end - throws.start
            }
            (Self::Sobol(rows), Sampling::Sobol) => {
                rows.len() == row_count && throws_by_replicate(rows) == trials_by_replicate(throws)
            }
            _ => false,
        }
    }

    /// All counts: row after row, and within a row, replicate after replicate.
    fn counts_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Random(rows) => rows,
            Self::Sobol(rows) => rows.as_flattened_mut(),
        }
    }
}

fn sum(counts: impl Iterator<Item = u64>) -> u64 {
    counts.fold(0, u64::saturating_add)
}

fn throws_by_replicate(rows: &[[u64; REPLICATES]]) -> [u64; REPLICATES] {
    std::array::from_fn(|replicate| sum(rows.iter().map(|row| row[replicate])))
}

impl Abridge for Scores {}

impl Tally for Scores {
    fn merge(&mut self, later: &Self) {
        let later = match later {
            Self::Random(rows) => rows,
            Self::Sobol(rows) => rows.as_flattened(),
        };
        for (count, later) in self.counts_mut().iter_mut().zip(later) {
            *count = count.saturating_add(*later);
        }
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        Ok(self.chances(confidence))
    }
}
