//! Plays a built-in game with several settings, called rows, on the same random numbers.
//!
//! The kernels count outcomes and keep none, so rows cannot be compared trial by trial. They are compared
//! chunk by chunk, which is just as valid since chunks are independent.

use super::darts::{Darts, Lengths};
use super::skeeball::{Scores, Skeeball};
use crate::engine::Abridge;
use crate::random::{REPLICATES, Sampling};
use crate::stats::Part;
use crate::{Chunk, ChunkSizes, Confidence, Error, Estimate, Model, Tally};
use serde::{Deserialize, Serialize};

/// A game whose trial gives a number.
pub trait Scored: Model {
    /// The sum of the numbers.
    fn total(&self, tally: &Self::Tally) -> f64;

    /// Their mean.
    fn mean(&self, tally: &Self::Tally, confidence: Confidence) -> Estimate;

    /// Under Sobol sampling, the sum and the count in each replicate.
    fn replicates(&self, _tally: &Self::Tally) -> Option<[(f64, u64); REPLICATES]> {
        None
    }
}

impl Scored for Darts {
    fn total(&self, tally: &Lengths) -> f64 {
        tally.throws.iter().map(|(throws, games)| f64::from(throws) * games as f64).sum()
    }

    fn mean(&self, tally: &Lengths, confidence: Confidence) -> Estimate {
        tally.throws.estimate(confidence)
    }
}

impl Scored for Skeeball {
    fn total(&self, tally: &Scores) -> f64 {
        self.row_points().iter().zip(tally.rows()).map(|(&points, throws)| f64::from(points) * throws as f64).sum()
    }

    fn mean(&self, tally: &Scores, confidence: Confidence) -> Estimate {
        tally.mean(self.row_points(), confidence)
    }

    fn replicates(&self, tally: &Scores) -> Option<[(f64, u64); REPLICATES]> {
        let Scores::Sobol(rows) = tally else { return None };
        Some(std::array::from_fn(|replicate| {
            let rows = self.row_points().iter().zip(rows).map(|(&points, row)| (f64::from(points), row[replicate]));
            rows.fold((0.0, 0), |(sum, count), (points, throws)| (sum + points * throws as f64, count + throws))
        }))
    }
}

/// The model of a sweep: at least one row, all with the same sampling.
#[derive(Clone, Debug)]
pub struct Sweep<M>(pub Vec<M>);

/// The tally of a [`Sweep`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swept<T> {
    /// Each row's tally, just as a plain run has it.
    pub rows: Vec<T>,
    trials: u64,
    chunks: u64,
    /// For each row, the sum over chunks of d² / n. A chunk has n trials, and its total exceeds the first row's by d.
    squares: Vec<f64>,
}

impl<M: Scored> Sweep<M> {
    /// A row's mean less the first row's, with a paired interval.
    pub fn difference(&self, tally: &Swept<M::Tally>, row: usize, confidence: Confidence) -> Estimate {
        let both = [0, row].map(|row| (&self.0[row], &tally.rows[row]));
        let ([first, this], trials) = (both.map(|(game, tally)| game.total(tally)), tally.trials as f64);
        let value = (this - first) / trials;
        // The sum of the rows' own errors holds however they are related, and is all that a single chunk can give.
        let [of_first, of_this] = both.map(|(game, tally)| game.mean(tally, confidence).half_width());
        let Some(bound) = of_first.zip(of_this).map(|(a, b)| a + b) else { return Estimate::new(value, None) };
        let within = |reach: f64| Estimate::new(value, Some((value - reach, value + reach)));

        if let [Some(first), Some(this)] = both.map(|(game, tally)| game.replicates(tally)) {
            let part = |at: usize| Part::of_total(this[at].0 - first[at].0, this[at].1);
            return within(bound).over_replicates(&std::array::from_fn(part), confidence);
        }
        let Some(freedom @ 1..) = tally.chunks.checked_sub(1) else { return within(bound) };
        let variance = (tally.squares[row] - (this - first) * value).max(0.0) / freedom as f64;
        within(bound.min(confidence.student(freedom) * (variance / trials).sqrt()))
    }
}

impl<T> Swept<T> {
    /// Whether a tally from a file could be that of so many rows and trials, provided that each of its rows could.
    pub fn is_possible(&self, rows: usize, trials: u64) -> bool {
        (self.rows.len(), self.squares.len(), self.trials) == (rows, rows, trials)
            && self.chunks <= trials
            && self.squares.iter().all(|squares| (0.0..f64::INFINITY).contains(squares))
    }
}

impl<T: Tally> Abridge for Swept<T> {}

impl<T: Tally> Tally for Swept<T> {
    fn merge(&mut self, later: &Self) {
        self.rows.iter_mut().zip(&later.rows).for_each(|(row, later)| row.merge(later));
        self.trials = self.trials.saturating_add(later.trials);
        self.chunks = self.chunks.saturating_add(later.chunks);
        self.squares.iter_mut().zip(&later.squares).for_each(|(squares, later)| *squares += later);
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        Ok(self.rows.iter().map(|row| row.estimates(confidence)).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

impl<M: Scored> Model for Sweep<M> {
    type Tally = Swept<M::Tally>;

    fn empty_tally(&self) -> Self::Tally {
        Swept {
            rows: self.0.iter().map(M::empty_tally).collect(),
            trials: 0,
            chunks: 0,
            squares: vec![0.0; self.0.len()],
        }
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Self::Tally) {
        let mut first = None;
        for ((game, row), squares) in self.0.iter().zip(&mut tally.rows).zip(&mut tally.squares) {
            if chunk.should_stop() {
                return;
            }
            game.run_chunk(chunk, row);
            let total = game.total(row);
            let difference = total - *first.get_or_insert(total);
            *squares = difference * difference / chunk.trials() as f64;
        }
        (tally.trials, tally.chunks) = (chunk.trials(), 1);
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        self.0[0].chunk_sizes()
    }

    fn sampling(&self) -> Sampling {
        self.0[0].sampling()
    }

    fn estimates_named(&self, tally: &Self::Tally, name: &str, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        let rows = self.0.iter().zip(&tally.rows).map(|(game, row)| game.estimates_named(row, name, confidence));
        Ok(rows.collect::<Result<Vec<_>, _>>()?.concat())
    }
}
