//! `skeeball --convergence`

use crate::Confidence;
use crate::games::skeeball::{Scores, Settings};
use crate::job::convergence::Converges;
use crate::report::convergence::{Curve, distribution_curves};
use crate::report::json::DistributionKeys;
use crate::report::skeeball::outputs::Outputs;
use serde::Serialize;

impl Converges for Settings {
    const SAVED_WITH_STAGES: &'static str = "skeeball-convergence";

    fn curves(&self, outputs: &Outputs, stages: &[(u64, &Scores)], confidence: Confidence) -> Vec<Curve> {
        let points = self.board.row_points();
        let estimates = |scores: &Scores| (scores.chances(confidence), scores.mean(&points, confidence));
        let heading = |points| (points == 0).then(|| "the chance of a miss".into());
        distribution_curves("points", &outputs.points, stages, estimates, heading)
    }

    fn json_with_curves(&self, outputs: &Outputs, curves: &[Curve]) -> impl Serialize {
        DistributionKeys::new(&outputs.points).with_curves(curves)
    }

    fn title(&self) -> String {
        "Skee-ball".into()
    }
}
