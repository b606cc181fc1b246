use crate::support::{Desk, MONTECARLO, Ran};

fn mpirun(desk: &Desk, ranks: u32, words: &str) -> Ran {
    let mut command = desk.program("mpirun", &format!("-np {ranks} --oversubscribe --bind-to none"));
    command.envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")]);
    command.arg(MONTECARLO).args(words.split_whitespace()).args(["--mpi", "--format", "json"]).output().unwrap().into()
}

#[test]
fn any_number_of_ranks_prints_the_result_of_one_process_once() {
    let desk = Desk::new();
    for batch in ["skeeball -n 50000001 --seed 1", "darts --precision 0.05 --seed 1", "darts -n 3 --seed 1"] {
        let expected = desk.json(batch);
        for ranks in 1..=3 {
            assert_eq!(mpirun(&desk, ranks, batch).json(), expected);
        }
    }
}

#[test]
fn the_ranks_agree_on_a_drawn_seed() {
    let desk = Desk::new();
    let ran = mpirun(&desk, 3, "darts -n 1M");
    assert_eq!(ran.err.matches("Seed: ").count(), 1);
    assert_eq!(desk.json(&format!("darts -n 1M --seed {}", ran.json()["seed"].as_str().unwrap())), ran.json());
}

#[test]
fn a_run_saved_on_some_ranks_resumes_on_others() {
    let desk = Desk::new();
    let ran = mpirun(&desk, 2, "skeeball --seed 1 --time-limit 20ms --save run.json");
    assert!(ran.err.contains("resume run.json --mpi"));
    let stopped = ran.json();
    assert_eq!(stopped["status"], "time-limit");
    let total = stopped["trials"].as_u64().unwrap() + 9_999_999;
    let resumed = mpirun(&desk, 3, &format!("resume run.json -n {total}"));
    assert_eq!(resumed.json(), desk.json(&format!("skeeball --seed 1 -n {total}")));
}

#[test]
fn trouble_is_told_once_and_leaves_no_rank_waiting() {
    let desk = Desk::new();
    let ran = mpirun(&desk, 3, "resume absent.json");
    assert_eq!((ran.code, ran.err.matches("absent.json").count()), (Some(1), 1));
    assert!(mpirun(&desk, 1, "darts -n 9 --threads 256").err.contains("--bind-to none"));
    let alone = Ran::from(desk.command("darts -n 9 --mpi").env("PMI_SIZE", "4").output().unwrap());
    assert!(alone.code == Some(1) && alone.err.contains("launcher"));
}
