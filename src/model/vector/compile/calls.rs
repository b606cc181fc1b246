//! Calls. The model's own functions are inlined.

use super::attributes::member_of;
use super::symbol::{Function, LazyKind, Shape, Symbol};
use super::{Compiler, Key, Step};
use crate::model::diagnostic::Fallible;
use crate::model::library::{Core, Name, Signature, Work};
use crate::model::reference::{self, Compound, Machine, Value};
use crate::model::syntax::tree::{Body, Call, ExpressionKind, Statement};
use crate::model::vector::ir::Operand;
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

    /// With one more at the start.
    pub fn after(mut self, first: Symbol) -> Self {
        self.positional.insert(0, first);
        self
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
        let callee = match call.callee.attribute() {
            Some(attribute) => {
                self.evaluate(&attribute.object).and_then(|object| self.attribute(&object, attribute))?
            }
            None => self.evaluate(&call.callee)?,
        };
        let was_printing = self.is_printing;
        self.is_printing |= callee.value().and_then(Value::core) == Some(Core::Print);
        let wanted = callee.value().and_then(|callee| self.count_of_parameters(callee));
        let result = self.with_arguments(Some(call), wanted, |this, arguments| {
            this.is_printing = was_printing;
            this.call(&callee, arguments)
        });
        self.is_printing = was_printing;
        result
    }

    /// For a function or a class that takes only one count of arguments.
    fn count_of_parameters(&self, callee: &Value) -> Option<usize> {
        let Value::Function(closure) = callee else {
            let init = member_of(callee, Name::INIT);
            return init.bound().and_then(|init| self.count_of_parameters(init))?.checked_sub(1);
        };
        let closure = closure.get();
        let takes_more = self.plan.parsed.module.functions[closure.function as usize].signature.takes_more;
        (!takes_more && closure.defaults.iter().all(|own| own.bound().is_none())).then_some(closure.defaults.len())
    }

    /// Works out a call's arguments, and passes them on. Without a call there are none. `wanted` is how many the callee
    /// must have, if that is known.
    pub(super) fn with_arguments<T>(
        &mut self,
        call: Option<&Call>,
        wanted: Option<usize>,
        code: impl FnOnce(&mut Self, Arguments<'_>) -> Step<T>,
    ) -> Step<T> {
        let (mut positional, mut named) = (Vec::new(), Vec::<(String, Symbol)>::new());
        for (place, argument) in call.iter().flat_map(|call| &call.positional).enumerate() {
            match &argument.kind {
                ExpressionKind::Starred(items) => {
                    let is_last = |call: &Call| place + 1 == call.positional.len() && call.named.is_empty();
                    let wanted = wanted.filter(|_| call.is_some_and(is_last));
                    let wanted = wanted.and_then(|wanted| wanted.checked_sub(positional.len()));
                    positional.extend(self.evaluate(items).and_then(|items| self.spread(&items, wanted))?)
                }
                _ => positional.push(self.evaluate_optional(argument)?),
            }
        }
        for (name, value) in call.iter().flat_map(|call| &call.named) {
            match name.as_str() {
                Call::ANY_NAMES => named.extend(self.evaluate(value).and_then(|dict| self.spread_names(dict))?),
                _ => named.push((name.clone(), self.evaluate_optional(value)?)),
            }
        }
        if (1..named.len()).any(|place| named[..place].iter().any(|(name, _)| *name == named[place].0)) {
            return self.hand_back();
        }
        let named = named.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        code(self, Arguments { positional, named })
    }

    /// The arguments that `*` makes.
    fn spread(&mut self, items: &Symbol, wanted: Option<usize>) -> Step<Vec<Symbol>> {
        let items = self.listed(items)?;
        match self.sequence(&items) {
            Some(sequence) => Ok(sequence.items.clone()),
            // Whether printing fails, and what it costs, is the same for a list as for its items.
            None if self.is_printing && self.is_set(&items).is_some() => Ok(vec![items]),
            None if let Some(count) = wanted => self.unpack(&items, count, None),
            None => self.decline("`*` before a list whose length varies", "pass the list itself"),
        }
    }

    /// The same for `**`.
    fn spread_names(&mut self, dict: Symbol) -> Step<Vec<(String, Symbol)>> {
        let (dict, mut named) = (self.plain_of(dict)?, Vec::new());
        self.require(Operand::Truth(self.is_dict(&dict)))?;
        self.is_making_tuple = true;
        self.each_entry(&dict, &mut |this, name, value| match name.value().map(Value::string) {
            Some(Ok(name)) => {
                named.push((name, value));
                Ok(())
            }
            _ => this.decline("`**` before a dict whose keys vary", "name each argument"),
        })?;
        Ok(named)
    }

    /// The arguments of a library's function, in the order of its parameters. Any further ones follow.
    pub(super) fn bind_optional(&mut self, signature: &Signature, arguments: Arguments<'_>) -> Step<Vec<Symbol>> {
        let Ok((bound, more)) = signature.bind("", arguments.positional, arguments.named) else {
            return self.hand_back();
        };
        Ok(bound.into_iter().map(|value| value.unwrap_or(Symbol::Unbound)).chain(more).collect())
    }

    /// The same, but it hands back the lanes in which a collection or an object is `None` instead.
    pub(super) fn bind(&mut self, signature: &Signature, arguments: Arguments<'_>) -> Step<Vec<Symbol>> {
        self.bind_optional(signature, arguments)?.into_iter().map(|value| self.present(value)).collect()
    }

    pub(super) fn call(&mut self, callee: &Symbol, arguments: Arguments<'_>) -> Step<Symbol> {
        self.work(1)?;
        self.builder.charge(Work::Call);
        let start = self.now();
        if let Some((builtin, site)) = callee.builtin() {
            return self.builtin(builtin, site, arguments).and_then(|result| self.settle(result, start));
        }
        stacker::maybe_grow(256 << 10, 4 << 20, || match (callee, self.shape_of(callee)) {
            (Symbol::Known(class @ Value::Class(_)), _) => self.instantiate(class, arguments),
            (_, Some(Shape::Method(method))) => {
                let result = self.part(callee, 0).and_then(|object| self.method(&object, method, arguments))?;
                self.settle(result, start)
            }
            (_, Some(Shape::Compound(Compound::BoundMethod))) => {
                let (function, object) = (self.part(callee, 0)?, self.part(callee, 1)?);
                self.call(&function, arguments.after(object))
            }
            (_, Some(Shape::Compound(Compound::StaticMethod))) => {
                self.part(callee, 0).and_then(|function| self.call(&function, arguments))
            }
            (Symbol::Scalar(_), _) => self
                .for_each_constant(callee, Value::clone, |this, own| this.call(&Symbol::Known(own), arguments.clone())),
            (_, Some(Shape::Instance)) => self.by_member(callee, Name::CALL, |this, member| {
                this.bind_member(member, callee).and_then(|method| this.call(&method, arguments.clone()))
            }),
            _ if arguments.named.is_empty()
                && let Some(copy) = self.copy_for(callee, &arguments.positional)? =>
            {
                Ok(copy)
            }
            _ => {
                let function = self.function(callee)?;
                self.inputs_of(&function, arguments).and_then(|inputs| self.inline(&function, inputs))
            }
        })
    }

    pub(super) fn function(&mut self, callee: &Symbol) -> Step<Rc<Function>> {
        match callee {
            Symbol::Function(function) => Ok(Rc::clone(function)),
            Symbol::Known(Value::Function(closure)) => {
                let (address, closure) = (Some(closure.address()), closure.get().clone());
                let mut captures = Vec::new();
                for cell in &closure.cells {
                    let value = if let Value::Cell(cell) = cell { cell.get().clone() } else { Value::Unbound };
                    captures.push(self.new_variable(self.as_symbol(value)));
                    self.slot(captures[captures.len() - 1]).into_iter().for_each(|slot| slot.born = None);
                }
                let defaults = closure.defaults.into_iter().map(|value| self.as_symbol(value)).collect();
                Ok(Rc::new(Function { number: closure.function, defaults, captures, address }))
            }
            _ => self.usable(callee.clone()).and_then(|_| self.hand_back()),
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

    /// What a call puts in the function's first variables: its parameters, `*args` and `**kwargs`.
    pub(super) fn inputs_of(&mut self, function: &Function, arguments: Arguments<'_>) -> Step<Vec<Symbol>> {
        let signature = &self.plan.parsed.module.functions[function.number as usize].signature;
        let (named, others): (Vec<_>, Vec<_>) =
            arguments.named.into_iter().partition(|(name, _)| !signature.takes_any_name || signature.has_name(name));
        let Ok((bound, more)) = signature.bind("", arguments.positional, named) else { return self.hand_back() };
        let or_default = |(given, default): (Option<Symbol>, &Symbol)| given.unwrap_or_else(|| default.clone());
        let mut inputs: Vec<Symbol> = bound.into_iter().zip(&function.defaults).map(or_default).collect();
        inputs.extend(signature.takes_more.then(|| Symbol::tuple(more)));
        if signature.takes_any_name {
            inputs.push(self.dict_of(Arguments { positional: Vec::new(), named: others })?);
        }
        Ok(inputs)
    }

    pub(super) fn inline(&mut self, function: &Rc<Function>, inputs: Vec<Symbol>) -> Step<Symbol> {
        if self.plan.parsed.module.functions[function.number as usize].yields {
            return Ok(self.lazy(LazyKind::Yielding(Rc::clone(function), inputs)));
        }
        self.inside(function, inputs, |this, body| match this.hints.repeating.contains(&function.number) {
            true => this.repeating_body(function, body),
            false => this.returning(|this| this.statements(body).map(|()| Symbol::NONE)),
        })
    }

    /// Compiles code in a new frame of a function. It gets the function's body.
    pub(super) fn inside<T>(
        &mut self,
        function: &Function,
        inputs: Vec<Symbol>,
        code: impl FnOnce(&mut Self, &[Statement]) -> Step<T>,
    ) -> Step<T> {
        let Body::Statements(body) = &self.plan.parsed.module.functions[function.number as usize].body else {
            return self.hand_back();
        };
        // A recursion can be written out only if no trial's luck decides how deep it goes.
        let is_by_luck = |&(outer, mask): &(u32, _)| outer == function.number && mask != self.mask;
        let is_of_library = self.plan.parsed.module.functions[function.number as usize].span.is_library();
        if self.calls.len() >= DEEPEST_CALLS || !is_of_library && self.calls.iter().any(is_by_luck) {
            self.has_learnt |= self.hints.repeating.insert(function.number);
            return self.decline("recursion", "write it as a loop, or end the function with its only call of itself");
        }
        let path = self.new_key();
        let (outer_path, was_printing) =
            (std::mem::replace(&mut self.path, path), std::mem::take(&mut self.is_printing));
        let frame = self.frame_of(function);
        frame.iter().zip(inputs).for_each(|(&variable, value)| self.put(variable, self.mask, value));
        let outer_frame = std::mem::replace(&mut self.variables.frame, frame);
        self.calls.push((function.number, self.mask));
        self.builder.charge(Work::Call);
        let result = code(self, body);
        self.calls.pop();
        (self.variables.frame, self.path, self.is_printing) = (outer_frame, outer_path, was_printing);
        result
    }
}
