//! `sum`, `prod`, `min`, `max`, `any` and `all`. Each first goes through what it can of a list in a tight loop.

use super::calls::Given;
use super::machine::Machine;
use super::operand::Operand;
use super::value::{Value, View};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Core, Exception, Work};
use crate::model::syntax::tree::{Comparison, Operator};
use std::borrow::Cow;

/// The sum of Python's own numbers, unless there is any other item or an int overflows.
fn plain_sum(start: &Value, items: &[Value]) -> Option<Value> {
    let mut items = items.iter();
    let mut total = match *start {
        Value::Float(total) => total,
        Value::Int(mut total) => loop {
            total = total.checked_add(match items.next() {
                Some(Value::Int(int)) => *int,
                Some(Value::Bool(truth)) => i64::from(*truth),
                Some(Value::Float(float)) => break total as f64 + float,
                Some(_) => return None,
                None => return Some(Value::Int(total)),
            })?;
        },
        _ => return None,
    };
    for item in items {
        total += match *item {
            Value::Float(float) => float,
            Value::Int(int) => int as f64,
            _ => return None,
        };
    }
    Some(Value::Float(total))
}

/// The greatest or the least item, if all are ints or all are floats.
#[inline]
fn plain_extreme<'v>(beats: Comparison, first: &Value, others: impl Iterator<Item = &'v Value>) -> Option<Value> {
    fn best<T: PartialOrd>(beats: Comparison, first: T, mut others: impl Iterator<Item = Option<T>>) -> Option<T> {
        if beats == Comparison::Greater {
            others.try_fold(first, |best, own| own.map(|own| if own > best { own } else { best }))
        } else {
            others.try_fold(first, |best, own| own.map(|own| if own < best { own } else { best }))
        }
    }
    match *first {
        Value::Int(first) => {
            best(beats, first, others.map(|own| if let Value::Int(int) = own { Some(*int) } else { None }))
                .map(Value::Int)
        }
        Value::Float(first) => {
            best(beats, first, others.map(|own| if let Value::Float(float) = own { Some(*float) } else { None }))
                .map(Value::Float)
        }
        _ => None,
    }
}

/// `max(a, b)` or `min(a, b)` of small ints and floats, which compare exactly as floats. Any others come back.
#[inline(always)]
pub fn extreme_of_two(function: Core, a: Operand, b: Operand) -> Result<Operand, [Operand; 2]> {
    let number = |operand: &Operand| match *operand {
        Operand::Int(int) => i32::try_from(int).ok().map(f64::from),
        Operand::Float(float) => Some(float.get()),
        _ => None,
    };
    let (Some(x), Some(y)) = (number(&a), number(&b)) else { return Err([a, b]) };
    let second_wins = if function == Core::Max { y > x } else { y < x };
    let (best, other) = if second_wins { (b, a) } else { (a, b) };
    std::mem::forget(other);
    Ok(best)
}

impl Machine<'_> {
    pub(super) fn has_any_that_is(&mut self, truth: bool, items: &Value) -> Fallible<bool> {
        let items = self.in_any_order(items)?;
        if let Value::List(items) | Value::Tuple(items) = &*items
            && !(self.memory.has_classes && items.get().iter().any(Value::is_object))
        {
            let items = items.get();
            let found = items.iter().position(|item| item.is_true() == truth);
            return self.charge(Work::Visit(found.map_or(items.len(), |place| place + 1))).map(|()| found.is_some());
        }
        let mut is_found = false;
        self.each(&items, |this, item| {
            is_found = this.truth(item)? == truth;
            Ok(!is_found)
        })?;
        Ok(is_found)
    }

    pub(super) fn fold(&mut self, operator: Operator, start: &Value, items: &Value) -> Fallible<Value> {
        let items = self.in_any_order(items)?;
        if let (Operator::Add, Value::List(items) | Value::Tuple(items)) = (operator, &*items)
            && let Some(total) = plain_sum(start, &items.get())
        {
            return self.charge(Work::Visit(items.get().len())).map(|()| total);
        }
        let mut total = start.operand();
        self.each(&items, |this, item| {
            let next = this.operate(operator, std::mem::take(&mut total), item, false)?;
            std::mem::replace(&mut total, next).discard();
            Ok(true)
        })?;
        Ok(total.into_value())
    }

    /// `min` or `max`. The first of equal items wins.
    pub(super) fn extreme(&mut self, beats: Comparison, given: Given<'_>) -> Fallible<Value> {
        let key = given.at(1).given();
        let default = given.at(2).bound();
        let more = given.from(3);
        if !more.is_empty() && default.is_some() {
            return Err(fault!("`default` goes with one collection, not with several values").help("drop it"));
        }
        let first = if key.is_some() || !more.is_empty() {
            Cow::Borrowed(given.at(0))
        } else {
            self.in_any_order(given.at(0))?
        };
        if key.is_none()
            && let Some(best) = self.extreme_of_numbers(beats, &first, more)?
        {
            return Ok(best);
        }
        // The best score, the item that has it if there is a key, and the score at hand.
        let [mut record, mut best, mut score] = [const { Value::Unbound }; 3];
        let mut consider = |this: &mut Self, item: Operand| {
            let item = match key {
                Some(key) => this.call_with_one(key, item.clone()).map(|own| score.put(own)).map(|()| item)?,
                None => {
                    score.put(item);
                    Operand::Unbound
                }
            };
            if record.bound().is_none() || this.compare(beats, &score, &record)? {
                record.put(score.operand());
                best.put(item);
            } else {
                item.discard();
            }
            Ok(true)
        };
        if more.is_empty() {
            self.each(&first, consider)?;
        } else {
            [&*first].into_iter().chain(more).try_for_each(|item| consider(self, item.operand()).map(drop))?;
        }
        Some(if key.is_some() { best } else { record })
            .filter(|best| best.bound().is_some())
            .or_else(|| default.cloned())
            .ok_or_else(|| {
                fault!("there are no items to choose from")
                    .help("give a value for that case, with `default=`")
                    .raising(Exception::ValueError)
            })
    }

    #[inline]
    fn extreme_of_numbers(&mut self, beats: Comparison, first: &Value, more: &[Value]) -> Fallible<Option<Value>> {
        match first {
            _ if !more.is_empty() => Ok(plain_extreme(beats, first, more.iter())),
            Value::List(items) | Value::Tuple(items) => {
                let items = items.get();
                let best = items.split_first().and_then(|(first, others)| plain_extreme(beats, first, others.iter()));
                self.charge(Work::Visit(if best.is_some() { items.len() } else { 0 })).map(|()| best)
            }
            Value::View(View::Values, table) => {
                let table = table.get();
                let mut values = table.values();
                let best = values.next().and_then(|first| plain_extreme(beats, first, values));
                self.charge(Work::Visit(if best.is_some() { table.len() } else { 0 })).map(|()| best)
            }
            _ => Ok(None),
        }
    }
}
