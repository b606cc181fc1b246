//! A bar across for each chance, with its interval.

use super::ABOVE;
use crate::Estimate;
use crate::model::{OutputKind, Summary};
use crate::report::chart::{Axis, Chart};
use crate::report::model::wording;
use crate::report::panels::{Panel, WIDTH};
use crate::report::plot::{Canvas, Drawn, SKY_BLUE};
use crate::report::rounding::Rounding;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use unicode_width::UnicodeWidthStr;

pub const MOST_ROWS: usize = 20;
/// The heights of a row, and of the bottom axis.
const ROW: i32 = 30;
const BELOW: i32 = 40;

/// Of a chance, or of an output's likeliest labels.
pub fn panel(mut heading: String, output: &Summary) -> Panel<'static> {
    if output.kind == OutputKind::Chance {
        return of_rows(heading, output.estimate.map(|chance| (String::new(), chance)).into_iter().collect());
    }
    let labels = wording::likeliest_first(output.outcomes.as_deref().unwrap_or_default());
    if labels.len() > MOST_ROWS {
        heading += &format!(", of which these are the likeliest {MOST_ROWS}");
    }
    of_rows(heading, labels.iter().take(MOST_ROWS).map(|it| (wording::value(&it.value), it.probability)).collect())
}

pub fn of_rows(heading: String, rows: Vec<(String, Estimate)>) -> Panel<'static> {
    Panel::new(heading, ABOVE + ROW * rows.len() as i32 + BELOW, move |canvas| draw(&rows, canvas))
}

fn draw(rows: &[(String, Estimate)], canvas: &Canvas<'_>) -> Drawn {
    let highest = rows.iter().filter_map(|(_, chance)| chance.interval()).map(|(_, high)| high).fold(0.0, f64::max);
    let end = if highest < 0.05 || rows.len() > 1 { (1.15 * highest).min(1.0) } else { 1.0 };
    let names = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    let least = Rounding::least_chance(rows.iter().map(|(_, chance)| Rounding::size_of_chance(chance)));
    let chart = Chart {
        canvas,
        across: (34 + 8 * names as i32).max(80)..WIDTH - 90,
        down: ABOVE..ABOVE + ROW * rows.len() as i32,
        x: Axis::linear(0.0, end).percentages(true),
        y: Axis::linear(0.0, rows.len() as f64),
    };
    for (index, (name, chance)) in rows.iter().enumerate() {
        let middle = (rows.len() - index) as f64 - 0.5;
        let value = chance.value();
        let (low, high) = chance.interval().unwrap_or((value, value));
        let corners = [chart.pixel((0.0, middle + 0.35)), chart.pixel((value, middle - 0.35))];
        canvas.draw(&Rectangle::new(corners, SKY_BLUE.filled()))?;
        chart.whisker_across((low, high), middle, 0.2)?;
        let (right, y) = chart.pixel((high, middle));
        chart.text(name, (chart.across.start - 8, y), HPos::Right, BLACK)?;
        chart.text(&Rounding::of(chance, false).as_chance(least).show(value), (right + 8, y), HPos::Left, BLACK)?;
    }
    chart.draw_x_axis("")
}
