//! SVG pictures. The user's text must go through `escape::printable` before it is drawn.

use super::RunFacts;
use super::numbers::counted;
use crate::Status;
use crate::report::escape::shortened;
use plotters::coord::Shift;
use plotters::prelude::*;
use std::io;
use unicode_width::UnicodeWidthStr;

pub type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
pub const SKY_BLUE: RGBColor = RGBColor(86, 180, 233);
pub const VERMILION: RGBColor = RGBColor(213, 94, 0);
pub const BLUE: RGBColor = RGBColor(0, 114, 178);
pub const PALETTE: [RGBColor; 7] =
    [SKY_BLUE, RGBColor(230, 159, 0), BLUE, VERMILION, BLACK, RGBColor(0, 158, 115), RGBColor(204, 121, 167)];

/// The height that the title takes.
pub const HEADING: u32 = 76;

pub fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&BLACK)
}

/// A picture with a title, and the count and seed under it.
pub fn picture(
    run: &RunFacts,
    title: &str,
    size: (u32, u32),
    draw: &dyn Fn(&Canvas<'_>) -> Drawn,
) -> io::Result<String> {
    let mut subtitle = format!("{}, seed {}", counted(run.trials, run.unit), run.seed);
    if let Some((index, count)) = run.shard {
        subtitle += &format!(", shard {index}/{count}");
    }
    if run.status != Status::Complete {
        subtitle += &format!(" ({})", run.status);
    }
    let mut svg = String::new();
    let paint = |canvas: Canvas<'_>| {
        canvas.fill(&WHITE)?;
        draw(&canvas)?;
        // A long title gets smaller letters, and then loses its end.
        let room = size.0 as usize - 48;
        let letters = (2 * room / title.width().max(1)).clamp(18, 26);
        canvas.draw_text(&shortened(title, 2 * room / letters), &font(letters as u32), (24, 18))?;
        canvas.draw_text(&subtitle, &font(18), (24, 48))?;
        canvas.present()
    };
    paint(SVGBackend::with_string(&mut svg, size).into_drawing_area())
        .map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(svg)
}

/// A number on an axis or in a title, without the float's noise.
pub fn short(value: f64) -> String {
    let value: f64 = format!("{value:.9e}").parse().unwrap_or(value);
    if value == 0.0 || (1e-4..1e7).contains(&value.abs()) { (value + 0.0).to_string() } else { format!("{value:e}") }
}
