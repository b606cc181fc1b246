//! A series as a fan or as bars, and the series of a study's rows together.

use super::bars::{self, Names};
use super::{ABOVE, Style};
use crate::model::{OutputKind, Summary};
use crate::report::chart::{Axis, Chart, colours, legend_width};
use crate::report::escape::shortened;
use crate::report::fan::{self, Fan, Line};
use crate::report::model::wording::{self, WIDEST_NAME};
use crate::report::numbers::grouped;
use crate::report::panels::{Panel, WIDTH};
use crate::report::plot::{Canvas, Drawn};
use plotters::prelude::*;
use std::ops::Range;

const HEIGHT: i32 = 450;
const DOWN: Range<i32> = ABOVE + 12..HEIGHT - 62;
const LEFT: i32 = 110;
const USUAL: [f64; 4] = [5.0, 25.0, 75.0, 95.0];
const MOST_BARS: usize = 100;
/// A series this short has no course to follow.
const SHORT: usize = 4;
/// The far points of a series are drawn while this many trials reach them, or all if the trials are fewer.
const FEWEST_TRIALS: u64 = 30;

pub fn panel<'a>(series: &'a Summary, style: Style<'a>) -> Panel<'a> {
    let (name, points) = (shortened(&series.name, WIDEST_NAME), drawn_points(series));
    if points.is_empty() {
        Panel::remark(wording::headline(series, ""))
    } else if suits_bars(points) {
        bars::panel(&format!("{name} at each index"), points.iter().collect(), Names::From(0), &style.run.level())
    } else if are_chances(points) {
        means_panel(&name, vec![(String::new(), series)], &style.run.level())
    } else {
        let fan = fan_of(points, style.has_chosen_percents);
        let y = Fan::axis(fan.values());
        fan_panel(wording::headline(series, ""), series, fan, y)
    }
}

/// A fan for each row of a study, all on one scale.
pub fn fan_panels<'a>(name: &str, rows: &[(String, &'a Summary)]) -> Vec<Panel<'a>> {
    let rows: Vec<_> = rows.iter().map(|(row, series)| (row, *series, drawn_points(series))).collect();
    let fans: Vec<_> = rows.iter().map(|(.., points)| fan_of(points, true)).collect();
    let y = Fan::axis(fans.iter().flat_map(Fan::values));
    let has_fan = |((.., points), _): &((_, _, &[Summary]), Fan)| points.len() > 1 && !are_chances(points);
    let panel =
        |((row, series, _), fan): ((&String, _, _), _)| fan_panel(format!("{name}, with {row}"), series, fan, y);
    rows.into_iter().zip(fans).filter(has_fan).map(panel).collect()
}

fn drawn_points(series: &Summary) -> &[Summary] {
    let most = series.points.iter().map(|point| point.count).max().unwrap_or(0);
    let last = series.points.iter().rposition(|point| point.count >= FEWEST_TRIALS.min(most).max(1));
    &series.points[..last.map_or(0, |last| last + 1)]
}

fn are_chances(points: &[Summary]) -> bool {
    points.iter().all(|point| point.kind == OutputKind::Chance || point.count == 0)
}

/// Bars suit points that stand each for itself. Those show by means that often turn, by more than their noise.
fn suits_bars(points: &[Summary]) -> bool {
    let step = |pair: &[Summary]| {
        let (before, after) = (pair[0].estimate?, pair[1].estimate?);
        let rise = after.value() - before.value();
        (rise.abs() > before.half_width()? + after.half_width()?).then_some(rise > 0.0)
    };
    let rises: Vec<bool> = points.windows(2).filter_map(step).collect();
    let turns = rises.windows(2).filter(|pair| pair[0] != pair[1]).count();
    points.len() <= SHORT || points.len() <= MOST_BARS && (are_chances(points) || 4 * turns >= points.len())
}

