//! The rows of a sweep of skee-ball or darts.

use super::grid::Grid;
use super::{Cell, Measure, Study, SweepRows};
use crate::report::csv::number_cell;
use crate::report::distribution::Distribution;
use crate::report::json::DistributionKeys;
use crate::report::model::csv;
use crate::report::numbers::parse_number;
use crate::{Confidence, Estimate};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;

pub struct GameRows<Settings> {
    pub title: String,
    /// What a trial's number counts.
    pub output: &'static str,
    /// The settings of the first row.
    pub first: Settings,
    pub grid: Grid,
    /// Each row's estimates, and how far its mean lies above the first row's.
    pub rows: Vec<(Distribution, Option<Estimate>)>,
}

#[derive(Serialize)]
struct SettingsKeys<'a, Settings> {
    #[serde(flatten)]
    first: &'a Settings,
    sweep: Vec<&'a str>,
}

#[derive(Serialize)]
struct RunKeys {
    parameters: BTreeMap<String, Value>,
    #[serde(flatten)]
    distribution: DistributionKeys,
}

impl<Settings: Serialize + Send + Sync> SweepRows for GameRows<Settings> {
    fn count(&self) -> usize {
        self.rows.len()
    }

    fn study(&self, _confidence: Confidence) -> Study {
        let cell = |(row, difference): &(Distribution, _)| {
            Some(Cell { exact: row.exact_mean(), ..Cell::new(row.mean, *difference) })
        };
        let cells = self.rows.iter().map(cell).collect();
        Study {
            title: self.title.clone(),
            dimensions: self.grid.dimensions().into(),
            measures: vec![Measure { name: self.output.into(), cells, ..Measure::default() }],
            notes: Vec::new(),
            has_many_outputs: false,
            // As a board's y does.
            runs_down: self.grid.names().last() == Some(&"aim_y"),
        }
    }

    fn settings_keys(&self) -> impl Serialize {
        SettingsKeys { first: &self.first, sweep: self.grid.names() }
    }

    fn row_keys(&self, row: usize) -> impl Serialize {
        let (distribution, difference) = &self.rows[row];
        let number = |text: String| serde_json::from_str(&as_cell(&text)).unwrap_or_default();
        RunKeys {
            parameters: self.grid.point(row).into_iter().map(|(name, value)| (name, number(value))).collect(),
            distribution: DistributionKeys::new(distribution).with_difference(*difference),
        }
    }

    fn csv_header(&self) -> Vec<String> {
        self.grid.names().into_iter().chain(csv::HEADER).chain(["exact"]).map(String::from).collect()
    }

    fn csv_lines(&self, row: usize) -> (Vec<String>, Vec<Vec<String>>) {
        let (this, difference) = &self.rows[row];
        let line = |statistic: &str, estimate: &Estimate, exact: Option<f64>| {
            let exact = exact.map(number_cell).unwrap_or_default();
            csv::row(self.output, statistic, estimate).into_iter().chain([exact]).collect()
        };
        let exact_difference = this.exact_mean().zip(self.rows[0].0.exact_mean()).map(|(this, first)| this - first);
        let mut lines = vec![line("mean", &this.mean, this.exact_mean())];
        lines.extend(difference.map(|difference| line("difference", &difference, exact_difference)));
        lines.extend(this.rows.iter().map(|it| line(&format!("P({})", it.value), &it.probability, it.exact)));
        (self.grid.point(row).iter().map(|(_, value)| as_cell(value)).collect(), lines)
    }
}

fn as_cell(value: &str) -> String {
    parse_number(value).map(number_cell).unwrap_or_default()
}
