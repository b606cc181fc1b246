//! A tally of your own: the mean of one die, split by what two dice add up to.

use montecarlo::{Confidence, Error, Estimate, Mean, Record, Simulation, Tally};
use rand::RngExt;
use std::collections::BTreeMap;

/// A mean for each group.
#[derive(Clone, Default)]
struct MeanByGroup(BTreeMap<u8, Mean>);

// How to count one trial.
impl Record<(u8, f64)> for MeanByGroup {
    fn record(&mut self, (group, value): (u8, f64)) {
        self.0.entry(group).or_default().record(value);
    }
}

impl Tally for MeanByGroup {
    // Each chunk of trials gets a tally of its own. This is how two are joined.
    fn merge(&mut self, later: &Self) {
        for (&group, mean) in &later.0 {
            self.0.entry(group).or_default().merge(mean);
        }
    }

    // Only a run to a precision needs this: the estimates that must become precise.
    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.0.values().map(|mean| mean.estimate(confidence)).collect()
    }
}

fn main() -> Result<(), Error> {
    let simulation = Simulation::with_tally(MeanByGroup::default(), |rng| {
        let (first, second): (u8, u8) = (rng.random_range(1..=6), rng.random_range(1..=6));
        (first + second, f64::from(first))
    });
    let run = simulation.seed(1).confidence(Confidence::new(0.999)?).precision(0.01).run()?;

    for (&total, mean) in &run.tally().0 {
        let first_die = mean.estimate(run.confidence())?;
        println!("Total {total:>2}: the first die averages {first_die:.3}");
        // The dice are alike, so each accounts for half of the total.
        assert!(first_die.covers(f64::from(total) / 2.0));
    }
    Ok(())
}
