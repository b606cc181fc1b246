//! The tally for a whole number.

use super::spread::Spread;
use super::{Confidence, Estimate, Outcome, Proportion, Record, Tally};
use crate::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

/// The widest span of values that is counted in an array.
const WIDEST_WINDOW: u64 = 4_096;

/// Counts each value exactly: the tally for an integer.
///
/// Values may be negative or far apart. Memory grows with the number of different values.
#[derive(Clone)]
pub struct Histogram<V = i64> {
    /// The key of `window[0]`.
    origin: u64,
    window: Vec<u64>,
    outliers: BTreeMap<u64, u64>,
    /// The sum of the outliers' counts. The window's is not kept, which would slow every trial.
    outlier_count: u64,
    value_type: PhantomData<V>,
}

/// The primitive integers of up to 64 bits. No other type can implement it.
pub trait Integer: sealed::Keyed {}

mod sealed {
    /// Maps values to unsigned keys in the same order, and back.
    pub trait Keyed: Copy + Send + Sync + std::fmt::Debug + serde::Serialize + serde::de::DeserializeOwned {
        #[doc(hidden)]
        const MIN: i128;
        #[doc(hidden)]
        const MAX: i128;

        #[doc(hidden)]
        fn key(self) -> u64;
        #[doc(hidden)]
        fn from_key(key: u64) -> Self;
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {}

        impl sealed::Keyed for $integer {
            const MIN: i128 = <$integer>::MIN as i128;
            const MAX: i128 = <$integer>::MAX as i128;

            #[inline]
            fn key(self) -> u64 {
                (self as u64).wrapping_sub(<$integer>::MIN as u64)
            }

            fn from_key(key: u64) -> Self {
                key.wrapping_add(<$integer>::MIN as u64) as Self
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl<V: Integer> Histogram<V> {
    /// Counts `value` a number of times at once.
    pub fn add(&mut self, value: V, times: u64) {
        match self.window_index(value.key()) {
            Some(index) => self.window[index] = self.window[index].saturating_add(times),
            None if times > 0 => self.add_outside_window(value.key(), times),
            None => {}
        }
    }

    /// Each value that was seen, ascending, with its count.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (V, u64)> + '_ {
        self.by_key().map(|(key, count)| (V::from_key(key), count))
    }

    /// All trials.
    pub fn count(&self) -> u64 {
        let in_window: u128 = self.window.iter().map(|&count| u128::from(count)).sum();
        u64::try_from(in_window + u128::from(self.outlier_count)).unwrap_or(u64::MAX)
    }

    /// How often one value came up, which gives its probability and interval.
    pub fn proportion(&self, value: V) -> Proportion {
        let key = value.key();
        let hits = self.window_index(key).map(|index| &self.window[index]);
        let hits = hits.or(self.outliers.get(&key)).copied().unwrap_or(0);
        Proportion::from_counts(hits, self.count() - hits)
    }

    /// The least value.
    pub fn min(&self) -> Option<V> {
        self.iter().next().map(|(value, _)| value)
    }

    /// The greatest value.
    pub fn max(&self) -> Option<V> {
        self.iter().next_back().map(|(value, _)| value)
    }

    /// The most frequent value; the least of them on a tie.
    pub fn mode(&self) -> Option<V> {
        self.iter().rev().max_by_key(|&(_, count)| count).map(|(value, _)| value)
    }

    /// The least value that at least this share of the trials do not exceed: 0.5 gives the median.
    /// `None` if there were no trials or the share is not from 0 to 1.
    pub fn quantile(&self, share: f64) -> Option<V> {
        let total = self.count() as f64;
        let mut seen = 0.0;
        let reached = self.iter().find(|&(_, count)| {
            seen += count as f64;
            seen / total >= share
        });
        reached.filter(|_| share >= 0.0).map(|(value, _)| value)
    }

    /// The mean, if there were trials.
    pub fn mean(&self) -> Option<f64> {
        let (floor, fraction) = self.mean_key()?;
        Some((i128::from(floor) + V::MIN) as f64 + fraction)
    }

    /// The sample variance, if there were two trials or more.
    pub fn variance(&self) -> Option<f64> {
        let (floor, fraction) = self.mean_key()?;
        let squares = self.by_key().map(|(key, count)| {
            let distance = (i128::from(key) - i128::from(floor)) as f64 - fraction;
            count as f64 * distance * distance
        });
        let count = self.count();
        (count > 1).then(|| squares.sum::<f64>() / (count - 1) as f64)
    }

    /// The square root of the [variance](Self::variance).
    pub fn std_dev(&self) -> Option<f64> {
        self.variance().map(f64::sqrt)
    }

    /// The mean with Student's t interval. This is what a precision applies to.
    pub fn estimate(&self, confidence: Confidence) -> Estimate {
        let (floor, fraction) = self.mean_key().unwrap_or_default();
        let distance = |value: V| ((i128::from(value.key()) - i128::from(floor)) as f64 - fraction).abs();
        let farthest = self.min().into_iter().chain(self.max()).map(distance).fold(0.0, f64::max);
        Estimate::of_mean(self.count(), self.mean(), self.variance().map(Spread::unscaled), farthest, confidence)
    }

    /// The mean of the keys, as a whole part and a fraction, so that large values lose no digits.
    fn mean_key(&self) -> Option<(u64, f64)> {
        let total = u128::from(self.count());
        let products = self.by_key().map(|(key, count)| u128::from(key) * u128::from(count));
        let sum = products.fold(0, u128::saturating_add);
        Some((sum.checked_div(total)? as u64, (sum % total) as f64 / total as f64))
    }

    fn by_key(&self) -> impl DoubleEndedIterator<Item = (u64, u64)> + '_ {
        let copied = |(&key, &count): (&u64, &u64)| (key, count);
        let window = self.window.iter().enumerate();
        (self.outliers.range(..self.origin).map(copied))
            .chain(window.map(|(index, &count)| (self.origin + index as u64, count)))
            .chain(self.outliers.range(self.origin..).map(copied))
            .filter(|&(_, count)| count > 0)
    }

