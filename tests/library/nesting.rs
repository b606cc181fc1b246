use crate::rough;
use montecarlo::{Simulation, Status};
use rayon::prelude::*;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

thread_local! {
    static RUNS_ON_STACK: Cell<u32> = const { Cell::new(0) };
}

/// The most runs that were ever on one thread's stack, in a parallel loop over seeds.
fn deepest_nesting(in_current_pool: bool) -> u32 {
    let depth = |seed| {
        let depth = RUNS_ON_STACK.get() + 1;
        RUNS_ON_STACK.set(depth);
        let simulation = rough(seed).trials(600);
        let run = if in_current_pool { simulation.in_current_pool() } else { simulation.threads(2) }.run().unwrap();
        RUNS_ON_STACK.set(depth - 1);
        assert_eq!(run.tally(), rough(seed).trials(600).threads(1).run().unwrap().tally());
        depth
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    pool.install(|| (0..500_u64).into_par_iter().map(depth).max().unwrap())
}

#[test]
fn runs_in_a_parallel_loop_do_not_pile_up() {
    assert_eq!(deepest_nesting(false), 1);
    assert!(deepest_nesting(true) <= 2);
}

#[test]
fn a_callbacks_panic_reaches_a_caller_in_a_parallel_loop() {
    let (pool, never) = (rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap(), AtomicBool::new(false));
    let endless = || Simulation::from_fn(|_| true).threads(2).cancel_on(&never);
    let panic = pool.install(|| std::panic::catch_unwind(|| endless().on_progress(|_| panic!("mine")).run().is_ok()));
    assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"mine"));
    never.store(true, Relaxed);
    assert_eq!(pool.install(|| endless().run().unwrap().status()), Status::Interrupted);
}
