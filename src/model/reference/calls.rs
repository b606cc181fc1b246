//! Calls of the model's functions, of the libraries' and of methods.

use super::heap::Shared;
use super::machine::Machine;
use super::statements::Flow;
use super::value::{Closure, Value};
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{Behaviour, Builtin, Core, Distribution, Method, Signature, Work};
use crate::model::syntax::tree::{Attribute, Body, Call, Expression, ExpressionKind};
use crate::random::samplers::unit;

/// The arguments of a call, as written.
#[derive(Default)]
pub struct Arguments<'a> {
    pub positional: Vec<Value>,
    pub named: Vec<(&'a str, Value)>,
}

/// The arguments of a library's function, in the order of its parameters. Any further ones follow.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub values: &'a [Value],
    /// Only for a function that takes any names.
    pub named: &'a [(&'a str, Value)],
}

impl<'a> Given<'a> {
    /// It is unbound if it was left out.
    #[inline]
    pub fn at(self, index: usize) -> &'a Value {
        self.values.get(index).unwrap_or(&Value::Unbound)
    }

    pub fn from(self, index: usize) -> &'a [Value] {
        self.values.get(index..).unwrap_or(&[])
    }
}

impl Arguments<'_> {
    pub fn of(positional: impl Into<Vec<Value>>) -> Self {
        Self { positional: positional.into(), named: Vec::new() }
    }

    fn bound<T>(self, name: &str, signature: &Signature, run: impl FnOnce(Given<'_>) -> Fallible<T>) -> Fallible<T> {
        let (named, any) = if signature.takes_any_name { (Vec::new(), self.named) } else { (self.named, Vec::new()) };
        let (bound, more) = signature.bind(name, self.positional, named)?;
        let values: Vec<Value> = bound.into_iter().map(Option::unwrap_or_default).chain(more).collect();
        run(Given { values: &values, named: &any })
    }
}

impl Value {
    /// What a dot after this value gives.
    pub fn attribute(self, attribute: &Attribute) -> Fallible<Self> {
        let of_library = |library| attribute.of_generators.iter().find(|(own, _)| *own == library);
        match (&self, attribute.method) {
            (Self::Library(library), _) => {
                of_library(*library).map(|&(_, builtin)| Self::Builtin(builtin, attribute.site))
            }
            (_, method) => method.map(|method| Self::Method(method, Shared::new(self.clone()))),
        }
        .ok_or_else(|| self.lacks(&attribute.name))
    }

    pub(super) fn lacks(&self, method: &str) -> Fault {
        let fault = fault!("{} has no method `{method}`", self.described());
        match (self, method) {
            (Self::List(_), "add") => fault.help("a list has `append`"),
            (Self::Set(_), "append") => fault.help("a set has `add`"),
            (Self::Dict(_), "add" | "append") => fault.help("an empty set is set(), since {} is an empty dict"),
            (Self::Range(_) | Self::Tuple(_), _) => fault.help("make a list of it first, with list(...)"),
            _ => self.misplaced(fault),
        }
    }
}

const SHORT_CALL: usize = 6;

fn is_short(signature: &Signature, call: &Call) -> bool {
    signature.parameters.len() + call.positional.len().saturating_sub(signature.positional) <= SHORT_CALL
        && !signature.takes_any_name
        && !call.positional.iter().any(Expression::is_starred)
}

