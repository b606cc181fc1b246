//! A tally's numbers in ascending order, and the estimates that follow from their ranks.

use super::atoms::Atoms;
use super::bins::Bins;
use super::{key_of, value_of};
use crate::stats::{Confidence, Estimate};

/// With fewer outcomes in a tail, their spread says too little to give an interval.
const SHORTEST_TAIL: f64 = 10.0;

/// Numbers that are known to lie from `low` to `high`. The two are equal for an exact value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub low: f64,
    pub high: f64,
    pub count: u64,
    /// How many numbers lie in earlier spans.
    pub before: u64,
    /// By how many ranks the span may be out, as a bin's other numbers may lie on either side of a frequent value.
    slack: u64,
}

impl Span {
    pub(super) fn new(low: f64, high: f64, count: u64) -> Self {
        Self { low, high, count, before: 0, slack: 0 }
    }

    /// The point at this fraction of the way through.
    fn at(self, fraction: f64) -> f64 {
        (self.low + (self.high - self.low) * fraction).min(self.high)
    }
}

/// Ascending spans, none empty and none overlapping.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ranked {
    spans: Vec<Span>,
}

impl Ranked {
    pub(super) fn of_values(values: impl Iterator<Item = (f64, u64)>) -> Self {
        let mut ranked = Self::default();
        values.for_each(|(value, count)| ranked.push(value, value, count));
        ranked
    }

    /// `frequent` has keys and their counts, ascending.
    pub(super) fn of_bins(bins: &Bins, atoms: Atoms, frequent: &[(u64, u64)]) -> Self {
        let mut ranked = Self::default();
        let exact = atoms.ascending();
        let is_inner = |&&(key, _): &&(u64, u64)| exact.iter().all(|&(value, _)| key_of(value) != key);
        let mut frequent = frequent.iter().filter(is_inner).peekable();
        for (first, last, count) in bins.ascending() {
            let inside = exact.iter().filter(|&&(value, _)| (first..=last).contains(&key_of(value)));
            let rest = inside.clone().fold(count, |rest, &(_, count)| rest.saturating_sub(count));
            let (low, high) = (value_of(first.max(key_of(atoms.min))), value_of(last.min(key_of(atoms.max))));
            // Zero is the first value of its bin, so each of the three is at an end.
            inside.clone().filter(|atom| atom.0 == low).for_each(|&(value, count)| ranked.push(value, value, count));
            let inner = std::iter::from_fn(|| frequent.next_if(|&&(key, _)| key <= last));
            ranked.push_bin(
                low,
                high + 0.0,
                rest,
                &inner.map(|&(key, times)| (value_of(key), times)).collect::<Vec<_>>(),
            );
            inside.filter(|atom| atom.0 != low).for_each(|&(value, count)| ranked.push(value, value, count));
        }
        ranked
    }

    /// Of exact values with their counts, and of layers of ascending bins. Bins of different layers may overlap, and
    /// are then cut at each other's edges. The numbers run from `min` to `max`.
    #[cfg(feature = "model")]
    pub(super) fn of_layers(mut values: Vec<(f64, u64)>, layers: &[Vec<Span>], (min, max): (f64, f64)) -> Self {
        values.retain(|&(_, count)| count > 0);
        values.extend(layers.iter().flatten().flat_map(|bin| [(bin.low, 0), (bin.high, 0)]));
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        let binned: u64 = layers.iter().flatten().map(|bin| bin.count).sum();
        // For each layer, its bins that reach beyond the last edge, and the count of the others.
        let mut layers: Vec<(&[Span], u64)> = layers.iter().map(|bins| (&bins[..], 0)).collect();
        let (mut ranked, mut placed, mut from) = (Self::default(), 0, min);
        for equal in values.chunk_by(|a, b| a.0 == b.0) {
            let edge = equal[0].0;
            let mut below = 0;
            for (bins, passed) in &mut layers {
                while let [bin, rest @ ..] = *bins
                    && bin.high <= edge
                {
                    (*bins, *passed) = (rest, *passed + bin.count);
                }
                let inside = bins.first().filter(|bin| bin.low < edge);
                let part = |bin: &Span| ((edge - bin.low) / (bin.high - bin.low) * bin.count as f64).round() as u64;
                below += *passed + inside.map_or(0, |bin| part(bin).min(bin.count));
            }
            // The least and the greatest number are known, though they lie in bins.
            let at_min = u64::from(ranked.spans.is_empty() && below > placed);
            let exact: u64 = equal.iter().map(|&(_, count)| count).sum();
            let is_last = below == binned && values[values.len() - 1].0 == edge;
            let at_max = u64::from(is_last && exact == 0 && below > placed + at_min);
            ranked.push(min, min, at_min);
            ranked.push(from, edge, below - placed - at_min - at_max);
            ranked.push(edge, edge, exact);
            ranked.push(max, max, at_max);
            (placed, from) = (below, edge);
        }
        let slack = ranked.count() / 1_000;
        ranked.spans.iter_mut().filter(|span| span.low < span.high).for_each(|span| span.slack = slack);
        ranked
    }

