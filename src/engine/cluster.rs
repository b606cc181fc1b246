//! Computes a range of chunks on the ranks of an MPI job.
//!
//! Rank 0 runs the ordinary loop. It deals chunks out in short waves, and every rank, itself
//! included, computes its share on its own threads and sends back the nodes.

use super::driver::{Executor, Job};
use super::stop::StopSignal;
use super::threads::{Panic, Threads};
use super::{ChunkSizes, Forest, Model, Node, Run, Simulation, Status, lock};
use crate::Error;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Root, Source};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// What a wave should take. Saves and progress wait for the end of one.
const WAVE_SECONDS: f64 = 0.1;

/// Where launchers tell a process how many they started.
const LAUNCHER_SIZES: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];

/// This process's place in an MPI job. Needs the cargo feature `mpi`.
///
/// Dropping it ends MPI, which waits for the other ranks.
pub struct Cluster {
    world: SimpleCommunicator,
    _universe: Universe,
}

impl Cluster {
    /// Starts MPI. Call it once, on the main thread of every rank.
    ///
    /// # Errors
    /// [`Error::System`] if MPI was started before, or if the launcher belongs to another MPI,
    /// under which each process would do the whole run alone.
    pub fn join() -> Result<Self, Error> {
        let Some((universe, _)) = mpi::initialize_with_threading(mpi::Threading::Funneled) else {
            return Err(Error::system("start MPI", "it was started before"));
        };
        let world = universe.world();
        let launched = LAUNCHER_SIZES.iter().find_map(|name| std::env::var(name).ok()?.parse::<u32>().ok());
        match launched {
            Some(count @ 2..) if world.size() == 1 => Err(Error::system(
                "join the MPI job",
                format!(
                    "{count} processes were launched, but this one is alone; use the launcher of the MPI that it was built with"
                ),
            )),
            _ => Ok(Self { world, _universe: universe }),
        }
    }

    /// This process's rank, from 0.
    pub fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    /// The number of ranks.
    pub fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    /// Gives every rank the value that rank 0 passes.
    #[doc(hidden)]
    pub fn share<V: Serialize + DeserializeOwned>(&self, value: Option<V>) -> Option<V> {
        let root = self.world.process_at_rank(0);
        let mut bytes = self.encode(&value);
        let mut length = bytes.len() as u64;
        root.broadcast_into(&mut length);
        bytes.resize(length as usize, 0);
        root.broadcast_into(&mut bytes[..]);
        self.decode(&bytes)
    }

    fn encode(&self, value: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::new();
        ciborium::into_writer(value, &mut bytes).unwrap_or_else(|_| self.abort());
        bytes
    }

    fn decode<V: DeserializeOwned>(&self, bytes: &[u8]) -> V {
        ciborium::from_reader(bytes).unwrap_or_else(|_| self.abort())
    }

    /// For when the ranks cannot understand each other, so that none is left waiting.
    fn abort(&self) -> ! {
        self.world.abort(1)
    }
}

/// Ends the whole job if this rank unwinds, as the others would wait for it for ever.
struct AbortOnPanic<'a>(&'a Cluster);

impl Drop for AbortOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.abort();
        }
    }
}

/// What one rank made of its share of a wave.
#[derive(Serialize, Deserialize)]
struct Reply<T> {
    nodes: Vec<Node<T>>,
    seconds: f64,
    threads: u64,
    stopped: Option<Stopped>,
    outcome: Result<Option<Panic>, String>,
}

#[derive(Serialize, Deserialize)]
enum Stopped {
    Cancelled,
    OutOfTime,
}

fn compute_share<M: Model>(threads: &mut Threads<'_, M>, job: &Job, stop: &StopSignal<'_>) -> Reply<M::Tally> {
    let started = Instant::now();
    let nodes = Mutex::new(Forest::new(threads.model.chunk_sizes().chunk_of(job.trials)));
    let outcome = threads.compute(job, stop, &|node| lock(&nodes).insert(node));
    Reply {
        nodes: lock(&nodes).nodes().to_vec(),
        seconds: started.elapsed().as_secs_f64(),
        threads: threads.count as u64,
        stopped: stop
            .reason()
            .map(|reason| if reason == Status::TimeLimit { Stopped::OutOfTime } else { Stopped::Cancelled }),
        outcome: outcome.map_err(|error| error.to_string()),
    }
}

/// A rank's share of a wave, and the time that the run has left.
type Order = (Job, Option<Duration>);

struct Ranks<'a, M> {
    cluster: &'a Cluster,
    threads: Threads<'a, M>,
    paces: Vec<Pace>,
}

/// What a rank manages in a wave, so that unequal machines finish together.
#[derive(Clone, Copy)]
struct Pace {
    /// Not chunks, which grow as the run goes on.
    trials: u64,
    threads: u64,
}

