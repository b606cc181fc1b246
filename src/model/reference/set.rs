//! What a set holds, and its order: ascending if all its items are whole numbers, and else that of insertion.

use super::changes::Change;
use super::entries::{Entries, Position};
use super::operand::Operand;
use super::value::{Key, Value};
use crate::model::library::is_whole;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Bound;

/// In a set this small, looking at every item for the next one is quicker than putting them in order.
const FEW_ITEMS: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Set {
    members: Entries<()>,
    summary: Summary,
    /// The items that are whole numbers. Most sets are never gone through, so it is made when it is first needed.
    ascending: OnceCell<BTreeMap<i64, Value>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    /// How many items have been added or removed.
    changes: u64,
    not_whole: usize,
    /// The largest whole number that has been added, and whether a smaller one came after a larger.
    largest: Option<i64>,
    was_added_out_of_order: bool,
}

/// How far a loop has got in a set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    position: Position,
    /// The set's count of changes when it gave the last item, and that item if it came from the ascending ones.
    changes: u64,
    last: i64,
}

impl Summary {
    #[inline(always)]
    fn add(&mut self, item: &Value) {
        self.changes += 1;
        match whole_number(item) {
            Some(number) if self.largest.is_some_and(|largest| number < largest) => self.was_added_out_of_order = true,
            Some(number) => self.largest = Some(number),
            None => self.not_whole += 1,
        }
    }
}

impl Cursor {
    pub fn passed(self) -> usize {
        self.position.passed
    }
}

#[inline(always)]
fn whole_number(item: &Value) -> Option<i64> {
    if let Value::Int(int) = item { Some(*int) } else { other_whole_number(item) }
}

fn other_whole_number(item: &Value) -> Option<i64> {
    item.as_int().or_else(|| item.as_float().filter(|&float| is_whole(float)).map(|float| float as i64))
}

impl Set {
    #[inline]
    pub fn len(&self) -> usize {
        self.members.len()
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, item: &Value) -> Option<usize> {
        self.members.find(hash, item)
    }

    #[inline(always)]
    pub fn contains(&self, key: &Key) -> bool {
        self.find(key.hash, &key.value).is_some()
    }

    #[inline]
    pub fn has_pair(&self, first: i64, second: i64) -> bool {
        self.members.find_pair(first, second).is_some()
    }

    pub fn members(&self) -> &Entries<()> {
        &self.members
    }

    pub fn at(&self, place: usize) -> &Key {
        &self.members.at(place).0
    }

