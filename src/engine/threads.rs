//! Computes a range of chunks on rayon's threads.

use super::executor::{Executor, Task};
use super::failure::TrialFailure;
use super::joining::Joining;
use super::stop::StopSignal;
use super::{Chunk, Model, Node, lock};
use crate::Error;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Barrier, Mutex, RwLock};
use std::thread;
use std::time::Instant;

/// The most threads in a pool of the engine's own.
pub const MAX_THREADS: usize = 256;

/// The CPUs that this process may use, up to [`MAX_THREADS`].
pub fn default_threads() -> usize {
    thread::available_parallelism().map_or(1, |cpus| cpus.get().min(MAX_THREADS))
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
    joining: Arc<Joining>,
}

impl<'a, M: Model> Threads<'a, M> {
    pub fn new(model: &'a M, pool: Pool) -> Result<Self, Error> {
        let count = match pool {
            Pool::Own(0) => default_threads(),
            Pool::Own(count @ ..=MAX_THREADS) => count,
            Pool::Own(_) => return Err(Error::invalid("threads", format!("at most {MAX_THREADS}"))),
            Pool::Current => rayon::current_num_threads(),
        };
        let crowding = if model.joins_chunks() && count > 1 { count.div_ceil(default_threads()) as u32 } else { 1 };
        Ok(Self {
            model,
            count,
            owns_pool: matches!(pool, Pool::Own(_)),
            pool: None,
            joining: Arc::new(Joining::new(crowding)),
        })
    }

    /// Calls `work` on at least `wanted` threads at once, if there may be that many.
    fn on_threads(&mut self, wanted: u64, work: impl Fn() + Sync) -> Result<(), Error> {
        let workers = wanted.min(self.count as u64) as usize;
        if workers <= 1 {
            work();
            return Ok(());
        }
        if !self.owns_pool {
            in_current_pool(workers, work);
            return Ok(());
        }
        let pool = match self.pool.take().filter(|pool| pool.current_num_threads() >= workers) {
            Some(pool) => pool,
            None => ThreadPoolBuilder::new()
                .num_threads(workers.next_power_of_two().min(self.count))
                .build()
                .map_err(|cause| Error::system("start threads", cause))?,
        };
        in_own_pool(self.pool.insert(pool), work)
    }
}

/// Calls `work` on every thread of `pool`.
fn in_own_pool(pool: &ThreadPool, work: impl Fn() + Sync) -> Result<(), Error> {
    // If a tally's merge uses rayon, its thread could steal a worker that has not started, and
    // wait for a lock that it holds itself. So all start first.
    let all_started = Barrier::new(pool.current_num_threads());
    let broadcast = || {
        pool.broadcast(|_| {
            all_started.wait();
            work();
        });
    };
    if rayon::current_thread_index().is_none() {
        broadcast();
        return Ok(());
    }
    // A thread of another rayon pool takes on that pool's jobs while it waits for ours. If those
    // are runs too, they nest without end. So a plain thread does the waiting.
    thread::scope(|scope| {
        let waiter = thread::Builder::new().spawn_scoped(scope, broadcast);
        let outcome = waiter.map_err(|cause| Error::system("start threads", cause))?.join();
        outcome.map_err(|panic| resume_unwind(panic))
    })
}

thread_local! {
    /// Whether a run further up this thread's stack is using the caller's pool.
    static IN_RUN: Cell<bool> = const { Cell::new(false) };
}

/// Calls `work` on up to `workers` threads of the caller's pool. Each call must return only when no work is left.
fn in_current_pool(workers: usize, work: impl Fn() + Sync) {
    struct Leave;

    impl Drop for Leave {
        fn drop(&mut self) {
            IN_RUN.set(false);
        }
    }

    if rayon::current_thread_index().is_none() {
        return rayon::scope(|scope| (0..workers).for_each(|_| scope.spawn(|_| work())));
    }
    // A thread that waits at the end of a scope takes on the pool's other jobs. A run among them
    // opens no scope of its own, so that runs cannot nest without end.
    if IN_RUN.replace(true) {
        return work();
    }
    let _leave = Leave;
    let helping = RwLock::new(());
    rayon::scope(|scope| {
        for _ in 1..workers {
            scope.spawn(|_| {
                if let Ok(_helping) = helping.try_read() {
                    work();
                }
            });
        }
        work();
        // Waiting here instead keeps other jobs from using up this run's time.
        drop(helping.write());
    });
}

impl<M: Model> Executor<M::Tally> for Threads<'_, M> {
    fn compute(
        &mut self,
        task: &Task,
        stop: &StopSignal<'_>,
        deliver: &(dyn Fn(Node<M::Tally>) + Sync),
    ) -> Result<Option<TrialFailure>, Error> {
        let model = self.model;
        let sizes = self.model.chunk_sizes();
        let joining = Arc::clone(&self.joining);
        // Chunks are claimed in order, so few nodes wait for a sibling, and every chunk before
        // one that fails has been claimed and will be finished.
        let next = AtomicU64::new(task.chunks.start);
        let failures = Mutex::new(Vec::new());
        let lowest_failed = AtomicU64::new(u64::MAX);
        let whole_end = task.chunks.end.min(sizes.chunk_of(task.trials));
        let workers = self.count as u64;
        let claim = || {
            if !model.joins_chunks() {
                return (next.fetch_add(1, Ordering::Relaxed), 1);
            }
            let mut chunks = 1;
            let (Ok(index) | Err(index)) = next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |index| {
                chunks = joining.chunks_to_take(index..whole_end, sizes, workers);
                Some(index + chunks)
            });
            (index, chunks)
        };
        // Gives whether the node was finished.
        let compute = |first, chunks| {
            let chunk =
                Chunk::new(task.seed, sizes, first, task.trials).joined(chunks).stopped_by(stop, &lowest_failed);
            let mut tally = model.empty_tally();
            let started = model.joins_chunks().then(Instant::now);
            match catch_unwind(AssertUnwindSafe(|| model.run_chunk(&chunk, &mut tally))) {
                Ok(()) if chunk.was_abandoned() => return Ok(false),
                Ok(()) => chunk.take_failure().map_or(Ok(()), Err)?,
                Err(payload) => return Err(TrialFailure::of_panic(chunk.trial_numbers(), payload)),
            }
            if let Some(started) = started {
                joining.observe(chunk.trials(), started.elapsed());
            }
            deliver(Node { first, chunks, tally });
            Ok(true)
        };
        self.on_threads(task.chunks.end - task.chunks.start, || {
            let _on_exit = EndClaims(&next, task.chunks.end);
            while stop.reason().is_none() {
                let (index, chunks) = claim();
                if index >= task.chunks.end {
                    return;
                }
                match compute(index, chunks) {
                    Ok(true) if task.begin_by.is_none_or(|limit| Instant::now() < limit) => {}
                    Ok(_) => return,
                    Err(failure) => {
                        let failed = sizes.chunk_of(failure.first_trial - 1);
                        lowest_failed.fetch_min(failed, Ordering::Relaxed);
                        // The chunks that were joined to it, and come before it, still count.
                        (index..failed).all(|earlier| matches!(compute(earlier, 1), Ok(true)));
                        return lock(&failures).push(failure);
                    }
                }
            }
        })?;
        Ok(lock(&failures).drain(..).min_by_key(|failure| failure.first_trial))
    }
}

/// When one worker leaves, by a panic in a callback too, the others take no more chunks.
struct EndClaims<'a>(&'a AtomicU64, u64);

impl Drop for EndClaims<'_> {
    fn drop(&mut self) {
        self.0.fetch_max(self.1, Ordering::Relaxed);
    }
}
