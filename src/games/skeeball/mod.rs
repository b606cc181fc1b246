//! Skee-ball: where do throws land on a board of hoops?

mod block;
mod board;
mod exact;
mod gaussian;
mod kernel;
mod outline;
mod overlap;
mod queue;
mod scatter;
mod screen;
mod throws;

pub use board::{Aim, Board, Hoop, MAX_HOOPS, SettingError, Settings};
pub use exact::{exact_probabilities, unreachable_hoops};
pub use throws::{Throw, throws};

use crate::simd::Level;
use crate::{Chunk, ChunkSizes, Confidence, Error, Estimate, Histogram, Model, Proportion, Tally};
use scatter::Scatter;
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
    scatter: Option<Scatter>,
    level: Level,
}

impl Skeeball {
    /// The game with these settings, on this instruction set.
    pub fn new(settings: Settings, level: Level) -> Result<Self, SettingError> {
        settings.validate()?;
        let board = &settings.board;
        let scatter = settings.aim.map(|aim| Scatter::new(board, aim));
        Ok(Self {
            rows: board.rows_of_hoops(),
            row_count: board.row_points().len(),
            screen: Screen::new(board, scatter.map_or(0.0, |scatter| scatter.slack)),
            scatter,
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
        let hits = self.level.run(kernel::Throws { game: self, chunk });
        tally.0[0] = chunk.trials() - hits.iter().sum::<u64>();
        for (&row, hits) in self.rows.iter().zip(hits) {
            tally.0[row] += hits;
        }
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        CHUNK_SIZES
    }

    fn estimates_named(&self, tally: &Scores, name: &str, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        if name != "mean" {
            let reason = format!("there is no estimate named {name:?}; use mean, or no name for the probabilities");
            return Err(Error::invalid("precision", reason));
        }
        let mut points = Histogram::default();
        for (row, &count) in self.settings.board.row_points().into_iter().zip(&tally.0) {
            points.add(row, count);
        }
        points.estimates(confidence)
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

#[cfg(test)]
mod tests;
