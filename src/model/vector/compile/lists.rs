//! Lists and sets in rows, and which of them may be the same object.
//!
//! Where two paths give a variable different lists, their items are copied into a third. That is right until one of the
//! three is changed. So each list notes where its original may have been made, and a change makes the others stale.

use super::contents::Content;
use super::symbol::{Origins, Scalar, Symbol};
use super::{Compiler, Key, Step};
use crate::model::reference::Value;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{ListAction, ListId, TRUE};
use rustc_hash::FxHashMap;

/// Added to an origin for what it made in an earlier pass of a loop.
pub const EARLIER: Key = 1;
/// The longest constant that is put in rows, which every trial then has to fill.
const LONGEST_CONSTANT: u64 = 8_192;
/// Stand for an empty list and an empty set in hints.
const EMPTY: [ListId; 2] = [ListId::MAX - 1, ListId::MAX];

/// What holds for a list all through its life.
#[derive(Clone, Debug, PartialEq)]
pub struct Facts {
    pub content: Content,
    origins: Origins,
    /// Whether items are looked up in it: it is a set, or the keys of a dict.
    pub is_hashed: bool,
    /// How often a loop has been compiled again because it gained boxes.
    pub growths: u32,
}

impl Default for Facts {
    fn default() -> Self {
        Self { content: Content::nothing(), origins: Origins::new(), is_hashed: false, growths: 0 }
    }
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
}

impl Compiler<'_, '_> {
    /// An empty list, which the trial makes here.
    pub(super) fn new_rows(&mut self, is_set: bool) -> ListId {
        let origin = self.new_key();
        self.rows_at(origin, is_set)
    }

    pub(super) fn rows_at(&mut self, origin: Key, is_set: bool) -> ListId {
        self.note_birth(origin);
        self.rows_from(origin, is_set, Origins::from([origin]))
    }

    /// A pool's list, which is as old as the trial and has no aliases.
    pub(super) fn new_column(&mut self, key: Key) -> ListId {
        let list = self.rows_from(key, false, Origins::new());
        self.lists.all.entry(list).and_modify(|list| list.born = 0);
        list
    }

    fn rows_from(&mut self, key: Key, is_set: bool, origins: Origins) -> ListId {
        let (list, born) = (self.builder.new_list(Vec::new()), self.now());
        let mut facts = self.hints.forms.lists.get(&key).cloned().unwrap_or_default();
        facts.origins.extend(origins);
        facts.is_hashed |= is_set;
        let is_stale = self.hints.forms.stale.contains(&key);
        self.lists.all.insert(list, List { key, is_set, facts, born, last_read: 0, is_stale, is_carried: false });
        list
    }

    pub(super) fn facts_of(&self, list: ListId) -> Facts {
        self.lists.all.get(&list).map(|list| list.facts.clone()).unwrap_or_default()
    }

    pub(super) fn origins_of_rows(&self, list: ListId) -> Origins {
        self.facts_of(list).origins
    }

    pub(super) fn key_of_list(&self, list: ListId) -> Key {
        self.lists.all.get(&list).map_or(0, |list| list.key)
    }

    pub(super) fn note_hashed(&mut self, list: ListId) {
        self.lists.all.entry(list).and_modify(|list| list.facts.is_hashed = true);
    }

    /// Whether it is a set, if it is a list or a set.
    pub(super) fn is_set(&self, symbol: &Symbol) -> Option<bool> {
        match symbol {
            Symbol::Rows(list) => Some(self.lists.all.get(list).map_or(*list == EMPTY[1], |list| list.is_set)),
            Symbol::Known(Value::Set(_)) => Some(true),
            Symbol::Known(Value::List(_)) => Some(false),
            Symbol::Sequence(sequence) if !sequence.origins.is_empty() => Some(false),
            _ => self.pooled_list(symbol).map(|list| list.is_set),
        }
    }

    pub(super) fn empty_like(&self, list: ListId) -> ListId {
        EMPTY[usize::from(self.is_set(&Symbol::Rows(list)) == Some(true))]
    }

