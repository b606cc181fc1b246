//! Goes through the items of a symbol: pass by pass where they are few, and else in a loop on the tape.

use super::symbol::{INT, Sequence, Shape, Symbol};
use super::{Compiler, Step, hashed};
use crate::model::library::{Binary, Relation, Unary, Work};
use crate::model::reference::Value;
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::Number;

/// A loop is unrolled while it has at most this many passes, and has written at most this many operations.
const MOST_UNROLLED_PASSES: i64 = 1_000;
const MOST_UNROLLED_INSTRUCTIONS: usize = 100;

/// The most numbers that an index picks among, one choice at a time.
const MOST_PICKED_AMONG: usize = 32;
/// The longest tuple that a loop may make.
const LONGEST_TUPLE: i64 = 64;

pub type Visit<'v, C> = &'v mut dyn FnMut(&mut C, Symbol) -> Step;

impl Compiler<'_, '_> {
    /// From the arguments of `range`.
    pub(super) fn range(&mut self, arguments: &[Symbol]) -> Step<Symbol> {
        let given = |index: usize| arguments.get(index).and_then(Symbol::bound);
        let step = match given(2).map(|step| step.value().map(|step| step.int().ok())) {
            None => 1,
            Some(Some(Some(step))) if step != 0 && step.unsigned_abs() < 1 << 40 => step,
            Some(_) => return self.decline("a range whose step varies", "count with range(n), and multiply"),
        };
        let (start, stop) = match given(1) {
            Some(stop) => (self.int(&arguments[0])?, self.int(stop)?),
            None => (0.0.into(), self.int(&arguments[0])?),
        };
        let distance = if step > 0 {
            self.builder.binary(Binary::Sub, stop, start)
        } else {
            self.builder.binary(Binary::Sub, start, stop)
        };
        let mut count = self.within(distance, Bounds::CHECKED_INTS)?;
        if step.abs() != 1 {
            count = self.builder.binary(Binary::Div, count, step.abs() as f64);
            count = self.builder.unary(Unary::Ceil, count);
        }
        let count = if count.bounds.low >= 0.0 { count } else { self.builder.binary(Binary::Max, count, 0.0) };
        Ok(Symbol::Range { start, count, step })
    }

    /// Its start, its length and its step.
    pub(super) fn range_parts(&mut self, range: &Symbol) -> Step<(Number, Number, i64)> {
        match range {
            Symbol::Range { start, count, step } => Ok((*start, *count, *step)),
            Symbol::Known(Value::Range(range)) => {
                let range = *range.get();
                self.range(&[range.start, range.stop, range.step].map(Symbol::int))
                    .and_then(|range| self.range_parts(&range))
            }
            _ => self.hand_back(),
        }
    }

    /// The same items in a form that [`Self::count`] and [`Self::item_at`] take.
    pub(super) fn indexed(&mut self, symbol: &Symbol) -> Step<Symbol> {
        match symbol {
            _ if self.has_specials(symbol) => self.iterable(symbol.clone()).and_then(|items| self.indexed(&items)),
            Symbol::Known(Value::List(_) | Value::Tuple(_) | Value::Range(_)) => Ok(symbol.clone()),
            Symbol::Known(dict @ Value::Dict(_)) => {
                self.builder.charge(Work::Visit(dict.len().unwrap_or(0) as usize));
                Ok(Symbol::Known(self.converted.tables.keys_of(dict)))
            }
            Symbol::Known(value) => {
                self.checked(|machine| machine.collect(value)).map(|items| Symbol::Known(Value::tuple(items)))
            }
            Symbol::Lazy(lazy) => self.indexed_iterator(lazy),
            _ if self.is_dict(symbol) && self.shape_of(symbol) != Some(Shape::Keyed) => self.keys_of(symbol),
            _ if self.pooled_list(symbol).is_some_and(|list| list.is_set) => self.rows(symbol).map(Symbol::Rows),
            _ if self.pooled_list(symbol).is_some() => Ok(symbol.clone()),
            Symbol::Record(_) | Symbol::Partial(..) => {
                self.iterable(symbol.clone()).and_then(|items| self.indexed(&items))
            }
            Symbol::Scalar(scalar) if scalar.boxes.is_empty() => self.hand_back(),
            Symbol::Scalar(scalar) => {
                let lengths: Vec<_> = scalar
                    .boxes
                    .iter()
                    .filter_map(|&index| self.converted.boxes.values[index as usize].len())
                    .collect();
                match lengths.iter().all(|&length| length == lengths[0] && length <= 16)
                    && lengths.len() == scalar.boxes.len()
                {
                    true => (0..lengths[0])
                        .map(|index| self.item_at(symbol, &Symbol::int(index as i64)))
                        .collect::<Step<_>>()
                        .map(Symbol::tuple),
                    false => Ok(symbol.clone()),
                }
            }
            Symbol::Sequence(_) | Symbol::Rows(_) | Symbol::Range { .. } => Ok(symbol.clone()),
            _ => self.usable(symbol.clone()).and_then(|_| self.decline("going through this value", "use a list")),
        }
    }

