//! Counts in [bins](super::super::bins), kept small: most counts take two bytes.

use super::super::bins::{PAGE, bits_to_drop};
use super::super::key_of;
use super::BLOCK_TRIALS;

const SIGN: u64 = 1 << 63;
/// The most bins of each sign that are counted in a plain array. Values that span more are sorted instead.
const WIDEST: u64 = 1 << 15;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Pages {
    pub shift: u32,
    /// The pages in use, ascending.
    numbers: Vec<u64>,
    /// The low 16 bits of each count.
    low: Vec<[u16; PAGE]>,
    /// Their other bits, for the few pages that have any. Each comes with its page's number, ascending.
    high: Vec<(u64, [u64; PAGE])>,
}

/// The bits of the least and the greatest size among some values, and whether any is negative.
#[inline(always)]
fn sizes(values: &[f64]) -> (u64, u64, bool) {
    let (mut least, mut greatest, mut any_bits) = (i64::MAX, 0, 0);
    for value in values {
        let size = (value.to_bits() & !SIGN) as i64;
        (least, greatest, any_bits) = (least.min(size), greatest.max(size), any_bits | value.to_bits());
    }
    (least as u64, greatest as u64, any_bits & SIGN != 0)
}

impl Pages {
    pub fn new(shift: u32) -> Self {
        Self { shift, ..Self::default() }
    }

    /// Of some of a block's values. There is at least one, and none is zero.
    #[inline(always)]
    pub fn of(values: &[f64], shift: u32) -> Self {
        let (least, greatest, has_negative) = sizes(values);
        let page = PAGE as u64;
        let start = (least >> shift) / page * page;
        let width = ((greatest >> shift) / page + 1) * page - start;
        if width > WIDEST {
            let mut counts: Vec<_> = values.iter().map(|&value| (key_of(value), 1)).collect();
            counts.sort_unstable();
            return Self::of_counts(&counts, shift);
        }
        let mut places = [0; BLOCK_TRIALS];
        for (place, value) in places.iter_mut().zip(values) {
            let for_sign = width & (value.to_bits() >> 63).wrapping_neg();
            *place = (((value.to_bits() & !SIGN) >> shift) - start + for_sign) as u32;
        }
        let mut counts = vec![0_u16; (width as usize) << usize::from(has_negative)];
        places[..values.len()].iter().for_each(|&place| counts[place as usize] += 1);

        let (positive, negative) = counts.as_chunks::<PAGE>().0.split_at((width / page) as usize);
        let (zero_page, first_page) = ((SIGN >> shift) / page, start / page);
        let room = (counts.len() / PAGE).min(values.len());
        let (mut numbers, mut low) = (Vec::with_capacity(room), Vec::with_capacity(room));
        for (index, &(mut row)) in negative.iter().enumerate().rev().filter(|&(_, row)| *row != [0; PAGE]) {
            row.reverse();
            numbers.push(zero_page - 1 - first_page - index as u64);
            low.push(row);
        }
        for (index, &row) in positive.iter().enumerate().filter(|&(_, row)| *row != [0; PAGE]) {
            numbers.push(zero_page + first_page + index as u64);
            low.push(row);
        }
        Self { shift, numbers, low, high: Vec::new() }
    }

    /// Of ascending keys, each with its count.
    fn of_counts(counts: &[(u64, u64)], shift: u32) -> Self {
        let mut pages = Self::new(shift);
        let page_of = |key: u64| (key >> shift) / PAGE as u64;
        for counts in counts.chunk_by(|a, b| page_of(a.0) == page_of(b.0)) {
            let mut row = [0; PAGE];
            counts.iter().for_each(|&(key, times)| row[(key >> shift) as usize % PAGE] += times);
            pages.add_row(page_of(counts[0].0), row);
        }
        pages
    }

    /// Adds ascending keys, each with its count. In all there will be at most `most` pages.
    pub fn add_counts(&mut self, counts: &[(u64, u64)], most: usize) {
        let numbers: Vec<u64> = counts.iter().map(|&(key, _)| (key >> self.shift) / PAGE as u64).collect();
        self.merge(&Self::of_counts(counts, self.shift + bits_to_drop(&numbers, most)));
    }

    /// The same for some of a block's values.
    #[inline(always)]
    pub fn add_values(&mut self, values: &[f64], most: usize) {
        // Bins too wide for these values' spread are quick to count, and nearly always show that they must be so wide.
        let (least, greatest, _) = sizes(values);
        let bins = (4 * most * PAGE).min(WIDEST as usize / 2) as u64;
        let quick_shift = u64::BITS - ((greatest - least) / bins).leading_zeros();
        let mut added = Self::of(values, self.shift.max(quick_shift));
        if added.shift > self.shift && added.numbers.len() <= most {
            added = Self::of(values, self.shift);
        }
        added.fit(0, most);
        self.merge(&added);
    }

