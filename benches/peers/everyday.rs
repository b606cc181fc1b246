//! The files of benches/models/everyday, which use classes, the standard library and NumPy. All times are CPU times.

use crate::models::{first_output, path, race_with_ours};
use crate::peer::{Answer, checked, python};
use crate::support::{Contender, is_wanted};
use montecarlo::internal::Level;
use serde_json::Value;
use std::time::UNIX_EPOCH;

/// Each file, the key or the label whose mean is checked, and that mean. Blackjack's, percolation's and the skirmish's
/// are from long runs, and the rest are exact.
const MODELS: [(&str, Option<&str>, Answer); 6] = [
    ("blackjack", None, Answer { mean: -0.0524, sd: 0.96 }),
    ("poker_hand", Some("pair"), Answer { mean: 1_098_240.0 / 2_598_960.0, sd: 0.5 }),
    ("percolation_queue", None, Answer { mean: 0.5287, sd: 0.5 }),
    ("skirmish", Some("win"), Answer { mean: 0.7411, sd: 0.5 }),
    ("insurance", Some("gross"), Answer { mean: 3_392_315.0, sd: 1.5e6 }),
    ("portfolio", Some("loss"), Answer { mean: 0.0, sd: 1e4 }),
];
const REWRITTEN: [&str; 2] = ["insurance", "portfolio"];

pub fn compare(level: Level) {
    for (model, name, answer) in MODELS {
        let (title, file) = (format!("everyday: {model} on {}", level.name()), format!("everyday/{model}"));
        if !is_wanted(&title) {
            continue;
        }
        let path = path(&file);
        let arguments: Vec<&str> = [path.as_str(), "cpython"].into_iter().chain(name).collect();
        let mut contenders = vec![ours(file, name, answer, level)];
        contenders.extend(python("peer_as_written.py", &arguments, level).start("CPython", answer));
        if REWRITTEN.contains(&model) {
            contenders.extend(python("peer_all_at_once.py", &[model], level).start("NumPy, all at once", answer));
        }
        race_with_ours(&title, contenders);
    }
}

fn ours(file: String, name: Option<&'static str>, answer: Answer, level: Level) -> Contender<'static> {
    let mut seed = 0;
    checked("montecarlo", answer, move |count| {
        seed += 1;
        let started = seconds_of_children();
        let output = first_output(&file, "vector", level, count, seed);
        [count as f64, seconds_of_children() - started, mean(&output, name).expect("the report has the mean")]
    })
}

fn mean(output: &Value, label: Option<&str>) -> Option<f64> {
    output["estimate"].as_f64().or_else(|| {
        let outcome = output["outcomes"].as_array()?.iter().find(|outcome| outcome["value"].as_str() == label)?;
        outcome["probability"].as_f64()
    })
}

/// The CPU time, user and system, of the child processes that have ended. Linux counts it in hundredths of a second.
/// Elsewhere the clock stands in for it, which cannot make montecarlo look faster.
fn seconds_of_children() -> f64 {
    let Ok(status) = std::fs::read_to_string("/proc/self/stat") else {
        return UNIX_EPOCH.elapsed().map_or(0.0, |elapsed| elapsed.as_secs_f64());
    };
    let (_, after_name) = status.rsplit_once(')').expect("the status names the program");
    let ticks = after_name.split_whitespace().skip(13).take(2);
    ticks.map(|field| field.parse::<f64>().expect("a time is a number")).sum::<f64>() / 100.0
}
