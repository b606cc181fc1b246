//! Numbers for people.

use super::rounding::Rounding;
use crate::Estimate;
use num_format::{Locale, ToFormattedStr, ToFormattedString};

/// Stands for a figure that cannot be had.
pub const NONE: &str = "n/a";

pub fn grouped(count: impl ToFormattedStr) -> String {
    count.to_formatted_string(&Locale::en)
}

/// "1 game" or "2,000 games", from the plural.
pub fn counted(count: u64, plural: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { plural.trim_end_matches('s') } else { plural })
}

/// Two digits, as in "23 million".
pub fn large_count(count: f64) -> String {
    let count: f64 = format!("{count:.1e}").parse().unwrap_or(count);
    let units = [(1e12, " trillion"), (1e9, " billion"), (1e6, " million")];
    let (size, unit) = units.into_iter().find(|&(size, _)| count >= size).unwrap_or((1.0, ""));
    Rounding::to_digits_of(count / size, 2).show_trimmed(count / size) + unit
}

/// A fraction that the user gave, as a percentage with the same digits.
pub fn percentage(fraction: f64) -> String {
    format!("{}%", format!("{fraction}e2").parse::<f64>().unwrap_or(f64::NAN))
}

/// A count's share of a total, to two decimals.
pub fn share(count: u64, total: u64) -> String {
    format!("{:.2}%", 100.0 * count as f64 / total.max(1) as f64)
}

/// A finite number as it was typed. Fails with the reason.
pub fn parse_number(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err("it must be a finite number".into()),
        Err(_) if text.contains(',') => Err("a decimal point is a dot, not a comma".into()),
        Err(_) => Err("that is not a number".into()),
    }
}

/// How to print estimates so that their errors show.
#[derive(Clone, Copy)]
pub struct Digits {
    scale: f64,
    unit: &'static str,
    decimals: usize,
}

impl Digits {
    pub fn plain(estimate: &Estimate) -> Self {
        Self::showing(estimate.half_width(), 1.0, "")
    }

    /// For the narrowest of these intervals.
    pub fn percent<'a>(estimates: impl Iterator<Item = &'a Estimate>) -> Self {
        Self::showing(estimates.filter_map(Estimate::half_width).reduce(f64::min), 100.0, "%")
    }

    /// Two digits of the half-width, and at least two decimals.
    fn showing(half_width: Option<f64>, scale: f64, unit: &'static str) -> Self {
        let magnitude = half_width.filter(|&width| width > 0.0).map_or(0.0, |width| (width * scale).log10().floor());
        Self { scale, unit, decimals: (1.0 - magnitude).clamp(2.0, 15.0) as usize }
    }

    pub fn show(self, value: f64) -> String {
        let (value, Self { unit, decimals, .. }) = (value * self.scale, self);
        if value.is_nan() { NONE.into() } else { format!("{:.decimals$}{unit}", without_minus_zero(value, decimals)) }
    }

    /// As [`show`](Self::show), but what is merely tiny does not look like zero.
    pub fn show_exact(self, value: f64) -> String {
        let scaled = value * self.scale;
        if scaled > 0.0 && scaled < 0.1_f64.powi(self.decimals as i32) {
            format!("{scaled:.1e}{}", self.unit)
        } else {
            self.show(value)
        }
    }

    pub fn interval(self, estimate: &Estimate) -> String {
        estimate.interval().map_or(NONE.into(), |(low, high)| format!("{} to {}", self.show(low), self.show(high)))
    }
}

/// How far an estimate lies from the exact answer, in standard errors of `trials` trials.
pub fn standard_errors_off(estimate: f64, exact: f64, std_dev: f64, trials: u64) -> String {
    let distance = (estimate - exact) / (std_dev / (trials as f64).sqrt());
    if distance.is_finite() { format!("{:+.2} SE", without_minus_zero(distance, 2)) } else { NONE.into() }
}

/// Zero for a value that would print as `-0.00`.
fn without_minus_zero(value: f64, decimals: usize) -> f64 {
    if format!("{value:.decimals$}").parse() == Ok(0.0) { 0.0 } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_rounds_to_zero_has_no_minus_sign() {
        let off = |estimate| standard_errors_off(estimate, 0.0, 1.0, 1);
        assert_eq!([-0.004, -0.0, -0.006].map(off), ["+0.00 SE", "+0.00 SE", "-0.01 SE"]);
        let estimate = Estimate::new(1.0, Some((-0.001, 2.001)));
        assert_eq!(Digits::plain(&estimate).interval(&estimate), "0.00 to 2.00");
    }
}
