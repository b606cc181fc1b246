//! Writes the start and the end of a loop.

use super::{Builder, Mask};
use crate::model::library::Work;
use crate::model::vector::ir::{FALSE, Instruction, LoopFacts, Op, Operand, ValueId};
use rustc_hash::FxHashMap;

impl Builder {
    pub fn begin_loop(&mut self, mask: Mask, passes: Option<u64>) {
        let number = self.ir.loops.len() as u32;
        self.open_loops.push((number, Vec::new()));
        self.ir.write(Op::Loop { number, mask });
        self.ir.loops.push(LoopFacts { passes, steps: 0 });
        self.searches.clear();
        self.known.push(FxHashMap::default());
        self.charge(Work::LoopPass);
    }

    /// Gives variables their values for the next pass, and ends the loop.
    pub fn end_loop(&mut self, next: &[(ValueId, Operand)], going_on: Mask, is_uneven: bool) {
        for &(variable, value) in next.iter().filter(|(own, value)| *value != Operand::Value(*own)) {
            self.ir.instructions.push(Instruction { output: Some(variable), op: Op::Carry(value) });
        }
        self.searches.clear();
        self.known.pop();
        let (ended, mut sites) = self.open_loops.pop().unwrap_or_default();
        self.ir.write(Op::EndLoop(ended));
        sites.sort_unstable();
        sites.dedup();
        for &site in &sites {
            self.ir.sites_in_step[site as usize] &= self.is_within(going_on, self.in_step[&site]);
            self.in_step.extend(is_uneven.then_some((site, FALSE)));
        }
        self.open_loops.last_mut().into_iter().for_each(|(_, outer)| outer.extend(&sites));
    }
}
