//! The types of values, and the built-in functions that look into objects.

use super::calls::Given;
use super::compounds::Compound;
use super::heap::Shared;
use super::machine::Machine;
use super::objects::Object;
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{Behaviour, Builtin, Core, Exception, Method, Name, Reflect, Type, Work};

impl Value {
    pub fn of_core(core: Core) -> Self {
        Self::Builtin(Builtin::of_core(core), 0)
    }

    /// The built-in function or type that it is.
    pub fn core(&self) -> Option<Core> {
        match self {
            Self::Builtin(builtin, _) if let Behaviour::Core(core) = builtin.behaviour() => Some(core),
            _ => None,
        }
    }

    /// Its type, if that is a built-in one that a model can name.
    pub fn built_in_type(&self) -> Option<Core> {
        Some(match self {
            Self::None => Core::Type(Type::None),
            Self::Bool(_) => Core::Bool,
            Self::Int(_) => Core::Int,
            Self::Float(_) => Core::Float,
            Self::NumpyBool(_) => Core::Type(Type::NumpyBool),
            Self::NumpyInt(_) => Core::Type(Type::NumpyInt),
            Self::NumpyFloat(_) => Core::Type(Type::NumpyFloat),
            Self::Text(_) => Core::Str,
            Self::Range(_) => Core::Range,
            Self::Tuple(_) => Core::Tuple,
            Self::List(_) => Core::List,
            Self::Set(_) => Core::Set,
            Self::Dict(_) => Core::Dict,
            Self::Function(_) => Core::Type(Type::Function),
            Self::Class(_) => Core::Type(Type::Class),
            Self::Builtin(..) if self.core()?.is_type() => Core::Type(Type::Class),
            Self::Compound(Compound::Slice, _) => Core::Type(Type::Slice),
            Self::Compound(Compound::Property, _) => Core::Type(Type::Property),
            Self::Compound(Compound::StaticMethod, _) => Core::Type(Type::StaticMethod),
            Self::Compound(Compound::ClassMethod, _) => Core::Type(Type::ClassMethod),
            Self::Object(instance) => instance.get().class.core()?,
            _ => return None,
        })
    }

    /// The name of a class or a built-in type.
    pub fn class_name(&self) -> String {
        match self {
            Self::Class(class) => class.get().name.clone(),
            Self::Builtin(builtin, _) => builtin.name().trim_matches('_').into(),
            _ => String::new(),
        }
    }

    /// As [`Self::described`], but with the name of its class.
    pub fn named_by_class(&self) -> String {
        match self {
            Self::Object(instance) => format!("an object of class `{}`", instance.get().class.class_name()),
            Self::Class(class) => format!("the class `{}`", class.get().name),
            _ => self.described().into(),
        }
    }

    /// Whether it can do all that it could in Python. A class of the libraries may have only a part of the real one.
    pub(super) fn is_fully_known(&self) -> bool {
        match self {
            Self::None | Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Text(_) => true,
            Self::Tuple(_) | Self::List(_) | Self::Set(_) | Self::Dict(_) | Self::Range(_) | Self::Function(_) => true,
            Self::Object(instance) => instance.get().class.is_fully_known(),
            Self::Class(class) => !self.is_of_library() && class.get().exceptions.is_empty(),
            _ => false,
        }
    }

    /// Makes a fault that this value's type causes a `TypeError`, if it is sure that Python raises one.
    #[cold]
    pub(super) fn type_error(&self, fault: Fault) -> Fault {
        if self.is_fully_known() { fault.raising(Exception::TypeError) } else { fault }
    }

    #[cold]
    pub(super) fn type_error_with(&self, other: &Self, fault: Fault) -> Fault {
        if other.is_fully_known() { self.type_error(fault) } else { fault }
    }

    fn is_callable(&self) -> bool {
        match self {
            Self::Builtin(..) => {
                !matches!(self.core(), Some(Core::Reflect(Reflect::NotImplemented | Reflect::Ellipsis)))
            }
            Self::Function(_) | Self::Method(..) | Self::Class(_) => true,
            Self::Compound(kind, _) => {
                matches!(kind, Compound::BoundMethod | Compound::StaticMethod | Compound::PropertyMaker)
            }
            _ => self.special(Name::CALL).is_some(),
        }
    }
}

fn not_a_class(value: &Value) -> Fault {
    fault!("a class is needed here, not {}", value.described()).help("name a class or a type, such as int")
}

