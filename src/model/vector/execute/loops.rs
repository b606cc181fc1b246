//! Loops. Their lanes finish at different times, so a loop is **compacted**: it swaps the lanes that still run to the
//! front, and works only on those. The lanes stay in their new order, as each knows its trial.

use super::interpreter::Interpreter;
use super::registers::{Group, Source, end_group, lanes};
use crate::model::BATCH;
use crate::model::vector::tape::{GROUP, Loop, Place};
use crate::simd::Simd;

/// What compaction costs, as `Code::cost` counts: for each lane that it looks at, and for each number that it moves.
const COST_OF_A_LANE: usize = 1;
pub const COST_OF_A_MOVE: usize = 6;

pub struct OpenLoop {
    /// The groups that were in use before it.
    outer_groups: usize,
    passes: u64,
    /// The cost of the work on finished lanes since it was last compacted.
    waste: usize,
    /// Whether its lanes have been put in the order in which they finish.
    is_ordered: bool,
}

/// The running lanes at the back, and the finished ones in front whose places they take.
pub struct Moves {
    from: Box<[u16; BATCH + GROUP]>,
    to: Box<[u16; BATCH + GROUP]>,
    count: usize,
}

impl Default for Moves {
    fn default() -> Self {
        Self { from: Box::new([0; BATCH + GROUP]), to: Box::new([0; BATCH + GROUP]), count: 0 }
    }
}

impl Moves {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// There is room for one move for each lane.
    #[inline(always)]
    pub fn add(&mut self, from: usize, to: usize) {
        (self.from[self.count], self.to[self.count]) = (from as u16, to as u16);
        self.count += 1;
    }

    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.from[..self.count].iter().zip(self.to.iter());
        pairs.map(|(&from, &to)| (usize::from(from) % BATCH, usize::from(to) % BATCH))
    }

    /// Unless they are still needed, the finished lanes' values are dropped.
    #[inline(never)]
    fn apply<T: Copy>(&self, file: &mut [Group<T>], row: Place, keeps_finished: bool) {
        let Some(row) = file[row.start as usize..].as_flattened_mut().first_chunk_mut::<BATCH>() else { return };
        if keeps_finished {
            self.pairs().for_each(|(from, to)| row.swap(from, to));
        } else {
            self.pairs().for_each(|(from, to)| row[to] = row[from]);
        }
    }
}

impl Interpreter<'_, '_> {
    /// Says whether the loop makes another pass.
    #[inline(always)]
    pub fn begin_pass<S: Simd>(&mut self, simd: S, repeated: &Loop, is_first: bool) -> bool {
        if is_first {
            let is_ordered = repeated.counts.is_some_and(|counts| self.order_lanes(repeated, counts));
            self.state.open_loops.push(OpenLoop { outer_groups: self.files.groups, passes: 0, waste: 0, is_ordered });
        }
        let is_over = self.state.open_loops.last().is_none_or(|open| Some(open.passes) == repeated.facts.passes);
        let running = if is_over { 0 } else { self.count_running(repeated.mask) };
        if running > 0 && self.state.open_loops.last().is_some_and(|open| open.is_ordered) {
            self.drop_finished_groups(repeated.mask, running.div_ceil(GROUP));
        }
        let Some(open) = self.state.open_loops.last_mut().filter(|_| running > 0) else {
            self.files.groups = self.state.open_loops.pop().map_or(self.files.groups, |open| open.outer_groups);
            return false;
        };
        // It is compacted once the waste is as large as the cost of ending it, which is never far from the best time.
        let (groups, kept) = (self.files.groups, running.div_ceil(GROUP));
        open.passes += 1;
        open.waste += (groups - kept) * GROUP * repeated.cost;
        if open.waste > 0 && kept < groups {
            let numbers = 1 + repeated.rows.len() + self.state.lists.numbers_to_move(&repeated.lists);
            let moving_cost = running * (groups - kept) * numbers * COST_OF_A_MOVE;
            if open.waste * groups >= groups * groups * GROUP * COST_OF_A_LANE + moving_cost {
                open.waste = 0;
                self.compact(simd, repeated, kept);
            }
        }
        true
    }

    #[inline(always)]
    pub fn count_running(&mut self, mask: Place) -> usize {
        let (registers, mut counts) = (self.files.registers(), [0_i32; 16]);
        // A true mask is −1.
        let mut count = |masks: Group<i32>| {
            for (lane, mask) in masks.into_iter().enumerate() {
                counts[lane % 16] = counts[lane % 16].wrapping_sub(mask);
            }
            end_group();
        };
        if self.has_failures {
            let active = registers.input::<i32>(mask);
            for (group, failed) in registers.row::<i32>(self.tape.sizes.failed()).iter().enumerate() {
                let (active, failed) = (active.group(group), failed.get());
                count(lanes!(|lane| active[lane] & !failed[lane]));
            }
        } else if mask.is_uniform {
            return if registers.first::<i32>(mask) < 0 { registers.groups * GROUP } else { 0 };
        } else {
            for active in registers.row::<i32>(mask) {
                count(active.get());
            }
        }
        counts.into_iter().fold(0, i32::wrapping_add) as usize
    }

    #[inline(always)]
    fn compact<S: Simd>(&mut self, simd: S, repeated: &Loop, kept: usize) {
        let (sizes, registers, moves) = (self.tape.sizes, self.files.registers(), &mut self.state.moves);
        let (active, failed) = (registers.input::<i32>(repeated.mask), registers.input::<i32>(sizes.failed()));
        for (found, groups, negation) in [(&mut moves.to, 0..kept, -1), (&mut moves.from, kept..registers.groups, 0)] {
            moves.count = 0;
            for group in groups {
                // Zero stands for no lane, so the lanes are numbered from `BATCH`.
                let (active, failed, first) =
                    (active.group(group), failed.group(group), (group * GROUP + BATCH) as u16);
                let wanted: Group<u16> =
                    lanes!(|lane| (first + lane as u16) & (active[lane] & !failed[lane] ^ negation) as u16);
                if let Some(out) = found[moves.count..].first_chunk_mut() {
                    moves.count += simd.keep_nonzero(simd.load(&wanted), out);
                }
            }
        }
        self.move_lanes(repeated, false);
        self.files.groups = kept;
    }

    /// Makes the moves. Unless `keeps_all`, finished lanes keep only what is needed after the loop.
    #[inline(always)]
    pub fn move_lanes(&mut self, repeated: &Loop, keeps_all: bool) {
        let (sizes, moves) = (self.tape.sizes, &self.state.moves);
        let failures = self.has_failures.then_some((sizes.failed(), true));
        for &(row, keeps_finished) in repeated.rows.iter().chain(&[(sizes.trials(), true)]).chain(&failures) {
            if row.value_type.has_64_bits() {
                moves.apply(self.files.floats, row, keeps_all || keeps_finished);
            } else {
                moves.apply(self.files.ints, row, keeps_all || keeps_finished);
            }
        }
        self.state.lists.move_lanes(&repeated.lists, moves);
        self.state.in_order = None;
    }
}
