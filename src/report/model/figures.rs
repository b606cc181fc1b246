//! The figures of outputs or points that get one row each.

use super::text::Detail;
use crate::model::{OutputKind, Summary};
use crate::report::rounding::Rounding;
use crate::report::table;
use unicode_width::UnicodeWidthStr;

/// The percentiles of a row unless the user chose them: the first set that fits the width.
const USUAL: [&[f64]; 2] = [&[5.0, 25.0, 50.0, 75.0, 95.0], &[5.0, 50.0, 95.0]];
pub const ROUGH: &str = "* This interval is rough, as it rests on few trials, few hits or a few extreme values.";

/// The lines of a table whose rows start with `front` and go on with the figures of `outputs`. `front` has a heading too.
pub fn table(
    front: &[Vec<String>],
    outputs: &[Option<&Summary>],
    left: usize,
    level: Option<&str>,
    detail: Detail,
) -> Vec<String> {
    let numbers = outputs.iter().flatten().find_map(|output| output.quantiles.as_ref());
    let all: Vec<f64> = numbers.into_iter().flatten().map(|quantile| quantile.percent).collect();
    let with = |wanted: Option<&[f64]>| {
        let percents: Vec<_> = all.iter().copied().filter(|it| wanted.is_none_or(|usual| usual.contains(it))).collect();
        let figures = cells(outputs, &percents, level);
        let rows: Vec<_> = front.iter().zip(figures).map(|(front, figures)| [&front[..], &figures].concat()).collect();
        table::lines(&rows, left, "  ")
    };
    if detail.has_chosen_percents {
        return with(None);
    }
    let fits = |lines: &Vec<String>| lines.iter().all(|line| line.width() <= detail.width());
    Some(with(Some(USUAL[0]))).filter(fits).unwrap_or_else(|| with(Some(USUAL[1])))
}

/// A heading, and a row for each output. With a `level` it has intervals, and the spread and range of numbers.
fn cells(outputs: &[Option<&Summary>], percents: &[f64], level: Option<&str>) -> Vec<Vec<String>> {
    let estimated = || outputs.iter().flatten().filter(|output| output.estimate.is_some());
    let has = |kind| estimated().any(|output| output.kind == kind);
    let has_spread = level.is_some() && has(OutputKind::Number);
    let mut heading = vec![
        match (has(OutputKind::Chance), has(OutputKind::Number)) {
            (true, true) => "Estimate".into(),
            (true, false) => "Chance".into(),
            (false, _) => "Mean".into(),
        },
        level.map_or("Error".into(), |level| format!("{level} interval")),
        String::new(),
    ];
    heading.extend(["sd", "Lowest"].map(String::from).into_iter().filter(|_| has_spread));
    heading.extend(percents.iter().map(|percent| format!("P{percent}")));
    heading.extend(has_spread.then(|| "Highest".into()));

    let chances = estimated().filter(|output| output.kind == OutputKind::Chance).filter_map(|output| output.estimate);
    let least_chance = Rounding::least_chance(chances.map(|chance| chance.value()));
    let of_kind = |kind| estimated().filter(move |output| output.kind == kind);
    let [of_chances, of_means] =
        [OutputKind::Chance, OutputKind::Number].map(|kind| Rounding::shared(of_kind(kind).map(|it| of_estimate(it))));
    let of_values = Rounding::shared(of_kind(OutputKind::Number).map(|output| of_spread(output)));
    let are_whole = estimated().flat_map(|output| values(output, percents)).all(|value| value.fract() == 0.0);
    let row = |output: &Summary| {
        let estimate = output.estimate?;
        let rounding = match output.kind {
            OutputKind::Chance => of_chances.unwrap_or(of_estimate(output)).as_chance(least_chance),
            _ if output.min == output.max => Rounding::EXACT,
            _ => of_means.unwrap_or(of_estimate(output)),
        };
        let error = match (level, estimate.half_width()) {
            (_, Some(0.0)) => String::new(),
            (None, Some(error)) => format!("±{}", rounding.show(error)),
            _ => rounding.interval(&estimate),
        };
        let mut row = vec![rounding.show(estimate.value()), error, if is_rough(output) { "*" } else { "" }.into()];
        let show = |value: f64| match of_values.unwrap_or(of_spread(output)) {
            _ if are_whole && value.fract() == 0.0 || value == 0.0 => Rounding::EXACT.show(value),
            // Values that span many decades need more digits at the small end.
            rounding if output.min >= Some(0.0) => rounding.finer(Rounding::to_digits_of(value, 2)).show(value),
            rounding => rounding.show(value),
        };
        if let (Some(min), Some(max)) = (output.min, output.max) {
            let sd = output.sd.map_or(String::new(), |sd| Rounding::to_digits_of(sd, 3).show(sd));
            row.extend([sd, show(min)].into_iter().filter(|_| has_spread));
            row.extend(values(output, percents).map(show));
            row.extend(has_spread.then(|| show(max)));
        }
        Some(row)
    };
    [heading].into_iter().chain(outputs.iter().map(|output| output.and_then(row).unwrap_or_default())).collect()
}

/// A constant, such as the start of a path, needs no warning.
pub fn is_rough(output: &Summary) -> bool {
    let is_constant = output.kind == OutputKind::Number && output.min == output.max;
    !is_constant && output.estimate.is_some_and(|estimate| estimate.weakness().is_some())
}

fn values<'a>(output: &'a Summary, percents: &'a [f64]) -> impl Iterator<Item = f64> {
    let wanted = output.quantiles.iter().flatten().filter(|quantile| percents.contains(&quantile.percent));
    wanted.map(|quantile| quantile.estimate.value())
}

fn of_estimate(output: &Summary) -> Rounding {
    output.estimate.map_or(Rounding::EXACT, |estimate| Rounding::of(&estimate, false))
}

/// Three digits of the width of the bulk.
pub fn of_spread(output: &Summary) -> Rounding {
    let quantiles = output.quantiles.iter().flatten().filter(|quantile| (5.0..=95.0).contains(&quantile.percent));
    let mut values = quantiles.map(|quantile| quantile.estimate.value());
    let width = values.next().zip(values.next_back()).map(|(low, high)| high - low).filter(|&width| width > 0.0);
    Rounding::to_digits_of(width.or(output.sd).unwrap_or(0.0), 3)
}
