//! Columns that line up, wide characters included.

use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Each row as a line. The first `left` columns are flush left, and the rest flush right.
pub fn lines(rows: &[impl AsRef<[String]>], left: usize, gap: &str) -> Vec<String> {
    lay_out(&rows.iter().map(AsRef::as_ref).collect::<Vec<_>>(), left, gap)
}

/// Apart from [`lines`], so that it is compiled once and not for each length of row.
fn lay_out(rows: &[&[String]], left: usize, gap: &str) -> Vec<String> {
    let mut widths = vec![0; rows.iter().map(|row| row.len()).max().unwrap_or(0)];
    for row in rows {
        widths.iter_mut().zip(*row).for_each(|(width, cell)| *width = cell.width().max(*width));
    }
    let padded = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if column < left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
    };
    let line = |row: &[String]| {
        // A column that is empty throughout takes no gap.
        let cells: Vec<_> = row.iter().enumerate().map(padded).filter(|cell| !cell.is_empty()).collect();
        cells.join(gap).trim_end().to_owned()
    };
    rows.iter().map(|row| line(row)).collect()
}

pub fn write<const N: usize>(rows: &[[String; N]], left: usize, gap: &str, out: &mut dyn Write) -> io::Result<()> {
    lines(rows, left, gap).iter().try_for_each(|line| writeln!(out, "{line}"))
}
