//! Goes through the items of a symbol: pass by pass where they are few, and else in a loop on the tape.

use super::calls::Arguments;
use super::symbol::{Function, INT, Lazy, LazyKind, Symbol};
use super::{Compiler, Step, hashed};
use crate::model::library::{Binary, Core, Relation, Unary, Work};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Body, Comprehension, Operator};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::Number;
use std::cell::Cell;
use std::rc::Rc;

/// A loop is unrolled while it has at most this many passes, and has written at most this many operations.
const MOST_UNROLLED_PASSES: i64 = 1_000;
const MOST_UNROLLED_INSTRUCTIONS: usize = 100;

pub type Visit<'v, C> = &'v mut dyn FnMut(&mut C, Symbol) -> Step;

impl Compiler<'_, '_> {
    pub(super) fn lazy(&self, kind: LazyKind) -> Symbol {
        Symbol::Lazy(Rc::new(Lazy { kind, loops: self.loops.len(), is_used: Cell::new(false) }))
    }

    fn claim(&mut self, lazy: &Lazy) -> Step {
        if lazy.is_used.replace(true) || lazy.loops != self.loops.len() {
            return self.decline("an iterator that is used more than once", "make a list of it");
        }
        Ok(())
    }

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
            Symbol::Known(Value::List(_) | Value::Tuple(_) | Value::Range(_)) => Ok(symbol.clone()),
            Symbol::Known(dict @ Value::Dict(_)) => {
                self.builder.charge(Work::Visit(dict.len().unwrap_or(0) as usize));
                Ok(Symbol::Known(self.converted.tables.keys_of(dict)))
            }
            Symbol::Known(value) => {
                self.checked(|machine| machine.collect(value)).map(|items| Symbol::Known(Value::tuple(items)))
            }
            Symbol::Record(record) => {
                Ok(Symbol::Known(Value::tuple(record.iter().map(|(key, _)| key.clone()).collect())))
            }
            Symbol::Lazy(lazy) => match &lazy.kind {
                LazyKind::Builtin(core @ (Core::Zip | Core::Enumerate | Core::Reversed), parts) => {
                    self.claim(lazy)?;
                    let is_iterable = |index: usize| *core == Core::Zip || index == 0;
                    let part = |(index, part): (usize, &Symbol)| {
                        if is_iterable(index) { self.indexed(part) } else { Ok(part.clone()) }
                    };
                    let parts = parts.iter().enumerate().map(part).collect::<Step<_>>()?;
                    Ok(self.lazy(LazyKind::Builtin(*core, parts)))
                }
                _ => {
                    self.decline("a generator inside zip or enumerate", "use a list comprehension, in square brackets")
                }
            },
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
            _ => self.decline("going through this value", "use a flat list, a tuple or a range"),
        }
    }

    fn count(&mut self, items: &Symbol) -> Step<Symbol> {
        let Symbol::Lazy(lazy) = items else { return self.length(items) };
        match &lazy.kind {
            LazyKind::Builtin(Core::Reversed, parts) => Ok(parts[1].clone()),
            LazyKind::Builtin(Core::Enumerate, parts) => self.count(&parts[0]),
            LazyKind::Builtin(_, parts) if !parts.is_empty() => {
                let counts = parts
                    .iter()
                    .map(|part| self.count(part).and_then(|count| self.int(&count)))
                    .collect::<Step<Vec<_>>>()?;
                Ok(Symbol::number(
                    counts[1..].iter().fold(counts[0], |least, &count| self.builder.binary(Binary::Min, least, count)),
                    INT,
                ))
            }
            _ => Ok(Symbol::int(0)),
        }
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
                    None => self.decline(unsupported.0, unsupported.1),
                }
            }
            (Symbol::Sequence(sequence), None) => {
                let (index, mut picked) = (self.int(index)?, None);
                for (place, item) in sequence.items.iter().enumerate() {
                    let is_here = self.builder.compare(Relation::Equal, index, place as f64);
                    picked = Some(picked.map_or(item.clone(), |earlier| self.merge(is_here, item, &earlier)));
                }
                picked.map_or_else(|| self.hand_back(), Ok).and_then(|picked| self.usable(picked))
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
            (Symbol::Lazy(lazy), _) => match &lazy.kind {
                LazyKind::Builtin(Core::Reversed, parts) => {
                    let last = self.binary(Operator::Sub, &parts[1], &Symbol::int(1))?;
                    let index = self.binary(Operator::Sub, &last, index)?;
                    // The list may have shrunk since.
                    if let Symbol::Rows(_) = parts[0] {
                        self.item(&parts[0], &index)
                    } else {
                        self.item_at(&parts[0], &index)
                    }
                }
                LazyKind::Builtin(Core::Enumerate, parts) => Ok(Symbol::tuple(vec![
                    self.binary(Operator::Add, index, &parts[1])?,
                    self.item_at(&parts[0], index)?,
                ])),
                LazyKind::Builtin(_, parts) => {
                    parts.iter().map(|part| self.item_at(part, index)).collect::<Step<_>>().map(Symbol::tuple)
                }
                LazyKind::Generator(..) => self.hand_back(),
            },
            _ => self.tabulate_or_decline(unsupported, &[items.clone(), index.clone()], |machine, pair| {
                let items = Value::tuple(machine.collect(&pair[0])?);
                machine.item(&items, &pair[1])
            }),
        }
    }

    /// Compiles `visit` for each item, and goes on with the lanes that have not jumped out.
    pub(super) fn each(&mut self, iterable: &Symbol, visit: Visit<'_, Self>) -> Step {
        if let Symbol::Lazy(lazy) = iterable {
            match &lazy.kind {
                LazyKind::Generator(function, first) => {
                    return self.claim(lazy).and_then(|()| self.generate(function, first, visit));
                }
                LazyKind::Builtin(core @ (Core::Map | Core::Filter), parts) => {
                    return self.claim(lazy).and_then(|()| self.each_mapped(*core, &parts[0], &parts[1], visit));
                }
                LazyKind::Builtin(..) => {}
            }
        }
        let items = self.indexed(iterable)?;
        let (count, place, outer_path) = (self.count(&items)?, self.span.start, self.path);
        let known = count.value().and_then(Value::as_int);
        let (key, first_op, mut done) = (self.new_key(), self.builder.ir.instructions.len(), 0);
        let must_unroll = is_mixed(&items);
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
                let last = if holds_rows(items) { Bounds::INTS.high } else { first_count.bounds.high } - 1.0;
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
        if !holds_rows(items) {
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

    fn each_mapped(&mut self, core: Core, function: &Symbol, items: &Symbol, visit: Visit<'_, Self>) -> Step {
        self.each(items, &mut |this, item| match (core, function.given()) {
            (Core::Map, _) => this.call(function, Arguments::of([item])).and_then(|mapped| visit(this, mapped)),
            (_, test) => {
                let tested = test.map_or(Ok(item.clone()), |test| this.call(test, Arguments::of([item.clone()])))?;
                this.truth(&tested).and_then(|passes| this.when(passes, |this| visit(this, item)))
            }
        })
    }

    fn generate(&mut self, function: &Function, first: &Symbol, visit: Visit<'_, Self>) -> Step {
        let Body::Generator(comprehension) = &self.plan.parsed.module.functions[function.number as usize].body else {
            return Ok(());
        };
        let mut frame = self.frame_of(function);
        std::mem::swap(&mut self.variables.frame, &mut frame);
        let generated = self.clauses(comprehension, 0, first, &mut |this, item| {
            std::mem::swap(&mut this.variables.frame, &mut frame);
            let visited = visit(this, item);
            std::mem::swap(&mut this.variables.frame, &mut frame);
            visited
        });
        self.variables.frame = frame;
        generated
    }

    pub(super) fn clauses(
        &mut self,
        comprehension: &Comprehension,
        level: usize,
        items: &Symbol,
        visit: Visit<'_, Self>,
    ) -> Step {
        let clause = &comprehension.clauses[level];
        self.each(items, &mut |this, item| {
            this.assign(&clause.target, item)?;
            let passes = this.all_of(&clause.conditions, true)?;
            this.when(passes, |this| {
                match comprehension.clauses.get(level + 1).and_then(|next| next.iterable.as_ref()) {
                    Some(iterable) => this.evaluate(iterable).and_then(|items| {
                        this.at(iterable.span, |this| this.clauses(comprehension, level + 1, &items, visit))
                    }),
                    None => this.evaluate(&comprehension.element).and_then(|element| visit(this, element)),
                }
            })
        })
    }
}

/// Whether the items are in registers of their own, or are few and unlike numbers, so that no loop could pick them.
fn is_mixed(items: &Symbol) -> bool {
    match items {
        Symbol::Known(Value::List(values) | Value::Tuple(values)) => {
            let is_small = |value: &Value| value.as_float().is_some() || matches!(value, Value::Text(_));
            values.get().len() <= 8 && !values.get().iter().all(is_small)
        }
        Symbol::Lazy(lazy) => matches!(&lazy.kind, LazyKind::Builtin(_, parts) if parts.iter().any(is_mixed)),
        _ => matches!(items, Symbol::Sequence(_)),
    }
}

fn holds_rows(items: &Symbol) -> bool {
    match items {
        Symbol::Lazy(lazy) => matches!(&lazy.kind, LazyKind::Builtin(_, parts) if parts.iter().any(holds_rows)),
        _ => matches!(items, Symbol::Rows(_)),
    }
}
