//! The one run loop.

use super::collector::Collector;
use super::executor::{Executor, Task};
use super::precision::check_from;
use super::progress::Observer;
use super::stop::StopSignal;
use super::{MAX_TRIALS, Milestone, Model, Node, Run, Simulation, Status};
use crate::Error;
use std::time::Instant;

impl<M: Model> Simulation<'_, M> {
    pub(super) fn drive(&self, executor: &mut dyn Executor<M::Tally>) -> Result<Run<M::Tally>, Error> {
        let mut run = self.starting_point()?;
        if let Some(precision) = &run.plan.precision {
            // A precision that cannot be judged is refused before a file is written.
            precision.excess(&self.model, &run)?;
        }
        let _ownership = self.saver.as_ref().map(|saver| saver.begin(&run)).transpose()?;
        let started = Instant::now();
        let deadline = self.time_limit.and_then(|limit| started.checked_add(limit));
        let planned = run.plan.trials_in(run.plan.span());
        let mut observer = Observer {
            callback: self.on_progress.as_ref(),
            saver: self.saver.as_deref(),
            started,
            deadline,
            trials_at_start: run.simulated_trials(),
            expected_trials: (run.plan.precision.is_none() && planned < MAX_TRIALS).then_some(planned),
            last_report: started,
            last_save: started,
            save_error: None,
        };
        // Extending a run redoes its short last chunk, and must not end with fewer trials than it had.
        let fewest = self.resumed.as_ref().map_or(0, Run::simulated_trials);
        let outcome =
            advance(&self.model, &mut run, fewest, executor, &StopSignal::new(self.cancel, deadline), &mut observer);

        let status = *outcome.as_ref().unwrap_or(&Status::Partial);
        let elapsed = run.elapsed.saturating_add(started.elapsed());
        let mut run = Run::new(run.plan, run.parts, run.empty, status, elapsed).with_milestone(run.milestone);
        observer.save(run.snapshot());
        observer.expected_trials = Some(run.simulated_trials());
        observer.report(run.simulated_trials());
        run.save_error = observer.save_error;
        outcome.map(|_| run)
    }
}

/// The trials from a count to the next at which a model [checks](Model::check) its tally.
fn trials_to_next_pause(counted: u64) -> u64 {
    let mut pause = 1_024;
    while pause <= counted {
        pause *= 16;
    }
    pause - counted
}

/// Computes one stretch after another, until there is a reason to end.
fn advance<M: Model>(
    model: &M,
    run: &mut Run<M::Tally>,
    fewest: u64,
    executor: &mut dyn Executor<M::Tally>,
    stop: &StopSignal<'_>,
    observer: &mut Observer<'_, '_, M::Tally>,
) -> Result<Status, Error> {
    let plan = run.plan.clone();
    loop {
        let mut gap = run.parts.first_gap(plan.span());
        let trials = run.simulated_trials();
        if let Some(gap) = &mut gap {
            let reached = plan.sizes.start(gap.start);
            if reached == trials && plan.milestone_from(reached) == Some(reached) {
                run.milestone = run.parts.total().map(|tally| Milestone { trials, tally });
            }
            if let Some(next) = plan.milestone_from(reached + 1) {
                gap.end = gap.end.min(plan.sizes.chunk_of(next));
            }
        }
        if model.is_checked() {
            model.check(run.parts.total().as_ref().unwrap_or(&run.empty))?;
            if let Some(gap) = &mut gap {
                let pause = plan.sizes.chunk_of(plan.sizes.start(gap.start) + trials_to_next_pause(trials));
                gap.end = gap.end.min(pause.max(gap.start + 1));
            }
        }
        if let Some(precision) = &plan.precision {
            let excess = precision.excess(model, run)?;
            let is_met = excess <= 1.0 && trials >= precision.min_trials;
            let Some(gap) = &mut gap else {
                return Ok(if is_met { Status::Converged } else { Status::Unconverged });
            };
            let reached = plan.sizes.start(gap.start);
            if is_met && trials >= fewest && reached == trials && reached == check_from(reached, &plan) {
                return Ok(Status::Converged);
            }
            let next_check = check_from(reached + 1, &plan);
            gap.end = gap.end.min(plan.sizes.chunk_of(next_check));
            // Random sampling narrows an interval as the count to the power 1/2. For Sobol, 3/4 is typical.
            let growth = libm::pow(excess, if plan.sampling.is_random() { 2.0 } else { 4.0 / 3.0 });
            let needed = (trials as f64 * growth).min(plan.trials as f64) as u64;
            let forecast = check_from(needed.max(next_check).max(precision.min_trials), &plan).min(plan.trials);
            observer.expected_trials = (trials > 0 && forecast < MAX_TRIALS).then_some(forecast);
        }
        let Some(chunks) = gap else {
            return Ok(if plan.shard.is_some_and(|shard| shard.count > 1) {
                Status::Partial
            } else {
                Status::Complete
            });
        };
        if let Some(reason) = stop.reason() {
            return Ok(reason);
        }
        let collector = Collector::new(run, chunks.start, observer);
        let task = Task { seed: plan.seed, trials: plan.trials, chunks, begin_by: None };
        let outcome = executor.compute(&task, stop, &|node| collector.add(node));
        let nodes = collector.into_unbroken();
        let end = nodes.last().map_or(task.chunks.start, Node::end);
        run.parts.extend(nodes);
        // A failure beyond chunks that were stopped may not be the earliest. A resume will find that one.
        if let Some(failure) = outcome?.filter(|failure| plan.sizes.chunk_of(failure.first_trial - 1) <= end) {
            return Err(failure.into_error(plan.seed));
        }
    }
}
