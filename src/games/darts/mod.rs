//! Darts: how many throws does it take to get from 301 to exactly 0?
//!
//! Games are played in rooms of 4,096, all throwing in step. `room.rs` says how a room spends its
//! random words.

mod exact;
mod kernel;
mod room;
mod rules;

pub use exact::exact_distribution;
pub use room::games;
pub use rules::{MAX_START, Settings, Turn, take_turn};

use crate::engine::Abridge;
use crate::simd::Level;
use crate::{Chunk, ChunkSizes, Confidence, Error, Estimate, Histogram, Model, Tally};
use room::ROOM;
use serde::{Deserialize, Serialize};

const CHUNK_SIZES: ChunkSizes = ChunkSizes::new(ROOM as u64, 1 << 18);

/// The game as a model.
#[derive(Clone, Debug)]
pub struct Darts {
    settings: Settings,
    level: Level,
}

impl Darts {
    /// The game with these settings, on this instruction set.
    pub fn new(settings: Settings, level: Level) -> Self {
        Self { settings, level }
    }
}

impl Model for Darts {
    type Tally = Lengths;

    fn empty_tally(&self) -> Lengths {
        Lengths::default()
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Lengths) {
        let address = chunk.address();
        let start = self.settings.start();
        let mut all = Vec::new();
        let mut finished = Vec::new();
        let mut buffers = kernel::Buffers::new();
        for room in 0..chunk.trials().div_ceil(ROOM as u64) {
            if chunk.should_stop() {
                return;
            }
            let before = room * ROOM as u64;
            let games = (chunk.trials() - before).min(ROOM as u64) as usize;
            finished.clear();
            if games == ROOM {
                self.level.run(kernel::FullRoom {
                    address,
                    room,
                    start,
                    buffers: &mut buffers,
                    finished: &mut finished,
                });
            } else {
                room::count_lengths(address, room, start, games, &mut finished);
            }
            let extreme = |throws: usize| Extreme { throws: throws as u32, from_game: chunk.first_trial() + before };
            let played = |&count: &u32| count > 0;
            tally.note_extremes(
                finished.iter().position(played).map(extreme),
                finished.iter().rposition(played).map(extreme),
            );
            all.resize(all.len().max(finished.len()), 0);
            all.iter_mut().zip(&finished).for_each(|(all, count)| *all += count);
        }
        // The longest first, so that the histogram grows only twice.
        let mut counts = (0..all.len() as u32).zip(all);
        for (throws, count) in counts.next_back().into_iter().chain(counts) {
            tally.throws.add(throws, count.into());
        }
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        CHUNK_SIZES
    }
}

/// How long the games were.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lengths {
    /// Games by their number of throws.
    pub throws: Histogram<u32>,
    /// The shortest game, the earliest on a tie.
    pub shortest: Option<Extreme>,
    /// The longest game, the earliest on a tie.
    pub longest: Option<Extreme>,
}

/// A game of a notable length. The kernel tracks no game numbers, so this names only its room.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extreme {
    /// Its length.
    pub throws: u32,
    /// The first game, from 1, of its room.
    pub from_game: u64,
}

impl Extreme {
    /// The game's number, found by playing its room again. `None` if no game there is that long.
    pub fn game(self, settings: Settings, seed: u64) -> Option<u64> {
        let (address, room) = room::locate(seed, self.from_game);
        let lengths = room::lengths(address, room, settings.start());
        Some(self.from_game + lengths.iter().position(|&throws| throws == self.throws)? as u64)
    }
}

impl Lengths {
    fn note_extremes(&mut self, shortest: Option<Extreme>, longest: Option<Extreme>) {
        self.shortest = self.shortest.into_iter().chain(shortest).min_by_key(|game| game.throws);
        self.longest = longest.into_iter().chain(self.longest).max_by_key(|game| game.throws);
    }
}

impl Abridge for Lengths {}

impl Tally for Lengths {
    fn merge(&mut self, later: &Self) {
        self.throws.merge(&later.throws);
        self.note_extremes(later.shortest, later.longest);
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.throws.estimates(confidence)
    }
}

#[cfg(test)]
mod tests;
