//! A table for each measure of a study.

use super::{Cell, Dimension, Measure, Study, WIDEST, abridged, overlays};
use crate::Estimate;
use crate::mention::STATS;
use crate::report::escape::shortened;
use crate::report::model::tables;
use crate::report::numbers::{NONE, counted, grouped};
use crate::report::rounding::Rounding;
use crate::report::{RunFacts, TextStyle, sobol, table};
use std::collections::BTreeSet;
use std::io::{self, Write};

/// With more rows than this, only the highest and the lowest are shown.
const MOST_ROWS: usize = 101;
const EXTREMES: usize = 5;
/// With many outputs and at most this many rows, each output gets a line, with the rows side by side.
const MOST_SIDE_BY_SIDE: usize = 8;

pub fn write(study: &Study, run: &RunFacts, style: TextStyle, out: &mut dyn Write) -> io::Result<()> {
    let rows: usize = study.dimensions.iter().map(|dimension| dimension.values.len()).product();
    let trials = counted(run.trials, run.unit);
    let level = run.level();
    writeln!(out, "{}\n{} of {trials}, seed {}", study.title, counted(rows as u64, "rows"), run.seed)?;
    if study.has_many_outputs && rows <= MOST_SIDE_BY_SIDE && !style.stats {
        let advice = format!("{} gives each output's intervals and differences.", STATS.spelt(style.spelling));
        return writeln!(out, "\n{}\n\n{advice}", side_by_side(study, rows).join("\n"));
    }
    let is_cut = rows > MOST_ROWS && !style.stats;
    let mut weaknesses = BTreeSet::new();
    for measure in &study.measures {
        let shown = if is_cut { extremes(measure) } else { (0..rows).map(Some).collect() };
        let cells = shown.iter().flatten().filter_map(|&row| measure.cells[row].as_ref());
        weaknesses.extend(cells.filter_map(|cell| Some(cell.estimate.weakness()?.to_string())));
        writeln!(out, "\n{}{}", measure.heading(), if is_cut { ", highest and lowest" } else { "" })?;
        for line in lines(study, measure, &shown, &level) {
            writeln!(out, "{}", format!("  {line}").trim_end())?;
        }
        if let Some(gain) = sobol::gain_on_widest(measure.rows().map(|(_, cell)| &cell.estimate)) {
            writeln!(out, "  {}", sobol::sentence(gain, run.trials, run.unit))?;
        }
        if style.stats && !measure.percents.is_empty() {
            writeln!(out)?;
            tail_means(study, measure, &level).iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        }
    }

    let mut notes = Vec::new();
    if style.stats && study.measures.iter().any(|measure| !measure.percents.is_empty()) {
        notes.push(tables::TAIL_MEANS.into());
    }
    let later_cells = || study.measures.iter().flat_map(|measure| measure.cells[1..].iter().flatten());
    if later_cells().any(|cell| cell.difference.is_some()) {
        let first = if is_cut { format!(" ({})", study.describe(0)) } else { String::new() };
        notes.push(format!("Each difference is from the first row{first}, on the same random numbers."));
    }
    if later_cells().any(|cell| cell.difference.is_none()) {
        notes.push("An output has no differences unless the first row has values of its kind under its name.".into());
    }
    if is_cut {
        notes.push(
            "The highest of many noisy estimates flatters itself: it was probably lucky too, and the lowest unlucky."
                .into(),
        );
        notes.push(format!(
            "Check the best few with another seed. {}, CSV and JSON give all {} rows.",
            STATS.spelt(style.spelling),
            grouped(rows)
        ));
    }
    if !weaknesses.is_empty() {
        notes.push(format!("* This interval is rough, as it rests on {}.", Vec::from_iter(weaknesses).join(", or ")));
    }
    notes.extend(study.notes.iter().cloned());
    if notes.is_empty() { Ok(()) } else { writeln!(out, "\n{}", notes.join("\n")) }
}

fn side_by_side(study: &Study, rows: usize) -> Vec<String> {
    let names = (0..rows).map(|row| overlays::name_of(study, row));
    let mut lines: Vec<Vec<String>> =
        vec![["Output".into()].into_iter().chain(names).chain(["Error".into()]).collect()];
    for measure in &study.measures {
        let rounding = measure.rounding(measure.rows().map(|(_, cell)| &cell.estimate));
        let values =
            measure.cells.iter().map(|cell| rounding.show(cell.as_ref().map_or(f64::NAN, |it| it.estimate.value())));
        let error = measure.rows().filter_map(|(_, cell)| cell.estimate.half_width()).reduce(f64::max);
        let error = error.map(|error| format!("±{}", rounding.show(error)));
        lines.push([shortened(&measure.name, WIDEST)].into_iter().chain(values).chain(error).collect());
    }
    table::lines(&lines, 1, "  ")
}