    #[inline]
    fn window_index(&self, key: u64) -> Option<usize> {
        let index = key.wrapping_sub(self.origin);
        (index < self.window.len() as u64).then_some(index as usize)
    }

    /// The window only grows, so a key that it cannot take now it never can.
    #[cold]
    fn add_outside_window(&mut self, key: u64, times: u64) {
        if self.window.is_empty() {
            self.origin = key;
        }
        let first = self.origin.min(key);
        let last = key.max(self.origin + self.window.len().saturating_sub(1) as u64);
        if last - first >= WIDEST_WINDOW {
            let count = self.outliers.entry(key).or_default();
            *count = count.saturating_add(times);
            self.outlier_count = self.outlier_count.saturating_add(times);
            return;
        }
        self.window.splice(..0, std::iter::repeat_n(0, (self.origin - first) as usize));
        self.window.resize((last - first) as usize + 1, 0);
        self.origin = first;
        self.window[(key - first) as usize] = times;
    }
}

impl<V: Integer> Tally for Histogram<V> {
    fn merge(&mut self, later: &Self) {
        later.iter().for_each(|(value, count)| self.add(value, count));
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        Ok(vec![self.estimate(confidence)])
    }
}

impl<V: Integer> Record<V> for Histogram<V> {
    #[inline]
    fn record(&mut self, value: V) {
        match self.window_index(value.key()) {
            Some(index) => self.window[index] += 1,
            None => self.add_outside_window(value.key(), 1),
        }
    }
}

impl<V: Integer> Outcome for V {
    type Tally = Histogram<V>;

