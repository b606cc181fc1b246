//! The built-ins that NumPy's arrays are written with, and the way from NumPy's built-ins to that Python code.

use super::calls::{Arguments, Given};
use super::compounds::Compound;
use super::machine::Machine;
use super::operand::Operand;
use super::value::Value;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{ArrayPart, Builtin, ItemKind, Library, Member, Name, Passed, Work, sum_in_pairs};
use crate::random::functions::pow;

impl Value {
    pub fn item_kind(&self) -> ItemKind {
        match self {
            Self::Bool(_) | Self::NumpyBool(_) => ItemKind::Bool,
            Self::Int(_) | Self::NumpyInt(_) => ItemKind::Int,
            Self::Float(_) | Self::NumpyFloat(_) => ItemKind::Float,
            Self::Text(_) => ItemKind::Text,
            _ => ItemKind::Other,
        }
    }

    #[inline]
    pub fn as_passed(&self) -> Passed {
        match self {
            Self::Unbound => Passed::Nothing,
            Self::List(_) | Self::Tuple(_) | Self::Range(_) => Passed::Sequence,
            Self::Object(_) => Passed::Object,
            _ => Passed::Single,
        }
    }
}

/// Such as `numpy.random.gamma`.
fn builtin_named(name: &str) -> Option<Builtin> {
    let (library, function) = name.rsplit_once('.')?;
    if let Member::Function(builtin) = Library::named(library)?.member(function)? { Some(builtin) } else { None }
}

impl Machine<'_> {
    /// Passes the built-in and its arguments to its overload. Gives `None` if the built-in takes them itself.
    #[inline]
    pub(super) fn overloaded(&mut self, builtin: Builtin, site: u32, given: Given<'_>) -> Option<Fallible<Operand>> {
        let names = builtin.signature().names().map(Some).chain(std::iter::repeat(None));
        let passed = names.zip(given.values.iter().map(Value::as_passed));
        builtin.needs_overload(passed).then(|| self.call_overload(builtin, site, given))
    }

    #[inline(never)]
    pub(super) fn call_overload(&mut self, builtin: Builtin, site: u32, given: Given<'_>) -> Fallible<Operand> {
        let Some(&global) = self.host.module.numpy.overloads.get(&builtin) else {
            return Err(fault!("`{}` takes only single numbers here", builtin.name())
                .help("import numpy at the top of the file"));
        };
        let (function, signature) = (self.memory.globals[global as usize].clone(), builtin.signature());
        let mut arguments = Arguments::of(given.from(signature.parameters.len())).after(Value::Builtin(builtin, site));
        arguments.named.extend(
            signature.names().zip(given.values).filter_map(|(name, value)| Some((name, value.bound()?.clone()))),
        );
        self.call_with(&function, arguments)
    }

    /// A method of one of NumPy's single numbers.
    pub(super) fn method_of_scalar(&self, scalar: &Value, name: Name) -> Option<Value> {
        let Value::Class(methods) = &self.memory.globals[self.host.module.numpy.scalar_methods? as usize] else {
            return None;
        };
        methods.get().find(name).map(|function| Compound::BoundMethod.of([function, scalar.clone()]))
    }

    pub(super) fn array_part(&mut self, part: ArrayPart, given: Given<'_>) -> Fallible<Value> {
        let (first, second) = (given.at(0), given.at(1));
        let at_least = |kind: ItemKind| second.int().map(|least| Value::Int(least.max(kind as i64)));
        match part {
            ArrayPart::AddInPairs => self.add_in_pairs(first).map(Value::Float),
            ArrayPart::Applied => Ok(Value::None),
            ArrayPart::Scalar => Ok(first.clone().into_numpy()),
            ArrayPart::Sized => Ok(first.clone()),
            ArrayPart::Plain => Ok(first.plain()),
            ArrayPart::IsSurely => Ok(Value::Bool(first.is_true())),
            ArrayPart::KindOf => at_least(first.item_kind()),
            ArrayPart::KindOfItems => at_least(self.kind_of_items(first)?.unwrap_or(ItemKind::Float)),
            ArrayPart::Divide => Ok(Value::Float(first.float()? / second.float()?)),
            ArrayPart::Power => Ok(Value::Float(pow(first.float()?, second.float()?))),
            ArrayPart::Sibling => match (first, builtin_named(&second.borrowed_string()?)) {
                (&Value::Builtin(_, site), Some(builtin)) => Ok(Value::Builtin(builtin, site)),
                _ => Err(fault!("there is no such draw").help("name one in full")),
            },
        }
    }

    fn add_in_pairs(&mut self, items: &Value) -> Fallible<f64> {
        let floats = |items: &[Value]| items.iter().map(Value::float).collect::<Fallible<Vec<_>>>();
        let floats = match items {
            Value::List(items) => floats(&items.get())?,
            _ => floats(&self.collect(items)?)?,
        };
        self.charge(Work::Visit(floats.len()))?;
        // NumPy starts from 0, so a sum is never −0.
        Ok(0.0 + sum_in_pairs(&floats, 0.0, &mut |a, b| a + b))
    }

    /// It is `None` if there are no items.
    fn kind_of_items(&mut self, items: &Value) -> Fallible<Option<ItemKind>> {
        let kind = |items: &[Value]| items.iter().map(Value::item_kind).reduce(ItemKind::joined);
        match items {
            Value::Range(range) => Ok((range.get().len() > 0).then_some(ItemKind::Int)),
            Value::List(items) | Value::Tuple(items) => {
                self.charge(Work::Copy(items.get().len())).map(|()| kind(&items.get()))
            }
            _ => self.collect(items).map(|items| kind(&items)),
        }
    }
}
