//! Counts thousands of values at a time.
//!
//! Vector code works out each value's place in a plain array of small counts, which is added to the
//! store at the end. That is several times faster than a look-up in the store for each value.

use super::atoms::Atoms;
use super::bins::{Bins, LARGEST_SHIFT, PAGE, most_pages};
use super::frequent::{Frequent, least_times};
use super::table::{Table, hash};
use super::{MOST_DISTINCT, MOST_LISTED, Store, key_of};
use crate::simd::{Kernel, Simd};
use crate::stats::extent::{extent, least_size};

/// Values that go through each step together.
const BLOCK: usize = 256;
/// Values that are counted in one pass of a loop.
const LANES: usize = 8;
/// The most bins of each sign in the array. Values that are too near zero for it are counted one by one.
const WIDEST: u64 = 4_096 * PAGE as u64;
/// Adding this to a number below 2^51 leaves it, rounded, in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;
const SIGN: u64 = 1 << 63;

/// Whether enough values wait. Small whole numbers are counted sooner, as they then take less room.
pub(super) fn is_due(waiting: &[f64]) -> bool {
    waiting.len() as u64 > MOST_LISTED
        || waiting.len() >= 4_096 && waiting[..32].iter().all(|&value| f64::from(value as i16) == value)
}

/// Adds finite values, at most 65,535, to a store that will then hold `count`.
pub(super) struct Counting<'a> {
    pub store: &'a mut Store,
    pub values: &'a [f64],
    pub count: u64,
}

impl Kernel for Counting<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        let Self { store, values, count } = self;
        let (min, max) = extent(values);
        let table = match store {
            Store::Binned(bins, atoms, frequent) => {
                return atoms.merge(count_in_bins(bins, frequent, values, (min, max), count));
            }
            Store::Exact(table) => table,
        };
        if let Some(counts) = count_whole_numbers(values, min, max) {
            for (offset, &times) in (0..).zip(&counts).filter(|&(_, &times)| times > 0) {
                table.row(key_of(min + f64::from(offset)))[0] += u64::from(times);
            }
            return;
        }
        // Binning is far quicker than counting values that mostly differ, and can prove that too many do.
        if count > MOST_LISTED && table.len() == 0 {
            let shift = least_shift(values, most_pages(count));
            if shift > 0 {
                let mut bins = Bins::new(shift);
                let mut frequent = Frequent::default();
                let atoms = count_in_bins(&mut bins, &mut frequent, values, (min, max), count);
                if bins.occupies_more_than(MOST_DISTINCT) {
                    *store = Store::Binned(bins, atoms, frequent);
                    return;
                }
            }
        }
        count_exactly(table, values);
    }
}

/// A shift that these values need at least, to fit in `most` pages. It is nearly always the one that they do need.
#[inline(always)]
fn least_shift(values: &[f64], most: usize) -> u32 {
    let mut least = 0;
    let mut enough = LARGEST_SHIFT;
    let mut places = [0; BLOCK];
    while least < enough {
        // Pages may share a mark, so there are at least as many pages as marks.
        let shift = least.midpoint(enough);
        let mut is_marked = [false; 1 << 14];
        let mut marks = 0;
        for block in values.chunks(BLOCK) {
            for (place, &value) in places.iter_mut().zip(block) {
                *place = hash((key_of(value) >> shift) / PAGE as u64) >> 50;
            }
            for &place in &places[..block.len()] {
                marks += usize::from(!std::mem::replace(&mut is_marked[place as usize], true));
            }
            if marks > most {
                break;
            }
        }
        if marks > most { least = shift + 1 } else { enough = shift }
    }
    least
}

/// Keeps the counts of recent values in an array by their hashes, and so seldom has to search the table.
#[inline(always)]
pub(super) fn count_exactly(table: &mut Table<1>, values: &[f64]) {
    let mut recent = [(0, 0); 1 << 11];
    let mut keys = [0; BLOCK];
    let mut places = [0; BLOCK];
    for block in values.chunks(BLOCK) {
        for ((key, place), &value) in keys.iter_mut().zip(&mut places).zip(block) {
            (*key, *place) = (key_of(value), hash(key_of(value)) >> 53);
        }
        for (&key, &place) in keys[..block.len()].iter().zip(&places) {
            let (known, times) = &mut recent[place as usize];
            if *known == key {
                *times += 1;
            } else {
                if *times > 0 {
                    table.row(*known)[0] += *times;
                }
                (*known, *times) = (key, 1);
            }
        }
    }
    recent.iter().filter(|&&(_, times)| times > 0).for_each(|&(key, times)| table.row(key)[0] += times);
}

