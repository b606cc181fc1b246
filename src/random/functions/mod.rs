//! Elementary functions that vectorise and give the same bits on every CPU.
//!
//! Each has a branch-free fast path of plain IEEE operations, and uses `libm` outside that path's
//! range. Each also has a twin for slices, which gives the same bits and turns into vector code
//! when it is inlined into a kernel. The slices have one length, best a multiple of 8, and may hold
//! any values at all.
//!
//! The polynomials are Chebyshev fits, made with mpmath's `chebyfit`.

mod exponential;
mod near_whole;
mod power;
mod trigonometry;

pub use exponential::{exp, exp_each, ln, ln_each, log_to_base, rough_ln};
pub(super) use exponential::{exp_in_range, ln_in_range};
pub use near_whole::{NEARNESS, is_near_whole};
pub use power::{pow, pow_each, rough_pow};
pub use trigonometry::{cos, cos_each, sin, sin_each};

/// Adding this rounds a number below 2^51 to an integer, which the sum's low bits then hold.
const ROUNDER: f64 = (3_u64 << 51) as f64;
pub(super) const SIGN_BIT: u64 = 1 << 63;

/// A function in two parts. Closures would not be sure to inline.
trait Function {
    fn in_range(x: f64) -> bool;
    /// Right where `x` is in range, and harmless elsewhere.
    fn fast(x: f64) -> f64;
    fn slow(x: f64) -> f64;

    #[inline(always)]
    fn one(x: f64) -> f64 {
        if Self::in_range(x) { Self::fast(x) } else { Self::slow(x) }
    }

    #[inline(always)]
    fn each(x: &[f64], out: &mut [f64]) {
        let mut outside = 0;
        for (out, &x) in out.iter_mut().zip(x) {
            *out = Self::fast(x);
            outside |= mask(!Self::in_range(x));
        }
        if outside != 0 {
            Self::mend(x, out);
        }
    }

    /// Works out again the values that are out of range.
    #[inline(never)]
    fn mend(x: &[f64], out: &mut [f64]) {
        for (out, &x) in out.iter_mut().zip(x).filter(|&(_, &x)| !Self::in_range(x)) {
            *out = Self::slow(x);
        }
    }
}

/// All ones or all zeros.
#[inline(always)]
pub(crate) fn mask(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// Chooses by a mask. An `if` may become a branch, which stops a loop from vectorising.
#[inline(always)]
pub(crate) fn blend(mask: u64, if_set: f64, if_clear: f64) -> f64 {
    f64::from_bits(if_set.to_bits() & mask | if_clear.to_bits() & !mask)
}

/// The polynomial with these coefficients, lowest first. Even and odd powers are summed apart,
/// which halves the chain of dependent operations.
#[inline(always)]
pub(super) fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let square = x * x;
    let mut sums = [0.0; 2];
    for power in (0..N).rev() {
        let sum = &mut sums[power % 2];
        *sum = if power + 2 < N { *sum * square + coefficients[power] } else { coefficients[power] };
    }
    sums[0] + x * sums[1]
}

#[cfg(test)]
pub(super) mod tests;
