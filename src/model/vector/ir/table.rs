//! Tables of constants.

use super::types::{Type, to_tagged};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

#[derive(Debug)]
pub struct Table {
    pub floats: Box<[f64]>,
    /// The first type that holds every item.
    pub item_type: Type,
    tagged: OnceLock<Box<[i32]>>,
    places: OnceLock<FxHashMap<u64, i32>>,
}

/// The tables of all programs that come from one source, so that the rows of a sweep keep each only once.
#[derive(Debug, Default)]
pub struct SharedTables(Mutex<FxHashSet<Arc<Table>>>);

impl Table {
    /// The items in 32 bits, if their type allows that.
    pub fn tagged(&self) -> &[i32] {
        self.tagged.get_or_init(|| self.floats.iter().copied().map(to_tagged).collect())
    }

    /// The first place of each item, by its [`hash_key`].
    pub fn places(&self) -> &FxHashMap<u64, i32> {
        let places = self.floats.iter().enumerate().rev();
        self.places.get_or_init(|| places.map(|(place, &item)| (hash_key(item), place as i32)).collect())
    }

    fn bits(&self) -> &[u64] {
        bytemuck::cast_slice(&self.floats)
    }
}

/// Bits that are alike for equal numbers, and for one box.
#[inline(always)]
pub fn hash_key(item: f64) -> u64 {
    if item == 0.0 { 0 } else { item.to_bits() }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bits().hash(hasher);
    }
}

impl SharedTables {
    #[expect(clippy::mutable_key_type, reason = "a table's hash does not depend on what it works out later")]
    pub fn table(&self, items: Vec<f64>) -> Arc<Table> {
        let item_type = items.iter().copied().map(Type::of).max().unwrap_or(Type::Int);
        let table = Table { floats: items.into(), item_type, tagged: OnceLock::new(), places: OnceLock::new() };
        let known = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(&table).cloned().unwrap_or_else(|| {
            let table = Arc::new(table);
            known.insert(Arc::clone(&table));
            table
        })
    }

    /// Drops the tables that no program came to use, once there may be many.
    pub fn drop_unused(&self) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() > known.capacity() / 2 {
            known.retain(|table| Arc::strong_count(table) > 1);
            let left = known.len();
            known.reserve(3 * left);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_tables_are_kept_once_and_unused_ones_not_at_all() {
        let shared = SharedTables::default();
        let (first, second) = (shared.table(vec![3.0, -0.0, 3.0]), shared.table(vec![3.0, -0.0, 3.0]));
        assert!(Arc::ptr_eq(&first, &second));
        assert_eq!([3.0, 0.0].map(|item| first.places()[&hash_key(item)]), [0, 1]);
        let unused = Arc::downgrade(&shared.table(vec![0.5]));
        shared.drop_unused();
        assert!(unused.upgrade().is_none() && Arc::ptr_eq(&first, &shared.table(vec![3.0, -0.0, 3.0])));
    }
}
