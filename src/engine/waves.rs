//! Shares out chunks among MPI ranks, a wave at a time.
//!
//! A rank is dealt more than it should manage and hands back the rest, so none stands idle when
//! machines are unequal or their speed drifts.

use super::ChunkSizes;
use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

/// How long a wave takes. Saves and progress wait for the end of one.
pub(super) const WAVE: Duration = Duration::from_millis(100);
const SURPLUS: f64 = 1.5;

/// Ranges of chunks, ascending.
pub(super) type Stretches = VecDeque<Range<u64>>;

/// What to deal to a rank.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// Not chunks, which grow as the run goes on.
    trials: u64,
    threads: u64,
}

impl Pace {
    pub const UNKNOWN: Self = Self { trials: 1, threads: 1 };

    pub fn update(&mut self, trials: u64, seconds: f64, threads: u64) {
        if trials > 0 {
            // A short wave is timed too roughly to trust far.
            let growth = (SURPLUS * WAVE.as_secs_f64() / seconds).min(16.0);
            *self = Self { trials: ((trials as f64 * growth) as u64).max(1), threads };
        }
    }
}

/// A share for each rank, from the front of `undone`.
pub(super) fn deal(paces: &[Pace], sizes: ChunkSizes, undone: &mut Stretches) -> Vec<Stretches> {
    let capacity: u128 = paces.iter().map(|pace| u128::from(pace.trials)).sum();
    // The last wave is shared out in proportion.
    let wave = capacity.min(undone.iter().map(|chunks| sizes.trials_in(chunks.clone())).sum::<u64>().into());
    let chunks_each = undone.iter().map(|chunks| chunks.end - chunks.start).sum::<u64>().div_ceil(paces.len() as u64);
    let share = |pace: &Pace| {
        let mut trials = (u128::from(pace.trials) * wave).div_ceil(capacity) as u64;
        let mut idle_threads = pace.threads.min(chunks_each);
        let mut share = Stretches::new();
        while let Some(Range { start, end }) = undone.front().filter(|_| trials > 0 || idle_threads > 0).cloned() {
            let cut = sizes.chunk_of(sizes.start(start) + trials).max(start + idle_threads.max(1)).min(end);
            share.push_back(start..cut);
            if cut < end {
                undone[0].start = cut;
                break;
            }
            undone.pop_front();
            trials = trials.saturating_sub(sizes.trials_in(start..end));
            idle_threads = idle_threads.saturating_sub(end - start);
        }
        share
    };
    paces.iter().map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waves_deal_every_chunk_once_and_keep_to_each_ranks_pace() {
        let sizes = ChunkSizes::default();
        let paces = [1, 90_000, 300_000, 7].map(|trials| Pace { trials, threads: 2 });
        let mut undone = Stretches::from([5..9, 20..21, 30..4_000]);
        let mut dealt = Vec::new();
        while !undone.is_empty() {
            for (share, pace) in deal(&paces, sizes, &mut undone).into_iter().zip(paces) {
                let chunks: Vec<u64> = share.into_iter().flatten().collect();
                let trials: u64 = chunks.iter().map(|&chunk| sizes.trials_in(chunk..chunk + 1)).sum();
                assert!(chunks.len() <= 2 || trials <= pace.trials + sizes.longest);
                dealt.extend(chunks);
            }
        }
        assert!(dealt.into_iter().eq((5..9).chain([20]).chain(30..4_000)));
    }
}
