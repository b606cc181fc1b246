//! Lists and sets in rows, and which of them may be the same object.
//!
//! Where two paths give a variable different lists, their items are copied into a third. That is right until one of the
//! three is changed. So each list notes where its original may have been made, and a change makes the others stale.

use super::symbol::{Scalar, Sequence, Symbol};
use super::{Compiler, Key, Step};
use crate::model::reference::Value;
use crate::model::vector::builder::Mask;
use crate::model::vector::ir::{ListAction, ListId, TRUE};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::rc::Rc;

/// Added to an origin for what it made in an earlier pass of a loop.
const EARLIER: Key = 1;
/// The longest constant that is put in rows, which every trial then has to fill.
const LONGEST_CONSTANT: u64 = 8_192;
/// Stand for an empty list and an empty set in hints.
const EMPTY: [ListId; 2] = [ListId::MAX - 1, ListId::MAX];

/// What holds for a list all through its life.
#[derive(Clone, Debug, PartialEq)]
pub struct Facts {
    item: Scalar,
    origins: BTreeSet<Key>,
}

struct List {
    key: Key,
    is_set: bool,
    facts: Facts,
    born: u32,
    last_read: u32,
    is_stale: bool,
    /// Whether the loop that follows its birth gives it new items at each pass.
    is_carried: bool,
}

#[derive(Default)]
pub struct Lists {
    all: FxHashMap<ListId, List>,
    /// When each origin last made a list.
    births: FxHashMap<Key, u32>,
    /// The origin of each constant list, by its address. The value keeps that address from being used again.
    constants: FxHashMap<usize, (Key, Value)>,
    /// The module-level lists that the trial changes, by their address.
    pub loaded: FxHashMap<usize, ListId>,
}

impl Compiler<'_, '_> {
    /// An empty list, which the trial makes here.
    pub(super) fn new_rows(&mut self, is_set: bool) -> ListId {
        let key = self.new_key();
        self.rows_from(key, is_set, Vec::new(), BTreeSet::from([key]))
    }

    fn rows_from(&mut self, key: Key, is_set: bool, constants: Vec<Scalar>, origins: BTreeSet<Key>) -> ListId {
        let list = self.builder.new_list(constants.iter().filter_map(|item| item.number.operand.constant()).collect());
        let fresh = Facts { item: Scalar::nothing(), origins: BTreeSet::new() };
        let (mut facts, born) = (self.hints.lists.get(&key).cloned().unwrap_or(fresh), self.now());
        facts.item = constants.iter().fold(facts.item, |item, constant| item.joined(constant));
        facts.origins.extend(origins);
        self.lists.births.insert(key, born);
        let is_stale = self.hints.stale.contains(&key);
        self.lists.all.insert(list, List { key, is_set, facts, born, last_read: 0, is_stale, is_carried: false });
        list
    }

    /// A list of these items, which the trial makes here.
    pub(super) fn new_list(&mut self, items: Vec<Symbol>) -> Step<Symbol> {
        if let Some(values) = Symbol::all_known(&items) {
            return self.adopt(Value::list(values));
        }
        let key = self.new_key();
        self.made_at(key, Symbol::Sequence(Rc::new(Sequence { items, origins: BTreeSet::from([key]) })))
    }

    /// A value that the reference has worked out. If it is a new list or set, the trial makes it here.
    pub(super) fn adopt(&mut self, value: Value) -> Step<Symbol> {
        let Some(address) = value.address().filter(|_| holders(&value) == Some(1)) else { return self.known(value) };
        let key = self.new_key();
        self.lists.constants.insert(address, (key, value.clone()));
        self.made_at(key, Symbol::Known(value))
    }

    fn made_at(&mut self, key: Key, list: Symbol) -> Step<Symbol> {
        let born = self.now();
        self.lists.births.insert(key, born);
        if self.hints.in_rows.contains(&key) { self.rows(&list).map(Symbol::Rows) } else { Ok(list) }
    }

    /// A module-level list goes by its address.
    pub(super) fn origin_of(&self, value: &Value) -> Key {
        let address = value.address().unwrap_or(0);
        self.lists.constants.get(&address).map_or(address as Key, |(origin, _)| *origin)
    }

    /// Puts in rows the module-level lists that the trial changes.
    pub(super) fn load_changed_constants(&mut self) -> Step {
        if self.hints.in_rows.is_empty() {
            return Ok(());
        }
        for value in self.lists_held_by_variables() {
            let address = value.address().unwrap_or(0);
            if self.hints.in_rows.contains(&(address as Key)) && !self.lists.loaded.contains_key(&address) {
                let list = self.rows(&Symbol::Known(value))?;
                self.lists.loaded.insert(address, list);
            }
        }
        Ok(())
    }

