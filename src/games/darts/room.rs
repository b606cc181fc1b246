//! How a room of games spends its random words: the scalar reference, which defines the seeded results.
//!
//! The games sit in a row of seats. In each round every seat gets 16 random bits, which make three
//! darts. Once a third of the seats hold finished games, those leave and the rest close ranks.
//! A room is always played whole, so a game does not depend on the size of the batch.

use super::rules::VALUES;
use super::{CHUNK_SIZES, Settings, take_turn};
use crate::random::{Address, Interleaved};
use crate::simd::LANES;
use std::ops::Range;

/// Games in a room.
pub(super) const ROOM: usize = 4_096;
pub(super) const DARTS_IN_ROUND: usize = 3;
/// The ways that three darts can fall.
pub(super) const TRIPLES: u16 = VALUES * VALUES * VALUES;
/// Bits are fair if, times [`TRIPLES`], they leave at least this in the low half (Lemire 2019).
/// Each triple then comes from exactly seven values. A word with any unfair quarter is passed over.
pub(super) const FAIR_FROM: u16 = ((1 << 16) % TRIPLES as u32) as u16;

/// The leading base-21 digits of `bits` / 2^16.
pub(super) fn three_darts(mut bits: u16) -> [u8; DARTS_IN_ROUND] {
    std::array::from_fn(|_| {
        let product = u32::from(bits) * u32::from(VALUES);
        bits = product as u16;
        (product >> 16) as u8
    })
}

pub(super) fn is_fair(bits: u16) -> bool {
    bits.wrapping_mul(TRIPLES) >= FAIR_FROM
}

#[inline(always)]
pub(super) fn should_close_ranks(seats: usize, playing: usize) -> bool {
    3 * (seats - playing) >= seats
}

/// The quarters of the next word in which all four are fair, the lowest first.
fn fair_word(stream: &mut Interleaved) -> [u16; 4] {
    loop {
        let word = stream.next();
        let quarters = [0, 16, 32, 48].map(|shift| (word >> shift) as u16);
        if quarters.into_iter().all(is_fair) {
            return quarters;
        }
    }
}

/// Plays a room, and tells `on_darts` of the darts that each game throws in each round.
fn play(address: Address, room: u64, start: u16, mut on_darts: impl FnMut(usize, &[u8])) {
    let mut stream = Interleaved::new(address, room);
    let mut seats: Vec<(usize, u16)> = (0..ROOM).map(|game| (game, start)).collect();
    while !seats.is_empty() {
        // Bits are dealt for 32 seats at a time, so some go to waste at the end of the row.
        for group in seats.chunks_mut(LANES) {
            let dealt: [[u16; 4]; LANES / 4] = std::array::from_fn(|_| fair_word(&mut stream));
            for ((game, score), &bits) in group.iter_mut().zip(dealt.as_flattened()) {
                let darts = three_darts(bits);
                let mut thrown = 0;
                for dart in darts {
                    thrown += usize::from(*score > 0);
                    take_turn(score, dart);
                }
                on_darts(*game, &darts[..thrown]);
            }
        }
        if should_close_ranks(seats.len(), seats.iter().filter(|(_, score)| *score > 0).count()) {
            seats.retain(|(_, score)| *score > 0);
        }
    }
}

/// The number of throws in each game of a room.
pub(super) fn lengths(address: Address, room: u64, start: u16) -> Vec<u32> {
    let mut lengths = vec![0; ROOM];
    play(address, room, start, |game, darts| lengths[game] += darts.len() as u32);
    lengths
}

/// Counts the first `games` games of a room into `finished`, by their number of throws.
pub(super) fn count_lengths(address: Address, room: u64, start: u16, games: usize, finished: &mut Vec<u32>) {
    for &throws in &lengths(address, room, start)[..games] {
        finished.resize(finished.len().max(throws as usize + 1), 0);
        finished[throws as usize] += 1;
    }
}

/// The chunk of a game, counted from 1, and its room there.
pub(super) fn locate(seed: u64, game: u64) -> (Address, u64) {
    let chunk = CHUNK_SIZES.chunk_of(game - 1);
    (Address { seed, chunk }, (game - 1 - CHUNK_SIZES.start(chunk)) / ROOM as u64)
}

/// The darts of each of these games of a seed, counted from 1. Only their own rooms are played.
pub fn games(settings: Settings, seed: u64, numbers: Range<u64>) -> impl Iterator<Item = Vec<u8>> {
    let first_of_room = numbers.start - (numbers.start - 1) % ROOM as u64;
    (first_of_room..numbers.end).step_by(ROOM).flat_map(move |first| {
        let wanted = numbers.start.max(first)..numbers.end.min(first + ROOM as u64);
        let mut darts = vec![Vec::new(); wanted.clone().count()];
        let (address, room) = locate(seed, first);
        play(address, room, settings.start(), |game, thrown| {
            if wanted.contains(&(first + game as u64)) {
                darts[(first + game as u64 - wanted.start) as usize].extend(thrown);
            }
        });
        darts
    })
}
