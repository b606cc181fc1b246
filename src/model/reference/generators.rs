//! The state of a generator expression, or of a call of a function that yields.

use super::code::FunctionCode;
use super::heap::Shared;
use super::iteration::Iter;
use super::machine::Machine;
use super::operand::{Operand, truncate};
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault};

#[derive(Clone, Debug)]
pub struct Generator {
    pub function: u32,
    pub slots: Vec<Value>,
    /// How far the first clause has got, and each further one that has been reached.
    pub first: Iter,
    /// In a function that yields, these are its `for` loops.
    pub inner: Vec<Iter>,
    /// The next instruction of a function that yields.
    pub place: usize,
}

impl Machine<'_> {
    pub(super) fn generator(&mut self, function: u32, first: Iter) -> Shared<Iter> {
        let definition = &self.host.module.functions[function as usize];
        let mut slots: Vec<Value> = (0..definition.slots).map(|_| Value::Unbound).collect();
        for (&(_, slot), cell) in definition.captures.iter().zip(self.captured(function)) {
            slots[slot as usize] = cell;
        }
        Shared::new(Iter::Generator(Box::new(Generator { function, slots, first, inner: Vec::new(), place: 0 })))
    }

    /// Runs a generator that is in its first clause and that nothing else holds, so it need never be put aside.
    #[inline]
    pub(super) fn use_up(
        &mut self,
        generator: &mut Generator,
        visit: &mut impl FnMut(&mut Self, Operand) -> Fallible<bool>,
    ) -> Fallible {
        let code = self.code_of(generator.function);
        let FunctionCode::Generator(clauses) = &*code else {
            while let Some(item) = self.deeper(|this| this.resume(generator))?
                && visit(self, item)?
            {}
            return Ok(());
        };
        let outer = std::mem::replace(&mut self.base, self.memory.stack.len());
        self.memory.stack.append(&mut generator.slots);
        let ran = self.deeper(|this| clauses.run(this, 0, &mut generator.first, visit));
        truncate(&mut self.memory.stack, self.base);
        self.base = outer;
        ran.map(drop).map_err(|fault| self.stray_stop(fault))
    }

    pub(super) fn resume(&mut self, generator: &mut Generator) -> Fallible<Option<Operand>> {
        let code = self.code_of(generator.function);

        let outer = std::mem::replace(&mut self.base, self.memory.stack.len());
        self.memory.stack.append(&mut generator.slots);
        let item = match &*code {
            FunctionCode::Generator(clauses) => clauses.next(self, generator),
            FunctionCode::Yielding(body) => body.next(self, generator).map_err(Fault::out_of_call),
            FunctionCode::Statements(_) => Ok(None),
        };
        generator.slots.extend(self.memory.stack.drain(self.base..));
        self.base = outer;
        item.map_err(|fault| self.stray_stop(fault))
    }
}
