//! A value with its error bars.

use super::Confidence;
use super::spread::Spread;
use serde::ser::{Serialize, SerializeStruct, Serializer};
use std::fmt;

/// With fewer outcomes, a sample says little about its own spread.
pub(super) const ENOUGH_TRIALS: u64 = 30;
/// The rare events that an interval needs: hits, misses or values far from the rest.
pub(super) const ENOUGH_EVENTS: u64 = 10;
/// A value this many standard deviations from the mean is far from the rest.
const FAR: f64 = 5.0;

/// An estimate with its confidence interval.
///
/// It prints as `3.1410 [3.1378, 3.1442]`, with enough digits to show the error, or with those
/// that the format asks for. It is serialised as `{"estimate": 3.141, "interval": [3.1378, 3.1442]}`.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    value: f64,
    interval: Option<(f64, f64)>,
    /// The outcomes behind it, which in a tally of groups are fewer than the trials.
    pub(crate) outcomes: Option<u64>,
    pub(crate) weakness: Option<Weakness>,
    pub(super) basis: Basis,
    sobol_gain: Option<f64>,
}

/// What kind of outcomes an estimate was made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Basis {
    Chance,
    /// Numbers. One more extreme one would move their sum by up to about `step`.
    Mean {
        step: f64,
    },
    /// Those of a user's own tally.
    Unknown,
}

/// Why an interval may cover less than its level says. See [`Estimate::weakness`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Weakness {
    /// There are fewer than 30 outcomes.
    FewTrials,
    /// A probability rests on fewer than 10 hits, or fewer than 10 misses.
    FewHits,
    /// Every outcome was the same, so the mean's interval has no width. A rare other one may be yet to come.
    EqualOutcomes,
    /// One outcome lies over 5 standard deviations from the mean, and makes up over a tenth of the variance.
    FewExtremes,
}

impl Weakness {
    /// For a sample whose outcomes lie at most `farthest` from their mean.
    fn of_mean(count: u64, spread: Option<Spread>, farthest: f64) -> Option<Self> {
        if count < ENOUGH_TRIALS {
            return Some(Self::FewTrials);
        }
        if farthest == 0.0 {
            return Some(Self::EqualOutcomes);
        }
        let Spread { variance, scale } = spread?;
        let squared_score = (farthest * scale) * (farthest * scale) / variance;
        (squared_score > FAR * FAR && squared_score > count as f64 / ENOUGH_EVENTS as f64).then_some(Self::FewExtremes)
    }
}

/// Enlarges the largest step among some outcomes by its share of their squared distances from the mean, whose sum has
/// this root. Where that share is large, the tail is long and the steps yet to come are larger still.
pub(super) fn with_long_tail(step: f64, root_of_squares: f64) -> f64 {
    /// This much keeps the stated level for a lognormal with σ = 3, and for a Pareto with α = 1.5.
    const GROWTH: f64 = 8.0;
    let root_of_share = (step / root_of_squares).min(1.0);
    step * (1.0 + GROWTH * root_of_share * root_of_share)
}

/// Completes "the interval rests on ...".
impl fmt::Display for Weakness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::FewTrials => "few trials",
            Self::FewHits => "few hits or few misses",
            Self::EqualOutcomes => "outcomes that were all equal",
            Self::FewExtremes => "a few extreme outcomes",
        })
    }
}

impl PartialEq for Estimate {
    fn eq(&self, other: &Self) -> bool {
        (self.value, self.interval) == (other.value, other.interval)
    }
}

impl Estimate {
    /// An estimate for a tally of your own, with its interval as `(low, high)` if it has one.
    pub fn new(value: f64, interval: Option<(f64, f64)>) -> Self {
        Self { value, interval, outcomes: None, weakness: None, basis: Basis::Unknown, sobol_gain: None }
    }

    /// Student's t interval round a sample's mean. `farthest` is the greatest distance of an outcome from it.
    pub(crate) fn of_mean(
        count: u64,
        mean: Option<f64>,
        spread: Option<Spread>,
        farthest: f64,
        confidence: Confidence,
    ) -> Self {
        let value = mean.unwrap_or(f64::NAN);
        let interval = spread.map(|spread| {
            let reach = confidence.student(count - 1) * spread.standard_error(count);
            (value - reach, value + reach)
        });
        let interval = interval.filter(|(low, high)| (high - low).is_finite());
        let weakness = Weakness::of_mean(count, spread, farthest);
        // If the outcomes take two values, this is the gap between them. It is never more than their range.
        let sd = spread.map_or(0.0, Spread::std_dev);
        let step = if farthest > 0.0 { farthest + sd * (sd / farthest) } else { 0.0 };
        let step = with_long_tail(step, sd * (count as f64).sqrt());
        Self { outcomes: Some(count), weakness, basis: Basis::Mean { step }, ..Self::new(value, interval) }
    }

    pub(super) fn with_sobol_interval(self, interval: Option<(f64, f64)>, gain: f64) -> Self {
        Self { interval, sobol_gain: Some(gain), ..self }
    }

    /// The best guess. It is NaN if there were no trials.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The interval as `(low, high)`. A mean has none below two trials.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.interval
    }

    /// Half the interval's width, which is what a precision limits.
    pub fn half_width(&self) -> Option<f64> {
        self.interval.map(|(low, high)| 0.5 * (high - low))
    }

    /// Whether there is an interval and it holds `value`.
    pub fn covers(&self, value: f64) -> bool {
        self.interval.is_some_and(|(low, high)| low <= value && value <= high)
    }

    /// Why the interval rests on too little to be trusted, if the outcomes show that it does.
    ///
    /// `None` is no proof: outcomes cannot reveal an event that has not happened yet.
    /// An estimate from [`new`](Self::new) always gives `None`.
    pub fn weakness(&self) -> Option<Weakness> {
        self.weakness
    }

    /// For an estimate of a Sobol run: how many times as many trials random sampling would need for an
    /// interval this narrow. It is about 1 where Sobol points do not help, and uncertain by about a quarter.
    pub fn sobol_gain(&self) -> Option<f64> {
        self.sobol_gain
    }

    /// The decimals that show two digits of the error, if there is one.
    pub(super) fn decimals(&self) -> Option<usize> {
        let half_width = self.half_width().filter(|&half_width| half_width > 0.0)?;
        Some((1.0 - libm::log10(half_width).floor()).max(0.0) as usize)
    }
}

impl Serialize for Estimate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Estimate", 2)?;
        fields.serialize_field("estimate", &self.value)?;
        fields.serialize_field("interval", &self.interval)?;
        fields.end()
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = f.precision().or(self.decimals());
        let show = |value: f64| match decimals {
            Some(decimals) => format!("{value:.decimals$}"),
            None => value.to_string(),
        };
        let interval =
            self.interval.map_or("no interval".into(), |(low, high)| format!("{}, {}", show(low), show(high)));
        // `pad` would take the precision for a length to cut to.
        let text = format!("{} [{interval}]", show(self.value));
        let width = f.width().unwrap_or(0);
        match f.align() {
            Some(fmt::Alignment::Left) => write!(f, "{text:<width$}"),
            Some(fmt::Alignment::Center) => write!(f, "{text:^width$}"),
            _ => write!(f, "{text:>width$}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_two_digits_of_the_error() {
        let estimate = Estimate::new(2.500_04, Some((2.496_84, 2.503_24)));
        assert_eq!(estimate.to_string(), "2.5000 [2.4968, 2.5032]");
        assert_eq!(format!("{estimate:16.1}"), "  2.5 [2.5, 2.5]");
        assert_eq!(Estimate::new(7.0, None).to_string(), "7 [no interval]");
    }
}
