//! The phrases that a model's text report and plot share.

use crate::Estimate;
use crate::model::{Definition, Entry, Frequency, OutputKind, OutputValue, Percentile, Program, Summary};
use crate::report::escape::{printable, shortened};
use crate::report::numbers::{counted, large_count};
use crate::report::rounding::Rounding;
use serde_json::Value;

/// A chance below this is also given as "1 in N".
const RARE: f64 = 0.05;
/// The widest that a user's name, label or value is shown.
pub const WIDEST_NAME: usize = 40;

/// With more outputs than this, each gets only a row.
pub const MOST_IN_FULL: usize = 8;

/// What was run, such as `birthday.py: trial, with people=23`.
pub fn title(definition: &Definition, program: &Program) -> String {
    with_parameters(&model_name(definition, program.function()), program.parameters())
}

/// The file and the function, or the code of a snippet.
pub fn model_name(definition: &Definition, function: Option<&str>) -> String {
    if let Some(live) = &definition.source.live {
        return printable(&live.name);
    }
    match (&definition.entry, function) {
        (Entry::Snippet(code), _) => shortened(&code.trim().replace('\n', "; "), 100),
        (Entry::Loop { line, .. }, _) => printable(&format!("{}, loop on line {line}", definition.source.name)),
        (_, Some(function)) => printable(&format!("{}:{function}", definition.source.name)),
        (_, None) => printable(&definition.source.name),
    }
}

pub fn with_parameters(name: &str, parameters: &[(String, Value)]) -> String {
    let mut title = name.to_owned();
    for (index, (name, value)) in parameters.iter().enumerate() {
        let value = shortened(&as_python(value), WIDEST_NAME);
        title += &format!("{} {}={value}", if index == 0 { " with" } else { "," }, printable(name));
    }
    title
}

pub fn as_python(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
        Value::Array(items) => format!("[{}]", items.iter().map(as_python).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

/// An output's name with its estimate and interval. `level` is the confidence, such as "95%".
pub fn headline(output: &Summary, level: &str) -> String {
    let name = shortened(&output.name, WIDEST_NAME);
    let Some(estimate) = &output.estimate else {
        return match &output.outcomes {
            _ if output.kind == OutputKind::Series && output.count > 0 => format!("{name}: {}", extent_of(output)),
            Some(labels) if output.count > 0 => format!("{name}: {}", counted(labels.len() as u64, "labels")),
            _ => format!("{name}: no values"),
        };
    };
    let is_chance = output.kind == OutputKind::Chance;
    if !is_chance && output.min == output.max {
        let always = if output.count > 1 { " in every trial" } else { "" };
        return format!("{name}: {}{always}", Rounding::EXACT.show(estimate.value()));
    }
    let rounding = Rounding::of(estimate, is_chance);
    let interval = match estimate.interval() {
        Some(_) => format!("{level} interval {}", rounding.interval(estimate)),
        None => "no interval".into(),
    };
    let value = rounding.show(estimate.value());
    match odds(estimate) {
        _ if !is_chance => format!("{name}: mean {value} ({interval})"),
        Some(odds) => format!("{name}: {value}, or {odds} ({interval})"),
        None => format!("{name}: {value} ({interval})"),
    }
}

/// Such as "a series of 70 points".
pub fn extent_of(series: &Summary) -> String {
    let is_full = series.points.last().is_none_or(|last| last.count == series.count);
    format!("a series of {}{}", if is_full { "" } else { "up to " }, counted(series.points.len() as u64, "points"))
}

/// The point that stands for a series where there is room for one: the last that half as many trials reach as any.
pub fn last_point(series: &Summary) -> Option<usize> {
    let most = series.points.iter().map(|point| point.count).max()?;
    series.points.iter().rposition(|point| point.count >= most.div_ceil(2).max(1))
}

/// "1 in 310" for a rare chance, and "all but 1 in 310" for a near certainty.
pub fn odds(chance: &Estimate) -> Option<String> {
    let value = chance.value();
    let error = chance.half_width()?;
    let (rare, opening) = if value < 0.5 { (value, "") } else { (1.0 - value, "all but ") };
    let rounding = Rounding::to_digits_of(error / (rare * rare), 1).coarser(Rounding::to_digits_of(1.0, 1));
    let rounding = rounding.finer(Rounding::to_digits_of(1.0 / rare, 2));
    let count = if rare > 1e-6 { rounding.show(1.0 / rare) } else { large_count(1.0 / rare) };
    (rare > 0.0 && rare < RARE).then(|| format!("{opening}1 in {count}"))
}

/// An output's probability or mean, if it has one.
pub fn estimate(output: &Summary) -> Option<String> {
    output.estimate.map(|estimate| Rounding::of(&estimate, output.kind == OutputKind::Chance).show(estimate.value()))
}

pub fn value(value: &OutputValue) -> String {
    match value {
        OutputValue::Bool(truth) => as_python(&Value::Bool(*truth)),
        OutputValue::Number(number) => Rounding::EXACT.show(*number),
        OutputValue::Label(label) if label.trim().is_empty() => shortened(&format!("{label:?}"), WIDEST_NAME),
        OutputValue::Label(label) => shortened(label, WIDEST_NAME),
    }
}

pub fn likeliest_first(outcomes: &[Frequency]) -> Vec<&Frequency> {
    let mut sorted: Vec<_> = outcomes.iter().collect();
    sorted.sort_by_key(|outcome| std::cmp::Reverse(outcome.count));
    sorted
}

/// Whether every value of a number is whole.
pub fn is_whole(output: &Summary) -> bool {
    let is_whole = |outcome: &Frequency| matches!(outcome.value, OutputValue::Number(number) if number.fract() == 0.0);
    output.outcomes.as_ref().is_some_and(|outcomes| outcomes.iter().all(is_whole))
}

/// For one of an output's own values, such as its highest: three digits of it, or of the output's spread.
pub fn value_rounding(output: &Summary, value: f64) -> Rounding {
    if is_whole(output) || value == 0.0 || output.quantiles.is_none() {
        return Rounding::EXACT;
    }
    let spread = output.shape.as_ref().map(|shape| shape.quantile(0.9) - shape.quantile(0.1));
    let spread = spread.filter(|&spread| spread > 0.0).or(output.sd);
    let by_spread = Rounding::to_digits_of(spread.unwrap_or(0.0), 3);
    // Values that span many decades need more decimals at the small end. Those that merely cross zero do not.
    if value > 0.0 && output.min.is_some_and(|min| min >= 0.0) {
        by_spread.finer(Rounding::to_digits_of(value, 2))
    } else {
        by_spread
    }
}

/// A percentile without its interval, so with no digit that is mere noise.
pub fn percentile(output: &Summary, Percentile { estimate, .. }: &Percentile) -> String {
    // Amid values that mostly differ, an interval without width means one value that many trials gave.
    if output.outcomes.is_none() && estimate.half_width() == Some(0.0) {
        return Rounding::EXACT.show(estimate.value());
    }
    let mut rounding = value_rounding(output, estimate.value());
    if !is_whole(output) {
        let noise = Rounding::to_digits_of(estimate.half_width().unwrap_or(0.0), 1);
        rounding = rounding.coarser(noise.finer(Rounding::to_digits_of(estimate.value(), 2)));
    }
    rounding.show(estimate.value())
}
