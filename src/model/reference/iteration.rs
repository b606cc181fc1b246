//! Goes through the items of a value, lazily where Python does.

use super::entries::Position;
use super::generators::Generator;
use super::heap::Shared;
use super::machine::Machine;
use super::operand::{Operand, copy_into, extend, push};
use super::set::{Cursor, Set};
use super::text::{self, Text};
use super::value::{Items, Range, Table, Value, View};
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{Exception, Name, Work};
use crate::model::syntax::tree::Collection;

#[derive(Clone, Debug, Default)]
#[repr(u8)]
pub enum Iter {
    #[default]
    Done,
    /// A generator that is working out its next item.
    Running,
    Numbers {
        next: i64,
        step: i64,
        left: u64,
    },
    Forward(Items, usize),
    Backward(Items, usize),
    /// With the next byte.
    Characters(Shared<Text>, usize),
    Entries {
        table: Shared<Table>,
        view: View,
        position: Position,
        len: usize,
    },
    /// With the size that the set must keep.
    Members(Shared<Set>, Cursor, usize),
    /// One that a variable may hold too.
    Shared(Shared<Iter>),
    Enumerate(Box<Iter>, i64),
    Zip(Vec<Iter>),
    Map(Value, Vec<Iter>),
    Filter(Value, Box<Iter>),
    Generator(Box<Generator>),
    /// One with a `__next__`.
    Object(Value),
    /// One that has only a `__getitem__`.
    Indexed {
        object: Value,
        next: i64,
        step: i64,
    },
}

impl Iter {
    #[inline(always)]
    pub fn numbers(range: Range) -> Self {
        Self::Numbers { next: range.start, step: range.step, left: range.len() }
    }

    #[inline(always)]
    pub fn makes_pairs(&self) -> bool {
        match self {
            Self::Enumerate(..) | Self::Entries { view: View::Items, .. } => true,
            Self::Zip(parts) => parts.len() == 2,
            _ => false,
        }
    }

    /// The values that it holds itself.
    pub fn width(&self) -> usize {
        match self {
            Self::Zip(parts) | Self::Map(_, parts) => 3 * parts.len(),
            Self::Generator(generator) => 6 + generator.slots.len(),
            _ => 0,
        }
    }

    pub fn into_value(self) -> Value {
        Value::Iterator(Shared::new(self))
    }
}

fn changed_size() -> Fault {
    fault!("a dict or set changed its size while a loop went through it")
        .help("go through a copy, as in `for key in list(table)`")
        .raising(Exception::RuntimeError)
}

