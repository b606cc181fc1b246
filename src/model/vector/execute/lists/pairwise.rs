//! Sums in the order of [`sum_in_pairs`](crate::model::library::sum_in_pairs), with a length for each lane.
//!
//! A lane that has no item to add takes a zero, which changes nothing.

use super::item::Item;
use super::rows::{Row, Rows, greatest, least_index};
use crate::model::library::{LONGEST_RUN, PARTIAL_SUMS};
use crate::model::vector::execute::registers::{Group, lanes, mask, select};
use crate::model::vector::tape::GROUP;

const BLOCK: i32 = PARTIAL_SUMS as i32;

/// Each lane's first index, which is a multiple of [`BLOCK`], and the one past its last.
#[derive(Clone, Copy)]
struct Run(Group<i32>, Group<i32>);

impl Run {
    /// A lane whose run is short enough has it all in the first half. Gives `None` if they all are.
    #[inline(always)]
    fn halves(self) -> Option<[Self; 2]> {
        let Self(starts, ends) = self;
        let lengths: Group<i32> = lanes!(|lane| ends[lane] - starts[lane]);
        if greatest(lengths) <= LONGEST_RUN as i32 {
            return None;
        }
        let is_long = |lane: usize| mask(lengths[lane] > LONGEST_RUN as i32);
        let cuts = lanes!(|lane| select(is_long(lane), starts[lane] + lengths[lane] / 2 / BLOCK * BLOCK, ends[lane]));
        Some([Self(starts, cuts), Self(cuts, ends)])
    }
}

#[inline(always)]
fn add<T: Item>(a: Group<T>, b: Group<T>) -> Group<T> {
    lanes!(|lane| a[lane].plus(b[lane]).0)
}

impl<T: Item> Rows<T> {
    #[inline(always)]
    pub fn sum_in_pairs(&self, active: Group<i32>) -> Group<T> {
        let mut run = Run([0; GROUP], lanes!(|lane| self.lengths[lane] & active[lane]));
        // Recursion would not be inlined into the kernel. Each entry is a second half, and the sum of the first once known.
        let mut waiting: Vec<(Run, Option<Group<T>>)> = Vec::new();
        loop {
            while let Some([first, second]) = run.halves() {
                waiting.push((second, None));
                run = first;
            }
            let mut sums = self.sum_of_short(run);
            run = loop {
                match waiting.pop() {
                    None => return sums,
                    Some((_, Some(first))) => sums = add(first, sums),
                    Some((second, None)) => {
                        waiting.push((second, Some(sums)));
                        break second;
                    }
                }
            };
        }
    }

    #[inline(always)]
    fn sum_of_short(&self, Run(starts, ends): Run) -> Group<T> {
        let rests: Group<i32> = lanes!(|lane| starts[lane] + (ends[lane] - starts[lane]) / BLOCK * BLOCK);
        let (blocks, mut partial) = (self.rows_within(starts, rests), [[T::zeroed(); GROUP]; PARTIAL_SUMS]);
        for (place, sums) in partial.iter_mut().enumerate() {
            *sums = self.add_rows(*sums, (blocks.start + place..blocks.end).step_by(PARTIAL_SUMS), starts, rests);
        }
        let [a, b, c, d, e, f, g, h] = partial;
        let sums = add(add(add(a, b), add(c, d)), add(add(e, f), add(g, h)));
        self.add_rows(sums, self.rows_within(rests, ends), rests, ends)
    }

    /// Rows that take in each lane's indexes from its start up to its end.
    #[inline(always)]
    fn rows_within(&self, starts: Group<i32>, ends: Group<i32>) -> std::ops::Range<usize> {
        let is_empty: Group<i32> = lanes!(|lane| mask(starts[lane] >= ends[lane]));
        let end = (greatest(lanes!(|lane| ends[lane] & !is_empty[lane])) as usize).min(self.rows.len());
        least_index(lanes!(|lane| starts[lane] | is_empty[lane])).min(end)..end
    }

    #[inline(always)]
    fn add_rows(
        &self,
        mut sums: Group<T>,
        rows: impl Iterator<Item = usize>,
        starts: Group<i32>,
        ends: Group<i32>,
    ) -> Group<T> {
        for row in rows {
            let (Row(items), row) = (self.rows[row], row as i32);
            let is_within: Group<i32> = lanes!(|lane| mask((starts[lane] <= row) & (row < ends[lane])));
            sums = add(sums, lanes!(|lane| select(is_within[lane], items[lane], T::zeroed())));
        }
        sums
    }
}
