//! Goes through the items of a value, lazily where Python does.

use super::calls::Arguments;
use super::entries::Position;
use super::heap::Shared;
use super::machine::Machine;
use super::set::{Cursor, Set};
use super::value::{Items, Table, Text, Value, View};
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::Work;
use crate::model::syntax::tree::{Body, Comprehension, Expression};

#[derive(Clone, Debug, Default)]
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
}

#[derive(Clone, Debug)]
pub struct Generator {
    pub function: u32,
    pub slots: Vec<Value>,
    pub passes: Passes,
}

/// How far each clause of a comprehension has got.
#[derive(Clone, Debug)]
pub struct Passes {
    pub first: Iter,
    pub inner: Vec<Iter>,
}

impl Passes {
    pub fn new(first: Iter) -> Self {
        Self { first, inner: Vec::new() }
    }
}

impl Iter {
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
}

impl Machine<'_> {
    pub(super) fn items_of(&mut self, iterable: &Expression) -> Fallible<Iter> {
        let value = self.evaluate(iterable)?;
        self.iterate(&value).map_err(|fault| fault.at(iterable.span))
    }

    pub(super) fn iterate(&self, value: &Value) -> Fallible<Iter> {
        let entries = |table: &Shared<Table>, view| Iter::Entries {
            table: table.clone(),
            view,
            position: Position::default(),
            len: table.get().len(),
        };
        Ok(match value {
            Value::Range(range) => {
                let range = *range.get();
                Iter::Numbers { next: range.start, step: range.step, left: range.len() }
            }
            Value::List(items) | Value::Tuple(items) => Iter::Forward(items.clone(), 0),
            Value::Text(text) => Iter::Characters(text.clone(), 0),
            Value::Set(set) => Iter::Members(set.clone(), Cursor::default(), set.get().len()),
            Value::Dict(table) => entries(table, View::Keys),
            Value::View(view, table) => entries(table, *view),
            Value::Iterator(shared) => Iter::Shared(shared.clone()),
            _ => {
                let fault = fault!("{} has no items to go through", value.described());
                return Err(match value {
                    Value::Int(_) => fault.help("to repeat something n times, write `for _ in range(n)`"),
                    _ => value.misplaced(fault),
                });
            }
        })
    }

    #[inline(always)]
    pub(super) fn next(&mut self, iterator: &mut Iter) -> Fallible<Option<Value>> {
        let item = match iterator {
            Iter::Numbers { left: 0, .. } => None,
            Iter::Numbers { next, step, left } => {
                *left -= 1;
                Some(Value::Int(std::mem::replace(next, next.wrapping_add(*step))))
            }
            Iter::Forward(items, next) => {
                *next += 1;
                items.get().get(*next - 1).cloned()
            }
            _ => self.next_of_other(iterator)?,
        };
        if item.is_none() {
            *iterator = Iter::Done;
        }
        Ok(item)
    }

    fn next_of_other(&mut self, iterator: &mut Iter) -> Fallible<Option<Value>> {
        Ok(match iterator {
            Iter::Done | Iter::Numbers { .. } | Iter::Forward(..) => None,
            Iter::Running => return Err(fault!("this generator needs its own next item").help("use a list")),
            Iter::Backward(items, left) => {
                *left = left.wrapping_sub(1);
                items.get().get(*left).cloned()
            }
            Iter::Characters(text, byte) => {
                let character = text.get().string[*byte..].chars().next();
                *byte += character.map_or(0, char::len_utf8);
                character.map(Value::text)
            }
            Iter::Entries { table, view, position, len } => {
                let table = table.get();
                if table.len() != *len {
                    return Err(changed_size());
                }
                table.next(position).map(|(key, value)| match view {
                    View::Keys => key.value.clone(),
                    View::Values => value.clone(),
                    View::Items => Value::tuple(vec![key.value.clone(), value.clone()]),
                })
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
                shared.change(|place| *place = inner);
                item?
            }
            Iter::Enumerate(inner, count) => {
                let Some(item) = self.next(inner)? else { return Ok(None) };
                let next = count.checked_add(1).ok_or_else(super::arithmetic::overflow)?;
                Some(Value::tuple(vec![Value::Int(std::mem::replace(count, next)), item]))
            }
            Iter::Zip(parts) => self.next_of_each(parts)?.map(Value::tuple),
            Iter::Map(function, parts) => {
                self.next_of_each(parts)?.map(|items| self.call(function, Arguments::of(items))).transpose()?
            }
            Iter::Filter(test, inner) => loop {
                let Some(item) = self.next(inner)? else { break None };
                self.charge(Work::Handle(1))?;
                if self.keyed(test, &item)?.is_true() {
                    break Some(item);
                }
            },
            Iter::Generator(generator) => self.resume(generator)?,
        })
    }

    fn next_of_each(&mut self, parts: &mut [Iter]) -> Fallible<Option<Vec<Value>>> {
        self.charge(Work::Visit(parts.len()))?;
        let mut items = Vec::with_capacity(parts.len());
        for part in parts {
            let Some(item) = self.next(part)? else { return Ok(None) };
            items.push(item);
        }
        Ok((!items.is_empty()).then_some(items))
    }

    /// What a `key=` makes of an item, or the item if there is none.
    pub(super) fn keyed(&mut self, key: &Value, item: &Value) -> Fallible<Value> {
        key.given().map_or_else(|| Ok(item.clone()), |key| self.call(key, Arguments::of([item.clone()])))
    }

    pub(super) fn generator(&mut self, function: u32, first: Iter) -> Value {
        let definition = &self.host.module.functions[function as usize];
        let mut slots = vec![Value::Unbound; definition.slots];
        for (&(_, slot), cell) in definition.captures.iter().zip(self.captured(function)) {
            slots[slot as usize] = cell;
        }
        Iter::Generator(Box::new(Generator { function, slots, passes: Passes::new(first) })).into_value()
    }

    fn resume(&mut self, generator: &mut Generator) -> Fallible<Option<Value>> {
        let Body::Generator(comprehension) = &self.host.module.functions[generator.function as usize].body else {
            return Ok(None);
        };
        let outer = std::mem::replace(&mut self.base, self.memory.stack.len());
        self.memory.stack.append(&mut generator.slots);
        let item = self.next_element(comprehension, &mut generator.passes);
        generator.slots.extend(self.memory.stack.drain(self.base..));
        self.base = outer;
        item
    }

    pub(super) fn next_element(
        &mut self,
        comprehension: &Comprehension,
        passes: &mut Passes,
    ) -> Fallible<Option<Value>> {
        'passes: loop {
            let (level, clauses) = (passes.inner.len(), &comprehension.clauses);
            let Some(item) = self.next(passes.inner.last_mut().unwrap_or(&mut passes.first))? else {
                if passes.inner.pop().is_none() {
                    return Ok(None);
                }
                continue;
            };
            self.charge(Work::LoopPass)?;
            self.assign(&clauses[level].target, item)?;
            for condition in &clauses[level].conditions {
                if !self.evaluate(condition)?.is_true() {
                    continue 'passes;
                }
            }
            match clauses.get(level + 1).and_then(|clause| clause.iterable.as_ref()) {
                Some(iterable) => passes.inner.push(self.items_of(iterable)?),
                None => return self.evaluate(&comprehension.element).map(Some),
            }
        }
    }

    /// Visits each item until `visit` gives false.
    #[inline]
    pub(super) fn each(
        &mut self,
        value: &Value,
        mut visit: impl FnMut(&mut Self, Value) -> Fallible<bool>,
    ) -> Fallible {
        let (mut items, mut count) = (self.iterate(value)?, 0);
        while let Some(item) = self.next(&mut items)? {
            count += 1;
            self.charge(Work::VisitNumber(count))?;
            if !visit(self, item)? {
                break;
            }
        }
        Ok(())
    }

    pub fn collect(&mut self, value: &Value) -> Fallible<Vec<Value>> {
        self.allocate(value.len().unwrap_or(0))?;
        if let Value::List(items) | Value::Tuple(items) = value {
            return Ok(items.get().clone());
        }
        let items = Shared::new(Vec::with_capacity(value.len().unwrap_or(0) as usize));
        self.each(value, |_, item| {
            items.recounted(|items| items.push(item));
            Ok(true)
        })?;
        Ok(items.recounted(std::mem::take))
    }
}
