//! Keeps a run's tally as it stood at each doubling count, at almost no cost.
//!
//! A stage must equal the plain run of its count to the last bit, and floats depend on the order of
//! merging. That run would merge its finished nodes from left to right. So a stage collects those
//! very nodes as it rises through the tree, and merges them once it has them all.

use super::{Chunk, ChunkSizes, Model};
use crate::Error;
use crate::random::{REPLICATES, Sampling};
use crate::stats::{Confidence, Estimate, Tally};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The first stage's count, which is the least that a Sobol run can have.
const FIRST_STAGE: u64 = REPLICATES as u64;

/// A tally of which many copies can be kept.
pub trait Abridge: Tally {
    /// A copy without what is large and gives no probability or mean. It merges to the same bits.
    fn abridged(&self) -> Self {
        self.clone()
    }
}

/// A model that also keeps its stages.
#[derive(Clone, Debug)]
pub struct WithStages<M>(pub M);

/// A tally, with the stages that end among its trials.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Staged<T> {
    /// The tally of all the trials.
    pub whole: T,
    trials: u64,
    stages: Vec<Stage<T>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stage<T> {
    end: u64,
    /// The stretches of trials that lead up to the end, in order, each with its length.
    pieces: Vec<(u64, T)>,
}

impl<T: Abridge> Stage<T> {
    fn covered(&self) -> u64 {
        self.pieces.iter().map(|piece| piece.0).fold(0, u64::saturating_add)
    }

    /// This stage with the trials before it, as one piece if that completes it.
    fn after(&self, earlier: (u64, T)) -> Self {
        let mut stage = Self { end: self.end, pieces: [earlier].into_iter().chain(self.pieces.clone()).collect() };
        if stage.covered() == stage.end {
            for (_, piece) in stage.pieces.split_off(1) {
                stage.pieces[0].1.merge(&piece);
            }
            stage.pieces[0].0 = stage.end;
        }
        stage
    }
}

impl<T> Staged<T> {
    /// The same stages, with what `convert` makes of each tally.
    pub fn try_map<U, E>(&self, convert: impl Fn(&T) -> Result<U, E>) -> Result<Staged<U>, E> {
        let stage = |Stage { end, pieces }: &Stage<T>| {
            let pieces = pieces.iter().map(|(length, tally)| Ok((*length, convert(tally)?)));
            Ok(Stage { end: *end, pieces: pieces.collect::<Result<_, E>>()? })
        };
        let stages = self.stages.iter().map(stage).collect::<Result<_, E>>()?;
        Ok(Staged { whole: convert(&self.whole)?, trials: self.trials, stages })
    }
}

impl<T: Abridge> Abridge for Staged<T> {}

impl<T: Abridge> Staged<T> {
    /// Each doubling count whose trials are all here, with their tally.
    pub fn stages(&self) -> impl Iterator<Item = (u64, &T)> {
        self.stages.iter().filter_map(|stage| match &stage.pieces[..] {
            [(trials, tally)] if *trials == stage.end => Some((stage.end, tally)),
            _ => None,
        })
    }

    /// Whether the stages from a file could be those of these trials, given a test for an abridged tally.
    pub fn has_possible_stages(&self, trials: Range<u64>, could_give: impl Fn(&T, Range<u64>) -> bool) -> bool {
        let is_possible = |stage: &Stage<T>| {
            let mut start = trials.start;
            stage.covered() == stage.end - start
                && stage.pieces.iter().all(|(length, tally)| {
                    start += length;
                    could_give(tally, start - length..start)
                })
        };
        self.trials == trials.end - trials.start
            && self.stages.iter().map(|stage| stage.end).eq(ends_among(trials.clone()))
            && self.stages.iter().all(is_possible)
    }
}

/// The doubling counts that are reached during these trials, counted from 0.
fn ends_among(trials: Range<u64>) -> impl Iterator<Item = u64> {
    let first = (trials.start + 1).next_power_of_two().max(FIRST_STAGE);
    std::iter::successors(Some(first), |end| end.checked_mul(2)).take_while(move |&end| end <= trials.end)
}

