//! The CSV report.

use super::distribution::Distribution;
use crate::Estimate;
use crate::report::escape::printable;
use std::io::{self, Write};

/// A row for each value. The cells are numbers, so nothing needs quoting.
pub fn write_distribution(distribution: &Distribution, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "value,count,probability,low,high,exact")?;
    for row in &distribution.rows {
        let (low, high) = row.probability.interval().unwrap_or((0.0, 1.0));
        let cells = [row.probability.value(), low, high, row.exact.unwrap_or(f64::NAN)]
            .map(|cell| if cell.is_nan() { String::new() } else { format!("{cell:?}") });
        writeln!(out, "{},{},{}", row.value, row.count, cells.join(","))?;
    }
    Ok(())
}

/// The user's text, which a spreadsheet must not take for a formula. It still needs a CSV writer's quoting.
pub fn text_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}

/// A number that reads back exactly. A whole one has no decimal point, and an undefined one is empty.
pub fn number_cell(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e16 {
        itoa::Buffer::new().format(value as i64).into()
    } else {
        serde_json::Number::from_f64(value).map(|number| number.to_string()).unwrap_or_default()
    }
}

/// The estimate, and the low and high end of its interval.
pub fn estimate_cells(estimate: &Estimate) -> [String; 3] {
    let (low, high) = estimate.interval().unwrap_or((f64::NAN, f64::NAN));
    [estimate.value(), low, high].map(number_cell)
}
