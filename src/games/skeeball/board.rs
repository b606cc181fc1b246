//! The board, the aim, and their limits.

use crate::random::Sampling;
use serde::{Deserialize, Serialize};

/// The most hoops on a board.
pub const MAX_HOOPS: usize = 256;
const MAX_POINTS: u32 = 1_000_000_000;
/// No length may exceed this many times the field's shorter side, or rounding would show in the exact answer.
const MAX_PROPORTION: f64 = 1e6;
/// For the same reason, the least spread, as a share of the longest length.
const MIN_SPREAD: f64 = 1e-7;

/// Everything that defines a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The field and its hoops.
    pub board: Board,
    /// Without it, throws land anywhere on the field with equal chance.
    pub aim: Option<Aim>,
    /// Where the throws' random numbers come from.
    #[serde(default, skip_serializing_if = "Sampling::is_random")]
    pub sampling: Sampling,
}

/// A field with hoops. The origin is the top left corner, and y runs down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    /// The field's extent along x.
    pub width: f64,
    /// The field's extent along y.
    pub height: f64,
    /// The first one that holds the ball wins.
    pub hoops: Vec<Hoop>,
}

/// A circle that scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hoop {
    /// Its score.
    pub points: u32,
    /// Its centre's x.
    pub x: f64,
    /// Its centre's y.
    pub y: f64,
    /// A ball on the rim is in.
    pub radius: f64,
}

/// Normal scatter round a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Aim {
    /// The point's x.
    pub x: f64,
    /// The point's y.
    pub y: f64,
    /// The standard deviation along each axis.
    pub spread: f64,
}

/// A setting that is out of range.
#[derive(Debug, thiserror::Error)]
#[error("{}{key} {reason}", .hoop.map_or(String::new(), |index| format!("hoop {}: ", index + 1)))]
pub struct SettingError {
    /// The hoop at fault, from 0.
    pub hoop: Option<usize>,
    /// The setting's name.
    pub key: &'static str,
    /// What is wrong with it, to follow the name.
    pub reason: String,
}

impl Default for Board {
    /// In inches. The measurements are a reconstruction: see docs/games.md.
    fn default() -> Self {
        let hoops = [(40, 5.0, 4.0), (30, 26.0, 5.0), (20, 38.0, 6.0), (10, 38.0, 18.0)];
        Self {
            width: 48.0,
            height: 60.0,
            hoops: hoops.map(|(points, y, radius)| Hoop { points, x: 24.0, y, radius }).into(),
        }
    }
}

impl Hoop {
    #[inline(always)]
    pub(super) fn holds(&self, x: f64, y: f64) -> bool {
        let (across, down) = (x - self.x, y - self.y);
        across * across + down * down <= self.radius * self.radius
    }
}

impl Board {
    /// The points of each row of a result, ascending from 0 for a miss.
    pub fn row_points(&self) -> Vec<u32> {
        let mut points: Vec<u32> = self.hoops.iter().map(|hoop| hoop.points).chain([0]).collect();
        points.sort_unstable();
        points.dedup();
        points
    }

    pub(super) fn rows_of_hoops(&self) -> Vec<usize> {
        let points = self.row_points();
        self.hoops.iter().map(|hoop| points.partition_point(|&row| row < hoop.points)).collect()
    }

    /// Whether a point is on the field.
    #[inline(always)]
    pub fn holds(&self, x: f64, y: f64) -> bool {
        (0.0 <= x) & (x <= self.width) & (0.0 <= y) & (y <= self.height)
    }

    /// The score of a ball that lands here.
    pub fn points_at(&self, x: f64, y: f64) -> u32 {
        let hoop = self.hoops.iter().find(|hoop| hoop.holds(x, y));
        hoop.filter(|_| self.holds(x, y)).map_or(0, |hoop| hoop.points)
    }

    /// Checks every number against its limits.
    pub fn validate(&self) -> Result<(), SettingError> {
        let refuse = |key, reason: &str| Err(SettingError { hoop: None, key, reason: reason.into() });
        for (key, side) in [("width", self.width), ("height", self.height)] {
            if side > 0.0 && side.is_finite() && !(1e-100..=1e100).contains(&side) {
                return refuse(key, "must be from 1e-100 to 1e100");
            }
            check_length(None, key, side, f64::MAX)?;
        }
        check_length(None, "width", self.width, self.length_limit())?;
        check_length(None, "height", self.height, self.length_limit())?;
        if !(1..=MAX_HOOPS).contains(&self.hoops.len()) {
            return refuse("a board", &format!("takes 1 to {MAX_HOOPS} hoops, and this has {}", self.hoops.len()));
        }
        for (index, hoop) in self.hoops.iter().enumerate() {
            if !(1..=MAX_POINTS).contains(&hoop.points) {
                let reason = "must be a whole number from 1 to 1,000,000,000".into();
                return Err(SettingError { hoop: Some(index), key: "points", reason });
            }
            check_coordinate(Some(index), "x", hoop.x, self.length_limit())?;
            check_coordinate(Some(index), "y", hoop.y, self.length_limit())?;
            check_length(Some(index), "radius", hoop.radius, self.length_limit())?;
        }
        Ok(())
    }

    fn length_limit(&self) -> f64 {
        MAX_PROPORTION * self.width.min(self.height)
    }
}

impl Settings {
    /// Checks every number against its limits.
    pub fn validate(&self) -> Result<(), SettingError> {
        let board = &self.board;
        board.validate()?;
        let Some(aim) = self.aim else { return Ok(()) };
        check_coordinate(None, "aim", aim.x, board.length_limit())?;
        check_coordinate(None, "aim", aim.y, board.length_limit())?;
        check_length(None, "spread", aim.spread, board.length_limit())?;
        let longest = board.hoops.iter().map(|hoop| hoop.radius).fold(board.width.max(board.height), f64::max);
        if aim.spread < MIN_SPREAD * longest {
            let reason =
                format!("must be at least {:.1e}, a ten-millionth of the board's longest length", MIN_SPREAD * longest);
            return Err(SettingError { hoop: None, key: "spread", reason });
        }
        Ok(())
    }
}

fn check_coordinate(hoop: Option<usize>, key: &'static str, value: f64, limit: f64) -> Result<(), SettingError> {
    let reason = if !value.is_finite() {
        format!("must be a finite number, not {value}")
    } else if value.abs() > limit {
        "must be at most a million times the field's shorter side".into()
    } else {
        return Ok(());
    };
    Err(SettingError { hoop, key, reason })
}

fn check_length(hoop: Option<usize>, key: &'static str, value: f64, limit: f64) -> Result<(), SettingError> {
    if value <= 0.0 {
        let reason = format!("must be positive, not {}", if value == 0.0 { "zero" } else { "negative" });
        return Err(SettingError { hoop, key, reason });
    }
    check_coordinate(hoop, key, value, limit)
}
