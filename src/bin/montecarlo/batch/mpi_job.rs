//! Rank 0's side of an MPI job.

use super::game::Game;
use crate::terminal::failure::{CliResult, Failure};
use montecarlo::{Cluster, Run, Simulation};
use serde_json::{Value, json};
use std::cell::Cell;

/// The game's name and settings.
pub type NamedSettings = (String, Value);

pub struct Job {
    cluster: Cluster,
    has_shared_settings: Cell<bool>,
}

impl Job {
    pub fn new(cluster: Cluster) -> Self {
        Self { cluster, has_shared_settings: Cell::new(false) }
    }

    /// Tells the other ranks what to run, and runs it with them.
    pub fn run<G: Game>(&self, game: &G, simulation: &Simulation<'_, G::Model>) -> CliResult<Run<G::Tally>> {
        self.has_shared_settings.set(true);
        self.cluster.share::<NamedSettings>(Some((G::NAME.into(), json!(game))));
        let run = simulation.run_on(&self.cluster).map_err(|error| game.explain(error))?;
        run.ok_or_else(|| Failure::Run("only rank 0 has the result".into()))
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
