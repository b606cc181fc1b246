//! Constants, which the reference works out.

use super::symbol::{NUMPY, Origins, PYTHON, Scalar, Symbol};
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
            Value::Iterator(_) | Value::Cell(_) => Symbol::Unusable(Origins::new()),
            _ => value.identity().and_then(|own| self.loaded.get(&own).cloned()).unwrap_or(Symbol::Known(value)),
        }
    }

    pub(super) fn known(&mut self, value: Value) -> Step<Symbol> {
        self.usable(self.as_symbol(value))
    }

    /// Runs something on the reference that changes nothing. Gives its steps too.
    pub(super) fn on_reference<T>(&mut self, run: impl FnOnce(&mut Machine<'m>) -> Fallible<T>) -> (Option<T>, u64) {
        self.machine.start_counting();
        self.machine.has_refused_a_function = false;
        let result = run(self.machine).ok().filter(|_| !self.machine.has_refused_a_function);
        *self.work_left = self.work_left.saturating_sub(1 + self.machine.steps() as usize / 16);
        (result, self.machine.steps())
    }

    pub(super) fn quietly<T>(&mut self, run: impl FnOnce(&mut Machine<'m>) -> Fallible<T>) -> Option<T> {
        self.on_reference(run).0
    }

    /// The same for a part of the trial, which fails if this does.
    pub(super) fn checked<T>(&mut self, run: impl FnOnce(&mut Machine<'m>) -> Fallible<T>) -> Step<T> {
        self.checked_without_functions(run)
            .unwrap_or_else(|| self.decline("this use of objects that have special methods", "use their attributes"))
    }

    /// Gives `None` if it would have to call a function of the model, such as an object's `__eq__`.
    pub(super) fn checked_without_functions<T>(
        &mut self,
        run: impl FnOnce(&mut Machine<'m>) -> Fallible<T>,
    ) -> Option<Step<T>> {
        let (result, steps) = self.on_reference(run);
        self.builder.charge_steps(steps);
        Some(match result {
            _ if steps > STEPS_FOR_A_CONSTANT / 10 => {
                self.decline("so large a constant", "work it out at the top level of the file")
            }
            Some(result) => Ok(result),
            None if self.machine.has_refused_a_function => return None,
            None => self.hand_back(),
        })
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
                if value.identity().is_some_and(|own| self.loaded.contains_key(&own)) {
                    return None;
                }
                let (index, origins) = (self.converted.boxes.index(value)?, self.origins_of(symbol));
                if !origins.is_empty() {
                    self.hints.boxed.entry(index).or_default().extend(origins);
                }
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
