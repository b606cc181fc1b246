//! A sweep or a comparison as plain data, with its text and its picture.

pub mod comparison;
mod curve;
mod frame;
pub mod game_rows;
pub mod grid;
mod heat_map;
pub mod overlays;
pub mod plot;
mod text;

use super::convergence::Curve;
use super::escape::{printable, shortened};
use super::panels::{self, Panel};
use super::rounding::Rounding;
use super::{ChartKind, Results, RunFacts, TextStyle, json};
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

    /// Panels that show all rows together: their series, or with a chart their distributions.
    fn overlays<'a>(&'a self, _study: &Study, _run: &'a RunFacts, _chart: ChartKind) -> Vec<Panel<'a>> {
        Vec::new()
    }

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
        let study = self.study(run.confidence);
        plot::draw(&study, self.overlays(&study, run, ChartKind::Auto), run)
    }

    fn chart(&self, run: &RunFacts, chart: ChartKind) -> io::Result<String> {
        let study = self.study(run.confidence);
        let mut overlays = self.overlays(&study, run, chart);
        if overlays.is_empty() {
            overlays.push(Panel::remark("No output is a number with a distribution to draw.".into()));
        }
        panels::draw(&study.title, run, &plot::first_panels(overlays), plot::MOST_IN_ONE_COLUMN)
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
    /// Whether there are too many outputs for a table each.
    pub has_many_outputs: bool,
}

/// One thing that the rows estimate.
#[derive(Default)]
pub struct Measure {
    pub name: String,
    pub is_chance: bool,
    /// The percentile that its estimates are, if they are no means or chances.
    pub percent: Option<f64>,
    /// Those of the cells' `percentiles`.
    pub percents: Vec<f64>,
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
    /// Each with its row in the text's table of tail means.
    pub percentiles: Vec<(Estimate, [String; 5])>,
}

impl Cell {
    pub fn new(estimate: Estimate, difference: Option<Estimate>) -> Self {
        Self { estimate, difference, exact: None, more: Vec::new(), percentiles: Vec::new() }
    }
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
        let usual = || if self.is_chance { "Chance" } else { "Mean" }.into();
        let statistic = self.percent.map_or_else(usual, |percent| format!("P{percent}"));
        format!("{statistic} of {}", shortened(&self.name, 2 * WIDEST))
    }

    /// One of its percentiles, as a measure of its own.
    fn percentile(&self, place: usize) -> Self {
        let cell = |cell: &Option<Cell>| Some(Cell::new(cell.as_ref()?.percentiles.get(place)?.0, None));
        let (name, percent) = (self.name.clone(), Some(self.percents[place]));
        Self { name, percent, cells: self.cells.iter().map(cell).collect(), ..Self::default() }
    }

    /// The same cut in the notation of its estimates, which is one for all rows.
    fn notation(&self, rounding: Rounding) -> Rounding {
        let chances = self.rows().map(|(_, cell)| Rounding::size_of_chance(&cell.estimate));
        if self.is_chance { rounding.as_chance(Rounding::least_chance(chances)) } else { rounding }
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
        let middling = estimates.get(estimates.len() / 2).map(|estimate| Rounding::of(estimate, false));
        middling.map_or(Rounding::EXACT, |middling| self.notation(middling))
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
