//! Constant lists, sets and dicts as tables: the item at an index, and the place of an item.

use super::symbol::{FLOAT, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Binary, Work};
use crate::model::reference::Value;
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::Number;
use crate::model::vector::ir::{Table, Type};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

/// Ints are looked up by their value, and not hashed, if that takes a table of at most this many places for each.
const PLACES_FOR_AN_INT: f64 = 64.0;

/// What has been made of each constant, by its address, so that a large one is gone through only once. Each is kept with
/// its constant, whose address then cannot be used again.
#[derive(Default)]
pub struct Tables {
    items: IndexMap<usize, (Value, Option<Items>), FxBuildHasher>,
    keys_and_values: IndexMap<usize, [Value; 3], FxBuildHasher>,
}

#[derive(Clone)]
struct Items {
    table: Arc<Table>,
    /// It may be any of them.
    any: Scalar,
}

impl Tables {
    pub fn lengths(&self) -> [usize; 2] {
        [self.items.len(), self.keys_and_values.len()]
    }

    pub fn truncate(&mut self, [items, dicts]: [usize; 2]) {
        self.items.truncate(items);
        self.keys_and_values.truncate(dicts);
    }

    /// As a tuple.
    pub fn keys_of(&mut self, dict: &Value) -> Value {
        self.split(dict)[1].clone()
    }

    pub fn values_of(&mut self, dict: &Value) -> Value {
        self.split(dict)[2].clone()
    }

    fn split(&mut self, dict: &Value) -> &[Value; 3] {
        self.keys_and_values.entry(dict.address().unwrap_or(0)).or_insert_with(|| {
            let (keys, values) = match dict {
                Value::Dict(table) => table.get().iter().map(|(key, value)| (key.value.clone(), value.clone())).unzip(),
                _ => (Vec::new(), Vec::new()),
            };
            [dict.clone(), Value::tuple(keys), Value::tuple(values)]
        })
    }
}

impl Compiler<'_, '_> {
    /// One of these values, at an index that must be in range.
    pub(super) fn lookup(&mut self, values: &[Value], index: Number) -> Option<Scalar> {
        self.as_items(values).map(|items| self.item_of(items, index))
    }

    /// The same for a list or a tuple.
    pub(super) fn item_of_constant(&mut self, constant: &Value, index: Number) -> Option<Scalar> {
        self.items_of_constant(constant).map(|items| self.item_of(items, index))
    }

    /// The same for one of several lists or tuples, whose items go in one table. Gives `None` for any other boxes.
    pub(super) fn item_of_boxes(&mut self, boxes: &Scalar, index: &Symbol) -> Step<Option<Symbol>> {
        let (mut all, mut starts) = (Vec::new(), Vec::new());
        for value in self.boxed_values(boxes) {
            let (Value::List(items) | Value::Tuple(items)) = value else { return Ok(None) };
            starts.push(all.len());
            match index.value().and_then(Value::as_int) {
                Some(index) => all.extend(items.get().get(index as usize).cloned()),
                None => all.extend_from_slice(&items.get()),
            }
        }
        let start = Number::any(self.by_box(boxes, |place, _| starts[place] as f64));
        let offset = if index.value().is_some() { 0.0.into() } else { self.int(index)? };
        let place = self.builder.binary(Binary::Add, start, offset);
        let item = self.lookup(&all, place).filter(|_| !all.is_empty());
        Ok(item.map(|item| Symbol::Scalar(self.of_table(item, &[Symbol::Scalar(boxes.clone())]))))
    }

    fn item_of(&mut self, Items { table, mut any }: Items, index: Number) -> Scalar {
        any.number.operand = self.builder.lookup(table, index);
        any
    }

    fn items_of_constant(&mut self, constant: &Value) -> Option<Items> {
        let address = constant.address()?;
        if let Some((_, items)) = self.converted.tables.items.get(&address) {
            return items.clone();
        }
        let values = match constant {
            Value::List(values) | Value::Tuple(values) => values.get().clone(),
            Value::Dict(table) => table.get().keys().map(|key| key.value.clone()).collect(),
            Value::Set(_) => self.quietly(|machine| machine.collect_in_any_order(constant))?,
            _ => return None,
        };
        let items = self.as_items(&values);
        self.converted.tables.items.insert(address, (constant.clone(), items.clone()));
        items
    }

    fn as_items(&mut self, values: &[Value]) -> Option<Items> {
        *self.work_left = self.work_left.saturating_sub(values.len() / 16);
        let (mut floats, mut any, mut boxes) = (Vec::with_capacity(values.len()), Scalar::nothing(), BTreeSet::new());
        for value in values {
            let item = if value.as_float().is_some() {
                Scalar::of(value)
            } else {
                self.as_scalar(&Symbol::Known(value.clone()))
            }?;
            floats.extend(item.number.operand.constant());
            boxes.extend(item.boxes.first());
            any.number.bounds = any.number.bounds.union(item.number.bounds);
            (any.types, any.makers) = (any.types | item.types, any.makers | item.makers);
        }
        Some(Items { table: self.builder.table(floats), any: Scalar { boxes: Rc::new(boxes), ..any } })
    }

    /// The first place of an item among a constant's items or keys, or else −1. A set's places are arbitrary.
    pub(super) fn position_in_table(&mut self, collection: &Symbol, item: &Symbol) -> Step<Option<Number>> {
        let (Symbol::Known(constant), Symbol::Scalar(wanted)) = (collection, item) else { return Ok(None) };
        let Some(Items { table, any }) = self.items_of_constant(constant) else { return Ok(None) };
        if self.has_own_equality(&Symbol::Scalar(any.clone()))? {
            return Ok(None);
        }
        let parts = 1 + self.parts_of_largest_box(wanted);
        if matches!(constant, Value::Dict(_) | Value::Set(_)) {
            self.require_hashable(item)?;
            self.builder.charge(Work::Handle(2 * parts));
        } else {
            self.require_no_nan(wanted)?;
            self.builder.charge(Work::Handle(table.floats.len() * parts));
        }
        let Bounds { low, high } = any.number.bounds;
        let are_ints = table.item_type == Type::Int && wanted.types & FLOAT == 0 && wanted.boxes.is_empty();
        if !are_ints || !(0.0..=PLACES_FOR_AN_INT * table.floats.len() as f64).contains(&(high - low)) {
            return Ok(Some(self.builder.search(table, wanted.number.operand)));
        }
        // A place at either end stands for all the ints beyond it.
        let (before, after) = (low - 1.0, high + 1.0);
        let mut places = vec![-1.0; (after - before) as usize + 1];
        table.floats.iter().enumerate().rev().for_each(|(place, key)| places[(key - before) as usize] = place as f64);
        let index = self.builder.binary(Binary::Max, wanted.number, before);
        let index = self.builder.binary(Binary::Min, index, after);
        let index = self.builder.binary(Binary::Sub, index, before);
        let place = Number::any(self.builder.lookup(self.builder.table(places), index));
        Ok(Some(place.known_within(-1.0, table.floats.len() as f64 - 1.0)))
    }
}
