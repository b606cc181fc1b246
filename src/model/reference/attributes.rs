//! Reading, setting and deleting attributes.

use super::classes::{Class, find_in};
use super::compounds::Compound;
use super::heap::Shared;
use super::machine::Machine;
use super::objects::Object;
use super::operand::Operand;
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, fault, shortened};
use crate::model::library::{Core, Exception, Method, Name, Reflect, Type, Work};
use crate::model::syntax::tree::Attribute;

/// The special attributes that Python gives every object, class or exception, and that those of a model may lack.
const OF_EVERY_OBJECT: &str = "annotations base bases call cause context dataclass_fields delattr dict dir doc eq format ge \
    getattribute getstate gt hash le lt module mro ne reduce reduce_ex sizeof subclasses traceback weakref";

/// The methods that every class has.
fn base_method(name: Name) -> Option<Value> {
    let function = match name {
        Name::INIT => Reflect::BaseInit,
        Name::INIT_SUBCLASS => Reflect::BaseInitSubclass,
        Name::NEW => Reflect::BaseNew,
        Name::REPR => Reflect::BaseRepr,
        Name::SET_ATTR => Reflect::BaseSetAttr,
        Name::STR => Reflect::BaseStr,
        _ => return None,
    };
    Some(Value::of_core(Core::Reflect(function)))
}

/// The same, as an object has them.
fn bound_base_method(name: Name, object: &Value) -> Option<Value> {
    let method = base_method(name)?;
    Some(if name == Name::NEW { method } else { Compound::BoundMethod.of([method, object.clone()]) })
}

/// The classes of the libraries that have every public attribute that Python's have.
const WHOLE_CLASSES: [&str; 6] = ["Enum", "Generic", "NamedTuple", "_Collection", "_Extension", "_Sequence"];

