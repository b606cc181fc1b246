//! Finds the values that a block repeats. Bins would blur them, so they are counted exactly.

use super::super::{key_of, table::hash};
use super::{BLOCK_TRIALS, picked};

/// A value that comes up this often in a block is repeated, or is repeated often.
const REPEATED: u16 = 3;
const OFTEN: u16 = 12;
/// If a block has no more numbers than this beside its repeated ones, they are counted exactly too. They are most
/// likely the rare values of an output that takes few.
const FEW: usize = 128;
pub(super) const MOST_EXACT: usize = 512;
const SLOTS: usize = 2 * BLOCK_TRIALS;

/// Ascending keys, each with its count.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ExactCounts(pub Vec<(u64, u64)>);

impl ExactCounts {
    pub fn is_too_long(&self) -> bool {
        self.0.len() > MOST_EXACT
    }

    pub fn merge(&mut self, other: &Self) {
        let (known, mut place) = (self.0.len(), 0);
        for &(key, times) in &other.0 {
            place += self.0[place..known].iter().take_while(|own| own.0 < key).count();
            match self.0[..known].get_mut(place).filter(|own| own.0 == key) {
                Some(own) => own.1 += times,
                None => self.0.push((key, times)),
            }
        }
        if self.0.len() > known {
            self.0.sort();
            self.0.shrink_to_fit();
        }
    }
}

pub(super) struct Repeats {
    /// Those that are repeated often, and the others to count exactly.
    pub exact: [ExactCounts; 2],
    pub rest: Vec<f64>,
}

#[inline(always)]
fn slot_of(hash: u64) -> usize {
    (hash >> (u64::BITS - SLOTS.ilog2())) as usize
}

impl Repeats {
    /// `None` if no value is to be counted exactly.
    #[inline(always)]
    pub fn of(values: &[f64]) -> Option<Self> {
        let mut hashes = [0; BLOCK_TRIALS];
        hashes.iter_mut().zip(values).for_each(|(own, value)| *own = hash(value.to_bits()));
        let hashes = &hashes[..values.len()];
        (values.len() <= FEW || seem_to_repeat(hashes)).then(|| Self::counted(values, hashes))
    }

    #[inline(never)]
    fn counted(values: &[f64], hashes: &[u64]) -> Self {
        let (mut bits, mut times) = ([0; SLOTS], [0_u16; SLOTS]);
        let (mut slots, mut used) = ([0; BLOCK_TRIALS], Vec::with_capacity(values.len()));
        for ((value, &hash), own_slot) in values.iter().zip(hashes).zip(&mut slots) {
            let mut slot = slot_of(hash);
            while bits[slot] != value.to_bits() {
                // No value is zero, so that marks a free slot.
                if bits[slot] == 0 {
                    bits[slot] = value.to_bits();
                    used.push(slot);
                } else {
                    slot = (slot + 1) % SLOTS;
                }
            }
            times[slot] += 1;
            *own_slot = slot as u16;
        }
        let rare: u16 = used.iter().map(|&slot| times[slot]).filter(|&times| times < REPEATED).sum();
        let least = if usize::from(rare) <= FEW { 1 } else { REPEATED };
        let exact = [OFTEN..u16::MAX, least..OFTEN].map(|wanted| {
            let slots = used.iter().filter(|&&slot| wanted.contains(&times[slot]));
            let mut counts: Vec<_> = slots.map(|&at| (key_of(f64::from_bits(bits[at])), times[at].into())).collect();
            counts.sort_unstable();
            ExactCounts(counts)
        });
        let mut slots = slots.iter();
        let is_rare = |_| slots.next().is_some_and(|&slot| times[usize::from(slot)] < least);
        Self { exact, rest: if least > 1 { picked(values, is_rare) } else { Vec::new() } }
    }
}

/// A quick test. It misses a repeat only if another value took the slot in between, which is rare for a third one too.
#[inline(always)]
fn seem_to_repeat(hashes: &[u64]) -> bool {
    let (mut last, mut repeats) = ([0; SLOTS], 0);
    for &hash in hashes {
        let tag = (hash >> 16) as u32;
        repeats += u32::from(std::mem::replace(&mut last[slot_of(hash)], tag) == tag);
    }
    repeats > 0
}
