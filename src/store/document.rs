//! The format of a saved run. It has types of its own, so that the engine's can change.

use super::checksum::{checksum, normalise_numbers};
use super::disk::{Decoded, read_bytes};
use super::header::{FORMAT, VERSION, damaged, verify};
use super::lossless::{Role, from_json, is_longer_than, to_json};
use crate::engine::{Forest, HalfWidth, Milestone, Node, Precision, RunPlan, Shard, Snapshot};
use crate::random::{STREAM_VERSION, Sampling};
use crate::{ChunkSizes, Confidence, Error, FileProblem, Run, Status, Tally};
use ciborium::Value as Cbor;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

pub(super) const MAX_BYTES: u64 = 16 << 20;
/// serde_json reads nothing deeper.
const MAX_DEPTH: usize = 127;

/// The order in which the keys are written, a line each.
const KEYS: [&str; 14] = [
    "format",
    "version",
    "streams",
    "model",
    "settings",
    "seed",
    "target",
    "chunk_sizes",
    "status",
    "seconds",
    "empty",
    "nodes",
    "milestone",
    "checksum",
];

/// A saved run whose tallies are still JSON.
#[derive(Debug, Serialize, Deserialize)]
pub struct Document {
    /// Whose run it is.
    pub model: ModelName,
    /// That model's settings.
    pub settings: Value,
    seed: String,
    target: Target,
    chunk_sizes: [u64; 2],
    status: String,
    seconds: f64,
    empty: Value,
    nodes: Vec<StoredNode>,
    /// From version 2: what an unfinished Sobol run reports.
    #[serde(skip_serializing_if = "Option::is_none")]
    milestone: Option<StoredMilestone>,
    /// Known once the document has been read.
    #[serde(skip)]
    pub(super) checksum: String,
}

/// A model's name and version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelName {
    pub name: String,
    pub version: u32,
}

