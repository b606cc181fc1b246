//! The operators and methods of sets.

use super::calls::Given;
use super::entries::push_key;
use super::heap::Shared;
use super::machine::Machine;
use super::operand::{Operand, extend};
use super::set::{Cursor, Set};
use super::value::Value;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Exception, Method, Work};
use crate::model::syntax::tree::Operator;
use std::borrow::Cow;

type SharedSet = Shared<Set>;

/// The most items that a new set makes room for at once. Many of those that it is given may be equal.
const MOST_RESERVED: usize = 256;

/// The small changes of a set, each with what takes it back.
impl SharedSet {
    #[inline]
    fn add(&self, hash: u64, item: &Value) {
        if self.get().find(hash, item).is_none() {
            self.edit(item.can_hold_others(), Set::undo_of_push, |set| set.push(hash, item));
        }
    }

    /// Says whether it was there.
    fn remove(&self, hash: u64, item: &Value) -> bool {
        let Some(place) = self.get().find(hash, item) else { return false };
        self.edit(false, |set| set.undo_of_remove(place), |set| set.remove(place));
        if self.get().is_mostly_gaps() && !self.has_edits_to_undo() {
            self.recounted(Set::close_gaps);
        }
        true
    }
}

/// `&`, `-` or `^`. It has the items of `a` in their order, and then those of `b`.
fn combined(operator: Operator, a: &Set, b: &Set) -> Set {
    let mut kept = Vec::new();
    if operator == Operator::BitAnd && 2 * b.len() < a.len() {
        let mut places: Vec<usize> = b.keys().filter_map(|key| a.find(key.hash, &key.value)).collect();
        places.sort_unstable();
        kept.reserve(places.len());
        places.into_iter().for_each(|place| push_key(&mut kept, a.at(place).hash, &a.at(place).value));
    } else {
        for key in a.keys().filter(|key| b.contains(key) == (operator == Operator::BitAnd)) {
            push_key(&mut kept, key.hash, &key.value);
        }
    }
    if operator == Operator::BitXor {
        b.keys().filter(|key| !a.contains(key)).for_each(|key| push_key(&mut kept, key.hash, &key.value));
    }
    Set::of(kept)
}