    /// Adds `count` numbers. Some are these ascending values, and the rest are taken to be evenly spread around them.
    fn push_bin(&mut self, low: f64, high: f64, count: u64, values: &[(f64, u64)]) {
        let rest = values.iter().fold(count, |rest, &(_, times)| rest.saturating_sub(times));
        let first_span = self.spans.len();
        let mut from = low;
        let mut placed = 0;
        for &(value, times) in values {
            let below = (((value - low) / (high - low) * rest as f64).round() as u64).min(rest);
            self.push(from, value, below - placed);
            self.push(value, value, times);
            (from, placed) = (value, below);
        }
        self.push(from, high, rest - placed);
        if !values.is_empty() {
            self.spans[first_span..].iter_mut().for_each(|span| span.slack = rest);
        }
    }

    fn push(&mut self, low: f64, high: f64, count: u64) {
        if count > 0 {
            self.spans.push(Span { before: self.count(), ..Span::new(low, high, count) });
        }
    }

    #[cfg(any(test, feature = "model"))]
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn count(&self) -> u64 {
        self.spans.last().map_or(0, |span| span.before.saturating_add(span.count))
    }

    /// The span of the number with this rank, from 1 to the count.
    fn span_of(&self, rank: u64) -> Span {
        self.spans[self.spans.partition_point(|span| span.before < rank) - 1]
    }

    /// The quantile without its interval. Inside a bin, the numbers are taken to be evenly spread.
    pub fn value_at(&self, share: f64) -> f64 {
        let count = self.count();
        if count == 0 {
            return f64::NAN;
        }
        let rank = ((share * count as f64).ceil() as u64).clamp(1, count);
        // The product may have been rounded up past a whole number.
        let rank = rank - u64::from(rank > 1 && (rank - 1) as f64 / count as f64 >= share);
        let span = self.span_of(rank);
        span.at((rank - span.before) as f64 / (span.count as f64 + 1.0))
    }

    /// The count of numbers below the true quantile is binomial, which bounds the quantile's rank.
    pub fn quantile(&self, share: f64, confidence: Confidence) -> Estimate {
        let count = self.count() as f64;
        let reach = confidence.standard_errors() * (count * share * (1.0 - share)).sqrt();
        let (first, last) = ((count * share + 0.5 - reach).floor(), (count * share + 0.5 + reach).ceil());
        let interval = (first >= 1.0 && last <= count).then(|| {
            let (first, last) = (first as u64, last as u64);
            let first = first.saturating_sub(self.span_of(first).slack).max(1);
            let last = (last + self.span_of(last).slack).min(self.count());
            (self.span_of(first).low, self.span_of(last).high)
        });
        Estimate::new(self.value_at(share), interval)
    }

    /// A tail's mean is its quantile plus the mean excess over that, divided by the tail's share.
    /// An error in the quantile cancels to first order, so the excesses alone give the interval.
    pub fn tail_mean(&self, share: f64, confidence: Confidence) -> Estimate {
        let quantile = self.value_at(share);
        let count = self.count() as f64;
        let upper = share >= 0.5;
        let in_tail = count * if upper { 1.0 - share } else { share };
        let end = if upper { self.value_at(1.0) } else { self.value_at(0.0) };
        if in_tail <= 1.0 {
            return Estimate::new(end, None);
        }
        // Excesses are taken as fractions of the largest, and halved, so that nothing overflows.
        let unit = (0.5 * end - 0.5 * quantile).abs().max(f64::MIN_POSITIVE);
        let mut left = in_tail;
        let mut sum = 0.0;
        let mut squares = 0.0;
        let mut widths = 0.0;
        for index in 0..self.spans.len() {
            let span = self.spans[if upper { self.spans.len() - 1 - index } else { index }];
            let taken = left.min(span.count as f64);
            let inward = 0.5 * taken / span.count as f64;
            let excess = (0.5 * span.at(if upper { 1.0 - inward } else { inward }) - 0.5 * quantile) / unit;
            sum += taken * excess;
            squares += taken * excess * excess;
            widths += taken / in_tail * (1.0 - inward) * (span.high - span.low);
            left -= taken;
            if left <= 0.0 {
                break;
            }
        }
        let value = quantile + unit * (sum / in_tail) + unit * (sum / in_tail);
        let interval = (in_tail.round() >= SHORTEST_TAIL).then(|| {
            let error = (squares - sum * sum / count).max(0.0).sqrt() / in_tail * unit * 2.0;
            let reach = confidence.student(in_tail.round() as u64 - 1) * error + widths;
            (value - reach, value + reach)
        });
        Estimate::new(value, interval.filter(|(low, high)| low.is_finite() && high.is_finite()))
    }
}
