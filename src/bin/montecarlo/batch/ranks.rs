//! Where a batch runs: in this process, or on the ranks of an MPI job.

use super::game::Game;
use crate::terminal::failure::CliResult;
use montecarlo::{Run, Simulation};

/// What rank 0, or the only process, runs its batch on.
#[derive(Default)]
pub struct Runner {
    #[cfg(feature = "mpi")]
    pub job: Option<super::mpi_job::Job>,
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
