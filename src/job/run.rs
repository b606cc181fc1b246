//! Runs a batch of any game, new or resumed, and reports it.

use super::files::{claim_outputs, take_ownership};
use super::game::Game;
use super::precision::requested_precision;
use super::ranks::Runner;
use super::show::render;
use crate::cli::console;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::{Batch, Reporting, Running};
use crate::cli::progress::Bar;
use crate::cli::sampling::rounded_count;
use crate::cli::signals::Signals;
use crate::cli::values::Precision;
use crate::engine::{MAX_TRIALS, random_seed};
use crate::report::{Resources, RunFacts};
use crate::store::Ownership;
use crate::{Model, Run, RunFile, Simulation, Status};
use std::path::Path;

/// A batch this small is over before anyone could press Ctrl-C twice.
const INSTANT_BATCH: u64 = 4_096;

/// The seed that was given, or a new one.
pub fn seed(given: Option<u64>, quiet: bool) -> CliResult<u64> {
    if let Some(seed) = given {
        return Ok(seed);
    }
    let seed = random_seed()?;
    console::notice(quiet, seed_notice(seed));
    Ok(seed)
}

fn seed_notice(seed: u64) -> String {
    format!("Seed: {seed}")
}

/// Work that follows a batch's last trial, and comes before its report.
pub trait Afterwards {
    /// The file of samples that it writes.
    fn path(&self) -> &Path;

    /// `stop` tells whether a signal asks the work to give up.
    fn run(&self, run: &RunFacts, threads: usize, stop: &(dyn Fn() -> bool + Sync)) -> CliResult;
}

/// A new batch. `ask_count` is for when nothing else says when to stop.
pub fn start<G: Game>(
    runner: &Runner,
    game: &G,
    count: Option<u64>,
    args: &Batch,
    ask_count: impl FnOnce() -> CliResult<u64>,
    afterwards: Option<&dyn Afterwards>,
) -> CliResult {
    let Batch { running, saving, reporting, .. } = args;
    if args.shard.is_some() && count.is_none() {
        return Err(Failure::Usage("--shard needs a count: give -n".into()));
    }
    if running.save_every.is_some() && saving.save.is_none() {
        return Err(Failure::Usage("--save-every needs --save".into()));
    }
    let precision = requested_precision(game, running, None)?;
    let model = game.model(running.level()).map_err(Failure::Usage)?;
    // Only a check, before any question. The run takes the files when it starts.
    drop(take_ownership(saving.save.as_deref())?);
    let claim = || claim_outputs(saving, reporting, afterwards.map(Afterwards::path), &[]);
    drop(claim()?);
    let count = match count {
        None if !running.has_own_end() => ask_count()?,
        count => count.unwrap_or(MAX_TRIALS),
    };
    let count = rounded_count(model.sampling(), count, G::TRIALS, running.quiet);
    let seed = args.seed.map_or_else(random_seed, Ok)?;
    let file = saving.save.as_deref().map(|path| (path, game.file(path, None).overwrite(saving.force)));
    let drawn_seed = args.seed.is_none().then_some(seed);
    let is_instant = count <= INSTANT_BATCH;
    let batch = BatchRun {
        runner,
        game,
        running,
        reporting,
        precision,
        file,
        claims: claim()?,
        drawn_seed,
        trials_before: 0,
        most_trials: count,
        is_instant,
        afterwards,
    };
    batch.run(model, |mut simulation| {
        if let Some((index, shards)) = args.shard {
            simulation = simulation.shard(index, shards);
        }
        simulation.seed(seed).trials(count).min_trials(G::MIN_TRIALS.min(count))
    })
}

/// What a new batch and a resumed one have in common.
pub struct BatchRun<'a, G> {
    pub runner: &'a Runner,
    pub game: &'a G,
    pub running: &'a Running,
    pub reporting: &'a Reporting,
    pub precision: Option<Precision>,
    pub file: Option<(&'a Path, RunFile)>,
    /// The ownership of the plot and the samples.
    pub claims: Vec<Ownership>,
    /// The seed, if the user has yet to be told it.
    pub drawn_seed: Option<u64>,
    /// The trials of the run that is resumed, or 0.
    pub trials_before: u64,
    /// The count, or the cap on it.
    pub most_trials: u64,
    pub is_instant: bool,
    pub afterwards: Option<&'a dyn Afterwards>,
}