/// A line for each percentile of each row.
fn tail_means(study: &Study, measure: &Measure, level: &str) -> Vec<String> {
    let names = study.dimensions.iter().map(|dimension| shortened(&dimension.name, WIDEST));
    let mut lines: Vec<Vec<String>> = vec![names.chain(tables::percentile_heading(level)).collect()];
    for (row, cell) in measure.rows() {
        let values = Dimension::values_at(&study.dimensions, row);
        let line = |(_, figures): &(_, [String; 5])| {
            values.iter().map(|it| abridged(it, WIDEST)).chain(figures.clone()).collect()
        };
        lines.extend(cell.percentiles.iter().map(line));
    }
    table::lines(&lines, study.dimensions.iter().take_while(|dimension| dimension.numbers().is_none()).count(), "  ")
}

/// `None` stands for the rows in between.
fn extremes(measure: &Measure) -> Vec<Option<usize>> {
    let mut rows: Vec<_> = measure.ranked().into_iter().map(|(row, _)| Some(row)).collect();
    if rows.len() > 2 * EXTREMES {
        rows.splice(EXTREMES..rows.len() - EXTREMES, [None]);
    }
    rows
}

fn lines(study: &Study, measure: &Measure, shown: &[Option<usize>], level: &str) -> Vec<String> {
    let cells = || shown.iter().flatten().filter_map(|&row| measure.cells[row].as_ref());
    let columns = ColumnStyle {
        estimates: measure.rounding(cells().map(|cell| &cell.estimate)),
        differences: measure.rounding(
            cells().filter_map(|cell| cell.difference.as_ref().filter(|it| !is_constant(it, &cell.estimate))),
        ),
        has_exact: cells().any(|cell| cell.exact.is_some()),
        has_marks: cells().any(|cell| cell.estimate.weakness().is_some()),
    };
    let mut heading: Vec<String> =
        study.dimensions.iter().map(|dimension| shortened(&dimension.name, WIDEST)).collect();
    heading.extend(["Estimate".into(), format!("{level} interval{}", if columns.has_marks { " " } else { "" })]);
    heading.extend(columns.has_exact.then(|| "Exact".into()));
    heading.extend(measure.more.iter().cloned());
    heading.extend(cells().any(|cell| cell.difference.is_some()).then(|| "Difference".into()));

    let mut rows = vec![heading];
    let mut verdicts = vec![""];
    for &row in shown {
        let values = row.map_or(vec!["..."], |row| Dimension::values_at(&study.dimensions, row));
        let mut texts: Vec<String> = values.into_iter().map(|value| abridged(value, WIDEST)).collect();
        let cell = row.and_then(|row| measure.cells[row].as_ref());
        texts.extend(cell.map(|cell| columns.of(cell)).or(row.map(|_| vec![NONE.into()])).unwrap_or_default());
        rows.push(texts);
        verdicts.push(cell.map_or("", verdict));
    }
    let names = study.dimensions.iter().take_while(|dimension| dimension.numbers().is_none()).count();
    let lines = table::lines(&rows, names, "  ").into_iter().zip(verdicts);
    lines.map(|(line, verdict)| format!("{line}  {verdict}")).collect()
}

/// Whether a difference was the same in every trial, but for rounding.
fn is_constant(difference: &Estimate, row: &Estimate) -> bool {
    difference.half_width().zip(row.half_width()).is_some_and(|(paired, own)| paired <= 1e-7 * own)
}

fn verdict(cell: &Cell) -> &'static str {
    match &cell.difference {
        Some(difference) if difference.covers(0.0) && is_constant(difference, &cell.estimate) => "no difference",
        Some(difference) if difference.covers(0.0) => "within the noise",
        _ => "",
    }
}

/// What the rows of a table have in common.
struct ColumnStyle {
    estimates: Rounding,
    differences: Rounding,
    has_exact: bool,
    has_marks: bool,
}

impl ColumnStyle {
    fn of(&self, Cell { estimate, difference, exact, more, .. }: &Cell) -> Vec<String> {
        let rounding = Self::visible(self.estimates, estimate);
        let mark = if estimate.weakness().is_some() {
            "*"
        } else if self.has_marks {
            " "
        } else {
            ""
        };
        let mut texts = vec![rounding.show(estimate.value()), rounding.interval(estimate) + mark];
        texts.extend(self.has_exact.then(|| rounding.show(exact.unwrap_or(f64::NAN))));
        texts.extend(more.iter().cloned());
        texts.extend(difference.map(|difference| self.difference(&difference, estimate)));
        texts
    }

    fn difference(&self, difference: &Estimate, row: &Estimate) -> String {
        let value = difference.value();
        let rounding = Self::visible(self.differences, difference);
        let shown = match difference.interval().map(|(low, high)| (value - low).max(high - value)) {
            Some(reach) if is_constant(difference, row) => Rounding::to_digits_of(1e3 * reach, 1).show_trimmed(value),
            Some(reach) => format!("{} ± {}", rounding.show(value), rounding.show(reach)),
            None => rounding.show(value),
        };
        if value > 0.0 && shown != "0" { format!("+{shown}") } else { shown }
    }

    /// A column's rounding, with more digits for an estimate whose error it would hide.
    fn visible(rounding: Rounding, estimate: &Estimate) -> Rounding {
        let Some(error) = estimate.half_width().filter(|&error| error > 0.0) else { return rounding };
        rounding.finer(Rounding::to_digits_of(error, 1))
    }
}
