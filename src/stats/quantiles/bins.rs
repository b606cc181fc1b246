//! Counts in bins that are scaled to the data.
//!
//! A number's bin is its key, shifted right. Bins are kept in pages of 32 neighbours, and the
//! shift is the least that leaves few enough pages in use. It can only grow as numbers arrive, and
//! a larger shift joins whole bins, so the counts do not depend on the order of records and merges.

use super::table::Table;

pub(super) const PAGE: usize = 32;
/// With this shift, all finite numbers fit in 512 pages.
pub(super) const LARGEST_SHIFT: u32 = 50;

/// The most pages for a count of numbers. Eight tallies in each of 40 parts must fit in a saved
/// run. A small sample gets more, since its numbers lie less evenly inside a bin.
pub(super) fn most_pages(count: u64) -> usize {
    if count <= 1 << 18 { 2_048 } else { 896 }
}

/// The least further shift that leaves at most `most` of these ascending pages.
pub(super) fn bits_to_drop(pages: &[u64], most: usize) -> u32 {
    // Neighbours stay apart until the shift passes the highest bit in which they differ.
    let mut joined_at = [0; 65];
    for pair in pages.windows(2) {
        joined_at[(u64::BITS - (pair[0] ^ pair[1]).leading_zeros()) as usize] += 1;
    }
    (0..u64::BITS).find(|&bits| joined_at[bits as usize + 1..].iter().sum::<usize>() < most).unwrap_or(u64::BITS)
}

#[derive(Clone, Debug)]
pub(super) struct Bins {
    pub shift: u32,
    pub pages: Table<PAGE>,
}

impl Bins {
    pub fn new(shift: u32) -> Self {
        Self { shift, pages: Table::default() }
    }

    /// Empty bins, with a shift that these ascending keys will need once there are `count` numbers.
    pub fn for_keys(keys: &[u64], count: u64) -> Self {
        let pages: Vec<u64> = keys.iter().map(|key| key / PAGE as u64).collect();
        Self::new(bits_to_drop(&pages, most_pages(count)))
    }

    pub fn add(&mut self, key: u64, times: u64) {
        let bin = key >> self.shift;
        self.pages.row(bin / PAGE as u64)[bin as usize % PAGE] += times;
    }

    /// Adds ascending pages of bins as wide as these, which with all others hold `count` numbers.
    #[inline(always)]
    pub fn add_pages(&mut self, pages: &[u64], counts: &[[u16; PAGE]], count: u64) {
        let joined_bits = bits_to_drop(pages, most_pages(count));
        if joined_bits > 0 {
            self.widen(self.shift + joined_bits);
        }
        self.pages.reserve(pages.len() >> joined_bits);
        for (&page, counts) in pages.iter().zip(counts) {
            self.add_page(page, counts, joined_bits);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        if other.shift > self.shift {
            self.widen(other.shift);
        }
        for (page, counts) in other.pages.iter() {
            self.add_page(page, counts, self.shift - other.shift);
        }
    }

    /// Adds a page whose shift is less by `joined_bits`. A merge checks the total first, so no count overflows.
    #[inline(always)]
    fn add_page<C: Copy + Into<u64>>(&mut self, page: u64, counts: &[C; PAGE], joined_bits: u32) {
        let first = ((page * PAGE as u64) >> joined_bits) as usize % PAGE;
        let sums = &mut self.pages.row(page >> joined_bits)[first..];
        match joined_bits {
            0 => sums.iter_mut().zip(counts).for_each(|(sum, &count)| *sum += count.into()),
            1 => {
                sums.iter_mut().zip(counts.chunks_exact(2)).for_each(|(sum, two)| *sum += two[0].into() + two[1].into())
            }
            _ => {
                for (sum, joined) in sums.iter_mut().zip(counts.chunks(1 << joined_bits.min(PAGE.ilog2()))) {
                    *sum += joined.iter().map(|&count| count.into()).sum::<u64>();
                }
            }
        }
    }

    /// Widens the bins until few enough pages are in use.
    #[inline]
    pub fn fit(&mut self, count: u64) {
        if self.pages.len() > most_pages(count) {
            let pages: Vec<u64> = self.pages.sorted().into_iter().map(|(page, _)| page).collect();
            self.widen(self.shift + bits_to_drop(&pages, most_pages(count)));
        }
    }

    #[cold]
    fn widen(&mut self, shift: u32) {
        let narrow = std::mem::replace(self, Self::new(shift));
        self.pages.reserve(narrow.pages.len() * 5 / 8);
        self.merge(&narrow);
    }

    pub fn occupies_more_than(&self, bins: usize) -> bool {
        self.pages.iter().flat_map(|(_, counts)| counts).filter(|&&count| count > 0).nth(bins).is_some()
    }

    /// The first key, the last key and the count of each occupied bin, ascending.
    pub fn ascending(&self) -> impl Iterator<Item = (u64, u64, u64)> {
        let bins = self.pages.sorted().into_iter().flat_map(|(page, counts)| {
            (0..).zip(counts).map(move |(offset, &count)| (page * PAGE as u64 + offset, count))
        });
        let rest = (1 << self.shift) - 1;
        bins.filter(|&(_, count)| count > 0)
            .map(move |(bin, count)| (bin << self.shift, bin << self.shift | rest, count))
    }
}
