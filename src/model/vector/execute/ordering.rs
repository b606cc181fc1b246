//! Orders the lanes of a loop that fills lists by how many passes each will make, the most first.
//!
//! Compaction would have to move the lists as they grow. In this order they are moved while they are short, and the
//! lanes then finish group by group from the back.

use super::interpreter::Interpreter;
use super::loops::COST_OF_A_MOVE;
use super::registers::Source;
use crate::model::BATCH;
use crate::model::vector::tape::{GROUP, Loop, Place};

/// What it costs to find a lane's place, as `Code::cost` counts.
const COST_OF_A_PLACE: usize = 200;
/// Counts are scaled down to fewer values than this.
const RANKS: usize = 256;

impl Interpreter<'_, '_> {
    /// Does so if that is worth its cost, and says whether it did.
    #[inline(never)]
    pub fn order_lanes(&mut self, repeated: &Loop, counts: Place) -> bool {
        let (sizes, registers) = (self.tape.sizes, self.files.registers());
        let (lanes, mut passes) = (registers.groups * GROUP, [0_u32; BATCH]);
        for (group, passes) in passes[..lanes].as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            let own = match counts.value_type.has_64_bits() {
                true => registers.input::<f64>(counts).group(group).map(|count| count as u32),
                false => registers.input::<i32>(counts).group(group).map(|count| count.max(0) as u32),
            };
            let [active, failed] =
                [repeated.mask, sizes.failed()].map(|mask| registers.input::<i32>(mask).group(group));
            *passes = std::array::from_fn(|lane| own[lane] & (active[lane] & !failed[lane]) as u32);
        }
        let passes = &passes[..lanes];
        let (most, total) = passes.iter().fold((0, 0), |(most, total), &own| (own.max(most), total + u64::from(own)));
        let idle_passes = u64::from(most) * lanes as u64 - total;
        let numbers = repeated.rows.len() + self.state.lists.numbers_to_move(&repeated.lists);
        // Compaction would save about half of the idle passes too.
        let saving = idle_passes.saturating_mul(repeated.cost as u64) / 2;
        if lanes <= GROUP || saving < (lanes * (COST_OF_A_PLACE + numbers * COST_OF_A_MOVE)) as u64 {
            return false;
        }
        self.state.moves.clear();
        swaps_between_groups(passes, most, |from, to| self.state.moves.add(from, to));
        self.move_lanes(repeated, true);
        true
    }

    /// Leaves out the last groups, down to `kept`, as long as none of their lanes is running.
    #[inline(always)]
    pub fn drop_finished_groups(&mut self, mask: Place, kept: usize) {
        let registers = self.files.registers();
        let (active, failed) = (registers.input::<i32>(mask), registers.input::<i32>(self.tape.sizes.failed()));
        let is_running = |&group: &usize| {
            let (active, failed) = (active.group(group), failed.group(group));
            (0..GROUP).fold(0, |any, lane| any | active[lane] & !failed[lane]) < 0
        };
        self.files.groups = (kept..registers.groups).rfind(is_running).map_or(kept, |last| last + 1);
    }
}

/// Gives the swaps that put each lane in the group where a sort would. No swap is within a group.
fn swaps_between_groups(passes: &[u32], most: u32, mut swap: impl FnMut(usize, usize)) {
    let shift = (u32::BITS - most.leading_zeros()).saturating_sub(RANKS.ilog2());
    let rank = |own: u32| RANKS - 1 - (own >> shift) as usize % RANKS;
    let mut places = [0; RANKS];
    passes.iter().for_each(|&own| places[rank(own)] += 1);
    places.iter_mut().fold(0, |earlier, count| earlier + std::mem::replace(count, earlier));
    let mut groups = [0; BATCH];
    for (group, &own) in groups.iter_mut().zip(passes) {
        *group = places[rank(own)] / GROUP;
        places[rank(own)] += 1;
    }
    // For each group, the lanes before this one are known to belong there.
    let mut settled: [usize; BATCH / GROUP] = std::array::from_fn(|group| group * GROUP);
    for lane in 0..passes.len() {
        while groups[lane] != lane / GROUP {
            let (group, place) = (groups[lane], &mut settled[groups[lane]]);
            while groups[*place] == group {
                *place += 1;
            }
            groups.swap(lane, *place);
            swap(lane, *place);
            *place += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_groups_end_up_in_falling_order(groups in prop::collection::vec(any::<[u8; GROUP]>(), 1..=BATCH / GROUP)) {
            let mut passes: Vec<u32> = groups.as_flattened().iter().map(|&own| own.into()).collect();
            let mut swaps = Vec::new();
            swaps_between_groups(&passes, 255, |from, to| swaps.push((from, to)));
            prop_assert!(swaps.len() <= passes.len() && swaps.iter().all(|(from, to)| from / GROUP != to / GROUP));
            swaps.into_iter().for_each(|(from, to)| passes.swap(from, to));
            let groups: Vec<_> = passes.chunks(GROUP).collect();
            prop_assert!(groups.windows(2).all(|pair| pair[0].iter().min() >= pair[1].iter().max()));
        }
    }
}
