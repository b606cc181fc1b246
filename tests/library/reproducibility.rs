use crate::rough;
use montecarlo::{Chunk, ChunkSizes, Error, Model, Proportion, Record, Run, Simulation, Status, Stream, Tally};
use proptest::prelude::*;
use rand::{Rng, RngExt};
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::{Barrier, Mutex};

/// Every outcome, in order.
#[derive(Clone, Default)]
struct Log(Vec<u64>);

impl Tally for Log {
    fn merge(&mut self, later: &Self) {
        self.0.extend(&later.0);
    }
}

impl Record<u64> for Log {
    fn record(&mut self, word: u64) {
        self.0.push(word);
    }
}

/// Counts its trials without running them, and panics in the chunk of one trial.
struct Counter(u64);

impl Model for Counter {
    type Tally = Proportion;

    fn empty_tally(&self) -> Proportion {
        Proportion::default()
    }

    fn run_chunk(&self, chunk: &Chunk, tally: &mut Proportion) {
        assert!(!(chunk.first_trial()..chunk.first_trial() + chunk.trials()).contains(&self.0), "unlucky");
        *tally = Proportion::from_counts(chunk.trials(), 0);
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        ChunkSizes::new(64, 1 << 30)
    }
}

#[test]
fn floats_are_the_same_on_any_threads_and_any_pool() {
    let expected = rough(1).trials(300_001).threads(1).run().unwrap();
    for threads in [2, 3, 16] {
        assert_eq!(rough(1).trials(300_001).threads(threads).run().unwrap().tally(), expected.tally());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).thread_name(|_| "ours".into()).build().unwrap();
    assert_eq!(pool.install(|| rough(1).trials(300_001).in_current_pool().run()).unwrap().tally(), expected.tally());
    let in_ours = Simulation::from_fn(|_| std::thread::current().name() == Some("ours")).trials(999).in_current_pool();
    assert_eq!(pool.install(|| in_ours.run()).unwrap().tally().hits(), 999);
}

#[test]
fn no_trial_is_lost_at_a_chunks_edge_or_past_32_bits() {
    for trials in [1, 63, 64, 65, 32_767, 32_769, (1 << 32) - 1, (1 << 32) + 1, 1_000_000_000_001] {
        let run = Simulation::new(Counter(0)).trials(trials).run().unwrap();
        assert_eq!((run.trials(), run.tally().hits()), (trials, trials));
    }
}

#[test]
fn neighbouring_seeds_share_no_word() {
    let words = |seed| Simulation::with_tally(Log::default(), Stream::next_u64).seed(seed).trials(5_000).run().unwrap();
    let distinct: HashSet<u64> = (0..20).flat_map(|seed| words(seed).tally().0.clone()).collect();
    assert_eq!(distinct.len(), 100_000);
}

#[test]
fn a_replay_gives_the_trial_of_the_run() {
    let simulation =
        Simulation::with_tally(Log::default(), |rng| rng.next_u64() ^ rng.random_range(0..1 << 40)).seed(6);
    let simulation = simulation.trials(50_000);
    let run = simulation.run().unwrap();
    for trial in [1, 2, 512, 513, 514, 49_999, 50_000] {
        assert_eq!(simulation.replay(trial).unwrap(), run.tally().0[trial as usize - 1]);
    }
    assert!(matches!(simulation.replay(0), Err(Error::InvalidOption { option: "replay", .. })));
}

#[test]
fn a_thousand_slow_trials_reach_every_thread() {
    let (seen, all_here) = (Mutex::new(HashSet::new()), Barrier::new(8));
    let trial = |_: &mut Stream| {
        let is_new = seen.lock().unwrap().insert(std::thread::current().id());
        is_new && all_here.wait().is_leader()
    };
    assert_eq!(Simulation::from_fn(trial).trials(1_000).threads(8).run().unwrap().tally().hits(), 1);
}

#[test]
fn a_panic_names_the_same_trial_on_any_threads() {
    let is_unlucky = |rng: &mut Stream| rng.random_ratio(1, 30_000);
    let simulation = || Simulation::from_fn(|rng| if is_unlucky(rng) { panic!("unlucky {}", 13) } else { 1.0 }).seed(3);
    let first = (1..).find(|&trial| Simulation::from_fn(is_unlucky).seed(3).replay(trial).unwrap()).unwrap();
    for threads in [1, 8] {
        let error = simulation().trials(1_000_000).threads(threads).run().unwrap_err();
        let expected =
            format!("the model panicked in trial {first}: unlucky 13; to replay it, use seed 3 and trial {first}");
        assert_eq!(error.to_string(), expected);
    }
    let error = Simulation::new(Counter(100)).trials(1_000).run().unwrap_err();
    assert!(matches!(error, Error::Panicked { first_trial: 65, last_trial: 128, .. }));
}