/// How often each number from `min` on came up, if all are whole and close together.
#[inline(always)]
fn count_whole_numbers(values: &[f64], min: f64, max: f64) -> Option<Vec<u16>> {
    if !(max - min < 2.0 * MOST_DISTINCT as f64 && f64::from(min as i32) == min) {
        return None;
    }
    let mut counts = vec![0; (max - min) as usize + 1];
    let mut places = [0; BLOCK];
    for block in values.chunks(BLOCK) {
        let mut fractions = 0;
        for (place, &value) in places.iter_mut().zip(block) {
            fractions |= u64::from(value + ROUNDER - ROUNDER != value);
            *place = (value + (ROUNDER - min)).to_bits() - ROUNDER.to_bits();
        }
        if fractions > 0 {
            return None;
        }
        count_places(&mut counts, &places[..block.len()]);
    }
    Some(counts)
}

#[inline(always)]
fn count_places(counts: &mut [u16], places: &[u64]) {
    let (groups, rest) = places.as_chunks::<LANES>();
    for group in groups {
        group.iter().for_each(|&place| counts[place as usize] += 1);
    }
    rest.iter().for_each(|&place| counts[place as usize] += 1);
}

/// The array holds the bins of positive values by size, then those of negative ones, then a few
/// places for whatever is too small: several, so that a run of zeros does not wait on one counter.
#[inline(always)]
fn count_in_bins(
    bins: &mut Bins,
    frequent: &mut Frequent,
    values: &[f64],
    (min, max): (f64, f64),
    count: u64,
) -> Atoms {
    let shift = bins.shift;
    let page = PAGE as u64;
    let size = |value: f64| (value.to_bits() & !SIGN) >> shift;
    let end = (size(min).max(size(max)) / page + 1) * page;
    let nearest_zero = if min > 0.0 { min } else { least_size(values) };
    let start = (size(nearest_zero) / page * page).clamp(end.saturating_sub(WIDEST), end);
    let width = end - start;
    let too_small = if min < 0.0 { 2 * width } else { width };

    let mut counts = vec![0; too_small as usize + LANES];
    let mut places = [0; BLOCK];
    let mut atoms = Atoms { min, max, ..Atoms::NONE };
    for block in values.chunks(BLOCK) {
        for (index, (place, &value)) in places.iter_mut().zip(block).enumerate() {
            let offset = size(value) as i64 - start as i64;
            let inside = (offset as u64).wrapping_add(width & u64::from(value < 0.0).wrapping_neg());
            let is_too_small = u64::from(offset < 0).wrapping_neg();
            *place = inside & !is_too_small | (too_small + (index % LANES) as u64) & is_too_small;
            atoms.at_min += u64::from(value == min);
            atoms.at_max += u64::from(value == max);
            atoms.zeros += u64::from(value == 0.0);
        }
        count_places(&mut counts, &places[..block.len()]);
    }

    let (inside, outside) = counts.split_at(too_small as usize);
    let (positive, negative) = inside.as_chunks::<PAGE>().0.split_at((width / page) as usize);
    let (zero_page, first_page) = ((SIGN >> shift) / page, start / page);
    let mut pages = Vec::new();
    let mut rows = Vec::with_capacity(positive.len() + negative.len());
    for (index, &(mut row)) in negative.iter().enumerate().rev().filter(|&(_, row)| *row != [0; PAGE]) {
        row.reverse();
        pages.push(zero_page - 1 - first_page - index as u64);
        rows.push(row);
    }
    for (index, &row) in positive.iter().enumerate().filter(|&(_, row)| *row != [0; PAGE]) {
        pages.push(zero_page + first_page + index as u64);
        rows.push(row);
    }
    bins.add_pages(&pages, &rows, count);

    let left_out: u64 = outside.iter().map(|&times| u64::from(times)).sum();
    let least = least_times(values.len() as u64) as u16;
    let mut crowded = 0_u16;
    for &times in inside {
        crowded += if times >= least { times } else { 0 };
    }
    frequent.record(values, u64::from(crowded) + left_out.saturating_sub(atoms.zeros));
    if left_out > 0 && atoms.zeros > 0 {
        bins.add(key_of(0.0), atoms.zeros);
    }
    if left_out > atoms.zeros {
        // Less one, a zero's bits wrap round. So it takes no branch of its own, which could not be foreseen.
        let is_tiny = |value: f64| (value.to_bits() & !SIGN).wrapping_sub(1) < (start << shift) - 1;
        for &value in values.iter().filter(|&&value| is_tiny(value)) {
            bins.add(key_of(value), 1);
            bins.fit(count);
        }
    }
    atoms
}
