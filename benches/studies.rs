//! What a study costs beside plain runs, as whole processes on one thread: `cargo bench --bench studies`.

#[expect(dead_code, reason = "the other benchmarks print rates")]
mod support;

use std::process::{Command, Stdio};
use support::{Contender, is_wanted, median_ratio, take_turns};

const ROUNDS: usize = 7;

fn main() {
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).expect("the project is there");
    println!("{:<76} {:>8}", "time of the study, over that of the plain runs that it stands for", "ratio");
    for (batch, option, name, values) in [
        ("run examples/models/birthday.py -n 1e6", "--set people=", "people", [10, 20, 30, 40, 50]),
        ("run examples/models/dartboard.py -n 5e6", "--set spread=", "spread", [10, 20, 30, 40, 50]),
        ("eval random()*100<p -n 1e8", "--set p=", "p", [10, 20, 30, 40, 50]),
        ("skeeball --aim 24,30 -n 5e7", "--spread ", "spread", [1, 2, 4, 8, 16]),
        ("darts -n 1e7", "--start ", "start", [101, 201, 301, 401, 501]),
    ] {
        let sweep = format!("{batch} --sweep {name}={}", values.map(|value| value.to_string()).join(","));
        compare(&sweep, &values.map(|value| format!("{batch} {option}{value}")));
    }
    for (batch, inputs) in [
        ("run examples/models/cost.py -n 2e6", 4),
        ("run examples/models/dartboard.py -n 5e6", 2),
        ("run benches/models/pi.py -n 1e8", 2),
    ] {
        compare(&format!("{batch} --sensitivity"), &vec![batch.to_owned(); inputs + 2]);
    }
    for batch in
        ["run examples/models/cost.py -n 5e6", "run benches/models/pi.py -n 3e8", "skeeball -n 1e9", "darts -n 1e8"]
    {
        compare(&format!("{batch} --convergence"), &[batch.into()]);
    }
    let register = "run examples/models/register.py -n 2e6";
    compare(&format!("{register} --drivers total"), &[register.into()]);
    let retirement = "eval --with examples/models/retirement.py -n 4e6 trial()";
    compare(retirement, &[format!("{retirement}.ruin")]);
}

fn compare(study: &str, plain: &[String]) {
    if is_wanted(study) {
        let all = || plain.iter().for_each(|words| run(words));
        let rates =
            take_turns(ROUNDS, &mut [Contender::timed("plain", 1, all), Contender::timed("study", 1, || run(study))]);
        println!("{study:<76} {:>8.3}", median_ratio(&rates[0], &rates[1]));
    }
}

fn run(words: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_montecarlo"));
    command.args(words.split(' ')).args(["--seed", "1", "--threads", "1", "--quiet"]).stdout(Stdio::null());
    assert!(command.status().is_ok_and(|status| status.success()), "{words} failed");
}
