//! What attributes, classes and special methods may do.
//!
//! An object may have the members of all its class's ancestors, whichever of them overrides which.

use super::Analysis;
use super::calls::Arguments;
use super::things::{Thing, Things};
use crate::model::diagnostic::Span;
use crate::model::library::Name;
use crate::model::reference::{Compound, Value};
use crate::model::syntax::tree::{Access, Class, Operator, Variable};
use std::collections::BTreeMap;

/// Under this name a class keeps what its objects' special methods may give.
const SPECIAL_RESULTS: Name = Name(u32::MAX);

/// Whether Python may call a method wherever its object is used. The others change it, and have syntax of their own.
pub fn is_implicit(name: Name) -> bool {
    let is_in_place = name >= Name::of_operator(Operator::Add)[0] && (Name::SPECIAL - name.0 as usize) % 3 == 1;
    let is_explicit = matches!(
        name,
        Name::INIT
            | Name::NEW
            | Name::CALL
            | Name::SET_ATTR
            | Name::DEL_ATTR
            | Name::SET_ITEM
            | Name::DEL_ITEM
            | Name::INIT_SUBCLASS
            | Name::SET_NAME
            | Name::ARGS
            | Name::START
            | Name::STOP
            | Name::STEP
    );
    !is_explicit && !is_in_place
}

fn one(thing: Thing) -> Things {
    Things::from([thing])
}

