//! A study's picture: a panel for each measure.

use super::frame::{ABOVE, BELOW, value_axis};
use super::{Cell, Dimension, Measure, Study, WIDEST, abridged, curve, heat_map};
use crate::mention::{FORMAT, PLOT, SWEEP};
use crate::report::RunFacts;
use crate::report::chart::{Axis, Chart, GREY};
use crate::report::panels::{self, Panel, WIDTH, draw_heading};
use crate::report::plot::{BLUE, Canvas, Drawn, PALETTE, SKY_BLUE, VERMILION, font};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::io;
use unicode_width::UnicodeWidthStr;

pub(super) const MOST_IN_ONE_COLUMN: usize = 3;
const MOST_PANELS: usize = 24;
/// With more values than this in both sweeps, they make a heat map.
const MOST_CURVES: usize = 6;
/// The height of a row in a list, and the most rows that a list shows.
const ROW: i32 = 34;
const ROW_WITH_PERCENTILES: i32 = 52;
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
    let are_few =
        |each: &Dimension| each.values.len() <= if each.numbers().is_some() { MOST_CURVES } else { PALETTE.len() };
    let curves = |along, each, is_along_first| curve::Family::new(along, each, is_along_first).map(Layout::Curves);
    match dimensions.iter().filter(|dimension| dimension.values.len() > 1).collect::<Vec<_>>()[..] {
        [] => Ok(Layout::List(dimensions.first())),
        [only] => Ok(curves(only, None, true).unwrap_or(Layout::List(Some(only)))),
        [first, second] => {
            let by_first = curves(second, Some(first), false).filter(|_| are_few(first));
            let by_second = curves(first, Some(second), true).filter(|_| are_few(second));
            let fewest =
                if first.values.len() < second.values.len() { by_first.or(by_second) } else { by_second.or(by_first) };
            Ok(fewest.unwrap_or(Layout::HeatMap([first, second])))
        }
        _ => Err(io::Error::other("a picture shows at most two things that vary")),
    }
}

/// The `overlays` come first.
pub fn draw(study: &Study, overlays: Vec<Panel<'_>>, run: &RunFacts) -> io::Result<String> {
    let layout = layout(&study.dimensions)?;
    // Where a panel has no room for the percentiles, each gets its own.
    let has_room =
        matches!(&layout, Layout::List(_)) || matches!(&layout, Layout::Curves(family) if family.is_one_curve());
    let apart = |measure: &Measure| {
        (0..measure.percents.len()).filter(|_| !has_room).map(|it| measure.percentile(it)).collect()
    };
    let percentiles: Vec<Vec<Measure>> = study.measures.iter().map(apart).collect();
    let measures =
        study.measures.iter().zip(&percentiles).flat_map(|(measure, more)| [measure].into_iter().chain(more));
    let own = measures.map(|measure| panel(study, &layout, measure, has_room && !measure.percents.is_empty(), run));
    panels::draw(&study.title, run, &first_panels(overlays.into_iter().chain(own).collect()), MOST_IN_ONE_COLUMN)
}

/// As many as a picture can hold.
pub(super) fn first_panels(mut panels: Vec<Panel<'_>>) -> Vec<Panel<'_>> {
    if panels.len() > MOST_PANELS {
        let remark = Panel::remark(format!("These are the first {MOST_PANELS} of {} panels.", panels.len()));
        panels.splice(MOST_PANELS.., [remark]);
    }
    panels
}

fn panel<'a>(
    study: &'a Study,
    layout: &'a Layout<'_>,
    measure: &'a Measure,
    with_percentiles: bool,
    run: &RunFacts,
) -> Panel<'a> {
    let heading = match with_percentiles {
        true => measure.heading().replacen("Mean", "Percentiles and mean", 1),
        false => format!("{}, with its {} interval", measure.heading(), run.level()),
    };
    match layout {
        _ if measure.rows().next().is_none() => Panel::remark(measure.heading() + ": no values"),
        Layout::List(names) => {
            let row = if with_percentiles { ROW_WITH_PERCENTILES } else { ROW };
            let inside = row * names.map_or(1, |names| names.values.len().min(MOST_LISTED)) as i32;
            let cut = (measure.cells.len() > MOST_LISTED).then(|| format!(", in the highest {MOST_LISTED} rows"));
            Panel::new(heading + &cut.unwrap_or_default(), ABOVE + inside + BELOW, move |canvas| {
                list(*names, measure, inside, canvas)
            })
        }
        Layout::Curves(family) => {
            Panel::new(heading, ABOVE + 380 + BELOW, move |canvas| family.draw(measure, 380, canvas))
        }
        Layout::HeatMap(dimensions) => {
            Panel::without_heading(ABOVE + heat_map::size(*dimensions).1 + BELOW, move |canvas| {
                draw_heading(&(measure.heading() + &heat_map::draw(study, *dimensions, measure, canvas)?), canvas)
            })
        }
    }
}

/// A bar from a row's lowest percentile to its highest, with a mark at each, and its name where there is room.
fn draw_percentiles(cell: &Cell, percents: &[f64], middle: f64, chart: &Chart<'_, '_>) -> Drawn {
    let marks: Vec<_> = cell.percentiles.iter().map(|(value, _)| chart.pixel((value.value(), middle))).collect();
    let (Some(&(left, y)), Some(&(right, _))) = (marks.first(), marks.last()) else { return Ok(()) };
    chart.canvas.draw(&Rectangle::new([(left, y - 8), (right, y + 8)], SKY_BLUE.mix(0.35).filled()))?;
    let mut free_from = i32::MIN;
    for (&(x, _), percent) in marks.iter().zip(percents) {
        chart.canvas.draw(&PathElement::new([(x, y - 9), (x, y + 9)], GREY.stroke_width(2)))?;
        let name = format!("P{percent}");
        if x - 4 * name.len() as i32 >= free_from {
            chart.canvas.draw_text(
                &name,
                &font(14).color(&GREY).pos(Pos::new(HPos::Center, VPos::Center)),
                (x, y - 17),
            )?;
            free_from = x + 4 * name.len() as i32;
        }
    }
    Ok(())
}

/// A line for each row, with a dot at its estimate.
fn list(names: Option<&Dimension>, measure: &Measure, height: i32, canvas: &Canvas<'_>) -> Drawn {
    let mut rows = if measure.cells.len() > MOST_LISTED { measure.ranked() } else { measure.rows().collect() };
    rows.truncate(MOST_LISTED);
    let name = |row: usize| names.map_or(String::new(), |names| abridged(&names.values[row], WIDEST));
    let widest = rows.iter().map(|&(row, _)| name(row).width()).max().unwrap_or(0) as i32;
    let across = 50 + 8 * widest..WIDTH - 130;
    let (x, y) = (value_axis(measure, true), Axis::linear(0.0, rows.len() as f64));
    let chart = Chart { canvas, across, down: ABOVE..ABOVE + height, x, y };
    let rounding = measure.rounding(rows.iter().map(|(_, cell)| &cell.estimate));
    for (place, &(row, cell)) in rows.iter().rev().enumerate() {
        let value = cell.estimate.value();
        let middle = place as f64 + 0.5;
        let (low, high) = cell.estimate.interval().unwrap_or((value, value));
        let dot @ (_, level) = chart.pixel((value, middle));
        chart.line([(f64::MIN, middle), (f64::MAX, middle)], BLACK.mix(0.12).into())?;
        draw_percentiles(cell, &measure.percents, middle, &chart)?;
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
