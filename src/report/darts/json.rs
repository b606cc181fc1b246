//! The keys that darts has in the JSON report.

use super::{DartsResults, NumberedGame, PERCENTILES};
use crate::report::convergence::Curve;
use crate::report::fit::{self, Fit};
use crate::report::json::DistributionKeys;
use serde::Serialize;

#[derive(Serialize)]
pub struct Keys {
    #[serde(flatten)]
    throws: DistributionKeys,
    sd: BesideExact<f64>,
    mode: BesideExact<u32>,
    quantiles: [Quantile; PERCENTILES.len()],
    fit: Option<FitKeys>,
    shortest: Option<NumberedGame>,
    longest: Option<NumberedGame>,
}

#[derive(Serialize)]
struct BesideExact<T> {
    estimate: Option<T>,
    exact: Option<T>,
}

#[derive(Serialize)]
struct Quantile {
    percent: u32,
    estimate: Option<u32>,
    exact: Option<u32>,
}

#[derive(Serialize)]
struct FitKeys {
    chi_square: f64,
    degrees_of_freedom: usize,
    p_value: f64,
}

impl Keys {
    pub fn new(DartsResults { throws, shortest, longest, .. }: &DartsResults, curves: &[Curve]) -> Self {
        let counts = &throws.counts;
        let exact = throws.exact.as_ref();
        let quantile = |percent| {
            let share = f64::from(percent) / 100.0;
            let exact = exact.map(|exact| fit::quantile(&exact.chances, share));
            Quantile { percent, estimate: counts.quantile(share), exact }
        };
        let fit = exact.and_then(|exact| fit::chi_square(counts, &exact.chances));
        Self {
            throws: DistributionKeys::new(throws).with_curves(curves),
            sd: BesideExact { estimate: counts.std_dev(), exact: exact.map(|exact| exact.std_dev) },
            mode: BesideExact { estimate: counts.mode(), exact: exact.and_then(|exact| exact.mode()) },
            quantiles: PERCENTILES.map(quantile),
            fit: fit.map(|Fit { statistic, freedom, p_value }| FitKeys {
                chi_square: statistic,
                degrees_of_freedom: freedom,
                p_value,
            }),
            shortest: *shortest,
            longest: *longest,
        }
    }
}
