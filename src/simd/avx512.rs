//! AVX-512 (F, BW, CD, DQ and VL): a vector is one register.

use super::{LANES, Simd, WORDS, binary_operations, sse4};
use bytemuck::cast;
use pulp::x86::V4;
use std::arch::x86_64::__m512i;

impl Simd for V4 {
    type Vector = [__m512i; 1];

    binary_operations! {
        xor => |s, a, b| s.avx512f._mm512_xor_si512(a, b);
        or => |s, a, b| s.avx512f._mm512_or_si512(a, b);
        add_words => |s, a, b| s.avx512f._mm512_add_epi64(a, b);
        add => |s, a, b| s.avx512bw._mm512_add_epi16(a, b);
        sub => |s, a, b| s.avx512bw._mm512_sub_epi16(a, b);
        sub_saturating => |s, a, b| s.avx512bw._mm512_subs_epi16(a, b);
        min => |s, a, b| s.avx512bw._mm512_min_epu16(a, b);
        mul_low => |s, a, b| s.avx512bw._mm512_mullo_epi16(a, b);
        mul_high => |s, a, b| s.avx512bw._mm512_mulhi_epu16(a, b);
        mul_high_signed => |s, a, b| s.avx512bw._mm512_mulhi_epi16(a, b);
        mul_fraction => |s, a, b| s.avx512bw._mm512_mulhrs_epi16(a, b);
    }

    #[inline(always)]
    fn shift_words_left(self, [a]: Self::Vector, bits: u8) -> Self::Vector {
        [self.avx512f._mm512_sll_epi64(a, cast([u64::from(bits), 0]))]
    }

    #[inline(always)]
    fn shift_words_right(self, [a]: Self::Vector, bits: u8) -> Self::Vector {
        [self.avx512f._mm512_srl_epi64(a, cast([u64::from(bits), 0]))]
    }

    #[cfg(feature = "model")]
    #[inline(always)]
    fn mul_words(self, [a]: Self::Vector, factor: u64) -> Self::Vector {
        [self.avx512dq._mm512_mullo_epi64(a, cast([factor; WORDS]))]
    }

    #[cfg(feature = "model")]
    #[inline(always)]
    fn tops_of_products(self, a: Self::Vector, factor: u64) -> [u32; WORDS] {
        let [tops] = self.shift_words_right(self.mul_words(a, factor), 32);
        cast(self.avx512f._mm512_cvtepi64_epi32(tops))
    }

    #[inline(always)]
    fn xor3(self, [a]: Self::Vector, [b]: Self::Vector, [c]: Self::Vector) -> Self::Vector {
        [self.avx512f._mm512_ternarylogic_epi64::<0x96>(a, b, c)]
    }

    #[inline(always)]
    fn below(self, [a]: Self::Vector, low: i16, high: i16) -> (u32, u32) {
        (
            self.avx512bw._mm512_cmplt_epi16_mask(a, cast([low; LANES])),
            self.avx512bw._mm512_cmplt_epi16_mask(a, cast([high; LANES])),
        )
    }

    #[inline(always)]
    fn keep_words(self, [a]: Self::Vector, [test]: Self::Vector, floor: u16, out: &mut [u64; WORDS]) -> usize {
        let shortfall = self.avx512bw._mm512_subs_epu16(cast([floor; LANES]), test);
        let mask = self.avx512f._mm512_testn_epi64_mask(shortfall, shortfall);
        *out = cast(self.avx512f._mm512_maskz_compress_epi64(mask, a));
        mask.count_ones() as usize
    }

    /// Compressing 16-bit lanes in one instruction would need Ice Lake.
    #[inline(always)]
    fn keep_nonzero(self, [a]: Self::Vector, out: &mut [u16; LANES]) -> usize {
        sse4::keep_lanes(**self, cast(a), self.avx512bw._mm512_test_epi16_mask(a, a), out)
    }
}
