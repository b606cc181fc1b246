//! The percentiles of a series' points, or of outputs that are many.

use super::moments::Scratch;
use crate::model::columns::{BATCH, Column, Kind, Kinds};
use crate::simd::Level;
use crate::stats::{BLOCK_TRIALS, Sketch, Tally};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sketches {
    /// By the number of the point or the output, for those that gave a number.
    each: BTreeMap<usize, Sketch>,
    /// The blocks of which only some trials are here, with their count.
    unfinished: BTreeMap<u64, usize>,
}

/// A batch never reaches into a second block, since chunks start at a multiple of their length.
fn block_of(trial: u64) -> u64 {
    const { assert!(BATCH == BLOCK_TRIALS) };
    trial / BLOCK_TRIALS as u64
}

impl Sketches {
    pub fn is_empty(&self) -> bool {
        self.each.is_empty() && self.unfinished.is_empty()
    }

    pub fn get(&self, number: usize) -> Option<&Sketch> {
        self.each.get(&number)
    }

    /// Takes note of a batch, whether or not it has numbers.
    pub fn note_batch(&mut self, first_trial: u64, trials: usize) {
        if trials < BLOCK_TRIALS {
            self.unfinished.insert(block_of(first_trial), trials);
        }
    }

    pub fn record(
        &mut self,
        number: usize,
        (column, first_trial): (&Column, u64),
        scratch: &mut Scratch,
        level: Level,
    ) {
        let numbers = match &column.kinds {
            Kinds::All(_) => &column.values,
            Kinds::Each(kinds) => scratch.gather(&column.values, kinds, Kind::Number),
        };
        let sketch = self.each.entry(number).or_default();
        match column.values.len() {
            BLOCK_TRIALS => sketch.record_block(block_of(first_trial), numbers, level),
            _ => sketch.record_part(block_of(first_trial), numbers),
        }
    }

    /// Whether they could be those of these trials, given the numbers that each should hold.
    pub fn is_possible(&self, trials: &Range<u64>, counts: impl Iterator<Item = u64>) -> bool {
        let is_whole = |sketch: &Sketch| {
            sketch
                .unfinished_blocks()
                .all(|(block, count)| self.unfinished.get(&block).is_some_and(|&all| count <= all))
        };
        let is_unfinished = |(&block, &count): (&u64, &usize)| {
            let start = block.saturating_mul(BLOCK_TRIALS as u64);
            let end = start.saturating_add(BLOCK_TRIALS as u64).min(trials.end);
            count < BLOCK_TRIALS && count as u64 == end.saturating_sub(start.max(trials.start))
        };
        let held = self.each.iter().map(|(&number, sketch)| (number, sketch.count()));
        held.eq(counts.enumerate().filter(|&(_, count)| count > 0))
            && self.each.values().all(is_whole)
            && self.unfinished.iter().all(is_unfinished)
    }
}

impl Tally for Sketches {
    fn merge(&mut self, later: &Self) {
        later.each.iter().for_each(|(&number, sketch)| self.each.entry(number).or_default().merge(sketch));
        for (&block, &more) in &later.unfinished {
            let trials = self.unfinished.entry(block).or_default();
            *trials = trials.saturating_add(more);
            if *trials >= BLOCK_TRIALS {
                self.unfinished.remove(&block);
                let level = Level::best();
                self.each.values_mut().for_each(|sketch| sketch.finish_block(block, level));
            }
        }
    }
}
