//! Counts beside an exact distribution, which is a list of values with their chances.

use crate::Histogram;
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
    let mut ends = Vec::new();
    let mut expected = 0.0;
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
        let excess = count as f64 - chance * trials;
        excess * excess / (chance * trials)
    });
    let statistic = terms.sum();
    let freedom = ends.len() - 1;
    (freedom > 0).then(|| Fit { statistic, freedom, p_value: chi_square_tail(statistic, freedom) })
}

/// The chance that a chi-square variable exceeds `statistic`, with the same bits on every CPU.
///
/// With h = statistic / 2, it is the sum of e^-h h^a / Γ(a + 1) over a = freedom / 2 - 1,
/// freedom / 2 - 2 and so on down to 0 or 1/2. An odd `freedom` adds erfc(√h).
fn chi_square_tail(statistic: f64, freedom: usize) -> f64 {
    let half = 0.5 * statistic;
    if half == 0.0 {
        return 1.0;
    }
    let (lowest, rest) = if freedom % 2 == 1 { (0.5, libm::erfc(half.sqrt())) } else { (0.0, 0.0) };
    let term = |power: f64| libm::exp(power * libm::log(half) - half - libm::lgamma(power + 1.0));
    (rest + (0..freedom / 2).map(|step| term(lowest + step as f64)).sum::<f64>()).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use statrs::distribution::{ChiSquared, ContinuousCDF};

    #[test]
    fn the_tail_agrees_with_statrs() {
        for freedom in [1, 2, 3, 4, 7, 165, 1_000, 2_001] {
            for ratio in [0.0, 0.01, 0.5, 0.95, 1.0, 1.05, 1.5] {
                let statistic = ratio * freedom as f64;
                let expected = ChiSquared::new(freedom as f64).unwrap().sf(statistic);
                assert!(
                    (chi_square_tail(statistic, freedom) / expected - 1.0).abs() < 1e-9,
                    "{statistic} on {freedom}"
                );
            }
        }
    }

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
