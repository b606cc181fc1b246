//! What the shared commands need to know of darts.

use super::{plot, text};
use crate::batch::game::Game;
use crate::batch::values::Precision;
use crate::report::Report;
use montecarlo::Histogram;
use montecarlo::internal::Level;
use montecarlo::internal::darts::{self, Darts, Extreme, Lengths, Settings};
use serde::Serialize;
use std::io::{self, Write};
use std::ops::Range;

impl Game for Settings {
    const NAME: &'static str = "darts";
    const TRIALS: &'static str = "games";
    const ESTIMATES_PROBABILITIES: bool = false;

    type Tally = Lengths;
    type Model = Darts;

    fn model(&self, level: Level) -> Result<Darts, String> {
        Ok(Darts::new(*self, level))
    }

    fn check_precision(precision: Precision) -> Result<(), String> {
        if precision.is_percentage {
            return Err("--precision for darts is in throws, not a percentage".into());
        }
        Ok(())
    }

    fn outcomes(&self, tally: &Lengths) -> Histogram<u32> {
        tally.throws.clone()
    }

    fn rows(&self, outcomes: &Histogram<u32>) -> Vec<u32> {
        outcomes.iter().map(|(throws, _)| throws).collect()
    }

    fn exact(&self) -> Vec<(u32, f64)> {
        (0..).zip(darts::exact_distribution(*self)).collect()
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

    fn extra_json(report: &Report<'_, Self>) -> impl Serialize {
        text::Extremes::of(report)
    }

    fn write_text(report: &Report<'_, Self>, with_stats: bool, out: &mut dyn Write) -> io::Result<()> {
        text::write(report, with_stats, out)
    }

    fn plot(report: &Report<'_, Self>) -> io::Result<String> {
        plot::draw(report)
    }
}