    /// Empties each group of `group` bins that holds at least `least` of a block's values, and gives their numbers.
    #[inline(always)]
    pub fn take_crowded(&mut self, group: usize, least: u32) -> Vec<u64> {
        let mut crowded = Vec::new();
        for (&page, row) in self.numbers.iter().zip(&mut self.low) {
            if u32::from(row.iter().fold(0, |most, &count| count.max(most))) * (group as u32) < least {
                continue;
            }
            for (number, counts) in (page * (PAGE / group) as u64..).zip(row.chunks_exact_mut(group)) {
                if u32::from(counts.iter().sum::<u16>()) >= least {
                    counts.fill(0);
                    crowded.push(number);
                }
            }
        }
        crowded
    }

    /// The same for the groups on either side of these, which are ascending. It adds their numbers.
    pub fn take_neighbours(&mut self, groups: &mut Vec<u64>, group: usize, least: u32) {
        let in_page = (PAGE / group) as u64;
        for own in 0..groups.len() {
            for number in [groups[own].saturating_sub(1), groups[own] + 1] {
                let Ok(place) = self.numbers.binary_search(&(number / in_page)) else { continue };
                let counts = &mut self.low[place][(number % in_page) as usize * group..][..group];
                if u32::from(counts.iter().sum::<u16>()) >= least {
                    counts.fill(0);
                    groups.push(number);
                }
            }
        }
        groups.sort_unstable();
    }

    #[inline(always)]
    pub fn merge(&mut self, other: &Self) {
        if other.shift > self.shift {
            self.widen(other.shift);
        }
        self.add_joined(other);
    }

    /// Adds bins that are at most as wide as these.
    #[inline(always)]
    fn add_joined(&mut self, other: &Self) {
        let joined_bits = self.shift - other.shift;
        for (place, &page) in other.numbers.iter().enumerate() {
            let mut row = other.row(place);
            if joined_bits > 0 {
                let first = ((page * PAGE as u64) >> joined_bits) as usize % PAGE;
                for (offset, count) in std::mem::take(&mut row).into_iter().enumerate() {
                    row[first + (offset >> joined_bits)] += count;
                }
            }
            self.add_row(page >> joined_bits, row);
        }
    }

    #[inline(always)]
    fn row(&self, place: usize) -> [u64; PAGE] {
        let mut row = [0; PAGE];
        row.iter_mut().zip(&self.low[place]).for_each(|(count, &low)| *count = low.into());
        if let Ok(found) = self.find_high(self.numbers[place]) {
            row.iter_mut().zip(&self.high[found].1).for_each(|(count, high)| *count |= high << u16::BITS);
        }
        row
    }

    /// No count overflows, as no run has that many trials, and a saved one is checked.
    #[inline(always)]
    pub fn add_row(&mut self, page: u64, mut row: [u64; PAGE]) {
        if row.iter().fold(0, |any, count| any | count) == 0 {
            return;
        }
        let place = self.numbers.binary_search(&page).unwrap_or_else(|place| self.insert(place, page));
        let mut carries = 0;
        for (count, low) in row.iter_mut().zip(&mut self.low[place]) {
            *count += u64::from(*low);
            *low = *count as u16;
            *count >>= u16::BITS;
            carries |= *count;
        }
        if carries > 0 {
            self.carry(page, row);
        }
    }

    #[inline(always)]
    fn find_high(&self, page: u64) -> Result<usize, usize> {
        self.high.binary_search_by_key(&page, |&(own, _)| own)
    }

    #[inline(never)]
    fn carry(&mut self, page: u64, carries: [u64; PAGE]) {
        match self.find_high(page) {
            Ok(found) => self.high[found].1.iter_mut().zip(carries).for_each(|(high, carry)| *high += carry),
            Err(place) => {
                self.high.reserve_exact(1);
                self.high.insert(place, (page, carries));
            }
        }
    }

    #[inline(never)]
    fn insert(&mut self, place: usize, page: u64) -> usize {
        if self.low.len() == self.low.capacity() {
            let more = self.low.len() / 8 + 4;
            self.low.reserve_exact(more);
            self.numbers.reserve_exact(more);
        }
        self.numbers.insert(place, page);
        self.low.insert(place, [0; PAGE]);
        place
    }

    /// Widens the bins to at least this shift, and until at most `most` pages are in use.
    #[inline]
    pub fn fit(&mut self, least_shift: u32, most: usize) {
        if self.shift < least_shift {
            self.widen(least_shift);
        }
        if self.numbers.len() > most {
            self.widen(self.shift + bits_to_drop(&self.numbers, most));
        }
    }

    #[inline(never)]
    fn widen(&mut self, shift: u32) {
        let narrow = std::mem::replace(self, Self::new(shift));
        self.add_joined(&narrow);
    }

    /// Each page in use with its counts, ascending.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (u64, [u64; PAGE])> {
        self.numbers.iter().enumerate().map(|(place, &page)| (page, self.row(place)))
    }

    /// The number and the count of each occupied bin.
    pub fn ascending(&self) -> impl Iterator<Item = (u64, u64)> {
        let bins = self.rows().flat_map(|(page, row)| (0..).zip(row).map(move |(at, n)| (page * PAGE as u64 + at, n)));
        bins.filter(|&(_, count)| count > 0)
    }

    pub fn count(&self) -> u64 {
        self.rows().flat_map(|(_, row)| row).sum()
    }
}
