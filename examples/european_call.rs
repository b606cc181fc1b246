//! Prices a European call option to the nearest cent, and compares it with Black and Scholes' formula.

use montecarlo::{Simulation, Status};
use rand_distr::{Distribution, Normal};
use std::error::Error;

const SPOT: f64 = 100.0;
const STRIKE: f64 = 105.0;
const RATE: f64 = 0.05;
const VOLATILITY: f64 = 0.2;
const YEARS: f64 = 1.0;

fn main() -> Result<(), Box<dyn Error>> {
    // The logarithm of the share's growth is normal. Any distribution of rand_distr would do.
    let growth = Normal::new((RATE - 0.5 * VOLATILITY * VOLATILITY) * YEARS, VOLATILITY * YEARS.sqrt())?;
    // libm's exp gives the same bits on every CPU, which f64::exp does not.
    let discount = libm::exp(-RATE * YEARS);

    let run = Simulation::from_fn(|rng| discount * (SPOT * libm::exp(growth.sample(rng)) - STRIKE).max(0.0))
        .seed(1)
        // No count is needed: it runs until the interval reaches half a cent to each side.
        .precision(0.005)
        .on_progress(|progress| eprint!("\r{} trials", progress.trials()))
        .run()?;
    eprintln!();

    let price = run.tally().estimate(run.confidence())?;
    println!("Simulated:     {price}");
    println!("Black-Scholes: {:.4}", black_scholes());
    assert_eq!(run.status(), Status::Converged);
    assert!(price.covers(black_scholes()));
    Ok(())
}

fn black_scholes() -> f64 {
    let normal_below = |x: f64| 0.5 * libm::erfc(-x / std::f64::consts::SQRT_2);
    let spread = VOLATILITY * YEARS.sqrt();
    let d1 = ((SPOT / STRIKE).ln() + RATE * YEARS) / spread + 0.5 * spread;
    SPOT * normal_below(d1) - STRIKE * (-RATE * YEARS).exp() * normal_below(d1 - spread)
}
