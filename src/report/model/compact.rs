//! A table with one row for each of many outputs.

use super::text::Detail;
use super::{figures, wording};
use crate::mention::STATS;
use crate::model::{OutputKind, Summary};
use crate::report::escape::shortened;
use crate::report::numbers::grouped;

pub fn lines(outputs: &[&Summary], detail: Detail) -> Vec<String> {
    let shown: Vec<Summary> = outputs.iter().copied().map(in_one_row).collect();
    let has_counts = shown.iter().any(|output| output.left_out > 0);
    let front = |name: String, count: String| [name].into_iter().chain(has_counts.then_some(count)).collect();
    let mut fronts = vec![front("Output".into(), "Trials".into())];
    fronts
        .extend(shown.iter().map(|output| front(shortened(&output.name, wording::WIDEST_NAME), grouped(output.count))));
    let mut lines = figures::table(&fronts, &shown.iter().map(Some).collect::<Vec<_>>(), 1, None, detail);
    lines.push(String::new());
    lines.extend(shown.iter().any(figures::is_rough).then(|| figures::ROUGH.into()));
    for (kind, note) in
        [(OutputKind::Series, "A series shows one point."), (OutputKind::Label, "A label shows its likeliest value.")]
    {
        lines.extend(outputs.iter().any(|output| output.kind == kind).then(|| note.into()));
    }
    lines.push(format!("{} shows each output in full.", STATS.spelt(detail.style.spelling)));
    lines
}

/// The number or the chance that stands for an output.
fn in_one_row(output: &Summary) -> Summary {
    let bare = |output: &Summary| Summary {
        name: output.name.clone(),
        quantiles: output.quantiles.clone(),
        outcomes: None,
        shape: None,
        points: Vec::new(),
        ..*output
    };
    let likeliest = wording::likeliest_first(output.outcomes.as_deref().unwrap_or_default()).first().copied();
    match (wording::last_point(output), likeliest) {
        (Some(index), _) => bare(&output.points[index]),
        (_, Some(label)) if output.kind == OutputKind::Label => Summary {
            name: format!("{} = {}", output.name, wording::value(&label.value)),
            kind: OutputKind::Chance,
            estimate: Some(label.probability),
            ..bare(output)
        },
        _ => bare(output),
    }
}
