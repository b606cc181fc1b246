//! Lists as rows: row j holds item j of every lane, and each lane has a length of its own.
//!
//! A lane that has been handed back may hold any index at all, so every index is kept within the rows.

use super::arithmetic::lanes;
use super::registers::{Rows, small_int, whole_groups};
use crate::model::library::{Binary, is_whole, mask, select};

/// If the lanes' indexes span at most this many rows, blending the rows is quicker than going lane by lane.
const FEW_ROWS: usize = 4;

/// Row 0 holds the lengths, and the items follow.
#[derive(Default)]
pub struct List {
    pub rows: Rows,
    /// No lane has more items than this.
    pub longest: usize,
    /// A set's items are in the order of insertion. This is a copy in the order in which a loop takes them.
    pub ordered: Option<Box<List>>,
    /// The lanes for which that copy is up to date.
    pub ordered_lanes: usize,
}

/// The rows that hold the indexes of the masked lanes, among the first `count`.
#[inline(always)]
fn rows_of(active: &[f64], index: &[f64], count: usize) -> std::ops::Range<usize> {
    let (mut least, mut most) = (u32::MAX, -1);
    for (active, &index) in active.iter().zip(index) {
        let index = small_int(index) | !(active.to_bits() as i32);
        (least, most) = (least.min(index as u32), most.max(index));
    }
    (least as usize).min(count)..((i64::from(most) + 1) as usize).min(count)
}

#[inline(always)]
fn both(active: f64, condition: bool) -> f64 {
    Binary::And.apply(active, mask(condition))
}

impl List {
    #[inline(always)]
    pub fn lengths(&mut self, lanes: usize) -> &mut [f64] {
        self.rows.row(0, lanes)
    }

    /// The most items in any masked lane.
    #[inline(always)]
    pub fn longest_among(&mut self, active: &[f64]) -> usize {
        let longest = self.longest;
        rows_of(active, self.lengths(active.len()), longest + 1).end.saturating_sub(1)
    }

    #[inline(always)]
    pub fn start(&mut self, items: &[f64], lanes: usize) {
        self.longest = items.len();
        self.lengths(lanes).fill(items.len() as f64);
        for (row, &item) in items.iter().enumerate() {
            self.rows.row(row + 1, lanes).fill(item);
        }
    }

    #[inline(always)]
    pub fn copy_from(&mut self, source: &Self, active: &[f64], count: usize) {
        self.longest = self.longest.max(count);
        for row in 0..=count {
            let (out, from) = (self.rows.row(row, active.len()), source.rows.read(active.len()).row(row));
            lanes!(out[i] = select(active[i], from[i], out[i]));
        }
    }

    #[inline(always)]
    pub fn get(&mut self, active: &[f64], index: &[f64], out: &mut [f64]) {
        let rows = rows_of(active, index, self.longest);
        if rows.len() > FEW_ROWS {
            let (stride, items) = (self.rows.stride(), self.rows.all());
            return lanes!(out[i] = items[(1 + (small_int(index[i]) as u32 as usize).min(rows.end - 1)) * stride + i]);
        }
        for row in rows.clone() {
            let items = self.rows.row(row + 1, out.len());
            if row == rows.start {
                out.copy_from_slice(items);
            } else {
                lanes!(out[i] = select(mask(index[i] == row as f64), items[i], out[i]));
            }
        }
    }

    #[inline(always)]
    pub fn set(&mut self, active: &[f64], index: &[f64], value: &[f64]) {
        let rows = rows_of(active, index, self.longest);
        if rows.len() > FEW_ROWS {
            let (stride, items) = (self.rows.stride(), self.rows.all());
            for i in 0..active.len() {
                let item = &mut items[(1 + (small_int(index[i]) as u32 as usize).min(rows.end - 1)) * stride + i];
                *item = select(active[i], value[i], *item);
            }
            return;
        }
        for row in rows {
            let out = self.rows.row(row + 1, active.len());
            lanes!(out[i] = select(both(active[i], index[i] == row as f64), value[i], out[i]));
        }
    }

    /// Adds a place at the end. There must be a row for it.
    #[inline(always)]
    pub fn lengthen(&mut self, active: &[f64], longest: usize) {
        self.longest = self.longest.max(longest + 1);
        let lengths = self.lengths(active.len());
        lanes!(lengths[i] = lengths[i] + Binary::And.apply(active[i], 1.0));
    }

