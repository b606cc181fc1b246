//! What a set holds, and its order: ascending if all its items are whole numbers, and else that of insertion.

use super::changes::Change;
use super::value::{Key, Value};
use crate::model::library::is_whole;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Bound;

#[derive(Clone, Debug, Default)]
pub struct Set {
    /// Each item with its age, which is the count of changes before it was added.
    ages: IndexMap<Key, i64, FxBuildHasher>,
    /// How many items have been added or removed.
    changes: i64,
    not_whole: usize,
    /// The largest whole number that has been added, and whether a smaller one came after a larger.
    largest: Option<i64>,
    was_added_out_of_order: bool,
    /// The items by rank. Most sets are never gone through, so it is made when it is first needed.
    ranked: OnceCell<BTreeMap<i64, Value>>,
}

/// How far a loop has got in a set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub passed: usize,
    /// The rank of the last item, and the set's count of changes at that time.
    last: Option<(i64, i64)>,
}

fn whole_number(item: &Value) -> Option<i64> {
    item.as_int().or_else(|| item.as_float().filter(|&float| is_whole(float)).map(|float| float as i64))
}

impl Set {
    pub fn with_capacity(items: usize) -> Self {
        Self { ages: IndexMap::with_capacity_and_hasher(items, FxBuildHasher), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.ages.len()
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.ages.contains_key(key)
    }

    pub fn in_any_order(&self) -> impl Iterator<Item = &Value> {
        self.ages.keys().map(|key| &key.value)
    }

    pub fn is_ascending(&self) -> bool {
        self.not_whole == 0
    }

    /// What the items are ordered by.
    fn rank(&self, item: &Value, age: i64) -> i64 {
        whole_number(item).filter(|_| self.is_ascending()).unwrap_or(age)
    }

    pub fn add(&mut self, key: Key) {
        let (age, indexmap::map::Entry::Vacant(entry)) = (self.changes, self.ages.entry(key)) else { return };
        let number = whole_number(&entry.key().value);
        match (number, self.not_whole, self.ranked.get_mut()) {
            (_, _, None) => {}
            (None, 0, _) => drop(self.ranked.take()),
            (Some(rank), 0, Some(ranked)) => drop(ranked.insert(rank, entry.key().value.clone())),
            (_, _, Some(ranked)) => drop(ranked.insert(age, entry.key().value.clone())),
        }
        entry.insert(age);
        self.changes += 1;
        self.not_whole += usize::from(number.is_none());
        self.was_added_out_of_order |= number.is_some() && number < self.largest;
        self.largest = self.largest.max(number);
    }

    /// Says whether it was there.
    pub fn remove(&mut self, key: &Key) -> bool {
        let Some((Key { value: item, .. }, age)) = self.ages.swap_remove_entry(key) else { return false };
        let rank = self.rank(&item, age);
        self.ranked.get_mut().and_then(|ranked| ranked.remove(&rank));
        self.changes += 1;
        if whole_number(&item).is_none() {
            self.not_whole -= 1;
            if self.is_ascending() {
                self.ranked.take();
            }
        }
        if self.ages.is_empty() {
            (self.largest, self.was_added_out_of_order) = (None, false);
        }
        true
    }

    /// Keeps only these items, which it takes to be added in this order.
    pub fn replace(&mut self, keys: Vec<Key>) {
        *self = Self { changes: self.changes + 1, ..Self::default() };
        self.ages.reserve(keys.len());
        keys.into_iter().for_each(|key| self.add(key));
    }

    /// The items in the order of insertion.
    pub fn oldest_first(&self) -> Vec<Key> {
        let mut entries: Vec<_> = self.ages.iter().collect();
        entries.sort_by_key(|&(_, age)| age);
        entries.into_iter().map(|(key, _)| key.clone()).collect()
    }

    /// Whether the set has changed under the cursor, so that finding its place takes as long as going there.
    pub fn has_changed_under(&self, cursor: Cursor) -> bool {
        cursor.last.is_some_and(|(_, changes)| changes != self.changes)
    }

    /// The next item in the set's order.
    pub fn next(&self, cursor: &mut Cursor) -> Option<Value> {
        if self.was_added_out_of_order && self.is_ascending() && self.len() > 1 {
            Change::SetOrder.mark();
        }
        let ranked = self.ranked.get_or_init(|| {
            self.ages.iter().map(|(key, &age)| (self.rank(&key.value, age), key.value.clone())).collect()
        });
        let (&rank, item) = match cursor.last {
            Some((rank, changes)) if changes == self.changes => {
                ranked.range((Bound::Excluded(rank), Bound::Unbounded)).next()
            }
            _ => ranked.iter().nth(cursor.passed),
        }?;
        *cursor = Cursor { passed: cursor.passed + 1, last: Some((rank, self.changes)) };
        Some(item.clone())
    }
}
