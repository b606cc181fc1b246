//! What every panel of a study's picture has in common.

use super::Measure;
use crate::report::chart::Axis;

/// The heights that a panel's heading and its bottom axis take.
pub(super) const ABOVE: i32 = 48;
pub(super) const BELOW: i32 = 62;

/// An axis that holds every interval and exact answer, and the percentiles if they are drawn, with a little room.
pub(super) fn value_axis(measure: &Measure, with_percentiles: bool) -> Axis {
    let ends = measure.rows().flat_map(|(_, cell)| {
        let value = cell.estimate.value();
        let interval = cell.estimate.interval();
        let (low, high) = interval.unwrap_or((value, value));
        let percentiles = cell.percentiles.iter().filter(move |_| with_percentiles).map(|(it, _)| it.value());
        percentiles.chain([low, high, cell.exact.unwrap_or(value)])
    });
    let (low, high) = ends.fold((f64::MAX, f64::MIN), |(low, high), end| (low.min(end), high.max(end)));
    let room = 0.04 * high - 0.04 * low;
    let (floor, ceiling) = if measure.is_chance { (0.0, 1.0) } else { (f64::MIN, f64::MAX) };
    Axis::linear((low - room).max(floor), (high + room).min(ceiling)).percentages(measure.is_chance)
}
