//! Where and when the trial makes its lists, sets and dicts.

use super::symbol::Symbol;
use super::{Compiler, Key, Step};
use crate::model::library::Work;
use crate::model::reference::Value;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Births {
    /// When each origin last made something.
    times: FxHashMap<Key, u32>,
    /// The origin of each constant that the trial makes, by its address. The value keeps that from being used again.
    constants: FxHashMap<usize, (Key, Value)>,
}

impl Compiler<'_, '_> {
    pub(super) fn note_birth(&mut self, origin: Key) {
        let now = self.now();
        self.origins.times.insert(origin, now);
    }

    pub(super) fn birth_of(&self, origin: Key) -> Option<u32> {
        self.origins.times.get(&origin).copied()
    }

    pub(super) fn note_constant(&mut self, origin: Key, value: &Value) {
        self.origins.constants.extend(value.address().map(|address| (address, (origin, value.clone()))));
    }

    /// A module-level value goes by its address.
    pub(super) fn origin_of(&self, value: &Value) -> Key {
        let address = value.address().unwrap_or(0);
        self.origins.constants.get(&address).map_or(address as Key, |(origin, _)| *origin)
    }

    /// Whether it is a list, a set or a dict that the trial does not make.
    pub(super) fn is_of_module(&self, value: &Value) -> bool {
        holders(value).is_some() && value.address().is_some_and(|own| !self.origins.constants.contains_key(&own))
    }

    /// A list of these items, which the trial makes here.
    pub(super) fn new_list(&mut self, items: Vec<Symbol>) -> Step<Symbol> {
        let origin = self.new_key();
        self.list_at(origin, items)
    }

    pub(super) fn list_at(&mut self, origin: Key, items: Vec<Symbol>) -> Step<Symbol> {
        self.builder.charge(Work::Copy(items.len()));
        match Symbol::all_known(&items) {
            Some(values) => self.constant_at(origin, Value::list(values)),
            None => self.made_at(origin, Symbol::list(origin, items)),
        }
    }

    /// A value that the reference has worked out. If it is a new list, set or dict, the trial makes it here.
    pub(super) fn adopt(&mut self, value: Value) -> Step<Symbol> {
        if holders(&value) != Some(1) {
            return self.known(value);
        }
        let origin = self.new_key();
        self.constant_at(origin, value)
    }

    pub(super) fn constant_at(&mut self, origin: Key, value: Value) -> Step<Symbol> {
        self.note_constant(origin, &value);
        let Value::Dict(table) = &value else { return self.made_at(origin, Symbol::Known(value)) };
        self.note_birth(origin);
        if !self.hints.has_storage_for(origin) {
            return Ok(Symbol::Known(value));
        }
        let table = table.get().clone();
        let entries =
            table.iter().map(|(key, value)| (self.as_symbol(key.value.clone()), self.as_symbol(value.clone())));
        self.dict_at(origin, entries.collect())
    }

    /// Puts a new list or set in rows, if it is going to be changed.
    pub(super) fn made_at(&mut self, origin: Key, list: Symbol) -> Step<Symbol> {
        self.note_birth(origin);
        if self.hints.changed.contains(&origin) { self.rows(&list).map(Symbol::Rows) } else { Ok(list) }
    }
}

/// How many references there are to a list, a set or a dict.
fn holders(value: &Value) -> Option<usize> {
    match value {
        Value::List(items) => Some(items.holders()),
        Value::Set(set) => Some(set.holders()),
        Value::Dict(table) => Some(table.holders()),
        _ => None,
    }
}
