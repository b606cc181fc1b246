//! Indexes and slices.

use super::arithmetic::overflow;
use super::compounds::Compound;
use super::heap::Shared;
use super::machine::Machine;
use super::operand::{Operand, copy_into, extend, truncate};
use super::text::character;
use super::value::{Items, Range, Value};
use crate::model::diagnostic::{Catchable, Fallible, Fault, fault, shortened};
use crate::model::library::{Exception, Name, Work};

/// The place that an index means. A negative one counts from the end.
#[inline]
pub fn position(index: &Value, len: u64) -> Fallible<u64> {
    let index = index.int()?;
    let position = if index < 0 { len.wrapping_add_signed(index) } else { index as u64 };
    if position < len { Ok(position) } else { Err(out_of_range(index, len)) }
}

#[cold]
fn out_of_range(index: i64, len: u64) -> Fault {
    match len {
        0 => fault!("there is no item {index}, as there are no items").help("test for that first, as in `if items:`"),
        _ => fault!("there is no item {index}").help(format!("the items are numbered from 0 to {}", len - 1)),
    }
    .raising(Exception::IndexError)
}

/// The places that a slice takes, in its order.
pub fn positions(bounds: &[Value; 3], len: u64) -> Fallible<Range> {
    let len = i64::try_from(len).map_err(|_| overflow())?;
    let step = bounds[2].given().map_or(Ok(1), Value::int)?;
    if step == 0 {
        return Err(fault!("the step of a slice cannot be zero")
            .help("leave it out, or use 1")
            .raising(Exception::ValueError));
    }
    let (first, last) = if step > 0 { (0, len) } else { (-1, len - 1) };
    let bound = |bound: &Value, default| match bound.given().map(Value::int).transpose()? {
        Some(index) => Ok(if index < 0 { index + len } else { index }.clamp(first, last)),
        None => Ok::<_, Fault>(default),
    };
    let (start, stop) = if step > 0 { (first, last) } else { (last, first) };
    Ok(Range { start: bound(&bounds[0], start)?, stop: bound(&bounds[1], stop)?, step })
}

impl Value {
    /// A list or a tuple, whichever this is.
    pub(super) fn of_same_type(&self, items: Items) -> Self {
        if matches!(self, Self::List(_)) { Self::List(items) } else { Self::Tuple(items) }
    }

    #[inline]
    pub(super) fn changeable_list(&self) -> Fallible<&Items> {
        match self {
            Self::List(items) => Ok(items),
            Self::Tuple(_) | Self::Text(_) | Self::Range(_) => Err(self.type_error(
                fault!("{} cannot be changed", self.described()).help("make a list of it first, with list(...)"),
            )),
            _ => Err(self.has_no_items()),
        }
    }

    pub(super) fn has_no_items(&self) -> Fault {
        self.type_error(self.misplaced(fault!("{} has no numbered items", self.described())))
    }
}

/// The place that an index means, which may be past the end.
#[inline(always)]
pub fn unchecked_place(index: i64, len: usize) -> usize {
    if index < 0 { len.wrapping_add_signed(index as isize) } else { index as usize }
}

