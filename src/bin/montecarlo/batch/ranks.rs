//! Where a batch runs: in this process, or on the ranks of an MPI job.

use crate::batch::game::Game;
use crate::batch::options::Running;
use crate::terminal::console;
use crate::terminal::failure::Outcome;
use montecarlo::internal::launched_processes;
use montecarlo::{Run, Simulation};

/// What rank 0, or the only process, runs its batch on.
#[derive(Default)]
pub struct Site {
    #[cfg(feature = "mpi")]
    job: Option<mpi::Job>,
}

impl Site {
    #[cfg_attr(not(feature = "mpi"), expect(unused_variables, reason = "only other ranks need telling"))]
    pub fn run<G: Game>(&self, game: &G, simulation: &Simulation<'_, G::Model>) -> Outcome<Run<G::Tally>> {
        #[cfg(feature = "mpi")]
        if let Some(job) = &self.job {
            return job.run(game, simulation);
        }
        Ok(simulation.run()?)
    }
}

/// Calls `lead` in one process. Under `--mpi` the others help with its batch, and never read
/// input, touch a file or print a result.
pub fn led_by(running: &Running, lead: impl FnOnce(&Site) -> Outcome) -> Outcome {
    if !running.mpi {
        if let count @ 2.. = launched_processes() {
            let note = format!("{count} processes were launched together, but without --mpi each works alone.");
            console::notice(running.quiet, note);
        }
        return lead(&Site::default());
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
    use super::{Game, Outcome, Run, Running, Simulation, Site};
    use crate::batch::game::{Task, run_named};
    use crate::batch::signals::Signals;
    use crate::terminal::console;
    use crate::terminal::failure::Failure;
    use montecarlo::Cluster;
    use montecarlo::internal::default_threads;
    use serde_json::{Value, json};
    use std::cell::Cell;

    /// The game's name and settings.
    type Brief = (String, Value);

    pub struct Job {
        cluster: Cluster,
        briefed: Cell<bool>,
    }

    impl Job {
        pub fn run<G: Game>(&self, game: &G, simulation: &Simulation<'_, G::Model>) -> Outcome<Run<G::Tally>> {
            self.briefed.set(true);
            self.cluster.share::<Brief>(Some((G::NAME.into(), json!(game))));
            simulation.run_on(&self.cluster)?.ok_or_else(|| Failure::Run("only rank 0 has the result".into()))
        }
    }

    impl Drop for Job {
        /// Releases the other ranks if rank 0 never got as far as a batch.
        fn drop(&mut self) {
            if !self.briefed.get() {
                self.cluster.share::<Brief>(None);
            }
        }
    }

    pub fn join(running: &Running, lead: impl FnOnce(&Site) -> Outcome) -> Outcome {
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
            return lead(&Site { job: Some(Job { cluster, briefed: Cell::new(false) }) });
        }
        let Some((name, settings)) = cluster.share::<Brief>(None) else { return Ok(()) };
        let helped = run_named(&name, Help { cluster: &cluster, running, settings });
        if let Err(failure) = helped.unwrap_or_else(|| Err(Failure::Run(format!("this rank does not know {name}")))) {
            // Leaving without ending MPI makes the launcher stop the ranks that wait for this one.
            std::mem::forget(cluster);
            return Err(failure);
        }
        Ok(())
    }

    struct Help<'a> {
        cluster: &'a Cluster,
        running: &'a Running,
        settings: Value,
    }

    impl Task for Help<'_> {
        fn run<G: Game>(self) -> Outcome {
            let game = G::deserialize(self.settings).map_err(|cause| Failure::Run(cause.to_string()))?;
            let model = game.model(self.running.level()).map_err(Failure::Run)?;
            let signals = Signals::catch()?;
            Simulation::new(model).threads(self.running.threads()).cancel_on(signals.flag()).run_on(self.cluster)?;
            Ok(())
        }
    }
}