    /// The items in rows, in every lane. Or else it gives what would have to be in a pool. It writes no check.
    pub(super) fn as_rows(&mut self, symbol: &Symbol) -> Result<ListId, Origins> {
        let items = match symbol {
            Symbol::Rows(list) => return Ok(*list),
            Symbol::Sequence(sequence) => sequence.items.clone(),
            Symbol::Known(value) if value.len().is_some_and(|len| len <= LONGEST_CONSTANT) => {
                let items = self.quietly(|machine| machine.collect_in_any_order(value)).ok_or_else(Origins::new)?;
                items.into_iter().map(|item| self.as_symbol(item)).collect()
            }
            _ => return Err(Origins::new()),
        };
        let key = self.new_key();
        let list = self.rows_from(key, self.is_set(symbol) == Some(true), self.origins_of(symbol));
        let outer = std::mem::replace(&mut self.mask, TRUE);
        let encoded: Vec<_> = items.iter().map(|item| self.encode(list, item)).collect();
        self.mask = outer;
        if encoded.iter().any(Result::is_err) {
            return Err(encoded.into_iter().filter_map(Result::err).flatten().collect());
        }
        let constants: Vec<f64> = encoded.iter().flatten().map_while(|item| item.constant()).collect();
        let varying = encoded.into_iter().flatten().skip(constants.len());
        self.builder.start_list_with(list, constants);
        varying.for_each(|item| self.builder.change_list(list, TRUE, ListAction::Push(item)));
        Ok(list)
    }

    /// The same, to be read. For a list in a pool it is a copy.
    pub(super) fn rows(&mut self, symbol: &Symbol) -> Step<ListId> {
        match (self.pooled_list(symbol), symbol.value().and_then(Value::len)) {
            (Some(list), _) => self.copy_out(list),
            (_, Some(len)) if len > LONGEST_CONSTANT => {
                self.decline("copying or changing so long a list in each trial", "keep only what changes in a list")
            }
            _ => self.as_rows(symbol).or_else(|origins| self.cannot_hold(&origins)),
        }
    }

    /// How many open loops have read the list, and will do so again in their next pass.
    fn loops_that_reread(&self, list: &List) -> usize {
        self.loops.iter().filter(|open| list.born < open.start && open.start < list.last_read).count()
    }

    /// `is_recoded` says that the items that it already has would need other numbers.
    fn learn(&mut self, list: ListId, is_recoded: bool, add: impl FnOnce(&mut Facts)) {
        let Some(known) = self.lists.all.get(&list) else { return };
        let (is_read_again, key, mut facts) = (self.loops_that_reread(known) > 0, known.key, known.facts.clone());
        add(&mut facts);
        if facts != known.facts && (is_read_again || is_recoded) {
            self.hints.forms.lists.insert(key, facts.clone());
            self.has_learnt = true;
        }
        self.lists.all.entry(list).and_modify(|list| list.facts = facts);
    }

    fn make_stale(&mut self, list: ListId) {
        let Some(known) = self.lists.all.get(&list) else { return };
        if self.loops_that_reread(known) > usize::from(known.is_carried) {
            self.has_learnt |= self.hints.forms.stale.insert(known.key);
        }
        self.lists.all.entry(list).and_modify(|list| list.is_stale = true);
    }

    pub(super) fn carried_copy(&mut self, source: ListId) -> Result<ListId, Origins> {
        let list = self.copy_as_alias(source)?;
        self.lists.all.entry(list).and_modify(|list| list.is_carried = true);
        Ok(list)
    }

    /// Says whether one list can hold that too.
    pub(super) fn may_hold(&mut self, list: ListId, content: &Content) -> bool {
        let Some(known) = self.lists.all.get(&list) else { return true };
        let has_grown_before = self.loops_that_reread(known) > 0 && self.hints.forms.lists.contains_key(&known.key);
        let (own, join) =
            (known.facts.content.clone(), if has_grown_before { Scalar::widened } else { Scalar::joined });
        let Some(joined) = self.joined_content((&own, content), join) else { return false };
        if joined != own {
            self.learn(list, joined.rank() != own.rank() && !own.is_nothing(), |facts| {
                facts.growths += u32::from(has_grown_before);
                facts.content = joined;
            });
        }
        true
    }

    /// Its facts, unless it is stale.
    fn note_read(&mut self, list: ListId) -> Option<Facts> {
        let now = self.now();
        let list = self.lists.all.get_mut(&list).filter(|list| !list.is_stale)?;
        list.last_read = now;
        Some(list.facts.clone())
    }

    pub(super) fn content(&mut self, list: ListId) -> Step<Content> {
        match self.note_read(list) {
            Some(facts) => Ok(facts.content),
            None => {
                self.learn_pooled(&self.origins_of_rows(list));
                self.decline(
                    "a list that may or may not be the same as one that has changed",
                    "copy it, with list(...)",
                )
            }
        }
    }

    /// What its items may be, for a use that takes only numbers and boxes.
    pub(super) fn read(&mut self, list: ListId) -> Step<Scalar> {
        match self.content(list)? {
            Content::Scalars(item) => Ok(item),
            _ => self.decline("this use of a list of objects or collections", "write a loop"),
        }
    }

