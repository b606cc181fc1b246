//! NEON: a vector is four registers.

use super::portable::Portable;
use super::shuffles::KEEP_LANES;
use super::{LANES, Simd, WORDS, binary_operations};
use bytemuck::cast;
use pulp::aarch64::Neon;
use std::arch::aarch64::uint16x8_t;

impl Simd for Neon {
    type Vector = [uint16x8_t; 4];

    binary_operations! {
        xor => |s, a, b| s.neon.veorq_u16(a, b);
        or => |s, a, b| s.neon.vorrq_u16(a, b);
        add_words => |s, a, b| cast(s.neon.vaddq_u64(cast(a), cast(b)));
        add => |s, a, b| s.neon.vaddq_u16(a, b);
        sub => |s, a, b| s.neon.vsubq_u16(a, b);
        sub_saturating => |s, a, b| cast(s.neon.vqsubq_s16(cast(a), cast(b)));
        min => |s, a, b| s.neon.vminq_u16(a, b);
        mul_low => |s, a, b| s.neon.vmulq_u16(a, b);
        mul_fraction => |s, a, b| cast(s.neon.vqrdmulhq_s16(cast(a), cast(b)));
        mul_high => |s, a, b| s.neon.vuzp2q_u16(
            cast(s.neon.vmull_u16(s.neon.vget_low_u16(a), s.neon.vget_low_u16(b))),
            cast(s.neon.vmull_high_u16(a, b)),
        );
        mul_high_signed => |s, a, b| s.neon.vuzp2q_u16(
            cast(s.neon.vmull_s16(s.neon.vget_low_s16(cast(a)), s.neon.vget_low_s16(cast(b)))),
            cast(s.neon.vmull_high_s16(cast(a), cast(b))),
        );
    }

    #[inline(always)]
    fn shift_words_left(self, a: Self::Vector, bits: u8) -> Self::Vector {
        a.map(|part| cast(self.neon.vshlq_u64(cast(part), cast([i64::from(bits); 2]))))
    }

    #[inline(always)]
    fn shift_words_right(self, a: Self::Vector, bits: u8) -> Self::Vector {
        a.map(|part| cast(self.neon.vshlq_u64(cast(part), cast([-i64::from(bits); 2]))))
    }

    #[inline(always)]
    fn below(self, a: Self::Vector, low: i16, high: i16) -> (u32, u32) {
        let below = |limit: i16| mask(self, a.map(|part| self.neon.vcltq_s16(cast(part), cast([limit; 8]))));
        (below(low), below(high))
    }

    /// With two words to a register, shuffling would gain nothing.
    #[inline(always)]
    fn keep_words(self, a: Self::Vector, test: Self::Vector, floor: u16, out: &mut [u64; WORDS]) -> usize {
        Portable.keep_words(cast(a), cast(test), floor, out)
    }

    #[inline(always)]
    fn keep_nonzero(self, a: Self::Vector, out: &mut [u16; LANES]) -> usize {
        let masks = mask(self, a.map(|part| self.neon.vtstq_u16(part, part))).to_le_bytes();
        let mut kept = 0;
        for (part, mask) in a.into_iter().zip(masks) {
            let order = cast(KEEP_LANES.0[usize::from(mask)]);
            let packed: [u16; 8] = cast(self.neon.vqtbl1q_u8(cast(part), order));
            out[kept..kept + 8].copy_from_slice(&packed);
            kept += mask.count_ones() as usize;
        }
        kept
    }
}

/// A bit for each lane of a comparison's result.
#[inline(always)]
fn mask(Neon { neon }: Neon, [a, b, c, d]: [uint16x8_t; 4]) -> u32 {
    let weights = cast([[1_u8, 2, 4, 8, 16, 32, 64, 128]; 2]);
    let front = neon.vandq_u8(neon.vuzp1q_u8(cast(a), cast(b)), weights);
    let back = neon.vandq_u8(neon.vuzp1q_u8(cast(c), cast(d)), weights);
    let pairs = neon.vpaddq_u8(front, back);
    let fours = neon.vpaddq_u8(pairs, pairs);
    cast::<_, [u32; 4]>(neon.vpaddq_u8(fours, fours))[0]
}
