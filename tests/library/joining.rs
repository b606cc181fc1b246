//! Models that take several chunks at once, or have their tallies checked along the way.

use montecarlo::{Chunk, Error, Model, Proportion, Simulation};
use std::sync::atomic::{AtomicU64, Ordering};

/// Every third trial is a hit.
#[derive(Default)]
struct Thirds {
    fails_at: Option<u64>,
    most_hits: Option<u64>,
    calls: AtomicU64,
}

impl Model for Thirds {
    type Tally = Proportion;

    fn empty_tally(&self) -> Proportion {
        Proportion::default()
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Proportion) {
        self.calls.fetch_add(1, Ordering::Relaxed);
        let (before, trials) = (chunk.first_trial() - 1, chunk.trials());
        assert_eq!(before % trials.next_power_of_two(), 0);
        let hits = (before + trials) / 3 - before / 3;
        *tally = Proportion::from_counts(hits, trials - hits);
        if let Some(trial) = self.fails_at.filter(|trial| (before + 1..=before + trials).contains(trial)) {
            chunk.fail(trial, "failed");
        }
    }

    fn joins_chunks(&self) -> bool {
        true
    }

    fn is_checked(&self) -> bool {
        true
    }

    fn check(&self, tally: &Proportion) -> Result<(), Error> {
        assert!(tally.count() <= 16_384 || self.most_hits.is_none());
        if self.most_hits.is_some_and(|most| tally.hits() > most) { Err(Error::NoEstimates) } else { Ok(()) }
    }
}

#[test]
fn joined_chunks_count_every_trial_once_in_far_fewer_calls() {
    for threads in [1, 3] {
        let model = Thirds::default();
        let run = Simulation::new(&model).seed(1).trials(3_000_001).threads(threads).run().unwrap();
        assert_eq!(run.tally(), &Proportion::from_counts(1_000_000, 2_000_001));
        assert!(model.calls.into_inner() < 1_000);
    }
}

#[test]
fn a_failure_inside_joined_chunks_names_its_trial() {
    for threads in [1, 3] {
        let model = Thirds { fails_at: Some(70_001), ..Thirds::default() };
        let error = Simulation::new(model).seed(1).trials(1_000_000).threads(threads).run().unwrap_err();
        assert!(matches!(error, Error::Panicked { first_trial: 70_001, .. }));
    }
}

#[test]
fn a_check_ends_the_run_at_the_next_pause_or_at_the_end() {
    for trials in [2_000, 1_000_000] {
        let model = Thirds { most_hits: Some(500), ..Thirds::default() };
        assert!(matches!(Simulation::new(model).seed(1).trials(trials).run(), Err(Error::NoEstimates)));
    }
}
