//! Calls of the libraries' functions and of methods. The commonest have code of their own.

use super::calls::Unstarred;
use super::inputs::Input;
use super::{Code, Translator, at, code};
use crate::model::diagnostic::{Fallible, Span};
use crate::model::library::{Behaviour, Builtin, Core, Distribution, Method, Pick, Work};
use crate::model::reference::builtins::range;
use crate::model::reference::calls::Given;
use crate::model::reference::heap::Shared;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::Operand;
use crate::model::reference::reductions::extreme_of_two;
use crate::model::reference::value::Value;
use crate::model::syntax::tree::{Attribute, Call};
use crate::random::samplers::unit;
use std::mem::ManuallyDrop;

/// The most parameters that a method, and all but a few functions, take by position.
pub const MOST_IN_ORDER: usize = 3;
/// The most parameters and further arguments in a call that needs no memory of its own.
const SHORT_CALL: usize = 6;

/// The arguments of a short call. They are filled in place, and a number among them takes no call to drop.
pub struct Few<const N: usize>(pub ManuallyDrop<[Value; N]>);

impl<const N: usize> Few<N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ManuallyDrop::new([const { Value::Unbound }; N]))
    }

    #[inline(always)]
    pub fn given(&self, count: usize) -> Given<'_> {
        Given { values: &self.0[..count], named: &[] }
    }
}

impl<const N: usize> Drop for Few<N> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.iter_mut().for_each(Value::release);
    }
}

impl Few<MOST_IN_ORDER> {
    #[inline(always)]
    pub fn fill<'a>(&mut self, machine: &mut Machine<'a>, arguments: &[Input<'a>]) -> Fallible {
        for (value, argument) in self.0.iter_mut().zip(arguments) {
            value.put(argument.get(machine)?);
        }
        Ok(())
    }
}

/// A call whose arguments are the first parameters. `shortcut` gives `None` for what it leaves to the general code.
fn in_order<'a>(
    (builtin, site): (Builtin, u32),
    arguments: Box<[Input<'a>]>,
    span: Span,
    shortcut: impl Fn(&mut Machine<'a>, &[Value; MOST_IN_ORDER]) -> Option<Fallible<Operand>> + 'a,
) -> Code<'a> {
    code(move |machine| {
        let mut values = Few::new();
        values.fill(machine, &arguments)?;
        machine.charge(Work::Call).map_err(at(&span))?;
        match shortcut(machine, &values.0) {
            Some(result) => result.map_err(at(&span)),
            None => machine.charged_builtin(builtin, site, values.given(arguments.len())).map_err(at(&span)),
        }
    })
}

/// A call with a few names or further arguments. It was checked when the source was read.
fn short_call<'a>(builtin: Builtin, site: u32, arguments: Unstarred<'a>, span: Span) -> Code<'a> {
    let signature = builtin.signature();
    let count = signature.parameters.len() + arguments.positional.len().saturating_sub(signature.positional);
    let by_position = (0..signature.positional).chain(signature.parameters.len()..).zip(arguments.positional);
    let by_name = arguments
        .named
        .into_iter()
        .map(|(name, value)| (signature.names().position(|own| own == name).unwrap_or_default(), value));
    let placed: Vec<(usize, Input<'a>)> = by_position.chain(by_name).collect();
    code(move |machine| {
        let mut values = Few::<SHORT_CALL>::new();
        for (place, argument) in &placed {
            values.0[*place].put(argument.get(machine)?);
        }
        machine.deeper(|machine| machine.builtin(builtin, site, values.given(count))).map_err(at(&span))
    })
}

