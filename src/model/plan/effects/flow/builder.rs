//! Goes through the code that a trial can run, and adds what each value is made from to the graph.

use super::super::Analysis;
use super::super::objects::is_implicit;
use super::super::things::{Thing, Things};
use super::{Action, Flow, Key, Node, Write};
use crate::model::diagnostic::Span;
use crate::model::library::{Behaviour, Builtin, Core, Method, Name};
use crate::model::syntax::tree::{
    Access, Attribute, Body, Call, Comparison, Comprehension, Expression, ExpressionKind as E, Prefix, Statement,
    StatementKind as S, Target, TargetKind, Variable,
};

/// The tests under which a block returns, and those under which it leaves a pass of its loop.
#[derive(Default)]
pub struct Exits {
    returns: Vec<Node>,
    jumps: Vec<Node>,
}

pub struct Builder<'b, 'a> {
    pub flow: &'b mut Flow,
    pub analysis: &'b mut Analysis<'a>,
    pub statement: Span,
    /// What decides whether the code at hand runs.
    pub(super) control: Node,
}

impl Builder<'_, '_> {
    pub fn functions(&mut self) {
        let module = self.analysis.module;
        for number in self.analysis.effects.called.clone() {
            (self.analysis.function, self.control) = (Some(number), Node::Called(number));
            // It is not followed where the special methods of operators and the like are called.
            let name = module
                .names
                .find(&module.functions[number as usize].name)
                .filter(|name| (name.0 as usize) < Name::SPECIAL);
            if name.is_some_and(|name| is_implicit(name) && !matches!(name, Name::REPR | Name::STR | Name::FORMAT)) {
                self.flow.link(Node::Result, [self.result_of(number)]);
            }
            match &module.functions[number as usize].body {
                Body::Statements(body) => drop(self.block(body)),
                Body::Generator(comprehension) => {
                    let items = self.comprehension(Node::Called(number), comprehension);
                    self.flow.link(self.result_of(number), [items]);
                }
            }
        }
        self.analysis.function = None;
    }

    fn result_of(&self, function: u32) -> Node {
        Node::Held(Thing::Result(self.analysis.statement, function), None)
    }

    pub fn block(&mut self, statements: &[Statement]) -> Exits {
        let (outer, mut exits) = (self.control, Exits::default());
        for statement in statements {
            let Exits { returns, jumps } = self.run(statement);
            if !returns.is_empty() || !jumps.is_empty() {
                self.control = self.flow.step(returns.iter().chain(&jumps).copied().chain([self.control]));
            }
            exits.returns.extend(returns);
            exits.jumps.extend(jumps);
        }
        self.control = outer;
        exits
    }

    fn run(&mut self, statement: &Statement) -> Exits {
        let (outer, mut exits) = (self.control, Exits::default());
        self.statement = statement.span;
        match &statement.kind {
            S::Assign(targets, value) => {
                let value = self.value(value);
                targets.iter().for_each(|target| self.assign(target, value, Action::Replaces));
            }
            S::Update(target, _, value) => {
                let value = self.used(value);
                self.assign(target, value, Action::Updates);
                let objects = match &target.kind {
                    TargetKind::Variable(variable) => self.analysis.load(*variable, target.span),
                    TargetKind::Attribute(attribute) => self.analysis.bare_attribute(attribute, target.span),
                    _ => Things::new(),
                };
                self.write(&objects, None, value, Action::Resizes);
                let storage = &self.analysis.with_storage(&objects) - &objects;
                self.write(&storage, None, value, Action::Updates);
            }
            S::Delete(targets) => targets.iter().for_each(|target| self.assign(target, outer, Action::Resizes)),
            S::Return(value) => {
                let (node, value) = match self.analysis.function {
                    Some(function) => (self.result_of(function), self.value(value)),
                    None => (Node::Result, self.used(value)),
                };
                self.flow.link(node, [value, outer]);
                exits.returns.push(outer);
            }
            S::Break | S::Continue => exits.jumps.push(outer),
            S::Block(statements) => return self.block(statements),
            S::If(branches, otherwise) => {
                for (test, body) in branches.iter().map(|(test, body)| (Some(test), body)).chain([(None, otherwise)]) {
                    self.statement = statement.span;
                    let test = test.map(|test| self.used(test));
                    self.control = self.flow.step(test.into_iter().chain([self.control]));
                    let Exits { returns, jumps } = self.block(body);
                    exits.returns.extend(returns);
                    exits.jumps.extend(jumps);
                }
            }
            S::While(value, repeated) | S::For(_, value, repeated) => {
                let value = self.used(value);
                self.control = self.flow.step([value, outer]);
                statement.targets().iter().for_each(|target| self.assign(target, value, Action::Replaces));
                let Exits { returns, jumps } = self.block(&repeated.body);
                self.flow.link(self.control, returns.iter().chain(&jumps).copied());
                exits = self.block(&repeated.otherwise);
                exits.returns.extend(returns);
            }
            S::Yield(value) => {
                let value = self.value(value);
                self.analysis.function.into_iter().for_each(|own| self.flow.link(self.result_of(own), [value, outer]));
            }
            S::Try(block) => {
                // Any value in the body may be the one that raises an exception.
                let first = self.flow.steps + 1;
                exits = self.block(&block.body);
                self.control = self.flow.step((first..=self.flow.steps).map(Node::Step).chain([Node::Raised, outer]));
                block
                    .handlers
                    .iter()
                    .flat_map(|own| &own.target)
                    .for_each(|own| self.assign(own, Node::Raised, Action::Replaces));
                for (place, inner) in statement.blocks().into_iter().enumerate().skip(1) {
                    self.control = if place == block.handlers.len() + 2 { outer } else { self.control };
                    let Exits { returns, jumps } = self.block(inner);
                    exits.returns.extend(returns);
                    exits.jumps.extend(jumps);
                }
            }
            S::Assert(..) | S::Raise(_) => {
                let value = self.all_used(statement.expressions());
                self.flow.link(Node::Raised, [value, outer]);
            }
            S::Expression(value) => drop(self.used(value)),
        }
        self.control = outer;
        exits
    }

