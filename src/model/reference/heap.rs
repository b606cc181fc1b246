//! The values that variables share. It counts their items, and at the end of a trial undoes all that the trial did.

use std::any::Any;
use std::cell::{Cell, Ref, RefCell};
use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};

/// The most items that may be alive in a trial.
pub const MOST_ITEMS: usize = 10_000_000;
/// What a list, dict or string counts for when it is empty.
const OVERHEAD: usize = 3;
const DEEPEST_DROP: u32 = 32;

thread_local! {
    static ALIVE: Cell<usize> = const { Cell::new(0) };
    static IN_TRIAL: Cell<bool> = const { Cell::new(false) };
    static KEEPS_JOURNAL: Cell<bool> = const { Cell::new(false) };
    static DROP_DEPTH: Cell<u32> = const { Cell::new(0) };
    /// It has no destructor, so it is still there while an ending thread drops its values.
    static TO_DROP: ManuallyDrop<RefCell<Vec<Box<dyn Any>>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
    static JOURNAL: RefCell<Journal> = RefCell::default();
}

#[derive(Default)]
struct Journal {
    /// Each ends the changes to a module-level value. If it is given true, it puts the value back as it was.
    undo: Vec<Box<dyn FnOnce(bool)>>,
    /// Only a value that was changed can hold itself, which counting references would never free.
    changed: Vec<Weak<dyn Emptied>>,
}

/// The inside of a shared value.
pub trait Content: Clone + Default + 'static {
    /// How many items it counts for.
    fn items(&self) -> usize;
}

#[derive(Debug)]
pub struct Shared<T: Content> {
    content: RefCell<T>,
    counted: Cell<u32>,
    outlives_trials: bool,
    is_in_journal: Cell<bool>,
}

impl<T: Content> Shared<T> {
    pub fn new(content: T) -> Rc<Self> {
        let counted = content.items() + OVERHEAD;
        ALIVE.set(ALIVE.get() + counted);
        let (counted, outlives_trials) = (Cell::new(counted as u32), !IN_TRIAL.get());
        Rc::new(Self { content: RefCell::new(content), counted, outlives_trials, is_in_journal: Cell::new(false) })
    }

    /// No code of the model may run while this is held.
    #[inline]
    pub fn get(&self) -> Ref<'_, T> {
        self.content.borrow()
    }

    /// No code of the model may run inside `change`.
    #[inline]
    pub fn change<R>(self: &Rc<Self>, change: impl FnOnce(&mut T) -> R) -> R {
        if !self.is_in_journal.get() && KEEPS_JOURNAL.get() {
            self.enter_in_journal();
        }
        self.recounted(change)
    }

    /// The same for a new value, which nothing else holds yet.
    #[inline]
    pub fn recounted<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let mut content = self.content.borrow_mut();
        let result = change(&mut content);
        let counted = content.items() + OVERHEAD;
        ALIVE.set((ALIVE.get() + counted).saturating_sub(self.counted.replace(counted as u32) as usize));
        result
    }

    fn enter_in_journal(self: &Rc<Self>) {
        self.is_in_journal.set(true);
        JOURNAL.with_borrow_mut(|journal| {
            if self.outlives_trials {
                let (this, before) = (Rc::clone(self), self.get().clone());
                journal.undo.push(Box::new(move |is_undone| {
                    if is_undone {
                        this.recounted(|content| *content = before);
                    }
                    this.is_in_journal.set(false);
                }));
                if IN_TRIAL.get() {
                    return;
                }
            }
            if journal.changed.len() == journal.changed.capacity() {
                journal.changed.retain(|value| value.strong_count() > 0);
                journal.changed.reserve(journal.changed.len() + 64);
            }
            journal.changed.push(Rc::downgrade(self) as Weak<dyn Emptied>);
        });
    }
}

impl<T: Content> Drop for Shared<T> {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get().saturating_sub(self.counted.get() as usize));
        // Lists can be nested millions deep, so what lies far down waits for the outermost drop.
        let (content, depth) = (self.content.take(), DROP_DEPTH.get());
        if depth == DEEPEST_DROP {
            return TO_DROP.with(|waiting| waiting.borrow_mut().push(Box::new(content)));
        }
        DROP_DEPTH.set(depth + 1);
        drop(content);
        while depth == 0 && TO_DROP.with(|waiting| waiting.borrow_mut().pop()).is_some() {}
        DROP_DEPTH.set(depth);
    }
}

pub trait Emptied {
    fn empty(&self);
}

impl<T: Content> Emptied for Shared<T> {
    fn empty(&self) {
        drop(self.content.take());
    }
}

#[inline]
pub fn alive() -> usize {
    ALIVE.get()
}

/// Starts counting from this many items. Several models may have values on one thread.
pub fn count_from(items: usize) {
    ALIVE.set(items);
}

pub fn begin_trial() {
    IN_TRIAL.set(true);
    KEEPS_JOURNAL.set(true);
}

pub fn end_trial() {
    IN_TRIAL.set(false);
    KEEPS_JOURNAL.set(false);
    JOURNAL.with_borrow_mut(|journal| {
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
        cycle.change(|items| items.push(Value::List(Rc::clone(&cycle))));
        lasting.change(|items| items.push(Value::List(Rc::clone(&cycle))));
        let watched = Rc::downgrade(&cycle);
        drop(cycle);
        end_trial();
        assert!(matches!(lasting.get()[..], [Value::Int(1)]));
        assert!(watched.upgrade().is_none());
    }
}
