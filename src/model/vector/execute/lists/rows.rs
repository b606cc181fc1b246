//! The lists of one group of lanes. Row j holds item j of every lane, and each lane has a length of its own.
//!
//! An unused lane may hold any index at all, so every index is kept within the rows.

use super::item::Item;
use super::sorting::Networks;
use crate::model::vector::execute::registers::{Group, end_group, lanes, mask, select};
use crate::model::vector::tape::GROUP;
use std::ops::Range;

/// With so few rows, working on them all is quicker than finding out which matter.
const FEW_TO_SEARCH: usize = 4;

/// A list in a pool grows to twice its length and this much more.
pub const SPARE_ROOM: i32 = 4;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row<T>(pub Group<T>);

impl<T: Item> Row<T> {
    #[inline(always)]
    fn overwrite(&mut self, active: Group<i32>, new: Group<T>) {
        self.overwrite_known(self.0, active, new);
    }

    /// If the compiler saw that the old items go back where they came from, it would use a masked store. On AMD's CPUs
    /// that takes several times as long.
    #[inline(always)]
    fn overwrite_known(&mut self, old: Group<T>, active: Group<i32>, new: Group<T>) {
        std::hint::black_box(self).0 = lanes!(|lane| select(active[lane], new[lane], old[lane]));
    }
}

/// No length is more than the count of rows.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Rows<T> {
    pub lengths: Group<i32>,
    pub rows: Vec<Row<T>>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { lengths: [0; GROUP], rows: Vec::new() }
    }
}

/// Each lane's index, and the one that they all have if that is known.
#[derive(Clone, Copy)]
pub struct Indexes(pub Group<i32>, pub Option<i32>);

#[inline(always)]
pub fn greatest(ints: Group<i32>) -> i32 {
    ints.iter().fold(i32::MIN, |most, &int| most.max(int))
}

/// A negative one counts as huge.
#[inline(always)]
pub fn least_index(indexes: Group<i32>) -> usize {
    indexes.iter().fold(u32::MAX, |least, &index| least.min(index as u32)) as usize
}

impl<T: Item> Rows<T> {
    #[inline(always)]
    pub fn start(&mut self, items: &[T]) {
        self.lengths = [items.len() as i32; GROUP];
        self.rows.clear();
        self.rows.reserve(items.len());
        for &item in items {
            self.rows.push(Row([item; GROUP]));
        }
    }

    #[inline(always)]
    pub fn grow_to(&mut self, rows: usize) {
        while self.rows.len() < rows {
            self.rows.push(Row([T::zeroed(); GROUP]));
        }
    }

    /// At least the length of each masked lane.
    #[inline(always)]
    pub fn longest(&self, active: Group<i32>) -> usize {
        if self.rows.len() <= FEW_TO_SEARCH {
            return self.rows.len();
        }
        (greatest(lanes!(|lane| self.lengths[lane] & active[lane])) as usize).min(self.rows.len())
    }

    /// Rows that take in the index of each masked lane.
    #[inline(always)]
    fn rows_of(&self, active: Group<i32>, Indexes(indexes, shared): Indexes) -> Range<usize> {
        let (least, most) = if let Some(index) = shared {
            (index as u32 as usize, index)
        } else if self.rows.len() <= FEW_TO_SEARCH {
            return 0..self.rows.len();
        } else {
            let indexes: Group<i32> = lanes!(|lane| indexes[lane] | !active[lane]);
            (least_index(indexes), greatest(indexes))
        };
        let end = ((i64::from(most) + 1).max(0) as usize).min(self.rows.len());
        least.min(end)..end
    }

    #[inline(always)]
    pub fn get(&self, active: Group<i32>, indexes: Indexes) -> Group<T> {
        let (span, indexes) = (self.rows_of(active, indexes), indexes.0);
        if let [Row(only)] = self.rows[span.clone()] {
            return only;
        } else if span.len() > T::FEW_ROWS {
            return self.get_lane_by_lane(&indexes);
        }
        // The compiler can turn a choice between two rows into a choice of addresses, which does not vectorise.
        let mut found = [T::zeroed(); GROUP];
        for (row, Row(items)) in (span.start as i32..).zip(&self.rows[span]) {
            found = lanes!(|lane| found[lane].with_bits_of(items[lane], mask(indexes[lane] == row)));
            end_group();
        }
        found
    }