impl<T: Abridge> Tally for Staged<T> {
    fn merge(&mut self, later: &Self) {
        let earlier = (!later.stages.is_empty()).then(|| (self.trials, self.whole.abridged()));
        self.whole.merge(&later.whole);
        self.trials = self.trials.saturating_add(later.trials);
        let Some(earlier) = earlier else { return };
        for stage in &later.stages {
            // A stage that ends where the merged node does has that node as its one piece.
            self.stages.push(match stage.covered() == later.trials {
                true => Stage { end: stage.end, pieces: vec![(self.trials, self.whole.abridged())] },
                false => stage.after(earlier.clone()),
            });
        }
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.whole.estimates(confidence)
    }
}

impl<M: Model<Tally: Abridge>> Model for WithStages<M> {
    type Tally = Staged<M::Tally>;

    fn empty_tally(&self) -> Self::Tally {
        Staged { whole: self.0.empty_tally(), trials: 0, stages: Vec::new() }
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Self::Tally) {
        self.0.run_chunk(chunk, &mut tally.whole);
        tally.trials = chunk.trials();
        let start = chunk.first_trial() - 1;
        for end in ends_among(start..start + chunk.trials()) {
            // Only the run's first chunk can have a stage inside it. Its start is played again.
            let piece = if end - start < chunk.trials() {
                let mut short = self.0.empty_tally();
                chunk.cut_short(end - start, |chunk| self.0.run_chunk(chunk, &mut short));
                short.abridged()
            } else {
                tally.whole.abridged()
            };
            tally.stages.push(Stage { end, pieces: vec![(end - start, piece)] });
        }
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        self.0.chunk_sizes()
    }

    fn sampling(&self) -> Sampling {
        self.0.sampling()
    }

    fn estimates_named(&self, tally: &Self::Tally, name: &str, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.0.estimates_named(&tally.whole, name, confidence)
    }

    fn joins_chunks(&self) -> bool {
        self.0.joins_chunks()
    }

    fn is_checked(&self) -> bool {
        self.0.is_checked()
    }

    fn check(&self, tally: &Self::Tally) -> Result<(), Error> {
        self.0.check(&tally.whole)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Run, Simulation};

    /// Changes with the order and the grouping of merges.
    #[derive(Clone, Debug, PartialEq)]
    struct Fingerprint(u64);

    impl Tally for Fingerprint {
        fn merge(&mut self, later: &Self) {
            self.0 = crate::random::mix(self.0.wrapping_mul(3).wrapping_add(later.0));
        }
    }

    impl Abridge for Fingerprint {}

    struct Fingerprints(ChunkSizes);

    impl Model for Fingerprints {
        type Tally = Fingerprint;

        fn empty_tally(&self) -> Fingerprint {
            Fingerprint(0)
        }

        fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Fingerprint) {
            tally.0 = chunk.first_trial() << 32 | chunk.trials();
        }

        fn chunk_sizes(&self) -> ChunkSizes {
            self.0
        }
    }

    #[test]
    fn every_stage_is_merged_as_the_plain_run_of_its_count() {
        for (first, longest, trials) in [(1, 1 << 10, 700_001), (1, 4, 40_000), (256, 512, 1 << 19), (256, 512, 100)] {
            let model = Fingerprints(ChunkSizes::new(first, longest));
            let staged = || Simulation::new(WithStages(&model)).seed(1).trials(trials);
            let shards = (0..7).map(|index| staged().shard(index, 7).run().unwrap());
            let resumed = staged().resume(staged().trials(trials / 2 + 1).run().unwrap());
            for run in [staged().run().unwrap(), Run::merge(shards).unwrap(), resumed.run().unwrap()] {
                assert!(run.counted().all(|(trials, tally)| tally.has_possible_stages(trials, |_, _| true)));
                assert_eq!(run.tally().stages().count() as u32, trials.ilog2() - 4);
                for (count, tally) in run.tally().stages().chain([(trials, &run.tally().whole)]) {
                    assert_eq!(tally, Simulation::new(&model).seed(1).trials(count).run().unwrap().tally(), "{count}");
                }
            }
        }
    }

    #[test]
    fn a_stage_after_a_gap_is_left_out() {
        let model = Fingerprints(ChunkSizes::default());
        let shard = |index| Simulation::new(WithStages(&model)).seed(1).trials(900).shard(index, 9).run().unwrap();
        let run = Run::merge_partial([0, 2, 3, 4, 5].map(shard)).unwrap();
        assert_eq!(run.tally().stages().map(|stage| stage.0).collect::<Vec<_>>(), [32, 64]);
    }
}
