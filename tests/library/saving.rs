use crate::rough;
use montecarlo::{Error, FileProblem, Histogram, Mean, Model, Proportion, Run, RunFile, Simulation, Status};
use rand::Rng;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

pub fn problem<T: std::fmt::Debug>(outcome: Result<T, Error>) -> FileProblem {
    match outcome {
        Err(Error::File { problem, .. }) => problem,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_file_from_another_model_version_or_settings_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name, version, rate: f64| RunFile::new(folder.path().join("run.json"), name, version).settings(&[rate]);
    let run = rough(1).trials(9_999).save_to(file("rough", 1, 2.0)).run().unwrap();
    assert_eq!(file("rough", 1, 2.0).load::<Mean>().unwrap().tally(), run.tally());
    for other in [file("smooth", 1, 2.0), file("rough", 2, 2.0), file("rough", 1, f64::INFINITY)] {
        assert!(matches!(problem(other.load::<Mean>()), FileProblem::OtherModel(_)));
    }
    assert!(matches!(problem(file("rough", 1, 2.0).load::<Proportion>()), FileProblem::OtherModel(_)));
    assert!(matches!(problem(file("rough", 1, 2.0).save(&run)), FileProblem::Exists));
}

#[test]
fn settings_match_whatever_the_order_of_a_map() {
    let folder = tempfile::tempdir().unwrap();
    let file = || {
        let weights: std::collections::HashMap<u32, f64> = (1..30).map(|face| (face, f64::from(face))).collect();
        RunFile::new(folder.path().join("run.json"), "rough", 1).settings(&weights)
    };
    rough(1).trials(9).save_to(file()).run().unwrap();
    assert_eq!(file().load::<Mean>().unwrap().trials(), 9);
}

#[test]
fn what_is_too_deep_to_read_back_is_not_saved() {
    let (folder, run) = (tempfile::tempdir().unwrap(), rough(1).trials(9).run().unwrap());
    let file = |depth| {
        let nested = (0..depth).fold(serde_json::Value::Null, |inner, _| serde_json::json!([inner]));
        RunFile::new(folder.path().join("run.json"), "rough", 1).settings(&nested)
    };
    assert!(matches!(problem(file(127).save(&run)), FileProblem::Unsavable(_)));
    file(126).save(&run).unwrap();
    assert_eq!(file(126).load::<Mean>().unwrap().trials(), 9);
}

#[test]
fn resuming_reuses_the_work_done() {
    let calls = AtomicU64::new(0);
    let simulation = || Simulation::from_fn(|_| calls.fetch_add(1, Relaxed) > 0);
    let run = simulation().resume(simulation().trials(100_000).run().unwrap()).trials(101_000).run().unwrap();
    assert!((run.trials()..101_256).contains(&calls.into_inner()));
}

#[test]
fn a_save_that_fails_later_keeps_the_file_and_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let (here, moved) = (folder.path().join("here"), folder.path().join("moved"));
    std::fs::create_dir(&here).unwrap();
    let (file, calls) = (RunFile::new(here.join("run.json"), "mover", 1).save_every(Duration::ZERO), AtomicU64::new(0));
    let trial = |_: &mut _| calls.fetch_add(1, Relaxed) == 5 && std::fs::rename(&here, &moved).is_ok();
    let run = Simulation::from_fn(trial).trials(9).threads(1).save_to(file).run().unwrap();
    assert!(run.save_error().is_some() && run.trials() == 9);
    assert_eq!(RunFile::new(moved.join("run.json"), "mover", 1).load::<Proportion>().unwrap().trials(), 5);
}

#[test]
fn a_merge_names_what_it_lacks_and_resuming_fills_the_gaps() {
    let shard = |index| rough(1).trials(99_999).shard(index, 6);
    let some = || [shard(4).run(), shard(0).run(), shard(5).time_limit(Duration::ZERO).run()].map(Result::unwrap);
    let error = Run::merge(some()).unwrap_err();
    assert_eq!(error.to_string(), "the run is incomplete; missing shards: 1-3; unfinished shard: 5");
    let partial = Run::merge_partial(some()).unwrap();
    assert_eq!(partial.status(), Status::Partial);
    assert_eq!(rough(1).resume(partial).run().unwrap().tally(), rough(1).trials(99_999).run().unwrap().tally());
    let repeated = Run::merge([shard(1).run().unwrap(), shard(0).run().unwrap(), shard(1).run().unwrap()]);
    assert!(matches!(repeated, Err(Error::Mismatch { first: 0, second: 2, .. })));
}

/// Uses every built-in tally, and only raw words, so that its results are frozen.
fn every_tally() -> Simulation<'static, impl Model<Tally = (Proportion, Mean, Histogram<i64>)>> {
    Simulation::from_fn(|rng| {
        let word = rng.next_u64();
        (word % 3 == 0, if word % 100 == 0 { f64::NAN } else { word as f64 / 7.0 }, (word % 4) as i64 * 9_999 - 5)
    })
}

#[test]
fn a_users_run_in_format_1_resumes() {
    let file = RunFile::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1-library.json"), "every tally", 1);
    let resumed = every_tally().resume(file.load().unwrap()).trials(9_000).run().unwrap();
    assert_eq!(resumed.tally(), every_tally().seed(7).trials(9_000).run().unwrap().tally());
}

#[test]
fn every_run_is_saved_in_the_current_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.json");
    rough(1).trials(2_000).save_to(RunFile::new(&path, "rough", 1)).run().unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap().parse::<serde_json::Value>().unwrap()["version"], 2);
}
