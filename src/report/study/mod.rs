//! A sweep or a comparison as plain data, with its text and its picture.

pub mod comparison;
pub mod curve;
pub mod frame;
pub mod heat_map;
pub mod plot;
pub mod text;

use super::rounding::Rounding;
use crate::Estimate;
use crate::cli::console::{printable, shortened};
use serde::{Deserialize, Serialize};

/// The widest that a name or a value is shown.
const WIDEST: usize = 40;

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

/// Something that differs between rows, with its values as they were typed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    pub name: String,
    pub values: Vec<String>,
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

impl Dimension {
    /// Each dimension's value in a row.
    pub fn values_at(dimensions: &[Self], mut row: usize) -> Vec<&str> {
        let mut values = vec![""; dimensions.len()];
        for (value, dimension) in values.iter_mut().zip(dimensions).rev() {
            *value = &dimension.values[row % dimension.values.len()];
            row /= dimension.values.len();
        }
        values
    }

    /// The values, if all are numbers.
    fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(|value| value.parse().ok().filter(|number: &f64| number.is_finite())).collect()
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
