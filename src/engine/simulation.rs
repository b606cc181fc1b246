//! The builder that users start from.

use super::progress::Callback;
use super::threads::{Pool, Threads};
use super::{Chunk, HalfWidth, MAX_TRIALS, Model, Progress, Run, Saver, Shard};
use crate::Error;
use crate::stats::Confidence;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// A model, and how to run it.
///
/// Start from [`from_fn`](Self::from_fn) or [`new`](Self::new), say when to stop, and call
/// [`run`](Self::run), which checks the options. The [front page](crate) is a tutorial.
#[must_use = "a simulation does nothing until it is run"]
pub struct Simulation<'a, M: Model> {
    pub(super) model: M,
    pub(super) seed: Option<u64>,
    pub(super) trials: Option<u64>,
    pub(super) precision: Option<HalfWidth>,
    pub(super) precision_on: Option<String>,
    pub(super) min_trials: Option<u64>,
    pub(super) confidence: Option<Confidence>,
    pub(super) shard: Option<Shard>,
    pub(super) resumed: Option<Run<M::Tally>>,
    pub(super) pool: Pool,
    pub(super) time_limit: Option<Duration>,
    pub(super) cancel: Option<&'a AtomicBool>,
    pub(super) on_progress: Option<Callback<'a>>,
    pub(crate) saver: Option<Box<dyn Saver<M::Tally> + 'a>>,
}

impl<'a, M: Model> Simulation<'a, M> {
    /// A simulation of a model that runs a chunk at a time.
    pub fn new(model: M) -> Self {
        Self {
            model,
            seed: None,
            trials: None,
            precision: None,
            precision_on: None,
            min_trials: None,
            confidence: None,
            shard: None,
            resumed: None,
            pool: Pool::Own(0),
            time_limit: None,
            cancel: None,
            on_progress: None,
            saver: None,
        }
    }

    /// Fixes the result. Without it each run draws a seed, which [`Run::seed`] gives.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Runs this many trials, from 1 to 10^15. With a precision it is a cap. A run with a
    /// precision, a time limit or a way to cancel needs no count.
    pub fn trials(mut self, trials: u64) -> Self {
        self.trials = Some(trials);
        self
    }

    /// Stops once each of the tally's intervals has at most this half-width.
    ///
    /// That is tested at fixed counts, from 1,024 on and at most 12.5% or one chunk apart, and at
    /// the cap. So a seed stops at the same trial on any number of threads. A mean whose outcomes
    /// were all equal is not taken to be exact: it needs as many of them as a probability with no
    /// hits would, about 2 / `half_width`. That suits outcomes of about 1.
    ///
    /// No precision, absolute or relative, can allow for a rare jackpot that has not come up yet:
    /// the run stops early on a narrow interval that is wrong. For such a model set
    /// [`min_trials`](Self::min_trials) or a count, and look at [`Estimate::weakness`](crate::Estimate::weakness).
    pub fn precision(mut self, half_width: f64) -> Self {
        self.precision = Some(HalfWidth::Absolute(half_width));
        self
    }

    /// As [`precision`](Self::precision), which it replaces, with the half-width as a share of
    /// each estimate: 0.01 for 1%. An estimate of zero never meets it.
    pub fn relative_precision(mut self, share: f64) -> Self {
        self.precision = Some(HalfWidth::Relative(share));
        self
    }

    /// Applies the precision only to the estimates with this name. A resumed run keeps its name
    /// unless it is given another.
    #[doc(hidden)]
    pub fn precision_on(mut self, name: impl Into<String>) -> Self {
        self.precision_on = Some(name.into());
        self
    }

    /// No precision stops the run before this many trials. Without a precision it has no effect.
    ///
    /// Choose it so that the rarest outcome that matters is expected some tens of times:
    /// 5,000,000 for a jackpot of 1 in 100,000. It must not be above the cap.
    ///
    /// With Sobol sampling the default is 65,536.
    pub fn min_trials(mut self, trials: u64) -> Self {
        self.min_trials = Some(trials);
        self
    }

