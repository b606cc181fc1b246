//! Calls. The model's own functions are inlined.

use super::symbol::{Function, NUMPY, Symbol};
use super::{Compiler, Key, Step};
use crate::model::diagnostic::Fallible;
use crate::model::library::{Behaviour, Builtin, Core, Signature, Work};
use crate::model::reference::{self, Machine, Value};
use crate::model::syntax::tree::{Body, Call, ExpressionKind};
use std::rc::Rc;

/// Well within the reference's limit.
const DEEPEST_CALLS: usize = 100;

#[derive(Clone)]
pub struct Arguments<'a> {
    pub positional: Vec<Symbol>,
    pub named: Vec<(&'a str, Symbol)>,
}

impl<'a> Arguments<'a> {
    pub fn of(positional: impl Into<Vec<Symbol>>) -> Self {
        Self { positional: positional.into(), named: Vec::new() }
    }

    /// `first` and all arguments in one list, and a function that makes the same call on the reference from their values.
    pub fn for_reference<F: Fn(Value) -> Fallible<Value>>(
        &self,
        first: Symbol,
        callee: F,
    ) -> (Vec<Symbol>, impl Fn(&mut Machine<'_>, &[Value]) -> Fallible<Value> + use<'a, F>) {
        let (count, names): (_, Vec<&str>) =
            (self.positional.len(), self.named.iter().map(|(name, _)| *name).collect());
        let flat = [first]
            .into_iter()
            .chain(self.positional.iter().cloned())
            .chain(self.named.iter().map(|(_, value)| value.clone()));
        let call = move |machine: &mut Machine<'_>, values: &[Value]| {
            let named = names.iter().copied().zip(values[count + 1..].iter().cloned()).collect();
            machine.call(
                &callee(values[0].clone())?,
                reference::Arguments { positional: values[1..=count].to_vec(), named },
            )
        };
        (flat.collect(), call)
    }
}

impl Compiler<'_, '_> {
    pub(super) fn evaluate_call(&mut self, call: &Call) -> Step<Symbol> {
        if call.named.iter().any(|(name, _)| name == Call::ANY_NAMES) {
            return self.decline("`**` in a call", "name each argument");
        }
        let (callee, attribute) = match &call.callee.kind {
            ExpressionKind::Attribute(attribute) => match self.evaluate(&attribute.object)? {
                Symbol::Known(library @ Value::Library(_)) => (self.fold(|_| library.attribute(attribute))?, None),
                object => (object, Some(attribute)),
            },
            _ => (self.evaluate(&call.callee)?, None),
        };
        let prints = attribute.is_none()
            && callee.builtin().is_some_and(|(builtin, _)| matches!(builtin.behaviour(), Behaviour::Core(Core::Print)));
        let was_printing = self.is_printing;
        self.is_printing |= prints;
        let arguments = self.arguments(call, prints);
        self.is_printing = was_printing;
        match attribute {
            Some(attribute) => arguments.and_then(|arguments| self.method(&callee, attribute, arguments)),
            None => self.call(&callee, arguments?),
        }
    }

