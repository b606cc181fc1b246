//! Opens the saved runs of the built-in games.

use crate::batch::game::{self, Game, GameTask};
use crate::terminal::failure::{CliResult, Failure};
use montecarlo::internal::{Document, Level};
use montecarlo::{FileProblem, Model, Run};
use std::path::Path;

/// Work on a saved run of whichever game.
pub trait SavedRunTask {
    fn run<G: Game>(self, game: G, run: Run<G::Tally>) -> CliResult;
}

pub fn with_saved_run(path: &Path, work: impl SavedRunTask) -> CliResult {
    struct Open<'a, W>(Document, &'a Path, W);

    impl<W: SavedRunTask> GameTask for Open<'_, W> {
        fn run<G: Game>(self) -> CliResult {
            let (game, run) = open::<G>(self.0, self.1)?;
            self.2.run(game, run)
        }
    }

    let document = Document::read(path)?;
    let name = document.model.name.clone();
    game::run_named(&name, Open(document, path, work)).unwrap_or_else(|| {
        let cause = format!("{name:?} is not a built-in game; open it with the program that saved it");
        Err(Failure::file(path, FileProblem::OtherModel(cause)))
    })
}

/// The settings and the run, once they are known to make sense together.
pub fn open<G: Game>(document: Document, path: &Path) -> CliResult<(G, Run<G::Tally>)> {
    let damaged = |cause: String| Failure::file(path, FileProblem::Damaged(cause));
    if document.model.version != game::VERSION {
        return Err(Failure::file(path, FileProblem::Newer(format!("{} version {}", G::NAME, document.model.version))));
    }
    let game = G::deserialize(&document.settings).map_err(|cause| damaged(cause.to_string()))?;
    let model = game.model(Level::best()).map_err(damaged)?;
    let run: Run<G::Tally> = document.into_run(path)?;
    let adds_up = run.counted().all(|(trials, tally)| game.could_give(tally, trials))
        && (run.trials() > 0 || game.could_give(run.tally(), 0..0));
    if !adds_up || run.chunk_sizes() != model.chunk_sizes() {
        return Err(damaged("its counts do not add up".into()));
    }
    Ok((game, run))
}