#[test]
fn a_mean_of_a_trillion_keeps_its_spread() {
    let around = |centre: f64| {
        let trial = move |rng: &mut Stream| centre + rng.sample::<f64, _>(rand_distr::StandardNormal);
        Simulation::from_fn(trial).seed(1).trials(1_000_000).run().unwrap().tally().clone()
    };
    let (far, near) = (around(1e12), around(0.0));
    assert!((far.mean().unwrap() - 1e12 - near.mean().unwrap()).abs() < 2e-4);
    assert!((far.std_dev().unwrap() - near.std_dev().unwrap()).abs() < 1e-6);
}

#[test]
fn literals_need_no_type_and_arrays_get_a_tally_each() {
    let run = Simulation::from_fn(|rng| [rng.random_range(-3..=3), 7]).seed(1).trials(999).run().unwrap();
    assert_eq!(run.tally().each_ref().map(|part| part.min()), [Some(-3), Some(7)]);
}

#[test]
fn bad_options_are_typed_errors() {
    let option = |simulation: Simulation<_>| match simulation.run() {
        Err(Error::InvalidOption { option, .. }) => option,
        _ => "none",
    };
    assert_eq!([rough(1), rough(1).trials(0), rough(1).trials(u64::MAX)].map(option), ["trials"; 3]);
    assert_eq!([rough(1).precision(0.0), rough(1).relative_precision(f64::NAN)].map(option), ["precision"; 2]);
    assert_eq!([rough(1).trials(9).shard(2, 2), rough(1).trials(9).threads(257)].map(option), ["shard", "threads"]);
    let no_estimates = Simulation::with_tally(Log::default(), Stream::next_u64).precision(0.1).run();
    assert!(matches!(no_estimates, Err(Error::NoEstimates)));
    let beside_some = Simulation::with_tally((Log::default(), Proportion::default()), |rng| (rng.next_u64(), true));
    assert_eq!(beside_some.precision(0.1).run().unwrap().status(), Status::Converged);
}

#[test]
fn a_borrowed_or_boxed_model_is_the_same_model() {
    fn outcome(model: impl Model<Tally = Proportion>) -> (Proportion, ChunkSizes) {
        (Simulation::new(&model).seed(1).trials(999).run().unwrap().tally().clone(), model.chunk_sizes())
    }
    let boxed: Box<dyn Model<Tally = Proportion>> = Box::new(Counter(0));
    assert_eq!([outcome(&*boxed), outcome(boxed)], [outcome(Counter(0)), outcome(Counter(0))]);
}

#[test]
fn a_tally_may_use_rayon_to_merge() {
    #[derive(Clone)]
    struct Grid(Vec<u64>);
    impl Tally for Grid {
        fn merge(&mut self, later: &Self) {
            self.0.par_iter_mut().zip(&later.0).for_each(|(count, later)| *count += later);
        }
    }
    impl Record<usize> for Grid {
        fn record(&mut self, cell: usize) {
            self.0[cell] += 1;
        }
    }
    for seed in 0..40 {
        let simulation = Simulation::with_tally(Grid(vec![0; 1_000]), |rng| rng.random_range(0..1_000));
        assert_eq!(simulation.seed(seed).trials(40).threads(8).run().unwrap().tally().0.iter().sum::<u64>(), 40);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn shards_in_any_order_give_the_unsplit_run(
        trials in prop_oneof![1..20_u64, 1..100_000_u64],
        order in (1..40_u64).prop_flat_map(|count| Just((0..count).collect::<Vec<_>>()).prop_shuffle()),
    ) {
        let shard = |&index: &u64| rough(2).trials(trials).shard(index, order.len() as u64).run().unwrap();
        let (merged, whole) = (Run::merge(order.iter().map(shard)).unwrap(), rough(2).trials(trials).run().unwrap());
        prop_assert_eq!((merged.tally(), merged.status()), (whole.tally(), Status::Complete));
    }

    #[test]
    fn an_extended_run_equals_one_run(first in 1..50_000_u64, more in 0..50_000_u64) {
        let extended = rough(2).resume(rough(2).trials(first).run().unwrap()).trials(first + more).run().unwrap();
        let whole = rough(2).trials(first + more).run().unwrap();
        prop_assert_eq!(extended.tally(), whole.tally());
    }
}
