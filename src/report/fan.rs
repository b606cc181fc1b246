//! Percentiles along an axis, as bands round their median, with the mean.

use super::chart::{Axis, Chart, GREY, extent, spread_out};
use super::plot::{BLUE, Drawn, SKY_BLUE, VERMILION};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

/// The room on the right for the lines' names.
pub const LABELS: i32 = 84;
const LINE_HEIGHT: i32 = 17;
const MOST_LABELS: usize = 15;

pub type Line = Vec<(f64, f64)>;

pub struct Fan {
    /// Each percent with its line, ascending.
    pub percentiles: Vec<(f64, Line)>,
    pub means: Line,
}

impl Fan {
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.percentiles.iter().flat_map(|(_, line)| line).chain(&self.means).map(|&(_, value)| value)
    }

    /// An axis for these values, with a little room. It is logarithmic if they span many decades.
    pub fn axis(values: impl Iterator<Item = f64>) -> Axis {
        let (low, high) = extent(values).unwrap_or((0.0, 1.0));
        if low > 0.0 && high > 300.0 * low {
            return Axis::logarithmic(low / 1.2, (high * 1.2).min(f64::MAX));
        }
        let room = 0.04 * high - 0.04 * low;
        Axis::linear(if low >= 0.0 { (low - room).max(0.0) } else { low - room }, high + room)
    }

    pub fn draw(&self, chart: &Chart<'_, '_>) -> Drawn {
        let below = self.percentiles.iter().filter(|(percent, _)| *percent < 50.0);
        let above = self.percentiles.iter().rev().filter(|(percent, _)| *percent > 50.0);
        let bands: Vec<_> = below.zip(above).collect();
        let shade = (0.6 / bands.len() as f64).min(0.35);
        for ((_, low), (_, high)) in bands {
            chart.area(low.iter().chain(high.iter().rev()).copied(), SKY_BLUE.mix(shade).filled())?;
        }
        let mut names = Vec::new();
        let stride = self.percentiles.len().div_ceil(MOST_LABELS).max(1);
        for (place, (percent, line)) in self.percentiles.iter().enumerate() {
            let is_median = *percent == 50.0;
            chart.line(line.iter().copied(), if is_median { BLUE.stroke_width(3) } else { BLUE.mix(0.6).into() })?;
            let name = if is_median { "median".into() } else { format!("P{percent}") };
            names.extend(line.last().filter(|_| place % stride == 0).map(|&end| (chart.pixel(end), name, BLUE)));
        }
        chart.line(self.means.iter().copied(), VERMILION.stroke_width(2))?;
        names.extend(self.means.last().map(|&end| (chart.pixel(end), "mean".into(), VERMILION)));

        names.reverse();
        names.sort_by_key(|&((_, y), ..)| y);
        let wanted: Vec<_> = names.iter().map(|&((_, y), ..)| (y, LINE_HEIGHT)).collect();
        let room = chart.down.start - LINE_HEIGHT / 2..chart.down.end + LINE_HEIGHT / 2;
        for ((end, name, colour), y) in names.iter().zip(spread_out(&wanted, &room)) {
            chart.canvas.draw(&PathElement::new([*end, (chart.across.end + 12, y)], GREY.mix(0.4)))?;
            chart.text(name, (chart.across.end + 15, y), HPos::Left, *colour)?;
        }
        Ok(())
    }
}
