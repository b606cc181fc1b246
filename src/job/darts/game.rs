//! What the shared commands need to know of darts.

use crate::cli::options::Reporting;
use crate::cli::values::Precision;
use crate::games::darts::{Darts, Extreme, Lengths, Settings};
use crate::job::game::Game;
use crate::report::darts::outputs::Outputs;
use crate::report::darts::{json, plot, text};
use crate::report::{Report, csv};
use crate::simd::Level;
use crate::{Confidence, Run};
use serde::Serialize;
use std::io::{self, Write};
use std::ops::Range;

impl Game for Settings {
    const NAME: &'static str = "darts";
    const TRIALS: &'static str = "games";

    type Tally = Lengths;
    type Model = Darts;
    type Outputs = Outputs;

    fn model(&self, level: Level) -> Result<Darts, String> {
        Ok(Darts::new(*self, level))
    }

    fn check_precision(&self, precision: Precision) -> Result<Precision, String> {
        if let Some(name) = precision.name.as_ref().filter(|&name| name != "mean") {
            return Err(format!("{}: darts has no {name:?}; write P or mean=P", precision.option()));
        }
        if precision.is_percentage && !precision.is_relative {
            return Err("--precision for darts is in throws, not a percentage".into());
        }
        // The mean is the only estimate, so it needs no name.
        Ok(Precision { name: None, ..precision })
    }

    fn show_precision(half_width: f64, _name: Option<&str>) -> String {
        format!("{half_width} throws")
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

    fn outputs(&self, run: &Run<Lengths>, confidence: Confidence, options: &Reporting) -> Outputs {
        Outputs::new(*self, run, confidence, options.wants_details())
    }

    fn write_text(&self, report: &Report<Outputs>, options: &Reporting, out: &mut dyn Write) -> io::Result<()> {
        text::write(*self, report, options.stats, out)
    }

    fn json(&self, outputs: &Outputs) -> impl Serialize {
        json::Keys::new(outputs)
    }

    fn write_csv(&self, outputs: &Outputs, out: &mut dyn Write) -> io::Result<()> {
        csv::write_distribution(&outputs.throws, out)
    }

    fn plot(&self, report: &Report<Outputs>) -> io::Result<String> {
        plot::draw(*self, report)
    }
}
