//! Upright bars on one scale, for the means or chances of many outputs or points.

use super::ABOVE;
use crate::model::{OutputKind, Summary};
use crate::report::chart::{Axis, Chart, GREY, extent};
use crate::report::escape::shortened;
use crate::report::panels::{Panel, WIDTH};
use crate::report::plot::{Canvas, Drawn, SKY_BLUE, font};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

const ACROSS: Range<i32> = 100..WIDTH - 30;
const DOWN: Range<i32> = ABOVE + 10..ABOVE + 310;
/// The pixels that a character takes along a name, and that a name takes when it stands upright.
const CHARACTER: i32 = 7;
const UPRIGHT: i32 = 10;
const LONGEST_NAME: usize = 20;

/// What is written under the bars.
pub enum Names {
    /// Their numbers, from this one.
    From(usize),
    Each(Vec<String>),
}

/// `subject` completes "Mean of".
pub fn panel<'a>(subject: &str, outputs: Vec<&'a Summary>, names: Names, level: &str) -> Panel<'a> {
    let are_chances = outputs.iter().all(|output| output.kind == OutputKind::Chance || output.count == 0);
    let heading = format!("{} of {subject}, with its {level} interval", if are_chances { "Chance" } else { "Mean" });
    let (names, below) = match names {
        Names::Each(names) => {
            let names: Vec<_> = names.iter().map(|name| shortened(name, LONGEST_NAME)).collect();
            let below = if stand_upright(&names) { widest(&names) + 24 } else { 40 };
            (Names::Each(names), below)
        }
        numbers @ Names::From(_) => (numbers, 40),
    };
    Panel::new(heading, DOWN.end + below, move |canvas| draw(&outputs, &names, are_chances, canvas))
}

fn widest(names: &[String]) -> i32 {
    CHARACTER * names.iter().map(|name| name.width()).max().unwrap_or(0) as i32
}

fn stand_upright(names: &[String]) -> bool {
    (widest(names) + CHARACTER) * names.len() as i32 > ACROSS.len() as i32
}

fn draw(outputs: &[&Summary], names: &Names, are_chances: bool, canvas: &Canvas<'_>) -> Drawn {
    let first = if let Names::From(first) = names { *first as f64 } else { 0.0 };
    let bars = || (0..).zip(outputs).filter_map(|(place, output)| Some((first + f64::from(place), output.estimate?)));
    // A point that few trials reach has a wide interval, which must not flatten the others.
    let (low, high) = extent(bars().map(|(_, estimate)| estimate.value()).chain([0.0])).unwrap_or((0.0, 1.0));
    let (least, most) = (1.25 * low, if are_chances { (1.25 * high).min(1.0) } else { 1.25 * high });
    let ends = bars().filter_map(|(_, estimate)| estimate.interval()).flat_map(<[f64; 2]>::from);
    let (low, high) =
        extent(ends.map(|end| (1.04 * end).max(least).min(most)).chain([low, high])).unwrap_or((low, high));
    let x = Axis::linear(first - 0.6, first + outputs.len() as f64 - 0.4).whole(true);
    let chart = Chart { canvas, across: ACROSS, down: DOWN, x, y: Axis::linear(low, high).percentages(are_chances) };
    chart.draw_y_axis()?;
    for (x, estimate) in bars().filter(|(_, estimate)| estimate.value().is_finite()) {
        let ((left, top), (right, bottom)) = (chart.pixel((x - 0.4, estimate.value())), chart.pixel((x + 0.4, 0.0)));
        canvas.draw(&Rectangle::new(
            [(left, top.min(bottom)), (right.max(left + 1), top.max(bottom))],
            SKY_BLUE.filled(),
        ))?;
        if let Some((low, high)) = estimate.interval() {
            let whisker = [(-0.15, low), (0.15, low), (0.0, low), (0.0, high), (-0.15, high), (0.15, high)];
            chart.line(whisker.map(|(offset, y)| (x + offset, y)), BLACK.stroke_width(1))?;
        }
    }
    let Names::Each(names) = names else { return chart.draw_x_axis("") };
    let style = match stand_upright(names) {
        true => font(14).transform(FontTransform::Rotate270).pos(Pos::new(HPos::Right, VPos::Center)),
        false => font(16).pos(Pos::new(HPos::Center, VPos::Top)),
    };
    let stride = (names.len() * UPRIGHT as usize).div_ceil(ACROSS.len()).max(1);
    for (place, name) in names.iter().enumerate().step_by(stride) {
        canvas.draw_text(name, &style.color(&GREY), (chart.pixel((place as f64, 0.0)).0, DOWN.end + 8))?;
    }
    Ok(())
}
