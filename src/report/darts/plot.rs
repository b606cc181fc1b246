//! The histogram of game lengths, under the exact distribution.

use super::DartsResults;
use crate::Histogram;
use crate::report::distribution::{Distribution, Exact};
use crate::report::numbers::{Digits, counted};
use crate::report::plot::{Canvas, Drawn, HEADING, SKY_BLUE, VERMILION, font, picture, short};
use crate::report::{RunFacts, fit};
use plotters::prelude::*;
use std::io;

const MOST_BARS: u32 = 200;

pub fn draw(run: &RunFacts, outputs: &DartsResults) -> io::Result<String> {
    let throws = &outputs.throws;
    let exact = throws.exact.as_ref().ok_or_else(|| io::Error::other("the picture needs the exact distribution"))?;
    picture(run, &outputs.title(), (900, 560), &|canvas| chart(throws, exact, canvas))
}

/// Each bar's left and right edge, and its simulated and exact percentage of games for each length.
fn bars(outcomes: &Histogram<u32>, exact: &[(u32, f64)]) -> Vec<[f64; 4]> {
    let low = fit::quantile(exact, 1e-5).min(outcomes.min().unwrap_or(u32::MAX));
    let high = fit::quantile(exact, 0.999).max(outcomes.quantile(0.999).unwrap_or(0));
    let step = (high - low).div_ceil(MOST_BARS).max(1);
    let bar = |first: u32| {
        let (count, chance) = fit::within(outcomes, exact, first..=first.saturating_add(step - 1));
        let left = f64::from(first) - 0.5;
        let step = f64::from(step);
        [left, left + step, 100.0 * count as f64 / outcomes.count().max(1) as f64 / step, 100.0 * chance / step]
    };
    (low..=high).step_by(step as usize).map(bar).collect()
}

fn chart(throws: &Distribution, exact: &Exact, canvas: &Canvas<'_>) -> Drawn {
    let bars = bars(&throws.counts, &exact.chances);
    let (left, right) = (bars[0][0], bars[bars.len() - 1][1]);
    let top = 1.08 * bars.iter().flat_map(|bar| [bar[2], bar[3]]).fold(0.0, f64::max);
    let mut chart = ChartBuilder::on(canvas)
        .margin(24)
        .margin_top(HEADING)
        .x_label_area_size(48)
        .y_label_area_size(64)
        .build_cartesian_2d(left - 0.5..right + 0.5, 0.0..top)?;
    let beyond = throws.counts.iter().filter(|&(throws, _)| f64::from(throws) > right).map(|(_, count)| count).sum();
    let x_title = match beyond {
        0 => "Throws in a game".into(),
        beyond => {
            format!("Throws in a game (off the right edge: {})", counted(beyond, "games"))
        }
    };
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .x_desc(x_title)
        .y_desc("Share of games (%)")
        .x_label_formatter(&|&throws| short(throws))
        .y_label_formatter(&|&percent| short(percent))
        .label_style(font(16))
        .axis_desc_style(font(18))
        .draw()?;

    chart
        .draw_series(
            bars.iter()
                .map(|&[left, right, found, _]| Rectangle::new([(left, 0.0), (right, found)], SKY_BLUE.filled())),
        )?
        .label("Simulated")
        .legend(|(x, y)| Rectangle::new([(x, y - 6), (x + 20, y + 6)], SKY_BLUE.filled()));
    let curve: Vec<_> = bars.iter().map(|&[left, right, _, exact]| (0.5 * (left + right), exact)).collect();
    chart
        .draw_series([PathElement::new(curve, BLACK.stroke_width(2))])?
        .label("Exact")
        .legend(|(x, y)| PathElement::new([(x, y), (x + 20, y)], BLACK.stroke_width(2)));
    if let Some(mean) = throws.counts.mean() {
        let digits = Digits::plain(&throws.mean);
        chart
            .draw_series([PathElement::new([(mean, 0.0), (mean, top)], VERMILION.stroke_width(3))])?
            .label(format!("Mean {} (exact {})", digits.show(mean), digits.show(exact.mean)))
            .legend(|(x, y)| PathElement::new([(x + 10, y - 8), (x + 10, y + 8)], VERMILION.stroke_width(3)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE.mix(0.9))
        .label_font(font(17))
        .margin(14)
        .draw()
}
