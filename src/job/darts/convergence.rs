//! `darts --convergence`

use crate::Confidence;
use crate::games::darts::{Lengths, Settings};
use crate::job::convergence::Converges;
use crate::report::convergence::{Curve, distribution_curves};
use crate::report::darts::json;
use crate::report::darts::outputs::Outputs;
use serde::Serialize;

impl Converges for Settings {
    const SAVED_WITH_STAGES: &'static str = "darts-convergence";

    fn curves(&self, outputs: &Outputs, stages: &[(u64, &Lengths)], confidence: Confidence) -> Vec<Curve> {
        let estimates = |tally: &Lengths| {
            let chance = |value| tally.throws.proportion(value).estimate(confidence);
            (outputs.throws.rows.iter().map(|row| chance(row.value)).collect(), tally.throws.estimate(confidence))
        };
        distribution_curves("throws", &outputs.throws, stages, estimates, |_| None)
    }

    fn json_with_curves(&self, outputs: &Outputs, curves: &[Curve]) -> impl Serialize {
        json::Keys::new(outputs).with_curves(curves)
    }

    fn title(&self) -> String {
        format!("Darts: throws to finish from {}", self.start())
    }
}
