//! What the libraries that are written in Python may do. Their code is not followed: all its callers would share its
//! variables, so that a change to one array would count for all.

use super::Analysis;
use super::things::{Thing, Things};
use crate::model::diagnostic::Span;
use crate::model::library::{Method, Name};
use crate::model::reference::Value;
use crate::model::syntax::tree::Access;

/// The functions and methods that change an argument or their object, besides those named as a list's, set's or dict's.
const CHANGING: &str = "appendleft at copyto delitem extendleft fill fill_diagonal heapify heappop heappush heappushpop \
    heapreplace iadd imul insort insort_left insort_right isub itemset methodcaller move_to_end popleft put putmask resize \
    rotate setitem shuffle subtract";
/// The packages whose functions never give an argument back, though an array may share its numbers with one.
const COPYING: [&str; 4] = ["dataclasses", "numpy", "scipy", "statistics"];

/// Whether a method with this name may change an object of the libraries.
pub fn is_changing(name: &str) -> bool {
    Method::named(name).is_some_and(Method::changes_its_object) || CHANGING.split_whitespace().any(|own| own == name)
}

impl Analysis<'_> {
    /// What stands for a function of the libraries.
    pub(super) fn summary_of(&self, function: u32) -> Thing {
        let definition = &self.module.functions[function as usize];
        let defined = self.module.statements[self.module.statement_of(function)].now.binds.keys().next();
        let package = defined.and_then(|&global| self.module.globals[global as usize].name.split('.').next());
        match (package, &*definition.name) {
            (Some("copy"), "deepcopy") => return Thing::Copier(true),
            (Some("copy"), "copy") | (Some("dataclasses"), "replace") => return Thing::Copier(false),
            _ => {}
        }
        let is_copying = package.is_some_and(|package| COPYING.contains(&package));
        Thing::Foreign(match &*definition.name {
            // As a function, `np.append` or `np.sort` makes a new array.
            name if is_changing(name) && !(is_copying && (Method::named(name).is_some() || name == "subtract")) => {
                Access::Changes
            }
            _ if is_copying => Access::Reads,
            _ => Access::Calls,
        })
    }

    /// A copy of an object has its methods. One that is not deep shares its attributes.
    pub(super) fn copy(&mut self, is_deep: bool, arguments: &Things, span: Span) -> Things {
        let (container, object) =
            (Thing::Made(self.statement, span), Thing::Made(self.statement, Span { end: span.start, ..span }));
        let originals = if is_deep { self.reachable(arguments) } else { arguments.clone() };
        let classes: Things = originals.iter().flat_map(|&own| self.classes_of(own)).collect();
        let mut copies = Things::from([container]);
        for class in classes {
            self.has_learnt |= self.classes.entry(object).or_default().insert(class);
            copies.insert(object);
        }
        let mut held = originals.clone();
        if is_deep {
            held.retain(|&own| matches!(own, Thing::Foreign(_)) || self.function_of(own).is_some());
            held.extend(&copies);
        } else {
            held = originals.iter().flat_map(|&own| self.contents_of(own)).collect();
            // `replace` is given new values too.
            held.extend(arguments.iter().filter(|_| arguments.len() > 1));
        }
        copies.iter().for_each(|&copy| self.store(copy, &held));
        copies
    }

    /// Whether it is a class that is or has a base from the libraries, or an object of one.
    pub(super) fn is_of_library(&self, thing: Thing) -> bool {
        self.value_of(thing).is_some_and(Value::is_of_library)
    }

    pub(super) fn is_of_library_class(&self, thing: Thing, name: &str) -> bool {
        self.is_of_library(thing)
            && matches!(self.value_of(thing), Some(Value::Object(own)) if own.get().class.class_name() == name)
    }

    pub(super) fn is_array(&self, thing: Thing) -> bool {
        self.value_of(thing).is_some_and(Value::is_array)
    }

    /// Whether using it, even only to read, may change it.
    pub(super) fn changes_when_read(&self, thing: Thing) -> bool {
        self.value_of(thing).is_some_and(|value| {
            let is_filling =
                value.own_attributes().iter().any(|(name, _)| self.module.names.text(*name) == Some("default_factory"));
            value.is_object() && value.is_of_library() && (is_filling || value.special(Name::NEXT).is_some())
        })
    }

    /// Notes that a cache keeps these results. That is no change of it, unless they are changed in turn.
    pub(super) fn fill_cache(&mut self, cache: Thing, results: &Things) {
        self.effects.fills_a_cache = true;
        self.store(cache, results);
    }

    /// These, and the lists and dicts in which the libraries' objects among them keep their items.
    pub(super) fn with_storage(&mut self, things: &Things) -> Things {
        let mut found = things.clone();
        for &thing in things {
            if self.is_of_library(thing) || matches!(thing, Thing::Made(..)) && !self.storage.is_empty() {
                let contents = self.contents_of(thing);
                found.extend(contents.intersection(&self.storage));
            }
        }
        found
    }
}
