//! Two charts for each curve: the estimate with its band, and its error on a log scale.

use super::{Curve, Step, headed};
use crate::report::RunFacts;
use crate::report::chart::{Axis, Chart, GREY, extent};
use crate::report::plot::{BLUE, Canvas, Drawn, HEADING, SKY_BLUE, VERMILION, font, picture};
use crate::report::rounding::Rounding;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::io;
use std::ops::Range;

const WIDTH: u32 = 1_000;
const HEIGHT: u32 = 330;
const DOWN: Range<i32> = 66..HEIGHT as i32 - 58;

pub fn draw(title: &str, curves: &[Curve], run: &RunFacts) -> io::Result<String> {
    picture(run, title, (WIDTH, HEADING + HEIGHT * headed(curves).count() as u32), &|canvas| {
        for ((heading, curve), top) in headed(curves).zip((HEADING..).step_by(HEIGHT as usize)) {
            let panel = canvas.clone().shrink((0, top), (WIDTH, HEIGHT));
            panel.draw_text(&format!("Convergence of {heading}"), &font(20), (24, 14))?;
            let (first, last) = (curve.steps[0].trials, curve.steps[curve.steps.len() - 1].trials);
            let counts = Axis::logarithmic(first as f64, last as f64);
            estimates(curve, counts, run, &panel)?;
            errors(curve, counts, run, &panel)?;
        }
        Ok(())
    })
}

fn estimates(curve: &Curve, x: Axis, run: &RunFacts, canvas: &Canvas<'_>) -> Drawn {
    let ends = |Step { trials, estimate }: &Step| estimate.interval().map(|ends| (*trials as f64, ends));
    let band: Vec<_> = curve.steps.iter().filter_map(ends).collect();
    let points = curve.steps.iter().map(|step| (step.trials as f64, step.estimate.value()));
    let points: Vec<_> = points.filter(|point| point.1.is_finite()).collect();
    let heights = band.iter().flat_map(|&(_, (low, high))| [low, high]).chain(points.iter().map(|point| point.1));
    let Some((low, high)) = extent(heights.chain(curve.exact)) else { return Ok(()) };
    let chart =
        Chart { canvas, across: 100..540, down: DOWN, x, y: Axis::linear(low, high).percentages(curve.is_chance) };
    chart.draw_y_axis()?;
    chart.draw_x_axis(run.unit)?;

    let lower = band.iter().map(|&(trials, (low, _))| (trials, low));
    chart
        .area(lower.chain(band.iter().rev().map(|&(trials, (_, high))| (trials, high))), SKY_BLUE.mix(0.4).filled())?;
    chart.text(
        &format!("Estimate and {} interval", run.level()),
        (chart.across.start, DOWN.start - 16),
        HPos::Left,
        BLUE,
    )?;
    if let (Some(exact), Some(last)) = (curve.exact, curve.steps.last()) {
        chart.line([(0.0, exact), (f64::MAX, exact)], VERMILION.stroke_width(2))?;
        let label = format!("Exact: {}", Rounding::of(&last.estimate, curve.is_chance).show(exact));
        chart.text(&label, (chart.across.end, DOWN.start - 16), HPos::Right, VERMILION)?;
    }
    dotted_line(&chart, &points)
}

/// On log scales, an error that falls as 1/√n is a straight line, and that of Sobol sampling a steeper one.
fn errors(curve: &Curve, x: Axis, run: &RunFacts, canvas: &Canvas<'_>) -> Drawn {
    let points: Vec<_> = curve.errors().collect();
    let (Some(&(first, _)), Some(&(last, error))) = (points.first(), points.last()) else { return Ok(()) };
    let gain = curve.steps.last().and_then(|step| step.estimate.sobol_gain()).unwrap_or(1.0);
    let random = [first, last].map(|trials| (trials, error * (gain * last / trials).sqrt()));
    let Some((low, high)) = extent(points.iter().chain(&random).map(|point| point.1)) else { return Ok(()) };
    let y = Axis::logarithmic(low / 1.5, high * 1.5).percentages(curve.is_chance);
    let chart = Chart { canvas, across: 650..WIDTH as i32 - 36, down: DOWN, x, y };
    chart.draw_y_axis()?;
    chart.draw_x_axis(run.unit)?;
    chart.text("Error (±)", (chart.across.start, DOWN.start - 16), HPos::Left, BLUE)?;
    chart.text("Random sampling, 1/√n", (chart.across.end, DOWN.start - 16), HPos::Right, GREY)?;
    chart.line(random, GREY.stroke_width(1))?;
    dotted_line(&chart, &points)
}

fn dotted_line(chart: &Chart<'_, '_>, points: &[(f64, f64)]) -> Drawn {
    chart.line(points.iter().copied(), BLUE.stroke_width(2))?;
    points.iter().try_for_each(|&point| chart.canvas.draw(&Circle::new(chart.pixel(point), 3, BLUE.filled())))
}