    fn assign(&mut self, target: &Target, value: Node, action: Action) {
        for target in target.leaves() {
            match &target.kind {
                TargetKind::Variable(variable) => {
                    let variables = self.variables(*variable);
                    self.write(&variables, None, value, action);
                }
                TargetKind::Item(parts) => {
                    let (object, index) = (self.value(&parts[0]), self.used(&parts[1]));
                    let (value, objects) = (self.flow.step([value, object, index]), self.analysis.evaluate(&parts[0]));
                    self.write(&objects, key(&parts[1]).filter(|_| action != Action::Resizes), value, action);
                    let storage = &self.analysis.with_storage(&objects) - &objects;
                    self.write(&storage, None, value, action);
                }
                TargetKind::Slice(slice) => {
                    let objects = self.analysis.evaluate(&slice.object);
                    let objects = self.analysis.with_storage(&objects);
                    self.write(&objects, None, value, Action::Resizes);
                }
                TargetKind::Attribute(attribute) => {
                    let (object, objects) = (self.value(&attribute.object), self.analysis.evaluate(&attribute.object));
                    let value = self.flow.step([value, object]);
                    self.write(&objects, Some(Key::Name(attribute.key)), value, action);
                }
                TargetKind::Unpack(..) => {}
            }
        }
    }

    fn write(&mut self, holders: &Things, key: Option<Key>, value: Node, action: Action) {
        let write = Write { statement: self.statement, action, is_by_chance: false, control: self.control };
        for &holder in holders {
            self.flow.link(Node::Held(holder, key), [value, self.control]);
            self.flow.link(Node::Whole(holder), [Node::Held(holder, key)]);
            self.flow.writes.entry((holder, key)).or_default().push(write);
        }
    }

    fn variables(&mut self, variable: Variable) -> Things {
        match variable {
            Variable::Global(global) => Things::from([Thing::Global(global)]),
            Variable::Local(slot) => {
                let (own, outer) = self.analysis.variables(slot);
                outer.into_iter().chain([own]).collect()
            }
        }
    }

    /// A value whose items are looked at too.
    fn used(&mut self, expression: &Expression) -> Node {
        let value = self.value(expression);
        if matches!(expression.kind, E::Binary(..) | E::Prefix(..) | E::Compare(..)) {
            return value;
        }
        let objects = self.analysis.evaluate(expression);
        let objects = self.analysis.with_storage(&objects);
        self.flow.step(objects.into_iter().map(Node::Whole).chain([value]))
    }

