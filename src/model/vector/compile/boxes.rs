//! Constants that are no numbers, such as strings and tuples. A lane holds one as a box, which is its index here.

use super::Compiler;
use super::specials::has_no_operators;
use super::symbol::{Absent, Scalar, Symbol};
use crate::model::library::{Binary, Relation};
use crate::model::reference::Value;
use crate::model::vector::bounds::LARGEST_INT;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{FALSE, Operand, TRUE};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// The most bytes in the description of a boxed constant.
const LARGEST_BOX: usize = 4_000;

/// The constants that have been boxed. Equal ones share an index, so they can be compared by their bits.
#[derive(Default)]
pub struct Boxes {
    pub values: Vec<Value>,
    /// For each, at least the number of values inside it.
    parts: Vec<usize>,
    /// By a text that is the same for equal values. With it is one that also tells 1 from 1.0.
    indexes: IndexMap<String, (u32, String), FxBuildHasher>,
}

impl Boxes {
    pub fn index(&mut self, value: &Value) -> Option<u32> {
        let (loose, exact) = (described(value, false, 0)?, described(value, true, 0)?);
        let (index, known) = self.indexes.entry(loose).or_insert_with(|| {
            self.values.push(value.clone());
            self.parts.push(if value.string().is_ok() { exact.len() / 16 } else { exact.len() / 3 });
            (self.values.len() as u32 - 1, exact.clone())
        });
        (*known == exact).then_some(*index)
    }

    pub fn truncate(&mut self, count: usize) {
        self.values.truncate(count);
        self.parts.truncate(count);
        self.indexes.truncate(count);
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

/// Whether its box is its own, which an equal value does not share.
pub fn is_boxed_by_identity(value: &Value) -> bool {
    matches!(value, Value::Object(_) | Value::Class(_) | Value::Function(_) | Value::Builtin(..) | Value::Library(_))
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
        // A tuple is compared by its box, which an object's own `__eq__` would not be.
        Value::Object(_) if depth > 0 && !has_no_operators(value) => None,
        Value::Object(_) | Value::Class(_) | Value::Function(_) => Some(format!("<{}>", value.address()?)),
        Value::Builtin(builtin, site) => Some(format!("<{builtin:?} {}>", if is_exact { *site } else { 0 })),
        Value::Library(library) => Some(format!("<{library:?}>")),
        _ if is_exact => value.as_float().map(|_| format!("{value:?}")),
        _ => value.as_float().filter(|number| number.abs() <= LARGEST_INT).map(|number| (number + 0.0).to_string()),
    }
}

impl Compiler<'_, '_> {
    pub(super) fn boxed_values<'s>(&'s self, scalar: &'s Scalar) -> impl Iterator<Item = &'s Value> {
        scalar.boxes.iter().map(|&index| &self.converted.boxes.values[index as usize])
    }

    /// It is known if it can be only one box. Equal lists share theirs, so one of those is not.
    pub(super) fn as_constant(&self, scalar: Scalar) -> Symbol {
        let only = self.boxed_values(&scalar).next().filter(|_| scalar.types == 0 && scalar.boxes.len() == 1).cloned();
        match only {
            Some(value) if value.is_constant() || is_boxed_by_identity(&value) => Symbol::Known(value),
            _ => Symbol::Scalar(scalar),
        }
    }

    /// Sets `None` apart from the objects that a scalar may hold, since only those have methods.
    pub(super) fn as_optional(&mut self, symbol: &Symbol) -> Option<Symbol> {
        let Symbol::Scalar(scalar @ Scalar { types: 0, .. }) = symbol else { return None };
        let mut boxes = (*scalar.boxes).clone();
        boxes.retain(|&index| self.converted.boxes.values[index as usize].given().is_some());
        if boxes.len() == scalar.boxes.len() || !self.is_instance(symbol) {
            return None;
        }
        let is_present = self.by_box(scalar, |_, value| f64::from(value.given().is_some()));
        let objects = Symbol::Scalar(Scalar { boxes: Rc::new(boxes), ..scalar.clone() });
        Some(Symbol::Partial(Absent::None, self.is_positive(is_present), Box::new(objects)))
    }

    pub(super) fn is_positive(&mut self, operand: Operand) -> Mask {
        self.builder.compare(Relation::Less, 0.0, Number::any(operand))
    }

    pub(super) fn is_equal(&mut self, number: Number, constant: f64) -> Mask {
        self.builder.compare(Relation::Equal, number, constant)
    }

    pub(super) fn is_boxed(&mut self, scalar: &Scalar) -> Mask {
        match scalar {
            Scalar { boxes, .. } if boxes.is_empty() => FALSE,
            Scalar { types: 0, .. } => TRUE,
            _ => {
                let index = self.builder.box_index(scalar.number.operand);
                self.builder.compare(Relation::LessOrEqual, 0.0, index)
            }
        }
    }

    /// A number for each of a scalar's boxes, in the lanes that hold one.
    pub(super) fn by_box(&mut self, scalar: &Scalar, mut number: impl FnMut(usize, &Value) -> f64) -> Operand {
        let (first, last) = (scalar.boxes.first().copied().unwrap_or(0), scalar.boxes.last().copied().unwrap_or(0));
        let mut table = vec![None; (last - first) as usize + 1];
        for (place, &index) in scalar.boxes.iter().enumerate() {
            table[(index - first) as usize] = Some(number(place, &self.converted.boxes.values[index as usize]));
        }
        let index = self.builder.box_index(scalar.number.operand);
        let (index, unused) = (self.builder.binary(Binary::Sub, index, f64::from(first)), table[0].unwrap_or(0.0));
        let table = self.builder.table(table.into_iter().map(|number| number.unwrap_or(unused)).collect());
        self.builder.lookup(table, index)
    }

    /// The work of comparing, hashing or printing a scalar grows with this.
    pub(super) fn parts_of_largest_box(&self, scalar: &Scalar) -> usize {
        scalar.boxes.iter().map(|&index| self.converted.boxes.parts[index as usize]).max().unwrap_or(0)
    }
}
