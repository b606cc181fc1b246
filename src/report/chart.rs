//! Axes and a frame to draw in, for data of any size.
//!
//! plotters' own axes can loop for ever on a range such as 10^15 ± 1, and users' models give such ranges.

use super::numbers::large_count;
use super::plot::{Canvas, Drawn, PALETTE, font};
use super::rounding::Rounding;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

pub const GREY: RGBColor = RGBColor(90, 90, 90);
const GRID: RGBColor = RGBColor(228, 228, 228);
/// A generous width, in pixels, of a character on an axis.
const CHARACTER: i32 = 9;

#[derive(Clone, Copy)]
pub struct Axis {
    low: f64,
    high: f64,
    is_logarithmic: bool,
    labels: Labels,
    least_step: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Labels {
    Numbers,
    Percentages,
    Odds,
}

impl Axis {
    /// A range without width is given some.
    pub fn linear(low: f64, high: f64) -> Self {
        let room = if high > low { 0.0 } else { (0.1 * low.abs()).max(1.0) };
        let (low, high) = ((low - room).max(f64::MIN), (high + room).min(f64::MAX));
        Self { low, high, is_logarithmic: false, labels: Labels::Numbers, least_step: 0.0 }
    }

    /// Both ends must be above 0.
    pub fn logarithmic(low: f64, high: f64) -> Self {
        Self { is_logarithmic: true, ..Self::linear(low.log10(), high.log10()) }
    }

    /// Labels fractions as percentages.
    pub fn percentages(self, is_percentage: bool) -> Self {
        Self { labels: if is_percentage { Labels::Percentages } else { Labels::Numbers }, ..self }
    }

    /// Labels chances as "1 in 100". It must be logarithmic.
    pub fn odds(self) -> Self {
        Self { labels: Labels::Odds, ..self }
    }

    pub fn is_logarithmic(self) -> bool {
        self.is_logarithmic
    }

    /// The value that lies this far along the axis.
    pub fn value_at(self, fraction: f64) -> f64 {
        let value = self.low * (1.0 - fraction) + self.high * fraction;
        if self.is_logarithmic { 10_f64.powf(value) } else { value }
    }

    /// Labels only whole numbers.
    pub fn whole(self, is_whole: bool) -> Self {
        Self { least_step: if is_whole { 1.0 } else { 0.0 }, ..self }
    }

    pub fn holds(self, value: f64) -> bool {
        (0.0..=1.0).contains(&self.fraction(value))
    }

    /// How far along the axis a value lies. The halves keep a range such as ±10^308 finite.
    fn fraction(self, value: f64) -> f64 {
        let value = if self.is_logarithmic { value.max(0.0).log10() } else { value };
        (0.5 * value - 0.5 * self.low) / (0.5 * self.high - 0.5 * self.low)
    }

    /// Round values with their labels, at most `most + 1` of them.
    fn ticks(self, most: i32) -> Vec<(f64, String)> {
        let gap = (0.5 * self.high - 0.5 * self.low) / f64::from(most.max(2)) * 2.0;
        let gap = gap.max(if self.is_logarithmic { 1.0 } else { self.least_step });
        let power = 10_f64.powf(gap.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|&step| step >= 0.999 * gap);
        let step = step.unwrap_or(10.0 * power);
        let marks = (0..=most.max(2)).map(|index| ((self.low / step).ceil() + f64::from(index)) * step);
        let mut values: Vec<f64> = marks.filter(|&value| value - self.high <= 1e-9 * step).collect();
        if self.is_logarithmic {
            // A short axis may hold no power of ten at all.
            let between: &[f64] =
                if self.high - self.low < 2.5 && self.labels != Labels::Odds { &[1.0, 2.0, 5.0] } else { &[1.0] };
            let powers = [self.low.ceil() - 1.0].into_iter().chain(values).map(|power| 10_f64.powf(power));
            let all = powers.flat_map(|power| between.iter().map(move |times| times * power));
            values = all.filter(|&value| self.holds(value)).collect();
        }
        values.dedup();
        let rounding = |value: f64| Rounding::to_digits_of(1.001 * if self.is_logarithmic { value } else { step }, 1);
        let least = if self.is_logarithmic { values.first().copied().unwrap_or(1.0) } else { step };
        let has_exponents = values.iter().any(|&value| rounding(value).show(value).contains('e'));
        let label = |value: f64| match self.labels {
            Labels::Odds => format!("1 in {}", large_count(1.0 / value)),
            Labels::Percentages => rounding(value).as_chance(least).show(value),
            Labels::Numbers if has_exponents => rounding(value).as_scientific().show(value),
            Labels::Numbers if self.is_logarithmic && self.high > 5.0 && (1e3..1e15).contains(&value) => {
                let thousands = ((value.log10() + 0.01) / 3.0) as usize;
                format!("{:.0}{}", value / 1e3_f64.powi(thousands as i32), ["", "k", "M", "B", "T", "P"][thousands])
            }
            Labels::Numbers => rounding(value).show(value),
        };
        values.iter().map(|&value| (value, label(value))).collect()
    }
}

/// A rectangle of a canvas, in pixels, with its two axes. What lies outside is drawn at its edge.
pub struct Chart<'a, 'b> {
    pub canvas: &'a Canvas<'b>,
    pub across: Range<i32>,
    pub down: Range<i32>,
    pub x: Axis,
    pub y: Axis,
}

impl Chart<'_, '_> {
    pub fn pixel(&self, (x, y): (f64, f64)) -> (i32, i32) {
        let along =
            |fraction: f64, pixels: &Range<i32>| (fraction.clamp(0.0, 1.0) * pixels.len() as f64).round() as i32;
        let (x, y) = (along(self.x.fraction(x), &self.across), along(self.y.fraction(y), &self.down));
        (self.across.start + x, self.down.end - y)
    }

