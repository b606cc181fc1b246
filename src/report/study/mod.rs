//! A sweep or a comparison as plain data, with its text and its picture.

pub mod comparison;
mod curve;
mod frame;
pub mod game_rows;
pub mod grid;
mod heat_map;
pub mod plot;
mod text;

use super::convergence::Curve;
use super::escape::{printable, shortened};
use super::rounding::Rounding;
use super::{Results, RunFacts, TextStyle, json};
use crate::{Confidence, Estimate};
use grid::Dimension;
use serde::Serialize;
use std::io::{self, Write};

/// The widest that a name or a value is shown.
const WIDEST: usize = 40;

/// What the rows of a sweep measured, be they of a game or of models. Every format of a sweep is made from this.
pub trait SweepRows: Send + Sync {
    fn count(&self) -> usize;

    /// What the text and the picture show.
    fn study(&self, confidence: Confidence) -> Study;

    fn settings_keys(&self) -> impl Serialize;

    fn row_keys(&self, row: usize) -> impl Serialize;

    fn csv_header(&self) -> Vec<String>;

    /// The cells that say which row it is, and the further cells of each of its lines.
    fn csv_lines(&self, row: usize) -> (Vec<String>, Vec<Vec<String>>);
}

#[derive(Serialize)]
struct Runs<Keys> {
    runs: Vec<Keys>,
}

impl<R: SweepRows> Results for R {
    fn write_text(&self, run: &RunFacts, style: TextStyle, out: &mut dyn Write) -> io::Result<()> {
        text::write(&self.study(run.confidence), run, style, out)
    }

    fn write_json(&self, run: &RunFacts, _curves: &[Curve], out: &mut dyn Write) -> io::Result<()> {
        let runs = (0..self.count()).map(|row| self.row_keys(row)).collect();
        json::write(run, self.settings_keys(), Runs { runs }, out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(self.csv_header())?;
        for (front, lines) in (0..self.count()).map(|row| self.csv_lines(row)) {
            lines.iter().try_for_each(|line| writer.write_record(front.iter().chain(line)))?;
        }
        writer.flush()
    }

    fn svg(&self, run: &RunFacts) -> io::Result<String> {
        plot::draw(&self.study(run.confidence), run)
    }
}

/// Estimates for each row. The rows are every combination of the dimensions' values, and the last changes fastest.
pub struct Study {
    pub title: String,
    pub dimensions: Vec<Dimension>,
    pub measures: Vec<Measure>,
    /// What else the reader must know.
    pub notes: Vec<String>,
    /// Whether a heat map's second dimension runs down the page.
    pub runs_down: bool,
}

/// One thing that the rows estimate.
pub struct Measure {
    pub name: String,
    pub is_chance: bool,
    /// The headings of the cells' `more`.
    pub more: Vec<String>,
    /// One for each row.
    pub cells: Vec<Option<Cell>>,
}

pub struct Cell {
    pub estimate: Estimate,
    /// From the first row.
    pub difference: Option<Estimate>,
    pub exact: Option<f64>,
    /// Further columns of the text.
    pub more: Vec<String>,
}

impl Study {
    /// A row as `x=1, y=2`.
    fn describe(&self, row: usize) -> String {
        let values = self.dimensions.iter().zip(Dimension::values_at(&self.dimensions, row));
        let settings = values.map(|(dimension, value)| shortened(&format!("{}={value}", dimension.name), WIDEST));
        settings.collect::<Vec<_>>().join(", ")
    }
}

impl Measure {
    fn heading(&self) -> String {
        format!("{} of {}", if self.is_chance { "Chance" } else { "Mean" }, shortened(&self.name, 2 * WIDEST))
    }

    /// The rows that have an estimate.
    fn rows(&self) -> impl Iterator<Item = (usize, &Cell)> {
        let cells = self.cells.iter().enumerate().filter_map(|(row, cell)| Some((row, cell.as_ref()?)));
        cells.filter(|(_, cell)| cell.estimate.value().is_finite())
    }

    /// The same, from the highest estimate down.
    fn ranked(&self) -> Vec<(usize, &Cell)> {
        let mut rows: Vec<_> = self.rows().collect();
        rows.sort_by(|a, b| b.1.estimate.value().total_cmp(&a.1.estimate.value()));
        rows
    }

    /// Two digits of the middling error among some estimates.
    fn rounding<'a>(&self, estimates: impl Iterator<Item = &'a Estimate>) -> Rounding {
        let mut estimates: Vec<_> = estimates.filter(|estimate| estimate.half_width() != Some(0.0)).collect();
        estimates.sort_by(|a, b| a.half_width().unwrap_or(0.0).total_cmp(&b.half_width().unwrap_or(0.0)));
        let middling = estimates.get(estimates.len() / 2).map(|estimate| Rounding::of(estimate, self.is_chance));
        middling.unwrap_or(Rounding::EXACT)
    }
}

/// A dimension's value in about `width` characters. It loses its middle, since values often differ only at the end.
fn abridged(value: &str, width: usize) -> String {
    let letters: Vec<char> = printable(value).chars().collect();
    if letters.len() <= width {
        return String::from_iter(letters);
    }
    let (start, end) = (&letters[..width / 4], &letters[letters.len() + 3 + width / 4 - width..]);
    format!("{}...{}", String::from_iter(start), String::from_iter(end))
}
