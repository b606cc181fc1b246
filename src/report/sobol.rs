//! What Sobol sampling gained, as the random trials that it stands for.

use super::numbers::grouped;
use crate::Estimate;

/// Where Sobol points change nothing, chance alone gives a higher gain about one time in twenty.
const LEAST_GAIN: f64 = 1.5;

/// The random trials that would give an interval as narrow. `None` unless the estimate is from a Sobol run.
pub fn random_trials(estimate: &Estimate, trials: u64) -> Option<f64> {
    estimate.sobol_gain().map(|gain| (gain * trials as f64).round())
}

/// The gain on the widest of several intervals, which is what a precision on all of them goes by.
pub fn gain_on_widest<'a>(estimates: impl Iterator<Item = &'a Estimate>) -> Option<f64> {
    let (mut widest, mut widest_if_random) = (0.0_f64, 0.0_f64);
    for estimate in estimates {
        let half_width = estimate.half_width()?;
        widest = widest.max(half_width);
        widest_if_random = widest_if_random.max(half_width * estimate.sobol_gain()?.sqrt());
    }
    (widest > 0.0).then(|| (widest_if_random / widest).powi(2))
}

/// `unit` is what a trial is called, in the plural.
pub fn sentence(gain: f64, trials: u64, unit: &str) -> String {
    if gain < LEAST_GAIN {
        return format!("Sobol sampling did not help: as many random {unit} would be about as precise.");
    }
    let needed = roughly(gain * trials as f64);
    let gain = roughly(gain);
    format!("Random sampling would need about {needed} {unit} for this precision, {gain} times as many.")
}

/// Two digits, since a gain is only known to about a quarter.
fn roughly(value: f64) -> String {
    let short = format!("{value:.1e}");
    match short.parse::<f64>() {
        Ok(rounded) if rounded < 10.0 => format!("{rounded}"),
        Ok(rounded) if rounded < 1e15 => grouped(rounded as u64),
        _ => short,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_two_digits() {
        assert_eq!(
            [1.64, 9.97, 743.2, 2.468e10, 3.21e19].map(roughly),
            ["1.6", "10", "740", "25,000,000,000", "3.2e19"]
        );
    }
}
