//! Lengths, indexes and slices.

use super::symbol::{INT, Symbol};
use super::{Compiler, Step};
use crate::model::diagnostic::fault;
use crate::model::library::{Binary, Relation};
use crate::model::reference::{Value, positions};
use crate::model::syntax::tree::Collection;
use crate::model::vector::builder::Number;
use crate::model::vector::ir::ListAction;

impl Compiler<'_, '_> {
    pub(super) fn length(&mut self, symbol: &Symbol) -> Step<Symbol> {
        match symbol {
            Symbol::Sequence(sequence) => Ok(Symbol::int(sequence.items.len() as i64)),
            Symbol::Record(record) => Ok(Symbol::int(record.len() as i64)),
            Symbol::Rows(list) => self.length_of_rows(*list).map(|length| Symbol::number(length, INT)),
            Symbol::Range { count, .. } => Ok(Symbol::number(*count, INT)),
            _ => self.tabulate_or_decline(
                ("the length of this value", "use a flat list"),
                std::slice::from_ref(symbol),
                |_, values| {
                    values[0]
                        .len()
                        .and_then(|len| len.try_into().ok())
                        .map(Value::Int)
                        .ok_or_else(|| fault!("it has no length"))
                },
            ),
        }
    }

    /// The place that an index means. Hands back the lanes in which there is none.
    fn place(&mut self, items: &Symbol, index: &Symbol) -> Step<Number> {
        let (length, index) = (self.length(items).and_then(|length| self.int(&length))?, self.int(index)?);
        let (is_negative, from_end) =
            (self.builder.compare(Relation::Less, index, 0.0), self.builder.binary(Binary::Add, index, length));
        let place = match self.builder.choose(is_negative, from_end.operand, index.operand) {
            operand if operand == index.operand => index,
            operand if operand == from_end.operand => from_end,
            _ => self.builder.select(is_negative, from_end, index),
        };
        let (not_before, not_after) = (
            self.builder.compare(Relation::LessOrEqual, 0.0, place),
            self.builder.compare(Relation::Less, place, length),
        );
        let is_inside = self.builder.and(not_before, not_after);
        self.require(is_inside).map(|()| place.known_within(0.0, (length.bounds.high - 1.0).max(0.0)))
    }

    pub(super) fn item(&mut self, object: &Symbol, index: &Symbol) -> Step<Symbol> {
        match object {
            Symbol::Known(object) if let Some(index) = index.value() => {
                self.fold(|machine| machine.item(object, index))
            }
            Symbol::Known(Value::Dict(_)) | Symbol::Record(_) => {
                let (is_found, place) = self.position(object, index)?;
                self.require(is_found).and_then(|()| self.value_at(object, place))
            }
            _ if self.is_set(object) == Some(true) => self.hand_back(),
            Symbol::Scalar(scalar) => {
                // An index that may be anything has too many values for a table, unless it is checked first.
                let is_dict = |&index: &u32| matches!(self.converted.boxes.values[index as usize], Value::Dict(_));
                let index = if scalar.boxes.iter().any(is_dict) {
                    index.clone()
                } else {
                    Symbol::number(self.place(object, index)?, INT)
                };
                let unsupported =
                    ("so large a table of tables", "use one flat list, as in table[row * width + column]");
                self.tabulate_or_decline(unsupported, &[object.clone(), index], |machine, pair| {
                    machine.item(&pair[0], &pair[1])
                })
            }
            Symbol::Known(Value::View(..)) | Symbol::Lazy(_) => self.hand_back(),
            _ => {
                let (place, items) = (self.place(object, index)?, self.indexed(object)?);
                self.item_at(&items, &Symbol::number(place, INT))
            }
        }
    }

    pub(super) fn values_of(&mut self, dict: &Symbol) -> Symbol {
        match dict {
            Symbol::Record(record) => Symbol::tuple(record.iter().map(|(_, value)| value.clone()).collect()),
            Symbol::Known(dict @ Value::Dict(_)) => Symbol::Known(self.converted.tables.values_of(dict)),
            _ => Symbol::Unusable,
        }
    }

    pub(super) fn value_at(&mut self, dict: &Symbol, place: Number) -> Step<Symbol> {
        let values = self.values_of(dict);
        let place = place
            .operand
            .constant()
            .map_or(Symbol::Scalar(super::symbol::Scalar::new(place, INT)), |place| Symbol::int(place as i64));
        self.item_at(&values, &place)
    }

    /// The rows of a list that is about to be changed, and is no set or tuple.
    pub(super) fn changed_list(&mut self, object: &Symbol) -> Step<u32> {
        if self.is_set(object) == Some(true) { self.hand_back() } else { self.changed(object) }
    }

