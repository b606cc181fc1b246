//! Calls of the model's functions, and of whatever else only turns out to be a function when it runs.

use super::displays::Spread;
use super::inputs::Input;
use super::library_calls::{Few, MOST_IN_ORDER};
use super::{Code, Translator, at, code};
use crate::model::diagnostic::{Fallible, Span, fault, shortened};
use crate::model::library::{Behaviour, Core, Exception, Name, Signature};
use crate::model::reference::calls::Arguments;
use crate::model::reference::heap::Shared;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::{Operand, push};
use crate::model::reference::value::{Closure, Value};
use crate::model::syntax::tree::{Call, Expression, ExpressionKind as E};
use rustc_hash::FxHashSet;
use std::borrow::Cow;

/// The arguments of a call that has no starred one.
pub struct Unstarred<'a> {
    pub positional: Box<[Input<'a>]>,
    pub named: Vec<(&'a str, Input<'a>)>,
}

fn call_with_names<'a>(
    machine: &mut Machine<'a>,
    callee: &Value,
    positional: Vec<Value>,
    named: &[(&'a str, Input<'a>)],
) -> Fallible<Operand> {
    let mut given: Vec<(Cow<'a, str>, Value)> = Vec::new();
    for (name, value) in named {
        let value = value.value(machine)?;
        if *name != Call::ANY_NAMES {
            given.push((Cow::Borrowed(name), value));
            continue;
        }
        if !matches!(value, Value::Dict(_)) && value.special(Name::KEYS).is_none() {
            return Err(value.misplaced(fault!("`**` needs a dict, not {}", value.described())));
        }
        for (key, value) in machine.entries(&value)?.iter() {
            given.push((key.value.string()?.into(), value.clone()));
        }
    }
    let mut seen = FxHashSet::default();
    if named.iter().any(|(name, _)| *name == Call::ANY_NAMES)
        && let Some((name, _)) = given.iter().find(|(name, _)| !seen.insert(name))
    {
        return Err(fault!("`{}` is given twice", shortened(name)).help("drop one").raising(Exception::TypeError));
    }
    let named = given.iter().map(|(name, value)| (&**name, value.clone())).collect();
    machine.call_with(callee, Arguments { positional, named })
}

impl<'a> Unstarred<'a> {
    #[inline(never)]
    pub fn call(&self, machine: &mut Machine<'a>, callee: &Value) -> Fallible<Operand> {
        match callee {
            Value::Function(closure) if self.fit(&machine.definition(closure).signature, 0) => {
                self.call_function(machine, closure, None)
            }
            Value::Class(class) if let Some(made) = self.construct(machine, class) => made,
            Value::Builtin(builtin, site)
                if self.are_in_order(builtin.signature()) && self.positional.len() <= MOST_IN_ORDER =>
            {
                let mut values = Few::new();
                values.fill(machine, &self.positional)?;
                machine.builtin(*builtin, *site, values.given(self.positional.len()))
            }
            _ => {
                let positional = self.positional.iter().map(|value| value.value(machine)).collect::<Fallible<_>>()?;
                call_with_names(machine, callee, positional, &self.named)
            }
        }
    }

    pub fn are_in_order(&self, signature: &Signature) -> bool {
        self.named.is_empty() && signature.takes_in_order(self.positional.len())
    }

    /// Whether each argument has a parameter of its own, and each parameter gets a value. The first `taken` parameters have theirs.
    #[inline]
    pub fn fit(&self, signature: &Signature, taken: usize) -> bool {
        let filled = taken + self.positional.len();
        let is_named = |name: &str| self.named.iter().any(|(own, _)| *own == name);
        filled <= signature.positional
            && self
                .named
                .iter()
                .all(|(name, _)| signature.names().skip(filled.max(signature.nameless)).any(|own| own == *name))
            && signature.parameters[filled..].iter().all(|(name, is_optional)| *is_optional || is_named(name))
    }

    /// Puts the arguments that have no names on the stack, in the frame that starts at `base`.
    #[inline(always)]
    fn push_positional(&self, machine: &mut Machine<'a>, base: usize) -> Fallible {
        for argument in &self.positional {
            let operand = argument.get(machine).inspect_err(|_| machine.memory.stack.truncate(base))?;
            push(&mut machine.memory.stack, operand);
        }
        Ok(())
    }

    /// `object` is the first argument of a method.
    pub fn call_function(
        &self,
        machine: &mut Machine<'a>,
        closure: &Shared<Closure>,
        object: Option<Operand>,
    ) -> Fallible<Operand> {
        let signature = &machine.definition(closure).signature;
        let base = machine.memory.stack.len();
        if let Some(object) = object {
            push(&mut machine.memory.stack, object);
        }
        self.push_positional(machine, base)?;
        for (name, argument) in &self.named {
            let operand = argument.get(machine).inspect_err(|_| machine.memory.stack.truncate(base))?;
            machine.add_slots(base + signature.parameters.len());
            machine.memory.stack[base + signature.names().position(|own| own == *name).unwrap_or_default()]
                .put(operand);
        }
        machine.enter(closure, base)
    }
}

impl Translator<'_> {
    pub(super) fn call<'a>(&self, call: &'a Call, span: Span) -> Code<'a> {
        let named = call.named.iter().map(|(name, value)| (name.as_str(), self.input(value))).collect::<Vec<_>>();
        if call.is_spread() {
            return self.starred_call(&call.callee, self.spread(&call.positional), named, span);
        }
        let arguments = Unstarred { positional: self.inputs(&call.positional), named };
        match &call.callee.kind {
            E::Builtin(builtin, site) if matches!(builtin.behaviour(), Behaviour::Core(Core::Print)) => {
                let print = self.builtin_call(*builtin, *site, call, arguments, span);
                code(move |machine| {
                    let outer = machine.printing_frame.replace(machine.base);
                    let result = print(machine);
                    machine.printing_frame = outer;
                    result
                })
            }
            E::Builtin(builtin, site) => self.builtin_call(*builtin, *site, call, arguments, span),
            E::Attribute(attribute) => self.method_call(attribute, arguments, span),
            _ => self.function_call(&call.callee, arguments, span),
        }
    }

    fn function_call<'a>(&self, callee: &'a Expression, arguments: Unstarred<'a>, span: Span) -> Code<'a> {
        let leaf = self.leaf(callee).filter(|_| arguments.named.is_empty());
        let callee = self.input(callee);
        code(move |machine| {
            // Most functions need nothing from their closure, which then need not be held.
            if let Some(Value::Function(closure)) = leaf.as_ref().map(|leaf| leaf.peek(machine))
                && let Some(function) = machine.filled_by(closure, arguments.positional.len())
            {
                let base = machine.memory.stack.len();
                arguments.push_positional(machine, base)?;
                return machine.run_function(function, base).map_err(at(&span));
            }
            let callee = callee.value(machine)?;
            arguments.call(machine, &callee).map_err(at(&span))
        })
    }

    fn starred_call<'a>(
        &self,
        callee: &'a Expression,
        positional: Spread<'a>,
        named: Vec<(&'a str, Input<'a>)>,
        span: Span,
    ) -> Code<'a> {
        // A missing method is blamed on the whole call.
        let (callee, attribute) = match &callee.kind {
            E::Attribute(attribute) => (self.input(&attribute.object), Some(attribute)),
            _ => (self.input(callee), None),
        };
        let call = move |machine: &mut Machine<'a>| {
            let mut callee = callee.value(machine)?;
            if let Some(attribute) = attribute {
                callee = machine.attribute(callee, attribute)?;
            }
            let positional = positional.values(machine)?;
            call_with_names(machine, &callee, positional, &named)
        };
        code(move |machine| call(machine).map_err(at(&span)))
    }
}
