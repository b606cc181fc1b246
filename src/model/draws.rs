//! The random word behind each draw of a model. Frozen: a changed bit would change users' seeded results.
//!
//! A word is a pure function of the seed, the trial, the site (one draw call in the source) and how often
//! the trial has visited that site. So an extra draw in one branch shifts no other, and any trial can be
//! replayed at once.
//!
//! Under Sobol sampling, the word is the trial's coordinate in dimension `visit × sites + site`. So the first visits
//! to all sites get the first dimensions, which are the most even. Past the last dimension, words are random.

use crate::random::{
    Address, DIMENSIONS, GROUP_TRIALS, REPLICATES, Reader, Sampling, SeedCache, Sobol, finish_mixes,
    finish_tops_of_mixes, mix, start_mixes,
};
use crate::simd::{Simd, WORDS};
use std::cell::RefCell;
use std::ops::Range;

/// SplitMix64's step, so that a site's first words, trial after trial, are a SplitMix64 sequence.
const TRIAL_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
/// The fraction of √3, made odd. No small multiple of it is a small multiple of the step above.
const VISIT_STEP: u64 = 0xbb67_ae85_84ca_a73b;

/// Under Sobol sampling, a lane's position has its trial in this many low bits, and its visit above them.
const TRIAL_BITS: u32 = 16;
const TRIAL_MASK: u64 = (1 << TRIAL_BITS) - 1;

/// Makes the [`Draws`] of each chunk of a run. It keeps the Sobol points that they share.
#[derive(Clone, Debug, Default)]
pub struct DrawSource {
    sampling: Sampling,
    points: SeedCache<Sobol>,
}

impl DrawSource {
    /// A source of this kind of numbers.
    pub fn new(sampling: Sampling) -> Self {
        Self { sampling, points: SeedCache::default() }
    }

    /// Its kind of numbers.
    pub fn sampling(&self) -> Sampling {
        self.sampling
    }

    /// The numbers of one seed, for a model with this many sites.
    pub fn for_seed(&self, seed: u64, sites: usize) -> Draws {
        let reader = || RefCell::new(Reader::new(self.points.get(seed, Sobol::new)));
        Draws { points: (self.sampling == Sampling::Sobol).then(reader), ..Draws::new(seed, sites) }
    }
}

/// The random numbers of one seed, for a model with a given number of sites. Each thread needs its own.
#[derive(Clone, Debug)]
pub struct Draws {
    seed: u64,
    sites: Vec<Site>,
    points: Option<RefCell<Reader>>,
}

#[derive(Clone, Debug)]
struct Site {
    key: u64,
    first_dimension: usize,
}

impl Draws {
    /// The numbers of a run with random sampling.
    pub fn new(seed: u64, sites: usize) -> Self {
        let site = |site| Site { key: key(seed, site, 0), first_dimension: site };
        Self { seed, sites: (0..sites).map(site).collect(), points: None }
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed
    }

    /// The same, but these sites take a second, independent set of numbers. It is always the same set, and is random.
    pub fn redrawn(&self, sites: Range<usize>) -> Self {
        let mut other = self.clone();
        for (site, own) in other.sites.iter_mut().enumerate().filter(|(site, _)| sites.contains(site)) {
            *own = Site { key: key(self.seed, site, 1), first_dimension: DIMENSIONS };
        }
        other
    }

    /// The word of a trial's visit to a site. Both count from 0.
    #[inline]
    pub(super) fn word(&self, site: usize, trial: u64, visit: u64) -> u64 {
        match &self.points {
            Some(points) => self.sobol_word(&mut points.borrow_mut(), site, trial, visit),
            None => mix(self.counter(site, trial, visit)),
        }
    }

    /// What a lane's position grows by for each trial after the batch's first, and for each visit. It wraps.
    pub(super) fn steps(&self) -> (u64, u64) {
        if self.points.is_some() { (1, 1 << TRIAL_BITS) } else { (TRIAL_STEP, VISIT_STEP) }
    }

    /// Makes a number from the word at each position.
    #[inline(always)]
    pub(super) fn words<S: Simd>(&self, simd: S, at: Lanes<'_>, out: &mut [f64], finish: impl Fn(u64) -> f64) {
        let words = bytemuck::cast_slice_mut(out);
        if self.start_words(simd, at, words) {
            for word in words {
                *word = finish(*word).to_bits();
            }
        } else {
            for words in words.as_chunks_mut().0 {
                let mixed = finish_mixes(simd, words);
                for (word, mixed) in words.iter_mut().zip(mixed) {
                    *word = finish(mixed).to_bits();
                }
            }
        }
    }

