//! `try` and `raise`. A `raise`, a division by zero, and a missing index, key or item jump to their handler. Any other
//! failure hands the trial back, so it had better be rare.

use super::calls::Arguments;
use super::iteration::Visit;
use super::symbol::{Origins, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Core, Exception, Reflect, Type};
use crate::model::reference::{self, Value};
use crate::model::syntax::tree::{Expression, ExpressionKind, Try};
use crate::model::vector::builder::Mask;

/// An `except` round the code at hand.
#[derive(Clone)]
pub struct Handler {
    /// A class, or a tuple of them.
    pub classes: Value,
    pub exit: usize,
}

pub fn class_of(exception: Exception) -> Value {
    Value::of_core(Core::Type(Type::Exception(exception)))
}

impl Compiler<'_, '_> {
    pub(super) fn attempt(&mut self, statement: &Try, yielded: Visit<'_, Self>) -> Step {
        let first_jump = self.exits.jumps();
        let ended = self.with_exit(|this, end| this.with_handlers(statement, statement.handlers.len(), end, yielded));
        if !statement.finally.is_empty() && self.exits.jumps() > first_jump {
            return self.decline("leaving a `try` that has a `finally`", "put those statements after it");
        }
        ended.and_then(|_| self.block(&statement.finally, yielded))
    }

    /// Compiles the body inside its first `count` handlers. Each ends by jumping to `end`.
    fn with_handlers(&mut self, statement: &Try, count: usize, end: usize, yielded: Visit<'_, Self>) -> Step {
        let Some(handler) = count.checked_sub(1).map(|last| &statement.handlers[last]) else {
            let body = self.block(&statement.body, yielded);
            // The `else`, and each handler, is outside them all.
            self.handlers.truncate(self.handlers.len() - statement.handlers.len());
            body.and_then(|()| self.block(&statement.otherwise, yielded))?;
            return self.leave(end, Symbol::NONE);
        };
        let outer = self.handlers.len();
        let caught = self.with_exit(|this, exit| {
            let classes = handler.classes.as_ref().map(|classes| this.evaluate(classes)).transpose()?;
            let Some(classes) = classes.map_or(Some(class_of(Exception::BaseException)), |own| own.value().cloned())
            else {
                return this.decline("an `except` whose class varies", "name the class");
            };
            this.handlers.push(Handler { classes, exit });
            this.with_handlers(statement, count - 1, end, yielded)
        });
        self.handlers.truncate(self.handlers.len().min(outer - (statement.handlers.len() - count)));
        let exception = self.peek(caught?).1;
        handler.target.iter().try_for_each(|target| self.assign(target, exception.clone()))?;
        self.block(&handler.body, yielded)?;
        handler.target.iter().try_for_each(|target| self.assign(target, Symbol::Unbound))?;
        self.leave(end, Symbol::NONE)
    }

    /// The exit of the innermost handler that catches a class.
    fn handler_for(&mut self, class: &Value) -> Step<Option<usize>> {
        let is_subclass = Value::of_core(Core::Reflect(Reflect::IsSubclass));
        for place in (0..self.handlers.len()).rev() {
            let arguments = reference::Arguments::of([class.clone(), self.handlers[place].classes.clone()]);
            if self.checked(|machine| machine.call(&is_subclass, arguments))?.is_true() {
                return Ok(Some(self.handlers[place].exit));
            }
        }
        Ok(None)
    }

    pub(super) fn raise(&mut self, exception: Option<&Expression>) -> Step {
        let Some(exception) = exception.filter(|_| !self.handlers.is_empty()) else { return self.hand_back() };
        let call = if let ExpressionKind::Call(call) = &exception.kind { Some(&**call) } else { None };
        let Symbol::Known(class) = self.evaluate(call.map_or(exception, |call| &call.callee))? else {
            return self.hand_back();
        };
        let is_exception = match &class {
            Value::Class(own) => !own.get().exceptions.is_empty(),
            _ => matches!(class.core(), Some(Core::Type(Type::Exception(_)))),
        };
        let exit = if is_exception { self.handler_for(&class)? } else { None };
        let Some(exit) = exit else { return self.hand_back() };
        let exception = self.with_arguments(call, None, |this, arguments: Arguments<'_>| match &class {
            Value::Class(_) => this.instantiate(&class, arguments),
            _ if arguments.named.is_empty() => Ok(Symbol::Unusable(Origins::new())),
            _ => this.hand_back(),
        })?;
        self.leave(exit, exception)
    }

    /// Where a condition does not hold, the reference raises this exception.
    pub(super) fn require_or_raise(&mut self, holds: Mask, exception: Exception) -> Step {
        match self.handler_for(&class_of(exception))? {
            Some(exit) => {
                let fails = self.builder.not(holds);
                self.leave_if(fails, exit, Symbol::Unusable(Origins::new()))
            }
            None => self.require(holds),
        }
    }

    /// Compiles code in which every failure hands the trial back.
    pub(super) fn without_handlers<T>(&mut self, code: impl FnOnce(&mut Self) -> T) -> T {
        let handlers = std::mem::take(&mut self.handlers);
        let result = code(self);
        self.handlers = handlers;
        result
    }
}
