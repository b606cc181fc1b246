//! Times contenders in turn, so that a machine whose speed drifts still gives fair ratios.

use std::time::Instant;

/// Something to time. Each call does some work and gives its rate.
pub struct Contender<'a> {
    pub name: String,
    measure: Box<dyn FnMut() -> f64 + 'a>,
}

impl<'a> Contender<'a> {
    pub fn new(name: impl Into<String>, measure: impl FnMut() -> f64 + 'a) -> Self {
        Self { name: name.into(), measure: Box::new(measure) }
    }

    /// `work` does `count` of whatever is being counted.
    pub fn timed<T>(name: impl Into<String>, count: u64, mut work: impl FnMut() -> T + 'a) -> Self {
        Self::new(name, move || {
            let started = Instant::now();
            std::hint::black_box(work());
            count as f64 / started.elapsed().as_secs_f64()
        })
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Words on the command line pick the races whose titles hold them.
pub fn is_wanted(title: &str) -> bool {
    std::env::args().skip(1).filter(|word| !word.starts_with('-')).all(|word| title.contains(&word))
}

/// Each one's rate in each round.
pub fn take_turns(rounds: usize, contenders: &mut [Contender<'_>]) -> Vec<Vec<f64>> {
    let mut rates = vec![Vec::new(); contenders.len()];
    for round in 0..rounds {
        for turn in 0..contenders.len() {
            let index = if round % 2 == 0 { turn } else { contenders.len() - 1 - turn };
            rates[index].push((contenders[index].measure)());
        }
    }
    rates
}

/// The median of the ratios, round by round.
pub fn median_ratio(rates: &[f64], others: &[f64]) -> f64 {
    median(rates.iter().zip(others).map(|(rate, other)| rate / other).collect())
}

/// Prints each one's median rate, and its ratio to the first.
pub fn race(title: &str, rounds: usize, mut contenders: Vec<Contender<'_>>) {
    if !is_wanted(title) {
        return;
    }
    let rates = take_turns(rounds, &mut contenders);
    println!("\n{title:<44} {:>10} {:>8}", "M/s", "ratio");
    for (contender, own) in contenders.iter().zip(&rates) {
        println!("  {:<42} {:>10.1} {:>8.3}", contender.name, median(own.clone()) / 1e6, median_ratio(own, &rates[0]));
    }
}
