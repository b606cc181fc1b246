//! Sorts out the arguments of a call, and passes them to a function or method.

use super::compounds::Compound;
use super::heap::Shared;
use super::machine::Machine;
use super::operand::{Operand, copy_into, push};
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{Behaviour, Builtin, Core, Exception, Method, Name, Reflect, Signature, Work};
use crate::model::syntax::tree::Attribute;

/// The arguments of a call, as written.
#[derive(Clone, Default)]
pub struct Arguments<'a> {
    pub positional: Vec<Value>,
    pub named: Vec<(&'a str, Value)>,
}

/// The arguments of a library's function, in the order of its parameters. Any further ones follow.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub values: &'a [Value],
    /// Only for a function that takes any names.
    pub named: &'a [(&'a str, Value)],
}

impl<'a> Given<'a> {
    /// It is unbound if it was left out.
    #[inline]
    pub fn at(self, index: usize) -> &'a Value {
        self.values.get(index).unwrap_or(&Value::Unbound)
    }

    pub fn from(self, index: usize) -> &'a [Value] {
        self.values.get(index..).unwrap_or(&[])
    }
}

impl Arguments<'_> {
    pub fn of(positional: impl Into<Vec<Value>>) -> Self {
        Self { positional: positional.into(), named: Vec::new() }
    }

    /// With one more at the start.
    pub(super) fn after(mut self, first: Value) -> Self {
        self.positional.insert(0, first);
        self
    }

    fn bound<T>(self, name: &str, signature: &Signature, run: impl FnOnce(Given<'_>) -> Fallible<T>) -> Fallible<T> {
        let (named, any) = if signature.takes_any_name { (Vec::new(), self.named) } else { (self.named, Vec::new()) };
        let (bound, more) = signature.bind(name, self.positional, named)?;
        let values: Vec<Value> = bound.into_iter().map(Option::unwrap_or_default).chain(more).collect();
        run(Given { values: &values, named: &any })
    }
}

impl Value {
    /// What a dot after a generator or a built-in value gives.
    pub fn attribute(self, attribute: &Attribute) -> Fallible<Self> {
        let of_library = |library| attribute.of_generators.iter().find(|(own, _)| *own == library);
        match (&self, attribute.method) {
            (Self::Library(library), _) => {
                of_library(*library).map(|&(_, builtin)| Self::Builtin(builtin, attribute.site))
            }
            (_, method) => method.map(|method| self.clone().with_method(method)),
        }
        .ok_or_else(|| self.lacks(&attribute.name))
    }

    pub fn with_method(self, method: Method) -> Self {
        Self::Method(method, Shared::new(self))
    }

    pub(super) fn lacks(&self, method: &str) -> Fault {
        let fault = fault!("{} has no method `{method}`", self.described());
        match (self, method) {
            (Self::None, _) if !method.starts_with("__") => self.misplaced(fault).raising(Exception::AttributeError),
            (Self::List(_), "add") => fault.help("a list has `append`"),
            (Self::Set(_), "append") => fault.help("a set has `add`"),
            (Self::Dict(_), "add" | "append") => fault.help("an empty set is set(), since {} is an empty dict"),
            _ if Method::named(method).is_none() => {
                self.misplaced(fault!("{} has no attribute `{method}` in a model", self.described()))
            }
            (Self::Range(_) | Self::Tuple(_), _) => fault.help("make a list of it first, with list(...)"),
            _ => self.misplaced(fault),
        }
    }
}

fn is_taken_from_type(object: &Value, method: Method) -> bool {
    matches!(object, Value::Builtin(..)) && method != Method::FromKeys
}

