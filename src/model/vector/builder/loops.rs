//! Writes the start and the end of a loop.

use super::{Builder, Calculation, Mask};
use crate::model::library::Binary;
use crate::model::vector::tape::{Action, FALSE, Loop, Op, Operand, Register, TRUE};
use rustc_hash::{FxHashMap, FxHashSet};

impl Builder {
    /// Counts steps that the reference would spend here.
    pub fn spend(&mut self, steps: u64) {
        match self.open_loops.last() {
            Some(&(open, _)) => self.tape.loops[open as usize].steps += steps,
            None => self.tape.steps += steps,
        }
    }

    pub fn begin_loop(&mut self, mask: Mask, passes: Option<u64>) {
        self.open_loops.push((self.tape.loops.len() as u32, Vec::new()));
        self.write(Action::Loop(self.tape.loops.len() as u32), None, &[mask]);
        self.tape.loops.push(Loop { passes, steps: 1, ..Loop::default() });
        self.known.push(FxHashMap::default());
    }

    /// Gives registers their values for the next pass, as if all at once, and ends the loop.
    pub fn end_loop(&mut self, next: &[(Register, Operand)], going_on: Mask, is_uneven: bool) {
        // The stores are made one after the other. These are the registers that have been stored to, and their values.
        let (mut stored, mut held_by, mut stores) = (FxHashSet::default(), FxHashMap::default(), Vec::new());
        for &(register, value) in next.iter().filter(|(own, value)| *value != Operand::Register(*own)) {
            let (action, inputs) = self.in_place(Operand::Register(register), value);
            stored.insert(Operand::Register(register));
            let inputs = inputs.map(|input| match held_by.get(&input) {
                Some(&holder) => holder,
                None if stored.contains(&input) => self.emit(Action::Copy, &[input]),
                None => input,
            });
            stores.push(Op::new(action, Some(register), &inputs));
            held_by.extend(value.register().map(|_| (value, Operand::Register(register))));
        }
        self.tape.ops.extend(stores);
        self.known.pop();
        let (ended, mut sites) = self.open_loops.pop().unwrap_or_default();
        self.write(Action::EndLoop(ended), None, &[]);
        sites.sort_unstable();
        sites.dedup();
        for &site in &sites {
            self.tape.sites_in_step[site as usize] &= self.is_within(going_on, self.sites[&site].1);
            self.sites.entry(site).and_modify(|(_, in_step)| *in_step = if is_uneven { FALSE } else { *in_step });
        }
        self.open_loops.last_mut().into_iter().for_each(|(_, outer)| outer.extend(&sites));
    }

    /// The one operation that turns a register into this value.
    fn in_place(&self, own: Operand, value: Operand) -> (Action, [Operand; 2]) {
        use Binary::{Add, And, AndNot, Equal, Less, LessOrEqual, Mul, Or, Sub};
        let (mask, value) = match self.origin(value) {
            Some(Calculation::Select(mask, yes, no)) if no == own => (mask, yes),
            _ => (TRUE, value),
        };
        match self.origin(value) {
            Some(Calculation::Binary(And, old, test))
                if (mask, old) == (TRUE, own)
                    && let Some(Calculation::Binary(comparison @ (Less | LessOrEqual | Equal), a, b)) =
                        self.origin(test) =>
            {
                (Action::Narrow(comparison), [a, b])
            }
            Some(Calculation::Binary(operation @ (Add | Sub | Mul | AndNot | Or), old, change)) if old == own => {
                (Action::Update(operation), [mask, change])
            }
            Some(Calculation::Binary(operation @ (Add | Mul | Or), change, old)) if old == own => {
                (Action::Update(operation), [mask, change])
            }
            _ => (Action::Store, [mask, value]),
        }
    }
}
