//! Python's built-in functions.

use super::calls::Arguments;
use super::contents::Content;
use super::symbol::{BOOL, FLOAT, INT, LazyKind, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Binary, Core, PerLane, Unary, round_to_places};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Collection, Comparison, Operator};
use crate::model::vector::ir::{ListAction, TRUE};

const ROUND: PerLane = PerLane { name: "round", function: |x, places, _| round_to_places(x, places as i64) };

impl Compiler<'_, '_> {
    /// Gives `None` for what only a table could do.
    pub(super) fn core(&mut self, function: Core, given: &[Symbol]) -> Step<Option<Symbol>> {
        let at = |index: usize| given.get(index).unwrap_or(&Symbol::Unbound);
        let (first, second) = (at(0), at(1));
        let is_number = matches!(first, Symbol::Scalar(scalar) if scalar.boxes.iter().all(|&index| self.converted.boxes.values[index as usize].given().is_none()));
        Ok(Some(match function {
            Core::Abs => {
                let x = self.number(first)?;
                let types =
                    if x.types & BOOL == 0 || self.is_numpy_boolean(&x)? { x.types } else { x.types & !BOOL | INT };
                Symbol::number(self.builder.unary(Unary::Abs, x.number), types).made_by(x.makers)
            }
            Core::Any => self.any(first, |this, item| this.truth(&item)).map(|any| self.boolean(any))?,
            Core::All => {
                let any_false = self.any(first, |this, item| this.truth(&item).map(|truth| this.builder.not(truth)))?;
                let all = self.builder.not(any_false);
                self.boolean(all)
            }
            Core::Bool => self.truth(first).map(|truth| self.boolean(truth))?,
            Core::Divmod => {
                self.number(first)?;
                Symbol::tuple(vec![
                    self.binary(Operator::FloorDiv, first, second)?,
                    self.binary(Operator::Mod, first, second)?,
                ])
            }
            Core::Enumerate => {
                let start = second.bound().map_or(Ok(0.0.into()), |start| self.int(start))?;
                self.iterable(first.clone())
                    .map(|items| self.lazy(LazyKind::Builtin(function, vec![items, Symbol::number(start, INT)])))?
            }
            Core::Zip => self.zip(given)?,
            Core::Iter if second.bound().is_none() => match self.iterable(first.clone())? {
                iterator @ Symbol::Lazy(_) => iterator,
                items => self.lazy(LazyKind::Builtin(function, vec![items])),
            },
            Core::Map | Core::Filter if given.len() == 2 => self
                .iterable(second.clone())
                .map(|items| self.lazy(LazyKind::Builtin(function, vec![items, first.clone()])))?,
            Core::Map => {
                let parts = vec![self.zip(&given[1..])?, first.clone(), Symbol::int(given.len() as i64 - 1)];
                self.lazy(LazyKind::Builtin(function, parts))
            }
            Core::Reversed => self.reversed(first)?,
            Core::Float if is_number => self.float(first).map(|x| Symbol::number(x, FLOAT))?,
            Core::Int if is_number && second.bound().is_none() => self.whole(first, Unary::Trunc)?,
            Core::Len => self.length(first)?,
            Core::List => self.list_of(first)?,
            Core::Set => self.set_of(first)?,
            Core::Tuple => self.gather(Collection::Tuple, |this, add| this.each(first, add))?,
            Core::Max => self.extreme(Comparison::Greater, given)?,
            Core::Min => self.extreme(Comparison::Less, given)?,
            Core::Next if matches!(first, Symbol::Lazy(_)) => self.with_result(|this, exit| {
                this.each(first, &mut |this, item| this.leave(exit, item))?;
                second.bound().cloned().map_or_else(|| this.hand_back(), Ok)
            })?,
            Core::Pow if at(2).given().is_none() => self.binary(Operator::Pow, first, second)?,
            Core::Range => self.range(given)?,
            Core::Round if self.number(first).and_then(|x| self.is_numpy_boolean(&x))? => return self.hand_back(),
            Core::Round if second.given().is_none() => self.whole(first, Unary::Round)?,
            Core::Round => match (self.number(first)?, self.int(second)?) {
                (x, places) if x.types & FLOAT == 0 && places.bounds.low >= 0.0 => Symbol::number(x.number, INT),
                (x, places) => {
                    let rounded = self.lane_by_lane(ROUND, [x.number, places, places]);
                    match x.types {
                        FLOAT => self.finite(rounded)?,
                        types => self.result(rounded, types & FLOAT | INT)?,
                    }
                }
            }
            .made_by(first.makers()),
            Core::Sorted => self.sorted(first, second, at(2))?,
            Core::Sum
                if second.bound().is_none()
                    && let Some(sum) = self.reduce_rows(first, Binary::Add)? =>
            {
                sum
            }
            Core::Sum if second.bound().is_none_or(|start| self.text_bytes(start).is_none()) => {
                self.total(first, second.bound().cloned().unwrap_or(Symbol::int(0)), Operator::Add, |_, item| Ok(item))?
            }
            _ => return Ok(None),
        }))
    }

