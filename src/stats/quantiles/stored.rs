//! How quantiles are saved. Every later release must read this form.

use super::atoms::Atoms;
use super::bins::{Bins, LARGEST_SHIFT, PAGE, most_pages};
use super::frequent::{Frequent, REPORTED_ONE_IN, SAVED_ONE_IN};
use super::table::Table;
use super::{MOST_DISTINCT, MOST_LISTED, Quantiles, Store, key_of, value_of};
use crate::stats::packing::{Packer, Unpacker};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(PartialEq, Serialize, Deserialize)]
struct Stored {
    non_finite: u64,
    /// The shift and the exact values of a tally that is binned.
    binned: Option<(u32, Atoms)>,
    /// The number of rows. Then for each, ascending, its key's distance from the one before, and
    /// its counts, each as a change from the one before. A row is an exact value or a page of bins.
    rows: String,
    /// For a tally that is binned, the exact rows of its frequent values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    frequent: Option<String>,
}

/// The row before, which tells how large the next row's numbers will be.
#[derive(Default)]
struct Previous {
    key: u64,
    gap: u64,
    count: u64,
}

impl Previous {
    fn gap_order(&self) -> u32 {
        self.gap.checked_ilog2().unwrap_or(0)
    }

    /// Neighbouring counts differ by about their square root.
    fn count_order(&self) -> u32 {
        self.count.checked_ilog2().map_or(0, |bits| bits.div_ceil(2) + u32::from(bits > 0 && bits % 2 == 0))
    }
}

fn pack<const WIDTH: usize>(table: &Table<WIDTH>) -> String {
    pack_rows(table.sorted().into_iter().map(|(key, &counts)| (key, counts)))
}

/// The rows must be ascending.
pub(super) fn pack_rows<const WIDTH: usize>(rows: impl ExactSizeIterator<Item = (u64, [u64; WIDTH])>) -> String {
    let mut packer = Packer::default();
    let mut previous = Previous::default();
    packer.put(rows.len() as u64, 0);
    for (key, counts) in rows {
        packer.put(key - previous.key, previous.gap_order());
        (previous.key, previous.gap) = (key, key - previous.key);
        for count in counts {
            // 0, -1, 1, -2, ... become 0, 1, 2, 3, ...
            let change = count.wrapping_sub(previous.count) as i64;
            packer.put((change << 1 ^ change >> 63) as u64, previous.count_order());
            previous.count = count;
        }
    }
    packer.into_text()
}

/// The rows, and the sum of their counts.
pub(super) fn unpack<const WIDTH: usize>(text: &str, most_rows: usize) -> Option<(Table<WIDTH>, u64)> {
    let mut unpacker = Unpacker::new(text)?;
    let mut previous = Previous::default();
    let mut total = 0_u64;
    let rows = unpacker.take(0).filter(|&rows| rows <= most_rows as u64)?;
    let mut table = Table::default();
    for row in 0..rows {
        previous.gap = unpacker.take(previous.gap_order()).filter(|&gap| gap > 0 || row == 0)?;
        previous.key = previous.key.checked_add(previous.gap).filter(|&key| key < u64::MAX)?;
        let before = total;
        for count in table.row(previous.key) {
            let change = unpacker.take(previous.count_order())?;
            previous.count = previous.count.wrapping_add(change >> 1 ^ (change & 1).wrapping_neg());
            *count = previous.count;
            total = total.checked_add(*count).filter(|&total| total <= 1 << 62)?;
        }
        if total == before {
            return None;
        }
    }
    Some((table, total))
}

pub(super) fn is_number(key: u64) -> bool {
    value_of(key).is_finite() && key_of(value_of(key)) == key
}

/// Whether the exact values lie where the bins have room for them.
fn agree(bins: &Bins, atoms: Atoms, frequent: &Table<1>) -> bool {
    let last_page = (u64::MAX >> bins.shift) / PAGE as u64;
    let mut exact = atoms.ascending();
    if !(atoms.min.is_finite() && atoms.max.is_finite() && atoms.min < atoms.max)
        || atoms.at_min.min(atoms.at_max) == 0
        || !exact.is_sorted_by(|a, b| a.0 < b.0)
        || bins.pages.iter().any(|(page, _)| page > last_page)
    {
        return false;
    }
    for (key, &[times]) in frequent.iter() {
        match exact.iter().find(|atom| key_of(atom.0) == key) {
            Some(&(_, all)) if times <= all => {}
            None if is_number(key) && (atoms.min..atoms.max).contains(&value_of(key)) => {
                exact.push((value_of(key), times))
            }
            _ => return false,
        }
    }
    let mut placed = 0;
    let fits = |(first, last, count): (u64, u64, u64)| {
        let inside = exact.iter().filter(|&&(value, _)| (first..=last).contains(&key_of(value)));
        placed += inside.clone().count();
        let has_room = inside.map(|&(_, times)| u128::from(times)).sum::<u128>() <= count.into();
        has_room && last >= key_of(atoms.min) && first <= key_of(atoms.max)
    };
    bins.ascending().all(fits) && placed == exact.len()
}

impl Stored {
    /// With the frequent values that make up at least one in `one_in` of the numbers.
    fn of(tally: &Quantiles, one_in: u64) -> Self {
        let (binned, rows, frequent) = match &tally.settled().store {
            Store::Binned(bins, atoms, frequent) => {
                let mut table = Table::default();
                for (key, times) in frequent.at_least(one_in, tally.count) {
                    *table.row(key) = [times];
                }
                (Some((bins.shift, *atoms)), pack(&bins.pages), (table.len() > 0).then(|| pack(&table)))
            }
            Store::Exact(table) => (None, pack(table), None),
        };
        Self { non_finite: tally.non_finite, binned, rows, frequent }
    }

    fn into_tally(self) -> Option<Quantiles> {
        let (mut store, count, is_possible) = if let Some((shift, atoms)) = self.binned {
            let (pages, count) = unpack(&self.rows, most_pages(0))?;
            let bins = Bins { shift, pages };
            let (counts, _) =
                self.frequent.map_or(Some(Default::default()), |text| unpack(&text, SAVED_ONE_IN as usize))?;
            let is_possible = shift <= LARGEST_SHIFT && count > MOST_LISTED && agree(&bins, atoms, &counts);
            let mut frequent = Frequent::default();
            frequent.add_counts(&counts, 1);
            (Store::Binned(bins, atoms, frequent), count, is_possible)
        } else {
            let (table, count) = unpack(&self.rows, MOST_LISTED as usize)?;
            let is_small = table.len() <= MOST_DISTINCT || count <= MOST_LISTED;
            let is_possible = is_small && table.iter().all(|(key, _)| is_number(key));
            (Store::Exact(table), count, is_possible)
        };
        is_possible.then(|| {
            store.fit(count);
            Quantiles { count, non_finite: self.non_finite, store, waiting: Vec::new() }
        })
    }
}

impl PartialEq for Quantiles {
    fn eq(&self, other: &Self) -> bool {
        Stored::of(self, REPORTED_ONE_IN) == Stored::of(other, REPORTED_ONE_IN)
    }
}

impl Serialize for Quantiles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::of(self, SAVED_ONE_IN).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Quantiles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.into_tally().ok_or_else(|| de::Error::custom("its quantiles are impossible"))
    }
}
