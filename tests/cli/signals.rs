use crate::support::{Ran, TestDir};
use montecarlo::internal::Document;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Starts a run that saves to run.json, and waits until it has saved some more trials, or has ended.
fn start(dir: &TestDir, words: &str, stdout: Stdio) -> Child {
    let nodes = || {
        let text = std::fs::read_to_string(dir.path("run.json")).ok()?;
        Some(text.parse::<serde_json::Value>().expect("the file is always whole")["nodes"].take())
            .filter(|nodes| nodes[0].is_object())
    };
    let before = nodes();
    let mut child = dir.command(&format!("{words} --save-every 1ms --format json")).stdout(stdout).spawn().unwrap();
    while nodes() == before && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn killed_runs_resume_to_the_uninterrupted_result() {
    for batch in ["skeeball -n 100M --seed 1", "darts --precision 0.02 --seed 1", "darts -n 8M --seed 1 --shard 1/2"] {
        let dir = TestDir::new();
        for kill in 0..6 {
            let mut child = start(
                &dir,
                &if kill == 0 { format!("{batch} --save run.json") } else { "resume run.json".into() },
                Stdio::null(),
            );
            std::thread::sleep(Duration::from_micros(300 * kill));
            child.kill().unwrap();
            child.wait().unwrap();
            Document::read(&dir.path("run.json")).unwrap();
        }
        assert_eq!(dir.json("resume run.json"), dir.json(&format!("{batch} --save unbroken.json")));
    }
}

#[test]
fn a_signal_reports_and_saves_what_was_counted() {
    for (signal, code) in [("-INT", 130), ("-TERM", 143)] {
        let dir = TestDir::new();
        let child = start(&dir, "darts -n 1e15 --seed 1 --save run.json", Stdio::piped());
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        let json = ran.json();
        assert!(ran.code == Some(code) && json["status"] == "interrupted");
        assert_eq!(dir.json("report run.json"), json);
        assert_eq!(dir.json(&format!("darts -n {} --seed 1", json["trials"]))["outcomes"], json["outcomes"]);
    }
}