    /// The same, but an iterator is used up at once.
    pub(super) fn listed(&mut self, symbol: &Symbol) -> Step<Symbol> {
        match self.iterable(symbol.clone())? {
            iterator @ Symbol::Lazy(_) => {
                self.is_making_tuple = true;
                self.list_of(&iterator)
            }
            items => self.indexed(&items),
        }
    }

    pub(super) fn count(&mut self, items: &Symbol) -> Step<Symbol> {
        if let Symbol::Lazy(lazy) = items { self.count_of_iterator(&lazy.kind) } else { self.length(items) }
    }

    /// The index must be from 0 to the count less one.
    pub(super) fn item_at(&mut self, items: &Symbol, index: &Symbol) -> Step<Symbol> {
        let unsupported =
            ("picking among these items as the trial runs", "keep to numbers, labels, and tuples of one length");
        match (items, index.value().and_then(Value::as_int)) {
            (Symbol::Known(items), Some(_)) => {
                self.fold(|machine| machine.item(items, index.value().unwrap_or(&Value::None)))
            }
            (Symbol::Sequence(sequence), Some(index)) => match sequence.items.get(index as usize) {
                Some(item) => self.usable(item.clone()),
                None => self.hand_back(),
            },
            (Symbol::Known(list @ (Value::List(_) | Value::Tuple(_))), _) => {
                let index = self.int(index)?;
                match self.item_of_constant(list, index) {
                    _ if list.len() == Some(0) => self.hand_back(),
                    Some(item) => Ok(Symbol::Scalar(item)),
                    None if let Some(sequence) = self.sequence(items) => self.pick_among(&sequence, index),
                    None => self.rows(items).and_then(|list| self.get_from_rows(list, index)),
                }
            }
            (Symbol::Sequence(sequence), None) => self.int(index).and_then(|index| self.pick_among(sequence, index)),
            _ if let Some(list) = self.pooled_list(items) => {
                let (rows, place) = self.int(index).and_then(|index| self.place_in_rows(list, index))?;
                self.get_from_rows(rows, place)
            }
            (Symbol::Rows(list), _) => self.int(index).and_then(|index| self.get_from_rows(*list, index)),
            (Symbol::Known(Value::Range(_)) | Symbol::Range { .. }, _) => {
                let ((start, _, step), index) = (self.range_parts(items)?, self.int(index)?);
                let distance = self.builder.binary(Binary::Mul, index, step as f64);
                Ok(Symbol::number(
                    self.builder.binary(Binary::Add, distance, start).known_within(Bounds::INTS.low, Bounds::INTS.high),
                    INT,
                ))
            }
            (Symbol::Lazy(lazy), _) => self.item_of_iterator(&lazy.kind, index),
            (Symbol::Scalar(boxes), _) if let Some(item) = self.item_of_boxes(boxes, index)? => Ok(item),
            _ => self.tabulate_or_decline(unsupported, &[items.clone(), index.clone()], |machine, pair| {
                let items = Value::tuple(machine.collect(&pair[0])?);
                machine.item(&items, &pair[1])
            }),
        }
    }

    /// The item at an index, by a choice between all of them.
    fn pick_among(&mut self, sequence: &Sequence, index: Number) -> Step<Symbol> {
        // Past some size, it is quicker to have the items in rows and to fetch one.
        if sequence.items.iter().map(cost_of_choosing).sum::<usize>() > MOST_PICKED_AMONG {
            self.learn_changed(&sequence.origins);
        }
        let mut picked = None;
        for (place, item) in sequence.items.iter().enumerate() {
            let is_here = self.is_equal(index, place as f64);
            picked = Some(picked.map_or(item.clone(), |earlier| self.merge(is_here, item, &earlier)));
        }
        picked.map_or_else(|| self.hand_back(), Ok).and_then(|picked| self.usable(picked))
    }

