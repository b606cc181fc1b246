//! A model's picture: a panel for each output, or for each family of outputs if they are many.

mod bars;
mod chances;
pub mod distributions;
mod families;
mod histogram;
mod percentile_marks;
pub mod series;
pub mod tornado;

use super::wording;
use crate::model::{OutputKind, Summary};
use crate::report::panels::{self, Panel};
use crate::report::{ChartKind, RunFacts};
use std::io;

const MOST_IN_ONE_COLUMN: usize = 5;
/// The height that a panel's heading takes.
const ABOVE: i32 = 44;

/// What all the panels of a picture go by.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub run: &'a RunFacts,
    pub chart: ChartKind,
    pub has_chosen_percents: bool,
}

pub fn draw(title: &str, outputs: &[&Summary], style: Style<'_>) -> io::Result<String> {
    let panels = match outputs.len() > wording::MOST_IN_FULL {
        true => families::panels(outputs, style),
        false => outputs.iter().map(|output| panel(output, style)).collect(),
    };
    panels::draw(title, style.run, &panels, MOST_IN_ONE_COLUMN)
}

/// Whether it is a number whose distribution can be drawn.
pub fn varies(output: &Summary) -> bool {
    output.kind == OutputKind::Number && output.shape.is_some() && output.min < output.max
}

fn panel<'a>(output: &'a Summary, style: Style<'a>) -> Panel<'a> {
    let heading = wording::headline(output, &style.run.level());
    match (output.kind, style.chart) {
        _ if output.count == 0 => Panel::remark(heading),
        (OutputKind::Series, _) => series::panel(output, style),
        (OutputKind::Chance | OutputKind::Label, _) => chances::panel(heading, output),
        (OutputKind::Number, _) if !varies(output) => Panel::remark(heading),
        (OutputKind::Number, ChartKind::Auto | ChartKind::Histogram) => histogram::panel(heading, output, style),
        (OutputKind::Number, _) => distributions::panel(heading, vec![(String::new(), output)], style),
    }
}
