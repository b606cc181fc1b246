//! Truth and comparisons, as masks.

use super::symbol::{Absent, Shape, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Name, Relation, Work};
use crate::model::reference::Value;
use crate::model::syntax::tree::Comparison;
use crate::model::vector::builder::Mask;
use crate::model::vector::ir::{FALSE, Operand, TRUE};

impl Compiler<'_, '_> {
    pub(super) fn truth(&mut self, symbol: &Symbol) -> Step<Mask> {
        Ok(match symbol {
            _ if self.may_have(symbol, Name::BOOL)? || self.may_have(symbol, Name::LEN)? => {
                match self.as_optional(symbol) {
                    Some(optional) => self.truth(&optional)?,
                    None => self.truth_of_object(symbol)?,
                }
            }
            Symbol::Known(value) => Operand::Truth(value.is_true()),
            Symbol::Scalar(scalar) => {
                let is_zero = self.builder.compare(Relation::Equal, scalar.number, 0.0);
                let (of_number, is_boxed) = (self.builder.not(is_zero), self.is_boxed(scalar));
                let of_box = self.by_box(scalar, |_, value| u8::from(value.is_true()).into());
                let of_box = self.is_positive(of_box);
                self.builder.choose_mask(is_boxed, of_box, of_number)
            }
            Symbol::Partial(_, present, value) => {
                let truth = self.only_if(*present, |this| this.truth(value)).unwrap_or(FALSE);
                self.builder.and(*present, truth)
            }
            Symbol::Function(_) | Symbol::Lazy(_) => TRUE,
            Symbol::Unusable(_) => return self.usable(symbol.clone()).map(|_| TRUE),
            _ if matches!(self.shape_of(symbol), Some(Shape::Instance | Shape::Compound(_) | Shape::Method(_))) => TRUE,
            _ => {
                let length = self.length(symbol)?;
                self.truth(&length)?
            }
        })
    }

