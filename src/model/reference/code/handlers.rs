//! `try` and `raise`.

use super::assignments::Store;
use super::inputs::Input;
use super::{Code, Flow, Translator, at, code};
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use crate::model::library::{Core, Exception, Type};
use crate::model::reference::exceptions::Caught;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::{Operand, truncate};
use crate::model::reference::set_up::Interruption;
use crate::model::reference::value::Value;
use crate::model::syntax::tree::{Expression, Try};

struct Handler<'a> {
    classes: Option<(Input<'a>, Span)>,
    target: Option<Store<'a>>,
    body: Code<'a, Flow>,
}

impl<'a> Handler<'a> {
    fn takes(&self, machine: &mut Machine<'a>, exception: &Value) -> Fallible<bool> {
        let Some((classes, span)) = &self.classes else { return Ok(true) };
        let classes = classes.value(machine)?;
        let listed = if let Value::Tuple(items) = &classes { items.get().clone() } else { vec![classes.clone()] };
        let root = Value::of_core(Core::Type(Type::Exception(Exception::BaseException)));
        for class in &listed {
            if !machine.is_subclass(Err(class), &root).map_err(at(span))? {
                return Err(fault!("`except` needs a class of exceptions")
                    .help("name one, such as ValueError")
                    .at(*span));
            }
        }
        machine.is_instance(exception, &classes)
    }

    fn run(&self, machine: &mut Machine<'a>, exception: &Value) -> Fallible<Flow> {
        let Some(target) = &self.target else { return (self.body)(machine) };
        target.put(machine, exception.operand())?;
        let flow = (self.body)(machine);
        target.put(machine, Operand::Unbound).and(flow)
    }
}

/// Runs code during which a bare `raise` means this exception.
fn while_handling<'a, T>(machine: &mut Machine<'a>, caught: &Caught, run: impl FnOnce(&mut Machine<'a>) -> T) -> T {
    machine.handled.push(caught.clone());
    let result = run(machine);
    machine.handled.pop();
    result
}

/// `height` is that of the stack when the `try` began.
fn hold(machine: &mut Machine<'_>, fault: Fault, height: usize) -> Fallible<Caught> {
    // In Python the `try` could catch an `exit()`, and so the file may go on.
    if machine.interruption.get() == Some(Interruption::Exited) {
        machine.interruption.set(None);
    }
    machine.hold(fault).inspect(|_| truncate(&mut machine.memory.stack, height))
}

#[cold]
fn handle<'a>(machine: &mut Machine<'a>, handlers: &[Handler<'a>], caught: Caught) -> Fallible<Flow> {
    let flow = while_handling(machine, &caught, |machine| {
        for handler in handlers {
            if handler.takes(machine, &caught.exception)? {
                return handler.run(machine, &caught.exception).map(Some);
            }
        }
        Ok(None)
    });
    flow?.ok_or_else(|| machine.release(caught))
}

fn with_finally<'a>(body: Code<'a, Flow>, finally: Code<'a, Flow>) -> Code<'a, Flow> {
    code(move |machine| {
        let height = machine.memory.stack.len();
        match body(machine) {
            Ok(flow) => {
                let (result, returned) = (std::mem::take(&mut machine.result), machine.returned);
                let last = finally(machine)?;
                if last != Flow::Next {
                    return Ok(last);
                }
                (machine.result, machine.returned) = (result, returned);
                Ok(flow)
            }
            Err(fault) => {
                let caught = hold(machine, fault, height)?;
                match while_handling(machine, &caught, &finally)? {
                    Flow::Next => Err(machine.release(caught)),
                    flow => Ok(flow),
                }
            }
        }
    })
}

impl Translator<'_> {
    pub(super) fn attempt<'a>(&self, statement: &'a Try) -> Code<'a, Flow> {
        let (body, otherwise) = (self.block(&statement.body), self.block(&statement.otherwise));
        let handlers: Vec<_> = (statement.handlers.iter())
            .map(|handler| Handler {
                classes: handler.classes.as_ref().map(|classes| (self.input(classes), classes.span)),
                target: handler.target.as_ref().map(|target| self.store(target)),
                body: self.block(&handler.body),
            })
            .collect();
        let handled = code(move |machine| {
            let height = machine.memory.stack.len();
            match body(machine) {
                Ok(Flow::Next) => otherwise(machine),
                Ok(flow) => Ok(flow),
                Err(fault) => hold(machine, fault, height).and_then(|caught| handle(machine, &handlers, caught)),
            }
        });
        if statement.finally.is_empty() { handled } else { with_finally(handled, self.block(&statement.finally)) }
    }

    pub(super) fn raise<'a>(&self, exception: Option<&'a Expression>, span: Span) -> Code<'a, Flow> {
        let Some(exception) = exception else {
            return code(move |machine| {
                Err(match machine.handled.last().cloned() {
                    Some(caught) => machine.release(caught),
                    None => fault!("there is no exception to raise again").help("name the exception").at(span),
                })
            });
        };
        let exception = self.input(exception);
        code(move |machine| {
            let exception = exception.value(machine)?;
            Err(machine.raise(exception, span.is_library()).unwrap_or_else(|fault| fault).at(span))
        })
    }
}
