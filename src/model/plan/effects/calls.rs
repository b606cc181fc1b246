//! What calls may do: of the file's functions, of the libraries', of methods and of foreign code.

use super::Analysis;
use super::libraries::is_changing;
use super::things::{Thing, Things};
use crate::model::diagnostic::Span;
use crate::model::library::{Behaviour, Builtin, Core, Method, Name, Pick, Reflect, Type};
use crate::model::reference::{Compound, Value};
use crate::model::syntax::tree::{Access, Attribute, Call, ExpressionKind as E, Function};

#[derive(Default)]
pub struct Arguments<'c> {
    pub positional: Vec<Things>,
    pub named: Vec<(&'c str, Things)>,
    /// Whether a star hides which parameter each is for.
    pub are_spread: bool,
}

impl Arguments<'_> {
    /// Any number of arguments, each of which may be any of these.
    pub fn any_of(things: Things) -> Self {
        Self { positional: vec![things], named: Vec::new(), are_spread: true }
    }

    pub fn all(&self) -> Things {
        self.positional.iter().chain(self.named.iter().map(|(_, things)| things)).flatten().copied().collect()
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn evaluate_call(&mut self, call: &Call, span: Span) -> Things {
        let mut arguments = Arguments {
            positional: call.positional.iter().map(|value| self.evaluate(value)).collect(),
            named: call.named.iter().map(|(name, value)| (name.as_str(), self.evaluate(value))).collect(),
            are_spread: call.is_spread(),
        };
        for (name, things) in &mut arguments.named {
            match *name {
                Call::ANY_NAMES => *things = self.items(things),
                // NumPy's functions write their result there.
                "out" if things.iter().any(|&thing| self.is_of_library(thing)) => self.change(things, &Things::new()),
                _ => {}
            }
        }
        let mut result = match call.callee.builtin().map(|own| (own, own.behaviour())) {
            Some((_, Behaviour::Core(Core::Reflect(function)))) => self.reflect(function, call, &arguments, span),
            Some((own, _)) => self.builtin(own, &arguments, span),
            None => Things::new(),
        };
        let callee = match &call.callee.kind {
            E::Builtin(..) => Things::new(),
            // `list.append(items, 1)`
            E::Attribute(attribute) if matches!(attribute.object.kind, E::Builtin(..)) => {
                self.bare_attribute(attribute, call.callee.span)
            }
            E::Attribute(attribute) => {
                let mut object = self.evaluate(&attribute.object);
                object.retain(|&own| !(attribute.name == "copy" && self.is_array(own)));
                let plain: Things =
                    object.iter().copied().filter(|&own| !self.is_object(own) && !self.is_class(own)).collect();
                result.extend(attribute.method.into_iter().flat_map(|own| self.method(&plain, own, &arguments, span)));
                result.extend(self.library_method(&object, &attribute.name, &arguments, span));
                self.attribute(&object, attribute, call.callee.span)
            }
            _ => self.evaluate(&call.callee),
        };
        // A decorator most often gives something that calls the function.
        result.extend(
            arguments
                .positional
                .iter()
                .filter(|_| call.is_decorator && !matches!(call.callee.kind, E::Builtin(..)))
                .flatten(),
        );
        &result | &self.call(&callee, &arguments, span)
    }

    /// A method of a container such as a deque may keep its arguments, and give out what it holds.
    fn library_method(&mut self, object: &Things, name: &str, arguments: &Arguments<'_>, span: Span) -> Things {
        let may_be_made = object.contains(&Thing::Foreign(Access::Calls)) || !self.storage.is_empty();
        let is_container = |&own: &Thing| {
            self.is_of_library(own) || may_be_made && matches!(own, Thing::Made(..)) && !self.is_object(own)
        };
        let containers: Things = object.iter().copied().filter(is_container).collect();
        if containers.is_empty() {
            return containers;
        }
        let kept = &arguments.all() | &self.items(&arguments.all());
        if is_changing(name) {
            self.change(&containers, &kept);
        }
        let held = self.items(&containers);
        &held | &self.made(span, &held)
    }

    fn reflect(&mut self, function: Reflect, call: &Call, arguments: &Arguments<'_>, span: Span) -> Things {
        let (all, first) = (arguments.all(), arguments.positional.first().cloned().unwrap_or_default());
        let name = match call.positional.get(1).map(|name| &name.kind) {
            Some(&E::Text(text)) => self.module.names.find(&self.module.texts[text as usize]),
            _ => None,
        };
        let value = if arguments.are_spread { all } else { arguments.positional.get(2).cloned().unwrap_or_default() };
        match function {
            Reflect::SetAttr | Reflect::DelAttr | Reflect::BaseSetAttr => {
                self.set_attribute(&first, name, &value, span)
            }
            Reflect::HasAttr => drop(self.attribute_of_objects(&first, name, span)),
            Reflect::GetAttr | Reflect::Attributes => {
                let plain: Things = first
                    .iter()
                    .copied()
                    .filter(|&own| !self.is_object(own) && !self.is_class(own) || self.is_of_library(own))
                    .collect();
                // It may be a method that changes a list, or anything of a foreign object.
                let other = if plain.is_empty() { plain } else { self.give_away(&plain) };
                return &(&other | &value) | &self.attribute_of_objects(&first, name, span);
            }
            _ => {}
        }
        Things::new()
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &Arguments<'_>, span: Span) -> Things {
        let (all, first) = (arguments.all(), arguments.positional.first().cloned().unwrap_or_default());
        let is_higher_order = matches!(builtin.behaviour(), Behaviour::Core(Core::Map | Core::Filter));
        let key = arguments.named.iter().find(|(name, _)| *name == "key").map(|(_, key)| key);
        if let Some(function) = key.or(is_higher_order.then_some(&first)) {
            let items = self.items(&all);
            let positional = vec![
                &items | &if key.is_some() && arguments.positional.len() > 1 { all.clone() } else { Things::new() },
            ];
            let results = self.call(function, &Arguments { positional, are_spread: true, ..Default::default() }, span);
            self.store(Thing::Iterator(self.statement, span), &results);
        }
        match builtin.behaviour() {
            Behaviour::Pick(Pick::Shuffle) => {
                let mut changed = all.clone();
                changed.retain(|&thing| match (thing, self.value_of(thing).cloned()) {
                    (Thing::Existing(address), Some(list @ Value::List(_))) if self.spares_shuffles => {
                        self.effects.shuffled.insert(address, list);
                        false
                    }
                    _ => true,
                });
                self.change(&changed, &Things::new());
                let items = self.items(&all);
                self.call_specials(&all, &[Name::SET_ITEM], &items, span);
                Things::new()
            }
            Behaviour::Pick(Pick::Choice) => self.items(&all),
            // With a size, it gives an array of them.
            Behaviour::Pick(Pick::NumpyChoice) => {
                let items = self.items(&all);
                &items | &self.made(span, &items)
            }
            Behaviour::Core(Core::Next) if !arguments.are_spread => {
                &self.items(&first) | &arguments.positional.get(1).cloned().unwrap_or_default()
            }
            Behaviour::Core(Core::Max | Core::Min | Core::Next) => {
                let may_be_given = arguments.positional.len() + arguments.named.len() > 1 || arguments.are_spread;
                &self.items(&all) | &if may_be_given { all } else { Things::new() }
            }
            Behaviour::Core(Core::Enumerate | Core::Filter | Core::Iter | Core::Map | Core::Reversed | Core::Zip) => {
                let (iterator, mut items) = (Thing::Iterator(self.statement, span), self.items(&all));
                // Some give tuples of the items.
                items.extend(self.made(span, &items.clone()));
                self.store(iterator, &items);
                self.add_sources(iterator, &all);
                Things::from([iterator])
            }
            Behaviour::Core(Core::List | Core::Set | Core::Sorted | Core::Tuple)
            | Behaviour::Pick(Pick::Choices | Pick::Sample | Pick::Dice) => {
                let items = self.items(&all);
                self.made(span, &items)
            }
            Behaviour::Core(Core::Dict | Core::Sum) => {
                let named = arguments.named.iter().flat_map(|(_, things)| things).copied().collect();
                let items = &self.inside(&all) | &named;
                self.made(span, &items)
            }
            Behaviour::Core(Core::Print) => {
                self.effects.prints = true;
                Things::new()
            }
            Behaviour::Core(Core::Type(Type::Class)) => {
                let classes: Things = all.iter().flat_map(|&own| self.classes_of(own)).collect();
                &classes | &Things::from([Thing::Foreign(Access::Calls)])
            }
            Behaviour::Core(Core::Type(Type::Super)) => arguments.positional.last().cloned().unwrap_or_default(),
            Behaviour::Core(Core::Type(own @ (Type::Property | Type::StaticMethod | Type::ClassMethod))) => {
                let kind = match own {
                    Type::Property => Compound::Property,
                    Type::StaticMethod => Compound::StaticMethod,
                    _ => Compound::ClassMethod,
                };
                self.wrapper(kind, &all, span)
            }
            Behaviour::Core(Core::Type(_)) => self.made(span, &all),
            _ => self.special_results(&all),
        }
    }

    fn method(&mut self, object: &Things, method: Method, arguments: &Arguments<'_>, span: Span) -> Things {
        let (all, items) = (arguments.all(), self.items(object));
        if method.changes_its_object() {
            let added = match method {
                Method::Extend => self.items(&all),
                Method::Update | Method::SymmetricDifferenceUpdate => &self.inside(&all) | &all,
                Method::Sort => self.call_on(&all, items.clone(), span),
                _ => all.clone(),
            };
            self.change(object, &added);
        }
        match method {
            Method::Get | Method::Pop | Method::SetDefault => &items | &all,
            Method::Keys | Method::Values | Method::Items | Method::PopItem => {
                let view = self.made(span, &items);
                self.add_sources(Thing::Made(self.statement, span), object);
                self.made(span, &view)
            }
            _ => {
                let items = &(&items | &self.items(&all)) | &all;
                self.made(span, &items)
            }
        }
    }

    fn wrapper(&mut self, kind: Compound, functions: &Things, span: Span) -> Things {
        self.store(Thing::Wrapper(kind, self.statement, span), functions);
        Things::from([Thing::Wrapper(kind, self.statement, span)])
    }

    /// An attribute that is not called at once. It may be a method that is kept for later, as in `push = items.append`.
    pub(super) fn bare_attribute(&mut self, attribute: &Attribute, span: Span) -> Things {
        let object = self.evaluate(&attribute.object);
        let mut things = self.attribute(&object, attribute, span);
        let is_library_method = |own: Thing| {
            self.is_of_library(own) && self.value_of(own).is_some_and(|value| value.special(attribute.key).is_some())
        };
        let is_method = attribute.method.is_some() || !attribute.of_generators.is_empty();
        let plain: Things = object
            .iter()
            .copied()
            .filter(|&own| is_method && !self.is_object(own) && !self.is_class(own) || is_library_method(own))
            .collect();
        if !plain.is_empty() {
            // A property of an array, such as `T`, may share its numbers.
            let held = &plain | &self.with_storage(&plain);
            things.extend(self.made(span, &held));
        }
        if is_changing(&attribute.name) && (!plain.is_empty() || object.is_empty()) {
            self.change(&plain, &Things::from([Thing::Foreign(Access::Changes)]));
            things.insert(Thing::Foreign(Access::Changes));
        }
        things
    }

    /// What a dot may give, leaving aside the methods of built-in types.
    pub(super) fn attribute(&mut self, object: &Things, attribute: &Attribute, span: Span) -> Things {
        let mut things = self.attribute_of_objects(object, Some(attribute.key), span);
        let plain: Things = object.iter().copied().filter(|&own| !self.is_object(own) && !self.is_class(own)).collect();
        for &thing in &plain {
            match (thing, self.value_of(thing)) {
                // A property's `setter` makes a property.
                (Thing::Foreign(_) | Thing::Wrapper(..), _) | (_, Some(Value::Compound(Compound::Property, _))) => {
                    things.insert(thing);
                }
                _ if attribute.method.is_some() => {}
                // An exception holds its arguments as their tuple does.
                (Thing::Made(..), _) if attribute.key == Name::ARGS => {
                    things.extend(self.items(&Things::from([thing])).into_iter().chain([thing]));
                }
                // Of the other values that are there, only functions can have been given attributes.
                (Thing::Existing(_), _) if self.function_of(thing).is_none() => {}
                (Thing::Existing(_), _) => things.extend(self.stored.get(&thing).into_iter().flatten()),
                _ => things.extend(self.items(&Things::from([thing]))),
            }
        }
        match &*attribute.name {
            "__globals__" => drop(things.insert(Thing::Foreign(Access::Everything))),
            "__name__" | "__doc__" | "__class__" => {}
            // In an enumeration that has not been made, a member stands for its value.
            "value" | "_value_" if self.bases.values().flatten().any(|base| matches!(base, Thing::Foreign(_))) => {
                things.extend(object)
            }
            "__dict__" => {
                self.change(object, &Things::new());
                things.extend(object.iter().copied().chain(self.attribute_of_objects(object, None, span)));
            }
            // As `super().__setattr__` does.
            "__setattr__" | "__delattr__" if plain.is_empty() => {
                self.change(object, &Things::from([Thing::Foreign(Access::Calls)]))
            }
            name if !plain.is_empty() && (name.starts_with("__") && name.ends_with("__") || name == "send") => {
                self.change(&plain, &Things::new());
                things.extend(plain.into_iter().chain([Thing::Foreign(Access::Changes)]));
            }
            _ => {}
        }
        things
    }

    pub(super) fn call_on(&mut self, callee: &Things, argument: Things, span: Span) -> Things {
        self.call(callee, &Arguments { positional: vec![argument], ..Default::default() }, span)
    }

    pub(super) fn call(&mut self, callee: &Things, arguments: &Arguments<'_>, span: Span) -> Things {
        let mut result = Things::new();
        for &thing in callee {
            self.has_learnt |= self.touched.insert(thing);
            result.extend(match (thing, self.function_of(thing)) {
                _ if self.is_spent() => break,
                (_, Some(_)) => match self.enter(thing) {
                    Some(function) => self.call_function(thing, function, arguments, span),
                    None => self.made(span, &Things::new()),
                },
                // What `globals()` gives reaches as far as the call does.
                (Thing::Foreign(Access::Everything), _) => {
                    self.effects.binds_all = true;
                    Things::from([thing])
                }
                (Thing::Copier(is_deep), _) => self.copy(is_deep, &arguments.all(), span),
                (Thing::Foreign(Access::Changes), _) => self.give_away(&arguments.all()),
                (Thing::Foreign(access), _) => self.call_reading(access, &arguments.all(), span),

                (Thing::Made(..) | Thing::Wrapper(..), _) => self.call_object(thing, arguments, span),
                _ if matches!(self.value_of(thing), Some(Value::Object(_) | Value::Class(_) | Value::Compound(..))) => {
                    self.call_object(thing, arguments, span)
                }
                _ if matches!(self.value_of(thing), Some(Value::Method(..))) => {
                    &self.inside(&Things::from([thing])) | &arguments.all()
                }
                _ => Things::new(),
            });
        }
        result
    }

    fn call_function(&mut self, thing: Thing, number: u32, arguments: &Arguments<'_>, span: Span) -> Things {
        let (Function { signature, inputs, .. }, statement) = (self.definition(number), self.statement);
        let first = usize::from(matches!(thing, Thing::Bound(..)));
        let mut others = Things::new();
        for (place, things) in (first..).zip(&arguments.positional) {
            if place < signature.positional && !arguments.are_spread {
                self.store(Thing::Slot(statement, number, place as u32), things);
            } else {
                others.extend(things);
            }
        }
        for (name, things) in &arguments.named {
            match signature.names().position(|own| own == *name) {
                Some(place) => self.store(Thing::Slot(statement, number, place as u32), things),
                None => others.extend(things),
            }
        }
        if arguments.are_spread {
            self.bind_any(thing, number, &others);
        } else if *inputs > signature.parameters.len() {
            let rest = self.made(span, &others);
            (signature.parameters.len()..*inputs)
                .for_each(|slot| self.store(Thing::Slot(statement, number, slot as u32), &rest));
        }
        self.contents_of(Thing::Result(statement, number))
    }

    /// Calls a class, an object, or something that has been made of a function.
    fn call_object(&mut self, object: Thing, arguments: &Arguments<'_>, span: Span) -> Things {
        let (one, all) = (Things::from([object]), arguments.all());
        if self.is_calling_object {
            return self.pass_on(object, [all, Things::new()]);
        }
        let is_property = matches!(
            (object, self.value_of(object)),
            (Thing::Wrapper(Compound::Property, ..), _) | (_, Some(Value::Compound(Compound::Property, _)))
        );
        self.is_calling_object = true;
        let mut result = Things::new();
        if self.is_class(object) {
            result = self.instantiate(object, arguments, span);
        } else if is_property {
            let functions = &self.contents_of(object) | &all;
            result = self.wrapper(Compound::Property, &functions, span);
        } else if self.is_object(object) {
            let methods = self.attribute_of_objects(&one, Some(Name::CALL), span);
            result = self.call(&methods, arguments, span);
        }
        if !self.is_class(object) && !is_property && (!self.is_object(object) || self.is_of_library(object)) {
            let members = self.contents_of(object);
            result.extend(self.made(span, &(&members | &all)));
            self.add_sources(Thing::Made(self.statement, span), &one);
            let wrapped = &members | &self.sources.get(&object).cloned().unwrap_or_default();
            let given = &(&all | &members) | &self.inside(&(&all | &members));
            result.extend(self.hand_over(&wrapped, &given));
            if self.is_of_library_class(object, "_Cached") {
                self.fill_cache(object, &result);
            }
        }
        self.is_calling_object = false;
        result
    }

    /// Adds to the arguments and results of a call that is gone through later. Gives its results so far.
    fn pass_on(&mut self, object: Thing, more: [Things; 2]) -> Things {
        let known = self.passed_on.entry(object).or_insert_with(|| {
            self.has_learnt = true;
            Default::default()
        });
        for (known, more) in known.iter_mut().zip(more) {
            self.work += more.len();
            more.into_iter().for_each(|thing| self.has_learnt |= known.insert(thing));
        }
        known[1].clone()
    }

    pub(super) fn call_passed_on(&mut self) {
        for (object, [arguments, _]) in self.passed_on.clone() {
            let results = self.call_object(object, &Arguments::any_of(arguments), Span::default());
            self.pass_on(object, [Things::new(), results]);
        }
    }

    /// A foreign call that only reads. What it gives may hold its arguments' items, or go through them later.
    fn call_reading(&mut self, access: Access, arguments: &Things, span: Span) -> Things {
        let mut given = &self.inside(arguments) | arguments;
        if access != Access::Calls {
            given.retain(|thing| !matches!(thing, Thing::Foreign(_)));
        }
        let mut items = self.hand_over(&given, &given);
        let (own, inside) = (Thing::Made(self.statement, span), self.inside(arguments));
        self.add_sources(own, &given);
        // Only the containers, iterators and wrappers of these modules give their very arguments back.
        if access == Access::Calls {
            items.extend(inside.iter().chain(arguments).chain(&[Thing::Foreign(access)]));
        }
        items.extend([own, Thing::Foreign(Access::Reads)]);
        self.store(own, &(&items | &inside));
        items
    }

    /// A foreign call that may do anything with its arguments, now or later.
    pub(super) fn give_away(&mut self, arguments: &Things) -> Things {
        let foreign = Things::from([Thing::Foreign(Access::Changes)]);
        if arguments.is_subset(&self.given_away) {
            return foreign;
        }
        let mut given = self.reachable(arguments);
        self.given_away.extend(&given);
        let objects = given.iter().copied().filter(|&thing| self.function_of(thing).is_none()).collect();
        self.change(&objects, &foreign);
        given.extend(&foreign);
        for (thing, function) in given.iter().filter_map(|&thing| Some((thing, self.enter(thing)?))).collect::<Vec<_>>()
        {
            self.bind_any(thing, function, &given);
            let results = self.contents_of(Thing::Result(self.statement, function));
            let results = self.reachable(&results);
            self.change(&results, &foreign);
        }
        self.store(Thing::Foreign(Access::Changes), &given);
        foreign
    }

    /// Takes the functions among these things to be called with any of those. Gives their results.
    pub(super) fn hand_over(&mut self, functions: &Things, arguments: &Things) -> Things {
        let mut results = Things::new();
        for &thing in functions {
            self.effects.binds_all |= thing == Thing::Foreign(Access::Everything);
            if thing == Thing::Foreign(Access::Changes) {
                results.extend(self.give_away(arguments));
            } else if let Some(function) = self.enter(thing) {
                self.bind_any(thing, function, arguments);
                results.extend(self.contents_of(Thing::Result(self.statement, function)));
            } else if let Thing::Copier(is_deep) = thing {
                results.extend(self.copy(is_deep, arguments, Span::default()));
            } else if self.is_callable_object(thing) {
                results.extend(self.pass_on(thing, [arguments.clone(), Things::new()]));
            }
        }
        results
    }

    /// Gives any of these to each parameter that `thing`, which is the function, has no argument for yet.
    pub(super) fn bind_any(&mut self, thing: Thing, function: u32, things: &Things) {
        let Function { signature, inputs, span, .. } = self.definition(function);
        for slot in usize::from(matches!(thing, Thing::Bound(..)) && signature.positional > 0)..*inputs {
            let things = if slot < signature.parameters.len() { things.clone() } else { self.made(*span, things) };
            self.store(Thing::Slot(self.statement, function, slot as u32), &things);
        }
    }

    /// Takes a function to be called, and gives its number. Gives `None` for any other thing, and for the trial.
    pub(super) fn enter(&mut self, thing: Thing) -> Option<u32> {
        let (number, now) = (self.function_of(thing)?, self.statement);
        if self.trials.contains(&number) {
            self.effects.calls_trial |= self.trials.last() == Some(&number);
            return None;
        }
        self.has_learnt |= self.effects.called.insert(number);
        let function = self.definition(number);
        match (thing, self.value_of(thing).cloned()) {
            (Thing::Function(made_by, _) | Thing::Bound(made_by, _), _) if made_by != now => {
                let slots = (0..function.slots as u32).flat_map(|slot| {
                    [Thing::Slot, Thing::Captured].map(|kind| (kind(made_by, number, slot), kind(now, number, slot)))
                });
                for (from, to) in slots.chain([(Thing::FirstItems(made_by, number), Thing::FirstItems(now, number))]) {
                    let things = self.contents_of(from);
                    self.store(to, &things);
                }
            }
            (_, Some(Value::Function(closure))) => {
                for (slot, default) in (0..).zip(&closure.get().defaults) {
                    let default = self.things_of(default);
                    self.store(Thing::Slot(now, number, slot), &default);
                }
                for (&(_, slot), cell) in function.captures.iter().zip(&closure.get().cells) {
                    let cell = self.things_of(cell);
                    self.store(Thing::Captured(now, number, slot), &cell);
                }
            }
            _ => {}
        }
        Some(number)
    }

    pub(super) fn function_of(&self, thing: Thing) -> Option<u32> {
        match (thing, self.value_of(thing)) {
            (Thing::Function(_, function) | Thing::Bound(_, function), _) => {
                Some(function).filter(|&own| (own as usize) < self.module.functions.len())
            }
            (_, Some(Value::Function(closure))) => Some(closure.get().function),
            _ => None,
        }
    }

    fn definition(&self, function: u32) -> &'a Function {
        &self.module.functions[function as usize]
    }
}
