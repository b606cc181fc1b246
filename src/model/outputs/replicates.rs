//! What an output also keeps under Sobol sampling, whose intervals come from the replicates.

use super::packed::Words;
use crate::model::columns::{BATCH, Column, Kind, Kinds};
use crate::random::{REPLICATES, trials_by_replicate};
use crate::simd::{Kernel, Simd};
use crate::stats::{Part, Tally};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// The most different values whose probabilities get their intervals from the replicates.
const MOST_VALUES: usize = 64;

type Counts = [u64; REPLICATES];
pub(crate) type Parts = [Part; REPLICATES];

fn replicate_of(trial: u64) -> usize {
    (trial % REPLICATES as u64) as usize
}

fn add_counts(counts: &mut Counts, more: &Counts) {
    counts.iter_mut().zip(more).for_each(|(count, more)| *count = count.saturating_add(*more));
}

/// In each replicate, the trials that gave a value, and the sum of their numbers and booleans.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sums {
    counts: Counts,
    sums: [f64; REPLICATES],
}

impl Default for Sums {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Sums {
    pub fn count(&self) -> u64 {
        self.counts.into_iter().fold(0, u64::saturating_add)
    }

    pub fn parts(&self) -> Parts {
        std::array::from_fn(|replicate| Part::of_total(self.sums[replicate], self.counts[replicate]))
    }
}

impl Tally for Sums {
    fn merge(&mut self, later: &Self) {
        add_counts(&mut self.counts, &later.counts);
        self.sums = added(&self.sums, &later.sums);
    }
}

impl Words<{ 2 * REPLICATES }> for Sums {
    fn to_words(&self) -> [u64; 2 * REPLICATES] {
        bytemuck::cast(*self)
    }

    fn from_words(words: [u64; 2 * REPLICATES]) -> Self {
        bytemuck::cast(words)
    }
}

/// Works out the sums of a batch.
pub(super) struct Summing<'a> {
    pub column: &'a Column,
    pub first_trial: u64,
}

impl Kernel for Summing<'_> {
    type Output = Sums;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Sums {
        let (Self { column: Column { values, kinds }, first_trial }, mut sums) = (self, Sums::zeroed());
        let mut numbers = Vec::new();
        let numbers = match kinds {
            Kinds::All(Kind::Missing) => return sums,
            Kinds::All(kind) => {
                sums.counts = trials_by_replicate(0..values.len() as u64);
                if *kind == Kind::Label { &numbers } else { values }
            }
            Kinds::Each(kinds) => {
                for row in kinds.chunks(REPLICATES) {
                    for (count, &kind) in sums.counts.iter_mut().zip(row) {
                        *count += u64::from(kind != Kind::Missing);
                    }
                }
                numbers.extend(
                    values.iter().zip(kinds).map(|(&value, &kind)| if kind == Kind::Label { 0.0 } else { value }),
                );
                &numbers
            }
        };
        sums.sums = sum_of_rows(numbers);
        sums.counts.rotate_right(replicate_of(first_trial));
        sums.sums.rotate_right(replicate_of(first_trial));
        sums
    }
}

/// Adds rows of 32 values in pairs, then pairs of pairs, as [every sum](super::pairwise) of a model is made.
#[inline(always)]
fn sum_of_rows(values: &[f64]) -> [f64; REPLICATES] {
    const LEVELS: usize = (BATCH / REPLICATES).ilog2() as usize + 1;
    // At each level, the sum of a branch that still lacks its right sibling.
    let mut waiting = [[0.0; REPLICATES]; LEVELS];
    let (rows, rest) = values.as_chunks();
    for (index, row) in rows.iter().enumerate() {
        let mut sum = *row;
        let level = index.trailing_ones() as usize;
        for earlier in &waiting[..level] {
            sum = added(earlier, &sum);
        }
        waiting[level] = sum;
    }
    let mut sum = [0.0; REPLICATES];
    sum[..rest.len()].copy_from_slice(rest);
    for (level, earlier) in waiting.iter().enumerate() {
        sum = added(if rows.len() >> level & 1 == 1 { earlier } else { &[0.0; REPLICATES] }, &sum);
    }
    sum
}

#[inline(always)]
fn added(a: &[f64; REPLICATES], b: &[f64; REPLICATES]) -> [f64; REPLICATES] {
    let mut sum = *a;
    for replicate in 0..REPLICATES {
        sum[replicate] += b[replicate];
    }
    sum
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Value {
    Number(f64),
    Label(String),
}

/// How often each replicate gave each number or label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ValueCounts {
    /// In the order in which the values first came up.
    Few(Vec<(Value, Counts)>),
    TooMany,
}

impl Default for ValueCounts {
    fn default() -> Self {
        Self::Few(Vec::new())
    }
}

impl ValueCounts {
    /// Counts a batch's values of one kind. `meaning` says what a number of the column stands for.
    pub fn record(&mut self, (column, first_trial): (&Column, u64), kind: Kind, meaning: impl Fn(f64) -> Value) {
        let Self::Few(rows) = self else { return };
        let of_kind: Vec<f64>;
        let values = if let Kinds::Each(kinds) = &column.kinds {
            of_kind = column
                .values
                .iter()
                .zip(kinds)
                .map(|(&value, &own)| if own == kind { value } else { f64::NAN })
                .collect();
            &of_kind
        } else {
            &column.values
        };
        let mut table = BatchCounts::EMPTY;
        if table.count(values).is_none() {
            return *self = Self::TooMany;
        }
        for (value, mut counts) in table.found().filter(|(value, _)| !value.is_nan()) {
            let Some(row) = row_of(rows, &meaning(value + 0.0)) else { return *self = Self::TooMany };
            counts.rotate_right(replicate_of(first_trial));
            add_counts(&mut rows[row].1, &counts);
        }
    }

