//! How an output of one row differs from that of the first row, trial by trial.

use crate::model::columns::{Column, Columns, Kind, Kinds};
use crate::model::outputs::details::ByLabel;
use crate::model::outputs::moments::{Moments, Scratch};
use crate::model::outputs::packed::Words;
use crate::simd::{Kernel, Level, Simd};
use crate::stats::{Confidence, Estimate, Tally, scale_for};
use serde::{Deserialize, Serialize};

/// The error that rounding may leave in a value, as a share of its size.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// The tally for booleans and numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Pair {
    /// The trials in which both rows gave a boolean.
    booleans: u64,
    /// Those of them that went from false to true.
    gains: u64,
    losses: u64,
    /// This row's value less the first's, in the other trials in which both gave one.
    differences: Moments,
    /// The values of the first row, and those of this row, in trials that the other row left out.
    alone: Option<Box<[Moments; 2]>>,
}

impl Pair {
    /// The difference between the means of the two rows, given the moments of all their values.
    pub fn estimate(&self, rows: [Moments; 2], is_chance: bool, confidence: Confidence) -> Estimate {
        let of = Moments::of_equal;
        let ties = self.booleans.saturating_sub(self.gains).saturating_sub(self.losses);
        let both = self.differences.joined(of(1.0, self.gains)).joined(of(-1.0, self.losses)).joined(of(0.0, ties));
        let alone = self.alone.as_deref().copied().unwrap_or_default();
        let value = if self.alone.is_some() { rows[1].mean() - rows[0].mean() } else { both.mean() };

        // The delta method for a difference of two ratios. Without trials left out, only `both` remains.
        let (u, v) = (1.0 / rows[1].count, 1.0 / rows[0].count);
        let size = |row: Moments| row.mean().abs() + row.squares.root() / row.count.sqrt();
        let scale = scale_for(size(rows[0]).max(size(rows[1])));
        let squares = both.squares_from(value, scale)
            + alone[0].squares_from(rows[0].mean(), scale)
            + alone[1].squares_from(rows[1].mean(), scale);
        let row_squares = rows.map(|row| row.squares.scaled(scale));
        let variance = u * v * squares + (u - v) * (u * row_squares[1] - v * row_squares[0]);
        let fewest = rows[0].count.min(rows[1].count);
        let interval = (fewest >= 2.0 && variance.is_finite()).then(|| {
            let t = confidence.student(fewest as u64 - 1);
            // As in Wilson's interval, rows that have seldom or never disagreed may yet do so in z² trials.
            let unseen = if is_chance { (t / fewest) * (t / fewest) } else { 0.0 };
            let reach = t * (variance.max(0.0) * fewest / (fewest - 1.0) + unseen).sqrt() / scale;
            // Rows that differ only by rounding must not seem to differ.
            let size = rows[0].mean().abs() + (row_squares[0] / rows[0].count).sqrt() / scale;
            let varies = reach > 0.0 || both.squares.root() > 0.0;
            let reach = if varies { reach.max(ROUNDING * size) } else { reach };
            let limit = if is_chance { 1.0 } else { f64::INFINITY };
            ((value - reach).max(-limit), (value + reach).min(limit))
        });
        Estimate::new(value, interval)
    }

    /// Whether some trial gave a value in only one of the rows.
    pub fn has_lone_values(&self) -> bool {
        self.alone.is_some()
    }

    pub fn is_possible(&self, trials: u64) -> bool {
        let moments = self.alone.iter().flat_map(|alone| **alone).chain([self.differences]);
        self.booleans <= trials
            && self.gains.saturating_add(self.losses) <= self.booleans
            && moments.into_iter().all(|moments| moments.is_possible(trials))
    }

    fn with_alone(self, alone: [Moments; 2]) -> Self {
        Self { alone: (alone != [Moments::default(); 2]).then(|| Box::new(alone)), ..self }
    }
}

impl Tally for Pair {
    fn merge(&mut self, later: &Self) {
        self.booleans = self.booleans.saturating_add(later.booleans);
        self.gains = self.gains.saturating_add(later.gains);
        self.losses = self.losses.saturating_add(later.losses);
        self.differences.merge(&later.differences);
        if let Some(alone) = &later.alone {
            self.alone.get_or_insert_default().merge(alone);
        }
    }
}

impl Words<12> for Pair {
    fn to_words(&self) -> [u64; 12] {
        let [first, this] = self.alone.as_deref().copied().unwrap_or_default();
        let [differences, first, this] = [self.differences, first, this].map(bytemuck::cast::<_, [u64; 3]>);
        bytemuck::cast([[self.booleans, self.gains, self.losses], differences, first, this])
    }

    fn from_words(words: [u64; 12]) -> Self {
        let [[booleans, gains, losses], differences, first, this]: [[u64; 3]; 4] = bytemuck::cast(words);
        let differences = bytemuck::cast(differences);
        Self { booleans, gains, losses, differences, alone: None }.with_alone([first, this].map(bytemuck::cast))
    }
}

/// Works out the pair for a batch.
pub(super) struct Pairing<'a> {
    pub first: &'a Column,
    pub this: &'a Column,
    pub differences: &'a mut Vec<f64>,
    pub scratch: &'a mut Scratch,
}

