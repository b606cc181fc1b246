//! The few vector operations that the kernels need, and the choice of an instruction set.
//!
//! A kernel is written once, over [`Simd`], on logical vectors of 64 bytes. Each back end maps one
//! to its own registers, so the register width never shows in a result. The back ends reach their
//! instructions through `pulp`'s safe wrappers. Its AVX-512 level takes in Skylake and Cascade
//! Lake, which many clusters have, where `fearless_simd`'s starts at Ice Lake.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod level;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod shuffles;
#[cfg(target_arch = "x86_64")]
mod sse4;

use bytemuck::{Pod, Zeroable};

pub use level::{Level, UnusableLevel};
#[cfg(all(test, feature = "model"))]
pub(crate) use portable::Portable;

#[cfg(target_endian = "big")]
compile_error!("the kernels split random words in little-endian order");

/// 64-bit words in a vector.
pub(crate) const WORDS: usize = 8;
/// 16-bit lanes in a vector.
pub(crate) const LANES: usize = 32;
/// The most by which the two limits of [`Simd::below`] may differ.
pub(crate) const WIDEST_BAND: i16 = 127;

/// A vector in memory, on a cache line of its own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [u16; LANES]);

/// Work that is compiled once for each instruction set.
///
/// `run`, and all that it calls in its hot loops, must be `#[inline(always)]`: only inlined code
/// gets the instruction set.
pub(crate) trait Kernel {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// An instruction set that this CPU has. Arithmetic wraps, and is unsigned unless named otherwise.
pub(crate) trait Simd: Copy {
    type Vector: Pod;

    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn add_words(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_words_left(self, a: Self::Vector, bits: u8) -> Self::Vector;
    fn shift_words_right(self, a: Self::Vector, bits: u8) -> Self::Vector;

    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Signed, and it stops at the ends of the range.
    fn sub_saturating(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul_low(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul_high(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul_high_signed(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The signed `a × b / 2^15`, rounded. `b` is not negative.
    fn mul_fraction(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Marks the lanes below `low`, and those below `high`, a bit for each. All three are signed,
    /// the lanes and `low` are not negative, and `high - low` is within `0..=WIDEST_BAND`.
    /// The bits are in the back end's own order: see [`Simd::in_lane_order`].
    fn below(self, a: Self::Vector, low: i16, high: i16) -> (u32, u32);

    /// Moves the bits of two masks from [`Simd::below`] so that bit `i` stands for lane `i`.
    #[inline(always)]
    fn in_lane_order(self, masks: u64) -> u64 {
        masks
    }

    /// Writes to the front of `out` the words of `a` for which all four lanes of `test` are at
    /// least `floor`, in order, and counts them. The rest of `out` is left undefined.
    fn keep_words(self, a: Self::Vector, test: Self::Vector, floor: u16, out: &mut [u64; WORDS]) -> usize;

    /// As [`Simd::keep_words`], for the lanes of `a` that are not zero.
    fn keep_nonzero(self, a: Self::Vector, out: &mut [u16; LANES]) -> usize;

    #[cfg(feature = "model")]
    #[inline(always)]
    fn mul_words(self, a: Self::Vector, factor: u64) -> Self::Vector {
        let mut words: [u64; WORDS] = bytemuck::cast(a);
        for word in &mut words {
            *word = word.wrapping_mul(factor);
        }
        bytemuck::cast(words)
    }

    /// The top half of each word of [`Simd::mul_words`].
    #[cfg(feature = "model")]
    #[inline(always)]
    fn tops_of_products(self, a: Self::Vector, factor: u64) -> [u32; WORDS] {
        let (products, mut tops) = (bytemuck::cast::<_, [u64; WORDS]>(self.mul_words(a, factor)), [0; WORDS]);
        for (top, product) in tops.iter_mut().zip(products) {
            *top = (product >> 32) as u32;
        }
        tops
    }

    #[inline(always)]
    fn xor3(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
        self.xor(self.xor(a, b), c)
    }

    #[inline(always)]
    fn rotate_words_left(self, a: Self::Vector, bits: u8) -> Self::Vector {
        self.or(self.shift_words_left(a, bits), self.shift_words_right(a, 64 - bits))
    }

    #[inline(always)]
    fn splat(self, lane: u16) -> Self::Vector {
        bytemuck::cast([lane; LANES])
    }

    /// Reads any 64 bytes as a vector.
    #[inline(always)]
    fn load<T: Pod>(self, from: &T) -> Self::Vector {
        bytemuck::cast(*from)
    }

    #[inline(always)]
    fn store<T: Pod>(self, a: Self::Vector, to: &mut T) {
        *to = bytemuck::cast(a);
    }
}

/// Defines operations on two vectors, each from an expression on one pair of their parts.
macro_rules! binary_operations {
    ($($name:ident => |$simd:pat_param, $a:ident, $b:ident| $part:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            let $simd = self;
            let mut out = a;
            for ((out, $a), $b) in out.iter_mut().zip(a).zip(b) {
                *out = $part;
            }
            out
        }
    )*};
}
use binary_operations;

#[cfg(test)]
mod tests;
