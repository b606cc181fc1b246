//! The tally for the percentiles of a real number.

mod atoms;
mod bins;
mod counting;
mod frequent;
mod ranked;
#[cfg(feature = "model")]
pub(crate) mod sketch;
mod stored;
mod table;

pub(crate) use ranked::Ranked;

use super::{Confidence, Estimate, Record, Tally};
use crate::Error;
use crate::simd::Level;
use atoms::Atoms;
use bins::Bins;
use frequent::{Frequent, REPORTED_ONE_IN};
use std::borrow::Cow;
use std::fmt;
use table::Table;

/// Up to this many different values are counted exactly, however often they come up.
pub(crate) const MOST_DISTINCT: usize = 4_096;
/// Up to this many values are kept exactly, however many differ.
const MOST_LISTED: u64 = 32_767;

/// The percentiles and tail means of real numbers, in memory that does not grow with their count.
///
/// The tally is exact for up to 32,767 numbers, and for any count of up to 4,096 different ones.
/// Beyond that it counts in some 20,000 bins that are scaled to the data, and stays exact at zero,
/// the minimum, the maximum and any value that makes up 1% of the numbers. For smooth distributions,
/// heavy-tailed ones too, the bins move a quantile by less than 10^-4 in rank. Intervals allow for the
/// bins whatever the distribution. The order in which trials are recorded and merged never changes a result.
///
/// It offers no estimate to a [precision](crate::Simulation::precision): pair it with a
/// [`Mean`](crate::Mean) for that.
///
/// ```
/// use montecarlo::{Quantiles, Simulation};
/// use rand::RngExt;
///
/// let waits = Simulation::with_tally(Quantiles::default(), |rng| -(1.0 - rng.random::<f64>()).ln());
/// let run = waits.seed(1).trials(100_000).run()?;
/// let slow = run.tally().quantile(0.99, run.confidence())?;
/// let slowest = run.tally().tail_mean(0.99, run.confidence())?;
/// assert!((slow.value() - 4.6).abs() < 0.1 && (slowest.value() - 5.6).abs() < 0.2);
/// # Ok::<(), montecarlo::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Quantiles {
    count: u64,
    non_finite: u64,
    store: Store,
    /// Values that are not yet in the store. They are counted many at a time, and until then small
    /// tallies merge by joining these lists.
    waiting: Vec<f64>,
}

#[derive(Clone, Debug)]
enum Store {
    Exact(Table<1>),
    Binned(Bins, Atoms, Frequent),
}

impl Default for Store {
    fn default() -> Self {
        Self::Exact(Table::default())
    }
}

/// The bits of a number, changed so that they sort as the numbers do. Both zeros get one key.
#[inline(always)]
fn key_of(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

fn value_of(key: u64) -> f64 {
    f64::from_bits(if key >> 63 == 1 { key ^ 1 << 63 } else { !key })
}

impl Quantiles {
    /// The outcomes that were finite.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The outcomes that were NaN or infinite.
    pub fn non_finite(&self) -> u64 {
        self.non_finite
    }

    /// The least value that at least this share of the outcomes do not exceed: 0.5 gives the
    /// median, 0 the minimum and 1 the maximum.
    ///
    /// The interval runs between two outcomes, chosen by their ranks, so it holds for any
    /// distribution. There is none while too few outcomes lie beyond the quantile.
    ///
    /// # Errors
    /// [`Error::InvalidOption`] unless the share is from 0 to 1; [`Error::NonFinite`] if any
    /// outcome was NaN or infinite.
    pub fn quantile(&self, share: f64, confidence: Confidence) -> Result<Estimate, Error> {
        Ok(self.ranked_for(share)?.quantile(share, confidence))
    }

    /// The mean of the outcomes beyond a [quantile](Self::quantile), also called the expected
    /// shortfall: of the highest 1% for 0.99, and of the lowest 5% for 0.05. For 0.5 it is that of
    /// the higher half.
    ///
    /// The interval needs ten outcomes in the tail, and is too narrow until there are about 100.
    ///
    /// # Errors
    /// As for [`quantile`](Self::quantile).
    pub fn tail_mean(&self, share: f64, confidence: Confidence) -> Result<Estimate, Error> {
        Ok(self.ranked_for(share)?.tail_mean(share, confidence))
    }

    fn ranked_for(&self, share: f64) -> Result<Ranked, Error> {
        if !(0.0..=1.0).contains(&share) {
            Err(Error::invalid("share", "must be from 0 to 1"))
        } else if self.non_finite > 0 {
            Err(Error::NonFinite { count: self.non_finite })
        } else {
            Ok(self.ranked())
        }
    }

    /// The finite outcomes in order, to ask many questions of.
    pub(crate) fn ranked(&self) -> Ranked {
        match &self.settled().store {
            Store::Exact(table) => {
                Ranked::of_values(table.sorted().into_iter().map(|(key, &[count])| (value_of(key), count)))
            }
            Store::Binned(bins, atoms, frequent) => {
                Ranked::of_bins(bins, *atoms, &frequent.at_least(REPORTED_ONE_IN, self.count))
            }
        }
    }

    /// Records values, which must all be finite, faster than one by one.
    #[doc(hidden)]
    pub fn record_finite(&mut self, values: &[f64], level: Level) {
        for values in values.chunks(MOST_LISTED as usize + 1) {
            self.count += values.len() as u64;
            self.waiting.extend_from_slice(values);
            if counting::is_due(&self.waiting) {
                self.count_waiting(level);
            }
        }
    }

    /// Records a finite value a number of times at once.
    #[doc(hidden)]
    pub fn add(&mut self, value: f64, times: u64) {
        if times > 0 {
            let mut table = Table::default();
            *table.row(key_of(value)) = [times];
            self.merge(&Self { count: times, store: Store::Exact(table), ..Self::default() });
        }
    }

    /// Gives back the room that recording took, as a finished chunk's tally may be kept for long.
    #[cfg(feature = "model")]
    pub(crate) fn shrink(&mut self, level: Level) {
        if self.count > MOST_LISTED && !self.waiting.is_empty() {
            self.count_waiting(level);
        }
        self.waiting.shrink_to_fit();
    }

    /// This tally in the one form that its numbers give, however they arrived.
    fn settled(&self) -> Cow<'_, Self> {
        let mut tally = Cow::Borrowed(self);
        if !self.waiting.is_empty() {
            tally.to_mut().count_waiting(Level::best());
        }
        tally
    }

    fn count_waiting(&mut self, level: Level) {
        level.run(counting::Counting { store: &mut self.store, values: &self.waiting, count: self.count });
        self.waiting.clear();
        self.store.fit(self.count);
    }
}