    fn empty_tally() -> Histogram<V> {
        Histogram::default()
    }
}

impl<V: Integer> Default for Histogram<V> {
    fn default() -> Self {
        Self { origin: 0, window: Vec::new(), outliers: BTreeMap::new(), outlier_count: 0, value_type: PhantomData }
    }
}

impl<V: Integer> PartialEq for Histogram<V> {
    fn eq(&self, other: &Self) -> bool {
        self.by_key().eq(other.by_key())
    }
}

impl<V: Integer> Eq for Histogram<V> {}

impl<V: Integer> fmt::Debug for Histogram<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// Stored as stretches of neighbouring values: `[[first value, [count, count, ...]], ...]`.
impl<V: Integer> Serialize for Histogram<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries = self.by_key().peekable();
        serializer.collect_seq(std::iter::from_fn(|| {
            let (first, count) = entries.next()?;
            let mut counts = vec![count];
            while let Some((_, count)) = entries.next_if(|&(key, _)| key - first == counts.len() as u64) {
                counts.push(count);
            }
            Some((V::from_key(first), counts))
        }))
    }
}

impl<'de, V: Integer> Deserialize<'de> for Histogram<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut histogram = Self::default();
        for (first, counts) in Vec::<(V, Vec<u64>)>::deserialize(deserializer)? {
            if i128::from(first.key()) + counts.len() as i128 - 1 > V::MAX - V::MIN {
                return Err(de::Error::custom("a value is too large for its type"));
            }
            for (offset, count) in (0..).zip(counts) {
                histogram.add(V::from_key(first.key() + offset), count);
            }
        }
        Ok(histogram)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn tally<V: Integer>(values: &[V]) -> Histogram<V> {
        let mut histogram = Histogram::default();
        values.iter().for_each(|&value| histogram.record(value));
        histogram
    }

    #[test]
    fn summaries_of_a_small_sample() {
        let histogram = tally(&[5, -3, 5, 2, -3, 9, 1, 0, 4, 0]);
        assert_eq!((histogram.min(), histogram.mode(), histogram.max()), (Some(-3), Some(-3), Some(9)));
        assert_eq!([0.0, 0.5, 0.7, 1.0].map(|share| histogram.quantile(share)), [-3, 1, 4, 9].map(Some));
        assert_eq!([-0.1, 1.1, f64::NAN].map(|share| histogram.quantile(share)), [None; 3]);
        assert_eq!((histogram.mean(), histogram.variance()), (Some(2.0), Some(130.0 / 9.0)));
        assert_eq!(histogram.proportion(5), Proportion::from_counts(2, 8));
    }

    #[test]
    fn the_largest_values_keep_their_variance() {
        assert_eq!(tally(&[u64::MAX, u64::MAX - 2, u64::MAX - 1]).variance(), Some(1.0));
        assert_eq!(tally(&[i64::MIN, i64::MAX, 1]).mean(), Some(0.0));
    }

    #[test]
    fn a_table_of_many_values_has_the_right_counts() {
        let mut histogram = Histogram::default();
        (0..100_000).for_each(|value| histogram.add(value * 7, 2));
        assert!(histogram.iter().all(|(value, _)| histogram.proportion(value) == Proportion::from_counts(2, 199_998)));
        histogram.add(-1_000_000, u64::MAX);
        assert_eq!(histogram.count(), u64::MAX);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn counts_survive_merging_and_storing(
            values in prop::collection::vec(prop_oneof![-5..5_i64, -5_000..5_000_i64, any::<i64>(), Just(i64::MAX), Just(i64::MIN)], 0..200),
            size in 1..50_usize,
        ) {
            let mut merged = Histogram::default();
            let mut expected = BTreeMap::new();
            values.chunks(size).for_each(|part| merged.merge(&tally(part)));
            values.iter().for_each(|&value| *expected.entry(value).or_insert(0) += 1);
            prop_assert_eq!(merged.count(), values.len() as u64);
            prop_assert!(merged.iter().eq(expected));
            let stored = serde_json::to_string(&merged).unwrap();
            prop_assert_eq!(serde_json::from_str::<Histogram>(&stored).unwrap(), merged);
        }
    }
}
