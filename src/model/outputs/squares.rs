//! A sum of squares of any size, in one float.

use crate::stats::LEAST_SQUARES;
use bytemuck::{Pod, Zeroable};

/// The sum itself if a float can hold it, and otherwise minus its square root. Saved runs hold these bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Squares(f64);

impl Squares {
    pub const ZERO: Self = Self(0.0);

    pub fn of_sum(sum: f64) -> Self {
        Self(sum)
    }

    pub fn of_root(root: f64) -> Self {
        Self(if root == 0.0 || fits(root * root) { root * root } else { -root })
    }

    /// The sum, unless only its root is held.
    pub fn sum(self) -> Option<f64> {
        (self.0 >= 0.0).then_some(self.0)
    }

    pub fn root(self) -> f64 {
        self.sum().map_or(-self.0, f64::sqrt)
    }

    /// The sum for numbers that are `scale` times as large.
    pub fn scaled(self, scale: f64) -> f64 {
        self.sum().map_or((self.0 * scale) * (self.0 * scale), |sum| sum * scale * scale)
    }

    pub fn is_possible(self) -> bool {
        self.sum().is_some() || !fits(self.0 * self.0)
    }
}

/// Whether a float holds this sum of squares with all its digits.
pub(super) fn fits(sum: f64) -> bool {
    (LEAST_SQUARES..f64::INFINITY).contains(&sum)
}
