//! Chooses the faster tier by measuring, which is safe because the tier never changes a result.
//!
//! The vector tier runs first. Now and then the reference races it, for a small share of the time. A small batch leaves
//! lanes empty, so each power of two has a choice of its own.

use super::{BATCH, Tier};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// No trial takes less on the reference, in seconds.
const QUICKEST_REFERENCE: f64 = 30e-9;
/// The fewest seconds on the vector tier before the first race, so that a quick run never has one.
const BEFORE_A_RACE: f64 = 2e-3;
/// The tier in use runs at least this many times as long as a try of the other takes.
const PATIENCE: f64 = 8.0;
/// Once the vector tier has been this many times as fast, nothing more is measured.
const CLEAR_LEAD: f64 = 4.0;

#[derive(Debug)]
pub struct TierChoice {
    /// Batches of at least this many trials go to the vector tier, with no lock and no clock.
    settled_from: AtomicUsize,
    /// The seconds on the vector tier before the first race.
    first_race: f64,
    /// By the logarithm of the batch's size. It is empty until it is needed, as a sweep has thousands of programs.
    records: Mutex<Vec<Record>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    /// What each tier has done since the last try.
    vector: Pace,
    reference: Pace,
    prefers_reference: bool,
    /// The seconds on the preferred tier after which the other is tried. They grow each time that it loses.
    next_try: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Pace {
    trials: f64,
    seconds: f64,
}

impl Pace {
    fn add(&mut self, trials: usize, time: Duration) {
        (self.trials, self.seconds) = (self.trials + trials as f64, self.seconds + time.as_secs_f64());
    }

    fn of_a_trial(self) -> f64 {
        self.seconds / self.trials
    }
}

impl TierChoice {
    /// A thread takes the time `set_up` to work out the module-level values, before it can use the reference.
    pub fn new(wanted: Tier, set_up: Duration) -> Self {
        let settled_from = AtomicUsize::new(if wanted == Tier::Auto { BATCH + 1 } else { 0 });
        Self { settled_from, first_race: BEFORE_A_RACE.max(PATIENCE * set_up.as_secs_f64()), records: Mutex::default() }
    }

    /// Whether a batch goes to the vector tier, and needs no timing.
    pub fn is_settled(&self, trials: usize) -> bool {
        trials >= self.settled_from.load(Ordering::Relaxed)
    }

    fn with_record<T>(&self, trials: usize, change: impl FnOnce(&mut Record) -> T) -> T {
        let (mut records, size) =
            (self.records.lock().unwrap_or_else(PoisonError::into_inner), trials.max(1).ilog2() as usize);
        let length = records.len().max(size + 1);
        records.resize(length, Record::default());
        change(&mut records[size])
    }

    pub fn takes_reference(&self, trials: usize) -> bool {
        self.with_record(trials, |record| record.prefers_reference && record.reference.seconds < record.next_try)
    }

    pub fn note_reference(&self, trials: usize, time: Duration) {
        self.with_record(trials, |record| record.reference.add(trials, time));
    }

    /// Gives the time for which the reference should race, if it should.
    pub fn note_vector(&self, trials: usize, time: Duration) -> Option<Duration> {
        self.with_record(trials, |record| {
            record.vector.add(trials, time);
            if record.vector.of_a_trial() < QUICKEST_REFERENCE {
                self.settled_from.fetch_min(trials, Ordering::Relaxed);
            } else if record.prefers_reference {
                record.decide();
            } else if record.vector.seconds > record.next_try.max(self.first_race) {
                // No other thread starts a race meanwhile.
                record.next_try = f64::INFINITY;
                return Some(Duration::from_secs_f64(record.vector.seconds / PATIENCE).min(time));
            }
            None
        })
    }

    /// The reference finished `played` trials of a batch.
    pub fn note_race(&self, trials: usize, played: usize, time: Duration) {
        self.with_record(trials, |record| {
            // The trial that it did not finish may have been nearly done.
            if time.as_secs_f64() / (played + 1) as f64 > CLEAR_LEAD * record.vector.of_a_trial() {
                self.settled_from.fetch_min(trials, Ordering::Relaxed);
            }
            (record.reference, record.next_try) = (Pace { trials: played as f64, seconds: time.as_secs_f64() }, 0.0);
            record.decide();
        });
    }
}

impl Record {
    fn decide(&mut self) {
        if self.reference.seconds > 0.0 {
            self.prefers_reference = self.reference.of_a_trial() < self.vector.of_a_trial();
            self.next_try = (PATIENCE * self.vector.seconds).max(2.0 * self.next_try);
        }
        (self.vector, self.reference) = Default::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of a run's time that is lost against always taking the faster tier. Each takes this many nanoseconds
    /// for a trial, but one batch of the vector tier is held up for a long time.
    fn loss(vector: u64, reference: u64, held_up: usize) -> f64 {
        let (choice, trials, batches, mut total) =
            (TierChoice::new(Tier::Auto, Duration::ZERO), 256, 20_000, Duration::ZERO);
        for batch in 0..batches {
            let time = |of_a_trial: u64| Duration::from_nanos(of_a_trial * trials as u64);
            if !choice.is_settled(trials) && choice.takes_reference(trials) {
                choice.note_reference(trials, time(reference));
                total += time(reference);
                continue;
            }
            total += time(vector);
            let measured = time(vector) + Duration::from_millis(if batch == held_up { 30 } else { 0 });
            if let Some(race) = (!choice.is_settled(trials)).then(|| choice.note_vector(trials, measured)).flatten() {
                let race = race.min(time(reference));
                choice.note_race(trials, (race.as_nanos() as u64 / reference) as usize, race);
                total += race;
            }
        }
        total.as_nanos() as f64 / (vector.min(reference) * (trials * batches) as u64) as f64 - 1.0
    }

    #[test]
    fn little_is_lost_whichever_tier_is_faster() {
        for (vector, reference) in [(5, 200), (900, 90_000), (20_000, 30_000), (30_000, 20_000), (5_000_000, 100_000)] {
            assert!(loss(vector, reference, usize::MAX) < 0.05, "{vector} and {reference}");
        }
    }

    #[test]
    fn one_misleading_time_is_soon_put_right() {
        assert!(loss(2_000, 20_000, 0) < 0.05);
    }

    #[test]
    fn only_auto_measures() {
        assert_eq!(
            [Tier::Auto, Tier::Vector].map(|wanted| TierChoice::new(wanted, Duration::ZERO).is_settled(1)),
            [false, true]
        );
    }
}
