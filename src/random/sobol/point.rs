//! The Sobol point that a closure draws from.

use super::{DIMENSIONS, Reader};
use crate::random::Stream;
use crate::random::samplers::{normal_quantile, unit};
use rand::{Rng, TryRng};
use std::convert::Infallible;
use std::fmt;

/// One trial's scrambled Sobol point. See [`Simulation::from_sobol`](crate::Simulation::from_sobol).
///
/// Each draw takes the point's next coordinate, and from the 1,025th on, a word of a random stream.
/// The first coordinates are the most evenly spread, so draw first what matters most.
///
/// It also serves `rand` and `rand_distr`, whose results stay unbiased. But they gain little unless
/// a draw rises steadily with one word, as `random_range` does and `StandardNormal` does not.
pub struct SobolPoint {
    reader: Reader,
    stream: Stream,
    trial: u64,
    drawn: usize,
}

impl SobolPoint {
    pub(crate) fn new(reader: Reader, stream: Stream) -> Self {
        Self { reader, stream, trial: 0, drawn: 0 }
    }

    #[inline]
    pub(crate) fn move_to(&mut self, trial: u64) {
        (self.trial, self.drawn) = (trial, 0);
    }

    /// A uniform number between 0 and 1, and never either.
    #[inline(always)]
    pub fn uniform(&mut self) -> f64 {
        unit(self.next_u64())
    }

    /// A standard normal number, from one coordinate.
    #[inline]
    pub fn normal(&mut self) -> f64 {
        normal_quantile(self.uniform())
    }
}

impl TryRng for SobolPoint {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.next_u64() >> 32) as u32)
    }

    #[inline(always)]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        if self.drawn == DIMENSIONS {
            return Ok(self.stream.next_u64());
        }
        self.drawn += 1;
        Ok(self.reader.word(self.drawn - 1, self.trial))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for piece in bytes.chunks_mut(8) {
            piece.copy_from_slice(&self.next_u64().to_be_bytes()[..piece.len()]);
        }
        Ok(())
    }
}

impl fmt::Debug for SobolPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SobolPoint").field("trial", &(self.trial + 1)).field("drawn", &self.drawn).finish()
    }
}
