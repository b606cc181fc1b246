//! How often 95% intervals hold the true value. `cargo test coverage -- --nocapture` prints the rates.

use crate::sobol::growth;
use montecarlo::internal::darts::Darts;
use montecarlo::internal::skeeball::{Settings, Skeeball};
use montecarlo::internal::{Level, Sampling};
use montecarlo::{Confidence, Model, Simulation, SobolPoint, Stream, Tally};
use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};
use std::f64::consts::{E, FRAC_PI_4};
use std::ops::Range;

const SEEDS: u64 = 2_000;
/// Three standard errors to each side of 95%.
const NOMINAL: Range<f64> = 0.935..0.965;

#[track_caller]
fn assert_coverage<M: Model>(name: &str, simulation: Simulation<'_, M>, truth: f64, expected: Range<f64>) {
    let (mut simulation, mut covered) = (simulation.threads(1).min_trials(0), 0);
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

/// Where a few outcomes move the estimate more than the replicates differ, an interval may cover more often than it says.
const AT_LEAST_NOMINAL: Range<f64> = NOMINAL.start..f64::INFINITY;

fn in_circle(point: &mut SobolPoint) -> bool {
    point.uniform().hypot(point.uniform()) < 1.0
}

/// The draws until their sum passes 1, which average e.
fn draws_to_one(point: &mut SobolPoint) -> u32 {
    let (mut sum, mut draws) = (0.0, 0);
    while sum < 1.0 {
        (sum, draws) = (sum + point.uniform(), draws + 1);
    }
    draws
}

/// An event with this chance, in a corner of a cube.
fn corner(chance: f64) -> Simulation<'static, impl Model> {
    Simulation::from_sobol(move |point| (0..3).map(|_| point.uniform()).fold(0.0, f64::max).powi(3) < chance)
}

#[test]
fn sobol_covers_smooth_discontinuous_and_looping_models() {
    let smooth = Simulation::from_sobol(growth).trials(1_024);
    assert_coverage("Sobol, smooth, 1,024", smooth, (E - 1.0).powi(3), AT_LEAST_NOMINAL);
    assert_coverage("Sobol, circle, 4,096", Simulation::from_sobol(in_circle).trials(4_096), FRAC_PI_4, NOMINAL);
    assert_coverage("Sobol, looping, 1,024", Simulation::from_sobol(draws_to_one).trials(1_024), E, AT_LEAST_NOMINAL);
    let settings = Settings { sampling: Sampling::Sobol, ..Settings::default() };
    let skeeball = Simulation::new(Skeeball::new(settings, Level::best()).unwrap());
    assert_coverage("Sobol, skee-ball misses, 8,192", skeeball.trials(8_192), 0.629_117_533_951_205, NOMINAL);
}

#[test]
fn sobol_covers_rare_events_and_nearly_equal_replicates() {
    for chance in [0.001, 0.01] {
        assert_coverage(&format!("Sobol, p = {chance}, 1,024"), corner(chance).trials(1_024), chance, AT_LEAST_NOMINAL);
    }
    for chance in [0.25, 0.251, 0.254, 0.26, 0.28] {
        let below = Simulation::from_sobol(move |point| point.uniform() < chance).trials(512);
        assert_coverage(&format!("Sobol, one draw below {chance}, 512"), below, chance, AT_LEAST_NOMINAL);
    }
}

/// A normal number, and 100 more with this chance.
fn rare_step(chance: f64) -> Simulation<'static, impl Model> {
    Simulation::from_sobol(move |point| point.normal() + if point.uniform() < chance { 100.0 } else { 0.0 })
}

fn lognormal() -> Simulation<'static, impl Model> {
    Simulation::from_sobol(|point| point.normal().exp())
}

#[test]
fn sobol_covers_rare_steps_and_long_tails() {
    // The replicates expect 1.024, 1.1 and 1.2 steps each.
    for chance in [0.032, 0.034_4, 0.037_5] {
        let name = format!("Sobol, a step with chance {chance}, 1,024");
        assert_coverage(&name, rare_step(chance).trials(1_024), 100.0 * chance, AT_LEAST_NOMINAL);
    }
    assert_coverage("Sobol, a step with chance 0.032, to ±0.2", rare_step(0.032).precision(0.2), 3.2, AT_LEAST_NOMINAL);
    assert_coverage("Sobol, lognormal, 1,024", lognormal().trials(1_024), E.sqrt(), AT_LEAST_NOMINAL);
    assert_coverage("Sobol, lognormal, to ±0.07", lognormal().precision(0.07), E.sqrt(), AT_LEAST_NOMINAL);
}

#[test]
fn sobol_covers_after_stopping_at_a_precision() {
    let smooth = Simulation::from_sobol(growth).precision(0.005);
    assert_coverage("Sobol, smooth, to ±0.005", smooth, (E - 1.0).powi(3), AT_LEAST_NOMINAL);
    assert_coverage("Sobol, circle, to ±0.004", Simulation::from_sobol(in_circle).precision(0.004), FRAC_PI_4, NOMINAL);
    assert_coverage(
        "Sobol, looping, to ±0.02",
        Simulation::from_sobol(draws_to_one).precision(0.02),
        E,
        AT_LEAST_NOMINAL,
    );
    assert_coverage("Sobol, p = 0.01, to ±30% of it", corner(0.01).relative_precision(0.3), 0.01, 0.93..0.98);
}
