//! The hash table behind dicts and sets. It keeps the order of insertion, and a removal moves no other entry.

use super::compare::equal_as_keys;
use super::value::{Key, Value};
use hashbrown::HashTable;

/// Up to this many places are searched in turn, with no index.
const FEW_PLACES: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Entries<V> {
    /// A removal leaves a gap, whose key is unbound. The last is never a gap.
    entries: Vec<(Key, V)>,
    /// The place of every entry, or of none.
    index: HashTable<u32>,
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

impl<V: Default> Entries<V> {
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
    #[inline]
    pub fn find(&self, hash: u64, key: &Value) -> Option<usize> {
        let is_key = |(own, _): &(Key, V)| own.hash == hash && equal_as_keys(&own.value, key);
        if self.index.is_empty() {
            return self.entries.iter().position(is_key);
        }
        self.index.find(spread(hash), |&place| is_key(&self.entries[place as usize])).map(|&place| place as usize)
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
    pub fn replace(&mut self, place: usize, value: V) -> V {
        std::mem::replace(&mut self.entries[place].1, value)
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

    pub fn insert(&mut self, key: Key, value: V) {
        match self.find(key.hash, &key.value) {
            Some(place) => self.entries[place].1 = value,
            None => self.push(key, value),
        }
    }

    /// For a key that is not there.
    #[inline]
    pub fn push(&mut self, key: Key, value: V) {
        self.entries.push((key, value));
        self.len += 1;
        if self.entries.len() > FEW_PLACES || !self.index.is_empty() {
            self.add_to_index(self.entries.len() - 1);
        }
    }

    fn add_to_index(&mut self, place: usize) {
        let hash_at = |&place: &u32| spread(self.entries[place as usize].0.hash);
        let mut places = place..place + 1;
        if self.index.is_empty() {
            self.index.reserve(self.entries.capacity().min(1 << 16), hash_at);
            places = 0..self.entries.len();
        }
        for place in places.filter(|&place| !is_gap(&self.entries[place])) {
            self.index.insert_unique(hash_at(&(place as u32)), place as u32, hash_at);
        }
    }

    pub fn remove(&mut self, place: usize) -> (Key, V) {
        let entry = std::mem::take(&mut self.entries[place]);
        if let Ok(found) = self.index.find_entry(spread(entry.0.hash), |&own| own as usize == place) {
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
        if self.entries.len() > FEW_PLACES || !self.index.is_empty() {
            self.add_to_index(place);
        }
    }

    pub fn is_mostly_gaps(&self) -> bool {
        self.entries.len() > 2 * self.len + FEW_PLACES
    }

    pub fn close_gaps(&mut self) {
        self.entries.retain(|entry| !is_gap(entry));
        self.entries.shrink_to(2 * self.len);
        self.index = HashTable::new();
        self.skipped = 0;
        self.removals += 1;
        if self.len > FEW_PLACES {
            self.add_to_index(0);
        }
    }

    pub fn clear(&mut self) {
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        if entries.capacity() > FEW_PLACES {
            entries = Vec::new();
        }
        *self = Self { entries, removals: self.removals + 1, ..Self::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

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
                    entries.push(key(number), number);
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
