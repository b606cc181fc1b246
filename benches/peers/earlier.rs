//! This build beside an earlier one, which `EARLIER` names. Both play the same trials, and must report the same.

use crate::peer::{in_benches, program};
use crate::support::{Contender, is_wanted, median, median_ratio, take_turns};
use montecarlo::internal::Level;
use serde_json::Value;
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 9;
const SECONDS: f64 = 0.15;

const GROUPS: [(&str, &str); 3] = [
    ("whole numbers", "darts craps risk birthday"),
    ("floats", "pi cost asian"),
    (
        "more dice",
        "dice/abilities dice/collector dice/duel dice/flush dice/monty dice/pig dice/prisoners dice/ruin dice/snakes \
         dice/streak dice/twenty_one",
    ),
];

pub fn compare(level: Level) {
    let title = |group: &str| format!("earlier: {group} on {}", level.name());
    let groups = GROUPS.into_iter().filter(|(group, _)| is_wanted(&title(group)));
    for (group, models) in groups.filter(|_| std::env::var_os("EARLIER").is_some()) {
        println!("\n{:<44} {:>10} {:>12}", title(group), "M/s", "ours / that");
        let paths = models.split(' ').map(|model| (model, in_benches(&format!("models/{model}.py"))));
        let ratios: Vec<f64> = paths.map(|(model, path)| race(model, &["run", &path], "-n", level)).collect();
        let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
        println!("  The geometric mean is {mean:.2}, and the median {:.2}.", median(ratios));
    }
    if is_wanted(&title("games")) && std::env::var_os("EARLIER").is_some() {
        println!("\n{:<44} {:>10} {:>12}", title("games"), "M/s", "ours / that");
        race("skeeball", &["skeeball"], "-n", level);
        race("darts", &["darts"], "--games", level);
    }
}

fn race(name: &str, words: &[&str], count_flag: &str, level: Level) -> f64 {
    let play = |variable: &str, count: u64| {
        let options = format!("{count_flag} {count} --seed 1 --simd {} --threads 1 --format json", level.name());
        timed(program(variable, env!("CARGO_BIN_EXE_montecarlo")).args(words).args(options.split(' ')))
    };
    let mut count = 10_000;
    let (count, expected) = loop {
        let (seconds, report) = play("MONTECARLO", count);
        if seconds > SECONDS {
            break (count, report);
        }
        count *= 2;
    };
    let contender = |variable: &'static str| {
        let expected = &expected;
        Contender::new(variable, move || {
            let (seconds, report) = play(variable, count);
            assert!(report == *expected, "the reports of {name} differ");
            count as f64 / seconds
        })
    };
    let rates = take_turns(ROUNDS, &mut ["MONTECARLO", "EARLIER"].map(contender));
    let ratio = median_ratio(&rates[0], &rates[1]);
    println!("  {name:<42} {:>10.3} {ratio:>12.2}", median(rates[0].clone()) / 1e6);
    ratio
}

/// Gives the seconds, and the report without its timing.
fn timed(command: &mut Command) -> (f64, Value) {
    let started = Instant::now();
    let output = command.output().expect("montecarlo starts");
    let seconds = started.elapsed().as_secs_f64();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut report: Value = serde_json::from_slice(&output.stdout).expect("the report is JSON");
    report["timing"] = Value::Null;
    (seconds, report)
}
