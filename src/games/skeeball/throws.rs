//! Where each throw lands: the scalar reference, which defines the seeded results.
//!
//! A place depends on the seed, the throw's number, the field and the aim. It never depends on
//! the hoops.

use super::{Aim, Board, CHUNK_SIZES, Settings};
use crate::Chunk;
use crate::random::{Address, Interleaved, Sampling, Sobol, keyed_word, normal_pair, unit_step};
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
    let digits: Box<dyn Iterator<Item = Digits>> = match settings.sampling {
        Sampling::Random => Box::new(random_digits(seed, skip)),
        Sampling::Sobol => {
            let sobol = Sobol::new(seed);
            Box::new((skip..).map(move |trial| split_words([0, 1].map(|axis| sobol.dimension(axis).word(trial)))))
        }
    };
    digits.map(|(leading, trailing)| {
        let uniforms = uniforms(leading, trailing);
        let (x, y) = settings.aim.map_or(anywhere(&settings.board, uniforms), |aim| around(aim, uniforms));
        Throw { x, y, points: settings.board.points_at(x, y) }
    })
}

/// The leading 16 bits of a throw's two numbers, which are signed and count from a half, and 32 more of each.
type Digits = ([u16; 2], u64);

/// The trailing digits are the hash of the throw's number in its chunk.
fn random_digits(seed: u64, skip: u64) -> impl Iterator<Item = Digits> {
    let first_chunk = CHUNK_SIZES.chunk_of(skip);
    let digits = (first_chunk..).flat_map(move |index| {
        let chunk = Chunk::new(seed, CHUNK_SIZES, index, u64::MAX);
        let key = trailing_key(chunk.address());
        (0..chunk.trials()).zip(leading_digits(chunk.address())).map(move |(number, leading)| (leading, key, number))
    });
    let wanted = digits.skip((skip - CHUNK_SIZES.start(first_chunk)) as usize);
    wanted.map(|(leading, key, number)| (leading, keyed_word(key, number)))
}

/// The digits of a throw whose numbers are the first 48 bits of these words.
#[inline(always)]
pub(super) fn split_words([first, second]: [u64; 2]) -> Digits {
    let leading = [(first >> 48) as u16 ^ 0x8000, (second >> 48) as u16 ^ 0x8000];
    (leading, (first >> 16) << 32 | u64::from((second >> 16) as u32))
}

/// Throws come in groups of 32, from two words of each lane. A lane's first word starts the first
/// number of four throws, the lowest bits first, and its second word their second.
fn leading_digits(address: Address) -> impl Iterator<Item = [u16; 2]> {
    let mut stream = Interleaved::new(address, 0);
    let mut words = [[0; WORDS]; 2];
    (0..LANES).cycle().map(move |place| {
        if place == 0 {
            words.as_flattened_mut().fill_with(|| stream.next());
        }
        words.each_ref().map(|words| (words[place / 4] >> (16 * (place % 4))) as u16)
    })
}

/// The key of the hash that gives a chunk's throws their trailing digits. It comes from the lane
/// after the eight of the chunk's stream.
pub(super) fn trailing_key(address: Address) -> u64 {
    address.state(WORDS as u64)[0]
}

/// A throw's two uniform numbers, from its [`Digits`].
#[inline(always)]
pub(super) fn uniforms(leading: [u16; 2], trailing: u64) -> (f64, f64) {
    let uniform = |leading: u16, trailing: u32| unit_step(u64::from(leading ^ 0x8000) << 32 | u64::from(trailing), 48);
    (uniform(leading[0], (trailing >> 32) as u32), uniform(leading[1], trailing as u32))
}

#[inline(always)]
pub(super) fn anywhere(board: &Board, (across, down): (f64, f64)) -> (f64, f64) {
    (across * board.width, down * board.height)
}

#[inline(always)]
pub(super) fn around(aim: Aim, (for_distance, for_direction): (f64, f64)) -> (f64, f64) {
    let (x, y) = normal_pair(for_distance, for_direction);
    (aim.x + aim.spread * x, aim.y + aim.spread * y)
}
