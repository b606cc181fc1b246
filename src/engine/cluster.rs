//! Computes a range of chunks on the ranks of an MPI job.
//!
//! Rank 0 runs the ordinary loop. It deals chunks out in short waves, and every rank, itself
//! included, computes its share on its own threads and sends back the nodes.

use super::driver::{Executor, Job};
use super::stop::StopSignal;
use super::threads::{Panic, Threads};
use super::{Forest, Model, Node, Run, Simulation, Status, lock};
use crate::Error;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Root, Source};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::Mutex;
use std::time::Instant;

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
    cancelled: bool,
    outcome: Result<Option<Panic>, String>,
}

fn compute_share<M: Model>(threads: &mut Threads<'_, M>, job: &Job, stop: &StopSignal<'_>) -> Reply<M::Tally> {
    let started = Instant::now();
    let nodes = Mutex::new(Forest::new(threads.model.chunk_sizes().chunk_of(job.trials)));
    let outcome = threads.compute(job, stop, &|node| lock(&nodes).insert(node));
    Reply {
        nodes: lock(&nodes).nodes().to_vec(),
        seconds: started.elapsed().as_secs_f64(),
        threads: threads.count as u64,
        cancelled: stop.reason() == Some(Status::Interrupted),
        outcome: outcome.map_err(|error| error.to_string()),
    }
}

struct Ranks<'a, M> {
    cluster: &'a Cluster,
    threads: Threads<'a, M>,
    /// How many chunks each rank manages in a wave, so that unequal machines finish together.
    shares: Vec<u64>,
}

impl<M> Ranks<'_, M> {
    /// A job for each rank, from the front of `rest`.
    fn deal(&self, rest: &mut Job) -> Vec<Job> {
        let capacity: u64 = self.shares.iter().sum();
        let (start, wave) = (rest.chunks.start, capacity.min(rest.chunks.end - rest.chunks.start));
        let mut dealt = 0;
        let jobs = self.shares.iter().map(|share| {
            dealt += u128::from(*share);
            let end = start + (dealt * u128::from(wave)).div_ceil(capacity.into()) as u64;
            let chunks = std::mem::replace(&mut rest.chunks.start, end)..end;
            Job { chunks, ..*rest }
        });
        jobs.collect()
    }
}

impl<M: Model<Tally: Serialize + DeserializeOwned>> Executor<M::Tally> for Ranks<'_, M> {
    fn compute(
        &mut self,
        job: &Job,
        stop: &StopSignal<'_>,
        deliver: &(dyn Fn(Node<M::Tally>) + Sync),
    ) -> Result<Option<Panic>, Error> {
        let (cluster, mut rest) = (self.cluster, job.clone());
        while !rest.chunks.is_empty() && stop.reason().is_none() {
            let jobs = self.deal(&mut rest);
            for (rank, job) in (0..).zip(&jobs).skip(1) {
                cluster.world.process_at_rank(rank).send(&cluster.encode(&Some(job))[..]);
            }
            let mut replies = vec![compute_share(&mut self.threads, &jobs[0], stop)];
            for rank in 1..cluster.world.size() {
                replies.push(cluster.decode(&cluster.world.process_at_rank(rank).receive_vec().0));
            }
            for ((reply, job), share) in replies.into_iter().zip(jobs).zip(&mut self.shares) {
                reply.nodes.into_iter().for_each(deliver);
                if reply.cancelled {
                    stop.raise(Status::Interrupted);
                }
                if let Some(panic) = reply.outcome.map_err(|reason| Error::System { reason })? {
                    return Ok(Some(panic));
                }
                if !job.chunks.is_empty() {
                    let speed = (job.chunks.end - job.chunks.start) as f64 / reply.seconds;
                    // Later chunks are longer, so a share grows by at most one doubling's worth of them or a half.
                    *share = ((speed * WAVE_SECONDS) as u64).min(*share + (*share / 2).max(256)).max(reply.threads);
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
            let run = threads
                .and_then(|threads| self.drive(&mut Ranks { cluster, threads, shares: vec![1; cluster.ranks()] }));
            for rank in 1..cluster.world.size() {
                cluster.world.process_at_rank(rank).send(&cluster.encode(&None::<Job>)[..]);
            }
            return run.map(Some);
        }
        let (root, stop) = (cluster.world.process_at_rank(0), StopSignal::new(self.cancel, None));
        while let Some(job) = cluster.decode::<Option<Job>>(&root.receive_vec().0) {
            let reply = match &mut threads {
                Ok(threads) => compute_share(threads, &job, &stop),
                Err(error) => Reply {
                    nodes: Vec::new(),
                    seconds: 0.0,
                    threads: 0,
                    cancelled: false,
                    outcome: Err(error.to_string()),
                },
            };
            root.send(&cluster.encode(&reply)[..]);
        }
        Ok(None)
    }
}
