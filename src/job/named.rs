//! A folder for each game, and the list that finds a game by its name.

use crate::cli::{darts, model, skeeball};

use super::convergence::{Converges, Converging};
use super::game::Game;
use super::model::study::{ComparisonSettings, SensitivitySettings};
use super::saved;
use super::sweep::{GameSweep, Sweepable};
use crate::cli::failure::{CliResult, Failure};
use crate::store::Document;
use crate::{FileProblem, Run};
use std::path::Path;

/// Work for a game that is known only by its name, from a file or another rank.
pub trait GameTask {
    fn run<G: Game>(self) -> CliResult;
}

/// `None` if there is no such game.
pub fn run_named(name: &str, task: impl GameTask) -> Option<CliResult> {
    match name {
        skeeball::Settings::NAME => Some(task.run::<skeeball::Settings>()),
        darts::Settings::NAME => Some(task.run::<darts::Settings>()),
        model::Settings::NAME => Some(task.run::<model::Settings>()),
        skeeball::Settings::SAVED_WITH_STAGES => Some(task.run::<Converging<skeeball::Settings>>()),
        darts::Settings::SAVED_WITH_STAGES => Some(task.run::<Converging<darts::Settings>>()),
        skeeball::Settings::SWEEP => Some(task.run::<GameSweep<skeeball::Settings>>()),
        darts::Settings::SWEEP => Some(task.run::<GameSweep<darts::Settings>>()),
        model::Settings::SAVED_WITH_STAGES => Some(task.run::<Converging<model::Settings>>()),
        ComparisonSettings::SAVED_AS => Some(task.run::<ComparisonSettings>()),
        SensitivitySettings::SAVED_AS => Some(task.run::<SensitivitySettings>()),
        _ => None,
    }
}

/// Work on a saved run of whichever game.
pub trait SavedRunTask {
    fn run<G: Game>(self, game: G, run: Run<G::Tally>) -> CliResult;
}

pub fn with_saved_run(path: &Path, work: impl SavedRunTask) -> CliResult {
    struct Open<'a, W>(Document, &'a Path, W);

    impl<W: SavedRunTask> GameTask for Open<'_, W> {
        fn run<G: Game>(self) -> CliResult {
            let (game, run) = saved::open::<G>(self.0, self.1)?;
            self.2.run(game, run)
        }
    }

    let document = Document::read(path)?;
    let name = document.model.name.clone();
    run_named(&name, Open(document, path, work)).unwrap_or_else(|| {
        let cause = format!("{name:?} is not a built-in game; open it with the program that saved it");
        Err(Failure::file(path, FileProblem::OtherModel(cause)))
    })
}