    #[inline(never)]
    fn get_lane_by_lane(&self, indexes: &Group<i32>) -> Group<T> {
        lanes!(|lane| self.rows.get(indexes[lane] as u32 as usize).map_or(T::zeroed(), |row| row.0[lane]))
    }

    #[inline(always)]
    pub fn set(&mut self, active: Group<i32>, indexes: Indexes, new: Group<T>) {
        self.set_among(self.rows_of(active, indexes), lanes!(|lane| indexes.0[lane] | !active[lane]), new);
    }

    /// A lane whose index is negative keeps its items.
    #[inline(always)]
    fn set_among(&mut self, span: Range<usize>, indexes: Group<i32>, new: Group<T>) {
        if span.len() > T::FEW_ROWS {
            return self.set_lane_by_lane(&indexes, &new);
        }
        for (row, items) in (span.start as i32..).zip(&mut self.rows[span]) {
            items.overwrite(lanes!(|lane| mask(indexes[lane] == row)), new);
        }
    }

    /// A lane whose index is out of range keeps its items.
    #[inline(never)]
    fn set_lane_by_lane(&mut self, indexes: &Group<i32>, new: &Group<T>) {
        let rows = &mut self.rows[..];
        let Some(last) = rows.len().checked_sub(1) else { return };
        for lane in 0..GROUP {
            let index = indexes[lane] as u32 as usize;
            let item = &mut rows[index.min(last)].0[lane];
            *item = std::hint::select_unpredictable(index > last, *item, new[lane]);
        }
    }

    #[inline(always)]
    pub fn swap(&mut self, active: Group<i32>, first: Group<i32>, second: Group<i32>) {
        self.swap_lane_by_lane(&lanes!(|lane| first[lane] & active[lane]), &lanes!(|lane| second[lane] & active[lane]));
    }

    #[inline(never)]
    fn swap_lane_by_lane(&mut self, first: &Group<i32>, second: &Group<i32>) {
        let rows = &mut self.rows[..];
        for lane in 0..GROUP {
            let (first, second) = (first[lane] as u32 as usize, second[lane] as u32 as usize);
            if first < rows.len() && second < rows.len() {
                (rows[first].0[lane], rows[second].0[lane]) = (rows[second].0[lane], rows[first].0[lane]);
            }
        }
    }

    #[inline(always)]
    pub fn push(&mut self, active: Group<i32>, new: Group<T>) {
        // While a loop fills a list, all that go on are at the end of its rows.
        let (count, is_any) = (self.rows.len() as i32, active.iter().fold(0, |any, lane| any | lane) < 0);
        if is_any && (0..GROUP).fold(0, |any, lane| any | (self.lengths[lane] ^ count) & active[lane]) == 0 {
            self.lengths = lanes!(|lane| self.lengths[lane] - active[lane]);
            return self.rows.push(Row(lanes!(|lane| select(active[lane], new[lane], T::zeroed()))));
        }
        let ends: Group<i32> = lanes!(|lane| self.lengths[lane] | !active[lane]);
        self.lengths = lanes!(|lane| self.lengths[lane] - active[lane]);
        let Ok(last) = usize::try_from(greatest(ends)) else { return };
        // Lanes in step all add to a new row, which then need not be cleared and read back.
        if last == self.rows.len() && least_index(ends) == last {
            return self.rows.push(Row(new));
        }
        self.grow_to(last + 1);
        self.set_among(if last < FEW_TO_SEARCH { 0 } else { least_index(ends) }..last + 1, ends, new);
    }

    /// Moves each masked lane's last item to an index, and those from there on along by one place.
    #[inline(always)]
    pub fn move_last_to(&mut self, active: Group<i32>, indexes: Indexes, last: Group<T>) {
        for row in (self.rows_of(active, indexes).start + 1..self.longest(active)).rev() {
            let earlier = self.rows[row - 1].0;
            self.rows[row].overwrite(lanes!(|lane| active[lane] & mask(indexes.0[lane] < row as i32)), earlier);
        }
        self.set(active, indexes, last);
    }

