//! Columns that line up, wide characters included.

use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Each row as a line. The first `left` columns are flush left, and the rest flush right.
pub fn lines<const N: usize>(rows: &[[String; N]], left: usize, gap: &str) -> Vec<String> {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: [String; N] = std::array::from_fn(|column| {
            let (cell, padding) = (&row[column], " ".repeat(widths[column] - row[column].width()));
            if column < left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        cells.join(gap).trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

pub fn write<const N: usize>(rows: &[[String; N]], left: usize, gap: &str, out: &mut dyn Write) -> io::Result<()> {
    lines(rows, left, gap).iter().try_for_each(|line| writeln!(out, "{line}"))
}
