//! Reports saved runs as one.

use super::error::refuse;
use super::saved::Opened;
use super::summary::deliver;
use super::{Counted, Finished, Gaps, JobError, JobResult, Merge};
use crate::simd::Level;
use crate::store::Document;
use crate::{Error, Run};
use std::path::{Path, PathBuf};

/// Joins the shards of a run, or opens one saved run, and reports it.
pub fn merge(Merge { files, gaps, delivery }: &Merge) -> JobResult<Finished> {
    let inputs: Vec<&Path> = files.iter().map(PathBuf::as_path).collect();
    let Some(first) = inputs.first() else { refuse!("there is no saved run to report") };
    // Before reading, as the file to save to may be one of the inputs.
    let ownership = delivery.take_ownership()?;
    let _claims = delivery.claim(None, &inputs)?;
    let Opened { mut job, model, run } = Opened::read(first, Level::best(), delivery)?;

    let clash =
        |a: usize, b: usize, reason: &str| JobError::Mismatch(files[a].clone(), files[b].clone(), reason.into());
    let mut runs = vec![run];
    for (position, path) in files.iter().enumerate().skip(1) {
        let document = Document::read(path)?;
        if document.model.name != job.saved_as().0 {
            return Err(clash(0, position, "are from different games"));
        }
        let Opened { job: mut other, run, .. } = Opened::new(document, path, Level::best())?;
        if !job.plays_like(&*other) {
            return Err(clash(0, position, "have different settings"));
        }
        if other.is_outdated() && !job.is_outdated() {
            other.update_meaning(&run)?;
        } else if job.is_outdated() && !other.is_outdated() {
            runs.iter().try_for_each(|earlier| job.update_meaning(earlier))?;
        }
        runs.push(run);
    }
    let merged = match gaps {
        Gaps::KeepShard if runs.len() == 1 => Ok(runs.remove(0)),
        Gaps::KeepShard | Gaps::Allow => Run::merge_partial(runs),
        Gaps::Refuse => Run::merge(runs),
    };
    let mut run = merged.map_err(|error| match error {
        Error::Mismatch { first, second, reason } => clash(first, second, &reason),
        other => other.into(),
    })?;
    // Shards that each made sense may not do so together.
    model.check(run.tally()).map_err(|error| job.explain(error))?;
    if let Some(confidence) = delivery.confidence {
        run.report_at(confidence);
    }

    let save_error = job.file(delivery, ownership).and_then(|file| file.save(&run).err());
    let finished = deliver(Counted { job, run }, None, delivery);
    Ok(Finished { file_error: save_error.map(Into::into).or(finished.file_error), ..finished })
}
