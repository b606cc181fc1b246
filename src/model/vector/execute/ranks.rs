//! Loops. Their lanes finish at different times, so a loop closes ranks: it swaps the lanes that still run to the
//! front, and works only on those. The lanes stay in their new order, as each knows its trial.

use super::pass::Pass;
use super::registers::{GROUP, Input, is_set, with_inputs};
use crate::model::vector::tape::{Loop, Operand, TRUE};

impl Pass<'_, '_> {
    /// Says whether the loop makes another pass.
    #[inline(always)]
    pub fn begin_pass(&mut self, repeated: &Loop, mask: Operand, is_first: bool) -> bool {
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
            self.close_ranks(repeated, mask, running.next_multiple_of(GROUP));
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
    fn close_ranks(&mut self, repeated: &Loop, mask: Operand, kept: usize) {
        let workspace = &mut *self.workspace;
        let (others, failed) = (workspace.registers.read(self.lanes), workspace.spare.read(self.lanes).row(0));
        let swaps = &mut workspace.swaps;
        // Each running lane at the back is paired with a finished one in front. A branch here would be mispredicted.
        swaps.resize(self.lanes + 1, (0, 0));
        let (mut movers, mut gaps) = (0, 0);
        with_inputs!(others, [mask], {
            for (lane, &failed) in failed.iter().enumerate().skip(kept) {
                swaps[movers].0 = lane as u16;
                movers += usize::from(is_set(mask.at(lane)) & !is_set(failed));
            }
            for (lane, &failed) in failed.iter().enumerate().take(kept) {
                swaps[gaps].1 = lane as u16;
                gaps += usize::from(!is_set(mask.at(lane)) | is_set(failed));
            }
        });
        let swaps = &swaps[..movers];
        for &register in &repeated.registers {
            workspace.registers.swap_lanes(register as usize, swaps);
        }
        for &list in &repeated.lists {
            let list = &mut workspace.lists[list as usize];
            (0..=list.longest).for_each(|row| list.rows.swap_lanes(row, swaps));
        }
        if self.has_failures {
            workspace.spare.swap_lanes(0, swaps);
        }
        swaps.iter().for_each(|&(a, b)| workspace.trials.swap(a.into(), b.into()));
        (workspace.in_order, self.lanes) = (None, kept);
    }
}
