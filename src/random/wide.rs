//! Eight streams read in turn: as vectors for the kernels, and word by word for their references.

use super::{Address, Stream};
use crate::simd::{Simd, WORDS};
use rand::Rng;

/// Eight xoshiro256++ generators (Blackman and Vigna 2021), one to each word of a vector.
#[derive(Clone, Copy)]
pub(crate) struct WideStream<S: Simd> {
    simd: S,
    state: [S::Vector; 4],
}

impl<S: Simd> WideStream<S> {
    /// The streams of the eight lanes from `8 * group`.
    #[inline(always)]
    pub fn new(simd: S, address: Address, group: u64) -> Self {
        let [a, b, c, d] = &transposed_states(address, group);
        let state = [simd.load(a), simd.load(b), simd.load(c), simd.load(d)];
        Self { simd, state }
    }

    #[inline(always)]
    pub fn next(&mut self) -> S::Vector {
        let (simd, [a, b, c, d]) = (self.simd, self.state);
        let output = simd.add_words(simd.rotate_words_left(simd.add_words(a, d), 23), a);
        let bd = simd.xor(b, d);
        self.state = [
            simd.xor(a, bd),
            simd.xor3(a, c, b),
            simd.xor3(a, c, simd.shift_words_left(b, 17)),
            simd.rotate_words_left(bd, 45),
        ];
        output
    }
}

fn transposed_states(address: Address, group: u64) -> [[u64; WORDS]; 4] {
    let states = lanes(group).map(|lane| address.state(lane));
    std::array::from_fn(|word| states.map(|state| state[word]))
}

fn lanes(group: u64) -> [u64; WORDS] {
    std::array::from_fn(|lane| group * WORDS as u64 + lane as u64)
}

/// The words of a [`WideStream`], from scalar generators.
pub(crate) struct Interleaved {
    streams: [Stream; WORDS],
    turn: usize,
}

impl Interleaved {
    pub fn new(address: Address, group: u64) -> Self {
        let streams = lanes(group).map(|lane| Stream::new(address, lane));
        Self { streams, turn: 0 }
    }

    pub fn next(&mut self) -> u64 {
        let word = self.streams[self.turn].next_u64();
        self.turn = (self.turn + 1) % WORDS;
        word
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Kernel, Level};

    struct FirstVectors(Address, u64);

    impl Kernel for FirstVectors {
        type Output = Vec<u64>;

        fn run<S: Simd>(self, simd: S) -> Vec<u64> {
            let mut stream = WideStream::new(simd, self.0, self.1);
            (0..200).flat_map(|_| bytemuck::cast::<_, [u64; WORDS]>(stream.next())).collect()
        }
    }

    #[test]
    fn vector_streams_give_rand_xoshiros_words() {
        for (seed, chunk, group) in [(0, 0, 0), (1, 2, 3), (u64::MAX, 1 << 40, 63)] {
            let address = Address { seed, chunk };
            let mut scalar = Interleaved::new(address, group);
            let expected: Vec<u64> = (0..200 * WORDS).map(|_| scalar.next()).collect();
            for level in Level::available() {
                assert_eq!(level.run(FirstVectors(address, group)), expected, "{}", level.name());
            }
        }
    }
}
