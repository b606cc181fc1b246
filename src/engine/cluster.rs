//! Computes a range of chunks on the ranks of an MPI job.
//!
//! Rank 0 runs the ordinary loop. It deals chunks out in short waves, and every rank, itself
//! included, works at its share on its own threads until the wave ends, and sends back the nodes.

use super::executor::{Executor, Task};
use super::failure::TrialFailure;
use super::stop::StopSignal;
use super::threads::{Pool, Threads};
use super::waves::{Pace, Stretches, WAVE, deal};
use super::{Cluster, Forest, Model, Node, Run, Simulation, Status, lock};
use crate::Error;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Ends the whole job if this rank unwinds, as the others would wait for it for ever.
struct AbortOnPanic<'a>(&'a Cluster);

impl Drop for AbortOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.abort();
        }
    }
}

/// One rank's share of a wave.
#[derive(Serialize, Deserialize)]
struct Order {
    seed: u64,
    trials: u64,
    chunks: Stretches,
    time_left: Option<Duration>,
}

/// What a rank made of its share.
#[derive(Serialize, Deserialize)]
struct Reply<T> {
    nodes: Vec<Node<T>>,
    undone: Stretches,
    seconds: f64,
    threads: u64,
    stopped: Option<Stopped>,
    outcome: Result<Option<TrialFailure>, String>,
}

#[derive(Serialize, Deserialize)]
enum Stopped {
    Cancelled,
    OutOfTime,
}

fn carry_out<M: Model>(order: &Order, threads: &mut Threads<'_, M>, stop: &StopSignal<'_>) -> Reply<M::Tally> {
    let started = Instant::now();
    let mut outcome = Ok(None);
    let forest = Mutex::new(Forest::new(threads.model.chunk_sizes().chunk_of(order.trials)));
    for chunks in order.chunks.iter().cloned() {
        let task = Task { seed: order.seed, trials: order.trials, chunks, begin_by: Some(started + WAVE) };
        outcome = threads.compute(&task, stop, &|node| lock(&forest).insert(node));
        if !matches!(outcome, Ok(None)) || started.elapsed() >= WAVE {
            break;
        }
    }
    let forest = lock(&forest);
    Reply {
        nodes: forest.nodes().to_vec(),
        undone: order.chunks.iter().filter_map(|chunks| forest.first_gap(chunks.clone())).collect(),
        seconds: started.elapsed().as_secs_f64(),
        threads: threads.count as u64,
        stopped: stop
            .reason()
            .map(|why| if why == Status::TimeLimit { Stopped::OutOfTime } else { Stopped::Cancelled }),
        outcome: outcome.map_err(|error| error.to_string()),
    }
}

impl<Sent> Reply<Sent> {
    fn map<T>(self, convert: impl Fn(Sent) -> T) -> Reply<T> {
        let Self { nodes, undone, seconds, threads, stopped, outcome } = self;
        let node = |Node { first, chunks, tally }| Node { first, chunks, tally: convert(tally) };
        Reply { nodes: nodes.into_iter().map(node).collect(), undone, seconds, threads, stopped, outcome }
    }
}

struct Ranks<'a, M: Model, Sent> {
    to_tally: &'a dyn Fn(Sent) -> Option<M::Tally>,
    cluster: &'a Cluster,
    threads: Threads<'a, M>,
    paces: Vec<Pace>,
}

impl<M: Model, Sent: DeserializeOwned> Executor<M::Tally> for Ranks<'_, M, Sent> {
    fn compute(
        &mut self,
        task: &Task,
        stop: &StopSignal<'_>,
        deliver: &(dyn Fn(Node<M::Tally>) + Sync),
    ) -> Result<Option<TrialFailure>, Error> {
        let cluster = self.cluster;
        let sizes = self.threads.model.chunk_sizes();
        let mut undone = Stretches::from([task.chunks.clone()]);
        let mut earliest = None::<TrialFailure>;
        while !undone.is_empty() && stop.reason().is_none() {
            let order = |chunks| Order { seed: task.seed, trials: task.trials, chunks, time_left: stop.time_left() };
            let orders: Vec<Order> = deal(&self.paces, sizes, &mut undone).into_iter().map(order).collect();
            for (rank, order) in orders.iter().enumerate().skip(1) {
                cluster.send(rank, &Some(order));
            }
            let mut replies = vec![Ok(carry_out(&orders[0], &mut self.threads, stop))];
            // All are received before any error is returned, or their ranks would wait to send them.
            let to_tally = |sent| (self.to_tally)(sent).unwrap_or_else(|| cluster.abort());
            let receive = |rank| cluster.receive::<Reply<Sent>>(rank).map(|reply| reply.map(to_tally));
            replies.extend((1..cluster.ranks()).map(receive));
            for (reply, pace) in replies.into_iter().zip(&mut self.paces) {
                let reply = reply?;
                let trials = reply.nodes.iter().map(|node| sizes.trials_in(node.first..node.end())).sum();
                pace.update(trials, reply.seconds, reply.threads);
                reply.nodes.into_iter().for_each(deliver);
                undone.extend(reply.undone);
                let failure = reply.outcome.map_err(|reason| Error::System { reason })?;
                earliest = earliest.into_iter().chain(failure).min_by_key(|failure| failure.first_trial);
                match reply.stopped {
                    Some(Stopped::Cancelled) => stop.raise(Status::Interrupted),
                    Some(Stopped::OutOfTime) => stop.raise(Status::TimeLimit),
                    None => {}
                }
            }
            undone.make_contiguous().sort_by_key(|chunks| chunks.start);
            // After a failure, only the chunks that could hold an earlier one still matter.
            if let Some(failure) = &earliest {
                undone.retain(|chunks| chunks.start < sizes.chunk_of(failure.first_trial - 1));
            }
        }
        Ok(earliest)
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
    /// As for `run`, on rank 0, whichever rank failed. [`Error::System`] if another rank has
    /// dropped its [`Cluster`].
    pub fn run_on(&self, cluster: &Cluster) -> Result<Option<Run<M::Tally>>, Error> {
        self.run_on_via(cluster, &Some)
    }
}

impl<M: Model<Tally: Serialize>> Simulation<'_, M> {
    /// As `run_on`, for a tally that cannot be read by its type alone. It is read as a `Sent`, and then converted.
    pub(crate) fn run_on_via<Sent: DeserializeOwned>(
        &self,
        cluster: &Cluster,
        to_tally: &dyn Fn(Sent) -> Option<M::Tally>,
    ) -> Result<Option<Run<M::Tally>>, Error> {
        let _guard = AbortOnPanic(cluster);
        let mut threads = Threads::new(&self.model, if cluster.allows_threads() { self.pool } else { Pool::Own(1) });
        if cluster.rank() == 0 {
            let run = threads.and_then(|threads| {
                self.drive(&mut Ranks { to_tally, cluster, threads, paces: vec![Pace::UNKNOWN; cluster.ranks()] })
            });
            cluster.share(None::<Order>);
            return run.map(Some);
        }
        while let Some(order) = cluster.share::<Order>(None) {
            let stop = StopSignal::new(self.cancel, order.time_left.and_then(|left| Instant::now().checked_add(left)));
            let reply = match &mut threads {
                Ok(threads) => carry_out(&order, threads, &stop),
                Err(error) => Reply {
                    nodes: Vec::new(),
                    undone: order.chunks,
                    seconds: 0.0,
                    threads: 0,
                    stopped: None,
                    outcome: Err(error.to_string()),
                },
            };
            cluster.send(0, &reply);
        }
        Ok(None)
    }
}
