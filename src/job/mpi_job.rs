//! Rank 0's side of an MPI job.

use super::game::Game;
use crate::cli::failure::{CliResult, Failure};
use crate::{Cluster, Run, Simulation};
use serde_json::{Value, json};

/// The game's name and settings.
pub type NamedSettings = (String, Value);

pub struct Job {
    cluster: Cluster,
}

impl Job {
    pub fn new(cluster: Cluster) -> Self {
        Self { cluster }
    }

    /// Tells the other ranks what to run, and runs it with them.
    pub fn run<G: Game>(&self, game: &G, simulation: &Simulation<'_, G::Model>) -> CliResult<Run<G::Tally>> {
        self.cluster.share::<NamedSettings>(Some((G::SAVED_AS.into(), json!(game))));
        let run = simulation.run_on(&self.cluster).map_err(|error| game.explain(error))?;
        run.ok_or_else(|| Failure::Run("only rank 0 has the result".into()))
    }
}
