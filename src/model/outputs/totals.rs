//! The few numbers that give an output's probability or mean.

use super::moments::{Moments, Scratch};
use super::packed::Words;
use super::squares::Squares;
use crate::model::columns::{Column, Kind, Kinds};
use crate::simd::{Kernel, Simd};
use crate::stats::extent::extent;
use crate::stats::{Confidence, Estimate, LEAST_SQUARES, Proportion, Spread, Tally, scale_for};
use bytemuck::{Pod, Zeroable};

/// Each kind of value is tallied apart, since what the output is shows only at the end.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Totals {
    pub labels: u64,
    pub booleans: u64,
    pub hits: u64,
    pub numbers: Moments,
    pub min: f64,
    pub max: f64,
}

impl Default for Totals {
    fn default() -> Self {
        Self { min: f64::INFINITY, max: f64::NEG_INFINITY, ..Self::zeroed() }
    }
}

impl Totals {
    /// The trials that gave a value.
    pub fn count(&self) -> u64 {
        self.labels.saturating_add(self.booleans).saturating_add(self.numbers.count as u64)
    }

    pub fn is_chance(&self) -> bool {
        self.booleans > 0 && self.numbers.count == 0.0
    }

    pub fn misses(&self) -> u64 {
        self.booleans.saturating_sub(self.hits)
    }

    /// With the booleans counted as numbers.
    pub fn as_numbers(&self) -> Self {
        let mut totals = Self { booleans: 0, hits: 0, ..*self };
        for (value, count) in [(0.0, self.misses()), (1.0, self.hits)].into_iter().filter(|&(_, count)| count > 0) {
            let numbers = Moments::of_equal(value, count);
            totals.merge(&Self { numbers, min: value, max: value, ..Self::default() });
        }
        totals
    }

    /// The spread of the numbers, if there are two or more and it is known.
    pub fn spread(&self) -> Option<Spread> {
        let Moments { count, squares, .. } = self.numbers;
        let scale = scale_for(squares.root());
        let variance = if self.min == self.max { 0.0 } else { squares.scaled(scale) / (count - 1.0) };
        (count > 1.0 && variance.is_finite() && !self.has_lost_squares()).then_some(Spread { variance, scale })
    }

    /// A saved run may hold tiny numbers whose squares underflowed.
    fn has_lost_squares(&self) -> bool {
        self.min < self.max && self.numbers.squares.sum().is_some_and(|sum| sum < LEAST_SQUARES)
    }

    /// The probability or the mean, if there were booleans or numbers.
    pub fn estimate(&self, confidence: Confidence) -> Option<Estimate> {
        if self.is_chance() {
            return Some(Proportion::from_counts(self.hits, self.misses()).estimate(confidence));
        }
        let all @ Self { numbers, min, max, .. } = self.as_numbers();
        // Rounding must not take the mean of equal numbers away from them. A sum that overflowed gives no mean.
        let mean =
            Some(numbers.mean()).filter(|mean| mean.is_finite() || min == max).map(|mean| mean.max(min).min(max));
        let farthest = mean.map_or(f64::INFINITY, |mean| (max - mean).max(mean - min));
        (numbers.count > 0.0).then(|| Estimate::of_mean(numbers.count as u64, mean, all.spread(), farthest, confidence))
    }

    pub fn is_possible(&self, trials: u64) -> bool {
        let has_range = self.min <= self.max && self.min.is_finite() && self.max.is_finite();
        let has_none = self.min == f64::INFINITY && self.max == f64::NEG_INFINITY;
        self.numbers.is_possible(trials)
            && self.count() <= trials
            && self.hits <= self.booleans
            && if self.numbers.count > 0.0 { has_range } else { has_none }
    }
}

impl Tally for Totals {
    fn merge(&mut self, later: &Self) {
        self.labels = self.labels.saturating_add(later.labels);
        self.booleans = self.booleans.saturating_add(later.booleans);
        self.hits = self.hits.saturating_add(later.hits);
        let has_lost_squares = self.has_lost_squares() || later.has_lost_squares();
        self.numbers.merge(&later.numbers);
        // What was lost matters only while all the squares are tiny.
        if has_lost_squares && self.numbers.squares.scaled(1.0) < LEAST_SQUARES {
            self.numbers.squares = Squares::ZERO;
        }
        (self.min, self.max) = (self.min.min(later.min), self.max.max(later.max));
    }
}

/// Works out the totals of a batch.
pub(crate) struct Totalling<'a> {
    pub column: &'a Column,
    pub scratch: &'a mut Scratch,
}

impl Kernel for Totalling<'_> {
    type Output = Totals;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Totals {
        let (Column { values, kinds }, mut totals) = (self.column, Totals::default());
        match kinds {
            Kinds::All(Kind::Missing) => {}
            Kinds::All(Kind::Label) => totals.labels = values.len() as u64,
            Kinds::All(Kind::Bool) => (totals.booleans, totals.hits) = (values.len() as u64, count_of(1.0, values)),
            Kinds::All(Kind::Number) => {
                totals.numbers = Moments::of(values, self.scratch);
                (totals.min, totals.max) = extent(values);
            }
            Kinds::Each(kinds) => {
                let mut numbers = 0;
                for (&kind, &value) in kinds.iter().zip(values) {
                    totals.labels += u64::from(kind == Kind::Label);
                    totals.booleans += u64::from(kind == Kind::Bool);
                    totals.hits += u64::from((kind == Kind::Bool) & (value == 1.0));
                    numbers += u64::from(kind == Kind::Number);
                }
                if numbers > 0 {
                    totals.numbers =
                        Moments::of_some(values, kinds.iter().map(|&kind| kind == Kind::Number), self.scratch);
                    (totals.min, totals.max) = extent(self.scratch.gather(values, kinds, Kind::Number));
                }
            }
        }
        totals
    }
}

#[inline(always)]
pub(crate) fn count_of(wanted: f64, values: &[f64]) -> u64 {
    let mut count = 0;
    for &value in values {
        count += u64::from(value == wanted);
    }
    count
}

impl Words<8> for Totals {
    fn to_words(&self) -> [u64; 8] {
        bytemuck::cast(*self)
    }

    fn from_words(words: [u64; 8]) -> Self {
        bytemuck::cast(words)
    }
}
