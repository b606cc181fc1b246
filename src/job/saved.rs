//! Opens a game's saved run.

use super::game::{self, Game};
use crate::cli::failure::{CliResult, Failure};
use crate::simd::Level;
use crate::store::Document;
use crate::{FileProblem, Model, Run};
use std::path::Path;

/// The settings and the run, once they are known to make sense together.
pub fn open<G: Game>(document: Document, path: &Path) -> CliResult<(G, Run<G::Tally>)> {
    let damaged = |cause: String| Failure::file(path, FileProblem::Damaged(cause));
    if document.model.version != game::VERSION {
        return Err(Failure::file(path, FileProblem::Newer(format!("{} version {}", G::NAME, document.model.version))));
    }
    let game = G::deserialize(&document.settings).map_err(|cause| damaged(cause.to_string()))?;
    let model = game.model(Level::best()).map_err(damaged)?;
    let run: Run<G::Tally> = document.into_run(path)?;
    let adds_up = run.held().all(|(trials, tally)| game.could_give(tally, trials))
        && (run.trials() > 0 || game.could_give(run.tally(), 0..0));
    if !adds_up || (run.chunk_sizes(), run.sampling()) != (model.chunk_sizes(), model.sampling()) {
        return Err(damaged("its counts do not add up".into()));
    }
    Ok((game, run))
}
