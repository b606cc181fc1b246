//! Closures that draw from Sobol points, as models.

use super::closure::{Countdown, in_strides};
use super::{Chunk, ChunkSizes, Model, Simulation};
use crate::random::{Reader, Sampling, SeedCache, Sobol, SobolPoint};
use crate::stats::{Outcome, Record, Replicates};

/// The [`Model`] that [`Simulation::from_sobol`] makes of a closure.
#[derive(Clone)]
pub struct SobolModel<F, T> {
    trial: F,
    empty: T,
    points: SeedCache<Sobol>,
}

impl<F, O, T> Model for SobolModel<F, T>
where
    F: Fn(&mut SobolPoint) -> O + Sync,
    T: Record<O>,
{
    type Tally = Replicates<T>;

    fn empty_tally(&self) -> Replicates<T> {
        Replicates::new(&self.empty)
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tallies: &mut Replicates<T>) {
        let points = self.points.get(chunk.address().seed, Sobol::new);
        let mut point = SobolPoint::new(Reader::new(points), chunk.stream(0));
        in_strides(chunk, |done, end| {
            let mut count = Countdown { left: end - *done, end, done };
            while count.left > 0 {
                let trial = chunk.first_trial() - 1 + end - count.left;
                point.move_to(trial);
                tallies.of_trial(trial).record((self.trial)(&mut point));
                count.left -= 1;
            }
        });
    }

    /// Longer than the default, since a chunk has 32 tallies to merge.
    fn chunk_sizes(&self) -> ChunkSizes {
        ChunkSizes::new(1, 1 << 20)
    }

    fn sampling(&self) -> Sampling {
        Sampling::Sobol
    }
}

impl<F, O, T> Simulation<'_, SobolModel<F, T>>
where
    F: Fn(&mut SobolPoint) -> O + Sync,
    T: Record<O>,
{
    /// As [`from_fn`](Simulation::from_fn), but each trial draws from a scrambled Sobol point. A model
    /// that depends mostly on a few draws then needs far fewer trials for one precision.
    ///
    /// The count is rounded up to 32 × 2^m, and a precision is tested at those counts only. A run
    /// that is stopped reports the last of them that it completed, and resumes from where it stopped.
    ///
    /// ```
    /// use montecarlo::{Simulation, Tally};
    ///
    /// let in_circle = Simulation::from_sobol(|point| point.uniform().hypot(point.uniform()) < 1.0);
    /// let run = in_circle.seed(1).trials(1_000_000).run()?;
    /// assert_eq!(run.trials(), 1 << 20);
    ///
    /// let chance = run.tally().estimates(run.confidence())?[0];
    /// assert!(chance.covers(std::f64::consts::FRAC_PI_4));
    /// assert!(chance.sobol_gain() > Some(50.0)); // each trial was worth over 50 random ones
    /// # Ok::<(), montecarlo::Error>(())
    /// ```
    pub fn from_sobol(trial: F) -> Self
    where
        O: Outcome<Tally = T>,
    {
        Self::new(SobolModel { trial, empty: O::empty_tally(), points: SeedCache::default() })
    }
}
