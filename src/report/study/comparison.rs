//! The rows of a sweep or a comparison of models.

use super::grid::Grid;
use super::{Cell, Dimension, Measure, Study, SweepRows, overlays};
use crate::model::{OutputKind, OutputValue, Program, Row, Summary};
use crate::random::Sampling;
use crate::report::csv::text_cell;
use crate::report::escape::{printable, shortened};
use crate::report::model::json::{OutputKeys, Parameters};
use crate::report::model::plot::Style;
use crate::report::model::{csv, series_table, tables, wording};
use crate::report::numbers::{NONE, grouped};
use crate::report::panels::Panel;
use crate::report::{ChartKind, RunFacts};
use crate::{Confidence, Estimate, Proportion};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Each label gets a table, so the text and the plot show only an output's likeliest.
const MOST_LABELS: usize = 8;
const EARLIER_POINTS: usize = 4;

/// A row for each model at each point of the grid.
pub struct ModelRows {
    /// Each model's name.
    pub models: Vec<String>,
    /// Whether those are code, in which a slash is no folder.
    pub are_snippets: bool,
    pub grid: Grid,
    pub sampling: Sampling,
    pub percents: Vec<f64>,
    /// One for each row.
    pub programs: Vec<Program>,
    /// Each row's outputs.
    pub rows: Vec<Vec<Row>>,
}

impl ModelRows {
    /// The models if there are several, then the swept names.
    fn dimensions(&self) -> Vec<Dimension> {
        let names = &self.models;
        // A folder that holds all the models tells none of them apart.
        let folders = names[0].rmatch_indices(std::path::is_separator).map(|(index, _)| &names[0][..=index]);
        let is_shared = |folder: &&str| !self.are_snippets && names.iter().all(|name| name.starts_with(folder));
        let shared = folders.filter(is_shared).map(str::len).max();
        let values = names.iter().map(|name| name[shared.unwrap_or(0)..].into()).collect();
        let models = (names.len() > 1).then(|| Dimension { name: "model".into(), values });
        models.into_iter().chain(self.grid.dimensions().iter().cloned()).collect()
    }

    fn model_name(&self, row: usize) -> &str {
        &self.models[row / self.grid.len()]
    }

    /// The parameters that every row has alike, and that are not swept.
    fn fixed_parameters(&self) -> Vec<(String, Value)> {
        let is_fixed = |parameter: &&(String, Value)| {
            !self.grid.sweeps(&parameter.0) && self.programs.iter().all(|row| row.parameters().contains(parameter))
        };
        self.programs[0].parameters().iter().filter(is_fixed).cloned().collect()
    }
}

impl SweepRows for ModelRows {
    fn count(&self) -> usize {
        self.rows.len()
    }

    fn study(&self, confidence: Confidence) -> Study {
        let dimensions = self.dimensions();
        let models =
            if self.models.len() > 1 { dimensions[0].values.join(" against ") } else { self.models[0].clone() };
        let title = wording::with_parameters(&shortened(&models, 100), &self.fixed_parameters());
        let outputs = by_output(&self.rows);
        let has_many_outputs = outputs.len() > wording::MOST_IN_FULL;
        let mut study =
            Study { title, dimensions, measures: Vec::new(), notes: Vec::new(), runs_down: false, has_many_outputs };
        for (name, outputs) in outputs {
            let of_series = last_point(&name, &outputs, &self.percents);
            let has_series = of_series.is_some();
            study.measures.extend(of_series);
            let is_label = |row: &&Row| row.summary.kind == OutputKind::Label;
            let labels = likeliest_labels(outputs.iter().flatten().copied().filter(is_label));
            if labels.is_empty() && !has_series || outputs.iter().flatten().any(|row| row.summary.estimate.is_some()) {
                let rows: Vec<_> = outputs.iter().map(|row| row.map(|row| (&row.summary, row.difference))).collect();
                study.measures.push(mean_or_chance(name.clone(), &rows, &self.percents));
            }
            for label in labels.iter().take(MOST_LABELS) {
                let cells =
                    outputs.iter().map(|row| row.filter(is_label).map(|row| label_cell(row, label, confidence)));
                let name = format!("{name} = {:?}", shortened(label, wording::WIDEST_NAME));
                study.measures.push(Measure { name, is_chance: true, cells: cells.collect(), ..Measure::default() });
            }
            if labels.len() > MOST_LABELS {
                let all = grouped(labels.len());
                let name = shortened(&name, wording::WIDEST_NAME);
                study.notes.push(format!(
                    "These are the likeliest {MOST_LABELS} of the {all} labels of {name}. CSV and JSON give all."
                ));
            }
        }
        if self.rows.iter().flatten().any(|row| !row.summary.points.is_empty()) {
            study.notes.push("A series is compared at one late point. CSV and JSON give every point.".into());
        }
        study
    }

