//! The coarse hit test: distances in 16-bit integers, from the ball's cell in a 65,536 by
//! 65,536 division of the field.
//!
//! A ball is surely in a hoop if its coarse distance is below one limit, and surely out from a
//! second limit on. The limits allow for every rounding and for the digits not yet drawn, so the
//! screen can leave a ball undecided but can never decide it wrongly.

use super::{Board, Hoop};
use crate::simd::WIDEST_BAND;

/// The longest length that fits an `i16`, with room for the error.
const LONGEST: f64 = 32_760.0;
/// Half the height at the finest scale. The rows of cells are then those of the grid, which saves a multiplication.
pub(super) const UNSCALED: u16 = 32_768;

/// A board on an integer grid whose origin is the middle of the field.
#[derive(Clone, Debug)]
pub(super) struct Screen {
    pub half_width: u16,
    pub half_height: u16,
    pub rings: Vec<Ring>,
}

/// A hoop on that grid. The limits are squared distances over 2^16.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ring {
    /// The hoop's index on the board.
    pub hoop: usize,
    pub x: u16,
    pub y: u16,
    pub surely_in: i16,
    pub surely_out: i16,
}

impl Screen {
    /// For balls that may lie up to `slack` outside the cell that they are given in.
    pub fn new(board: &Board, slack: f64) -> Self {
        let hoops = || board.hoops.iter().enumerate().filter(|(_, hoop)| may_reach_field(hoop, board));
        let lengths = hoops().flat_map(|(_, hoop)| lengths_to_fit(hoop, board));
        let mut scale = (LONGEST / lengths.fold(0.5 * board.width, f64::max)).min(65_536.0 / board.height);
        loop {
            let rings: Vec<Ring> = hoops().map(|(index, hoop)| Ring::new(index, hoop, board, scale, slack)).collect();
            // Only a wide slack can fail this.
            if rings.iter().all(|ring| ring.surely_out - ring.surely_in <= WIDEST_BAND) {
                let halves = [board.width, board.height].map(|side| (0.5 * side * scale).round() as u16);
                return Self { half_width: halves[0], half_height: halves[1], rings };
            }
            scale *= 0.5;
        }
    }
}

/// A ball's offset from a centre must fit across the field. Down the field it may be cut short, provided that this
/// leaves the ball outside the hoop.
fn lengths_to_fit(hoop: &Hoop, board: &Board) -> [f64; 4] {
    let from_middle = (hoop.y - 0.5 * board.height).abs();
    [hoop.x, board.width - hoop.x, from_middle, hoop.radius.min(from_middle + 0.5 * board.height)]
}

fn may_reach_field(hoop: &Hoop, board: &Board) -> bool {
    let reach = 1.001 * hoop.radius;
    (-reach..=board.width + reach).contains(&hoop.x) && (-reach..=board.height + reach).contains(&hoop.y)
}

impl Ring {
    fn new(index: usize, hoop: &Hoop, board: &Board, scale: f64, slack: f64) -> Self {
        // The trailing digits move a ball on by up to a 2^16th of the side. Moving the centre back
        // by half of that makes the error even on both sides.
        let lag = |side: f64| side * scale / 131_072.0;
        let centre = |at: f64, side: f64| ((at - 0.5 * side) * scale - lag(side)).round() as i32 as u16;
        // Rounding the side, the coordinate and the centre adds a half each. The last hundredth
        // covers the precise test's own rounding.
        let [across, down] = [board.width, board.height].map(|side| lag(side) + 1.51);
        let error = (across * across + down * down).sqrt() + slack * scale;
        let limit = |distance: f64| (distance.max(0.0).powi(2) / 65_536.0).floor();
        Self {
            hoop: index,
            x: centre(hoop.x, board.width),
            y: centre(hoop.y, board.height),
            // The two squares are each rounded down by less than 1. The casts saturate, which is
            // right too.
            surely_in: (limit(hoop.radius * scale - error) - 1.0).max(0.0) as i16,
            surely_out: (limit(hoop.radius * scale + error) + 1.0) as i16,
        }
    }
}
