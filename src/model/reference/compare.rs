//! Equality, order, membership and hashing.

use super::changes::Change;
use super::machine::Machine;
use super::value::{Items, Key, Table, Value, View};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::Work;
use crate::model::syntax::tree::Comparison;
use rustc_hash::FxBuildHasher;
use std::cmp::Ordering;
use std::hash::BuildHasher;

/// Exact, even where the integer is too long for a float.
#[inline]
fn order_of_numbers(a: &Value, b: &Value) -> Option<Option<Ordering>> {
    let mixed =
        |int: i64, float: f64| Some((int as f64).partial_cmp(&float)?.then(i128::from(int).cmp(&(float as i128))));
    Some(match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Float(a) | Value::NumpyFloat(a), Value::Float(b) | Value::NumpyFloat(b)) => a.partial_cmp(b),
        (_, Value::Float(b) | Value::NumpyFloat(b)) => mixed(a.as_int()?, *b),
        (Value::Float(a) | Value::NumpyFloat(a), _) => mixed(b.as_int()?, *a).map(Ordering::reverse),
        _ => Some(a.as_int()?.cmp(&b.as_int()?)),
    })
}

#[inline]
fn holds(comparison: Comparison, order: Option<Ordering>) -> bool {
    match comparison {
        Comparison::Equal => order == Some(Ordering::Equal),
        Comparison::Less => order == Some(Ordering::Less),
        Comparison::LessOrEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order == Some(Ordering::Greater),
        Comparison::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        _ => order != Some(Ordering::Equal),
    }
}

/// Equality of values that hold no list, set or dict.
pub fn equal_as_keys(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => a.get().string == b.get().string,
        (Value::Tuple(a), Value::Tuple(b)) => {
            let (a, b) = (a.get(), b.get());
            let equal = || a.iter().zip(b.iter()).all(|(a, b)| equal_as_keys(a, b));
            a.len() == b.len() && stacker::maybe_grow(64 << 10, 1 << 20, equal)
        }
        (Value::Range(a), Value::Range(b)) => {
            let (a, b) = (*a.get(), *b.get());
            a.len() == b.len() && (0..a.len().min(2)).all(|index| a.at(index) == b.at(index))
        }
        (Value::None, Value::None) => true,
        (Value::Builtin(a, _), Value::Builtin(b, _)) => a == b,
        (Value::Library(a), Value::Library(b)) => a == b,
        _ => order_of_numbers(a, b)
            .map_or(a.address().is_some() && a.address() == b.address(), |order| order == Some(Ordering::Equal)),
    }
}

impl Value {
    pub(super) fn is_set_like(&self) -> bool {
        matches!(self, Self::Set(_) | Self::View(View::Keys | View::Items, _))
    }
}

/// In a collection, Python takes a NaN to equal itself only if it is the same object, which a model cannot tell.
fn refuse_nan(value: &Value) -> Fallible {
    match value {
        Value::Float(float) | Value::NumpyFloat(float) if float.is_nan() => {
            Err(fault!("a NaN cannot be sorted or looked up").help("use None for a missing value"))
        }
        _ => Ok(()),
    }
}