impl Translator<'_> {
    pub(super) fn builtin_call<'a>(
        &self,
        builtin: Builtin,
        site: u32,
        call: &'a Call,
        arguments: Unstarred<'a>,
        span: Span,
    ) -> Code<'a> {
        let signature = builtin.signature();
        let count = arguments.positional.len();
        if let (Behaviour::Core(function @ (Core::Max | Core::Min)), 2, []) =
            (builtin.behaviour(), count, &arguments.named[..])
        {
            return code(move |machine| {
                let (a, b) = (arguments.positional[0].get(machine)?, arguments.positional[1].get(machine)?);
                match extreme_of_two(function, a, b) {
                    Ok(best) => machine.charge(Work::Call).map(|()| best),
                    Err(both) => {
                        let [a, b] = both.map(Operand::into_value);
                        // The further arguments come after `key` and `default`.
                        let given = Given { values: &[a, Value::Unbound, Value::Unbound, b], named: &[] };
                        machine.deeper(|machine| machine.builtin(builtin, site, given))
                    }
                }
                .map_err(at(&span))
            });
        }
        if !arguments.are_in_order(signature) || count > MOST_IN_ORDER {
            let width = signature.parameters.len() + count.saturating_sub(signature.positional);
            if width <= SHORT_CALL && !signature.takes_any_name {
                return short_call(builtin, site, arguments, span);
            }
            return code(move |machine| arguments.call(machine, &Value::Builtin(builtin, site)).map_err(at(&span)));
        }
        let callee = (builtin, site);
        let arguments = arguments.positional;
        match builtin.behaviour() {
            _ if builtin.gives_numpy_numbers() => in_order(callee, arguments, span, |_, _| None),
            Behaviour::Distribution(Distribution::Unit) if count == 0 => code(move |machine| {
                let word = machine.charge(Work::Call).and_then(|()| machine.word(site));
                word.map(|word| Operand::float(unit(word))).map_err(at(&span))
            }),
            Behaviour::Core(Core::Len) => {
                let general = in_order(callee, arguments, span, |_, [object, ..]| {
                    Some(Ok(Operand::Int(object.len()?.try_into().ok()?)))
                });
                let Some(leaf) = self.leaf(&call.positional[0]) else { return general };
                code(move |machine| match leaf.peek(machine).len().and_then(|len| len.try_into().ok()) {
                    Some(len) => machine.charge(Work::Call).map(|()| Operand::Int(len)).map_err(at(&span)),
                    None => general(machine),
                })
            }
            Behaviour::Core(Core::Range) => in_order(callee, arguments, span, |_, values| {
                Some(Ok(Operand::Range(Shared::new(range(Given { values, named: &[] }).ok()?))))
            }),
            Behaviour::Core(Core::Abs) => in_order(callee, arguments, span, |_, values| match values[0] {
                Value::Int(int) => Some(Ok(Operand::Int(int.checked_abs()?))),
                Value::Float(float) => Some(Ok(Operand::float(float.abs()))),
                _ => None,
            }),
            Behaviour::Core(Core::Int) => in_order(callee, arguments, span, |_, values| match *values {
                [Value::Float(float), Value::Unbound, _] if float.abs() < 1e18 => Some(Ok(Operand::Int(float as i64))),
                _ => None,
            }),
            Behaviour::Pick(Pick::RandInt) => in_order(callee, arguments, span, move |machine, values| match *values {
                [Value::Int(low), Value::Int(high), _] => {
                    Some(machine.between(site, low, high.into()).map(Operand::Int))
                }
                _ => None,
            }),
            Behaviour::Pick(Pick::RandRange) => {
                in_order(callee, arguments, span, move |machine, values| match *values {
                    [Value::Int(stop @ 1..), Value::Unbound, _] => {
                        Some(machine.between(site, 0, (stop - 1).into()).map(Operand::Int))
                    }
                    _ => None,
                })
            }
            Behaviour::Pick(Pick::Choice) => in_order(callee, arguments, span, move |machine, [population, ..]| {
                (!population.may_have_specials()).then(|| machine.choice(site, population, None))
            }),
            _ => in_order(callee, arguments, span, |_, _| None),
        }
    }

    pub(super) fn method_call<'a>(&self, attribute: &'a Attribute, arguments: Unstarred<'a>, span: Span) -> Code<'a> {
        let object = self.input(&attribute.object);
        let method = attribute.method.filter(|method| arguments.are_in_order(method.signature()));
        let call = MethodCall { attribute, method, arguments, span };
        match method {
            Some(Method::Append) => code(move |machine| match object.get(machine)? {
                Operand::List(list) => {
                    let item = call.arguments.positional[0].get(machine)?;
                    machine.charge(Work::Call).map_err(at(&span))?;
                    list.push(item);
                    Ok(Operand::None)
                }
                other => call.on_any(machine, other),
            }),
            Some(Method::Add) => code(move |machine| match object.get(machine)? {
                Operand::Set(set) => {
                    let item = call.arguments.positional[0].get(machine)?.into_value();
                    let added = machine.charge(Work::Call).and_then(|()| machine.add_to_set(&set, &item));
                    added.map(|()| Operand::None).map_err(at(&span))
                }
                other => call.on_any(machine, other),
            }),
            Some(Method::Get) => code(move |machine| match object.get(machine)? {
                Operand::Dict(table) => {
                    let key = call.arguments.positional[0].get(machine)?.into_value();
                    let default = match call.arguments.positional.get(1) {
                        Some(default) => default.get(machine)?,
                        None => Operand::None,
                    };
                    let (hash, key) =
                        machine.charge(Work::Call).and_then(|()| machine.key_in(&table, &key)).map_err(at(&span))?;
                    let Some(value) = table.get().get(hash, &key).map(Value::operand) else { return Ok(default) };
                    default.discard();
                    Ok(value)
                }
                other => call.on_any(machine, other),
            }),
            Some(Method::Pop | Method::Remove) if call.arguments.positional.len() <= 1 => {
                code(move |machine| match object.get(machine)? {
                    Operand::List(list) => {
                        let argument = match call.arguments.positional.first() {
                            Some(argument) => argument.get(machine)?.into_value(),
                            None => Value::Int(-1),
                        };
                        machine.charge(Work::Call).map_err(at(&span))?;
                        match call.method {
                            Some(Method::Pop) => machine.pop(&list, &argument),
                            _ => machine.remove(&list, &argument).map(|()| Operand::None),
                        }
                        .map_err(at(&span))
                    }
                    other => call.on_any(machine, other),
                })
            }
            _ => code(move |machine| object.get(machine).and_then(|object| call.on_any(machine, object))),
        }
    }
}

struct MethodCall<'a> {
    attribute: &'a Attribute,
    /// Only if the arguments are its first parameters.
    method: Option<Method>,
    arguments: Unstarred<'a>,
    span: Span,
}

impl<'a> MethodCall<'a> {
    #[inline(never)]
    fn on_any(&self, machine: &mut Machine<'a>, object: Operand) -> Fallible<Operand> {
        let object = match object {
            Operand::Object(object) => {
                return self.arguments.call_method(machine, object, self.attribute).map_err(at(&self.span));
            }
            other => other.into_value(),
        };
        match self.method {
            Some(method)
                if !matches!(
                    object,
                    Value::Library(_) | Value::Class(_) | Value::Compound(..) | Value::Builtin(..)
                ) =>
            {
                let mut values = Few::new();
                values.fill(machine, &self.arguments.positional)?;
                machine.method(&object, method, values.given(self.arguments.positional.len()))
            }
            _ => machine.attribute(object, self.attribute).and_then(|callee| self.arguments.call(machine, &callee)),
        }
        .map_err(at(&self.span))
    }
}
