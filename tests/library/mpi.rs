use crate::failing::{failing_from, failure};
use crate::rough;
use montecarlo::{Cluster, Error, Simulation};
use rand::RngExt;
use std::process::Command;

/// Starts itself again under mpirun, where MPI gets the main thread as the only test thread.
#[test]
fn a_panic_on_any_rank_reaches_rank_0_and_the_job_goes_on() {
    if std::env::var_os("OMPI_COMM_WORLD_SIZE").is_none() {
        let output = Command::new("mpirun")
            .args(["-np", "3", "--oversubscribe", "--bind-to", "none"])
            .envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")])
            .arg(std::env::current_exe().unwrap())
            .args(["--test-threads=1", "mpi::a_panic_on_any_rank"])
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && printed.matches("1 passed").count() == 3, "{printed}");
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
}
