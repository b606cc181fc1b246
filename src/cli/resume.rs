//! `montecarlo resume`

use super::console;
use super::count::parse_count;
use super::failure::{CliResult, Failure};
use super::options::{PercentilesOption, Reporting, Running, Saving};
use super::sampling::rounded_count;
use crate::engine::MAX_TRIALS;
use crate::job::BatchRun;
use crate::job::game::Game;
use crate::job::named::{SavedRunTask, with_saved_run};
use crate::job::ranks::Runner;
use crate::store::{Ownership, is_same_file};
use crate::{Run, Status, job as batch};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Resume {
    /// The saved run
    pub file: PathBuf,

    /// Extend the run to this count, or raise its cap
    #[arg(short = 'n', long, visible_aliases = ["throws", "games"], value_name = "N")]
    #[arg(value_parser = parse_count, allow_hyphen_values = true)]
    pub trials: Option<u64>,

    #[command(flatten)]
    pub running: Running,

    #[command(flatten)]
    pub saving: Saving,

    #[command(flatten)]
    pub reporting: Reporting,

    #[command(flatten)]
    pub percentiles: PercentilesOption,
}

pub fn run(args: &Resume, runner: &Runner) -> CliResult {
    // Before reading, or a state that was read could replace a later one.
    let ownership = batch::take_ownership(Some(args.saving.save.as_ref().unwrap_or(&args.file)));
    with_saved_run(&args.file, ResumeTask { args, runner, ownership })
}

struct ResumeTask<'a> {
    args: &'a Resume,
    runner: &'a Runner,
    /// A refusal matters only if there turns out to be something to save.
    ownership: CliResult<Option<Ownership>>,
}

impl SavedRunTask for ResumeTask<'_> {
    fn run<G: Game>(self, mut game: G, run: Run<G::Tally>) -> CliResult {
        let Resume { file, trials, running, saving, reporting, percentiles } = self.args;
        if let Some(percentiles) = &percentiles.quantiles {
            game.set_percentiles(percentiles.clone())?;
        }
        let trials = trials.map(|count| rounded_count(run.sampling(), count, G::TRIALS, running.quiet));
        if running.mpi && run.planned_shard().is_some() {
            return Err(Failure::Usage(format!("--mpi: {} is a shard, which runs in one process", file.display())));
        }
        let precision = batch::requested_precision(&game, running, run.precision_target())?;
        let min_trials = run.precision_target().map_or(0, |precision| precision.min_trials);
        let keeps_precision = precision.is_none() && running.min_trials.is_none_or(|trials| trials == min_trials);
        let keeps_target = trials.is_none() && keeps_precision;
        if keeps_target
            && running.time_limit.is_none()
            && run.precision_target().is_none()
            && run.planned_trials() == MAX_TRIALS
        {
            console::notice(
                running.quiet,
                "This run has no count, so it goes on until Ctrl-C. -n or --time-limit would end it.",
            );
        }
        let is_new_count = trials.is_some_and(|trials| trials > run.trials() && trials != run.planned_trials());
        if run.status() == Status::Converged && is_new_count && keeps_precision {
            console::notice(running.quiet, "This run has reached its precision, so -n is now a count and not a cap.");
        }
        // A finished run is only shown, so its file may be read-only.
        let stays_as_is =
            run.is_finished() && keeps_target && (reporting.confidence.is_none() || run.precision_target().is_none());
        if game.is_outdated() && !stays_as_is {
            game.bring_up_to_date(&run)?;
        }
        let saving = match &saving.save {
            Some(other) if !is_same_file(other, file) => Saving { save: Some(other.clone()), force: saving.force },
            same => Saving { save: (!stays_as_is).then(|| same.as_ref().unwrap_or(file).clone()), force: true },
        };
        let ownership =
            self.ownership.or_else(|refusal| if saving.save.is_some() { Err(refusal) } else { Ok(None) })?;
        let claims = batch::claim_outputs(&saving, reporting, None, &[file])?;

        // A run that gains a precision gets the game's minimum count with it.
        let fewest = run.precision_target().is_none().then(|| G::MIN_TRIALS.min(trials.unwrap_or(MAX_TRIALS)));
        let model = game.model(running.level()).map_err(Failure::Run)?;
        let file = saving.save.as_deref().map(|path| (path, game.file(path, ownership).overwrite(saving.force)));
        let batch = BatchRun {
            runner: self.runner,
            game: &game,
            running,
            reporting,
            precision,
            file,
            claims,
            drawn_seed: None,
            trials_before: run.simulated_trials(),
            most_trials: trials.unwrap_or(if keeps_target { run.planned_trials() } else { MAX_TRIALS }),
            is_instant: stays_as_is,
            afterwards: None,
        };
        batch.run(model, |mut simulation| {
            if let Some(trials) = trials {
                simulation = simulation.trials(trials);
            }
            if let Some(fewest) = fewest {
                simulation = simulation.min_trials(fewest);
            }
            simulation.resume(run)
        })
    }
}
