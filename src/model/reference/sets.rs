//! The operators and methods of sets.

use super::calls::Given;
use super::heap::Shared;
use super::machine::Machine;
use super::set::{Cursor, Set};
use super::value::Value;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Method, Work};
use crate::model::syntax::tree::Operator;

type SharedSet = Shared<Set>;

impl Machine<'_> {
    pub(super) fn members(&mut self, items: Vec<Value>) -> Fallible<Set> {
        let mut set = Set::with_capacity(items.len().min(64));
        for item in items {
            set.add(self.key(item)?);
            self.charge(Work::Handle(1))?;
            self.has_room(3 * set.len() as u64)?;
        }
        Ok(set)
    }

    pub(super) fn members_of(&mut self, iterable: &Value) -> Fallible<Set> {
        self.collect_in_any_order(iterable).and_then(|items| self.members(items))
    }

    /// The items of an iterable, for a use that needs no set put in order. A set's come oldest first.
    pub fn collect_in_any_order(&mut self, iterable: &Value) -> Fallible<Vec<Value>> {
        let Value::Set(set) = iterable else { return self.collect(iterable) };
        self.allocate(set.get().len() as u64)?;
        Ok(set.get().oldest_first().into_iter().map(|key| key.value).collect())
    }

    /// The same, but anything other than a set is left as it is.
    pub(super) fn in_any_order(&mut self, iterable: &Value) -> Fallible<Value> {
        match iterable {
            Value::Set(_) => self.collect_in_any_order(iterable).map(Value::tuple),
            _ => Ok(iterable.clone()),
        }
    }

    pub(super) fn of_sets(&mut self, operator: Operator, a: &Value, b: &Value) -> Fallible<Value> {
        let set = Shared::new(self.members_of(a)?);
        self.change_set(operator, &set, b)?;
        Ok(Value::Set(set))
    }

    pub(super) fn change_set(&mut self, operator: Operator, set: &SharedSet, other: &Value) -> Fallible {
        let other = self.members_of(other)?;
        if operator == Operator::BitOr {
            return self.edit_set(set, |set| other.oldest_first().into_iter().for_each(|key| set.add(key)));
        }
        self.charge(Work::Visit(set.get().len()))?;
        let mut kept = set.get().oldest_first();
        kept.retain(|key| other.contains(key) == (operator == Operator::BitAnd));
        if operator == Operator::BitXor {
            kept.extend(other.oldest_first().into_iter().filter(|key| !set.get().contains(key)));
        }
        set.change(|set| set.replace(kept));
        Ok(())
    }

    /// A set that goes from one kind of order to the other must be ordered anew, which counts as work.
    fn edit_set<T>(&mut self, set: &SharedSet, edit: impl FnOnce(&mut Set) -> T) -> Fallible<T> {
        let was_ascending = set.get().is_ascending();
        let result = set.change(edit);
        self.charge(Work::Reorder(if set.get().is_ascending() == was_ascending { 0 } else { set.get().len() }))?;
        Ok(result)
    }

    fn discard(&mut self, set: &SharedSet, item: &Value) -> Fallible<bool> {
        self.key(item.clone()).and_then(|key| self.edit_set(set, |set| set.remove(&key)))
    }

    pub(super) fn set_method(&mut self, set: &SharedSet, method: Method, given: Given<'_>) -> Fallible<Value> {
        let this = Value::Set(set.clone());
        let operator = match method {
            Method::Add => {
                let key = self.key(given.at(0).clone())?;
                return self.edit_set(set, |set| set.add(key)).map(|()| Value::None);
            }
            Method::Clear => {
                set.change(|set| set.replace(Vec::new()));
                return Ok(Value::None);
            }
            Method::Discard | Method::Remove => {
                return match self.discard(set, given.at(0))? {
                    false if method == Method::Remove => {
                        Err(self.missing(given.at(0), "use `discard`, or test with `in`"))
                    }
                    _ => Ok(Value::None),
                };
            }
            Method::Pop if given.at(0).bound().is_none() => {
                let first = set.get().next(&mut Cursor::default());
                let first =
                    first.ok_or_else(|| fault!("the set is empty").help("test for that first, with an `if`"))?;
                return self.discard(set, &first).map(|_| first);
            }
            Method::IsSubset => {
                let other = Value::Set(Shared::new(self.members_of(given.at(0))?));
                return self.is_subset(&this, &other).map(Value::Bool);
            }
            Method::IsSuperset => return self.is_subset(given.at(0), &this).map(Value::Bool),
            Method::IsDisjoint => {
                return Ok(Value::Bool(!self.of_sets(Operator::BitAnd, &this, given.at(0))?.is_true()));
            }
            Method::Copy | Method::Union | Method::Update if given.named.is_empty() => Operator::BitOr,
            Method::Intersection | Method::IntersectionUpdate => Operator::BitAnd,
            Method::Difference | Method::DifferenceUpdate => Operator::Sub,
            Method::SymmetricDifference => Operator::BitXor,
            _ => return Err(this.lacks(method.name())),
        };
        let changed = if method.changes_its_object() { set.clone() } else { Shared::new(self.members_of(&this)?) };
        given.values.iter().try_for_each(|other| self.change_set(operator, &changed, other))?;
        Ok(if method.changes_its_object() { Value::None } else { Value::Set(changed) })
    }
}
