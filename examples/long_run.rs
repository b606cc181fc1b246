//! A model of your own that survives a kill and spreads over a cluster. Every way gives the same bits.
//!
//! ```text
//! long_run                      try saving, resuming and shards, and check them
//! long_run save FILE            run, or carry on if the file is there
//! long_run shard I N FILE       the same for part I of N
//! long_run merge FILE...        join the parts
//! mpirun -np 4 long_run mpi     needs --features mpi
//! ```

use montecarlo::{Error, Mean, Model, Run, RunFile, Simulation};
use rand::RngExt;
use std::path::Path;
use std::time::Duration;

const DIMENSIONS: u32 = 3;

/// The squared distance between two random points in a cube. Its mean is a sixth for each dimension.
fn simulation() -> Simulation<'static, impl Model<Tally = Mean>> {
    Simulation::from_fn(|rng| (0..DIMENSIONS).map(|_| (rng.random::<f64>() - rng.random::<f64>()).powi(2)).sum::<f64>())
        .seed(1)
        .trials(50_000_000)
}

/// The name, version and settings keep other models' files out.
fn file(path: &Path) -> RunFile {
    RunFile::new(path, "cube distance", 1).settings(&DIMENSIONS).save_every(Duration::from_secs(1))
}

/// Safe to kill, and to start again.
fn run_or_resume(simulation: Simulation<'_, impl Model<Tally = Mean>>, path: &Path) -> Result<Run<Mean>, Error> {
    if path.exists() {
        simulation.resume(file(path).load()?).save_to(file(path).overwrite(true)).run()
    } else {
        simulation.save_to(file(path)).run()
    }
}

fn merge(paths: &[impl AsRef<Path>]) -> Result<Run<Mean>, Error> {
    Run::merge(paths.iter().map(|path| file(path.as_ref()).load()).collect::<Result<Vec<_>, _>>()?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let run = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => try_every_way()?,
        ["save", path] => run_or_resume(simulation(), path.as_ref())?,
        ["shard", index, count, path] => {
            run_or_resume(simulation().shard(index.parse()?, count.parse()?), path.as_ref())?
        }
        ["merge", ref paths @ ..] => merge(paths)?,
        #[cfg(feature = "mpi")]
        ["mpi"] => match simulation().run_on(&montecarlo::Cluster::join()?)? {
            Some(run) => run,
            None => return Ok(()), // only rank 0 gets the result
        },
        _ => return Err("see the top of long_run.rs for the commands".into()),
    };
    println!("{:.17} ({}, {} trials)", run.tally().estimate(run.confidence())?, run.status(), run.trials());
    // A save that fails does not cost the result, so it is not an error of `run`.
    run.save_error().map_or(Ok(()), |error| Err(format!("the file is behind this result: {error}").into()))
}

fn try_every_way() -> Result<Run<Mean>, Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let unbroken = simulation().run()?;
    assert!(unbroken.tally().estimate(unbroken.confidence())?.covers(f64::from(DIMENSIONS) / 6.0));

    let path = folder.path().join("run.json");
    run_or_resume(simulation().time_limit(Duration::from_millis(20)), &path)?;
    assert_eq!(run_or_resume(simulation(), &path)?.tally(), unbroken.tally());

    let paths = ["a.json", "b.json", "c.json"].map(|name| folder.path().join(name));
    for (index, path) in (0..).zip(&paths) {
        run_or_resume(simulation().shard(index, 3), path)?;
    }
    assert_eq!(merge(&paths)?.tally(), unbroken.tally());
    Ok(unbroken)
}
