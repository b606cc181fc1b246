//! Distributions of counts. Each gives a whole number as a float.

use super::unit;
use crate::random::functions::{exp, ln};
use crate::random::keyed_word;
use std::f64::consts::TAU;

/// Below this mean, counting up from 0 is as quick as rejection.
const LEAST_MEAN_FOR_REJECTION: f64 = 30.0;
/// The most trials of a binomial, and the largest mean of a Poisson number. Floats count exactly up to twice the latter.
const MOST_TRIALS: f64 = (1_u64 << 53) as f64;
const LARGEST_MEAN: f64 = MOST_TRIALS / 2.0;

/// The number of tries up to and with the first success, by inversion.
///
/// It ends at 36.7 / p, which leaves out a chance of 2^−53.
pub fn geometric(word: u64, p: f64) -> f64 {
    if !(p > 0.0 && p <= 1.0) {
        return f64::NAN;
    }
    (ln(unit(!word)) / libm::log1p(-p)).ceil().max(1.0)
}

/// A Poisson number, for a mean from 0 to 2^52.
///
/// A mean below 30 is inverted, and each count's chance is within 10^−14. A larger one takes
/// Hörmann's transformed rejection (PTRS, 1993), in which rounding changes a count's chance by a
/// relative 10^−14 × √mean at most.
pub fn poisson(word: u64, mean: f64) -> f64 {
    if !(0.0..=LARGEST_MEAN).contains(&mean) {
        return f64::NAN;
    }
    if mean < LEAST_MEAN_FOR_REJECTION {
        return count_up(unit(word), exp(-mean), |count| mean / count);
    }
    let width = 0.931 + 2.53 * mean.sqrt();
    let hat = Hat {
        centre: mean,
        shift: 0.43,
        width,
        tails: -0.059 + 0.024_83 * width,
        sure: 0.9277 - 3.6224 / (width - 2.0),
        height: 1.1239 + 1.1328 / (width - 3.4),
    };
    hat.draw(word, f64::INFINITY, |count| ln_poisson(count, mean))
}

/// The successes in `n` tries, for a whole `n` from 0 to 2^53.
///
/// It counts whichever of success and failure is rarer. A mean below 30 is inverted, and a larger one
/// takes Hörmann's BTRS (1993). The bias is as for [`poisson`].
pub fn binomial(word: u64, n: f64, p: f64) -> f64 {
    if !((0.0..=MOST_TRIALS).contains(&n) && (0.0..=1.0).contains(&p)) {
        return f64::NAN;
    }
    if p > 0.5 {
        return n - binomial(!word, n, 1.0 - p);
    }
    let (mean, q) = (n * p, 1.0 - p);
    if mean < LEAST_MEAN_FOR_REJECTION {
        let odds = p / q;
        return count_up(unit(word), exp(n * libm::log1p(-p)), |count| odds * (n - (count - 1.0)) / count).min(n);
    }
    let sd = (mean * q).sqrt();
    let width = 1.15 + 2.53 * sd;
    let hat = Hat {
        centre: mean,
        shift: 0.5,
        width,
        tails: -0.0873 + 0.0248 * width + 0.01 * p,
        sure: 0.92 - 4.2 / width,
        height: (2.83 + 5.1 / width) * sd,
    };
    // A binomial number is one of two Poisson numbers whose sum is known.
    let ln_weight = |count: f64| ln_poisson(count, mean) + ln_poisson(n - count, n - mean);
    hat.draw(word, n, |count| ln_weight(count) - ln_weight((mean + p).floor()))
}

/// Inverts a distribution from the chance of 0, and the ratio of each count's chance to the one before.
fn count_up(mut u: f64, mut chance: f64, ratio: impl Fn(f64) -> f64) -> f64 {
    /// Below the chance of 0 for every mean that is inverted. It ends a search that rounding has led astray.
    const NEGLIGIBLE: f64 = 1e-19;
    let mut count = 0.0;
    while u > chance && chance > NEGLIGIBLE {
        u -= chance;
        count += 1.0;
        chance *= ratio(count);
    }
    count
}

/// The curve that Hörmann's methods draw under. In his paper, `tails` is a, `width` b and `sure` v_r.
struct Hat {
    centre: f64,
    shift: f64,
    width: f64,
    tails: f64,
    sure: f64,
    height: f64,
}

impl Hat {
    fn draw(&self, mut word: u64, most: f64, ln_chance: impl Fn(f64) -> f64) -> f64 {
        // The whole part is added last, as a large one would round the fraction away.
        let whole = self.centre.floor();
        let shift = self.centre - whole + self.shift;
        loop {
            let (offset, level) = (unit(word) - 0.5, unit(keyed_word(word, 0)));
            let margin = 0.5 - offset.abs();
            let count = whole + ((2.0 * self.tails / margin + self.width) * offset + shift).floor();
            if margin >= 0.07 && level <= self.sure {
                return count;
            }
            let slope = self.tails / (margin * margin) + self.width;
            if (0.0..=most).contains(&count) && ln(level * self.height / slope) <= ln_chance(count) {
                return count;
            }
            word = keyed_word(word, 1);
        }
    }
}

/// The logarithm of a Poisson chance, in a form whose large terms do not cancel (Loader 2000).
fn ln_poisson(count: f64, mean: f64) -> f64 {
    if count < 16.0 {
        return count * ln(mean) - mean - libm::lgamma(count + 1.0);
    }
    let (excess, inverse) = (count - mean, 1.0 / count);
    let series = [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    let stirling = inverse * series.iter().fold(0.0, |sum, term| sum * inverse * inverse + term);
    excess - count * libm::log1p(excess / mean) - stirling - 0.5 * ln(TAU * count)
}
