//! An estimate over a grid of two dimensions, as colours.

use super::frame::ABOVE;
use super::{Dimension, Measure, Study, WIDEST, abridged};
use crate::report::chart::{Axis, Chart, GREY};
use crate::report::escape::shortened;
use crate::report::panels::WIDTH;
use crate::report::plot::{Canvas, Drawn, font};
use crate::report::rounding::Rounding;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::io;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

const LEFT: i32 = 140;
const LONGEST: f64 = 600.0;
/// The steps of the colour scale.
const SHADES: i32 = 64;

/// The map's width and height. Cells are square, unless that would make it very narrow.
pub(super) fn size(dimensions: [&Dimension; 2]) -> (i32, i32) {
    let [columns, rows] = dimensions.map(|dimension| dimension.values.len() as f64);
    let side = |cells: f64| (LONGEST * cells / columns.max(rows)).max(0.5 * LONGEST) as i32;
    (side(columns), side(rows))
}

/// Gives the end of the panel's heading.
pub(super) fn draw(
    study: &Study,
    dimensions: [&Dimension; 2],
    measure: &Measure,
    canvas: &Canvas<'_>,
) -> Result<String, DrawingAreaErrorKind<io::Error>> {
    let ((width, height), [columns, rows]) = (size(dimensions), dimensions.map(|dimension| dimension.values.len()));
    let (x, y) = (Axis::linear(0.0, columns as f64), Axis::linear(0.0, rows as f64));
    let chart = Chart { canvas, across: LEFT..LEFT + width, down: ABOVE..ABOVE + height, x, y };
    let level = |row: usize| if study.runs_down { rows - 1 - row } else { row } as f64;
    let point = |cell: usize, inside: f64| chart.pixel(((cell / rows) as f64 + inside, level(cell % rows) + inside));

    let ranked = measure.ranked();
    let [highest, lowest] = [ranked[0], ranked[ranked.len() - 1]].map(|(_, cell)| cell.estimate.value());
    let rounding =
        Rounding::to_digits_of(highest - lowest, 2).finer(Rounding::to_digits_of(highest.abs().max(lowest.abs()), 3));
    let rounding = measure.notation(rounding);
    let has_room = |text: &str| 8 * text.len() as i32 + 4 <= width / columns as i32 && height / rows as i32 >= 20;
    let has_figures = ranked.iter().all(|(_, cell)| has_room(&rounding.show(cell.estimate.value())));
    for &(index, cell) in &ranked {
        let value = cell.estimate.value();
        let shade = if highest > lowest { (0.5 * value - 0.5 * lowest) / (0.5 * highest - 0.5 * lowest) } else { 0.5 };
        let ((left, bottom), (right, top)) = (point(index, 0.0), point(index, 1.0));
        canvas
            .draw(&Rectangle::new([(left, top), (right.max(left + 1), bottom.max(top + 1))], colour(shade).filled()))?;
        if has_figures {
            chart.text(
                &rounding.show(value),
                point(index, 0.5),
                HPos::Center,
                if shade < 0.55 { WHITE } else { BLACK },
            )?;
        }
    }
    let (best, cell) = ranked[0];
    let ((left, bottom), (right, top)) = (point(best, 0.0), point(best, 1.0));
    canvas.draw(&Rectangle::new([(left - 1, top - 1), (right + 1, bottom + 1)], RED.stroke_width(2)))?;

    for (column, label) in labels(dimensions[0], |widest| width / (9 * widest + 18)) {
        chart.text(&label, (point(column * rows, 0.5).0, chart.down.end + 17), HPos::Center, GREY)?;
    }
    let mut left = LEFT;
    for (row, label) in labels(dimensions[1], |_| height / 36) {
        left = left.min(LEFT - 8 * label.width() as i32);
        chart.text(&label, (LEFT - 8, point(row, 0.5).1), HPos::Right, GREY)?;
    }
    chart.text(&shortened(&dimensions[0].name, WIDEST), (LEFT + width / 2, chart.down.end + 40), HPos::Center, GREY)?;
    let upright = font(17).color(&GREY).transform(FontTransform::Rotate270).pos(Pos::new(HPos::Center, VPos::Center));
    canvas.draw_text(&shortened(&dimensions[1].name, WIDEST), &upright, (left - 30, ABOVE + height / 2))?;
    draw_scale(lowest..highest, measure.is_chance, &chart)?;

    let highest = measure.notation(Rounding::of(&cell.estimate, false)).show(highest);
    Ok(format!(": highest {highest}, outlined, at {}", study.describe(best)))
}

fn colour(shade: f64) -> RGBColor {
    ViridisRGB::get_color(if shade.is_nan() { 0.5 } else { shade.clamp(0.0, 1.0) })
}

/// Evenly spaced values with their places. `most` says how many fit, given the widest.
fn labels(dimension: &Dimension, most: impl Fn(i32) -> i32) -> Vec<(usize, String)> {
    let labels: Vec<String> = dimension.values.iter().map(|value| abridged(value, 12)).collect();
    let most = most(labels.iter().map(|label| label.width()).max().unwrap_or(1) as i32).max(1) as usize;
    let strides = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    let stride = strides.into_iter().find(|stride| stride * most >= labels.len()).unwrap_or(1);
    // Counting from a zero gives round labels.
    let zero = labels.iter().position(|label| label.parse() == Ok(0.0)).unwrap_or(0);
    labels.into_iter().enumerate().skip(zero % stride).step_by(stride).collect()
}

fn draw_scale(values: Range<f64>, is_chance: bool, map: &Chart<'_, '_>) -> Drawn {
    let right = (map.across.end + 130).min(WIDTH - 16);
    let y = Axis::linear(values.start, values.end).percentages(is_chance);
    let scale = Chart { across: right - 24..right, down: map.down.clone(), y, ..*map };
    scale.draw_y_axis()?;
    let edge = |step: i32| map.down.end - map.down.len() as i32 * step / SHADES;
    (0..SHADES).try_for_each(|step| {
        let shade = colour((f64::from(step) + 0.5) / f64::from(SHADES));
        map.canvas.draw(&Rectangle::new([(right - 24, edge(step + 1)), (right, edge(step))], shade.filled()))
    })
}
