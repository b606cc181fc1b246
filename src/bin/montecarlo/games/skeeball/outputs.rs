//! What a run of skee-ball measured.

use crate::report::distribution::{Distribution, Exact};
use montecarlo::internal::skeeball::{Scores, Settings, exact_probabilities};
use montecarlo::{Confidence, Histogram};

pub struct Outputs {
    /// The score of a throw. Every score on the board has a row, even if it was never hit.
    pub points: Distribution,
}

impl Outputs {
    pub fn new(settings: &Settings, Scores(hits): &Scores, confidence: Confidence, with_exact: bool) -> Self {
        let (listed, mut counts) = (settings.board.row_points(), Histogram::default());
        for (&points, &count) in listed.iter().zip(hits) {
            counts.add(points, count);
        }
        let chances = if with_exact { exact_probabilities(settings) } else { None };
        let exact = chances.map(|chances| Exact::new(listed.iter().copied().zip(chances).collect()));
        Self { points: Distribution::new(counts, listed, confidence, exact) }
    }
}
