//! What the libraries that are written in Python may do. Their code is not followed: all its callers would share its
//! variables, so that a change to one array would count for all.

use super::Analysis;
use super::things::{Thing, Things};
use crate::model::library::{Method, Name};
use crate::model::reference::Value;
use crate::model::syntax::tree::Access;

/// The functions and methods that change an argument or their object, besides those named as a list's, set's or dict's.
const CHANGING: &str = "appendleft at copyto delitem extendleft fill fill_diagonal heapify heappop heappush heappushpop \
    heapreplace iadd imul insort insort_left insort_right isub itemset move_to_end popleft put putmask resize rotate setitem \
    shuffle subtract";
/// The packages whose functions never give an argument back, though an array may share its numbers with one.
const COPYING: [&str; 4] = ["copy", "numpy", "scipy", "statistics"];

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

    /// Whether it is a class that is or has a base from the libraries, or an object of one.
    pub(super) fn is_of_library(&self, thing: Thing) -> bool {
        self.value_of(thing).is_some_and(Value::is_of_library)
    }

    /// Whether using it, even only to read, may change it.
    pub(super) fn changes_when_read(&self, thing: Thing) -> bool {
        self.value_of(thing).is_some_and(|value| {
            let Value::Object(instance) = value else { return false };
            let is_filling = instance.get().class.class_name() == "defaultdict";
            value.is_of_library() && (is_filling || value.special(Name::NEXT).is_some())
        })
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
