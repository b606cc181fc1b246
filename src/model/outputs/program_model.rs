//! A program as a model of the engine.

use super::centres::Centres;
use super::drivers::{Driver, Multiplying, centre_of};
use super::failed::Failed;
use super::pairwise::{Pairwise, batches};
use super::recorder::Recorder;
use super::summary::Summary;
use super::tally::Outputs;
use crate::mention::DRIVERS;
use crate::model::columns::{Columns, Role};
use crate::model::diagnostic::{Diagnostic, shortened};
use crate::model::draws::{DrawSource, Draws};
use crate::model::program::Program;
use crate::model::python_tier::Player;
use crate::random::Sampling;
use crate::simd::Level;
use crate::{Chunk, ChunkSizes, Confidence, Error, Estimate, Model};
use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

/// No precision stops a model's run sooner, unless the user says so.
pub const MIN_TRIALS: u64 = 65_536;
/// Frozen. They start at one trial for the sake of slow models; those of fast ones are joined.
pub(crate) const CHUNK_SIZES: ChunkSizes = ChunkSizes::new(1, 1 << 20);

thread_local! {
    /// Kept from chunk to chunk. If a long series' columns were freed, lasting tallies would break up their memory.
    static COLUMNS: Cell<Columns> = Cell::default();
}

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
    /// The output that the others are to be ranked against.
    driven: Option<(usize, Arc<Centres>)>,
}

impl ProgramModel {
    /// The level never changes a result.
    pub fn new(program: Program, level: Level) -> Self {
        Self { program, level, source: DrawSource::default(), driven: None }
    }

    /// The same with this kind of numbers, in place of random ones.
    pub fn with_sampling(self, sampling: Sampling) -> Self {
        Self { source: DrawSource::new(sampling), ..self }
    }

    /// The same, but it also measures the other outputs against this one.
    pub fn with_drivers_of(self, output: Option<usize>) -> Self {
        Self { driven: output.map(|output| (output, Arc::default())), ..self }
    }

    /// The other chances and numbers, from the strongest correlation down.
    pub fn drivers(&self, tally: &Outputs, confidence: Confidence) -> Vec<Driver> {
        let is_driver = |&output: &usize| {
            self.driven.as_ref().is_some_and(|(target, _)| output != *target)
                && self.program.roles()[output] != Role::Series
                && tally.totals[output].labels == 0
        };
        let products = |output: usize| tally.products.get(output).copied().unwrap_or_default();
        let outputs = (0..self.program.outputs().len()).filter(is_driver);
        let mut drivers: Vec<_> =
            outputs.map(|it| products(it).driver(&self.program.outputs()[it], confidence)).collect();
        let strength = |driver: &Driver| driver.correlation.value().abs().max(-1.0);
        drivers.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        drivers
    }

    /// The same, with its trials played by this player.
    pub fn played_by(self, player: Arc<dyn Player>) -> Self {
        Self { program: self.program.played_by(player), ..self }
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
        let measured = if self.driven.is_some() && !trials.is_empty() { self.program.outputs().len() } else { 0 };
        tally.products.len() == measured
            && tally.products.iter().all(|products| products.is_possible(trials.end - trials.start))
            && tally.is_possible(self.program.roles(), trials, true, self.sampling())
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
        self.summaries_from(0, tally, confidence, percents)
    }

    /// The same, for a tally in which its outputs start at `first`.
    pub(crate) fn summaries_from(
        &self,
        first: usize,
        tally: &Outputs,
        confidence: Confidence,
        percents: &[f64],
    ) -> Result<Vec<Summary>, Box<Diagnostic>> {
        let outputs = (first..).zip(self.program.outputs().iter().zip(self.program.roles()));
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
        let mut columns = COLUMNS.take();
        let mut driven = None;
        if let Some((target, centres)) = &self.driven {
            let Some(centres) = centres.get(self, &draws, chunk, centre_of) else { return };
            driven = Some((*target, Pairwise::new(centres.len()), centres, Default::default()));
        }
        for batch in batches(trials_of(chunk)) {
            if chunk.should_stop() {
                return;
            }
            if let Err(halt) = runner.run(&draws, batch.clone(), &mut columns, &|| chunk.should_stop()) {
                return Failed::report(halt, None, chunk);
            }
            recorder.record((0, self.program.roles()), batch.start, &columns);
            if let Some((target, products, centres, room)) = &mut driven {
                let batch = self.level.run(Multiplying { columns: &columns.columns, centres, target: *target, room });
                batch.into_iter().for_each(|each| products.push(each));
            }
        }
        COLUMNS.set(columns);
        recorder.finish(chunk.trials());
        tally.products = driven.map_or_else(Vec::new, |(_, products, ..)| products.finish());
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
        tally.check_all(0, self.program.outputs()).map_err(|cause| Failed::of_run(*cause, None))?;
        let Some((target, _)) = self.driven.as_ref().filter(|(target, _)| tally.totals[*target].labels > 0) else {
            return Ok(());
        };
        let name = shortened(&self.program.outputs()[*target]);
        let message = format!("{DRIVERS} needs an output that is a number, True or False, and `{name}` is text");
        let help = Some("return a test too, such as `result == \"win\"`, and name that".into());
        Err(Failed::of_run(Diagnostic { message, help, ..Diagnostic::default() }, None))
    }
}
