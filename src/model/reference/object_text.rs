//! Objects and classes as text.

use super::compounds::Compound;
use super::exceptions::own_wording;
use super::machine::Machine;
use super::objects::Object;
use super::operand::Operand;
use super::value::Value;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Core, Exception, Name, Type, Work};

impl Machine<'_> {
    /// Makes text for one of our own messages. That runs none of the model's methods, since Python would run none.
    pub(super) fn for_message(&mut self, make: impl FnOnce(&mut Self) -> Fallible<String>) -> Fallible<String> {
        let outer = std::mem::replace(&mut self.is_wording_a_message, true);
        let text = make(self);
        self.is_wording_a_message = outer;
        text
    }

    /// What `__str__`, `__repr__` or `__format__` gives, if there is one.
    pub(super) fn own_text(&mut self, value: &Value, name: Name, arguments: &[Value]) -> Fallible<Option<String>> {
        if self.is_wording_a_message {
            return Ok(None);
        }
        let Some(text) = self.call_special(value, name, arguments)?.map(Operand::into_value) else { return Ok(None) };
        let text = self.plain_of(&text)?.string()?;
        self.allocate(text.len() as u64 / 4).map(|()| Some(text))
    }

    pub(super) fn object_str(&mut self, object: &Object) -> Fallible<String> {
        self.own_text(&Value::Object(object.clone()), Name::STR, &[])?.map_or_else(|| self.base_str(object), Ok)
    }

    /// For an object, a class or a compound.
    pub(super) fn object_repr(&mut self, value: &Value) -> Fallible<String> {
        Ok(match value {
            _ if let Some(text) = self.own_text(value, Name::REPR, &[])? => text,
            Value::Object(object) => self.base_repr(object)?,
            Value::Compound(Compound::Slice, parts) => {
                format!("slice{}", self.deeper(|this| this.repr(&Value::Tuple(parts.clone())))?)
            }
            Value::Class(class) => format!("<class '__main__.{}'>", class.get().qualified_name),
            _ => format!("<{}>", value.described()),
        })
    }

    /// An exception's arguments. It is `None` for any other object.
    fn arguments_of(&mut self, object: &Object) -> Fallible<Option<Vec<Value>>> {
        if !self.is_exception(&Value::Object(object.clone()))? {
            return Ok(None);
        }
        let (arguments, wording) =
            (object.get().field(Name::ARGS).cloned(), object.get().field(Name::OWN_WORDING).cloned());
        match (arguments, wording) {
            (Some(arguments), _) => self.collect(&arguments).map(Some),
            (_, Some(_)) if self.printing_frame != Some(self.base) && !self.is_wording_a_message => Err(own_wording()),
            (_, wording) => Ok(Some(Vec::from_iter(wording))),
        }
    }

    pub(super) fn base_str(&mut self, object: &Object) -> Fallible<String> {
        let this = Value::Object(object.clone());
        let is_key_error =
            self.is_instance(&this, &Value::of_core(Core::Type(Type::Exception(Exception::KeyError))))?;
        let arguments = self.arguments_of(object)?;
        self.deeper(|machine| match arguments.as_deref() {
            None => machine.object_repr(&this),
            Some([]) => Ok(String::new()),
            Some([key]) if is_key_error => machine.repr(key),
            Some([only]) => machine.str(only),
            Some(several) => machine.repr(&Value::tuple(several.into())),
        })
    }

    pub(super) fn base_repr(&mut self, object: &Object) -> Fallible<String> {
        let name = object.get().class.class_name();
        self.charge(Work::ToText { is_float: false })?;
        if let Some(arguments) = self.arguments_of(object)? {
            let listed = self.deeper(|this| this.repr(&Value::list(arguments)))?;
            return Ok(format!("{name}({})", &listed[1..listed.len() - 1]));
        }
        if self.is_wording_a_message {
            return Ok(format!("<{name} object>"));
        }
        // Python shows the address, which tells objects apart. A count does that too, and is the same in every run.
        let next = self.shown.len();
        let (number, _) = self.shown.entry(object.address()).or_insert_with(|| (next + 1, object.clone()));
        Ok(format!("<__main__.{name} object at 0x{number:012x}>"))
    }

    /// A field of an f-string.
    pub(super) fn object_format(&mut self, object: &Object, specifier: &str) -> Fallible<String> {
        let this = Value::Object(object.clone());
        match self.own_text(&this, Name::FORMAT, &[Value::text(specifier)])? {
            Some(text) => Ok(text),
            None if specifier.is_empty() => self.object_str(object),
            None => {
                Err(fault!("{} takes no format", this.named_by_class()).help("turn it into a string first, with `!s`"))
            }
        }
    }
}
