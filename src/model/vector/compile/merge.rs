//! Makes one symbol of two, each of which holds in some of the lanes.

use super::Compiler;
use super::symbol::{Absent, Origins, Record, Scalar, Sequence, Symbol};
use crate::model::reference::Value;
use crate::model::vector::builder::Mask;
use crate::model::vector::ir::{FALSE, TRUE};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The longest constant tuple or list that is merged item by item.
const MOST_FIELDS: usize = 64;

impl Compiler<'_, '_> {
    /// `yes` where the mask is true, and else `no`. Even with a constant mask, the result has a form that fits both.
    /// It writes no check, so a merge that nobody reads leaves nothing on the tape.
    pub(super) fn merge(&mut self, mask: Mask, yes: &Symbol, no: &Symbol) -> Symbol {
        *self.work_left = self.work_left.saturating_sub(1);
        if yes.is(no) {
            return yes.clone();
        }
        let is_partial =
            |absent| [yes, no].iter().any(|side| matches!(side, Symbol::Partial(own, ..) if *own == absent));
        if is_partial(Absent::Unbound) || yes.bound().is_none() || no.bound().is_none() {
            return self.merge_partial(Absent::Unbound, mask, yes, no);
        }
        let is_small = |side: &Symbol| match side {
            Symbol::Known(value) => value.as_float().is_some() || matches!(value, Value::None | Value::Text(_)),
            side => matches!(side, Symbol::Scalar(_)),
        };
        if is_partial(Absent::None)
            || (yes.given().is_none() || no.given().is_none()) && !(is_small(yes) && is_small(no))
        {
            return self.merge_partial(Absent::None, mask, yes, no);
        }
        stacker::maybe_grow(64 << 10, 1 << 20, || self.merge_whole(mask, yes, no)).unwrap_or_else(Symbol::Unusable)
    }

    fn merge_partial(&mut self, absent: Absent, mask: Mask, yes: &Symbol, no: &Symbol) -> Symbol {
        let split = |side: &Symbol| match (side, absent) {
            (Symbol::Unbound, Absent::Unbound) | (Symbol::Known(Value::None), Absent::None) => (FALSE, None),
            (Symbol::Partial(own, present, value), _) if *own == absent => (*present, Some((**value).clone())),
            _ => (TRUE, Some(side.clone())),
        };
        let ((in_yes, yes), (in_no, no)) = (split(yes), split(no));
        let value = match (yes, no) {
            (Some(yes), Some(no)) => self.merge(mask, &yes, &no),
            (yes, no) => yes.or(no).unwrap_or(Symbol::Unusable(Origins::new())),
        };
        Symbol::Partial(absent, self.builder.choose_mask(mask, in_yes, in_no), Box::new(value))
    }

    /// Or else it gives what would have to be in a pool.
    fn merge_whole(&mut self, mask: Mask, yes: &Symbol, no: &Symbol) -> Result<Symbol, Origins> {
        if *self.work_left == 0 {
            return Err(Origins::new());
        }
        if let (Some(a), Some(b)) = (self.sequence(yes), self.sequence(no))
            && (a.items.len(), a.origins.is_empty()) == (b.items.len(), b.origins.is_empty())
        {
            let items = a.items.iter().zip(&b.items).map(|(a, b)| self.merge(mask, a, b)).collect();
            return Ok(Symbol::Sequence(Rc::new(Sequence { items, origins: &a.origins | &b.origins })));
        }
        if let Some(yes) = self.listed_like(yes, no).or_else(|| self.unboxed_like(yes, no)) {
            return self.merge_whole(mask, &yes, no);
        } else if let Some(no) = self.listed_like(no, yes).or_else(|| self.unboxed_like(no, yes)) {
            return self.merge_whole(mask, yes, &no);
        }
        let is_pooled = [yes, no].iter().any(|side| matches!(side, Symbol::Reference(..)));
        if !is_pooled && self.is_set(yes).is_some() && self.is_set(yes) == self.is_set(no) {
            return self.merge_lists(mask, yes, no).or_else(|origins| self.merge_scalars(mask, yes, no).ok_or(origins));
        }
        let merged = match (yes, no) {
            (&Symbol::Reference(a, first), &Symbol::Reference(b, second)) => {
                self.join_pools(a, b).map(|pool| Symbol::Reference(pool, self.builder.choose(mask, first, second)))
            }
            // As boxes, objects keep their identity.
            (Symbol::Known(Value::Object(_)), Symbol::Known(Value::Object(_))) => self.merge_scalars(mask, yes, no),
            _ => self.merge_records(mask, yes, no).or_else(|| self.merge_scalars(mask, yes, no)),
        };
        let origins = |this: &Self| &this.origins_of(yes) | &this.origins_of(no);
        // Dicts with different keys can share a form only as lists of keys and values.
        if merged.is_none() && self.is_dict(yes) && self.is_dict(no) && self.shape_of(yes) != self.shape_of(no) {
            self.learn_keyed(&origins(self));
        }
        merged.ok_or_else(|| origins(self))
    }

