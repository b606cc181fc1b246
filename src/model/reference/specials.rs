//! The special methods, through which objects take part in operators and built-in functions.

use super::calls::Given;
use super::machine::Machine;
use super::operand::{Operand, copy_into, push};
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{Core, Exception, Name, Reflect};
use crate::model::syntax::tree::{Comparison, Operator, Prefix};

impl Value {
    #[inline(always)]
    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    /// Whether it is an object or a class, and so may have special methods.
    #[inline(always)]
    pub fn may_have_specials(&self) -> bool {
        matches!(self, Self::Object(_) | Self::Class(_))
    }

    /// As in Python, it is looked for only in the value's class.
    pub fn special(&self, name: Name) -> Option<Self> {
        match self {
            Self::Object(instance) => instance.get().member(name),
            Self::Class(class) if !class.get().is_plain => match class.get().find(Name::META)? {
                Self::Class(meta) => meta.get().find(name),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether it has a length and numbered items.
    pub(super) fn is_own_sequence(&self) -> bool {
        self.special(Name::LEN).is_some() && self.special(Name::GET_ITEM).is_some()
    }

    #[cold]
    pub(super) fn lacks_special(&self, what: &str, method: &str) -> Fault {
        let fault = fault!("{} {what}", self.named_by_class());
        self.type_error(fault.help(format!("its class would need a method `{method}`")))
    }
}

fn is_not_implemented(result: &Operand) -> bool {
    matches!(result, Operand::Other(other) if other.get().core() == Some(Core::Reflect(Reflect::NotImplemented)))
}

/// Whether the right operand goes first, because its class is derived from the left one's.
fn is_of_subclass(right: &Value, left: &Value) -> bool {
    let (Value::Object(right), Value::Object(left)) = (right, left) else { return false };
    matches!((&right.get().class, &left.get().class), (Value::Class(right), Value::Class(left))
        if right.address() != left.address() && right.is_derived_from(left))
}

fn is_of_same_class(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Object(a), Value::Object(b)) if a.get().class.address() == b.get().class.address())
}

fn wrong_result(method: &str, needed: &str, result: &Value) -> Fault {
    fault!("`{method}` must return {needed}, not {}", result.described()).help("convert what it returns")
}

impl Machine<'_> {
    /// Calls a member of an object's class on that object.
    pub(super) fn call_member(&mut self, member: Value, object: &Value, arguments: &[Value]) -> Fallible<Operand> {
        match &member {
            Value::Function(closure) if self.definition(closure).signature.takes_in_order(1 + arguments.len()) => {
                let base = self.memory.stack.len();
                push(&mut self.memory.stack, object.operand());
                copy_into(&mut self.memory.stack, arguments);
                self.enter(closure, base)
            }
            _ => self
                .deeper(|this| this.bound_to(member, object).and_then(|method| this.call_in_order(&method, arguments))),
        }
    }

    /// Gives `None` if there is no such method.
    pub(super) fn call_special(
        &mut self,
        object: &Value,
        name: Name,
        arguments: &[Value],
    ) -> Fallible<Option<Operand>> {
        object.special(name).map(|member| self.call_member(member, object, arguments)).transpose()
    }

    /// The same for an operator's method, which may also decline.
    fn try_operator(&mut self, object: &Value, name: Name, other: &Value) -> Fallible<Option<Operand>> {
        Ok(self.call_special(object, name, std::slice::from_ref(other))?.filter(|result| !is_not_implemented(result)))
    }

    /// Tries the left operand's method and the right one's reflected method.
    pub(super) fn try_both(&mut self, [own, reflected]: [Name; 2], a: &Value, b: &Value) -> Fallible<Option<Operand>> {
        let address = |value: &Value| value.special(reflected).and_then(|method| method.address());
        let right_goes_first = is_of_subclass(b, a) && address(a) != address(b);
        if right_goes_first && let Some(result) = self.try_operator(b, reflected, a)? {
            return Ok(Some(result));
        }
        match self.try_operator(a, own, b)? {
            None if !right_goes_first && !is_of_same_class(a, b) => self.try_operator(b, reflected, a),
            result => Ok(result),
        }
    }

    /// An operator of which an operand is an object. Gives `None` if no method takes it.
    pub(super) fn operate_on_objects(
        &mut self,
        operator: Operator,
        [a, b]: [&Value; 2],
        is_in_place: bool,
    ) -> Fallible<Option<Operand>> {
        let [own, reflected, in_place] = Name::of_operator(operator);
        match a {
            _ if is_in_place && let Some(result) = self.try_operator(a, in_place, b)? => Ok(Some(result)),
            Value::Text(_) if operator == Operator::Mod => Ok(None),
            _ => self.try_both([own, reflected], a, b),
        }
    }

    pub(super) fn prefix_object(&mut self, prefix: Prefix, object: &Value) -> Fallible<Operand> {
        let name = Name::of_prefix(prefix);
        self.call_special(object, name, &[])?
            .ok_or_else(|| object.lacks_special("takes no such sign", self.name_text(name)))
    }

    fn try_comparison(&mut self, object: &Value, name: Name, other: &Value) -> Fallible<Option<Operand>> {
        if name != Name::NE || object.special(name).is_some() {
            return self.try_operator(object, name, other);
        }
        self.try_operator(object, Name::EQ, other)?.map(|equal| Ok(Operand::bool(!self.truth(equal)?))).transpose()
    }