fn fan_of(points: &[Summary], has_chosen_percents: bool) -> Fan {
    let line = |value: &dyn Fn(&Summary) -> Option<f64>| -> Line {
        let values = points.iter().enumerate().filter_map(|(index, point)| Some((index as f64, value(point)?)));
        values.filter(|(_, value)| value.is_finite()).collect()
    };
    let mut percentiles = vec![(50.0, line(&|point| point.median))];
    for (place, quantile) in points.iter().find_map(|point| point.quantiles.as_ref()).into_iter().flatten().enumerate()
    {
        if quantile.percent != 50.0 && (has_chosen_percents || USUAL.contains(&quantile.percent)) {
            percentiles
                .push((quantile.percent, line(&|point| Some(point.quantiles.as_ref()?[place].estimate.value()))));
        }
    }
    percentiles.sort_by(|a, b| a.0.total_cmp(&b.0));
    Fan { percentiles, means: line(&|point| Some(point.estimate?.value())) }
}

fn fan_panel(heading: String, series: &Summary, fan: Fan, y: Axis) -> Panel<'_> {
    Panel::new(heading, HEIGHT, move |canvas| {
        let points = drawn_points(series);
        let chart = Chart { canvas, across: LEFT..WIDTH - fan::LABELS, down: DOWN, x: indexes(points.len()), y };
        chart.draw_y_axis()?;
        fan.draw(&chart)?;
        chart.draw_x_axis(&axis_title(series, points))
    })
}

fn indexes(length: usize) -> Axis {
    Axis::linear(0.0, length as f64 - 1.0).whole(true)
}

fn axis_title(series: &Summary, points: &[Summary]) -> String {
    match points.last().filter(|last| last.count < series.count) {
        Some(last) => format!(
            "index (a point counts the trials that reach it: {} of {} at index {})",
            grouped(last.count),
            grouped(series.count),
            points.len() - 1
        ),
        None => "index".into(),
    }
}

/// The mean or the chance at each point, with a line for each of these rows.
pub fn means_panel<'a>(name: &str, rows: Vec<(String, &'a Summary)>, level: &str) -> Panel<'a> {
    let is_chance = rows.iter().all(|(_, series)| are_chances(&series.points));
    let statistic = if is_chance { "Chance" } else { "Mean" };
    let heading = format!("{statistic} of {name} at each index, with its {level} interval");
    Panel::new(heading, HEIGHT, move |canvas| draw_means(&rows, is_chance, canvas))
}

fn draw_means(rows: &[(String, &Summary)], is_chance: bool, canvas: &Canvas<'_>) -> Drawn {
    let estimates = |series| {
        let points = drawn_points(series).iter().enumerate();
        let estimates = points.filter_map(|(index, point)| Some((index as f64, point.estimate?)));
        estimates.filter(|(_, estimate)| estimate.value().is_finite()).collect::<Vec<_>>()
    };
    let lines: Vec<_> = rows.iter().map(|(_, series)| estimates(series)).collect();
    let legend: Vec<_> = rows.iter().map(|(name, _)| name.clone()).zip(colours(rows.len())).collect();
    let longest = rows.iter().map(|(_, series)| drawn_points(series).len()).max().unwrap_or(0);
    let y = Fan::axis(lines.iter().flatten().map(|(_, estimate)| estimate.value())).percentages(is_chance);
    let chart = Chart { canvas, across: LEFT..WIDTH - 40 - legend_width(&legend), down: DOWN, x: indexes(longest), y };
    chart.draw_y_axis()?;
    for (line, (_, colour)) in lines.iter().zip(&legend) {
        chart.band(line.iter().filter_map(|&(x, estimate)| Some((x, estimate.interval()?))), *colour)?;
        chart.line(line.iter().map(|&(x, estimate)| (x, estimate.value())), colour.stroke_width(2))?;
    }
    chart.draw_legend(&legend)?;
    chart.draw_x_axis("index")
}