    fn arguments<'c>(&mut self, call: &'c Call, prints: bool) -> Step<Arguments<'c>> {
        let mut arguments = Arguments::of([]);
        for argument in &call.positional {
            let ExpressionKind::Starred(items) = &argument.kind else {
                arguments.positional.push(self.evaluate_optional(argument)?);
                continue;
            };
            let items = self.evaluate(items).and_then(|items| self.indexed(&items))?;
            match self.sequence(&items) {
                Some(sequence) => arguments.positional.extend(sequence.items.iter().cloned()),
                // Whether printing fails, and what it costs, is the same for a list as for its items.
                None if prints && matches!(items, Symbol::Rows(_)) => arguments.positional.push(items),
                None => return self.decline("`*` before a list whose length varies", "pass the list itself"),
            }
        }
        for (name, value) in &call.named {
            arguments.named.push((name, self.evaluate_optional(value)?));
        }
        Ok(arguments)
    }

    /// The arguments of a library's function, in the order of its parameters. Any further ones follow.
    pub(super) fn bind(&mut self, signature: &Signature, arguments: Arguments<'_>) -> Step<Vec<Symbol>> {
        let Ok((bound, more)) = signature.bind("", arguments.positional, arguments.named) else {
            return self.hand_back();
        };
        bound
            .into_iter()
            .map(|value| value.unwrap_or(Symbol::Unbound))
            .chain(more)
            .map(|value| self.present(value))
            .collect()
    }

    pub(super) fn call(&mut self, callee: &Symbol, arguments: Arguments<'_>) -> Step<Symbol> {
        self.builder.charge(Work::Call);
        if let Some((builtin, site)) = callee.builtin() {
            return self.builtin(builtin, site, arguments);
        }
        let function = self.function(callee)?;
        let signature = &self.plan.parsed.module.functions[function.number as usize].signature;
        if signature.takes_any_name {
            return self.decline("a `**` parameter", "name each parameter");
        }
        match signature.bind("", arguments.positional, arguments.named) {
            Ok(bound) => self.inline(&function, bound),
            Err(_) => self.hand_back(),
        }
    }

    pub(super) fn function(&mut self, callee: &Symbol) -> Step<Rc<Function>> {
        match callee {
            Symbol::Function(function) => Ok(Rc::clone(function)),
            Symbol::Known(Value::Function(closure)) => {
                let closure = closure.get().clone();
                let mut captures = Vec::new();
                for cell in &closure.cells {
                    let value = if let Value::Cell(cell) = cell { cell.get().clone() } else { Value::Unbound };
                    captures.push(self.new_variable(self.as_symbol(value)));
                    self.slot(captures[captures.len() - 1]).into_iter().for_each(|slot| slot.born = None);
                }
                let defaults = closure.defaults.into_iter().map(|value| self.as_symbol(value)).collect();
                Ok(Rc::new(Function { number: closure.function, defaults, captures }))
            }
            Symbol::Known(Value::Class(_)) => self.decline("a class", "use numbers, tuples and flat lists"),
            _ => self.hand_back(),
        }
    }

    pub(super) fn frame_of(&mut self, function: &Function) -> Vec<Key> {
        let definition = &self.plan.parsed.module.functions[function.number as usize];
        let mut frame = self.new_variables(definition.slots);
        definition
            .captures
            .iter()
            .zip(&function.captures)
            .for_each(|(&(_, slot), &variable)| frame[slot as usize] = variable);
        frame
    }

    pub(super) fn inline(
        &mut self,
        function: &Function,
        (bound, more): (Vec<Option<Symbol>>, Vec<Symbol>),
    ) -> Step<Symbol> {
        let definition = &self.plan.parsed.module.functions[function.number as usize];
        let Body::Statements(body) = &definition.body else { return self.hand_back() };
        if definition.yields {
            return self.decline("`yield`", "return a list");
        }
        if definition.signature.takes_any_name {
            return self.decline("a `**` parameter", "name each parameter");
        }
        // A recursion can be written out only if no trial's luck decides how deep it goes.
        if self.calls.len() >= DEEPEST_CALLS
            || self.calls.iter().any(|&(outer, mask)| outer == function.number && mask != self.mask)
        {
            return self.decline("recursion", "write it as a loop");
        }
        let path = self.new_key();
        let (outer_path, was_printing) =
            (std::mem::replace(&mut self.path, path), std::mem::take(&mut self.is_printing));
        let frame = self.frame_of(function);
        let arguments =
            bound.into_iter().zip(&function.defaults).map(|(given, default)| given.unwrap_or_else(|| default.clone()));
        for (&variable, value) in
            frame.iter().zip(arguments.chain(definition.signature.takes_more.then(|| Symbol::tuple(more))))
        {
            self.put(variable, self.mask, value);
        }
        let outer_frame = std::mem::replace(&mut self.variables.frame, frame);
        self.calls.push((function.number, self.mask));
        self.builder.charge(Work::Call);
        let result = self.returning(|this| this.block(body).map(|()| Symbol::NONE));
        self.calls.pop();
        (self.variables.frame, self.path, self.is_printing) = (outer_frame, outer_path, was_printing);
        result
    }

    fn builtin(&mut self, builtin: Builtin, site: u32, arguments: Arguments<'_>) -> Step<Symbol> {
        if let Some(result) = self.overloaded(builtin, site, &arguments) {
            return result;
        }
        let (flat, on_reference) = arguments.for_reference(Symbol::Known(Value::Builtin(builtin, site)), Ok);
        let behaviour = builtin.behaviour();
        let is_lazy = matches!(
            behaviour,
            Behaviour::Core(Core::Enumerate | Core::Filter | Core::Map | Core::Reversed | Core::Zip)
        );
        // A key may be a function of the model, which may draw or read what the trial has changed.
        let has_key = arguments.named.iter().any(|(name, key)| {
            *name == "key" && key.given().is_some() && key.builtin().is_none_or(|(key, _)| key.draws())
        });
        let is_pure = !builtin.draws() && !is_lazy && !has_key;
        // The reference refuses a seed that is set twice.
        let may_repeat_a_seed = matches!(behaviour, Behaviour::Seed | Behaviour::NewGenerator(_))
            && flat.iter().any(|seed| !matches!(seed, Symbol::Known(Value::None)))
            && (!self.seeded.insert(builtin.library().name()) || !self.loops.is_empty());
        let result = match behaviour {
            Behaviour::Core(Core::Iter | Core::Type(_) | Core::Reflect(_)) => {
                return self.decline(&format!("`{}`", builtin.name()), "write the step out without it");
            }
            Behaviour::Core(Core::Print | Core::Str) => return self.text(&flat, on_reference),
            Behaviour::Seed | Behaviour::NewGenerator(_) if may_repeat_a_seed => {
                return self.decline("setting a seed more than once", "remove the seeds, which have no effect");
            }
            _ if is_pure && Symbol::all_known(&flat).is_some() => None,
            Behaviour::Core(Core::Dict) if arguments.positional.is_empty() => {
                let pair = |(name, value): (&str, Symbol)| Symbol::tuple(vec![Symbol::Known(Value::text(name)), value]);
                Some(self.dict_of(&Symbol::tuple(arguments.named.into_iter().map(pair).collect()))?)
            }
            Behaviour::Core(Core::Dict) => None,
            _ => {
                let given = self.bind(builtin.signature(), arguments)?;
                match behaviour {
                    Behaviour::Core(core) => self.core(core, &given)?,
                    Behaviour::Distribution(distribution) => {
                        Some(self.distribution(distribution, (builtin, site), &given)?)
                    }
                    Behaviour::Pick(pick) => Some(self.pick(pick, site, &given)?),
                    Behaviour::Array(part) => self.array_part(part, &given)?,
                    Behaviour::DrawInPython => None,
                    Behaviour::Seed => Some(Symbol::NONE),
                    Behaviour::NewGenerator(library) => Some(Symbol::Known(Value::Library(library))),
                    Behaviour::Real(_) | Behaviour::RealPerLane(_) | Behaviour::Math(_) => {
                        self.math(behaviour, &given)?
                    }
                }
            }
        };
        let unsupported =
            (&*format!("`{}` of these values", builtin.name()), "use it on numbers and flat lists, or write a loop");
        match result {
            Some(result) if builtin.gives_numpy_numbers() => Ok(result.made_by(NUMPY)),
            Some(result) => Ok(result),
            None if is_pure => self.tabulate_or_decline(unsupported, &flat, on_reference),
            None => self.decline(unsupported.0, unsupported.1),
        }
    }
}
