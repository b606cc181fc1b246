//! How often 95% intervals hold the true value. `cargo test coverage -- --nocapture` prints the rates.

use montecarlo::internal::Level;
use montecarlo::internal::darts::Darts;
use montecarlo::internal::skeeball::Skeeball;
use montecarlo::{Confidence, Model, Simulation, Stream, Tally};
use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};
use std::ops::Range;

const SEEDS: u64 = 2_000;
/// Three standard errors to each side of 95%.
const NOMINAL: Range<f64> = 0.935..0.965;

#[track_caller]
fn assert_coverage<M: Model>(name: &str, simulation: Simulation<'_, M>, truth: f64, expected: Range<f64>) {
    let (mut simulation, mut covered) = (simulation.threads(1), 0);
    for seed in 0..SEEDS {
        simulation = simulation.seed(seed);
        let estimates = simulation.run().unwrap().tally().estimates(Confidence::default()).unwrap();
        covered += u64::from(estimates[0].covers(truth));
    }
    let rate = covered as f64 / SEEDS as f64;
    println!("{name}: {:.1}%", 100.0 * rate);
    assert!(expected.contains(&rate), "{name}: {rate}");
}

fn exponential(rng: &mut Stream) -> f64 {
    rng.sample(Exp1)
}

fn skeeball() -> Simulation<'static, Skeeball> {
    Simulation::new(Skeeball::new(Default::default(), Level::best()).unwrap())
}

fn darts() -> Simulation<'static, Darts> {
    Simulation::new(Darts::new(Default::default(), Level::best()))
}

#[test]
fn fixed_counts_cover_at_the_stated_rate() {
    assert_coverage("p = 0.3, 200 trials", Simulation::from_fn(|rng| rng.random_bool(0.3)).trials(200), 0.3, NOMINAL);
    let normal = Simulation::from_fn(|rng| rng.sample::<f64, _>(StandardNormal));
    assert_coverage("normal, 3 trials", normal.trials(3), 0.0, NOMINAL);
    assert_coverage("exponential, 500 trials", Simulation::from_fn(exponential).trials(500), 1.0, NOMINAL);
    assert_coverage("skee-ball misses, 8,192 throws", skeeball().trials(8_192), 0.629_117_533_951_205, NOMINAL);
    assert_coverage("darts mean, 4,096 games", darts().trials(4_096), 49.733_333_333_333, NOMINAL);
}

#[test]
fn stopped_runs_cover_at_the_stated_rate() {
    let rare = Simulation::from_fn(|rng| rng.random_bool(0.05));
    assert_coverage("p = 0.05, to ±20% of it", rare.relative_precision(0.2), 0.05, NOMINAL);
    assert_coverage("exponential, to ±0.04", Simulation::from_fn(exponential).precision(0.04), 1.0, NOMINAL);
    assert_coverage("skee-ball misses, to ±0.5%", skeeball().precision(0.005), 0.629_117_533_951_205, NOMINAL);
    assert_coverage("darts mean, to ±0.45", darts().precision(0.45), 49.733_333_333_333, NOMINAL);
}

#[test]
fn few_hits_or_few_skewed_trials_cover_less() {
    let rare = Simulation::from_fn(|rng| rng.random_bool(0.0017));
    assert_coverage("p = 0.0017, 100 trials", rare.trials(100), 0.0017, 0.81..0.88);
    assert_coverage("exponential, 5 trials", Simulation::from_fn(exponential).trials(5), 1.0, 0.85..0.91);
}
