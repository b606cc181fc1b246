//! A function that ends by calling itself, as a loop.
//!
//! The call may be an operand, as in `return roll + again()`. Then the other operands wait in a list until a call returns.

use super::calls::Arguments;
use super::symbol::{Function, Symbol};
use super::{Compiler, Key, Step};
use crate::model::reference::Compound;
use crate::model::syntax::tree::{Call, Expression, ExpressionKind as E, Operator, Statement, Variable};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::ir::{FALSE, ListId};
use std::rc::Rc;

/// With the calls that lead here and those that it makes, this is within the reference's limit.
const MOST_REPEATS: f64 = 400.0;

#[derive(Clone)]
pub struct Repeating {
    function: Rc<Function>,
    frame: Vec<Key>,
    /// How many calls lead to it.
    depth: usize,
    /// Jumping here starts the next call.
    again: usize,
    /// How many handlers are outside it.
    handlers: usize,
    waiting: ListId,
    /// With whether the call is its left operand.
    operator: Option<(Operator, bool)>,
}

impl Compiler<'_, '_> {
    pub(super) fn repeating_body(&mut self, function: &Rc<Function>, body: &[Statement]) -> Step<Symbol> {
        let (waiting, frame, handlers) = (self.new_rows(false), self.variables.frame.clone(), self.handlers.len());
        let outer = self.repeating.take();
        let result = self.returning(|this| {
            this.repeat(None, |this, calls| {
                this.within(calls, Bounds::new(0.0, MOST_REPEATS))?;
                let repeated = this.with_exit(|this, again| {
                    let function = Rc::clone(function);
                    this.repeating = Some(Repeating {
                        function,
                        frame,
                        depth: this.calls.len(),
                        again,
                        handlers,
                        waiting,
                        operator: None,
                    });
                    this.statements(body).and_then(|()| this.leave(this.exits.of_return, Symbol::NONE))
                });
                repeated.map(drop)
            });
            this.go_on_in(FALSE).map(|()| Symbol::NONE)
        });
        let Some((operator, is_left)) = std::mem::replace(&mut self.repeating, outer).and_then(|own| own.operator)
        else {
            return result;
        };
        let (total, operands) = (self.new_variable(result?), self.reversed(&Symbol::Rows(waiting))?);
        self.each(&operands, &mut |this, operand| {
            let inner = this.get(total).and_then(|inner| this.present(inner))?;
            let (a, b) = if is_left { (inner, operand) } else { (operand, inner) };
            this.binary(operator, &a, &b).and_then(|result| this.set(total, result))
        })?;
        self.get(total)
    }

    /// Compiles a `return`.
    pub(super) fn give_back(&mut self, value: &Expression) -> Step {
        let is_last = |own: &Repeating| own.depth == self.calls.len() && own.handlers == self.handlers.len();
        let is_fixed =
            |operand: &Expression| matches!(operand.kind, E::Int(_) | E::Float(_) | E::Variable(Variable::Local(_)));
        match &value.kind {
            _ if !self.repeating.as_ref().is_some_and(is_last) => {}
            E::Conditional(parts) => {
                let holds = self.condition(&parts[0])?;
                return self.when(holds, |this| this.give_back(&parts[1])).and_then(|()| self.give_back(&parts[2]));
            }
            E::Call(call) if self.calls_itself(call) => return self.call_again(call),
            E::Binary(operator, operands) => {
                for (call, other, is_left) in [(&operands[1], &operands[0], false), (&operands[0], &operands[1], true)]
                {
                    if let E::Call(call) = &call.kind
                        && (!is_left || is_fixed(other))
                        && self.calls_itself(call)
                    {
                        return self.wait(other, (*operator, is_left)).and_then(|()| self.call_again(call));
                    }
                }
            }
            _ => {}
        }
        self.evaluate_optional(value).and_then(|value| self.leave(self.exits.of_return, value))
    }

    fn wait(&mut self, operand: &Expression, operator: (Operator, bool)) -> Step {
        let operand = self.evaluate(operand)?;
        match self.repeating.as_mut().map(|own| (own.waiting, *own.operator.get_or_insert(operator))) {
            Some((waiting, first)) if first == operator => self.add(waiting, &operand),
            _ => self.decline("recursion", "write it as a loop"),
        }
    }

    /// The function that a call is of, and the object of a method. Only for a callee whose evaluation does nothing.
    fn callee_of(&mut self, call: &Call) -> Option<(Symbol, Option<Symbol>)> {
        let variable = call.callee.attribute().map_or(&call.callee, |attribute| &attribute.object);
        let E::Variable(variable) = variable.kind else { return None };
        let (value, Some(attribute)) = (self.peek_variable(variable), call.callee.attribute()) else {
            return Some((self.peek_variable(variable), None));
        };
        let [class] = &self.classes_of(&value).ok()?[..] else { return None };
        let has_field = self.field(&value, attribute.key).ok()?.bound().is_some();
        let member = super::attributes::member_of(class, attribute.key);
        (!has_field && member.parts_as(Compound::Property).is_none()).then_some((Symbol::Known(member), Some(value)))
    }

    fn calls_itself(&mut self, call: &Call) -> bool {
        let (Some((callee, _)), Some(own)) = (self.callee_of(call), &self.repeating) else { return false };
        match &callee {
            Symbol::Function(function) => Rc::ptr_eq(function, &own.function),
            Symbol::Known(crate::model::reference::Value::Function(closure)) => {
                own.function.address == Some(closure.address())
            }
            _ => false,
        }
    }

    fn call_again(&mut self, call: &Call) -> Step {
        let (Some((_, object)), Some(own)) = (self.callee_of(call), self.repeating.clone()) else {
            return self.hand_back();
        };
        let inputs = self.with_arguments(Some(call), None, |this, arguments: Arguments<'_>| {
            this.inputs_of(&own.function, object.into_iter().fold(arguments, Arguments::after))
        })?;
        let values = inputs.into_iter().chain(std::iter::repeat(Symbol::Unbound));
        for (&variable, value) in
            own.frame.iter().zip(values).filter(|(variable, _)| !own.function.captures.contains(variable))
        {
            self.set(variable, value)?;
        }
        self.builder.charge_steps(2);
        self.leave(own.again, Symbol::NONE)
    }
}
