//! What a run of darts measured.

use crate::games::darts::{Extreme, Lengths, Settings, exact_distribution};
use crate::report::distribution::{Distribution, Exact};
use crate::{Confidence, Run};
use serde::Serialize;

/// Those that the text and the JSON show.
pub const PERCENTILES: [u32; 6] = [10, 25, 50, 75, 90, 99];

#[derive(Clone)]
pub struct Outputs {
    /// The length of a game. Every length that was seen has a row.
    pub throws: Distribution,
    pub shortest: Option<NumberedGame>,
    pub longest: Option<NumberedGame>,
}

#[derive(Clone, Copy, Serialize)]
pub struct NumberedGame {
    pub throws: u32,
    /// Its number, from 1, which `--game` replays.
    pub game: u64,
}

impl Outputs {
    pub fn new(settings: Settings, run: &Run<Lengths>, confidence: Confidence, with_exact: bool) -> Self {
        let Lengths { throws, shortest, longest } = run.tally();
        let numbered =
            |extreme: Extreme| Some(NumberedGame { throws: extreme.throws, game: extreme.game(settings, run.seed())? });
        let listed = throws.iter().map(|(throws, _)| throws).collect();
        let exact = with_exact.then(|| Exact::new((0..).zip(exact_distribution(settings)).collect()));
        Self {
            throws: Distribution::new(throws.clone(), listed, confidence, exact),
            shortest: shortest.and_then(numbered),
            longest: longest.and_then(numbered),
        }
    }
}
