//! SSE4.2: a vector is four registers.

use super::portable::Portable;
use super::shuffles::KEEP_LANES;
use super::{LANES, Simd, WORDS, binary_operations};
use bytemuck::cast;
use pulp::x86::V2;
use std::arch::x86_64::__m128i;

impl Simd for V2 {
    type Vector = [__m128i; 4];

    binary_operations! {
        xor => |s, a, b| s.sse2._mm_xor_si128(a, b);
        or => |s, a, b| s.sse2._mm_or_si128(a, b);
        add_words => |s, a, b| s.sse2._mm_add_epi64(a, b);
        add => |s, a, b| s.sse2._mm_add_epi16(a, b);
        sub => |s, a, b| s.sse2._mm_sub_epi16(a, b);
        sub_saturating => |s, a, b| s.sse2._mm_subs_epi16(a, b);
        min => |s, a, b| s.sse4_1._mm_min_epu16(a, b);
        mul_low => |s, a, b| s.sse2._mm_mullo_epi16(a, b);
        mul_high => |s, a, b| s.sse2._mm_mulhi_epu16(a, b);
        mul_high_signed => |s, a, b| s.sse2._mm_mulhi_epi16(a, b);
        mul_fraction => |s, a, b| s.ssse3._mm_mulhrs_epi16(a, b);
    }

    #[inline(always)]
    fn shift_words_left(self, mut a: Self::Vector, bits: u8) -> Self::Vector {
        for part in &mut a {
            *part = self.sse2._mm_sll_epi64(*part, cast([u64::from(bits), 0]));
        }
        a
    }

    #[inline(always)]
    fn shift_words_right(self, mut a: Self::Vector, bits: u8) -> Self::Vector {
        for part in &mut a {
            *part = self.sse2._mm_srl_epi64(*part, cast([u64::from(bits), 0]));
        }
        a
    }

    #[inline(always)]
    fn below(self, a: Self::Vector, low: i16, high: i16) -> (u32, u32) {
        (signs(self, self.sub(a, self.splat(low as u16))), signs(self, self.sub(a, self.splat(high as u16))))
    }

    /// With two words to a register, shuffling would gain nothing.
    #[inline(always)]
    fn keep_words(self, a: Self::Vector, test: Self::Vector, floor: u16, out: &mut [u64; WORDS]) -> usize {
        Portable.keep_words(cast(a), cast(test), floor, out)
    }

    #[inline(always)]
    fn keep_nonzero(self, a: Self::Vector, out: &mut [u16; LANES]) -> usize {
        let negative_if_kept = self.sub(self.splat(0), self.min(a, self.splat(1)));
        keep_lanes(self, a, signs(self, negative_if_kept), out)
    }
}

/// A bit for each negative lane.
#[inline(always)]
fn signs(V2 { sse2, .. }: V2, [a, b, c, d]: [__m128i; 4]) -> u32 {
    let front = sse2._mm_movemask_epi8(sse2._mm_packs_epi16(a, b));
    let back = sse2._mm_movemask_epi8(sse2._mm_packs_epi16(c, d));
    front as u32 | (back as u32) << 16
}

/// Writes the lanes that `mask` marks to the front of `out`, and counts them.
#[inline(always)]
pub(super) fn keep_lanes(simd: V2, parts: [__m128i; 4], mask: u32, out: &mut [u16; LANES]) -> usize {
    let mut kept = 0;
    for (part, mask) in parts.into_iter().zip(mask.to_le_bytes()) {
        let order = cast(KEEP_LANES.0[usize::from(mask)]);
        let packed: [u16; 8] = cast(simd.ssse3._mm_shuffle_epi8(part, order));
        out[kept..kept + 8].copy_from_slice(&packed);
        kept += mask.count_ones() as usize;
    }
    kept
}