impl Machine<'_> {
    pub(super) fn members(&mut self, items: Vec<Value>) -> Fallible<SharedSet> {
        let set = Shared::filled(|set: &mut Set| set.reserve(items.len().min(MOST_RESERVED)));
        for item in &items {
            let (hash, item) = self.key_in(&set, item)?;
            if set.get().find(hash, &item).is_none() {
                set.recounted(|set| set.push(hash, &item));
            }
            self.charge(Work::Handle(1))?;
            self.has_room(0)?;
        }
        Ok(set)
    }

    /// A new set of an iterable's items.
    pub(super) fn members_of(&mut self, iterable: &Value) -> Fallible<SharedSet> {
        let Value::Set(set) = iterable else { return self.collect(iterable).and_then(|items| self.members(items)) };
        self.has_room(3 * set.get().len() as u64)?;
        self.charge(Work::Handle(set.get().len()))?;
        Ok(Shared::new(set.get().copy()))
    }

    /// The same, but a set is not copied.
    fn as_set(&mut self, iterable: &Value) -> Fallible<SharedSet> {
        if let Value::Set(set) = iterable { Ok(set.clone()) } else { self.members_of(iterable) }
    }

    /// The same, with the items of `like` in place of those that are equal to them by an `__eq__`.
    fn as_set_like(&mut self, iterable: &Value, like: &SharedSet) -> Fallible<SharedSet> {
        let set = self.as_set(iterable)?;
        if !self.memory.has_own_equality || set.address() == like.address() {
            return Ok(set);
        }
        let mut keys: Vec<_> = set.get().keys().map(|key| (key.clone(), ())).collect();
        for (key, ()) in &mut keys {
            key.value = self.equal_key(like, key.hash, &key.value)?;
        }
        Ok(Shared::new(Set::of(keys)))
    }

    /// The items of an iterable, for a use that needs no set put in order. A set's come oldest first.
    pub fn collect_in_any_order(&mut self, iterable: &Value) -> Fallible<Vec<Value>> {
        let Value::Set(set) = iterable else { return self.collect(iterable) };
        self.allocate(set.get().len() as u64)?;
        let mut items = Vec::with_capacity(set.get().len());
        extend(&mut items, set.get().keys().map(|key| &key.value));
        Ok(items)
    }

    /// The same, but anything other than a set is left as it is.
    pub(super) fn in_any_order<'v>(&mut self, iterable: &'v Value) -> Fallible<Cow<'v, Value>> {
        match iterable {
            Value::Set(_) => self.collect_in_any_order(iterable).map(|items| Cow::Owned(Value::tuple(items))),
            _ => Ok(Cow::Borrowed(iterable)),
        }
    }

    /// Whether a set has all the items of another.
    pub(super) fn has_all(&mut self, set: &SharedSet, items: &Value) -> Fallible<bool> {
        let items = self.as_set_like(items, set)?;
        let (set, items) = (set.get(), items.get());
        let found = items.keys().take_while(|key| set.contains(key)).count();
        self.charge(Work::Visit(found)).map(|()| found == items.len())
    }

    pub(super) fn of_sets(&mut self, operator: Operator, a: &Value, b: &Value) -> Fallible<Value> {
        if operator == Operator::BitOr {
            let union = self.members_of(a)?;
            return self.change_set(operator, &union, b).map(|()| Value::Set(union));
        }
        // What is not a set yet is charged for as it is made one.
        let [own, others] = [a, b].map(|side| if let Value::Set(set) = side { set.get().len() } else { 0 });
        self.charge(Work::Handle(match operator {
            Operator::BitAnd => own.min(others),
            Operator::Sub => own,
            _ => own + others,
        }))?;
        let a = self.as_set(a)?;
        let b = self.as_set_like(b, &a)?;
        let (a, b) = (a.get(), b.get());
        let result = Shared::new(combined(operator, &a, &b));
        self.has_room(0).map(|()| Value::Set(result))
    }

    pub(super) fn change_set(&mut self, operator: Operator, set: &SharedSet, other: &Value) -> Fallible {
        if let Value::Set(other) = other {
            self.charge(Work::Handle(other.get().len()))?;
        }
        let other = self.as_set_like(other, set)?;
        let is_same = other.address() == set.address();
        if operator == Operator::BitOr {
            self.edit_set(set, || other.get().keys().for_each(|key| set.add(key.hash, &key.value)))?;
        } else if operator == Operator::Sub && !is_same && other.get().len() <= set.get().len() {
            for key in other.get().keys() {
                set.remove(key.hash, &key.value);
            }
            set.edit(false, Set::undo_of_forgetting, Set::forget_removed);
        } else {
            self.charge(Work::Visit(set.get().len()))?;
            let result = combined(operator, &set.get(), &other.get());
            set.change(|set| set.replace(result));
        }
        Ok(())
    }

    /// A set that goes from one kind of order to the other must be ordered anew, which counts as work.
    #[inline]
    fn edit_set<T>(&mut self, set: &SharedSet, edit: impl FnOnce() -> T) -> Fallible<T> {
        let was_ascending = set.get().is_ascending();
        let result = edit();
        if set.get().is_ascending() != was_ascending {
            self.charge(Work::Reorder(set.get().len()))?;
        }
        Ok(result)
    }

    #[inline]
    pub(super) fn add_to_set(&mut self, set: &SharedSet, item: &Value) -> Fallible {
        self.key_in(set, item).and_then(|(hash, item)| self.edit_set(set, || set.add(hash, &item)))
    }

    fn discard(&mut self, set: &SharedSet, item: &Value) -> Fallible<bool> {
        self.key_in(set, item).and_then(|(hash, item)| self.edit_set(set, || set.remove(hash, &item)))
    }

    pub(super) fn set_method(&mut self, set: &SharedSet, method: Method, given: Given<'_>) -> Fallible<Value> {
        let this = Value::Set(set.clone());
        let operator = match method {
            Method::Add => return self.add_to_set(set, given.at(0)).map(|()| Value::None),
            Method::Clear => {
                set.change(Set::clear);
                return Ok(Value::None);
            }
            Method::Discard | Method::Remove => {
                return match self.discard(set, given.at(0))? {
                    false if method == Method::Remove => {
                        Err(self.missing_key(given.at(0), "use `discard`, or test with `in`"))
                    }
                    _ => Ok(Value::None),
                };
            }
            Method::Pop if given.at(0).bound().is_none() => {
                let first = set.get().next(&mut Cursor::default()).map(Operand::into_value);
                let first = first.ok_or_else(|| {
                    fault!("the set is empty").help("test for that first, with an `if`").raising(Exception::KeyError)
                })?;
                let hash = self.hash(&first)?;
                return self.edit_set(set, || set.remove(hash, &first)).map(|_| first);
            }
            Method::IsSubset => {
                let other = Value::Set(self.as_set(given.at(0))?);
                return self.is_subset(&this, &other).map(Value::Bool);
            }
            Method::IsSuperset => return self.is_subset(given.at(0), &this).map(Value::Bool),
            Method::IsDisjoint => {
                return Ok(Value::Bool(!self.of_sets(Operator::BitAnd, &this, given.at(0))?.is_true()));
            }
            Method::Copy | Method::Union | Method::Update if given.named.is_empty() => Operator::BitOr,
            Method::Intersection | Method::IntersectionUpdate => Operator::BitAnd,
            Method::Difference | Method::DifferenceUpdate => Operator::Sub,
            Method::SymmetricDifference | Method::SymmetricDifferenceUpdate => Operator::BitXor,
            _ => return Err(this.lacks(method.name())),
        };
        if let ([other], false) = (given.values, method.changes_its_object()) {
            return self.of_sets(operator, &this, other);
        }
        let changed = if method.changes_its_object() { set.clone() } else { self.members_of(&this)? };
        given.values.iter().try_for_each(|other| self.change_set(operator, &changed, other))?;
        Ok(if method.changes_its_object() { Value::None } else { Value::Set(changed) })
    }
}
