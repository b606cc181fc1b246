//! The rules.

use serde::{Deserialize, Serialize};

/// A dart scores 0, a miss, to 20, all equally likely.
pub(super) const VALUES: u16 = 21;
pub(super) const BEST_DART: u16 = VALUES - 1;
/// The highest initial score.
pub const MAX_START: u16 = 50_000;

/// Everything that defines a game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    start: Start,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u64")]
struct Start(u16);

impl TryFrom<u64> for Start {
    type Error = &'static str;

    fn try_from(start: u64) -> Result<Self, Self::Error> {
        match u16::try_from(start) {
            Ok(start @ 1..=MAX_START) => Ok(Self(start)),
            _ => Err("the initial score must be from 1 to 50,000"),
        }
    }
}

impl Settings {
    /// A game from this score, or why there is none.
    pub fn new(start: u64) -> Result<Self, &'static str> {
        Ok(Self { start: start.try_into()? })
    }

    /// The initial score.
    pub fn start(self) -> u16 {
        self.start.0
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { start: Start(301) }
    }
}

/// What came of one dart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// It scored nothing.
    Missed,
    /// Its value came off the score.
    Counted,
    /// It was worth more than the score, which stays.
    TooHigh,
}

/// Applies a dart to a score. The game is over at 0.
#[inline]
pub fn take_turn(score: &mut u16, dart: u8) -> Turn {
    match score.checked_sub(dart.into()) {
        Some(_) if dart == 0 => Turn::Missed,
        Some(left) => {
            *score = left;
            Turn::Counted
        }
        None => Turn::TooHigh,
    }
}
