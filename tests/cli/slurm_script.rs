//! examples/slurm_array.sh, run with the variables that Slurm would set.

use crate::support::{MONTECARLO, Ran, TestDir};
use std::ops::RangeInclusive;

const BATCH: &str = "darts -n 99999 --seed 1";
const MERGE: &str = "merge shards/shard-0.json shards/shard-1.json shards/shard-2.json";

fn dir_with_script() -> TestDir {
    let dir = TestDir::new();
    dir.fetch("examples/slurm_array.sh", "array.sh");
    dir
}

/// Runs one task of `sbatch --array` with these task numbers. `variables` holds `NAME=VALUE` words.
fn run_task(dir: &TestDir, array: &[u32], step: usize, task: u32, variables: &str) -> Ran {
    let mut command = dir.program("bash", &format!("array.sh shards {BATCH} --format json"));
    // The tests may themselves be running under Slurm.
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("MONTECARLO", MONTECARLO);
    let (first, last) = (array[0], array[array.len() - 1]);
    let numbers = [("ID", task), ("MIN", first), ("MAX", last), ("COUNT", array.len() as u32), ("STEP", step as u32)];
    command.envs(numbers.map(|(name, number)| (format!("SLURM_ARRAY_TASK_{name}"), number.to_string())));
    command.envs(variables.split_whitespace().map(|word| word.split_once('=').unwrap()));
    command.output().unwrap().into()
}

#[track_caller]
fn run_array(dir: &TestDir, range: RangeInclusive<u32>, step: usize, variables: &str) {
    let array: Vec<u32> = range.step_by(step).collect();
    for &task in &array {
        let ran = run_task(dir, &array, step, task, variables);
        assert_eq!(ran.code, Some(0), "task {task} of {array:?}: {ran:?}");
    }
}

#[test]
fn any_range_of_tasks_makes_the_whole_run() {
    for (range, step) in [(0..=2, 1), (1..=3, 1), (1000..=1002, 1), (0..=6, 3), (5..=14, 4)] {
        let dir = dir_with_script();
        run_array(&dir, range, step, "");
        assert_eq!(dir.json(MERGE), dir.json(BATCH));
    }
}

#[test]
fn a_lost_shard_is_redone_by_its_own_number_or_its_tasks() {
    let dir = dir_with_script();
    run_array(&dir, 1..=3, 1, "");
    for (lost, tasks, step) in [(&[0][..], 0..=0, 1), (&[0], 3..=3, 1), (&[2], 2..=2, 1), (&[0, 2], 0..=2, 2)] {
        for shard in lost {
            std::fs::remove_file(dir.path(&format!("shards/shard-{shard}.json"))).unwrap();
        }
        run_array(&dir, tasks, step, "SHARDS=3");
        assert_eq!(dir.json(MERGE), dir.json(BATCH));
    }
}

#[test]
fn arrays_whose_tasks_could_share_a_shard_are_refused() {
    let dir = dir_with_script();
    for (variables, cause) in [("", "has gaps"), ("SHARDS=6", "do not fit"), ("SHARDS=0", "whole number")] {
        let ran = run_task(&dir, &[1, 2, 7], 1, 1, variables);
        assert!(ran.code == Some(1) && ran.err.contains(cause), "{ran:?}");
    }
    assert!(!dir.path("shards").exists());
}

#[test]
fn a_task_uses_the_cpus_that_it_was_given_up_to_the_limit() {
    let threads = |ran: Ran| {
        let json: serde_json::Value = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{ran:?}"));
        json["timing"]["threads"].as_u64().unwrap()
    };
    let by_default = threads(TestDir::new().run(&format!("{BATCH} --format json")));
    for (variables, expected) in [
        ("SLURM_CPUS_PER_TASK=3 SLURM_CPUS_ON_NODE=8", 3),
        ("SLURM_CPUS_ON_NODE=5", 5),
        ("SLURM_CPUS_PER_TASK=384", 256),
        ("SLURM_CPUS_ON_NODE=384", 256),
        ("", by_default),
    ] {
        assert_eq!(threads(run_task(&dir_with_script(), &[0], 1, 0, variables)), expected, "{variables}");
    }
}
