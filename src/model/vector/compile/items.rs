//! Lengths, indexes and slices.

use super::symbol::{INT, Shape, Symbol};
use super::{Compiler, Step};
use crate::model::diagnostic::fault;
use crate::model::library::{Binary, Exception, Name, Relation};
use crate::model::reference::{Compound, Value, positions};
use crate::model::syntax::tree::Collection;
use crate::model::vector::builder::Number;
use crate::model::vector::ir::{ListAction, Operand};

impl Compiler<'_, '_> {
    pub(super) fn length(&mut self, symbol: &Symbol) -> Step<Symbol> {
        match symbol {
            Symbol::Sequence(sequence) => Ok(Symbol::int(sequence.items.len() as i64)),
            _ if self.has_specials(symbol) => self.own_length(symbol),
            _ if let Some(list) = self.pooled_list(symbol) => {
                self.pooled_length(list).map(|own| Symbol::number(own, INT))
            }
            _ if symbol.value().is_none() && self.is_dict(symbol) => {
                self.keys_of(symbol).and_then(|keys| self.length(&keys))
            }
            _ if let Some(Shape::View(_) | Shape::Listed { .. }) = self.shape_of(symbol) => {
                self.part(symbol, 0).and_then(|items| self.length(&items))
            }
            Symbol::Rows(list) => self.length_of_rows(*list).map(|length| Symbol::number(length, INT)),
            Symbol::Range { count, .. } => Ok(Symbol::number(*count, INT)),
            _ => self.tabulate_or_decline(
                ("the length of this value", "use a list"),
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

    /// The place that an index means. Where there is none, it fails.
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
        self.require_or_raise(is_inside, Exception::IndexError)
            .map(|()| place.known_within(0.0, (length.bounds.high - 1.0).max(0.0)))
    }

    /// The bounds of an index that is a slice.
    fn bounds_of(&mut self, index: &Symbol) -> Step<Option<[Symbol; 3]>> {
        if self.shape_of(index) != Some(Shape::Compound(Compound::Slice)) {
            return Ok(None);
        }
        Ok(Some([self.part(index, 0)?, self.part(index, 1)?, self.part(index, 2)?]))
    }

    pub(super) fn item(&mut self, object: &Symbol, index: &Symbol) -> Step<Symbol> {
        match object {
            _ if self.may_have(object, Name::GET_ITEM)? => {
                self.use_special(object, Name::GET_ITEM, std::slice::from_ref(index))
            }
            // Only a failure that is seen here can be caught.
            Symbol::Known(constant)
                if let Some(index) = index.value()
                    && let (Some(item), steps) = self.on_reference(|machine| machine.item(constant, index)) =>
            {
                self.builder.charge_steps(steps);
                self.adopt(item)
            }
            _ if self.is_dict(object) => self.entry(object, index),
            _ if let Some(bounds) = self.bounds_of(index)? => self.slice(object, &bounds),
            Symbol::Scalar(scalar) if self.boxed_values(scalar).any(|own| matches!(own, Value::Dict(_))) => {
                self.entry_of_boxes(object, index)
            }
            _ if self.is_listed_text(object).is_some() => {
                self.part(object, 0).and_then(|items| self.item(&items, index))
            }
            Symbol::Known(Value::View(..)) | Symbol::Lazy(_) => self.hand_back(),
            _ if self.is_set(object) == Some(true)
                || self.is_set(object).is_none() && self.shape_of(object).is_some() =>
            {
                self.hand_back()
            }
            _ => {
                let place = self.place(object, index)?;
                let items = if let Symbol::Scalar(_) = object { object.clone() } else { self.indexed(object)? };
                self.item_at(&items, &Symbol::number(place, INT))
            }
        }
    }

    /// The value of a key in one of several constant dicts.
    fn entry_of_boxes(&mut self, dicts: &Symbol, key: &Symbol) -> Step<Symbol> {
        self.tabulate(&[dicts.clone(), key.clone()], |machine, pair| machine.item(&pair[0], &pair[1])).unwrap_or_else(
            || {
                self.learn_pooled(&self.origins_of(dicts));
                self.decline("so large a table of tables", "use one flat list, as in table[row * width + column]")
            },
        )
    }

    /// The rows of a list that is about to be changed, and is no set or tuple.
    pub(super) fn changed_list(&mut self, object: &Symbol) -> Step<u32> {
        if self.is_set(object) == Some(true) { self.hand_back() } else { self.changed(object) }
    }

    pub(super) fn set_item(&mut self, object: &Symbol, index: &Symbol, value: Symbol) -> Step {
        if self.has_specials(object) {
            return self.use_special(object, Name::SET_ITEM, &[index.clone(), value]).map(drop);
        } else if self.is_dict(object) {
            return self.set_entry(object, index, value);
        } else if let Some(bounds) = self.bounds_of(index)? {
            return self.set_slice(object, &bounds, Some(&value));
        }
        let list = self.list_to_change(object)?;
        self.place(&list, index).and_then(|place| self.set_item_at(&list, place, &value))
    }

    /// The same list, in rows or in a pool.
    fn list_to_change(&mut self, object: &Symbol) -> Step<Symbol> {
        match self.pooled_list(object) {
            Some(list) if !list.is_set => Ok(object.clone()),
            _ => self.changed_list(object).map(Symbol::Rows),
        }
    }

    /// The place must be in range.
    pub(super) fn set_item_at(&mut self, list: &Symbol, place: Number, value: &Symbol) -> Step {
        let (rows, place) = match self.pooled_list(list) {
            Some(list) => self.place_in_rows(list, place)?,
            None => (self.changed_list(list)?, place),
        };
        self.put_in_rows(rows, value, |item| ListAction::Set { index: place.operand, item })
    }

    pub(super) fn delete_item(&mut self, object: &Symbol, index: &Symbol) -> Step {
        match self.bounds_of(index)? {
            _ if self.has_specials(object) => {
                self.use_special(object, Name::DEL_ITEM, std::slice::from_ref(index)).map(drop)
            }
            _ if self.is_dict(object) => self.remove_entry(object, index, None).map(drop),
            Some(bounds) => self.set_slice(object, &bounds, None),
            None => self.pop(object, index).map(drop),
        }
    }

    pub(super) fn pop(&mut self, object: &Symbol, index: &Symbol) -> Step<Symbol> {
        let list = self.list_to_change(object)?;
        let place = self.place(&list, index)?;
        let item = self.item_at(&list, &Symbol::number(place, INT))?;
        let is_last = matches!(index, Symbol::Known(Value::Int(-1)));
        match self.pooled_list(&list) {
            Some(list) if is_last => self.pooled_remove_last(list)?,
            Some(list) if place.operand.constant() == Some(0.0) => self.pooled_remove_first(list, 1.0.into())?,
            _ => self
                .change_rows(&list, if is_last { ListAction::RemoveLast } else { ListAction::Remove(place.operand) })?,
        }
        Ok(item)
    }

    /// For a change that adds no item.
    pub(super) fn change_rows(&mut self, object: &Symbol, action: ListAction<Operand>) -> Step {
        self.changing(object, |this, object| {
            this.changed(object).map(|list| this.builder.change_list(list, this.mask, action))
        })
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
        if self.has_specials(object) {
            return self.item(object, &Symbol::compound(Compound::Slice, bounds.clone()));
        } else if let Some(is_text) = self.is_listed_text(object) {
            let (start, items) = (self.now(), self.part(object, 0).and_then(|items| self.slice(&items, bounds))?);
            return self.listed_as(is_text, items, start);
        }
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
                if let (start, count, 1) = self.range_parts(&places)?
                    && count.operand.constant().is_none()
                    && let Some((source, start)) = self.run_of(object, start)?
                {
                    let copy = self.new_rows(false);
                    return self.extend_rows(copy, source, start, count).map(|()| Symbol::Rows(copy));
                }
                self.gather(collection, |this, add| {
                    this.each(&places, &mut |this, place| this.item_at(object, &place).and_then(|item| add(this, item)))
                })
            }
        }
    }

