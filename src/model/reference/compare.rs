//! Equality, order and membership.

use super::changes::Change;
use super::compounds::Compound;
use super::entries::Position;
use super::heap::Shared;
use super::keys::equal_as_keys;
use super::machine::Machine;
use super::numpy::is_numpy_comparison;
use super::operand::Operand;
use super::text::Text;
use super::value::{Items, Table, Value, View};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Name, Work};
use crate::model::syntax::tree::Comparison;
use std::cmp::Ordering;

/// Exact, even where the integer is too long for a float.
#[inline]
pub fn order_of_numbers(a: &Value, b: &Value) -> Option<Option<Ordering>> {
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

/// Whether it is `==`, `<` or the like, and not `is` or `in`.
#[inline]
pub fn is_of_values(comparison: Comparison) -> bool {
    !matches!(comparison, Comparison::Is | Comparison::IsNot | Comparison::In | Comparison::NotIn)
}

/// Whether a comparison of values holds if they have no order, and if the first is less, greater and equal. Looking
/// that up is quicker than a jump.
#[derive(Clone, Copy)]
pub struct Truths([bool; 4]);

impl Truths {
    #[inline]
    pub fn new(comparison: Comparison) -> Self {
        Self(match comparison {
            Comparison::Equal => [false, false, false, true],
            Comparison::Less => [false, true, false, false],
            Comparison::LessOrEqual => [false, true, false, true],
            Comparison::Greater => [false, false, true, false],
            Comparison::GreaterOrEqual => [false, false, true, true],
            _ => [true, true, true, false],
        })
    }

    #[inline(always)]
    pub fn of<T: PartialOrd>(&self, a: &T, b: &T) -> bool {
        self.0[usize::from(a <= b) + 2 * usize::from(a >= b)]
    }

    /// For `==` and `!=`, where they take no steps.
    #[inline(always)]
    pub fn of_short_texts(&self, a: &Text, b: &Text) -> Option<bool> {
        let [_, less, greater, equal] = self.0;
        (less == greater && a.is_short()).then(|| a.equals(b) == equal)
    }
}

#[inline]
fn holds(comparison: Comparison, order: Option<Ordering>) -> bool {
    let truths = Truths::new(comparison);
    order.map_or(truths.0[0], |order| truths.of(&order, &Ordering::Equal))
}

impl Value {
    pub(super) fn is_set_like(&self) -> bool {
        matches!(self, Self::Set(_) | Self::View(View::Keys | View::Items, _))
    }
}

/// In a collection, Python takes a NaN to equal itself only if it is the same object, which a model cannot tell.
pub fn refuse_nan(value: &Value) -> Fallible {
    match value {
        Value::Float(float) | Value::NumpyFloat(float) if float.is_nan() => {
            Err(fault!("a NaN cannot be sorted or looked up").help("use None for a missing value"))
        }
        _ => Ok(()),
    }
}

impl Machine<'_> {
    /// A comparison of anything but two ints or two floats.
    #[inline(never)]
    pub(super) fn compare_others(&mut self, comparison: Comparison, a: Operand, b: Operand) -> Fallible<Operand> {
        use Comparison::{Equal, In, NotEqual, NotIn};
        let truth = match (comparison, a, b) {
            (Equal | NotEqual, Operand::Text(a), Operand::Text(b)) => {
                self.equal_texts(&a.get(), &b.get())? == (comparison == Equal)
            }
            (Equal | NotEqual, Operand::Tuple(a), Operand::Tuple(b))
            | (Equal | NotEqual, Operand::List(a), Operand::List(b)) => {
                (a.get().len() == b.get().len() && self.first_difference(&a, &b)?.is_none()) == (comparison == Equal)
            }
            (In | NotIn, item, Operand::List(items) | Operand::Tuple(items)) => {
                self.place_of(&item.into_value(), &items, 0..usize::MAX)?.is_some() == (comparison == In)
            }
            (In | NotIn, Operand::Text(part), Operand::Text(text)) => {
                self.has_part(&text.get().string, &part.get().string)? == (comparison == In)
            }
            (In | NotIn, item, Operand::Set(set)) => {
                let item = item.into_value();
                let (hash, item) = self.key_in(&set, &item)?;
                set.get().find(hash, &item).is_some() == (comparison == In)
            }
            (In | NotIn, item, Operand::Dict(table)) => {
                let item = item.into_value();
                let (hash, item) = self.key_in(&table, &item)?;
                table.get().find(hash, &item).is_some() == (comparison == In)
            }
            // Such an int is a float exactly.
            (_, Operand::Float(a), Operand::Int(b @ -0xffff_ffff..=0xffff_ffff)) if is_of_values(comparison) => {
                holds(comparison, a.get().partial_cmp(&(b as f64)))
            }
            (_, a, b) => return self.compare_values(comparison, &a.into_value(), &b.into_value()),
        };
        Ok(Operand::bool(truth))
    }

    fn compare_values(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Fallible<Operand> {
        if (a.is_object() || b.is_object()) && is_of_values(comparison) {
            return self.compare_objects(comparison, a, b);
        }
        let truth = self.compare(comparison, a, b)?;
        Ok(if is_numpy_comparison(comparison, a, b)? { Operand::NumpyBool(truth.into()) } else { Operand::bool(truth) })
    }

    #[inline]
    pub fn compare(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Fallible<bool> {
        match comparison {
            Comparison::Equal | Comparison::NotEqual if let (Value::Text(a), Value::Text(b)) = (a, b) => {
                Ok(self.equal_texts(&a.get(), &b.get())? == (comparison == Comparison::Equal))
            }
            Comparison::In => self.contains(b, a),
            Comparison::NotIn => Ok(!self.contains(b, a)?),
            Comparison::Is => self.is_same(a, b),
            Comparison::IsNot => Ok(!self.is_same(a, b)?),
            _ => match order_of_numbers(a, b) {
                Some(order) => Ok(holds(comparison, order)),
                None if a.is_object() || b.is_object() => self.holds_for_objects(comparison, a, b),
                None if comparison == Comparison::Equal => self.equal(a, b),
                None if comparison == Comparison::NotEqual => Ok(!self.equal(a, b)?),
                None => Ok(holds(comparison, self.order(comparison, a, b)?)),
            },
        }
    }

    fn holds_for_objects(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Fallible<bool> {
        self.compare_objects(comparison, a, b).and_then(|result| self.truth(result))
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
    #[inline(always)]
    pub(super) fn equal_items(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => Ok(a == b),
            (Value::Text(a), Value::Text(b)) if a.address() == b.address() => Ok(true),
            (Value::Text(a), Value::Text(b)) => self.equal_texts(&a.get(), &b.get()),
            _ => self.equal_other_items(a, b),
        }
    }

    #[inline(always)]
    pub(super) fn equal_texts(&mut self, a: &Text, b: &Text) -> Fallible<bool> {
        self.charge(Work::CompareText(a.string.len())).map(|()| a.equals(b))
    }

    fn equal_other_items(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        match order_of_numbers(a, b) {
            Some(None) if b.as_float().is_some_and(f64::is_nan) => refuse_nan(a).map(|()| false),
            Some(order) => Ok(order == Some(Ordering::Equal)),
            None => Ok(a.address().is_some() && a.address() == b.address() || self.equal(a, b)?),
        }
    }

    fn equal(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        match (a, b) {
            (Value::Object(_), _) | (_, Value::Object(_)) => self.holds_for_objects(Comparison::Equal, a, b),
            (Value::Compound(Compound::Slice, x), Value::Compound(Compound::Slice, y)) => {
                Ok(self.first_difference(x, y)?.is_none())
            }
            (Value::List(x), Value::List(y)) | (Value::Tuple(x), Value::Tuple(y)) => {
                Ok(a.len() == b.len() && self.first_difference(x, y)?.is_none())
            }
            (Value::Dict(x), Value::Dict(y)) => Ok(a.len() == b.len() && self.equal_entries(x, y)?),
            _ if a.is_set_like() && b.is_set_like() => Ok(a.len() == b.len() && self.is_subset(a, b)?),
            (Value::Text(text), _) => {
                self.charge(Work::CompareText(text.get().string.len())).map(|()| equal_as_keys(a, b))
            }
            _ => Ok(equal_as_keys(a, b)),
        }
    }

    /// Nothing stays borrowed in these loops, since an `__eq__` may change the collection.
    fn equal_entries(&mut self, a: &Shared<Table>, b: &Shared<Table>) -> Fallible<bool> {
        self.charge(Work::CompareDicts(a.get().len()))?;
        let mut position = Position::default();
        self.deeper(|this| {
            loop {
                let Some((mut key, value)) = a.get().next(&mut position).cloned() else { return Ok(true) };
                if this.memory.has_own_equality {
                    key.value = this.equal_key(b, key.hash, &key.value)?;
                }
                let other = b.get().get(key.hash, &key.value).cloned();
                if !other.map_or(Ok(false), |other| this.equal_items(&value, &other))? {
                    return Ok(false);
                }
            }
        })
    }

    fn first_difference(&mut self, a: &Items, b: &Items) -> Fallible<Option<usize>> {
        let (first, second) = (a, b);
        let (a, b) = (a.get(), b.get());
        let mut same = 0;
        while let (Some(Value::Int(a)), Some(Value::Int(b))) = (a.get(same), b.get(same)) {
            if a != b {
                return self.charge(Work::Visit(same)).map(|()| Some(same));
            }
            same += 1;
        }
        self.charge(Work::Visit(same))?;
        if same == a.len().min(b.len()) {
            return Ok(None);
        }
        if self.memory.has_classes {
            drop((a, b));
            return self.deeper(|this| this.first_difference_from(same, first, second));
        }
        self.deeper(|this| {
            for (index, (a, b)) in a.iter().zip(b.iter()).enumerate().skip(same) {
                this.charge(Work::CompareItems { number: index + 1, is_shared: a.is_shared() })?;
                if !this.equal_items(a, b)? {
                    return Ok(Some(index));
                }
            }
            Ok(None)
        })
    }

    /// The same with nothing borrowed.
    fn first_difference_from(&mut self, mut index: usize, a: &Items, b: &Items) -> Fallible<Option<usize>> {
        loop {
            let (Some(a), Some(b)) = (a.get().get(index).cloned(), b.get().get(index).cloned()) else {
                return Ok(None);
            };
            self.charge(Work::CompareItems { number: index + 1, is_shared: a.is_shared() })?;
            if !self.equal_items(&a, &b)? {
                return Ok(Some(index));
            }
            index += 1;
        }
    }

    pub(super) fn is_subset(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        if let (Value::Set(_), Value::Set(b)) = (a, b) {
            return self.has_all(b, a);
        }
        let items = self.in_any_order(a)?;
        let mut all = true;
        self.each(&items, |this, item| {
            all = this.contains(b, &item.into_value())?;
            Ok(all)
        })?;
        Ok(all)
    }

    /// Objects answer only the one comparison, so for them it gives an order that has the same answer.
    fn order(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Fallible<Option<Ordering>> {
        match (a, b) {
            (Value::Object(_), _) | (_, Value::Object(_)) => {
                let is_less = self.holds_for_objects(comparison, a, b)?
                    == matches!(comparison, Comparison::Less | Comparison::LessOrEqual);
                Ok(Some(if is_less { Ordering::Less } else { Ordering::Greater }))
            }
            (Value::Text(a), Value::Text(b)) => {
                self.charge(Work::CompareText(a.get().string.len())).map(|()| Some(a.get().string.cmp(&b.get().string)))
            }
            (Value::List(x), Value::List(y)) | (Value::Tuple(x), Value::Tuple(y)) => {
                match self.first_difference(x, y)? {
                    Some(place) => {
                        let [a, b] = [x, y].map(|items| items.get().get(place).cloned().unwrap_or_default());
                        order_of_numbers(&a, &b).map_or_else(|| self.deeper(|this| this.order(comparison, &a, &b)), Ok)
                    }
                    None => Ok(Some(a.len().cmp(&b.len()))),
                }
            }
            _ if a.is_set_like() && b.is_set_like() => {
                let (smaller, larger) = if a.len() <= b.len() { (a, b) } else { (b, a) };
                Ok(self.is_subset(smaller, larger)?.then(|| a.len().cmp(&b.len())))
            }
            _ => order_of_numbers(a, b).ok_or_else(|| {
                let fault = fault!("{} and {} cannot be put in order", a.described(), b.described());
                a.type_error_with(b, if a.as_float().is_some() { b } else { a }.misplaced(fault))
            }),
        }
    }

    /// The order for sorting, which must be a total one for the result not to depend on the method.
    #[inline]
    pub(super) fn sorts_before(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        match order_of_numbers(a, b).map_or_else(|| self.order(Comparison::Less, a, b), Ok)? {
            Some(order) => Ok(order.is_lt()),
            None => refuse_nan(a).and(refuse_nan(b)).and_then(|()| {
                Err(fault!("these items have no order").help("give `key=` a function that makes a number of each"))
            }),
        }
    }

    pub(super) fn contains(&mut self, collection: &Value, item: &Value) -> Fallible<bool> {
        match (collection, item) {
            (Value::Set(set), _) => self.key_in(set, item).map(|(hash, item)| set.get().find(hash, &item).is_some()),
            _ if let Some(found) = self.call_special(collection, Name::CONTAINS, std::slice::from_ref(item))? => {
                self.truth(found)
            }
            (Value::Dict(table) | Value::View(View::Keys, table), _) => {
                self.key_in(table, item).map(|(hash, item)| table.get().find(hash, &item).is_some())
            }
            (Value::Range(range), _) if !item.is_object() => {
                let whole = item.as_int().or(item.as_float().map(|float| float as i64));
                Ok(whole
                    .is_some_and(|int| equal_as_keys(&Value::Int(int), item) && range.get().position(int).is_some()))
            }
            (Value::Text(text), _) => self.has_part(&text.get().string, &item.borrowed_string()?),
            (Value::List(items) | Value::Tuple(items), _) => Ok(self.place_of(item, items, 0..usize::MAX)?.is_some()),
            _ => {
                let mut found = false;
                self.each(collection, |this, other| {
                    found = this.equal_items(&other.into_value(), item)?;
                    Ok(!found)
                })?;
                Ok(found)
            }
        }
    }

    #[inline]
    fn has_part(&mut self, text: &str, part: &str) -> Fallible<bool> {
        self.charge(Work::SearchText(text.len()))?;
        Ok(match part.as_bytes() {
            [byte] if text.len() <= 16 => text.bytes().any(|own| own == *byte),
            _ => text.contains(part),
        })
    }

    /// Where an item first is, among these places.
    pub(super) fn place_of(
        &mut self,
        item: &Value,
        items: &Items,
        within: std::ops::Range<usize>,
    ) -> Fallible<Option<usize>> {
        let mut place = within.start;
        let is_found = loop {
            let borrowed = items.get();
            let rest = borrowed.get(place..within.end.min(borrowed.len())).unwrap_or(&[]);
            let passed = match item {
                Value::Int(wanted) => {
                    rest.iter().take_while(|own| matches!(own, Value::Int(own) if own != wanted)).count()
                }
                _ => 0,
            };
            place += passed;
            let Some(own) = rest.get(passed) else { break false };
            let is_equal = if self.memory.has_classes {
                let own = own.clone();
                drop(borrowed);
                self.equal_items(&own, item)?
            } else {
                self.equal_items(own, item)?
            };
            if is_equal {
                break true;
            }
            place += 1;
        };
        self.charge(Work::Visit(place - within.start + usize::from(is_found)))?;
        Ok(is_found.then_some(place))
    }
}
