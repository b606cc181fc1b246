//! AVX2: a vector is two registers.

use super::shuffles::KEEP_WORDS;
use super::{LANES, Simd, WORDS, binary_operations, sse4};
use bytemuck::cast;
use pulp::x86::V3;
use std::arch::x86_64::__m256i;

impl Simd for V3 {
    type Vector = [__m256i; 2];

    binary_operations! {
        xor => |s, a, b| s.avx2._mm256_xor_si256(a, b);
        or => |s, a, b| s.avx2._mm256_or_si256(a, b);
        add_words => |s, a, b| s.avx2._mm256_add_epi64(a, b);
        add => |s, a, b| s.avx2._mm256_add_epi16(a, b);
        sub => |s, a, b| s.avx2._mm256_sub_epi16(a, b);
        sub_saturating => |s, a, b| s.avx2._mm256_subs_epi16(a, b);
        min => |s, a, b| s.avx2._mm256_min_epu16(a, b);
        mul_low => |s, a, b| s.avx2._mm256_mullo_epi16(a, b);
        mul_high => |s, a, b| s.avx2._mm256_mulhi_epu16(a, b);
        mul_high_signed => |s, a, b| s.avx2._mm256_mulhi_epi16(a, b);
        mul_fraction => |s, a, b| s.avx2._mm256_mulhrs_epi16(a, b);
    }

    #[inline(always)]
    fn shift_words_left(self, [a, b]: Self::Vector, bits: u8) -> Self::Vector {
        let bits = cast([u64::from(bits), 0]);
        [self.avx2._mm256_sll_epi64(a, bits), self.avx2._mm256_sll_epi64(b, bits)]
    }

    #[inline(always)]
    fn shift_words_right(self, [a, b]: Self::Vector, bits: u8) -> Self::Vector {
        let bits = cast([u64::from(bits), 0]);
        [self.avx2._mm256_srl_epi64(a, bits), self.avx2._mm256_srl_epi64(b, bits)]
    }

    /// AVX2 multiplies only halves of words. The two products of a low half with a high one can be made at once.
    #[cfg(feature = "model")]
    #[inline(always)]
    fn mul_words(self, mut a: Self::Vector, factor: u64) -> Self::Vector {
        let (avx2, swapped) = (self.avx2, cast([factor.rotate_left(32); 4]));
        for words in &mut a {
            let crossed = avx2._mm256_mullo_epi32(*words, swapped);
            let lows = avx2._mm256_mul_epu32(*words, cast([factor; 4]));
            let highs = avx2._mm256_and_si256(crossed, cast([u64::MAX << 32; 4]));
            *words = avx2._mm256_add_epi32(avx2._mm256_add_epi32(lows, highs), avx2._mm256_slli_epi64::<32>(crossed));
        }
        a
    }

    /// Two of the three products can take all eight words at once.
    #[cfg(feature = "model")]
    #[inline(always)]
    fn tops_of_products(self, [a, b]: Self::Vector, factor: u64) -> [u32; WORDS] {
        let (low, high): (__m256i, __m256i) = (cast([factor as u32; 8]), cast([(factor >> 32) as u32; 8]));
        let lows = cast(self.avx._mm256_shuffle_ps::<0b10_00_10_00>(cast(a), cast(b)));
        let highs = cast(self.avx._mm256_shuffle_ps::<0b11_01_11_01>(cast(a), cast(b)));
        let (of_a, of_b) = (self.avx2._mm256_mul_epu32(a, low), self.avx2._mm256_mul_epu32(b, low));
        let carried = cast(self.avx._mm256_shuffle_ps::<0b11_01_11_01>(cast(of_a), cast(of_b)));
        let crossed = self
            .avx2
            ._mm256_add_epi32(self.avx2._mm256_mullo_epi32(lows, high), self.avx2._mm256_mullo_epi32(highs, low));
        // The shuffles work within 128-bit halves, which swaps the middle two pairs.
        cast(self.avx2._mm256_permute4x64_epi64::<0b11_01_10_00>(self.avx2._mm256_add_epi32(carried, crossed)))
    }

    #[inline(always)]
    fn below(self, a: Self::Vector, low: i16, high: i16) -> (u32, u32) {
        // Saturated to bytes, the differences keep their signs, and one register holds them all.
        let [a, b] = self.sub(a, self.splat(low as u16));
        let over_low = self.avx2._mm256_packs_epi16(a, b);
        let below_high = self.avx2._mm256_cmpgt_epi8(cast([(high - low) as i8; 32]), over_low);
        (self.avx2._mm256_movemask_epi8(over_low) as u32, self.avx2._mm256_movemask_epi8(below_high) as u32)
    }

    /// Packing works within 128-bit halves, which swaps the middle two bytes of a mask.
    #[inline(always)]
    fn in_lane_order(self, masks: u64) -> u64 {
        let swapped = (masks ^ masks >> 8) & 0x0000_ff00_0000_ff00;
        masks ^ swapped ^ swapped << 8
    }

    #[inline(always)]
    fn keep_words(self, a: Self::Vector, test: Self::Vector, floor: u16, out: &mut [u64; WORDS]) -> usize {
        let mut kept = 0;
        for (words, test) in a.into_iter().zip(test) {
            let shortfall = self.avx2._mm256_subs_epu16(cast([floor; 16]), test);
            let passed = self.avx2._mm256_cmpeq_epi64(shortfall, cast([0_u64; 4]));
            let mask = self.avx._mm256_movemask_pd(cast(passed)) as usize & 0xf;
            let order = self.avx2._mm256_cvtepu8_epi32(cast([KEEP_WORDS[mask], [0; 8]]));
            let packed: [u64; 4] = cast(self.avx2._mm256_permutevar8x32_epi32(words, order));
            out[kept..kept + 4].copy_from_slice(&packed);
            kept += mask.count_ones() as usize;
        }
        kept
    }

    #[inline(always)]
    fn keep_nonzero(self, a: Self::Vector, out: &mut [u16; LANES]) -> usize {
        let zero = cast([0_u16; 16]);
        let is_zero = self
            .avx2
            ._mm256_packs_epi16(self.avx2._mm256_cmpeq_epi16(a[0], zero), self.avx2._mm256_cmpeq_epi16(a[1], zero));
        let mask = !self.avx2._mm256_movemask_epi8(is_zero) as u32;
        sse4::keep_lanes(*self, cast(a), self.in_lane_order(mask.into()) as u32, out)
    }
}
