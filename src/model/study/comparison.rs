//! A sweep or a comparison: several programs, called rows, on the same random numbers.

use super::extremes::{Extremes, FindingExtremes};
use super::pair::{LabelPairs, Pair, Pairing, pair_points};
use crate::engine::Abridge;
use crate::model::columns::{Column, Columns, Kind, Kinds, Role};
use crate::model::outputs::pairwise::{ByPoint, Pairwise, batches, merge_each, merge_growing};
use crate::model::outputs::recorder::Recorder;
use crate::model::outputs::replicates::{Parts, Value};
use crate::model::outputs::{
    CHUNK_SIZES, Failed, OutputKind, OutputValue, Outputs, ProgramModel, Summary, packed, trials_of,
};
use crate::model::runner::Halt;
use crate::random::Sampling;
use crate::{Chunk, ChunkSizes, Confidence, Error, Estimate, Model, Proportion, Tally};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

/// Plays each trial once for every row.
#[derive(Clone, Debug)]
pub struct Comparison {
    rows: Vec<ProgramModel>,
    /// Where each row's outputs start in the tally, and last the number of all.
    starts: Vec<usize>,
    /// For each output, the one of the first row that it is compared with.
    partners: Vec<Option<usize>>,
    roles: Vec<Role>,
    keeps_quantiles: bool,
}

/// The tally of a [`Comparison`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    outputs: Outputs,
    /// One for each output.
    #[serde(with = "packed")]
    pairs: Vec<Pair>,
    /// For the outputs that gave labels.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    label_pairs: BTreeMap<usize, LabelPairs>,
    /// Under Sobol sampling, one for each output. Empty if some of the trials were saved without them.
    #[serde(default, with = "packed", skip_serializing_if = "Vec::is_empty")]
    extremes: Vec<Extremes>,
    /// For the series that have a partner.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    point_pairs: BTreeMap<usize, PointPairs>,
}

/// One for each point that either of two series has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct PointPairs(#[serde(with = "packed")] Vec<Pair>);

/// The estimates for one output of one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// As a plain run gives them. Unless quantiles were kept, numbers lack those, their outcomes and their shape.
    pub summary: Summary,
    /// This row's probability or mean less the first row's, with a paired interval.
    pub difference: Option<Estimate>,
    /// The same for each label that this row or the first gave, in alphabetical order.
    pub label_differences: Vec<(String, Estimate)>,
    /// The same for the points of a series, as far as both rows reach.
    pub point_differences: Vec<Option<Estimate>>,
}

impl Compared {
    /// The outputs of all rows.
    pub fn outputs(&self) -> &Outputs {
        &self.outputs
    }
}

impl Comparison {
    /// There must be at least one row, and all take the sampling of the first. Quantiles take up to a megabyte
    /// for each output of each row.
    pub fn new(rows: Vec<ProgramModel>, keeps_quantiles: bool) -> Self {
        let first = rows[0].program().outputs();
        let mut starts = vec![0, first.len()];
        let mut partners = vec![None; first.len()];
        for names in rows[1..].iter().map(|row| row.program().outputs()) {
            // Lone outputs are compared whatever they are called.
            let are_lone = names.len() == 1 && first.len() == 1;
            partners.extend(names.iter().map(|name| first.iter().position(|other| other == name || are_lone)));
            starts.push(partners.len());
        }
        let roles: Vec<Role> = rows.iter().flat_map(|row| row.program().roles()).copied().collect();
        for (partner, &role) in partners.iter_mut().zip(&roles) {
            *partner = partner.filter(|&partner| (roles[partner] == Role::Series) == (role == Role::Series));
        }
        Self { rows, starts, partners, roles, keeps_quantiles }
    }

    /// What it plays.
    pub fn rows(&self) -> &[ProgramModel] {
        &self.rows
    }

    /// Whether a tally from a file could be that of these trials. Only such a tally may be used.
    pub fn could_give(&self, tally: &Compared, trials: Range<u64>) -> bool {
        let outputs = self.partners.len();
        let pairs = tally.pairs.iter().chain(tally.point_pairs.values().flat_map(|pairs| &pairs.0));
        tally.outputs.is_possible(&self.roles, trials.clone(), self.keeps_quantiles, self.sampling())
            && tally.pairs.len() == outputs
            && [0, outputs].contains(&tally.extremes.len())
            && pairs.into_iter().all(|pair| pair.is_possible(trials.end - trials.start))
    }

    /// For each row, the estimates for each of its outputs.
    ///
    /// # Errors
    /// As for [`ProgramModel::summaries`].
    pub fn summaries(
        &self,
        tally: &Compared,
        confidence: Confidence,
        percents: &[f64],
    ) -> Result<Vec<Vec<Row>>, Error> {
        let mut rows: Vec<Vec<Row>> = Vec::with_capacity(self.rows.len());
        for row in 0..self.rows.len() {
            let summary = |(output, name)| {
                let summary = tally.outputs.summary((output, self.roles[output]), name, confidence, percents);
                let summary = summary.map_err(|cause| Failed::of_run(*cause, Some(row)))?;
                let partner = self.partners[output].map(|partner| (partner, &rows[0][partner].summary));
                Ok(tally.compare((output, summary), partner, confidence))
            };
            let mut outputs: Vec<Row> = self.outputs_of(row).map(summary).collect::<Result<_, Error>>()?;
            outputs.shrink_to_fit();
            rows.push(outputs);
        }
        Ok(rows)
    }

