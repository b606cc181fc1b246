//! Functions whose arguments have few values. The reference works each result out in advance, and a lane looks it up.

use super::symbol::{BOOL, INT, NUMPY, PYTHON, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::diagnostic::Fallible;
use crate::model::library::Binary;
use crate::model::reference::{Machine, Value};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::Number;

/// The most combinations of arguments that are worked out.
const LARGEST_TABLE: usize = 4_096;

impl<'m> Compiler<'_, 'm> {
    /// Every value that a symbol may have, if they are few, and each lane's index among them.
    fn domain(&mut self, symbol: &Symbol) -> Option<(Vec<Value>, Number)> {
        if let Symbol::Known(_) | Symbol::Unbound = symbol {
            return Some((vec![symbol.value().cloned().unwrap_or_default()], 0.0.into()));
        }
        let scalar = self.as_scalar(symbol)?;
        let Bounds { low, high } = scalar.number.bounds;
        let mut values: Vec<Value> =
            scalar.boxes.iter().map(|&index| self.converted.boxes.values[index as usize].clone()).collect();
        match scalar.types {
            0 => {}
            BOOL if scalar.makers == NUMPY => {
                values.extend((low as i64..=high as i64).map(|int| Value::NumpyBool(int != 0)))
            }
            BOOL => values.extend((low as i64..=high as i64).map(|int| Value::Bool(int != 0))),
            INT if high - low < LARGEST_TABLE as f64 => values.extend((low as i64..=high as i64).map(Value::Int)),
            _ => return None,
        }
        let offset = if scalar.types == 0 { 0.0 } else { scalar.boxes.len() as f64 - low.trunc() };
        let of_number = self.builder.binary(Binary::Add, Number::any(scalar.number.operand), offset).operand;
        let (is_boxed, of_box) = (self.is_boxed(&scalar), self.by_box(&scalar, |place, _| place as f64));
        Some((values, Number::any(self.builder.choose(is_boxed, of_box, of_number))))
    }

    /// A function's result for every combination of its arguments, and each lane's index among them.
    pub(super) fn table(
        &mut self,
        arguments: &[Symbol],
        function: impl Fn(&mut Machine<'m>, &[Value]) -> Fallible<Value>,
    ) -> Option<(Number, Vec<Option<Value>>)> {
        let domains = arguments.iter().map(|argument| self.domain(argument)).collect::<Option<Vec<_>>>()?;
        let size = domains
            .iter()
            .try_fold(1, |size, (values, _)| Some(size * values.len()).filter(|&size| size <= LARGEST_TABLE))?;
        let (mut index, mut results, mut most_steps) = (Number::from(0.0), Vec::new(), 0);
        for (values, place) in domains.iter().rev() {
            let earlier = self.builder.binary(Binary::Mul, index, values.len() as f64);
            index = self.builder.binary(Binary::Add, earlier, *place);
        }
        for mut combination in 0..size {
            let pick = |(values, _): &(Vec<Value>, Number)| {
                let place = combination % values.len();
                combination /= values.len();
                values[place].clone()
            };
            let values: Vec<Value> = domains.iter().map(pick).collect();
            let (result, steps) = self.on_reference(|machine| function(machine, &values));
            if *self.work_left == 0 || self.machine.has_refused_a_function {
                return None;
            }
            results.push(result);
            most_steps = most_steps.max(steps);
        }
        self.builder.charge_steps(most_steps);
        Some((index, results))
    }

    /// A table is made from Python's numbers, so its results may really be NumPy's if an argument that varies may be.
    pub(super) fn of_table(&self, result: Scalar, arguments: &[Symbol]) -> Scalar {
        let holds_numbers = result.types != 0
            || result
                .boxes
                .iter()
                .any(|&index| !matches!(self.converted.boxes.values[index as usize], Value::None | Value::Text(_)));
        match holds_numbers
            && arguments.iter().any(|argument| argument.value().is_none() && argument.makers() & NUMPY != 0)
        {
            true => Scalar { makers: PYTHON | NUMPY, ..result },
            false => result,
        }
    }

    /// Works out a function that changes nothing, if its arguments are known or have few values.
    pub(super) fn tabulate(
        &mut self,
        arguments: &[Symbol],
        function: impl Fn(&mut Machine<'m>, &[Value]) -> Fallible<Value>,
    ) -> Option<Step<Symbol>> {
        if arguments.iter().all(|argument| matches!(argument, Symbol::Known(_) | Symbol::Unbound)) {
            let values: Vec<Value> =
                arguments.iter().map(|argument| argument.value().cloned().unwrap_or_default()).collect();
            let result = self.checked_without_functions(|machine| function(machine, &values))?;
            return Some(result.and_then(|value| self.adopt(value)));
        }
        let (index, results) = self.table(arguments, function)?;
        let Some(stand_in) = results.iter().flatten().next() else { return Some(self.hand_back()) };
        let values: Vec<Value> = results.iter().map(|result| result.as_ref().unwrap_or(stand_in).clone()).collect();
        let result = self.lookup(&values, index).map(|result| self.of_table(result, arguments))?;
        let successes = self.builder.table(results.iter().map(|result| u8::from(result.is_some()).into()).collect());
        let success = self.builder.lookup(successes, index);
        let has_result = self.is_positive(success);
        Some(self.require(has_result).map(|()| Symbol::Scalar(result)))
    }

    /// The same, or else it declines.
    pub(super) fn tabulate_or_decline(
        &mut self,
        (what, help): (&str, &str),
        arguments: &[Symbol],
        function: impl Fn(&mut Machine<'m>, &[Value]) -> Fallible<Value>,
    ) -> Step<Symbol> {
        self.tabulate(arguments, function).unwrap_or_else(|| self.decline(what, help))
    }
}
