//! What a batch of trials returned: a column for each output.

use std::sync::Arc;

/// The most trials in one batch.
pub const BATCH: usize = 1_024;

/// The outputs of a batch of trials.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// One for each output.
    pub columns: Vec<Column>,
    /// The texts that the columns refer to, in no particular order.
    pub labels: Vec<Arc<str>>,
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
