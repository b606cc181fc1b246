//! An estimate against a swept number, with its interval as a band.

use super::frame::{ABOVE, value_axis};
use super::{Cell, Dimension, Measure, WIDEST, abridged};
use crate::report::chart::{Axis, Chart, GREY, colours, legend_width};
use crate::report::escape::shortened;
use crate::report::fan::{self, Fan};
use crate::report::panels::WIDTH;
use crate::report::plot::{BLUE, Canvas, Drawn, VERMILION};
use plotters::prelude::*;

/// With more points than this, a curve has no dots.
const MOST_DOTS: usize = 70;
const LEFT: i32 = 110;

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

    /// Whether it has room for a measure's percentiles.
    pub fn is_one_curve(&self) -> bool {
        self.each.is_none()
    }

    pub fn draw(&self, measure: &Measure, height: i32, canvas: &Canvas<'_>) -> Drawn {
        let down = ABOVE + 8..ABOVE + height;
        let title = shortened(&self.along.name, WIDEST);
        if self.is_one_curve() && !measure.percents.is_empty() {
            let fan = self.fan(measure);
            let chart =
                Chart { canvas, across: LEFT..WIDTH - fan::LABELS, down, x: self.axis(), y: Fan::axis(fan.values()) };
            return chart.draw_y_axis().and_then(|()| fan.draw(&chart)).and_then(|()| chart.draw_x_axis(&title));
        }
        let curves = self.each.map_or(1, |each| each.values.len());
        let names = self.each.into_iter().flat_map(|each| {
            let name = each.numbers().map_or(String::new(), |_| format!("{}=", shortened(&each.name, 16)));
            each.values.iter().map(move |value| format!("{name}{}", abridged(value, 24)))
        });
        let mut legend: Vec<_> = names.zip(colours(curves)).collect();
        let of_exact = if self.is_one_curve() { VERMILION } else { GREY };
        if measure.rows().any(|(_, cell)| cell.exact.is_some()) {
            legend.extend(self.is_one_curve().then(|| ("simulated".into(), BLUE)));
            legend.push(("exact".into(), of_exact));
        }
        let across = LEFT..WIDTH - 40 - legend_width(&legend);
        let chart = Chart { canvas, across, down, x: self.axis(), y: value_axis(measure, false) };
        chart.draw_y_axis()?;
        for (curve, colour) in colours(curves).enumerate() {
            draw_curve(&self.points(measure, curve, curves), [colour, of_exact], &chart)?;
        }
        chart.draw_legend(&legend)?;
        chart.draw_x_axis(&title)
    }

    /// The cells of one of so many curves, from left to right.
    fn points<'m>(&self, measure: &'m Measure, curve: usize, curves: usize) -> Vec<(f64, &'m Cell)> {
        let row = |at: usize| if self.is_along_first { at * curves + curve } else { curve * self.numbers.len() + at };
        let cell = |at| measure.cells[row(at)].as_ref().filter(|cell| cell.estimate.value().is_finite());
        let mut points: Vec<_> = self.numbers.iter().enumerate().filter_map(|(at, &x)| Some((x, cell(at)?))).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    }

    fn fan(&self, measure: &Measure) -> Fan {
        let points = self.points(measure, 0, 1);
        let line = |place: usize| {
            points.iter().filter_map(move |&(x, cell)| Some((x, cell.percentiles.get(place)?.0.value())))
        };
        Fan {
            percentiles: measure.percents.iter().enumerate().map(|(place, &it)| (it, line(place).collect())).collect(),
            means: points.iter().map(|&(x, cell)| (x, cell.estimate.value())).collect(),
        }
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

fn draw_curve(points: &[(f64, &Cell)], [colour, of_exact]: [RGBColor; 2], chart: &Chart<'_, '_>) -> Drawn {
    chart.band(points.iter().filter_map(|&(x, cell)| Some((x, cell.estimate.interval()?))), colour)?;
    let estimates = || points.iter().map(|&(x, cell)| (x, cell.estimate.value()));
    chart.line(estimates(), colour.stroke_width(2))?;
    for point in estimates().filter(|_| points.len() <= MOST_DOTS) {
        chart.canvas.draw(&Circle::new(chart.pixel(point), 3, colour.filled()))?;
    }
    let exact: Vec<_> = points.iter().filter_map(|&(x, cell)| Some((x, cell.exact?))).collect();
    if exact.is_empty() { Ok(()) } else { chart.line(exact, of_exact.stroke_width(1)) }
}