impl Machine<'_> {
    pub fn call(&mut self, callee: &Value, arguments: Arguments<'_>) -> Fallible<Value> {
        self.call_with(callee, arguments).map(Operand::into_value)
    }

    pub(super) fn call_with(&mut self, callee: &Value, arguments: Arguments<'_>) -> Fallible<Operand> {
        match callee {
            Value::Builtin(..)
                if callee.core() == Some(Core::Reflect(Reflect::BaseInit)) && !arguments.named.is_empty() =>
            {
                Err(fault!("the base class takes no arguments by name").help("drop them").raising(Exception::TypeError))
            }
            // As in `str.lower(text)`.
            Value::Method(method, class)
                if is_taken_from_type(&class.get(), *method) && !arguments.positional.is_empty() =>
            {
                let (class, mut arguments) = (class.get().clone(), arguments);
                let object = arguments.positional.remove(0);
                if object.built_in_type() != class.core() {
                    return Err(fault!("this method needs a value of its own type, not {}", object.described())
                        .help("convert it first"));
                }
                self.call_with(&Value::Method(*method, Shared::new(object)), arguments)
            }
            Value::Class(class) => self.deeper(|this| this.instantiate(class, arguments)),
            Value::Compound(Compound::BoundMethod, parts) => {
                let [function, object] = parts.parts();
                self.deeper(|this| this.call_with(&function, arguments.after(object)))
            }
            Value::Compound(Compound::StaticMethod, parts) => {
                self.deeper(|this| this.call_with(&parts.parts::<1>()[0], arguments))
            }
            Value::Compound(Compound::PropertyMaker, parts)
                if let ([Value::Compound(_, property), Value::Int(place)], [function]) =
                    (parts.parts(), &arguments.positional[..]) =>
            {
                let mut functions: [Value; 3] = property.parts();
                functions[place as usize] = function.clone();
                Ok(Compound::Property.of(functions).into_operand())
            }
            Value::Object(_) if let Some(member) = callee.special(Name::CALL) => {
                self.deeper(|this| this.bound_to(member, callee).and_then(|method| this.call_with(&method, arguments)))
            }
            Value::Builtin(builtin, site) => self.deeper(|this| {
                arguments.bound(builtin.name(), builtin.signature(), |given| this.builtin(*builtin, *site, given))
            }),
            Value::Method(method, object) => {
                let object = object.get().clone();
                self.deeper(|this| {
                    arguments.bound(method.name(), method.signature(), |given| this.method(&object, *method, given))
                })
            }
            Value::Function(closure) => self.call_function(closure, arguments),
            Value::Library(library) => {
                let fault = fault!("`{}` is a module, not a function", library.name());
                Err(fault.help("name one of its functions, as in random.random()"))
            }
            _ => {
                let fault = fault!("{} cannot be called", callee.described());
                let help =
                    "look for a missing `*`, round brackets for square ones, or a variable that hides a function";
                Err(callee.type_error(fault.help(help)))
            }
        }
    }

    /// Calls a `key=` or the like.
    #[inline(never)]
    pub(super) fn call_with_one(&mut self, callee: &Value, argument: Operand) -> Fallible<Operand> {
        match callee {
            Value::Function(closure) if self.definition(closure).signature.takes_in_order(1) => {
                let base = self.memory.stack.len();
                push(&mut self.memory.stack, argument);
                self.enter(closure, base)
            }
            _ => self.call_in_order(callee, &[argument.into_value()]),
        }
    }

    pub(super) fn call_in_order(&mut self, callee: &Value, values: &[Value]) -> Fallible<Operand> {
        match callee {
            Value::Function(closure) if self.definition(closure).signature.takes_in_order(values.len()) => {
                let base = self.memory.stack.len();
                copy_into(&mut self.memory.stack, values);
                self.enter(closure, base)
            }
            Value::Builtin(builtin, site) if builtin.signature().takes_in_order(values.len()) => {
                self.deeper(|this| this.builtin(*builtin, *site, Given { values, named: &[] }))
            }
            Value::Compound(Compound::BoundMethod, parts)
                if let [function @ Value::Function(_), object] = parts.parts()
                    && object.is_object() =>
            {
                self.call_member(function, &object, values)
            }
            Value::Method(method, object)
                if method.signature().takes_in_order(values.len()) && !is_taken_from_type(&object.get(), *method) =>
            {
                let object = object.get().clone();
                self.deeper(|this| this.method(&object, *method, Given { values, named: &[] }))
            }
            _ => self.call_with(callee, Arguments::of(values)),
        }
    }

    #[inline]
    pub(super) fn builtin(&mut self, builtin: Builtin, site: u32, given: Given<'_>) -> Fallible<Operand> {
        self.charge(Work::Call)?;
        self.charged_builtin(builtin, site, given)
    }

    #[inline(never)]
    pub(super) fn charged_builtin(&mut self, builtin: Builtin, site: u32, given: Given<'_>) -> Fallible<Operand> {
        if let Some(result) = self.overloaded(builtin, site, given) {
            return result;
        }
        if self.memory.has_classes
            && given.values.iter().any(Value::may_have_specials)
            && let Some(result) = self.builtin_on_objects(builtin, site, given)?
        {
            return Ok(result);
        }
        self.builtin_on_plain(builtin, site, given)
    }

    #[inline(always)]
    pub(super) fn builtin_on_plain(&mut self, builtin: Builtin, site: u32, given: Given<'_>) -> Fallible<Operand> {
        let result = match builtin.behaviour() {
            Behaviour::Core(core) => self.core(core, given),
            Behaviour::Real(operation) => {
                let x = given.at(0).float()?;
                super::math::result_of(builtin, operation.apply(x), &[x])
            }
            Behaviour::RealPerLane(operation) => {
                let (x, y) = (given.at(0).float()?, given.at(1).bound().map_or(Ok(0.0), Value::float)?);
                super::math::result_of(builtin, (operation.function)(x, y, 0.0), &[x, y][..given.values.len()])
            }
            Behaviour::Math(function) => self.math(function, builtin, given),
            Behaviour::Distribution(distribution) => self.distribution(distribution, (builtin, site), given),
            Behaviour::Pick(pick) => self.pick(pick, site, given),
            Behaviour::Array(part) => self.array_part(part, given),
            Behaviour::DrawInPython => return self.call_overload(builtin, site, given),
            Behaviour::Seed => self.note_seed(builtin.library(), given.at(0)).map(|()| Value::None),
            Behaviour::NewGenerator(library) => self.note_seed(library, given.at(0)).map(|()| Value::Library(library)),
        };
        let operand = result?.into_operand();
        Ok(if builtin.gives_numpy_numbers() { operand.into_numpy() } else { operand })
    }

    #[inline(never)]
    pub(super) fn method(&mut self, object: &Value, method: Method, given: Given<'_>) -> Fallible<Operand> {
        self.charge(Work::Call)?;
        let result = match (object, method) {
            (Value::List(_) | Value::Tuple(_) | Value::Range(_), Method::Count | Method::Index) => {
                self.search(object, method, given)
            }
            (Value::List(list), _) => self.list_method(list, method, given),
            (Value::Set(set), _) => self.set_method(set, method, given),
            (Value::Dict(dict), _) => self.dict_method(dict, method, given),
            (Value::Text(text), _) => self.string_method(&text.get().string, method, given),
            (Value::Builtin(builtin, _), Method::FromKeys)
                if matches!(builtin.behaviour(), Behaviour::Core(Core::Dict)) =>
            {
                self.dict_method(&Shared::empty(), method, given)
            }
            (Value::Float(_) | Value::Int(_) | Value::NumpyFloat(_) | Value::NumpyInt(_), Method::IsInteger) => {
                Ok(Value::Bool(object.float()?.fract() == 0.0))
            }
            (Value::Int(int), Method::BitCount) => Ok(Value::Int(int.unsigned_abs().count_ones().into())),
            (Value::Int(int), Method::BitLength) => Ok(Value::Int((64 - int.unsigned_abs().leading_zeros()).into())),
            _ => Err(object.lacks(method.name())),
        };
        result.map(Value::into_operand)
    }
}
