//! The three values that stay exact when the rest are binned.

use serde::{Deserialize, Serialize};

/// The least value, zero and the greatest value, with how often each came up. Capped and floored
/// outcomes pile up there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Atoms {
    pub min: f64,
    pub at_min: u64,
    pub max: f64,
    pub at_max: u64,
    pub zeros: u64,
}

impl Atoms {
    pub const NONE: Self = Self { min: f64::INFINITY, at_min: 0, max: f64::NEG_INFINITY, at_max: 0, zeros: 0 };

    pub fn of(value: f64, times: u64) -> Self {
        // Adding zero turns -0.0 into 0.0.
        let (value, zeros) = (value + 0.0, if value == 0.0 { times } else { 0 });
        Self { min: value, at_min: times, max: value, at_max: times, zeros }
    }

    pub fn merge(&mut self, other: Self) {
        if other.min < self.min {
            (self.min, self.at_min) = (other.min, 0);
        }
        if other.max > self.max {
            (self.max, self.at_max) = (other.max, 0);
        }
        self.at_min += if other.min == self.min { other.at_min } else { 0 };
        self.at_max += if other.max == self.max { other.at_max } else { 0 };
        self.zeros += other.zeros;
    }

    /// Those of the three that came up, ascending and each once.
    pub fn ascending(self) -> Vec<(f64, u64)> {
        let mut atoms = vec![(self.min, self.at_min), (0.0, self.zeros), (self.max, self.at_max)];
        atoms.retain(|&(_, count)| count > 0);
        atoms.dedup();
        atoms
    }
}
