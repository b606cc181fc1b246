//! A number's histogram, with its cumulative curve.

use super::percentile_marks::PercentileMarks;
use super::{ABOVE, Style};
use crate::model::{Shape, Summary};
use crate::report::chart::{Axis, Chart, GREY};
use crate::report::escape::shortened;
use crate::report::model::histogram::Histogram;
use crate::report::model::wording;
use crate::report::numbers::{counted, grouped};
use crate::report::panels::{Panel, WIDTH};
use crate::report::plot::{BLUE, Canvas, Drawn, SKY_BLUE, VERMILION};
use crate::report::rounding::Rounding;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::ops::Range;

const MOST_BARS: usize = 80;
/// The height of the panel without a list of percentiles, and the pixels that its chart spans.
const HEIGHT: i32 = 420;
const ACROSS: Range<i32> = 80..WIDTH - 90;

pub fn panel<'a>(heading: String, output: &'a Summary, style: Style<'_>) -> Panel<'a> {
    let marks = PercentileMarks::new(output, style.has_chosen_percents, ACROSS);
    Panel::new(heading, HEIGHT + marks.list_height() as i32, move |canvas| {
        output.shape.iter().try_for_each(|shape| draw(output, shape, &marks, canvas))
    })
}

/// The bars, the share of trials at or below each value, the mean and the percentiles.
fn draw(output: &Summary, shape: &Shape, marks: &PercentileMarks, canvas: &Canvas<'_>) -> Drawn {
    let histogram = Histogram::new(output, shape, MOST_BARS.min(5 + 2 * output.count.isqrt() as usize));
    let bars = &histogram.bars;
    let (Some(first), Some(last)) = (bars.bars.first(), bars.bars.last()) else { return Ok(()) };
    // A whole number stands in the middle of its bar.
    let shift = if bars.whole { 0.5 } else { 0.0 };
    let (left, right) = (first.low - shift, last.high - shift);
    let x = if bars.logarithmic { Axis::logarithmic(left, right) } else { Axis::linear(left, right).whole(bars.whole) };
    let tallest = bars.bars.iter().map(|bar| bar.share).fold(0.0, f64::max);
    let y = Axis::linear(0.0, 1.08 * tallest).percentages(true);
    let chart = Chart { canvas, across: ACROSS, down: ABOVE + 52..HEIGHT - 62, x, y };
    chart.draw_y_axis()?;
    for bar in bars.bars.iter().filter(|bar| bar.share > 0.0) {
        let (corner, (right, bottom)) =
            (chart.pixel((bar.low - shift, bar.share)), chart.pixel((bar.high - shift, 0.0)));
        canvas.draw(&Rectangle::new([corner, ((right - 1).max(corner.0 + 1), bottom)], SKY_BLUE.mix(0.6).filled()))?;
    }
    chart.draw_x_axis(&axis_title(output, &histogram))?;
    chart.text("Chance", (chart.across.start - 8, chart.down.start - 18), HPos::Right, GREY)?;
    let chart = Chart { y: Axis::linear(0.0, 1.0), ..chart };
    cumulative_curve(shape, &histogram, &chart)?;
    marks.draw(&chart, HEIGHT)?;
    mean_mark(output, &chart)
}

fn axis_title(output: &Summary, Histogram { bars, at_lowest }: &Histogram) -> String {
    let percentage = |share: f64| Rounding::to_digits_of(share, 2).as_chance(share).show(share);
    let mut notes = Vec::new();
    if let Some((value, share)) = *at_lowest {
        notes.push(format!("no bar for the {} at exactly {}", percentage(share), Rounding::EXACT.show(value)));
    }
    if bars.logarithmic {
        notes.push("log scale".to_owned());
    }
    for (share, side) in [(bars.below, "left"), (bars.above, "right")] {
        if share > 0.0 {
            notes.push(format!("{} off the {side} edge", percentage(share)));
        }
    }
    if output.left_out > 0 {
        notes.push(format!("{} counted, {} gave None", counted(output.count, "trials"), grouped(output.left_out)));
    }
    let name = shortened(&output.name, wording::WIDEST_NAME);
    if notes.is_empty() { name } else { format!("{name} ({})", notes.join("; ")) }
}

fn cumulative_curve(shape: &Shape, Histogram { bars, at_lowest }: &Histogram, chart: &Chart<'_, '_>) -> Drawn {
    let mut points: Vec<_> = at_lowest.iter().flat_map(|&(value, share)| [(value, 0.0), (value, share)]).collect();
    for bar in &bars.bars {
        // The curve of whole numbers rises in steps.
        let end = if bars.whole { bar.high - 1.0 } else { bar.high };
        if points.is_empty() || bars.whole {
            points.push((bar.low, shape.share_below(bar.low)));
        }
        points.push((end, shape.share_below(bar.high)));
    }
    chart.line(points, BLUE.stroke_width(2))?;
    for quarter in 0..=4 {
        let (_, y) = chart.pixel((0.0, f64::from(quarter) / 4.0));
        chart.text(&format!("{}%", 25 * quarter), (chart.across.end + 8, y), HPos::Left, BLUE)?;
    }
    chart.text("At most", (chart.across.end + 8, chart.down.start - 18), HPos::Left, BLUE)
}

fn mean_mark(output: &Summary, chart: &Chart<'_, '_>) -> Drawn {
    match output.estimate.filter(|mean| chart.x.holds(mean.value())) {
        Some(mean) => {
            let x = chart.pixel((mean.value(), 0.0)).0;
            let corners = [(x, chart.down.end), (x - 7, chart.down.end - 12), (x + 7, chart.down.end - 12)];
            chart.canvas.draw(&Polygon::new(corners, VERMILION.filled()))?;
            chart.text("mean", (x, chart.down.end - 22), HPos::Center, VERMILION)
        }
        None => Ok(()),
    }
}
