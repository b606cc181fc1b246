//! Python's built-in functions.

use super::calls::Arguments;
use super::symbol::{BOOL, FLOAT, INT, LazyKind, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Binary, Core, PerLane, Unary, Work, round_to_places};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Collection, Comparison, Operator};
use crate::model::vector::execute::sorting_network;
use crate::model::vector::ir::{ListAction, TRUE};

/// The most numbers that are sorted in registers.
const FEW: usize = 8;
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
            Core::Zip => {
                let parts = given.iter().map(|part| self.iterable(part.clone())).collect::<Step<_>>()?;
                self.lazy(LazyKind::Builtin(function, parts))
            }
            Core::Map | Core::Filter if given.len() == 2 => self
                .iterable(second.clone())
                .map(|items| self.lazy(LazyKind::Builtin(function, vec![first.clone(), items])))?,
            Core::Reversed if self.is_set(first) == Some(true) || matches!(first, Symbol::Lazy(_)) => {
                return self.hand_back();
            }
            Core::Reversed => {
                self.length(first).map(|length| self.lazy(LazyKind::Builtin(function, vec![first.clone(), length])))?
            }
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
            Core::Sorted => self.sort_order(second, at(2)).and_then(|is_reversed| self.sorted(first, is_reversed))?,
            Core::Sum
                if second.bound().is_none()
                    && let Some(sum) = self.reduce_rows(first, Binary::Add)? =>
            {
                sum
            }
            Core::Sum
                if second.bound().is_none_or(|start| {
                    start.may_be_number() && self.as_scalar(start).is_some_and(|start| start.boxes.is_empty())
                }) =>
            {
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
                if self.is_set(items) == Some(true) {
                    self.builder.change_list(copy, self.mask, ListAction::OrderAsSet);
                }
                Ok(Symbol::Rows(copy))
            }
            Symbol::Known(value) => self.fold(|machine| machine.collect(value).map(Value::list)),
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

    fn plain_number(&mut self, symbol: &Symbol) -> Option<Scalar> {
        symbol.may_be_number().then(|| self.as_scalar(symbol)).flatten().filter(|scalar| scalar.boxes.is_empty())
    }

    fn sorted(&mut self, items: &Symbol, is_reversed: bool) -> Step<Symbol> {
        let list = match items {
            Symbol::Sequence(_) => items.clone(),
            Symbol::Rows(list) => Symbol::Rows(self.copy_of(*list, false)?),
            _ => self.list_of(items)?,
        };
        let few = self.sequence(&list).filter(|sequence| sequence.items.len() <= FEW);
        let Some(mut numbers) =
            few.and_then(|few| few.items.iter().map(|item| self.plain_number(item)).collect::<Option<Vec<_>>>())
        else {
            let list = if let Symbol::Rows(list) = list {
                list
            } else {
                self.rows(&list).and_then(|rows| self.copy_of(rows, false))?
            };
            return self.sort(list, is_reversed).map(|()| Symbol::Rows(list));
        };
        numbers.iter().try_for_each(|number| self.require_no_nan(number))?;
        let Scalar { types, makers, .. } = numbers.iter().fold(Scalar::nothing(), |all, number| all.joined(number));
        for (first, second) in sorting_network(numbers.len()) {
            let (a, b) = (numbers[first].number, numbers[second].number);
            let (low, high) = if is_reversed { (second, first) } else { (first, second) };
            (numbers[low].number, numbers[high].number) =
                (self.builder.binary(Binary::Min, a, b), self.builder.binary(Binary::Max, a, b));
        }
        self.builder.charge(Work::Handle(2 * numbers.len()));
        self.new_list(numbers.into_iter().map(|item| Symbol::number(item.number, types).made_by(makers)).collect())
    }
}