impl Machine<'_> {
    pub(super) fn type_of(&self, value: &Value) -> Fallible<Value> {
        match value {
            Value::Object(instance) => Ok(instance.get().class.clone()),
            _ => value.built_in_type().map(Value::of_core).ok_or_else(|| {
                fault!("the type of {} is not available in a model", value.described()).help("use `isinstance`")
            }),
        }
    }

    /// `classes` may be a tuple of them.
    pub fn is_instance(&mut self, value: &Value, classes: &Value) -> Fallible<bool> {
        match value {
            Value::Object(instance) => {
                let class = instance.get().class.clone();
                self.is_subclass(Err(&class), classes)
            }
            _ => self.is_subclass(Ok(value.built_in_type().unwrap_or(Core::Type(Type::Object))), classes),
        }
    }

    /// `class` is a built-in type, or else a value that may be any class.
    pub(super) fn is_subclass(&mut self, class: Result<Core, &Value>, bases: &Value) -> Fallible<bool> {
        match (class, bases) {
            (_, Value::Tuple(bases)) => {
                self.charge(Work::Visit(bases.get().len()))?;
                for base in bases.get().iter() {
                    if self.deeper(|this| this.is_subclass(class, base))? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            (Ok(_), Value::Class(_)) => Ok(false),
            (Err(Value::Class(class)), Value::Class(base)) => Ok(class.is_derived_from(base)),
            (Err(Value::Class(class)), _) => {
                let (class, base) =
                    (class.get(), bases.core().filter(|core| core.is_type()).ok_or_else(|| not_a_class(bases))?);
                let extended = class.find(Name::EXTENDS).and_then(|extended| extended.core());
                let exceptions = class.exceptions.iter().map(|&own| Core::Type(Type::Exception(own)));
                Ok(exceptions.chain(extended).chain([Core::Type(Type::Object)]).any(|own| own.is_a(base)))
            }
            (Err(class), _) => self
                .is_subclass(Ok(class.core().filter(|core| core.is_type()).ok_or_else(|| not_a_class(class))?), bases),
            (Ok(class), _) => {
                Ok(class.is_a(bases.core().filter(|core| core.is_type()).ok_or_else(|| not_a_class(bases))?))
            }
        }
    }

    pub(super) fn call_type(&mut self, own: Type, given: Given<'_>) -> Fallible<Value> {
        let (first, or_none) = (given.at(0), |place| given.at(place).bound().cloned().unwrap_or(Value::None));
        Ok(match own {
            Type::Object => Value::Object(Object::of_class(Value::of_core(Core::Type(own)))),
            Type::Exception(exception) => {
                Value::Object(Object::exception(exception, Name::ARGS, Value::tuple(given.values.into())))
            }
            Type::Class => self.type_of(first)?,
            Type::None => Value::None,
            Type::Slice if given.at(1).bound().is_none() => {
                Compound::Slice.of([Value::None, first.clone(), Value::None])
            }
            Type::Slice => Compound::Slice.of([0, 1, 2].map(or_none)),
            Type::Property => Compound::Property.of([0, 1, 2].map(or_none)),
            Type::StaticMethod => Compound::StaticMethod.of([first.clone()]),
            Type::ClassMethod => Compound::ClassMethod.of([first.clone()]),
            Type::Super => Compound::Super.of([0, 1].map(or_none)),
            Type::NumpyBool => self.core(Core::Bool, given)?.into_numpy(),
            Type::NumpyInt => self.core(Core::Int, given)?.into_numpy(),
            Type::NumpyFloat => self.core(Core::Float, given)?.into_numpy(),
            Type::Function | Type::Sequence => return Err(fault!("this type cannot be called").help("use `def`")),
        })
    }

    pub(super) fn reflect(&mut self, function: Reflect, given: Given<'_>) -> Fallible<Value> {
        let (first, second) = (given.at(0), given.at(1));
        Ok(match (function, first) {
            (Reflect::Address, Value::Builtin(..)) => Value::Int(0),
            (Reflect::Address, _) => Value::Int(first.address().ok_or_else(|| {
                fault!("{} has no identity in a model", first.described()).help("use the value itself")
            })? as i64),
            (Reflect::Attributes, _) => self.attributes_of(first)?,
            (Reflect::Callable, _) => Value::Bool(first.is_callable()),
            (Reflect::Defines, Value::Class(class)) => {
                self.name_of(second).map(|name| Value::Bool(class.get().find(name).is_some()))?
            }
            (Reflect::Defines, _) => Value::Bool(false),
            (Reflect::GetAttr, _) => self.attribute_or(first, second, given.at(2).bound())?,
            (Reflect::HasAttr, _) => {
                Value::Bool(self.attribute_or(first, second, Some(&Value::Unbound))?.bound().is_some())
            }
            (Reflect::SetAttr, _) => {
                self.name_of(second).and_then(|name| self.set_attribute(first, name, given.at(2).operand()))?;
                Value::None
            }
            (Reflect::DelAttr, _) => {
                self.name_of(second).and_then(|name| self.delete_attribute(first, name)).map(|()| Value::None)?
            }
            (Reflect::Hash, _) => Value::Int(self.hash(first)? as i64),
            (Reflect::IsInstance, _) => Value::Bool(self.is_instance(first, second)?),
            (Reflect::IsObject, _) => Value::Bool(matches!(first, Value::Object(_))),
            (Reflect::IsSubclass, _) => Value::Bool(self.is_subclass(Err(first), second)?),
            (Reflect::Unsupported, _) => return Err(Fault::new(first.string()?).help(second.string()?)),
            (Reflect::BaseInit, Value::Object(object)) if self.is_exception(first)? => {
                object.set_field(Name::ARGS, Value::tuple(given.from(1).into()).into_operand());
                Value::None
            }
            (Reflect::BaseInit | Reflect::BaseInitSubclass, _) if given.values.len() == 1 => Value::None,
            (Reflect::BaseNew, Value::Class(_)) => Value::Object(Object::of_class(first.clone())),
            (Reflect::BaseSetAttr, Value::Object(object)) => {
                self.name_of(second).and_then(|name| self.store_attribute(object, name, given.at(2).operand()))?;
                Value::None
            }
            (Reflect::BaseRepr, Value::Object(object)) => Value::text(self.base_repr(object)?),
            (Reflect::BaseStr, Value::Object(object)) => Value::text(self.base_str(object)?),
            _ => return Err(fault!("this cannot be called with these arguments").help("check the call")),
        })
    }

    fn attribute_or(&mut self, object: &Value, name: &Value, default: Option<&Value>) -> Fallible<Value> {
        let method = Method::named(&name.borrowed_string()?);
        let name = self.name_of(name)?;
        if !object.may_have_specials() && default.is_some() && !self.has_plain_attribute(object, name)? {
            return Ok(default.cloned().unwrap_or_default());
        }
        match (self.named_attribute(object, name, method), default) {
            (Err(fault), Some(default)) if self.catch(&fault, Exception::AttributeError) => Ok(default.clone()),
            (found, _) => found,
        }
    }

    /// Whether a value of a built-in type has an attribute in Python. It fails where that is not sure.
    fn has_plain_attribute(&self, value: &Value, name: Name) -> Fallible<bool> {
        let (text, own) = (self.name_text(name), value.built_in_type().filter(|_| value.is_fully_known()));
        let is_collection = value.len().is_some();
        match (own, name) {
            (Some(_), Name::LEN | Name::ITER | Name::CONTAINS) if !is_collection => Ok(false),
            (Some(_), Name::CALL) if !value.is_callable() => Ok(false),
            (Some(own), _) if !text.starts_with("__") => Ok(own.has_attribute(text)),
            (_, _)
                if matches!(text, "__fields__" | "__get__" | "__extends__")
                    && !matches!(value, Value::Function(_) | Value::Compound(..)) =>
            {
                Ok(false)
            }
            (Some(Core::Type(Type::Function)), Name::NAME) => Ok(true),
            _ => Err(fault!("a model cannot tell whether {} has `{text}`", value.described()).help("use `isinstance`")),
        }
    }

    fn attributes_of(&mut self, value: &Value) -> Fallible<Value> {
        if !value.may_have_specials() {
            return Err(fault!("{} has no attributes of its own", value.described()).help("use an object of a class"));
        }
        let attributes = value.own_attributes();
        self.charge(Work::Handle(attributes.len()))?;
        let table = Shared::empty();
        for (name, value) in attributes {
            let name = Value::text(self.name_text(name));
            table.insert_in_new(self.hash(&name)?, &name, value.into_operand());
        }
        Ok(Value::Dict(table))
    }
}
