//! Dicts, which keep the order of insertion.

use super::calls::Given;
use super::heap::Shared;
use super::machine::Machine;
use super::value::{Table, Value, View};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Method, Work};

type SharedTable = Shared<Table>;

impl Machine<'_> {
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
            this.charge(Work::Handle(1)).map(|()| true)
        })?;
        Ok(table.change(std::mem::take))
    }

    /// Removes a key, and gives its value.
    pub(super) fn take(&mut self, table: &SharedTable, key: &Value) -> Fallible<Option<Value>> {
        let key = self.key(key.clone())?;
        let Some((place, _, value)) = table.change(|table| table.shift_remove_full(&key)) else { return Ok(None) };
        self.charge(Work::Reorder(table.get().len() - place))?;
        Ok(Some(value))
    }

    pub(super) fn dict_method(&mut self, dict: &SharedTable, method: Method, given: Given<'_>) -> Fallible<Value> {
        let default = || given.at(1).bound().cloned().unwrap_or(Value::None);
        Ok(match method {
            Method::Get => dict.get().get(&self.key(given.at(0).clone())?).cloned().unwrap_or_else(default),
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
                dict.change(|dict| dict.extend(entries));
                Value::None
            }
            _ => return Err(Value::Dict(dict.clone()).lacks(method.name())),
        })
    }
}
