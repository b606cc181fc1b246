//! The drivers of an output, as bars from the strongest down.

use super::ABOVE;
use crate::model::Driver;
use crate::report::chart::{Axis, Chart, GREY, extent};
use crate::report::escape::shortened;
use crate::report::model::drivers::{correlation_rounding, share_rounding};
use crate::report::model::wording::WIDEST_NAME;
use crate::report::panels::{Panel, WIDTH};
use crate::report::plot::{Canvas, Drawn, PALETTE, SKY_BLUE};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use unicode_width::UnicodeWidthStr;

const MOST_ROWS: usize = 80;
/// The rows are lower if there are more than this.
const MOST_TALL_ROWS: usize = 20;
const TOP: i32 = ABOVE + 28;
const BELOW: i32 = 62;

/// `drivers` are ranked.
pub fn panel<'a>(name: &str, drivers: &'a [Driver], level: String) -> Panel<'a> {
    let known: Vec<_> = drivers.iter().filter(|driver| driver.correlation.value().is_finite()).collect();
    let mut heading = format!("What drives {}", shortened(name, WIDEST_NAME));
    if known.is_empty() {
        return Panel::remark(heading + ": no other output varies with it");
    }
    if known.len() > MOST_ROWS {
        heading += &format!(": the strongest {MOST_ROWS} of {} outputs", known.len());
    }
    let rows = known.len().min(MOST_ROWS);
    let height = rows as i32 * if rows > MOST_TALL_ROWS { 17 } else { 30 };
    Panel::new(heading, TOP + height + BELOW, move |canvas| draw(&known[..rows], height, &level, canvas))
}

fn draw(drivers: &[&Driver], height: i32, level: &str, canvas: &Canvas<'_>) -> Drawn {
    let name = |driver: &Driver| shortened(&driver.output, WIDEST_NAME);
    let widest = drivers.iter().map(|driver| name(driver).width()).max().unwrap_or(0) as i32;
    let ends = |Driver { correlation, .. }: &Driver| {
        correlation.interval().unwrap_or((correlation.value(), correlation.value()))
    };
    let (low, high) =
        extent(drivers.iter().flat_map(|it| <[f64; 2]>::from(ends(it))).chain([0.0])).unwrap_or((0.0, 1.0));
    let (x, y) = (Axis::linear(low, high), Axis::linear(0.0, drivers.len() as f64));
    let chart = Chart { canvas, across: 40 + 8 * widest..WIDTH - 210, down: TOP..TOP + height, x, y };
    let (correlations, shares) =
        (correlation_rounding(drivers.iter().copied()), share_rounding(drivers.iter().copied()));
    let columns = [WIDTH - 110, WIDTH - 24];
    for (place, driver) in drivers.iter().rev().enumerate() {
        let (middle, value) = (place as f64 + 0.5, driver.correlation.value());
        let corners = [(value.min(0.0), middle + 0.4), (value.max(0.0), middle - 0.4)].map(|at| chart.pixel(at));
        canvas.draw(&Rectangle::new(corners, if value < 0.0 { PALETTE[1] } else { SKY_BLUE }.filled()))?;
        chart.whisker_across(ends(driver), middle, 0.2)?;
        let y = chart.pixel((0.0, middle)).1;
        chart.text(&name(driver), (chart.across.start - 10, y), HPos::Right, BLACK)?;
        chart.text(&correlations.show(value), (columns[0], y), HPos::Right, BLACK)?;
        chart.text(&shares.show(driver.share.value()), (columns[1], y), HPos::Right, BLACK)?;
    }
    chart.line([(0.0, 0.0), (0.0, f64::MAX)], GREY.stroke_width(1))?;
    chart.text("Correlation", (columns[0], TOP - 14), HPos::Right, GREY)?;
    chart.text("Share", (columns[1], TOP - 14), HPos::Right, GREY)?;
    chart.draw_x_axis(&format!("correlation, with its {level} interval"))
}
