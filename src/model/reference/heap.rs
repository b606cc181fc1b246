//! The values that variables share. It counts their items, and uses their memory again.

use super::journal::{self, History};
use std::any::Any;
use std::cell::{Cell, Ref, RefCell};
use std::fmt;
use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};
use std::thread::LocalKey;

/// The most items that may be alive in a trial.
pub const MOST_ITEMS: usize = 10_000_000;
/// What a list, dict or string counts for when it is empty.
const OVERHEAD: usize = 3;
const DEEPEST_DROP: u32 = 32;
/// The most dropped values of each type that a thread keeps, to use their memory again.
const MOST_SPARES: usize = 512;

thread_local! {
    static ALIVE: Cell<usize> = const { Cell::new(0) };
    static DROP_DEPTH: Cell<u32> = const { Cell::new(0) };
    static HAS_TO_DROP: Cell<bool> = const { Cell::new(false) };
    /// It has no destructor, so it is still there while an ending thread drops its values.
    static TO_DROP: ManuallyDrop<RefCell<Vec<Box<dyn Any>>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// The inside of a shared value.
pub trait Content: Clone + Default + 'static {
    /// Something that is worked out from it, and can be kept until it changes.
    type Derived: Default;

    /// How many items it counts for.
    fn items(&self) -> usize;
    /// Makes it equal to the default. It may keep a small buffer.
    fn reset(&mut self);
    /// Does that, and says so, if it is quick to see that this drops no other shared value.
    fn reset_if_flat(&mut self) -> bool;
    fn spares() -> &'static LocalKey<Spares<Self>>;
}

pub type Spares<T> = RefCell<Vec<Rc<Object<T>>>>;

/// A counted reference to a list, a string or the like.
#[derive(Clone)]
pub struct Shared<T: Content>(Rc<Object<T>>);

#[derive(Default)]
pub struct Object<T: Content> {
    content: RefCell<T>,
    derived: Cell<Option<Rc<T::Derived>>>,
    counted: Cell<u32>,
    outlives_trials: Cell<bool>,
    /// Whether the journal has all that it needs, whatever else changes.
    pub(super) is_in_journal: Cell<bool>,
    pub(super) history: Cell<Option<Box<History<T>>>>,
}

impl<T: Content> Object<T> {
    #[inline(never)]
    fn allocated() -> Rc<Self> {
        Rc::default()
    }
}

impl<T: Content> Shared<T> {
    #[inline]
    pub fn new(content: T) -> Self {
        Self::filled(|own| *own = content)
    }

    /// Starts from an empty content, which often has room for a few items already.
    #[inline(always)]
    pub fn filled(fill: impl FnOnce(&mut T)) -> Self {
        let this = Self::empty();
        this.recounted(fill);
        this
    }

    #[inline(always)]
    pub fn empty() -> Self {
        let object = T::spares().try_with(|spares| spares.borrow_mut().pop()).ok().flatten();
        let object = object.unwrap_or_else(Object::allocated);
        object.outlives_trials.set(!journal::is_in_trial());
        object.is_in_journal.set(false);
        object.counted.set(OVERHEAD as u32);
        ALIVE.set(ALIVE.get() + OVERHEAD);
        Self(object)
    }

