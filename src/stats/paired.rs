//! The tally for two variants that play the same luck.

use super::{Confidence, Estimate, Mean, Record, Tally};
use crate::Error;
use serde::{Deserialize, Serialize};

/// The outcomes of two variants, and their difference in each trial: the tally of
/// [`Simulation::compare`](crate::Simulation::compare). A precision applies to the difference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paired {
    first: Mean,
    second: Mean,
    difference: Mean,
}

impl Paired {
    /// The outcomes of the first variant.
    pub fn first(&self) -> &Mean {
        &self.first
    }

    /// The outcomes of the second variant.
    pub fn second(&self) -> &Mean {
        &self.second
    }

    /// The second variant's outcome less the first's. Its [`estimate`](Mean::estimate) has the paired interval.
    pub fn difference(&self) -> &Mean {
        &self.difference
    }
}

impl Tally for Paired {
    fn merge(&mut self, later: &Self) {
        self.first.merge(&later.first);
        self.second.merge(&later.second);
        self.difference.merge(&later.difference);
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.difference.estimates(confidence)
    }
}

impl Record<(f64, f64)> for Paired {
    #[inline]
    fn record(&mut self, (first, second): (f64, f64)) {
        self.first.record(first);
        self.second.record(second);
        self.difference.record(second - first);
    }
}
