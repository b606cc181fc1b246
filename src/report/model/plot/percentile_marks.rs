//! The percentiles on a histogram. Each gets its value shown, above the chart if all fit there and otherwise below it.

use crate::model::{Percentile, Summary};
use crate::report::chart::{Chart, GREY, spread_out};
use crate::report::model::wording;
use crate::report::plot::Drawn;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::ops::Range;

/// What is marked unless the user chose the percentiles.
const USUAL: [f64; 3] = [5.0, 50.0, 95.0];
/// The pixels that a character takes.
const CHARACTER: i32 = 8;
/// The room between two labels, which also holds the arrow of a percentile that lies off the chart.
const GAP: i32 = 16;
const LINE_HEIGHT: i32 = 22;

pub struct PercentileMarks {
    /// Ascending.
    marks: Vec<Mark>,
    across: Range<i32>,
}

struct Mark {
    value: f64,
    /// Such as `P90`.
    name: String,
    /// Such as `P90 = 108`.
    label: String,
}

impl PercentileMarks {
    /// `across` is the pixels that the chart spans.
    pub fn new(output: &Summary, are_chosen: bool, across: Range<i32>) -> Self {
        let mark = |quantile: &Percentile| {
            let name = format!("P{}", quantile.percent);
            let label = format!("{name} = {}", wording::percentile(output, quantile));
            Mark { value: quantile.estimate.value(), name, label }
        };
        let wanted = output.quantiles.iter().flatten().filter(|it| are_chosen || USUAL.contains(&it.percent));
        Self { marks: wanted.map(mark).collect(), across }
    }

    /// The height of the list below the chart, if there is one.
    pub fn list_height(&self) -> u32 {
        if self.fit_above(|mark| &mark.label) {
            return 0;
        }
        (self.marks.len().div_ceil(self.list_columns()) as u32 + 1) * LINE_HEIGHT as u32
    }

    /// `list_top` is where the list may start.
    pub fn draw(&self, chart: &Chart<'_, '_>, list_top: i32) -> Drawn {
        for mark in self.marks.iter().filter(|mark| chart.x.holds(mark.value)) {
            chart.line([(mark.value, 0.0), (mark.value, 1.0)], GREY.stroke_width(1))?;
        }
        if self.fit_above(|mark| &mark.label) {
            return self.draw_above(chart, |mark| &mark.label);
        }
        if self.fit_above(|mark| &mark.name) {
            self.draw_above(chart, |mark| &mark.name)?;
        }
        let columns = self.list_columns();
        for (index, mark) in self.marks.iter().enumerate() {
            let x = self.across.start + (index % columns * self.across.len() / columns) as i32;
            let y = list_top + (index / columns) as i32 * LINE_HEIGHT + LINE_HEIGHT / 2;
            chart.text(&mark.label, (x, y), HPos::Left, GREY)?;
        }
        Ok(())
    }

    fn fit_above(&self, text: impl Fn(&Mark) -> &str) -> bool {
        self.marks.iter().map(|mark| width(text(mark))).sum::<i32>() <= self.across.len() as i32
    }

    fn list_columns(&self) -> usize {
        let widest = self.marks.iter().map(|mark| width(&mark.label)).max().unwrap_or(1);
        (self.across.len() / widest as usize).max(1)
    }

    /// Labels that would cover each other move apart, and a short line leads from each to its place.
    fn draw_above(&self, chart: &Chart<'_, '_>, text: impl Fn(&Mark) -> &str) -> Drawn {
        let place = |mark: &Mark| chart.pixel((mark.value, 0.0)).0;
        let wanted: Vec<_> = self.marks.iter().map(|mark| (place(mark), width(text(mark)))).collect();
        let top = chart.down.start;
        for (mark, centre) in self.marks.iter().zip(spread_out(&wanted, &self.across)) {
            let shown = if chart.x.holds(mark.value) {
                chart.canvas.draw(&PathElement::new([(place(mark), top), (centre, top - 14)], GREY))?;
                text(mark).to_owned()
            } else if place(mark) == chart.across.start {
                format!("← {}", text(mark))
            } else {
                format!("{} →", text(mark))
            };
            chart.text(&shown, (centre, top - 24), HPos::Center, GREY)?;
        }
        Ok(())
    }
}

fn width(text: &str) -> i32 {
    CHARACTER * text.len() as i32 + GAP
}
