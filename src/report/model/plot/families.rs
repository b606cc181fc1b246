//! The panels of a model with many outputs. Those of one group, or of one list, share a panel.

use super::bars::{self, Names};
use super::{ABOVE, Style, chances, panel, varies};
use crate::model::{OutputKind, Summary};
use crate::report::ChartKind;
use crate::report::chart::{Axis, Chart, GREY};
use crate::report::escape::shortened;
use crate::report::model::wording::{MOST_IN_FULL, WIDEST_NAME};
use crate::report::numbers::counted;
use crate::report::panels::{Panel, WIDTH};
use crate::report::plot::{Canvas, Drawn, SKY_BLUE, font};
use crate::report::rounding::Rounding;
use indexmap::IndexMap;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const MOST_PANELS: usize = 12;
/// Numbers outside any family each get a panel if they are this few, and else a small histogram if they are this many.
const FEW: usize = 4;
const MOST_SMALL: usize = 48;
const SMALL_IN_A_ROW: usize = 4;
const SMALL_HEIGHT: i32 = 124;
const NUMBERED: &str = "result_";

pub fn panels<'a>(outputs: &[&'a Summary], style: Style<'a>) -> Vec<Panel<'a>> {
    // A chart that was asked for goes to the first numbers, wherever they belong.
    let mut charts = if style.chart == ChartKind::Auto { 0 } else { MOST_IN_FULL };
    let has_loose_numbers = outputs.iter().any(|output| varies(output) && family_of(output).is_none());
    let (mut charted, mut families) = (Vec::new(), IndexMap::<_, Vec<&Summary>>::new());
    for &output in outputs {
        if charts > 0 && varies(output) && (family_of(output).is_none() || !has_loose_numbers) {
            charted.push(output);
            charts -= 1;
        } else {
            let is_estimate = matches!(output.kind, OutputKind::Chance | OutputKind::Number);
            let key = is_estimate.then(|| (family_of(output), output.kind == OutputKind::Chance));
            families.entry(key).or_default().push(output);
        }
    }
    let mut panels: Vec<_> = charted.into_iter().map(|output| (panel(output, style), 1)).collect();
    let level = style.run.level();
    for (key, members) in families {
        let count = members.len();
        let names = |skipped: usize| Names::Each(members.iter().map(|output| output.name[skipped..].into()).collect());
        let shared = match key {
            Some((Some(NUMBERED), _)) if count > 1 => {
                let first = members[0].name[NUMBERED.len()..].parse().unwrap_or(0);
                let is_unbroken = members[count - 1].name == format!("{NUMBERED}{}", first + count - 1);
                let subject = format!("each of {} to {}", members[0].name, members[count - 1].name);
                let names = if is_unbroken { Names::From(first) } else { names(NUMBERED.len()) };
                bars::panel(&subject, members, names, &level)
            }
            Some((Some(group), _)) if count > 1 => {
                let subject = format!("each output in {}", shortened(&group[..group.len() - 1], WIDEST_NAME));
                let names = names(group.len());
                bars::panel(&subject, members, names, &level)
            }
            Some((None, true)) if (2..=chances::MOST_ROWS).contains(&count) => {
                let row = |output: &&Summary| Some((shortened(&output.name, WIDEST_NAME), output.estimate?));
                chances::of_rows(
                    format!("Chances, with their {level} intervals"),
                    members.iter().filter_map(row).collect(),
                )
            }
            Some((None, false)) if (FEW + 1..=MOST_SMALL).contains(&count) => small_histograms(members),
            Some((None, _)) if count > FEW => {
                let names = names(0);
                bars::panel("each output", members, names, &level)
            }
            _ => {
                panels.extend(members.into_iter().map(|output| (panel(output, style), 1)));
                continue;
            }
        };
        panels.push((shared, count));
    }
    let left_out: usize = panels.iter().skip(MOST_PANELS).map(|(_, outputs)| outputs).sum();
    let remark =
        (left_out > 0).then(|| Panel::remark(format!("Not drawn: {}", counted(left_out as u64, "more outputs"))));
    panels.into_iter().take(MOST_PANELS).map(|(panel, _)| panel).chain(remark).collect()
}

/// What its name starts with, if that is a group's name and a dot, or the start of a numbered name.
fn family_of(output: &Summary) -> Option<&str> {
    let is_numbered = output.name.strip_prefix(NUMBERED).is_some_and(|rest| rest.parse::<u16>().is_ok());
    output.name.find('.').map(|dot| &output.name[..=dot]).or(is_numbered.then_some(NUMBERED))
}

/// Each has its own scale, as unrelated outputs have different units.
fn small_histograms(outputs: Vec<&Summary>) -> Panel<'_> {
    let height = ABOVE + SMALL_HEIGHT * outputs.len().div_ceil(SMALL_IN_A_ROW) as i32;
    Panel::new("Each output, on its own scale".into(), height, move |canvas| {
        let width = (WIDTH - 24) / SMALL_IN_A_ROW as i32;
        outputs.iter().enumerate().try_for_each(|(place, output)| {
            let [column, row] = [place % SMALL_IN_A_ROW, place / SMALL_IN_A_ROW].map(|count| count as i32);
            small_histogram(output, (24 + width * column, ABOVE + SMALL_HEIGHT * row), width - 24, canvas)
        })
    })
}

fn small_histogram(output: &Summary, (left, top): (i32, i32), width: i32, canvas: &Canvas<'_>) -> Drawn {
    let write = |text: &str, at, align, colour: RGBColor| {
        canvas.draw_text(text, &font(15).color(&colour).pos(Pos::new(align, VPos::Center)), at)
    };
    let mean = output.estimate.map(|mean| format!("mean {}", Rounding::of(&mean, false).show(mean.value())));
    write(&shortened(&output.name, 24), (left, top + 8), HPos::Left, BLACK)?;
    write(mean.as_deref().unwrap_or("no values"), (left, top + 24), HPos::Left, GREY)?;
    let Some(shape) = output.shape.as_ref().filter(|_| varies(output)) else { return Ok(()) };
    let bars = shape.bars(30);
    let tallest = bars.bars.iter().map(|bar| bar.share).fold(0.0, f64::max);
    let (x, y) = (Axis::linear(0.0, bars.bars.len() as f64), Axis::linear(0.0, tallest));
    let chart = Chart { canvas, across: left..left + width, down: top + 36..top + SMALL_HEIGHT - 32, x, y };
    for (place, bar) in (0..).map(f64::from).zip(&bars.bars) {
        let corners = [chart.pixel((place, bar.share)), chart.pixel((place + 0.9, 0.0))];
        canvas.draw(&Rectangle::new(corners, SKY_BLUE.filled()))?;
    }
    let (Some(first), Some(last)) = (bars.bars.first(), bars.bars.last()) else { return Ok(()) };
    let end = |value: f64, bar: &crate::model::Bar| Rounding::to_digits_of(bar.high - bar.low, 2).show_trimmed(value);
    let (high, below) = (if bars.whole { last.high - 1.0 } else { last.high }, chart.down.end + 10);
    write(&end(first.low, first), (left, below), HPos::Left, GREY)?;
    write(if bars.logarithmic { "log" } else { "" }, (left + width / 2, below), HPos::Center, GREY)?;
    write(&end(high, last), (left + width, below), HPos::Right, GREY)
}
