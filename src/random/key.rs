//! From an address to a generator's state.

/// 2^64 over the golden ratio, SplitMix64's step.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
pub(super) const MIX_FACTORS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

/// SplitMix64's finaliser (Steele, Lea and Flood 2014, with Stafford's constants). A bijection.
#[inline(always)]
pub(crate) fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(MIX_FACTORS[0]);
    word = (word ^ word >> 27).wrapping_mul(MIX_FACTORS[1]);
    word ^ word >> 31
}

/// Word `index` of the SplitMix64 sequence that starts at `key`, without the words before it.
#[inline(always)]
pub(crate) fn keyed_word(key: u64, index: u64) -> u64 {
    mix(key.wrapping_add(GAMMA.wrapping_mul(index + 1)))
}

/// The streams of one chunk of one run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address {
    pub seed: u64,
    pub chunk: u64,
}

impl Address {
    /// The xoshiro256++ state of a lane. Every step can be undone, so no two addresses share one.
    /// The fourth input word is free for other families of streams.
    pub fn state(self, lane: u64) -> [u64; 4] {
        let mut state = [self.seed, self.chunk, lane, 0];
        for _round in 0..3 {
            for word in 0..4 {
                let previous = state[(word + 3) % 4];
                state[word] = mix(state[word].wrapping_add(previous).wrapping_add(GAMMA));
            }
        }
        state
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};
    use std::collections::HashSet;

    #[test]
    fn keyed_words_are_splitmix64() {
        let mut reference = rand_xoshiro::SplitMix64::seed_from_u64(77);
        for index in 0..100 {
            assert_eq!(keyed_word(77, index), reference.next_u64());
        }
    }

    #[test]
    fn neighbouring_addresses_share_no_word_of_state() {
        let mut seen = HashSet::new();
        for (seed, chunk, lane) in (0..32_768).map(|i| (i >> 10, i >> 5 & 31, i & 31)) {
            assert!(Address { seed, chunk }.state(lane).into_iter().all(|word| seen.insert(word)));
        }
    }

    #[test]
    fn the_next_seed_flips_half_the_bits() {
        let state = |seed| Address { seed, chunk: 0 }.state(0);
        let flips: u32 = (0..1_000)
            .flat_map(|seed| state(seed).into_iter().zip(state(seed + 1)))
            .map(|(a, b)| (a ^ b).count_ones())
            .sum();
        assert!(flips.abs_diff(128_000) < 1_000, "{flips}");
    }
}
