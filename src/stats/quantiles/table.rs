//! A small hash table of counts. A run holds many at once, so it wastes little room.

/// At most one slot in four is used, so that a look-up seldom needs a second try.
const SLOTS_PER_ROW: usize = 4;
const VACANT: u32 = u32::MAX;

/// A row of `WIDTH` counts for each key.
#[derive(Clone, Debug, Default)]
pub(super) struct Table<const WIDTH: usize> {
    /// The indices of the rows, placed by the hashes of their keys. The length is 0 or a power of two.
    slots: Vec<u32>,
    keys: Vec<u64>,
    rows: Vec<[u64; WIDTH]>,
}

impl<const WIDTH: usize> Table<WIDTH> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The rows in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &[u64; WIDTH])> {
        self.keys.iter().copied().zip(&self.rows)
    }

    pub fn sorted(&self) -> Vec<(u64, &[u64; WIDTH])> {
        let mut rows: Vec<_> = self.iter().collect();
        rows.sort_unstable_by_key(|&(key, _)| key);
        rows
    }

    pub fn contains(&self, key: u64) -> bool {
        self.slots.get(self.find(key)).is_some_and(|&index| index != VACANT)
    }

    /// The key's row, which starts as zeros.
    #[inline]
    pub fn row(&mut self, key: u64) -> &mut [u64; WIDTH] {
        let index = match self.slots.get(self.find(key)) {
            Some(&index) if index != VACANT => index as usize,
            _ => self.insert(key),
        };
        &mut self.rows[index]
    }

    /// Makes room for this many rows in all.
    pub fn reserve(&mut self, rows: usize) {
        self.keys.reserve_exact(rows.saturating_sub(self.len()));
        self.rows.reserve_exact(rows.saturating_sub(self.len()));
        if rows * SLOTS_PER_ROW > self.slots.len() {
            self.slots = vec![VACANT; (rows * SLOTS_PER_ROW).next_power_of_two()];
            for index in 0..self.len() {
                let slot = self.find(self.keys[index]);
                self.slots[slot] = index as u32;
            }
        }
    }

    fn insert(&mut self, key: u64) -> usize {
        let index = self.len();
        if index == self.rows.capacity() || index * SLOTS_PER_ROW >= self.slots.len() {
            self.reserve(index + index / 4 + 16);
        }
        let slot = self.find(key);
        self.slots[slot] = index as u32;
        self.keys.push(key);
        self.rows.push([0; WIDTH]);
        index
    }

    /// The slot that holds the key, or else the vacant one for it.
    #[inline(always)]
    fn find(&self, key: u64) -> usize {
        let mut slot = (hash(key) >> 1 >> (self.slots.len() as u64 | 1).leading_zeros()) as usize;
        while self.slots.get(slot).is_some_and(|&index| index != VACANT && self.keys[index as usize] != key) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }
}

/// Multiplying by the golden ratio spreads neighbouring keys evenly over the high bits of the hash.
#[inline(always)]
pub(super) fn hash(key: u64) -> u64 {
    // Whole numbers differ only in the high bits of their keys.
    (key ^ (key >> 40)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
