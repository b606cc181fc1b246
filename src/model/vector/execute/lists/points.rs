//! Writes a list as the points of a series. Row j of the list is a part of the column of point j.

use super::Lists;
use super::item::Item;
use super::rows::{Row, Rows};
use crate::model::vector::execute::interpreter::scatter;
use crate::model::vector::execute::registers::{Group, Registers, Source, end_group, lanes};
use crate::model::vector::ir::{ListId, Type, from_tagged, is_box};
use crate::model::vector::tape::{GROUP, Place};
use crate::model::{Columns, Kind, Kinds};
use crate::simd::{Kernel, Level, Simd};
use std::ops::Range;

/// It leaves any number past the end of a lane's list, for [`finish_points`] to clear.
pub struct PointsOp<'a> {
    pub registers: Registers<'a>,
    pub list: (ListId, Type),
    pub mask: Place,
    pub failed: Place,
    /// Each lane's trial, unless they are in order.
    pub trials: Option<Place>,
    pub columns: &'a mut Columns,
    pub output: usize,
    pub places: Range<usize>,
}

impl Kernel for (&mut Lists, PointsOp<'_>) {
    /// `None` if there are too many points.
    type Output = Option<()>;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Option<()> {
        let (lists, op @ PointsOp { list: (list, item_type), .. }) = self;
        match item_type.has_64_bits() {
            // The two zeros are one outcome.
            true => op.write(lists.of_floats[list as usize].groups(), |item| if item == 0.0 { 0.0 } else { item }),
            false => op.write(lists.of_ints[list as usize].groups(), from_tagged),
        }
    }
}

impl PointsOp<'_> {
    #[inline(always)]
    fn write<T: Item>(self, groups: &[Rows<T>], to_float: impl Fn(T) -> f64) -> Option<()> {
        let (active, failed) = (self.registers.input::<i32>(self.mask), self.registers.input::<i32>(self.failed));
        for (group, items) in groups.iter().enumerate().take(self.registers.groups) {
            let (active, failed) = (active.group(group), failed.group(group));
            let lengths: Group<i32> = lanes!(|lane| items.lengths[lane] & active[lane] & !failed[lane]);
            let longest = lengths.into_iter().fold(0, i32::max) as usize;
            let points = self.columns.points_up_to(self.output, longest)?;
            let trials = self.trials.map(|trials| self.registers.input::<i32>(trials).group(group));
            for (Row(row), point) in items.rows.iter().zip(points).take(longest) {
                let out = &mut point.values[self.places.clone()];
                match (trials, out[group * GROUP..].first_chunk_mut::<GROUP>()) {
                    (None, Some(out)) => *out = lanes!(|lane| to_float(row[lane])),
                    _ => scatter(*row, trials.unwrap_or(lanes!(|lane| (group * GROUP + lane) as i32)), out, &to_float),
                }
                end_group();
            }
        }
        Some(())
    }
}

/// Gives a series' points their kinds, once its lengths are known. Its numbers are of this kind, and a box is `None`.
/// It hands back the trials with a number that is not finite.
pub fn finish_points(columns: &mut Columns, (output, kind): (usize, Kind), level: Level, handed_back: &mut Vec<usize>) {
    let own = &columns.columns[output];
    let length = |(trial, &length): (usize, &f64)| if own.kind(trial) == Kind::Number { length as usize } else { 0 };
    let lengths: Vec<usize> = own.values.iter().enumerate().map(length).collect();
    let shortest = lengths.iter().copied().min().unwrap_or(0);
    for (index, point) in columns.points[output].iter_mut().enumerate() {
        if index < shortest && level.run(AreFinite(&point.values)) {
            point.kinds = Kinds::All(kind);
            continue;
        }
        let kind_of = |(trial, (value, &length)): (usize, (&mut f64, &usize))| {
            if index < length && value.is_finite() {
                return kind;
            }
            if index < length && !is_box(*value) {
                handed_back.push(trial);
            }
            *value = 0.0;
            Kind::Missing
        };
        point.kinds = Kinds::Each(point.values.iter_mut().zip(&lengths).enumerate().map(kind_of).collect());
    }
}

struct AreFinite<'a>(&'a [f64]);

impl Kernel for AreFinite<'_> {
    type Output = bool;

    /// It compares bits, since only a loop over integers vectorises well.
    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> bool {
        let mut greatest = 0;
        for value in self.0 {
            greatest = greatest.max(value.to_bits() as i64 & i64::MAX);
        }
        greatest < f64::INFINITY.to_bits() as i64
    }
}
