//! Each test starts itself again, so that the process's peak memory is its own.

use crate::saving::problem;
use montecarlo::{FileProblem, Mean, RunFile, Simulation, Stream};
use rand::Rng;
use std::process::Command;

/// Whether this is the process that runs only the named test. If not, it has run and passed.
fn is_alone(test: &str) -> bool {
    if std::env::var_os("MONTECARLO_TEST_ALONE").is_some() {
        return true;
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.arg(test).env("MONTECARLO_TEST_ALONE", "1").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains(" 1 passed; 0 failed"), "{printed}");
    false
}

fn peak_megabytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let kilobytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    kilobytes.parse::<u64>().unwrap() / 1_024
}

#[test]
fn a_large_foreign_or_damaged_file_is_refused_in_little_memory() {
    if !is_alone("memory::a_large_foreign") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (path, items) = (folder.path().join("large.json"), r#"{"a":[0]},"#.repeat(1_600_000));
    let refusal = |text: String| {
        std::fs::write(&path, text).unwrap();
        problem(RunFile::new(&path, "any", 1).load::<Mean>())
    };
    assert!(matches!(refusal(format!("[{items}0]")), FileProblem::Foreign(_)));
    assert!(matches!(refusal(format!(r#"{{"format":[{items}0]}}"#)), FileProblem::Foreign(_)));
    let ours = format!(r#"{{"format":"montecarlo-run","version":1,"streams":1,"nodes":[{items}0]}}"#);
    assert!(matches!(refusal(ours), FileProblem::Damaged(cause) if cause.contains("checksum")));
    assert!(peak_megabytes() < 200, "{}", peak_megabytes());
}

#[test]
fn a_histogram_too_large_to_save_is_refused_in_little_memory() {
    if !is_alone("memory::a_histogram_too_large") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let run = Simulation::from_fn(Stream::next_u64).seed(1).trials(1_000_000).threads(1).run().unwrap();
    let before = peak_megabytes();
    assert!(matches!(
        problem(RunFile::new(folder.path().join("run.json"), "words", 1).save(&run)),
        FileProblem::TooLarge
    ));
    assert!(peak_megabytes() < before + 10, "{before} and then {}", peak_megabytes());
}
