//! The vector kernel for uniform throws, which draws digits on demand.
//!
//! Nearly all balls land clear of every rim, so 16 bits of each coordinate settle them. Only those
//! that the screen leaves undecided get the rest of their digits and the precise test.

use super::landings::{BATCH, Landings};
use super::screen::{Ring, Screen, squared_offset};
use super::throws::{trailing_key, uniform_place};
use super::{BLOCK, Board, blocks};
use crate::Chunk;
use crate::random::WideStream;
use crate::simd::{Kernel, LANES, Line, Simd};
use bytemuck::{Pod, Zeroable, cast_slice_mut};

const VECTORS: usize = BLOCK / LANES;
/// The most hoops in one pass. They have the same x, and share the work on it.
const COLUMN: usize = 4;

/// Gives the hits of each hoop.
pub(super) struct UniformThrows<'a> {
    pub board: &'a Board,
    pub screen: &'a Screen,
    pub chunk: &'a Chunk<'a>,
}

impl Kernel for UniformThrows<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<u64> {
        let Self { board, screen, chunk } = self;
        let mut stream = WideStream::new(simd, chunk.address(), 0);
        let mut hits = vec![0; board.hoops.len()];
        let mut block = Block::zeroed();
        let mut queue = Queue::new(board, trailing_key(chunk.address()));
        for (start, length) in blocks(chunk) {
            for [x, y] in &mut block.leading {
                simd.store(stream.next(), x);
                simd.store(stream.next(), y);
            }
            if length == BLOCK {
                block.screen(simd, screen, &mut hits);
            } else {
                block.leave_undecided(length);
            }
            let mut busy_words = block.undecided.nonzero_words();
            while let Some(word) = take_lowest(&mut busy_words) {
                while let Some(bit) = take_lowest(&mut block.undecided.0[word]) {
                    let throw = 64 * word + bit;
                    let [x, y] = &block.leading[throw / LANES];
                    queue.push([x.0[throw % LANES], y.0[throw % LANES]], start + throw as u64, &mut hits);
                }
            }
        }
        queue.flush(&mut hits);
        hits
    }
}

/// Clears the lowest set bit, and gives its position.
#[inline(always)]
fn take_lowest(bits: &mut u64) -> Option<usize> {
    let lowest = (*bits != 0).then_some(bits.trailing_zeros() as usize);
    *bits &= bits.wrapping_sub(1);
    lowest
}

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

/// The buffers that the passes over a block share.
#[derive(Zeroable)]
struct Block {
    leading: [[Line; 2]; VECTORS],
    surely_in: [Marks; COLUMN],
    maybe_in: [Marks; COLUMN],
    /// Surely outside all the hoops so far.
    in_play: Marks,
    /// Empty between blocks.
    undecided: Marks,
}

impl Block {
    #[inline(always)]
    fn screen<S: Simd>(&mut self, simd: S, screen: &Screen, hits: &mut [u64]) {
        self.in_play.0.fill(u64::MAX);
        for column in screen.rings.chunk_by(|a, b| a.x == b.x) {
            for rings in column.chunks(COLUMN) {
                // With the number of hoops known, their constants stay in registers.
                match *rings {
                    [a] => self.mark(simd, screen, [a]),
                    [a, b] => self.mark(simd, screen, [a, b]),
                    [a, b, c] => self.mark(simd, screen, [a, b, c]),
                    [a, b, c, d] => self.mark(simd, screen, [a, b, c, d]),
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
    fn mark<S: Simd, const N: usize>(&mut self, simd: S, screen: &Screen, rings: [Ring; N]) {
        let surely_in: &mut [[u32; VECTORS]] = cast_slice_mut(&mut self.surely_in);
        let maybe_in: &mut [[u32; VECTORS]] = cast_slice_mut(&mut self.maybe_in);
        let (half_width, half_height) = (simd.splat(screen.half_width), simd.splat(screen.half_height));
        for (vector, [x, y]) in self.leading.iter().enumerate() {
            let across = squared_offset(simd, simd.mul_fraction(simd.load(x), half_width), rings[0].x);
            let y = simd.mul_fraction(simd.load(y), half_height);
            let mut distance = across;
            for (index, ring) in rings.iter().enumerate() {
                // Hoops with one centre share the distance.
                if index == 0 || ring.y != rings[index - 1].y {
                    distance = simd.add(across, squared_offset(simd, y, ring.y));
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
    fn leave_undecided(&mut self, throws: usize) {
        (0..throws).for_each(|throw| self.undecided.0[throw / 64] |= 1 << (throw % 64));
    }
}

/// Undecided throws, waiting until there are enough to test together.
struct Queue<'a> {
    board: &'a Board,
    key: u64,
    leading: [[u16; 2]; BATCH],
    numbers: [u64; BATCH],
    length: usize,
    landings: Landings,
}

impl<'a> Queue<'a> {
    #[inline(always)]
    fn new(board: &'a Board, key: u64) -> Self {
        Self { board, key, leading: [[0; 2]; BATCH], numbers: [0; BATCH], length: 0, landings: Landings::new() }
    }

    #[inline(always)]
    fn push(&mut self, leading: [u16; 2], number: u64, hits: &mut [u64]) {
        (self.leading[self.length], self.numbers[self.length]) = (leading, number);
        self.length += 1;
        if self.length == BATCH {
            self.flush(hits);
        }
    }

    #[inline(always)]
    fn flush(&mut self, hits: &mut [u64]) {
        self.landings.place(
            #[inline(always)]
            |index| uniform_place(self.board, self.leading[index], self.key, self.numbers[index]),
        );
        self.landings.count(std::mem::take(&mut self.length), &self.board.hoops, hits);
    }
}
