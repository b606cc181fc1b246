use crate::rough;
use montecarlo::{Confidence, Error, Estimate, Mean, Record, Simulation, Status, Stream, Tally, Weakness};
use rand::RngExt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[test]
fn a_precision_stops_at_one_trial_and_wastes_little() {
    for target in [0.02, 0.007, 0.003, 0.001] {
        let calls = AtomicU64::new(0);
        let coin = |rng: &mut Stream| calls.fetch_add(1, Relaxed) < u64::MAX && rng.random();
        let run = |threads| Simulation::from_fn(coin).seed(1).precision(target).threads(threads).run().unwrap();
        let (one, many) = (run(1), run(7));
        assert_eq!((one.status(), one.tally()), (Status::Converged, many.tally()));
        assert!(one.tally().estimate(one.confidence()).half_width().unwrap() <= target);
        assert_eq!(calls.into_inner(), 2 * one.trials());
        assert!((one.trials() as f64) < 1.13 * (1.96 * 0.5 / target).powi(2));
    }
}

#[test]
fn a_cap_or_an_event_never_seen_leaves_a_run_unconverged() {
    let capped = rough(1).precision(1e-3).trials(10_001).run().unwrap();
    assert_eq!((capped.status(), capped.trials()), (Status::Unconverged, 10_001));
    let never = Simulation::from_fn(|_| false).trials(100_000);
    assert_eq!(never.relative_precision(100.0).run().unwrap().status(), Status::Unconverged);
    let zero = Simulation::from_fn(|_| 0.0).trials(100_000);
    assert_eq!(zero.relative_precision(0.5).run().unwrap().status(), Status::Unconverged);
    assert_eq!(Simulation::from_fn(|_| false).precision(1e-4).run().unwrap().status(), Status::Converged);
}

#[test]
fn outcomes_that_are_all_equal_so_far_are_not_taken_as_exact() {
    let rare =
        Simulation::from_fn(|rng| if rng.random_bool(1e-5) { 1.0 } else { 0.0 }).seed(1).precision(3e-6).run().unwrap();
    assert!(rare.tally().estimate(rare.confidence()).unwrap().covers(1e-5));
    let constant = Simulation::from_fn(|_| 5).relative_precision(1e-4).run().unwrap();
    assert_eq!((constant.status(), constant.trials()), (Status::Converged, 20_480));
}

/// The mean of the trials that have an outcome, with no estimate before the first of them.
#[derive(Clone, Default)]
struct Group(Mean);

impl Record<Option<f64>> for Group {
    fn record(&mut self, outcome: Option<f64>) {
        outcome.into_iter().for_each(|value| self.0.record(value));
    }
}

impl Tally for Group {
    fn merge(&mut self, later: &Self) {
        self.0.merge(&later.0);
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        if self.0.count() == 0 { Ok(Vec::new()) } else { self.0.estimates(confidence) }
    }
}

#[test]
fn a_rare_group_is_waited_for_and_judged_by_its_own_count() {
    for seed in 0..30 {
        let trial = |rng: &mut Stream| rng.random_bool(0.001).then(|| f64::from(rng.random_range(0..2)));
        let run = Simulation::with_tally(Group::default(), trial).seed(seed).precision(0.1).run().unwrap();
        assert!(run.status() == Status::Converged && run.tally().0.count() > 50);
    }
}

#[test]
fn a_relative_precision_holds_for_each_part() {
    let run = Simulation::from_fn(|rng| (rng.random_bool(0.5), rng.random_bool(0.01))).seed(1).relative_precision(0.1);
    let run = run.run().unwrap();
    let rare = run.tally().1.estimate(run.confidence());
    assert!((0.09..=0.1).contains(&(rare.half_width().unwrap() / rare.value())));
}

#[test]
fn a_nan_ends_a_run_to_a_precision() {
    let simulation = Simulation::from_fn(|rng| (rng.random::<f64>() - 0.01).ln()).seed(1).precision(1e-9);
    assert!(matches!(simulation.run(), Err(Error::NonFinite { count: 1.., .. })));
}

