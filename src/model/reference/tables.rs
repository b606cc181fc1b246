//! Dicts, which keep the order of insertion.

use super::calls::Given;
use super::heap::Shared;
use super::machine::Machine;
use super::operand::Operand;
use super::value::{Key, Table, Value, View};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Exception, Method, Name, Work};

type SharedTable = Shared<Table>;

/// The small changes of a dict, each with what takes it back.
impl SharedTable {
    /// It is `None` too for a key that takes steps to hash.
    #[inline(always)]
    pub(super) fn get_for_free(&self, key: &Value) -> Option<Operand> {
        self.get().get(key.free_hash()?, key).map(Value::operand)
    }

    #[inline(never)]
    pub(super) fn insert(&self, hash: u64, key: &Value, value: Operand) {
        let place = self.get().find(hash, key);
        let Some(place) = place else {
            return self.push(hash, key, value);
        };
        let undo = |table: &Table| {
            let old = table.at(place).1.to_restore();
            move |table: &mut Table| *table.value_at(place) = old
        };
        self.edit(value.can_hold_others(), undo, |table| table.value_at(place).put(value));
    }

    #[inline(never)]
    fn push(&self, hash: u64, key: &Value, value: Operand) {
        let adds_holder = key.can_hold_others() || value.can_hold_others();
        self.edit(adds_holder, |_| Table::undo_push, |table| table.push(hash, key).put(value));
    }

    /// Inserts into a dict that nothing else holds yet.
    pub(super) fn insert_in_new(&self, hash: u64, key: &Value, value: Operand) {
        self.recounted(|table| match table.find(hash, key) {
            Some(place) => table.value_at(place).put(value),
            None => table.push(hash, key).put(value),
        });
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
        if let Some(keys) = self.call_special(source, Name::KEYS, &[])? {
            for key in self.collect(&keys.into_value())? {
                let value = self.own_item(source, &key)?;
                self.insert_in_new(&table, &key, value)?;
            }
            return Ok(table.recounted(std::mem::take));
        }
        self.each(source, |this, pair| {
            let (key, value) = this.pair(pair)?;
            let key = key.into_value();
            this.insert_in_new(&table, &key, value)?;
            this.charge(Work::Handle(1)).map(|()| true)
        })?;
        Ok(table.recounted(std::mem::take))
    }

    #[inline]
    pub(super) fn insert_in_new(&mut self, table: &SharedTable, key: &Value, value: Operand) -> Fallible {
        self.key_in(table, key).map(|(hash, key)| table.insert_in_new(hash, &key, value))
    }

    /// Adds the entries of a dict, or of an iterable of pairs.
    pub(super) fn update_dict(&mut self, dict: &SharedTable, source: &Value) -> Fallible {
        for (key, value) in self.entries(source)?.iter() {
            let equal = self.memory.has_own_equality.then(|| self.equal_key(dict, key.hash, &key.value)).transpose()?;
            dict.insert(key.hash, equal.as_ref().unwrap_or(&key.value), value.operand());
        }
        Ok(())
    }

    fn pair(&mut self, pair: Operand) -> Fallible<(Operand, Operand)> {
        if let Operand::Tuple(items) = &pair
            && let [key, value] = &items.get()[..]
        {
            return Ok((key.operand(), value.operand()));
        }
        let items = self.unpack(pair, 2, None)?;
        let items = items.get();
        Ok((items[0].operand(), items[1].operand()))
    }

    /// Removes a key, and gives its value.
    pub(super) fn take(&mut self, table: &SharedTable, key: &Value) -> Fallible<Option<Value>> {
        let (hash, key) = self.key_in(table, key)?;
        let place = table.get().find(hash, &key);
        Ok(place.map(|place| table.remove(place).1))
    }

    pub(super) fn dict_method(&mut self, dict: &SharedTable, method: Method, given: Given<'_>) -> Fallible<Value> {
        let default = || given.at(1).bound().cloned().unwrap_or(Value::None);
        Ok(match method {
            Method::Get => {
                let (hash, key) = self.key_in(dict, given.at(0))?;
                dict.get().get(hash, &key).cloned().unwrap_or_else(default)
            }
            Method::Keys => Value::View(View::Keys, dict.clone()),
            Method::Values => Value::View(View::Values, dict.clone()),
            Method::Items => Value::View(View::Items, dict.clone()),
            Method::Copy => Value::Dict(Shared::new(self.entries(&Value::Dict(dict.clone()))?)),
            Method::Clear => {
                dict.change(Table::clear);
                Value::None
            }
            Method::SetDefault => {
                let (hash, key) = self.key_in(dict, given.at(0))?;
                let value = dict.get().get(hash, &key).cloned();
                value.unwrap_or_else(|| {
                    dict.insert(hash, given.at(0), default().into_operand());
                    default()
                })
            }
            Method::Pop if given.at(0).bound().is_some() => {
                let value = self.take(dict, given.at(0))?.or(given.at(1).bound().cloned());
                value.ok_or_else(|| self.missing_key(given.at(0), "give a default, as in .pop(key, None)"))?
            }
            Method::PopItem => {
                let last = dict.get().last_place();
                let last = last.ok_or_else(|| {
                    fault!("the dict is empty").help("test for that first, with an `if`").raising(Exception::KeyError)
                })?;
                let (key, value) = dict.remove(last);
                Value::tuple(vec![key.value, value])
            }
            Method::FromKeys => {
                let table = SharedTable::empty();
                for item in self.collect(given.at(0))? {
                    self.insert_in_new(&table, &item, default().into_operand())?;
                    self.charge(Work::Handle(1))?;
                    self.has_room(0)?;
                }
                Value::Dict(table)
            }
            Method::Update if given.values.len() <= 1 => {
                if let Some(source) = given.at(0).bound() {
                    self.update_dict(dict, source)?;
                }
                for (name, value) in given.named {
                    let name = Value::copy_of(name);
                    dict.insert(self.hash(&name)?, &name, value.operand());
                }
                Value::None
            }
            _ => return Err(Value::Dict(dict.clone()).lacks(method.name())),
        })
    }
}
