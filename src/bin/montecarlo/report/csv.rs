//! The CSV report. It holds only numbers, so nothing needs quoting.

use super::Report;
use crate::batch::game::Game;
use std::io::{self, Write};

pub fn write<G: Game>(report: &Report<'_, G>, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "value,count,probability,low,high,exact")?;
    for row in report.rows() {
        let (low, high) = row.probability.interval().unwrap_or((0.0, 1.0));
        let cells = [row.probability.value(), low, high, row.exact]
            .map(|cell| if cell.is_nan() { String::new() } else { format!("{cell:?}") });
        writeln!(out, "{},{},{}", row.value, row.count, cells.join(","))?;
    }
    Ok(())
}
