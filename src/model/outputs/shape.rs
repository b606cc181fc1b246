//! Histograms of an output's numbers.

use crate::stats::Ranked;

/// The shares to leave out at each end. The first is taken that leaves the middle of the numbers enough room.
const TAILS: [f64; 3] = [0.001, 0.01, 0.025];

/// How an output's numbers are spread. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(super) Ranked);

/// A histogram.
#[derive(Clone, Debug, PartialEq)]
pub struct Bars {
    /// Ascending, without gaps.
    pub bars: Vec<Bar>,
    /// The share of the numbers below the first bar.
    pub below: f64,
    /// The share of those beyond the last.
    pub above: f64,
    /// Whether all numbers are whole, and so are the edges.
    pub whole: bool,
    /// Whether the edges are evenly spaced in their logarithms.
    pub logarithmic: bool,
}

/// The numbers from `low` up to, but not including, `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    /// The lower edge.
    pub low: f64,
    /// The upper edge.
    pub high: f64,
    /// Their share of all numbers.
    pub share: f64,
}

impl Shape {
    /// The least value that this share of the numbers do not exceed.
    pub fn quantile(&self, share: f64) -> f64 {
        self.0.value_at(share)
    }

    /// The share of the numbers that are less than `edge`.
    pub fn share_below(&self, edge: f64) -> f64 {
        let spans = self.0.spans();
        let Some(span) = spans.get(spans.partition_point(|span| span.high < edge)) else { return 1.0 };
        let inside = if edge > span.low { (edge - span.low) / (span.high - span.low) } else { 0.0 };
        (span.before as f64 + inside * span.count as f64) / self.0.count() as f64
    }

    /// Up to `most` bars of a round width, though there may always be two. Far tails are left outside them.
    pub fn bars(&self, most: usize) -> Bars {
        let most = most.max(2);
        let min = self.quantile(0.0);
        let max = self.quantile(1.0);
        let all_whole = self.0.spans().iter().all(|span| span.low == span.high && span.low.fract() == 0.0);
        let (low, median, high) = (self.quantile(0.01), self.quantile(0.5), self.quantile(0.99));
        let logarithmic = min > 0.0 && high > 300.0 * low && high > 30.0 * median;
        let whole = all_whole && !logarithmic && min.abs().max(max.abs()) < 1e15;
        let edges = if logarithmic {
            let [low, high] = [TAILS[0], 1.0 - TAILS[0]].map(|share| libm::log10(self.quantile(share)));
            round_edges(low, high, most, false).map(|edges| edges.into_iter().map(libm::exp10).collect())
        } else if whole && max - min < most as f64 {
            round_edges(min, max, most, true)
        } else {
            let (low, high) = self.bulk();
            round_edges(low, high, most, whole)
        };
        let Some(edges) = edges.filter(|edges| edges.is_sorted_by(|a, b| a < b && b.is_finite())) else {
            let bars = vec![Bar { low: min, high: max.next_up().min(f64::MAX), share: 1.0 }];
            return Bars { bars, below: 0.0, above: 0.0, whole: false, logarithmic: false };
        };
        let share = |low, high| self.share_below(high) - self.share_below(low);
        Bars {
            bars: edges
                .windows(2)
                .map(|ends| Bar { low: ends[0], high: ends[1], share: share(ends[0], ends[1]) })
                .collect(),
            below: self.share_below(edges[0]),
            above: share(edges[edges.len() - 1], f64::INFINITY),
            whole,
            logarithmic,
        }
    }

    /// The range without far tails.
    fn bulk(&self) -> (f64, f64) {
        let without = |tail| (self.quantile(tail), self.quantile(1.0 - tail));
        let width = |(low, high): (f64, f64)| high - low;
        let ((min, max), middle) = (without(0.0), width(without(0.05)));
        let is_readable = |range: &(f64, f64)| width(*range) <= 4.0 * middle || middle == 0.0;
        let (low, high) = TAILS.map(without).into_iter().find(is_readable).unwrap_or(without(TAILS[2]));
        let near = if low < high { 0.2 * (high - low) } else { f64::INFINITY };
        (if low - min <= near { min } else { low }, if max - high <= near { max } else { high })
    }
}