    /// The items of a boxed tuple, if the other is a tuple as long. Boxing that one would add boxes in every pass of a loop.
    fn unboxed_like(&mut self, boxed: &Symbol, other: &Symbol) -> Option<Symbol> {
        let (Symbol::Scalar(_), Symbol::Sequence(other)) = (boxed, other) else { return None };
        let items =
            self.tuple_items(boxed).filter(|items| other.origins.is_empty() && items.len() == other.items.len());
        items.map(|items| Symbol::Sequence(Rc::new(Sequence { items, origins: Origins::new() })))
    }

    fn merge_records(&mut self, mask: Mask, yes: &Symbol, no: &Symbol) -> Option<Symbol> {
        if self.is_large_constant(yes) && self.is_large_constant(no) {
            return None;
        }
        let (a, b) = self.record(yes).zip(self.record(no)).filter(|(a, b)| a.shape == b.shape)?;
        let names: BTreeSet<_> = a.fields.iter().chain(&b.fields).map(|(name, _)| *name).collect();
        let fields = names.into_iter().map(|name| (name, self.merge(mask, a.field(name), b.field(name)))).collect();
        Some(Symbol::Record(Rc::new(Record { shape: a.shape, fields, origins: &a.origins | &b.origins })))
    }

    fn merge_scalars(&mut self, mask: Mask, yes: &Symbol, no: &Symbol) -> Option<Symbol> {
        if let (Symbol::Text(bytes), other) | (other, Symbol::Text(bytes)) = (yes, no) {
            return self.text_bytes(other).map(|other| Symbol::Text(other.max(*bytes)));
        }
        let (yes, no) = (self.as_scalar(yes)?, self.as_scalar(no)?);
        let mut merged: Scalar = yes.joined(&no);
        merged.number.operand = self.builder.choose(mask, yes.number.operand, no.number.operand);
        if merged.bools().is_none() {
            merged.bool_lanes = yes.bools().zip(no.bools()).map(|(yes, no)| self.builder.choose_mask(mask, yes, no));
        }
        Some(Symbol::Scalar(merged))
    }

    pub(super) fn is_large_constant(&self, symbol: &Symbol) -> bool {
        symbol.value().and_then(Value::len) > Some(MOST_FIELDS as u64)
    }

    /// A tuple or a list of a short, known length.
    pub(super) fn sequence(&mut self, symbol: &Symbol) -> Option<Rc<Sequence>> {
        match symbol {
            Symbol::Sequence(sequence) => Some(Rc::clone(sequence)),
            Symbol::Known(value @ (Value::Tuple(items) | Value::List(items))) if items.get().len() <= MOST_FIELDS => {
                let origins = matches!(value, Value::List(_)).then(|| self.origin_of(value)).into_iter().collect();
                let items = items.get().iter().map(|item| self.as_symbol(item.clone())).collect();
                Some(Rc::new(Sequence { items, origins }))
            }
            _ => None,
        }
    }
}
