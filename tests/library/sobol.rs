use montecarlo::{Error, Estimate, Mean, Model, Replicates, Run, RunFile, Simulation, SobolPoint, Status, Tally};
use rand::RngExt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub fn growth(point: &mut SobolPoint) -> f64 {
    (point.uniform() + point.uniform() + point.uniform()).exp()
}

pub fn smooth(seed: u64) -> Simulation<'static, impl Model<Tally = Replicates<Mean>>> {
    Simulation::from_sobol(growth).seed(seed)
}

fn estimate(run: &Run<impl Tally>) -> Estimate {
    run.tally().estimates(run.confidence()).unwrap()[0]
}

#[test]
fn draws_past_the_last_dimension_and_rejection_stay_unbiased() {
    let run = Simulation::from_sobol(|point| {
        let skipped: f64 = (0..1_023).map(|_| point.uniform()).sum();
        [
            skipped,
            point.uniform() * point.uniform() * point.uniform(),
            point.sample(rand_distr::Exp1),
            point.normal().powi(2),
        ]
    });
    let run = run.seed(1).trials(4_096).run().unwrap();
    for (estimate, exact) in run.tally().estimates(run.confidence()).unwrap().iter().zip([511.5, 0.125, 1.0, 1.0]) {
        assert!((estimate.value() - exact).abs() < 2.0 * estimate.half_width().unwrap(), "{estimate}");
    }
}

#[test]
fn counts_are_powers_of_two() {
    assert_eq!([1, 1_000, 1_024].map(|count| smooth(1).trials(count).run().unwrap().trials()), [32, 1_024, 1_024]);
    let run = smooth(1).precision(1e-4).run().unwrap();
    assert!(run.status() == Status::Converged && run.trials().is_power_of_two());
    assert!(estimate(&smooth(1).trials(run.trials() / 2).run().unwrap()).half_width() > Some(1e-4));
    assert!(estimate(&run).sobol_gain() > Some(1_000.0));
    assert!(matches!(smooth(1).trials((1 << 49) + 1).run(), Err(Error::InvalidOption { .. })));
}

#[test]
fn a_precision_waits_for_rare_outcomes_unless_told_not_to() {
    let loose = || smooth(1).precision(0.1);
    let runs = [loose(), loose().min_trials(0), loose().trials(4_096)].map(|simulation| simulation.run().unwrap());
    assert_eq!(runs.each_ref().map(Run::trials), [65_536, 1_024, 4_096]);
    assert!(runs.iter().all(|run| run.status() == Status::Converged));
}

#[test]
fn threads_shards_and_extensions_give_one_answer() {
    let whole = smooth(2).trials(65_536).threads(1).run().unwrap();
    assert_eq!(smooth(2).trials(60_000).threads(5).run().unwrap().tally(), whole.tally());
    let shards = (0..7).map(|index| smooth(2).trials(60_000).shard(index, 7).run().unwrap());
    assert_eq!(Run::merge(shards).unwrap().tally(), whole.tally());
    let short = smooth(2).trials(100).run().unwrap();
    assert_eq!(smooth(2).resume(short).trials(60_000).run().unwrap().tally(), whole.tally());
}

#[test]
fn a_stopped_run_reports_its_last_power_of_two_and_loses_no_work() {
    let folder = tempfile::tempdir().unwrap();
    let file = RunFile::new(folder.path().join("run.json"), "growth", 1);
    let (calls, stop) = (AtomicU64::new(0), AtomicBool::new(false));
    let counting = |point: &mut SobolPoint| {
        stop.store(calls.fetch_add(1, Relaxed) >= 30_000, Relaxed);
        growth(point)
    };
    let simulation = Simulation::from_sobol(counting).seed(3).trials(65_536).threads(1);
    let stopped = simulation.cancel_on(&stop).save_to(file.clone()).run().unwrap();
    let (loaded, plain) = (file.load().unwrap(), smooth(3).trials(16_384).run().unwrap());
    for run in [&stopped, &loaded] {
        assert_eq!((run.status(), run.trials(), run.tally()), (Status::Interrupted, 16_384, plain.tally()));
    }

    calls.store(0, Relaxed);
    let finished = Simulation::from_sobol(counting).resume(loaded).run().unwrap();
    assert_eq!(finished.tally(), smooth(3).trials(65_536).run().unwrap().tally());
    assert!(calls.load(Relaxed).abs_diff(65_536 - 30_000) <= 64, "{calls:?}");
}

#[test]
fn a_panic_names_its_trial() {
    let calls = AtomicU64::new(1);
    let failing = Simulation::from_sobol(|_| calls.fetch_add(1, Relaxed) != 5_003 || panic!("unlucky"));
    let outcome = failing.seed(1).trials(8_192).threads(1).run();
    assert!(matches!(outcome, Err(Error::Panicked { first_trial: 5_003, last_trial: 5_003, .. })), "{outcome:?}");
}
