//! A line for each throw, and then the table.

use crate::games::skeeball::{self, Settings};
use crate::report::skeeball::text;
use crate::{Histogram, Record};
use std::io::{self, Write};
use std::time::Instant;

pub fn write(settings: &Settings, seed: u64, count: u64, out: &mut impl Write) -> io::Result<()> {
    let started = Instant::now();
    // A field narrower than one unit needs more than two decimals.
    let decimals = 2 + (-settings.board.width.max(settings.board.height).log10()).ceil().max(0.0) as usize;
    let mut outcomes = Histogram::default();
    let mut digits = itoa::Buffer::new();
    // Pieces, since `write!` would take most of the time.
    for (number, throw) in (1..=count).zip(skeeball::throws(settings, seed, 0)) {
        outcomes.record(throw.points);
        out.write_all(b"Throw ")?;
        out.write_all(digits.format(number).as_bytes())?;
        out.write_all(b" landed at (")?;
        write_coordinate(throw.x, decimals, out)?;
        out.write_all(b", ")?;
        write_coordinate(throw.y, decimals, out)?;
        if throw.points == 0 {
            out.write_all(b") and missed.\n")?;
        } else {
            out.write_all(b") for ")?;
            out.write_all(digits.format(throw.points).as_bytes())?;
            out.write_all(b" points.\n")?;
        }
    }
    text::write_table("Done!", started.elapsed(), &settings.board.row_points(), &outcomes, out)
}

#[inline]
fn write_coordinate(value: f64, decimals: usize, out: &mut impl Write) -> io::Result<()> {
    if decimals != 2 || value.abs() > 1e9 {
        return write!(out, "{value:.decimals$}");
    }
    let hundredths = (value.abs() * 100.0 + 0.5) as u64;
    if value < 0.0 {
        out.write_all(b"-")?;
    }
    out.write_all(itoa::Buffer::new().format(hundredths / 100).as_bytes())?;
    out.write_all(&[b'.', b'0' + (hundredths / 10 % 10) as u8, b'0' + (hundredths % 10) as u8])
}
