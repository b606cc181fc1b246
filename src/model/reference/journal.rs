//! Notes what a trial or a top-level statement changes, so that all of it can be undone.

use super::heap::{Content, Emptied, Shared};
use std::cell::{Cell, RefCell};
use std::rc::Weak;

/// Noting an edit and undoing it take about as long as copying this many items.
const ITEMS_FOR_AN_EDIT: usize = 16;

thread_local! {
    static IN_TRIAL: Cell<bool> = const { Cell::new(false) };
    static KEEPS_JOURNAL: Cell<bool> = const { Cell::new(false) };
    static JOURNAL: RefCell<Journal> = RefCell::default();
}

#[derive(Default)]
struct Journal {
    /// Each ends the changes to a module-level value. If it is given true, it puts the value back as it was.
    undo: Vec<Box<dyn FnOnce(bool)>>,
    /// Only a value that was changed can hold itself, which counting references would never free.
    changed: Vec<Weak<dyn Emptied>>,
}

type Undo<T> = Box<dyn FnOnce(&mut T)>;

/// The way back to what a module-level value was.
pub enum History<T> {
    /// What takes back each edit, the earliest first.
    Edits(Vec<Undo<T>>),
    Original(T),
}

impl<T> History<T> {
    fn restore(self, content: &mut T) {
        match self {
            Self::Edits(edits) => edits.into_iter().rev().for_each(|undo| undo(content)),
            Self::Original(original) => *content = original,
        }
    }
}

/// Takes a value's history out of it, or starts one.
fn take_history<T: Content>(shared: &Shared<T>) -> Box<History<T>> {
    shared.object().history.take().unwrap_or_else(|| {
        let shared = shared.clone();
        let end = move |is_undone| {
            if let Some(history) = shared.object().history.take().filter(|_| is_undone) {
                shared.recounted(|content| history.restore(content));
            }
            shared.object().is_in_journal.set(false);
        };
        JOURNAL.with_borrow_mut(|journal| journal.undo.push(Box::new(end)));
        Box::new(History::Edits(Vec::new()))
    })
}

/// Comes before a small change of a module-level value.
#[inline(never)]
pub fn note_edit<T: Content>(shared: &Shared<T>, undo: Undo<T>) {
    if is_in_trial() {
        let mut history = take_history(shared);
        if let History::Edits(edits) = &mut *history
            && (edits.len() + 1) * ITEMS_FOR_AN_EDIT < shared.get().items()
        {
            edits.push(undo);
            return shared.object().history.set(Some(history));
        }
        shared.object().history.set(Some(history));
    }
    note_change(shared);
}

/// Comes before any other change.
#[inline(never)]
pub fn note_change<T: Content>(shared: &Shared<T>) {
    if !KEEPS_JOURNAL.get() {
        return;
    }
    shared.object().is_in_journal.set(true);
    if shared.outlives_trials() {
        let mut history = take_history(shared);
        let mut original = shared.get().clone();
        std::mem::replace(&mut *history, History::Edits(Vec::new())).restore(&mut original);
        *history = History::Original(original);
        shared.object().history.set(Some(history));
        if is_in_trial() {
            return;
        }
    }
    JOURNAL.with_borrow_mut(|journal| {
        if journal.changed.len() == journal.changed.capacity() {
            journal.changed.retain(|value| value.strong_count() > 0);
            journal.changed.reserve(journal.changed.len() + 64);
        }
        journal.changed.push(shared.watched());
    });
}

#[inline]
pub fn is_in_trial() -> bool {
    IN_TRIAL.get()
}

/// What `run` makes outlives trials.
pub fn outside_trials<T>(run: impl FnOnce() -> T) -> T {
    let was_in_trial = IN_TRIAL.replace(false);
    let result = run();
    IN_TRIAL.set(was_in_trial);
    result
}

pub fn begin_trial() {
    IN_TRIAL.set(true);
    KEEPS_JOURNAL.set(true);
}

pub fn end_trial() {
    IN_TRIAL.set(false);
    KEEPS_JOURNAL.set(false);
    JOURNAL.with_borrow_mut(|journal| {
        if journal.undo.is_empty() && journal.changed.is_empty() {
            return;
        }
        journal.undo.drain(..).for_each(|undo| undo(true));
        journal.changed.drain(..).filter_map(|value| value.upgrade()).for_each(|value| value.empty());
    });
}

/// Starts a top-level statement that may have to be undone.
pub fn begin_attempt() {
    KEEPS_JOURNAL.set(true);
}

/// Gives the values that it changed.
pub fn end_attempt(is_undone: bool) -> Vec<Weak<dyn Emptied>> {
    KEEPS_JOURNAL.set(false);
    JOURNAL.with_borrow_mut(|journal| {
        journal.undo.drain(..).for_each(|undo| undo(is_undone));
        journal.changed.drain(..).filter(|value| value.strong_count() > 0).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::reference::Value;

    #[test]
    fn a_trial_leaves_nothing_behind() {
        let lasting = Shared::new(vec![Value::Int(1)]);
        begin_trial();
        let cycle = Shared::new(Vec::new());
        cycle.change(|items| items.push(Value::List(cycle.clone())));
        lasting.change(|items| items.push(Value::List(cycle.clone())));
        let watched = cycle.watched();
        drop(cycle);
        end_trial();
        assert!(matches!(lasting.get()[..], [Value::Int(1)]));
        assert!(watched.upgrade().is_none());
    }
}
