//! The table of a series.

use super::figures;
use super::text::Detail;
use crate::mention::STATS;
use crate::model::Summary;
use crate::report::RunFacts;
use crate::report::numbers::grouped;

/// A longer series shows only some of its points, unless all are asked for.
const MOST_IN_FULL: usize = 24;
const MOST_STEPS: usize = 12;

pub fn lines(series: &Summary, run: &RunFacts, detail: Detail) -> Vec<String> {
    let all = &series.points;
    if all.is_empty() {
        return Vec::new();
    }
    let is_cut = all.len() > MOST_IN_FULL && !detail.style.stats;
    let indexes = if is_cut { round_indexes(all.len(), MOST_STEPS) } else { (0..all.len()).collect() };
    let has_counts = all.iter().any(|point| point.count != series.count);
    let front = |index: String, count: String| [index].into_iter().chain(has_counts.then_some(count)).collect();
    let mut fronts = vec![front("Index".into(), "Trials".into())];
    fronts.extend(indexes.iter().map(|&index| front(index.to_string(), grouped(all[index].count))));

    let points: Vec<_> = indexes.iter().map(|&index| all.get(index)).collect();
    let level = detail.style.stats.then(|| run.level());
    let mut lines = figures::table(&fronts, &points, 0, level.as_deref(), detail);
    if is_cut {
        lines.push(format!("{}, CSV and JSON give every point.", STATS.spelt(detail.style.spelling)));
    }
    lines.extend(points.iter().flatten().any(|point| figures::is_rough(point)).then(|| figures::ROUGH.into()));
    lines
}

/// The first and the last index, and at most `most` round ones between them.
pub fn round_indexes(length: usize, most: usize) -> Vec<usize> {
    let steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    let step = steps.into_iter().find(|step| step * most >= length.saturating_sub(1)).unwrap_or(1);
    (0..length.saturating_sub(1)).step_by(step).chain(length.checked_sub(1)).collect()
}
