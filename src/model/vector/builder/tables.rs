//! Writes the operations on tables of constants.

use super::{Builder, Number};
use crate::model::library::Binary;
use crate::model::vector::ir::{Op, Operand, Table, ZERO, hash_key};
use std::sync::Arc;

impl Builder {
    pub fn table(&self, items: Vec<f64>) -> Arc<Table> {
        self.tables.table(items)
    }

    pub fn lookup(&mut self, table: Arc<Table>, index: Number) -> Operand {
        let items = &table.floats[..];
        match (index.operand.constant(), items) {
            (_, []) => ZERO,
            (Some(index), _) => Operand::of(items[(index as usize).min(items.len() - 1)]),
            (_, [first, ..]) if items.iter().all(|item| item.to_bits() == first.to_bits()) => Operand::of(*first),
            (_, &[first, ..])
                if first.abs() < 1e9 && (0..).zip(items).all(|(place, &item)| item == first + f64::from(place)) =>
            {
                self.binary(Binary::Add, index, first).operand
            }
            _ => self.emit(Op::Lookup { table, index: index.operand }),
        }
    }

    /// The first place of an item, or else −1.
    pub fn search(&mut self, table: Arc<Table>, item: Operand) -> Number {
        match item.constant() {
            Some(item) => table.places().get(&hash_key(item)).map_or(-1.0, |&place| place.into()).into(),
            None => {
                let last = table.floats.len() as f64 - 1.0;
                Number::any(self.emit(Op::Search { table, item })).known_within(-1.0, last)
            }
        }
    }

    /// How many of these ascending numbers are at most the point.
    pub fn bisect(&mut self, table: Arc<Table>, point: Number) -> Number {
        match table.floats.len() {
            0 => 0.0.into(),
            count => Number::any(self.emit(Op::Bisect { table, point: point.operand })).known_within(0.0, count as f64),
        }
    }
}