#[test]
fn a_cancelled_run_equals_a_plain_run_of_its_length_and_resumes() {
    let (cancel, calls) = (AtomicBool::new(false), AtomicU64::new(0));
    let trial = |rng: &mut Stream| {
        if calls.fetch_add(1, Relaxed) == 100_000 {
            cancel.store(true, Relaxed);
        }
        rng.random::<f64>()
    };
    let simulation = || Simulation::from_fn(trial).seed(1).threads(4);
    let stopped = simulation().trials(300_000).cancel_on(&cancel).run().unwrap();
    assert_eq!(stopped.status(), Status::Interrupted);
    // On a busy machine, the thread with the first chunk may not have begun it, and then nothing is counted.
    let plain = (stopped.trials() > 0).then(|| simulation().trials(stopped.trials()).run().unwrap().tally().clone());
    assert_eq!(stopped.tally(), &plain.unwrap_or_default());
    assert_eq!(
        simulation().resume(stopped).run().unwrap().tally(),
        simulation().trials(300_000).run().unwrap().tally()
    );
}

#[test]
fn no_time_gives_no_trials() {
    let run = rough(1).time_limit(Duration::ZERO).run().unwrap();
    assert_eq!((run.status(), run.trials(), run.tally().mean()), (Status::TimeLimit, 0, None));
}

#[test]
fn progress_forecasts_the_end_and_can_cancel() {
    let (cancel, mut reports) = (AtomicBool::new(false), Vec::new());
    let simulation = Simulation::from_fn(|rng| rng.random::<bool>()).seed(1).precision(1e-6).cancel_on(&cancel);
    let run = simulation
        .on_progress(|progress| {
            reports.push((progress.trials(), progress.expected_trials()));
            cancel.store(progress.trials() > 100_000, Relaxed);
        })
        .run()
        .unwrap();
    assert!(reports.is_sorted_by_key(|report| report.0));
    assert!(matches!(reports[reports.len() - 2].1, Some(950_000_000_000..1_100_000_000_000)));
    assert_eq!(reports.last(), Some(&(run.trials(), Some(run.trials()))));
}

#[test]
fn a_finer_precision_or_a_higher_cap_equals_the_direct_run() {
    let direct = rough(1).precision(700.0).run().unwrap();
    let coarse = rough(1).precision(3_000.0).run().unwrap();
    assert_eq!(rough(1).resume(coarse.clone()).precision(700.0).run().unwrap().tally(), direct.tally());
    let capped = rough(1).precision(700.0).trials(5_001).run().unwrap();
    assert_eq!(rough(1).resume(capped).trials(1 << 40).run().unwrap().tally(), direct.tally());
    assert!(matches!(rough(1).resume(coarse).precision(4_000.0).run(), Err(Error::InvalidOption { .. })));
}

#[test]
fn a_minimum_count_waits_for_a_jackpot() {
    let prize = |rng: &mut Stream| if rng.random::<f64>() < 1e-5 { 1e8 } else { 1_000.0 };
    let jackpot = || Simulation::from_fn(prize).seed(1).relative_precision(0.1);
    let hasty = jackpot().run().unwrap();
    let estimate = hasty.tally().estimate(hasty.confidence()).unwrap();
    assert_eq!((hasty.trials(), estimate.value(), estimate.weakness()), (1_024, 1e3, Some(Weakness::EqualOutcomes)));

    let patient = jackpot().min_trials(5_000_000).run().unwrap();
    let estimate = patient.tally().estimate(patient.confidence()).unwrap();
    assert!(patient.status() == Status::Converged && estimate.covers(1_999.99) && estimate.weakness().is_none());
    assert_eq!(jackpot().resume(hasty).min_trials(5_000_000).run().unwrap().tally(), patient.tally());
}

#[test]
fn a_minimum_count_ends_at_the_next_check_and_stays_with_the_run() {
    let easy = || rough(1).precision(1e9);
    let trials = [0, 1_024, 1_025, 65_536, 100_000].map(|fewest| easy().min_trials(fewest).run().unwrap().trials());
    assert_eq!(trials, [1_024, 1_024, 1_152, 65_536, 106_496]);
    assert_eq!(easy().min_trials(5_001).trials(5_001).run().unwrap().status(), Status::Converged);
    assert_eq!(rough(1).min_trials(5_001).trials(9).run().unwrap().status(), Status::Complete);

    let unstarted = easy().min_trials(65_536).time_limit(Duration::ZERO).run().unwrap();
    let resumed = || rough(1).resume(unstarted.clone());
    assert_eq!(resumed().precision(1e8).run().unwrap().trials(), 65_536);
    assert_eq!(resumed().trials(5_000).run().unwrap().status(), Status::Unconverged);
    for refused in [resumed().min_trials(9_999).run(), easy().min_trials(5_001).trials(5_000).run()] {
        assert!(matches!(refused, Err(Error::InvalidOption { option: "min_trials", .. })));
    }
}