    /// The top 31 bits of the word at each position, and an arbitrary one below them. It works in `words`.
    #[inline(always)]
    pub(super) fn top_halves<S: Simd>(&self, simd: S, at: Lanes<'_>, words: &mut [u64], out: &mut [u32]) {
        if self.start_words(simd, at, words) {
            for (out, word) in out.iter_mut().zip(words) {
                *out = (*word >> 32) as u32;
            }
        } else {
            for (out, words) in out.as_chunks_mut().0.iter_mut().zip(words.as_chunks().0) {
                *out = finish_tops_of_mixes(simd, words);
            }
        }
    }

    /// Says whether the words are finished. Random ones are left half mixed, since two short loops are quicker than one
    /// long one, whose operations would wait for each other.
    #[inline(always)]
    fn start_words<S: Simd>(&self, simd: S, at: Lanes<'_>, words: &mut [u64]) -> bool {
        if let Some(points) = &self.points {
            self.sobol_words(&mut points.borrow_mut(), at, words);
        } else {
            let counter = simd.load(&[self.counter(at.site, at.first_trial, at.visits); WORDS]);
            for (words, positions) in words.as_chunks_mut().0.iter_mut().zip(at.positions.as_chunks::<WORDS>().0) {
                *words = start_mixes(simd, simd.add_words(counter, simd.load(positions)));
            }
        }
        self.points.is_some()
    }

    /// Picks the quickest way that suits the lanes.
    #[inline(always)]
    fn sobol_words(&self, points: &mut Reader, at: Lanes<'_>, out: &mut [u64]) {
        let Lanes { site, first_trial, visits, positions } = at;
        let Some(&first) = positions.first() else { return };
        let mut out_of_turn = 0;
        for (lane, &position) in positions.iter().enumerate() {
            out_of_turn |= position ^ first.wrapping_add(lane as u64);
        }
        let trial = first_trial + (first & TRIAL_MASK);
        if out_of_turn == 0
            && trial.is_multiple_of(REPLICATES as u64)
            && trial % GROUP_TRIALS + positions.len() as u64 <= GROUP_TRIALS
            && let (Some(dimension), (rows, [])) = (self.dimension(site, at.visit(first)), out.as_chunks_mut())
        {
            return points.group(dimension, trial).fill(trial, rows);
        }

        let (mut least, mut most, mut any_bits) = (u32::MAX, 0, 0);
        for &position in positions {
            let visit = (position >> TRIAL_BITS) as u32;
            (least, most, any_bits) = (least.min(visit), most.max(visit), any_bits | position);
        }
        let (least, most, fit) =
            (visits + u64::from(least), visits + u64::from(most), any_bits >> TRIAL_BITS <= u32::MAX.into());
        let share_a_group = first_trial % GROUP_TRIALS + (any_bits & TRIAL_MASK) < GROUP_TRIALS;
        if fit && self.dimension(site, least).is_none() {
            // Reading the site's key inside the loop would keep it from being vector code.
            let counter = self.counter(site, first_trial, visits);
            for (out, position) in out.iter_mut().zip(positions) {
                let for_trial = (position & TRIAL_MASK).wrapping_mul(TRIAL_STEP);
                let for_visit = (position >> TRIAL_BITS).wrapping_mul(VISIT_STEP);
                *out = mix(counter.wrapping_add(for_trial).wrapping_add(for_visit));
            }
        } else if !(fit && share_a_group && self.words_of_near_visits(points, at, least..most + 1, out).is_some()) {
            self.words_of_any_lanes(points, at, out);
        }
    }

    /// For lanes in one group of trials, unless their visits are too far apart or pass the last dimension.
    /// It is kept out of the vector code, whose gathers would be slower.
    #[inline(never)]
    fn words_of_near_visits(
        &self,
        points: &mut Reader,
        at: Lanes<'_>,
        visits: Range<u64>,
        out: &mut [u64],
    ) -> Option<()> {
        const MOST_VISITS: usize = 64;
        if visits.end - visits.start > MOST_VISITS.min(out.len() / 4) as u64 {
            return None;
        }
        for visit in visits.clone() {
            points.group(self.dimension(at.site, visit)?, at.first_trial);
        }
        let group = |visit| points.last_group(self.dimension(at.site, visit)?);
        let mut groups = [group(visits.start)?; MOST_VISITS];
        for visit in visits {
            groups[visit as usize % MOST_VISITS] = group(visit)?;
        }
        for (out, position) in out.iter_mut().zip(at.positions) {
            // A group looks only at the low bits of a trial, so the visit above them does no harm.
            *out = groups[at.visit(*position) as usize % MOST_VISITS].word(at.first_trial.wrapping_add(*position));
        }
        Some(())
    }

