//! Where a batch runs: in this process, or on the ranks of an MPI job.

use crate::batch::game::Game;
use crate::batch::options::Running;
use crate::terminal::console;
use crate::terminal::failure::CliResult;
use montecarlo::internal::launched_processes;
use montecarlo::{Run, Simulation};

/// What rank 0, or the only process, runs its batch on.
#[derive(Default)]
pub struct Runner {
    #[cfg(feature = "mpi")]
    job: Option<mpi::Job>,
}

impl Runner {
    #[cfg_attr(not(feature = "mpi"), expect(unused_variables, reason = "only other ranks need telling"))]
    pub fn run<G: Game>(&self, game: &G, simulation: &Simulation<'_, G::Model>) -> CliResult<Run<G::Tally>> {
        #[cfg(feature = "mpi")]
        if let Some(job) = &self.job {
            return job.run(game, simulation);
        }
        Ok(simulation.run()?)
    }
}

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
    Err(crate::terminal::failure::Failure::Usage(
        "--mpi: this build has no MPI. Install an MPI library and libclang (on Debian: libopenmpi-dev openmpi-bin \
         libclang-dev), then, in montecarlo's source folder, run `cargo install --path . --features mpi`"
            .into(),
    ))
}

#[cfg(feature = "mpi")]
mod mpi {
    use super::{CliResult, Game, Run, Runner, Running, Simulation};
    use crate::batch::game::{GameTask, run_named};
    use crate::batch::signals::Signals;
    use crate::terminal::console;
    use crate::terminal::failure::Failure;
    use montecarlo::Cluster;
    use montecarlo::internal::default_threads;
    use serde_json::{Value, json};
    use std::cell::Cell;

    /// The game's name and settings.
    type NamedSettings = (String, Value);

    pub struct Job {
        cluster: Cluster,
        has_shared_settings: Cell<bool>,
    }

    impl Job {
        pub fn run<G: Game>(&self, game: &G, simulation: &Simulation<'_, G::Model>) -> CliResult<Run<G::Tally>> {
            self.has_shared_settings.set(true);
            self.cluster.share::<NamedSettings>(Some((G::NAME.into(), json!(game))));
            simulation.run_on(&self.cluster)?.ok_or_else(|| Failure::Run("only rank 0 has the result".into()))
        }
    }

    impl Drop for Job {
        /// Releases the other ranks if rank 0 never got as far as a batch.
        fn drop(&mut self) {
            if !self.has_shared_settings.get() {
                self.cluster.share::<NamedSettings>(None);
            }
        }
    }

    pub fn join(running: &Running, lead: impl FnOnce(&Runner) -> CliResult) -> CliResult {
        let cluster = Cluster::join()?;
        let (threads, cores) = (running.threads(), default_threads());
        if threads > cores {
            let rank = cluster.rank();
            let warning = format!(
                "warning: rank {rank} has {threads} threads but is bound to {cores} of the cores; try `mpirun --bind-to none` or fewer --threads"
            );
            console::notice(running.quiet, warning);
        }
        if cluster.rank() == 0 {
            return lead(&Runner { job: Some(Job { cluster, has_shared_settings: Cell::new(false) }) });
        }
        let Some((name, settings)) = cluster.share::<NamedSettings>(None) else { return Ok(()) };
        let helped = run_named(&name, Worker { cluster: &cluster, running, settings });
        if let Err(failure) = helped.unwrap_or_else(|| Err(Failure::Run(format!("this rank does not know {name}")))) {
            // Leaving without ending MPI makes the launcher stop the ranks that wait for this one.
            std::mem::forget(cluster);
            return Err(failure);
        }
        Ok(())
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
            let signals = Signals::catch()?;
            Simulation::new(model).threads(self.running.threads()).cancel_on(signals.flag()).run_on(self.cluster)?;
            Ok(())
        }
    }
}
