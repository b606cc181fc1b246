//! The board to scale, with some of the run's own throws.

use super::text::label;
use crate::games::skeeball::{Board, Hoop, Settings, Throw, throws};
use crate::report::RunFacts;
use crate::report::distribution::ValueRow;
use crate::report::numbers::{NONE, counted, share};
use crate::report::plot::{Canvas, Drawn, HEADING, PALETTE, font, picture, short};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::io;
use std::ops::Range;

const THROWS_SHOWN: usize = 3_000;
const MISS: RGBColor = RGBColor(200, 200, 200);
/// In pixels: the view's longer side, the least for its shorter side, and what lies round it.
const VIEW: f64 = 640.0;
const NARROWEST: f64 = 160.0;
const LEFT: u32 = 84;
const BELOW: u32 = 64;
const LEGEND: u32 = 370;
const LEGEND_LINE: u32 = 24;
const MOST_LEGEND_ROWS: usize = 20;

/// The part of the plane that is drawn, at one scale along both axes.
struct View {
    x: Range<f64>,
    y: Range<f64>,
    pixels: (u32, u32),
    scale: f64,
}

impl View {
    fn new(Settings { board, aim, .. }: &Settings) -> Self {
        let longer = board.width.max(board.height);
        // Aimed throws can leave the field.
        let margin = longer * if aim.is_some() { 0.1 } else { 0.02 };
        let scale = VIEW / (longer + 2.0 * margin);
        let [width, height] =
            [board.width, board.height].map(|side| ((side + 2.0 * margin) * scale).max(NARROWEST).round());
        let range = |side: f64, pixels: f64| 0.5 * (side - pixels / scale)..0.5 * (side + pixels / scale);
        Self {
            x: range(board.width, width),
            y: range(board.height, height),
            pixels: (width as u32, height as u32),
            scale,
        }
    }

    fn shows(&self, x: f64, y: f64) -> bool {
        self.x.contains(&x) && self.y.contains(&y)
    }

    fn pixel(&self, x: f64, y: f64) -> (i32, i32) {
        let along = |at: f64, start: f64, offset: u32| ((at - start) * self.scale + f64::from(offset)).round() as i32;
        (along(x, self.x.start, LEFT), along(y, self.y.start, HEADING))
    }

    /// Pixels along the part of a rim that lies in the circle round the view.
    fn arc(&self, hoop: &Hoop) -> Vec<(i32, i32)> {
        const STEPS: i32 = 60;
        let middle = |range: &Range<f64>| 0.5 * (range.start + range.end);
        let (across, down) = (middle(&self.x) - hoop.x, middle(&self.y) - hoop.y);
        let (distance, towards) = (libm::hypot(across, down), libm::atan2(down, across));
        let reach = 0.5 * libm::hypot(self.x.end - self.x.start, self.y.end - self.y.start);
        if (distance - hoop.radius).abs() >= reach {
            return Vec::new();
        }
        let cosine = (distance.powi(2) + hoop.radius.powi(2) - reach.powi(2)) / (2.0 * distance * hoop.radius);
        let step = libm::acos(cosine.clamp(-1.0, 1.0)) / f64::from(STEPS);
        let point = |index| {
            let (sine, cosine) = libm::sincos(towards + step * f64::from(index));
            self.pixel(hoop.x + hoop.radius * cosine, hoop.y + hoop.radius * sine)
        };
        (-STEPS..=STEPS).map(point).collect()
    }
}

pub fn draw(settings: &Settings, run: &RunFacts, rows: &[ValueRow]) -> io::Result<String> {
    let view = View::new(settings);
    let title = match settings.aim {
        Some(aim) => {
            format!("Skee-ball: aiming at × ({}, {}) with spread {}", short(aim.x), short(aim.y), short(aim.spread))
        }
        None => "Skee-ball: throws anywhere on the field".into(),
    };
    let legend_height = LEGEND_LINE * (rows.len().min(MOST_LEGEND_ROWS) as u32 + 5);
    let size = (LEFT + view.pixels.0 + LEGEND, HEADING + view.pixels.1.max(legend_height) + BELOW);
    let counted_throws = run.counted.iter().flat_map(|trials| {
        let skip = trials.start;
        let count = (trials.end - trials.start).min(THROWS_SHOWN as u64);
        throws(settings, run.seed, skip).take(count as usize)
    });
    let sample: Vec<Throw> = counted_throws.take(THROWS_SHOWN).collect();
    picture(run, &title, size, &|canvas| {
        draw_throws(canvas, &view, &sample, rows)?;
        draw_hoops(canvas, &view, &settings.board)?;
        draw_frame(canvas, &view, settings)?;
        draw_legend(canvas, &view, &sample, rows, run.trials)
    })
}

/// Past the palette, a ramp from light to dark, which needs no colour vision either.
fn colour(row: usize, rows: usize) -> RGBColor {
    match row.checked_sub(1) {
        None => MISS,
        Some(index) if rows - 1 <= PALETTE.len() => PALETTE[index],
        Some(index) => {
            let blend = |from: f64, to: f64| (from + (to - from) * index as f64 / (rows - 2) as f64) as u8;
            RGBColor(blend(245.0, 0.0), blend(190.0, 32.0), blend(30.0, 120.0))
        }
    }
}

fn draw_throws(canvas: &Canvas<'_>, view: &View, sample: &[Throw], rows: &[ValueRow]) -> Drawn {
    for throw in sample.iter().filter(|throw| view.shows(throw.x, throw.y)) {
        let row = rows.partition_point(|row| row.value < throw.points);
        canvas.draw(&Circle::new(view.pixel(throw.x, throw.y), 2, colour(row, rows.len()).filled()))?;
    }
    Ok(())
}