    #[inline(never)]
    fn words_of_any_lanes(&self, points: &mut Reader, at: Lanes<'_>, out: &mut [u64]) {
        for (out, position) in out.iter_mut().zip(at.positions) {
            *out = self.sobol_word(points, at.site, at.first_trial + (position & TRIAL_MASK), at.visit(*position));
        }
    }

    #[inline(always)]
    fn sobol_word(&self, points: &mut Reader, site: usize, trial: u64, visit: u64) -> u64 {
        match self.dimension(site, visit) {
            Some(dimension) => points.word(dimension, trial),
            None => mix(self.counter(site, trial, visit)),
        }
    }

    #[inline(always)]
    fn dimension(&self, site: usize, visit: u64) -> Option<usize> {
        let dimension = visit.min(DIMENSIONS as u64) as usize * self.sites.len() + self.sites[site].first_dimension;
        (dimension < DIMENSIONS).then_some(dimension)
    }

    /// What a random word is mixed from.
    #[inline(always)]
    fn counter(&self, site: usize, trial: u64, visit: u64) -> u64 {
        self.sites[site].key.wrapping_add(trial.wrapping_mul(TRIAL_STEP)).wrapping_add(visit.wrapping_mul(VISIT_STEP))
    }
}

/// One draw of each of a batch's trials, which are at most [`BATCH`](super::BATCH).
#[derive(Clone, Copy)]
pub(super) struct Lanes<'a> {
    pub site: usize,
    pub first_trial: u64,
    /// Visits that every lane has made, on top of those in its position.
    pub visits: u64,
    /// Each lane's trial and visit, as a sum of [`Draws::steps`]. Their count is a multiple of 8.
    pub positions: &'a [u64],
}

impl Lanes<'_> {
    /// Under Sobol sampling.
    #[inline(always)]
    fn visit(self, position: u64) -> u64 {
        self.visits + (position >> TRIAL_BITS)
    }
}

fn key(seed: u64, site: usize, set: usize) -> u64 {
    // No run has a chunk with this number, so the keys are unrelated to every stream.
    Address { seed, chunk: u64::MAX }.state(site as u64)[set]
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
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
        for sampling in [Sampling::Random, Sampling::Sobol] {
            let draws = DrawSource::new(sampling).for_seed(1, 3);
            let same = |a: &Draws, b: &Draws| [0, 1, 2].map(|site| a.word(site, 5, 2) == b.word(site, 5, 2));
            assert_eq!(same(&draws, &draws.redrawn(1..2)), [true, false, true]);
            assert_eq!(same(&draws.redrawn(0..3), &draws.redrawn(1..2)), [false, true, false]);
        }
    }

    #[test]
    fn visits_take_the_dimensions_in_turn_and_then_random_words() {
        let (draws, points) = (DrawSource::new(Sampling::Sobol).for_seed(7, 3), Sobol::new(7));
        for (site, visit, dimension) in [(0, 0, 0), (2, 0, 2), (1, 1, 4), (0, 341, 1_023)] {
            assert_eq!(draws.word(site, 5_000, visit), points.dimension(dimension).word(5_000));
        }
        for (site, visit) in [(1, 341), (0, 342), (2, u64::MAX)] {
            assert_eq!(draws.word(site, 5_000, visit), Draws::new(7, 3).word(site, 5_000, visit));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn lanes_get_the_words_of_their_trials_and_visits(
            sampling in prop::sample::select(vec![Sampling::Random, Sampling::Sobol]),
            first_trial in (0..1_u64 << 39, 0..11_u32).prop_map(|(trial, zeros)| trial << zeros),
            first_visit in prop::sample::select(vec![0, 3, 63, 339, 342, u64::from(u32::MAX)]),
            (stride, visits, lanes) in (1..3_u64, 1..4_u64, (1..=16_u64).prop_map(|eights| 8 * eights)),
            first_offset in prop::sample::select(vec![0, 5, 256]),
        ) {
            let draws = DrawSource::new(sampling).for_seed(7, 3);
            let lanes = (0..lanes).map(|lane| (first_offset + lane * stride, first_visit + lane % visits));
            let (trial_step, visit_step) = draws.steps();
            let position = |(offset, visit): (u64, u64)| offset.wrapping_mul(trial_step).wrapping_add(visit.wrapping_mul(visit_step));
            let positions: Vec<u64> = lanes.clone().map(position).collect();
            let mut out = vec![0.0; positions.len()];
            draws.words(crate::simd::Portable, Lanes { site: 1, visits: 0, first_trial, positions: &positions }, &mut out, f64::from_bits);
            for (out, (offset, visit)) in out.iter().zip(lanes) {
                prop_assert_eq!(out.to_bits(), draws.word(1, first_trial + offset, visit));
            }
        }
    }
}
