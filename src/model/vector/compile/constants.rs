//! Constants, which the reference works out.

use super::symbol::{NUMPY, PYTHON, Scalar, Symbol};
use super::{Compiler, STEPS_FOR_A_CONSTANT, Step};
use crate::model::diagnostic::Fallible;
use crate::model::reference::{Machine, Value};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::Number;
use crate::model::vector::ir::{Operand, boxed};
use std::collections::BTreeSet;
use std::rc::Rc;

impl<'m> Compiler<'_, 'm> {
    pub(super) fn as_symbol(&self, value: Value) -> Symbol {
        match value {
            Value::Unbound => Symbol::Unbound,
            Value::Iterator(_) | Value::Method(..) | Value::Cell(_) => Symbol::Unusable,
            _ => value
                .address()
                .and_then(|address| self.lists.loaded.get(&address))
                .map_or(Symbol::Known(value), |&list| Symbol::Rows(list)),
        }
    }

    pub(super) fn known(&mut self, value: Value) -> Step<Symbol> {
        self.usable(self.as_symbol(value))
    }

    /// Runs something on the reference that changes nothing. Gives its steps too.
    pub(super) fn on_reference<T>(&mut self, run: impl FnOnce(&mut Machine<'m>) -> Fallible<T>) -> (Option<T>, u64) {
        self.machine.start_counting();
        let result = run(self.machine).ok();
        *self.work_left = self.work_left.saturating_sub(1 + self.machine.steps() as usize / 16);
        (result, self.machine.steps())
    }

    pub(super) fn quietly<T>(&mut self, run: impl FnOnce(&mut Machine<'m>) -> Fallible<T>) -> Option<T> {
        self.on_reference(run).0
    }

    /// The same for a part of the trial, which fails if this does.
    pub(super) fn checked<T>(&mut self, run: impl FnOnce(&mut Machine<'m>) -> Fallible<T>) -> Step<T> {
        let (result, steps) = self.on_reference(run);
        self.builder.charge_steps(steps);
        match result {
            _ if steps > STEPS_FOR_A_CONSTANT / 10 => {
                self.decline("so large a constant", "work it out at the top level of the file")
            }
            Some(result) => Ok(result),
            None => self.hand_back(),
        }
    }

    pub(super) fn fold(&mut self, run: impl FnOnce(&mut Machine<'m>) -> Fallible<Value>) -> Step<Symbol> {
        self.checked(run).and_then(|value| self.adopt(value))
    }

    /// It writes no check.
    pub(super) fn as_scalar(&mut self, symbol: &Symbol) -> Option<Scalar> {
        match symbol {
            Symbol::Scalar(scalar) => Some(scalar.clone()),
            Symbol::Known(value) if value.as_float().is_some() => Scalar::of(value),
            Symbol::Known(value) => {
                let index = self.converted.boxes.index(value)?;
                let number = Number { operand: Operand::of(boxed(index)), bounds: Bounds::EMPTY };
                Some(Scalar {
                    makers: if symbol.makers() & NUMPY == 0 { 0 } else { PYTHON | NUMPY },
                    boxes: Rc::new(BTreeSet::from([index])),
                    ..Scalar::new(number, 0)
                })
            }
            Symbol::Sequence(sequence) if sequence.origins.is_empty() => {
                let (index, results) = self.table(&sequence.items, |_, items| Ok(Value::tuple(items.to_vec())))?;
                let tuple = self.lookup(&results.into_iter().collect::<Option<Vec<_>>>()?, index)?;
                Some(self.of_table(tuple, &sequence.items))
            }
            _ => None,
        }
    }
}
