//! The stream that a model draws from.

use super::{Address, keyed_word};
use rand::{Rng, SeedableRng, TryRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::convert::Infallible;

/// A stream of random bits (xoshiro256++), for use with `rand` 0.10 and `rand_distr` 0.6.
///
/// The engine hands streams to a model. Their raw words, from `next_u64`, `next_u32` and
/// `fill_bytes`, are the same in every release. What `rand` and `rand_distr` make of those words
/// is up to their versions. The streams are not for cryptography.
///
/// A clone repeats the words that the stream itself goes on to give, in later trials too. To use
/// the same numbers twice in a trial, clone a [`fork`](Self::fork).
#[derive(Clone, Debug)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    pub(crate) fn new(address: Address, lane: u64) -> Self {
        Self::from_state(address.state(lane))
    }

    /// A new stream, independent of this one and of every other fork. It takes four words from this one.
    ///
    /// Give each variant of a model a clone of one fork, and they meet the same luck. Their
    /// difference then has a much narrower interval than two separate runs give.
    ///
    /// ```
    /// use montecarlo::{Simulation, Stream};
    /// use rand::RngExt;
    ///
    /// let best_of = |dice, rng: &mut Stream| (0..dice).map(|_| rng.random_range(1..=6)).fold(0, i32::max);
    /// let gain = Simulation::from_fn(|rng| {
    ///     let luck = rng.fork();
    ///     best_of(3, &mut luck.clone()) - best_of(2, &mut luck.clone())
    /// });
    /// let run = gain.seed(1).trials(100_000).run()?;
    /// assert!(run.tally().estimate(run.confidence()).covers(35.0 / 72.0));
    /// # Ok::<(), montecarlo::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn fork(&mut self) -> Self {
        // Mixed, so that the new state has no linear tie to this one.
        Self::from_state([0, 1, 2, 3].map(|index| keyed_word(self.0.next_u64(), index)))
    }

    #[inline]
    fn from_state(state: [u64; 4]) -> Self {
        Self(Xoshiro256PlusPlus::from_seed(bytemuck::cast(state.map(u64::to_le_bytes))))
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