    /// `==`, `<` or the like, with an object on a side. The result may be any value.
    pub(super) fn compare_objects(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Fallible<Operand> {
        let [own, swapped] = Name::of_comparison(comparison);
        let mut attempts = [(a, own, b), (b, swapped, a)];
        if is_of_subclass(b, a) {
            attempts.reverse();
        }
        for (object, name, other) in attempts {
            if let Some(result) = self.try_comparison(object, name, other)? {
                return Ok(result);
            }
        }
        match comparison {
            Comparison::Equal => Ok(Operand::bool(a.address() == b.address())),
            Comparison::NotEqual => Ok(Operand::bool(a.address() != b.address())),
            _ => {
                let fault = fault!("{} and {} cannot be put in order", a.named_by_class(), b.named_by_class());
                let help = format!("give the class a method `{}`, or compare an attribute", self.name_text(own));
                Err(a.type_error_with(b, fault.help(help)))
            }
        }
    }

    #[inline(always)]
    pub(super) fn truth(&mut self, operand: Operand) -> Fallible<bool> {
        operand.into_plain_truth().or_else(|other| self.truth_of_other(other))
    }

    #[inline(never)]
    fn truth_of_other(&mut self, operand: Operand) -> Fallible<bool> {
        let object = match operand {
            Operand::List(items) | Operand::Tuple(items) => return Ok(!items.get().is_empty()),
            Operand::Object(object) => Value::Object(object),
            other => return Ok(other.into_value().is_true()),
        };
        match self.call_special(&object, Name::BOOL, &[])?.map(Operand::into_value) {
            Some(Value::Bool(truth)) => Ok(truth),
            Some(other) => Err(wrong_result("__bool__", "a bool", &other)),
            None => Ok(self.own_length(&object)? != Some(0)),
        }
    }

    pub(super) fn own_length(&mut self, object: &Value) -> Fallible<Option<i64>> {
        let Some(length) = self.call_special(object, Name::LEN, &[])?.map(Operand::into_value) else { return Ok(None) };
        match self.index_of(&length)?.int() {
            Ok(length @ 0..) => Ok(Some(length)),
            _ => Err(wrong_result("__len__", "a whole number from 0 up", &length)),
        }
    }

    /// The int that an object stands for. Anything else is left as it is.
    pub(super) fn index_of(&mut self, value: &Value) -> Fallible<Value> {
        match self.call_special(value, Name::INDEX, &[])?.map(Operand::into_value) {
            Some(index) => index.int().map(Value::Int),
            None => Ok(value.clone()),
        }
    }

    /// The same for a float.
    pub(super) fn real_of(&mut self, value: &Value) -> Fallible<Value> {
        match self.call_special(value, Name::FLOAT, &[])?.map(Operand::into_value) {
            Some(Value::Float(float) | Value::NumpyFloat(float)) => Ok(Value::Float(float)),
            Some(other) => Err(wrong_result("__float__", "a float", &other)),
            None => self.index_of(value),
        }
    }

    /// The built-in value that an object of the libraries stands for, such as a named tuple's tuple.
    pub fn plain_of(&mut self, value: &Value) -> Fallible<Value> {
        Ok(self.call_special(value, Name::PLAIN, &[])?.map_or_else(|| value.clone(), Operand::into_value))
    }

    pub(super) fn own_item(&mut self, object: &Value, index: &Value) -> Fallible<Operand> {
        if let Some(item) = self.call_special(object, Name::GET_ITEM, std::slice::from_ref(index))? {
            return Ok(item);
        }
        match object {
            Value::Class(class) if let Some(member) = { class.get().find(Name::CLASS_GET_ITEM) } => {
                self.bind_member(member, None, object).and_then(|method| self.call_with_one(&method, index.operand()))
            }
            _ => Err(object.lacks_special("has no numbered items", "__getitem__")),
        }
    }

    /// With no value, the item is deleted.
    pub(super) fn change_own_item(&mut self, object: &Value, index: Value, value: Option<Value>) -> Fallible {
        let (name, done) = match value {
            Some(value) => ("__setitem__", self.call_special(object, Name::SET_ITEM, &[index, value])?),
            None => ("__delitem__", self.call_special(object, Name::DEL_ITEM, &[index])?),
        };
        done.map(drop).ok_or_else(|| object.lacks_special("has no items that can be changed", name).uncatchable())
    }

    /// A built-in function whose first argument is an object. Gives `None` if it needs no special method.
    pub(super) fn core_on_object(&mut self, function: Core, given: Given<'_>) -> Fallible<Option<Value>> {
        let (first, second) = (given.at(0), given.at(1));
        let (name, arguments) = match function {
            Core::Len => return Ok(self.own_length(first)?.map(Value::Int)),
            Core::Float => return self.real_of(first)?.float().map(|float| Some(Value::Float(float))),
            Core::Int if second.bound().is_none() => {
                let int = self.call_special(first, Name::INT, &[])?.map(Operand::into_value);
                return self.index_of(int.as_ref().unwrap_or(first))?.int().map(|int| Some(Value::Int(int)));
            }
            Core::Reversed if first.special(Name::REVERSED).is_none() && first.is_own_sequence() => {
                let left = self.own_length(first)?.unwrap_or(0);
                return Ok(Some(
                    super::iteration::Iter::Indexed { object: first.clone(), next: left - 1, step: -1 }.into_value(),
                ));
            }
            Core::Abs => (Name::ABS, &[][..]),
            Core::Reversed => (Name::REVERSED, &[][..]),
            Core::Round => (Name::ROUND, second.given().map_or(&[][..], std::slice::from_ref)),
            _ => return Ok(None),
        };
        Ok(self.call_special(first, name, arguments)?.map(Operand::into_value))
    }

    /// The next item from `__next__` or `__getitem__`, either of which ends by raising an exception.
    pub(super) fn until(&mut self, ends: &[Exception], item: Fallible<Operand>) -> Fallible<Option<Operand>> {
        match item {
            Err(fault) if ends.iter().any(|&end| self.catch(&fault, end)) => Ok(None),
            item => item.map(Some),
        }
    }
}
