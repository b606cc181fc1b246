//! The generators alone, for benchmarks and statistical test suites.

use super::{Address, Stream, WideStream};
use crate::simd::{Kernel, Level, Simd, WORDS};

/// The stream at an address.
pub fn stream(seed: u64, chunk: u64, lane: u64) -> Stream {
    Stream::new(Address { seed, chunk }, lane)
}

/// Draws about this many words from the vector generator, and folds them into one.
pub fn fold_words(level: Level, seed: u64, words: u64) -> u64 {
    level.run(Fold { seed, words })
}

struct Fold {
    seed: u64,
    words: u64,
}

impl Kernel for Fold {
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> u64 {
        let mut stream = WideStream::new(simd, Address { seed: self.seed, chunk: 0 }, 0);
        let mut folded = simd.splat(0);
        for _ in 0..self.words / WORDS as u64 {
            folded = simd.xor(folded, stream.next());
        }
        bytemuck::cast::<_, [u64; WORDS]>(folded).into_iter().fold(0, |a, b| a ^ b)
    }
}
