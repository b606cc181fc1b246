//! Sobol indices, by the estimators of Saltelli (2010) for the first order and Jansen (1999) for the total.
//!
//! A trial is played as it is, giving a; with every input drawn again, giving b; and with one input as in b, giving c.
//! Then the mean of (a - b)² / 2 is the output's variance, that of (b - centre)(c - a) is the part due to
//! the input alone, and that of (c - a)² / 2 is the part in which it has any hand.

use crate::model::columns::BATCH;
use crate::model::outputs::moments::{LANES, siblings};
use crate::model::outputs::packed::Words;
use crate::simd::{Kernel, Simd};
use crate::stats::{Confidence, Estimate, Tally};

/// For each of two parts of the variance: the sum of its terms, that of their squares, and that of their
/// products with the terms of the whole variance. With every input drawn again, the second part is the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Shares([[f64; 3]; 2]);

impl Shares {
    /// The first-order and the total index, with intervals by the delta method. `None` if the output did not vary.
    pub fn indices(&self, whole: &Self, trials: u64, confidence: Confidence) -> Option<[Estimate; 2]> {
        let [variance, variance_squares, _] = whole.0[1];
        let index = |[sum, squares, products]: [f64; 3]| {
            let share = sum / variance;
            let residuals = squares - 2.0 * share * products + share * share * variance_squares;
            let interval = (trials > 1 && residuals.is_finite() && variance_squares.is_normal()).then(|| {
                let error = (residuals.max(0.0) * trials as f64 / (trials - 1) as f64).sqrt() / variance;
                let reach = confidence.student(trials - 1) * error;
                ((share - reach).clamp(0.0, 1.0), (share + reach).clamp(0.0, 1.0))
            });
            // Noise can take an estimate outside the range of a share.
            Estimate::new(share.clamp(0.0, 1.0) + 0.0, interval)
        };
        variance.is_normal().then(|| self.0.map(index))
    }
}

impl Tally for Shares {
    fn merge(&mut self, later: &Self) {
        self.0.as_flattened_mut().iter_mut().zip(later.0.as_flattened()).for_each(|(sum, more)| *sum += more);
    }
}

impl Words<6> for Shares {
    fn to_words(&self) -> [u64; 6] {
        bytemuck::cast(self.0)
    }

    fn from_words(words: [u64; 6]) -> Self {
        Self(bytemuck::cast(words))
    }
}

/// Room for the levels of six pairwise sums over a batch.
pub(super) type Levels = Box<[[f64; 6 * BATCH / 2]; 2]>;

/// Works out the shares for a batch, whose values are padded with zeros to a power of two.
pub(super) struct Sharing<'a> {
    /// The values a, b and c.
    pub values: [&'a [f64]; 3],
    /// Any number near the output's mean. It only lessens the noise.
    pub centre: f64,
    pub are_booleans: bool,
    pub levels: &'a mut Levels,
}

impl Kernel for Sharing<'_> {
    type Output = Shares;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Shares {
        // With so short a centre, no sum of booleans is rounded. So counting them gives the very same bits.
        if self.are_booleans && (0.0..=1.0).contains(&self.centre) && (16.0 * self.centre).fract() == 0.0 {
            return of_booleans(self.values, self.centre);
        }
        let half = (self.values[0].len() / 2).min(BATCH / 2);
        let [a, b, c] = self.values.map(|values| &values.as_chunks::<2>().0[..half]);
        let [level, next] = &mut **self.levels;
        let (mut level, mut next) = (level, next);
        // The six sums lie one after the other, so that one loop takes them all up a level.
        let (first, rest) = level.split_at_mut(half);
        let (first_squares, rest) = rest.split_at_mut(half);
        let (first_products, rest) = rest.split_at_mut(half);
        let (total, rest) = rest.split_at_mut(half);
        let (total_squares, rest) = rest.split_at_mut(half);
        let total_products = &mut rest[..half];
        for pair in 0..half {
            let [u, t, v] = terms(a[pair][0], b[pair][0], c[pair][0], self.centre);
            let [u2, t2, v2] = terms(a[pair][1], b[pair][1], c[pair][1], self.centre);
            (first[pair], first_squares[pair], first_products[pair]) = (u + u2, u * u + u2 * u2, u * v + u2 * v2);
            (total[pair], total_squares[pair], total_products[pair]) = (t + t2, t * t + t2 * t2, t * v + t2 * v2);
        }
        let mut length = 6 * half;
        while length > 6 {
            for (group, sums) in next.as_chunks_mut::<LANES>().0[..length.div_ceil(2 * LANES)].iter_mut().enumerate() {
                let [left, right] = siblings(level, group * LANES);
                (0..LANES).for_each(|lane| sums[lane] = left[lane] + right[lane]);
            }
            length /= 2;
            std::mem::swap(&mut level, &mut next);
        }
        // Adding zero turns -0.0 into 0.0.
        Shares([0, 3].map(|start| [0, 1, 2].map(|sum| level[start + sum] + 0.0)))
    }
}

#[inline(always)]
fn terms(a: f64, b: f64, c: f64, centre: f64) -> [f64; 3] {
    [(b - centre) * (c - a), 0.5 * (c - a) * (c - a), 0.5 * (b - a) * (b - a)]
}

/// Only the trials in which c differs from a add to the sums. They are of four kinds, by their a and b.
#[inline(always)]
fn of_booleans([a, b, c]: [&[f64]; 3], centre: f64) -> Shares {
    let (mut changed, mut with_a, mut with_b, mut with_both) = (0, 0, 0, 0);
    for ((&a, &b), &c) in a.iter().zip(b).zip(c) {
        changed += u64::from(a != c);
        with_a += u64::from((a != c) & (a == 1.0));
        with_b += u64::from((a != c) & (b == 1.0));
        with_both += u64::from((a != c) & (a == 1.0) & (b == 1.0));
    }
    let counts = [changed + with_both - with_a - with_b, with_b - with_both, with_a - with_both, with_both];
    let mut shares = Shares::default();
    for ((a, b), count) in [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)].into_iter().zip(counts) {
        let [u, t, v] = terms(a, b, 1.0 - a, centre);
        shares.merge(&Shares([u, t].map(|term| [term, term * term, term * v].map(|each| each * count as f64))));
    }
    shares
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Level;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(100))]

        #[test]
        fn counting_booleans_gives_the_bits_of_summing_them(
            values in prop::array::uniform3(prop::collection::vec(any::<bool>().prop_map(f64::from), 64)),
            sixteenths in 0..=16,
        ) {
            let values = values.each_ref().map(Vec::as_slice);
            let centre = f64::from(sixteenths) / 16.0;
            let levels = &mut Box::new(bytemuck::Zeroable::zeroed());
            let [summed, counted] = [false, true].map(|are_booleans| Level::best().run(Sharing { values, centre, are_booleans, levels }));
            prop_assert_eq!(summed.to_words(), counted.to_words());
        }
    }
}
