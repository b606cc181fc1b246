//! Percentiles in a few kilobytes, for the many points of a series.
//!
//! Numbers arrive a block of 1,024 trials at a time. What a block holds decides where each of them is counted:
//!
//! | Numbers | Where they go |
//! |---|---|
//! | Zero, and values that the block repeats | Exact counts |
//! | Those of a wide bin that holds many of the block's numbers | Narrow bins, which are scaled to those numbers alone |
//! | The rest | Wide bins, 32 to each doubling |
//!
//! So neither a long tail nor a few stray values can blur the bulk. The blocks are the same in every run, and counts
//! add up alike in any order, so the result does not depend on threads or shards.

mod pages;
mod repeats;
mod stored;

use super::ranked::{Ranked, Span};
use super::{key_of, value_of};
use crate::simd::{Kernel, Level, Simd};
use pages::Pages;
use repeats::{ExactCounts, Repeats};

/// The trials of a block. Frozen, like all the sizes here, since saved runs hold their outcome.
pub(crate) const BLOCK_TRIALS: usize = 1_024;
/// A key shifted by this much is the number of its wide bin.
const WIDE_SHIFT: u32 = 47;
/// A wide bin is crowded if it holds this many of a block's numbers.
const CROWDED: u32 = 24;
/// Beside a crowded bin this many are enough, since there they may all lie near one edge.
const BESIDE_CROWDED: u32 = 4;
const MOST_WIDE_PAGES: usize = 96;
const MOST_NARROW_PAGES: usize = 32;
/// Few numbers lie unevenly inside a bin. So the bins are halved once for each of these blocks that is yet to come.
const COARSER_FROM: [u64; 4] = [4, 16, 64, 256];
const MOST_HALVINGS: u32 = COARSER_FROM.len() as u32;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sketch {
    zeros: u64,
    /// The values that a block repeats often, and the others that are counted exactly. Each is `None` once it has grown
    /// too long, and its numbers are then in the narrow bins.
    exact: [Option<ExactCounts>; 2],
    halvings: u32,
    wide: Pages,
    narrow: Pages,
    /// The numbers of each block that still lacks trials, in order.
    unfinished: Vec<(u64, Vec<f64>)>,
}

impl Default for Sketch {
    fn default() -> Self {
        Self {
            zeros: 0,
            exact: [Some(ExactCounts::default()), Some(ExactCounts::default())],
            halvings: MOST_HALVINGS,
            wide: Pages::new(WIDE_SHIFT - MOST_HALVINGS),
            narrow: Pages::default(),
            unfinished: Vec::new(),
        }
    }
}

impl Sketch {
    pub fn count(&self) -> u64 {
        let exact = self.exact.iter().flatten().flat_map(|counts| &counts.0).map(|&(_, times)| times);
        let unfinished = self.unfinished.iter().map(|(_, values)| values.len() as u64);
        exact.chain(unfinished).chain([self.wide.count(), self.narrow.count()]).fold(self.zeros, u64::saturating_add)
    }

    /// The blocks of which it holds only a part.
    pub fn unfinished_blocks(&self) -> impl Iterator<Item = (u64, usize)> {
        self.unfinished.iter().map(|(block, values)| (*block, values.len()))
    }

    /// Takes all of a block's numbers, which must be finite.
    pub fn record_block(&mut self, block: u64, values: &[f64], level: Level) {
        level.run(Recording { sketch: self, block, values });
    }

    /// Keeps some of a block's numbers until [`finish_block`](Self::finish_block).
    pub fn record_part(&mut self, block: u64, values: &[f64]) {
        let values = values.iter().map(|value| value + 0.0);
        match self.unfinished.iter_mut().find(|(own, _)| *own == block) {
            Some((_, earlier)) => earlier.extend(values),
            None => self.unfinished.push((block, values.collect())),
        }
    }

    pub fn finish_block(&mut self, block: u64, level: Level) {
        if let Some(place) = self.unfinished.iter().position(|(own, _)| *own == block) {
            let (_, values) = self.unfinished.remove(place);
            // Only a forged file has more numbers than a block.
            values.chunks(BLOCK_TRIALS).for_each(|values| self.record_block(block, values, level));
        }
    }

    pub fn merge(&mut self, later: &Self) {
        self.zeros = self.zeros.saturating_add(later.zeros);
        self.halvings = self.halvings.min(later.halvings);
        self.wide.merge(&later.wide);
        self.narrow.merge(&later.narrow);
        for (list, counts) in later.exact.iter().enumerate() {
            match counts {
                Some(counts) => self.add_exact(list, counts),
                None => self.give_up_exact(list),
            }
        }
        self.fit();
        later.unfinished.iter().for_each(|(block, values)| self.record_part(*block, values));
    }

