//! Sends rank 0 of an MPI job on to its command, and makes workers of the other ranks.

use super::console;
use super::failure::CliResult;
use super::options::Running;
use crate::engine::launched_processes;
use crate::job::ranks::Runner;

/// Calls `lead` in one process. Under `--mpi` the others help with its batch, and never read
/// input, touch a file or print a result.
pub fn on_rank_zero(running: &Running, lead: impl FnOnce(&Runner) -> CliResult) -> CliResult {
    if !running.mpi {
        if let count @ 2.. = launched_processes() {
            let note = format!("{count} processes were launched together, but without --mpi each works alone.");
            console::notice(running.quiet, note);
        }
        return lead(&Runner::default());
    }
    #[cfg(feature = "mpi")]
    return mpi::join(running, lead);
    #[cfg(not(feature = "mpi"))]
    Err(super::failure::Failure::Usage(
        "--mpi: this build has no MPI. Install an MPI library and libclang (on Debian: libopenmpi-dev openmpi-bin \
         libclang-dev), then, in montecarlo's source folder, run `cargo install --path . --features mpi`"
            .into(),
    ))
}

#[cfg(feature = "mpi")]
mod mpi {
    use super::console;
    use super::failure::{CliResult, Failure};
    use super::options::Running;
    use super::signals::Signals;
    use crate::engine::{MAX_TRIALS, default_threads};
    use crate::job::game::Game;
    use crate::job::mpi_job::{Job, NamedSettings};
    use crate::job::named::{GameTask, run_named};
    use crate::job::ranks::Runner;
    use crate::{Cluster, Simulation};
    use serde_json::Value;

    pub fn join(running: &Running, lead: impl FnOnce(&Runner) -> CliResult) -> CliResult {
        let cluster = Cluster::join()?;
        let (threads, cores) = (running.threads(), default_threads());
        if threads > 1 && !cluster.allows_threads() {
            let warning = "warning: this MPI allows no threads, so each rank uses one core; start a rank for each core";
            console::notice(running.quiet || cluster.rank() > 0, warning);
        } else if threads > cores {
            let rank = cluster.rank();
            let warning = format!(
                "warning: rank {rank} has {threads} threads but is bound to {cores} of the cores; try `mpirun --bind-to none` or fewer --threads"
            );
            console::notice(running.quiet, warning);
        }
        if cluster.rank() == 0 {
            return lead(&Runner { job: Some(Job::new(cluster)) });
        }
        let Some((name, settings)) = cluster.share::<NamedSettings>(None) else { return Ok(()) };
        run_named(&name, Worker { cluster: &cluster, running, settings })
            .unwrap_or_else(|| Err(Failure::Run(format!("this rank does not know {name}"))))
    }

    struct Worker<'a> {
        cluster: &'a Cluster,
        running: &'a Running,
        settings: Value,
    }

    impl GameTask for Worker<'_> {
        fn run<G: Game>(self) -> CliResult {
            let game = G::deserialize(self.settings).map_err(|cause| Failure::Run(cause.to_string()))?;
            let model = game.model(self.running.level()).map_err(Failure::Run)?;
            // A rank that left would hold up the others, so one without room tries a single thread.
            let threads = game.threads_that_fit(self.running.threads(), MAX_TRIALS).unwrap_or(1);
            let signals = Signals::catch()?;
            Simulation::new(model).threads(threads).cancel_on(signals.flag()).run_on(self.cluster)?;
            Ok(())
        }
    }
}