    pub(super) fn set_item(&mut self, object: &Symbol, index: &Symbol, value: &Symbol) -> Step {
        let list = self.changed_list(object)?;
        let place = self.place(&Symbol::Rows(list), index)?;
        self.put_in_rows(list, value, |item| ListAction::Set { index: place.operand, item })
    }

    pub(super) fn pop(&mut self, object: &Symbol, index: &Symbol) -> Step<Symbol> {
        let list = self.changed_list(object)?;
        let place = self.place(&Symbol::Rows(list), index)?;
        let item = self.get_from_rows(list, place)?;
        let is_last = matches!(index, Symbol::Known(Value::Int(-1)));
        self.builder.change_list(
            list,
            self.mask,
            if is_last { ListAction::RemoveLast } else { ListAction::Remove(place.operand) },
        );
        Ok(item)
    }

    /// A bound of a slice, kept within the list.
    pub(super) fn clamped(&mut self, bound: &Symbol, length: Number, is_backwards: bool) -> Step<Number> {
        let (bound, shift) = (self.int(bound)?, if is_backwards { -1.0 } else { 0.0 });
        let (is_negative, from_end) =
            (self.builder.compare(Relation::Less, bound, 0.0), self.builder.binary(Binary::Add, bound, length));
        let (place, last) =
            (self.builder.select(is_negative, from_end, bound), self.builder.binary(Binary::Add, length, shift));
        let place = self.builder.binary(Binary::Max, place, shift);
        Ok(self.builder.binary(Binary::Min, place, last))
    }

    /// The places that a slice takes, as a range.
    fn places(&mut self, items: &Symbol, bounds: &[Symbol; 3]) -> Step<Symbol> {
        let length = self.length(items)?;
        if let (Some(Value::Int(length)), Some(Ok(bounds))) =
            (length.value(), Symbol::all_known(bounds).map(<[Value; 3]>::try_from))
        {
            let range = self.checked(|_| positions(&bounds, *length as u64))?;
            return self.range(&[range.start, range.stop, range.step].map(Symbol::int));
        }
        let (length, step) = (self.int(&length)?, bounds[2].given().cloned().unwrap_or(Symbol::int(1)));
        let is_backwards = step.value().and_then(Value::as_int).is_some_and(|step| step < 0);
        let ends = if is_backwards {
            [self.builder.binary(Binary::Sub, length, 1.0), (-1.0).into()]
        } else {
            [0.0.into(), length]
        };
        let mut end = |index: usize| {
            let end = bounds[index].given().map_or(Ok(ends[index]), |bound| self.clamped(bound, length, is_backwards));
            end.map(|end| Symbol::number(end, INT))
        };
        let arguments = [end(0)?, end(1)?, step];
        self.range(&arguments)
    }

    pub(super) fn slice(&mut self, object: &Symbol, bounds: &[Symbol; 3]) -> Step<Symbol> {
        let arguments = [object.clone(), bounds[0].clone(), bounds[1].clone(), bounds[2].clone()];
        let collection = match (object, self.is_set(object)) {
            (_, Some(true)) => return self.hand_back(),
            (Symbol::Sequence(_), None) => Collection::Tuple,
            (_, Some(false)) if Symbol::all_known(&arguments).is_none() => Collection::List,
            _ => {
                return self.tabulate_or_decline(("this slice", "slice a flat list"), &arguments, |machine, values| {
                    machine.slice(&values[0], &[values[1].clone(), values[2].clone(), values[3].clone()])
                });
            }
        };
        match object {
            Symbol::Rows(list) if bounds.iter().all(|bound| bound.given().is_none()) => {
                self.copy_of(*list, false).map(Symbol::Rows)
            }
            _ => {
                let places = self.places(object, bounds)?;
                self.gather(collection, |this, add| {
                    this.each(&places, &mut |this, place| this.item_at(object, &place).and_then(|item| add(this, item)))
                })
            }
        }
    }

    /// With no value, the slice is deleted.
    pub(super) fn set_slice(&mut self, object: &Symbol, bounds: &[Symbol; 3], value: Option<&Symbol>) -> Step {
        if bounds[2].given().is_some() {
            return self.decline("changing a slice that has a step", "write a loop");
        }
        let (list, new) =
            (Symbol::Rows(self.changed_list(object)?), value.map(|value| self.list_of(value)).transpose()?);
        let (start, count, _) = self.places(&list, bounds).and_then(|places| self.range_parts(&places))?;
        let stop = Symbol::number(self.builder.binary(Binary::Add, start, count), INT);
        let before = self.slice(&list, &[Symbol::NONE, Symbol::number(start, INT), Symbol::NONE])?;
        let after = self.slice(&list, &[stop, Symbol::NONE, Symbol::NONE])?;
        let parts = [Some(before), new, Some(after)];
        let whole = self
            .gather(Collection::List, |this, add| parts.iter().flatten().try_for_each(|part| this.each(part, add)))?;
        self.replace_items(&list, &whole)
    }
}
