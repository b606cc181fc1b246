//! The hashes and the equality of the keys of dicts, and of the items of sets.

use super::compare::{order_of_numbers, refuse_nan};
use super::compounds::Compound;
use super::entries::{Attached, Entries};
use super::heap::{Content, Shared};
use super::machine::Machine;
use super::set::Set;
use super::value::{Table, Value};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Name, Work};
use std::borrow::Cow;
use std::cmp::Ordering;

const EMPTY_HASH: u64 = 1;
/// Hashes leave their top bits clear, so that a `__hash__` can add and multiply them without overflow.
pub const SPARE_BITS: u32 = 20;

/// The hash of a tuple with one more item.
#[inline(always)]
fn hash_with(hash: u64, item: u64) -> u64 {
    (hash ^ item).wrapping_mul(0xd6e8_feb8_6659_fd93) >> SPARE_BITS
}

impl<V: Attached> Entries<V> {
    /// The place of a tuple of two ints, such as a cell of a grid, which need not be made for that.
    #[inline(never)]
    pub fn find_pair(&self, first: i64, second: i64) -> Option<usize> {
        let is = |item: &Value, int: i64| match item {
            Value::Int(own) => *own == int,
            _ => equal_as_other_keys(item, &Value::Int(int)),
        };
        self.find_by(hash_with(hash_with(EMPTY_HASH, first as u64), second as u64), |key| {
            matches!(key, Value::Tuple(items) if matches!(&items.get()[..], [a, b] if is(a, first) && is(b, second)))
        })
    }
}

/// Equality of values that hold no list, set or dict.
#[inline(always)]
pub fn equal_as_keys(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Text(a), Value::Text(b)) if a.address() == b.address() => true,
        _ => equal_as_other_keys(a, b),
    }
}

#[inline(never)]
fn equal_as_other_keys(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => a.get().equals(&b.get()),
        (Value::Tuple(a), Value::Tuple(b)) => {
            let (a, b) = (a.get(), b.get());
            let equal = |(a, b): (&Value, &Value)| match a {
                Value::Tuple(_) => stacker::maybe_grow(64 << 10, 1 << 20, || equal_as_other_keys(a, b)),
                _ => equal_as_keys(a, b),
            };
            a.len() == b.len() && a.iter().zip(b.iter()).all(equal)
        }
        (Value::Range(a), Value::Range(b)) => {
            let (a, b) = (*a.get(), *b.get());
            a.len() == b.len() && (0..a.len().min(2)).all(|index| a.at(index) == b.at(index))
        }
        (Value::None, Value::None) => true,
        (Value::Compound(Compound::BoundMethod, a), Value::Compound(Compound::BoundMethod, b)) => {
            a.get().iter().map(Value::address).eq(b.get().iter().map(Value::address))
        }
        (Value::Builtin(a, _), Value::Builtin(b, _)) => a == b,
        (Value::Library(a), Value::Library(b)) => a == b,
        _ => order_of_numbers(a, b)
            .map_or(a.address().is_some() && a.address() == b.address(), |order| order == Some(Ordering::Equal)),
    }
}

impl Value {
    /// The hash of an int or a short string, which takes no steps.
    #[inline(always)]
    pub(super) fn free_hash(&self) -> Option<u64> {
        match self {
            Self::Int(int) => Some(*int as u64),
            Self::Text(text) => Some(text.get()).filter(|text| text.is_short()).map(|text| text.hash()),
            _ => None,
        }
    }
}

/// A dict or a set.
pub trait Keyed: Content {
    fn keys_with(&self, hash: u64) -> Vec<Value>;
}

impl Keyed for Table {
    fn keys_with(&self, hash: u64) -> Vec<Value> {
        self.keys_with_hash(hash)
    }
}

impl Keyed for Set {
    fn keys_with(&self, hash: u64) -> Vec<Value> {
        self.members().keys_with_hash(hash)
    }
}

