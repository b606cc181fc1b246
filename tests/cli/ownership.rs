use crate::signals::wait_for_save;
use crate::support::{Ran, TestDir};

#[test]
fn a_second_process_is_refused_until_the_owner_is_killed() {
    let dir = TestDir::new();
    dir.text("darts -n 9 --seed 2 --save other.json");
    let mut owner = dir.command("darts -n 1e15 --seed 1 --threads 1 --save run.json --save-every 5ms").spawn().unwrap();
    wait_for_save(&dir, &mut owner, None);
    let intruders = [
        "darts -n 9 --save run.json",
        "skeeball --save ./run.json --force",
        "resume run.json --time-limit 1ms",
        "resume other.json --save run.json --force",
        "merge other.json --save run.json --force",
    ]
    .map(|words| dir.run(words));
    let readers = ["report run.json", "resume run.json --time-limit 1ms --save copy.json"].map(|words| dir.run(words));
    owner.kill().unwrap();
    owner.wait().unwrap();

    for ran in intruders {
        assert!(ran.code == Some(1) && ran.out.is_empty() && ran.err.contains("run.json: in use"), "{ran:?}");
    }
    assert_eq!(readers.map(|ran| ran.code), [Some(0); 2]);
    assert_eq!(dir.json("resume run.json --time-limit 1ms")["seed"], "1");
    assert!(!dir.path(".run.json.lock").exists());
}

#[test]
fn of_two_runs_that_race_for_a_new_file_one_is_saved_and_one_refused() {
    for _ in 0..10 {
        let dir = TestDir::new();
        let racers = [1, 2].map(|seed| dir.command(&format!("darts -n 1000 --seed {seed} --save r.json")).spawn());
        let codes = racers.map(|racer| Ran::from(racer.unwrap().wait_with_output().unwrap()).code.unwrap());
        let saved = dir.json("report r.json");
        assert_eq!(codes, if saved["seed"] == "1" { [0, 1] } else { [1, 0] });
        assert_eq!(saved["trials"], 1_000);
    }
}

/// A pipe as the run to read holds each command just after it has opened that.
#[test]
fn resume_and_merge_own_their_file_before_they_read() {
    for command in ["resume", "merge"] {
        let dir = TestDir::new();
        dir.text("darts -n 9 --seed 1 --save first.json");
        assert!(dir.program("mkfifo", "pipe").status().unwrap().success());
        let reader = dir.command(&format!("{command} pipe --save run.json")).spawn().unwrap();
        let pipe = std::fs::File::create(dir.path("pipe")).unwrap();
        dir.refuses("darts -n 9 --save run.json", 1, &["run.json: in use"]);
        dir.write("pipe", dir.read("first.json"));
        drop(pipe);
        assert!(reader.wait_with_output().unwrap().status.success());
    }
}
