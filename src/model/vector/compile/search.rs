//! Looks for an item in a collection.

use super::attributes::member_of;
use super::contents::Content;
use super::symbol::{Shape, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Binary, Name, Relation, Unary, Work};
use crate::model::reference::{Value, View};
use crate::model::syntax::tree::{Body, Comparison};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::execute::LONGEST_LIST;
use crate::model::vector::ir::{FALSE, ListAction, ListId, Operand};

/// The most constants that a value is compared with one by one.
const FEW: u64 = 12;

impl Compiler<'_, '_> {
    pub(super) fn contains(&mut self, collection: &Symbol, item: &Symbol) -> Step<Mask> {
        let is_text = matches!(collection, Symbol::Known(Value::Text(_)) | Symbol::Scalar(_) | Symbol::Text(_));
        let is_long = collection.value().and_then(Value::len).is_some_and(|len| len > FEW || item.value().is_some());
        match collection {
            _ if let Some(found) = self.call_special(collection, Name::CONTAINS, std::slice::from_ref(item))? => {
                self.truth(&found)
            }
            _ if self.has_specials(collection) => self.any(collection, |this, other| this.equal(&other, item, true)),
            _ if self.is_listed_text(collection).is_some() => self.listed_contains(collection, item),
            _ if self.shape_of(collection) == Some(Shape::View(View::Keys)) => {
                self.part(collection, 0).and_then(|dict| self.contains(&dict, item))
            }
            _ if let Some(Shape::View(_)) = self.shape_of(collection) => {
                self.any(collection, |this, other| this.equal(&other, item, true))
            }
            _ if collection.value().is_none() && self.is_dict(collection) => {
                self.find_key(collection, item).map(|(is_found, _)| is_found)
            }
            Symbol::Scalar(scalar)
                if self.boxed_values(scalar).all(|own| matches!(own, Value::List(_) | Value::Tuple(_))) =>
            {
                self.by_reference(Comparison::In, item, collection)
                    .unwrap_or_else(|| self.any(collection, |this, other| this.equal(&other, item, true)))
            }
            _ if is_text => self.by_reference_or_decline(Comparison::In, item, collection),
            Symbol::Known(Value::Range(_)) | Symbol::Range { .. } if item.may_be_number() && item.value().is_none() => {
                self.in_range(collection, item)
            }
            Symbol::Lazy(_) | Symbol::Range { .. } => {
                self.any(collection, |this, other| this.equal(&other, item, true))
            }
            Symbol::Rows(set) if self.is_set(collection) == Some(true) => {
                self.require_hashable(item)?;
                match self.number_to_find(*set, item)? {
                    Some(wanted) => Ok(self.builder.search_set(*set, self.mask, wanted)),
                    None => self.any(collection, |this, other| this.equal(&other, item, true)),
                }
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
        let index = self.builder.unary(Unary::Round, index);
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
        if self.is_set(collection) == Some(true)
            || matches!(collection, Symbol::Known(Value::Dict(_) | Value::View(..)))
        {
            self.require_hashable(item)?;
        }
        // A set in a pool is searched in the order of its places.
        let items = if self.pooled_list(collection).is_some() { collection.clone() } else { self.indexed(collection)? };
        let is_flat = item.may_be_number() || matches!(item, Symbol::Scalar(_));
        let is_short = |items: &[Symbol]| items.len() as u64 <= FEW || !is_flat || collection.value().is_none();
        if let Some(sequence) = self.sequence(&items).filter(|sequence| is_short(&sequence.items)) {
            let (mut is_found, mut index) = (FALSE, Number::from(0.0));
            for (place, other) in sequence.items.iter().enumerate() {
                self.builder.charge(Work::Handle(1));
                let goes_on = self.builder.not(is_found);
                let is_equal = self.only_if(goes_on, |this| this.equal(other, item, true)).unwrap_or(FALSE);
                let is_here = self.builder.and(goes_on, is_equal);
                (is_found, index) =
                    (self.builder.or(is_here, is_found), self.builder.select(is_here, place as f64, index));
            }
            return Ok((is_found, index));
        }
        if self.pooled_list(&items).is_none()
            && let list = self.rows(&items)?
            && let Some(wanted) = self.number_to_find(list, item)?
        {
            let parts = self.as_scalar(item).map_or(8, |item| self.parts_of_largest_box(&item));
            self.charge_each_item(list, Work::Handle(1 + parts));
            let operand = self.builder.read_list(list, self.mask, ListAction::Find(wanted));
            return Ok(self.found_at(Number { operand, bounds: Bounds::new(-1.0, LONGEST_LIST as f64) }));
        }
        let places = self.length(&items).and_then(|length| self.range(&[length]))?;
        let index = self.with_result(|this, exit| {
            this.each(&places, &mut |this, place| {
                let is_here = this.item_at(&items, &place).and_then(|other| this.equal(&other, item, true))?;
                this.leave_if(is_here, exit, place)
            })?;
            Ok(Symbol::int(-1))
        })?;
        self.int(&index).map(|index| self.found_at(index))
    }

    /// Whether equal items of a list always have the same number.
    pub(super) fn is_searched_by_number(&mut self, list: ListId) -> Step<bool> {
        Ok(match self.content(list)? {
            Content::Scalars(item) => !self.has_own_equality(&Symbol::Scalar(item))?,
            Content::Packed(items) => items.iter().all(|item| !self.boxed_values(item).any(Value::is_object)),
            Content::References { pool, .. } => {
                let example = Symbol::Reference(pool, Operand::of(0.0));
                self.is_instance(&example) && !self.has_own_equality(&example)?
            }
            Content::Texts(_) => false,
        })
    }

    /// The number that an equal item of the list would have, if the list can be searched for that.
    pub(super) fn number_to_find(&mut self, list: ListId, item: &Symbol) -> Step<Option<Operand>> {
        if !self.is_searched_by_number(list)? || self.has_own_equality(item)? {
            return Ok(None);
        }
        let pools = |this: &Self, pools: [_; 2]| pools.map(|pool| this.hints.forms.pools.root(pool));
        Ok(match (self.content(list)?, item) {
            (Content::Scalars(_), _) if let Some(wanted) = self.as_scalar(item) => {
                self.builder.charge(Work::Handle(2 * self.parts_of_largest_box(&wanted)));
                self.require_no_nan(&wanted).map(|()| Some(wanted.number.operand))?
            }
            (Content::Packed(_), _) => self.packed(list, item).map(|(_, wanted)| wanted),
            (Content::References { pool, .. }, &Symbol::Reference(own, row)) => {
                let [a, b] = pools(self, [pool, own]);
                (a == b).then_some(row)
            }
            _ => None,
        })
    }

    /// Whether it is, or is a tuple that holds, an object with `__eq__`.
    pub(super) fn has_own_equality(&mut self, symbol: &Symbol) -> Step<bool> {
        match self.sequence(symbol) {
            Some(own) => own.items.iter().try_fold(false, |any, item| Ok(any || self.has_own_equality(item)?)),
            None => self.may_have(symbol, Name::EQ),
        }
    }

    /// From an index that is −1 where there is none.
    fn found_at(&mut self, index: Number) -> (Mask, Number) {
        (self.builder.compare(Relation::LessOrEqual, 0.0, index), index.known_within(0.0, f64::MAX))
    }

    pub(super) fn require_hashable(&mut self, item: &Symbol) -> Step {
        let is_hashable = match item {
            Symbol::Partial(_, present, value) => return self.when(*present, |this| this.require_hashable(value)),
            _ if let Some(tuple) = self.sequence(item).filter(|own| own.origins.is_empty()) => {
                return tuple.items.iter().try_for_each(|item| self.require_hashable(item));
            }
            _ if let Some(is_text) = self.is_listed_text(item) => {
                return if is_text { Ok(()) } else { self.each(item, &mut |this, item| this.require_hashable(&item)) };
            }
            _ if self.is_instance(item) => self.classes_of(item)?.iter().all(|class| self.hashes_as_it_compares(class)),
            _ => match self.as_scalar(item) {
                Some(scalar) => {
                    self.require_no_nan(&scalar)?;
                    scalar.boxes.iter().all(|&index| self.converted.boxes.is_hashable(index))
                }
                None => false,
            },
        };
        if is_hashable {
            Ok(())
        } else {
            self.decline("looking this value up", "look up a number, a label or a tuple of those")
        }
    }

    /// The tape works out no hashes, so equal objects must be sure to have the same.
    fn hashes_as_it_compares(&self, class: &Value) -> bool {
        // A dataclass's methods count as a library's code too.
        let is_of_library = |member: &Value| {
            let Value::Function(closure) = member else { return false };
            let body = &self.plan.parsed.module.functions[closure.get().function as usize].body;
            matches!(body, Body::Statements(body) if body.iter().all(|statement| statement.span.is_library()))
        };
        let (equal, hash) = (member_of(class, Name::EQ), member_of(class, Name::HASH));
        (equal.bound().is_none() || is_of_library(&equal)) && (hash.bound().is_none() || is_of_library(&hash))
    }
}