impl Machine<'_> {
    /// A value for each of `count` targets.
    #[inline(never)]
    pub(super) fn unpack(&mut self, operand: Operand, count: usize, starred: Option<usize>) -> Fallible<Items> {
        let mut iterator = self.iterate(&operand.into_value())?;
        let mut items = Vec::with_capacity(count);
        while (items.len() <= count || starred.is_some())
            && let Some(item) = self.next(&mut iterator)?
        {
            push(&mut items, item);
            self.has_room(items.len() as u64)?;
            self.charge(Work::VisitNumber(items.len()))?;
        }
        match starred {
            None if items.len() == count => {}
            Some(star) if items.len() + 1 >= count => {
                let middle = items.drain(star..star + items.len() + 1 - count).collect();
                items.insert(star, Value::list(middle));
            }
            _ => {
                let given = if items.len() > count { "more".into() } else { items.len().to_string() };
                let fault = fault!("there are {count} names to fill, but the value has {given}");
                return Err(fault.help("write one name for each item").raising(Exception::ValueError));
            }
        }
        Ok(Shared::new(items))
    }

    #[inline(never)]
    pub(super) fn items_of(&mut self, iterable: Operand) -> Fallible<Iter> {
        match iterable {
            // Nothing else can go through a new `zip` or `enumerate`, so it need not stay shared.
            Operand::Iterator(shared)
                if shared.holders() == 1 && matches!(*shared.get(), Iter::Enumerate(..) | Iter::Zip(_)) =>
            {
                Ok(shared.recounted(std::mem::take))
            }
            other => self.iterate(&other.into_value()),
        }
    }

    pub(super) fn iterate(&mut self, value: &Value) -> Fallible<Iter> {
        let entries = |table: &Shared<Table>, view| Iter::Entries {
            table: table.clone(),
            view,
            position: Position::default(),
            len: table.get().len(),
        };
        Ok(match value {
            Value::Range(range) => Iter::numbers(*range.get()),
            Value::List(items) | Value::Tuple(items) => Iter::Forward(items.clone(), 0),
            Value::Text(text) => Iter::Characters(text.clone(), 0),
            Value::Set(set) => Iter::Members(set.clone(), Cursor::default(), set.get().len()),
            Value::Dict(table) => entries(table, View::Keys),
            Value::View(view, table) => entries(table, *view),
            Value::Iterator(shared) => Iter::Shared(shared.clone()),
            _ if let Some(iterator) = self.call_special(value, Name::ITER, &[])? => match iterator.into_value() {
                Value::Iterator(shared) => Iter::Shared(shared),
                object if object.special(Name::NEXT).is_some() => Iter::Object(object),
                other => {
                    let fault = fault!("`__iter__` must return an iterator, not {}", other.described());
                    return Err(fault.help("return iter(...) of it"));
                }
            },
            _ if value.special(Name::GET_ITEM).is_some() => Iter::Indexed { object: value.clone(), next: 0, step: 1 },
            _ => {
                let fault = value.type_error(fault!("{} has no items to go through", value.named_by_class()));
                return Err(match value {
                    Value::Int(_) => fault.help("to repeat something n times, write `for _ in range(n)`"),
                    _ => value.misplaced(fault),
                });
            }
        })
    }

    /// For an iterator that makes pairs.
    #[inline(always)]
    pub(super) fn next_pair(&mut self, iterator: &mut Iter) -> Fallible<Option<(Operand, Operand)>> {
        Ok(match iterator {
            Iter::Enumerate(inner, count) => {
                let Some(item) = self.next(inner)? else { return Ok(None) };
                let next = count.checked_add(1).ok_or_else(super::arithmetic::overflow)?;
                Some((Operand::Int(std::mem::replace(count, next)), item))
            }
            Iter::Zip(parts) => {
                let Some(first) = self.next(&mut parts[0])? else { return Ok(None) };
                self.next(&mut parts[1])?.map(|second| (first, second))
            }
            Iter::Entries { table, position, len, .. } => {
                let table = table.get();
                if table.len() != *len {
                    return Err(changed_size());
                }
                table.next(position).map(|(key, value)| (key.value.operand(), value.operand()))
            }
            _ => None,
        })
    }

    #[inline(always)]
    pub(super) fn next(&mut self, iterator: &mut Iter) -> Fallible<Option<Operand>> {
        match iterator {
            Iter::Numbers { next, step, left: left @ 1.. } => {
                *left -= 1;
                return Ok(Some(Operand::Int(std::mem::replace(next, next.wrapping_add(*step)))));
            }
            Iter::Forward(items, next) => {
                if let Some(item) = items.get().get(*next) {
                    *next += 1;
                    return Ok(Some(item.operand()));
                }
            }
            Iter::Numbers { .. } => {}
            _ => {
                if let Some(item) = self.next_of_other(iterator)? {
                    return Ok(Some(item));
                }
            }
        }
        *iterator = Iter::Done;
        Ok(None)
    }

    #[inline(never)]
    fn next_of_other(&mut self, iterator: &mut Iter) -> Fallible<Option<Operand>> {
        Ok(match iterator {
            Iter::Enumerate(..) | Iter::Entries { view: View::Items, .. } => {
                self.next_pair(iterator)?.map(|(first, second)| Operand::pair(first, second))
            }
            Iter::Done | Iter::Numbers { .. } | Iter::Forward(..) => None,
            Iter::Running => return Err(fault!("this generator needs its own next item").help("use a list")),
            Iter::Backward(items, left) => {
                *left = left.wrapping_sub(1);
                items.get().get(*left).map(Value::operand)
            }
            Iter::Characters(text, byte) => {
                let character = text.get().string[*byte..].chars().next();
                *byte += character.map_or(0, char::len_utf8);
                character.map(|character| Operand::Text(text::character(character)))
            }
            Iter::Entries { table, view, position, len } => {
                let table = table.get();
                if table.len() != *len {
                    return Err(changed_size());
                }
                table.next(position).map(|(key, value)| if *view == View::Keys { &key.value } else { value }.operand())
            }
            Iter::Members(set, cursor, len) => {
                let set = set.get();
                if set.len() != *len {
                    return Err(changed_size());
                }
                self.charge(Work::Reorder(if set.has_changed_under(*cursor) { set.len() } else { 0 }))?;
                set.next(cursor)
            }
            Iter::Shared(shared) => {
                let mut inner = shared.change(|inner| std::mem::replace(inner, Iter::Running));
                let item = self.deeper(|this| this.next(&mut inner));
                // A generator that has raised an exception is at its end.
                let has_failed = item.is_err() && matches!(inner, Iter::Generator(_));
                shared.change(|place| *place = if has_failed { Iter::Done } else { inner });
                item?
            }
            Iter::Zip(parts) => self.next_of_each(parts)?.map(Operand::Tuple),
            Iter::Map(function, parts) if parts.len() == 1 => {
                let item = self.next(&mut parts[0])?.map(|item| self.call_with_one(function, item));
                item.transpose().map_err(|fault| self.stray_stop(fault))?
            }
            Iter::Map(function, parts) => {
                let item = self.next_of_each(parts)?.map(|items| self.call_in_order(function, &items.get()));
                item.transpose().map_err(|fault| self.stray_stop(fault))?
            }
            Iter::Filter(test, inner) => loop {
                let Some(item) = self.next(inner)? else { break None };
                self.charge(Work::Handle(1))?;
                let verdict = match test.given() {
                    Some(test) => self.call_with_one(test, item.clone()).map_err(|fault| self.stray_stop(fault))?,
                    None => item.clone(),
                };
                if self.truth(verdict)? {
                    break Some(item);
                }
            },
            Iter::Generator(generator) => self.resume(generator)?,
            Iter::Object(object) => match self.call_special(object, Name::NEXT, &[]).transpose() {
                Some(item) => self.until(&[Exception::StopIteration], item)?,
                None => None,
            },
            Iter::Indexed { next: ..0, .. } => None,
            Iter::Indexed { object, next, step } => {
                let item = self.own_item(object, &Value::Int(std::mem::replace(next, *next + *step)));
                self.until(&[Exception::IndexError, Exception::StopIteration], item)?
            }
        })
    }

    fn next_of_each(&mut self, parts: &mut [Iter]) -> Fallible<Option<Items>> {
        self.charge(Work::Visit(parts.len()))?;
        let items = Items::empty();
        let is_whole = items.recounted(|items| {
            for part in parts {
                let Some(item) = self.next(part)? else { return Ok(false) };
                push(items, item);
            }
            Ok(!items.is_empty())
        })?;
        Ok(is_whole.then_some(items))
    }

    /// Visits each item until `visit` gives false.
    #[inline]
    pub(super) fn each(
        &mut self,
        value: &Value,
        mut visit: impl FnMut(&mut Self, Operand) -> Fallible<bool>,
    ) -> Fallible {
        let mut count = 0;
        let mut visit = |this: &mut Self, item| {
            count += 1;
            this.charge(Work::VisitNumber(count))?;
            visit(this, item)
        };
        if let Value::Iterator(shared) = value
            && shared.holders() == 1
            && !shared.outlives_trials()
            && matches!(&*shared.get(), Iter::Generator(generator) if generator.inner.is_empty())
            && let Iter::Generator(mut generator) = shared.recounted(std::mem::take)
        {
            let depth = self.depth;
            return self.use_up(&mut generator, &mut |this, item| this.at_depth(depth, |this| visit(this, item)));
        }
        let mut items = self.iterate(value)?;
        while let Some(item) = self.next(&mut items)?
            && visit(self, item)?
        {}
        Ok(())
    }

    /// For a dict, each item is a pair.
    pub fn collection(&mut self, collection: Collection, items: Vec<Value>) -> Fallible<Value> {
        self.allocate(items.len() as u64)?;
        Ok(match collection {
            Collection::List => Value::list(items),
            Collection::Tuple => Value::tuple(items),
            Collection::Set => Value::Set(self.members(items)?),
            Collection::Dict => Value::Dict(Shared::new(self.entries(&Value::list(items))?)),
        })
    }

    pub fn collect(&mut self, value: &Value) -> Fallible<Vec<Value>> {
        self.allocate(value.len().unwrap_or(0))?;
        let mut items = Vec::with_capacity(value.len().unwrap_or(0) as usize);
        match value {
            Value::List(own) | Value::Tuple(own) => {
                copy_into(&mut items, &own.get());
                return Ok(items);
            }
            Value::Range(range) => {
                let range = *range.get();
                items.extend((0..range.len()).map(|index| Value::Int(range.at(index))));
            }
            Value::Dict(table) | Value::View(View::Keys, table) => {
                extend(&mut items, table.get().keys().map(|key| &key.value))
            }
            Value::View(View::Values, table) => extend(&mut items, table.get().values()),
            _ => {
                // They are kept in a shared list, so that they count as alive.
                let items = Shared::new(items);
                self.each(value, |_, item| {
                    items.recounted(|items| push(items, item));
                    Ok(true)
                })?;
                return Ok(items.recounted(std::mem::take));
            }
        }
        self.charge(Work::Visit(items.len())).map(|()| items)
    }
}
