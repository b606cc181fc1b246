//! Gathers the nodes of one stretch of chunks as they finish, in any order.

use super::progress::Observer;
use super::{Forest, Node, Run, Snapshot, Status, lock};
use crate::stats::Tally;
use std::sync::{Mutex, PoisonError};

pub(super) struct Collector<'a, 'o, 'f, T> {
    /// The run up to this stretch. Its time is that from before this call of `run`.
    before: &'a Run<T>,
    start: u64,
    arrived: Mutex<Forest<T>>,
    observer: Mutex<&'a mut Observer<'o, 'f, T>>,
}

impl<'a, 'o, 'f, T: Tally> Collector<'a, 'o, 'f, T> {
    pub fn new(before: &'a Run<T>, start: u64, observer: &'a mut Observer<'o, 'f, T>) -> Self {
        let arrived = Mutex::new(Forest::new(before.plan.whole_chunks()));
        Self { before, start, arrived, observer: Mutex::new(observer) }
    }

    /// Whichever worker finds that a report or a save is due makes it, while the others go on.
    pub fn add(&self, node: Node<T>) {
        lock(&self.arrived).insert(node);
        if let Ok(mut observer) = self.observer.try_lock() {
            if observer.is_save_due() {
                self.save(&mut observer);
            }
            observer.report_if_due(|| self.trials());
        }
    }

    /// Nodes beyond a gap are dropped, so that a stopped run equals a plain run of its length.
    pub fn into_unbroken(self) -> Vec<Node<T>> {
        let arrived = self.arrived.into_inner().unwrap_or_else(PoisonError::into_inner);
        let count = arrived.unbroken_from(self.start).len();
        arrived.into_nodes().into_iter().take(count).collect()
    }

    fn trials(&self) -> u64 {
        let end = lock(&self.arrived).unbroken_from(self.start).last().map_or(self.start, Node::end);
        self.before.simulated_trials() + self.before.plan.trials_in(self.start..end)
    }

    fn save(&self, observer: &mut Observer<'_, '_, T>) {
        let mut parts = self.before.parts.clone();
        let arrived = lock(&self.arrived).unbroken_from(self.start).to_vec();
        parts.extend(arrived);
        let elapsed = self.before.elapsed.saturating_add(observer.started.elapsed());
        observer.save(Snapshot { nodes: parts.nodes(), status: Status::Partial, elapsed, ..self.before.snapshot() });
    }
}
