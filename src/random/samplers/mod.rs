//! The distributions that models draw from.
//!
//! Every sampler is a pure function of one random word and its parameters. One that needs more
//! words takes them from the SplitMix64 sequence that starts at the first. Parameters that make no
//! sense give NaN.
//!
//! The functions on slices give the same bits as those on single values, and turn into vector code
//! when they are inlined into a kernel. Their slices have one length, best a multiple of 8.

mod beta_quantile;
mod copula;
mod counts;
mod gamma;
mod normal;
mod student;
mod truncated;

pub use beta_quantile::{beta_quantile, beta_quantile_each};
pub use copula::copula_factor;
pub use counts::{binomial, geometric, poisson, poisson_each};
pub use gamma::{beta, beta_each, gamma, gamma_each};
pub use normal::{normal_cdf, normal_quantile, normal_quantile_each};
pub use student::{student_cdf, student_quantile};
pub use truncated::{truncated_normal_quantile, truncated_normal_quantile_each};

/// The most values that a function on slices works on at once, with its scratch space on the stack.
const BLOCK: usize = 256;

/// A uniform number: the middle of one of 2^52 equal steps, so never 0 or 1.
///
/// `unit(!word)` is exactly `1 - unit(word)`. The chance of any interval is off by less than 2^−52.
#[inline(always)]
pub fn unit(word: u64) -> f64 {
    f64::from_bits(1.0_f64.to_bits() | word >> 12) - (1.0 - f64::EPSILON / 2.0)
}

/// The places of a block at which a condition holds, a bit for each.
#[derive(Default)]
struct Places([u64; BLOCK / 64]);

impl Places {
    /// The places at which the values are further than `limit` from `centre`, or NaN.
    #[inline(always)]
    fn not_within(values: &[f64], centre: f64, limit: f64) -> Self {
        let mut places = Self::default();
        for (bits, values) in places.0.iter_mut().zip(values.chunks(64)) {
            for (value, bit) in values.iter().zip(&BITS) {
                let within = (value - centre).abs() <= limit;
                *bits |= bit & super::functions::mask(!within);
            }
        }
        places
    }

    /// The places at which the values are NaN or infinite.
    #[inline(always)]
    fn not_finite(values: &[f64]) -> Self {
        Self::not_within(values, 0.0, f64::MAX)
    }

    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (group, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(64 * group + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// 1, 2, 4 and so on. Loading these vectorises on more CPUs than shifting does.
static BITS: [u64; 64] = {
    let mut bits = [0; 64];
    let mut place = 0;
    while place < 64 {
        bits[place] = 1 << place;
        place += 1;
    }
    bits
};

#[cfg(test)]
mod tests;
