use crate::support::{MONTECARLO, Ran, TestDir};
use montecarlo::internal::Document;
use serde_json::Value;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXCPU};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// The finished work in run.json, if there is any.
pub fn saved_nodes(dir: &TestDir) -> Option<Value> {
    let text = std::fs::read_to_string(dir.path("run.json")).ok()?;
    Some(text.parse::<Value>().expect("the file is always whole")["nodes"].take()).filter(|nodes| nodes[0].is_object())
}

/// Waits until run.json differs from `before`, or the run has ended.
pub fn wait_for_save(dir: &TestDir, child: &mut Child, before: Option<Value>) {
    while saved_nodes(dir) == before && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// A command that heeds every signal, even if the tests run under `nohup` or in the background.
pub fn signallable(dir: &TestDir, words: &str) -> Command {
    let mut command = dir.program("env", if cfg!(target_os = "linux") { "--default-signal" } else { "" });
    command.arg(MONTECARLO).args(words.split_whitespace());
    command
}

/// Starts a run that saves to run.json, and waits until it has saved some more trials, or has ended.
fn start(dir: &TestDir, words: &str, stdout: Stdio) -> Child {
    let before = saved_nodes(dir);
    let mut child =
        signallable(dir, &format!("{words} --save-every 1ms --format json")).stdout(stdout).spawn().unwrap();
    wait_for_save(dir, &mut child, before);
    child
}

pub fn send(signal: &str, child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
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
    let more =
        [("HUP", SIGHUP), ("USR1", SIGUSR1), ("XCPU", SIGXCPU)].into_iter().filter(|_| cfg!(target_os = "linux"));
    for (name, signal) in [("INT", SIGINT), ("TERM", SIGTERM)].into_iter().chain(more) {
        let dir = TestDir::new();
        let child = start(&dir, "darts -n 1e15 --seed 1 --save run.json", Stdio::piped());
        send(name, &child);
        let ran = Ran::from(child.wait_with_output().unwrap());
        let json = ran.json();
        assert!(ran.code == Some(128 + signal) && json["status"] == "interrupted");
        assert_eq!(dir.json("report run.json"), json);
        assert_eq!(dir.json(&format!("darts -n {} --seed 1", json["trials"]))["outcomes"], json["outcomes"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_was_inherited_as_ignored_stays_ignored() {
    let dir = TestDir::new();
    let mut command = dir.program("env", "--ignore-signal=HUP,INT,USR1");
    command.arg(MONTECARLO).args("darts -n 1e15 --save run.json --save-every 1ms".split(' '));
    let mut child = command.spawn().unwrap();
    wait_for_save(&dir, &mut child, None);
    for name in ["HUP", "INT", "USR1"] {
        send(name, &child);
    }
    // A stopped run would save at most twice more.
    for _ in 0..5 {
        wait_for_save(&dir, &mut child, saved_nodes(&dir));
    }
    assert_eq!(child.try_wait().unwrap(), None);
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn an_interrupted_model_saves_its_trials_and_writes_their_samples() {
    let (dir, model) = (TestDir::new(), "eval sum([gauss(0,1)for(_)in(range(9999))]) --seed 1");
    let child = start(&dir, &format!("{model} -n 1e15 --save run.json --samples all.csv"), Stdio::piped());
    send("INT", &child);
    let ran = Ran::from(child.wait_with_output().unwrap());
    let json = ran.json();
    assert!(ran.code == Some(130) && json["status"] == "interrupted");
    assert_eq!(json["trials"], dir.read("all.csv").lines().count() - 1);
    assert_eq!(dir.json("report run.json"), json);
    assert_eq!(dir.json(&format!("{model} -n {}", json["trials"]))["outputs"], json["outputs"]);
}
