//! The methods of lists, and sorting.

use super::calls::Given;
use super::items::{position, positions};
use super::machine::Machine;
use super::value::{Items, Value};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{FEW_INTS, Method, Work};

/// The small changes of a list, each with what takes it back.
impl Items {
    #[inline(always)]
    pub(super) fn push(&self, item: Value) {
        self.edit(item.can_hold_others(), |_| |items: &mut Vec<Value>| drop(items.pop()), |items| items.push(item));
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
    pub(super) fn set(&self, place: usize, item: Value) {
        let undo = |items: &Vec<Value>| {
            let old = items[place].to_restore();
            move |items: &mut Vec<Value>| items[place] = old
        };
        self.edit(item.can_hold_others(), undo, |items| std::mem::replace(&mut items[place], item)).discard();
    }

    #[inline]
    fn remove(&self, place: usize) -> Value {
        let undo = |items: &Vec<Value>| {
            let old = items[place].to_restore();
            move |items: &mut Vec<Value>| items.insert(place, old)
        };
        self.edit(false, undo, |items| items.remove(place))
    }
}

impl Machine<'_> {
    #[inline]
    pub(super) fn list_method(&mut self, list: &Items, method: Method, given: Given<'_>) -> Fallible<Value> {
        let len = list.get().len();
        match method {
            Method::Append => list.push(given.at(0).clone()),
            Method::Pop if given.at(1).bound().is_none() => {
                return self.pop(list, given.at(0).bound().unwrap_or(&Value::Int(-1)));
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
            Method::Remove => {
                let index = self.search(&Value::List(list.clone()), Method::Index, given)?;
                self.pop(list, &index)?;
            }
            Method::Reverse => self.charge(Work::Copy(len)).map(|()| list.change(|items| items.reverse()))?,
            Method::Sort => {
                // As in Python, the list is empty while it is sorted.
                let sorted = self.sorted(list.change(std::mem::take), given.at(0), given.at(1))?;
                if !list.change(|items| std::mem::replace(items, sorted)).is_empty() {
                    return Err(fault!("the list was changed while it was sorted").help("use sorted()"));
                }
            }
            _ => return Err(Value::List(list.clone()).lacks(method.name())),
        }
        Ok(Value::None)
    }

    pub(super) fn pop(&mut self, list: &Items, index: &Value) -> Fallible<Value> {
        let len = list.get().len();
        let place = position(index, len as u64)? as usize;
        self.charge(Work::Shift(len - place))?;
        Ok(list.remove(place))
    }

    pub(super) fn extend(&mut self, list: &Items, more: &Value) -> Fallible {
        if let Value::Iterator(_) = more {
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
        let bound = |index: usize| given.at(index).bound().map_or(Ok(Value::None), |bound| bound.int().map(Value::Int));
        let within = positions(&[bound(1)?, bound(2)?, Value::None], sequence.len().unwrap_or(0))?;
        let (mut place, mut count) = (-1, 0);
        self.each(sequence, |this, item| {
            place += 1;
            count += i64::from((within.start..within.stop).contains(&place) && this.equal_items(&item, given.at(0))?);
            Ok(count == 0 || method == Method::Count)
        })?;
        match (method, count) {
            (Method::Count, _) => Ok(Value::Int(count)),
            (_, 0) => Err(self.missing(given.at(0), "test with `in` first")),
            _ => Ok(Value::Int(place)),
        }
    }

    /// Stable, in reverse too.
    pub(super) fn sorted(&mut self, mut items: Vec<Value>, key: &Value, reverse: &Value) -> Fallible<Vec<Value>> {
        let is_reversed = reverse.bound().map_or(Ok(0), Value::int)? != 0;
        if key.given().is_none() && items.len() <= FEW_INTS && items.iter().all(|item| matches!(item, Value::Int(_))) {
            // Equal ints cannot be told apart, and no comparison of them can fail.
            self.charge(Work::SortFewInts(items.len()))?;
            items.sort_unstable_by_key(|item| item.as_int().map(|int| if is_reversed { !int } else { int }));
            return Ok(items);
        }
        let keys = key.given().map(|_| items.iter().map(|item| self.keyed(key, item)).collect::<Fallible<Vec<_>>>());
        let mut order: Vec<u32> = (0..items.len() as u32).collect();
        self.merge_sort(&mut order, &mut Vec::new(), keys.transpose()?.as_ref().unwrap_or(&items), is_reversed)?;
        Ok(order.into_iter().map(|place| std::mem::take(&mut items[place as usize])).collect())
    }

    /// Our own, because a comparison can fail, and a long sort must be able to stop.
    fn merge_sort(&mut self, order: &mut [u32], left: &mut Vec<u32>, keys: &[Value], is_reversed: bool) -> Fallible {
        let middle = order.len() / 2;
        if middle == 0 {
            return Ok(());
        }
        self.merge_sort(&mut order[..middle], left, keys, is_reversed)?;
        self.merge_sort(&mut order[middle..], left, keys, is_reversed)?;
        left.clear();
        left.extend_from_slice(&order[..middle]);
        let (mut from_left, mut from_right) = (0, middle);
        while from_left < middle && from_right < order.len() {
            let (a, b) = (&keys[left[from_left] as usize], &keys[order[from_right] as usize]);
            let place = from_left + from_right - middle;
            self.charge(Work::VisitNumber(place + 1))?;
            if if is_reversed { self.sorts_before(a, b)? } else { self.sorts_before(b, a)? } {
                (order[place], from_right) = (order[from_right], from_right + 1);
            } else {
                (order[place], from_left) = (left[from_left], from_left + 1);
            }
        }
        order[from_left + from_right - middle..from_right].copy_from_slice(&left[from_left..]);
        Ok(())
    }
}
