//! A study's picture: a panel for each measure.

use super::frame::{ABOVE, BELOW, WIDTH, value_axis};
use super::{Dimension, Measure, Study, WIDEST, abridged, curve, heat_map};
use crate::mention::{FORMAT, PLOT, SWEEP};
use crate::report::RunFacts;
use crate::report::chart::{Axis, Chart};
use crate::report::escape::shortened;
use crate::report::plot::{BLUE, Canvas, Drawn, HEADING, PALETTE, VERMILION, font, picture};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::io;
use unicode_width::UnicodeWidthStr;

const MOST_IN_ONE_COLUMN: usize = 3;
const MOST_PANELS: usize = 64;
/// The height of a row in a list, and the most rows that a list shows.
const ROW: i32 = 34;
const MOST_LISTED: usize = 40;

/// How the dimensions that have several values are laid out.
enum Layout<'a> {
    List(Option<&'a Dimension>),
    /// A curve over numbers, for each value of the other dimension if there is one.
    Curves(curve::Family<'a>),
    HeatMap([&'a Dimension; 2]),
}

/// Refuses, with the reason, a study of so many models and these dimensions if it has no picture.
pub fn check(models: usize, dimensions: &[Dimension]) -> Result<(), String> {
    let counts = dimensions.iter().map(|dimension| dimension.values.len()).chain([models]);
    if counts.filter(|&count| count > 1).count() <= 2 {
        return Ok(());
    }
    let csv = FORMAT.with("csv");
    Err(format!("{PLOT} shows at most two things that vary, counting the model and each {SWEEP}; use {csv}"))
}

fn layout(dimensions: &[Dimension]) -> io::Result<Layout<'_>> {
    let are_few_names = |names: &Dimension| names.numbers().is_none() && names.values.len() <= PALETTE.len();
    let curves = |along, each, is_along_first| curve::Family::new(along, each, is_along_first).map(Layout::Curves);
    match dimensions.iter().filter(|dimension| dimension.values.len() > 1).collect::<Vec<_>>()[..] {
        [] => Ok(Layout::List(dimensions.first())),
        [only] => Ok(curves(only, None, true).unwrap_or(Layout::List(Some(only)))),
        [first, second] => {
            let by_first = || curves(second, Some(first), false).filter(|_| are_few_names(first));
            let by_second = || curves(first, Some(second), true).filter(|_| are_few_names(second));
            Ok(by_first().or_else(by_second).unwrap_or(Layout::HeatMap([first, second])))
        }
        _ => Err(io::Error::other("a picture shows at most two things that vary")),
    }
}

pub fn draw(study: &Study, run: &RunFacts) -> io::Result<String> {
    let layout = layout(&study.dimensions)?;
    let inside = match &layout {
        Layout::List(names) => ROW * names.map_or(1, |names| names.values.len().min(MOST_LISTED)) as i32,
        Layout::Curves(_) => 380,
        Layout::HeatMap(dimensions) => heat_map::size(*dimensions).1,
    };
    let measures = &study.measures[..study.measures.len().min(MOST_PANELS)];
    let columns = if measures.len() > MOST_IN_ONE_COLUMN { 2 } else { 1 };
    let height = (ABOVE + inside + BELOW) as u32;
    let size = (WIDTH as u32 * columns, HEADING + height * (measures.len() as u32).div_ceil(columns));
    picture(run, &study.title, size, &|canvas| {
        for (index, measure) in (0..).zip(measures) {
            let corner = (index % columns * WIDTH as u32, HEADING + index / columns * height);
            let panel = &canvas.clone().shrink(corner, (WIDTH as u32, height));
            let remark = match &layout {
                _ if measure.rows().next().is_none() => ": no values".into(),
                Layout::List(names) => list(*names, measure, inside, panel).map(|()| list_remark(measure, run))?,
                Layout::Curves(family) => {
                    family.draw(measure, inside, panel).map(|()| format!(", with its {} interval", run.level()))?
                }
                Layout::HeatMap(dimensions) => heat_map::draw(study, *dimensions, measure, panel)?,
            };
            panel.draw_text(&shortened(&(measure.heading() + &remark), 100), &font(20), (24, 14))?;
        }
        Ok(())
    })
}

fn list_remark(measure: &Measure, run: &RunFacts) -> String {
    let cut =
        if measure.cells.len() > MOST_LISTED { format!(", in the highest {MOST_LISTED} rows") } else { String::new() };
    format!(", with its {} interval{cut}", run.level())
}

/// A line for each row, with a dot at its estimate.
fn list(names: Option<&Dimension>, measure: &Measure, height: i32, canvas: &Canvas<'_>) -> Drawn {
    let mut rows = if measure.cells.len() > MOST_LISTED { measure.ranked() } else { measure.rows().collect() };
    rows.truncate(MOST_LISTED);
    let name = |row: usize| names.map_or(String::new(), |names| abridged(&names.values[row], WIDEST));
    let widest = rows.iter().map(|&(row, _)| name(row).width()).max().unwrap_or(0) as i32;
    let across = 50 + 8 * widest..WIDTH - 130;
    let (x, y) = (value_axis(measure), Axis::linear(0.0, rows.len() as f64));
    let chart = Chart { canvas, across, down: ABOVE..ABOVE + height, x, y };
    let rounding = measure.rounding(rows.iter().map(|(_, cell)| &cell.estimate));
    for (place, &(row, cell)) in rows.iter().rev().enumerate() {
        let value = cell.estimate.value();
        let middle = place as f64 + 0.5;
        let (low, high) = cell.estimate.interval().unwrap_or((value, value));
        let dot @ (_, level) = chart.pixel((value, middle));
        chart.line([(f64::MIN, middle), (f64::MAX, middle)], BLACK.mix(0.12).into())?;
        chart.line([(low, middle), (high, middle)], BLUE.stroke_width(3))?;
        canvas.draw(&Circle::new(dot, 5, BLUE.filled()))?;
        if let Some(exact) = cell.exact {
            canvas.draw(&Cross::new(chart.pixel((exact, middle)), 5, VERMILION.stroke_width(2)))?;
        }
        chart.text(&name(row), (chart.across.start - 14, level), HPos::Right, BLACK)?;
        chart.text(&rounding.show(value), (chart.across.end + 14, level), HPos::Left, BLACK)?;
    }
    chart.draw_x_axis("")
}
