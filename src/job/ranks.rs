//! Where a batch runs: in this process, or on the ranks of an MPI job.

use super::game::Game;
use crate::cli::failure::CliResult;
use crate::{Run, Simulation};

/// What rank 0, or the only process, runs its batch on.
#[derive(Default)]
pub struct Runner {
    #[cfg(feature = "mpi")]
    pub job: Option<super::mpi_job::Job>,
}

impl Runner {
    pub fn run<G: Game>(&self, game: &G, simulation: &Simulation<'_, G::Model>) -> CliResult<Run<G::Tally>> {
        #[cfg(feature = "mpi")]
        if let Some(job) = &self.job {
            return job.run(game, simulation);
        }
        simulation.run().map_err(|error| game.explain(error))
    }
}