    /// A number as an int.
    pub(super) fn whole(&mut self, symbol: &Symbol, rounding: Unary) -> Step<Symbol> {
        let x = self.number(symbol)?;
        if x.types & FLOAT == 0 {
            return Ok(Symbol::number(x.number, INT));
        }
        let number = self.builder.unary(rounding, x.number);
        self.result(number, INT)
    }

    pub(super) fn list_of(&mut self, items: &Symbol) -> Step<Symbol> {
        match items {
            Symbol::Rows(list) => {
                let copy = self.copy_of(*list, false)?;
                if self.is_set(items) == Some(true) && matches!(self.content(*list)?, Content::Scalars(_)) {
                    self.builder.change_list(copy, self.mask, ListAction::OrderAsSet);
                }
                Ok(Symbol::Rows(copy))
            }
            _ if let Some(list) = self.pooled_list(items).filter(|list| !list.is_set) => {
                self.copy_out(list).map(Symbol::Rows)
            }
            Symbol::Known(value) if !self.has_specials(items) => {
                self.fold(|machine| machine.collect(value).map(Value::list))
            }
            _ => self.gather(Collection::List, |this, add| this.each(items, add)),
        }
    }

    pub(super) fn set_of(&mut self, items: &Symbol) -> Step<Symbol> {
        match items {
            Symbol::Rows(set) if self.is_set(items) == Some(true) => self.copy_of(*set, true).map(Symbol::Rows),
            _ => {
                let items = self.in_any_order(items)?;
                self.gather(Collection::Set, |this, add| this.each(&items, add))
            }
        }
    }

    /// Combines what `term` makes of each item, from left to right.
    pub(super) fn total(
        &mut self,
        items: &Symbol,
        start: Symbol,
        operator: Operator,
        mut term: impl FnMut(&mut Self, Symbol) -> Step<Symbol>,
    ) -> Step<Symbol> {
        let (items, total) = (self.in_any_order(items)?, self.new_variable(start));
        self.each(&items, &mut |this, item| {
            let (term, earlier) = (term(this, item).and_then(|term| this.present(term))?, this.get(total)?);
            this.binary(operator, &earlier, &term).and_then(|sum| this.set(total, sum))
        })?;
        self.get(total)
    }

    /// `min` or `max`. The first of equal items wins.
    fn extreme(&mut self, beats: Comparison, given: &[Symbol]) -> Step<Symbol> {
        let (key, default, more) = (given[1].given(), given[2].bound(), &given[3..]);
        if !more.is_empty() && default.is_some() {
            return self.hand_back();
        }
        let items = if more.is_empty() { given[0].clone() } else { Symbol::tuple([&given[..1], more].concat()) };
        let operation = if beats == Comparison::Less { Binary::Min } else { Binary::Max };
        if key.is_none()
            && default.is_none()
            && let Some(best) = self.reduce_rows(&items, operation)?
        {
            return Ok(best);
        }
        let items = if key.is_some() { items } else { self.in_any_order(&items)? };
        let best = self.new_variable(Symbol::Unbound);
        self.each(&items, &mut |this, item| {
            let score = key.map_or(Ok(item.clone()), |key| this.call(key, Arguments::of([item.clone()])))?;
            let (has_record, record) = this.peek(best);
            let Some(record) = this.sequence(&record) else {
                return this.usable(record).and_then(|_| this.set(best, Symbol::tuple(vec![score, item])));
            };
            if let (None, TRUE, Some(a), Some(b)) =
                (key, has_record, this.plain_number(&record.items[0]), this.plain_number(&item))
            {
                let winner = Symbol::number(this.builder.binary(operation, a.number, b.number), a.types | b.types)
                    .made_by(a.makers | b.makers);
                return this.set(best, Symbol::tuple(vec![winner.clone(), winner]));
            }
            let is_better = this.only_if(has_record, |this| this.compare(beats, &score, &record.items[0]));
            let stays = this.builder.and_not(has_record, is_better.unwrap_or(has_record));
            let winner = this.merge(stays, &Symbol::Sequence(record), &Symbol::tuple(vec![score, item]));
            this.set(best, winner)
        })?;
        let (has_items, best) = self.peek(best);
        let without_items = |this: &mut Self| default.cloned().map_or_else(|| this.hand_back(), Ok);
        self.either(
            has_items,
            |this| this.usable(best).and_then(|best| this.item_at(&best, &Symbol::int(1))),
            without_items,
        )
    }

    pub(super) fn plain_number(&mut self, symbol: &Symbol) -> Option<Scalar> {
        symbol.may_be_number().then(|| self.as_scalar(symbol)).flatten().filter(|scalar| scalar.boxes.is_empty())
    }
}
