//! Lists and sets in a pool, such as the rows of a grid. Each has a run of places among the pool's items.

use super::pools::Column;
use super::symbol::{INT, Shape, Symbol};
use super::{Compiler, Key, Step};
use crate::model::library::{Binary, Name, Relation, Work};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::Number;
use crate::model::vector::execute::{LONGEST_LIST, SPARE_ROOM};
use crate::model::vector::ir::{ListAction, ListId, Operand};

/// The fields of a list: where its run starts, how many items it has, and how many fit in the run.
const START: Name = Name(0);
const LENGTH: Name = Name(1);
const ROOM: Name = Name(2);

/// A trial that takes the first items out of a longer list is handed back.
const LONGEST_SHIFTED: usize = 4_096;

#[derive(Clone, Copy)]
pub struct PooledList {
    pool: Key,
    row: Operand,
    pub is_set: bool,
}

impl Compiler<'_, '_> {
    pub(super) fn pooled_list(&self, symbol: &Symbol) -> Option<PooledList> {
        match (symbol, self.shape_of(symbol)?) {
            (&Symbol::Reference(pool, row), Shape::List { is_set }) => Some(PooledList { pool, row, is_set }),
            _ => None,
        }
    }

    /// Moves a list to its pool, if it is to have one and was made after `start`. Then nothing else holds it yet.
    pub(super) fn settle(&mut self, symbol: Symbol, start: u32) -> Step<Symbol> {
        if self.hints.pooled.is_empty() || self.is_set(&symbol).is_none() {
            return Ok(symbol);
        }
        match Vec::from_iter(self.origins_of(&symbol))[..] {
            [origin] if self.hints.pooled.contains(&origin) && self.birth_of(origin) > Some(start) => {
                self.move_to_pool(origin, &symbol)
            }
            _ => Ok(symbol),
        }
    }

    pub(super) fn move_to_pool(&mut self, origin: Key, list: &Symbol) -> Step<Symbol> {
        let shape = Shape::List { is_set: self.is_set(list) == Some(true) };
        let pool = self.pool_for(origin, shape).map_or_else(|| self.cannot_hold(&Default::default()), Ok)?;
        let (items, column) = (self.in_any_order(list)?, self.column(pool, Column::Items));
        let (start, length) = (self.length(&Symbol::Rows(column))?, self.length(list)?);
        match items {
            Symbol::Rows(rows) => {
                self.int(&length).and_then(|count| self.extend_rows(column, rows, 0.0.into(), count))?
            }
            _ => self.each(&items, &mut |this, item| this.put_in_rows(column, &item, ListAction::Push))?,
        }
        self.allocate(origin, shape, vec![(START, start), (LENGTH, length.clone()), (ROOM, length)])
    }

    fn count_of(&mut self, list: PooledList, field: Name) -> Step<Number> {
        let count = self.field_in_pool(list.pool, list.row, field).and_then(|count| self.int(&count))?;
        Ok(count.known_within(0.0, LONGEST_LIST as f64))
    }

    fn set_count(&mut self, list: PooledList, field: Name, count: Number) -> Step {
        self.set_field_in_pool(list.pool, list.row, field, Symbol::number(count, INT))
    }

    pub(super) fn pooled_length(&mut self, list: PooledList) -> Step<Number> {
        self.count_of(list, LENGTH)
    }

    /// The rows that hold a list's items, and the place there of the one at an index.
    pub(super) fn place_in_rows(&mut self, list: PooledList, index: Number) -> Step<(ListId, Number)> {
        let start = self.count_of(list, START)?;
        Ok((self.column(list.pool, Column::Items), self.builder.binary(Binary::Add, start, index)))
    }

