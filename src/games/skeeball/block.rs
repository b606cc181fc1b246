//! Takes a block of throws through the screen, keeping a bit for each.

use super::BLOCK;
use super::screen::{Ring, Screen, UNSCALED};
use crate::simd::{LANES, Line, Simd};
use bytemuck::{Pod, Zeroable, cast_slice_mut};

pub(super) const VECTORS: usize = BLOCK / LANES;
/// The most hoops in one pass. They have the same x, and share the work on it.
const COLUMN: usize = 4;

/// Two 16-bit numbers for each throw of a block.
pub(super) type Pairs = [[Line; 2]; VECTORS];

/// A bit for each throw of a block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Marks([u64; BLOCK / 64]);

impl Marks {
    #[inline(always)]
    fn nonzero_words(&self) -> u64 {
        let mut nonzero = 0;
        for (index, &word) in self.0.iter().enumerate() {
            nonzero |= u64::from(word != 0) << index;
        }
        nonzero
    }
}

/// What is known of the throws of a block.
#[derive(Zeroable)]
pub(super) struct Block {
    surely_in: [Marks; COLUMN],
    maybe_in: [Marks; COLUMN],
    /// Surely outside all the hoops so far.
    in_play: Marks,
    /// Empty between blocks.
    undecided: Marks,
}

impl Block {
    #[inline(always)]
    pub fn put_all_in_play(&mut self) {
        self.in_play.0.fill(u64::MAX);
    }

    /// For a vector of throws, each 0 if it is surely off the field, 2 if surely on it, or else 1.
    #[inline(always)]
    pub fn put_in_play<S: Simd>(&mut self, simd: S, vector: usize, standing: &Line) {
        let (off_field, not_in_play) = simd.below(simd.load(standing), 1, 2);
        cast_slice_mut(&mut self.in_play.0)[vector] = !not_in_play;
        cast_slice_mut(&mut self.undecided.0)[vector] = not_in_play & !off_field;
    }

    /// Adds the sure hits among the throws in play, whose cells are given.
    #[inline(always)]
    pub fn screen<S: Simd>(&mut self, simd: S, screen: &Screen, cells: &Pairs, hits: &mut [u64]) {
        for column in screen.rings.chunk_by(|a, b| a.x == b.x) {
            for rings in column.chunks(COLUMN) {
                // With the number of hoops known, their constants stay in registers.
                match *rings {
                    [a] => self.mark(simd, screen, cells, [a]),
                    [a, b] => self.mark(simd, screen, cells, [a, b]),
                    [a, b, c] => self.mark(simd, screen, cells, [a, b, c]),
                    [a, b, c, d] => self.mark(simd, screen, cells, [a, b, c, d]),
                    _ => {}
                }
                for (index, ring) in rings.iter().enumerate() {
                    hits[ring.hoop] += self.settle(index);
                }
            }
        }
        for marks in &mut self.undecided.0 {
            *marks = simd.in_lane_order(*marks);
        }
    }

    #[inline(always)]
    fn mark<S: Simd, const N: usize>(&mut self, simd: S, screen: &Screen, cells: &Pairs, rings: [Ring; N]) {
        let surely_in: &mut [[u32; VECTORS]] = cast_slice_mut(&mut self.surely_in);
        let maybe_in: &mut [[u32; VECTORS]] = cast_slice_mut(&mut self.maybe_in);
        let (half_width, half_height) = (simd.splat(screen.half_width), simd.splat(screen.half_height));
        let is_unscaled = screen.half_height == UNSCALED;
        for (vector, [x, y]) in cells.iter().enumerate() {
            let across = square(simd, simd.sub(simd.mul_fraction(simd.load(x), half_width), simd.splat(rings[0].x)));
            let y = if is_unscaled { simd.load(y) } else { simd.mul_fraction(simd.load(y), half_height) };
            let mut distance = across;
            for (index, ring) in rings.iter().enumerate() {
                // Hoops with one centre share the distance.
                if index == 0 || ring.y != rings[index - 1].y {
                    distance = simd.add(across, square(simd, simd.sub_saturating(y, simd.splat(ring.y))));
                }
                (surely_in[index][vector], maybe_in[index][vector]) =
                    simd.below(distance, ring.surely_in, ring.surely_out);
            }
        }
    }

    /// Takes the balls that a hoop marked out of play, and counts those that are surely its own.
    #[inline(always)]
    fn settle(&mut self, ring: usize) -> u64 {
        let mut hits = 0;
        for index in 0..BLOCK / 64 {
            let (surely_in, maybe_in) = (self.surely_in[ring].0[index], self.maybe_in[ring].0[index]);
            let in_play = self.in_play.0[index];
            hits += u64::from((in_play & surely_in).count_ones());
            self.undecided.0[index] |= in_play & maybe_in & !surely_in;
            self.in_play.0[index] = in_play & !maybe_in;
        }
        hits
    }

    /// Sends the first throws straight to the precise test, for a run's last, short block.
    pub fn leave_undecided(&mut self, throws: usize) {
        (0..throws).for_each(|throw| self.undecided.0[throw / 64] |= 1 << (throw % 64));
    }

    /// Takes out the undecided throws, and gives each one's place in the block.
    #[inline(always)]
    pub fn drain_undecided(&mut self, mut each: impl FnMut(usize)) {
        let mut busy_words = self.undecided.nonzero_words();
        while let Some(word) = take_lowest(&mut busy_words) {
            while let Some(bit) = take_lowest(&mut self.undecided.0[word]) {
                each(64 * word + bit);
            }
        }
    }
}

/// One axis' part of the squared distance over 2^16, rounded down.
#[inline(always)]
fn square<S: Simd>(simd: S, offset: S::Vector) -> S::Vector {
    simd.mul_high_signed(offset, offset)
}

/// Clears the lowest set bit, and gives its position.
#[inline(always)]
fn take_lowest(bits: &mut u64) -> Option<usize> {
    let lowest = (*bits != 0).then_some(bits.trailing_zeros() as usize);
    *bits &= bits.wrapping_sub(1);
    lowest
}