    /// The rows of a list or set that is about to be changed. One in a pool must go through [`Self::changing`].
    pub(super) fn changed(&mut self, symbol: &Symbol) -> Step<ListId> {
        let origins = self.origins_of(symbol);
        if self.is_set(symbol).is_none() || self.pooled_list(symbol).is_some() {
            self.learn_pooled(&origins);
            return self.decline("changing this value", "make it inside the trial, as a list");
        }
        let list = self.rows(symbol)?;
        self.content(list)?;
        if origins != Origins::from([self.key_of_list(list)]) {
            self.learn_changed(&origins);
        }
        if !self.has_learnt && !matches!(symbol, Symbol::Rows(_)) {
            return self.decline("changing this list", "make it inside the trial");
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

    /// Fails if the source is stale, or one list cannot hold the items of both. An alias takes on the source's origins.
    fn copy(
        &mut self,
        mask: Mask,
        list: ListId,
        source: ListId,
        origin: impl Fn(&Self, Key) -> Option<Key>,
    ) -> Result<(), Origins> {
        if EMPTY.contains(&source) {
            return Ok(());
        }
        let facts = self.share_content(list, source)?;
        let origins: Vec<Key> = facts.origins.iter().filter_map(|&own| origin(self, own)).collect();
        self.learn(list, false, |facts| facts.origins.extend(&origins));
        self.builder.change_list(list, mask, ListAction::CopyFrom(source));
        Ok(())
    }

    /// Adds some of the source's items to a list that is no set.
    pub(super) fn extend_rows(&mut self, list: ListId, source: ListId, start: Number, count: Number) -> Step {
        self.content(source)?;
        self.share_content(list, source).or_else(|origins| self.cannot_hold(&origins))?;
        let action = ListAction::Extend { source, start: start.operand, count: count.operand };
        self.builder.change_list(list, self.mask, action);
        Ok(())
    }

    /// Lets a list hold the source's items as they are, and gives the source's facts.
    fn share_content(&mut self, list: ListId, source: ListId) -> Result<Facts, Origins> {
        let facts = self.note_read(source).ok_or_else(|| self.origins_of_rows(source))?;
        if !self.may_hold(list, &facts.content) {
            return Err(Origins::new());
        }
        // The same numbers must stand for the same items in both.
        let content = self.facts_of(list).content;
        if content.rank() > facts.content.rank() && !facts.content.is_nothing() {
            self.may_hold(source, &content);
        }
        Ok(facts)
    }

    fn copy_as_alias(&mut self, source: ListId) -> Result<ListId, Origins> {
        let key = self.new_key();
        let list = self.rows_from(key, self.is_set(&Symbol::Rows(source)) == Some(true), Origins::new());
        self.copy(TRUE, list, source, |_, origin| Some(origin)).map(|()| list)
    }

    /// A new list or set with the same items.
    pub(super) fn copy_of(&mut self, source: ListId, is_set: bool) -> Step<ListId> {
        let list = self.new_rows(is_set);
        self.overwrite(list, source).map(|()| list)
    }

    /// Overwrites a list or set with other items, which for a set must be distinct.
    pub(super) fn replace_items(&mut self, object: &Symbol, items: &Symbol) -> Step {
        let source = self.rows(items)?;
        self.changing(object, |this, object| this.changed(object).and_then(|list| this.overwrite(list, source)))
    }

    fn overwrite(&mut self, list: ListId, source: ListId) -> Step {
        self.content(source)?;
        self.copy(self.mask, list, source, |_, _| None).or_else(|origins| self.cannot_hold(&origins))
    }

    pub(super) fn merge_lists(&mut self, mask: Mask, yes: &Symbol, no: &Symbol) -> Result<Symbol, Origins> {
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
            true => self.copy_as_alias(source).ok(),
            false => self.note_read(source).map(|_| source),
        };
        let sources: Vec<_> = pairs.iter().map(source_of).collect();
        for (&(own, _), source) in pairs.iter().zip(sources) {
            let aged = |this: &Self, origin| Some(origin | Key::from(this.birth_of(origin) > Some(start)));
            self.lists.all.entry(own).and_modify(|list| (list.is_stale, list.is_carried) = (false, false));
            // What is learnt here counts for the loop's next pass, and for the code after the loop.
            self.note_read(own);
            if source != Some(own) && source.and_then(|source| self.copy(TRUE, own, source, aged).ok()).is_none() {
                self.make_stale(own);
            }
        }
    }
}
