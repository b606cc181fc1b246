use montecarlo::{Chunk, ChunkSizes, Error, Model, Proportion, Simulation, Status};
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A model with chunks of 16 trials, which it counts after calling the closure.
pub struct Sixteens<F>(pub F);

impl<F: Fn(&Chunk) + Sync> Model for Sixteens<F> {
    type Tally = Proportion;

    fn empty_tally(&self) -> Proportion {
        Proportion::default()
    }

    fn run_chunk(&self, chunk: &Chunk, tally: &mut Proportion) {
        self.0(chunk);
        *tally = Proportion::from_counts(chunk.trials(), 0);
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        ChunkSizes::new(16, 16)
    }
}

/// Fails every third trial from `lowest` on, and reports them out of order.
pub fn failing_from(lowest: u64) -> Simulation<'static, impl Model<Tally = Proportion>> {
    let model = Sixteens(move |chunk: &Chunk| {
        let trials = chunk.first_trial()..chunk.first_trial() + chunk.trials();
        for trial in
            trials.clone().rev().chain(trials).filter(|trial| *trial >= lowest && (trial - lowest).is_multiple_of(3))
        {
            chunk.fail(trial, format!("bad {trial}"));
        }
    });
    Simulation::new(model).seed(1).trials(1_000_000)
}

pub fn failure<T: std::fmt::Debug>(outcome: Result<T, Error>) -> (u64, u64, String) {
    match outcome {
        Err(Error::Panicked { first_trial, last_trial, message, .. }) => (first_trial, last_trial, message),
        other => panic!("{other:?}"),
    }
}

fn wait_for_stop(chunk: &Chunk) {
    while !chunk.should_stop() {
        std::thread::yield_now();
    }
}

#[test]
fn the_lowest_failing_trial_ends_the_run_on_any_threads() {
    for (lowest, threads) in [(1, 1), (1, 8), (16, 3), (17, 3), (70_005, 1), (70_005, 8)] {
        let expected = (lowest, lowest, format!("bad {lowest}"));
        assert_eq!(failure(failing_from(lowest).threads(threads).run()), expected);
        assert_eq!(failure(failing_from(lowest).replay_chunk(lowest)), expected);
    }
    assert_eq!(failing_from(70_005).trials(70_004).run().unwrap().status(), Status::Complete);
}

#[test]
fn a_failure_or_a_panic_stops_later_chunks_but_not_earlier_ones() {
    for panics in [false, true] {
        let (all_begun, last_stopped) = (Barrier::new(3), AtomicBool::new(false));
        let model = Sixteens(|chunk: &Chunk| {
            all_begun.wait();
            match chunk.first_trial() {
                1 => {
                    while !last_stopped.load(Relaxed) {
                        std::thread::yield_now();
                    }
                    assert!(!chunk.should_stop());
                    chunk.fail(5, "earliest");
                }
                17 if panics => panic!("soonest"),
                17 => chunk.fail(20, "soonest"),
                _ => {
                    wait_for_stop(chunk);
                    last_stopped.store(true, Relaxed);
                }
            }
        });
        assert_eq!(failure(Simulation::new(model).trials(48).threads(3).run()), (5, 5, "earliest".into()));
    }
}

#[test]
fn a_failure_beyond_a_stopped_chunk_is_not_passed_off_as_the_lowest() {
    let cancel = AtomicBool::new(false);
    let model = Sixteens(|chunk: &Chunk| {
        if chunk.first_trial() == 1 {
            return wait_for_stop(chunk);
        }
        chunk.fail(20, "later");
        cancel.store(true, Relaxed);
    });
    let run = Simulation::new(model).trials(32).threads(2).cancel_on(&cancel).run().unwrap();
    assert_eq!((run.status(), run.trials()), (Status::Interrupted, 0));
}