    #[inline(always)]
    pub fn remove(&mut self, active: Group<i32>, indexes: Indexes) {
        for row in self.rows_of(active, indexes).start..self.longest(active).saturating_sub(1) {
            let later = self.rows[row + 1].0;
            self.rows[row].overwrite(lanes!(|lane| active[lane] & mask(indexes.0[lane] <= row as i32)), later);
        }
        self.remove_last(active);
    }

    #[inline(always)]
    pub fn remove_last(&mut self, active: Group<i32>) {
        self.lengths = lanes!(|lane| (self.lengths[lane] + active[lane]).max(0));
    }

    #[inline(always)]
    pub fn copy_from(&mut self, active: Group<i32>, source: &Self) {
        let longest = source.longest(active);
        for (own, new) in self.rows.iter_mut().zip(&source.rows[..longest]) {
            own.overwrite(active, new.0);
        }
        for &new in &source.rows[self.rows.len().min(longest)..longest] {
            self.rows.push(new);
        }
        self.lengths = lanes!(|lane| self.lengths[lane] + ((source.lengths[lane] - self.lengths[lane]) & active[lane]));
    }

    /// Adds to each masked lane a run of the source's items, or else of its own. Gives the longest run.
    #[inline(always)]
    pub fn extend(&mut self, active: Group<i32>, source: Option<&Self>, [starts, counts]: [Group<i32>; 2]) -> usize {
        // A lane that has failed may hold any count.
        let most = 2 * source.unwrap_or(self).rows.len() as i32 + SPARE_ROOM;
        let counts: Group<i32> = lanes!(|lane| counts[lane].clamp(0, most) & active[lane]);
        let longest = greatest(counts) as usize;
        if longest == 0 {
            return 0;
        }
        let ends = self.lengths;
        self.lengths = lanes!(|lane| ends[lane] + counts[lane]);
        self.grow_to(greatest(self.lengths) as usize);
        let shared = |indexes: Group<i32>| {
            let indexes: Group<i32> = lanes!(|lane| indexes[lane] | mask(counts[lane] == 0));
            Some(least_index(indexes)).filter(|&least| least as i64 == i64::from(greatest(indexes)))
        };
        match (source, shared(starts), shared(ends)) {
            (Some(source), Some(start), Some(end)) => {
                let rows = self.rows[end..end + longest].iter_mut().zip(source.rows.iter().skip(start));
                for (row, (own, new)) in (0..).zip(rows) {
                    own.overwrite(lanes!(|lane| mask(row < counts[lane])), new.0);
                }
            }
            _ => self.extend_lane_by_lane(source, [&starts, &ends, &counts]),
        }
        longest
    }

    #[inline(never)]
    fn extend_lane_by_lane(&mut self, source: Option<&Self>, [starts, ends, counts]: [&Group<i32>; 3]) {
        for lane in 0..GROUP {
            let (start, end) = (starts[lane] as u32 as usize, ends[lane] as usize);
            for offset in 0..counts[lane] as usize {
                let Some(item) = source.unwrap_or(self).rows.get(start + offset).map(|row| row.0[lane]) else { break };
                self.rows[end + offset].0[lane] = item;
            }
        }
    }

    /// The first index of each masked lane's item, or else −1.
    #[inline(always)]
    pub fn find(&self, active: Group<i32>, wanted: Group<T>) -> Group<i32> {
        let mut places = [i32::MAX; GROUP];
        for (row, Row(items)) in self.rows[..self.longest(active)].iter().enumerate().rev() {
            places = lanes!(|lane| select(mask(items[lane].is_same(wanted[lane])), row as i32, places[lane]));
        }
        lanes!(|lane| places[lane] | mask(places[lane] >= self.lengths[lane]))
    }

