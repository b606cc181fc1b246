//! Where each throw lands: the scalar reference, which defines the seeded results.
//!
//! A place depends on the seed, the throw's number, the field and the aim. It never depends on
//! the hoops.

use super::{Aim, Board, CHUNK_SIZES, Settings};
use crate::Chunk;
use crate::random::{Address, Interleaved, keyed_word, normal, unit_step};
use crate::simd::{LANES, WORDS};

/// One ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Throw {
    /// Where it landed along x.
    pub x: f64,
    /// Where it landed along y.
    pub y: f64,
    /// Its score, 0 for a miss.
    pub points: u32,
}

/// The throws of a seed in order, after skipping some. Skipping costs at most one chunk.
pub fn throws(settings: &Settings, seed: u64, skip: u64) -> impl Iterator<Item = Throw> + '_ {
    let first_chunk = CHUNK_SIZES.chunk_of(skip);
    let places = (first_chunk..).flat_map(move |index| {
        let chunk = Chunk::new(seed, CHUNK_SIZES, index, u64::MAX);
        let mut thrower = Thrower::new(chunk.address());
        (0..chunk.trials()).map(move |number| match settings.aim {
            None => thrower.uniform(&settings.board, number),
            Some(aim) => thrower.aimed(aim, number),
        })
    });
    // `skip` would pass over the throws without drawing their words.
    let mut to_skip = skip - CHUNK_SIZES.start(first_chunk);
    places.skip_while(move |_| to_skip.checked_sub(1).map(|left| to_skip = left).is_some()).map(|(x, y)| Throw {
        x,
        y,
        points: settings.board.points_at(x, y),
    })
}

/// The key of the hash that gives a chunk's throws their trailing digits: from the lane after the eight of its stream.
pub(super) fn trailing_key(address: Address) -> u64 {
    address.state(WORDS as u64)[0]
}

/// A uniform throw's place. Each coordinate has 16 leading bits, which count from the middle of
/// the field, and 32 more from the hash of the throw's number in its chunk.
#[inline(always)]
pub(super) fn uniform_place(board: &Board, leading: [u16; 2], key: u64, number: u64) -> (f64, f64) {
    let trailing = keyed_word(key, number);
    let share = |leading: u16, trailing: u32| unit_step(u64::from(leading ^ 0x8000) << 32 | u64::from(trailing), 48);
    (share(leading[0], (trailing >> 32) as u32) * board.width, share(leading[1], trailing as u32) * board.height)
}

/// An aimed throw's place, from the two halves of a normal pair.
#[inline(always)]
pub(super) fn aimed_place(aim: Aim, distance: f64, (across, down): (f64, f64)) -> (f64, f64) {
    let reach = aim.spread * distance;
    (aim.x + reach * across, aim.y + reach * down)
}

/// Makes the throws of one chunk, in order. They come in groups, each from two words of every lane.
struct Thrower {
    stream: Interleaved,
    key: u64,
    words: [[u64; WORDS]; 2],
}

impl Thrower {
    fn new(address: Address) -> Self {
        Self { stream: Interleaved::new(address, 0), key: trailing_key(address), words: [[0; WORDS]; 2] }
    }

    /// A throw's place in its group.
    fn place_in_group(&mut self, number: u64, group_size: usize) -> usize {
        let place = number as usize % group_size;
        if place == 0 {
            self.words.as_flattened_mut().fill_with(|| self.stream.next());
        }
        place
    }

    /// A lane's first word starts the x of four throws, the lowest bits first, and its second their y.
    fn uniform(&mut self, board: &Board, number: u64) -> (f64, f64) {
        let place = self.place_in_group(number, LANES);
        let leading = self.words.map(|words| (words[place / 4] >> (16 * (place % 4))) as u16);
        uniform_place(board, leading, self.key, number)
    }

    /// A lane's first word gives the distance of one throw, and its second the direction.
    fn aimed(&mut self, aim: Aim, number: u64) -> (f64, f64) {
        let lane = self.place_in_group(number, WORDS);
        aimed_place(aim, normal::distance(self.words[0][lane]), normal::direction(self.words[1][lane]))
    }
}
