//! The ranks of an MPI job, and the messages between them.

use super::launched_processes;
use crate::Error;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use mpi::{Rank, Tag, Threading};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Marks a rank's last message, after which it only waits for MPI to end.
const LEAVING: Tag = 1;
/// How long a rank that gave up is given to print its error.
const TIME_TO_REPORT: Duration = Duration::from_secs(2);

/// This process's place in an MPI job. Needs the cargo feature `mpi`.
///
/// Dropping it ends MPI, which waits for the other ranks. If a rank drops it early, as by returning
/// an error, [`run_on`](crate::Simulation::run_on) returns on the others, with an error on rank 0.
/// A rank that panics ends the whole job.
pub struct Cluster {
    world: SimpleCommunicator,
    /// For each rank, whether this one has heard that it is leaving.
    left: Vec<AtomicBool>,
    allows_threads: bool,
    _universe: Universe,
    /// Last, so that it is dropped once MPI has ended.
    pause: PauseOnDrop,
}

struct PauseOnDrop(Duration);

impl Drop for PauseOnDrop {
    fn drop(&mut self) {
        std::thread::sleep(self.0);
    }
}

impl Cluster {
    /// Starts MPI. Call it once, on the main thread of every rank.
    ///
    /// If the MPI library was built without support for threads, each rank runs on one.
    ///
    /// # Errors
    /// [`Error::System`] if MPI was started before, or if the launcher belongs to another MPI,
    /// under which each process would do the whole run alone.
    pub fn join() -> Result<Self, Error> {
        let Some((universe, granted)) = mpi::initialize_with_threading(Threading::Funneled) else {
            return Err(Error::system("start MPI", "it was started before"));
        };
        let world = universe.world();
        if let (count @ 2.., 1) = (launched_processes(), world.size()) {
            let advice = "use the launcher of the MPI that it was built with";
            let cause = format!("{count} processes were launched, but this one is alone; {advice}");
            return Err(Error::system("join the MPI job", cause));
        }
        let left = (0..world.size()).map(|_| AtomicBool::new(false)).collect();
        Ok(Self {
            world,
            left,
            allows_threads: granted >= Threading::Funneled,
            _universe: universe,
            pause: PauseOnDrop(Duration::ZERO),
        })
    }

    /// This process's rank, from 0.
    pub fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    /// The number of ranks.
    pub fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    /// Whether the MPI library lets this process have more than one thread.
    #[doc(hidden)]
    pub fn allows_threads(&self) -> bool {
        self.allows_threads
    }

    /// Gives every rank the value that rank 0 passes, or `None` if rank 0 has left.
    #[doc(hidden)]
    pub fn share<V: Serialize + DeserializeOwned>(&self, value: Option<V>) -> Option<V> {
        if self.rank() > 0 {
            return self.receive(0).ok()?;
        }
        (1..self.ranks()).for_each(|rank| self.send(rank, &value));
        value
    }

    pub(super) fn send(&self, rank: usize, value: &impl Serialize) {
        let mut bytes = Vec::new();
        ciborium::into_writer(value, &mut bytes).unwrap_or_else(|_| self.abort());
        self.world.process_at_rank(rank as Rank).send(&bytes[..]);
    }

    /// Fails if that rank has left.
    pub(super) fn receive<V: DeserializeOwned>(&self, rank: usize) -> Result<V, Error> {
        let Some(bytes) = self.receive_bytes(rank) else {
            return Err(Error::system("run on the MPI job", format!("rank {rank} left it before the run")));
        };
        Ok(ciborium::from_reader(&bytes[..]).unwrap_or_else(|_| self.abort()))
    }

    fn receive_bytes(&self, rank: usize) -> Option<Vec<u8>> {
        if self.left[rank].load(Relaxed) {
            return None;
        }
        let (bytes, status) = self.world.process_at_rank(rank as Rank).receive_vec();
        self.left[rank].store(status.tag() == LEAVING, Relaxed);
        (status.tag() != LEAVING).then_some(bytes)
    }

    /// For when the ranks cannot understand each other, so that none is left waiting.
    pub(super) fn abort(&self) -> ! {
        self.world.abort(1)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // A rank that gave up prints its error only once MPI has ended. The launcher would kill it
        // before that if this one aborted, or exited with an error of its own.
        if self.left.iter().any(|left| left.load(Relaxed)) {
            if self.rank() == 0 {
                self.pause.0 = TIME_TO_REPORT;
            }
        } else if std::thread::panicking() && self.ranks() > 1 {
            self.abort();
        }
        let partners = if self.rank() == 0 { 1..self.ranks() } else { 0..1 };
        for rank in partners.clone() {
            self.world.process_at_rank(rank as Rank).send_with_tag::<[u8]>(&[], LEAVING);
        }
        // What they send until they hear of it must be received, or they would wait for that.
        for rank in partners {
            while self.receive_bytes(rank).is_some() {}
        }
    }
}
