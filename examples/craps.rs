//! The pass line in craps: how often does it win, and how long does it take?

use montecarlo::{Confidence, Error, Simulation, Stream};
use rand::RngExt;

/// Plays one game, shows each roll to `watch`, and says whether it was won.
fn play(rng: &mut Stream, mut watch: impl FnMut(u8)) -> bool {
    let mut roll = || {
        let total = rng.random_range(1..=6) + rng.random_range(1..=6);
        watch(total);
        total
    };
    match roll() {
        7 | 11 => true,
        2 | 3 | 12 => false,
        // Any other roll is the point, which must come again before a 7.
        point => loop {
            match roll() {
                7 => break false,
                total if total == point => break true,
                _ => {}
            }
        },
    }
}

fn main() -> Result<(), Error> {
    // A tuple of outcomes gets a tuple of tallies: here a proportion and a histogram.
    let simulation = Simulation::from_fn(|rng| {
        let mut rolls = 0_u32;
        (play(rng, |_| rolls += 1), rolls)
    });
    let simulation = simulation.seed(1).trials(10_000_000);
    let run = simulation.run()?;

    let (wins, rolls) = run.tally();
    let confidence = Confidence::new(0.99)?;
    println!("Chance to win: {}", wins.estimate(confidence));
    println!("Mean rolls:    {}", rolls.estimate(confidence));
    println!("99 games in 100 take at most {} rolls", rolls.quantile(0.99).unwrap_or(0));
    assert!(wins.estimate(confidence).covers(244.0 / 495.0));
    assert!(rolls.estimate(confidence).covers(557.0 / 165.0));

    // Any game of the run can be watched again, without playing all those before it.
    print!("Game 7,654,321 went:");
    let won = play(&mut simulation.stream_at(7_654_321)?, |total| print!(" {total}"));
    println!(", and was {}", if won { "won" } else { "lost" });
    Ok(())
}
