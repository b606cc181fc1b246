//! A model's picture: a panel for each output.

use super::histogram::Histogram;
use super::percentile_marks::PercentileMarks;
use super::wording;
use crate::Estimate;
use crate::model::{OutputKind, Shape, Summary};
use crate::report::RunFacts;
use crate::report::chart::{Axis, Chart, GREY};
use crate::report::escape::shortened;
use crate::report::numbers::{counted, grouped};
use crate::report::plot::{BLUE, Canvas, Drawn, HEADING, SKY_BLUE, VERMILION, font, picture};
use crate::report::rounding::Rounding;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::io;
use std::ops::Range;

pub const WIDTH: u32 = 900;
/// With more outputs than this, the panels stand in two columns.
const MOST_IN_ONE_COLUMN: usize = 5;
const MOST_BARS: usize = 80;
const MOST_LABELS: usize = 20;
/// The height of a chance's or a label's row.
const ROW: i32 = 30;
/// The heights that a panel's heading and its bottom axis take.
const ABOVE: i32 = 44;
const BELOW: i32 = 40;
/// The height of a histogram's panel without a list of percentiles, and the pixels that its chart spans.
const HISTOGRAM_HEIGHT: u32 = 420;
const HISTOGRAM_ACROSS: Range<i32> = 80..WIDTH as i32 - 90;

pub fn draw(title: &str, run: &RunFacts, outputs: &[Summary], has_chosen_percents: bool) -> io::Result<String> {
    let marks = |output: &Summary| PercentileMarks::new(output, has_chosen_percents, HISTOGRAM_ACROSS);
    let height = |output: &Summary| height(output, &marks(output));
    let columns = if outputs.len() > MOST_IN_ONE_COLUMN { 2 } else { 1 };
    let row_height = |row: &[Summary]| row.iter().map(height).max().unwrap_or(0);
    let size = (WIDTH * columns as u32, HEADING + outputs.chunks(columns).map(row_height).sum::<u32>());
    picture(run, title, size, &|canvas| {
        let mut top = HEADING;
        for row in outputs.chunks(columns) {
            for (left, output) in (0..).step_by(WIDTH as usize).zip(row) {
                panel(
                    output,
                    &marks(output),
                    &run.level(),
                    &canvas.clone().shrink((left, top), (WIDTH, height(output))),
                )?;
            }
            top += row_height(row);
        }
        Ok(())
    })
}

fn has_nothing_to_draw(output: &Summary) -> bool {
    output.count == 0
        || output.kind == OutputKind::Series
        || output.kind == OutputKind::Number && output.min == output.max
}

/// The height of an output's panel.
fn height(output: &Summary, marks: &PercentileMarks) -> u32 {
    let rows = match output.kind {
        _ if has_nothing_to_draw(output) => return ABOVE as u32,
        OutputKind::Number => return HISTOGRAM_HEIGHT + marks.list_height(),
        OutputKind::Series => return ABOVE as u32,
        OutputKind::Chance => 1,
        OutputKind::Label => output.outcomes.as_ref().map_or(0, Vec::len).min(MOST_LABELS),
    };
    (ABOVE + ROW * rows as i32 + BELOW) as u32
}

fn panel(output: &Summary, marks: &PercentileMarks, level: &str, canvas: &Canvas<'_>) -> Drawn {
    let mut heading = wording::headline(output, level);
    let labels = wording::likeliest_first(output.outcomes.as_deref().unwrap_or_default());
    if output.kind == OutputKind::Label && labels.len() > MOST_LABELS {
        heading += &format!(", of which these are the likeliest {MOST_LABELS}");
    }
    canvas.draw_text(&shortened(&heading, 100), &font(20), (24, 14))?;
    match (output.kind, &output.estimate, &output.shape) {
        _ if has_nothing_to_draw(output) => Ok(()),
        (OutputKind::Number, _, Some(shape)) => histogram(output, shape, marks, canvas),
        (OutputKind::Chance, Some(chance), _) => chances(&[(String::new(), *chance)], canvas),
        _ => {
            let rows = labels.iter().take(MOST_LABELS).map(|label| (wording::value(&label.value), label.probability));
            chances(&rows.collect::<Vec<_>>(), canvas)
        }
    }
}

/// A bar across for each chance, with its interval.
fn chances(rows: &[(String, Estimate)], canvas: &Canvas<'_>) -> Drawn {
    let highest = rows.iter().filter_map(|(_, chance)| chance.interval()).map(|(_, high)| high).fold(0.0, f64::max);
    let end = if highest < 0.05 || rows.len() > 1 { (1.15 * highest).min(1.0) } else { 1.0 };
    let names = rows.iter().map(|(name, _)| unicode_width::UnicodeWidthStr::width(name.as_str())).max().unwrap_or(0);
    let chart = Chart {
        canvas,
        across: (34 + 8 * names as i32).max(80)..WIDTH as i32 - 90,
        down: ABOVE..ABOVE + ROW * rows.len() as i32,
        x: Axis::linear(0.0, end).percentages(true),
        y: Axis::linear(0.0, rows.len() as f64),
    };
    for (index, (name, chance)) in rows.iter().enumerate() {
        let middle = (rows.len() - index) as f64 - 0.5;
        let value = chance.value();
        let (low, high) = chance.interval().unwrap_or((value, value));
        canvas.draw(&Rectangle::new(
            [chart.pixel((0.0, middle + 0.35)), chart.pixel((value, middle - 0.35))],
            SKY_BLUE.filled(),
        ))?;
        let whisker = [(low, 0.2), (low, -0.2), (low, 0.0), (high, 0.0), (high, 0.2), (high, -0.2)];
        chart.line(whisker.map(|(x, y)| (x, middle + y)), BLACK.stroke_width(1))?;
        let (right, y) = chart.pixel((high, middle));
        chart.text(name, (chart.across.start - 8, y), HPos::Right, BLACK)?;
        chart.text(&Rounding::of(chance, true).show(value), (right + 8, y), HPos::Left, BLACK)?;
    }
    chart.draw_x_axis("")
}

/// The bars, the share of trials at or below each value, the mean and the percentiles.
fn histogram(output: &Summary, shape: &Shape, marks: &PercentileMarks, canvas: &Canvas<'_>) -> Drawn {
    let histogram = Histogram::new(output, shape, MOST_BARS.min(5 + 2 * output.count.isqrt() as usize));
    let bars = &histogram.bars;
    let (Some(first), Some(last)) = (bars.bars.first(), bars.bars.last()) else { return Ok(()) };
    // A whole number stands in the middle of its bar.
    let shift = if bars.whole { 0.5 } else { 0.0 };
    let (left, right) = (first.low - shift, last.high - shift);
    let x = if bars.logarithmic { Axis::logarithmic(left, right) } else { Axis::linear(left, right).whole(bars.whole) };
    let tallest = bars.bars.iter().map(|bar| bar.share).fold(0.0, f64::max);
    let y = Axis::linear(0.0, 1.08 * tallest).percentages(true);
    let chart = Chart { canvas, across: HISTOGRAM_ACROSS, down: ABOVE + 52..HISTOGRAM_HEIGHT as i32 - 62, x, y };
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
    marks.draw(&chart, HISTOGRAM_HEIGHT as i32)?;
    mean_mark(output, &chart)
}

fn axis_title(output: &Summary, Histogram { bars, at_lowest }: &Histogram) -> String {
    let percentage = |share: f64| Rounding::to_digits_of(share, 2).as_percentage().show(share);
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