    /// Compiles `visit` for each item, and goes on with the lanes that have not jumped out.
    pub(super) fn each(&mut self, iterable: &Symbol, visit: Visit<'_, Self>) -> Step {
        let iterable = self.iterable(iterable.clone())?;
        if let Symbol::Lazy(lazy) = &iterable
            && let Some(visited) = self.each_of_iterator(lazy, visit)
        {
            return visited;
        }
        let items = self.indexed(&iterable)?;
        let (count, place, outer_path) = (self.count(&items)?, hashed((self.span, self.user_span)), self.path);
        let known = count.value().and_then(Value::as_int);
        let (key, first_op, mut done) = (self.new_key(), self.builder.ir.instructions.len(), 0);
        let is_short = known.is_some_and(|count| count <= LONGEST_TUPLE);
        let must_unroll = std::mem::take(&mut self.is_making_tuple) && is_short || self.is_mixed(&items);
        while known.is_some_and(|count| {
            done < count && (must_unroll || count <= MOST_UNROLLED_PASSES && !self.hints.rolled.contains(&place))
        }) {
            self.path = hashed((key, done));
            self.builder.charge(Work::LoopPass);
            let visited =
                self.work(1).and_then(|()| self.item_at(&items, &Symbol::int(done))).and_then(|item| visit(self, item));
            (self.path, done) = (outer_path, done + 1);
            visited?;
            if !must_unroll
                && Some(done) < known
                && self.builder.ir.instructions.len() - first_op > MOST_UNROLLED_INSTRUCTIONS
            {
                self.has_learnt |= self.hints.rolled.insert(place);
            }
        }
        if known == Some(done) {
            return Ok(());
        }
        self.path = key;
        let rolled = self.each_in_loop(&items, &count, visit);
        self.path = outer_path;
        rolled
    }

    fn each_in_loop(&mut self, items: &Symbol, count: &Symbol, visit: Visit<'_, Self>) -> Step {
        let (passes, first_count) = (count.value().and_then(Value::as_int), self.int(count)?);
        self.resuming(|this| {
            let has_items = this.builder.compare(Relation::Less, 0.0, first_count);
            if this.narrow(has_items).is_err() {
                return;
            }
            this.repeat(passes.map(|passes| passes as u64), |this, index| {
                // A list may grow while a loop goes through it.
                let last = if this.may_grow(items) { Bounds::INTS.high } else { first_count.bounds.high } - 1.0;
                let index = index.known_within(0.0, last);
                this.item_at(items, &Symbol::number(index, INT)).and_then(|item| visit(this, item))?;
                if passes.is_some() {
                    return Ok(());
                }
                let count = this.count_again(items, first_count)?;
                let next = this.builder.binary(Binary::Add, index, 1.0);
                let has_more = this.builder.compare(Relation::Less, next, count);
                this.narrow(has_more)
            });
        })
    }

    fn count_again(&mut self, items: &Symbol, first: Number) -> Step<Number> {
        if !self.may_grow(items) {
            return Ok(first);
        }
        let count = self.count(items).and_then(|count| self.int(&count))?;
        // Python refuses a set that changes its size, and an iterator over several lists hides which one did.
        if self.is_set(items) != Some(false) {
            let is_same = self.builder.compare(Relation::Equal, count, first);
            self.require(is_same)?;
        }
        Ok(count)
    }

    /// Whether the items are in registers of their own, or are few and unlike numbers, so that no loop could pick them.
    fn is_mixed(&self, items: &Symbol) -> bool {
        match items {
            Symbol::Known(Value::List(values) | Value::Tuple(values)) => {
                let is_small = |value: &Value| value.as_float().is_some() || matches!(value, Value::Text(_));
                values.get().len() <= 8 && !values.get().iter().all(is_small)
            }
            Symbol::Lazy(lazy) => lazy.kind.sources().iter().any(|source| self.is_mixed(source)),
            _ => matches!(items, Symbol::Sequence(_)) || matches!(self.shape_of(items), Some(Shape::Keys(_))),
        }
    }

    fn may_grow(&self, items: &Symbol) -> bool {
        match items {
            Symbol::Lazy(lazy) => lazy.kind.sources().iter().any(|source| self.may_grow(source)),
            Symbol::Rows(list) => self.fixed_length(*list).is_none(),
            _ => matches!(self.shape_of(items), Some(Shape::Keyed | Shape::List { .. })),
        }
    }
}

/// About how many operations a choice between two such values takes.
fn cost_of_choosing(symbol: &Symbol) -> usize {
    match symbol {
        Symbol::Sequence(sequence) => sequence.items.iter().map(cost_of_choosing).sum(),
        Symbol::Record(record) => record.fields.iter().map(|(_, value)| cost_of_choosing(value)).sum(),
        Symbol::Rows(_) => MOST_PICKED_AMONG,
        _ => 1,
    }
}
