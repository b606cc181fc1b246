//! The count, sum and spread of numbers, by the pairwise method of Chan, Golub and LeVeque (1983).
//!
//! [`Mean`](crate::Mean) adds one number after another, which neither vectorises nor lets chunks be joined.

use super::squares::{Squares, fits};
use crate::model::columns::{BATCH, Kind};
use crate::stats::Tally;
use crate::stats::extent::least_size;
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Moments {
    /// No run has too many trials to count in a float.
    pub count: f64,
    pub sum: f64,
    /// The sum of squared distances from the mean.
    pub squares: Squares,
}

/// Room to work on a batch: two levels of the tree over it.
pub(crate) struct Scratch(Box<[Level; 2]>);

/// The nodes of a level that are worked out together.
pub(crate) const LANES: usize = 8;
/// Arrays that lie a multiple of 4,096 bytes apart would slow each other down.
const ROOM: usize = BATCH + 88;

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Level {
    counts: [f64; ROOM],
    sums: [f64; ROOM],
    squares: [f64; ROOM],
}

impl Default for Scratch {
    fn default() -> Self {
        Self(Box::new(Zeroable::zeroed()))
    }
}

impl Scratch {
    /// The values of one kind, side by side.
    #[inline(always)]
    pub fn gather(&mut self, values: &[f64], kinds: &[Kind], wanted: Kind) -> &[f64] {
        let gathered = &mut self.0[0].sums;
        let mut count = 0;
        for (&value, &kind) in values.iter().zip(kinds) {
            gathered[count % BATCH] = value;
            count += usize::from(kind == wanted);
        }
        &gathered[..count]
    }
}

impl Moments {
    /// Of zeros and ones.
    pub fn of_counts(ones: u64, all: u64) -> Self {
        let sum = ones as f64;
        let count = all as f64;
        Self { count, sum, squares: Squares::of_sum(sum * (count - sum) / count.max(1.0)) }
    }

    /// Of one value that came up `count` times.
    pub fn of_equal(value: f64, count: u64) -> Self {
        Self { count: count as f64, sum: value * count as f64, squares: Squares::ZERO }
    }

    /// Of a batch. It gives the same bits as [`of_some`](Self::of_some), without dividing.
    #[inline(always)]
    pub fn of(values: &[f64], scratch: &mut Scratch) -> Self {
        if values.len() < 2 || !values.len().is_power_of_two() {
            return Self::of_some(values, std::iter::repeat_n(true, values.len()), scratch);
        }
        let [level, next] = &mut *scratch.0;
        let (mut level, mut next) = (level, next);
        for ((sum, squares), &[a, b]) in level.sums.iter_mut().zip(&mut level.squares).zip(values.as_chunks().0) {
            (*sum, *squares) = (a + b, (a - b) * 0.5 * (a - b));
        }
        let mut length = values.len() / 2;
        let mut count = 2.0;
        let mut weight = 0.0625;
        while length > 1 {
            for group in groups(length / 2) {
                let ([a, b], [of_a, of_b]) = (siblings(&level.sums, group), siblings(&level.squares, group));
                for lane in 0..LANES {
                    let gap = a[lane] * count - b[lane] * count;
                    next.sums[group + lane] = a[lane] + b[lane];
                    next.squares[group + lane] = of_a[lane] + of_b[lane] + gap * weight * gap;
                }
            }
            (length, count, weight) = (length / 2, count * 2.0, weight * 0.125);
            std::mem::swap(&mut level, &mut next);
        }
        if are_squares_sound(level.squares[0], values) {
            Self { count, sum: level.sums[0] + 0.0, squares: Squares::of_sum(level.squares[0]) }
        } else {
            Self::of_any_size(values, std::iter::repeat(true))
        }
    }

    /// Of those values of a batch that are picked.
    #[inline(always)]
    pub fn of_some(values: &[f64], picked: impl Iterator<Item = bool> + Clone, scratch: &mut Scratch) -> Self {
        let [level, next] = &mut *scratch.0;
        let mut level = level;
        let mut next = next;
        let mut length = values.len().next_power_of_two();
        level.counts[values.len()..length].fill(0.0);
        level.sums[values.len()..length].fill(0.0);
        level.squares[..length].fill(0.0);
        for ((count, sum), (value, is_picked)) in
            level.counts.iter_mut().zip(&mut level.sums).zip(values.iter().zip(picked.clone()))
        {
            let mask = u64::from(is_picked).wrapping_neg();
            (*count, *sum) = (f64::from_bits(1_f64.to_bits() & mask), f64::from_bits(value.to_bits() & mask));
        }
        while length > 1 {
            length /= 2;
            for group in groups(length) {
                let (counts, sums) = (siblings(&level.counts, group), siblings(&level.sums, group));
                let squares = siblings(&level.squares, group);
                for lane in 0..LANES {
                    let side = |side: usize| [counts[side][lane], sums[side][lane], squares[side][lane]];
                    [next.counts[group + lane], next.sums[group + lane], next.squares[group + lane]] =
                        joined_in_floats(side(0), side(1));
                }
            }
            std::mem::swap(&mut level, &mut next);
        }
        if are_squares_sound(level.squares[0], values) {
            Self { count: level.counts[0], sum: level.sums[0] + 0.0, squares: Squares::of_sum(level.squares[0]) }
        } else {
            Self::of_any_size(values, picked)
        }
    }

