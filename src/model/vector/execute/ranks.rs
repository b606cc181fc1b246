//! Loops. Their lanes finish at different times, so a loop closes ranks: it swaps the lanes that still run to the
//! front, and works only on those. The lanes stay in their new order, as each knows its trial.

use super::pass::Pass;
use super::registers::{GROUP, Input, swap_lanes, with_inputs};
use crate::model::BATCH;
use crate::model::vector::tape::{Loop, Operand, TRUE};
use crate::simd::{Simd, WORDS};

impl Pass<'_, '_> {
    /// Says whether the loop makes another pass.
    #[inline(always)]
    pub fn begin_pass<S: Simd>(&mut self, simd: S, repeated: &Loop, mask: Operand, is_first: bool) -> bool {
        if is_first {
            self.workspace.open_loops.push((self.lanes, 0));
        }
        let Some((outer_lanes, passes)) = self.workspace.open_loops.last_mut() else { return false };
        *passes += 1;
        let (outer_lanes, is_over) = (*outer_lanes, repeated.passes.is_some_and(|most| *passes > most));
        let running = if is_over { 0 } else { self.running(mask) };
        if running == 0 {
            self.workspace.open_loops.pop();
            self.lanes = outer_lanes;
        } else if running.next_multiple_of(GROUP) <= self.lanes * 3 / 4 {
            self.close_ranks(simd, repeated, mask, running.next_multiple_of(GROUP));
        }
        running > 0
    }

    #[inline(always)]
    fn running(&self, mask: Operand) -> usize {
        let (others, failed) =
            (self.workspace.registers.read(self.lanes), self.workspace.spare.read(self.lanes).row(0));
        let mut count = 0_u64;
        match mask {
            TRUE if !self.has_failures => return self.lanes,
            // A true mask is −1.
            Operand::Register(_) if !self.has_failures => {
                others.input(mask).iter().for_each(|mask| count = count.wrapping_sub(mask.to_bits()))
            }
            _ => with_inputs!(others, [mask], {
                for (lane, failed) in failed.iter().enumerate() {
                    count = count.wrapping_sub(mask.at(lane).to_bits() & !failed.to_bits());
                }
            }),
        }
        count as usize
    }

    #[inline(always)]
    fn close_ranks<S: Simd>(&mut self, simd: S, repeated: &Loop, mask: Operand, kept: usize) {
        let workspace = &mut *self.workspace;
        let (others, failed) = (workspace.registers.read(self.lanes), workspace.spare.read(self.lanes).row(0));
        // Each running lane at the back is paired with a finished one in front.
        let [movers, gaps] = &mut workspace.swaps;
        let (mut counts, mut numbers) = ([0; 2], simd.load(&std::array::from_fn::<u64, WORDS, _>(|lane| lane as u64)));
        [&mut *movers, gaps].into_iter().for_each(|lanes| lanes.resize(BATCH + WORDS, 0));
        let masks = mask.register().map(|_| others.input(mask).as_chunks::<WORDS>().0);
        for (block, failed) in failed.as_chunks::<WORDS>().0.iter().enumerate() {
            let all = simd.splat(u16::MAX);
            let idle = simd.or(
                simd.load(failed),
                simd.xor(if let Some(masks) = masks { simd.load(&masks[block]) } else { all }, all),
            );
            let (found, count, wanted) = match block * WORDS < kept {
                true => (&mut *gaps, &mut counts[1], idle),
                false => (&mut *movers, &mut counts[0], simd.xor(idle, all)),
            };
            if let Some(out) = found[*count..].first_chunk_mut() {
                *count += simd.keep_words(numbers, wanted, 1, out);
            }
            numbers = simd.add_words(numbers, simd.load(&[WORDS as u64; WORDS]));
        }
        let swaps = (&movers[..counts[0]], &gaps[..]);
        for &register in &repeated.registers {
            workspace.registers.swap_lanes(register as usize, swaps);
        }
        for &list in &repeated.lists {
            let list = &mut workspace.lists[list as usize];
            list.ordered_lanes = 0;
            (0..=list.longest).for_each(|row| list.rows.swap_lanes(row, swaps));
        }
        if self.has_failures {
            workspace.spare.swap_lanes(0, swaps);
        }
        swap_lanes(&mut workspace.trials, swaps);
        (workspace.in_order, self.lanes) = (None, kept);
    }
}
