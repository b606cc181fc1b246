//! What a job needs to know of darts.

use super::erased::Restorable;
use super::error::refuse;
use super::game::Game;
use super::roles::{Counts, Terms};
use super::{JobResult, PrecisionRequest};
use crate::Confidence;
use crate::games::darts::{Darts, Extreme, Lengths, Settings};
use crate::mention::PRECISION;
use crate::report::Results;
use crate::report::convergence::Convergence;
use crate::report::darts::{DartsResults, throws};
use crate::report::distribution::Distribution;
use crate::report::numbers::parse_number;
use crate::report::study::grid::{Grid, Point};
use crate::simd::Level;
use crate::store::typed;
use std::ops::Range;

impl Game for Settings {
    const TERMS: Terms = Terms { name: "darts", unit: "games", default_trials: Some(100_000), min_trials: 0 };
    const OUTPUT: &'static str = "throws";
    /// Each point counts some hundreds of lengths.
    const MOST_POINTS: usize = 1_000;

    type Model = Darts;

    fn model(&self, level: Level) -> Result<Darts, String> {
        Ok(Darts::new(*self, level))
    }

    fn check_precision(precision: PrecisionRequest) -> JobResult<PrecisionRequest> {
        if let Some(name) = precision.name.as_ref().filter(|&name| name != "mean") {
            refuse!("{}: darts has no {name:?}; write P or mean=P", precision.option());
        }
        if precision.is_percentage && !precision.is_relative {
            refuse!("{PRECISION} for darts is in throws, not a percentage");
        }
        // The mean is the only estimate, so it needs no name.
        Ok(PrecisionRequest { name: None, ..precision })
    }

    fn show_precision(half_width: f64, _name: Option<&str>) -> String {
        format!("{half_width} throws")
    }

    fn results(&self, counts: &Counts<'_, Lengths>) -> (Box<dyn Results>, Option<Convergence>) {
        let outputs = DartsResults::new(*self, counts.run, counts.tally, counts.with_exact);
        let convergence = counts.stages.as_ref().map(|stages| outputs.convergence(stages, counts.run.confidence));
        (Box::new(outputs), convergence)
    }

    fn at(&self, point: &Point) -> Result<Self, String> {
        point.iter().try_fold(*self, |_, (name, value)| match (name.as_str(), parse_number(value)) {
            ("start", Ok(start)) if start.fract() == 0.0 => Ok(Self::new(start as u64)?),
            ("start", _) => Err("the start must be a whole number, in plain digits".into()),
            _ => Err("darts can sweep only `start`".into()),
        })
    }

    fn distribution(&self, tally: &Lengths, confidence: Confidence) -> Distribution {
        throws(*self, tally, confidence, true)
    }

    fn sweep_title(&self, _grid: &Grid) -> String {
        "Darts".into()
    }
}

impl Restorable for Darts {
    fn read_tally(&self, value: &ciborium::Value) -> Result<Lengths, String> {
        typed(value)
    }

    fn could_give(&self, tally: &Lengths, trials: Range<u64>) -> bool {
        let is_among_them = |game: Option<Extreme>, throws: Option<u32>| {
            game.map(|game| game.throws) == throws
                && game.is_none_or(|game| trials.contains(&game.from_game.wrapping_sub(1)))
        };
        tally.throws.count() == trials.end - trials.start
            && is_among_them(tally.shortest, tally.throws.min())
            && is_among_them(tally.longest, tally.throws.max())
    }
}