    pub(super) fn pooled_append(&mut self, list: PooledList, item: &Symbol) -> Step {
        let (length, room) = (self.pooled_length(list)?, self.count_of(list, ROOM)?);
        let is_full = self.builder.compare(Relation::LessOrEqual, room, length);
        self.when(is_full, |this| this.lengthen_run(list, length))?;
        let (rows, place) = self.place_in_rows(list, length)?;
        self.put_in_rows(rows, item, |item| ListAction::Set { index: place.operand, item })?;
        let longer = self.builder.binary(Binary::Add, length, 1.0);
        self.set_count(list, LENGTH, longer)
    }

    /// Copies the items to a run about twice as long. Whatever follows them fills the rest.
    fn lengthen_run(&mut self, list: PooledList, length: Number) -> Step {
        let (rows, old) = self.place_in_rows(list, 0.0.into())?;
        let (start, twice) = (self.length_of_rows(rows)?, self.builder.binary(Binary::Mul, length, 2.0));
        let room = self.builder.binary(Binary::Add, twice, f64::from(SPARE_ROOM));
        self.extend_rows(rows, rows, old, room)?;
        self.set_count(list, START, start).and_then(|()| self.set_count(list, ROOM, room))
    }

    pub(super) fn pooled_remove_last(&mut self, list: PooledList) -> Step {
        let shorter = self.pooled_length(list).map(|length| self.builder.binary(Binary::Sub, length, 1.0))?;
        self.set_count(list, LENGTH, shorter.known_within(0.0, f64::MAX))
    }

    /// It must have that many.
    pub(super) fn pooled_remove_first(&mut self, list: PooledList, count: Number) -> Step {
        // The reference moves the others.
        self.builder.charge(Work::Shift(LONGEST_SHIFTED));
        self.pooled_length(list).and_then(|length| self.within(length, Bounds::new(0.0, LONGEST_SHIFTED as f64)))?;
        [(START, Binary::Add), (LENGTH, Binary::Sub), (ROOM, Binary::Sub)].into_iter().try_for_each(
            |(field, change)| {
                let changed = self.count_of(list, field).map(|own| self.builder.binary(change, own, count))?;
                self.set_count(list, field, changed.known_within(0.0, LONGEST_LIST as f64))
            },
        )
    }

    /// The rows that hold the items of a list that is in rows or in a pool, and the place there of the one at an index.
    pub(super) fn run_of(&mut self, symbol: &Symbol, index: Number) -> Step<Option<(ListId, Number)>> {
        match (symbol, self.pooled_list(symbol)) {
            _ if self.is_set(symbol) != Some(false) => Ok(None),
            (_, Some(list)) => self.place_in_rows(list, index).map(Some),
            (&Symbol::Rows(rows), _) => Ok(Some((rows, index))),
            _ => Ok(None),
        }
    }

    /// A copy in rows of its own.
    pub(super) fn copy_out(&mut self, list: PooledList) -> Step<ListId> {
        let (copy, length) = (self.new_rows(list.is_set), self.pooled_length(list)?);
        if !list.is_set {
            let (rows, start) = self.place_in_rows(list, 0.0.into())?;
            return self.extend_rows(copy, rows, start, length).map(|()| copy);
        }
        let places = self.range(&[Symbol::number(length, INT)])?;
        self.each(&places, &mut |this, place| {
            let (rows, place) = this.int(&place).and_then(|place| this.place_in_rows(list, place))?;
            this.get_from_rows(rows, place).and_then(|item| this.add(copy, &item))
        })?;
        Ok(copy)
    }

    /// Compiles a change to a list or a set. One in a pool is copied out for it, and then back.
    pub(super) fn changing<T>(
        &mut self,
        object: &Symbol,
        change: impl FnOnce(&mut Self, &Symbol) -> Step<T>,
    ) -> Step<T> {
        let Some(list) = self.pooled_list(object) else { return change(self, object) };
        let copy = Symbol::Rows(self.copy_out(list)?);
        let result = change(self, &copy)?;
        let items = self.in_any_order(&copy)?;
        self.set_count(list, LENGTH, 0.0.into())?;
        self.each(&items, &mut |this, item| this.pooled_append(list, &item)).map(|()| result)
    }
}
