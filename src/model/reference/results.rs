//! A trial's result, with built-in values in place of the objects that stand for them.

use super::heap::Shared;
use super::machine::Machine;
use super::value::Value;
use crate::model::diagnostic::Fallible;
use crate::model::library::Name;

/// A result with more values than this, or with deeper ones, has no outputs. So the rest can stay as they are.
const MOST_VALUES: usize = 20_000;
const DEEPEST: usize = 10;

impl Value {
    pub fn is_array(&self) -> bool {
        let is_class = |class: &Self| matches!(class, Self::Class(class) if class.get().name == "ndarray");
        matches!(self, Self::Object(object) if is_class(&object.get().class)) && self.is_of_library()
    }
}

impl Machine<'_> {
    /// A dataclass or a named tuple becomes a dict, and an array a list.
    #[inline]
    pub fn plain_result(&mut self, result: Value) -> Fallible<Value> {
        if !self.memory.has_classes {
            return Ok(result);
        }
        Ok(self.without_objects(&result, 0, &mut { MOST_VALUES })?.unwrap_or(result))
    }

    /// The names of the fields, if the class is a dataclass or a named tuple.
    pub fn fields_of_record(&self, class: &Value) -> Option<Vec<Value>> {
        let Value::Class(class) = class else { return None };
        let member = |name: &str| class.get().find(self.host.module.names.find(name)?);
        match member("__fields__").or_else(|| class.get().find(Name::PLAIN).and_then(|_| member("_fields")))? {
            Value::Tuple(names) => Some(names.get().clone()),
            _ => None,
        }
    }

    /// Gives `None` if it has none.
    fn without_objects(&mut self, value: &Value, depth: usize, left: &mut usize) -> Fallible<Option<Value>> {
        let size = value.len().filter(|_| value.can_hold_others()).unwrap_or(0) as usize;
        if !value.can_hold_others() || depth > DEEPEST || size >= *left {
            return Ok(None);
        }
        *left -= size + 1;
        let (keys, mut parts): (Option<Vec<Value>>, Vec<Value>) = match value {
            Value::Tuple(items) | Value::List(items) if items.get().iter().any(Value::can_hold_others) => {
                (None, items.get().clone())
            }
            Value::Dict(table) if table.get().iter().any(|(key, it)| key.value.is_object() || it.can_hold_others()) => {
                let table = table.get();
                (Some(table.keys().map(|key| key.value.clone()).collect()), table.values().cloned().collect())
            }
            Value::Object(object) => {
                let class = object.get().class.clone();
                let Some(names) = self.fields_of_record(&class) else {
                    let plain = self.plain_of(value)?;
                    let is_same = plain.identity() == value.identity();
                    return Ok(if is_same {
                        None
                    } else {
                        self.without_objects(&plain, depth + 1, left)?.or(Some(plain))
                    });
                };
                let field = |name| self.name_of(name).and_then(|name| self.named_attribute(value, name, None));
                let fields = names.iter().map(field).collect::<Fallible<_>>()?;
                (Some(names), fields)
            }
            _ => return Ok(None),
        };
        let mut has_changed = value.is_object() || keys.iter().flatten().any(Value::is_object);
        for part in &mut parts {
            if let Some(plain) = self.without_objects(part, depth + 1, left)? {
                (*part, has_changed) = (plain, true);
            }
        }
        let Some(keys) = keys.filter(|_| has_changed) else { return Ok(has_changed.then(|| Value::tuple(parts))) };
        let keys = keys.iter().map(|key| self.plain_of(key)).collect::<Fallible<Vec<_>>>()?;
        self.dict_of(keys.into_iter().zip(parts).collect()).map(Some)
    }

    pub fn dict_of(&mut self, entries: Vec<(Value, Value)>) -> Fallible<Value> {
        let table = Shared::empty();
        for (key, part) in entries {
            self.insert_in_new(&table, &key, part.into_operand())?;
        }
        Ok(Value::Dict(table))
    }
}