    /// In the order of insertion.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Key> + Clone {
        self.members.keys()
    }

    pub fn is_ascending(&self) -> bool {
        self.summary.not_whole == 0
    }

    pub fn reserve(&mut self, more: usize) {
        self.members.reserve(more);
    }

    /// Of items that all differ.
    pub fn of(keys: Vec<(Key, ())>) -> Self {
        let mut summary = Summary::default();
        keys.iter().for_each(|(key, ())| summary.add(&key.value));
        Self { members: Entries::of(keys), summary, ascending: OnceCell::new() }
    }

    /// For an item that is not there.
    #[inline]
    pub fn push(&mut self, hash: u64, item: &Value) {
        if self.ascending.get().is_some() {
            self.add_to_ascending(item);
        }
        self.members.push(hash, item);
        self.summary.add(item);
    }

    #[inline(never)]
    fn add_to_ascending(&mut self, item: &Value) {
        if let Some(ascending) = self.ascending.get_mut()
            && let Some(number) = whole_number(item)
        {
            ascending.insert(number, item.clone());
        }
    }

    pub fn remove(&mut self, place: usize) {
        let (key, ()) = self.members.remove(place);
        self.summary.changes += 1;
        match whole_number(&key.value) {
            Some(number) => drop(self.ascending.get_mut().map(|ascending| ascending.remove(&number))),
            None => self.summary.not_whole -= 1,
        }
        if self.len() == 0 {
            self.summary = Summary { changes: self.summary.changes, ..Summary::default() };
        }
    }

    /// What takes back a [`Self::push`] that is about to be made.
    pub fn undo_of_push(&self) -> impl FnOnce(&mut Self) + use<> {
        let summary = self.summary;
        move |set| {
            set.members.last_place().into_iter().for_each(|last| set.remove(last));
            set.summary = summary;
        }
    }

    /// The same for [`Self::remove`].
    pub fn undo_of_remove(&self, place: usize) -> impl FnOnce(&mut Self) + use<> {
        let summary = self.summary;
        let key = self.at(place).clone();
        move |set| {
            set.add_to_ascending(&key.value);
            set.members.undo_remove(place, (key, ()));
            set.summary = summary;
        }
    }

    pub fn is_mostly_gaps(&self) -> bool {
        self.members.is_mostly_gaps()
    }

    pub fn close_gaps(&mut self) {
        self.members.close_gaps();
    }

    pub fn clear(&mut self) {
        self.members.clear();
        self.ascending.take();
        self.summary = Summary { changes: self.summary.changes + 1, ..Summary::default() };
    }

    /// Keeps only the items of another set.
    pub fn replace(&mut self, other: Self) {
        let changes = self.summary.changes.max(other.summary.changes) + 1;
        *self = other;
        self.summary.changes = changes;
    }

    /// A set to which the same items were added in the same order.
    pub fn copy(&self) -> Self {
        let mut copy = Self { members: self.members.clone(), summary: self.summary, ascending: OnceCell::new() };
        copy.forget_removed();
        copy
    }

    /// Takes the set to have had no other items than it has now.
    pub fn forget_removed(&mut self) {
        let numbers = || self.members.keys().filter_map(|key| whole_number(&key.value));
        self.summary.was_added_out_of_order = self.summary.was_added_out_of_order && !numbers().is_sorted();
        // Where they are in order the last is the largest, and elsewhere it no longer matters.
        self.summary.largest = if self.summary.not_whole == self.len() { None } else { numbers().next_back() };
        self.summary.changes += 1;
    }

    /// What takes back a [`Self::forget_removed`] that is about to be made.
    pub fn undo_of_forgetting(&self) -> impl FnOnce(&mut Self) + use<> {
        let summary = self.summary;
        move |set| set.summary = summary
    }

    /// Whether the set has changed under the cursor, so that finding its place takes as long as going there.
    pub fn has_changed_under(&self, cursor: Cursor) -> bool {
        cursor.passed() > 0 && cursor.changes != self.summary.changes
    }

    /// The next item in the set's order.
    pub fn next(&self, cursor: &mut Cursor) -> Option<Operand> {
        if self.has_changed_under(*cursor) {
            cursor.position = Position::after(cursor.passed());
        }
        let is_going_on = cursor.passed() > 0 && cursor.changes == self.summary.changes;
        cursor.changes = self.summary.changes;
        if !(self.is_ascending() && self.summary.was_added_out_of_order) {
            return self.members.next(&mut cursor.position).map(|(key, ())| key.value.operand());
        }
        if self.len() > 1 {
            Change::SetOrder.mark();
        }
        if self.len() <= FEW_ITEMS && (is_going_on || cursor.passed() == 0) {
            let mut least: Option<(i64, &Key)> = None;
            for key in self.keys() {
                let number = whole_number(&key.value)?;
                if (!is_going_on || number > cursor.last) && least.is_none_or(|(least, _)| number < least) {
                    least = Some((number, key));
                }
            }
            let (number, key) = least?;
            cursor.last = number;
            cursor.position.passed += 1;
            return Some(key.value.operand());
        }
        let numbered = |key: &Key| Some((whole_number(&key.value)?, key.value.clone()));
        let ascending = self.ascending.get_or_init(|| self.keys().filter_map(numbered).collect());
        let (&number, item) = if is_going_on {
            ascending.range((Bound::Excluded(cursor.last), Bound::Unbounded)).next()
        } else {
            ascending.iter().nth(cursor.passed())
        }?;
        cursor.last = number;
        cursor.position.passed += 1;
        Some(item.operand())
    }
}
