//! Where chunks begin and end.

use std::ops::Range;

/// Chunks of each length before it doubles. A chunk is thus at most 1/256 of the trials before it.
pub(super) const PER_DOUBLING: u64 = 256;
const LONGEST: u64 = 1 << 32;

/// The lengths of a model's chunks.
///
/// The first 512 chunks have the `first` length. It then doubles every 256 chunks, up to `longest`.
/// Short chunks spread a slow model over the cores, and long ones cost a fast model little.
/// The default, from 1 to 65,536, suits most models. The lengths are part of what a seed means:
/// other lengths give another, equally valid, result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChunkSizes {
    pub(crate) first: u64,
    pub(crate) longest: u64,
}

impl ChunkSizes {
    /// Lengths from `first` to `longest` trials. Each is rounded up to a power of two, of at most
    /// 2^32, and `longest` to at least `first`.
    pub const fn new(first: u64, longest: u64) -> Self {
        const fn rounded(length: u64) -> u64 {
            if length > LONGEST { LONGEST } else { length.next_power_of_two() }
        }
        Self { first: rounded(first), longest: rounded(if longest < first { first } else { longest }) }
    }

    /// The number of trials before a chunk.
    pub(crate) fn start(self, chunk: u64) -> u64 {
        let doublings = (chunk / PER_DOUBLING).saturating_sub(1).min(self.doublings());
        (chunk - doublings * PER_DOUBLING) * (self.first << doublings)
    }

    /// The trials in these chunks, if none is cut short.
    pub(crate) fn trials_in(self, chunks: Range<u64>) -> u64 {
        self.start(chunks.end) - self.start(chunks.start)
    }

    /// The chunk of a trial, counted from 0. That is also the number of whole chunks before it.
    pub(crate) fn chunk_of(self, trial: u64) -> u64 {
        let doublings = (trial / self.first / PER_DOUBLING).checked_ilog2().unwrap_or(0);
        let doublings = u64::from(doublings).min(self.doublings());
        trial / (self.first << doublings) + doublings * PER_DOUBLING
    }

    fn doublings(self) -> u64 {
        (self.longest / self.first).ilog2().into()
    }
}

impl Default for ChunkSizes {
    fn default() -> Self {
        Self::new(1, 1 << 16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn lengths_double_on_schedule_up_to_the_longest() {
        let sizes = ChunkSizes::new(3, 16);
        let lengths = [0, 511, 512, 767, 768, 1 << 40].map(|chunk| sizes.trials_in(chunk..chunk + 1));
        assert_eq!((sizes.start(0), lengths), (0, [4, 4, 8, 8, 16, 16]));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(2_000))]

        #[test]
        fn every_trial_lies_in_its_chunk(first in 0..34_u32, longest in 0..34_u32, bits: u64, shift in 14..64_u32) {
            let sizes = ChunkSizes::new(1 << first, 1 << longest);
            let trial = bits >> shift;
            let chunk = sizes.chunk_of(trial);
            prop_assert!((sizes.start(chunk)..sizes.start(chunk + 1)).contains(&trial));
            prop_assert_eq!(sizes.chunk_of(sizes.start(chunk)), chunk);
        }
    }
}
