//! The objects and variables that the analysis tells apart, and what each may hold.

use super::Analysis;
use crate::model::diagnostic::Span;
use crate::model::library::{Behaviour, Core, Pick, Reflect};
use crate::model::reference::{Compound, Value};
use crate::model::syntax::tree::Access;
use std::collections::BTreeSet;

/// Numbers and strings are no things, as nothing can change them. What a statement makes has that statement's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Thing {
    /// An object that is there, by its address.
    Existing(usize),
    /// An object that this place would make.
    Made(u32, Span),
    /// The same for one that is used up by reading it.
    Iterator(u32, Span),
    Function(u32, u32),
    /// A function whose first argument has been given, as a method's has.
    Bound(u32, u32),
    /// A function of the libraries that copies an object, and whether it copies all that this holds too.
    Copier(bool),
    /// A property, or a static or class method, that this place would make.
    Wrapper(Compound, u32, Span),
    Foreign(Access),
    Global(u32),
    /// A function's variable.
    Slot(u32, u32, u32),
    /// It holds the outer variables that a function's slot may stand for.
    Captured(u32, u32, u32),
    /// It holds what a function returns.
    Result(u32, u32),
    /// It holds what a generator expression's first clause goes through.
    FirstItems(u32, u32),
}

pub type Things = BTreeSet<Thing>;

