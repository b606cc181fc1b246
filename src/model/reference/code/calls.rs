//! Calls of the model's functions, and of whatever else only turns out to be a function when it runs.

use super::displays::Spread;
use super::inputs::Input;
use super::library_calls::Few;
use super::{Code, Translator, at, code};
use crate::model::diagnostic::{Fallible, Span};
use crate::model::library::Signature;
use crate::model::reference::calls::Arguments;
use crate::model::reference::heap::Shared;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::{Operand, push};
use crate::model::reference::value::{Closure, Value};
use crate::model::syntax::tree::{Call, Expression, ExpressionKind as E};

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
    let mut arguments = Arguments::of(positional);
    for (name, value) in named {
        arguments.named.push((name, value.value(machine)?));
    }
    machine.call_with(callee, arguments)
}

impl<'a> Unstarred<'a> {
    #[inline(never)]
    pub fn call(&self, machine: &mut Machine<'a>, callee: &Value) -> Fallible<Operand> {
        match callee {
            Value::Function(closure) if self.fit(&machine.definition(closure).signature) => {
                self.call_function(machine, closure)
            }
            Value::Builtin(builtin, site) if self.are_in_order(builtin.signature()) => {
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

    /// The slot of a parameter that is not already filled by position.
    fn slot_of(&self, name: &str, signature: &Signature) -> Option<usize> {
        signature
            .names()
            .position(|own| own == name)
            .filter(|&slot| slot >= self.positional.len().max(signature.nameless))
    }

    /// Whether each argument has a parameter of its own, and each parameter gets a value.
    fn fit(&self, signature: &Signature) -> bool {
        let is_named = |name: &str| self.named.iter().any(|(own, _)| *own == name);
        self.positional.len() <= signature.positional
            && self.named.iter().all(|(name, _)| self.slot_of(name, signature).is_some())
            && signature.parameters[self.positional.len()..]
                .iter()
                .all(|(name, is_optional)| *is_optional || is_named(name))
    }

    /// Puts the arguments that have no names on the stack, as the start of a frame, and gives its base.
    #[inline(always)]
    fn push_positional(&self, machine: &mut Machine<'a>) -> Fallible<usize> {
        let base = machine.memory.stack.len();
        for argument in &self.positional {
            let operand = argument.get(machine).inspect_err(|_| machine.memory.stack.truncate(base))?;
            push(&mut machine.memory.stack, operand);
        }
        Ok(base)
    }

    fn call_function(&self, machine: &mut Machine<'a>, closure: &Shared<Closure>) -> Fallible<Operand> {
        let signature = &machine.definition(closure).signature;
        let base = self.push_positional(machine)?;
        for (name, argument) in &self.named {
            let operand = argument.get(machine).inspect_err(|_| machine.memory.stack.truncate(base))?;
            machine.add_slots(base + signature.parameters.len());
            machine.memory.stack[base + self.slot_of(name, signature).unwrap_or_default()].put(operand);
        }
        machine.enter(closure, base)
    }
}

impl Translator<'_> {
    pub(super) fn call<'a>(&self, call: &'a Call, span: Span) -> Code<'a> {
        let named = call.named.iter().map(|(name, value)| (name.as_str(), self.input(value))).collect::<Vec<_>>();
        if call.positional.iter().any(Expression::is_starred) {
            return self.starred_call(&call.callee, self.spread(&call.positional), named, span);
        }
        let arguments = Unstarred { positional: self.inputs(&call.positional), named };
        match &call.callee.kind {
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
                let base = arguments.push_positional(machine)?;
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
                callee = callee.attribute(attribute)?;
            }
            let positional = positional.values(machine)?;
            call_with_names(machine, &callee, positional, &named)
        };
        code(move |machine| call(machine).map_err(at(&span)))
    }
}
