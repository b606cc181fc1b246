//! Runs the model's own functions. Their arguments are on the stack, as the first slots of the new frame.

use super::calls::{Arguments, Given};
use super::code::{Flow, FunctionCode, Translator, run_block};
use super::generators::Generator;
use super::heap::Shared;
use super::iteration::Iter;
use super::machine::Machine;
use super::operand::{Operand, push, truncate};
use super::value::{Closure, Value};
use crate::model::diagnostic::{Fallible, Fault};
use crate::model::library::{Method, Work};
use crate::model::syntax::tree::Function;
use std::rc::Rc;

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn definition(&self, closure: &Shared<Closure>) -> &'a Function {
        &self.host.module.functions[closure.get().function as usize]
    }

    #[inline(always)]
    pub(super) fn code_of(&mut self, function: u32) -> Rc<FunctionCode<'a>> {
        match &self.functions[function as usize] {
            Some(code) => Rc::clone(code),
            None => self.translate(function),
        }
    }

    #[cold]
    fn translate(&mut self, function: u32) -> Rc<FunctionCode<'a>> {
        let code = Translator { texts: &self.memory.texts }.function(&self.host.module.functions[function as usize]);
        Rc::clone(self.functions[function as usize].insert(Rc::new(code)))
    }

    /// Calls the trial function.
    pub fn call_with_arguments(&mut self, function: &Value) -> Fallible<Value> {
        let Value::Function(closure) = function else { return self.call(function, Arguments::default()) };
        let base = self.memory.stack.len();
        for (_, value) in &self.memory.arguments {
            push(&mut self.memory.stack, value.operand());
        }
        self.enter(closure, base).map(Operand::into_value)
    }

    /// A call with any arguments.
    pub(super) fn call_function(&mut self, closure: &Shared<Closure>, arguments: Arguments<'_>) -> Fallible<Operand> {
        let Function { name, signature, span, .. } = self.definition(closure);
        let (named, others): (Vec<_>, Vec<_>) =
            arguments.named.into_iter().partition(|(name, _)| !signature.takes_any_name || signature.has_name(name));
        // A library's function may have more parameters in Python.
        let (bound, more) = match span.is_library() {
            true => signature.bind(name, arguments.positional, named)?,
            false => signature.bind_own(name, arguments.positional, named)?,
        };
        let mut inputs: Vec<Value> = bound.into_iter().map(Option::unwrap_or_default).collect();
        inputs.extend(signature.takes_more.then(|| Value::tuple(more)));
        if signature.takes_any_name {
            let table = Shared::empty();
            self.dict_method(&table, Method::Update, Given { values: &[], named: &others })?;
            inputs.push(Value::Dict(table));
        }
        let base = self.memory.stack.len();
        self.memory.stack.append(&mut inputs);
        self.enter(closure, base)
    }

    /// The function's number, if this many arguments by position are all that it needs.
    #[inline(always)]
    pub(super) fn filled_by(&self, closure: &Shared<Closure>, arguments: usize) -> Option<u32> {
        let closure = closure.get();
        let function = self.host.module.functions.get(closure.function as usize)?;
        let is_filled =
            arguments == function.inputs && arguments == function.signature.positional && closure.cells.is_empty();
        is_filled.then_some(closure.function)
    }

    /// Makes the stack at least this long.
    #[inline(always)]
    pub(super) fn add_slots(&mut self, len: usize) {
        let stack = &mut self.memory.stack;
        if stack.len() < len {
            stack.extend((stack.len()..len).map(|_| Value::Unbound));
        }
    }

    /// Puts in the defaults, an empty `*args` and `**kwargs`, and the shared variables, and then runs the function.
    pub(super) fn enter(&mut self, closure: &Shared<Closure>, base: usize) -> Fallible<Operand> {
        // Nothing ever changes a closure, so it may stay borrowed.
        let closure = closure.get();
        let function = &self.host.module.functions[closure.function as usize];
        let given = self.memory.stack.len() - base;
        self.add_slots(base + function.slots);
        let slots = &mut self.memory.stack[base..];
        for (slot, default) in slots.iter_mut().zip(&closure.defaults) {
            if slot.bound().is_none() {
                slot.put(default.operand());
            }
        }
        if function.signature.takes_more && given <= closure.defaults.len() {
            slots[closure.defaults.len()] = Value::tuple(Vec::new());
        }
        if function.signature.takes_any_name && given < function.inputs {
            slots[function.inputs - 1] = Value::Dict(Shared::empty());
        }
        for (&(_, slot), cell) in function.captures.iter().zip(&closure.cells) {
            if let Value::Cell(cell) = cell {
                slots[slot as usize].release();
                std::mem::forget(std::mem::replace(&mut slots[slot as usize], Value::Cell(cell.clone())));
            }
        }
        self.run_function(closure.function, base)
    }

    /// Makes a generator of the call at hand.
    #[inline(never)]
    fn put_aside(&mut self, function: u32) -> Fallible<Flow> {
        self.charge(Work::Call)?;
        let slots = self.memory.stack.split_off(self.base);
        let generator = Generator { function, slots, first: Iter::Done, inner: Vec::new(), place: 0 };
        self.result = Operand::Iterator(Shared::new(Iter::Generator(Box::new(generator))));
        Ok(Flow::Return)
    }

    #[inline(always)]
    pub(super) fn run_function(&mut self, function: u32, base: usize) -> Fallible<Operand> {
        if function == self.trial_function || self.refuses_functions {
            self.has_refused_a_function = true;
            return Err(self.own_call(function));
        }
        self.add_slots(base + self.host.module.functions[function as usize].slots);
        let code = self.code_of(function);
        let outer = std::mem::replace(&mut self.base, base);
        let flow = match &*code {
            FunctionCode::Statements(body) => {
                self.charge(Work::Call).and_then(|()| self.deeper(|this| run_block(this, body)))
            }
            FunctionCode::Generator(_) => Ok(Flow::Next),
            FunctionCode::Yielding(_) => self.put_aside(function),
        };
        self.base = outer;
        truncate(&mut self.memory.stack, base);
        Ok(match flow.map_err(Fault::out_of_call)? {
            Flow::Return => std::mem::take(&mut self.result),
            Flow::Next | Flow::Break | Flow::Continue => Operand::None,
        })
    }
}
