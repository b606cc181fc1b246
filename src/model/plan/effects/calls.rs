//! What calls may do: of the file's functions, of the libraries', of methods and of foreign code.

use super::Analysis;
use super::things::{Thing, Things};
use crate::model::diagnostic::Span;
use crate::model::library::{Behaviour, Builtin, Core, Method, Pick};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Access, Attribute, Call, ExpressionKind as E, Function, StandsFor};

#[derive(Default)]
pub struct Arguments<'c> {
    pub positional: Vec<Things>,
    pub named: Vec<(&'c str, Things)>,
    /// Whether a star hides which parameter each is for.
    pub are_spread: bool,
}

impl Arguments<'_> {
    fn all(&self) -> Things {
        self.positional.iter().chain(self.named.iter().map(|(_, things)| things)).flatten().copied().collect()
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn evaluate_call(&mut self, call: &Call, span: Span) -> Things {
        let arguments = Arguments {
            positional: call.positional.iter().map(|value| self.evaluate(value)).collect(),
            named: call.named.iter().map(|(name, value)| (name.as_str(), self.evaluate(value))).collect(),
            are_spread: call.positional.iter().any(|value| value.is_starred()),
        };
        let mut result = call.callee.builtin().map_or_else(Things::new, |own| self.builtin(own, &arguments, span));
        let callee = match &call.callee.kind {
            E::Builtin(..) => Things::new(),
            // `list.append(items, 1)`
            E::Attribute(attribute) if matches!(attribute.object.kind, E::Builtin(..)) => {
                self.bare_method(attribute, call.callee.span)
            }
            E::Attribute(attribute) => {
                let object = self.evaluate(&attribute.object);
                result.extend(attribute.method.into_iter().flat_map(|own| self.method(&object, own, &arguments, span)));
                self.members(&object, &attribute.name)
            }
            E::Unsupported(unsupported) if matches!(unsupported.stands_for, StandsFor::Attribute(_)) => {
                // A method of a container such as a deque may keep its arguments, and give out what it holds.
                let mut object = self.evaluate_all(&unsupported.parts);
                if object.contains(&Thing::Foreign(Access::Calls)) {
                    object.retain(|thing| matches!(thing, Thing::Made(..)));
                    let kept = &arguments.all() | &self.items(&arguments.all());
                    object.iter().for_each(|&holder| self.store(holder, &kept));
                    let held = self.items(&object);
                    result.extend(&held | &self.made(span, &held));
                }
                self.evaluate(&call.callee)
            }
            _ => self.evaluate(&call.callee),
        };
        &result | &self.call(&callee, &arguments, span)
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
                self.change(&all, &Things::new());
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
            Behaviour::Core(Core::Enumerate | Core::Filter | Core::Map | Core::Reversed | Core::Zip) => {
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
            _ => Things::new(),
        }
    }

    fn method(&mut self, object: &Things, method: Method, arguments: &Arguments<'_>, span: Span) -> Things {
        let (all, items) = (arguments.all(), self.items(object));
        if method.changes_its_object() {
            let added = match method {
                Method::Extend => self.items(&all),
                Method::Update => &self.inside(&all) | &all,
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

    /// A method that is kept for later, as in `push = items.append`.
    pub(super) fn bare_method(&mut self, attribute: &Attribute, span: Span) -> Things {
        let object = self.evaluate(&attribute.object);
        let mut things = &self.attribute(&object, &attribute.name) | &self.made(span, &object);
        let changes = attribute.method.is_some_and(Method::changes_its_object);
        if changes {
            self.change(&object, &Things::from([Thing::Foreign(Access::Changes)]));
        }
        if changes || attribute.name == "shuffle" {
            things.insert(Thing::Foreign(Access::Changes));
        }
        things
    }

    /// An attribute that is no method which the language has.
    pub(super) fn attribute(&mut self, object: &Things, name: &str) -> Things {
        let mut things = self.members(object, name);
        // A property gives what its function returns.
        for function in things.iter().filter_map(|&thing| self.function_of(thing)).collect::<Vec<_>>() {
            things.extend(self.contents_of(Thing::Result(self.statement, function)));
        }
        let (existing, made): (Things, Things) = object.iter().partition(|thing| matches!(thing, Thing::Existing(_)));
        let mut fields = self.items(&made);
        // Of the objects that are there, only functions can have been given attributes.
        let functions = existing.iter().filter(|&&thing| self.function_of(thing).is_some());
        fields.extend(functions.filter_map(|function| self.stored.get(function)).flatten());
        things
            .extend(fields.into_iter().filter(|&field| self.function_of(field).is_none_or(|own| !self.is_method(own))));
        match name {
            "__globals__" => drop(things.insert(Thing::Foreign(Access::Everything))),
            "__name__" | "__doc__" | "__class__" => {}
            _ if name.starts_with("__") || matches!(name, "send" | "symmetric_difference_update") => {
                self.change(object, &Things::new());
                things.extend(object.iter().copied().chain([Thing::Foreign(Access::Changes)]));
            }
            _ => {}
        }
        things
    }

    /// The functions with this name that an object or its class may have, and the foreign code that it may be.
    fn members(&mut self, object: &Things, name: &str) -> Things {
        let mut members: Things = object.iter().copied().filter(|thing| matches!(thing, Thing::Foreign(_))).collect();
        let made = object.iter().copied().filter(|thing| matches!(thing, Thing::Made(..))).collect();
        for thing in self.inside(&made) {
            if self.function_of(thing).is_some_and(|function| self.definition(function).name == name)
                && let Some(function) = self.enter(thing)
            {
                if self.is_method(function) {
                    self.store(Thing::Slot(self.statement, function, 0), object);
                }
                members.insert(Thing::Function(self.statement, function));
            }
        }
        members
    }

    pub(super) fn call_on(&mut self, callee: &Things, argument: Things, span: Span) -> Things {
        self.call(callee, &Arguments { positional: vec![argument], ..Default::default() }, span)
    }

    pub(super) fn call(&mut self, callee: &Things, arguments: &Arguments<'_>, span: Span) -> Things {
        let mut result = Things::new();
        for &thing in callee {
            self.has_learnt |= self.touched.insert(thing);
            result.extend(match (thing, self.function_of(thing)) {
                (_, Some(_)) => match self.enter(thing) {
                    Some(function) => self.call_function(function, arguments, span),
                    None => self.made(span, &Things::new()),
                },
                // What `globals()` gives reaches as far as the call does.
                (Thing::Foreign(Access::Everything), _) => {
                    self.effects.binds_all = true;
                    Things::from([thing])
                }
                (Thing::Foreign(Access::Changes), _) => self.give_away(&arguments.all()),
                (Thing::Foreign(access), _) => self.call_reading(access, &arguments.all(), span),
                (Thing::Made(..), _) => self.call_object(thing, arguments, span),
                _ if matches!(self.value_of(thing), Some(Value::Method(..))) => {
                    &self.inside(&Things::from([thing])) | &arguments.all()
                }
                _ => Things::new(),
            });
        }
        result
    }

    fn call_function(&mut self, number: u32, arguments: &Arguments<'_>, span: Span) -> Things {
        let (Function { signature, inputs, .. }, statement) = (self.definition(number), self.statement);
        // A method has been given its object, unless the call does that.
        let first = usize::from(self.is_method(number) && arguments.positional.len() < signature.positional);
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
            self.bind_any(number, &others);
        } else if *inputs > signature.parameters.len() {
            others.extend(arguments.positional.iter().filter(|_| self.is_method(number)).flatten());
            let rest = self.made(span, &others);
            (signature.parameters.len()..*inputs)
                .for_each(|slot| self.store(Thing::Slot(statement, number, slot as u32), &rest));
        }
        self.contents_of(Thing::Result(statement, number))
    }

    /// Calls a class, or something that foreign code has made of a function.
    fn call_object(&mut self, object: Thing, arguments: &Arguments<'_>, span: Span) -> Things {
        let (members, all) = (self.contents_of(object), arguments.all());
        let mut result = self.made(span, &(&members | &all));
        self.add_sources(Thing::Made(self.statement, span), &Things::from([object]));
        let mut wrapped = self.sources.get(&object).cloned().unwrap_or_default();
        for &member in &members {
            match self.function_of(member).filter(|&function| self.is_method(function)) {
                Some(function) if self.is_constructor(function) && self.enter(member).is_some() => {
                    self.store(Thing::Slot(self.statement, function, 0), &(&result | &Things::from([object])));
                    result.extend(self.call_function(function, arguments, span));
                }
                Some(_) => {}
                None => drop(wrapped.insert(member)),
            }
        }
        let given = &(&all | &members) | &self.inside(&all);
        &result | &self.hand_over(&wrapped, &given)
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
    fn give_away(&mut self, arguments: &Things) -> Things {
        let foreign = Things::from([Thing::Foreign(Access::Changes)]);
        let mut given = self.reachable(arguments);
        let objects = given.iter().copied().filter(|&thing| self.function_of(thing).is_none()).collect();
        self.change(&objects, &foreign);
        given.extend(&foreign);
        for function in given.iter().filter_map(|&thing| self.enter(thing)).collect::<Vec<_>>() {
            self.bind_any(function, &given);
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
                self.bind_any(function, arguments);
                results.extend(self.contents_of(Thing::Result(self.statement, function)));
            }
        }
        results
    }

    /// Gives each parameter, but a method's object, any of these.
    pub(super) fn bind_any(&mut self, function: u32, things: &Things) {
        let Function { signature, inputs, span, .. } = self.definition(function);
        for slot in usize::from(self.is_method(function))..*inputs {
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
            (Thing::Function(made_by, _), _) if made_by != now => {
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
            (Thing::Function(_, function), _) => {
                Some(function).filter(|&own| (own as usize) < self.module.functions.len())
            }
            (_, Some(Value::Function(closure))) => Some(closure.get().function),
            _ => None,
        }
    }

    fn definition(&self, function: u32) -> &'a Function {
        &self.module.functions[function as usize]
    }

    fn is_method(&self, function: u32) -> bool {
        self.definition(function).is_method
    }

    pub(super) fn is_special(&self, function: u32) -> bool {
        self.is_method(function) && self.definition(function).name.starts_with("__")
    }

    /// Whether calling its class, or an object of that, runs it.
    pub(super) fn is_constructor(&self, function: u32) -> bool {
        matches!(&*self.definition(function).name, "__init__" | "__post_init__" | "__new__" | "__call__")
    }
}