/// The multiples of the least round width that put `low` and `high` within `most` bars.
fn round_edges(low: f64, high: f64, most: usize, whole: bool) -> Option<Vec<f64>> {
    let least = ((high - low) / most as f64).max(if whole { 1.0 } else { 0.0 });
    if !least.is_normal() {
        return None;
    }
    let power = libm::log10(least).floor();
    // Dividing by a power of ten gives 0.3 where multiplying gives 0.30000000000000004.
    let scaled = |digits: f64| if power < 0.0 { digits / libm::exp10(-power) } else { digits * libm::exp10(power) };
    let widths = [1.0, 2.0, 2.5, 5.0, 10.0, 20.0, 25.0, 50.0, 100.0].into_iter();
    widths.filter(|&digits| !whole || scaled(digits).fract() == 0.0).find_map(|digits| {
        let edge = |index: f64| scaled(index * digits) + 0.0;
        let bar_of = |value: f64| {
            let nearest = (value / scaled(digits)).round();
            if edge(nearest) <= value { nearest } else { nearest - 1.0 }
        };
        let first = bar_of(low);
        let count = bar_of(high) - bar_of(low) + 1.0;
        (1.0..=most as f64)
            .contains(&count)
            .then(|| (0..=count as u32).map(|bar| edge(first + f64::from(bar))).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{Quantiles, Record};
    use proptest::prelude::*;

    fn shape(values: impl IntoIterator<Item = f64>) -> Shape {
        let mut tally = Quantiles::default();
        values.into_iter().for_each(|value| tally.record(value));
        Shape(tally.ranked())
    }

    fn even(count: u32) -> impl Iterator<Item = f64> {
        (0..count).map(move |step| (f64::from(step) + 0.5) / f64::from(count))
    }

    #[test]
    fn whole_numbers_get_a_bar_each_and_others_round_edges() {
        let dice = shape([1.0, 2.0, 2.0, 4.0]).bars(20);
        let bars: Vec<_> = dice.bars.iter().map(|bar| (bar.low, bar.share)).collect();
        assert!(dice.whole && bars == [(1.0, 0.25), (2.0, 0.5), (3.0, 0.0), (4.0, 0.25)]);
        let uniform = shape(even(100_000)).bars(12);
        assert_eq!((uniform.bars.len(), uniform.bars[3].low, uniform.whole), (10, 0.3, false));
        assert!(uniform.bars.iter().all(|bar| (bar.share - 0.1).abs() < 1e-4));
    }

    #[test]
    fn heavy_tails_are_left_outside_or_get_a_log_scale() {
        let cauchy = shape(even(100_000).map(|u| (std::f64::consts::PI * (u - 0.5)).tan())).bars(40);
        assert!(cauchy.bars[0].low > -20.0 && cauchy.below > 0.01 && cauchy.above > 0.01 && !cauchy.logarithmic);
        let decades = shape(even(10_000).map(|u| 10_f64.powf(6.0 * u))).bars(7);
        assert!(decades.logarithmic && decades.bars.len() == 6 && decades.bars[2].low == 100.0);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn any_numbers_give_bars_that_add_up(
            values in prop::collection::vec(prop_oneof![prop::num::f64::ANY, Just(1.0), Just(1_f64.next_up()), Just(f64::MAX)], 1..6),
            most in 2..50_usize,
        ) {
            prop_assume!(values.iter().any(|value| value.is_finite()));
            let Bars { bars, below, above, .. } = shape(values).bars(most);
            prop_assert!((1..=most).contains(&bars.len()) && bars.iter().all(|bar| bar.high.is_finite() && bar.low.is_finite()));
            prop_assert!((below + above + bars.iter().map(|bar| bar.share).sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }
}
