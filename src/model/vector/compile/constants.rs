//! Constants: those that the reference works out, those that are boxed to fit in a register, and tables of them.

use super::symbol::{BOOL, INT, NUMPY, PYTHON, Scalar, Symbol};
use super::{Compiler, STEPS_FOR_A_CONSTANT, Step};
use crate::model::diagnostic::Fallible;
use crate::model::library::{BOXED, Binary, Unary};
use crate::model::reference::{Machine, Value};
use crate::model::vector::bounds::{Bounds, LARGEST_INT};
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::tape::{FALSE, Operand, TRUE};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The most combinations of arguments that are worked out in advance.
const LARGEST_TABLE: usize = 4_096;
/// The most bytes in the description of a boxed constant.
const LARGEST_BOX: usize = 4_000;

/// The constants that have been boxed. Equal ones share an index, so they can be compared by their bits.
#[derive(Default)]
pub struct Boxes {
    pub values: Vec<Value>,
    /// By a text that is the same for equal values. With it is one that also tells 1 from 1.0.
    indexes: FxHashMap<String, (u32, String)>,
}

impl Boxes {
    fn index(&mut self, value: &Value) -> Option<u32> {
        let (loose, exact) = (described(value, false, 0)?, described(value, true, 0)?);
        let (index, known) = self.indexes.entry(loose).or_insert_with(|| {
            self.values.push(value.clone());
            (self.values.len() as u32 - 1, exact.clone())
        });
        (*known == exact).then_some(*index)
    }

    pub fn is_hashable(&self, index: u32) -> bool {
        fn is_hashable(value: &Value) -> bool {
            if let Value::Tuple(items) = value {
                items.get().iter().all(is_hashable)
            } else {
                !matches!(value, Value::List(_) | Value::Dict(_))
            }
        }
        is_hashable(&self.values[index as usize])
    }
}

fn joined(mut parts: impl Iterator<Item = Option<String>>) -> Option<String> {
    parts.try_fold(String::new(), |all, part| Some(all + &part? + ",").filter(|all| all.len() <= LARGEST_BOX))
}

fn described(value: &Value, is_exact: bool, depth: u32) -> Option<String> {
    let inner = |part: &Value| described(part, is_exact, depth + 1);
    match value {
        _ if depth > 8 || value.len() > Some(LARGEST_BOX as u64) => None,
        Value::None => Some("None".into()),
        Value::Text(text) => Some(format!("{:?}", text.get().string)),
        Value::Tuple(items) => Some(format!("({})", joined(items.get().iter().map(inner))?)),
        Value::List(items) => Some(format!("[{}]", joined(items.get().iter().map(inner))?)),
        Value::Dict(table) => {
            let entries = table
                .get()
                .iter()
                .map(|(key, value)| Some(inner(&key.value)? + ":" + &inner(value)?))
                .collect::<Option<Vec<_>>>();
            let mut entries = entries?;
            entries.sort_by(|a, b| if is_exact { std::cmp::Ordering::Equal } else { a.cmp(b) });
            Some(format!("{{{}}}", joined(entries.into_iter().map(Some))?))
        }
        _ if is_exact => value.as_float().map(|_| format!("{value:?}")),
        _ => value.as_float().filter(|number| number.abs() <= LARGEST_INT).map(|number| (number + 0.0).to_string()),
    }
}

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
    fn on_reference<T>(&mut self, run: impl FnOnce(&mut Machine<'m>) -> Fallible<T>) -> (Option<T>, u64) {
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
        self.builder.spend(steps);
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
                let index = self.hints.boxes.index(value)?;
                let number = Number { operand: Operand::Constant(BOXED | u64::from(index)), bounds: Bounds::EMPTY };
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

    pub(super) fn is_boxed(&mut self, scalar: &Scalar) -> Mask {
        match scalar {
            Scalar { boxes, .. } if boxes.is_empty() => FALSE,
            Scalar { types: 0, .. } => TRUE,
            _ => {
                let index = self.builder.unary(Unary::Unbox, Number::any(scalar.number.operand));
                self.builder.compare(Binary::LessOrEqual, 0.0, index)
            }
        }
    }

    /// A number for each of a scalar's boxes, in the lanes that hold one.
    pub(super) fn by_box(&mut self, scalar: &Scalar, mut number: impl FnMut(usize, &Value) -> f64) -> Operand {
        let (first, last) = (scalar.boxes.first().copied().unwrap_or(0), scalar.boxes.last().copied().unwrap_or(0));
        let mut table = vec![None; (last - first) as usize + 1];
        for (place, &index) in scalar.boxes.iter().enumerate() {
            table[(index - first) as usize] = Some(number(place, &self.hints.boxes.values[index as usize]));
        }
        let index = self.builder.unary(Unary::Unbox, Number::any(scalar.number.operand));
        let (index, unused) = (self.builder.binary(Binary::Sub, index, f64::from(first)), table[0].unwrap_or(0.0));
        self.builder.lookup(table.into_iter().map(|number| number.unwrap_or(unused)).collect(), index)
    }

    /// The item of a constant list at an index, which must be in range.
    pub(super) fn lookup(&mut self, values: &[Value], index: Number) -> Option<Scalar> {
        *self.work_left = self.work_left.saturating_sub(values.len() / 16);
        let items =
            values.iter().map(|value| self.as_scalar(&Symbol::Known(value.clone()))).collect::<Option<Vec<_>>>()?;
        let boxes = Rc::new(items.iter().flat_map(|item| item.boxes.iter().copied()).collect());
        let mut item = items.iter().fold(Scalar { boxes, ..Scalar::nothing() }, |all, item| all.joined(item));
        item.number.operand =
            self.builder.lookup(items.iter().filter_map(|item| item.number.operand.constant()).collect(), index);
        Some(item)
    }

    /// Every value that a symbol may have, if they are few, and each lane's index among them.
    fn domain(&mut self, symbol: &Symbol) -> Option<(Vec<Value>, Number)> {
        if let Symbol::Known(_) | Symbol::Unbound = symbol {
            return Some((vec![symbol.value().cloned().unwrap_or_default()], 0.0.into()));
        }
        let scalar = self.as_scalar(symbol)?;
        let Bounds { low, high } = scalar.number.bounds;
        let mut values: Vec<Value> =
            scalar.boxes.iter().map(|&index| self.hints.boxes.values[index as usize].clone()).collect();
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
    fn table(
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
            if *self.work_left == 0 {
                return None;
            }
            results.push(result);
            most_steps = most_steps.max(steps);
        }
        self.builder.spend(most_steps);
        Some((index, results))
    }

    /// A table is made from Python's numbers, so its results may really be NumPy's if an argument that varies may be.
    fn of_table(&self, result: Scalar, arguments: &[Symbol]) -> Scalar {
        let holds_numbers = result.types != 0
            || result
                .boxes
                .iter()
                .any(|&index| !matches!(self.hints.boxes.values[index as usize], Value::None | Value::Text(_)));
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
            return Some(self.fold(|machine| function(machine, &values)));
        }
        let (index, results) = self.table(arguments, function)?;
        let Some(stand_in) = results.iter().flatten().next() else { return Some(self.hand_back()) };
        let values: Vec<Value> = results.iter().map(|result| result.as_ref().unwrap_or(stand_in).clone()).collect();
        let result = self.lookup(&values, index).map(|result| self.of_table(result, arguments))?;
        let has_result = self
            .builder
            .lookup(results.iter().map(|result| crate::model::library::mask(result.is_some())).collect(), index);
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