    /// Whether a method of an object may decide.
    pub(super) fn is_compared_by_method(&mut self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Step<bool> {
        let names = match comparison {
            Comparison::Is | Comparison::IsNot | Comparison::In | Comparison::NotIn => return Ok(false),
            Comparison::NotEqual => [Name::NE, Name::EQ],
            _ => Name::of_comparison(comparison),
        };
        let mut has_one = false;
        for (side, name) in [a, b].into_iter().flat_map(|side| names.map(|name| (side, name))) {
            has_one |= self.may_have(side, name)?;
        }
        let is_optional = |side: &Symbol| matches!(side, Symbol::Partial(..)) || self.as_optional(side).is_some();
        Ok(has_one && ![a, b].into_iter().any(is_optional))
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Step<Mask> {
        if self.is_compared_by_method(comparison, a, b)? {
            return self.compare_objects(comparison, a, b).and_then(|result| self.truth(&result));
        }
        let opposite = match comparison {
            Comparison::NotEqual
                if self.may_have(a.if_present(), Name::NE)? || self.may_have(b.if_present(), Name::NE)? =>
            {
                return self.decline("`!=` on an object that may be None", "test for None first");
            }
            Comparison::NotEqual => Comparison::Equal,
            Comparison::IsNot => Comparison::Is,
            Comparison::NotIn => Comparison::In,
            Comparison::Is => return self.is_same(a, b),
            Comparison::Equal => return self.equal(a, b, false),
            Comparison::In => return self.present(b.clone()).and_then(|b| self.contains(&b, a)),
            _ => {
                let [a, b] = [a, b].map(|side| self.as_optional(side).unwrap_or_else(|| side.clone()));
                return self.present(a).and_then(|a| self.present(b).and_then(|b| self.order(comparison, &a, &b)));
            }
        };
        self.compare(opposite, a, b).map(|mask| self.builder.not(mask))
    }

    pub(super) fn by_reference(&mut self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Option<Step<Mask>> {
        let truth = self.tabulate(&[a.clone(), b.clone()], |machine, pair| {
            machine.compare(comparison, &pair[0], &pair[1]).map(Value::Bool)
        })?;
        Some(truth.and_then(|truth| self.truth(&truth)))
    }

    pub(super) fn by_reference_or_decline(&mut self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Step<Mask> {
        self.by_reference(comparison, a, b)
            .unwrap_or_else(|| self.decline("comparing these values", "compare numbers or labels, one at a time"))
    }

    /// Inside a collection, the reference refuses to compare two NaNs.
    pub(super) fn equal(&mut self, a: &Symbol, b: &Symbol, is_in_collection: bool) -> Step<Mask> {
        let is_small = |symbol: &Symbol| {
            symbol.may_be_number() || matches!(symbol, Symbol::Scalar(_) | Symbol::Known(Value::None | Value::Text(_)))
        };
        match (a, b) {
            (Symbol::Known(x), Symbol::Known(y))
                if !(is_in_collection && x.as_float().is_some_and(f64::is_nan))
                    && let Some(equal) = self.checked_without_functions(|own| own.compare(Comparison::Equal, x, y)) =>
            {
                return equal.map(Operand::Truth);
            }
            (Symbol::Partial(Absent::None, present, value), other)
            | (other, Symbol::Partial(Absent::None, present, value)) => {
                let if_present =
                    self.only_if(*present, |this| this.equal(value, other, is_in_collection)).unwrap_or(FALSE);
                let if_absent = self.equal(&Symbol::NONE, other, false)?;
                return Ok(self.builder.choose_mask(*present, if_present, if_absent));
            }
            (unusable @ Symbol::Unusable(_), _) | (_, unusable @ Symbol::Unusable(_)) => {
                return self.usable(unusable.clone()).map(|_| FALSE);
            }
            _ if self.may_have(a, Name::EQ)? || self.may_have(b, Name::EQ)? => {
                return self.equal_by_method(a, b, is_in_collection);
            }
            _ if [a, b]
                .iter()
                .any(|side| self.is_instance(side) && !matches!(side, Symbol::Scalar(_) | Symbol::Known(_))) =>
            {
                return self.is_same(a, b);
            }
            (Symbol::Known(Value::None), other) | (other, Symbol::Known(Value::None)) if !is_small(other) => {
                return Ok(FALSE);
            }
            (listed, other) | (other, listed) if self.is_listed_text(listed).is_some() => {
                return self.equal_to_listed(listed, other);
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
                let equal = self.only_if(all, |this| this.equal(x, y, true));
                Ok(self.builder.and(all, equal.unwrap_or(FALSE)))
            }),
            (.., Some(is_set), Some(same)) if is_set == same => self.equal_collections(a, b, is_set),
            (.., Some(_), Some(_)) => Ok(FALSE),
            _ if self.is_dict(a) && self.is_dict(b) => self.equal_dicts(a, b),
            _ if self.differ_in_type(a, b) || self.differ_in_type(b, a) => Ok(FALSE),
            _ if let Some(equal) = self.by_reference(Comparison::Equal, a, b) => equal,
            _ => self.as_tuples(a, b).and_then(|[a, b]| self.equal(&a, &b, is_in_collection)),
        }
    }

    /// A collection takes an item to equal itself, and does not ask it.
    fn equal_by_method(&mut self, a: &Symbol, b: &Symbol, is_in_collection: bool) -> Step<Mask> {
        match (self.as_optional(a), self.as_optional(b)) {
            (None, None) => {}
            (x, y) => return self.equal(x.as_ref().unwrap_or(a), y.as_ref().unwrap_or(b), is_in_collection),
        }
        let is_same = if is_in_collection { self.is_same(a, b)? } else { FALSE };
        let differs = self.builder.not(is_same);
        let equal = self.only_if(differs, |this| this.compare(Comparison::Equal, a, b));
        Ok(self.builder.or(is_same, equal.unwrap_or(FALSE)))
    }

    /// Whether the first is a collection, and the second is surely none of its type.
    fn differ_in_type(&mut self, a: &Symbol, b: &Symbol) -> bool {
        let is_tuple = |side: &Symbol| matches!(side, Symbol::Sequence(_) | Symbol::Known(Value::Tuple(_)));
        let is_single = self.plain_number(b).is_some() || self.text_bytes(b).is_some();
        match self.is_set(a).is_some() || self.is_dict(a) {
            true => is_single || is_tuple(b) && self.is_set(b).is_none(),
            false => is_single && is_tuple(a),
        }
    }

    /// Takes boxed tuples apart, so that they can be compared item by item.
    fn as_tuples(&mut self, a: &Symbol, b: &Symbol) -> Step<[Symbol; 2]> {
        let is_boxed = [a, b].iter().any(|side| matches!(side, Symbol::Scalar(_)));
        match (self.tuple_items(a), self.tuple_items(b)) {
            (Some(a), Some(b)) if is_boxed => Ok([Symbol::tuple(a), Symbol::tuple(b)]),
            _ => {
                // In a pool, each list has its own items.
                let boxed = [a, b].into_iter().filter(|side| matches!(side, Symbol::Scalar(_)));
                self.learn_pooled(&boxed.flat_map(|side| self.origins_of(side)).collect());
                self.decline("comparing these values", "compare numbers or labels, one at a time")
            }
        }
    }

    pub(super) fn equal_collections(&mut self, a: &Symbol, b: &Symbol, are_sets: bool) -> Step<Mask> {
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
        if self.has_specials(a) || self.has_specials(b) {
            return self.compare_objects(comparison, a, b).and_then(|result| self.truth(&result));
        } else if a.may_be_number() && b.may_be_number() && (a.value().is_none() || b.value().is_none()) {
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
        let is_tuple = |this: &mut Self, side| this.sequence(side).is_some_and(|own| own.origins.is_empty());
        if [a, b].map(|list| self.is_set(list)) != [Some(false); 2] && !(is_tuple(self, a) && is_tuple(self, b)) {
            return self.by_reference(comparison, a, b).unwrap_or_else(|| {
                match self.differ_in_type(a, b) || self.differ_in_type(b, a) {
                    true => self.hand_back(),
                    false => self.as_tuples(a, b).and_then(|[a, b]| self.order(comparison, &a, &b)),
                }
            });
        }
        // The first items that differ decide, or else the lengths.
        let pairs = self.zip(&[a.clone(), b.clone()])?;
        let result = self.with_result(|this, exit| {
            this.each(&pairs, &mut |this, pair| {
                let pair = this.unpack(&pair, 2, None)?;
                let differ = this.equal(&pair[0], &pair[1], true).map(|equal| this.builder.not(equal))?;
                this.when(differ, |this| {
                    let holds = this.compare(comparison, &pair[0], &pair[1]).map(|holds| this.boolean(holds))?;
                    this.leave(exit, holds)
                })
            })?;
            let (first, second) = (this.length(a)?, this.length(b)?);
            this.order(comparison, &first, &second).map(|holds| this.boolean(holds))
        })?;
        self.truth(&result)
    }
}