    /// The module-level lists and sets that no other collection holds.
    fn lists_held_by_variables(&self) -> Vec<Value> {
        let memory = &self.machine.memory;
        let mut held: Vec<Value> =
            memory.globals.iter().chain(memory.arguments.iter().map(|(_, value)| value)).cloned().collect();
        let defaults = held.iter().flat_map(|value| {
            if let Value::Function(closure) = value { closure.get().defaults.clone() } else { Vec::new() }
        });
        held.extend(defaults.collect::<Vec<_>>());
        let (mut waiting, mut inner) = (held.clone(), FxHashSet::default());
        while let Some(value) = waiting.pop() {
            let parts: Vec<Value> = match &value {
                Value::List(items) | Value::Tuple(items) => items.get().clone(),
                Value::Dict(table) | Value::View(_, table) => table.get().values().cloned().collect(),
                _ => Vec::new(),
            };
            waiting
                .extend(parts.into_iter().filter(|part| part.address().is_some_and(|address| inner.insert(address))));
        }
        held.retain(|value| {
            holders(value).is_some() && value.address().is_some_and(|address| !inner.contains(&address))
        });
        held
    }

    /// Whether it is a set, if it is a list or a set.
    pub(super) fn is_set(&self, symbol: &Symbol) -> Option<bool> {
        match symbol {
            Symbol::Rows(list) => Some(self.lists.all.get(list).map_or(*list == EMPTY[1], |list| list.is_set)),
            Symbol::Known(Value::Set(_)) => Some(true),
            Symbol::Known(Value::List(_)) => Some(false),
            Symbol::Sequence(sequence) if !sequence.origins.is_empty() => Some(false),
            _ => None,
        }
    }

    pub(super) fn empty_like(&self, list: ListId) -> ListId {
        EMPTY[usize::from(self.is_set(&Symbol::Rows(list)) == Some(true))]
    }

    /// The items in rows, if they are flat. It writes no check.
    pub(super) fn as_rows(&mut self, symbol: &Symbol) -> Option<ListId> {
        let (items, origins) = match symbol {
            Symbol::Rows(list) => return Some(*list),
            Symbol::Sequence(sequence) => (sequence.items.clone(), sequence.origins.clone()),
            Symbol::Known(value) if value.len()? <= LONGEST_CONSTANT => {
                let items = self.quietly(|machine| machine.collect_in_any_order(value))?;
                (
                    items.into_iter().map(Symbol::Known).collect(),
                    holders(value).map(|_| self.origin_of(value)).into_iter().collect(),
                )
            }
            _ => return None,
        };
        *self.work_left = self.work_left.saturating_sub(items.len() / 8);
        let mut items = items.iter().map(|item| self.as_scalar(item)).collect::<Option<Vec<Scalar>>>()?;
        let varying = items.split_off(items.iter().take_while(|item| item.number.operand.constant().is_some()).count());
        let key = self.new_key();
        let list = self.rows_from(key, self.is_set(symbol) == Some(true), items, origins);
        for item in varying {
            self.may_hold(list, &item);
            self.builder.change_list(list, TRUE, ListAction::Push(item.number.operand));
        }
        Some(list)
    }

    pub(super) fn rows(&mut self, symbol: &Symbol) -> Step<ListId> {
        self.as_rows(symbol).map_or_else(|| self.not_flat(), Ok)
    }

    pub(super) fn not_flat<T>(&mut self) -> Step<T> {
        self.decline(
            "a list that changes, and is very long or holds other collections,",
            "use a flat list of numbers or labels for each part",
        )
    }

    /// How many open loops have read the list, and will do so again in their next pass.
    fn loops_that_reread(&self, list: &List) -> usize {
        self.loops.iter().filter(|open| list.born < open.start && open.start < list.last_read).count()
    }

    fn learn(&mut self, list: ListId, add: impl Fn(&mut Facts, bool)) {
        let Some(known) = self.lists.all.get(&list) else { return };
        let (is_read_again, key, mut facts) = (self.loops_that_reread(known) > 0, known.key, known.facts.clone());
        add(&mut facts, is_read_again);
        if facts != known.facts && is_read_again {
            self.hints.lists.insert(key, facts.clone());
            self.has_learnt = true;
        }
        self.lists.all.entry(list).and_modify(|list| list.facts = facts);
    }

    fn make_stale(&mut self, list: ListId) {
        let Some(known) = self.lists.all.get(&list) else { return };
        if self.loops_that_reread(known) > usize::from(known.is_carried) {
            self.has_learnt |= self.hints.stale.insert(known.key);
        }
        self.lists.all.entry(list).and_modify(|list| list.is_stale = true);
    }

    pub(super) fn carried_copy(&mut self, source: ListId) -> Option<ListId> {
        let list = self.copy_as_alias(source)?;
        self.lists.all.get_mut(&list)?.is_carried = true;
        Some(list)
    }

    pub(super) fn may_hold(&mut self, list: ListId, item: &Scalar) {
        let is_hinted = self.lists.all.get(&list).is_some_and(|list| self.hints.lists.contains_key(&list.key));
        self.learn(list, |facts, is_read_again| {
            facts.item = if is_read_again && is_hinted { facts.item.widened(item) } else { facts.item.joined(item) };
        });
    }

    /// Its facts, unless it is stale.
    fn note_read(&mut self, list: ListId) -> Option<Facts> {
        let now = self.now();
        let list = self.lists.all.get_mut(&list).filter(|list| !list.is_stale)?;
        list.last_read = now;
        Some(list.facts.clone())
    }

