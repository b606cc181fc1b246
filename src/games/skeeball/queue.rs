//! The precise hit test, on many undecided throws at once. The loops are plain so that they vectorise.

use super::Settings;
use super::throws::{anywhere, around, uniforms};
use crate::random::keyed_word;

const BATCH: usize = 128;
/// The x of a ball that no hoop can hold: a NaN, and the bits that a vector comparison gives.
const OUT_OF_PLAY: f64 = f64::from_bits(u64::MAX);

/// Where the throws' trailing digits come from.
#[derive(Clone, Copy)]
pub(super) enum Trailing {
    /// From the hash, with this key, of the number that is pushed with each throw.
    Hashed(u64),
    /// They are the number that is pushed.
    Given,
}

/// Throws that wait until there are enough to test together.
pub(super) struct Queue<'a> {
    settings: &'a Settings,
    trailing: Trailing,
    leading: [[u16; 2]; BATCH],
    numbers: [u64; BATCH],
    length: usize,
}

impl<'a> Queue<'a> {
    #[inline(always)]
    pub fn new(settings: &'a Settings, trailing: Trailing) -> Self {
        Self { settings, trailing, leading: [[0; 2]; BATCH], numbers: [0; BATCH], length: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, leading: [u16; 2], number: u64, hits: &mut [u64]) {
        (self.leading[self.length], self.numbers[self.length]) = (leading, number);
        self.length += 1;
        if self.length == BATCH {
            self.flush(hits);
        }
    }

    /// Adds each waiting ball to the hits of the first hoop that holds it.
    #[inline(always)]
    pub fn flush(&mut self, hits: &mut [u64]) {
        let board = &self.settings.board;
        let (mut xs, mut ys) = ([0.0; BATCH], [0.0; BATCH]);
        if let Trailing::Hashed(key) = self.trailing {
            for number in &mut self.numbers {
                *number = keyed_word(key, *number);
            }
        }
        for index in 0..BATCH {
            (xs[index], ys[index]) = uniforms(self.leading[index], self.numbers[index]);
        }
        if let Some(aim) = self.settings.aim {
            for (x, y) in xs.iter_mut().zip(&mut ys) {
                (*x, *y) = around(aim, (*x, *y));
                *x = if board.holds(*x, *y) { *x } else { OUT_OF_PLAY };
            }
        } else {
            for (x, y) in xs.iter_mut().zip(&mut ys) {
                (*x, *y) = anywhere(board, (*x, *y));
            }
        }
        xs[std::mem::take(&mut self.length)..].fill(OUT_OF_PLAY);
        for (hoop, hits) in board.hoops.iter().zip(hits) {
            let mut held = 0;
            for (x, &y) in xs.iter_mut().zip(&ys) {
                let holds = u64::from(hoop.holds(*x, y));
                held += holds;
                *x = f64::from_bits(x.to_bits() | holds.wrapping_neg());
            }
            *hits += held;
        }
    }
}
