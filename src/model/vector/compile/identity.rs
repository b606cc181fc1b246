//! The operator `is`.

use super::boxes::is_boxed_by_identity;
use super::symbol::{Absent, BOOL, Shape, Symbol};
use super::{Compiler, Step};
use crate::model::library::Relation;
use crate::model::reference::Value;
use crate::model::syntax::tree::Comparison;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{FALSE, Operand, TRUE};

impl Compiler<'_, '_> {
    pub(super) fn is_same(&mut self, a: &Symbol, b: &Symbol) -> Step<Mask> {
        match (a, b) {
            (Symbol::Partial(Absent::None, present, value), other)
            | (other, Symbol::Partial(Absent::None, present, value)) => {
                let if_present = match other.given() {
                    Some(other) => self.only_if(*present, |this| this.is_same(value, other)).unwrap_or(FALSE),
                    None => self.is_boxed_none(value)?,
                };
                let if_absent = self.is_same(&Symbol::NONE, other)?;
                Ok(self.builder.choose_mask(*present, if_present, if_absent))
            }
            (unusable @ Symbol::Unusable(_), _) | (_, unusable @ Symbol::Unusable(_)) => {
                self.usable(unusable.clone()).map(|_| FALSE)
            }
            (Symbol::Known(_), Symbol::Known(_)) if !self.can_change(a) && !self.can_change(b) => {
                self.by_reference_or_decline(Comparison::Is, a, b)
            }
            (Symbol::Scalar(scalar), Symbol::Known(Value::Bool(_)))
            | (Symbol::Known(Value::Bool(_)), Symbol::Scalar(scalar))
                if scalar.types & BOOL == 0 || scalar.types == BOOL =>
            {
                if scalar.types != BOOL || self.is_numpy_boolean(scalar)? { Ok(FALSE) } else { self.equal(a, b, false) }
            }
            _ if self.has_own_box(a) || self.has_own_box(b) => match (self.as_box(a), self.as_box(b)) {
                (Some(a), Some(b)) => Ok(a.zip(b).map_or(FALSE, |(a, b)| self.builder.are_same(a, b))),
                _ => self.is_same_object(a, b),
            },
            _ if self.can_change(a) || self.can_change(b) => self.is_same_object(a, b),
            (Symbol::Function(_), _) | (_, Symbol::Function(_)) => Ok(if a.is(b) { TRUE } else { FALSE }),
            (Symbol::Known(Value::Bool(_)), other) | (other, Symbol::Known(Value::Bool(_)))
                if !other.may_be_number() =>
            {
                Ok(FALSE)
            }
            _ => self.decline("`is` between numbers, strings or tuples", "compare with `==`"),
        }
    }

    /// Where a value that may be `None` is there, whether it is a boxed `None` after all.
    fn is_boxed_none(&mut self, value: &Symbol) -> Step<Mask> {
        if let Symbol::Scalar(_) = value { self.is_same(value, &Symbol::NONE) } else { Ok(FALSE) }
    }

    /// Whether it is `None`, or else a constant that shares its box with no other.
    fn has_own_box(&self, symbol: &Symbol) -> bool {
        let is_own = |value: &Value| value.given().is_none() || is_boxed_by_identity(value);
        match symbol {
            Symbol::Known(value) => is_own(value),
            Symbol::Scalar(scalar) => scalar.types == 0 && self.boxed_values(scalar).all(is_own),
            _ => false,
        }
    }

    /// Gives `None` for a record, which may stand for an object that has a box. Inside is `None` for what cannot.
    fn as_box(&mut self, symbol: &Symbol) -> Option<Option<Operand>> {
        match symbol {
            Symbol::Record(_) => None,
            Symbol::Scalar(scalar) if scalar.boxes.is_empty() => Some(None),
            Symbol::Scalar(_) => Some(self.as_scalar(symbol).map(|scalar| scalar.number.operand)),
            _ if self.has_own_box(symbol) => Some(self.as_scalar(symbol).map(|scalar| scalar.number.operand)),
            _ => Some(None),
        }
    }

    fn can_change(&self, symbol: &Symbol) -> bool {
        matches!(symbol, Symbol::Reference(..)) || self.is_dict(symbol) || !self.origins_of(symbol).is_empty()
    }

    /// For lists, dicts and objects.
    fn is_same_object(&mut self, a: &Symbol, b: &Symbol) -> Step<Mask> {
        if a.is(b) {
            return Ok(TRUE);
        } else if let (&Symbol::Reference(a, first), &Symbol::Reference(b, second)) = (a, b) {
            let pools = &self.hints.forms.pools;
            return Ok(match pools.root(a) == pools.root(b) {
                true => self.builder.compare(Relation::Equal, Number::any(first), Number::any(second)),
                false => FALSE,
            });
        }
        // A dict whose keys vary is as good as its list of keys.
        if [a, b].map(|dict| self.shape_of(dict)) == [Some(Shape::Keyed); 2] {
            let (a, b) = (self.part(a, 0)?, self.part(b, 0)?);
            return self.is_same_object(&a, &b);
        }
        let (first, second) = (self.origins_of(a), self.origins_of(b));
        if first.is_disjoint(&second) {
            return Ok(FALSE);
        }
        self.learn_pooled(&(&first | &second));
        self.decline("`is` between these values", "compare an attribute that tells them apart")
    }
}