    /// With no value, the slice is deleted.
    pub(super) fn set_slice(&mut self, object: &Symbol, bounds: &[Symbol; 3], value: Option<&Symbol>) -> Step {
        if self.has_specials(object) {
            let index = Symbol::compound(Compound::Slice, bounds.clone());
            return match value {
                Some(value) => self.set_item(object, &index, value.clone()),
                None => self.delete_item(object, &index),
            };
        } else if bounds[2].given().is_some() {
            return self.decline("changing a slice that has a step", "write a loop");
        }
        let (list, new) = (self.list_to_change(object)?, value.map(|value| self.list_of(value)).transpose()?);
        if let (Some(new), None, None) = (&new, bounds[0].given(), bounds[1].given()) {
            return self.replace_items(&list, new);
        }
        let (start, count, _) = self.places(&list, bounds).and_then(|places| self.range_parts(&places))?;
        if let (Some(list), None, None) = (self.pooled_list(&list), &new, bounds[0].given()) {
            return self.pooled_remove_first(list, count);
        }
        let stop = Symbol::number(self.builder.binary(Binary::Add, start, count), INT);
        let before = self.slice(&list, &[Symbol::NONE, Symbol::number(start, INT), Symbol::NONE])?;
        let after = self.slice(&list, &[stop, Symbol::NONE, Symbol::NONE])?;
        let parts = [Some(before), new, Some(after)];
        let whole = Symbol::Rows(self.new_rows(false));
        parts.iter().flatten().try_for_each(|part| self.extend(&whole, part))?;
        self.replace_items(&list, &whole)
    }
}