impl Machine<'_> {
    pub fn name_text(&self, name: Name) -> &str {
        let names = &self.host.module.names;
        names
            .text(name)
            .or_else(|| self.memory.made_names.get_index(name.0 as usize - names.len()).map(|own| &**own))
            .unwrap_or("")
    }

    /// The number of a name that `getattr` or the like is given.
    pub fn name_of(&mut self, text: &Value) -> Fallible<Name> {
        let text = text.borrowed_string()?;
        self.charge(Work::SearchText(text.len()))?;
        let (names, made) = (&self.host.module.names, &mut self.memory.made_names);
        if let Some(name) = names.find(&text) {
            return Ok(name);
        }
        if made.len() >= 10_000 || text.len() > 1_000 {
            return Err(fault!("there are too many names of attributes, or one is too long").help("use a dict"));
        }
        Ok(Name((names.len() + made.insert_full((*text).into()).0) as u32))
    }

    /// What a dot in the source gives.
    #[inline(never)]
    pub(super) fn attribute(&mut self, object: Value, attribute: &Attribute) -> Fallible<Value> {
        match object {
            Value::Library(_) => object.attribute(attribute),
            _ => self.named_attribute(&object, attribute.key, attribute.method),
        }
    }

    /// `method` is the built-in one with this name.
    pub fn named_attribute(&mut self, object: &Value, name: Name, method: Option<Method>) -> Fallible<Value> {
        let found = match object {
            Value::Object(instance) => return self.attribute_of_object(object, instance, name),
            _ if name == Name::CLASS => Some(self.type_of(object)?),
            Value::Class(class) => self.attribute_of_class(object, class, name)?,
            Value::Compound(Compound::Super, parts) => self.attribute_of_super(parts.parts(), name)?,
            Value::Compound(kind, parts) => match (kind, name) {
                (Compound::Slice, Name::START | Name::STOP | Name::STEP) => {
                    parts.get().get((name.0 - Name::START.0) as usize).cloned()
                }
                (Compound::Property, Name::GETTER | Name::SETTER | Name::DELETER) => {
                    Some(Compound::PropertyMaker.of([object.clone(), Value::Int((name.0 - Name::GETTER.0).into())]))
                }
                (Compound::BoundMethod, Name::NAME) => {
                    Some(self.named_attribute(&parts.parts::<1>()[0], name, None)?)
                }
                _ => None,
            },
            Value::Range(range) if matches!(name, Name::START | Name::STOP | Name::STEP) => {
                let range = *range.get();
                Some(Value::Int([range.start, range.stop, range.step][(name.0 - Name::START.0) as usize]))
            }
            Value::Function(closure) if name == Name::NAME => match &*self.definition(closure).name {
                "lambda" => Some(Value::text("<lambda>")),
                name => Some(Value::text(name)),
            },
            Value::Builtin(builtin, _) if name == Name::NAME => Some(Value::text(builtin.name().trim_matches('_'))),
            _ if matches!(object.core(), Some(Core::Type(Type::Object | Type::Exception(_)))) => base_method(name),
            _ if object.is_numpy() && method.is_none() => self.method_of_scalar(object, name),
            _ => method.map(|method| Value::Method(method, Shared::new(object.clone()))),
        };
        found.ok_or_else(|| self.no_attribute(object, name))
    }

    fn attribute_of_object(&mut self, object: &Value, instance: &Object, name: Name) -> Fallible<Value> {
        if let Some(value) = instance.get().field(name) {
            return Ok(value.clone());
        }
        let member = instance.get().member(name);
        let found = match member {
            Some(member) => self.bound_to(member, object),
            None if name == Name::CLASS => return Ok(instance.get().class.clone()),
            None if name == Name::ARGS && instance.get().field(Name::OWN_WORDING).is_some() => {
                return Err(super::exceptions::own_wording());
            }
            None => match bound_base_method(name, object) {
                Some(method) => Ok(method),
                None if object.special(Name::GET_ATTR).is_some() => {
                    Err(Fault::new(String::new()).raising(Exception::AttributeError))
                }
                None => return Err(self.no_attribute(object, name)),
            },
        };
        match (found, object.special(Name::GET_ATTR)) {
            (Err(fault), Some(fallback)) if self.catch(&fault, Exception::AttributeError) => {
                self.call_member(fallback, object, &[Value::text(self.name_text(name))]).map(Operand::into_value)
            }
            (found, _) => found,
        }
    }

    fn attribute_of_class(&mut self, this: &Value, class: &Shared<Class>, name: Name) -> Fallible<Option<Value>> {
        let member = class.get().find(name);
        Ok(match member {
            _ if name == Name::NAME => Some(Value::text(&class.get().name)),
            _ if name == Name::QUALIFIED_NAME => Some(Value::text(&class.get().qualified_name)),
            Some(member) => Some(self.bind_member(member, None, this)?),
            None => base_method(name),
        })
    }

    fn attribute_of_super(&mut self, [after, object]: [Value; 2], name: Name) -> Fallible<Option<Value>> {
        let (instance, class) = match &object {
            Value::Object(instance) => (Some(&object), instance.get().class.clone()),
            _ => (None, object.clone()),
        };
        let lineage = if let Value::Class(class) = &class { class.lineage() } else { Vec::new() };
        let Some(place) = lineage.iter().position(|own| Some(own.address()) == after.address()) else {
            return Err(
                fault!("`super` needs a class, and an object of that class").help("write `super()` in a method")
            );
        };
        match find_in(&lineage[place + 1..], name) {
            Some(member) => self.bind_member(member, instance, &class).map(Some),
            None if instance.is_none() && name != Name::INIT_SUBCLASS => Ok(base_method(name)),
            None => Ok(bound_base_method(name, &object)),
        }
    }

    /// What a member of a class is when it is taken from an object. A class's methods from its metaclass bind so too.
    pub(super) fn bound_to(&mut self, member: Value, object: &Value) -> Fallible<Value> {
        let class = if let Value::Object(instance) = object { instance.get().class.clone() } else { object.clone() };
        self.bind_member(member, Some(object), &class)
    }

    /// The same, or without an object, when it is taken from the class.
    pub(super) fn bind_member(&mut self, member: Value, object: Option<&Value>, class: &Value) -> Fallible<Value> {
        Ok(match (&member, object) {
            (Value::Function(_), Some(object)) => Compound::BoundMethod.of([member, object.clone()]),
            (Value::Compound(Compound::Property, parts), Some(object)) => {
                let [getter] = parts.parts();
                self.call_with_one(&getter, object.operand())?.into_value()
            }
            (Value::Compound(Compound::StaticMethod, parts), _) => parts.get()[0].clone(),
            (Value::Compound(Compound::ClassMethod, parts), _)
                if parts.get()[0].parts_as(Compound::Property).is_none() =>
            {
                Compound::BoundMethod.of([parts.get()[0].clone(), class.clone()])
            }
            (Value::Compound(Compound::ClassMethod, parts), _) => {
                let [property] = parts.parts();
                self.bind_member(property, Some(class), class)?
            }
            (Value::Object(_), _) if let Some(get) = member.special(Name::GET) => {
                self.call_member(get, &member, &[object.cloned().unwrap_or(Value::None), class.clone()])?.into_value()
            }
            _ => member,
        })
    }

    #[cold]
    pub(super) fn no_attribute(&self, object: &Value, name: Name) -> Fault {
        let text = self.name_text(name);
        let (class, fields) = match object {
            Value::Object(instance) => (instance.get().class.clone(), instance.get().fields.clone()),
            Value::Class(_) => (object.clone(), Vec::new()),
            // Python's own types have more attributes than ours.
            _ => return object.lacks(text),
        };
        let lineage = if let Value::Class(class) = &class { class.lineage() } else { Vec::new() };
        let mut known: Vec<Name> = fields.iter().map(|(name, _)| *name).collect();
        lineage.iter().for_each(|class| known.extend(class.get().members.keys()));
        let fault = fault!("{} has no attribute `{}`", object.named_by_class(), shortened(text))
            .help("set it before it is read, as in `__init__`")
            .suggest(text, known.into_iter().take(1_000).map(|name| self.name_text(name)));
        let is_whole = |own: &Shared<Class>| {
            let own = own.get();
            own.exceptions.is_empty() && (!own.span.is_library() || WHOLE_CLASSES.contains(&&*own.name))
        };
        let has_all = object.is_fully_known() || lineage.first().is_some_and(|_| lineage.iter().all(is_whole));
        let python_may_have_it = match text.starts_with("__") {
            true if !text.ends_with("__") => false,
            true => {
                OF_EVERY_OBJECT.split_whitespace().any(|own| own == text.trim_matches('_'))
                    && (name != Name::CALL || !object.is_object())
            }
            false => !has_all && !text.starts_with('_') || text == "mro" && !object.is_object(),
        };
        if python_may_have_it { fault } else { fault.raising(Exception::AttributeError) }
    }

    #[inline(never)]
    pub(super) fn set_attribute(&mut self, object: &Value, name: Name, value: Operand) -> Fallible {
        match object {
            Value::Object(_) if let Some(set) = object.special(Name::SET_ATTR) => {
                self.call_member(set, object, &[Value::text(self.name_text(name)), value.into_value()]).map(drop)
            }
            Value::Object(instance) => self.store_attribute(instance, name, value),
            Value::Class(class) => {
                let value = value.into_value();
                // Objects and derived classes that are already there would have to change with it.
                if value.parts_as(Compound::Property).is_some()
                    || matches!(name, Name::NEW | Name::SET_ATTR | Name::NAME | Name::CLASS | Name::META)
                {
                    let fault = fault!("`{}` cannot be given to a class once that is made", self.name_text(name));
                    return Err(fault.help("define it inside the class"));
                }
                class.change(|class| class.members.insert(name, value));
                Ok(())
            }
            _ => Err(fault!("{} cannot be given attributes in a model", object.described())
                .help("use a variable, a dict, or an object of a class")),
        }
    }

    /// Sets an attribute as `object.__setattr__` does.
    pub(super) fn store_attribute(&mut self, instance: &Object, name: Name, value: Operand) -> Fallible {
        let member = instance.get().member(name);
        match member.as_ref().and_then(|member| member.parts_as(Compound::Property)).map(|parts| parts.parts()) {
            Some([_, Value::None]) => Err(fault!("the property `{}` has no setter", self.name_text(name))
                .help("give it one, or set the attribute that it reads")
                .raising(Exception::AttributeError)),
            Some([_, setter]) => {
                self.call_in_order(&setter, &[Value::Object(instance.clone()), value.into_value()]).map(drop)
            }
            None if name == Name::CLASS || instance.get().class.core() == Some(Core::Type(Type::Object)) => {
                Err(fault!("`{}` cannot be set on this object", self.name_text(name)).help("make an object of a class"))
            }
            None => {
                let fields = instance.get().fields.len();
                self.charge(Work::Shift(fields)).map(|()| instance.set_field(name, value))
            }
        }
    }

    pub(super) fn delete_attribute(&mut self, object: &Value, name: Name) -> Fallible {
        if let Some(delete) = object.special(Name::DEL_ATTR) {
            return self.call_member(delete, object, &[Value::text(self.name_text(name))]).map(drop);
        }
        let was_there = match object {
            Value::Object(_) if let Some(Value::Compound(Compound::Property, parts)) = object.special(name) => {
                let [_, _, deleter] = parts.parts();
                return self
                    .call_with_one(&deleter, object.operand())
                    .map(drop)
                    .map_err(|fault| if deleter.given().is_some() { fault } else { fault.uncatchable() });
            }
            Value::Object(instance) => instance.remove_field(name),
            Value::Class(class) => class.change(|class| class.members.shift_remove(&name)).is_some(),
            _ => false,
        };
        if was_there { Ok(()) } else { Err(self.no_attribute(object, name)) }
    }
}
