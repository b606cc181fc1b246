//! Sorting, which is stable, in reverse too.

use super::compare::order_of_numbers;
use super::machine::Machine;
use super::operand::{push, truncate};
use super::value::Value;
use crate::model::diagnostic::Fallible;
use crate::model::library::{FEW_INTS, Work};
use std::cmp::Ordering;

/// The most items and levels in a key that counts as plain. They bound the work of a comparison.
const PLAIN_ITEMS: usize = 8;
const PLAIN_LEVELS: u32 = 2;
/// The most items that are put in their places one by one.
const FEW_TO_INSERT: usize = 8;

/// Whether a key is small and has the form of the first. Such keys have a total order, and comparing them cannot fail.
#[inline(always)]
fn is_plain(key: &Value, first: &Value, levels: u32) -> bool {
    match (key, first) {
        (Value::Int(_), Value::Int(_)) => true,
        (Value::Float(float), Value::Float(_)) => !float.is_nan(),
        (Value::Text(text), Value::Text(_)) => text.get().is_short(),
        (Value::Tuple(own), Value::Tuple(first)) | (Value::List(own), Value::List(first)) => {
            levels > 0 && are_plain(&own.get(), &first.get(), levels - 1)
        }
        _ => are_numbers(key, first),
    }
}

#[inline(never)]
fn are_numbers(key: &Value, first: &Value) -> bool {
    key.as_float().is_some_and(|number| !number.is_nan()) && first.as_float().is_some()
}

fn are_plain(own: &[Value], first: &[Value], levels: u32) -> bool {
    if own.len() != first.len() || own.len() > PLAIN_ITEMS {
        return false;
    }
    for (own, first) in own.iter().zip(first) {
        if !is_plain(own, first, levels) {
            return false;
        }
    }
    true
}

#[inline(always)]
fn plain_order(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
        (Value::Text(a), Value::Text(b)) => a.get().string.cmp(&b.get().string),
        (Value::Tuple(a), Value::Tuple(b)) | (Value::List(a), Value::List(b)) => {
            order_of_plain_items(&a.get(), &b.get())
        }
        _ => order_of_numbers(a, b).flatten().unwrap_or(Ordering::Equal),
    }
}

#[inline(always)]
fn order_of_plain_items(a: &[Value], b: &[Value]) -> Ordering {
    match (a, b) {
        ([Value::Int(a), ..], [Value::Int(b), ..]) if a != b => a.cmp(b),
        ([Value::Float(a), ..], [Value::Float(b), ..]) if a != b => a.total_cmp(b),
        _ => order_of_all_items(a, b),
    }
}