    /// With it is a mask of the lanes whose sum grew too large for a whole number.
    #[inline(always)]
    pub fn sum(&self, active: Group<i32>) -> (Group<T>, Group<i32>) {
        let (mut sums, mut excesses) = ([T::zeroed(); GROUP], [0; GROUP]);
        for (row, Row(items)) in (0..).zip(&self.rows[..self.longest(active)]) {
            let terms: Group<T> = lanes!(|lane| select(mask(row < self.lengths[lane]), items[lane], T::zeroed()));
            excesses = lanes!(|lane| excesses[lane] | sums[lane].plus(terms[lane]).1);
            sums = lanes!(|lane| sums[lane].plus(terms[lane]).0);
        }
        (sums, lanes!(|lane| active[lane] & excesses[lane] >> 31))
    }

    /// The first item, unless later ones beat it. Only the masked lanes take part.
    #[inline(always)]
    pub fn best(&self, active: Group<i32>, beats: impl Fn(T, T) -> bool) -> Group<T> {
        let Some((&Row(mut best), others)) = self.rows.split_first() else { return [T::zeroed(); GROUP] };
        let lengths: Group<i32> = lanes!(|lane| self.lengths[lane] & active[lane]);
        for (row, Row(items)) in (1..).zip(&others[..self.longest(active).saturating_sub(1)]) {
            best = lanes!(|lane| select(
                mask((row < lengths[lane]) & beats(items[lane], best[lane])),
                items[lane],
                best[lane]
            ));
        }
        best
    }

    /// A mask of the lanes whose items all pass a test.
    #[inline(always)]
    pub fn all(&self, passes: impl Fn(T) -> bool) -> Group<i32> {
        let mut all = [-1; GROUP];
        for (row, Row(items)) in (0..).zip(&self.rows) {
            all = lanes!(|lane| all[lane] & mask((row >= self.lengths[lane]) | passes(items[lane])));
        }
        all
    }

    /// A lane that holds a NaN is left in an arbitrary order.
    #[inline(always)]
    pub fn sort(&mut self, active: Group<i32>, is_reversed: bool, networks: &mut Networks) {
        let (longest, last) = (self.longest(active), if is_reversed { T::LEAST } else { T::GREATEST });
        let Some(network) = networks.for_at_least(longest) else { return self.sort_each_lane(active, is_reversed) };
        let rows = &mut self.rows[..longest];
        // The places past a lane's end get a value that sorts last.
        for (row, items) in (0..).zip(&mut *rows) {
            items.overwrite(lanes!(|lane| mask(row >= self.lengths[lane])), [last; GROUP]);
        }
        for &[first, second] in network.iter().filter(|&&[_, second]| usize::from(second) < longest) {
            let [low, high] = if is_reversed { [second, first] } else { [first, second] }.map(usize::from);
            let (a, b) = (rows[low].0, rows[high].0);
            let swaps: Group<i32> = lanes!(|lane| active[lane] & mask(b[lane] < a[lane]));
            rows[low].overwrite_known(a, swaps, b);
            rows[high].overwrite_known(b, swaps, a);
        }
        // What lies past the ends may still be read by an unused lane, and must not seem to overflow there.
        for (row, items) in (0..).zip(rows) {
            items.overwrite(lanes!(|lane| mask(row >= self.lengths[lane])), [T::zeroed(); GROUP]);
        }
    }

    #[inline(never)]
    fn sort_each_lane(&mut self, active: Group<i32>, is_reversed: bool) {
        for lane in (0..GROUP).filter(|&lane| active[lane] < 0) {
            let rows = &mut self.rows[..self.lengths[lane] as usize];
            let mut items: Vec<T> = rows.iter().map(|row| row.0[lane]).collect();
            items.sort_unstable_by(|&a, &b| if is_reversed { b.order(a) } else { a.order(b) });
            rows.iter_mut().zip(items).for_each(|(row, item)| row.0[lane] = item);
        }
    }

    /// Swaps one of its lanes with one of another group's.
    #[inline(always)]
    pub fn swap_lane(&mut self, lane: usize, other: &mut Self, other_lane: usize) {
        let longer = self.lengths[lane].max(other.lengths[other_lane]) as usize;
        self.grow_to(longer);
        other.grow_to(longer);
        std::mem::swap(&mut self.lengths[lane], &mut other.lengths[other_lane]);
        for (Row(own), Row(others)) in self.rows[..longer].iter_mut().zip(&mut other.rows) {
            std::mem::swap(&mut own[lane], &mut others[other_lane]);
        }
    }
}
