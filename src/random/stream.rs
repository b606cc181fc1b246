//! The stream that a model draws from.

use super::Address;
use rand::{Rng, SeedableRng, TryRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::convert::Infallible;

/// A stream of random bits (xoshiro256++), for use with `rand` 0.10 and `rand_distr` 0.6.
///
/// The engine hands streams to a model. Their raw words, from `next_u64`, `next_u32` and
/// `fill_bytes`, are the same in every release. What `rand` and `rand_distr` make of those words
/// is up to their versions. The streams are not for cryptography.
#[derive(Clone, Debug)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    pub(crate) fn new(address: Address, lane: u64) -> Self {
        let state = address.state(lane).map(u64::to_le_bytes);
        Self(Xoshiro256PlusPlus::from_seed(bytemuck::cast(state)))
    }
}

impl TryRng for Stream {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.0.next_u64() >> 32) as u32)
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0.next_u64())
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for piece in bytes.chunks_mut(8) {
            piece.copy_from_slice(&self.0.next_u64().to_le_bytes()[..piece.len()]);
        }
        Ok(())
    }
}