    /// The share of each replicate that has this value.
    pub fn parts(&self, value: &Value) -> Option<Parts> {
        let Self::Few(rows) = self else { return None };
        let mut totals = [0; REPLICATES];
        rows.iter().for_each(|(_, counts)| add_counts(&mut totals, counts));
        let hits = rows.iter().find(|row| row.0 == *value).map_or([0; REPLICATES], |row| row.1);
        Some(std::array::from_fn(|replicate| Part::of_total(hits[replicate] as f64, totals[replicate])))
    }
}

impl Tally for ValueCounts {
    fn merge(&mut self, later: &Self) {
        let (Self::Few(rows), Self::Few(later)) = (&mut *self, later) else { return *self = Self::TooMany };
        for (value, counts) in later {
            let Some(row) = row_of(rows, value) else { return *self = Self::TooMany };
            add_counts(&mut rows[row].1, counts);
        }
    }
}

/// A hash table of a batch's values, with the count of each in every 32nd place.
struct BatchCounts {
    keys: [u64; 256],
    counts: [[u8; REPLICATES]; 256],
    /// The slots in use, in the order in which their values came up.
    used: Vec<u8>,
}

impl BatchCounts {
    const FREE: u64 = u64::MAX;
    const EMPTY: Self = Self { keys: [Self::FREE; 256], counts: [[0; REPLICATES]; 256], used: Vec::new() };

    /// It gives up at twice as many values as are of use.
    fn count(&mut self, values: &[f64]) -> Option<()> {
        for (place, value) in values.iter().enumerate() {
            let bits = value.to_bits();
            let mut slot = (bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8;
            if self.keys[usize::from(slot)] != bits {
                slot = self.find(bits, slot)?;
            }
            self.counts[usize::from(slot)][place % REPLICATES] += 1;
        }
        Some(())
    }

    #[cold]
    fn find(&mut self, bits: u64, mut slot: u8) -> Option<u8> {
        while self.keys[usize::from(slot)] != bits {
            if self.keys[usize::from(slot)] == Self::FREE {
                self.keys[usize::from(slot)] = bits;
                self.used.push(slot);
            } else {
                slot = slot.wrapping_add(1);
            }
        }
        (self.used.len() <= 2 * MOST_VALUES).then_some(slot)
    }

    fn found(&self) -> impl Iterator<Item = (f64, Counts)> {
        let slots = self.used.iter().map(|&slot| usize::from(slot));
        slots.map(|slot| (f64::from_bits(self.keys[slot]), self.counts[slot].map(u64::from)))
    }
}

/// The row of a value, which is added if it is new and there is room.
fn row_of(rows: &mut Vec<(Value, Counts)>, value: &Value) -> Option<usize> {
    rows.iter().position(|row| row.0 == *value).or_else(|| {
        rows.push((value.clone(), [0; REPLICATES]));
        (rows.len() <= MOST_VALUES).then(|| rows.len() - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Level;
    use proptest::prelude::*;

    fn sums(values: &[f64], kinds: Kinds, first_trial: u64) -> Sums {
        Level::best().run(Summing { column: &Column { values: values.to_vec(), kinds }, first_trial })
    }

    /// The definition: single trials, merged in halves.
    fn by_halves(values: &[f64], kinds: &[Kind], first_trial: u64) -> Sums {
        if let [kind] = kinds {
            return sums(values, Kinds::All(*kind), first_trial);
        }
        let half = values.len().next_power_of_two() / 2;
        let mut sums = by_halves(&values[..half], &kinds[..half], first_trial);
        sums.merge(&by_halves(&values[half..], &kinds[half..], first_trial + half as u64));
        sums
    }

    #[test]
    fn a_trial_goes_to_its_replicate() {
        let parts = sums(&[4.0, 7.0], Kinds::All(Kind::Number), 62).parts();
        assert_eq!([30, 31].map(|replicate| (parts[replicate].mean, parts[replicate].count)), [(4.0, 1), (7.0, 1)]);
    }

    #[test]
    fn values_are_counted_until_there_are_too_many() {
        let counted = |values: &mut dyn Iterator<Item = u32>| {
            let column = Column { values: values.map(f64::from).collect(), kinds: Kinds::All(Kind::Number) };
            let mut counts = ValueCounts::default();
            counts.record((&column, 0), Kind::Number, Value::Number);
            counts
        };
        let mut counts = counted(&mut (0..64).chain(0..64));
        let shares = counts.parts(&Value::Number(33.0)).unwrap().map(|part| part.mean);
        assert_eq!(shares[..3], [0.0, 0.5, 0.0]);
        counts.merge(&counted(&mut (64..65)));
        assert_eq!([counts, counted(&mut (0..65))], [ValueCounts::TooMany, ValueCounts::TooMany]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(100))]

        #[test]
        fn a_batch_gives_the_bits_of_the_definition(values in prop::collection::vec(-1e3..1e3_f64, 1..=BATCH)) {
            for values in [&values[..], &values[..1 << values.len().ilog2()]] {
                let numbers = vec![Kind::Number; values.len()];
                prop_assert_eq!(sums(values, Kinds::All(Kind::Number), 2_048), by_halves(values, &numbers, 2_048));
                let some: Vec<f64> = values.iter().map(|value| value.max(0.0)).collect();
                let kinds: Vec<Kind> = some.iter().map(|&value| if value > 0.0 { Kind::Number } else { Kind::Missing }).collect();
                prop_assert_eq!(sums(&some, Kinds::Each(kinds.clone()), 0), by_halves(&some, &kinds, 0));
            }
        }
    }
}
