//! A model's CSV report: a row for each output and statistic.

use crate::Estimate;
use crate::model::{OutputKind, OutputValue, Summary};
use crate::report::csv::{estimate_cells, number_cell, text_cell};
use crate::report::escape::printable;
use std::io::{self, Write};

pub const HEADER: [&str; 5] = ["output", "statistic", "estimate", "low", "high"];

pub fn write(rows: impl Iterator<Item = [String; 5]>, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(HEADER)?;
    for row in rows {
        writer.write_record(row)?;
    }
    writer.flush()
}

/// The rows of one output, and then those of its points.
pub fn rows(output: &Summary) -> Vec<[String; 5]> {
    let mut statistics = Vec::new();
    statistics.extend(output.estimate.map(|estimate| (main_statistic(output).into(), estimate)));
    for (name, value) in
        [("count", Some(output.count as f64)), ("sd", output.sd), ("min", output.min), ("max", output.max)]
    {
        statistics.extend(value.map(|value| (name.into(), Estimate::new(value, None))));
    }
    let quantiles = || output.quantiles.iter().flatten();
    statistics.extend(quantiles().map(|quantile| (format!("p{}", quantile.percent), quantile.estimate)));
    statistics.extend(quantiles().map(|quantile| (format!("tail_mean_p{}", quantile.percent), quantile.tail_mean)));
    for outcome in output.outcomes.iter().flatten() {
        statistics.extend(outcome_statistic(&outcome.value).map(|name| (name, outcome.probability)));
    }
    let own = statistics.iter().map(|(statistic, estimate): &(String, _)| row(&output.name, statistic, estimate));
    own.chain(output.points.iter().flat_map(rows)).collect()
}

pub fn row(output: &str, statistic: &str, estimate: &Estimate) -> [String; 5] {
    let [value, low, high] = estimate_cells(estimate);
    [text_cell(output), text_cell(statistic), value, low, high]
}

pub fn main_statistic(output: &Summary) -> &'static str {
    if output.kind == OutputKind::Chance { "probability" } else { "mean" }
}

/// A chance has its row already.
pub fn outcome_statistic(value: &OutputValue) -> Option<String> {
    match value {
        OutputValue::Bool(_) => None,
        OutputValue::Number(number) => Some(format!("P({})", number_cell(*number))),
        OutputValue::Label(label) => Some(format!("P({})", printable(label))),
    }
}
