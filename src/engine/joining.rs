//! How many chunks a thread takes at once, for a model that [allows it](super::Model::joins_chunks).
//!
//! A slow model needs short chunks to use every core, and a fast one would waste its time on them.
//! So a thread takes a whole node of the merge tree, as large as it can finish in a short time.

use super::sizes::PER_DOUBLING;
use super::{ChunkSizes, lock};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// A node should take from this long to four times as long. Each one starts a tally afresh, which costs time.
const PACE: Duration = Duration::from_millis(50);
/// The same for a run that has just begun, since a stop loses the nodes that are under way.
const FIRST_PACE: Duration = Duration::from_millis(20);

pub(super) struct Joining {
    most_trials: AtomicU64,
    /// The threads for each CPU.
    crowding: u32,
    started: Instant,
    /// The least time that a node has taken.
    quickest: Mutex<Duration>,
}

impl Joining {
    pub fn new(crowding: u32) -> Self {
        Self { most_trials: AtomicU64::new(1), crowding, started: Instant::now(), quickest: Mutex::new(Duration::MAX) }
    }

    /// The number of chunks to take from the start of `left`, which `workers` threads share.
    /// It is a power of two that divides the start, and the chunks are equally long.
    pub fn chunks_to_take(&self, left: Range<u64>, sizes: ChunkSizes, workers: u64) -> u64 {
        let by_time = self.most_trials.load(Ordering::Relaxed) / sizes.trials_in(left.start..left.start + 1);
        let fair_share = left.end.saturating_sub(left.start) / workers;
        let most = by_time.min(fair_share).clamp(1, PER_DOUBLING);
        1 << most.ilog2().min(left.start.trailing_zeros())
    }

    /// Takes note of how long a node took.
    pub fn observe(&self, trials: u64, time: Duration) {
        let mut quickest = lock(&self.quickest);
        *quickest = time.min(*quickest);
        // A sweep of thousands of points takes long over even one trial, mostly to set each point up. Nodes must
        // then be far longer still, as they must when threads share a CPU. But a stop must not lose much of the run.
        let pace = FIRST_PACE.max((16 * *quickest).max(self.crowding * PACE).min(self.started.elapsed() / 8));
        if time < pace {
            self.most_trials.fetch_max(2 * trials, Ordering::Relaxed);
        } else if time > 4 * pace {
            self.most_trials.fetch_min(trials / 2, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_grow_while_they_are_quick_and_stay_aligned() {
        let joining = Joining::new(1);
        let sizes = ChunkSizes::default();
        let take = |left, workers| joining.chunks_to_take(left, sizes, workers);
        assert_eq!(take(0..1_000, 1), 1);
        joining.observe(1 << 20, Duration::ZERO);
        assert_eq!([take(0..1_000, 1), take(24..1_000, 1), take(512..612, 4), take(7..7, 2)], [256, 8, 16, 1]);
        joining.observe(64, Duration::from_secs(1));
        assert_eq!(take(512..1_000, 1), 16);
    }

    #[test]
    fn nodes_outgrow_a_costly_start_as_the_run_goes_on() {
        let mut joining = Joining::new(1);
        joining.started -= Duration::from_secs(8);
        (0..6).for_each(|doublings| joining.observe(1 << doublings, Duration::from_millis(300)));
        assert_eq!(joining.chunks_to_take(0..512, ChunkSizes::default(), 1), 64);
    }
}
