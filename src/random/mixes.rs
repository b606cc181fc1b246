//! [`mix`](super::mix) for a vector of words, in two parts.

use super::key::MIX_FACTORS;
use crate::simd::{Simd, WORDS};

#[inline(always)]
fn fold<S: Simd>(simd: S, words: S::Vector, bits: u8) -> S::Vector {
    simd.xor(words, simd.shift_words_right(words, bits))
}

/// All that comes before the second product.
#[inline(always)]
pub(crate) fn start_mixes<S: Simd>(simd: S, words: S::Vector) -> [u64; WORDS] {
    bytemuck::cast(fold(simd, simd.mul_words(fold(simd, words, 30), MIX_FACTORS[0]), 27))
}

#[inline(always)]
pub(crate) fn finish_mixes<S: Simd>(simd: S, started: &[u64; WORDS]) -> [u64; WORDS] {
    bytemuck::cast(fold(simd, simd.mul_words(simd.load(started), MIX_FACTORS[1]), 31))
}

/// The top half of each finished word, but for its last bit, which is all that the last step changes there.
#[inline(always)]
pub(crate) fn finish_tops_of_mixes<S: Simd>(simd: S, started: &[u64; WORDS]) -> [u32; WORDS] {
    simd.tops_of_products(simd.load(started), MIX_FACTORS[1])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::mix;
    use crate::simd::{Kernel, Level};
    use proptest::prelude::*;

    struct Mixing([u64; WORDS]);

    impl Kernel for Mixing {
        type Output = ([u64; WORDS], [u32; WORDS]);

        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let started = start_mixes(simd, simd.load(&self.0));
            (finish_mixes(simd, &started), finish_tops_of_mixes(simd, &started).map(|top| top >> 1))
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn every_level_mixes_as_plain_code_does(words: [u64; WORDS]) {
            for level in Level::available() {
                prop_assert_eq!(level.run(Mixing(words)), (words.map(mix), words.map(|word| (mix(word) >> 33) as u32)));
            }
        }
    }
}
