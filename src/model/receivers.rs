//! What becomes of the outputs of a trial on the reference.

use super::diagnostic::Fallible;
use super::plan::too_many_points;
use super::reference::{Machine, Value};
use super::{Columns, Kind, Returned};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// An output's number, and its value.
type Given<'a> = (usize, &'a Value);

pub(super) trait Receiver {
    /// Takes an output that is no series, with its kind and its number.
    fn single(&mut self, _: &mut Machine<'_>, _: Given<'_>, _: (Kind, f64)) -> Fallible {
        Ok(())
    }

    /// Takes an output's point with this index.
    fn point(&mut self, _: (usize, usize), _: Kind, _: f64) -> Fallible {
        Ok(())
    }

    /// Takes a series after its points, with their count unless it is `None`.
    fn series(&mut self, _: &mut Machine<'_>, _: Given<'_>, _: Option<usize>) -> Fallible {
        Ok(())
    }
}

pub(super) struct Unrecorded;

impl Receiver for Unrecorded {}

/// Each output as Python prints it.
pub(super) struct Shown(pub Vec<String>);

impl Receiver for Shown {
    fn single(&mut self, machine: &mut Machine<'_>, given: Given<'_>, _: (Kind, f64)) -> Fallible {
        self.series(machine, given, None)
    }

    fn series(&mut self, machine: &mut Machine<'_>, (output, value): Given<'_>, _: Option<usize>) -> Fallible {
        self.0[output] = value.string().or_else(|_| machine.repr(value))?;
        Ok(())
    }
}

/// Each output as plain data.
pub(super) struct Kept(pub Vec<Returned>);

impl Receiver for Kept {
    fn single(&mut self, machine: &mut Machine<'_>, given: Given<'_>, _: (Kind, f64)) -> Fallible {
        self.series(machine, given, None)
    }

    fn series(&mut self, _: &mut Machine<'_>, (output, value): Given<'_>, _: Option<usize>) -> Fallible {
        self.0[output] = Returned::of(value);
        Ok(())
    }
}

/// Fills in one place of a batch.
pub(super) struct Filling<'a> {
    pub columns: &'a mut Columns,
    /// The index of each of the columns' labels.
    pub labels: FxHashMap<Arc<str>, usize>,
    pub place: usize,
}

impl Receiver for Filling<'_> {
    #[inline]
    fn single(&mut self, _: &mut Machine<'_>, (output, value): Given<'_>, (kind, mut number): (Kind, f64)) -> Fallible {
        let Self { columns, labels, place } = self;
        if let Value::Text(text) = value {
            let text = text.get();
            number = labels.get(&*text.string).copied().unwrap_or_else(|| {
                columns.labels.push(text.string.as_str().into());
                labels.insert(text.string.as_str().into(), columns.labels.len() - 1);
                columns.labels.len() - 1
            }) as f64;
        }
        columns.columns[output].set(*place, kind, number);
        Ok(())
    }

    #[inline]
    fn point(&mut self, (output, index): (usize, usize), kind: Kind, number: f64) -> Fallible {
        self.columns.points_up_to(output, index + 1).ok_or_else(too_many_points)?[index].set(self.place, kind, number);
        Ok(())
    }

    fn series(&mut self, _: &mut Machine<'_>, (output, _): Given<'_>, length: Option<usize>) -> Fallible {
        self.columns.end_series(output, self.place, length);
        Ok(())
    }
}
