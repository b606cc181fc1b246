//! Exact counts of the values that come up often, which bins alone would blur.
//!
//! A value is counted from the first block in which it makes up a thousandth. Trials are alike, so one that holds
//! 1% of them does that in the first block of every tally, and its count is exact however tallies are merged.
//! Which rarer values get counted does depend on the blocks, so those are never reported.

use super::counting::count_exactly;
use super::table::{Table, hash};
use super::{key_of, value_of};

/// The most values that are counted at once.
const MOST_COUNTED: usize = 1_024;
/// For so few values, a vector pass for each is quicker than a search.
const FEW: usize = 8;
/// A value is reported if at least one number in so many equals it.
pub(super) const REPORTED_ONE_IN: u64 = 100;
/// The same for saving, with a margin, since a part of a run may have less than its share.
pub(super) const SAVED_ONE_IN: u64 = 200;

/// How often a value must come up in a block of numbers to be counted from then on.
pub(super) fn least_times(block: u64) -> u64 {
    (block / 1_024).max(4)
}

/// For each value's key, its count and its credit, which decides what goes when there are too many. Zero is not among them.
#[derive(Clone, Debug, Default)]
pub(super) struct Frequent(Table<2>);

impl Frequent {
    /// Takes the exact counts of all of a block's values.
    pub fn add_block(&mut self, counts: &Table<1>) {
        self.add_counts(counts, least_times(counts.iter().map(|(_, &[times])| times).sum()));
    }

    /// Adds the counts of the known values, and of those that came up `least` times.
    pub fn add_counts(&mut self, counts: &Table<1>, least: u64) {
        for (key, &[times]) in counts.iter() {
            if times >= least && key != key_of(0.0) || self.0.contains(key) {
                self.add(key, [times; 2]);
            }
        }
        self.fit();
    }

    /// Takes a block of values, of which `crowded` lie in bins with enough numbers to hold a new frequent value.
    #[inline(always)]
    pub fn record(&mut self, values: &[f64], crowded: u64) {
        let least = least_times(values.len() as u64);
        if self.0.len() <= FEW {
            let mut counts = Table::default();
            let mut explained = 0;
            for (key, _) in self.0.iter() {
                let wanted = value_of(key);
                let mut times = 0;
                for &value in values {
                    times += u64::from(value == wanted);
                }
                *counts.row(key) = [times];
                explained += if times >= least { times } else { 0 };
            }
            if crowded < explained + least {
                return self.add_counts(&counts, least);
            }
        }
        self.add_counts(&self.count_candidates(values, least), least);
    }

    /// The exact counts of the known values, of all that come up `least` times, and of a few others.
    fn count_candidates(&self, values: &[f64], least: u64) -> Table<1> {
        let slot = |key: u64| (hash(key) >> 51) as usize;
        let mut by_hash = vec![0_u32; 1 << 13];
        values.iter().for_each(|&value| by_hash[slot(key_of(value))] += 1);
        self.0.iter().for_each(|(key, _)| by_hash[slot(key)] = u32::MAX);
        let mut candidates = vec![0.0; values.len()];
        let mut length = 0;
        for &value in values {
            candidates[length] = value;
            length += usize::from(u64::from(by_hash[slot(key_of(value))]) >= least);
        }
        let mut counts = Table::default();
        count_exactly(&mut counts, &candidates[..length]);
        counts
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(key, &row)| self.add(key, row));
        self.fit();
    }

    fn add(&mut self, key: u64, [times, credit]: [u64; 2]) {
        let row = self.0.row(key);
        *row = [row[0] + times, row[1] + credit];
    }

    /// Takes the same credit from all values, until few enough have any (Misra and Gries 1982).
    /// That costs a value under a thousandth of all numbers, so one that turns up late still gets in.
    fn fit(&mut self) {
        if self.0.len() > MOST_COUNTED {
            let mut credits: Vec<u64> = self.0.iter().map(|(_, &[_, credit])| credit).collect();
            let cut = *credits.select_nth_unstable(self.0.len() - MOST_COUNTED - 1).1;
            let all = std::mem::take(&mut self.0);
            for (key, &[times, credit]) in all.iter().filter(|(_, row)| row[1] > cut) {
                self.add(key, [times, credit - cut]);
            }
        }
    }

    /// The keys and counts of the values that make up at least one in `one_in` of `count` numbers, ascending.
    pub fn at_least(&self, one_in: u64, count: u64) -> Vec<(u64, u64)> {
        let counts = self.0.sorted().into_iter().map(|(key, &[times, _])| (key, times));
        counts.filter(|&(_, times)| times >= count.div_ceil(one_in)).collect()
    }
}