    /// The bottom edge, with its labels and a title under them.
    pub fn draw_x_axis(&self, title: &str) -> Drawn {
        let width = self.across.len() as i32;
        let bottom = self.down.end;
        let longest = self.x.ticks(10).iter().map(|(_, label)| label.len() as i32).max().unwrap_or(1);
        for (value, label) in self.x.ticks((width / (CHARACTER * (longest + 2))).min(12)) {
            let (x, _) = self.pixel((value, 0.0));
            self.canvas.draw(&PathElement::new([(x, bottom), (x, bottom + 5)], GREY))?;
            self.text(&label, (x, bottom + 17), HPos::Center, GREY)?;
        }
        self.canvas.draw(&PathElement::new([(self.across.start, bottom), (self.across.end, bottom)], GREY))?;
        self.text(title, (self.across.start + width / 2, bottom + 40), HPos::Center, GREY)
    }

    /// Lines across the chart, with labels on the left.
    pub fn draw_y_axis(&self) -> Drawn {
        for (value, label) in self.y.ticks(self.down.len() as i32 / 26) {
            let (_, y) = self.pixel((0.0, value));
            self.canvas.draw(&PathElement::new([(self.across.start, y), (self.across.end, y)], GRID))?;
            self.text(&label, (self.across.start - 8, y), HPos::Right, GREY)?;
        }
        Ok(())
    }

    /// A label at a pixel, which is level with its middle.
    pub fn text(&self, text: &str, pixel: (i32, i32), align: HPos, colour: RGBColor) -> Drawn {
        self.canvas.draw_text(text, &font(17).color(&colour).pos(Pos::new(align, VPos::Center)), pixel)
    }

    pub fn line(&self, points: impl IntoIterator<Item = (f64, f64)>, style: ShapeStyle) -> Drawn {
        self.canvas.draw(&PathElement::new(points.into_iter().map(|at| self.pixel(at)).collect::<Vec<_>>(), style))
    }

    /// Shades the interval at each place along the bottom axis.
    pub fn band(&self, intervals: impl Iterator<Item = (f64, (f64, f64))>, colour: RGBColor) -> Drawn {
        let (low, high): (Vec<_>, Vec<_>) = intervals.map(|(x, (low, high))| ((x, low), (x, high))).unzip();
        self.area(low.into_iter().chain(high.into_iter().rev()), colour.mix(0.25).filled())
    }

    /// An interval along the bottom axis, with ends that reach this far up and down.
    pub fn whisker_across(&self, (low, high): (f64, f64), y: f64, reach: f64) -> Drawn {
        let whisker = [(low, reach), (low, -reach), (low, 0.0), (high, 0.0), (high, reach), (high, -reach)];
        self.line(whisker.map(|(x, offset)| (x, y + offset)), BLACK.stroke_width(1))
    }

