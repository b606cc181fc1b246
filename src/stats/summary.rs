//! The built-in tallies as a line of text each, with a 95% interval.
//!
//! A precision in the format, as in `{:.2}`, sets the decimals.

use super::{Confidence, Estimate, Histogram, Integer, Mean, Proportion};
use std::fmt::{self, Debug, Display, Formatter};

/// Prints as `0.308 [0.255, 0.366] at 95%, 81 hits in 263 trials`.
impl Display for Proportion {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.count() == 0 {
            return f.write_str("no trials");
        }
        write_estimate(f, self.estimate(Confidence::default()))?;
        write!(f, ", {} in {}", counted(self.hits(), "hit"), counted(self.count(), "trial"))
    }
}

/// Prints as `mean 2.00 [1.80, 2.20] at 95%, sd 1.01, from 1.00 to 3.00, 100 trials`.
impl Display for Mean {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.estimate(Confidence::default()), self.min().zip(self.max())) {
            (Err(error), _) => write!(f, "no mean: {error}"),
            (Ok(_), None) => f.write_str("no trials"),
            (Ok(mean), Some(range)) => write_numbers(f, mean, self.std_dev(), range, self.count()),
        }
    }
}

/// Prints as `mean 2.00 [1.80, 2.20] at 95%, sd 1.01, from 1 to 3, 100 trials`.
impl<V: Integer> Display for Histogram<V> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.min().zip(self.max()) {
            None => f.write_str("no trials"),
            Some(range) => write_numbers(f, self.estimate(Confidence::default()), self.std_dev(), range, self.count()),
        }
    }
}

fn write_estimate(f: &mut Formatter<'_>, estimate: Estimate) -> fmt::Result {
    match f.precision() {
        Some(decimals) => write!(f, "{estimate:.decimals$} at 95%"),
        None => write!(f, "{estimate} at 95%"),
    }
}

fn write_numbers<V: Debug>(
    f: &mut Formatter<'_>,
    mean: Estimate,
    sd: Option<f64>,
    (min, max): (V, V),
    count: u64,
) -> fmt::Result {
    let decimals = f.precision().or(mean.decimals());
    let show = |value: &dyn Debug| decimals.map_or_else(|| format!("{value:?}"), |places| format!("{value:.places$?}"));
    f.write_str("mean ")?;
    write_estimate(f, mean)?;
    if let Some(sd) = sd {
        write!(f, ", sd {}", show(&sd))?;
    }
    write!(f, ", from {} to {}, {}", show(&min), show(&max), counted(count, "trial"))
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