impl Machine<'_> {
    pub fn item(&mut self, object: &Value, index: &Value) -> Fallible<Value> {
        self.item_operand(object, index).map(Operand::into_value)
    }

    #[inline]
    pub(super) fn item_operand(&mut self, object: &Value, index: &Value) -> Fallible<Operand> {
        match object {
            Value::Object(_) | Value::Class(_) => self.own_item(object, index),
            _ if matches!(index, Value::Object(_) | Value::Compound(..)) && !matches!(object, Value::Dict(_)) => {
                self.item_by_object(object, index)
            }
            Value::List(items) | Value::Tuple(items) => {
                let items = items.get();
                Ok(items[position(index, items.len() as u64)? as usize].operand())
            }
            Value::Dict(table) => {
                let (hash, key) = self.key_in(table, index)?;
                let value = table.get().get(hash, &key).map(Value::operand);
                value.ok_or_else(|| self.missing_key(index, "use `.get(key, default)`, or test with `in` first"))
            }
            Value::Range(range) => Ok(Operand::Int(range.get().at(position(index, range.get().len())?))),
            Value::Text(text) => {
                let text = text.get();
                let place = position(index, text.characters as u64)? as usize;
                if text.is_ascii() {
                    return Ok(Operand::Text(character(text.string.as_bytes()[place].into())));
                }
                self.charge(Work::SearchText(place))?;
                Ok(Value::text(text.string.chars().skip(place).take(1).collect::<String>()).into_operand())
            }
            _ => Err(object.has_no_items()),
        }
    }

    #[inline(never)]
    fn item_by_object(&mut self, object: &Value, index: &Value) -> Fallible<Operand> {
        match index.parts_as(Compound::Slice) {
            Some(bounds) => self.slice(object, &bounds.parts()).map(Value::into_operand),
            None => {
                let index = self.index_of(index)?.int()?;
                self.item_operand(object, &Value::Int(index))
            }
        }
    }

    /// For an item that a sequence lacks.
    #[cold]
    pub(super) fn missing(&mut self, item: &Value, help: &str) -> Fault {
        match self.for_message(|this| this.repr(item)) {
            Ok(item) => fault!("{} is not there", shortened(&item)).help(help).raising(Exception::ValueError),
            Err(fault) => fault,
        }
    }

    /// The same for a dict or a set.
    #[cold]
    pub(super) fn missing_key(&mut self, key: &Value, help: &str) -> Fault {
        match self.missing(key, help) {
            fault if fault.catchable() == Catchable::Never => fault,
            fault => self.with_arguments(Exception::KeyError, vec![key.clone()], fault),
        }
    }

    pub fn set_item(&mut self, object: &Value, index: Value, value: Value) -> Fallible {
        self.put_item(object, &index, value.into_operand())
    }

    pub(super) fn put_item(&mut self, object: &Value, index: &Value, value: Operand) -> Fallible {
        match (object, index) {
            (Value::Dict(table), _) => {
                return self.key_in(table, index).map(|(hash, key)| table.insert(hash, &key, value));
            }
            (Value::Object(_), _) => return self.change_own_item(object, index.clone(), Some(value.into_value())),
            (_, Value::Compound(Compound::Slice, bounds)) => {
                return self.set_slice(object, &bounds.parts(), Some(&value.into_value()));
            }
            (_, Value::Object(_)) => {
                return self.index_of(index)?.int().and_then(|index| self.put_item(object, &Value::Int(index), value));
            }
            _ => {}
        }
        let items = object.changeable_list()?;
        let place = position(index, items.get().len() as u64)? as usize;
        items.set(place, value);
        Ok(())
    }

    pub(super) fn delete_item(&mut self, object: &Value, index: &Value) -> Fallible {
        match object {
            Value::Dict(table) => match self.take(table, index)? {
                Some(_) => Ok(()),
                None => Err(self.missing_key(index, "test with `in` first")),
            },
            Value::Object(_) => self.change_own_item(object, index.clone(), None),
            _ if let Some(bounds) = index.parts_as(Compound::Slice) => self.set_slice(object, &bounds.parts(), None),
            _ => self.pop(object.changeable_list()?, index).map(drop),
        }
    }

    pub fn slice(&mut self, object: &Value, bounds: &[Value; 3]) -> Fallible<Value> {
        if self.memory.has_classes {
            if object.may_have_specials() {
                return self.own_item(object, &Value::slice_of(bounds)).map(Operand::into_value);
            }
            if bounds.iter().any(|bound| bound.special(Name::INDEX).is_some()) {
                let bounds = [self.index_of(&bounds[0])?, self.index_of(&bounds[1])?, self.index_of(&bounds[2])?];
                return self.slice(object, &bounds);
            }
        }
        let places = positions(bounds, object.len().unwrap_or(0))?;
        let each = (0..places.len()).map(move |index| places.at(index) as usize);
        // The same places, if the step is 1.
        let run = places.start as usize..places.stop.max(places.start) as usize;
        match object {
            Value::List(items) | Value::Tuple(items) => {
                self.allocate(places.len())?;
                let items = items.get();
                Ok(object.of_same_type(Shared::filled(|taken: &mut Vec<Value>| match places.step {
                    1 => copy_into(taken, &items[run]),
                    _ => {
                        let items = &items[..];
                        extend(taken, each.map(|place| &items[place]))
                    }
                })))
            }
            Value::Text(text) if text.get().is_ascii() => {
                self.allocate(places.len() / 4)?;
                let string = &text.get().string;
                Ok(match places.step {
                    1 => Value::joined(&[&string[run]], places.len() as usize),
                    _ => Value::text(each.map(|place| char::from(string.as_bytes()[place])).collect::<String>()),
                })
            }
            Value::Text(text) => {
                self.allocate(text.get().string.len() as u64 / 4)?;
                let characters: Vec<char> = text.get().string.chars().collect();
                Ok(Value::text(each.map(|place| characters[place]).collect::<String>()))
            }
            Value::Range(range) => {
                let range = *range.get();
                let at = |place: i64| range.step.checked_mul(place)?.checked_add(range.start);
                let sliced = || {
                    Some(Range {
                        start: at(places.start)?,
                        stop: at(places.stop)?,
                        step: range.step.checked_mul(places.step)?,
                    })
                };
                Ok(Value::Range(Shared::new(sliced().ok_or_else(overflow)?)))
            }
            _ => Err(object.has_no_items()),
        }
    }

    /// With no value, the slice is deleted.
    pub(super) fn set_slice(&mut self, object: &Value, bounds: &[Value; 3], value: Option<&Value>) -> Fallible {
        if object.is_object() {
            return self.change_own_item(object, Value::slice_of(bounds), value.cloned());
        }
        let list = object.changeable_list()?;
        let new = value.map(|value| self.collect(value)).transpose()?;
        let len = list.get().len();
        let places = positions(bounds, len as u64)?;
        self.charge(Work::Copy(len))?;
        match new {
            None if places.step == 1 => {
                list.change(|items| drop(items.drain(places.start as usize..places.stop.max(places.start) as usize)));
            }
            None => {
                let mut is_kept = (0..).map(|place| places.position(place).is_none());
                list.change(|items| items.retain(|_| is_kept.next() == Some(true)));
            }
            Some(mut new) if places.step == 1 && new.len() as u64 == places.len() => {
                list.change(|items| items[places.start as usize..][..new.len()].swap_with_slice(&mut new));
                truncate(&mut new, 0);
            }
            Some(new) if places.step == 1 => {
                list.change(|items| {
                    drop(items.splice(places.start as usize..places.stop.max(places.start) as usize, new))
                });
            }
            Some(new) if new.len() as u64 == places.len() => {
                list.change(|items| (0..).zip(new).for_each(|(index, item)| items[places.at(index) as usize] = item));
            }
            Some(new) => {
                let fault = fault!("this slice has {} items, but is given {}", places.len(), new.len());
                return Err(fault.help("a slice with a step needs one value for each of its items"));
            }
        }
        Ok(())
    }
}
