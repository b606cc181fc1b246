//! Dicts, which keep the order of insertion.

use super::calls::Given;
use super::heap::Shared;
use super::machine::Machine;
use super::value::{Key, Table, Value, View};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Method, Work};

type SharedTable = Shared<Table>;

/// The small changes of a dict, each with what takes it back.
impl SharedTable {
    #[inline]
    pub(super) fn insert(&self, key: Key, value: Value) {
        let place = self.get().find(key.hash, &key.value);
        let Some(place) = place else {
            let adds_holder = key.value.can_hold_others() || value.can_hold_others();
            return self.edit(adds_holder, |_| Table::undo_push, |table| table.push(key, value));
        };
        let undo = |table: &Table| {
            let old = table.at(place).1.to_restore();
            move |table: &mut Table| drop(table.replace(place, old))
        };
        self.edit(value.can_hold_others(), undo, |table| table.replace(place, value)).discard();
        key.value.discard();
    }

    pub(super) fn update(&self, entries: &Table) {
        entries.iter().for_each(|(key, value)| self.insert(key.clone(), value.clone()));
    }

    fn remove(&self, place: usize) -> (Key, Value) {
        let undo = |table: &Table| {
            let (key, value) = table.at(place);
            let entry = (key.clone(), value.to_restore());
            move |table: &mut Table| table.undo_remove(place, entry)
        };
        let entry = self.edit(false, undo, |table| table.remove(place));
        if self.get().is_mostly_gaps() && !self.has_edits_to_undo() {
            self.recounted(Table::close_gaps);
        }
        entry
    }
}

impl Machine<'_> {
    /// The entries of a dict, or of an iterable of pairs.
    pub(super) fn entries(&mut self, source: &Value) -> Fallible<Table> {
        if let Value::Dict(table) = source {
            return self.allocate(3 * table.get().len() as u64).map(|()| table.get().clone());
        }
        let table = SharedTable::empty();
        self.each(source, |this, pair| {
            let (key, value) = this.pair(&pair)?;
            let key = this.key(key)?;
            table.recounted(|table| table.insert(key, value));
            this.charge(Work::Handle(1)).map(|()| true)
        })?;
        Ok(table.recounted(std::mem::take))
    }

    fn pair(&mut self, pair: &Value) -> Fallible<(Value, Value)> {
        if let Value::Tuple(items) = pair
            && let [key, value] = &items.get()[..]
        {
            return Ok((key.clone(), value.clone()));
        }
        let mut items = self.unpack(pair, 2, None)?.into_iter();
        Ok((items.next().unwrap_or_default(), items.next().unwrap_or_default()))
    }

    /// Removes a key, and gives its value.
    pub(super) fn take(&mut self, table: &SharedTable, key: &Value) -> Fallible<Option<Value>> {
        let place = table.get().find(self.hash(key)?, key);
        Ok(place.map(|place| table.remove(place).1))
    }

    pub(super) fn dict_method(&mut self, dict: &SharedTable, method: Method, given: Given<'_>) -> Fallible<Value> {
        let default = || given.at(1).bound().cloned().unwrap_or(Value::None);
        Ok(match method {
            Method::Get => dict.get().get(self.hash(given.at(0))?, given.at(0)).cloned().unwrap_or_else(default),
            Method::Keys => Value::View(View::Keys, dict.clone()),
            Method::Values => Value::View(View::Values, dict.clone()),
            Method::Items => Value::View(View::Items, dict.clone()),
            Method::Copy => Value::Dict(Shared::new(self.entries(&Value::Dict(dict.clone()))?)),
            Method::Clear => {
                dict.change(Table::clear);
                Value::None
            }
            Method::SetDefault => {
                let key = self.key(given.at(0).clone())?;
                let value = dict.get().get(key.hash, &key.value).cloned();
                value.unwrap_or_else(|| {
                    dict.insert(key, default());
                    default()
                })
            }
            Method::Pop if given.at(0).bound().is_some() => {
                let value = self.take(dict, given.at(0))?.or(given.at(1).bound().cloned());
                value.ok_or_else(|| self.missing(given.at(0), "give a default, as in .pop(key, None)"))?
            }
            Method::PopItem => {
                let last = dict.get().last_place();
                let last = last.ok_or_else(|| fault!("the dict is empty").help("test for that first, with an `if`"))?;
                let (key, value) = dict.remove(last);
                Value::tuple(vec![key.value, value])
            }
            Method::FromKeys => {
                let mut table = Table::default();
                for item in self.collect(given.at(0))? {
                    table.insert(self.key(item)?, default());
                    self.charge(Work::Handle(1))?;
                    self.has_room(3 * table.len() as u64)?;
                }
                Value::Dict(Shared::new(table))
            }
            Method::Update if given.values.len() <= 1 => {
                let mut entries =
                    given.at(0).bound().map(|source| self.entries(source)).transpose()?.unwrap_or_default();
                for (name, value) in given.named {
                    entries.insert(self.key(Value::text(*name))?, value.clone());
                }
                dict.update(&entries);
                Value::None
            }
            _ => return Err(Value::Dict(dict.clone()).lacks(method.name())),
        })
    }
}
