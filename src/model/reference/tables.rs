//! Sets and dicts. Both keep the order of insertion.

use super::calls::Given;
use super::heap::Shared;
use super::machine::Machine;
use super::value::{Table, Value, View};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::Method;
use crate::model::syntax::tree::Operator;
use std::rc::Rc;

type SharedTable = Rc<Shared<Table>>;

impl Machine<'_> {
    pub(super) fn members(&mut self, items: Vec<Value>) -> Fallible<Table> {
        let mut table = Table::with_capacity_and_hasher(items.len().min(64), Default::default());
        for item in items {
            table.insert(self.key(item)?, Value::None);
            self.step()?;
            self.has_room(3 * table.len() as u64)?;
        }
        Ok(table)
    }

    fn members_of(&mut self, iterable: &Value) -> Fallible<Table> {
        self.collect(iterable).and_then(|items| self.members(items))
    }

    /// The entries of a dict, or of an iterable of pairs.
    pub(super) fn entries(&mut self, source: &Value) -> Fallible<Table> {
        if let Value::Dict(table) = source {
            return self.allocate(3 * table.get().len() as u64).map(|()| table.get().clone());
        }
        let table = Shared::new(Table::default());
        self.each(source, |this, pair| {
            let mut pair = this.unpack(&pair, 2, None)?.into_iter();
            let key = this.key(pair.next().unwrap_or_default())?;
            table.change(|table| table.insert(key, pair.next().unwrap_or_default()));
            this.step().map(|()| true)
        })?;
        Ok(table.change(std::mem::take))
    }

    /// Removes a key, and gives its value.
    pub(super) fn take(&mut self, table: &SharedTable, key: &Value) -> Fallible<Option<Value>> {
        let key = self.key(key.clone())?;
        let Some((place, _, value)) = table.change(|table| table.shift_remove_full(&key)) else { return Ok(None) };
        self.spend((table.get().len() - place) / 8)?;
        Ok(Some(value))
    }

    pub(super) fn of_sets(&mut self, operator: Operator, a: &Value, b: &Value) -> Fallible<Value> {
        let set = Shared::new(self.members_of(a)?);
        self.change_set(operator, &set, b)?;
        Ok(Value::Set(set))
    }

    pub(super) fn change_set(&mut self, operator: Operator, set: &SharedTable, other: &Value) -> Fallible {
        let mut other = self.members_of(other)?;
        self.spend(if operator == Operator::BitOr { 0 } else { set.get().len() / 4 })?;
        set.change(|set| match operator {
            Operator::BitOr => set.extend(other),
            Operator::BitAnd => set.retain(|key, _| other.contains_key(key)),
            Operator::Sub => set.retain(|key, _| !other.contains_key(key)),
            _ => {
                set.retain(|key, _| other.get_mut(key).map(std::mem::take).is_none());
                set.extend(other.into_iter().filter(|(_, unmatched)| unmatched.bound().is_some()));
            }
        });
        Ok(())
    }

    pub(super) fn set_method(&mut self, set: &SharedTable, method: Method, given: Given<'_>) -> Fallible<Value> {
        let this = Value::Set(Rc::clone(set));
        let operator = match method {
            Method::Add => {
                return self
                    .key(given.at(0).clone())
                    .map(|key| set.change(|set| set.insert(key, Value::None)))
                    .map(|_| Value::None);
            }
            Method::Clear => return self.dict_method(set, method, given),
            Method::Discard | Method::Remove => {
                return match self.take(set, given.at(0))? {
                    None if method == Method::Remove => {
                        Err(self.missing(given.at(0), "use `discard`, or test with `in`"))
                    }
                    _ => Ok(Value::None),
                };
            }
            Method::Pop if given.at(0).bound().is_none() => {
                let first = set.get().first().map(|(key, _)| key.value.clone());
                let first =
                    first.ok_or_else(|| fault!("the set is empty").help("test for that first, with an `if`"))?;
                return self.take(set, &first).map(|_| first);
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
        let changed = if method.changes_its_object() { Rc::clone(set) } else { Shared::new(self.members_of(&this)?) };
        given.values.iter().try_for_each(|other| self.change_set(operator, &changed, other))?;
        Ok(if method.changes_its_object() { Value::None } else { Value::Set(changed) })
    }

    pub(super) fn dict_method(&mut self, dict: &SharedTable, method: Method, given: Given<'_>) -> Fallible<Value> {
        let default = || given.at(1).bound().cloned().unwrap_or(Value::None);
        Ok(match method {
            Method::Get => dict.get().get(&self.key(given.at(0).clone())?).cloned().unwrap_or_else(default),
            Method::Keys => Value::View(View::Keys, Rc::clone(dict)),
            Method::Values => Value::View(View::Values, Rc::clone(dict)),
            Method::Items => Value::View(View::Items, Rc::clone(dict)),
            Method::Copy => Value::Dict(Shared::new(self.entries(&Value::Dict(Rc::clone(dict)))?)),
            Method::Clear => {
                dict.change(Table::clear);
                Value::None
            }
            Method::SetDefault => {
                let key = self.key(given.at(0).clone())?;
                dict.change(|dict| dict.entry(key).or_insert_with(default).clone())
            }
            Method::Pop if given.at(0).bound().is_some() => {
                let value = self.take(dict, given.at(0))?.or(given.at(1).bound().cloned());
                value.ok_or_else(|| self.missing(given.at(0), "give a default, as in .pop(key, None)"))?
            }
            Method::PopItem => match dict.change(Table::pop) {
                Some((key, value)) => Value::tuple(vec![key.value, value]),
                None => return Err(fault!("the dict is empty").help("test for that first, with an `if`")),
            },
            Method::FromKeys => {
                let mut table = self.members_of(given.at(0))?;
                table.values_mut().for_each(|value| *value = default());
                Value::Dict(Shared::new(table))
            }
            Method::Update if given.values.len() <= 1 => {
                let mut entries =
                    given.at(0).bound().map(|source| self.entries(source)).transpose()?.unwrap_or_default();
                for (name, value) in given.named {
                    entries.insert(self.key(Value::text(*name))?, value.clone());
                }
                dict.change(|dict| dict.extend(entries));
                Value::None
            }
            _ => return Err(Value::Dict(Rc::clone(dict)).lacks(method.name())),
        })
    }
}
