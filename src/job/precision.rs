//! Works out what `--precision` and `--min-trials` ask of a run.

use super::game::Game;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::Running;
use crate::cli::values::Precision;
use crate::internal;

/// The new precision, if one is given and suits the game. `saved` is that of the run to resume.
pub fn requested_precision<G: Game>(
    game: &G,
    running: &Running,
    saved: Option<&internal::Precision>,
) -> CliResult<Option<Precision>> {
    let Some(mut precision) = running.precision().cloned() else {
        if running.min_trials.is_some() && saved.is_none() {
            return Err(Failure::Usage("--min-trials needs --precision; for a fixed count, give -n".into()));
        }
        return Ok(None);
    };
    precision.name = precision.name.or_else(|| saved?.name.clone());
    game.check_precision(precision).map(Some).map_err(Failure::Usage)
}
