//! Makes the report of a run.

use super::erased::AnyTally;
use super::roles::{Counts, Job};
use super::{Counted, Delivery, Finished};
use crate::Run;
use crate::engine::{HalfWidth, Precision};
use crate::report::numbers::{grouped, percentage};
use crate::report::{Report, Resources, RunFacts};
use crate::store::Export;

/// Works out the estimates, and writes the plot if one is wanted.
pub fn deliver(counted: Counted, resources: Option<Resources>, delivery: &Delivery) -> Finished {
    let report = report(&*counted.job, &counted.run, resources, delivery);
    let plot = |path| Export::Plot.write(path, |out| out.write_all(report.svg(delivery.chart)?.as_bytes())).err();
    let file_error = delivery.plot.as_deref().and_then(plot).map(Into::into);
    Finished { report, counted, saved_to: None, save_error: None, file_error, notice: None }
}

pub fn report(
    job: &(dyn Job + 'static),
    run: &Run<AnyTally>,
    resources: Option<Resources>,
    delivery: &Delivery,
) -> Report {
    let facts = facts(job, run, resources, delivery);
    let stages = job.stages(run.tally()).map(|staged| {
        let mut stages: Vec<_> = staged.stages().collect();
        let is_unbroken = facts.counted.last().is_some_and(|trials| trials.end == facts.trials);
        if is_unbroken && stages.last().is_none_or(|&(trials, _)| trials < facts.trials) {
            stages.push((facts.trials, &staged.whole));
        }
        stages
    });
    let with_exact = !delivery.is_brief || delivery.plot.is_some() || stages.is_some();
    let (results, convergence) =
        job.results(&Counts { run: &facts, tally: job.bare_tally(run.tally()), stages, with_exact });
    Report { run: facts, results, convergence }
}

fn facts(job: &dyn Job, run: &Run<AnyTally>, resources: Option<Resources>, delivery: &Delivery) -> RunFacts {
    RunFacts {
        subject: job.terms().name,
        unit: job.terms().unit,
        seed: run.seed(),
        trials: run.trials(),
        simulated: run.simulated_trials(),
        counted: run.counted().map(|(trials, _)| trials).collect(),
        status: run.status(),
        confidence: delivery.confidence.unwrap_or(run.confidence()),
        has_chosen_confidence: delivery.confidence.is_some(),
        elapsed: run.elapsed(),
        planned_trials: run.planned_trials(),
        planned_precision: run.precision_target().map(|precision| in_words(job, precision, run)),
        precision_on: run.precision_target().and_then(|precision| precision.name.clone()),
        shard: run.planned_shard(),
        resources,
    }
}

fn in_words(job: &dyn Job, precision: &Precision, run: &Run<AnyTally>) -> String {
    let Precision { half_width, name, min_trials } = precision;
    let mut words = match *half_width {
        HalfWidth::Absolute(half_width) => format!("±{}", job.show_precision(half_width, name.as_deref())),
        HalfWidth::Relative(share) => format!("a relative ±{}", percentage(share)),
    };
    if let Some(name) = name {
        words += &format!(" on {name:?}");
    }
    words += &format!(" at {} confidence", percentage(run.confidence().level()));
    if run.trials() < *min_trials {
        words += &format!(" with at least {} {}", grouped(*min_trials), job.terms().unit);
    }
    words
}
