use crate::failing::{failing_from, failure};
use crate::rough;
use montecarlo::{Cluster, Error, Simulation};
use rand::RngExt;
use std::process::Command;

/// Starts one test again on three ranks, where MPI gets the main thread as the only test thread.
/// Gives whether the job succeeded and all that it printed, or `None` on those ranks.
fn under_mpirun(test: &str, case: &str) -> Option<(bool, String)> {
    if std::env::var_os("OMPI_COMM_WORLD_SIZE").is_some() {
        return None;
    }
    let output = Command::new("mpirun")
        .args(["-np", "3", "--oversubscribe", "--bind-to", "none", "--timeout", "120"])
        .envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"), ("CASE", case)])
        .arg(std::env::current_exe().unwrap())
        .args(["--test-threads=1", "--nocapture", test])
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(!printed.contains("time limit for job"), "{printed}");
    Some((output.status.success(), printed))
}

#[test]
fn a_rank_that_gives_up_before_a_run_ends_the_job_and_is_heard() -> Result<(), Box<dyn std::error::Error>> {
    let Ok(case) = std::env::var("CASE") else {
        for case in ["0 error", "2 error", "0 panic", "2 panic", "1 error after a run", "none"] {
            let (succeeded, printed) = under_mpirun("mpi::a_rank_that_gives_up", case).unwrap();
            assert_eq!((succeeded, printed.contains("no input file")), (case == "none", case != "none"), "{printed}");
        }
        return Ok(());
    };
    let cluster = Cluster::join()?;
    if case == "none" {
        return Ok(());
    }
    if case.contains("after") {
        rough(1).trials(9_999).run_on(&cluster)?;
    }
    if case.starts_with(&cluster.rank().to_string()) {
        assert!(case.contains("error"), "no input file");
        return Err("no input file".into());
    }
    assert!(rough(1).trials(9_999).run_on(&cluster).unwrap().is_none());
    Ok(())
}

#[test]
fn a_panic_on_any_rank_reaches_rank_0_and_the_job_goes_on() {
    if let Some((succeeded, printed)) = under_mpirun("mpi::a_panic_on_any_rank", "") {
        assert!(succeeded && printed.matches("1 passed").count() == 3, "{printed}");
        return;
    }
    let cluster = Cluster::join().unwrap();
    let rank = cluster.rank();

    let last_rank_fails = Simulation::from_fn(|_| if rank == 2 { panic!("rank 2") } else { true }).trials(1_000);
    let outcome = last_rank_fails.run_on(&cluster);
    assert_eq!(matches!(outcome, Err(Error::Panicked { message, .. }) if message == "rank 2"), rank == 0);

    let unlucky = Simulation::from_fn(|rng| 1 / rng.random_range(0..300_000)).seed(3).trials(10_000_000);
    let error = unlucky.run_on(&cluster).err().map(|error| error.to_string());
    assert_eq!(error, (rank == 0).then(|| unlucky.run().unwrap_err().to_string()));

    for lowest in [17, 70_005] {
        let outcome = failing_from(lowest).run_on(&cluster);
        assert_eq!((rank == 0).then(|| failure(outcome).1), (rank == 0).then_some(lowest));
    }

    let sound = rough(1).trials(999_999);
    let tally = sound.run_on(&cluster).unwrap().map(|run| run.tally().clone());
    assert_eq!(tally, (rank == 0).then(|| sound.run().unwrap().tally().clone()));

    let sobol = crate::sobol::smooth(1).precision(1e-5);
    let tally = sobol.run_on(&cluster).unwrap().map(|run| run.tally().clone());
    assert_eq!(tally, (rank == 0).then(|| sobol.run().unwrap().tally().clone()));
}
