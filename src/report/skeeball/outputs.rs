//! What a run of skee-ball measured.

use crate::Confidence;
use crate::games::skeeball::{Scores, Settings, exact_probabilities};
use crate::report::distribution::{Distribution, Exact};

#[derive(Clone)]
pub struct Outputs {
    /// The score of a throw. Every score on the board has a row, even if it was never hit.
    pub points: Distribution,
}

impl Outputs {
    pub fn new(settings: &Settings, scores: &Scores, confidence: Confidence, with_exact: bool) -> Self {
        let listed = settings.board.row_points();
        let chances = if with_exact { exact_probabilities(settings) } else { None };
        let exact = chances.map(|chances| Exact::new(listed.iter().copied().zip(chances).collect()));
        let mut points = Distribution::new(scores.histogram(&listed), listed.clone(), confidence, exact);
        // Only the tally knows whether its throws are independent.
        points.mean = scores.mean(&listed, confidence);
        for (row, chance) in points.rows.iter_mut().zip(scores.chances(confidence)) {
            row.probability = chance;
        }
        Self { points }
    }
}
