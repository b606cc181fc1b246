//! One coordinate of the points of all replicates.

use super::REPLICATES;
use super::directions::{INDEX_BITS, directions};
use crate::random::{Address, keyed_word};

/// A word for each replicate.
pub(crate) type Row = [u64; REPLICATES];

/// The points in a group. The trials of a group share one start in each replicate.
const GROUP_POINTS: usize = 32;
pub(crate) const GROUP_TRIALS: u64 = (GROUP_POINTS * REPLICATES) as u64;

/// A point is the XOR of the shift and the directions that the Gray code of its number picks.
/// So for j below a power of two that divides i, point i + j is point i XOR offset j.
#[repr(align(64))]
pub(crate) struct Dimension {
    shift: Row,
    directions: [Row; INDEX_BITS],
    /// The offset of each trial of a group.
    in_group: [Row; GROUP_POINTS],
}

impl Dimension {
    /// Matoušek's linear scramble (1998) and a digital shift, drawn anew for each replicate.
    /// The shift makes every word uniform in all 64 bits, and independent of other dimensions.
    pub(super) fn scrambled(seed: u64, dimension: usize) -> Self {
        // No run has a chunk with this number, so the keys are unrelated to every stream.
        let address = Address { seed, chunk: u64::MAX - 1 };
        let keys: Row = std::array::from_fn(|replicate| address.state((dimension * REPLICATES + replicate) as u64)[0]);
        // A lower-triangular matrix with ones on its diagonal: each digit changes only later ones.
        let columns: [Row; INDEX_BITS] =
            std::array::from_fn(|digit| keys.map(|key| (keyed_word(key, digit as u64) | 1 << 63) >> digit));
        let scrambled = directions(dimension).map(|direction| sum_of(&columns, direction.reverse_bits()));
        Self::new(keys.map(|key| keyed_word(key, 64)), scrambled)
    }

    pub(super) fn new(shift: Row, directions: [Row; INDEX_BITS]) -> Self {
        let in_group = std::array::from_fn(|point| sum_of(&directions, gray(point as u64)));
        Self { shift, directions, in_group }
    }

    /// The word of a trial, from 0.
    pub fn word(&self, trial: u64) -> u64 {
        let replicate = (trial % REPLICATES as u64) as usize;
        let picked = set_bits(gray(trial / REPLICATES as u64));
        picked.fold(self.shift[replicate], |word, bit| word ^ self.directions[bit][replicate])
    }

    /// The word of point 0 in each replicate.
    pub(super) fn first_point(&self) -> Row {
        self.shift
    }

    /// How a point differs from point 0, in each replicate. Points i and j differ by the offset of i XOR j.
    #[inline(always)]
    pub fn offset(&self, point: u64) -> Row {
        sum_of(&self.directions, gray(point))
    }

    /// How a point differs from the one before it.
    #[cfg(feature = "model")]
    #[inline(always)]
    pub(super) fn step_to(&self, point: u64) -> &Row {
        &self.directions[point.trailing_zeros() as usize % INDEX_BITS]
    }

    #[inline(always)]
    pub(super) fn offsets_in_group(&self) -> &[Row; GROUP_POINTS] {
        &self.in_group
    }
}

#[inline(always)]
fn gray(number: u64) -> u64 {
    (number ^ number >> 1) & ((1 << INDEX_BITS) - 1)
}

#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The XOR of the rows that the bits pick.
#[inline(always)]
fn sum_of(rows: &[Row; INDEX_BITS], bits: u64) -> Row {
    let mut sum = [0; REPLICATES];
    for bit in set_bits(bits) {
        xor_into(&mut sum, &rows[bit]);
    }
    sum
}

#[inline(always)]
pub(super) fn xor_into(sum: &mut Row, row: &Row) {
    for (sum, word) in sum.iter_mut().zip(row) {
        *sum ^= word;
    }
}
