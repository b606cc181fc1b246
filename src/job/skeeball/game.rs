//! What the shared commands need to know of skee-ball.

use crate::cli::options::Reporting;
use crate::cli::values::Precision;
use crate::games::skeeball::{Scores, Settings, Skeeball};
use crate::job::game::Game;
use crate::report::json::DistributionKeys;
use crate::report::numbers::percentage;
use crate::report::skeeball::outputs::Outputs;
use crate::report::skeeball::{plot, text};
use crate::report::{Report, csv};
use crate::simd::Level;
use crate::{Confidence, Run};
use serde::Serialize;
use std::io::{self, Write};
use std::ops::Range;

impl Game for Settings {
    const NAME: &'static str = "skeeball";
    const TRIALS: &'static str = "throws";

    type Tally = Scores;
    type Model = Skeeball;
    type Outputs = Outputs;

    fn model(&self, level: Level) -> Result<Skeeball, String> {
        Skeeball::new(self.clone(), level).map_err(|error| error.to_string())
    }

    fn check_precision(&self, precision: Precision) -> Result<Precision, String> {
        match precision.name.as_deref() {
            None | Some("mean") if precision.is_relative => Ok(precision),
            None if precision.half_width >= 1.0 => {
                Err("--precision for skeeball is on a probability, so it is below 1, \
                as in 0.0001 or 0.01%; for the mean points, write mean=P"
                    .into())
            }
            Some("mean") if precision.is_percentage => {
                Err("--precision on the mean is in points, not a percentage".into())
            }
            None | Some("mean") => Ok(precision),
            Some(name) => Err(format!(
                "{}: skeeball has no {name:?}; write mean=P, or P for the probabilities",
                precision.option()
            )),
        }
    }

    fn show_precision(half_width: f64, name: Option<&str>) -> String {
        if name.is_some() { format!("{half_width} points") } else { percentage(half_width) }
    }

    fn could_give(&self, scores: &Scores, trials: Range<u64>) -> bool {
        scores.could_be(self.board.row_points().len(), self.sampling, trials)
    }

    fn outputs(&self, run: &Run<Scores>, confidence: Confidence, options: &Reporting) -> Outputs {
        let targets_mean = run.precision_target().is_some_and(|precision| precision.name.is_some());
        Outputs::new(self, run.tally(), confidence, options.wants_details() || shows_stats(options, targets_mean))
    }

    fn write_text(&self, report: &Report<Outputs>, options: &Reporting, out: &mut dyn Write) -> io::Result<()> {
        text::write(report, shows_stats(options, report.run.precision_on.is_some()), out)
    }

    fn json(&self, outputs: &Outputs) -> impl Serialize {
        DistributionKeys::new(&outputs.points)
    }

    fn write_csv(&self, outputs: &Outputs, out: &mut dyn Write) -> io::Result<()> {
        csv::write_distribution(&outputs.points, out)
    }

    fn plot(&self, report: &Report<Outputs>) -> io::Result<String> {
        plot::draw(self, report)
    }
}

/// The plain table has no intervals, so `--confidence` would otherwise change nothing.
fn shows_stats(options: &Reporting, targets_mean: bool) -> bool {
    options.stats || options.confidence.is_some() || targets_mean
}
