//! Tells the caller how a run is going, and saves it along the way.

use super::{Run, Snapshot, lock};
use crate::Error;
use std::any::Any;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(50);

/// How far a run has come. See [`Simulation::on_progress`](crate::Simulation::on_progress).
#[derive(Clone, Debug)]
pub struct Progress {
    trials: u64,
    expected_trials: Option<u64>,
    rate: f64,
    remaining: Option<Duration>,
    save_error: Option<Arc<Error>>,
}

impl Progress {
    /// The trials counted so far, with those from before a resume.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// The count at which the run is expected to end. For a precision or a time limit this is a
    /// forecast, and `None` until one can be made.
    pub fn expected_trials(&self) -> Option<u64> {
        self.expected_trials
    }

    /// Trials a second since this run, or this resume of it, began.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// A forecast of the time left.
    pub fn remaining(&self) -> Option<Duration> {
        self.remaining
    }

    /// Why the latest save failed, if it did. The run goes on, and tries again.
    pub fn save_error(&self) -> Option<&Error> {
        self.save_error.as_deref()
    }
}

pub(super) type Callback<'a> = Mutex<Box<dyn FnMut(&Progress) + Send + 'a>>;

/// Where a run is kept while it runs.
pub(crate) trait Saver<T>: Send + Sync {
    fn interval(&self) -> Duration;

    /// The save that comes before any work. No one else may save there until its result is dropped.
    fn begin(&self, run: &Run<T>) -> Result<Box<dyn Any>, Error>;

    fn save(&self, run: Snapshot<'_, T>) -> Result<(), Error>;
}

/// The state of reporting and saving for one call of `run`.
pub(super) struct Observer<'a, 'f, T> {
    pub callback: Option<&'a Callback<'f>>,
    pub saver: Option<&'a dyn Saver<T>>,
    pub started: Instant,
    pub deadline: Option<Instant>,
    pub trials_at_start: u64,
    pub expected_trials: Option<u64>,
    pub last_report: Instant,
    pub last_save: Instant,
    pub save_error: Option<Arc<Error>>,
}

impl<T> Observer<'_, '_, T> {
    pub fn is_save_due(&self) -> bool {
        self.saver.is_some_and(|saver| self.last_save.elapsed() >= saver.interval())
    }

    pub fn report_if_due(&mut self, trials: impl FnOnce() -> u64) {
        if self.callback.is_some() && self.last_report.elapsed() >= REPORT_EVERY {
            self.report(trials());
            // From its end, or a slow callback would be due again after every chunk.
            self.last_report = Instant::now();
        }
    }

    pub fn save(&mut self, run: Snapshot<'_, T>) {
        if let Some(saver) = self.saver {
            self.save_error = saver.save(run).err().map(Arc::new);
            self.last_save = Instant::now();
        }
    }

    pub fn report(&self, trials: u64) {
        let Some(callback) = self.callback else { return };
        let seconds = self.started.elapsed().as_secs_f64().max(1e-9);
        let rate = trials.saturating_sub(self.trials_at_start) as f64 / seconds;
        let time_left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let by_deadline = time_left.map(|left| trials.saturating_add((left.as_secs_f64() * rate) as u64));
        let expected = self.expected_trials.into_iter().chain(by_deadline).min();
        let expected_trials = expected.map(|expected| expected.max(trials));
        let remaining =
            expected_trials.and_then(|expected| Duration::try_from_secs_f64((expected - trials) as f64 / rate).ok());
        let save_error = self.save_error.clone();
        lock(callback)(&Progress { trials, expected_trials, rate, remaining, save_error });
    }
}
