//! The random word behind each draw of a model. Frozen: a changed bit would change users' seeded results.
//!
//! A word is a pure function of the seed, the trial, the site (one draw call in the source) and how often
//! the trial has visited that site. So an extra draw in one branch shifts no other, and any trial can be
//! replayed at once.

use crate::random::{Address, mix};
use std::ops::Range;

/// SplitMix64's step, so that a site's first words, trial after trial, are a SplitMix64 sequence.
const TRIAL_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
/// The fraction of √3, made odd. No small multiple of it is a small multiple of the step above.
const VISIT_STEP: u64 = 0xbb67_ae85_84ca_a73b;

/// The random numbers of one seed, for a model with a given number of sites.
#[derive(Clone, Debug)]
pub struct Draws {
    seed: u64,
    keys: Vec<u64>,
}

impl Draws {
    /// The numbers of a plain run.
    pub fn new(seed: u64, sites: usize) -> Self {
        Self { seed, keys: (0..sites).map(|site| key(seed, site, 0)).collect() }
    }

    /// The same, but these sites take a second, independent set of numbers. It is always the same set.
    pub fn redrawn(&self, sites: Range<usize>) -> Self {
        let mut other = self.clone();
        for (site, own) in other.keys.iter_mut().enumerate().filter(|(site, _)| sites.contains(site)) {
            *own = key(self.seed, site, 1);
        }
        other
    }

    /// The word of a trial's visit to a site. Both count from 0.
    #[inline]
    pub(super) fn word(&self, site: usize, trial: u64, visit: u64) -> u64 {
        mix(self.counter(site, trial).wrapping_add(visit.wrapping_mul(VISIT_STEP)))
    }

    /// What a lane's position grows by for each trial after the batch's first, and for each visit. It wraps.
    pub(super) fn steps(&self) -> (u64, u64) {
        (TRIAL_STEP, VISIT_STEP)
    }

    /// Makes a number from the word at each position.
    #[inline(always)]
    pub(super) fn words(&self, at: Lanes<'_>, out: &mut [f64], finish: impl Fn(u64) -> f64) {
        let counter = self.counter(at.site, at.first_trial);
        for (out, position) in out.iter_mut().zip(at.positions) {
            *out = finish(mix(counter.wrapping_add(*position)));
        }
    }

    #[inline(always)]
    fn counter(&self, site: usize, trial: u64) -> u64 {
        self.keys[site].wrapping_add(trial.wrapping_mul(TRIAL_STEP))
    }
}

/// One draw of each of a batch's trials, which are at most [`BATCH`](super::BATCH).
#[derive(Clone, Copy)]
pub(super) struct Lanes<'a> {
    pub site: usize,
    pub first_trial: u64,
    /// Each lane's trial and visit, as a sum of [`Draws::steps`]. Their count is a multiple of 8.
    pub positions: &'a [u64],
}

fn key(seed: u64, site: usize, set: usize) -> u64 {
    // No run has a chunk with this number, so the keys are unrelated to every stream.
    Address { seed, chunk: u64::MAX }.state(site as u64)[set]
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn neighbouring_draws_share_no_word() {
        let mut seen = HashSet::new();
        for seed in 0..8 {
            let draws = Draws::new(seed, 8);
            for (site, trial, visit) in (0..8_192).map(|i| (i >> 10, i >> 5 & 31, i & 31)) {
                assert!(seen.insert(draws.word(site as usize, trial, visit)));
            }
        }
    }

    #[test]
    fn redrawing_changes_only_the_sites_named() {
        let draws = Draws::new(1, 3);
        let same = |a: &Draws, b: &Draws| [0, 1, 2].map(|site| a.word(site, 5, 2) == b.word(site, 5, 2));
        assert_eq!(same(&draws, &draws.redrawn(1..2)), [true, false, true]);
        assert_eq!(same(&draws.redrawn(0..3), &draws.redrawn(1..2)), [false, true, false]);
    }
}
