//! The distribution of a number as a curve, alone or with those of a study's other rows.

use super::percentile_marks::PercentileMarks;
use super::{ABOVE, Style};
use crate::model::{Shape, Summary};
use crate::report::ChartKind;
use crate::report::chart::{Axis, Chart, GREY, colours, extent, legend_width};
use crate::report::escape::shortened;
use crate::report::model::wording::WIDEST_NAME;
use crate::report::panels::{Panel, WIDTH};
use crate::report::plot::Drawn;
use crate::report::rounding::Rounding;
use crate::{Confidence, Proportion};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const HEIGHT: i32 = 470;
const MOST_BARS: usize = 60;
/// The chance of more than an amount is drawn while this many trials gave more.
const FEWEST_BEYOND: f64 = 3.0;

/// A row's name, its numbers and their colour.
struct Curve<'a> {
    output: &'a Summary,
    shape: &'a Shape,
    colour: RGBColor,
}

/// `rows` have names if they are several. The chart must not be `Auto`.
pub fn panel<'a>(heading: String, rows: Vec<(String, &'a Summary)>, style: Style<'a>) -> Panel<'a> {
    let legend: Vec<_> = rows.iter().map(|(name, _)| name.clone()).zip(colours(rows.len())).collect();
    let curve = |(&(_, output), &(_, colour)): (&(_, &'a Summary), _)| {
        Some(Curve { output, shape: output.shape.as_ref()?, colour })
    };
    let curves: Vec<_> = rows.iter().zip(&legend).filter_map(curve).collect();
    let left = if style.chart == ChartKind::Exceedance { 140 } else { 80 };
    let across = left..WIDTH - 50 - legend_width(&legend);
    let marks = match (&curves[..], style.chart) {
        ([only], ChartKind::Cumulative) => {
            Some(PercentileMarks::new(only.output, style.has_chosen_percents, across.clone()))
        }
        _ => None,
    };
    Panel::new(heading, HEIGHT + marks.as_ref().map_or(0, |marks| marks.list_height() as i32), move |canvas| {
        let (x, y) = (Axis::linear(0.0, 1.0), Axis::linear(0.0, 1.0).percentages(true));
        let top = ABOVE + if marks.is_some() { 52 } else { 34 };
        let mut chart = Chart { canvas, across: across.clone(), down: top..HEIGHT - 62, x, y };
        let meaning = match style.chart {
            ChartKind::Auto | ChartKind::Histogram => histograms(&curves, &mut chart).map(|()| "Chance".into())?,
            ChartKind::Cumulative => cumulative(&curves, &mut chart).map(|()| "At most".into())?,
            ChartKind::Exceedance => {
                exceedance(&curves, style.run.confidence, &mut chart)?;
                format!("Chance of more than each amount, with its {} interval", style.run.level())
            }
        };
        marks.iter().try_for_each(|marks| marks.draw(&chart, HEIGHT))?;
        chart.text(&meaning, (24, chart.down.start - 20), HPos::Left, GREY)?;
        chart.draw_legend(&legend)?;
        let name = curves.first().map_or(String::new(), |curve| shortened(&curve.output.name, WIDEST_NAME));
        chart.draw_x_axis(&if chart.x.is_logarithmic() { format!("{name} (log scale)") } else { name })
    })
}

/// The range that holds the bulk of every row, whether all are whole, and whether it needs a logarithmic axis.
fn bulk(curves: &[Curve<'_>]) -> ((f64, f64), bool, bool) {
    let all: Vec<_> = curves.iter().map(|curve| curve.shape.bars(MOST_BARS)).collect();
    let edges = all.iter().flat_map(|bars| &bars.bars).flat_map(|bar| [bar.low, bar.high]);
    let range @ (low, _) = extent(edges).unwrap_or((0.0, 1.0));
    (range, all.iter().all(|bars| bars.whole), low > 0.0 && all.iter().any(|bars| bars.logarithmic))
}

/// Outlines over the same bars, so that their heights can be compared.
fn histograms(curves: &[Curve<'_>], chart: &mut Chart<'_, '_>) -> Drawn {
    let ((low, high), are_whole, is_logarithmic) = bulk(curves);
    let fewest = curves.iter().map(|curve| curve.output.count).min().unwrap_or(0);
    let mut bars = MOST_BARS.min(5 + 2 * fewest.isqrt() as usize) as f64;
    chart.x = if is_logarithmic { Axis::logarithmic(low, high) } else { Axis::linear(low, high) };
    if are_whole {
        let width = ((high - low) / bars).ceil();
        bars = ((high - low) / width).ceil();
        // A whole number stands in the middle of its bar.
        chart.x = Axis::linear(low - 0.5, low - 0.5 + bars * width).whole(true);
    } else if low < 0.0 && high > 0.0 {
        // A bar across zero would show negative values of a row that has none.
        let width = (high - low) / bars;
        let (first, last) = ((low / width).floor(), (high / width).ceil());
        bars = last - first;
        chart.x = Axis::linear(first * width, last * width);
    }
    let edges: Vec<f64> = (0..=bars as u32).map(|edge| chart.x.value_at(f64::from(edge) / bars)).collect();
    let outline = |Curve { shape, .. }: &Curve<'_>| -> Vec<(f64, f64)> {
        let top =
            |ends: &[f64]| [ends[0], ends[1]].map(|x| (x, shape.share_below(ends[1]) - shape.share_below(ends[0])));
        let tops = edges.windows(2).flat_map(top);
        [(edges[0], 0.0)].into_iter().chain(tops).chain([(edges[edges.len() - 1], 0.0)]).collect()
    };
    let outlines: Vec<_> = curves.iter().map(outline).collect();
    let tallest = outlines.iter().flatten().map(|&(_, share)| share).fold(0.0, f64::max);
    chart.y = Axis::linear(0.0, 1.05 * tallest).percentages(true);
    chart.draw_y_axis()?;
    for (outline, Curve { colour, .. }) in outlines.into_iter().zip(curves) {
        chart.area(outline.iter().copied(), colour.mix(0.3 / curves.len() as f64).filled())?;
        chart.line(outline, colour.stroke_width(2))?;
    }
    Ok(())
}

/// The amount at each pixel, with the share of the numbers that do not exceed it.
fn shares_at_most(shape: &Shape, chart: &Chart<'_, '_>) -> Vec<(f64, f64)> {
    let pixels = chart.across.len() as u32;
    let amounts = (0..=pixels).map(|pixel| chart.x.value_at(f64::from(pixel) / f64::from(pixels)));
    amounts.map(|amount| (amount, shape.share_below(amount.next_up()))).collect()
}

fn cumulative(curves: &[Curve<'_>], chart: &mut Chart<'_, '_>) -> Drawn {
    let ((low, high), are_whole, is_logarithmic) = bulk(curves);
    let shift = if are_whole { 0.5 } else { 0.0 };
    chart.x = if is_logarithmic {
        Axis::logarithmic(low, high)
    } else {
        Axis::linear(low - shift, high - shift).whole(are_whole)
    };
    chart.draw_y_axis()?;
    curves.iter().try_for_each(|curve| chart.line(shares_at_most(curve.shape, chart), curve.colour.stroke_width(2)))
}

fn exceedance(curves: &[Curve<'_>], confidence: Confidence, chart: &mut Chart<'_, '_>) -> Drawn {
    let rarest = |curve: &Curve<'_>| (FEWEST_BEYOND / curve.output.count as f64).min(0.1);
    chart.y = Axis::logarithmic(curves.iter().map(rarest).fold(0.1, f64::min), 1.0).odds();
    let highest = curves.iter().map(|curve| curve.shape.quantile(1.0 - rarest(curve))).fold(f64::MIN, f64::max);
    chart.x = amounts(curves, highest);
    chart.draw_y_axis()?;
    for curve @ Curve { output, shape, colour } in curves {
        let chances = shares_at_most(shape, chart).into_iter().map(|(amount, share)| (amount, 1.0 - share));
        let mut chances: Vec<_> = chances.collect();
        // The line ends at the first amount that too few trials exceed.
        let end = chances.iter().position(|&(_, chance)| chance < rarest(curve));
        chances.truncate(end.map_or(chances.len(), |end| end + 1));
        let interval = |&(amount, chance): &(f64, f64)| {
            let hits = ((chance * output.count as f64).round() as u64).min(output.count);
            Some((amount, Proportion::from_counts(hits, output.count - hits).estimate(confidence).interval()?))
        };
        chart.band(chances.iter().filter_map(interval), *colour)?;
        chart.line(chances, colour.stroke_width(2))?;
    }
    if let [only] = curves { mark_decades(only, chart) } else { Ok(()) }
}

/// An axis up to `highest`. It is logarithmic if the tail is long beside the usual amounts that are not zero.
fn amounts(curves: &[Curve<'_>], highest: f64) -> Axis {
    let least = |of: &dyn Fn(&Shape) -> f64| curves.iter().map(|curve| of(curve.shape)).fold(f64::MAX, f64::min);
    let positive = |share: f64| {
        least(&|shape| {
            let zeros = shape.share_below(0_f64.next_up());
            shape.quantile(zeros + share * (1.0 - zeros))
        })
    };
    let (lowest, low) = (least(&|shape| shape.quantile(0.0)), least(&|shape| shape.quantile(0.01)));
    if lowest >= 0.0 && positive(0.02) > 0.0 && highest > 30.0 * positive(0.5) {
        return Axis::logarithmic(positive(0.02), (1.3 * highest).min(f64::MAX));
    }
    let room = 0.06 * highest - 0.06 * low;
    let are_whole = curves.iter().all(|curve| curve.shape.bars(MOST_BARS).whole);
    Axis::linear(if (0.0..4.0 * room).contains(&low) { 0.0 } else { low }, highest + room).whole(are_whole)
}

/// Writes the amount at each chance of one in a power of ten that ten trials or more lie beyond.
fn mark_decades(Curve { output, shape, colour }: &Curve<'_>, chart: &Chart<'_, '_>) -> Drawn {
    for power in 1..output.count.max(1).ilog10() {
        let chance = 0.1_f64.powi(power as i32);
        let amount = shape.quantile(1.0 - chance);
        let dot @ (x, y) = chart.pixel((amount, chance));
        let digits = Rounding::to_digits_of(amount, 3).finer(Rounding::to_digits_of(amount - shape.quantile(0.5), 2));
        let text = digits.show_trimmed(amount);
        chart.canvas.draw(&Circle::new(dot, 4, colour.filled()))?;
        match x + 10 + 8 * text.len() as i32 > WIDTH {
            true => chart.text(&text, (x - 10, y + 12), HPos::Right, BLACK)?,
            false => chart.text(&text, (x + 9, y - 10), HPos::Left, BLACK)?,
        }
    }
    Ok(())
}