    /// Each one's place in the tally, and its name.
    fn outputs_of(&self, row: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
        (self.starts[row]..).zip(self.rows[row].program().outputs().iter().map(String::as_str))
    }
}

impl Compared {
    fn compare(
        &self,
        (output, summary): (usize, Summary),
        first: Option<(usize, &Summary)>,
        confidence: Confidence,
    ) -> Row {
        let mut difference = None;
        let (mut label_differences, mut point_differences) = (Vec::new(), Vec::new());
        match first {
            Some((partner, first)) if first.estimate.is_some() && summary.estimate.is_some() => {
                let range = self.extremes.get(output).and_then(|extremes| extremes.range());
                let rows = [(&self.outputs, partner, first), (&self.outputs, output, &summary)];
                difference = difference_between(rows, &self.pairs[output], range, confidence);
            }
            Some((partner, first)) if let Some(PointPairs(pairs)) = self.point_pairs.get(&output) => {
                for (index, (pair, (before, after))) in
                    pairs.iter().zip(first.points.iter().zip(&summary.points)).enumerate()
                {
                    let series = &self.outputs.series;
                    let rows = [(&series[&partner], index, before), (&series[&output], index, after)];
                    point_differences.push(difference_between(rows, pair, None, confidence));
                }
            }
            Some((partner, first)) if first.kind == OutputKind::Label && summary.kind == OutputKind::Label => {
                let pairs = self.label_pairs.get(&output).cloned().unwrap_or_default();
                for (label, hits) in label_counts([first, &summary]) {
                    let rows = [(hits[0], first.count), (hits[1], summary.count)];
                    let plain = pairs.estimate(label, rows, confidence);
                    let rows = [(partner, rows[0]), (output, rows[1])].map(|(output, (hits, all))| {
                        let parts = self.outputs.shares(output, &Value::Label(label.into()))?;
                        let plain = Proportion::from_counts(hits, all.saturating_sub(hits)).estimate(confidence);
                        Some((plain.over_replicates(&parts, confidence), parts))
                    });
                    label_differences.push((label.to_owned(), refined(plain, rows, None, confidence)));
                }
            }
            _ => {}
        }
        Row { summary, difference, label_differences, point_differences }
    }
}

/// The second probability or mean less the first. Each comes with its tally and its place there.
fn difference_between(
    rows: [(&Outputs, usize, &Summary); 2],
    pair: &Pair,
    range: Option<f64>,
    confidence: Confidence,
) -> Option<Estimate> {
    let estimates = [rows[0].2.estimate?, rows[1].2.estimate?];
    let moments = rows.map(|(tally, place, _)| tally.totals[place].as_numbers().numbers);
    let is_chance = rows.iter().all(|(.., summary)| summary.kind == OutputKind::Chance);
    let plain = pair.estimate(moments, is_chance, confidence);
    // Where a row's own spread is not known, nor is that of the difference.
    let are_known = estimates.iter().all(|estimate| estimate.interval().is_some());
    let plain = if are_known { plain } else { Estimate::new(plain.value(), None) };
    // A chance may yet differ by a whole hit, and a lone value counts in full.
    let range = range.filter(|_| !is_chance && !pair.has_lone_values());
    Some(refined(plain, rows.map(|(tally, place, it)| it.estimate.zip(tally.means(place))), range, confidence))
}

/// A difference with its interval from the replicates, if both rows have them.
fn refined(
    plain: Estimate,
    rows: [Option<(Estimate, Parts)>; 2],
    range: Option<f64>,
    confidence: Confidence,
) -> Estimate {
    let [Some(first), Some(this)] = rows else { return plain };
    plain.difference_over_replicates([first, this], range, confidence)
}

/// Every label of either row, with its count in each.
fn label_counts(rows: [&Summary; 2]) -> BTreeMap<&str, [u64; 2]> {
    let mut counts = BTreeMap::<_, [u64; 2]>::new();
    for (row, summary) in rows.into_iter().enumerate() {
        for outcome in summary.outcomes.iter().flatten() {
            if let OutputValue::Label(label) = &outcome.value {
                counts.entry(label.as_str()).or_default()[row] = outcome.count;
            }
        }
    }
    counts
}

fn has_labels(column: &Column) -> bool {
    match &column.kinds {
        Kinds::All(kind) => *kind == Kind::Label,
        Kinds::Each(kinds) => kinds.contains(&Kind::Label),
    }
}

impl Abridge for Compared {}