impl Analysis<'_> {
    pub(super) fn things_of(&mut self, value: &Value) -> Things {
        let thing = match value {
            Value::Builtin(builtin, _)
                if matches!(
                    builtin.behaviour(),
                    Behaviour::Pick(Pick::Shuffle)
                        | Behaviour::Core(Core::Reflect(
                            Reflect::SetAttr | Reflect::DelAttr | Reflect::GetAttr | Reflect::BaseSetAttr
                        ))
                ) =>
            {
                Some(Thing::Foreign(Access::Changes))
            }
            Value::Builtin(..) => Some(Thing::Foreign(Access::Calls)),
            Value::Function(closure) if self.module.functions[closure.get().function as usize].span.is_library() => {
                // One that a library has made, as `cmp_to_key` does, may hold the model's functions.
                let held = closure.get().cells.iter().flat_map(|cell| self.things_of(cell)).collect::<Things>();
                return held.into_iter().chain([self.summary_of(closure.get().function)]).collect();
            }
            Value::Class(class) if class.get().span.is_library() => Some(Thing::Foreign(Access::Calls)),
            Value::Compound(Compound::BoundMethod, parts) if !parts.get()[1].is_of_library() => {
                let [function, object] = parts.parts().map(|part| self.things_of(&part));
                return self.bound(&function, &object);
            }
            _ if value.is_constant() => None,
            _ => value.identity().map(|address| {
                self.existing.entry(address).or_insert_with(|| value.clone());
                Thing::Existing(address)
            }),
        };
        thing.into_iter().collect()
    }

    pub(super) fn value_of(&self, thing: Thing) -> Option<&Value> {
        if let Thing::Existing(address) = thing { self.existing.get(&address) } else { None }
    }

    pub(super) fn things_of_global(&mut self, global: u32) -> Things {
        let mut things = self.things_of(&self.globals[global as usize].clone());
        things.extend(self.contents_of(Thing::Global(global)));
        things
    }

    pub(super) fn store(&mut self, holder: Thing, things: &Things) {
        self.work += things.len();
        let stored = self.stored.entry(holder).or_default();
        things.iter().for_each(|&thing| self.has_learnt |= stored.insert(thing));
    }

    pub(super) fn add_sources(&mut self, thing: Thing, sources: &Things) {
        self.work += sources.len();
        let known = self.sources.entry(thing).or_default();
        sources.iter().for_each(|&source| self.has_learnt |= known.insert(source));
    }

    /// A new object that holds these.
    pub(super) fn made(&mut self, span: Span, things: &Things) -> Things {
        self.store(Thing::Made(self.statement, span), things);
        Things::from([Thing::Made(self.statement, span)])
    }

    /// Notes that these may be changed, and given those to hold.
    pub(super) fn change(&mut self, objects: &Things, added: &Things) {
        for object in self.with_storage(objects) {
            let can_change = match object {
                Thing::Existing(_) => self.value_of(object).is_some_and(Value::can_change),
                Thing::Foreign(_) | Thing::Copier(_) | Thing::Function(..) | Thing::Bound(..) => false,
                _ => true,
            };
            if can_change {
                self.effects.changes.insert(object);
            }
            match object {
                Thing::Foreign(Access::Reads | Access::Calls) => {}
                Thing::Foreign(Access::Everything) => self.effects.binds_all = true,
                _ => self.store(object, added),
            }
        }
    }

    pub(super) fn contents_of(&mut self, thing: Thing) -> Things {
        if self.is_spent() {
            return Things::new();
        }
        let mut contents = self.stored.get(&thing).cloned().unwrap_or_default();
        contents.extend(self.attached_to(thing));
        match thing {
            Thing::Foreign(_) => drop(contents.insert(thing)),
            Thing::Existing(address) if !self.held.contains_key(&address) => {
                let mut held = Things::new();
                self.existing[&address].clone().each_part(&mut |part| held.extend(self.things_of(part)));
                if self.is_of_library(thing) {
                    let is_storage = |part: &&Thing| {
                        matches!(self.value_of(**part), Some(Value::List(_) | Value::Dict(_) | Value::Set(_)))
                    };
                    let storage: Things = held.iter().filter(is_storage).copied().collect();
                    self.storage.extend(storage);
                }
                contents.extend(&held);
                self.held.insert(address, held);
            }
            Thing::Existing(address) => contents.extend(&self.held[&address]),
            _ => {}
        }
        self.work += 1 + contents.len();
        contents
    }

    /// What indexing or going through these may give.
    pub(super) fn items(&mut self, things: &Things) -> Things {
        let mut items = Things::new();
        for &thing in things {
            if self.is_object(thing) {
                // An object gives its items through its special methods.
                items.extend(self.special_results(&Things::from([thing])));
                items.extend(self.stored.get(&thing).into_iter().flatten());
                if !self.is_of_library(thing) {
                    continue;
                }
                for part in self.contents_of(thing) {
                    items.extend(if self.storage.contains(&part) { self.contents_of(part) } else { Things::new() });
                }
            }
            let is_lazy = matches!(self.value_of(thing), Some(Value::Iterator(_) | Value::View(..)));
            let contents = if is_lazy { self.reachable(&Things::from([thing])) } else { self.contents_of(thing) };
            let sources = self.sources.get(&thing).cloned().unwrap_or_default();
            let mut functions: Vec<u32> = sources.iter().filter_map(|&source| self.function_of(source)).collect();
            functions.extend(contents.iter().filter(|_| is_lazy).filter_map(|&part| self.function_of(part)));
            functions.extend(self.value_of(thing).map(Value::generators).unwrap_or_default());
            for function in functions {
                items.extend(self.contents_of(Thing::Result(self.statement, function)));
            }
            items.extend(contents);
        }
        items
    }

    /// Their items, the items of those, and so on.
    pub(super) fn inside(&mut self, things: &Things) -> Things {
        let mut found = Things::new();
        let mut new = self.items(things);
        while !new.is_empty() {
            found.extend(&new);
            new = &self.items(&new) - &found;
        }
        found
    }

    /// These, and all that they hold or depend on.
    pub(super) fn reachable(&mut self, things: &Things) -> Things {
        let (mut found, mut waiting): (Things, Vec<Thing>) = (things.clone(), things.iter().copied().collect());
        while let Some(thing) = waiting.pop() {
            let mut next = self.contents_of(thing);
            next.extend(self.sources.get(&thing).into_iter().flatten());
            waiting.extend(next.into_iter().filter(|&next| found.insert(next)));
        }
        found
    }

    /// Takes every function and special method that the statement can reach to be called, and every iterator to be used up.
    pub(super) fn use_touched(&mut self) {
        let touched = self.touched.clone();
        let reached = self.reachable(&touched);
        self.call_implicit(&reached, &touched);
        for thing in reached {
            if let Some(function) = self.function_of(thing) {
                // A method runs only where it is named, or is a special one.
                if !self.module.functions[function as usize].is_method {
                    self.enter(thing);
                }
                continue;
            }
            let (one, value) = (Things::from([thing]), self.value_of(thing).cloned());
            match (thing, &value) {
                _ if self.is_of_library_class(thing, "_Cached") => self.effects.fills_a_cache = true,
                _ if self.changes_when_read(thing) => self.change(&one, &Things::new()),
                (_, Some(Value::Compound(Compound::BoundMethod, _)))
                    if self.contents_of(thing).contains(&Thing::Foreign(Access::Changes)) =>
                {
                    let object = self.contents_of(thing);
                    self.change(&object, &touched);
                }
                (Thing::Iterator(..), _) => drop(self.effects.changes.insert(thing)),
                (_, Some(iterator @ Value::Iterator(_))) => {
                    self.effects.changes.insert(thing);
                    self.resume(iterator, &one);
                }
                (_, Some(Value::Method(method, _))) if method.changes_its_object() => {
                    let object = self.contents_of(thing);
                    self.change(&object, &touched);
                }
                _ => {}
            }
        }
    }

    /// Goes on with an iterator that is there, which may call functions on its items.
    fn resume(&mut self, iterator: &Value, thing: &Things) {
        let parts = self.inside(thing);
        for function in iterator.generators() {
            self.has_learnt |= self.effects.called.insert(function);
            self.store(Thing::FirstItems(self.statement, function), &parts);
            for slot in 0..self.module.functions[function as usize].slots as u32 {
                self.store(Thing::Slot(self.statement, function, slot), &parts);
            }
        }
        self.hand_over(&parts, &parts);
    }
}