    /// The same tree, one node at a time.
    #[cold]
    fn of_any_size(values: &[f64], picked: impl Iterator<Item = bool>) -> Self {
        let leaf = |(&value, is_picked): (&f64, bool)| Self::of_equal(value + 0.0, is_picked.into());
        let mut nodes: Vec<Self> = values.iter().zip(picked).map(leaf).collect();
        while nodes.len() > 1 {
            nodes = nodes.chunks(2).map(|pair| pair[0].joined(pair.get(1).copied().unwrap_or_default())).collect();
        }
        nodes.first().map_or_else(Self::default, |&root| Self { sum: root.sum + 0.0, ..root })
    }

    pub fn joined(self, later: Self) -> Self {
        let floats = |side: Self| [side.count, side.sum, side.squares.scaled(1.0)];
        let [count, sum, squares] = joined_in_floats(floats(self), floats(later));
        if fits(squares) {
            return Self { count, sum, squares: Squares::of_sum(squares) };
        }
        let product = self.count * later.count;
        let gap = self.sum * later.count - later.sum * self.count;
        let gap = if gap.is_finite() { gap / product } else { self.mean() - later.mean() };
        let between = if product > 0.0 { gap * (product / count).sqrt() } else { 0.0 };
        let root = libm::hypot(libm::hypot(self.squares.root(), later.squares.root()), between);
        Self { count, sum, squares: Squares::of_root(root) }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count
    }

    /// The sum of squared distances from any point, each distance multiplied by `scale`.
    pub fn squares_from(self, point: f64, scale: f64) -> f64 {
        let distance = (self.mean() - point) * scale;
        if self.count > 0.0 { self.squares.scaled(scale) + self.count * distance * distance } else { 0.0 }
    }

    /// Whether at most this many numbers could have these moments.
    pub fn is_possible(self, most: u64) -> bool {
        let is_count = (0.0..=most as f64).contains(&self.count) && self.count.fract() == 0.0;
        is_count && self.squares.is_possible() && (self.count > 0.0 || self == Self::default())
    }
}

/// Joins two sets of a count, a sum and a sum of squares, which may overflow or underflow.
#[inline(always)]
fn joined_in_floats([count, sum, squares]: [f64; 3], [later_count, later_sum, later_squares]: [f64; 3]) -> [f64; 3] {
    let gap = sum * later_count - later_sum * count;
    let divisor = count * later_count * (count + later_count);
    let between = gap / if divisor > 1.0 { divisor } else { 1.0 } * gap;
    [count + later_count, sum + later_sum, squares + later_squares + between]
}

/// Whether a batch's sum of squares did not overflow, and is too large or its values too coarse for underflow to show.
#[inline(always)]
fn are_squares_sound(squares: f64, values: &[f64]) -> bool {
    squares.is_finite() && (squares > 1e-200 || least_size(values) > 1e-100)
}

/// Where each group of a level starts. The last group may reach past the level's end, into values that nothing reads.
#[inline(always)]
fn groups(length: usize) -> impl Iterator<Item = usize> {
    (0..length.min(BATCH / 2).div_ceil(LANES)).map(|group| group * LANES)
}

/// The left and the right children of a group. As copies they cannot overlap their parents, so the group vectorises.
#[inline(always)]
pub(crate) fn siblings(children: &[f64], group: usize) -> [[f64; LANES]; 2] {
    let children = &children[2 * group..][..2 * LANES];
    let mut sides = [[0.0; LANES]; 2];
    for lane in 0..LANES {
        (sides[0][lane], sides[1][lane]) = (children[2 * lane], children[2 * lane + 1]);
    }
    sides
}

impl Tally for Moments {
    fn merge(&mut self, later: &Self) {
        *self = self.joined(*later);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The definition.
    fn by_halves(values: &[Option<f64>]) -> Moments {
        match values {
            [] | [None] => Moments::default(),
            &[Some(sum)] => Moments::of_equal(sum, 1),
            _ => {
                let (left, right) = values.split_at(values.len().next_power_of_two() / 2);
                by_halves(left).joined(by_halves(right))
            }
        }
    }

    #[test]
    fn nist_numacc4_keeps_its_digits() {
        let values = [vec![10_000_000.2], [10_000_000.1, 10_000_000.3].repeat(500)].concat();
        let moments = Moments::of(&values, &mut Scratch::default());
        assert!((moments.mean() - 10_000_000.2).abs() < 1e-8);
        assert!((moments.squares.root() / 1_000_f64.sqrt() - 0.1).abs() < 1e-8);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn both_kernels_give_the_bits_of_the_definition(
            values in prop::collection::vec((-1e3..1e3_f64, any::<bool>()), 1..=BATCH),
            scale in prop::sample::select(vec![1.0, 1e-160, 1e-310, 1e140, 1e-200, 1e-147, 1e151, 1e200]),
        ) {
            let (values, picked): (Vec<f64>, Vec<bool>) = values.iter().map(|&(value, picked)| (value * scale, picked)).unzip();
            let scratch = &mut Scratch::default();
            let some: Vec<_> = values.iter().zip(&picked).map(|(&value, picked)| picked.then_some(value)).collect();
            prop_assert_eq!(Moments::of_some(&values, picked.into_iter(), scratch), by_halves(&some));
            for values in [&values[..], &values[..1 << values.len().ilog2()]] {
                let all: Vec<_> = values.iter().copied().map(Some).collect();
                prop_assert_eq!(Moments::of(values, scratch), by_halves(&all));
            }
        }
    }
}
