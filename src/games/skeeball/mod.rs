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
mod scores;
mod screen;
mod sobol;
mod throws;

pub use board::{Aim, Board, Hoop, MAX_HOOPS, SettingError, Settings};
pub use exact::{exact_probabilities, unreachable_hoops};
pub use scores::Scores;
pub use throws::{Throw, throws};

use crate::random::{REPLICATES, Sampling, SeedCache};
use crate::simd::Level;
use crate::{Chunk, ChunkSizes, Confidence, Error, Estimate, Model};
use scatter::Scatter;
use screen::Screen;

/// Throws that a kernel takes through its passes together. Its buffers fit the first-level cache.
const BLOCK: usize = 4_096;
const CHUNK_SIZES: ChunkSizes = ChunkSizes::new(BLOCK as u64, 1 << 22);
/// A chunk has whole blocks of each replicate.
const SOBOL_CHUNK_SIZES: ChunkSizes = ChunkSizes::new((BLOCK * REPLICATES) as u64, 1 << 22);

/// The game as a model.
#[derive(Clone, Debug)]
pub struct Skeeball {
    settings: Settings,
    /// The row of each hoop.
    rows: Vec<usize>,
    row_points: Vec<u32>,
    screen: Screen,
    scatter: Option<Scatter>,
    level: Level,
    points: SeedCache<sobol::Points>,
}

impl Skeeball {
    /// The game with these settings, on this instruction set.
    pub fn new(settings: Settings, level: Level) -> Result<Self, SettingError> {
        settings.validate()?;
        let board = &settings.board;
        let scatter = settings.aim.map(|aim| Scatter::new(board, aim));
        Ok(Self {
            rows: board.rows_of_hoops(),
            row_points: board.row_points(),
            screen: Screen::new(board, scatter.map_or(0.0, |scatter| scatter.slack)),
            scatter,
            settings,
            level,
            points: SeedCache::default(),
        })
    }

    pub(crate) fn row_points(&self) -> &[u32] {
        &self.row_points
    }

    /// The throws in each row, given each hoop's hits.
    fn by_row(&self, throws: u64, hits: &[u64]) -> Vec<u64> {
        let mut rows = vec![0; self.row_points.len()];
        rows[0] = throws - hits.iter().sum::<u64>();
        for (&row, hits) in self.rows.iter().zip(hits) {
            rows[row] += hits;
        }
        rows
    }
}

impl Model for Skeeball {
    type Tally = Scores;

    fn empty_tally(&self) -> Scores {
        Scores::new(self.row_points.len(), self.sampling())
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Scores) {
        match tally {
            Scores::Random(rows) => {
                *rows = self.by_row(chunk.trials(), &self.level.run(kernel::Throws { game: self, chunk }));
            }
            Scores::Sobol(rows) => {
                let points = &self.points.get(chunk.address().seed, sobol::Points::new);
                let replicates = self.level.run(sobol::SobolThrows { game: self, points, chunk });
                for (replicate, (throws, hits)) in replicates.iter().enumerate() {
                    for (row, count) in rows.iter_mut().zip(self.by_row(*throws, hits)) {
                        row[replicate] = count;
                    }
                }
            }
        }
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        if self.sampling().is_random() { CHUNK_SIZES } else { SOBOL_CHUNK_SIZES }
    }

    fn sampling(&self) -> Sampling {
        self.settings.sampling
    }

    fn estimates_named(&self, tally: &Scores, name: &str, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        if name != "mean" {
            let reason = format!("there is no estimate named {name:?}; use mean, or no name for the probabilities");
            return Err(Error::invalid("precision", reason));
        }
        Ok(vec![tally.mean(&self.row_points, confidence)])
    }
}

#[cfg(test)]
mod tests;
