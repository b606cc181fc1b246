//! A small hash table of counts, quick enough to be asked once for every trial.

/// At most one slot in four is used, so that a look-up seldom needs a second try.
const SLOTS_PER_ROW: usize = 4;
/// No finite number has this key.
const VACANT: u64 = u64::MAX;

/// A row of `WIDTH` counts for each key.
#[derive(Clone, Debug, Default)]
pub(super) struct Table<const WIDTH: usize> {
    /// Keys with the indices of their rows. The length is 0 or a power of two.
    slots: Vec<(u64, usize)>,
    keys: Vec<u64>,
    rows: Vec<[u64; WIDTH]>,
}

impl<const WIDTH: usize> Table<WIDTH> {
    pub fn with_capacity(rows: usize) -> Self {
        Self {
            slots: vec![(VACANT, 0); (rows.max(1) * SLOTS_PER_ROW).next_power_of_two()],
            keys: Vec::with_capacity(rows),
            rows: Vec::with_capacity(rows),
        }
    }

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

    /// The key's row, which starts as zeros.
    #[inline]
    pub fn row(&mut self, key: u64) -> &mut [u64; WIDTH] {
        let index = match self.slots.get(find(&self.slots, key)) {
            Some(&(found, index)) if found == key => index,
            _ => self.insert(key),
        };
        &mut self.rows[index]
    }

    fn insert(&mut self, key: u64) -> usize {
        if self.len() * SLOTS_PER_ROW >= self.slots.len() {
            self.grow();
        }
        let (slot, index) = (find(&self.slots, key), self.len());
        self.slots[slot] = (key, index);
        self.keys.push(key);
        self.rows.push([0; WIDTH]);
        index
    }

    fn grow(&mut self) {
        self.slots = vec![(VACANT, 0); (self.slots.len() * 2).max(64)];
        for (index, &key) in self.keys.iter().enumerate() {
            let slot = find(&self.slots, key);
            self.slots[slot] = (key, index);
        }
    }
}

/// The slot that holds the key, or else the vacant one for it.
#[inline(always)]
fn find(slots: &[(u64, usize)], key: u64) -> usize {
    let mut slot = (hash(key) >> 1 >> (slots.len() as u64 | 1).leading_zeros()) as usize;
    while slots.get(slot).is_some_and(|&(found, _)| found != key && found != VACANT) {
        slot = (slot + 1) & (slots.len() - 1);
    }
    slot
}

/// Multiplying by the golden ratio spreads neighbouring keys evenly over the high bits of the hash.
#[inline(always)]
pub(super) fn hash(key: u64) -> u64 {
    // Whole numbers differ only in the high bits of their keys.
    (key ^ (key >> 40)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
