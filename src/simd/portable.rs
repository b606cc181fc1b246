//! Plain Rust, for any CPU. It also defines what the other back ends must do.

use super::{LANES, Simd, WORDS, binary_operations};
use bytemuck::cast;

#[derive(Clone, Copy)]
pub(crate) struct Portable;

/// A quarter of a vector: the size that compilers vectorise on any CPU.
type Part = [u64; 2];

#[inline(always)]
fn words(a: Part, b: Part, operation: impl Fn(u64, u64) -> u64) -> Part {
    [operation(a[0], b[0]), operation(a[1], b[1])]
}

#[inline(always)]
fn lanes(a: [Part; 4], b: [Part; 4], operation: impl Fn(u16, u16) -> u16) -> [Part; 4] {
    let (mut a, b): ([u16; LANES], [u16; LANES]) = (cast(a), cast(b));
    for (a, b) in a.iter_mut().zip(b) {
        *a = operation(*a, b);
    }
    cast(a)
}

/// Packs 32 bytes that are 0 or 1 into bits.
#[inline(always)]
fn mask(flags: [u8; LANES]) -> u32 {
    // The product has bit 8i of its factor at bit 56 + i.
    let groups: [u64; 4] = cast(flags);
    u32::from_le_bytes(groups.map(|group| (group.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8))
}

impl Simd for Portable {
    type Vector = [Part; 4];

    binary_operations! {
        xor => |_, a, b| words(a, b, |a, b| a ^ b);
        or => |_, a, b| words(a, b, |a, b| a | b);
        add_words => |_, a, b| words(a, b, u64::wrapping_add);
    }

    #[inline(always)]
    fn shift_words_left(self, a: Self::Vector, bits: u8) -> Self::Vector {
        a.map(|[a, b]| [a << bits, b << bits])
    }

    #[inline(always)]
    fn shift_words_right(self, a: Self::Vector, bits: u8) -> Self::Vector {
        a.map(|[a, b]| [a >> bits, b >> bits])
    }

    #[inline(always)]
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        lanes(a, b, u16::wrapping_add)
    }

    #[inline(always)]
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        lanes(a, b, u16::wrapping_sub)
    }

    #[inline(always)]
    fn sub_saturating(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        lanes(a, b, |a, b| (a as i16).saturating_sub(b as i16) as u16)
    }

    #[inline(always)]
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        lanes(a, b, u16::min)
    }

    #[inline(always)]
    fn mul_low(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        lanes(a, b, u16::wrapping_mul)
    }

    #[inline(always)]
    fn mul_high(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        lanes(a, b, |a, b| ((u32::from(a) * u32::from(b)) >> 16) as u16)
    }

    #[inline(always)]
    fn mul_high_signed(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        lanes(a, b, |a, b| ((i32::from(a as i16) * i32::from(b as i16)) >> 16) as u16)
    }

    #[inline(always)]
    fn mul_fraction(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        lanes(a, b, |a, b| ((i32::from(a as i16) * i32::from(b) + (1 << 14)) >> 15) as u16)
    }

    #[inline(always)]
    fn below(self, a: Self::Vector, low: i16, high: i16) -> (u32, u32) {
        let a: [i16; LANES] = cast(a);
        let (mut below_low, mut below_high) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            below_low[lane] = u8::from(a[lane] < low);
            below_high[lane] = u8::from(a[lane] < high);
        }
        (mask(below_low), mask(below_high))
    }

    #[inline(always)]
    fn keep_words(self, a: Self::Vector, test: Self::Vector, floor: u16, out: &mut [u64; WORDS]) -> usize {
        let shortfalls = lanes(self.splat(floor), test, u16::saturating_sub);
        let mut kept = 0;
        for (&word, &shortfall) in a.as_flattened().iter().zip(shortfalls.as_flattened()) {
            out[kept] = word;
            kept += usize::from(shortfall == 0);
        }
        kept
    }

    #[inline(always)]
    fn keep_nonzero(self, a: Self::Vector, out: &mut [u16; LANES]) -> usize {
        let mut kept = 0;
        for lane in cast::<_, [u16; LANES]>(a) {
            out[kept] = lane;
            kept += usize::from(lane != 0);
        }
        kept
    }
}
