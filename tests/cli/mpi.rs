use crate::support::{MONTECARLO, Ran, TestDir};

fn mpirun(dir: &TestDir, ranks: u32, words: &str) -> Ran {
    let mut command = dir.program("mpirun", &format!("-np {ranks} --oversubscribe --bind-to none"));
    command.envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")]);
    command.arg(MONTECARLO).args(words.split_whitespace()).args(["--mpi", "--format", "json"]).output().unwrap().into()
}

#[test]
fn any_number_of_ranks_prints_the_result_of_one_process_once() {
    let dir = TestDir::new();
    for batch in ["skeeball -n 50000001 --seed 1", "darts --precision 0.05 --seed 1", "darts -n 3 --seed 1"] {
        let expected = dir.json(batch);
        for ranks in 1..=3 {
            assert_eq!(mpirun(&dir, ranks, batch).json(), expected);
        }
    }
}

#[test]
fn studies_give_the_result_of_one_process() {
    let dir = TestDir::new();
    for study in [
        "eval normal(m,1),str(random()<0.5) --sweep m=0..3 --quantiles 50",
        "eval random()*gauss(1,2) --sensitivity",
        "eval x=random();dict(x=x,sum=x+random(),path=[x]*randint(0,3)) --drivers sum",
        "skeeball --aim 24,30 --sweep spread=2,9",
        "eval normal(m,1),str(random()<0.5) --sweep m=0..1 --sampling sobol --quiet",
        "skeeball --sampling sobol --convergence --quiet",
    ] {
        let study = format!("{study} -n 300001 --seed 1");
        assert_eq!(mpirun(&dir, 3, &study).json(), dir.json(&study));
    }
}

#[test]
fn the_ranks_agree_on_a_drawn_seed() {
    let dir = TestDir::new();
    let ran = mpirun(&dir, 3, "darts -n 1M");
    assert_eq!(ran.err.matches("Seed: ").count(), 1);
    assert_eq!(dir.json(&format!("darts -n 1M --seed {}", ran.json()["seed"].as_str().unwrap())), ran.json());
}

#[test]
fn a_run_saved_on_some_ranks_resumes_on_others() {
    let dir = TestDir::new();
    let ran = mpirun(&dir, 2, "skeeball --seed 1 --time-limit 20ms --save run.json");
    assert!(ran.err.contains("resume run.json --mpi"));
    let stopped = ran.json();
    assert_eq!(stopped["status"], "time-limit");
    let total = stopped["trials"].as_u64().unwrap() + 9_999_999;
    let resumed = mpirun(&dir, 3, &format!("resume run.json -n {total}"));
    assert_eq!(resumed.json(), dir.json(&format!("skeeball --seed 1 -n {total}")));
}

#[test]
fn trouble_is_told_once_and_leaves_no_rank_waiting() {
    let dir = TestDir::new();
    let ran = mpirun(&dir, 3, "resume absent.json");
    assert_eq!((ran.code, ran.err.matches("absent.json").count()), (Some(1), 1));
    assert!(mpirun(&dir, 1, "darts -n 9 --threads 256").err.contains("--bind-to none"));
    let alone = Ran::from(dir.command("darts -n 9 --mpi").env("PMI_SIZE", "4").output().unwrap());
    assert!(alone.code == Some(1) && alone.err.contains("launcher"));
}

#[test]
fn ranks_share_a_model_its_convergence_and_its_first_failure() {
    let dir = TestDir::with_examples(&["cost"]);
    for batch in
        ["run cost.py -n 70001 --convergence", "run cost.py --precision total=0.5", "skeeball -n 9M --convergence"]
    {
        let batch = format!("{batch} --seed 1");
        assert_eq!(mpirun(&dir, 3, &batch).json(), dir.json(&batch));
    }
    let failing = "eval 1/randint(0,20000) --seed 1";
    let (alone, together) = (dir.run(failing), mpirun(&dir, 3, &format!("{failing} --threads 1")));
    assert!(alone.err.contains("--trial") && together.err.contains(&alone.err), "{together:?}");
}
