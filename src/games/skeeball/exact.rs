//! The exact chance of each outcome.

use super::gaussian::swept_chance;
use super::outline::{Path, Point, pieces};
use super::{Aim, Board, Hoop, Settings};

/// How far from the truth a chance may be.
const ACCURACY: f64 = 1e-9;
/// Rounding leaves the chance of an outcome that is out of reach near 10^-17, of either sign.
const NOISE: f64 = 1e-15;
/// A region thinner than this share of the numbers that place its rims comes from their rounding,
/// as when hoops that touch in decimals cross in binary.
const SLIVER: f64 = 1e-14;

/// The chance of each row of [`Board::row_points`], to 10^-9 or better.
///
/// `None` if the chances do not sum to 1, which would show that rounding has spoilt them.
pub fn exact_probabilities(settings: &Settings) -> Option<Vec<f64>> {
    let board = &settings.board;
    let mut rows = vec![0.0; board.row_points().len()];
    for ((row, region), hoop) in board.rows_of_hoops().into_iter().zip(regions(board)).zip(&board.hoops) {
        let chance = match settings.aim {
            None => region.area_in(board.width * board.height),
            Some(aim) => region.aimed_chance(aim),
        };
        if !(chance.abs() <= NOISE && region.is_empty_or_sliver(hoop)) {
            rows[row] += chance;
        }
    }
    rows[0] = 1.0 - rows.iter().sum::<f64>();
    as_distribution(&rows, if settings.aim.is_some() { NOISE } else { 0.0 })
}

/// The chances with any up to `noise` made 0, provided that they still sum to 1.
pub(super) fn as_distribution(chances: &[f64], noise: f64) -> Option<Vec<f64>> {
    let chances: Vec<f64> = chances.iter().map(|&chance| if chance <= noise { 0.0 } else { chance }).collect();
    let sums_to_one = (chances.iter().sum::<f64>() - 1.0).abs() <= ACCURACY;
    sums_to_one.then(|| chances.iter().map(|chance| chance.min(1.0)).collect())
}

/// The hoops, from 0, that lie off the field or under earlier ones.
pub fn unreachable_hoops(board: &Board) -> Vec<usize> {
    let regions = regions(board);
    (0..regions.len()).filter(|&index| regions[index].is_empty_or_sliver(&board.hoops[index])).collect()
}

/// The part of the field where one hoop wins.
#[derive(Clone, Default)]
struct Region {
    /// Each path comes with 1 if the region is on its inside, and -1 if on its outside.
    boundary: Vec<(Path, f64)>,
}

/// The region of each hoop.
fn regions(board: &Board) -> Vec<Region> {
    let mut regions = vec![Region::default(); board.hoops.len()];
    for piece in pieces(board) {
        if let Some(outside) = piece.outside {
            regions[outside].boundary.push((piece.path.clone(), -1.0));
        }
        regions[piece.inside].boundary.push((piece.path, 1.0));
    }
    regions
}

impl Region {
    /// Measured from a point of its own boundary, a tiny region keeps its digits.
    fn origin(&self) -> Point {
        self.boundary.first().map_or((0.0, 0.0), |(path, _)| path.at(0.0, (0.0, 0.0)).0)
    }

    /// The area, as a multiple of `unit`.
    fn area_in(&self, unit: f64) -> f64 {
        let origin = self.origin();
        self.boundary.iter().map(|(path, sign)| sign * (swept_area(path, origin) / unit)).sum()
    }

    fn aimed_chance(&self, aim: Aim) -> f64 {
        self.boundary.iter().map(|(path, sign)| sign * swept_chance(path, aim)).sum()
    }

    fn is_empty_or_sliver(&self, own_hoop: &Hoop) -> bool {
        let magnitude = |hoop: &Hoop| hoop.radius + hoop.x.abs() + hoop.y.abs();
        let origin = self.origin();
        let mut extent = 0.0_f64;
        let mut largest_magnitude = magnitude(own_hoop);
        for (path, _) in &self.boundary {
            let (x, y) = path.at(0.5, origin).0;
            extent = extent.max(libm::hypot(x, y));
            if let Path::Arc { hoop, .. } = path {
                largest_magnitude = largest_magnitude.max(magnitude(hoop));
            }
        }
        // A whole hoop is no sliver, however small it is.
        let thickness = (SLIVER * largest_magnitude).min(0.01 * own_hoop.radius);
        extent == 0.0 || self.area_in(1.0) < thickness * extent
    }
}

/// The signed area of the fan between `origin` and a path: a triangle, and an arc's bulge.
fn swept_area(path: &Path, origin: Point) -> f64 {
    let (from, to) = (path.at(0.0, origin).0, path.at(1.0, origin).0);
    let bulge = match path {
        Path::Arc { hoop, angles } => hoop.radius * hoop.radius * angle_less_sine(angles.end - angles.start),
        Path::Segment { .. } => 0.0,
    };
    0.5 * (from.0 * (to.1 - from.1) - from.1 * (to.0 - from.0) + bulge)
}

fn angle_less_sine(angle: f64) -> f64 {
    let square = angle * angle;
    if angle < 0.01 {
        angle * square / 6.0 * (1.0 - square / 20.0 * (1.0 - square / 42.0))
    } else {
        angle - libm::sin(angle)
    }
}
