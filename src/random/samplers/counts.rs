//! Distributions of counts. Each gives a whole number as a float.

use super::{BLOCK, unit};
use crate::random::functions::{blend, exp, exp_each, ln, ln_each, mask};
use crate::random::keyed_word;
use std::f64::consts::TAU;

/// Below this mean, counting up from 0 is as quick as rejection.
const LEAST_MEAN_FOR_REJECTION: f64 = 30.0;
/// The most trials of a binomial, and the largest mean of a Poisson number. Floats count exactly up to twice the latter.
const MOST_TRIALS: f64 = (1_u64 << 53) as f64;
const LARGEST_MEAN: f64 = MOST_TRIALS / 2.0;
/// Below the chance of 0 for every mean that is inverted. It ends a search that rounding has led astray.
const NEGLIGIBLE: f64 = 1e-19;
/// How many searches go in step. All wait for the longest.
const TOGETHER: usize = 32;
const KNOWN_CHANCES: usize = 128;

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
    Hat::of_poisson(mean).draw(word, f64::INFINITY, |count| ln_poisson(count, mean))
}

/// [`poisson`] of each word and mean.
#[inline(always)]
pub fn poisson_each(words: &[u64], means: &[f64], out: &mut [f64]) {
    let mut chances = KnownChances::default();
    for ((words, means), out) in words.chunks(BLOCK).zip(means.chunks(BLOCK)).zip(out.chunks_mut(BLOCK)) {
        for ((words, means), out) in words.chunks(TOGETHER).zip(means.chunks(TOGETHER)).zip(out.chunks_mut(TOGETHER)) {
            count_up_together(words, means, out);
        }
        let (mut places, mut count) = ([0; BLOCK], 0);
        for (place, mean) in means.iter().enumerate() {
            places[count % BLOCK] = place;
            count += usize::from((LEAST_MEAN_FOR_REJECTION..=LARGEST_MEAN).contains(mean));
        }
        reject_together(words, means, &mut places[..count], out, &mut chances);
    }
}

/// The Poisson numbers whose means are inverted. The others get NaN.
#[inline(always)]
fn count_up_together(words: &[u64], means: &[f64], out: &mut [f64]) {
    let (mut left, mut chances, mut exponents) = ([0.0; TOGETHER], [0.0; TOGETHER], [0.0; TOGETHER]);
    let mut going_on = 0;
    for (i, ((&word, &mean), out)) in words.iter().zip(means).zip(&mut *out).enumerate().take(TOGETHER) {
        let is_inverted = mask((0.0..LEAST_MEAN_FOR_REJECTION).contains(&mean));
        (left[i], exponents[i]) = (blend(is_inverted, unit(word), 0.0), blend(is_inverted, -mean, 0.0));
        *out = blend(is_inverted, 0.0, f64::NAN);
        going_on |= is_inverted;
    }
    if going_on == 0 {
        return;
    }
    exp_each(&exponents, &mut chances);
    let (mut counts, mut count) = ([0.0; TOGETHER], 0.0);
    while going_on != 0 {
        (going_on, count) = (0, count + 1.0);
        for i in 0..TOGETHER {
            let goes_on = mask((left[i] > chances[i]) & (chances[i] > NEGLIGIBLE));
            left[i] -= chances[i];
            counts[i] = blend(goes_on, count, counts[i]);
            // A chance of 0 keeps a finished search from starting again.
            chances[i] = blend(goes_on, chances[i] * (-exponents[i] / count), 0.0);
            going_on |= goes_on;
        }
    }
    out.iter_mut().zip(counts).for_each(|(out, count)| *out += count);
}

/// The Poisson numbers at these places. Each round makes one try for all that are left.
#[inline(always)]
fn reject_together(words: &[u64], means: &[f64], mut places: &mut [usize], out: &mut [f64], known: &mut KnownChances) {
    if places.is_empty() {
        return;
    }
    let (mut own_words, mut own_means, mut counts) = ([0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]);
    let (mut levels, mut ln_levels, mut doubtful) = ([1.0; BLOCK], [0.0; BLOCK], [0; BLOCK]);
    for (i, &place) in places.iter().enumerate() {
        (own_words[i], own_means[i]) = (words[place], means[place]);
    }
    while !places.is_empty() {
        let length = places.len().next_multiple_of(8).min(BLOCK);
        for i in 0..length {
            let attempt = Hat::of_poisson(own_means[i]).attempt(own_words[i]);
            (counts[i], levels[i]) = (attempt.count, blend(mask(attempt.is_sure), 0.0, attempt.level));
        }
        let mut count = 0;
        for (i, &place) in places.iter().enumerate() {
            (out[place], doubtful[count % BLOCK]) = (counts[i], i);
            let is_doubtful = levels[i] != 0.0;
            levels[count % BLOCK] = levels[i];
            count += usize::from(is_doubtful);
        }
        ln_each(&levels[..count], &mut ln_levels[..count]);
        let mut left = 0;
        for (&i, &ln_level) in doubtful[..count].iter().zip(&ln_levels) {
            let is_accepted = counts[i] >= 0.0 && ln_level <= known.ln_poisson(counts[i], own_means[i]);
            (places[left], own_words[left], own_means[left]) = (places[i], keyed_word(own_words[i], 1), own_means[i]);
            left += usize::from(!is_accepted);
        }
        places = &mut places[..left];
    }
}

/// Recent results of [`ln_poisson`], each after its count and mean. Draws often share their mean.
struct KnownChances([[f64; 3]; KNOWN_CHANCES]);

impl Default for KnownChances {
    fn default() -> Self {
        Self([[f64::NAN; 3]; _])
    }
}

impl KnownChances {
    #[inline(always)]
    fn ln_poisson(&mut self, count: f64, mean: f64) -> f64 {
        let entry = &mut self.0[count as usize % KNOWN_CHANCES];
        if entry[..2] != [count, mean] {
            *entry = [count, mean, ln_poisson(count, mean)];
        }
        entry[2]
    }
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

/// A count, which is accepted if that is sure, or if its chance is at least the level. That is never 0.
struct Attempt {
    count: f64,
    is_sure: bool,
    level: f64,
}

impl Hat {
    #[inline(always)]
    fn of_poisson(mean: f64) -> Self {
        let width = 0.931 + 2.53 * mean.sqrt();
        Self {
            centre: mean,
            shift: 0.43,
            width,
            tails: -0.059 + 0.024_83 * width,
            sure: 0.9277 - 3.6224 / (width - 2.0),
            height: 1.1239 + 1.1328 / (width - 3.4),
        }
    }

    #[inline(always)]
    fn attempt(&self, word: u64) -> Attempt {
        // The whole part is added last, as a large one would round the fraction away.
        let whole = self.centre.floor();
        let shift = self.centre - whole + self.shift;
        let (offset, level) = (unit(word) - 0.5, unit(keyed_word(word, 0)));
        let margin = 0.5 - offset.abs();
        let slope = self.tails / (margin * margin) + self.width;
        Attempt {
            count: whole + ((2.0 * self.tails / margin + self.width) * offset + shift).floor(),
            is_sure: (margin >= 0.07) & (level <= self.sure),
            level: level * self.height / slope,
        }
    }

    fn draw(&self, mut word: u64, most: f64, ln_chance: impl Fn(f64) -> f64) -> f64 {
        loop {
            let Attempt { count, is_sure, level } = self.attempt(word);
            if is_sure || (0.0..=most).contains(&count) && ln(level) <= ln_chance(count) {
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
