//! Large sets, as a hash table for each lane. Looking at every item of a small set is quicker, as vector code can do it.

use super::item::Item;
use super::rows::Rows;
use crate::model::vector::execute::registers::{Group, lanes, mask};
use crate::model::vector::tape::GROUP;
use rustc_hash::FxHashMap;

/// Roughly what a table takes for an item, with its spare room.
pub const BYTES_OF_AN_ITEM: usize = 24;

/// Each item is kept with its age, which gives the order of insertion.
pub struct HashedSets {
    pub lanes: Vec<FxHashMap<u64, u64>>,
    next_age: u64,
}

impl HashedSets {
    #[inline(never)]
    pub fn of<T: Item>(groups: &[Rows<T>]) -> Self {
        let table = |(items, lane): (&Rows<T>, usize)| {
            items.rows[..items.lengths[lane] as usize].iter().map(|row| row.0[lane].to_key()).zip(0..).collect()
        };
        let lanes = groups.iter().flat_map(|items| (0..GROUP).map(move |lane| (items, lane))).map(table).collect();
        Self { lanes, next_age: groups.iter().map(|items| items.rows.len() as u64).max().unwrap_or(0) }
    }

    #[inline(never)]
    pub fn write_rows<T: Item>(self, groups: &mut [Rows<T>]) {
        for (items, tables) in groups.iter_mut().zip(self.lanes.chunks(GROUP)) {
            for (lane, table) in tables.iter().enumerate() {
                let mut by_age: Vec<(u64, u64)> = table.iter().map(|(&key, &age)| (age, key)).collect();
                by_age.sort_unstable();
                items.grow_to(by_age.len());
                items.lengths[lane] = by_age.len() as i32;
                items.rows.iter_mut().zip(by_age).for_each(|(row, (_, key))| row.0[lane] = T::from_key(key));
            }
        }
    }

    pub fn lengths(&self, group: usize) -> Group<i32> {
        lanes!(|lane| self.lanes[group * GROUP + lane].len() as i32)
    }

    /// Gives the most items in any lane that it has added to.
    #[inline(never)]
    pub fn add<T: Item>(&mut self, group: usize, active: Group<i32>, items: Group<T>) -> usize {
        let (age, mut longest) = (self.next_age, 0);
        self.next_age += 1;
        for (table, key) in self.masked(group, active, items) {
            table.entry(key).or_insert(age);
            longest = table.len().max(longest);
        }
        longest
    }

    #[inline(never)]
    pub fn discard<T: Item>(&mut self, group: usize, active: Group<i32>, items: Group<T>) {
        for (table, key) in self.masked(group, active, items) {
            table.remove(&key);
        }
    }

    #[inline(never)]
    pub fn contain<T: Item>(&self, group: usize, active: Group<i32>, items: Group<T>) -> Group<i32> {
        lanes!(|lane| mask(active[lane] < 0 && self.lanes[group * GROUP + lane].contains_key(&items[lane].to_key())))
    }

    fn masked<T: Item>(
        &mut self,
        group: usize,
        active: Group<i32>,
        items: Group<T>,
    ) -> impl Iterator<Item = (&mut FxHashMap<u64, u64>, u64)> {
        let lanes = self.lanes[group * GROUP..].iter_mut().zip(active.into_iter().zip(items));
        lanes.filter(|(_, (active, _))| *active < 0).map(|(table, (_, item))| (table, item.to_key()))
    }
}