#[inline(never)]
fn order_of_all_items(a: &[Value], b: &[Value]) -> Ordering {
    a.iter().zip(b).map(|(a, b)| plain_order(a, b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// Of two plain keys, one with a smaller prefix comes first. Most comparisons then need not look at the keys.
#[inline(always)]
fn prefix(key: &Value) -> u64 {
    let of_number = |number: f64| {
        // Adding zero makes the two zeros one.
        let bits = (number + 0.0).to_bits();
        if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
    };
    let of_scalar = |key: &Value| match key {
        Value::Int(int) => of_number(*int as f64),
        Value::Text(text) => text_prefix(&text.get().string),
        _ => of_number(key.as_float().unwrap_or(0.0)),
    };
    match key {
        Value::Tuple(items) | Value::List(items) => items.get().first().map_or(0, of_scalar),
        _ => of_scalar(key),
    }
}

fn text_prefix(text: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|place| text.as_bytes().get(place).copied().unwrap_or(0)))
}

/// The places of plain keys, in the order of the keys.
fn places_in_order(keys: &[Value], is_reversed: bool) -> Vec<u32> {
    let flip = if is_reversed { u64::MAX } else { 0 };
    let mut entries: Vec<(u64, u32)> = keys.iter().map(|key| prefix(key) ^ flip).zip(0..).collect();
    entries.sort_by_key(|&(prefix, _)| prefix);
    for tied in entries.chunk_by_mut(|a, b| a.0 == b.0).filter(|tied| tied.len() > 1) {
        tied.sort_by(|&(_, a), &(_, b)| directed_order(&keys[a as usize], &keys[b as usize], is_reversed));
    }
    entries.into_iter().map(|(_, place)| place).collect()
}

#[inline]
fn directed_order(a: &Value, b: &Value, is_reversed: bool) -> Ordering {
    if is_reversed { plain_order(b, a) } else { plain_order(a, b) }
}

/// Sorts plain items, and says so, if all but the last few are in order, as when a sorted list has been added to.
fn insert_last_few(items: &mut [Value], is_reversed: bool) -> bool {
    let in_order =
        1 + items.windows(2).take_while(|pair| directed_order(&pair[0], &pair[1], is_reversed).is_le()).count();
    if in_order + FEW_TO_INSERT < items.len() {
        return false;
    }
    for next in in_order..items.len() {
        let place = items[..next].partition_point(|item| directed_order(item, &items[next], is_reversed).is_le());
        items[place..=next].rotate_right(1);
    }
    true
}

impl Machine<'_> {
    pub(super) fn sorted(&mut self, mut items: Vec<Value>, key: &Value, reverse: &Value) -> Fallible<Vec<Value>> {
        let is_reversed = reverse.bound().map_or(Ok(0), Value::int)? != 0;
        if key.given().is_none() && items.len() <= FEW_INTS && items.iter().all(|item| matches!(item, Value::Int(_))) {
            // Equal ints cannot be told apart, and no comparison of them can fail.
            self.charge(Work::SortFewInts(items.len()))?;
            items.sort_unstable_by_key(|item| item.as_int().map(|int| if is_reversed { !int } else { int }));
            return Ok(items);
        }
        let mut made = Vec::new();
        if key.given().is_some() {
            made.reserve(items.len());
            items
                .iter()
                .try_for_each(|item| self.call_with_one(key, item.operand()).map(|key| push(&mut made, key)))?;
        }
        let keys = if made.is_empty() { &items } else { &made };
        let order = if keys.iter().all(|key| is_plain(key, &keys[0], PLAIN_LEVELS)) {
            self.charge(Work::SortPlain(keys.len()))?;
            if made.is_empty() && insert_last_few(&mut items, is_reversed) {
                return Ok(items);
            }
            places_in_order(if made.is_empty() { &items } else { &made }, is_reversed)
        } else {
            let mut order: Vec<u32> = (0..items.len() as u32).collect();
            self.merge_sort(&mut order, &mut Vec::new(), keys, is_reversed)?;
            order
        };
        let sorted = order.iter().map(|&place| std::mem::take(&mut items[place as usize])).collect();
        truncate(&mut items, 0);
        truncate(&mut made, 0);
        Ok(sorted)
    }

    /// Our own, because a comparison can fail, and a long sort must be able to stop.
    fn merge_sort(&mut self, order: &mut [u32], left: &mut Vec<u32>, keys: &[Value], is_reversed: bool) -> Fallible {
        let middle = order.len() / 2;
        if middle == 0 {
            return Ok(());
        }
        self.merge_sort(&mut order[..middle], left, keys, is_reversed)?;
        self.merge_sort(&mut order[middle..], left, keys, is_reversed)?;
        left.clear();
        left.extend_from_slice(&order[..middle]);
        let (mut from_left, mut from_right) = (0, middle);
        while from_left < middle && from_right < order.len() {
            let (a, b) = (&keys[left[from_left] as usize], &keys[order[from_right] as usize]);
            let place = from_left + from_right - middle;
            self.charge(Work::VisitNumber(place + 1))?;
            if if is_reversed { self.sorts_before(a, b)? } else { self.sorts_before(b, a)? } {
                (order[place], from_right) = (order[from_right], from_right + 1);
            } else {
                (order[place], from_left) = (left[from_left], from_left + 1);
            }
        }
        order[from_left + from_right - middle..from_right].copy_from_slice(&left[from_left..]);
        Ok(())
    }
}
