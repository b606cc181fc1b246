//! A bar chart of each input's share of an output's variance.

use super::{Analysis, Input, ranked, show};
use crate::report::RunFacts;
use crate::report::chart::{Axis, Chart};
use crate::report::escape::shortened;
use crate::report::model::wording::WIDEST_NAME;
use crate::report::panels::{self, Panel, WIDTH};
use crate::report::plot::{BLUE, Canvas, Drawn, SKY_BLUE};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::io;
use unicode_width::UnicodeWidthStr;

const MOST_INPUTS: usize = 20;
/// The heights of an input's two bars, of a panel's heading and key, and of its bottom axis.
const ROW: i32 = 50;
const ABOVE: i32 = 78;
const BELOW: i32 = 62;
const COLOURS: [RGBColor; 2] = [BLUE, SKY_BLUE];

pub fn draw(title: &str, run: &RunFacts, outputs: &[&Analysis]) -> io::Result<String> {
    let panels: Vec<_> = outputs.iter().map(|output| panel(output, run.level())).collect();
    panels::draw(title, run, &panels, usize::MAX)
}

fn panel(output: &Analysis, level: String) -> Panel<'_> {
    let name = shortened(&output.summary.name, WIDEST_NAME);
    let mut inputs = match &output.inputs {
        Ok(inputs) => ranked(inputs),
        Err(reason) => return Panel::remark(format!("{name} {reason}")),
    };
    let cut = if inputs.len() > MOST_INPUTS { format!(": the first {MOST_INPUTS} inputs") } else { String::new() };
    inputs.truncate(MOST_INPUTS);
    let height = ABOVE + ROW * inputs.len() as i32 + BELOW;
    Panel::new(format!("Where the uncertainty in {name} comes from{cut}"), height, move |canvas| {
        bars(&inputs, &level, canvas)
    })
}

fn bars(inputs: &[&Input], level: &str, canvas: &Canvas<'_>) -> Drawn {
    let name = |input: &Input| format!("{}, line {}", shortened(&input.name, 30), input.line);
    let widest = inputs.iter().map(|input| name(input).width()).max().unwrap_or(0) as i32;
    let ends = |share: &crate::Estimate| share.interval().unwrap_or((share.value(), share.value()));
    let highest = inputs.iter().map(|input| ends(&input.first_order).1.max(ends(&input.total).1)).fold(0.0, f64::max);
    let chart = Chart {
        canvas,
        across: 40 + 8 * widest..WIDTH - 90,
        down: ABOVE..ABOVE + ROW * inputs.len() as i32,
        x: Axis::linear(0.0, (1.05 * highest).min(1.0)).percentages(true),
        y: Axis::linear(0.0, inputs.len() as f64),
    };
    for (place, input) in inputs.iter().rev().enumerate() {
        let middle = place as f64 + 0.5;
        for ((share, y), colour) in
            [(input.first_order, middle + 0.2), (input.total, middle - 0.2)].into_iter().zip(COLOURS)
        {
            let (low, high) = ends(&share);
            let corners = [(0.0, y + 0.19), (share.value(), y - 0.19)].map(|corner| chart.pixel(corner));
            canvas.draw(&Rectangle::new(corners, colour.filled()))?;
            chart.whisker_across((low, high), y, 0.1)?;
            let (right, level) = chart.pixel((high, y));
            chart.text(&show(&share), (right + 8, level), HPos::Left, BLACK)?;
        }
        chart.text(&name(input), (chart.across.start - 10, chart.pixel((0.0, middle)).1), HPos::Right, BLACK)?;
    }
    for ((left, meaning), colour) in
        [(24, "the input alone"), (190, "in all, with its effect through others")].into_iter().zip(COLOURS)
    {
        canvas.draw(&Rectangle::new([(left, 47), (left + 16, 63)], colour.filled()))?;
        chart.text(meaning, (left + 24, 55), HPos::Left, BLACK)?;
    }
    chart.draw_x_axis(&format!("share of the variance, with its {level} interval"))
}
