//! The report of darts.

mod histogram;
mod json;
mod plot;
mod text;

use super::convergence::{Convergence, Curve, distribution_curves};
use super::distribution::{Distribution, Exact};
use super::{Results, RunFacts, TextStyle, csv};
use crate::Confidence;
use crate::games::darts::{Extreme, Lengths, Settings, exact_distribution};
use serde::Serialize;
use std::io::{self, Write};

/// Those that the text and the JSON show.
const PERCENTILES: [u32; 6] = [10, 25, 50, 75, 90, 99];

/// What a run of darts measured.
pub struct DartsResults {
    settings: Settings,
    throws: Distribution,
    shortest: Option<NumberedGame>,
    longest: Option<NumberedGame>,
}

#[derive(Clone, Copy, Serialize)]
struct NumberedGame {
    throws: u32,
    /// Its number, from 1, by which it can be replayed.
    game: u64,
}

/// The length of a game. Every length that was seen has a row.
pub fn throws(settings: Settings, tally: &Lengths, confidence: Confidence, with_exact: bool) -> Distribution {
    let listed = tally.throws.iter().map(|(throws, _)| throws).collect();
    let exact = with_exact.then(|| Exact::new((0..).zip(exact_distribution(settings)).collect()));
    Distribution::new(tally.throws.clone(), listed, confidence, exact)
}

impl DartsResults {
    pub fn new(settings: Settings, run: &RunFacts, tally: &Lengths, with_exact: bool) -> Self {
        let numbered =
            |extreme: Extreme| Some(NumberedGame { throws: extreme.throws, game: extreme.game(settings, run.seed)? });
        Self {
            settings,
            throws: throws(settings, tally, run.confidence, with_exact),
            shortest: tally.shortest.and_then(numbered),
            longest: tally.longest.and_then(numbered),
        }
    }

    pub fn convergence(&self, stages: &[(u64, &Lengths)], confidence: Confidence) -> Convergence {
        let estimates = |tally: &Lengths| {
            let chance = |value| tally.throws.proportion(value).estimate(confidence);
            (self.throws.rows.iter().map(|row| chance(row.value)).collect(), tally.throws.estimate(confidence))
        };
        Convergence {
            title: self.title(),
            curves: distribution_curves("throws", &self.throws, stages, estimates, |_| None),
        }
    }

    fn title(&self) -> String {
        format!("Darts: throws to finish from {}", self.settings.start())
    }
}

impl Results for DartsResults {
    fn write_text(&self, run: &RunFacts, style: TextStyle, out: &mut dyn Write) -> io::Result<()> {
        text::write(run, self, style, out)
    }

    fn write_json(&self, run: &RunFacts, curves: &[Curve], out: &mut dyn Write) -> io::Result<()> {
        super::json::write(run, self.settings, json::Keys::new(self, curves), out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        csv::write_distribution(&self.throws, out)
    }

    fn svg(&self, run: &RunFacts) -> io::Result<String> {
        plot::draw(run, self)
    }
}
