//! Exceptions: which faults an `except` can catch, and the objects that stand for them.
//!
//! A fault can be caught only if it says that Python would raise an exception there. So a limit, a stop, and anything
//! that a model lacks all end the trial.

use super::calls::Arguments;
use super::machine::Machine;
use super::objects::Object;
use super::set_up::Interruption;
use super::value::Value;
use crate::model::diagnostic::{Catchable, Fallible, Fault, fault};
use crate::model::library::{Core, Exception, Name, Type};

/// The most characters of an argument that a message shows.
const LONGEST_ARGUMENT: usize = 300;

/// A fault that has been caught, and its exception.
#[derive(Clone)]
pub struct Caught {
    pub exception: Value,
    fault: Fault,
    interruption: Option<Interruption>,
}

impl Object {
    /// A built-in exception, with its one field.
    pub(super) fn exception(class: Exception, name: Name, value: Value) -> Self {
        Self::filled(|instance| {
            instance.class = Value::of_core(Core::Type(Type::Exception(class)));
            instance.fields.push((name, value));
        })
    }
}

pub fn own_wording() -> Fault {
    fault!("the message of this exception is not worded as Python's is, so it can only be printed")
        .help("tell exceptions apart by their classes")
}

impl Machine<'_> {
    pub(super) fn is_exception(&mut self, value: &Value) -> Fallible<bool> {
        self.is_instance(value, &Value::of_core(Core::Type(Type::Exception(Exception::BaseException))))
    }

    /// Says whether a fault is this built-in exception. If so, it counts as handled.
    pub(super) fn catch(&mut self, fault: &Fault, class: Exception) -> bool {
        let is_caught = match fault.catchable() {
            Catchable::Never => false,
            Catchable::As(own) => own.is_a(class),
            Catchable::AsRaised => {
                let raised = self.raised.clone();
                self.is_instance(&raised, &Value::of_core(Core::Type(Type::Exception(class)))).unwrap_or(false)
            }
        };
        if is_caught {
            self.raised = Value::Unbound;
            self.interruption.set(None);
        }
        is_caught
    }

    /// Holds a fault while the model's code deals with it. One that cannot be caught comes back.
    pub(super) fn hold(&mut self, fault: Fault) -> Fallible<Caught> {
        let exception = match fault.catchable() {
            Catchable::Never => return Err(fault),
            Catchable::As(class) => {
                Value::Object(Object::exception(class, Name::OWN_WORDING, Value::text(fault.message())))
            }
            Catchable::AsRaised => std::mem::take(&mut self.raised),
        };
        Ok(Caught { exception, fault, interruption: self.interruption.take() })
    }

    /// Sends it on its way again.
    pub(super) fn release(&mut self, caught: Caught) -> Fault {
        self.interruption.set(caught.interruption);
        self.with_exception(caught.exception, caught.fault)
    }

    /// Gives a fault an exception that has been made for it.
    fn with_exception(&mut self, exception: Value, fault: Fault) -> Fault {
        self.raised = exception;
        fault.raising_its_object()
    }

    /// A built-in exception with the arguments that Python gives it.
    #[cold]
    pub(super) fn with_arguments(&mut self, class: Exception, arguments: Vec<Value>, fault: Fault) -> Fault {
        self.with_exception(Value::Object(Object::exception(class, Name::ARGS, Value::tuple(arguments))), fault)
    }

    /// A `raise` of an exception or its class. `is_library` says that its message is not Python's.
    #[cold]
    pub(super) fn raise(&mut self, exception: Value, is_library: bool) -> Fallible<Fault> {
        let is_class = matches!(exception, Value::Class(_) | Value::Builtin(..));
        let exception = if is_class { self.call(&exception, Arguments::default())? } else { exception };
        let (Value::Object(object), true) = (&exception, self.is_exception(&exception)?) else {
            let fault = fault!("only an exception can be raised, not {}", exception.named_by_class());
            return Err(fault.help("write, for example, raise ValueError(\"why\")"));
        };
        if let Some(caught) = self.handled.iter().rfind(|own| own.exception.address() == exception.address()) {
            return Ok(self.release(caught.clone()));
        }
        let (class, arguments) = (object.get().class.clone(), object.get().field(Name::ARGS).cloned());
        let arguments = arguments.map_or(Ok(Vec::new()), |arguments| self.collect(&arguments))?;
        let fault = match &arguments[..] {
            // A library's `KeyError` has the key, as Python's does.
            [Value::Text(text)]
                if is_library && class.core() != Some(Core::Type(Type::Exception(Exception::KeyError))) =>
            {
                object.remove_field(Name::ARGS);
                object.set_field(Name::OWN_WORDING, arguments[0].operand());
                Fault::new(text.get().string.clone())
            }
            _ => self.raised_fault(&format!("the model raised {}", class.class_name()), &arguments)?,
        };
        Ok(self.with_exception(exception, fault))
    }

    #[cold]
    pub(super) fn failed_assertion(&mut self, arguments: Vec<Value>) -> Fallible<Fault> {
        let fault = self.raised_fault("this assertion failed", &arguments)?;
        Ok(self.with_arguments(Exception::AssertionError, arguments, fault))
    }

    fn raised_fault(&mut self, what: &str, arguments: &[Value]) -> Fallible<Fault> {
        let mut message = what.to_string();
        for argument in arguments {
            let text = self.for_message(|this| this.str(argument))?;
            message += &format!(": {}", text.chars().take(LONGEST_ARGUMENT).collect::<String>());
        }
        let fault = self.interrupted(Interruption::Raised, Fault::new(message));
        Ok(fault.help(if self.host.draws.is_some() {
            "to leave such a trial out, return None"
        } else {
            "Python would stop here too; mend the value, or the check"
        }))
    }

    /// Python turns a `StopIteration` that comes out of a generator, or the function of a `map`, into something else.
    #[cold]
    pub(super) fn stray_stop(&mut self, fault: Fault) -> Fault {
        if self.catch(&fault, Exception::StopIteration) { fault.uncatchable() } else { fault }
    }
}