impl Machine<'_> {
    #[inline]
    pub fn compare(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Fallible<bool> {
        match comparison {
            Comparison::In => self.contains(b, a),
            Comparison::NotIn => Ok(!self.contains(b, a)?),
            Comparison::Is => self.is_same(a, b),
            Comparison::IsNot => Ok(!self.is_same(a, b)?),
            _ => match order_of_numbers(a, b) {
                Some(order) => Ok(holds(comparison, order)),
                None if comparison == Comparison::Equal => self.equal(a, b),
                None if comparison == Comparison::NotEqual => Ok(!self.equal(a, b)?),
                None => Ok(holds(comparison, self.order(a, b)?)),
            },
        }
    }

    fn is_same(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        use Value::{Bool, Builtin, Int, Library, Text, Tuple};
        match (a, b) {
            _ if std::mem::discriminant(a) != std::mem::discriminant(b) => {
                if a.is_numpy() != b.is_numpy() && a.as_int().is_some() && b.as_int().is_some() {
                    Change::NumpyBoolean.mark();
                }
                Ok(false)
            }
            (Value::None | Bool(_) | Value::NumpyBool(_) | Builtin(..) | Library(_) | Int(-5..=256), _) => {
                Ok(equal_as_keys(a, b))
            }
            _ if a.address().is_some() && a.address() == b.address() => Ok(true),
            _ if (a.as_float().is_some() || matches!(a, Text(_) | Tuple(_) | Value::View(..)))
                && self.equal_items(a, b)? =>
            {
                Err(fault!("for equal values like these, Python's `is` may go either way").help("compare with `==`"))
            }
            _ => Ok(false),
        }
    }

    /// Equality as a collection sees it.
    #[inline]
    pub(super) fn equal_items(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        match order_of_numbers(a, b) {
            Some(None) if b.as_float().is_some_and(f64::is_nan) => refuse_nan(a).map(|()| false),
            Some(order) => Ok(order == Some(Ordering::Equal)),
            None => Ok(a.address().is_some() && a.address() == b.address() || self.equal(a, b)?),
        }
    }

    fn equal(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        match (a, b) {
            (Value::List(x), Value::List(y)) | (Value::Tuple(x), Value::Tuple(y)) => {
                Ok(a.len() == b.len() && self.first_difference(x, y)?.is_none())
            }
            (Value::Dict(x), Value::Dict(y)) => Ok(a.len() == b.len() && self.equal_entries(&x.get(), &y.get())?),
            _ if a.is_set_like() && b.is_set_like() => Ok(a.len() == b.len() && self.is_subset(a, b)?),
            (Value::Text(text), _) => {
                self.charge(Work::CompareText(text.get().string.len())).map(|()| equal_as_keys(a, b))
            }
            _ => Ok(equal_as_keys(a, b)),
        }
    }

    fn equal_entries(&mut self, a: &Table, b: &Table) -> Fallible<bool> {
        self.charge(Work::CompareDicts(a.len()))?;
        self.deeper(|this| {
            for (key, value) in a.iter() {
                if !b.get(key.hash, &key.value).map_or(Ok(false), |other| this.equal_items(value, other))? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    fn first_difference(&mut self, a: &Items, b: &Items) -> Fallible<Option<(Value, Value)>> {
        let (a, b) = (a.get(), b.get());
        self.deeper(|this| {
            for (index, (a, b)) in a.iter().zip(b.iter()).enumerate() {
                this.charge(Work::CompareItems { number: index + 1, is_shared: a.address().is_some() })?;
                if !this.equal_items(a, b)? {
                    return Ok(Some((a.clone(), b.clone())));
                }
            }
            Ok(None)
        })
    }

    pub(super) fn is_subset(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        if let (Value::Set(a), Value::Set(b)) = (a, b) {
            let (a, b) = (a.get(), b.get());
            let found = a.keys().take_while(|key| b.contains(key)).count();
            return self.charge(Work::Visit(found)).map(|()| found == a.len());
        }
        let items = self.in_any_order(a)?;
        let mut all = true;
        self.each(&items, |this, item| {
            all = this.contains(b, &item)?;
            Ok(all)
        })?;
        Ok(all)
    }

    fn order(&mut self, a: &Value, b: &Value) -> Fallible<Option<Ordering>> {
        match (a, b) {
            (Value::Text(a), Value::Text(b)) => {
                self.charge(Work::CompareText(a.get().string.len())).map(|()| Some(a.get().string.cmp(&b.get().string)))
            }
            (Value::List(x), Value::List(y)) | (Value::Tuple(x), Value::Tuple(y)) => {
                match self.first_difference(x, y)? {
                    Some((a, b)) => self.deeper(|this| this.order(&a, &b)),
                    None => Ok(Some(a.len().cmp(&b.len()))),
                }
            }
            _ if a.is_set_like() && b.is_set_like() => {
                let (smaller, larger) = if a.len() <= b.len() { (a, b) } else { (b, a) };
                Ok(self.is_subset(smaller, larger)?.then(|| a.len().cmp(&b.len())))
            }
            _ => order_of_numbers(a, b).ok_or_else(|| {
                let fault = fault!("{} and {} cannot be put in order", a.described(), b.described());
                if a.as_float().is_some() { b } else { a }.misplaced(fault)
            }),
        }
    }

    /// The order for sorting, which must be a total one for the result not to depend on the method.
    #[inline]
    pub(super) fn sorts_before(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        match order_of_numbers(a, b).map_or_else(|| self.order(a, b), Ok)? {
            Some(order) => Ok(order.is_lt()),
            None => refuse_nan(a).and(refuse_nan(b)).and_then(|()| {
                Err(fault!("these items have no order").help("give `key=` a function that makes a number of each"))
            }),
        }
    }

    pub(super) fn contains(&mut self, collection: &Value, item: &Value) -> Fallible<bool> {
        match (collection, item) {
            (Value::Set(set), _) => Ok(set.get().find(self.hash(item)?, item).is_some()),
            (Value::Dict(table) | Value::View(View::Keys, table), _) => {
                Ok(table.get().find(self.hash(item)?, item).is_some())
            }
            (Value::Range(range), _) => {
                let whole = item.as_int().or(item.as_float().map(|float| float as i64));
                Ok(whole
                    .is_some_and(|int| equal_as_keys(&Value::Int(int), item) && range.get().position(int).is_some()))
            }
            (Value::Text(text), _) => {
                self.charge(Work::SearchText(text.get().string.len()))?;
                Ok(text.get().string.contains(&item.string()?))
            }
            _ => {
                let mut found = false;
                self.each(collection, |this, other| {
                    found = this.equal_items(&other, item)?;
                    Ok(!found)
                })?;
                Ok(found)
            }
        }
    }

    #[inline]
    pub(super) fn key(&mut self, value: Value) -> Fallible<Key> {
        Ok(Key { hash: self.hash(&value)?, value })
    }

    /// Equal values have equal hashes. No result depends on one.
    pub(super) fn hash(&mut self, value: &Value) -> Fallible<u64> {
        Ok(match value {
            Value::Int(int) => *int as u64,
            Value::Bool(truth) => u64::from(*truth),
            Value::Float(float) if *float as i64 as f64 == *float => *float as i64 as u64,
            Value::Float(float) => refuse_nan(value).map(|()| float.to_bits())?,
            _ if value.is_numpy() => self.hash(&value.plain())?,
            Value::Text(text) => {
                self.charge(Work::CompareText(text.get().string.len()))?;
                FxBuildHasher.hash_one(&text.get().string)
            }
            Value::Tuple(items) => self.deeper(|this| {
                this.charge(Work::HashTuple(items.get().len()))?;
                items.get().iter().try_fold(1, |hash, item| Ok(crate::random::mix(hash) ^ this.hash(item)?))
            })?,
            Value::List(_) | Value::Set(_) | Value::Dict(_) | Value::View(..) => {
                let fault = fault!("{} cannot be in a set, or be a key of a dict", value.described());
                return Err(fault.help("make a tuple of it, with tuple(...)"));
            }
            Value::Range(range) => range.get().len(),
            _ => value.address().unwrap_or(0) as u64,
        })
    }
}