impl Store {
    /// Gives up detail until the store is small enough for a tally of `count` numbers.
    fn fit(&mut self, count: u64) {
        match self {
            Self::Exact(table) if table.len() > MOST_DISTINCT && count > MOST_LISTED => {
                let keys: Vec<u64> = table.sorted().into_iter().map(|(key, _)| key).collect();
                self.replace_and_merge(Self::Binned(Bins::for_keys(&keys, count), Atoms::NONE, Frequent::default()));
            }
            Self::Exact(_) => {}
            Self::Binned(bins, ..) => bins.fit(count),
        }
    }

    fn merge(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Exact(table), Self::Exact(more)) => {
                more.iter().for_each(|(key, [times])| table.row(key)[0] += times)
            }
            (Self::Exact(_), Self::Binned(..)) => self.replace_and_merge(other.clone()),
            (Self::Binned(bins, atoms, frequent), Self::Exact(table)) => {
                frequent.add_block(table);
                for (key, &[times]) in table.iter() {
                    bins.add(key, times);
                    atoms.merge(Atoms::of(value_of(key), times));
                }
            }
            (Self::Binned(bins, atoms, frequent), Self::Binned(more_bins, more_atoms, more_frequent)) => {
                frequent.merge(more_frequent);
                bins.merge(more_bins);
                atoms.merge(*more_atoms);
            }
        }
    }

    fn replace_and_merge(&mut self, other: Self) {
        let earlier = std::mem::replace(self, other);
        self.merge(&earlier);
    }
}

impl Tally for Quantiles {
    fn merge(&mut self, later: &Self) {
        self.non_finite = self.non_finite.saturating_add(later.non_finite);
        // Only forged files can hold too many to count.
        if self.count.checked_add(later.count).is_some() {
            self.store.merge(&later.store);
            self.count += later.count - later.waiting.len() as u64;
            self.store.fit(self.count);
            self.record_finite(&later.waiting, Level::best());
            if self.waiting.is_empty() {
                self.waiting.shrink_to_fit();
            }
        }
    }
}

impl Record<f64> for Quantiles {
    #[inline]
    fn record(&mut self, value: f64) {
        if !value.is_finite() {
            self.non_finite += 1;
            return;
        }
        self.count += 1;
        self.waiting.push(value);
        if self.waiting.len() as u64 > MOST_LISTED {
            self.count_waiting(Level::best());
        }
    }
}

/// Prints the 5th, 50th and 95th percentiles with their 95% intervals.
impl fmt::Display for Quantiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.non_finite > 0 {
            return write!(f, "{}", Error::NonFinite { count: self.non_finite });
        }
        let ranked = self.ranked();
        for (name, share) in [("5%: ", 0.05), (", median: ", 0.5), (", 95%: ", 0.95)] {
            f.write_str(name)?;
            ranked.quantile(share, Confidence::default()).fmt(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
