//! An estimate against a swept number, with its interval as a band.

use super::frame::{ABOVE, WIDTH, value_axis};
use super::{Cell, Dimension, Measure, WIDEST, abridged};
use crate::report::chart::{Axis, Chart};
use crate::report::escape::shortened;
use crate::report::plot::{BLUE, Canvas, Drawn, PALETTE, VERMILION};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use unicode_width::UnicodeWidthStr;

/// With more points than this, a curve has no dots.
const MOST_DOTS: usize = 70;

/// A curve along one dimension, for each value of another.
pub(super) struct Family<'a> {
    along: &'a Dimension,
    numbers: Vec<f64>,
    each: Option<&'a Dimension>,
    is_along_first: bool,
}

impl<'a> Family<'a> {
    /// `None` unless the values to go along are numbers.
    pub fn new(along: &'a Dimension, each: Option<&'a Dimension>, is_along_first: bool) -> Option<Self> {
        Some(Self { along, numbers: along.numbers()?, each, is_along_first })
    }

    pub fn draw(&self, measure: &Measure, height: i32, canvas: &Canvas<'_>) -> Drawn {
        let mut legend: Vec<(String, RGBColor)> = match self.each {
            Some(each) => each.values.iter().map(|value| abridged(value, 24)).zip(colours()).collect(),
            None => Vec::new(),
        };
        let curves = legend.len().max(1);
        if measure.rows().any(|(_, cell)| cell.exact.is_some()) {
            legend.extend([("simulated".into(), BLUE), ("exact".into(), VERMILION)]);
        }
        let legend_width = legend.iter().map(|(name, _)| 30 + 8 * name.width() as i32).max().unwrap_or(0);
        let (across, down) = (110..WIDTH - 40 - legend_width, ABOVE + 8..ABOVE + height);
        let chart = Chart { canvas, across, down, x: self.axis(), y: value_axis(measure) };
        chart.draw_y_axis()?;
        for (curve, colour) in (0..curves).zip(colours()) {
            let row =
                |at: usize| if self.is_along_first { at * curves + curve } else { curve * self.numbers.len() + at };
            let cell = |at| measure.cells[row(at)].as_ref().filter(|cell| cell.estimate.value().is_finite());
            let mut points: Vec<_> =
                self.numbers.iter().enumerate().filter_map(|(at, &x)| Some((x, cell(at)?))).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            draw_curve(&points, colour, &chart)?;
        }
        for ((name, colour), y) in legend.iter().zip((ABOVE + 20..).step_by(26)) {
            let x = chart.across.end + 16;
            canvas.draw(&PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3)))?;
            chart.text(name, (x + 24, y), HPos::Left, BLACK)?;
        }
        chart.draw_x_axis(&shortened(&self.along.name, WIDEST))
    }

    /// Values such as 1, 10, 100, 1000 get a log scale.
    fn axis(&self) -> Axis {
        let mut sorted = self.numbers.clone();
        sorted.sort_by(f64::total_cmp);
        let (low, middle, high) = (sorted[0], sorted[(sorted.len() - 1) / 2], sorted[sorted.len() - 1]);
        if low > 0.0 && high >= 50.0 * low && high >= 8.0 * middle {
            Axis::logarithmic(low, high)
        } else {
            Axis::linear(low, high).whole(sorted.iter().all(|number| number.fract() == 0.0))
        }
    }
}

/// The darker colours come first.
fn colours() -> impl Iterator<Item = RGBColor> {
    PALETTE.into_iter().cycle().skip(2)
}

fn draw_curve(points: &[(f64, &Cell)], colour: RGBColor, chart: &Chart<'_, '_>) -> Drawn {
    let bands = || points.iter().filter_map(|&(x, cell)| Some((x, cell.estimate.interval()?)));
    let outline = bands().map(|(x, (low, _))| (x, low)).chain(bands().rev().map(|(x, (_, high))| (x, high)));
    chart.area(outline, colour.mix(0.25).filled())?;
    let estimates = || points.iter().map(|&(x, cell)| (x, cell.estimate.value()));
    chart.line(estimates(), colour.stroke_width(2))?;
    for point in estimates().filter(|_| points.len() <= MOST_DOTS) {
        chart.canvas.draw(&Circle::new(chart.pixel(point), 3, colour.filled()))?;
    }
    let exact: Vec<_> = points.iter().filter_map(|&(x, cell)| Some((x, cell.exact?))).collect();
    if exact.is_empty() { Ok(()) } else { chart.line(exact, VERMILION.stroke_width(1)) }
}