fn draw_hoops(canvas: &Canvas<'_>, view: &View, board: &Board) -> Drawn {
    let centred = font(16).pos(Pos::new(HPos::Center, VPos::Center));
    for hoop in &board.hoops {
        if view.shows(hoop.x, hoop.y) {
            let radius = (hoop.radius * view.scale).round().max(1.0);
            canvas.draw(&Circle::new(view.pixel(hoop.x, hoop.y), radius as u32, BLACK.stroke_width(1)))?;
        } else {
            // plotters would move a circle's centre onto the canvas.
            canvas.draw(&PathElement::new(view.arc(hoop), BLACK.stroke_width(1)))?;
        }
    }
    for hoop in board.hoops.iter().filter(|hoop| hoop.radius * view.scale >= 20.0) {
        // On the lower rim, where it hides few throws.
        let text = hoop.points.to_string();
        let bottom = hoop.y + hoop.radius;
        if view.shows(hoop.x, bottom) {
            let ((x, y), half) = (view.pixel(hoop.x, bottom), 4 * text.len() as i32 + 3);
            canvas.draw(&Rectangle::new([(x - half, y - 8), (x + half, y + 7)], WHITE.filled()))?;
            canvas.draw_text(&text, &centred, (x, y))?;
        }
    }
    Ok(())
}

/// The field's edge, the aim and the axes.
fn draw_frame(canvas: &Canvas<'_>, view: &View, Settings { board, aim, .. }: &Settings) -> Drawn {
    let (width, height) = canvas.dim_in_pixel();
    let ((left, top), (right, bottom)) = (view.pixel(view.x.start, view.y.start), view.pixel(view.x.end, view.y.end));
    // plotters cannot clip, so rims that leave the view are painted over.
    let far = (width as i32, height as i32);
    for corners in [[(0, 0), (far.0, top)], [(0, 0), (left, far.1)], [(right, 0), far], [(0, bottom), far]] {
        canvas.draw(&Rectangle::new(corners, WHITE.filled()))?;
    }
    canvas
        .draw(&Rectangle::new([view.pixel(0.0, 0.0), view.pixel(board.width, board.height)], BLACK.stroke_width(2)))?;
    if let Some(aim) = aim.filter(|aim| view.shows(aim.x, aim.y)) {
        canvas.draw(&Cross::new(view.pixel(aim.x, aim.y), 7, WHITE.stroke_width(6)))?;
        canvas.draw(&Cross::new(view.pixel(aim.x, aim.y), 6, BLACK.stroke_width(2)))?;
    }
    ChartBuilder::on(canvas)
        .margin_top(HEADING)
        .margin_left(14)
        .margin_right(width - LEFT - view.pixels.0)
        .margin_bottom(height - HEADING - view.pixels.1 - 50)
        .x_label_area_size(50)
        .y_label_area_size(LEFT - 14)
        .build_cartesian_2d(view.x.clone(), view.y.end..view.y.start)?
        .configure_mesh()
        .disable_mesh()
        .x_labels(view.pixels.0 as usize / 60 + 1)
        .y_labels(view.pixels.1 as usize / 60 + 1)
        .x_desc("x, from the left")
        .y_desc("y, from the top")
        .x_label_formatter(&|&x| short(x))
        .y_label_formatter(&|&y| short(y))
        .label_style(font(16))
        .axis_desc_style(font(18))
        .draw()
}

fn draw_legend(canvas: &Canvas<'_>, view: &View, sample: &[Throw], rows: &[ValueRow], trials: u64) -> Drawn {
    let left = (LEFT + view.pixels.0 + 30) as i32;
    let mut lines = (0..).map(|line| (HEADING + 20 + line * LEGEND_LINE) as i32);
    let mut write_line = |cells: &[&str]| {
        let y = lines.next().unwrap_or(0);
        for (cell, (x, side)) in cells.iter().zip([(18, HPos::Left), (235, HPos::Right), (315, HPos::Right)]) {
            canvas.draw_text(cell, &font(17).pos(Pos::new(side, VPos::Center)), (left + x, y))?;
        }
        Ok(y)
    };
    write_line(&["Outcome", "Simulated", "Exact"])?;
    let mut listed: Vec<usize> = (0..rows.len()).collect();
    listed.sort_by_key(|&index| std::cmp::Reverse(rows[index].count));
    listed.truncate(MOST_LEGEND_ROWS);
    listed.sort_unstable();
    for &index in &listed {
        let row = &rows[index];
        let exact = row.exact.map_or(NONE.into(), |chance| format!("{:.2}%", 100.0 * chance));
        let y = write_line(&[&label(row.value), &share(row.count, trials), &exact])?;
        canvas.draw(&Circle::new((left + 4, y), 6, colour(index, rows.len()).filled()))?;
    }
    if listed.len() < rows.len() {
        write_line(&[&format!("Rarer outcomes, not listed: {}", rows.len() - listed.len())])?;
    }
    write_line(&[])?;
    write_line(&[&format!("Dots: the first {}", counted(sample.len() as u64, "throws"))])?;
    match sample.iter().filter(|throw| !view.shows(throw.x, throw.y)).count() {
        0 => Ok(()),
        hidden => write_line(&[&format!("({hidden} of them outside the picture)")]).map(drop),
    }
}