    /// Moves the items from an index on to the next row.
    #[inline(always)]
    pub fn open_gap(&mut self, active: &[f64], index: &[f64], longest: usize) {
        for row in (rows_of(active, index, longest).start..longest).rev() {
            let (from, out) = self.rows.pair(row + 1, row + 2, active.len());
            lanes!(out[i] = select(both(active[i], index[i] <= row as f64), from[i], out[i]));
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, active: &[f64], index: &[f64], longest: usize) {
        for row in rows_of(active, index, longest).start..longest.saturating_sub(1) {
            let (out, from) = self.rows.pair(row + 1, row + 2, active.len());
            lanes!(out[i] = select(both(active[i], index[i] <= row as f64), from[i], out[i]));
        }
        let lengths = self.lengths(active.len());
        lanes!(lengths[i] = lengths[i] - Binary::And.apply(both(active[i], lengths[i] > 0.0), 1.0));
    }

    /// The value is not a NaN, though it may be a boxed constant.
    #[inline(always)]
    pub fn find(&mut self, value: &[f64], longest: usize, out: &mut [f64]) {
        let rows = self.rows.read(out.len());
        out.fill(f64::MAX);
        for row in (0..longest).rev() {
            let items = rows.row(row + 1);
            lanes!(
                out[i] = select(
                    mask((items[i] == value[i]) | (items[i].to_bits() == value[i].to_bits())),
                    row as f64,
                    out[i]
                )
            );
        }
        let lengths = rows.row(0);
        lanes!(out[i] = select(mask(out[i] < lengths[i]), out[i], -1.0));
    }

    /// Marks the lanes whose items are all whole numbers.
    #[inline(always)]
    fn find_whole_lanes(&self, out: &mut [f64]) {
        let rows = self.rows.read(out.len());
        let lengths = rows.row(0);
        out.fill(mask(true));
        for row in 0..self.longest {
            let items = rows.row(row + 1);
            lanes!(out[i] = both(out[i], (row as f64 >= lengths[i]) | is_whole(items[i])));
        }
    }

    /// The first item of a set, which needs no sort.
    #[inline(always)]
    pub fn first_as_set(&self, scratch: &mut [f64], out: &mut [f64]) {
        self.find_whole_lanes(scratch);
        let rows = self.rows.read(out.len());
        let lengths = rows.row(0);
        for row in 0..self.longest {
            let items = rows.row(row + 1);
            if row == 0 {
                out.copy_from_slice(items);
            }
            lanes!(
                out[i] = select(both(scratch[i], ((row as f64) < lengths[i]) & (items[i] < out[i])), items[i], out[i])
            );
        }
    }

    /// Sorts the lanes whose items are all whole numbers.
    #[inline(always)]
    pub fn order_as_set(&mut self, scratch: &mut [f64], failed: &mut [f64]) {
        self.find_whole_lanes(scratch);
        self.sort(scratch, self.longest, false, failed);
    }

    /// Hands back the lanes that hold a NaN.
    #[inline(always)]
    pub fn sort(&mut self, active: &[f64], longest: usize, is_reversed: bool, failed: &mut [f64]) {
        let (count, failed) = (active.len(), &mut failed[..whole_groups(active.len())]);
        // The places past a lane's end get a value that sorts last.
        let last = if is_reversed { f64::NEG_INFINITY } else { f64::INFINITY };
        for row in 0..longest {
            let (lengths, out) = self.rows.pair(0, row + 1, count);
            lanes!(out[i] = select(mask(row as f64 >= lengths[i]), last, out[i]));
            lanes!(failed[i] = Binary::Or.apply(failed[i], both(active[i], out[i].is_nan())));
        }
        for (first, second) in sorting_network(longest) {
            let (first, second) = self.rows.pair(first + 1, second + 1, count);
            let (low, high) = if is_reversed { (second, first) } else { (first, second) };
            for i in 0..low.len() {
                let swaps = both(active[i], high[i] < low[i]);
                (low[i], high[i]) = (select(swaps, high[i], low[i]), select(swaps, low[i], high[i]));
            }
        }
    }
}

/// The pairs of places to put in order, one after the other, to sort this many items (Batcher's merge exchange).
pub fn sorting_network(count: usize) -> impl Iterator<Item = (usize, usize)> {
    let top = count.next_power_of_two() / 2;
    let halving = move |from: usize| std::iter::successors(Some(from), |bit| Some(bit / 2)).take_while(|&bit| bit > 0);
    halving(top).flat_map(move |bit| {
        let later = halving(top).take_while(move |&higher| higher > bit).map(move |higher| (higher - bit, bit));
        [(bit, 0)].into_iter().chain(later).flat_map(move |(distance, wanted)| {
            (0..count.saturating_sub(distance))
                .filter(move |place| place & bit == wanted)
                .map(move |place| (place, place + distance))
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_network_sorts_every_list_of_zeros_and_ones() {
        for (count, bits) in (0..=11).flat_map(|count| (0..1 << count).map(move |bits| (count, bits))) {
            let mut items: Vec<u32> = (0..count).map(|place| bits >> place & 1).collect();
            for (a, b) in super::sorting_network(count) {
                (items[a], items[b]) = (items[a].min(items[b]), items[a].max(items[b]));
            }
            assert!(items.is_sorted());
        }
    }
}