    fn add_exact(&mut self, list: usize, counts: &ExactCounts) {
        match &mut self.exact[list] {
            Some(own) => {
                own.merge(counts);
                if own.is_too_long() {
                    self.give_up_exact(list);
                }
            }
            None => self.narrow.add_counts(&counts.0, MOST_NARROW_PAGES << self.halvings),
        }
    }

    fn give_up_exact(&mut self, list: usize) {
        if let Some(counts) = self.exact[list].take() {
            self.add_exact(list, &counts);
        }
    }

    fn fit(&mut self) {
        self.wide.fit(WIDE_SHIFT - self.halvings, MOST_WIDE_PAGES << self.halvings);
        self.narrow.fit(0, MOST_NARROW_PAGES << self.halvings);
    }

    /// The numbers in order, given the least and the greatest, and some more exact values with their counts.
    pub fn ranked(&self, (min, max): (f64, f64), more: &[(f64, u64)]) -> Ranked {
        let exact = self.exact.iter().flatten().flat_map(|counts| &counts.0);
        let unfinished = self.unfinished.iter().flat_map(|(_, values)| values);
        let mut values: Vec<(f64, u64)> = exact.map(|&(key, times)| (value_of(key), times)).collect();
        values.extend(unfinished.map(|&value| (value, 1)).chain([(0.0, self.zeros)]).chain(more.iter().copied()));
        let layers = [&self.wide, &self.narrow].map(|pages| {
            let mut spans = Vec::new();
            for (bin, count) in pages.ascending() {
                let edge = |bin: u64| value_of(bin << pages.shift).max(min).min(max) + 0.0;
                let (low, high) = (edge(bin), edge(bin.saturating_add(1)));
                match pages.shift > 0 && low < high {
                    true => spans.push(Span::new(low, high, count)),
                    false => values.push((low, count)),
                }
            }
            spans
        });
        Ranked::of_layers(values, &layers, (min, max))
    }
}

struct Recording<'a> {
    sketch: &'a mut Sketch,
    block: u64,
    values: &'a [f64],
}

impl Kernel for Recording<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        let Self { sketch, block, values } = self;
        let halvings = COARSER_FROM.iter().filter(|&&first| block < first).count() as u32;
        sketch.halvings = sketch.halvings.min(halvings);

        let (not_zero, not_repeated);
        let mut values: &[f64] = values;
        let zeros = values.iter().map(|&value| u64::from(value == 0.0)).sum::<u64>();
        if zeros > 0 {
            sketch.zeros = sketch.zeros.saturating_add(zeros);
            not_zero = picked(values, |value| value != 0.0);
            values = &not_zero;
        }
        if let Some(Repeats { exact, rest }) = Repeats::of(values) {
            exact.iter().enumerate().for_each(|(list, counts)| sketch.add_exact(list, counts));
            not_repeated = rest;
            values = &not_repeated;
        }
        if !values.is_empty() {
            let mut wide = Pages::of(values, WIDE_SHIFT - halvings);
            let mut crowded = wide.take_crowded(1 << halvings, CROWDED);
            wide.take_neighbours(&mut crowded, 1 << halvings, BESIDE_CROWDED);
            sketch.wide.merge(&wide);
            if !crowded.is_empty() {
                sketch.narrow.add_values(&in_bins(values, &crowded), MOST_NARROW_PAGES << sketch.halvings);
            }
        }
        sketch.fit();
    }
}

/// The values that lie in these wide bins, which are ascending.
#[inline(always)]
fn in_bins(values: &[f64], bins: &[u64]) -> Vec<f64> {
    // One table holds the bins from the first to the last, and a spare place on each side stands for all others.
    let (before, length) = (bins[0] as i64 - 1, (bins[bins.len() - 1] - bins[0]) as usize + 3);
    let mut is_wanted = vec![false; length];
    bins.iter().for_each(|&bin| is_wanted[(bin as i64 - before) as usize] = true);
    let mut places = [0; BLOCK_TRIALS];
    for (place, &value) in places.iter_mut().zip(values) {
        *place = ((key_of(value) >> WIDE_SHIFT) as i64 - before).clamp(0, length as i64 - 1) as u32;
    }
    let mut places = places.iter();
    picked(values, |_| places.next().is_some_and(|&place| is_wanted[place as usize]))
}

/// It filters without a branch, which could not be foreseen.
#[inline(always)]
fn picked(values: &[f64], mut is_picked: impl FnMut(f64) -> bool) -> Vec<f64> {
    let (mut kept, mut length) = (values.to_vec(), 0);
    for &value in values {
        kept[length] = value;
        length += usize::from(is_picked(value));
    }
    kept.truncate(length);
    kept
}

#[cfg(test)]
mod tests;
