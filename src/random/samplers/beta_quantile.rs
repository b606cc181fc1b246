//! Quantiles of the beta distributions that PERT estimates have.
//!
//! Three steps of Halley's method solve ln B(x; a, b) = ln(u B(a, b)) for ln x, where B(x; a, b) is
//! the incomplete beta integral. The work is the same for every value, so it vectorises.

use crate::random::functions::{blend, exp_in_range, ln_in_range, mask};

/// How many values the vector form works on at once.
const GROUP: usize = 32;
/// Pairs of terms of the continued fraction: for the full precision, and in each step.
const FULL_DEPTH: u32 = 13;
const STEP_DEPTHS: [u32; 3] = [2, 4, FULL_DEPTH];

/// The quantile at `u` of a beta distribution whose shapes are from 1 to 5, to within 10^−14.
///
/// Other shapes give NaN, though rounding may take one a little past those limits.
pub fn beta_quantile(u: f64, a: f64, b: f64) -> f64 {
    let [quantile] = quantiles(&[u], &[a], &[b], &Split::new(&[a], &[b]));
    quantile
}

/// [`beta_quantile`] of each value. It is quickest while the shapes repeat.
#[inline(always)]
pub fn beta_quantile_each(u: &[f64], a: &[f64], b: &[f64], out: &mut [f64]) {
    let (mut shapes, mut split) = ([[f64::NAN; GROUP]; 2], Split::EMPTY);
    let groups = u.chunks(GROUP).zip(a.chunks(GROUP)).zip(b.chunks(GROUP));
    for (((u, a), b), out) in groups.zip(out.chunks_mut(GROUP)) {
        let [a, b] = [padded(a), padded(b)];
        if [a, b] != shapes {
            (shapes, split) = ([a, b], Split::new(&a, &b));
        }
        out.copy_from_slice(&quantiles(&padded(u), &a, &b, &split)[..out.len()]);
    }
}

#[inline(always)]
fn padded(values: &[f64]) -> [f64; GROUP] {
    let mut group = [1.0; GROUP];
    group[..values.len()].copy_from_slice(values);
    group
}

/// The continued fraction converges quickly below (a + 1) / (a + b + 2). Above that point, the
/// mirrored distribution is solved.
struct Split<const N: usize> {
    /// The chance below that point.
    chance: [f64; N],
    /// ln B(a, b).
    ln_whole: [f64; N],
}

impl<const N: usize> Split<N> {
    const EMPTY: Self = Self { chance: [0.0; N], ln_whole: [0.0; N] };

    #[inline(always)]
    fn new(a: &[f64; N], b: &[f64; N]) -> Self {
        let (mut x, mut y, mut split) = ([0.0; N], [0.0; N], Self::EMPTY);
        for i in 0..N {
            x[i] = (a[i] + 1.0) / (a[i] + b[i] + 2.0);
            y[i] = 1.0 - x[i];
        }
        let (below, above) = (fraction(&x, a, b, FULL_DEPTH), fraction(&y, b, a, FULL_DEPTH));
        for i in 0..N {
            let both = below[i] + above[i];
            split.chance[i] = below[i] / both;
            split.ln_whole[i] = a[i] * ln_in_range(x[i]) + b[i] * ln_in_range(y[i]) + ln_in_range(both);
        }
        split
    }
}

#[inline(always)]
fn quantiles<const N: usize>(u: &[f64; N], a: &[f64; N], b: &[f64; N], split: &Split<N>) -> [f64; N] {
    /// A smaller chance is taken as 0.
    const LEAST_CHANCE: f64 = 1e-305;
    let [mut near, mut far, mut target, mut ln_x, mut x] = [[0.0; N]; 5];
    for i in 0..N {
        let mirrored = mask(u[i] > split.chance[i]);
        (near[i], far[i]) = (blend(mirrored, b[i], a[i]), blend(mirrored, a[i], b[i]));
        target[i] = ln_in_range(blend(mirrored, 1.0 - u[i], u[i])) + split.ln_whole[i];
        ln_x[i] = (target[i] + ln_in_range(near[i])) / near[i];
        x[i] = exp_in_range(ln_x[i]);
    }
    for depth in STEP_DEPTHS {
        let fraction = fraction(&x, &near, &far, depth);
        for i in 0..N {
            let y = 1.0 - x[i];
            let error = near[i] * ln_x[i] - target[i] + far[i] * ln_in_range(y) + ln_in_range(fraction[i]);
            // The first derivative is 1 / (y × fraction), and `bend` is the second over its square.
            let bend = (near[i] * y - (far[i] - 1.0) * x[i]) * fraction[i] - 1.0;
            ln_x[i] -= error * y * fraction[i] / (1.0 - 0.5 * error * bend);
            x[i] = exp_in_range(ln_x[i]);
        }
    }
    for i in 0..N {
        let from_end = blend(mask((u[i] < LEAST_CHANCE) | (u[i] == 1.0)), 0.0, x[i]);
        let valid = (u[i] >= 0.0) & (u[i] <= 1.0) & ((a[i] - 3.0).abs() < 2.001) & ((b[i] - 3.0).abs() < 2.001);
        x[i] = blend(mask(valid), blend(mask(u[i] > split.chance[i]), 1.0 - from_end, from_end), f64::NAN);
    }
    x
}

/// B(x; a, b) / (x^a (1 − x)^b), by its continued fraction, summed from the far end with one division.
#[inline(always)]
fn fraction<const N: usize>(x: &[f64; N], a: &[f64; N], b: &[f64; N], depth: u32) -> [f64; N] {
    let (mut outer, mut inner) = ([0.0; N], [1.0; N]);
    for i in 0..N {
        outer[i] = a[i] + f64::from(2 * depth);
    }
    for pair in (0..depth).rev() {
        let m = f64::from(pair);
        for i in 0..N {
            let (raised, even) = (a[i] + m, a[i] + 2.0 * m);
            inner[i] = (even + 1.0) * outer[i] + (m + 1.0) * (b[i] - (m + 1.0)) * x[i] * inner[i];
            outer[i] = even * inner[i] - raised * (raised + b[i]) * x[i] * outer[i];
        }
    }
    for i in 0..N {
        inner[i] /= outer[i];
    }
    inner
}
