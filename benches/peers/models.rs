//! The files of benches/models. We are timed as a whole process, with compiling and the full report.

use crate::built_in::DARTS;
use crate::peer::{Answer, checked, in_benches, julia, program, python};
use crate::support::{Contender, is_wanted, median, median_ratio, take_turns};
use montecarlo::internal::Level;
use std::time::Instant;

const ROUNDS: usize = 9;

const MODELS: [(&str, Answer); 7] = [
    ("pi", Answer { mean: std::f64::consts::FRAC_PI_4, sd: 0.42 }),
    ("cost", Answer { mean: 90.091_736, sd: 19.0 }),
    ("asian", Answer { mean: 6.156_041, sd: 8.6 }),
    ("darts", DARTS),
    ("craps", Answer { mean: 244.0 / 495.0, sd: 0.5 }),
    ("birthday", Answer { mean: 0.507_297, sd: 0.5 }),
    ("risk", Answer { mean: 0.567_593, sd: 0.5 }),
];
/// Models of dicts, sets, tuples and strings. The answers are from runs many times as long as a round.
const WITH_CONTAINERS: [(&str, Answer); 6] = [
    ("containers/yahtzee", Answer { mean: 15.978, sd: 12.3 }),
    ("containers/poker", Answer { mean: 0.2493, sd: 0.44 }),
    ("containers/percolation", Answer { mean: 0.5597, sd: 0.5 }),
    ("containers/battle", Answer { mean: 7.436, sd: 2.4 }),
    ("containers/loot", Answer { mean: 764.5, sd: 80.0 }),
    ("containers/penney", Answer { mean: 10.994, sd: 7.6 }),
];
const IN_JULIA: [&str; 4] = ["pi", "cost", "asian", "darts"];
const IN_DRJIT: [&str; 3] = ["pi", "asian", "darts"];
/// Our results are always in double precision.
const DRJIT: [(&str, &str); 2] = [("Dr.Jit", "double"), ("Dr.Jit in single precision", "single")];

/// Below the CPU's best level, Julia is the only peer.
pub fn compare(level: Level, is_native: bool) {
    let mut ratios = Vec::new();
    for (model, answer) in MODELS {
        let title = format!("models: {model} on {}", level.name());
        if !is_wanted(&title) || !(is_native || IN_JULIA.contains(&model)) {
            continue;
        }
        let mut contenders = vec![ours(model, answer, "auto", level)];
        if IN_JULIA.contains(&model) {
            contenders.extend(julia("models.jl", model, level).start("Julia", answer));
        }
        if is_native && IN_DRJIT.contains(&model) {
            for (name, precision) in DRJIT {
                contenders.extend(python("peer_drjit.py", &[model, precision], level).start(name, answer));
            }
        }
        if is_native {
            contenders.extend(as_written(model, "numba", level).start("Numba", answer));
            contenders.extend(as_written(model, "cpython", level).start("CPython", answer));
        }
        ratios.extend(race_with_ours(&title, contenders));
    }
    for (peer, _) in DRJIT {
        let over: Vec<f64> = ratios.iter().filter(|(name, _)| name == peer).map(|&(_, ratio)| ratio).collect();
        if over.len() == IN_DRJIT.len() {
            let mean = over.iter().product::<f64>().powf(1.0 / over.len() as f64);
            println!("\nThe geometric mean over {peer}: {mean:.2}");
        }
    }
}

pub fn compare_reference(level: Level) {
    for (model, answer) in MODELS.into_iter().chain(WITH_CONTAINERS) {
        let title = format!("models: {model} on the reference");
        if is_wanted(&title) {
            let mut contenders = vec![ours(model, answer, "reference", level)];
            contenders.extend(as_written(model, "cpython", level).start("CPython", answer));
            race_with_ours(&title, contenders);
        }
    }
}

pub fn path(model: &str) -> String {
    in_benches(&format!("models/{model}.py"))
}

fn as_written(model: &str, runner: &str, level: Level) -> crate::peer::Launch {
    python("peer_as_written.py", &[&path(model), runner], level)
}

fn ours(model: &'static str, answer: Answer, tier: &'static str, level: Level) -> Contender<'static> {
    let mut seed = 0;
    checked("montecarlo", answer, move |count| {
        seed += 1;
        let started = Instant::now();
        let output = first_output(model, tier, level, count, seed);
        [count as f64, started.elapsed().as_secs_f64(), output["estimate"].as_f64().expect("it has an estimate")]
    })
}

/// Runs a model on one thread, and gives that part of its report.
pub fn first_output(model: &str, tier: &str, level: Level, count: u64, seed: u64) -> serde_json::Value {
    let options = format!("-n {count} --seed {seed} --tier {tier} --simd {} --threads 1 --format json", level.name());
    let mut command = program("MONTECARLO", env!("CARGO_BIN_EXE_montecarlo"));
    let output = command.arg("run").arg(path(model)).args(options.split(' ')).output().expect("montecarlo starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut report: serde_json::Value = serde_json::from_slice(&output.stdout).expect("the report is JSON");
    report["outputs"][0].take()
}

/// Prints and gives how many times as fast the first contender is as each of the others.
pub fn race_with_ours(title: &str, mut contenders: Vec<Contender<'_>>) -> Vec<(String, f64)> {
    let rates = take_turns(ROUNDS, &mut contenders);
    println!("\n{title:<44} {:>10} {:>12}", "M/s", "ours / this");
    let row = |(contender, own): (Contender<'_>, &Vec<f64>)| {
        let ratio = median_ratio(&rates[0], own);
        println!("  {:<42} {:>10.3} {ratio:>12.2}", contender.name, median(own.clone()) / 1e6);
        (contender.name, ratio)
    };
    contenders.into_iter().zip(&rates).map(row).collect()
}