impl Tally for Compared {
    fn merge(&mut self, later: &Self) {
        if self.outputs.trials == 0 {
            self.extremes.clone_from(&later.extremes);
        } else if later.outputs.trials > 0 {
            self.extremes.truncate(later.extremes.len());
            merge_each(&mut self.extremes, &later.extremes);
        }
        self.outputs.merge(&later.outputs);
        merge_each(&mut self.pairs, &later.pairs);
        for (&output, pairs) in &later.label_pairs {
            self.label_pairs.entry(output).or_default().merge(pairs);
        }
        for (&output, pairs) in &later.point_pairs {
            merge_growing(&mut self.point_pairs.entry(output).or_default().0, &pairs.0);
        }
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.outputs.estimates(confidence)
    }
}

impl Model for Comparison {
    type Tally = Compared;

    fn empty_tally(&self) -> Compared {
        let outputs = self.partners.len();
        Compared {
            outputs: Outputs::new(outputs),
            pairs: vec![Pair::default(); outputs],
            label_pairs: BTreeMap::new(),
            extremes: Vec::new(),
            point_pairs: BTreeMap::new(),
        }
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Compared) {
        let level = self.rows[0].level;
        let mut recorder = Recorder::new(&mut tally.outputs, self.keeps_quantiles, level, self.sampling());
        let mut pairs = Pairwise::new(std::mem::take(&mut tally.pairs).len());
        let mut first = Columns::default();
        let mut later = Columns::default();
        let mut differences = Vec::new();
        let mut draws = BTreeMap::new();
        let mut point_pairs = BTreeMap::new();
        if self.sampling() == Sampling::Sobol {
            tally.extremes = vec![Extremes::NONE; self.partners.len()];
        }
        for batch in batches(trials_of(chunk)) {
            let mut trials = batch.clone();
            for (row, model) in self.rows.iter().enumerate() {
                if chunk.should_stop() || trials.is_empty() {
                    return;
                }
                let draws = draws.entry(model.program().sites().len());
                let draws =
                    draws.or_insert_with_key(|&sites| self.rows[0].source.for_seed(chunk.address().seed, sites));
                let columns = if row == 0 { &mut first } else { &mut later };
                if let Err(halt) =
                    model.program().runner(level).run(draws, trials.clone(), columns, &|| chunk.should_stop())
                {
                    // Later rows are played only to see whether one fails in an earlier trial.
                    trials.end = if let Halt::Failed { trial, .. } = halt { trial } else { trials.start };
                    Failed::report(halt, Some(row), chunk);
                }
                if trials != batch {
                    continue;
                }
                let columns = if row == 0 { &first } else { &later };
                recorder.record((self.starts[row], model.program().roles()), batch.start, columns);
                for (index, (output, this)) in (self.starts[row]..).zip(&columns.columns).enumerate() {
                    let Some(partner) = self.partners[output] else {
                        pairs.push(Pair::default());
                        continue;
                    };
                    if self.roles[output] == Role::Series {
                        let series = [&first.points[partner][..], &columns.points[index]];
                        let paired = pair_points(series, &mut differences, &mut recorder.scratch, level);
                        point_pairs.entry(output).or_insert_with(|| Pairwise::new(1)).push(ByPoint(paired));
                        pairs.push(Pair::default());
                    } else if has_labels(this) || has_labels(&first.columns[partner]) {
                        tally.label_pairs.entry(output).or_default().record([(&first, partner), (columns, index)]);
                        pairs.push(Pair::default());
                    } else {
                        let first = &first.columns[partner];
                        let scratch = &mut recorder.scratch;
                        pairs.push(level.run(Pairing { first, this, differences: &mut differences, scratch }));
                        if let Some(extremes) = tally.extremes.get_mut(output) {
                            extremes.merge(&level.run(FindingExtremes { first, this, differences: &mut differences }));
                        }
                    }
                }
            }
            if trials != batch {
                return;
            }
        }
        recorder.finish(chunk.trials());
        tally.pairs = pairs.finish();
        for (output, pairs) in point_pairs {
            let lengths = self.partners[output].into_iter().chain([output]).map(|it| tally.outputs.points_of(it));
            tally.point_pairs.insert(output, PointPairs(pairs.finish_points(lengths.max().unwrap_or(0))));
        }
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        CHUNK_SIZES
    }

    fn sampling(&self) -> Sampling {
        self.rows[0].sampling()
    }

    fn estimates_named(&self, tally: &Compared, name: &str, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        let names = (0..self.rows.len()).flat_map(|row| self.outputs_of(row)).map(|(_, name)| name);
        tally.outputs.estimates_among(names, name, confidence)
    }

    fn joins_chunks(&self) -> bool {
        self.rows[0].joins_chunks()
    }

    fn is_checked(&self) -> bool {
        true
    }

    fn check(&self, tally: &Compared) -> Result<(), Error> {
        (0..self.rows.len()).try_for_each(|row| {
            let checked = tally.outputs.check_all(self.starts[row], self.rows[row].program().outputs());
            checked.map_err(|cause| Failed::of_run(*cause, Some(row)))
        })
    }
}