    fn overlays<'a>(&'a self, study: &Study, run: &'a RunFacts, chart: ChartKind) -> Vec<Panel<'a>> {
        overlays::panels(
            study,
            by_output(&self.rows),
            Style { run, chart, has_chosen_percents: !self.percents.is_empty() },
        )
    }

    fn settings_keys(&self) -> impl Serialize {
        let function = self.programs[0].function();
        let loop_line = self.programs[0].loop_line();
        SettingsKeys {
            function: function.filter(|_| self.programs.iter().all(|program| program.function() == function)),
            loop_line: loop_line.filter(|_| self.programs.iter().all(|program| program.loop_line() == loop_line)),
            parameters: self.fixed_parameters().into_iter().collect(),
            sweep: self.grid.names(),
            sampling: self.sampling,
        }
    }

    fn row_keys(&self, row: usize) -> impl Serialize {
        RunKeys {
            model: self.model_name(row),
            parameters: Parameters(self.programs[row].parameters()),
            outputs: self.rows[row].iter().map(|output| RowKeys::new(output, row == 0)).collect(),
        }
    }

    fn csv_header(&self) -> Vec<String> {
        ["model"].into_iter().chain(self.grid.names()).chain(csv::HEADER).map(text_cell).collect()
    }

    fn csv_lines(&self, row: usize) -> (Vec<String>, Vec<Vec<String>>) {
        // A negative number is no formula.
        let cell = |value: &str| if value.parse().is_ok_and(f64::is_finite) { value.into() } else { text_cell(value) };
        let mut front = vec![text_cell(self.model_name(row))];
        front.extend(Dimension::values_at(self.grid.dimensions(), row).into_iter().map(cell));
        let mut lines = Vec::new();
        for Row { summary, difference, label_differences, point_differences } in &self.rows[row] {
            lines.extend(csv::rows(summary));
            lines.extend(difference.map(|difference| csv::row(&summary.name, "difference", &difference)));
            for (point, difference) in summary.points.iter().zip(point_differences) {
                lines.extend(difference.map(|difference| csv::row(&point.name, "difference", &difference)));
            }
            for (label, difference) in label_differences {
                lines.push(csv::row(&summary.name, &format!("difference_P({})", printable(label)), difference));
            }
        }
        (front, lines.into_iter().map(Vec::from).collect())
    }
}

/// Each output's name, with what each row gave for it. Rows that have one output each share it, whatever they call it.
fn by_output(rows: &[Vec<Row>]) -> Vec<(String, Vec<Option<&Row>>)> {
    let mut outputs = IndexMap::<&str, Vec<Option<&Row>>>::new();
    for (place, row) in rows.iter().enumerate() {
        for output in row {
            outputs.entry(&output.summary.name).or_insert_with(|| vec![None; rows.len()])[place] = Some(output);
        }
    }
    if rows.iter().all(|row| row.len() == 1) {
        return vec![(Vec::from_iter(outputs.into_keys()).join(" or "), rows.iter().map(|row| row.first()).collect())];
    }
    outputs.into_iter().map(|(name, rows)| (name.into(), rows)).collect()
}

/// Each row comes with its difference from the first.
fn mean_or_chance(name: String, rows: &[Option<(&Summary, Option<Estimate>)>], percents: &[f64]) -> Measure {
    let summaries = || rows.iter().flatten().map(|&(summary, _)| summary).filter(|summary| summary.estimate.is_some());
    let is_chance = summaries().next().is_some() && summaries().all(|summary| summary.kind == OutputKind::Chance);
    let percents = if is_chance { &[] } else { percents };
    let leaves_out = summaries().any(|summary| summary.left_out > 0);
    let cell = |(summary, difference): (&Summary, _)| {
        let quantile = |index: usize| Some(wording::percentile(summary, summary.quantiles.as_ref()?.get(index)?));
        let quantiles = (0..percents.len()).map(|index| quantile(index).unwrap_or(NONE.into()));
        let more = quantiles.chain(leaves_out.then(|| grouped(summary.left_out))).collect();
        let estimates = summary.quantiles.iter().flatten().map(|quantile| quantile.estimate);
        let percentiles = estimates.zip(tables::percentile_rows(summary)).collect();
        Some(Cell { more, percentiles, ..Cell::new(summary.estimate?, difference) })
    };
    let more =
        percents.iter().map(|percent| format!("P{percent}")).chain(leaves_out.then(|| "Left out".into())).collect();
    let cells = rows.iter().map(|row| row.and_then(cell)).collect();
    Measure { name, is_chance, percent: None, percents: percents.into(), more, cells }
}

