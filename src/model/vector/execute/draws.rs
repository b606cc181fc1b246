//! The draws.
//!
//! A small whole number, or a comparison with a chance, nearly always follows from the top half of its word. That half
//! takes less work, and a vector holds twice as many. If the rest could matter in any lane, the draw is made again in full.

use super::registers::{Files, Group, Registers, Source, end_group, lanes, mask, split};
use crate::model::Draws;
use crate::model::draws::Lanes;
use crate::model::vector::ir::{Draw, to_int};
use crate::model::vector::tape::{GROUP, Place};
use crate::random::samplers::unit;
use crate::simd::{Kernel, Simd};

/// The groups whose words are worked out together.
pub const BLOCK: usize = 8;
/// For counts of up to this many bits, a product of 32 bits keeps enough of the word.
const SMALL_COUNT_BITS: u32 = 8;
/// For counts above this, the top half would too seldom settle every lane.
const LARGE_COUNT: u32 = 1 << 19;

pub struct DrawOp<'a, 'f> {
    pub files: &'a mut Files<'f>,
    /// Room for a block.
    pub words: &'a mut [Group<f64>],
    pub draws: &'a Draws,
    /// It lacks the positions.
    pub at: Lanes<'static>,
    pub positions: Place,
    pub draw: Draw<Place>,
    pub output: Place,
}

impl Kernel for DrawOp<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let output = self.output;
        match self.draw {
            Draw::Word => self.draw_floats(simd, f64::from_bits),
            Draw::Unit => self.draw_floats(simd, unit),
            Draw::Whole { first, count } => {
                let most = greatest(self.files.registers(), count);
                let is_settled = most <= LARGE_COUNT && {
                    self.draw_top_halves(simd);
                    scale(self.files.registers(), output, first, count, most)
                };
                if !is_settled {
                    self.draw_in_full(
                        simd,
                        count,
                        #[inline(always)]
                        |word, count| to_int((unit(word) * f64::from(count)).floor()).wrapping_add(first),
                    );
                }
            }
            Draw::Below { limit, is_negated } => {
                self.draw_top_halves(simd);
                if !compare(self.files.registers(), output, limit, is_negated) {
                    self.draw_in_full(
                        simd,
                        output,
                        #[inline(always)]
                        |word, _| mask((word < limit) != is_negated),
                    );
                }
            }
        }
    }
}

impl DrawOp<'_, '_> {
    #[inline(always)]
    fn draw_floats<S: Simd>(&mut self, simd: S, finish: impl Fn(u64) -> f64) {
        let (out, others) = split(self.files.floats, self.output, self.files.groups);
        self.draws.words(
            simd,
            Lanes { positions: bytemuck::cast_slice(others.row(self.positions)), ..self.at },
            out,
            finish,
        );
    }

    #[inline(always)]
    fn draw_top_halves<S: Simd>(&mut self, simd: S) {
        let groups = self.files.groups;
        let positions = self.files.floats[self.positions.start as usize..][..groups].chunks(BLOCK);
        for (out, positions) in self.files.ints[self.output.start as usize..][..groups].chunks_mut(BLOCK).zip(positions)
        {
            let at = Lanes { positions: bytemuck::cast_slice(positions.as_flattened()), ..self.at };
            let words = bytemuck::cast_slice_mut(self.words[..out.len()].as_flattened_mut());
            self.draws.top_halves(simd, at, words, bytemuck::cast_slice_mut(out.as_flattened_mut()));
        }
    }

    /// `finish` gets each lane's word, and its int of the operand.
    #[inline(always)]
    fn draw_in_full<S: Simd>(&mut self, simd: S, operand: Place, finish: impl Fn(u64, i32) -> i32) {
        for first in (0..self.files.groups).step_by(BLOCK) {
            let words = &mut self.words[..BLOCK.min(self.files.groups - first)];
            let positions = self.files.floats[self.positions.start as usize + first..][..words.len()].as_flattened();
            let at = Lanes { positions: bytemuck::cast_slice(positions), ..self.at };
            self.draws.words(simd, at, words.as_flattened_mut(), f64::from_bits);
            let registers = self.files.registers();
            for (group, words) in (first..).zip(words) {
                let ints = registers.input::<i32>(operand).group(group);
                registers.row(self.output)[group].set(lanes!(|lane| finish(words[lane].to_bits(), ints[lane])));
                end_group();
            }
        }
    }
}

