//! What a batch of trials returned: a column for each output.

use std::sync::Arc;

/// The most trials in one batch.
pub const BATCH: usize = 1_024;
/// The most points in all of a model's series.
pub const MAX_POINTS: usize = 4_096;

/// How an output is tallied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// With percentiles in full.
    Main,
    /// One of many, whose percentiles take less room.
    Minor,
    /// A list in each trial. Its own column has the length.
    Series,
}

/// The outputs of a batch of trials.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// One for each output.
    pub columns: Vec<Column>,
    /// For each output, a column for each of its points. Those past the longest series may be there, without values.
    pub points: Vec<Vec<Column>>,
    /// The texts that the columns refer to, in no particular order.
    pub labels: Vec<Arc<str>>,
    /// The points of all outputs.
    point_count: usize,
    /// The room of earlier batches' points.
    spare: Vec<Vec<f64>>,
}

/// One output of a batch of trials.
#[derive(Clone, Debug)]
pub struct Column {
    /// A finite number for each trial. A boolean is 0 or 1, a label is its index in the labels, and `None` is 0.
    pub values: Vec<f64>,
    /// What the values stand for.
    pub kinds: Kinds,
}

/// The kind of each value of a column. No result may depend on which form is used.
#[derive(Clone, Debug)]
pub enum Kinds {
    /// The same for every trial.
    All(Kind),
    /// One for each trial. They may be equal.
    Each(Vec<Kind>),
}

/// What a trial gave for an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `None`, which leaves the trial out of the output.
    Missing,
    /// `True` or `False`.
    Bool,
    /// An `int` or a `float`.
    Number,
    /// A `str`.
    Label,
}

impl Columns {
    /// Makes room for a batch, with every value missing.
    pub(super) fn reset(&mut self, outputs: usize, trials: usize) {
        self.labels.clear();
        self.columns.resize_with(outputs, || Column { values: Vec::new(), kinds: Kinds::All(Kind::Missing) });
        for column in &mut self.columns {
            column.values.resize(trials, 0.0);
            column.kinds = Kinds::All(Kind::Missing);
        }
        self.points.resize_with(outputs, Vec::new);
        if std::mem::take(&mut self.point_count) > 0 {
            self.spare.extend(self.points.iter_mut().flat_map(|points| points.drain(..)).map(|point| point.values));
        }
    }

    /// An output's points, of which there are now at least `length`. Gives `None` if that would make too many.
    #[inline]
    pub(super) fn points_up_to(&mut self, output: usize, length: usize) -> Option<&mut [Column]> {
        let points = &mut self.points[output];
        while points.len() < length {
            self.point_count = Some(self.point_count + 1).filter(|&count| count <= MAX_POINTS)?;
            let mut values = self.spare.pop().unwrap_or_default();
            values.clear();
            values.resize(self.columns[output].values.len(), 0.0);
            points.push(Column { values, kinds: Kinds::All(Kind::Missing) });
        }
        Some(points)
    }

    /// Sets the length of a trial's series, or leaves the trial out, and clears its later points.
    pub(super) fn end_series(&mut self, output: usize, trial: usize, length: Option<usize>) {
        let (kind, length) = length.map_or((Kind::Missing, 0), |length| (Kind::Number, length));
        self.columns[output].set(trial, kind, length as f64);
        self.points[output].iter_mut().skip(length).for_each(|point| point.set(trial, Kind::Missing, 0.0));
    }

    /// Marks the points whose values are all of one kind, as those are quicker to tally.
    pub(super) fn unify_kinds(&mut self) {
        for point in self.points.iter_mut().flatten() {
            if let Kinds::Each(kinds) = &point.kinds
                && kinds.iter().fold(true, |are_equal, &kind| are_equal & (kind == kinds[0]))
            {
                point.kinds = Kinds::All(kinds[0]);
            }
        }
    }
}

impl Column {
    /// The kind of one trial's value.
    pub fn kind(&self, trial: usize) -> Kind {
        match &self.kinds {
            Kinds::All(kind) => *kind,
            Kinds::Each(kinds) => kinds[trial],
        }
    }

    #[inline]
    pub(super) fn set(&mut self, trial: usize, kind: Kind, value: f64) {
        self.values[trial] = value;
        match &mut self.kinds {
            Kinds::All(all) if *all == kind => {}
            Kinds::All(all) => {
                let mut kinds = vec![*all; self.values.len()];
                kinds[trial] = kind;
                self.kinds = Kinds::Each(kinds);
            }
            Kinds::Each(kinds) => kinds[trial] = kind,
        }
    }
}
