//! A program as a model of the engine.

use super::failed::Failed;
use super::pairwise::batches;
use super::recorder::Recorder;
use super::summary::Summary;
use super::tally::Outputs;
use crate::model::columns::Columns;
use crate::model::diagnostic::Diagnostic;
use crate::model::draws::{DrawSource, Draws};
use crate::model::program::Program;
use crate::random::Sampling;
use crate::simd::Level;
use crate::{Chunk, ChunkSizes, Confidence, Error, Estimate, Model};
use std::ops::Range;

/// No precision stops a model's run sooner, unless the user says so.
pub const MIN_TRIALS: u64 = 65_536;
/// Frozen. They start at one trial for the sake of slow models; those of fast ones are joined.
pub(crate) const CHUNK_SIZES: ChunkSizes = ChunkSizes::new(1, 1 << 20);

/// A chunk's trials, numbered from 0.
pub(crate) fn trials_of(chunk: &Chunk<'_>) -> Range<u64> {
    chunk.first_trial() - 1..chunk.first_trial() - 1 + chunk.trials()
}

/// Plays a program's trials and tallies its outputs.
#[derive(Clone, Debug)]
pub struct ProgramModel {
    program: Program,
    pub(crate) level: Level,
    pub(crate) source: DrawSource,
}

impl ProgramModel {
    /// The level never changes a result.
    pub fn new(program: Program, level: Level) -> Self {
        Self { program, level, source: DrawSource::default() }
    }

    /// The same with this kind of numbers, in place of random ones.
    pub fn with_sampling(self, sampling: Sampling) -> Self {
        Self { source: DrawSource::new(sampling), ..self }
    }

    /// What it plays.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The random numbers of a run.
    pub fn draws(&self, seed: u64) -> Draws {
        self.source.for_seed(seed, self.program.sites().len())
    }

    /// Whether a tally from a file could be that of these trials. Only such a tally may be used.
    pub fn could_give(&self, tally: &Outputs, trials: Range<u64>) -> bool {
        tally.is_possible(self.program.roles(), trials, true, self.sampling())
    }

    /// The same for a tally that was abridged.
    pub fn could_give_abridged(&self, tally: &Outputs, trials: Range<u64>) -> bool {
        tally.is_possible(self.program.roles(), trials, false, self.sampling())
    }

    /// The estimates for each output, with these percentiles.
    ///
    /// # Errors
    /// If an output mixes text with other values, or has too many labels.
    pub fn summaries(
        &self,
        tally: &Outputs,
        confidence: Confidence,
        percents: &[f64],
    ) -> Result<Vec<Summary>, Box<Diagnostic>> {
        let outputs = self.program.outputs().iter().zip(self.program.roles()).enumerate();
        outputs.map(|(output, (name, &role))| tally.summary((output, role), name, confidence, percents)).collect()
    }
}

impl Model for ProgramModel {
    type Tally = Outputs;

    fn empty_tally(&self) -> Outputs {
        Outputs::new(self.program.outputs().len())
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Outputs) {
        let draws = self.draws(chunk.address().seed);
        let mut runner = self.program.runner(self.level);
        let mut recorder = Recorder::new(tally, true, self.level, self.sampling());
        let mut columns = Columns::default();
        for batch in batches(trials_of(chunk)) {
            if chunk.should_stop() {
                return;
            }
            if let Err(halt) = runner.run(&draws, batch.clone(), &mut columns, &|| chunk.should_stop()) {
                return Failed::report(halt, None, chunk);
            }
            recorder.record((0, self.program.roles()), batch.start, &columns);
        }
        recorder.finish(chunk.trials());
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        CHUNK_SIZES
    }

    fn sampling(&self) -> Sampling {
        self.source.sampling()
    }

    fn estimates_named(&self, tally: &Outputs, name: &str, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        tally.estimates_among(self.program.outputs().iter().map(String::as_str), name, confidence)
    }

    fn joins_chunks(&self) -> bool {
        true
    }

    fn is_checked(&self) -> bool {
        true
    }

    fn check(&self, tally: &Outputs) -> Result<(), Error> {
        tally.check_all(0, self.program.outputs()).map_err(|cause| Failed::of_run(*cause, None))
    }
}