/// It is at least 1. An unused lane may hold a negative count, which gives an arbitrary number.
#[inline(always)]
fn greatest(registers: Registers<'_>, counts: Place) -> u32 {
    if counts.is_uniform {
        return registers.first::<i32>(counts).max(1) as u32;
    }
    let mut most = [1; GROUP];
    for counts in registers.row::<i32>(counts) {
        let counts = counts.get();
        most = lanes!(|lane| most[lane].max(counts[lane]));
        end_group();
    }
    most.into_iter().fold(1, i32::max) as u32
}

/// Turns top halves into whole numbers, with counts of at most `most`. Says whether all are sure.
#[inline(always)]
fn scale(registers: Registers<'_>, out: Place, first: i32, counts: Place, most: u32) -> bool {
    let (counts, bits, mut highest) = (registers.input::<i32>(counts), most.ilog2() + 1, [0_u32; GROUP]);
    // What is dropped of a word adds less than `margin` to the fraction of its product.
    let margin = if bits <= SMALL_COUNT_BITS {
        for (group, out) in registers.row::<i32>(out).iter().enumerate() {
            let (tops, counts) = (out.get(), counts.group(group));
            let products: Group<u32> = lanes!(|lane| (tops[lane] as u32 >> bits).wrapping_mul(counts[lane] as u32));
            highest = lanes!(|lane| highest[lane].max(products[lane] << bits));
            out.set(lanes!(|lane| ((products[lane] >> (32 - bits)) as i32).wrapping_add(first)));
            end_group();
        }
        (most + 1) << bits
    } else {
        for (group, out) in registers.row::<i32>(out).iter().enumerate() {
            let (tops, counts) = (out.get(), counts.group(group));
            let (tops, counts): (Group<u32>, Group<u32>) =
                (lanes!(|lane| tops[lane] as u32 & !1), bytemuck::cast(counts));
            highest = lanes!(|lane| highest[lane].max(tops[lane].wrapping_mul(counts[lane])));
            out.set(lanes!(
                |lane| (((u64::from(tops[lane]) * u64::from(counts[lane])) >> 32) as i32).wrapping_add(first)
            ));
            end_group();
        }
        2 * most + 1
    };
    highest.into_iter().fold(0, u32::max) < margin.wrapping_neg()
}

/// Turns top halves into masks. Says whether all are sure.
#[inline(always)]
fn compare(registers: Registers<'_>, out: Place, limit: u64, is_negated: bool) -> bool {
    let (limit, negation, mut ties) = ((limit >> 33) as i32, mask(is_negated), [0; GROUP]);
    for out in registers.row::<i32>(out) {
        let tops = out.get();
        let tops: Group<i32> = lanes!(|lane| (tops[lane] as u32 >> 1) as i32);
        ties = lanes!(|lane| ties[lane] | mask(tops[lane] == limit));
        out.set(lanes!(|lane| mask(tops[lane] < limit) ^ negation));
        end_group();
    }
    ties.into_iter().fold(0, |any, tie| any | tie) == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::library::below;
    use proptest::prelude::*;

    /// Its verdict on one word, whose top half has an arbitrary last bit, and what it gives.
    fn screened(
        word: u64,
        last_bit: bool,
        count: u32,
        test: impl Fn(Registers<'_>, Place, Place) -> bool,
    ) -> (bool, i32) {
        let top = (word >> 32) as i32 & !1 | i32::from(last_bit);
        let mut files = Files { ints: &mut [[top; GROUP], [count as i32; GROUP]], floats: &mut [], groups: 1 };
        (test(files.registers(), Place::default(), Place { start: 1, ..Place::default() }), files.ints[0][0])
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(4_000))]

        #[test]
        fn a_sure_whole_number_is_the_references(
            count in prop_oneof![1..300_u32, 1..=LARGE_COUNT],
            (share, shift, offset, last_bit) in (0.0..1.0, 0..64, any::<i64>(), any::<bool>()),
        ) {
            // Words at every distance from the edge between two numbers.
            let edge = ((u128::from((share * f64::from(count)) as u32) << 64) / u128::from(count)) as u64;
            let word = edge.wrapping_add_signed(offset >> shift);
            let (is_sure, number) = screened(word, last_bit, count, |registers, out, counts| scale(registers, out, -3, counts, count));
            prop_assert!(!is_sure || i64::from(number) == below(word, count.into()) as i64 - 3);
        }

        #[test]
        fn a_sure_comparison_is_right((limit, shift, offset, last_bit) in (any::<u64>(), 0..64, any::<i64>(), any::<bool>())) {
            let word = limit.wrapping_add_signed(offset >> shift);
            let (is_sure, truth) = screened(word, last_bit, 0, |registers, out, _| compare(registers, out, limit, false));
            prop_assert_eq!(is_sure, word >> 33 != limit >> 33);
            prop_assert!(!is_sure || truth == mask(word < limit));
        }
    }
}
