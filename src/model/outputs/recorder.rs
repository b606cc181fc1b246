//! Fills in the tally of one chunk, a batch at a time.

use super::moments::Scratch;
use super::pairwise::{ByPoint, Pairwise};
use super::replicates::{Summing, Sums, Value};
use super::sketches::Sketches;
use super::tally::Outputs;
use super::totals::{Totalling, Totals};
use crate::model::columns::{Column, Columns, Kind, Role};
use crate::random::Sampling;
use crate::simd::Level;
use std::collections::BTreeMap;

pub(crate) struct Recorder<'a> {
    tally: &'a mut Outputs,
    outputs: usize,
    totals: Pairwise<Totals>,
    replicates: Option<Pairwise<Sums>>,
    series: BTreeMap<usize, Points>,
    keeps_quantiles: bool,
    level: Level,
    pub scratch: Scratch,
}

/// The same for the points of one series.
struct Points {
    totals: Pairwise<ByPoint<Totals>>,
    replicates: Pairwise<ByPoint<Sums>>,
    sketches: Sketches,
}

impl<'a> Recorder<'a> {
    pub fn new(tally: &'a mut Outputs, keeps_quantiles: bool, level: Level, sampling: Sampling) -> Self {
        // A large sweep cannot spare the room for empty totals as well.
        let outputs = std::mem::take(&mut tally.totals).len();
        let replicates = (sampling == Sampling::Sobol).then(|| Pairwise::new(outputs));
        Self {
            outputs,
            totals: Pairwise::new(outputs),
            replicates,
            series: BTreeMap::new(),
            tally,
            keeps_quantiles,
            level,
            scratch: Scratch::default(),
        }
    }

    /// Takes a batch of the outputs from `first_output` on. Each batch must give all outputs, in order.
    pub fn record(&mut self, (first_output, roles): (usize, &[Role]), first_trial: u64, batch: &Columns) {
        for (place, (column, &role)) in batch.columns.iter().zip(roles).enumerate() {
            let output = first_output + place;
            self.record_output((output, role), (column, first_trial), batch);
            if role == Role::Series {
                self.record_points(output, first_trial, column.values.len(), &batch.points[place]);
            }
        }
    }

    fn record_output(
        &mut self,
        (output, role): (usize, Role),
        batch: (&Column, u64),
        Columns { labels, .. }: &Columns,
    ) {
        let Self { tally, scratch, level, .. } = self;
        let (column, first_trial) = batch;
        let totals = level.run(Totalling { column, scratch });
        let has_numbers = totals.numbers.count > 0.0;
        let keeps_all = has_numbers && self.keeps_quantiles && role == Role::Main;
        if keeps_all {
            tally.all_details(self.outputs)[output].record_numbers(column, scratch, *level);
        } else if self.keeps_quantiles && role == Role::Minor {
            tally.sketches.note_batch(first_trial, column.values.len());
            if has_numbers {
                tally.sketches.record(output, batch, scratch, *level);
            }
        }
        if totals.labels > 0 {
            tally.all_details(self.outputs)[output].record_labels(column, labels, scratch, *level);
        }
        self.totals.push(totals);

        let Some(replicates) = &mut self.replicates else { return };
        replicates.push(level.run(Summing { column, first_trial }));
        if keeps_all {
            let counts = tally.all_details(self.outputs)[output].by_replicate.get_or_insert_default();
            counts.record(batch, Kind::Number, Value::Number);
        }
        if totals.labels > 0 {
            let counts = tally.all_details(self.outputs)[output].by_replicate.get_or_insert_default();
            counts.record(batch, Kind::Label, |index| Value::Label(labels[index as usize].to_string()));
        }
    }

    fn record_points(&mut self, output: usize, first_trial: u64, trials: usize, columns: &[Column]) {
        let Self { scratch, level, .. } = self;
        let new = || Points { totals: Pairwise::new(1), replicates: Pairwise::new(1), sketches: Sketches::default() };
        let points = self.series.entry(output).or_insert_with(new);
        let (mut all_totals, mut sums) = (Vec::with_capacity(columns.len()), Vec::new());
        for (index, column) in columns.iter().enumerate() {
            let totals = level.run(Totalling { column, scratch });
            if self.keeps_quantiles && totals.numbers.count > 0.0 {
                points.sketches.record(index, (column, first_trial), scratch, *level);
            }
            all_totals.push(totals);
            sums.extend(self.replicates.is_some().then(|| level.run(Summing { column, first_trial })));
        }
        if self.keeps_quantiles {
            points.sketches.note_batch(first_trial, trials);
        }
        points.totals.push(ByPoint(all_totals));
        points.replicates.push(ByPoint(sums));
    }

    pub fn finish(self, trials: u64) {
        let (tally, has_replicates) = (self.tally, self.replicates.is_some());
        (tally.trials, tally.totals) = (trials, self.totals.finish());
        tally.replicates = self.replicates.map_or_else(Vec::new, Pairwise::finish);
        for quantiles in tally.details.iter_mut().filter_map(|details| details.quantiles.as_mut()) {
            quantiles.shrink(self.level);
        }
        for (output, Points { totals, replicates, sketches }) in self.series {
            let length = tally.points_of(output);
            let replicates = replicates.finish_points(if has_replicates { length } else { 0 });
            let points =
                Outputs { trials, totals: totals.finish_points(length), replicates, sketches, ..Outputs::new(0) };
            tally.series.insert(output, points);
        }
    }
}
