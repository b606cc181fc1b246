//! Reads and assigns variables.

use super::heap::Shared;
use super::machine::Machine;
use super::operand::Operand;
use super::set_up::Interruption;
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use crate::model::syntax::tree::Variable;

const MOST_IGNORED: usize = 1_000;
const NO_VALUE: &str = "has no value yet";

/// A clone of what a slot holds, or of what its cell does.
#[inline(never)]
fn content(slot: &Value) -> Operand {
    match slot {
        Value::Text(text) => Operand::Text(text.clone()),
        Value::Tuple(items) => Operand::Tuple(items.clone()),
        Value::List(items) => Operand::List(items.clone()),
        Value::Set(set) => Operand::Set(set.clone()),
        Value::Dict(table) => Operand::Dict(table.clone()),
        Value::Object(object) => Operand::Object(object.clone()),
        Value::Cell(cell) => content_of_cell(cell),
        _ => slot.operand(),
    }
}

#[inline(never)]
fn content_of_cell(cell: &Shared<Value>) -> Operand {
    cell.get().operand()
}

#[inline(never)]
fn store_in_cell(cell: &Shared<Value>, operand: Operand) {
    let undo = |old: &Value| {
        let old = old.to_restore();
        move |own: &mut Value| *own = old
    };
    cell.edit(operand.can_hold_others(), undo, |own| own.put(operand));
}

impl Machine<'_> {
    /// It may be unbound, or a cell.
    #[inline(always)]
    pub(super) fn slot(&self, variable: Variable) -> &Value {
        match variable {
            Variable::Local(slot) => &self.memory.stack[self.base + slot as usize],
            Variable::Global(global) => &self.memory.globals[global as usize],
        }
    }

    #[inline(always)]
    pub(super) fn load(&self, variable: Variable, span: &Span) -> Fallible<Operand> {
        let operand = match self.slot(variable) {
            Value::Int(int) => return Ok(Operand::Int(*int)),
            Value::Float(float) => return Ok(Operand::float(*float)),
            other => content(other),
        };
        match operand {
            Operand::Unbound => Err(self.unbound(variable, *span)),
            operand => Ok(operand),
        }
    }

    /// Whether a variable holds the object with this address.
    pub(super) fn holds(&self, variable: Variable, address: usize) -> bool {
        match self.slot(variable) {
            Value::Cell(cell) => cell.get().address() == Some(address),
            value => value.address() == Some(address),
        }
    }

    /// Whether a fault comes from reading a variable that has not been assigned.
    pub fn is_for_lack_of_value(fault: &Fault) -> bool {
        fault.message().ends_with(NO_VALUE)
    }

    #[cold]
    fn unbound(&self, variable: Variable, span: Span) -> Fault {
        if let Variable::Global(global) = variable {
            self.interruption.set(Some(Interruption::Unbound(global)));
        }
        let name = self.host.sources.text(span);
        let is_global_too = self.host.module.globals.iter().any(|global| global.name == name && global.is_bound);
        fault!("`{name}` {NO_VALUE}").at(span).help(match variable {
            Variable::Local(_) if is_global_too => {
                format!("a function that assigns to a name has its own; to use the outer one, add `global {name}`")
            }
            _ => "give it a value before this line, on every path that leads here".into(),
        })
    }

    #[inline(always)]
    pub(super) fn store(&mut self, variable: Variable, operand: Operand) {
        match variable {
            Variable::Local(slot) => match &mut self.memory.stack[self.base + slot as usize] {
                Value::Int(own) if let Operand::Int(int) = operand => {
                    *own = int;
                    std::mem::forget(operand);
                }
                Value::Cell(cell) => store_in_cell(cell, operand),
                slot => slot.put(operand),
            },
            Variable::Global(global) => self.store_in_global(global, operand),
        }
    }

    /// Assigns a clone. Most variables keep their type, and then only the content need be written.
    #[inline(always)]
    pub(super) fn copy_to_local(&mut self, slot: u32, value: &Value) {
        match (&mut self.memory.stack[self.base + slot as usize], value) {
            (Value::Int(own), Value::Int(int)) => *own = *int,
            (Value::Float(own), Value::Float(float)) => *own = *float,
            (Value::Text(own), Value::Text(text)) => *own = text.clone(),
            (Value::Tuple(own), Value::Tuple(items)) | (Value::List(own), Value::List(items)) => *own = items.clone(),
            _ => self.copy_any_to_local(slot, value),
        }
    }

    #[inline(never)]
    fn copy_any_to_local(&mut self, slot: u32, value: &Value) {
        self.store(Variable::Local(slot), value.operand());
    }

    #[inline(never)]
    fn store_in_global(&mut self, global: u32, operand: Operand) {
        if self.memory.is_replaced[global as usize] && self.pinned.is_empty() {
            self.memory.globals[global as usize].put(operand);
        } else {
            self.store_global(global, operand.into_value());
        }
    }

    pub fn store_global(&mut self, global: u32, value: Value) {
        if !self.pinned.contains(&global) {
            let before = std::mem::replace(&mut self.memory.globals[global as usize], value);
            if !std::mem::replace(&mut self.memory.is_replaced[global as usize], true) {
                self.memory.replaced.push((global, before));
            }
        } else if self.host.draws.is_none() && self.ignored.len() < MOST_IGNORED {
            self.ignored.push((global, value));
        }
    }

    /// Whether the trial at hand has assigned this global.
    pub fn has_assigned(&self, global: u32) -> bool {
        self.memory.is_replaced[global as usize]
    }

    /// The variables that a function shares with the one at hand.
    pub(super) fn captured(&mut self, function: u32) -> impl Iterator<Item = Value> {
        let captures = &self.host.module.functions[function as usize].captures;
        let cell = move |&(outer, _): &(u32, u32)| {
            let slot = &mut self.memory.stack[self.base + outer as usize];
            if !matches!(slot, Value::Cell(_)) {
                *slot = Value::Cell(Shared::new(std::mem::take(slot)));
            }
            slot.clone()
        };
        captures.iter().map(cell)
    }
}