impl Analysis<'_> {
    pub(super) fn is_class(&self, thing: Thing) -> bool {
        self.bases.contains_key(&thing) || matches!(self.value_of(thing), Some(Value::Class(_)))
    }

    pub(super) fn is_object(&self, thing: Thing) -> bool {
        self.classes.contains_key(&thing) || matches!(self.value_of(thing), Some(Value::Object(_)))
    }

    /// The classes that an object may be of.
    pub(super) fn classes_of(&mut self, object: Thing) -> Things {
        match self.value_of(object) {
            Some(Value::Object(instance)) => {
                let class = instance.get().class.clone();
                self.things_of(&class)
            }
            _ => self.classes.get(&object).cloned().unwrap_or_default(),
        }
    }

    /// These classes, and all that they are derived from.
    pub(super) fn lineage(&mut self, classes: &Things) -> Things {
        let (mut found, mut waiting) = (classes.clone(), Vec::from_iter(classes.iter().copied()));
        while let Some(class) = waiting.pop() {
            let mut bases = self.bases.get(&class).cloned().unwrap_or_default();
            if let Some(Value::Class(class)) = self.value_of(class).cloned() {
                bases.extend(class.lineage().into_iter().flat_map(|own| self.things_of(&Value::Class(own))));
            }
            waiting.extend(bases.into_iter().filter(|&base| found.insert(base)));
        }
        found
    }

    /// Whether it is a class, or an object with a `__call__`.
    pub(super) fn is_callable_object(&mut self, thing: Thing) -> bool {
        let classes = self.classes_of(thing);
        self.is_class(thing) || !self.members(&classes, &|name| name == Name::CALL).is_empty()
    }

    /// What a thing itself may have under the names that pass a test.
    fn own_attributes(&mut self, holder: Thing, is_wanted: &dyn Fn(Name) -> bool) -> Things {
        let stored = self.fields.get(&holder).into_iter().flatten();
        let mut found: Things =
            stored.filter(|(name, _)| is_wanted(**name)).flat_map(|(_, things)| things).copied().collect();
        let existing = self.value_of(holder).map(Value::own_attributes).unwrap_or_default();
        found.extend(existing.iter().filter(|(name, _)| is_wanted(*name)).flat_map(|(_, value)| self.things_of(value)));
        self.work += 1 + found.len();
        found
    }

    fn members(&mut self, classes: &Things, is_wanted: &dyn Fn(Name) -> bool) -> Things {
        let lineage = self.lineage(classes);
        lineage.into_iter().flat_map(|class| self.own_attributes(class, is_wanted)).collect()
    }

    fn by_class(&mut self, things: &Things) -> BTreeMap<Thing, Things> {
        let mut objects = BTreeMap::<Thing, Things>::new();
        for &thing in things {
            for class in self.classes_of(thing) {
                objects.entry(class).or_default().insert(thing);
            }
        }
        objects
    }

    /// What the objects and classes among these may give for a name. `None` stands for any name.
    pub(super) fn attribute_of_objects(&mut self, things: &Things, name: Option<Name>, span: Span) -> Things {
        let is_wanted = |own: Name| name.is_none_or(|name| name == own);
        let mut found = Things::new();
        for &thing in things {
            if self.is_class(thing) {
                let members = self.members(&one(thing), &is_wanted);
                found.extend(self.bind_members(&members, &Things::new(), thing, span));
            }
            if self.is_class(thing) || self.is_object(thing) {
                found.extend(self.own_attributes(thing, &is_wanted));
                // What `setattr` or foreign code has put there.
                found.extend(self.stored.get(&thing).into_iter().flatten());
            }
        }
        for (class, objects) in self.by_class(things) {
            let members = self.members(&one(class), &is_wanted);
            if members.is_empty() && !self.members(&one(class), &|own| own == Name::GET_ATTR).is_empty() {
                found.extend(self.special_results(&objects));
            }
            found.extend(self.bind_members(&members, &objects, class, span));
            found.extend(is_wanted(Name::CLASS).then_some(class));
        }
        found
    }

    /// What members give when they are taken from these objects, or with none, from their class.
    fn bind_members(&mut self, members: &Things, objects: &Things, class: Thing, span: Span) -> Things {
        let mut found = Things::new();
        for &member in members {
            let kind = match (member, self.value_of(member)) {
                (Thing::Wrapper(kind, ..), _) | (_, Some(&Value::Compound(kind, _))) => Some(kind),
                _ => None,
            };
            found.extend(match kind {
                Some(Compound::StaticMethod) => self.contents_of(member),
                Some(Compound::ClassMethod) => {
                    let functions = self.contents_of(member);
                    self.bound(&functions, &one(class))
                }
                _ if objects.is_empty() => one(member),
                Some(Compound::Property) => {
                    let getters = self.accessors(member, 0..1);
                    self.getters.entry(span).or_default().extend(&getters);
                    self.call_on(&getters, objects.clone(), span)
                }
                // It keeps its function's result in the object.
                _ if self.is_of_library_class(member, "cached_property") => {
                    let function = self.contents_of(member);
                    let results = self.hand_over(&function, objects);
                    objects.iter().for_each(|&object| self.fill_cache(object, &results));
                    results
                }
                // It may have a `__get__`.
                _ if self.is_object(member) => &one(member) | &self.special_results(&one(member)),
                _ => self.bound(&one(member), objects),
            });
        }
        found
    }

    /// Some of the functions that get, set and delete a property. Of one that is not there yet, it gives all.
    fn accessors(&mut self, property: Thing, places: std::ops::Range<usize>) -> Things {
        match self.value_of(property).cloned() {
            Some(Value::Compound(Compound::Property, parts)) => {
                parts.get()[places].iter().flat_map(|own| self.things_of(own)).collect()
            }
            _ if matches!(property, Thing::Wrapper(Compound::Property, ..)) => self.contents_of(property),
            _ => Things::new(),
        }
    }

    /// The functions among these, with their first argument given. Anything else is left as it is.
    pub(super) fn bound(&mut self, functions: &Things, first: &Things) -> Things {
        let bind = |&thing: &Thing| {
            let Some(number) = self.enter(thing).filter(|_| !matches!(thing, Thing::Bound(..))) else { return thing };
            let (function, bound) = (&self.module.functions[number as usize], Thing::Bound(self.statement, number));
            match function.signature.positional {
                0 => self.bind_any(thing, number, first),
                _ => self.store(Thing::Slot(self.statement, number, 0), first),
            }
            self.add_sources(bound, &(first | &one(thing)));
            bound
        };
        functions.iter().map(bind).collect()
    }

    /// Takes these special methods of the objects to be called with any of the arguments.
    pub(super) fn call_specials(&mut self, things: &Things, names: &[Name], arguments: &Things, span: Span) -> Things {
        let mut results = Things::new();
        for (class, objects) in self.by_class(things) {
            let members = self.members(&one(class), &|name| names.contains(&name));
            let methods = self.bind_members(&members, &objects, class, span);
            results.extend(self.call(&methods, &Arguments::any_of(arguments.clone()), span));
        }
        results
    }

    /// The same for those that any use of an object may call.
    pub(super) fn call_implicit(&mut self, things: &Things, arguments: &Things) {
        for (class, objects) in self.by_class(things) {
            let mut members = self.members(&one(class), &|name| (name.0 as usize) < Name::SPECIAL && is_implicit(name));
            members.retain(|&member| self.function_of(member).is_some());
            let methods = self.bound(&members, &objects);
            let mut results = self.hand_over(&methods, arguments);
            results.extend(self.items(&results));
            self.store_field(class, SPECIAL_RESULTS, &results);
        }
    }

    /// What an operator or a built-in function may give for the objects among these.
    pub(super) fn special_results(&mut self, things: &Things) -> Things {
        let classes = self.by_class(things).into_keys();
        classes.flat_map(|class| self.fields.get(&class)?.get(&SPECIAL_RESULTS)).flatten().copied().collect()
    }

    fn store_field(&mut self, holder: Thing, name: Name, things: &Things) {
        self.work += things.len();
        let field = self.fields.entry(holder).or_default().entry(name).or_default();
        things.iter().for_each(|&thing| self.has_learnt |= field.insert(thing));
    }

    /// What has been stored in a thing's attributes, and its classes.
    pub(super) fn attached_to(&self, holder: Thing) -> impl Iterator<Item = &Thing> {
        let fields = self.fields.get(&holder).into_iter().flatten().filter(|(name, _)| **name != SPECIAL_RESULTS);
        fields.map(|(_, things)| things).chain(self.classes.get(&holder)).chain(self.bases.get(&holder)).flatten()
    }

    /// Sets or deletes an attribute. `None` stands for any name.
    pub(super) fn set_attribute(&mut self, things: &Things, name: Option<Name>, value: &Things, span: Span) {
        for &thing in things {
            match name.filter(|_| self.is_object(thing) || self.is_class(thing)) {
                Some(name) => {
                    self.effects.changes.insert(thing);
                    self.store_field(thing, name, value);
                }
                None => self.change(&one(thing), value),
            }
        }
        if things.contains(&Thing::Foreign(Access::Changes)) {
            self.give_away(value);
        }
        for (class, objects) in self.by_class(things) {
            let members = self.members(&one(class), &|own| name.is_none_or(|name| name == own));
            let setters = members.into_iter().flat_map(|member| self.accessors(member, 1..3)).collect();
            let setters = self.bound(&setters, &objects);
            self.hand_over(&setters, value);
        }
        self.call_specials(things, &[Name::SET_ATTR, Name::DEL_ATTR], value, span);
    }

    pub(super) fn new_class(&mut self, definition: &Class, span: Span) -> Things {
        let (class, bases) = (Thing::Made(self.statement, span), self.evaluate_all(&definition.bases));
        let known = self.bases.entry(class).or_default();
        bases.iter().for_each(|&base| self.has_learnt |= known.insert(base));
        for &(name, slot) in &definition.members {
            let member = self.load(Variable::Local(slot), span);
            self.store_field(class, name, &member);
            self.call_specials(&member, &[Name::SET_NAME], &one(class), span);
        }
        self.bind(Variable::Local(definition.own_slot), &one(class));
        let mut hooks = self.members(&bases, &|name| name == Name::INIT_SUBCLASS);
        hooks.extend(self.items(&hooks));
        self.call_on(&hooks, one(class), span);
        one(class)
    }

    /// The functions that calling a class may run, bound to its new object.
    pub(super) fn constructors(&mut self, class: Thing, span: Span) -> Things {
        let object = Thing::Made(self.statement, span);
        self.has_learnt |= self.classes.entry(object).or_default().insert(class);
        let new = self.attribute_of_objects(&one(class), Some(Name::NEW), span);
        let init = self.members(&one(class), &|name| name == Name::INIT);
        &self.bound(&new, &one(class)) | &self.bound(&init, &one(object))
    }

    pub(super) fn instantiate(&mut self, class: Thing, arguments: &Arguments<'_>, span: Span) -> Things {
        let (constructors, object) = (self.constructors(class, span), Thing::Made(self.statement, span));
        let lineage = self.lineage(&one(class));
        // A base from outside the file, or an exception, keeps the arguments.
        let mut outer: Things =
            lineage.iter().copied().filter(|&base| !self.is_class(base) || self.is_of_library(base)).collect();
        if !outer.is_empty() {
            outer.insert(Thing::Foreign(Access::Calls));
            outer.retain(|base| matches!(base, Thing::Foreign(_)));
            let kept = &self.call(&outer, arguments, span) | &arguments.all();
            self.store(object, &kept);
        }
        &self.call(&constructors, arguments, span) | &one(object)
    }
}
