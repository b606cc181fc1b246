use super::directions::directions;
use super::*;
use crate::engine::MAX_TRIALS;
use proptest::prelude::*;
use std::collections::HashSet;

fn unscrambled(dimension: usize) -> Dimension {
    Dimension::new([0; REPLICATES], directions(dimension).map(|direction| [direction; REPLICATES]))
}

fn checksum(words: impl Iterator<Item = u64>) -> u32 {
    crc32fast::hash(&words.flat_map(u64::to_le_bytes).collect::<Vec<_>>())
}

/// The figures are from SciPy 1.17's `qmc.Sobol(1024, scramble=False, bits=64)`: the CRC-32 of its
/// first 1,024 points times 2^45, that of its first 45 direction numbers, and point 1,000,000.
#[test]
fn unscrambled_points_are_scipys() {
    let all: Vec<_> = (0..DIMENSIONS).map(unscrambled).collect();
    let words = (0..1_024).flat_map(|point| all.iter().map(move |dimension| dimension.word(32 * point) >> 19));
    assert_eq!(checksum(words), 486_739_352);
    assert_eq!(checksum((0..DIMENSIONS).flat_map(directions)), 2_573_084_185);
    let far = [0, 1, 99, 1_023].map(|dimension| all[dimension].word(32_000_000) >> 44);
    assert_eq!(far, [27_761, 327_071, 314_157, 313_359]);
}

#[test]
fn each_replicate_puts_one_point_in_each_box() {
    let sobol = Sobol::new(7);
    for replicate in [0, 13, 31] {
        let leading = |dimension, point: u64| sobol.dimension(dimension).word(32 * point + replicate) >> 54;
        for dimension in [2, 500, 1_023] {
            assert_eq!((0..1_024).map(|point| leading(dimension, point)).collect::<HashSet<_>>().len(), 1_024);
        }
        for bits in 0..=10 {
            let boxes = (0..1_024).map(|point| (leading(0, point) >> bits, leading(1, point) >> (10 - bits)));
            assert_eq!(boxes.collect::<HashSet<_>>().len(), 1_024);
        }
    }
}

#[test]
fn every_bit_is_fair_and_unrelated_to_other_dimensions_and_replicates() {
    let mut ones = [[0_u32; 64]; 3];
    for seed in 0..1_000 {
        let sobol = Sobol::new(seed);
        let word = |dimension, trial| sobol.dimension(dimension).word(trial);
        let words = [word(0, 0), word(0, 64) ^ word(1, 64), word(1, 64) ^ word(1, 65)];
        for (ones, word) in ones.iter_mut().zip(words) {
            (0..64).for_each(|bit| ones[bit] += (word >> bit & 1) as u32);
        }
    }
    assert!(ones.as_flattened().iter().all(|ones| ones.abs_diff(500) < 65), "{ones:?}");
}

#[test]
fn counts_are_rounded_up_to_32_times_a_power_of_two() {
    assert_eq!([1, 32, 33, 1_000_000].map(|count| Sampling::Sobol.round_up(count)), [32, 32, 64, 1 << 20]);
    assert_eq!(Sampling::Random.round_up(33), 33);
}

#[test]
fn a_cache_follows_the_seed() {
    let cache = SeedCache::default();
    assert_eq!([(1, 10), (1, 11), (2, 12)].map(|(seed, made)| *cache.get(seed, |_| made)), [10, 10, 12]);
}

#[test]
fn scrambled_points_are_pinned() {
    let sobol = Sobol::new(301);
    let words = [0, 1, 1_023]
        .map(|dimension| checksum((0..1_000).map(|step| sobol.dimension(dimension).word(step * step * 1_000_000_007))));
    assert_eq!(words, [884_507_268, 3_779_030_731, 2_602_982_675]);
}

proptest! {
    #![proptest_config(crate::seeded_cases(100))]

    #[test]
    fn a_reader_gives_the_same_words(first in 0..MAX_TRIALS, shift in 0..50_u32, length in 0..2_500_usize) {
        let (sobol, first) = (Arc::new(Sobol::new(3)), first >> shift);
        let mut reader = Reader::new(Arc::clone(&sobol));
        for trial in (first..).take(length) {
            let dimension = (trial % 7) as usize;
            prop_assert_eq!(reader.word(dimension, trial), sobol.dimension(dimension).word(trial));
        }
    }
}