impl Value {
    /// Whether comparing it may run an `__eq__`.
    fn holds_object(&self) -> bool {
        match self {
            Self::Tuple(items) => stacker::maybe_grow(64 << 10, 1 << 20, || items.get().iter().any(Self::holds_object)),
            _ => self.is_object(),
        }
    }
}

impl Machine<'_> {
    /// A key's hash, and what to search for. A table runs no `__eq__`, so that is the table's own key if one is equal.
    #[inline(always)]
    pub(super) fn key_in<'v>(
        &mut self,
        holder: &Shared<impl Keyed>,
        key: &'v Value,
    ) -> Fallible<(u64, Cow<'v, Value>)> {
        let hash = self.hash(key)?;
        if !self.memory.has_own_equality {
            return Ok((hash, Cow::Borrowed(key)));
        }
        Ok((hash, Cow::Owned(self.equal_key(holder, hash, key)?)))
    }

    #[inline(never)]
    pub(super) fn equal_key(&mut self, holder: &Shared<impl Keyed>, hash: u64, key: &Value) -> Fallible<Value> {
        let candidates = holder.get().keys_with(hash);
        for own in candidates {
            if equal_as_keys(&own, key) || (own.holds_object() || key.holds_object()) && self.equal_items(&own, key)? {
                return Ok(own);
            }
        }
        Ok(key.clone())
    }

    fn hash_object(&mut self, object: &Value) -> Fallible<u64> {
        let Some(method) = object.special(Name::HASH) else { return Ok(object.address().unwrap_or(0) as u64 >> 4) };
        if method.given().is_none() {
            let fault = fault!("{} cannot be in a set, or be a key of a dict", object.named_by_class());
            return Err(object.type_error(fault.help("give the class a `__hash__`, or make the dataclass frozen")));
        }
        self.memory.has_own_equality |= object.special(Name::EQ).is_some();
        Ok(self.call_member(method, object, &[])?.into_value().int()? as u64)
    }

    /// Equal values have equal hashes. No result depends on one.
    #[inline(always)]
    pub(super) fn hash(&mut self, value: &Value) -> Fallible<u64> {
        match value {
            Value::Int(int) => Ok(*int as u64),
            Value::Text(text) => {
                let text = text.get();
                self.charge(Work::CompareText(text.string.len())).map(|()| text.hash())
            }
            _ => self.hash_other(value),
        }
    }

    fn hash_other(&mut self, value: &Value) -> Fallible<u64> {
        Ok(match value {
            Value::Bool(truth) => u64::from(*truth),
            Value::Float(float) if *float as i64 as f64 == *float => *float as i64 as u64,
            Value::Float(float) => {
                refuse_nan(value).map(|()| hash_with(EMPTY_HASH, float.to_bits() >> 32 ^ float.to_bits()))?
            }
            _ if value.is_numpy() => self.hash(&value.plain())?,
            Value::Tuple(items) => {
                let items = items.get();
                self.charge(Work::HashTuple(items.len()))?;
                let mut hash = EMPTY_HASH;
                for item in items.iter() {
                    let own = if let Value::Tuple(_) = item {
                        self.deeper(|this| this.hash_other(item))
                    } else {
                        self.hash(item)
                    };
                    hash = hash_with(hash, own?);
                }
                hash
            }
            Value::List(_) | Value::Set(_) | Value::Dict(_) | Value::View(..) => {
                let fault = fault!("{} cannot be in a set, or be a key of a dict", value.described());
                return Err(value.type_error(fault.help("make a tuple of it, with tuple(...)")));
            }
            Value::Object(_) => self.hash_object(value)?,
            Value::Compound(Compound::BoundMethod, parts) => parts.get()[1].address().unwrap_or(0) as u64 >> 4,
            Value::Range(range) => range.get().len(),
            _ => value.address().unwrap_or(0) as u64,
        })
    }
}
