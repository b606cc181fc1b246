//! How each output goes with a chosen one: their correlation, and the other's share of the chosen one's variance.
//!
//! The intervals are by the delta method, from moments up to the fourth. So they need no normal distribution, which a
//! risk that is mostly zero is far from having.

use super::packed::Words;
use crate::model::columns::{BATCH, Column, Kind};
use crate::simd::{Kernel, Simd};
use crate::stats::{Confidence, Estimate, Tally};
use serde::Serialize;

const POWERS: usize = 5;
const SUMS: usize = 15;
/// A variance below this share of the squares about the centre has lost too many digits for a correlation, and below
/// the second share for an interval.
const LEAST_VARIANCE: [f64; 2] = [1e-10, 1e-6];

/// One output, measured against another.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Driver {
    /// Its name.
    pub output: String,
    /// Pearson's. It is NaN if either output never varied.
    pub correlation: Estimate,
    /// Their covariance, over the other's variance.
    pub share: Estimate,
}

/// With x the driver and y the chosen output, each less its centre: the sums of x^i y^j for i + j up to 4, over the
/// trials that gave both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Products([f64; SUMS]);

/// The i and j of each sum, in order.
fn exponents() -> impl Iterator<Item = (usize, usize)> {
    (0..POWERS).flat_map(|i| (0..POWERS - i).map(move |j| (i, j)))
}