    /// The level of the intervals that a precision is tested on. The default is 95%.
    pub fn confidence(mut self, confidence: Confidence) -> Self {
        self.confidence = Some(confidence);
        self
    }

    /// Stops after this long, with [`Status::TimeLimit`](crate::Status::TimeLimit) and the result of a plain run of as many
    /// trials as were counted.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Stops as a time limit does, with [`Status::Interrupted`](crate::Status::Interrupted), once `flag` is true.
    /// Set it from another thread, a signal handler or the progress callback.
    pub fn cancel_on(mut self, flag: &'a AtomicBool) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// Calls `callback` as chunks finish, at most 20 times a second, and once at the end.
    /// The calls come from any of the run's threads, one at a time.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + Send + 'a) -> Self {
        self.on_progress = Some(Mutex::new(Box::new(callback)));
        self
    }

    /// Runs on a pool of its own with up to this many threads, at most 256. The default, 0, is one for
    /// each CPU that the process may use. The number never changes a result.
    pub fn threads(mut self, threads: usize) -> Self {
        self.pool = Pool::Own(threads);
        self
    }

    /// Runs on the caller's rayon pool instead: the one whose `install` the call of `run` is in,
    /// or else the global one. The model may use that pool too, but the tally and the progress
    /// callback must not, as they run under the engine's locks.
    pub fn in_current_pool(mut self) -> Self {
        self.pool = Pool::Current;
        self
    }

    /// Runs only part `index`, from 0, of `count` parts, for [`Run::merge`] to join.
    /// It needs a seed and a number of trials, which is that of the whole run.
    pub fn shard(mut self, index: u64, count: u64) -> Self {
        self.shard = Some(Shard { index, count });
        self
    }

    /// Carries on from an earlier run of the same model, to the result that one unbroken run gives.
    ///
    /// The seed, count, precision and shard are the run's. [`trials`](Self::trials) may set a new
    /// count or cap, no lower than the last trial counted, and makes a converged run go on to it,
    /// unless it is the cap that the run had.
    /// [`precision`](Self::precision) may set a finer one; the count of a run that had none is
    /// then no longer a cap. [`min_trials`](Self::min_trials) may be raised. A shard cannot be extended: merge first.
    pub fn resume(mut self, run: Run<M::Tally>) -> Self {
        self.resumed = Some(run);
        self
    }

    /// Runs the trials.
    ///
    /// # Errors
    /// [`Error::InvalidOption`], [`Error::NoEstimates`] or [`Error::File`] before any trial;
    /// [`Error::Panicked`] if the model panics; [`Error::NonFinite`] if a precision meets a NaN;
    /// [`Error::System`] if threads or a seed cannot be had. A run that is stopped or falls short
    /// is no error: see [`Run::status`].
    pub fn run(&self) -> Result<Run<M::Tally>, Error> {
        self.drive(&mut Threads::new(&self.model, self.pool)?)
    }

    /// Runs a trial's chunk again, up to and including that trial (from 1), on the calling thread,
    /// and gives the tally of that stretch. A model that panicked there panics again.
    ///
    /// # Errors
    /// [`Error::InvalidOption`] if no seed is set or there is no such trial.
    pub fn replay_chunk(&self, trial: u64) -> Result<M::Tally, Error> {
        let chunk = self.chunk_ending_at(trial)?;
        let mut tally = self.model.empty_tally();
        self.model.run_chunk(&chunk, &mut tally);
        chunk.take_failure().map_or(Ok(tally), |failure| Err(failure.into_error(chunk.address().seed)))
    }

    pub(super) fn chunk_ending_at(&self, trial: u64) -> Result<Chunk<'static>, Error> {
        let Some(seed) = self.seed.or(self.resumed.as_ref().map(Run::seed)) else {
            return Err(Error::invalid("seed", "a replay needs the seed of its run"));
        };
        if !(1..=MAX_TRIALS).contains(&trial) {
            return Err(Error::invalid("replay", "trials are numbered from 1 to 10^15"));
        }
        let sizes = self.model.chunk_sizes();
        Ok(Chunk::new(seed, sizes, sizes.chunk_of(trial - 1), trial))
    }
}