    /// What its items may be.
    pub(super) fn read(&mut self, list: ListId) -> Step<Scalar> {
        match self.note_read(list) {
            Some(facts) => Ok(facts.item),
            None => self
                .decline("a list that may or may not be the same as one that has changed", "copy it, with list(...)"),
        }
    }

    /// The rows of a list or set that is about to be changed.
    pub(super) fn changed(&mut self, symbol: &Symbol) -> Step<ListId> {
        if self.is_set(symbol).is_none() {
            return self
                .decline("changing a dict, or a list inside a table,", "use a flat list, with an item for each key");
        }
        let list = self.rows(symbol)?;
        self.read(list)?;
        let origins = self.lists.all[&list].facts.origins.clone();
        for origin in origins.iter().map(|origin| origin & !EARLIER) {
            let is_made_here =
                self.lists.births.contains_key(&origin) || self.lists.loaded.contains_key(&(origin as usize));
            if self.hints.in_rows.insert(origin) {
                self.has_learnt = true;
            } else if !is_made_here && !origins.contains(&(origin | EARLIER)) {
                return self.decline("changing a list inside another collection", "use a flat list");
            }
        }
        let others = self
            .lists
            .all
            .iter()
            .filter(|(other, known)| **other != list && !known.facts.origins.is_disjoint(&origins));
        // Until an attempt has every origin in rows, its copies of them are no aliases.
        let others: Vec<ListId> = others.map(|(other, _)| *other).filter(|_| !self.has_learnt).collect();
        others.into_iter().for_each(|other| self.make_stale(other));
        self.work(self.lists.all.len() / 16).map(|()| list)
    }

    /// Gives `None` if the source is stale. An alias takes on the source's origins.
    fn copy(
        &mut self,
        mask: Mask,
        list: ListId,
        source: ListId,
        origin: impl Fn(&Self, Key) -> Option<Key>,
    ) -> Option<()> {
        if !EMPTY.contains(&source) {
            let facts = self.note_read(source)?;
            let origins: Vec<Key> = facts.origins.iter().filter_map(|&own| origin(self, own)).collect();
            self.may_hold(list, &facts.item);
            self.learn(list, |facts, _| facts.origins.extend(&origins));
            self.builder.change_list(list, mask, ListAction::CopyFrom(source));
        }
        Some(())
    }

    pub(super) fn copy_as_alias(&mut self, source: ListId) -> Option<ListId> {
        let key = self.new_key();
        let list = self.rows_from(key, self.is_set(&Symbol::Rows(source))?, Vec::new(), BTreeSet::new());
        self.copy(TRUE, list, source, |_, origin| Some(origin)).map(|()| list)
    }

    /// A new list or set with the same items.
    pub(super) fn copy_of(&mut self, source: ListId, is_set: bool) -> Step<ListId> {
        self.read(source)?;
        let list = self.new_rows(is_set);
        self.copy(self.mask, list, source, |_, _| None);
        Ok(list)
    }

    /// Overwrites a list or set with other items, which for a set must be distinct.
    pub(super) fn replace_items(&mut self, object: &Symbol, items: &Symbol) -> Step {
        let (source, list) = (self.rows(items)?, self.changed(object)?);
        self.read(source).map(|_| self.copy(self.mask, list, source, |_, _| None).unwrap_or_default())
    }

    pub(super) fn merge_lists(&mut self, mask: Mask, yes: &Symbol, no: &Symbol) -> Option<Symbol> {
        let yes = self.as_rows(yes)?;
        if mask == TRUE {
            return self.as_rows(no).map(|_| Symbol::Rows(yes));
        }
        let merged = self.as_rows(no).and_then(|no| self.copy_as_alias(no))?;
        self.copy(mask, merged, yes, |_, origin| Some(origin)).map(|()| Symbol::Rows(merged))
    }

    /// Gives the lists of a loop that began at `start` their items for its next pass, all at once.
    pub(super) fn hand_on_lists(&mut self, pairs: &[(ListId, ListId)], start: u32) {
        let is_overwritten = |source: ListId| pairs.iter().any(|&(own, other)| own == source && own != other);
        let source_of = |&(_, source): &(ListId, ListId)| match is_overwritten(source) {
            true => self.copy_as_alias(source),
            false => self.note_read(source).map(|_| source),
        };
        let sources: Vec<_> = pairs.iter().map(source_of).collect();
        for (&(own, _), source) in pairs.iter().zip(sources) {
            let aged = |this: &Self, origin| Some(origin | Key::from(this.lists.births.get(&origin) > Some(&start)));
            self.lists.all.entry(own).and_modify(|list| (list.is_stale, list.is_carried) = (false, false));
            // What is learnt here counts for the loop's next pass, and for the code after the loop.
            self.note_read(own);
            if source != Some(own) && source.and_then(|source| self.copy(TRUE, own, source, aged)).is_none() {
                self.make_stale(own);
            }
        }
    }
}

/// How many references there are to a list or a set.
fn holders(value: &Value) -> Option<usize> {
    match value {
        Value::List(items) => Some(items.holders()),
        Value::Set(set) => Some(set.holders()),
        _ => None,
    }
}