/// The middle value of a few trials.
pub(super) fn centre_of(column: &Column) -> f64 {
    let values = column.values.iter().enumerate().filter(|&(trial, _)| has_number(column.kind(trial)));
    let mut values: Vec<f64> = values.map(|(_, value)| value + 0.0).collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

#[inline(always)]
fn has_number(kind: Kind) -> bool {
    (kind == Kind::Number) | (kind == Kind::Bool)
}

impl Products {
    pub fn is_possible(&self, trials: u64) -> bool {
        (0.0..=trials as f64).contains(&self.0[0])
    }

    /// The mean of x^i y^j, with both taken about their means.
    fn central(&self, i: usize, j: usize) -> f64 {
        const CHOOSE: [[f64; POWERS]; POWERS] = [
            [1., 0., 0., 0., 0.],
            [1., 1., 0., 0., 0.],
            [1., 2., 1., 0., 0.],
            [1., 3., 3., 1., 0.],
            [1., 4., 6., 4., 1.],
        ];
        let power = |base: f64, exponent: usize| (0..exponent).fold(1.0, |product, _| product * base);
        let (x, y) = (-self.raw(1, 0), -self.raw(0, 1));
        let terms = exponents().filter(|&(a, b)| a <= i && b <= j);
        terms.map(|(a, b)| CHOOSE[i][a] * CHOOSE[j][b] * power(x, i - a) * power(y, j - b) * self.raw(a, b)).sum()
    }

    fn raw(&self, i: usize, j: usize) -> f64 {
        exponents().zip(self.0).find(|&(own, _)| own == (i, j)).map_or(0.0, |(_, sum)| sum / self.0[0])
    }

    pub fn driver(&self, output: &str, confidence: Confidence) -> Driver {
        let (count, m) = (self.0[0], |i, j| self.central(i, j));
        let (xx, xy, yy) = (m(2, 0), m(1, 1), m(0, 2));
        let [x_varies, y_varies] = [(xx, self.raw(2, 0)), (yy, self.raw(0, 2))]
            .map(|(variance, squares)| LEAST_VARIANCE.map(|least| variance.is_normal() && variance > least * squares));
        let has_interval = count > 2.0 && x_varies[1] && y_varies[1] && m(4, 0).is_normal() && m(0, 4).is_normal();
        let reach = |variance: f64| {
            let reach = || confidence.student(count as u64 - 2) * (variance.max(0.0) / (count - 2.0)).sqrt();
            (has_interval && variance.is_finite()).then(reach)
        };

        let slope = if y_varies[0] { xy / yy + 0.0 } else { f64::NAN };
        let of_slope = (m(2, 2) - 2.0 * slope * m(1, 3) + slope * slope * m(0, 4)) / yy / yy;
        let share = Estimate::new(slope, reach(of_slope).map(|reach| (slope - reach, slope + reach)));

        let scale = xx.sqrt() * yy.sqrt();
        let r = if x_varies[0] && y_varies[0] { (xy / scale).clamp(-1.0, 1.0) + 0.0 } else { f64::NAN };
        let (both, skew) = (m(2, 2) / xx / yy, m(3, 1) / xx / scale + m(1, 3) / yy / scale);
        let of_r = both - r * skew + 0.25 * r * r * (m(4, 0) / xx / xx + 2.0 * both + m(0, 4) / yy / yy);
        // On Fisher's scale the error is more nearly normal, and the interval stays between -1 and 1.
        let interval = reach(of_r).map(|reach| match 1.0 - r * r {
            ..1e-12 => (r, r),
            rest => [-reach, reach].map(|reach| libm::tanh(libm::atanh(r) + reach / rest)).into(),
        });
        Driver { output: output.into(), correlation: Estimate::new(r, interval), share }
    }
}

impl Tally for Products {
    fn merge(&mut self, later: &Self) {
        self.0.iter_mut().zip(later.0).for_each(|(sum, more)| *sum += more);
    }
}

impl Words<SUMS> for Products {
    fn to_words(&self) -> [u64; SUMS] {
        // The bits of a NaN differ between CPUs.
        self.0.map(|sum| if sum.is_nan() { f64::NAN } else { sum }.to_bits())
    }

    fn from_words(words: [u64; SUMS]) -> Self {
        Self(words.map(f64::from_bits))
    }
}

/// An output's powers in a batch, which are all 0 in a trial without a number. The trials stand in the order of their
/// reversed bits. Adding the second half to the first, again and again, is then [the usual tree](super::pairwise).
pub(super) struct Powers {
    rows: Box<[[f64; BATCH]; POWERS]>,
    length: usize,
}

impl Default for Powers {
    fn default() -> Self {
        Self { rows: Box::new([[0.0; BATCH]; POWERS]), length: 0 }
    }
}

impl Powers {
    #[inline(always)]
    fn fill(&mut self, column: &Column, centre: f64) {
        self.length = column.values.len().next_power_of_two().max(2);
        let [ones, first, second, third, fourth] = self.rows.each_mut().map(|row| &mut row[..self.length]);
        ones.fill(0.0);
        first.fill(0.0);
        for (trial, value) in column.values.iter().enumerate().filter(|&(trial, _)| has_number(column.kind(trial))) {
            let place = trial.reverse_bits() >> (usize::BITS - self.length.ilog2());
            (ones[place], first[place]) = (1.0, value - centre);
        }
        for (place, &x) in first.iter().enumerate() {
            (second[place], third[place], fourth[place]) = (x * x, x * x * x, (x * x) * (x * x));
        }
    }
}

/// Works out the products of each of a batch's columns with the chosen one.
pub(super) struct Multiplying<'a> {
    pub columns: &'a [Column],
    pub centres: &'a [f64],
    pub target: usize,
    pub room: &'a mut [Powers; 2],
}

impl Kernel for Multiplying<'_> {
    type Output = Vec<Products>;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Vec<Products> {
        let Self { columns, centres, target, room: [x, y] } = self;
        y.fill(&columns[target], centres[target]);
        let mut all = vec![Products::default(); columns.len()];
        let mut terms = [0.0; BATCH / 2];
        for ((column, &centre), Products(sums)) in columns.iter().zip(centres).zip(&mut all) {
            x.fill(column, centre);
            for ((i, j), sum) in exponents().zip(sums) {
                let mut half = x.length / 2;
                let [(a, later_a), (b, later_b)] = [&x.rows[i], &y.rows[j]].map(|row| row[..2 * half].split_at(half));
                for (place, term) in terms[..half].iter_mut().enumerate() {
                    *term = a[place] * b[place] + later_a[place] * later_b[place];
                }
                while half > 1 {
                    let (earlier, later) = terms[..half].split_at_mut(half / 2);
                    earlier.iter_mut().zip(later).for_each(|(term, later)| *term += *later);
                    half /= 2;
                }
                *sum = terms[0] + 0.0;
            }
        }
        all
    }
}
