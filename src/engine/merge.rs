//! Puts shards back together.

use super::{Forest, Run, RunPlan, Shard, Status};
use crate::Error;
use crate::stats::Tally;
use std::collections::BTreeMap;
use std::time::Duration;

impl<T: Tally> Run<T> {
    /// Joins the [shards](crate::Simulation::shard) of one run, in any order, into exactly the
    /// run that one process would have made. A single run that is no shard comes back as it is.
    /// If their confidence levels differ, the result has the highest.
    ///
    /// # Errors
    /// [`Error::Mismatch`] for runs that do not belong together or that repeat trials, and
    /// [`Error::Incomplete`] if a shard is missing or unfinished.
    pub fn merge(runs: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        match join(runs.into_iter().collect())? {
            (run, None) => Ok(run),
            (_, Some(incomplete)) => Err(incomplete),
        }
    }

    /// As [`merge`](Self::merge), but gives what there is, as [`Status::Partial`], if trials are
    /// missing. Resuming that run fills the gaps.
    ///
    /// # Errors
    /// [`Error::Mismatch`], as for `merge`.
    pub fn merge_partial(runs: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        Ok(join(runs.into_iter().collect())?.0)
    }
}

/// The joined run, and what it lacks.
fn join<T: Tally>(mut runs: Vec<Run<T>>) -> Result<(Run<T>, Option<Error>), Error> {
    let Some(first) = runs.first() else {
        return Err(Error::invalid("merge", "needs at least one run"));
    };
    if runs.len() == 1 && first.plan.shard.is_none() {
        return Ok((runs.remove(0), None));
    }
    // The highest, so that the order of the runs does not matter.
    let confidence = runs.iter().map(Run::confidence).fold(first.confidence(), |a, b| if b > a { b } else { a });
    let plan = RunPlan { shard: None, confidence, ..first.plan.clone() };
    let empty = first.empty.clone();
    check_plans(&runs)?;
    let shards = positions_of_shards(&runs)?;
    check_no_overlap(&runs)?;

    let shard_count = runs.iter().find_map(|run| run.plan.shard).map_or(0, |shard| shard.count);
    let only_shards = shards.len() == runs.len();
    let elapsed = runs.iter().map(Run::elapsed).fold(Duration::ZERO, Duration::saturating_add);
    let mut nodes: Vec<_> = runs.into_iter().flat_map(|run| run.parts.into_nodes()).collect();
    nodes.sort_by_key(|node| node.first);
    let mut parts = Forest::new(plan.whole_chunks());
    parts.extend(nodes);

    let (mut missing, mut unfinished) = (Vec::new(), Vec::new());
    for index in 0..shard_count {
        let shard = Some(Shard { index, count: shard_count });
        let has_gap = parts.first_gap(RunPlan { shard, ..plan.clone() }.span()).is_some();
        match shards.contains_key(&index) {
            true if has_gap => unfinished.push(index),
            // An earlier partial merge may stand in for a shard.
            false if has_gap || only_shards => missing.push(index),
            _ => {}
        }
    }
    let complete = parts.first_gap(plan.span()).is_none();
    let status = if complete { Status::Complete } else { Status::Partial };
    let lack = (!complete || !missing.is_empty()).then_some(Error::Incomplete { missing, unfinished });
    Ok((Run::new(plan, parts, empty, status, elapsed), lack))
}

fn mismatch(first: usize, second: usize, reason: impl Into<String>) -> Error {
    let reason = reason.into();
    Error::Mismatch { first, second, reason }
}

fn check_plans<T>(runs: &[Run<T>]) -> Result<(), Error> {
    let a = &runs[0].plan;
    for (position, Run { plan: b, .. }) in runs.iter().enumerate() {
        let reason = if a.seed != b.seed {
            format!("have different seeds, {} and {}", a.seed, b.seed)
        } else if a.trials != b.trials {
            format!("are from runs of different counts, {} and {}", a.trials, b.trials)
        } else if a.sampling != b.sampling {
            "have different sampling".into()
        } else if a.sizes != b.sizes {
            "have different chunk sizes".into()
        } else if a.precision != b.precision {
            "have different precisions".into()
        } else {
            continue;
        };
        return Err(mismatch(0, position, reason));
    }
    Ok(())
}

/// Where in the list each shard is.
fn positions_of_shards<T>(runs: &[Run<T>]) -> Result<BTreeMap<u64, usize>, Error> {
    let mut positions = BTreeMap::new();
    let mut first_seen = None;
    for (position, run) in runs.iter().enumerate() {
        let Some(Shard { index, count }) = run.plan.shard else { continue };
        let (first, first_count) = *first_seen.get_or_insert((position, count));
        if count != first_count {
            return Err(mismatch(
                first,
                position,
                format!("are from different splits, in {first_count} and in {count}"),
            ));
        }
        if let Some(earlier) = positions.insert(index, position) {
            return Err(mismatch(earlier, position, format!("repeat a shard: both are shard {index}/{count}")));
        }
    }
    Ok(positions)
}

fn check_no_overlap<T: Tally>(runs: &[Run<T>]) -> Result<(), Error> {
    let mut spans = Vec::new();
    for (position, run) in runs.iter().enumerate() {
        spans.extend(run.parts.nodes().iter().map(|node| (node.first, node.end(), position)));
    }
    spans.sort_unstable();
    match spans.windows(2).find(|pair| pair[1].0 < pair[0].1) {
        Some(&[(.., a), (.., b)]) => Err(mismatch(a.min(b), a.max(b), "hold some of the same trials")),
        _ => Ok(()),
    }
}
