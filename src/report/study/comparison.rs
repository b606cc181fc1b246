//! The rows of a sweep or a comparison, as tables, JSON and CSV.

use super::{Cell, Dimension, Measure, Study};
use crate::cli::console::{printable, shortened};
use crate::job::model::study::ComparisonSettings;
use crate::model::{OutputKind, OutputValue, Row};
use crate::random::Sampling;
use crate::report::csv::text_cell;
use crate::report::model::json::{OutputKeys, Parameters};
use crate::report::model::{csv, wording};
use crate::report::numbers::{NONE, grouped};
use crate::{Confidence, Estimate, Proportion};
use serde::Serialize;
use serde_json::Value;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

/// Each label gets a table, so the text and the plot show only an output's likeliest.
const MOST_LABELS: usize = 8;

pub fn study(settings: &ComparisonSettings, rows: &[Vec<Row>], confidence: Confidence) -> Study {
    let dimensions = settings.dimensions();
    let models = if dimensions.len() > settings.grid().dimensions().len() {
        dimensions[0].values.join(" against ")
    } else {
        settings.model_name(0)
    };
    let title = wording::with_parameters(&shortened(&models, 100), &fixed_parameters(settings));
    let mut study = Study { title, dimensions, measures: Vec::new(), notes: Vec::new(), runs_down: false };
    for (name, outputs) in by_output(rows) {
        let is_label = |row: &&Row| row.summary.kind == OutputKind::Label;
        let labels = likeliest_labels(outputs.iter().flatten().copied().filter(is_label));
        if labels.is_empty() || outputs.iter().flatten().any(|row| row.summary.estimate.is_some()) {
            study.measures.push(mean_or_chance(&name, &outputs, settings.percents()));
        }
        for label in labels.iter().take(MOST_LABELS) {
            let cells = outputs.iter().map(|row| row.filter(is_label).map(|row| label_cell(row, label, confidence)));
            let name = format!("{name} = {:?}", shortened(label, wording::WIDEST_NAME));
            study.measures.push(Measure { name, is_chance: true, more: Vec::new(), cells: cells.collect() });
        }
        if labels.len() > MOST_LABELS {
            let (all, name) = (grouped(labels.len()), shortened(&name, wording::WIDEST_NAME));
            study.notes.push(format!(
                "These are the likeliest {MOST_LABELS} of the {all} labels of {name}. CSV and JSON give all."
            ));
        }
    }
    study
}

/// The parameters that every row has alike, and that are not swept.
fn fixed_parameters(settings: &ComparisonSettings) -> Vec<(String, Value)> {
    let is_fixed = |parameter: &&(String, Value)| {
        !settings.grid().sweeps(&parameter.0)
            && settings.programs.iter().all(|row| row.parameters().contains(parameter))
    };
    settings.programs[0].parameters().iter().filter(is_fixed).cloned().collect()
}

/// Each output's name, with what each row gave for it. Rows that have one output each share it, whatever they call it.
fn by_output(rows: &[Vec<Row>]) -> Vec<(String, Vec<Option<&Row>>)> {
    let mut names: Vec<&str> = Vec::new();
    for output in rows.iter().flatten() {
        if !names.contains(&output.summary.name.as_str()) {
            names.push(&output.summary.name);
        }
    }
    if rows.iter().all(|row| row.len() == 1) {
        return vec![(names.join(" or "), rows.iter().map(|row| row.first()).collect())];
    }
    let outputs = |name| rows.iter().map(|row| row.iter().find(|output| output.summary.name == name)).collect();
    names.into_iter().map(|name| (name.into(), outputs(name))).collect()
}

