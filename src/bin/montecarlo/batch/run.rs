//! Runs a batch of any game, new or resumed, and reports it.

use super::files::check_outputs;
use super::game::Game;
use super::options::{Batch, Reporting, Running};
use super::progress::Bar;
use super::ranks::Runner;
use super::show::show;
use super::signals::Signals;
use crate::report::Machine;
use crate::terminal::console;
use crate::terminal::failure::{CliResult, Failure};
use montecarlo::internal::{MAX_TRIALS, random_seed};
use montecarlo::{Run, RunFile, Simulation, Status};
use std::path::Path;

/// A batch this small is over before anyone could press Ctrl-C twice.
const INSTANT_BATCH: u64 = 4_096;

/// The seed that was given, or a new one.
pub fn seed(given: Option<u64>, quiet: bool) -> CliResult<u64> {
    if let Some(seed) = given {
        return Ok(seed);
    }
    let seed = random_seed()?;
    console::notice(quiet, format!("Seed: {seed}"));
    Ok(seed)
}

/// A new batch. `ask_count` is for when nothing else says when to stop.
pub fn start<G: Game>(
    runner: &Runner,
    game: &G,
    count: Option<u64>,
    args: &Batch,
    ask_count: impl FnOnce() -> CliResult<u64>,
) -> CliResult {
    let Batch { running, saving, reporting, .. } = args;
    if args.shard.is_some() && count.is_none() {
        return Err(Failure::Usage("--shard needs a count: give -n".into()));
    }
    if running.save_every.is_some() && saving.save.is_none() {
        return Err(Failure::Usage("--save-every needs --save".into()));
    }
    let precision = running.half_width(G::check_precision)?;
    let model = game.model(running.level()).map_err(Failure::Usage)?;
    check_outputs(saving, reporting, &[])?;
    let count = match count {
        None if precision.is_none() && running.time_limit.is_none() => ask_count()?,
        count => count.unwrap_or(MAX_TRIALS),
    };
    let signals = Signals::catch()?;
    let mut simulation = Simulation::new(model).seed(seed(args.seed, running.quiet)?).trials(count);
    if let Some((index, shards)) = args.shard {
        simulation = simulation.shard(index, shards);
    }
    let file = saving.save.as_deref().map(|path| (path, game.file(path).overwrite(saving.force)));
    BatchRun { runner, game, running, reporting, file, is_instant: count <= INSTANT_BATCH }.run(simulation, &signals)
}

/// What a new batch and a resumed one have in common.
pub struct BatchRun<'a, G> {
    pub runner: &'a Runner,
    pub game: &'a G,
    pub running: &'a Running,
    pub reporting: &'a Reporting,
    pub file: Option<(&'a Path, RunFile)>,
    pub is_instant: bool,
}

impl<G: Game> BatchRun<'_, G> {
    pub fn run<'s>(self, simulation: Simulation<'s, G::Model>, signals: &'s Signals) -> CliResult {
        if !self.is_instant {
            signals.quit_on_second_interrupt();
        }
        let threads = self.running.threads();
        let run = self.simulate(simulation.threads(threads), signals)?;
        let machine = Machine { threads, simd: self.running.level().name() };
        let shown = show(self.game, &run, Some(machine), self.reporting, self.running.quiet);

        if let Some(error) = run.save_error() {
            if let Err(failure) = shown {
                failure.report();
            }
            return Err(Failure::Run(format!("the last save failed, so the file is behind this result: {error}")));
        }
        if let (Some((path, _)), Status::Interrupted | Status::TimeLimit) = (self.file, run.status()) {
            let (place, option) = if self.running.mpi { (", under mpirun", " --mpi") } else { ("", "") };
            let path = path.to_string_lossy();
            let quoted = shlex::try_quote(&path).unwrap_or_default();
            let hint = format!("Saved. To carry on{place}: montecarlo resume {quoted}{option}");
            console::notice(self.running.quiet, hint);
        }
        let ending = match run.status() {
            Status::Interrupted => signals.failure(),
            Status::Unconverged => {
                Failure::Run(format!("unconverged: the cap on {} came before the precision", G::TRIALS))
            }
            _ => return shown,
        };
        if let Err(failure) = shown {
            failure.report();
        }
        Err(ending)
    }

    fn simulate<'s>(&self, simulation: Simulation<'s, G::Model>, signals: &'s Signals) -> CliResult<Run<G::Tally>> {
        let running = self.running;
        let mut bar = Bar::new(G::TRIALS, running.quiet);
        let mut simulation = simulation.cancel_on(signals.flag()).on_progress(move |progress| bar.update(progress));
        if let Some(precision) = running.half_width(G::check_precision)? {
            simulation = simulation.precision(precision);
        }
        if let Some(confidence) = self.reporting.confidence {
            simulation = simulation.confidence(confidence);
        }
        if let Some(limit) = running.time_limit {
            simulation = simulation.time_limit(limit);
        }
        if let Some((_, mut file)) = self.file.clone() {
            if let Some(interval) = running.save_every {
                file = file.save_every(interval);
            }
            simulation = simulation.save_to(file);
        }
        self.runner.run(self.game, &simulation)
    }
}
