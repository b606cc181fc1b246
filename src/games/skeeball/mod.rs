//! Skee-ball: where do throws land on a board of hoops?

mod aimed;
mod board;
mod exact;
mod gaussian;
mod landings;
mod outline;
mod screen;
mod throws;
mod uniform;

pub use board::{Aim, Board, Hoop, MAX_HOOPS, SettingError, Settings};
pub use exact::{exact_probabilities, unreachable_hoops};
pub use throws::{Throw, throws};

use crate::simd::Level;
use crate::{Chunk, ChunkSizes, Confidence, Error, Estimate, Model, Proportion, Tally};
use screen::Screen;
use serde::{Deserialize, Serialize};

/// Throws that a kernel takes through its passes together. Its buffers fit the first-level cache.
const BLOCK: usize = 4_096;
const CHUNK_SIZES: ChunkSizes = ChunkSizes::new(BLOCK as u64, 1 << 22);

/// The game as a model.
#[derive(Clone, Debug)]
pub struct Skeeball {
    settings: Settings,
    /// The row of each hoop.
    rows: Vec<usize>,
    row_count: usize,
    screen: Screen,
    level: Level,
}

impl Skeeball {
    /// The game with these settings, on this instruction set.
    pub fn new(settings: Settings, level: Level) -> Result<Self, SettingError> {
        settings.validate()?;
        let board = &settings.board;
        Ok(Self {
            rows: board.rows_of_hoops(),
            row_count: board.row_points().len(),
            screen: Screen::new(board),
            settings,
            level,
        })
    }
}

impl Model for Skeeball {
    type Tally = Scores;

    fn empty_tally(&self) -> Scores {
        Scores(vec![0; self.row_count])
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Scores) {
        let board = &self.settings.board;
        let hits = match self.settings.aim {
            None => self.level.run(uniform::UniformThrows { board, screen: &self.screen, chunk }),
            Some(aim) => self.level.run(aimed::AimedThrows { board, aim, chunk }),
        };
        tally.0[0] = chunk.trials() - hits.iter().sum::<u64>();
        for (&row, hits) in self.rows.iter().zip(hits) {
            tally.0[row] += hits;
        }
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        CHUNK_SIZES
    }
}

/// Throws in each row of [`Board::row_points`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores(pub Vec<u64>);

impl Tally for Scores {
    fn merge(&mut self, later: &Self) {
        for (count, later) in self.0.iter_mut().zip(&later.0) {
            *count = count.saturating_add(*later);
        }
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        let total: u64 = self.0.iter().sum();
        let estimate = |&count| Proportion::from_counts(count, total - count).estimate(confidence);
        Ok(self.0.iter().map(estimate).collect())
    }
}

/// The lengths of a chunk's blocks, for as long as the run wants them.
fn blocks<'a>(chunk: &'a Chunk<'_>) -> impl Iterator<Item = (u64, usize)> + 'a {
    (0..chunk.trials())
        .step_by(BLOCK)
        // With a time limit, asking reads the clock, which is too slow for every block.
        .take_while(|start| start % (8 * BLOCK as u64) != 0 || !chunk.should_stop())
        .map(|start| (start, (chunk.trials() - start).min(BLOCK as u64) as usize))
}

#[cfg(test)]
mod tests;
