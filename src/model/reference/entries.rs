//! The hash table behind dicts and sets. It keeps the order of insertion, and a removal moves no other entry.

use super::keys::equal_as_keys;
use super::value::{Key, Value};
use hashbrown::HashTable;
use std::cell::OnceCell;

/// Up to this many places are searched in turn, with no index.
const FEW_PLACES: usize = 8;
/// The least that an index has room for, since growing one is slow.
const FIRST_INDEX: usize = 56;

#[derive(Clone, Debug, Default)]
pub struct Entries<V> {
    /// A removal leaves a gap, whose key is unbound. The last is never a gap.
    entries: Vec<(Key, V)>,
    /// The place of every entry. It is made when a search first needs it.
    index: OnceCell<HashTable<u32>>,
    len: usize,
    /// The gaps at the start.
    skipped: usize,
    /// How often entries have been removed or moved.
    removals: u64,
}

/// How far a loop has got. After a removal it counts again from the start.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub passed: usize,
    place: usize,
    removals: u64,
}

impl Position {
    /// After this many entries, wherever they now are.
    pub fn after(passed: usize) -> Self {
        Self { passed, place: 0, removals: u64::MAX }
    }
}

/// The index needs both the top and the bottom bits to vary, and an int is its own hash.
#[inline(always)]
fn spread(hash: u64) -> u64 {
    hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26)
}

#[inline(always)]
fn is_gap<V>((key, _): &(Key, V)) -> bool {
    matches!(key.value, Value::Unbound)
}

/// What goes with a key.
pub trait Attached: Default + Clone {
    /// Leaves something that needs no dropping.
    fn release(&mut self) {}
}

impl Attached for () {}

impl Attached for Value {
    #[inline(always)]
    fn release(&mut self) {
        Self::release(self);
    }
}

/// Adds an entry for a clone of the key.
#[inline(always)]
pub fn push_key<V: Attached>(entries: &mut Vec<(Key, V)>, hash: u64, key: &Value) {
    let place = entries.len();
    if place == entries.capacity() {
        entries.reserve(1);
    }
    // With the test repeated, the compiler sees that pushing cannot fail, and writes the entry in place.
    if entries.len() != entries.capacity() {
        entries.push((Key { hash, value: Value::Unbound }, V::default()));
    }
    entries[place].0.value.put(key.operand());
}

