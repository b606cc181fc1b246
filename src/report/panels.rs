//! A picture made of panels of one width.

use super::RunFacts;
use super::escape::shortened;
use super::plot::{Canvas, Drawn, HEADING, font, picture};
use std::io;

pub const WIDTH: i32 = 900;

type Painter<'a> = Box<dyn Fn(&Canvas<'_>) -> Drawn + 'a>;

pub struct Panel<'a> {
    height: u32,
    draw: Painter<'a>,
}

impl<'a> Panel<'a> {
    pub fn new(heading: String, height: i32, draw: impl Fn(&Canvas<'_>) -> Drawn + 'a) -> Self {
        Self::without_heading(height, move |canvas| draw(canvas).and_then(|()| draw_heading(&heading, canvas)))
    }

    /// For a panel that draws its own.
    pub fn without_heading(height: i32, draw: impl Fn(&Canvas<'_>) -> Drawn + 'a) -> Self {
        Self { height: height as u32, draw: Box::new(draw) }
    }

    /// Only a line of text.
    pub fn remark(text: String) -> Self {
        Self::new(text, 44, |_| Ok(()))
    }
}

pub fn draw_heading(heading: &str, canvas: &Canvas<'_>) -> Drawn {
    canvas.draw_text(&shortened(heading, 100), &font(20), (24, 14))
}

/// With more panels than `most_in_one_column`, they stand in two columns.
pub fn draw(title: &str, run: &RunFacts, panels: &[Panel<'_>], most_in_one_column: usize) -> io::Result<String> {
    let columns = if panels.len() > most_in_one_column { 2 } else { 1 };
    let row_height = |row: &[Panel<'_>]| row.iter().map(|panel| panel.height).max().unwrap_or(0);
    let size = (WIDTH as u32 * columns as u32, HEADING + panels.chunks(columns).map(row_height).sum::<u32>());
    picture(run, title, size, &|canvas| {
        let mut top = HEADING;
        for row in panels.chunks(columns) {
            for (left, panel) in (0..).step_by(WIDTH as usize).zip(row) {
                (panel.draw)(&canvas.clone().shrink((left, top), (WIDTH as u32, panel.height)))?;
            }
            top += row_height(row);
        }
        Ok(())
    })
}
