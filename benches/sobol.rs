//! What Sobol sampling gains and costs, beside random sampling: `cargo bench --bench sobol`.

#[allow(dead_code)]
mod support;

use serde_json::Value;
use std::process::Command;
use support::{is_wanted, median};

const TRIALS: u64 = 1 << 25;
const SEEDS: u64 = 16;
const SPEED_ROUNDS: u64 = 7;
/// Each with the seeds that its variance is averaged over. The slow ones, which gain little, get few.
const MODELS: [(&str, u64); 7] =
    [("pi", SEEDS), ("asian", SEEDS), ("cost", SEEDS), ("craps", 2), ("darts", 2), ("birthday", 2), ("risk", 2)];

fn main() {
    println!("{:<18} {:>24} {:>24}", "", "variance falls by", "share of random speed");
    compare("skee-ball", "skeeball", SEEDS, 1 << 29);
    compare("aimed skee-ball", "skeeball --aim 24,30 --spread 8", SEEDS, 1 << 27);
    for (name, seeds) in MODELS {
        compare(name, &format!("run benches/models/{name}.py"), seeds, if name == "pi" { 1 << 27 } else { 1 << 21 });
    }
    if is_wanted("precision") {
        to_a_precision();
    }
}

fn compare(name: &str, command: &str, seeds: u64, timed_trials: u64) {
    if !is_wanted(name) {
        return;
    }
    let gain = variance(command, "random", 1) / variance(command, "sobol", seeds);
    let rate =
        |sampling| rate(&report(&format!("{command} -n {timed_trials} --threads 1 --seed 1 --sampling {sampling}")));
    let speed = median((0..SPEED_ROUNDS).map(|_| rate("sobol") / rate("random")).collect());
    println!("{name:<18} {gain:>24.1} {speed:>24.2}");
}

/// Random sampling would take minutes, so its count and its time are worked out from a shorter run.
fn to_a_precision() {
    const PRECISION: f64 = 1e-6;
    let random = report("skeeball -n 4e9 --seed 1");
    let needed = 4e9 * (half_width(&random) / PRECISION).powi(2);
    let runs: Vec<_> = (0..SEEDS)
        .map(|seed| report(&format!("skeeball --precision {PRECISION} --seed {seed} --sampling sobol")))
        .collect();
    let throws: Vec<f64> = runs.iter().map(|run| number(&run["trials"])).collect();
    let seconds = median(runs.iter().map(|run| number(&run["timing"]["seconds"])).collect());
    println!("\nskee-ball to ±0.0001%, where random sampling needs {needed:.2e} throws");
    println!("  {:.0} times fewer throws at the median seed", needed / median(throws.clone()));
    println!("  {:.0} times fewer at the worst", needed / throws.into_iter().fold(0.0, f64::max));
    println!("  {:.0} times less time", needed / rate(&random) / seconds);
}

/// The variance of the first estimate, from its interval, averaged over seeds.
fn variance(command: &str, sampling: &str, seeds: u64) -> f64 {
    // The standard errors in a 95% interval: from the normal distribution, or from Student's for 32 replicates.
    let errors = if sampling == "random" { 1.959_964 } else { 2.039_513 };
    let run = |seed| report(&format!("{command} -n {TRIALS} --seed {seed} --sampling {sampling}"));
    (0..seeds).map(|seed| (half_width(&run(seed)) / errors).powi(2)).sum::<f64>() / seeds as f64
}

fn report(words: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_montecarlo"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(words.split(' ')).args(["--format", "json"]);
    serde_json::from_slice(&command.output().expect("the program starts").stdout).expect("it prints a report")
}

/// Of a model's first output, or of skee-ball's misses.
fn half_width(report: &Value) -> f64 {
    let interval = &report.get("outputs").unwrap_or(&report["outcomes"])[0]["interval"];
    0.5 * (number(&interval[1]) - number(&interval[0]))
}

fn rate(report: &Value) -> f64 {
    number(&report["timing"]["trials_per_second"])
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("the report has this number")
}
