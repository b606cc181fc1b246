//! What the engine asks of a model.

use super::ChunkSizes;
use super::failure::TrialFailure;
use super::stop::StopSignal;
use crate::Error;
use crate::random::{Address, Sampling, Stream};
use crate::stats::{Confidence, Estimate, Tally};
use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

/// A simulation that runs a chunk of trials at a time, to vectorise them or to share scratch space.
///
/// The tally must depend on nothing but the model and the chunk: not on the thread, the clock or
/// other chunks. So that a short run is the start of a long one, a trial should not depend on how
/// many follow it in its chunk.
///
/// ```
/// use montecarlo::{Chunk, Model, Proportion, Record, Simulation};
/// use rand::seq::SliceRandom;
///
/// /// Does a shuffle leave any card in its place?
/// struct Shuffle { cards: usize }
///
/// impl Model for Shuffle {
///     type Tally = Proportion;
///
///     fn empty_tally(&self) -> Proportion {
///         Proportion::default()
///     }
///
///     fn run_chunk(&self, chunk: &Chunk, tally: &mut Proportion) {
///         let mut rng = chunk.stream(0);
///         let mut deck: Vec<usize> = (0..self.cards).collect(); // one deck for the whole chunk
///         for _ in 0..chunk.trials() {
///             deck.shuffle(&mut rng);
///             tally.record(deck.iter().enumerate().any(|(place, &card)| place == card));
///         }
///     }
/// }
///
/// let run = Simulation::new(Shuffle { cards: 52 }).seed(1).trials(20_000).run()?;
/// let chance = run.tally().estimate(run.confidence()).value();
/// assert!((chance - 0.632).abs() < 0.02); // 1 - 1/e
/// # Ok::<(), montecarlo::Error>(())
/// ```
pub trait Model: Sync {
    /// What the trials add up to.
    type Tally: Tally;

    /// The tally before any trial.
    fn empty_tally(&self) -> Self::Tally;

    /// Runs [`chunk.trials()`](Chunk::trials) trials into `tally`, which starts empty.
    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Self::Tally);

    /// The lengths of the chunks. They must not depend on the machine.
    fn chunk_sizes(&self) -> ChunkSizes {
        ChunkSizes::default()
    }

    /// Whether the trials are Sobol points, which decides the counts that a run may have.
    #[doc(hidden)]
    fn sampling(&self) -> Sampling {
        Sampling::Random
    }

    /// The tally's estimates with this name. A model whose tally cannot work them out alone overrides it.
    #[doc(hidden)]
    fn estimates_named(&self, tally: &Self::Tally, name: &str, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        tally.estimates_named(name, confidence)
    }

    /// Whether `run_chunk` may be given 2^k neighbouring chunks as one, of 2^j trials that start at a multiple of
    /// 2^j. Its tally must then be exactly that of the first half merged with that of the second.
    /// Such a model takes its random numbers by trial, and not from [`Chunk::stream`].
    #[doc(hidden)]
    fn joins_chunks(&self) -> bool {
        false
    }

    /// Whether the run pauses for [`check`](Self::check), at 1,024 trials and at every 16 times as many.
    #[doc(hidden)]
    fn is_checked(&self) -> bool {
        false
    }

    /// Looks for a fault that only many trials together can show. An error ends the run.
    #[doc(hidden)]
    fn check(&self, tally: &Self::Tally) -> Result<(), Error> {
        let _ = tally;
        Ok(())
    }
}

macro_rules! models_behind {
    ($($pointer:ty),*) => {$(
        impl<M: Model + ?Sized> Model for $pointer {
            type Tally = M::Tally;

            fn empty_tally(&self) -> M::Tally {
                M::empty_tally(self)
            }

            fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut M::Tally) {
                M::run_chunk(self, chunk, tally);
            }

            fn chunk_sizes(&self) -> ChunkSizes {
                M::chunk_sizes(self)
            }

            fn sampling(&self) -> Sampling {
                M::sampling(self)
            }

            fn estimates_named(&self, tally: &M::Tally, name: &str, level: Confidence) -> Result<Vec<Estimate>, Error> {
                M::estimates_named(self, tally, name, level)
            }

            fn joins_chunks(&self) -> bool {
                M::joins_chunks(self)
            }

            fn is_checked(&self) -> bool {
                M::is_checked(self)
            }

            fn check(&self, tally: &M::Tally) -> Result<(), Error> {
                M::check(self, tally)
            }
        }
    )*};
}

