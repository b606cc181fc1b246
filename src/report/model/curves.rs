//! The course of a model's estimates, as its trials went on.

use super::{csv, wording};
use crate::model::{Frequency, OutputKind, Summary};
use crate::report::convergence::{Curve, Step};
use crate::report::escape::shortened;
use crate::{Confidence, Estimate, Proportion};

/// The text and the picture follow this many of an output's likeliest labels.
const MOST_LABELS: usize = 3;
const MOST_OF_MANY: usize = 3;

/// `stages` has the outputs as they stood at each count.
pub fn curves(outputs: &[Summary], stages: &[(u64, Vec<Summary>)], confidence: Confidence) -> Vec<Curve> {
    let mut curves = Vec::new();
    for (index, output) in outputs.iter().enumerate() {
        let steps = |estimate: &dyn Fn(&Summary) -> Option<Estimate>| {
            let step = |(trials, then): &(u64, Vec<Summary>)| {
                Some(Step { trials: *trials, estimate: estimate(&then[index])? })
            };
            stages.iter().filter_map(step).collect()
        };
        let name = shortened(&output.name, wording::WIDEST_NAME);
        let is_chance = output.kind != OutputKind::Number;
        let curve = |statistic, heading, steps| Curve {
            output: output.name.clone(),
            statistic,
            heading,
            is_chance,
            exact: None,
            steps,
        };
        if output.kind == OutputKind::Series {
            let (points, shown) = (&output.points, wording::last_point(output));
            for (place, point) in points.iter().enumerate() {
                let heading = (shown == Some(place)).then(|| heading_of(point));
                let steps = steps(&|then| then.points.get(place)?.estimate);
                let (output, is_chance) = (point.name.clone(), point.kind == OutputKind::Chance);
                curves.push(Curve { output, is_chance, ..curve(csv::main_statistic(point).into(), heading, steps) });
            }
            continue;
        }
        if output.kind != OutputKind::Label {
            let heading = heading_of(output);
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
    // With many outputs, the text and the picture follow the first few.
    if outputs.len() > wording::MOST_IN_FULL {
        let headed = curves.iter_mut().filter(|curve| curve.heading.is_some());
        headed.skip(MOST_OF_MANY).for_each(|curve| curve.heading = None);
    }
    curves
}

fn heading_of(output: &Summary) -> String {
    let name = shortened(&output.name, wording::WIDEST_NAME);
    format!("the {} of {name}", if output.kind == OutputKind::Chance { "chance" } else { "mean" })
}

/// A label's chance at an earlier count, when it may not have come up yet.
fn chance_of(label: &Frequency, then: &Summary, confidence: Confidence) -> Option<Estimate> {
    match then.outcomes.iter().flatten().find(|outcome| outcome.value == label.value) {
        Some(outcome) => Some(outcome.probability),
        None => (then.count > 0).then(|| Proportion::from_counts(0, then.count).estimate(confidence)),
    }
}
