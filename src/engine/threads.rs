//! Computes a range of chunks on rayon's threads.

use super::closure::PanicInTrial;
use super::driver::{Executor, Job};
use super::stop::StopSignal;
use super::{Chunk, Model, Node, lock};
use crate::Error;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Barrier, Mutex};
use std::time::Instant;

/// The most threads in a pool of the engine's own.
pub const MAX_THREADS: usize = 256;

/// The CPUs that this process may use, up to [`MAX_THREADS`].
pub fn default_threads() -> usize {
    std::thread::available_parallelism().map_or(1, |cpus| cpus.get().min(MAX_THREADS))
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Pool {
    /// With this many threads, or 0 for the default.
    Own(usize),
    Current,
}

pub(super) struct Threads<'a, M> {
    pub model: &'a M,
    pub count: usize,
    owns_pool: bool,
    /// Started, and grown, only when there is work for more threads: idle ones spin.
    pool: Option<ThreadPool>,
}

/// A model's panic, in a form that can cross to another process.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Panic {
    pub first_trial: u64,
    last_trial: u64,
    message: String,
}

impl<'a, M: Model> Threads<'a, M> {
    pub fn new(model: &'a M, pool: Pool) -> Result<Self, Error> {
        let count = match pool {
            Pool::Own(0) => default_threads(),
            Pool::Own(count @ ..=MAX_THREADS) => count,
            Pool::Own(_) => return Err(Error::invalid("threads", format!("at most {MAX_THREADS}"))),
            Pool::Current => rayon::current_num_threads(),
        };
        Ok(Self { model, count, owns_pool: matches!(pool, Pool::Own(_)), pool: None })
    }

    /// Calls `work` on at least `wanted` threads at once, if there may be that many.
    fn on_threads(&mut self, wanted: u64, work: impl Fn() + Sync) -> Result<(), Error> {
        let workers = wanted.min(self.count as u64) as usize;
        if workers <= 1 {
            work();
            return Ok(());
        }
        if self.owns_pool && self.pool.as_ref().is_none_or(|pool| pool.current_num_threads() < workers) {
            let pool = ThreadPoolBuilder::new().num_threads(workers.next_power_of_two().min(self.count)).build();
            self.pool = Some(pool.map_err(|cause| Error::system("start threads", cause))?);
        }
        let Some(pool) = &self.pool else {
            rayon::scope(|scope| (0..workers).for_each(|_| scope.spawn(|_| work())));
            return Ok(());
        };
        // If a tally's merge uses rayon, its thread could steal a worker that has not started, and
        // wait for a lock that it holds itself. So all start first.
        let all_started = Barrier::new(pool.current_num_threads());
        pool.broadcast(|_| {
            all_started.wait();
            work();
        });
        Ok(())
    }
}

impl<M: Model> Executor<M::Tally> for Threads<'_, M> {
    fn compute(
        &mut self,
        job: &Job,
        stop: &StopSignal<'_>,
        deliver: &(dyn Fn(Node<M::Tally>) + Sync),
    ) -> Result<Option<Panic>, Error> {
        let model = self.model;
        // Chunks are claimed in order, so few nodes wait for a sibling, and every chunk before
        // one that panics has been claimed and will be finished.
        let next = AtomicU64::new(job.chunks.start);
        let panics = Mutex::new(Vec::new());
        self.on_threads(job.chunks.end - job.chunks.start, || {
            let _on_exit = EndClaims(&next, job.chunks.end);
            while stop.reason().is_none() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= job.chunks.end {
                    return;
                }
                let chunk = Chunk::new(job.seed, model.chunk_sizes(), index, job.trials).stopped_by(stop);
                let mut tally = model.empty_tally();
                match catch_unwind(AssertUnwindSafe(|| model.run_chunk(&chunk, &mut tally))) {
                    Ok(()) if chunk.was_abandoned() => return,
                    Ok(()) => deliver(Node { first: index, chunks: 1, tally }),
                    Err(payload) => return lock(&panics).push(Panic::new(&chunk, payload)),
                }
                if job.begin_by.is_some_and(|limit| Instant::now() >= limit) {
                    return;
                }
            }
        })?;
        Ok(lock(&panics).drain(..).min_by_key(|panic| panic.first_trial))
    }
}

/// When one worker leaves, by a panic in a callback too, the others take no more chunks.
struct EndClaims<'a>(&'a AtomicU64, u64);

impl Drop for EndClaims<'_> {
    fn drop(&mut self) {
        self.0.fetch_max(self.1, Ordering::Relaxed);
    }
}

impl Panic {
    fn new(chunk: &Chunk<'_>, payload: Box<dyn Any + Send>) -> Self {
        let (first_trial, last_trial, payload) = match payload.downcast::<PanicInTrial>() {
            Ok(panic) => (panic.trial, panic.trial, panic.payload),
            Err(payload) => (chunk.first_trial(), chunk.first_trial() + chunk.trials() - 1, payload),
        };
        let message = (payload.downcast_ref::<String>().map(String::as_str))
            .or(payload.downcast_ref::<&str>().copied())
            .unwrap_or("no message");
        Self { first_trial, last_trial, message: message.into() }
    }

    pub fn into_error(self, seed: u64) -> Error {
        let Self { first_trial, last_trial, message } = self;
        Error::Panicked { seed, first_trial, last_trial, message }
    }
}
