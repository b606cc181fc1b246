//! Gathers the nodes of one stretch of chunks as they finish, in any order.

use super::progress::Observer;
use super::{Forest, Node, Run, Status, lock};
use crate::stats::Tally;
use std::sync::Mutex;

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
            let elapsed = observer.started.elapsed();
            observer.tick(|| self.trials(), || self.snapshot(elapsed));
        }
    }

    /// Nodes beyond a gap are dropped, so that a stopped run equals a plain run of its length.
    pub fn unbroken(&self) -> Vec<Node<T>> {
        lock(&self.arrived).unbroken_from(self.start).to_vec()
    }

    fn trials(&self) -> u64 {
        let end = lock(&self.arrived).unbroken_from(self.start).last().map_or(self.start, Node::end);
        self.before.trials() + self.before.plan.trials_in(self.start..end)
    }

    fn snapshot(&self, elapsed: std::time::Duration) -> Run<T> {
        let Run { plan, mut parts, empty, elapsed: earlier, .. } = self.before.clone();
        parts.extend(self.unbroken());
        Run::new(plan, parts, empty, Status::Partial, earlier.saturating_add(elapsed))
    }
}