impl<V: Attached> Entries<V> {
    /// Of keys that all differ.
    pub fn of(entries: Vec<(Key, V)>) -> Self {
        Self { len: entries.len(), entries, ..Self::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Key, &V)> + Clone {
        self.entries[self.skipped..].iter().filter(|entry| !is_gap(entry)).map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Key> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// The place of a key. Places rise in the order of insertion.
    #[inline(always)]
    pub fn find(&self, hash: u64, key: &Value) -> Option<usize> {
        if self.entries.len() > FEW_PLACES {
            return self.find_in_index(hash, key);
        }
        self.find_by(hash, |own| equal_as_keys(own, key))
    }

    #[inline(always)]
    pub fn find_by(&self, hash: u64, is_key: impl Fn(&Value) -> bool) -> Option<usize> {
        if self.entries.len() <= FEW_PLACES {
            return self.entries.iter().position(|(own, _)| own.hash == hash && is_key(&own.value));
        }
        // The first entry with the same hash is all but always the one.
        let has_hash = |&place: &u32| self.entries.get(place as usize).is_some_and(|(own, _)| own.hash == hash);
        let place = *self.index().find(spread(hash), has_hash)? as usize;
        if is_key(&self.entries[place].0.value) { Some(place) } else { self.find_among_collisions(hash, &is_key) }
    }

    #[inline(never)]
    fn find_in_index(&self, hash: u64, key: &Value) -> Option<usize> {
        self.find_by(hash, |own| equal_as_keys(own, key))
    }

    #[cold]
    fn find_among_collisions(&self, hash: u64, is_key: &dyn Fn(&Value) -> bool) -> Option<usize> {
        let mut places = self.index().iter_hash(spread(hash)).map(|&place| place as usize);
        places.find(|&place| self.entries[place].0.hash == hash && is_key(&self.entries[place].0.value))
    }

    pub fn keys_with_hash(&self, hash: u64) -> Vec<Value> {
        let key = |(key, _): &(Key, V)| (key.hash == hash && key.value.bound().is_some()).then(|| key.value.clone());
        if self.entries.len() <= FEW_PLACES {
            return self.entries.iter().filter_map(key).collect();
        }
        // The order of the index may depend on earlier trials.
        let mut places: Vec<u32> = self.index().iter_hash(spread(hash)).copied().collect();
        places.sort_unstable();
        places.into_iter().filter_map(|place| key(&self.entries[place as usize])).collect()
    }

    #[inline(always)]
    fn index(&self) -> &HashTable<u32> {
        self.index.get_or_init(|| {
            let hash_at = |&place: &u32| spread(self.entries[place as usize].0.hash);
            let mut index = HashTable::with_capacity(self.entries.capacity().max(FIRST_INDEX));
            for (place, _) in (0..).zip(&self.entries).filter(|(_, entry)| !is_gap(entry)) {
                index.insert_unique(hash_at(&place), place, hash_at);
            }
            index
        })
    }

    #[inline]
    pub fn get(&self, hash: u64, key: &Value) -> Option<&V> {
        self.find(hash, key).map(|place| &self.entries[place].1)
    }

    #[inline]
    pub fn at(&self, place: usize) -> &(Key, V) {
        &self.entries[place]
    }

    #[inline]
    pub fn value_at(&mut self, place: usize) -> &mut V {
        &mut self.entries[place].1
    }

    pub fn last_place(&self) -> Option<usize> {
        self.entries.len().checked_sub(1)
    }

    #[inline]
    pub fn next(&self, position: &mut Position) -> Option<&(Key, V)> {
        let mut places = position.place.max(self.skipped)..self.entries.len();
        let place = if self.len == self.entries.len() - self.skipped {
            self.skipped + position.passed
        } else if position.removals == self.removals {
            places.find(|&place| !is_gap(&self.entries[place]))?
        } else {
            (self.skipped..places.end).filter(|&place| !is_gap(&self.entries[place])).nth(position.passed)?
        };
        *position = Position { passed: position.passed + 1, place: place + 1, removals: self.removals };
        self.entries.get(place)
    }

    pub fn reserve(&mut self, more: usize) {
        self.entries.reserve(more);
    }

    /// Adds a key that is not there, and gives its value to fill in.
    #[inline]
    pub fn push(&mut self, hash: u64, key: &Value) -> &mut V {
        let place = self.entries.len();
        push_key(&mut self.entries, hash, key);
        self.len += 1;
        self.add_to_index(place);
        self.value_at(place)
    }

    #[inline]
    fn add_to_index(&mut self, place: usize) {
        let hash_at = |&place: &u32| spread(self.entries[place as usize].0.hash);
        if let Some(index) = self.index.get_mut() {
            index.insert_unique(hash_at(&(place as u32)), place as u32, hash_at);
        }
    }

    pub fn remove(&mut self, place: usize) -> (Key, V) {
        let entry = std::mem::take(&mut self.entries[place]);
        if let Some(Ok(found)) =
            self.index.get_mut().map(|index| index.find_entry(spread(entry.0.hash), |&own| own as usize == place))
        {
            found.remove();
        }
        self.len -= 1;
        self.removals += 1;
        while self.entries.pop_if(|last| is_gap(last)).is_some() {}
        self.skipped = self.skipped.min(self.entries.len());
        self.skipped += self.entries[self.skipped..].iter().take_while(|entry| is_gap(entry)).count();
        entry
    }

    /// Takes back the last change, which was [`Self::push`].
    pub fn undo_push(&mut self) {
        self.remove(self.entries.len() - 1);
    }

    /// Takes back the last change, which was [`Self::remove`].
    pub fn undo_remove(&mut self, place: usize, entry: (Key, V)) {
        self.entries.resize_with(self.entries.len().max(place + 1), Default::default);
        self.entries[place] = entry;
        self.skipped = if self.len == 0 { place } else { self.skipped.min(place) };
        self.len += 1;
        self.removals += 1;
        self.add_to_index(place);
    }

    pub fn is_mostly_gaps(&self) -> bool {
        self.entries.len() > 2 * self.len + FEW_PLACES
    }

    pub fn close_gaps(&mut self) {
        self.entries.retain(|entry| !is_gap(entry));
        self.entries.shrink_to(2 * self.len);
        self.index.take();
        self.skipped = 0;
        self.removals += 1;
    }

    pub fn clear(&mut self) {
        for (key, value) in &mut self.entries {
            key.value.release();
            value.release();
        }
        while let Some(entry) = self.entries.pop() {
            std::mem::forget(entry);
        }
        if self.entries.capacity() > FEW_PLACES {
            self.entries = Vec::new();
        }
        self.index.take();
        self.len = 0;
        self.skipped = 0;
        self.removals += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    impl Attached for i64 {}

    fn key(number: i64) -> Key {
        Key { hash: number as u64 % 16, value: Value::Int(number) }
    }

    fn check(entries: &Entries<i64>, expected: &[i64]) {
        let mut position = Position::default();
        let stepped: Vec<i64> = std::iter::from_fn(|| entries.next(&mut position).map(|entry| entry.1)).collect();
        assert_eq!((entries.len(), &stepped[..]), (expected.len(), expected));
        assert!(entries.values().eq(expected));
        for number in 0..40 {
            assert_eq!(entries.get(key(number).hash, &Value::Int(number)), expected.iter().find(|&&own| own == number));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn it_acts_as_a_list_of_keys_and_its_changes_can_be_undone(
            numbers in (2..40_i64).prop_flat_map(|most| prop::collection::vec(0..most, 0..150)),
        ) {
            let (mut entries, mut expected, mut done) = (Entries::default(), Vec::new(), Vec::new());
            for number in numbers {
                let before = expected.clone();
                let place = entries.find(key(number).hash, &Value::Int(number));
                done.push((place.map(|place| (place, entries.remove(place))), before));
                if place.is_some() {
                    expected.retain(|&own| own != number);
                } else {
                    *entries.push(key(number).hash, &Value::Int(number)) = number;
                    expected.push(number);
                }
                check(&entries, &expected);
            }
            let mut closed = entries.clone();
            closed.close_gaps();
            check(&closed, &expected);
            for (removed, before) in done.into_iter().rev() {
                match removed {
                    Some((place, entry)) => entries.undo_remove(place, entry),
                    None => entries.undo_push(),
                }
                check(&entries, &before);
            }
        }
    }
}