impl<G: Game> BatchRun<'_, G> {
    /// `set_goal` gives the simulation its seed and count, or the run to resume.
    pub fn run(
        mut self,
        model: G::Model,
        set_goal: impl for<'s> FnOnce(Simulation<'s, G::Model>) -> Simulation<'s, G::Model>,
    ) -> CliResult {
        let threads = self.threads()?;
        let (signals, quiet) = (Signals::catch()?, self.running.quiet);
        if !self.is_instant {
            signals.quit_on_second_interrupt();
        }
        let mut bar = Bar::new(G::TRIALS, quiet);
        if let Some(seed) = self.drawn_seed.filter(|_| !quiet) {
            bar.announce(seed_notice(seed));
        }
        let resources = Resources { threads, simd: self.running.level().name(), tier: self.game.tier() };
        let simulation = set_goal(Simulation::new(model)).threads(resources.threads).cancel_on(signals.flag());
        // The file goes with the simulation, so that it is free again before the report is printed.
        let (path, file) = self.file.take().unzip();
        let result = self.simulate(simulation.on_progress(|progress| bar.update(progress)), file).map(|run| {
            let mut report = render(self.game, &run, Some(resources), self.reporting);
            if let Some(work) = self.afterwards {
                let stop = signals.stop_after_grace();
                report.write_more(|facts| work.run(facts, threads, &stop));
            }
            (report, run)
        });

        self.claims.clear();
        signals.only_printing_remains();
        drop(bar);
        let (report, run) = result?;
        let shown = report.print(quiet);
        self.conclude(&run, path, shown, &signals)
    }

    /// Those that were asked for, or as many as a cap on memory allows.
    fn threads(&self) -> CliResult<usize> {
        let wanted = self.running.threads();
        let threads = self.game.threads_that_fit(wanted, self.most_trials)?;
        if threads < wanted {
            let notice = format!("Using {threads} of {wanted} threads, to stay under the cap on memory (ulimit).");
            console::notice(self.running.quiet, notice);
        }
        Ok(threads)
    }

    /// Says what follows from the way that the run ended, and chooses the exit code.
    fn conclude(&self, run: &Run<G::Tally>, path: Option<&Path>, shown: CliResult, signals: &Signals) -> CliResult {
        if let Some(error) = run.save_error() {
            if let Err(failure) = shown {
                failure.report();
            }
            return Err(Failure::Run(format!("the last save failed, so the file is behind this result: {error}")));
        }
        if matches!(run.status(), Status::Interrupted | Status::TimeLimit) {
            self.advise_on_stopped_run(run, path);
        }
        let ending = match run.status() {
            Status::Interrupted => signals.failure(),
            // Ctrl-C must end a shell loop even if it came just after the last trial.
            _ if signals.was_interrupt() => signals.failure(),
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

    fn advise_on_stopped_run(&self, run: &Run<G::Tally>, saved_to: Option<&Path>) {
        let Running { quiet, mpi, .. } = *self.running;
        if run.simulated_trials() <= self.trials_before {
            let remedy =
                if run.status() == Status::TimeLimit { "Give a longer --time-limit" } else { "Let it run longer" };
            let warning = format!(
                "warning: no new {} were counted. They are counted a whole chunk at a time, and the run stopped before its next chunk was done. {remedy}.",
                G::TRIALS
            );
            console::notice(quiet, warning);
        }
        if let Some(path) = saved_to {
            let (place, option) = if mpi { (", under mpirun", " --mpi") } else { ("", "") };
            let path = path.to_string_lossy();
            // Without a folder, a name such as -x.json would be taken for an option.
            let folder = if path.starts_with('-') { "./" } else { "" };
            let quoted = shlex::try_quote(&path).unwrap_or_default();
            console::notice(quiet, format!("Saved. To carry on{place}: montecarlo resume {folder}{quoted}{option}"));
        }
    }

    fn simulate(&self, mut simulation: Simulation<'_, G::Model>, file: Option<RunFile>) -> CliResult<Run<G::Tally>> {
        let running = self.running;
        if let Some(precision) = &self.precision {
            simulation = match precision.is_relative {
                true => simulation.relative_precision(precision.half_width),
                false => simulation.precision(precision.half_width),
            };
            if let Some(name) = &precision.name {
                simulation = simulation.precision_on(name);
            }
        }
        if let Some(trials) = running.min_trials {
            simulation = simulation.min_trials(trials);
        }
        if let Some(confidence) = self.reporting.confidence {
            simulation = simulation.confidence(confidence);
        }
        if let Some(limit) = running.time_limit {
            simulation = simulation.time_limit(limit);
        }
        if let Some(mut file) = file {
            if let Some(interval) = running.save_every {
                file = file.save_every(interval);
            }
            simulation = simulation.save_to(file);
        }
        self.runner.run(self.game, &simulation)
    }
}