/// The last point that all rows of a series reach. Without percentiles there is room for a few earlier ones.
fn last_point(name: &str, outputs: &[Option<&Row>], percents: &[f64]) -> Option<Measure> {
    let index = outputs.iter().flatten().filter_map(|row| wording::last_point(&row.summary)).min()?;
    let point = |row: &Option<&'_ Row>, index: usize| {
        row.and_then(|row| row.summary.points.get(index)).and_then(wording::estimate)
    };
    let rows = outputs.iter().map(|row| {
        row.and_then(|row| Some((row.summary.points.get(index)?, row.point_differences.get(index).copied().flatten())))
    });
    let mut measure = mean_or_chance(format!("{name}[{index}]"), &rows.collect::<Vec<_>>(), percents);
    let earlier = series_table::round_indexes(index + 1, EARLIER_POINTS);
    for earlier in earlier.into_iter().filter(|&earlier| earlier > 0 && earlier < index && percents.is_empty()) {
        measure.more.push(format!("At [{earlier}]"));
        for (cell, row) in measure.cells.iter_mut().zip(outputs) {
            cell.iter_mut().for_each(|cell| cell.more.push(point(row, earlier).unwrap_or(NONE.into())));
        }
    }
    Some(measure)
}

fn likeliest_labels<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<&'a str> {
    let mut counts = BTreeMap::<&str, u128>::new();
    for outcome in rows.flat_map(|row| row.summary.outcomes.iter().flatten()) {
        if let OutputValue::Label(label) = &outcome.value {
            *counts.entry(label).or_default() += u128::from(outcome.count);
        }
    }
    let mut labels: Vec<_> = counts.keys().copied().collect();
    labels.sort_by_key(|label| Reverse(counts[label]));
    labels
}

fn label_cell(Row { summary, label_differences, .. }: &Row, label: &str, confidence: Confidence) -> Cell {
    let value = OutputValue::Label(label.into());
    let outcome = summary.outcomes.iter().flatten().find(|outcome| outcome.value == value);
    let unseen = || Proportion::from_counts(0, summary.count).estimate(confidence);
    let difference = label_differences.iter().find(|(other, _)| other == label).map(|(_, difference)| *difference);
    Cell::new(outcome.map_or_else(unseen, |outcome| outcome.probability), difference)
}

#[derive(Serialize)]
struct SettingsKeys<'a> {
    /// Null if the models have different ones.
    function: Option<&'a str>,
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    loop_line: Option<usize>,
    parameters: serde_json::Map<String, Value>,
    sweep: Vec<&'a str>,
    #[serde(skip_serializing_if = "Sampling::is_random")]
    sampling: Sampling,
}

#[derive(Serialize)]
struct RunKeys<'a> {
    model: &'a str,
    parameters: Parameters<'a>,
    outputs: Vec<RowKeys<'a>>,
}

#[derive(Serialize)]
struct RowKeys<'a> {
    #[serde(flatten)]
    output: OutputKeys<'a>,
    /// Absent in the first row, and null where there is nothing to compare.
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<Option<Estimate>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    label_differences: Vec<LabelKeys<'a>>,
}

#[derive(Serialize)]
struct LabelKeys<'a> {
    value: &'a str,
    #[serde(flatten)]
    difference: Estimate,
}

impl<'a> RowKeys<'a> {
    fn new(Row { summary, difference, label_differences, point_differences }: &'a Row, is_first: bool) -> Self {
        let labels = label_differences.iter().map(|(value, difference)| LabelKeys { value, difference: *difference });
        let output = OutputKeys::new(summary);
        Self {
            output: if is_first { output } else { output.with_point_differences(point_differences) },
            difference: (!is_first).then_some(*difference),
            label_differences: labels.collect(),
        }
    }
}
