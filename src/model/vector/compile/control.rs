//! Branches and jumps, as masks.

use super::symbol::Symbol;
use super::{Compiler, Key, Step, Unreached};
use crate::model::vector::builder::Mask;
use crate::model::vector::ir::FALSE;

/// The places that `return`, `break` and `continue` jump to, the innermost last.
#[derive(Default)]
pub struct Exits {
    /// Each is a variable, which a lane sets as it jumps.
    open: Vec<Key>,
    /// The exits that have been jumped to, in order.
    taken: Vec<usize>,
    pub of_return: usize,
    pub of_break: usize,
    pub of_continue: usize,
}

impl Exits {
    /// Counts up with each jump to an exit that is still open.
    pub fn jumps(&self) -> usize {
        self.taken.len()
    }
}

impl Compiler<'_, '_> {
    /// Goes on in only these lanes.
    pub(super) fn go_on_in(&mut self, mask: Mask) -> Step {
        self.mask = mask;
        if mask == FALSE { Err(Unreached) } else { Ok(()) }
    }

    pub(super) fn narrow(&mut self, condition: Mask) -> Step {
        let mask = self.builder.and(self.mask, condition);
        self.go_on_in(mask)
    }

    /// Compiles code for the lanes in which a condition holds.
    pub(super) fn only_if<T>(&mut self, condition: Mask, code: impl FnOnce(&mut Self) -> Step<T>) -> Option<T> {
        let mut result = None;
        let _ = self.resuming(|this| result = this.narrow(condition).and_then(|()| code(this)).ok());
        result
    }

    /// The value of `yes` in the lanes in which a condition holds, and of `no` in the others.
    pub(super) fn either(
        &mut self,
        condition: Mask,
        yes: impl FnOnce(&mut Self) -> Step<Symbol>,
        no: impl FnOnce(&mut Self) -> Step<Symbol>,
    ) -> Step<Symbol> {
        let opposite = self.builder.not(condition);
        match (self.only_if(condition, yes), self.only_if(opposite, no)) {
            (Some(yes), Some(no)) => {
                let merged = self.merge(condition, &yes, &no);
                self.usable(merged)
            }
            (yes, no) => yes.or(no).map_or_else(|| self.hand_back(), Ok),
        }
    }

    /// Compiles branches, which add their masks to a list as they end, and then joins their lanes again.
    pub(super) fn branching(&mut self, branches: impl FnOnce(&mut Self, &mut Vec<Mask>)) -> Step {
        let (outer, first_jump, mut ends) = (self.mask, self.exits.taken.len(), Vec::new());
        branches(self, &mut ends);
        let joined = ends.into_iter().rev().fold(FALSE, |joined, end| self.builder.or(end, joined));
        let joined = self.builder.note_within(joined, outer);
        self.go_on_in(if joined == FALSE || self.exits.taken.len() > first_jump { joined } else { outer })
    }

    /// An `if` without an `else`.
    pub(super) fn when(&mut self, condition: Mask, code: impl FnOnce(&mut Self) -> Step) -> Step {
        self.branching(|this, ends| {
            let skipping = this.builder.and_not(this.mask, condition);
            ends.extend([this.narrow(condition).and_then(|()| code(this)).map_or(FALSE, |()| this.mask), skipping]);
        })
    }

    pub(super) fn leave_if(&mut self, condition: Mask, exit: usize, value: Symbol) -> Step {
        self.when(condition, |this| this.leave(exit, value))
    }

    /// Compiles code that can jump to its own end, with [`Self::leave`]. Gives the variable that the jumps set.
    pub(super) fn with_exit(&mut self, code: impl FnOnce(&mut Self, usize) -> Step) -> Step<Key> {
        let (key, exit, first_jump) =
            (self.new_variable(Symbol::Unbound), self.exits.open.len(), self.exits.taken.len());
        self.exits.open.push(key);
        self.branching(|this, ends| {
            let outer = this.mask;
            ends.push(code(this, exit).map_or(FALSE, |()| this.mask));
            this.mask = outer;
            let jumped = this.peek(key).0;
            ends.push(this.builder.and(outer, jumped));
            this.exits.open.pop();
            let further = this.exits.taken.split_off(first_jump);
            this.exits.taken.extend(further.into_iter().filter(|&other| other < exit));
        })?;
        Ok(key)
    }

    pub(super) fn leave<T>(&mut self, exit: usize, value: Symbol) -> Step<T> {
        self.set(self.exits.open[exit], value)?;
        self.exits.taken.push(exit);
        self.mask = FALSE;
        Err(Unreached)
    }

    /// Compiles code that ends by leaving with a value, or else by giving one.
    pub(super) fn with_result(&mut self, code: impl FnOnce(&mut Self, usize) -> Step<Symbol>) -> Step<Symbol> {
        let key = self.with_exit(|this, exit| code(this, exit).and_then(|value| this.leave(exit, value)))?;
        let result = self.peek(key).1;
        self.usable(result)
    }

    /// The same for a function's body.
    pub(super) fn returning(&mut self, body: impl FnOnce(&mut Self) -> Step<Symbol>) -> Step<Symbol> {
        let outer = self.exits.of_return;
        let result = self.with_result(|this, exit| {
            this.exits.of_return = exit;
            body(this)
        });
        self.exits.of_return = outer;
        result
    }

    /// Compiles code that may lose lanes in any way, and then goes on with all that have not jumped out.
    pub(super) fn resuming(&mut self, code: impl FnOnce(&mut Self)) -> Step {
        let (outer, first_jump) = (self.mask, self.exits.taken.len());
        code(self);
        self.mask = outer;
        let mut taken = self.exits.taken[first_jump..].to_vec();
        taken.sort_unstable();
        taken.dedup();
        let mut left = outer;
        for exit in taken {
            let jumped = self.peek(self.exits.open[exit]).0;
            left = self.builder.and_not(left, jumped);
        }
        self.go_on_in(left)
    }
}
