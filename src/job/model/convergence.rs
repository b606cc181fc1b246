//! `--convergence` for a model.

use super::settings::Settings;
use crate::cli::console::shortened;
use crate::job::convergence::Converges;
use crate::model::{Frequency, OutputKind, Outputs, Summary};
use crate::report::convergence::{Curve, Step};
use crate::report::model::json::{Keys, OutputKeys};
use crate::report::model::{csv, wording};
use crate::simd::Level;
use crate::{Confidence, Estimate, Proportion};
use serde::Serialize;
use std::ops::Range;

/// The text and the picture follow this many of an output's likeliest labels.
const MOST_LABELS: usize = 3;

impl Converges for Settings {
    const SAVED_WITH_STAGES: &'static str = "model-convergence";

    fn could_give_abridged(&self, tally: &Outputs, trials: Range<u64>) -> bool {
        self.sampler(Level::best()).could_give_abridged(tally, trials)
    }

    fn curves(&self, outputs: &Vec<Summary>, stages: &[(u64, &Outputs)], confidence: Confidence) -> Vec<Curve> {
        let sampler = self.sampler(Level::best());
        let summarise = |&(trials, tally): &(u64, _)| Some((trials, sampler.summaries(tally, confidence, &[]).ok()?));
        let stages: Vec<_> = stages.iter().filter_map(summarise).collect();
        let mut curves = Vec::new();
        for (index, output) in outputs.iter().enumerate() {
            let steps = |estimate: &dyn Fn(&Summary) -> Option<Estimate>| {
                let step = |(trials, then): &(u64, Vec<Summary>)| {
                    Some(Step { trials: *trials, estimate: estimate(&then[index])? })
                };
                stages.iter().filter_map(step).collect()
            };
            let (name, is_chance) = (shortened(&output.name, wording::WIDEST_NAME), output.kind != OutputKind::Number);
            let curve = |statistic, heading, steps| Curve {
                output: output.name.clone(),
                statistic,
                heading,
                is_chance,
                exact: None,
                steps,
            };
            if output.kind != OutputKind::Label {
                let heading = format!("the {} of {name}", if is_chance { "chance" } else { "mean" });
                curves.push(curve(csv::main_statistic(output).into(), Some(heading), steps(&|then| then.estimate)));
                continue;
            }
            let labels = output.outcomes.as_deref().unwrap_or_default();
            let likeliest = wording::likeliest_first(labels);
            for label in labels {
                let is_shown = likeliest.iter().take(MOST_LABELS).any(|likely| likely.value == label.value);
                let heading = is_shown.then(|| format!("the chance that {name} is {}", wording::value(&label.value)));
                let statistic = csv::outcome_statistic(&label.value).unwrap_or_default();
                curves.push(curve(statistic, heading, steps(&|then| chance_of(label, then, confidence))));
            }
        }
        curves
    }

    fn json_with_curves(&self, outputs: &Vec<Summary>, curves: &[Curve]) -> impl Serialize {
        let mut steps = curves.iter().map(|curve| curve.steps.clone());
        Keys { outputs: outputs.iter().map(|output| OutputKeys::new(output).with_steps(&mut steps)).collect() }
    }

    fn title(&self) -> String {
        wording::title(self.definition(), &self.program)
    }
}

/// A label's chance at an earlier count, when it may not have come up yet.
fn chance_of(label: &Frequency, then: &Summary, confidence: Confidence) -> Option<Estimate> {
    match then.outcomes.iter().flatten().find(|outcome| outcome.value == label.value) {
        Some(outcome) => Some(outcome.probability),
        None => (then.count > 0).then(|| Proportion::from_counts(0, then.count).estimate(confidence)),
    }
}
