//! Finds the cells of aimed throws roughly, from their leading bits, in single precision.
//!
//! The error has a tested bound, which the screen allows for. So nothing here can change a result.

use super::{Aim, Board};
use crate::simd::{LANES, Line};
use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

/// The most by which a rough pair misses the true one, in standard deviations.
const ERROR: f64 = 1.1e-3;
/// Outside this range of leading bits, the distance depends too much on the trailing ones.
const STEADY: std::ops::RangeInclusive<f32> = -32_512.0..=32_750.0;
/// Adding this leaves a small float, rounded, in the low bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Scatter {
    /// How far outside its rough cell a ball may lie, in the board's units.
    pub slack: f64,
    axes: [Axis; 2],
}

/// In cells from the middle of the field.
#[derive(Clone, Copy, Debug)]
struct Axis {
    aim: f32,
    spread: f32,
    /// One over the width of the zone, across an edge, in which a ball may be on either side.
    per_doubt: f32,
}

impl Scatter {
    pub fn new(board: &Board, aim: Aim) -> Self {
        // The second term is for single precision's rounding.
        let slack = ERROR * aim.spread + 1e-6 * (aim.x.abs() + aim.y.abs() + board.width + board.height);
        let axis = |at: f64, side: f64| {
            let cells = 65_536.0 / side;
            let doubt = 2.0 * (slack * cells + 2.0);
            Axis {
                aim: (at * cells - 32_768.0) as f32,
                spread: (aim.spread * cells) as f32,
                per_doubt: (1.0 / doubt) as f32,
            }
        };
        Self { slack, axes: [axis(aim.x, board.width), axis(aim.y, board.height)] }
    }

    /// Writes the cells of a vector of throws. Gives for each 0 if it is surely off the field,
    /// 2 if it is surely on it and within the slack of its cell, or else 1.
    #[inline(always)]
    pub fn locate(&self, leading: &[Line; 2], cells: &mut [Line; 2]) -> Line {
        let [across, down] = self.axes;
        let rounded = |value: f32| (value + ROUNDER).to_bits() as u16;
        let least = |a: f32, b: f32| if a < b { a } else { b };
        let mut standing = Line([0; LANES]);
        for lane in 0..LANES {
            let for_distance = f32::from(leading[0].0[lane] as i16);
            let for_direction = f32::from(leading[1].0[lane] as i16);
            let (x, y) = rough_pair(for_distance, for_direction);
            let (x, y) = (across.aim + across.spread * x, down.aim + down.spread * y);
            (cells[0].0[lane], cells[1].0[lane]) = (rounded(x - 0.5), rounded(y - 0.5));
            let depth = least((32_768.0 - x.abs()) * across.per_doubt, (32_768.0 - y.abs()) * down.per_doubt);
            let depth = if STEADY.contains(&for_distance) { -least(-least(depth, 1.0), 1.0) } else { 0.0 };
            standing.0[lane] = rounded(depth).wrapping_add(1);
        }
        standing
    }
}

/// `normal_pair` at the middle of what the signed leading bits allow. The polynomials are minimax fits.
#[inline(always)]
fn rough_pair(for_distance: f32, for_direction: f32) -> (f32, f32) {
    let uniform = for_distance * (1.0 / 65_536.0) + (32_768.5 / 65_536.0);
    // uniform = 2^exponent × (1 + t), with 1 + t from √½ to √2.
    let shifted = uniform.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits());
    let exponent = (shifted as i32 >> 23) as f32;
    let t = f32::from_bits((shifted & ((1 << 23) - 1)) + FRAC_1_SQRT_2.to_bits()) - 1.0;
    let square = t * t;
    let series = (-1.999_932 + 0.998_901 * t) + square * ((-0.672_778_5 + 0.541_898_8 * t) - 0.353_165 * square);
    let distance = (t * series - 2.0 * LN_2 * exponent).sqrt();

    // The sine and cosine of half the angle, which is π/2 × turn.
    let turn = for_direction * (1.0 / 32_768.0) + (0.5 / 32_768.0);
    let s = turn * turn;
    let sin = turn * (1.570_791 + s * (-0.645_892_8 + s * (0.079_434_32 - 0.004_333_082 * s)));
    let cos = 0.999_993_3 + s * (-1.233_484 + s * (0.252_580_1 - 0.019_095_65 * s));
    let reach = 2.0 * distance * sin;
    (distance - reach * sin, reach * cos)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::normal_pair;

    /// The error is at most that of the distance, plus the distance times that of the direction.
    /// Both grow towards the ends of a cell, so trying both ends of every cell finds the worst.
    #[test]
    fn the_rough_pair_is_within_its_bound_for_all_leading_bits() {
        let ends =
            |leading: i16| [1e-15, 1.0 - 1e-15].map(|end| (f64::from(leading) + 32_768.0) / 65_536.0 + end / 65_536.0);
        let mut distance_error = 0.0_f64;
        let mut direction_error = 0.0_f64;
        let mut farthest = 0.0_f64;
        let unit = f64::from(rough_pair(0.0, 0.0).0);
        for leading in i16::MIN..=i16::MAX {
            for uniform in ends(leading) {
                if STEADY.contains(&leading.into()) {
                    let distance = normal_pair(uniform, 0.5).0;
                    farthest = farthest.max(distance);
                    distance_error =
                        distance_error.max((f64::from(rough_pair(leading.into(), 0.0).0) - distance).abs());
                }
                let (rough, (x, y)) = (rough_pair(0.0, leading.into()), normal_pair((-0.5_f64).exp(), uniform));
                direction_error =
                    direction_error.max((f64::from(rough.0) / unit - x).hypot(f64::from(rough.1) / unit - y));
            }
        }
        assert!(distance_error + farthest * direction_error < 0.9 * ERROR, "{distance_error} {direction_error}");
    }
}
