//! The exact chance of each outcome.

use super::gaussian::swept_chance;
use super::outline::{Path, Point, pieces};
use super::{Board, Settings};

/// The chance of each row of [`Board::row_points`], to 10^-9 or better.
pub fn exact_probabilities(settings: &Settings) -> Vec<f64> {
    let board = &settings.board;
    let mut by_hoop = vec![0.0; board.hoops.len()];
    let mut origins = vec![None; board.hoops.len()];
    for piece in pieces(board) {
        for (hoop, sign) in [(Some(piece.inside), 1.0), (piece.outside, -1.0)] {
            let Some(hoop) = hoop else { continue };
            // Measured from a point of its own boundary, a tiny region keeps its digits.
            let origin = *origins[hoop].get_or_insert_with(|| piece.path.at(0.0, (0.0, 0.0)).0);
            by_hoop[hoop] += sign
                * match settings.aim {
                    None => swept_area(&piece.path, origin) / (board.width * board.height),
                    Some(aim) => swept_chance(&piece.path, aim),
                };
        }
    }
    let mut rows = vec![0.0; board.row_points().len()];
    for (row, chance) in board.rows_of_hoops().into_iter().zip(by_hoop) {
        rows[row] += chance;
    }
    rows[0] = 1.0 - rows.iter().sum::<f64>();
    // Rounding leaves an aimed outcome that is out of reach near 10^-17, of either sign.
    let noise = if settings.aim.is_some() { 1e-15 } else { 0.0 };
    rows.iter().map(|&chance| if chance <= noise { 0.0 } else { chance.min(1.0) }).collect()
}

/// The hoops, from 0, that lie off the field or under earlier ones.
pub fn unreachable_hoops(board: &Board) -> Vec<usize> {
    let mut boundary = vec![0.0; board.hoops.len()];
    for piece in pieces(board) {
        for hoop in [Some(piece.inside), piece.outside].into_iter().flatten() {
            boundary[hoop] += piece.path.length();
        }
    }
    // Where three rims meet, rounding can leave a speck.
    let speck = |index: usize| 1e-9 * board.hoops[index].radius.min(board.width).min(board.height);
    (0..boundary.len()).filter(|&index| boundary[index] <= speck(index)).collect()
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
