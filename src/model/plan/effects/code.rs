//! Goes through statements and expressions, and gives the things that each value may be.

use super::Analysis;
use super::calls::Arguments;
use super::things::{Thing, Things};
use crate::model::diagnostic::Span;
use crate::model::library::Name;
use crate::model::reference::Value;
use crate::model::syntax::tree::{
    Access, Comprehension, Expression, ExpressionKind as E, Operator, Piece, StandsFor, Statement, StatementKind as S,
    Target, TargetKind, Unsupported, Variable,
};

/// The function's number for the top level's own frame.
const TOP_LEVEL: u32 = u32::MAX;
/// It holds the exceptions that a handler may get.
const RAISED: Thing = Thing::Result(u32::MAX, TOP_LEVEL);

impl Analysis<'_> {
    pub(super) fn run(&mut self, statement: &Statement) {
        match &statement.kind {
            S::Expression(value) => drop(self.evaluate(value)),
            S::Assign(targets, value) => {
                // In `a, b = x, y`, each name gets its own value.
                if let ([Target { kind: TargetKind::Unpack(targets, None), .. }], E::Display(_, values)) =
                    (&targets[..], &value.kind)
                    && !values.iter().any(Expression::is_starred)
                {
                    for (target, value) in targets.iter().zip(values) {
                        let value = self.evaluate(value);
                        self.assign(target, &value);
                    }
                } else {
                    let value = self.evaluate(value);
                    targets.iter().for_each(|target| self.assign(target, &value));
                }
            }
            S::Update(target, operator, value) => self.update(target, *operator, value),
            S::Delete(targets) => targets.iter().for_each(|target| self.assign(target, &Things::new())),
            S::If(branches, _) => drop(self.evaluate_all(branches.iter().map(|(test, _)| test))),
            S::While(test, _) => drop(self.evaluate(test)),
            S::For(target, iterable, _) => {
                let items = self.items_of(iterable);
                self.assign(target, &items);
            }
            S::Return(value) => {
                let value = self.evaluate(value);
                self.store(Thing::Result(self.statement, self.function.unwrap_or(TOP_LEVEL)), &value);
            }
            S::Assert(test, message) => drop(self.evaluate_all([test].into_iter().chain(message))),
            S::Raise(exception) => {
                let raised = self.evaluate_all(exception);
                let classes = raised.iter().copied().filter(|&thing| self.is_class(thing)).collect();
                let raised = &raised | &self.call(&classes, &Arguments::default(), statement.span);
                self.store(RAISED, &raised);
            }
            S::Try(block) => {
                for handler in &block.handlers {
                    self.evaluate_all(&handler.classes);
                    let raised = self.contents_of(RAISED);
                    handler.target.iter().for_each(|target| self.assign(target, &raised));
                }
            }
            S::Yield(value) => {
                let things = self.evaluate(value);
                self.give_out(things, statement.span);
            }
            S::Break | S::Continue | S::Block(_) => {}
        }
        statement.blocks().into_iter().flatten().for_each(|inner| self.run(inner));
    }

    fn update(&mut self, target: &Target, operator: Operator, value: &Expression) {
        let old = match &target.kind {
            TargetKind::Variable(variable) => self.load(*variable, target.span),
            TargetKind::Item(parts) => self.items_of(&parts[0]),
            TargetKind::Attribute(attribute) => self.bare_attribute(attribute, target.span),
            TargetKind::Slice(_) | TargetKind::Unpack(..) => Things::new(),
        };
        let is_number = matches!(value.kind, E::Int(_) | E::Float(_));
        let works_in_place = |thing: &Thing| match (self.value_of(*thing), operator) {
            (Some(Value::List(_)) | None, Operator::Mul) => true,
            _ if self.is_of_library(*thing) || self.storage.contains(thing) => true,
            _ if is_number => false,
            (Some(Value::List(_)), Operator::Add) | (Some(Value::Dict(_)), Operator::BitOr) | (None, _) => true,
            (Some(Value::Set(_)), Operator::Sub | Operator::BitAnd | Operator::BitOr | Operator::BitXor) => true,
            _ => false,
        };
        let mut changed: Things = old.iter().copied().filter(works_in_place).collect();
        // A view of an array shares its numbers.
        changed.extend(&self.with_storage(&old) - &old);
        let operand = self.evaluate(value);
        let mut items = self.items(&operand);
        let mut results = self.call_specials(&old, &Name::of_operator(operator)[2..], &operand, target.span);
        results.extend(self.special_results(&(&old | &operand)));
        self.change(&changed, &items);
        items.extend(self.items(&old));
        let new = if items.is_empty() { old } else { &old | &self.made(target.span, &items) };
        self.assign(target, &(&new | &results));
    }

    fn assign(&mut self, target: &Target, value: &Things) {
        match &target.kind {
            TargetKind::Variable(variable) => self.bind(*variable, value),
            TargetKind::Item(parts) => {
                let (object, key) = (self.evaluate(&parts[0]), self.evaluate(&parts[1]));
                self.change(&object, &(value | &key));
                self.call_specials(&object, &[Name::SET_ITEM, Name::DEL_ITEM], &(value | &key), target.span);
            }
            TargetKind::Slice(slice) => {
                let (object, items) = (self.evaluate(&slice.object), self.items(value));
                self.evaluate_all(&slice.bounds);
                self.change(&object, &items);
                self.call_specials(&object, &[Name::SET_ITEM, Name::DEL_ITEM], value, target.span);
            }
            TargetKind::Attribute(attribute) => {
                let object = self.evaluate(&attribute.object);
                self.set_attribute(&object, Some(attribute.key), value, target.span);
            }
            TargetKind::Unpack(targets, starred) => {
                let items = self.items(value);
                for (place, target) in targets.iter().enumerate() {
                    let value = if Some(place) == *starred { self.made(target.span, &items) } else { items.clone() };
                    self.assign(target, &value);
                }
            }
        }
    }

    /// A slot of the function at hand, and the outer variables that it may stand for.
    pub(super) fn variables(&mut self, slot: u32) -> (Thing, Things) {
        let function = self.function.unwrap_or(TOP_LEVEL);
        (Thing::Slot(self.statement, function, slot), self.contents_of(Thing::Captured(self.statement, function, slot)))
    }

    pub(super) fn bind(&mut self, variable: Variable, value: &Things) {
        match variable {
            Variable::Global(global) => {
                self.effects.binds.insert(global);
                self.store(Thing::Global(global), value);
            }
            Variable::Local(slot) => {
                let (own, outer) = self.variables(slot);
                self.store(own, value);
                self.change(&outer, value);
            }
        }
    }

    pub(super) fn load(&mut self, variable: Variable, span: Span) -> Things {
        let things = match variable {
            Variable::Global(global) => {
                self.effects.reads.entry(global).or_insert(span);
                let mut things = self.things_of_global(global);
                if !self.module.globals[global as usize].is_bound && self.globals[global as usize].bound().is_none() {
                    things.insert(Thing::Foreign(Access::Changes));
                }
                things
            }
            Variable::Local(slot) => {
                let (own, outer) = self.variables(slot);
                outer.into_iter().chain([own]).flat_map(|variable| self.contents_of(variable)).collect()
            }
        };
        things.iter().for_each(|&thing| self.has_learnt |= self.touched.insert(thing));
        things
    }

    pub(super) fn evaluate_all<'e>(&mut self, values: impl IntoIterator<Item = &'e Expression>) -> Things {
        values.into_iter().flat_map(|value| self.evaluate(value)).collect()
    }

    fn items_of(&mut self, value: &Expression) -> Things {
        let things = self.evaluate(value);
        self.items(&things)
    }

    pub(super) fn evaluate(&mut self, expression: &Expression) -> Things {
        let span = expression.span;
        self.work += 1;
        match &expression.kind {
            _ if self.is_spent() => Things::new(),
            E::None | E::Bool(_) | E::Int(_) | E::Float(_) | E::Text(_) | E::Library(_) => Things::new(),
            E::Builtin(builtin, site) => self.things_of(&Value::Builtin(*builtin, *site)),
            E::Variable(variable) => self.load(*variable, span),
            E::Prefix(..) | E::Compare(..) => {
                let operands = self.evaluate_all(expression.parts());
                self.special_results(&operands)
            }
            E::Format(pieces) => self.format(pieces),
            E::Binary(_, operands) => {
                let mut operands = self.evaluate_all(&operands[..]);
                // The result shares nothing with an array, unless an object's own method gets hold of that.
                if !operands.iter().any(|&own| self.is_object(own) && !self.is_array(own)) {
                    operands.retain(|&own| !self.is_array(own));
                }
                let items = self.items(&operands);
                if operands.is_empty() { operands } else { &self.made(span, &items) | &self.special_results(&operands) }
            }
            E::And(values) | E::Or(values) => self.evaluate_all(values),
            E::Conditional(parts) => &self.discard(&parts[..1]) | &self.evaluate_all(&parts[1..]),
            E::Walrus(variable, value) => {
                let value = self.evaluate(value);
                self.bind(*variable, &value);
                value
            }
            E::Display(_, items) => {
                let items = self.evaluate_all(items);
                self.made(span, &items)
            }
            E::Dict(entries) => {
                let entry = |(key, value): &(Option<Expression>, Expression)| match key {
                    Some(key) => self.evaluate_all([key, value]),
                    None => self.items_of(value),
                };
                let items = entries.iter().flat_map(entry).collect();
                self.made(span, &items)
            }
            E::Starred(items) => self.items_of(items),
            E::Item(parts) => &self.items_of(&parts[0]) | &self.discard(&parts[1..]),
            E::Slice(slice) => {
                let object = self.evaluate(&slice.object);
                let items = &self.items(&object) | &self.discard(&slice.bounds);
                &self.made(span, &items) | &self.special_results(&object)
            }
            E::Comprehension(_, first, rest) => {
                let first = self.items_of(first);
                let items = self.comprehension(first, rest);
                // A dict's element is a pair, whose value is the item.
                let items = if rest.is_of_pairs { self.items(&items) } else { items };
                self.made(span, &items)
            }
            E::Generator(function, first) => {
                let (mut sources, iterator) = (self.evaluate(first), Thing::Iterator(self.statement, span));
                let items = self.items(&sources);
                self.store(Thing::FirstItems(self.statement, *function), &items);
                sources.insert(self.closure(*function));
                self.add_sources(iterator, &sources);
                self.has_learnt |= self.touched.insert(iterator);
                Things::from([iterator])
            }
            E::Function(function, defaults) => {
                let closure = self.closure(*function);
                for (slot, default) in (0..).zip(defaults) {
                    let default = self.evaluate_all(default);
                    self.store(Thing::Slot(self.statement, *function, slot), &default);
                    self.add_sources(closure, &default);
                }
                Things::from([closure])
            }
            E::Attribute(attribute) => self.bare_attribute(attribute, span),
            E::Class(class) => self.new_class(class, span),
            E::Call(call) => self.evaluate_call(call, span),
            E::Unsupported(unsupported) => self.unsupported(unsupported, span),
        }
    }

    /// For values that are only looked at.
    fn discard<'e>(&mut self, values: impl IntoIterator<Item = &'e Expression>) -> Things {
        self.evaluate_all(values);
        Things::new()
    }

    fn format(&mut self, pieces: &[Piece]) -> Things {
        for piece in pieces {
            if let Piece::Field { value, specifier, .. } = piece {
                self.evaluate(value);
                self.format(specifier);
            }
        }
        Things::new()
    }

    pub(super) fn comprehension(&mut self, first: Things, comprehension: &Comprehension) -> Things {
        for clause in &comprehension.clauses {
            let items = clause.iterable.as_ref().map_or_else(|| first.clone(), |iterable| self.items_of(iterable));
            self.assign(&clause.target, &items);
            self.evaluate_all(&clause.conditions);
        }
        self.evaluate(&comprehension.element)
    }

    fn closure(&mut self, function: u32) -> Thing {
        let closure = Thing::Function(self.statement, function);
        for &(outer, slot) in &self.module.functions[function as usize].captures {
            let (own, mut variables) = self.variables(outer);
            variables.insert(own);
            self.store(Thing::Captured(self.statement, function, slot), &variables);
            self.add_sources(closure, &variables);
        }
        closure
    }

    fn unsupported(&mut self, Unsupported { fault, stands_for, parts }: &Unsupported, span: Span) -> Things {
        self.effects.refusal.get_or_insert_with(|| fault.clone());
        let things = self.evaluate_all(parts);
        match stands_for {
            StandsFor::Same => things,
            StandsFor::Parts => {
                // A `with` calls methods of its object.
                let names = ["__enter__", "__exit__"].into_iter().filter_map(|name| self.module.names.find(name));
                let entered = self.call_specials(&things, &names.collect::<Vec<_>>(), &Things::new(), span);
                &(&things | &entered) | &self.inside(&things)
            }
            StandsFor::Yield => {
                self.give_out(things, span);
                Things::new()
            }
            StandsFor::Foreign(access) => self.foreign(*access, span),
            StandsFor::ForeignCall => self.call_on(&Things::from([Thing::Foreign(Access::Changes)]), things, span),
            StandsFor::StarImport => {
                self.effects.binds_all = true;
                Things::new()
            }
        }
    }

    /// Takes the function at hand to yield these.
    fn give_out(&mut self, mut things: Things, span: Span) {
        let function = self.function.unwrap_or(TOP_LEVEL);
        let generator = Thing::Iterator(self.statement, span);
        self.add_sources(generator, &Things::from([Thing::Function(self.statement, function)]));
        things.extend(self.items(&things));
        things.insert(generator);
        self.store(Thing::Result(self.statement, function), &things);
    }

    fn foreign(&mut self, access: Access, span: Span) -> Things {
        match access {
            Access::Exits => drop(self.effects.exit.get_or_insert(span)),
            Access::Everything => self.effects.binds_all = true,
            Access::Reads | Access::Calls | Access::Changes => {}
        }
        self.has_learnt |= self.touched.insert(Thing::Foreign(access));
        Things::from([Thing::Foreign(access)])
    }
}
