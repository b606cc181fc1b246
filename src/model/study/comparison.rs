//! A sweep or a comparison: several programs, called rows, on the same random numbers.

use super::extremes::{Extremes, FindingExtremes};
use super::pair::{LabelPairs, Pair, Pairing};
use crate::engine::Abridge;
use crate::model::columns::{Column, Columns, Kind, Kinds};
use crate::model::outputs::pairwise::{Pairwise, batches, merge_each};
use crate::model::outputs::replicates::{Parts, Value};
use crate::model::outputs::tally::Recorder;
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
}

/// The estimates for one output of one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// As a plain run gives them. Unless quantiles were kept, numbers lack those, their outcomes and their shape.
    pub summary: Summary,
    /// This row's probability or mean less the first row's, with a paired interval.
    pub difference: Option<Estimate>,
    /// The same for each label that this row or the first gave, in alphabetical order.
    pub label_differences: Vec<(String, Estimate)>,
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
        Self { rows, starts, partners, keeps_quantiles }
    }

    /// What it plays.
    pub fn rows(&self) -> &[ProgramModel] {
        &self.rows
    }

    /// Whether a tally from a file could be that of these trials. Only such a tally may be used.
    pub fn could_give(&self, tally: &Compared, trials: Range<u64>) -> bool {
        let outputs = self.partners.len();
        let trials = trials.end - trials.start;
        tally.outputs.is_possible(outputs, trials, self.keeps_quantiles, self.sampling())
            && tally.pairs.len() == outputs
            && [0, outputs].contains(&tally.extremes.len())
            && tally.pairs.iter().all(|pair| pair.is_possible(trials))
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
                let summary = tally.outputs.summary(output, name, confidence, percents);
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
        let mut label_differences = Vec::new();
        match first {
            Some((partner, first)) if first.estimate.is_some() && summary.estimate.is_some() => {
                let moments = [partner, output].map(|output| self.outputs.totals[output].as_numbers().numbers);
                let is_chance = first.kind == OutputKind::Chance && summary.kind == OutputKind::Chance;
                let plain = self.pairs[output].estimate(moments, is_chance, confidence);
                // Where a row's own spread is not known, nor is that of the difference.
                let are_known = [first, &summary].iter().all(|row| row.estimate.and_then(|it| it.interval()).is_some());
                let plain = if are_known { plain } else { Estimate::new(plain.value(), None) };
                let rows = [(first.estimate, partner), (summary.estimate, output)];
                let rows = rows.map(|(estimate, output)| estimate.zip(self.outputs.means(output)));
                let range = self.extremes.get(output).and_then(|extremes| extremes.range());
                // A chance may yet differ by a whole hit, and a lone value counts in full.
                let range = range.filter(|_| !is_chance && !self.pairs[output].has_lone_values());
                difference = Some(refined(plain, rows, range, confidence));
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
        Row { summary, difference, label_differences }
    }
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
                recorder.record(self.starts[row], batch.start, columns);
                for (index, (output, this)) in (self.starts[row]..).zip(&columns.columns).enumerate() {
                    let Some(partner) = self.partners[output] else {
                        pairs.push(Pair::default());
                        continue;
                    };
                    if has_labels(this) || has_labels(&first.columns[partner]) {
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
            let checked = self.outputs_of(row).try_for_each(|(output, name)| tally.outputs.check(output, name));
            checked.map_err(|cause| Failed::of_run(*cause, Some(row)))
        })
    }
}
