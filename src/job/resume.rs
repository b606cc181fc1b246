//! Checks the request to carry a saved run on.

use super::precision::{requested_precision, rounded_count};
use super::run::{Origin, Ready, threads};
use super::saved::Opened;
use super::{JobResult, Notice, Notify, Resume};
use crate::Status;
use crate::engine::MAX_TRIALS;
use crate::mention::{TIME_LIMIT, TRIALS};
use crate::store::{Ownership, is_same_file};

/// Opens a saved run, checks what is asked of it, and takes the files that it will write.
pub fn prepare_resume(request: &Resume, notify: Notify<'_>) -> JobResult<Ready> {
    let Resume { file, running, .. } = request;
    let mut delivery = request.delivery.clone();
    // Before reading, or a state that was read could replace a later one.
    let ownership = Ownership::take(delivery.save.as_ref().unwrap_or(file));
    let Opened { mut job, model, run } = Opened::read(file, running.level(), &delivery)?;
    let terms = job.terms();
    let trials = request.trials.map(|count| rounded_count(run.sampling(), count, terms.unit, notify));

    let saved_precision = run.precision_target();
    let precision = requested_precision(&*job, running, saved_precision)?;
    let saved_min_trials = saved_precision.map_or(0, |precision| precision.min_trials);
    let keeps_precision = precision.is_none() && running.min_trials.is_none_or(|trials| trials == saved_min_trials);
    let keeps_target = trials.is_none() && keeps_precision;
    if keeps_target && running.time_limit.is_none() && saved_precision.is_none() && run.planned_trials() == MAX_TRIALS {
        let note = format!("This run has no count, so it goes on until Ctrl-C. {TRIALS} or {TIME_LIMIT} would end it.");
        notify(Notice::Note(note));
    }
    let is_new_count = trials.is_some_and(|trials| trials > run.trials() && trials != run.planned_trials());
    if run.status() == Status::Converged && is_new_count && keeps_precision {
        notify(Notice::Note(format!("This run has reached its precision, so {TRIALS} is now a count and not a cap.")));
    }

    // A finished run is only shown, so its file may be read-only.
    let stays_as_is = run.is_finished() && keeps_target && (delivery.confidence.is_none() || saved_precision.is_none());
    if job.is_outdated() && !stays_as_is {
        job.update_meaning(&run)?;
    }
    if delivery.save.as_ref().is_none_or(|other| is_same_file(other, file)) {
        delivery.save = delivery.save.or_else(|| Some(file.clone())).filter(|_| !stays_as_is);
        delivery.overwrite = true;
    }
    // A refusal matters only if there is something to save.
    let ownership = delivery.save.is_some().then_some(ownership).transpose()?;
    let claims = delivery.claim(None, &[file])?;

    // A run that gains a precision gets the job's minimum count with it.
    let usual_min_trials = saved_precision.is_none().then(|| terms.min_trials.min(trials.unwrap_or(MAX_TRIALS)));
    let most_trials = trials.unwrap_or(if keeps_target { run.planned_trials() } else { MAX_TRIALS });
    Ok(Ready {
        unit: terms.unit,
        drawn_seed: None,
        is_instant: stays_as_is,
        threads: threads(&*job, running, most_trials, notify)?,
        file: job.file(&delivery, ownership),
        origin: Origin::Saved(Box::new(run), file.clone()),
        min_trials: running.min_trials.or(usual_min_trials),
        running: running.clone(),
        samples: None,
        trials,
        delivery,
        job,
        model,
        precision,
        claims,
    })
}