impl Kernel for Pairing<'_> {
    type Output = Pair;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Pair {
        let (Self { first, this, differences, scratch }, mut pair) = (self, Pair::default());
        let values = first.values.iter().zip(&this.values);
        if let (Kinds::All(Kind::Bool), Kinds::All(Kind::Bool)) = (&first.kinds, &this.kinds) {
            for (before, after) in values {
                pair.gains += u64::from(after > before);
                pair.losses += u64::from(after < before);
            }
            return Pair { booleans: this.values.len() as u64, ..pair };
        }
        differences.resize(this.values.len(), 0.0);
        for (difference, (before, after)) in differences.iter_mut().zip(values) {
            *difference = after - before;
        }
        if let (Kinds::All(Kind::Number), Kinds::All(Kind::Number)) = (&first.kinds, &this.kinds) {
            return Pair { differences: Moments::of(differences, scratch), ..pair };
        }

        let kinds: Vec<[Kind; 2]> = (0..differences.len()).map(|trial| [first.kind(trial), this.kind(trial)]).collect();
        for (kinds, &difference) in kinds.iter().zip(&*differences) {
            let are_booleans = (kinds[0] == Kind::Bool) & (kinds[1] == Kind::Bool);
            pair.booleans += u64::from(are_booleans);
            pair.gains += u64::from(are_booleans & (difference > 0.0));
            pair.losses += u64::from(are_booleans & (difference < 0.0));
        }
        let counts = |kind| (kind == Kind::Bool) | (kind == Kind::Number);
        let numbers = kinds.iter().map(|&[a, b]| counts(a) & counts(b) & ((a == Kind::Number) | (b == Kind::Number)));
        let first_alone = kinds.iter().map(|&[a, b]| counts(a) & !counts(b));
        let this_alone = kinds.iter().map(|&[a, b]| !counts(a) & counts(b));
        pair.differences = moments_of_any(differences, numbers, scratch);
        pair.with_alone([
            moments_of_any(&first.values, first_alone, scratch),
            moments_of_any(&this.values, this_alone, scratch),
        ])
    }
}

/// The pairs of a batch for each point that either of two series has.
pub(super) fn pair_points(
    series: [&[Column]; 2],
    differences: &mut Vec<f64>,
    scratch: &mut Scratch,
    level: Level,
) -> Vec<Pair> {
    let trials = series.iter().find_map(|points| points.first()).map_or(0, |point| point.values.len());
    let missing = Column { values: vec![0.0; trials], kinds: Kinds::All(Kind::Missing) };
    let pair = |index: usize| {
        let [first, this] = series.map(|points| points.get(index).unwrap_or(&missing));
        level.run(Pairing { first, this, differences, scratch })
    };
    (0..series[0].len().max(series[1].len())).map(pair).collect()
}

#[inline(always)]
fn moments_of_any(values: &[f64], picked: impl Iterator<Item = bool> + Clone, scratch: &mut Scratch) -> Moments {
    if picked.clone().any(|is_picked| is_picked) {
        Moments::of_some(values, picked, scratch)
    } else {
        Moments::default()
    }
}

/// The tally for labels. Each is compared as the chance that a trial gives it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct LabelPairs {
    /// The trials in which both rows gave a label.
    both: u64,
    /// The trials in which both gave this label, those in which the first gave it and this row
    /// gave `None`, and the other way round.
    counts: ByLabel<[u64; 3]>,
}

impl LabelPairs {
    /// Takes a batch: each row's columns, with the number of the output in them.
    pub fn record(&mut self, rows: [(&Columns, usize); 2]) {
        let [first, this] = rows.map(|(columns, output)| &columns.columns[output]);
        let [first_labels, labels] = rows.map(|(columns, _)| &columns.labels);
        let (mut of_first, mut of_this) = (vec![[0; 3]; first_labels.len()], vec![[0; 3]; labels.len()]);
        // Each of this row's labels is compared by its text only until its twin in the first row is known.
        let mut twins = vec![usize::MAX; labels.len()];
        for (trial, (&before, &after)) in first.values.iter().zip(&this.values).enumerate() {
            let (before, after) = (before as usize, after as usize);
            match (first.kind(trial) == Kind::Label, this.kind(trial) == Kind::Label) {
                (true, true) => {
                    self.both += 1;
                    if twins[after] == before || labels[after] == first_labels[before] {
                        twins[after] = before;
                        of_this[after][0] += 1;
                    }
                }
                (true, false) => of_first[before][1] += 1,
                (false, true) => of_this[after][2] += 1,
                (false, false) => {}
            }
        }
        for (label, counts) in first_labels.iter().zip(of_first).chain(labels.iter().zip(of_this)) {
            self.add(label, counts);
        }
    }

    fn add(&mut self, label: &str, more: [u64; 3]) {
        if more != [0; 3] {
            self.counts
                .update(label, |counts| *counts = [0, 1, 2].map(|index| counts[index].saturating_add(more[index])));
        }
    }

    /// The difference in a label's probability, given its hits and all labelled trials in each row.
    pub fn estimate(&self, label: &str, rows: [(u64, u64); 2], confidence: Confidence) -> Estimate {
        let [agreed, first_alone, this_alone] = self.counts.0.get(label).copied().unwrap_or_default();
        let changed = |hits: u64, alone| hits.saturating_sub(alone).saturating_sub(agreed);
        let (losses, gains) = (changed(rows[0].0, first_alone), changed(rows[1].0, this_alone));
        let alone = [(first_alone, rows[0].1), (this_alone, rows[1].1)];
        let pair = Pair { booleans: self.both, gains, losses, ..Pair::default() }
            .with_alone(alone.map(|(hits, all)| Moments::of_counts(hits, all.saturating_sub(self.both))));
        pair.estimate(rows.map(|(hits, all)| Moments::of_counts(hits, all)), true, confidence)
    }
}

impl Tally for LabelPairs {
    fn merge(&mut self, later: &Self) {
        self.both = self.both.saturating_add(later.both);
        later.counts.0.iter().for_each(|(label, &counts)| self.add(label, counts));
    }
}
