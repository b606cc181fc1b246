//! What earlier attempts have learnt, and how a value that cannot be used teaches the next attempt.

use super::lists::{EARLIER, Facts};
use super::pools::Pools;
use super::symbol::{Origins, Symbol};
use super::{Compiler, Key};
use crate::model::diagnostic::Span;
use crate::model::library::Name;
use crate::model::reference::Value;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Lists, dicts and objects go by their **origin**: the place that makes them, or the address of a module-level one.
#[derive(Default)]
pub struct Hints {
    pub forms: Forms,
    /// Whether the storage of something has changed in this attempt, which outdates the forms.
    pub forms_are_outdated: bool,
    /// The loops that are too long to unroll, by their place.
    pub rolled: FxHashSet<Key>,
    /// The loops whose lanes may finish at different passes.
    pub uneven: FxHashSet<Key>,
    /// The functions that end by calling themselves.
    pub repeating: FxHashSet<u32>,
    /// The places that make strings with too many values to be labels.
    pub long_texts: FxHashSet<Span>,
    /// Whether those are listed, because the model could not be compiled otherwise.
    pub lists_texts: bool,
    /// How often a loop has been compiled again because a variable gained boxed tuples.
    pub tuple_growths: u32,
    /// What is changed in place. A list whose length differs between trials counts too.
    pub changed: FxHashSet<Key>,
    pub pooled: FxHashSet<Key>,
    /// The objects that need their row before they are built.
    pub pooled_from_start: FxHashSet<Key>,
    /// The dicts whose keys vary.
    pub keyed: FxHashSet<Key>,
    /// Whether any of those is a module-level value.
    pub changes_the_module: bool,
    /// For each box, the constants that it stands for and that can change.
    pub boxed: FxHashMap<u32, Origins>,
}

/// What variables, lists and pools may hold.
#[derive(Default)]
pub struct Forms {
    /// For each loop, the variables that it assigns, each with a symbol that covers all its values.
    pub carried: FxHashMap<Key, IndexMap<Key, Symbol, FxBuildHasher>>,
    pub lists: FxHashMap<Key, Facts>,
    /// The lists that turn stale in a loop that reads them.
    pub stale: FxHashSet<Key>,
    /// The fields of each object that has them as variables.
    pub fields: FxHashMap<Key, IndexSet<Name>>,
    pub pools: Pools,
}

impl Hints {
    pub fn has_storage_for(&self, origin: Key) -> bool {
        [&self.changed, &self.pooled, &self.keyed].iter().any(|origins| origins.contains(&origin))
    }
}

impl Compiler<'_, '_> {
    /// Where a list, a dict or an object may have been made. One in a pool has none.
    pub(super) fn origins_of(&self, symbol: &Symbol) -> Origins {
        match symbol {
            Symbol::Known(value @ (Value::List(_) | Value::Set(_) | Value::Dict(_) | Value::Object(_))) => {
                Origins::from([self.origin_of(value)])
            }
            Symbol::Scalar(scalar) => {
                scalar.boxes.iter().filter_map(|index| self.hints.boxed.get(index)).flatten().copied().collect()
            }
            Symbol::Sequence(sequence) => sequence.origins.clone(),
            Symbol::Record(record) => record.origins.clone(),
            Symbol::Rows(list) => self.origins_of_rows(*list),
            Symbol::Object(origin) => Origins::from([*origin]),
            Symbol::Partial(_, _, value) => self.origins_of(value),
            Symbol::Unusable(origins) => origins.clone(),
            _ => Origins::new(),
        }
    }

    /// Each of these says whether it is news.
    pub(super) fn learn_changed(&mut self, origins: &Origins) -> bool {
        self.learn_storage(origins, |this, origin| this.hints.changed.insert(origin))
    }

    pub(super) fn learn_keyed(&mut self, origins: &Origins) -> bool {
        self.learn_storage(origins, |this, origin| this.hints.keyed.insert(origin))
    }

    pub(super) fn learn_pooled(&mut self, origins: &Origins) -> bool {
        self.learn_storage(origins, |this, origin| match this.hints.pooled.insert(origin) {
            false if !this.hints.forms_are_outdated => this.hints.pooled_from_start.insert(origin),
            is_news => is_news,
        })
    }

    fn learn_storage(&mut self, origins: &Origins, note: impl Fn(&mut Self, Key) -> bool) -> bool {
        let mut is_news = false;
        for origin in origins.iter().map(|origin| origin & !EARLIER) {
            is_news |= note(self, origin);
            self.hints.changes_the_module |= self.birth_of(origin).is_none();
        }
        self.hints.forms_are_outdated |= is_news;
        self.has_learnt |= is_news;
        is_news
    }
}
