//! The tables and histograms of a model's text report, as lines.

use super::histogram::Histogram;
use super::wording;
use crate::Estimate;
use crate::mention::STATS;
use crate::model::{Bar, Bars, Frequency, Percentile, Summary};
use crate::report::numbers::{NONE, counted};
use crate::report::rounding::Rounding;
use crate::report::{TextStyle, table};
use unicode_width::UnicodeWidthStr;

/// The most values that get a row each, unless all are asked for.
const MOST_VALUES: usize = 25;
const MOST_WHOLE_VALUES: usize = 60;
const MOST_BARS: usize = 18;
pub const TAIL_MEANS: &str = "A tail mean averages the values beyond the percentile, away from the median.";
const GAP: &str = "  ";
/// With less room than this for bars, a table gives up a column.
const SHORTEST_BAR: usize = 10;

/// The percentiles side by side, or one under the other if they do not fit the width.
pub fn percentiles(output: &Summary, width: usize) -> Vec<String> {
    let cells = |quantile: &Percentile| [format!("{}%", quantile.percent), wording::percentile(output, quantile)];
    let mut rows = vec![["Percentile", "Value"].map(String::from)];
    rows.extend(output.quantiles.iter().flatten().map(cells));
    let across = [0, 1].map(|line| {
        let cell = |pair: &[String; 2]| format!("{GAP}{:>room$}", pair[line], room = pair[0].len().max(pair[1].len()));
        format!("{:10}{}", rows[0][line], rows[1..].iter().map(cell).collect::<String>())
    });
    if across[0].len() <= width { across.into() } else { table::lines(&rows, 0, GAP) }
}

/// A row for each percentile, with its interval and its tail's mean.
pub fn percentiles_in_full(output: &Summary, level: &str) -> Vec<String> {
    let rows: Vec<_> = [percentile_heading(level)].into_iter().chain(percentile_rows(output)).collect();
    let mut lines = table::lines(&rows, 0, GAP);
    lines.push(TAIL_MEANS.into());
    if rows.iter().flatten().any(|cell| cell == NONE) {
        lines.push(format!("{NONE}: too few trials lie beyond this percentile to give an interval."));
    }
    lines
}

pub fn percentile_heading(level: &str) -> [String; 5] {
    let interval = format!("{level} interval");
    ["Percentile", "Value", &interval, "Tail mean", &interval].map(String::from)
}

pub fn percentile_rows(output: &Summary) -> Vec<[String; 5]> {
    let mut rows = Vec::new();
    for quantile in output.quantiles.iter().flatten() {
        let value = &quantile.estimate;
        let tail = &quantile.tail_mean;
        let rounding = match value.interval() {
            Some(_) if !wording::is_whole(output) => Rounding::of(value, false),
            _ => wording::value_rounding(output, value.value()),
        };
        let tail_rounding = match tail.interval() {
            Some(_) => Rounding::of(tail, false),
            None => Rounding::to_digits_of(tail.value().abs().min(output.sd.unwrap_or(0.0)), 3),
        };
        rows.push([
            format!("{}%", quantile.percent),
            rounding.show(value.value()),
            rounding.interval(value),
            tail_rounding.show(tail.value()),
            tail_rounding.interval(tail),
        ]);
    }
    rows
}

/// A row for each value if they are few or all are asked for, and otherwise a histogram.
pub fn distribution(output: &Summary, level: &str, in_full: bool, width: usize) -> Vec<String> {
    let repeats = |outcomes: &[Frequency]| wording::is_whole(output) || 2 * outcomes.len() as u64 <= output.count;
    let most = if wording::is_whole(output) { MOST_WHOLE_VALUES } else { MOST_VALUES };
    match (&output.outcomes, &output.shape) {
        (Some(outcomes), _) if (in_full || outcomes.len() <= most) && repeats(outcomes) => {
            let mut rows = chance_rows("Value", &outcomes.iter().collect::<Vec<_>>(), level, in_full);
            let mut left = output.count;
            let least = outcomes.last().map_or(1.0, |last| last.probability.value());
            rows[0].0[3] = "At least".into();
            for ((cells, _), outcome) in rows[1..].iter_mut().zip(outcomes) {
                cells[3] = share(left as f64 / output.count as f64, least);
                left -= outcome.count;
            }
            with_bars(rows, 0, width)
        }
        (_, Some(shape)) => {
            // A row for each whole number is worth a few more rows.
            let fine = Histogram::new(output, shape, MOST_VALUES);
            let is_one_each = fine.bars.whole && fine.bars.bars.iter().all(|bar| bar.high - bar.low == 1.0);
            let coarse = || Histogram::new(output, shape, MOST_BARS.min(3 + output.count.isqrt() as usize));
            histogram(output, &if is_one_each { fine } else { coarse() }, width)
        }
        _ => Vec::new(),
    }
}

