//! The least and greatest difference between two rows in a trial, which an interval under Sobol sampling allows for.

use crate::model::columns::Column;
use crate::model::outputs::packed::Words;
use crate::simd::{Kernel, Simd};
use crate::stats::Tally;
use crate::stats::extent::extent;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extremes {
    least: f64,
    greatest: f64,
}

impl Extremes {
    pub const NONE: Self = Self { least: f64::INFINITY, greatest: f64::NEG_INFINITY };

    pub fn range(self) -> Option<f64> {
        Some(self.greatest - self.least).filter(|&range| range >= 0.0)
    }
}

impl Tally for Extremes {
    fn merge(&mut self, later: &Self) {
        *self = Self { least: self.least.min(later.least), greatest: self.greatest.max(later.greatest) };
    }
}

impl Words<2> for Extremes {
    fn to_words(&self) -> [u64; 2] {
        [self.least, self.greatest].map(f64::to_bits)
    }

    fn from_words(words: [u64; 2]) -> Self {
        let [least, greatest] = words.map(f64::from_bits);
        Self { least, greatest }
    }
}

/// Works out the extremes of a batch without labels.
pub(super) struct FindingExtremes<'a> {
    pub first: &'a Column,
    pub this: &'a Column,
    pub differences: &'a mut Vec<f64>,
}

impl Kernel for FindingExtremes<'_> {
    type Output = Extremes;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Extremes {
        self.differences.clear();
        self.differences.extend(self.first.values.iter().zip(&self.this.values).map(|(before, after)| after - before));
        let (least, greatest) = extent(self.differences);
        Extremes { least, greatest }
    }
}
