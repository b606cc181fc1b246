//! The CSV report.

use super::distribution::Distribution;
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