    /// No code of the model may run while this is held.
    #[inline(always)]
    pub fn get(&self) -> Ref<'_, T> {
        self.0.content.borrow()
    }

    #[inline]
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    /// How many references to it there are.
    #[inline]
    pub fn holders(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    /// Whether it was made outside trials.
    #[inline]
    pub fn outlives_trials(&self) -> bool {
        self.0.outlives_trials.get()
    }

    /// Makes any change. No code of the model may run inside `change`.
    #[inline]
    pub fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        if !self.0.is_in_journal.get() {
            journal::note_change(self);
        }
        self.recounted(change)
    }

    /// Makes a small change, which `undo` prepares to take back, so that a large table need not be copied first.
    /// `adds_holder` says whether it puts in a value that can hold others.
    #[inline(always)]
    pub fn edit<R, U: FnOnce(&mut T) + 'static>(
        &self,
        adds_holder: bool,
        undo: impl FnOnce(&T) -> U,
        edit: impl FnOnce(&mut T) -> R,
    ) -> R {
        if !self.0.is_in_journal.get() {
            if self.outlives_trials() {
                self.note_edit(undo);
            } else if adds_holder {
                journal::note_change(self);
            }
        }
        self.recounted(edit)
    }

    #[cold]
    #[inline(never)]
    fn note_edit<U: FnOnce(&mut T) + 'static>(&self, undo: impl FnOnce(&T) -> U) {
        let undo = Box::new(undo(&self.get()));
        journal::note_edit(self, undo);
    }

    /// Whether its edits are to be taken back one by one. Then its items must keep their places between them.
    pub fn has_edits_to_undo(&self) -> bool {
        self.outlives_trials() && journal::is_in_trial() && !self.0.is_in_journal.get()
    }

    /// Changes a new value, which nothing else holds yet.
    #[inline(always)]
    pub fn recounted<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        self.0.derived.set(None);
        let mut content = self.0.content.borrow_mut();
        let result = change(&mut content);
        let counted = content.items() + OVERHEAD;
        ALIVE.set((ALIVE.get() + counted).saturating_sub(self.0.counted.replace(counted as u32) as usize));
        result
    }

    /// What was kept with it, unless it has changed since.
    pub fn derived(&self) -> Option<Rc<T::Derived>> {
        let derived = self.0.derived.take();
        self.0.derived.set(derived.clone());
        derived
    }

    pub fn keep_derived(&self, derived: Rc<T::Derived>) {
        self.0.derived.set(Some(derived));
    }

    pub(super) fn object(&self) -> &Object<T> {
        &self.0
    }

    pub(super) fn watched(&self) -> Weak<dyn Emptied> {
        Rc::downgrade(&self.0) as Weak<dyn Emptied>
    }

    #[inline(never)]
    fn release(&self) {
        let object = &self.0;
        ALIVE.set(ALIVE.get().saturating_sub(object.counted.get() as usize));
        object.derived.set(None);
        if !object.content.borrow_mut().reset_if_flat() {
            self.reset_nested();
        }
        if Rc::weak_count(object) == 0 {
            // An ending thread may have dropped its spares already.
            let _ = T::spares().try_with(|spares| {
                let mut spares = spares.borrow_mut();
                if spares.len() < MOST_SPARES {
                    spares.push(Rc::clone(object));
                }
            });
        }
    }

    /// Lists can be nested millions deep, so what lies far down waits for the outermost drop.
    #[inline(never)]
    fn reset_nested(&self) {
        let depth = DROP_DEPTH.get();
        if depth == DEEPEST_DROP {
            HAS_TO_DROP.set(true);
            return TO_DROP.with(|waiting| waiting.borrow_mut().push(Box::new(self.0.content.take())));
        }
        DROP_DEPTH.set(depth + 1);
        self.0.content.borrow_mut().reset();
        if depth == 0 && HAS_TO_DROP.get() {
            while TO_DROP.with(|waiting| waiting.borrow_mut().pop()).is_some() {}
            HAS_TO_DROP.set(false);
        }
        DROP_DEPTH.set(depth);
    }
}

impl<T: Content> Drop for Shared<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.holders() == 1 {
            self.release();
        }
    }
}

impl<T: Content + fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.content.fmt(formatter)
    }
}

pub trait Emptied {
    fn empty(&self);
}

impl<T: Content> Emptied for Object<T> {
    fn empty(&self) {
        drop(self.content.take());
    }
}

#[inline]
pub fn alive() -> usize {
    ALIVE.get()
}

/// Makes values that are kept from one trial to the next. They count for none, since only the first would make them.
#[inline(never)]
pub fn lasting<T>(make: impl FnOnce() -> T) -> T {
    let alive = ALIVE.get();
    let made = journal::outside_trials(make);
    ALIVE.set(alive);
    made
}

/// Starts counting from this many items. Several models may have values on one thread.
pub fn count_from(items: usize) {
    ALIVE.set(items);
}
