//! Truth and comparisons, as masks.

use super::symbol::{Absent, BOOL, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Binary, Relation, Work};
use crate::model::reference::Value;
use crate::model::syntax::tree::Comparison;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{FALSE, Operand, TRUE};

/// The most constants that a value is compared with one by one.
pub const FEW: u64 = 12;

impl Compiler<'_, '_> {
    pub(super) fn truth(&mut self, symbol: &Symbol) -> Step<Mask> {
        Ok(match symbol {
            Symbol::Known(value) => Operand::Truth(value.is_true()),
            Symbol::Scalar(scalar) => {
                let is_zero = self.builder.compare(Relation::Equal, scalar.number, 0.0);
                let (of_number, is_boxed) = (self.builder.not(is_zero), self.is_boxed(scalar));
                let of_box = self.by_box(scalar, |_, value| u8::from(value.is_true()).into());
                let of_box = self.builder.compare(Relation::Less, 0.0, Number::any(of_box));
                self.builder.choose_mask(is_boxed, of_box, of_number)
            }
            Symbol::Partial(_, present, value) => {
                let truth = self.only_if(*present, |this| this.truth(value)).unwrap_or(FALSE);
                self.builder.and(*present, truth)
            }
            Symbol::Function(_) | Symbol::Lazy(_) => TRUE,
            _ => {
                let length = self.length(symbol)?;
                self.truth(&length)?
            }
        })
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Step<Mask> {
        let opposite = match comparison {
            Comparison::NotEqual => Comparison::Equal,
            Comparison::IsNot => Comparison::Is,
            Comparison::NotIn => Comparison::In,
            Comparison::Is => return self.is_same(a, b),
            Comparison::Equal => return self.equal(a, b, false),
            _ => {
                let (a, b) = (self.present(a.clone())?, self.present(b.clone())?);
                return if comparison == Comparison::In {
                    self.contains(&b, &a)
                } else {
                    self.order(comparison, &a, &b)
                };
            }
        };
        self.compare(opposite, a, b).map(|mask| self.builder.not(mask))
    }

    fn by_reference(&mut self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Option<Step<Mask>> {
        let truth = self.tabulate(&[a.clone(), b.clone()], |machine, pair| {
            machine.compare(comparison, &pair[0], &pair[1]).map(Value::Bool)
        })?;
        Some(truth.and_then(|truth| self.truth(&truth)))
    }

    fn by_reference_or_decline(&mut self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Step<Mask> {
        self.by_reference(comparison, a, b)
            .unwrap_or_else(|| self.decline("comparing these values", "compare numbers or labels, one at a time"))
    }

    fn is_same(&mut self, a: &Symbol, b: &Symbol) -> Step<Mask> {
        match (a, b) {
            (_, Symbol::Known(Value::None)) | (Symbol::Known(Value::None), _) => self.equal(a, b, false),
            (Symbol::Known(value), Symbol::Known(_)) if value.address().is_none() => {
                self.by_reference_or_decline(Comparison::Is, a, b)
            }
            (Symbol::Scalar(scalar), Symbol::Known(Value::Bool(_))) if scalar.types & BOOL == 0 => Ok(FALSE),
            (Symbol::Scalar(scalar), Symbol::Known(Value::Bool(_))) if scalar.types == BOOL => {
                if self.is_numpy_boolean(scalar)? { Ok(FALSE) } else { self.equal(a, b, false) }
            }
            _ => self.decline("`is` with anything but None", "compare with `==`"),
        }
    }

    /// Inside a collection, the reference refuses to compare two NaNs.
    pub(super) fn equal(&mut self, a: &Symbol, b: &Symbol, is_in_collection: bool) -> Step<Mask> {
        let is_small = |symbol: &Symbol| {
            symbol.may_be_number() || matches!(symbol, Symbol::Scalar(_) | Symbol::Known(Value::None | Value::Text(_)))
        };
        match (a, b) {
            (Symbol::Known(x), Symbol::Known(y)) if !(is_in_collection && x.as_float().is_some_and(f64::is_nan)) => {
                return self.checked(|machine| machine.compare(Comparison::Equal, x, y)).map(Operand::Truth);
            }
            (Symbol::Partial(Absent::None, present, value), other)
            | (other, Symbol::Partial(Absent::None, present, value)) => {
                let if_present =
                    self.only_if(*present, |this| this.equal(value, other, is_in_collection)).unwrap_or(FALSE);
                let if_absent = self.equal(&Symbol::NONE, other, false)?;
                return Ok(self.builder.choose_mask(*present, if_present, if_absent));
            }
            (Symbol::Unusable, _) | (_, Symbol::Unusable) => return self.usable(Symbol::Unusable).map(|_| FALSE),
            (Symbol::Known(Value::None), other) | (other, Symbol::Known(Value::None)) if !is_small(other) => {
                return Ok(FALSE);
            }
            _ => {}
        }
        if (is_small(a) || is_small(b))
            && let (Some(x), Some(y)) = (self.as_scalar(a), self.as_scalar(b))
        {
            if is_in_collection && !y.number.bounds.is_finite() {
                self.require_no_nan(&x)?;
            }
            self.builder.charge(Work::Handle(self.parts_of_largest_box(&x).min(self.parts_of_largest_box(&y))));
            return Ok(if x.boxes.is_empty() && y.boxes.is_empty() && x.types != 0 && y.types != 0 {
                self.builder.compare(Relation::Equal, x.number, y.number)
            } else if x.boxes.is_disjoint(&y.boxes) && (x.types == 0 || y.types == 0) {
                FALSE
            } else {
                self.builder.are_same(x.number.operand, y.number.operand)
            });
        }
        match (self.sequence(a), self.sequence(b), self.is_set(a), self.is_set(b)) {
            (Some(x), Some(y), ..)
                if (x.items.len(), x.origins.is_empty()) != (y.items.len(), y.origins.is_empty()) =>
            {
                Ok(FALSE)
            }
            (Some(x), Some(y), ..) => x.items.iter().zip(&y.items).try_fold(TRUE, |all, (x, y)| {
                self.work(1)?;
                self.builder.charge(Work::Handle(1));
                self.equal(x, y, true).map(|equal| self.builder.and(all, equal))
            }),
            (.., Some(is_set), Some(same)) if is_set == same => self.equal_collections(a, b, is_set),
            (.., Some(_), Some(_)) => Ok(FALSE),
            _ => self.by_reference_or_decline(Comparison::Equal, a, b),
        }
    }

    fn equal_collections(&mut self, a: &Symbol, b: &Symbol, are_sets: bool) -> Step<Mask> {
        let (first, second) = (self.length(a)?, self.length(b)?);
        let is_as_long = self.equal(&first, &second, false)?;
        let differs = self.only_if(is_as_long, |this| {
            let places = this.range(&[first])?;
            this.any(if are_sets { a } else { &places }, |this, item| {
                let is_same = match are_sets {
                    true => this.contains(b, &item)?,
                    false => {
                        let (x, y) = (this.item_at(a, &item)?, this.item_at(b, &item)?);
                        this.equal(&x, &y, true)?
                    }
                };
                Ok(this.builder.not(is_same))
            })
        });
        Ok(self.builder.and_not(is_as_long, differs.unwrap_or(TRUE)))
    }

    /// Whether a test holds for any item. It stops at the first.
    pub(super) fn any(&mut self, items: &Symbol, mut test: impl FnMut(&mut Self, Symbol) -> Step<Mask>) -> Step<Mask> {
        let items = self.in_any_order(items)?;
        let found = self.with_result(|this, exit| {
            this.each(&items, &mut |this, item| {
                let holds = test(this, item)?;
                this.leave_if(holds, exit, Symbol::Known(Value::Bool(true)))
            })?;
            Ok(Symbol::Known(Value::Bool(false)))
        })?;
        self.truth(&found)
    }

    fn order(&mut self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Step<Mask> {
        if a.may_be_number() && b.may_be_number() && (a.value().is_none() || b.value().is_none()) {
            let (x, y) = (self.number(a)?.number, self.number(b)?.number);
            return Ok(match comparison {
                Comparison::Less => self.builder.compare(Relation::Less, x, y),
                Comparison::LessOrEqual => self.builder.compare(Relation::LessOrEqual, x, y),
                Comparison::Greater => self.builder.compare(Relation::Less, y, x),
                _ => self.builder.compare(Relation::LessOrEqual, y, x),
            });
        }
        if [a, b].map(|set| self.is_set(set)) == [Some(true); 2] {
            let is_rising = matches!(comparison, Comparison::Less | Comparison::LessOrEqual);
            let (lengths, (part, whole)) =
                ((self.length(a)?, self.length(b)?), if is_rising { (a, b) } else { (b, a) });
            let lacks_one =
                self.any(part, |this, item| this.contains(whole, &item).map(|is_in| this.builder.not(is_in)))?;
            return self
                .order(comparison, &lengths.0, &lengths.1)
                .map(|by_length| self.builder.and_not(by_length, lacks_one));
        }
        let sequences =
            self.sequence(a).zip(self.sequence(b)).filter(|(x, y)| x.origins.is_empty() == y.origins.is_empty());
        let Some((x, y)) = sequences else { return self.by_reference_or_decline(comparison, a, b) };
        // The first items that differ decide, or else the lengths.
        let lengths = [&x, &y].map(|sequence| Symbol::int(sequence.items.len() as i64));
        let mut result = self.order(comparison, &lengths[0], &lengths[1])?;
        for (x, y) in x.items.iter().zip(&y.items).rev() {
            self.work(1)?;
            self.builder.charge(Work::Handle(1));
            let (equal, order) = (self.equal(x, y, true)?, self.order(comparison, x, y)?);
            result = self.builder.choose_mask(equal, result, order);
        }
        Ok(result)
    }

    pub(super) fn contains(&mut self, collection: &Symbol, item: &Symbol) -> Step<Mask> {
        let is_text = matches!(collection, Symbol::Known(Value::Text(_)) | Symbol::Scalar(_) | Symbol::Text(_));
        let is_long = collection.value().and_then(Value::len).is_some_and(|len| len > FEW || item.value().is_some());
        match collection {
            _ if is_text => self.by_reference_or_decline(Comparison::In, item, collection),
            Symbol::Known(Value::Range(_)) | Symbol::Range { .. } if item.may_be_number() && item.value().is_none() => {
                self.in_range(collection, item)
            }
            Symbol::Lazy(_) | Symbol::Range { .. } => {
                self.any(collection, |this, other| this.equal(&other, item, true))
            }
            Symbol::Rows(set) if self.is_set(collection) == Some(true) => {
                self.require_hashable(item).and_then(|()| self.set_contains(*set, item))
            }
            _ if is_long && let Some(index) = self.position_in_table(collection, item)? => {
                Ok(self.builder.compare(Relation::LessOrEqual, 0.0, index))
            }
            _ if is_long && let Some(found) = self.by_reference(Comparison::In, item, collection) => found,
            _ => self.position(collection, item).map(|(found, _)| found),
        }
    }

    fn in_range(&mut self, range: &Symbol, item: &Symbol) -> Step<Mask> {
        let (item, (start, count, step)) = (self.number(item)?.number, self.range_parts(range)?);
        let offset = self.builder.binary(Binary::Sub, item, start);
        let index = self.builder.binary(Binary::Div, offset, step as f64);
        let index = self.builder.unary(crate::model::library::Unary::Round, index);
        let (distance, not_before) = (
            self.builder.binary(Binary::Mul, index, step as f64),
            self.builder.compare(Relation::LessOrEqual, 0.0, index),
        );
        let (nearest, not_after) =
            (self.builder.binary(Binary::Add, distance, start), self.builder.compare(Relation::Less, index, count));
        let (is_between, is_nearest) =
            (self.builder.and(not_before, not_after), self.builder.compare(Relation::Equal, nearest, item));
        Ok(self.builder.and(is_between, is_nearest))
    }

    /// Whether a list, tuple, set or dict has an item, and its first index there.
    pub(super) fn position(&mut self, collection: &Symbol, item: &Symbol) -> Step<(Mask, Number)> {
        let is_long = collection.value().and_then(Value::len) > Some(FEW);
        if is_long && let Some(index) = self.position_in_table(collection, item)? {
            return Ok(self.found_at(index));
        }
        let items = self.indexed(collection)?;
        let is_hashed = self.is_set(collection) == Some(true)
            || matches!(collection, Symbol::Record(_) | Symbol::Known(Value::Dict(_) | Value::View(..)));
        if is_hashed {
            self.require_hashable(item)?;
        }
        let is_flat = item.may_be_number() || matches!(item, Symbol::Scalar(_));
        match self
            .sequence(&items)
            .filter(|sequence| sequence.items.len() as u64 <= FEW || !is_flat || items.value().is_none())
        {
            Some(sequence) => (sequence.items.iter().enumerate().rev()).try_fold(
                (FALSE, Number::from(0.0)),
                |(found, index), (place, other)| {
                    self.builder.charge(Work::Handle(1));
                    let is_here = self.equal(other, item, true)?;
                    Ok((self.builder.or(is_here, found), self.builder.select(is_here, place as f64, index)))
                },
            ),
            None => self.rows(&items).and_then(|list| self.find_in_rows(list, item)).map(|index| self.found_at(index)),
        }
    }

    /// From an index that is −1 where there is none.
    fn found_at(&mut self, index: Number) -> (Mask, Number) {
        (self.builder.compare(Relation::LessOrEqual, 0.0, index), index.known_within(0.0, f64::MAX))
    }

    pub(super) fn require_hashable(&mut self, item: &Symbol) -> Step {
        match (self.sequence(item), self.as_scalar(item)) {
            (Some(tuple), _) if tuple.origins.is_empty() => {
                tuple.items.iter().try_for_each(|item| self.require_hashable(item))
            }
            (_, Some(scalar)) if scalar.boxes.iter().all(|&index| self.converted.boxes.is_hashable(index)) => {
                self.require_no_nan(&scalar)
            }
            _ => self.decline("looking this value up", "look up a number, a label or a tuple of those"),
        }
    }
}
