//! What the shared commands need to know of skee-ball.

use super::{plot, text};
use crate::batch::game::Game;
use crate::batch::values::Precision;
use crate::report::Report;
use montecarlo::Histogram;
use montecarlo::internal::Level;
use montecarlo::internal::skeeball::{self, Scores, Settings, Skeeball};
use std::io::{self, Write};
use std::ops::Range;

impl Game for Settings {
    const NAME: &'static str = "skeeball";
    const TRIALS: &'static str = "throws";
    const ESTIMATES_PROBABILITIES: bool = true;

    type Tally = Scores;
    type Model = Skeeball;

    fn model(&self, level: Level) -> Result<Skeeball, String> {
        Skeeball::new(self.clone(), level).map_err(|error| error.to_string())
    }

    fn check_precision(precision: Precision) -> Result<(), String> {
        if precision.half_width >= 1.0 {
            return Err("--precision for skeeball is on a probability, so it is below 1, as in 0.0001 or 0.01%".into());
        }
        Ok(())
    }

    fn outcomes(&self, Scores(counts): &Scores) -> Histogram<u32> {
        let mut outcomes = Histogram::default();
        self.board.row_points().into_iter().zip(counts).for_each(|(points, &count)| outcomes.add(points, count));
        outcomes
    }

    fn rows(&self, _: &Histogram<u32>) -> Vec<u32> {
        self.board.row_points()
    }

    fn exact(&self) -> Vec<(u32, f64)> {
        self.board.row_points().into_iter().zip(skeeball::exact_probabilities(self)).collect()
    }

    fn could_give(&self, Scores(counts): &Scores, trials: Range<u64>) -> bool {
        let total = counts.iter().copied().fold(0, u64::saturating_add);
        counts.len() == self.board.row_points().len() && total == trials.end - trials.start
    }

    fn write_text(report: &Report<'_, Self>, with_stats: bool, out: &mut dyn Write) -> io::Result<()> {
        text::write(report, with_stats, out)
    }

    fn plot(report: &Report<'_, Self>) -> io::Result<String> {
        plot::draw(report)
    }
}
