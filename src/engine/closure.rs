//! Closures as models.

use super::failure::PanicInTrial;
use super::{Chunk, Model, Simulation};
use crate::Error;
use crate::random::Stream;
use crate::stats::{Outcome, Record};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

/// The trials between two looks at whether to stop grow to this many, while they take less than `QUICK`.
const LONGEST_STRIDE: u64 = 16_384;
const QUICK: Duration = Duration::from_millis(1);

/// The [`Model`] that [`Simulation::from_fn`] and [`Simulation::with_tally`] make of a closure.
#[derive(Clone)]
pub struct FnModel<F, T> {
    trial: F,
    empty: T,
}

impl<F, O, T> Model for FnModel<F, T>
where
    F: Fn(&mut Stream) -> O + Sync,
    T: Record<O>,
{
    type Tally = T;

    fn empty_tally(&self) -> T {
        self.empty.clone()
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut T) {
        let mut stream = chunk.stream(0);
        in_strides(chunk, |done, end| run_trials(&self.trial, &mut stream, tally, done, end));
    }
}

/// Runs a chunk a stride at a time, looking between strides at whether to stop. `run` gets the count
/// of trials done, to bring up to the stride's end. A panic is marked with its trial.
pub(super) fn in_strides(chunk: &Chunk<'_>, mut run: impl FnMut(&mut u64, u64)) {
    let mut done = 0;
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let mut stride = 4;
        while done < chunk.trials() && !chunk.should_stop() {
            let end = chunk.trials().min(done + stride);
            let started = Instant::now();
            run(&mut done, end);
            if stride < LONGEST_STRIDE && started.elapsed() < QUICK {
                stride *= 16;
            }
        }
    }));
    if let Err(payload) = outcome {
        let trial = chunk.first_trial() + done;
        resume_unwind(Box::new(PanicInTrial { trial, payload }));
    }
}

/// Counts trials down, and brings `done` up to date only on the way out, be that by a panic.
pub(super) struct Countdown<'a> {
    pub left: u64,
    pub end: u64,
    pub done: &'a mut u64,
}

impl Drop for Countdown<'_> {
    fn drop(&mut self) {
        *self.done = self.end - self.left;
    }
}

/// As arguments of a function of its own, the references are known not to alias, so the stream,
/// the tally and the count stay in registers.
#[inline(never)]
fn run_trials<O>(
    trial: &impl Fn(&mut Stream) -> O,
    stream: &mut Stream,
    tally: &mut impl Record<O>,
    done: &mut u64,
    end: u64,
) {
    let mut local = stream.clone();
    let mut count = Countdown { left: end - *done, end, done };
    while count.left > 0 {
        tally.record(trial(&mut local));
        count.left -= 1;
    }
    *stream = local;
}

impl<F, O, T> Simulation<'_, FnModel<F, T>>
where
    F: Fn(&mut Stream) -> O + Sync,
    T: Record<O>,
{
    /// A simulation whose every trial is one call of `trial`. The type that the closure returns
    /// picks the tally: see [`Outcome`].
    ///
    /// The closure must take all its randomness from the stream and keep nothing between calls.
    pub fn from_fn(trial: F) -> Self
    where
        O: Outcome<Tally = T>,
    {
        Self::with_tally(O::empty_tally(), trial)
    }

    /// As [`from_fn`](Self::from_fn), with a tally of your own. Each chunk starts from a copy of `empty`.
    pub fn with_tally(empty: T, trial: F) -> Self {
        Self::new(FnModel { trial, empty })
    }

    /// The outcome that a trial, counted from 1, has in any run with this seed.
    /// It costs at most the trials of one chunk, on the calling thread. A trial that panicked
    /// panics again.
    ///
    /// # Errors
    /// [`Error::InvalidOption`] if no seed is set or there is no such trial.
    pub fn replay(&self, trial: u64) -> Result<O, Error> {
        Ok((self.model.trial)(&mut self.stream_at(trial)?))
    }

    /// The stream as a trial, counted from 1, finds it. Hand it to a version of the model that
    /// prints its steps to watch that trial.
    ///
    /// # Errors
    /// As for [`replay`](Self::replay).
    pub fn stream_at(&self, trial: u64) -> Result<Stream, Error> {
        let chunk = self.chunk_ending_at(trial)?;
        let mut stream = chunk.stream(0);
        for _ in 1..chunk.trials() {
            (self.model.trial)(&mut stream);
        }
        Ok(stream)
    }
}
