//! Estimates π. Run it with `cargo run --release --example pi`.

use montecarlo::{Error, Simulation};
use rand::RngExt;

fn main() -> Result<(), Error> {
    // One trial: drop a point in the unit square. The quarter circle covers π/4 of the square,
    // so scoring 4 for a point inside it gives a mean of π.
    let simulation = Simulation::from_fn(|rng| {
        let (x, y): (f64, f64) = rng.random();
        if x * x + y * y < 1.0 { 4.0 } else { 0.0 }
    });

    // The seed fixes the result, however many cores share the work.
    let run = simulation.seed(1).trials(100_000_000).run()?;

    // The interval in brackets holds the true value for 95 seeds in 100.
    let pi = run.tally().estimate(run.confidence())?;
    println!("π is about {pi}");
    assert!(pi.covers(std::f64::consts::PI));
    Ok(())
}
