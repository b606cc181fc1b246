//! The precise hit test, on many balls at once. The loops are plain so that they vectorise.

use super::Hoop;

/// Balls that are tested together.
pub(super) const BATCH: usize = 128;
/// The x of a ball that no hoop can hold: a NaN, and the bits that a vector comparison gives.
pub(super) const OUT_OF_PLAY: f64 = f64::from_bits(u64::MAX);

/// Where a batch of balls lies.
#[repr(align(64))]
pub(super) struct Landings {
    x: [f64; BATCH],
    y: [f64; BATCH],
}

impl Landings {
    pub fn new() -> Self {
        Self { x: [0.0; BATCH], y: [0.0; BATCH] }
    }

    #[inline(always)]
    pub fn place(&mut self, place_of: impl Fn(usize) -> (f64, f64)) {
        for index in 0..BATCH {
            (self.x[index], self.y[index]) = place_of(index);
        }
    }

    /// Adds each of the first `balls` balls to the hits of the first hoop that holds it.
    #[inline(always)]
    pub fn count(&mut self, balls: usize, hoops: &[Hoop], hits: &mut [u64]) {
        self.x[balls.min(BATCH)..].fill(OUT_OF_PLAY);
        for (hoop, hits) in hoops.iter().zip(hits) {
            let mut held = 0;
            for (x, &y) in self.x.iter_mut().zip(&self.y) {
                let holds = u64::from(hoop.holds(*x, y));
                held += holds;
                *x = f64::from_bits(x.to_bits() | holds.wrapping_neg());
            }
            *hits += held;
        }
    }
}