#[derive(Debug, Serialize, Deserialize)]
struct Target {
    trials: u64,
    precision: Option<StoredPrecision>,
    confidence: f64,
    shard: Option<[u64; 2]>,
    /// From version 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    min_trials: Option<u64>,
    /// From version 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    precision_on: Option<String>,
    /// From version 2.
    #[serde(default, skip_serializing_if = "Sampling::is_random")]
    sampling: Sampling,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredPrecision {
    Absolute(f64),
    Relative(f64),
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredNode {
    first: u64,
    chunks: u64,
    tally: Value,
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredMilestone {
    trials: u64,
    tally: Value,
}

impl Document {
    pub(super) fn new<T: Tally + Serialize>(
        model: ModelName,
        settings: Value,
        run: Snapshot<'_, T>,
    ) -> Result<Self, FileProblem> {
        // As trees, the tallies take many times the memory of their text.
        if is_longer_than(&run.nodes, MAX_BYTES) {
            return Err(FileProblem::TooLarge);
        }
        Self::of_any_size(model, settings, run)
    }

    /// One that is not meant for a file, and so has no limit on its size.
    #[cfg(feature = "job")]
    pub(crate) fn in_memory<T: Tally + Serialize>(
        name: &str,
        version: u32,
        settings: &impl Serialize,
        run: &Run<T>,
    ) -> Result<Self, FileProblem> {
        let settings = to_json(settings, Role::Settings).map_err(FileProblem::Unsavable)?;
        Self::of_any_size(ModelName { name: name.into(), version }, settings, run.snapshot())
    }

    fn of_any_size<T: Tally + Serialize>(
        model: ModelName,
        settings: Value,
        run: Snapshot<'_, T>,
    ) -> Result<Self, FileProblem> {
        let tally = |tally: &T| to_json(tally, Role::Tally).map_err(FileProblem::Unsavable);
        let node =
            |node: &Node<T>| Ok(StoredNode { first: node.first, chunks: node.chunks, tally: tally(&node.tally)? });
        let milestone =
            |kept: &Milestone<T>| tally(&kept.tally).map(|tally| StoredMilestone { trials: kept.trials, tally });
        let plan = run.plan;
        let precision = run.plan.precision.as_ref();
        Ok(Self {
            model,
            settings,
            seed: plan.seed.to_string(),
            target: Target {
                trials: plan.trials,
                precision: precision.map(|precision| match precision.half_width {
                    HalfWidth::Absolute(target) => StoredPrecision::Absolute(target),
                    HalfWidth::Relative(share) => StoredPrecision::Relative(share),
                }),
                confidence: plan.confidence.level(),
                shard: plan.shard.map(|shard| [shard.index, shard.count]),
                min_trials: precision.map(|precision| precision.min_trials).filter(|&trials| trials > 0),
                precision_on: precision.and_then(|precision| precision.name.clone()),
                sampling: plan.sampling,
            },
            chunk_sizes: [plan.sizes.first, plan.sizes.longest],
            status: run.status.to_string(),
            seconds: run.elapsed.as_secs_f64(),
            empty: tally(run.empty)?,
            nodes: run.nodes.iter().map(node).collect::<Result<_, FileProblem>>()?,
            milestone: run.milestone.map(milestone).transpose()?,
            checksum: String::new(),
        })
    }

    /// The file's text, and its checksum.
    pub(super) fn into_text(mut self) -> Result<(String, String), FileProblem> {
        let unsavable = |cause: serde_json::Error| FileProblem::Unsavable(cause.to_string());
        // The tallies are moved, not copied, as they may be large.
        let tallies: Vec<Value> = self.nodes.iter_mut().map(|node| node.tally.take()).collect();
        let mut json = serde_json::to_value(&self).map_err(unsavable)?;
        for (index, tally) in tallies.into_iter().enumerate() {
            json["nodes"][index]["tally"] = tally;
        }
        (json["format"], json["version"], json["streams"]) = (FORMAT.into(), VERSION.into(), STREAM_VERSION.into());
        if depth(&json) > MAX_DEPTH {
            return Err(FileProblem::Unsavable("it is nested too deeply to be read back".into()));
        }
        normalise_numbers(&mut json);
        let checksum = checksum(&json).map_err(unsavable)?;
        json["checksum"] = checksum.as_str().into();
        // The text may be many megabytes, so it is written in place.
        let mut text = String::from("{");
        for (key, value) in KEYS.iter().filter_map(|key| Some((key, json.get(key)?))) {
            let comma = if text.len() > 1 { "," } else { "" };
            let _ = write!(text, "{comma}\n  \"{key}\": {value}");
        }
        text += "\n}\n";
        if text.len() as u64 > MAX_BYTES { Err(FileProblem::TooLarge) } else { Ok((text, checksum)) }
    }

    /// Reads a file and checks that it is whole.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let read = || {
            let bytes = read_bytes(path, MAX_BYTES)?.ok_or(FileProblem::TooLarge)?;
            let decoded = Decoded::utf8(&bytes).map_err(|cause| FileProblem::Foreign(cause.to_string()))?;
            if decoded.text.contains(FORMAT) {
                decoded.check(|_| false).map_err(damaged)?;
            }
            Self::parse(&decoded.text)
        };
        read().map_err(|problem| problem.at(path))
    }

    fn parse(text: &str) -> Result<Self, FileProblem> {
        let checksum = verify(text)?;
        let mut json: Value = serde_json::from_str(text).map_err(damaged)?;
        normalise_numbers(&mut json);
        Ok(Self { checksum, ..serde_json::from_value(json).map_err(damaged)? })
    }

    /// The run, with the tallies that `typed` makes of the stored ones.
    pub(crate) fn into_run<T: Tally>(self, typed: &dyn Fn(&Cbor) -> Result<T, String>) -> Result<Run<T>, FileProblem> {
        let plan = self.plan()?;
        let status = Status::ALL.into_iter().find(|status| status.to_string() == self.status);
        let status = status.ok_or_else(|| damaged("its status is unknown"))?;
        let elapsed = Duration::try_from_secs_f64(self.seconds).map_err(damaged)?;
        let tally = |json| {
            let tally = from_json(json).and_then(|value| typed(&value));
            tally.map_err(|cause| FileProblem::OtherModel(format!("its tally does not fit: {cause}")))
        };

        let mut parts = Forest::new(plan.whole_chunks());
        let mut free = plan.span();
        for StoredNode { first, chunks, tally: json } in self.nodes {
            let end = first.saturating_add(chunks);
            let in_tree =
                chunks.is_power_of_two() && first % chunks == 0 && (chunks == 1 || end <= plan.whole_chunks());
            if !in_tree || first < free.start || end > free.end {
                return Err(damaged("its nodes do not fit its target"));
            }
            free.start = end;
            parts.insert(Node { first, chunks, tally: tally(json)? });
        }
        if status == Status::Complete && parts.first_gap(plan.span()).is_some() {
            return Err(damaged("it is marked complete, but lacks trials"));
        }
        let unbroken = plan.trials_in(0..parts.unbroken_from(0).last().map_or(0, Node::end));
        let milestone = match self.milestone {
            Some(StoredMilestone { trials, .. })
                if trials > unbroken || plan.milestone_from(trials) != Some(trials) =>
            {
                return Err(damaged("its milestone does not fit its nodes"));
            }
            Some(StoredMilestone { trials, tally: json }) => Some(Milestone { trials, tally: tally(json)? }),
            None => None,
        };
        Ok(Run::new(plan, parts, tally(self.empty)?, status, elapsed).with_milestone(milestone))
    }

    fn plan(&self) -> Result<RunPlan, FileProblem> {
        let Target { trials, ref precision, confidence, shard, min_trials, ref precision_on, sampling } = self.target;
        let sizes = ChunkSizes::new(self.chunk_sizes[0], self.chunk_sizes[1]);
        if [sizes.first, sizes.longest] != self.chunk_sizes {
            return Err(damaged("its chunk sizes are impossible"));
        }
        let half_width = precision.as_ref().map(|precision| match *precision {
            StoredPrecision::Absolute(target) => HalfWidth::Absolute(target),
            StoredPrecision::Relative(share) => HalfWidth::Relative(share),
        });
        let plan = RunPlan {
            seed: self.seed.parse().map_err(|_| damaged("its seed is not a number"))?,
            sizes,
            sampling,
            trials,
            precision: half_width
                .map(|half_width| Precision::new(half_width, precision_on.clone(), min_trials.unwrap_or(0))),
            confidence: Confidence::new(confidence).map_err(damaged)?,
            shard: shard.map(|[index, count]| Shard { index, count }),
        };
        plan.validated().map_err(damaged)
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(entries) => 1 + entries.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::typed;
    use crate::{Proportion, Simulation};

    /// A run of 1,025 trials, so 768 whole chunks and a short one, whose file has other nodes.
    fn with_nodes(nodes: &[(u64, u64)], shard: Option<[u64; 2]>, status: Status) -> Result<u64, String> {
        let run = Simulation::from_fn(|_| true).seed(1).trials(1_025).run().unwrap();
        let mut document =
            Document::new(ModelName { name: "test".into(), version: 1 }, Value::Null, run.snapshot()).unwrap();
        let tally = document.empty.clone();
        document.nodes =
            nodes.iter().map(|&(first, chunks)| StoredNode { first, chunks, tally: tally.clone() }).collect();
        (document.target.shard, document.status) = (shard, status.to_string());
        match Document::parse(&document.into_text().unwrap().0).unwrap().into_run::<Proportion>(&typed) {
            Ok(run) => Ok(run.trials()),
            Err(FileProblem::Damaged(cause)) => Err(cause),
            Err(other) => panic!("{other}"),
        }
    }

    #[test]
    fn nodes_outside_the_merge_tree_are_refused() {
        assert_eq!(with_nodes(&[(0, 4), (6, 2), (768, 1)], None, Status::Partial), Ok(7));
        let faults: [(&str, &[(u64, u64)]); 9] = [
            ("no chunks", &[(0, 0)]),
            ("not a power of two", &[(0, 3)]),
            ("not aligned", &[(2, 4)]),
            ("overlapping", &[(0, 4), (2, 2)]),
            ("repeated", &[(0, 1), (0, 1)]),
            ("out of order", &[(4, 4), (0, 4)]),
            ("past the end", &[(769, 1)]),
            ("joined to the short chunk", &[(768, 2)]),
            ("overflowing", &[(1 << 63, 1 << 63)]),
        ];
        for (fault, nodes) in faults {
            assert_eq!(
                with_nodes(nodes, None, Status::Partial).unwrap_err(),
                "its nodes do not fit its target",
                "{fault}"
            );
        }
    }

    #[test]
    fn a_shard_holds_only_its_own_chunks() {
        assert_eq!(with_nodes(&[(0, 512)], Some([0, 2]), Status::Partial), Ok(512));
        assert_eq!(with_nodes(&[(512, 256)], Some([1, 2]), Status::Partial), Ok(512));
        for (node, index) in [((512, 1), 0), ((511, 1), 1)] {
            let outcome = with_nodes(&[node], Some([index, 2]), Status::Partial);
            assert_eq!(outcome.unwrap_err(), "its nodes do not fit its target");
        }
    }

    #[test]
    fn a_complete_run_has_no_gap() {
        assert_eq!(with_nodes(&[(0, 512), (512, 256), (768, 1)], None, Status::Complete), Ok(1_025));
        for nodes in [[(0, 512), (512, 256)], [(0, 512), (768, 1)]] {
            assert_eq!(
                with_nodes(&nodes, None, Status::Complete).unwrap_err(),
                "it is marked complete, but lacks trials"
            );
        }
    }
}