models_behind!(&M, Box<M>);

/// A stretch of trials with random streams of its own.
#[derive(Debug)]
pub struct Chunk<'a> {
    address: Address,
    start: u64,
    trials: u64,
    stop: Option<&'a StopSignal<'a>>,
    /// The lowest chunk of this process that has failed.
    lowest_failed: Option<&'a AtomicU64>,
    abandoned: Cell<bool>,
    failure: RefCell<Option<TrialFailure>>,
}

impl<'a> Chunk<'a> {
    /// A chunk of a run of `total` trials.
    pub(crate) fn new(seed: u64, sizes: ChunkSizes, index: u64, total: u64) -> Self {
        let start = sizes.start(index);
        Self {
            address: Address { seed, chunk: index },
            start,
            trials: sizes.trials_in(index..index + 1).min(total - start),
            stop: None,
            lowest_failed: None,
            abandoned: Cell::new(false),
            failure: RefCell::new(None),
        }
    }

    /// Plays the start of this chunk again, as if the run ended after so many of its trials.
    pub(super) fn cut_short(&self, trials: u64, play: impl FnOnce(&Self)) {
        let short = Self { trials, abandoned: Cell::new(false), failure: RefCell::new(None), ..*self };
        play(&short);
        self.abandoned.set(self.was_abandoned() || short.was_abandoned());
    }

    /// This chunk and those after it as one. All must be equally long.
    pub(super) fn joined(self, chunks: u64) -> Self {
        Self { trials: self.trials * chunks, ..self }
    }

    pub(super) fn stopped_by(self, stop: &'a StopSignal<'a>, lowest_failed: &'a AtomicU64) -> Self {
        Self { stop: Some(stop), lowest_failed: Some(lowest_failed), ..self }
    }

    /// How many trials to run: at least one. Only a run's last chunk is ever cut short.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// The number in the run, from 1, of the chunk's first trial.
    pub fn first_trial(&self) -> u64 {
        self.start + 1
    }

    /// One of the chunk's independent streams, from its start. Most models need only lane 0.
    pub fn stream(&self, lane: u64) -> Stream {
        Stream::new(self.address, lane)
    }

    /// Whether the run was cancelled, is out of time, or has failed in an earlier chunk. A model with
    /// slow chunks may ask now and then. Once it has been told `true` it should return, and its
    /// tally is thrown away.
    pub fn should_stop(&self) -> bool {
        let follows_failure =
            self.lowest_failed.is_some_and(|lowest| lowest.load(Ordering::Relaxed) < self.address.chunk);
        if follows_failure || self.stop.is_some_and(|stop| stop.reason().is_some()) {
            self.abandoned.set(true);
        }
        self.abandoned.get()
    }

    /// Reports that one of this chunk's trials, numbered from 1 in the run, failed. The run ends with
    /// [`Error::Panicked`] for the lowest such trial. The model should return
    /// once it knows that no earlier trial of the chunk fails.
    #[doc(hidden)]
    pub fn fail(&self, trial: u64, message: impl Into<String>) {
        let trial = trial.clamp(self.first_trial(), self.start + self.trials);
        let mut failure = self.failure.borrow_mut();
        if failure.as_ref().is_none_or(|earlier| trial < earlier.first_trial) {
            *failure = Some(TrialFailure::of_trial(trial, message.into()));
        }
    }

    pub(super) fn take_failure(&self) -> Option<TrialFailure> {
        self.failure.take()
    }

    pub(super) fn trial_numbers(&self) -> RangeInclusive<u64> {
        self.first_trial()..=self.start + self.trials
    }

    pub(super) fn was_abandoned(&self) -> bool {
        self.abandoned.get()
    }

    pub(crate) fn address(&self) -> Address {
        self.address
    }
}