pub fn labels(output: &Summary, level: &str, style: TextStyle, width: usize) -> Vec<String> {
    let in_full = style.stats;
    let all = wording::likeliest_first(output.outcomes.as_deref().unwrap_or_default());
    let (shown, rest) = all.split_at(if in_full { all.len() } else { all.len().min(MOST_VALUES) });
    let mut rows = chance_rows("Label", shown, level, in_full);
    for ((cells, _), outcome) in rows[1..].iter_mut().zip(shown) {
        cells[3] = wording::odds(&outcome.probability).unwrap_or_default();
    }
    let mut lines = with_bars(rows, 1, width);
    if !rest.is_empty() {
        let together = rest.iter().map(|outcome| outcome.probability.value()).sum();
        let together = share(together, together);
        lines.push(format!(
            "and {}, with {together} in all; {} lists them",
            counted(rest.len() as u64, "rarer labels"),
            STATS.spelt(style.spelling)
        ));
    }
    if shown.iter().any(|outcome| outcome.probability.weakness().is_some()) {
        lines.push("Warning: an interval here rests on few hits or few misses, so it is rough.".into());
    }
    lines
}

/// Cells, and the share that the row's bar stands for.
type Row = ([String; 4], f64);

/// A heading, and then each value with its chance and error. The last column is left empty.
fn chance_rows(heading: &str, outcomes: &[&Frequency], level: &str, with_intervals: bool) -> Vec<Row> {
    let widest = outcomes.iter().filter_map(|outcome| outcome.probability.half_width()).fold(0.0, f64::max);
    let least = Rounding::least_chance(outcomes.iter().map(|outcome| outcome.probability.value()));
    let row = |outcome: &&Frequency| {
        let chance: &Estimate = &outcome.probability;
        let value = chance.value();
        let error = chance.half_width().unwrap_or(f64::NAN);
        // The rows share their decimals, but for those whose chance or error would then look like zero.
        let rounding = Rounding::to_digits_of(widest, 2).finer(Rounding::to_digits_of(error, 1)).as_chance(least);
        let error = if with_intervals { rounding.interval(chance) } else { format!("±{}", rounding.show(error)) };
        ([wording::value(&outcome.value), rounding.show(value), error, String::new()], value)
    };
    let error = if with_intervals { format!("{level} interval") } else { "Error".into() };
    [([heading, "Chance", &error, ""].map(String::from), 0.0)].into_iter().chain(outcomes.iter().map(row)).collect()
}

fn histogram(output: &Summary, Histogram { bars, at_lowest }: &Histogram, width: usize) -> Vec<String> {
    let &Bars { ref bars, below, above, whole, .. } = bars;
    let (Some(first), Some(last)) = (bars.first(), bars.last()) else { return Vec::new() };
    let edge = |value: f64, bar: &Bar| Rounding::to_digits_of(bar.high - bar.low, 3).show_trimmed(value);
    let label = |bar: &Bar| {
        if !whole {
            return format!("{} to {}", edge(bar.low, bar), edge(bar.high, bar));
        }
        let ends = [bar.low.max(output.min.unwrap_or(bar.low)), (bar.high - 1.0).min(output.max.unwrap_or(bar.high))];
        let [low, high] = ends.map(|end| Rounding::EXACT.show(end));
        if low == high { low } else { format!("{low} to {high}") }
    };
    let under = (below > 0.0).then(|| (format!("under {}", edge(first.low, first)), below));
    let under = under.or(at_lowest.map(|(value, share)| (format!("exactly {}", Rounding::EXACT.show(value)), share)));
    let over = (above > 0.0).then(|| (format!("{} or more", edge(last.high, last)), above));
    let shares: Vec<_> = under.into_iter().chain(bars.iter().map(|bar| (label(bar), bar.share))).chain(over).collect();

    let mut rows = vec![(["Value", "Chance", "", "At least"].map(String::from), 0.0)];
    let least = Rounding::least_chance(shares.iter().map(|&(_, chance)| chance).filter(|&chance| chance > 1e-14));
    for (index, (label, chance)) in shares.iter().enumerate() {
        let at_least = shares[index..].iter().map(|(_, chance)| chance).sum();
        rows.push(([label.clone(), share(*chance, least), String::new(), share(at_least, least)], *chance));
    }
    with_bars(rows, 0, width)
}

/// A chance that does not look like 0 or 100% unless it is. `least` is the least in its column.
fn share(fraction: f64, least: f64) -> String {
    let rarer = fraction.min(1.0 - fraction);
    let rounding = Rounding::to_digits_of(0.001, 1);
    let finer = rounding.finer(Rounding::to_digits_of(rarer, 1));
    if rarer > 1e-14 { finer } else { rounding }.as_chance(least).show(fraction)
}

/// Lays out the rows, and fills the rest of the width with their bars.
fn with_bars(rows: Vec<Row>, left: usize, width: usize) -> Vec<String> {
    let (mut cells, shares): (Vec<_>, Vec<f64>) = rows.into_iter().unzip();
    let widest = |lines: &[String]| lines.iter().map(|line| line.width()).max().unwrap_or(0);
    let mut lines = table::lines(&cells, left, GAP);
    if widest(&lines) + SHORTEST_BAR > width {
        cells.iter_mut().for_each(|row| row[3].clear());
        lines = table::lines(&cells, left, GAP);
    }
    let used = widest(&lines);
    let tallest = shares.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let room = width.saturating_sub(used + GAP.len() + 1) as f64;
    let with_bar = |(line, share): (String, f64)| {
        let eighths = (8.0 * room * share / tallest).round() as usize;
        let end = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        format!("{line}{}{GAP}{}{end}", " ".repeat(used - line.width()), "█".repeat(eighths / 8))
    };
    lines.into_iter().zip(shares).map(with_bar).collect()
}