    /// Names the colours, on the right. If they are too many for the height, it names evenly spaced ones.
    pub fn draw_legend(&self, legend: &[(String, RGBColor)]) -> Drawn {
        let (x, stride) = (self.across.end + 16, (legend.len() * 26).div_ceil(self.down.len()).max(1));
        let named = legend.iter().filter(|(name, _)| !name.is_empty()).step_by(stride);
        for ((name, colour), y) in named.zip((self.down.start + 12..).step_by(26)) {
            self.canvas.draw(&PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3)))?;
            self.text(name, (x + 24, y), HPos::Left, BLACK)?;
        }
        Ok(())
    }

    pub fn area(&self, corners: impl IntoIterator<Item = (f64, f64)>, style: ShapeStyle) -> Drawn {
        self.canvas.draw(&Polygon::new(corners.into_iter().map(|at| self.pixel(at)).collect::<Vec<_>>(), style))
    }
}

/// The least and the greatest of the values that are finite.
pub fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.filter(|value| value.is_finite()).map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// One for each of so many lines. If the palette has too few, they run from dark to light.
pub fn colours(lines: usize) -> impl Iterator<Item = RGBColor> {
    let in_order = [2, 3, 5, 1, 6, 4, 0].map(|place| PALETTE[place]);
    (0..lines).map(move |line| match lines <= in_order.len() {
        true => in_order[line],
        false => ViridisRGB::get_color(0.9 * line as f64 / lines as f64),
    })
}

/// The room that a legend needs on the right of a chart.
pub fn legend_width(legend: &[(String, RGBColor)]) -> i32 {
    legend.iter().filter(|(name, _)| !name.is_empty()).map(|(name, _)| 20 + 8 * name.width() as i32).max().unwrap_or(0)
}

/// The centres of labels that fit side by side in `room`, given each one's wanted centre and width, ascending.
pub fn spread_out(labels: &[(i32, i32)], room: &Range<i32>) -> Vec<i32> {
    let mut lefts = Vec::new();
    let mut free_from = room.start;
    let mut free_to = room.end;
    for &(centre, width) in labels {
        let left = (centre - width / 2).max(free_from);
        lefts.push(left);
        free_from = left + width;
    }
    for (left, &(_, width)) in lefts.iter_mut().zip(labels).rev() {
        *left = (*left).min(free_to - width);
        free_to = *left;
    }
    lefts.iter().zip(labels).map(|(left, (_, width))| left + width / 2).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> Vec<String> {
        axis.ticks(5).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_at_any_size() {
        assert_eq!(labels(Axis::linear(-0.13, 0.3)), ["-0.1", "0.0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(Axis::linear(0.0, 0.012).percentages(true)), ["0.0%", "0.5%", "1.0%"]);
        assert_eq!(labels(Axis::linear(-0.5, 1.5).whole(true)), ["0", "1"]);
        assert_eq!(labels(Axis::logarithmic(0.05, 2_000.0)), ["0.1", "1", "10", "100", "1,000"]);
        assert_eq!(labels(Axis::logarithmic(32.0, 1e9)), ["100", "10k", "1M", "100M"]);
        assert_eq!(labels(Axis::logarithmic(15.0, 60.0)), ["20", "50"]);
        assert_eq!(labels(Axis::linear(f64::MIN, f64::MAX)), ["-1e308", "0", "1e308"]);
        assert!(labels(Axis::linear(1e17, 1e17 + 16.0)).len() <= 6);
    }

    #[test]
    fn an_axis_has_one_notation() {
        assert_eq!(labels(Axis::linear(0.0, 5e-8).percentages(true)), ["0", "1e-8", "2e-8", "3e-8", "4e-8", "5e-8"]);
        assert_eq!(labels(Axis::logarithmic(1e-8, 1e-4).percentages(true)), ["1e-8", "1e-7", "1e-6", "1e-5", "1e-4"]);
        assert_eq!(labels(Axis::logarithmic(1e-10, 1e-6)), ["1e-10", "1e-9", "1e-8", "1e-7", "1e-6"]);
        assert_eq!(labels(Axis::logarithmic(3e-7, 2e-5).odds()), ["1 in 1 million", "1 in 100,000"]);
    }

    #[test]
    fn labels_move_only_to_clear_each_other_and_the_edges() {
        assert_eq!(spread_out(&[(0, 20), (50, 20), (52, 20), (200, 20), (200, 40)], &(0..200)), [10, 50, 70, 150, 180]);
    }
}