impl Machine<'_> {
    #[inline]
    pub(super) fn evaluate_call(&mut self, call: &Call) -> Fallible<Value> {
        // `random()` is the commonest call, and has no arguments to sort out.
        if let ExpressionKind::Builtin(builtin, site) = call.callee.kind
            && call.positional.is_empty()
            && matches!(builtin.behaviour(), Behaviour::Distribution(Distribution::Unit))
        {
            return self.charge(Work::Call).and_then(|()| self.word(site)).map(|word| Value::Float(unit(word)));
        }
        let is_plain = call.named.is_empty() && !call.positional.iter().any(Expression::is_starred);
        let fits = |signature: &Signature| is_plain && signature.takes_in_order(call.positional.len());
        let callee = match &call.callee.kind {
            ExpressionKind::Builtin(builtin, site)
                if !fits(builtin.signature()) && is_short(builtin.signature(), call) =>
            {
                return self.short_call(*builtin, *site, call);
            }
            ExpressionKind::Builtin(builtin, site) => Value::Builtin(*builtin, *site),
            ExpressionKind::Attribute(attribute) => match (self.evaluate(&attribute.object)?, attribute.method) {
                (object, Some(method)) if fits(method.signature()) && !matches!(object, Value::Library(_)) => {
                    return self.in_order(&call.positional, |this, given| this.method(&object, method, given));
                }
                (object, _) => object.attribute(attribute)?,
            },
            _ => self.evaluate(&call.callee)?,
        };
        match &callee {
            Value::Builtin(builtin, site) if fits(builtin.signature()) => {
                self.in_order(&call.positional, |this, given| this.builtin(*builtin, *site, given))
            }
            Value::Function(closure)
                if fits(&self.host.module.functions[closure.get().function as usize].signature) =>
            {
                let base = self.memory.stack.len();
                for argument in &call.positional {
                    let value = self.evaluate(argument).inspect_err(|_| self.memory.stack.truncate(base))?;
                    self.memory.stack.push(value);
                }
                self.enter(closure, base)
            }
            _ => self.call_with_names(&callee, call),
        }
    }

    /// A call with a few arguments by position needs no memory of its own.
    #[inline(always)]
    fn in_order(
        &mut self,
        arguments: &[Expression],
        run: impl FnOnce(&mut Self, Given<'_>) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let mut values = [Value::Unbound, Value::Unbound, Value::Unbound];
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = self.evaluate(argument)?;
        }
        run(self, Given { values: &values[..arguments.len()], named: &[] })
    }

    /// Nor does a call with a few names or further arguments. It was checked when the source was read.
    #[inline(never)]
    fn short_call(&mut self, builtin: Builtin, site: u32, call: &Call) -> Fallible<Value> {
        let (signature, mut values) = (builtin.signature(), [const { Value::Unbound }; SHORT_CALL]);
        let mut count = signature.parameters.len();
        for (index, argument) in call.positional.iter().enumerate() {
            let is_further = index >= signature.positional;
            values[if is_further { count } else { index }] = self.evaluate(argument)?;
            count += usize::from(is_further);
        }
        for (name, argument) in &call.named {
            values[signature.names().position(|known| known == name).unwrap_or_default()] = self.evaluate(argument)?;
        }
        self.deeper(|this| this.builtin(builtin, site, Given { values: &values[..count], named: &[] }))
    }

    #[inline(never)]
    fn call_with_names(&mut self, callee: &Value, call: &Call) -> Fallible<Value> {
        let mut arguments = Arguments::of(self.spread(&call.positional)?);
        for (name, value) in &call.named {
            arguments.named.push((name, self.evaluate(value)?));
        }
        self.call(callee, arguments)
    }

    pub fn call(&mut self, callee: &Value, arguments: Arguments<'_>) -> Fallible<Value> {
        match callee {
            Value::Builtin(builtin, site) => self.deeper(|this| {
                arguments.bound(builtin.name(), builtin.signature(), |given| this.builtin(*builtin, *site, given))
            }),
            Value::Method(method, object) => {
                let object = object.get().clone();
                self.deeper(|this| {
                    arguments.bound(method.name(), method.signature(), |given| this.method(&object, *method, given))
                })
            }
            Value::Function(closure) => {
                let function = &self.host.module.functions[closure.get().function as usize];
                let (bound, more) = function.signature.bind(&function.name, arguments.positional, arguments.named)?;
                let base = self.memory.stack.len();
                self.memory.stack.extend(bound.into_iter().map(Option::unwrap_or_default));
                if function.signature.takes_more {
                    self.memory.stack.push(Value::tuple(more));
                }
                self.enter(closure, base)
            }
            Value::Library(library) => {
                let fault = fault!("`{}` is a module, not a function", library.name());
                Err(fault.help("name one of its functions, as in random.random()"))
            }
            _ => {
                let fault = fault!("{} cannot be called", callee.described());
                Err(fault.help(
                    "look for a missing `*`, round brackets for square ones, or a variable that hides a function",
                ))
            }
        }
    }

    /// Calls the trial function.
    pub fn call_with_arguments(&mut self, function: &Value) -> Fallible<Value> {
        let Value::Function(closure) = function else { return self.call(function, Arguments::default()) };
        let base = self.memory.stack.len();
        self.memory.stack.extend(self.memory.arguments.iter().map(|(_, value)| value.clone()));
        self.enter(closure, base)
    }

    /// Runs a function whose arguments are on the stack, from `base`.
    fn enter(&mut self, closure: &Shared<Closure>, base: usize) -> Fallible<Value> {
        // Nothing ever changes a closure, so it may stay borrowed.
        let closure = closure.get();
        if closure.function == self.trial_function {
            return Err(self.own_call());
        }
        let function = &self.host.module.functions[closure.function as usize];
        let (parameters, given) = (closure.defaults.len(), self.memory.stack.len() - base);
        self.memory.stack.resize(base + function.slots, Value::Unbound);
        let slots = &mut self.memory.stack[base..];
        for (slot, default) in slots.iter_mut().zip(&closure.defaults).filter(|(slot, _)| slot.bound().is_none()) {
            slot.clone_from(default);
        }
        if function.signature.takes_more && given <= parameters {
            slots[parameters] = Value::tuple(Vec::new());
        }
        for (&(_, slot), cell) in function.captures.iter().zip(&closure.cells) {
            slots[slot as usize] = cell.clone();
        }
        let outer = std::mem::replace(&mut self.base, base);
        let flow = match &function.body {
            Body::Statements(body) => self.charge(Work::Call).and_then(|()| self.deeper(|this| this.block(body))),
            Body::Generator(_) => Ok(Flow::Next),
        };
        self.base = outer;
        self.memory.stack.truncate(base);
        Ok(if let Flow::Return(value) = flow.map_err(Fault::out_of_call)? { value } else { Value::None })
    }

    #[inline]
    fn builtin(&mut self, builtin: Builtin, site: u32, given: Given<'_>) -> Fallible<Value> {
        self.charge(Work::Call)?;
        let result = match builtin.behaviour() {
            Behaviour::Core(core) => self.core(core, given),
            Behaviour::Real(operation) => {
                let x = given.at(0).float()?;
                super::math::checked(builtin.name(), operation.apply(x), &[x])
            }
            Behaviour::RealPerLane(operation) => {
                let (x, y) = (given.at(0).float()?, given.at(1).bound().map_or(Ok(0.0), Value::float)?);
                super::math::checked(builtin.name(), (operation.function)(x, y, 0.0), &[x, y][..given.values.len()])
            }
            Behaviour::Math(function) => self.math(function, builtin.name(), given),
            Behaviour::Distribution(distribution) => self.distribution(distribution, (builtin, site), given),
            Behaviour::Pick(pick) => self.pick(pick, site, given),
            Behaviour::Seed => self.note_seed(builtin.library(), given.at(0)).map(|()| Value::None),
            Behaviour::NewGenerator(library) => self.note_seed(library, given.at(0)).map(|()| Value::Library(library)),
        };
        if builtin.gives_numpy_numbers() { result.map(Value::into_numpy) } else { result }
    }

    #[inline]
    fn method(&mut self, object: &Value, method: Method, given: Given<'_>) -> Fallible<Value> {
        self.charge(Work::Call)?;
        match (object, method) {
            (Value::List(_) | Value::Tuple(_) | Value::Range(_), Method::Count | Method::Index) => {
                self.search(object, method, given)
            }
            (Value::List(list), _) => self.list_method(list, method, given),
            (Value::Set(set), _) => self.set_method(set, method, given),
            (Value::Dict(dict), _) => self.dict_method(dict, method, given),
            (Value::Text(text), _) => self.string_method(&text.get().string, method, given),
            (Value::Builtin(builtin, _), Method::FromKeys)
                if matches!(builtin.behaviour(), Behaviour::Core(Core::Dict)) =>
            {
                self.dict_method(&Shared::empty(), method, given)
            }
            (Value::Float(_) | Value::Int(_) | Value::NumpyFloat(_) | Value::NumpyInt(_), Method::IsInteger) => {
                Ok(Value::Bool(object.float()?.fract() == 0.0))
            }
            _ => Err(object.lacks(method.name())),
        }
    }
}
