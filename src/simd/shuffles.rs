//! Byte shuffles that move chosen items to the front of a register, indexed by a mask of them.

use super::Line;

/// For the eight 16-bit lanes of a 128-bit register.
pub(super) static KEEP_LANES: Aligned<[[u8; 16]; 256]> = Aligned(to_front(2), []);

/// For the four 64-bit words of a 256-bit register, as indices of their 32-bit halves.
#[cfg(target_arch = "x86_64")]
pub(super) static KEEP_WORDS: [[u8; 8]; 16] = to_front(2);

/// A table whose rows do not straddle cache lines.
#[repr(C)]
pub(super) struct Aligned<T>(pub T, [Line; 0]);

const fn to_front<const SIZE: usize, const MASKS: usize>(item_size: usize) -> [[u8; SIZE]; MASKS] {
    let mut table = [[0; SIZE]; MASKS];
    let mut mask = 0;
    while mask < MASKS {
        let (mut from, mut to) = (0, 0);
        while from < SIZE {
            if mask >> (from / item_size) & 1 == 1 {
                table[mask][to] = from as u8;
                to += 1;
            }
            from += 1;
        }
        mask += 1;
    }
    table
}
