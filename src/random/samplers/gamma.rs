//! The gamma distribution, by Marsaglia and Tsang's rejection method (2000), and the beta from it.

use super::{BLOCK, Places, normal_quantile, normal_quantile_each, unit};
use crate::random::functions::{blend, exp, exp_each, ln_in_range, mask};
use crate::random::keyed_word;

/// The places, in the sequence that starts at a draw's word, of the further words that it uses.
const FOR_ACCEPTING: u64 = 0;
const FOR_SHRINKING: u64 = 1;
const FOR_RETRYING: u64 = 2;
const FOR_SECOND_GAMMA: u64 = 3;

/// A gamma number with scale 1.
///
/// A shape below 1 is drawn as shape + 1, then shrunk by u^(1/shape). The method is exact, but for
/// the ends of the normal and uniform numbers that it uses, which leave out a chance below 10^−15.
/// A result below 5 × 10^−324, which is common for shapes under 0.01, is 0.
pub fn gamma(word: u64, shape: f64) -> f64 {
    let unshrunk = unshrunk(word, shape);
    if shape < 1.0 { unshrunk * exp(shrinking(word, shape) / shape) } else { unshrunk }
}

/// [`gamma`] of each word and shape.
#[inline(always)]
pub fn gamma_each(words: &[u64], shapes: &[f64], out: &mut [f64]) {
    let (mut exponents, mut factors) = ([0.0; BLOCK], [0.0; BLOCK]);
    for ((words, shapes), out) in words.chunks(BLOCK).zip(shapes.chunks(BLOCK)).zip(out.chunks_mut(BLOCK)) {
        unshrunk_each(words, shapes, &mut factors, out);
        if any_below_one(shapes) {
            for ((exponent, &word), &shape) in exponents.iter_mut().zip(words).zip(shapes) {
                *exponent = shrinking(word, shape) / shape;
            }
            exp_each(&exponents[..out.len()], &mut factors);
            for (out, factor) in out.iter_mut().zip(&factors) {
                *out *= factor;
            }
        }
    }
}

/// A beta number, as X / (X + Y) for two gamma numbers.
///
/// Small shapes are combined as logarithms, so the result is never 0 / 0. The bias is that of
/// [`gamma`], twice. A result within 10^−308 of 0, or 10^−16 of 1, may be exactly that.
pub fn beta(word: u64, a: f64, b: f64) -> f64 {
    let second = keyed_word(word, FOR_SECOND_GAMMA);
    let factor = if a < 1.0 || b < 1.0 { exp(relative_shrinking(word, second, a, b)) } else { 1.0 };
    share(unshrunk(word, a), unshrunk(second, b) * factor)
}

/// [`beta`] of each word and pair of shapes.
#[inline(always)]
pub fn beta_each(words: &[u64], a: &[f64], b: &[f64], out: &mut [f64]) {
    let (mut seconds, mut others, mut exponents, mut factors) = ([0; BLOCK], [0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]);
    let blocks = words.chunks(BLOCK).zip(a.chunks(BLOCK)).zip(b.chunks(BLOCK));
    for (((words, a), b), out) in blocks.zip(out.chunks_mut(BLOCK)) {
        let (seconds, others) = (&mut seconds[..out.len()], &mut others[..out.len()]);
        for (second, &word) in seconds.iter_mut().zip(words) {
            *second = keyed_word(word, FOR_SECOND_GAMMA);
        }
        unshrunk_each(words, a, &mut factors, out);
        unshrunk_each(seconds, b, &mut factors, others);
        if any_below_one(a) || any_below_one(b) {
            let draws = words.iter().zip(&*seconds).zip(a).zip(b);
            for (exponent, (((&word, &second), &a), &b)) in exponents.iter_mut().zip(draws) {
                *exponent = relative_shrinking(word, second, a, b);
            }
            exp_each(&exponents[..out.len()], &mut factors);
            for (other, factor) in others.iter_mut().zip(&factors) {
                *other *= factor;
            }
        }
        for (out, &other) in out.iter_mut().zip(&*others) {
            *out = share(*out, other);
        }
    }
}

/// x / (x + y). Halving keeps the sum finite.
#[inline(always)]
fn share(x: f64, y: f64) -> f64 {
    0.5 * x / (0.5 * x + 0.5 * y)
}

#[inline(always)]
fn any_below_one(shapes: &[f64]) -> bool {
    let mut any = 0;
    for &shape in shapes {
        any |= mask((shape < 1.0) & (shape > 0.0));
    }
    any != 0
}

/// The logarithm of the factor that shrinks a draw, times its shape. It is 0 for a shape from 1 on.
#[inline(always)]
fn shrinking(word: u64, shape: f64) -> f64 {
    blend(mask(shape < 1.0), ln_in_range(unit(keyed_word(word, FOR_SHRINKING))), 0.0)
}

/// The logarithm of the second draw's factor over the first's. It may be infinite, but is never ∞ − ∞.
#[inline(always)]
fn relative_shrinking(first: u64, second: u64, a: f64, b: f64) -> f64 {
    let least = blend(mask(a < b), a, b);
    (shrinking(second, b) * (least / b) - shrinking(first, a) * (least / a)) / least
}

/// A gamma number of this shape, or of shape + 1 if it is below 1.
fn unshrunk(mut word: u64, shape: f64) -> f64 {
    if !(shape > 0.0 && shape.is_finite()) {
        return f64::NAN;
    }
    loop {
        let draw = attempt(word, normal_quantile(unit(word)), shape);
        if !draw.is_nan() {
            return draw;
        }
        word = keyed_word(word, FOR_RETRYING);
    }
}

#[inline(always)]
fn unshrunk_each(words: &[u64], shapes: &[f64], scratch: &mut [f64; BLOCK], out: &mut [f64]) {
    for (u, &word) in scratch.iter_mut().zip(words) {
        *u = unit(word);
    }
    normal_quantile_each(&scratch[..out.len()], out);
    for ((out, &word), &shape) in out.iter_mut().zip(words).zip(shapes) {
        *out = attempt(word, *out, shape);
    }
    Places::not_finite(out).for_each(|place| {
        out[place] = unshrunk(keyed_word(words[place], FOR_RETRYING), shapes[place]);
    });
}

/// The draw that a normal number leads to, or NaN if it is rejected, as at most 5% are.
#[inline(always)]
fn attempt(word: u64, normal: f64, shape: f64) -> f64 {
    let scale = shape + blend(mask(shape < 1.0), 2.0 / 3.0, -1.0 / 3.0);
    let root = 1.0 + normal / (3.0 * scale.sqrt());
    let cube = root * root * root;
    let ln_chance = 0.5 * normal * normal + scale * (1.0 - cube + ln_in_range(cube));
    let accepted = ln_in_range(unit(keyed_word(word, FOR_ACCEPTING))) < ln_chance;
    blend(mask(accepted & (root > 0.0) & (shape > 0.0)), scale * cube, f64::NAN)
}
