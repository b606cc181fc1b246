//! The report of skee-ball.

mod plot;
pub mod text;

use super::convergence::{Convergence, Curve, distribution_curves};
use super::distribution::{Distribution, Exact};
use super::json::{self, DistributionKeys};
use super::{Results, RunFacts, TextStyle, csv};
use crate::Confidence;
use crate::games::skeeball::{Scores, Settings, exact_probabilities};
use std::io::{self, Write};

/// What a run of skee-ball measured.
pub struct SkeeballResults {
    settings: Settings,
    points: Distribution,
}

/// The score of a throw. Every score on the board has a row, even if it was never hit.
pub fn points(settings: &Settings, scores: &Scores, confidence: Confidence, with_exact: bool) -> Distribution {
    let listed = settings.board.row_points();
    let chances = if with_exact { exact_probabilities(settings) } else { None };
    let exact = chances.map(|chances| Exact::new(listed.iter().copied().zip(chances).collect()));
    let mut points = Distribution::new(scores.histogram(&listed), listed.clone(), confidence, exact);
    // Only the tally knows whether its throws are independent.
    points.mean = scores.mean(&listed, confidence);
    for (row, chance) in points.rows.iter_mut().zip(scores.chances(confidence)) {
        row.probability = chance;
    }
    points
}

/// The plain table has no intervals and no mean, so choosing their level or the mean's precision would show nothing.
fn needs_stats(run: &RunFacts) -> bool {
    run.has_chosen_confidence || run.precision_on.is_some()
}

impl SkeeballResults {
    pub fn new(settings: &Settings, run: &RunFacts, scores: &Scores, with_exact: bool) -> Self {
        Self {
            settings: settings.clone(),
            points: points(settings, scores, run.confidence, with_exact || needs_stats(run)),
        }
    }

    pub fn convergence(&self, stages: &[(u64, &Scores)], confidence: Confidence) -> Convergence {
        let points = self.settings.board.row_points();
        let estimates = |scores: &Scores| (scores.chances(confidence), scores.mean(&points, confidence));
        let heading = |points| (points == 0).then(|| "the chance of a miss".into());
        let curves = distribution_curves("points", &self.points, stages, estimates, heading);
        Convergence { title: "Skee-ball".into(), curves }
    }
}

impl Results for SkeeballResults {
    fn write_text(&self, run: &RunFacts, style: TextStyle, out: &mut dyn Write) -> io::Result<()> {
        text::write(run, self, style.stats || needs_stats(run), out)
    }

    fn write_json(&self, run: &RunFacts, curves: &[Curve], out: &mut dyn Write) -> io::Result<()> {
        json::write(run, &self.settings, DistributionKeys::new(&self.points).with_curves(curves), out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        csv::write_distribution(&self.points, out)
    }

    fn svg(&self, run: &RunFacts) -> io::Result<String> {
        plot::draw(&self.settings, run, &self.points.rows)
    }
}