fn mean_or_chance(name: &str, outputs: &[Option<&Row>], percents: &[f64]) -> Measure {
    let summaries = || outputs.iter().flatten().map(|row| &row.summary).filter(|summary| summary.estimate.is_some());
    let is_chance = summaries().next().is_some() && summaries().all(|summary| summary.kind == OutputKind::Chance);
    let (percents, leaves_out) =
        (if is_chance { &[] } else { percents }, summaries().any(|summary| summary.left_out > 0));
    let cell = |Row { summary, difference, .. }: &Row| {
        let quantile = |index: usize| Some(wording::percentile(summary, summary.quantiles.as_ref()?.get(index)?));
        let quantiles = (0..percents.len()).map(|index| quantile(index).unwrap_or(NONE.into()));
        let more = quantiles.chain(leaves_out.then(|| grouped(summary.left_out))).collect();
        Some(Cell { estimate: summary.estimate?, difference: *difference, exact: None, more })
    };
    let more =
        percents.iter().map(|percent| format!("P{percent}")).chain(leaves_out.then(|| "Left out".into())).collect();
    Measure { name: name.into(), is_chance, more, cells: outputs.iter().map(|row| row.and_then(cell)).collect() }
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
    Cell {
        estimate: outcome.map_or_else(unseen, |outcome| outcome.probability),
        difference,
        exact: None,
        more: Vec::new(),
    }
}

#[derive(Serialize)]
pub struct SettingsKeys<'a> {
    /// Null if the models have different ones.
    function: Option<&'a str>,
    parameters: serde_json::Map<String, Value>,
    sweep: Vec<&'a str>,
    #[serde(skip_serializing_if = "Sampling::is_random")]
    sampling: Sampling,
}

#[derive(Serialize)]
pub struct Keys<'s, 'a> {
    runs: Vec<RunKeys<'s, 'a>>,
}

#[derive(Serialize)]
struct RunKeys<'s, 'a> {
    model: String,
    parameters: Parameters<'s>,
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

impl<'a> SettingsKeys<'a> {
    pub fn new(settings: &'a ComparisonSettings) -> Self {
        let function = settings.programs[0].function();
        Self {
            function: function.filter(|_| settings.programs.iter().all(|program| program.function() == function)),
            parameters: fixed_parameters(settings).into_iter().collect(),
            sweep: settings.grid().dimensions().iter().map(|dimension| dimension.name.as_str()).collect(),
            sampling: settings.sampling(),
        }
    }
}

impl<'s, 'a> Keys<'s, 'a> {
    pub fn new(settings: &'s ComparisonSettings, rows: &'a [Vec<Row>]) -> Self {
        let run = |(index, outputs): (usize, &'a Vec<Row>)| {
            let output = |row: &'a Row| RowKeys {
                output: OutputKeys::new(&row.summary),
                difference: (index > 0).then_some(row.difference),
                label_differences: row
                    .label_differences
                    .iter()
                    .map(|(value, difference)| LabelKeys { value, difference: *difference })
                    .collect(),
            };
            let parameters = Parameters(settings.programs[index].parameters());
            RunKeys { model: settings.model_name(index), parameters, outputs: outputs.iter().map(output).collect() }
        };
        Self { runs: rows.iter().enumerate().map(run).collect() }
    }
}

pub fn write_csv(settings: &ComparisonSettings, rows: &[Vec<Row>], out: &mut dyn Write) -> io::Result<()> {
    let (mut writer, swept) = (::csv::Writer::from_writer(out), settings.grid().dimensions());
    let names = swept.iter().map(|dimension| text_cell(&dimension.name));
    writer.write_record(["model".into()].into_iter().chain(names).chain(csv::HEADER.map(Into::into)))?;
    for (index, outputs) in rows.iter().enumerate() {
        // A negative number is no formula.
        let cell = |value: &str| if value.parse().is_ok_and(f64::is_finite) { value.into() } else { text_cell(value) };
        let mut front = vec![text_cell(&settings.model_name(index))];
        front.extend(Dimension::values_at(swept, index).into_iter().map(cell));
        for Row { summary, difference, label_differences } in outputs {
            let mut statistics = csv::rows(summary);
            statistics.extend(difference.map(|difference| csv::row(&summary.name, "difference", &difference)));
            for (label, difference) in label_differences {
                statistics.push(csv::row(&summary.name, &format!("difference_P({})", printable(label)), difference));
            }
            statistics.iter().try_for_each(|statistic| writer.write_record(front.iter().chain(statistic)))?;
        }
    }
    writer.flush()
}
