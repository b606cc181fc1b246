//! The methods of lists.

use super::calls::Given;
use super::items::{position, positions};
use super::machine::Machine;
use super::operand::{Operand, push};
use super::value::{Items, Value};
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{Method, Work};

/// The small changes of a list, each with what takes it back.
impl Items {
    #[inline(always)]
    pub(super) fn push(&self, item: Operand) {
        self.edit(item.can_hold_others(), |_| |items: &mut Vec<Value>| drop(items.pop()), |items| push(items, item));
    }

    fn insert(&self, place: usize, item: Value) {
        let undo = move |items: &mut Vec<Value>| drop(items.remove(place));
        self.edit(item.can_hold_others(), |_| undo, |items| items.insert(place, item));
    }

    fn append(&self, more: Vec<Value>) {
        let len = self.get().len();
        let undo = move |items: &mut Vec<Value>| items.truncate(len);
        self.edit(more.iter().any(Value::can_hold_others), |_| undo, |items| items.extend(more));
    }

    #[inline(always)]
    pub(super) fn set(&self, place: usize, item: Operand) {
        let undo = |items: &Vec<Value>| {
            let old = items[place].to_restore();
            move |items: &mut Vec<Value>| items[place] = old
        };
        self.edit(item.can_hold_others(), undo, |items| items[place].put(item));
    }

    #[inline(always)]
    fn remove(&self, place: usize) -> Operand {
        let undo = |items: &Vec<Value>| {
            let old = items[place].to_restore();
            move |items: &mut Vec<Value>| items.insert(place, old)
        };
        self.edit(false, undo, |items| items.remove(place).into_operand())
    }
}

impl Machine<'_> {
    #[inline]
    pub(super) fn list_method(&mut self, list: &Items, method: Method, given: Given<'_>) -> Fallible<Value> {
        let len = list.get().len();
        match method {
            Method::Append => list.push(given.at(0).operand()),
            Method::Pop if given.at(1).bound().is_none() => {
                return self.pop(list, given.at(0).bound().unwrap_or(&Value::Int(-1))).map(Operand::into_value);
            }
            Method::Pop => return Err(fault!("a list's `pop` takes only an index").help("test its length first")),
            Method::Clear => list.change(Vec::clear),
            Method::Copy => return self.collect(&Value::List(list.clone())).map(Value::list),
            Method::Extend => self.extend(list, given.at(0))?,
            Method::Insert => {
                let place = positions(&[Value::Int(given.at(0).int()?), Value::None, Value::None], len as u64)?.start;
                self.charge(Work::Shift(len))?;
                list.insert(place as usize, given.at(1).clone());
            }
            Method::Remove => self.remove(list, given.at(0))?,
            Method::Reverse => self.charge(Work::Copy(len)).map(|()| list.change(|items| items.reverse()))?,
            Method::Sort => {
                // As in Python, the list is empty while it is sorted.
                // What order a failure leaves it in depends on the method, so no handler may look.
                let sorted =
                    self.sorted(list.change(std::mem::take), given.at(0), given.at(1)).map_err(Fault::uncatchable)?;
                if !list.change(|items| std::mem::replace(items, sorted)).is_empty() {
                    return Err(fault!("the list was changed while it was sorted").help("use sorted()"));
                }
            }
            _ => return Err(Value::List(list.clone()).lacks(method.name())),
        }
        Ok(Value::None)
    }

    pub(super) fn pop(&mut self, list: &Items, index: &Value) -> Fallible<Operand> {
        if index.is_object() {
            return self.index_of(index)?.int().and_then(|index| self.pop(list, &Value::Int(index)));
        }
        let len = list.get().len();
        let place = position(index, len as u64)? as usize;
        self.charge(Work::Shift(len - place))?;
        Ok(list.remove(place))
    }

    pub(super) fn remove(&mut self, list: &Items, item: &Value) -> Fallible {
        let place = self.place_of(item, list, 0..usize::MAX)?.filter(|&place| place < list.get().len());
        let place = place.ok_or_else(|| self.missing(item, "test with `in` first"))?;
        self.charge(Work::Shift(list.get().len() - place))?;
        list.remove(place).discard();
        Ok(())
    }

    pub(super) fn extend(&mut self, list: &Items, more: &Value) -> Fallible {
        if let Value::Iterator(_) | Value::Object(_) = more {
            // A generator sees the items that it has already added.
            return self.each(more, |_, item| {
                list.push(item);
                Ok(true)
            });
        }
        self.collect(more).map(|more| list.append(more))
    }

    /// `count` and `index`.
    pub(super) fn search(&mut self, sequence: &Value, method: Method, given: Given<'_>) -> Fallible<Value> {
        let mut bounds = [const { Value::None }; 3];
        for (bound, given) in bounds.iter_mut().zip(given.from(1)).filter(|(_, given)| given.bound().is_some()) {
            *bound = Value::Int(given.int()?);
        }
        let within = positions(&bounds, sequence.len().unwrap_or(0))?;
        let mut place = -1;
        let mut count = 0;
        if let Value::List(items) | Value::Tuple(items) = sequence {
            if method == Method::Count {
                self.charge(Work::Visit(items.get().len()))?;
                // An `__eq__` could change the list.
                let items = if self.memory.has_classes { &Items::new(items.get().clone()) } else { items };
                for item in items.get().iter() {
                    count += i64::from(self.equal_items(item, given.at(0))?);
                }
            } else if let Some(found) =
                self.place_of(given.at(0), items, within.start as usize..within.stop as usize)?
            {
                return Ok(Value::Int(found as i64));
            }
        } else {
            self.each(sequence, |this, item| {
                place += 1;
                count += i64::from(
                    (within.start..within.stop).contains(&place)
                        && this.equal_items(&item.into_value(), given.at(0))?,
                );
                Ok(count == 0 || method == Method::Count)
            })?;
        }
        match (method, count) {
            (Method::Count, _) => Ok(Value::Int(count)),
            (_, 0) => Err(self.missing(given.at(0), "test with `in` first")),
            _ => Ok(Value::Int(place)),
        }
    }
}