    fn all_used<'e>(&mut self, values: impl IntoIterator<Item = &'e Expression>) -> Node {
        let values: Vec<Node> = values.into_iter().map(|value| self.used(value)).collect();
        self.flow.step(values)
    }

    /// A value that is only passed on.
    fn value(&mut self, expression: &Expression) -> Node {
        let sources: Vec<Node> = match &expression.kind {
            E::Variable(variable) => self.variables(*variable).into_iter().map(|own| Node::Held(own, None)).collect(),
            E::Walrus(variable, value) => {
                let (variables, value) = (self.variables(*variable), self.value(value));
                self.write(&variables, None, value, Action::Replaces);
                vec![value]
            }
            E::Item(parts) if let Some(key) = key(&parts[1]) => self.item(&parts[0], key),
            E::Display(..) | E::Dict(_) => expression.parts().into_iter().map(|item| self.value(item)).collect(),
            E::Conditional(parts) => vec![self.used(&parts[0]), self.value(&parts[1]), self.value(&parts[2])],
            // Objects are most often compared only to tell which is which.
            E::Compare(first, links) => {
                let mut sources = vec![self.value(first)];
                for (comparison, right) in links {
                    let is_searched = matches!(comparison, Comparison::In | Comparison::NotIn);
                    sources.push(if is_searched { self.used(right) } else { self.value(right) });
                }
                sources
            }
            E::Comprehension(_, first, rest) => {
                let first = self.used(first);
                vec![self.comprehension(first, rest)]
            }
            E::Generator(function, first) => {
                let first = self.used(first);
                self.flow.link(Node::Called(*function), [first, self.control]);
                vec![first, self.result_of(*function)]
            }
            E::Attribute(attribute) if attribute.method.is_none() => self.attribute(attribute, expression.span),
            E::Call(call) => self.call(call, expression.span),
            _ => return self.all_used(expression.parts()),
        };
        self.flow.step(sources)
    }

    fn item(&mut self, object: &Expression, key: Key) -> Vec<Node> {
        let (mut sources, things) = (vec![self.value(object)], self.analysis.evaluate(object));
        sources.extend((&self.analysis.with_storage(&things) - &things).into_iter().map(Node::Whole));
        for thing in things {
            sources.push(Node::Held(thing, Some(key)));
            // The last item of a log is most often the one that this trial has added.
            sources.extend((key != Key::Int(-1)).then_some(Node::Held(thing, None)));
        }
        sources
    }

    fn attribute(&mut self, attribute: &Attribute, span: Span) -> Vec<Node> {
        let object = self.value(&attribute.object);
        let mut holders = self.analysis.evaluate(&attribute.object);
        let storage = &self.analysis.with_storage(&holders) - &holders;
        holders.extend(holders.clone().into_iter().flat_map(|thing| self.analysis.classes_of(thing)));
        let holders = self.analysis.lineage(&holders).into_iter();
        let mut sources: Vec<Node> =
            holders.flat_map(|own| [Node::Held(own, Some(Key::Name(attribute.key))), Node::Held(own, None)]).collect();
        sources.extend(storage.into_iter().map(Node::Whole).chain([object]));
        let getters = self.analysis.getters.get(&span).into_iter().flatten();
        for function in getters.filter_map(|&getter| self.analysis.function_of(getter)).collect::<Vec<_>>() {
            self.flow.link(Node::Called(function), [object, self.control]);
            self.flow.link(Node::Held(Thing::Slot(self.analysis.statement, function, 0), None), [object]);
            sources.push(self.result_of(function));
        }
        sources
    }

    fn comprehension(&mut self, first: Node, comprehension: &Comprehension) -> Node {
        let mut sources = vec![first];
        for clause in &comprehension.clauses {
            let items = clause.iterable.as_ref().map_or(first, |iterable| self.used(iterable));
            self.assign(&clause.target, items, Action::Replaces);
            sources.extend([items, self.all_used(&clause.conditions)]);
        }
        sources.push(self.value(&comprehension.element));
        self.flow.step(sources)
    }

    fn call(&mut self, call: &Call, span: Span) -> Vec<Node> {
        let Some(attribute) = call.callee.attribute() else {
            if call.callee.builtin().is_some() {
                return self.built_in_call(call);
            }
            let (callee, things) = (self.value(&call.callee), self.analysis.evaluate(&call.callee));
            return self.own_call(call, callee, things, span);
        };
        let objects = self.analysis.evaluate(&attribute.object);
        let is_own = |&thing: &Thing| {
            (self.analysis.is_object(thing) || self.analysis.is_class(thing)) && !self.analysis.is_of_library(thing)
        };
        let mut sources =
            if objects.is_empty() || !objects.iter().all(is_own) { self.built_in_call(call) } else { Vec::new() };
        let methods = self.analysis.attribute_of_objects(&objects, Some(attribute.key), call.callee.span);
        if !methods.is_empty() {
            let callee = self.attribute(attribute, call.callee.span);
            let callee = self.flow.step(callee);
            sources.extend(self.own_call(call, callee, methods, span));
        }
        sources
    }

    /// A call of a function or a method of the libraries.
    fn built_in_call(&mut self, call: &Call) -> Vec<Node> {
        let arguments = || call.positional.iter().chain(call.named.iter().map(|(_, value)| value));
        let (builtin, attribute) = (call.callee.builtin(), call.callee.attribute());

        let takes_an_item = matches!(
            attribute.and_then(|own| own.method),
            Some(Method::Append | Method::Count | Method::Index | Method::Insert | Method::Remove)
        );
        let given: Vec<Node> =
            arguments().map(|own| if takes_an_item { self.value(own) } else { self.used(own) }).collect();
        let given = self.flow.step(given);
        let mut sources = vec![given];
        sources.extend(builtin.is_some_and(Builtin::draws).then_some(Node::Draw));
        if let Some(attribute) = attribute {
            match call.positional.first().and_then(key).filter(|_| attribute.method == Some(Method::Get)) {
                Some(key) => sources.extend(self.item(&attribute.object, key)),
                None => sources.push(self.used(&attribute.object)),
            }
            if super::super::libraries::is_changing(&attribute.name) && attribute.name != "shuffle" {
                let objects = self.analysis.evaluate(&attribute.object);
                let objects = self.analysis.with_storage(&objects);
                self.write(&objects, None, given, Action::Resizes);
            }
        }
        // The functions that it is given, as `key=` is.
        let calls_first = matches!(builtin.map(Builtin::behaviour), Some(Behaviour::Core(Core::Map | Core::Filter)));
        let keys = call.named.iter().filter(|(name, _)| name == "key").map(|(_, value)| value);
        for thing in self.analysis.evaluate_all(keys.chain(call.positional.first().filter(|_| calls_first))) {
            if let Some(function) = self.analysis.function_of(thing) {
                self.flow.link(Node::Called(function), [given, self.control]);
                self.flow.link(Node::Held(Thing::Slot(self.analysis.statement, function, 0), None), [given]);
                sources.push(self.result_of(function));
            }
        }
        sources
    }

    /// A call of whatever a variable or an attribute holds, which may be any of `things`.
    fn own_call(&mut self, call: &Call, callee: Node, mut things: Things, span: Span) -> Vec<Node> {
        for thing in things.clone() {
            if self.analysis.is_class(thing) {
                things.remove(&thing);
                things.extend(self.analysis.constructors(thing, span));
            } else if self.analysis.is_object(thing) {
                things.extend(self.analysis.attribute_of_objects(&Things::from([thing]), Some(Name::CALL), span));
            }
        }
        let positional: Vec<Node> = call.positional.iter().map(|value| self.value(value)).collect();
        let named: Vec<(&str, Node)> = call.named.iter().map(|(name, value)| (&**name, self.value(value))).collect();
        let mut sources = vec![callee];
        for thing in things {
            let Some(function) = self.analysis.function_of(thing) else {
                sources.extend(positional.iter().chain(named.iter().map(|(_, value)| value)));
                sources.extend(matches!(thing, Thing::Foreign(Access::Calls)).then_some(Node::Draw));
                let given =
                    self.analysis.evaluate_all(call.positional.iter().chain(call.named.iter().map(|(_, value)| value)));
                let given = self.analysis.with_storage(&given);
                sources.extend(given.iter().copied().map(Node::Whole));
                // As `heappush` does.
                if thing == Thing::Foreign(Access::Changes) && matches!(call.callee.kind, E::Variable(_)) {
                    let (changed, value) =
                        (self.analysis.evaluate_all(call.positional.first()), self.flow.step(positional.clone()));
                    self.write(&changed, None, value, Action::Resizes);
                }
                continue;
            };
            let signature = &self.analysis.module.functions[function as usize].signature;
            let place = |place| if place < signature.positional { place } else { signature.parameters.len() };
            let by_name =
                named.iter().filter_map(|&(name, value)| Some((signature.names().position(|own| own == name)?, value)));
            for (slot, value) in (0..)
                .map(place)
                .zip(matches!(thing, Thing::Bound(..)).then_some(callee).into_iter().chain(positional.iter().copied()))
                .chain(by_name)
            {
                self.flow.link(Node::Held(Thing::Slot(self.analysis.statement, function, slot as u32), None), [value]);
            }
            self.flow.link(Node::Called(function), [callee, self.control]);
            sources.push(self.result_of(function));
        }
        sources
    }
}

fn key(index: &Expression) -> Option<Key> {
    match &index.kind {
        E::Int(int) => Some(Key::Int(*int)),
        E::Text(number) => Some(Key::Text(*number)),
        E::Prefix(Prefix::Minus, operand) if let E::Int(int) = operand.kind => int.checked_neg().map(Key::Int),
        _ => None,
    }
}
