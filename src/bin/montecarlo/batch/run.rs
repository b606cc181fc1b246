//! Runs a batch of any game, new or resumed, and reports it.

use super::game::Game;
use super::options::{Batch, Reporting, Running, Saving};
use super::progress::Bar;
use super::ranks::Runner;
use super::show::show;
use super::signals::Signals;
use crate::report::Machine;
use crate::terminal::console;
use crate::terminal::failure::{CliResult, Failure};
use montecarlo::internal::{MAX_TRIALS, check_writable, random_seed};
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

/// Refuses, before any work or question, output files that could not be written.
pub fn check_outputs(saving: &Saving, reporting: &Reporting, inputs: &[&Path]) -> CliResult {
    let (save, plot) = (saving.save.as_deref(), reporting.plot.as_deref());
    if let Some(plot) = plot.filter(|plot| inputs.iter().copied().chain(save).any(|other| is_same_file(plot, other))) {
        return Err(Failure::Usage(format!("--plot: {} is in use as another file of this command", plot.display())));
    }
    if save.is_some_and(|path| path.as_os_str() == "-") {
        return Err(Failure::Usage("--save needs the name of a file; a run cannot be saved to stdout".into()));
    }
    for path in save.into_iter().chain(plot) {
        check_writable(path).map_err(|cause| Failure::file(path, format!("cannot be written: {cause}")))?;
    }
    match save {
        Some(path) if !saving.force && path.symlink_metadata().is_ok() => Err(Failure::exists(path)),
        _ => Ok(()),
    }
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolved = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    resolved(a) == resolved(b)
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
            let hint = format!("Saved. To carry on{place}: montecarlo resume {}{option}", shell_word(path));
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

/// A path as it can be pasted into a shell.
fn shell_word(path: &Path) -> String {
    let text = path.display().to_string();
    if text.chars().all(|character| character.is_alphanumeric() || "/._-:\\".contains(character)) {
        text
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