/// A job for each rank, from the front of `rest`.
fn deal(paces: &[Pace], sizes: ChunkSizes, rest: &mut Job) -> Vec<Job> {
    let mut unspent: u128 = paces.iter().map(|pace| u128::from(pace.trials)).sum();
    let jobs = paces.iter().zip((1..=paces.len() as u64).rev()).map(|(pace, ranks_left)| {
        let Range { start, end } = rest.chunks;
        // The last wave is shared out in proportion.
        let left = u128::from(sizes.start(end) - sizes.start(start));
        let trials = (u128::from(pace.trials) * left.min(unspent)).div_ceil(unspent) as u64;
        unspent -= u128::from(pace.trials);
        let to_fill_threads = pace.threads.min((end - start).div_ceil(ranks_left));
        rest.chunks.start = sizes.chunk_of(sizes.start(start) + trials).max(start + to_fill_threads);
        Job { chunks: start..rest.chunks.start, ..*rest }
    });
    jobs.collect()
}

impl<M: Model<Tally: Serialize + DeserializeOwned>> Executor<M::Tally> for Ranks<'_, M> {
    fn compute(
        &mut self,
        job: &Job,
        stop: &StopSignal<'_>,
        deliver: &(dyn Fn(Node<M::Tally>) + Sync),
    ) -> Result<Option<Panic>, Error> {
        let (cluster, sizes, mut rest) = (self.cluster, self.threads.model.chunk_sizes(), job.clone());
        while !rest.chunks.is_empty() && stop.reason().is_none() {
            let jobs = deal(&self.paces, sizes, &mut rest);
            for (rank, job) in (0..).zip(&jobs).skip(1) {
                let order: Order = (job.clone(), stop.time_left());
                cluster.world.process_at_rank(rank).send(&cluster.encode(&Some(order))[..]);
            }
            let mut replies = vec![compute_share(&mut self.threads, &jobs[0], stop)];
            for rank in 1..cluster.world.size() {
                replies.push(cluster.decode(&cluster.world.process_at_rank(rank).receive_vec().0));
            }
            for ((reply, Job { chunks, .. }), pace) in replies.into_iter().zip(jobs).zip(&mut self.paces) {
                reply.nodes.into_iter().for_each(deliver);
                if let Some(panic) = reply.outcome.map_err(|reason| Error::System { reason })? {
                    return Ok(Some(panic));
                }
                match reply.stopped {
                    Some(Stopped::Cancelled) => stop.raise(Status::Interrupted),
                    Some(Stopped::OutOfTime) => stop.raise(Status::TimeLimit),
                    None => {}
                }
                let trials = sizes.start(chunks.end) - sizes.start(chunks.start);
                if trials > 0 {
                    // A short wave is timed too roughly to trust far.
                    let in_a_wave = (trials as f64 * (WAVE_SECONDS / reply.seconds).min(8.0)) as u64;
                    *pace = Pace { trials: in_a_wave.max(1), threads: reply.threads };
                }
            }
        }
        Ok(None)
    }
}

impl<M: Model<Tally: Serialize + DeserializeOwned>> Simulation<'_, M> {
    /// As [`run`](Self::run), on all the ranks of an MPI job, with the same result as one process.
    /// Needs the cargo feature `mpi`.
    ///
    /// Every rank calls it, with the same model. Rank 0 gets the run and the others `None`.
    /// Only rank 0's options count, but for each rank's own threads and cancel flag.
    ///
    /// # Errors
    /// As for `run`, on rank 0, whichever rank failed.
    pub fn run_on(&self, cluster: &Cluster) -> Result<Option<Run<M::Tally>>, Error> {
        let _guard = AbortOnPanic(cluster);
        let mut threads = Threads::new(&self.model, self.pool);
        if cluster.rank() == 0 {
            let run = threads.and_then(|threads| {
                self.drive(&mut Ranks {
                    cluster,
                    threads,
                    paces: vec![Pace { trials: 1, threads: 1 }; cluster.ranks()],
                })
            });
            for rank in 1..cluster.world.size() {
                cluster.world.process_at_rank(rank).send(&cluster.encode(&None::<Order>)[..]);
            }
            return run.map(Some);
        }
        let root = cluster.world.process_at_rank(0);
        while let Some((job, time_left)) = cluster.decode::<Option<Order>>(&root.receive_vec().0) {
            let stop = StopSignal::new(self.cancel, time_left.and_then(|left| Instant::now().checked_add(left)));
            let reply = match &mut threads {
                Ok(threads) => compute_share(threads, &job, &stop),
                Err(error) => Reply {
                    nodes: Vec::new(),
                    seconds: 0.0,
                    threads: 0,
                    stopped: None,
                    outcome: Err(error.to_string()),
                },
            };
            root.send(&cluster.encode(&reply)[..]);
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waves_cover_a_job_and_keep_to_each_ranks_pace() {
        let (sizes, paces) = (ChunkSizes::default(), [1, 90_000, 300_000, 7].map(|trials| Pace { trials, threads: 2 }));
        let (mut rest, mut next) = (Job { seed: 0, trials: u64::MAX, chunks: 5..4_000 }, 5);
        while !rest.chunks.is_empty() {
            for (Job { chunks, .. }, pace) in deal(&paces, sizes, &mut rest).into_iter().zip(paces) {
                assert_eq!(std::mem::replace(&mut next, chunks.end), chunks.start);
                assert!(
                    chunks.end - chunks.start <= 2
                        || sizes.start(chunks.end) - sizes.start(chunks.start) <= pace.trials
                );
            }
        }
        assert_eq!(next, 4_000);
    }
}
