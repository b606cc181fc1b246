//! Counts beside an exact distribution, which is a list of values with their chances.

use montecarlo::Histogram;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::ops::RangeInclusive;

/// Thinner bins make the chi-square distribution a poor guide.
const LEAST_EXPECTED: f64 = 5.0;

pub struct Fit {
    pub statistic: f64,
    pub freedom: usize,
    pub p_value: f64,
}

/// The least value that at least this share does not exceed.
pub fn quantile(exact: &[(u32, f64)], share: f64) -> u32 {
    let mut total = 0.0;
    let reached = exact.iter().find(|(_, chance)| {
        total += chance;
        total >= share
    });
    reached.or(exact.last()).map_or(0, |&(value, _)| value)
}

/// The count and the exact chance of a range of values.
pub fn within(outcomes: &Histogram<u32>, exact: &[(u32, f64)], values: RangeInclusive<u32>) -> (u64, f64) {
    let count = outcomes.iter().filter(|(value, _)| values.contains(value)).map(|(_, count)| count).sum();
    let from_start = &exact[exact.partition_point(|(value, _)| value < values.start())..];
    (count, from_start.iter().take_while(|(value, _)| value <= values.end()).map(|(_, chance)| chance).sum())
}

/// Pearson's test, with neighbours pooled until each bin expects enough. `None` below two bins.
pub fn chi_square(outcomes: &Histogram<u32>, exact: &[(u32, f64)]) -> Option<Fit> {
    let trials = outcomes.count() as f64;
    let (mut ends, mut expected) = (Vec::new(), 0.0);
    for &(value, chance) in exact {
        expected += chance * trials;
        if expected >= LEAST_EXPECTED {
            ends.push(value);
            expected = 0.0;
        }
    }
    // The last bin takes the thin tail.
    *ends.last_mut()? = u32::MAX;
    let mut start = 0;
    let terms = ends.iter().map(|&end| {
        let (count, chance) = within(outcomes, exact, std::mem::replace(&mut start, end.saturating_add(1))..=end);
        (count as f64 - chance * trials).powi(2) / (chance * trials)
    });
    let (statistic, freedom) = (terms.sum(), ends.len() - 1);
    Some(Fit { statistic, freedom, p_value: ChiSquared::new(freedom as f64).ok()?.sf(statistic) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thin_bins_are_pooled_at_both_ends() {
        let exact = [(1, 0.02), (2, 0.28), (3, 0.4), (4, 0.27), (5, 0.03)];
        let mut outcomes = Histogram::default();
        [(1, 4), (2, 32), (3, 40), (4, 23), (9, 1)].into_iter().for_each(|(value, count)| outcomes.add(value, count));
        let fit = chi_square(&outcomes, &exact).unwrap();
        assert_eq!(fit.freedom, 2);
        assert!((fit.statistic - 2.4).abs() < 1e-12 && (fit.p_value - (-1.2_f64).exp()).abs() < 1e-9);
    }
}
