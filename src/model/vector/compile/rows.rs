//! The operations on lists and sets in rows.

use super::contents::Content;
use super::symbol::{FLOAT, INT, PYTHON, Scalar, Symbol};
use super::{Compiler, Step, hashed};
use crate::model::library::{Binary, Relation, Work};
use crate::model::reference::Value;
use crate::model::syntax::tree::Collection;
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::execute::LONGEST_LIST;
use crate::model::vector::ir::{ListAction, ListId, Operand, TRUE};

impl Compiler<'_, '_> {
    pub(super) fn length_of_rows(&mut self, list: ListId) -> Step<Number> {
        self.content(list)?;
        if let Some(length) = self.fixed_length(list) {
            return Ok(length);
        }
        let operand = self.builder.read_list(list, TRUE, ListAction::Length);
        Ok(Number { operand, bounds: Bounds::new(0.0, LONGEST_LIST as f64) })
    }

    /// The index must be in range.
    pub(super) fn get_from_rows(&mut self, list: ListId, index: Number) -> Step<Symbol> {
        match self.decode_at(list, index)? {
            Symbol::Unbound => self.hand_back(),
            item => Ok(item),
        }
    }

    /// A set's items oldest first, for a use that needs them in no order. Anything else is left as it is.
    pub(super) fn in_any_order(&mut self, items: &Symbol) -> Step<Symbol> {
        match items {
            _ if self.is_set(items) != Some(true) => Ok(items.clone()),
            Symbol::Rows(set) => self.copy_of(*set, false).map(Symbol::Rows),
            Symbol::Known(set) => self.fold(|machine| machine.collect_in_any_order(set).map(Value::tuple)),
            _ => self.rows(items).and_then(|copy| self.in_any_order(&Symbol::Rows(copy))),
        }
    }

    /// `action` gets the item's operand.
    pub(super) fn put_in_rows(
        &mut self,
        list: ListId,
        item: &Symbol,
        action: impl FnOnce(Operand) -> ListAction<Operand>,
    ) -> Step {
        let item = self.encode(list, item).or_else(|origins| self.cannot_hold(&origins))?;
        self.builder.change_list(list, self.mask, action(item));
        self.builder.charge(Work::Handle(1));
        Ok(())
    }

    pub(super) fn charge_each_item(&mut self, list: ListId, work: Work) {
        self.builder.change_list(list, TRUE, ListAction::CountSteps(work.steps() as u32));
    }

    /// The sum, least or greatest of a list's items in one operation, if they are all Python's numbers.
    pub(super) fn reduce_rows(&mut self, items: &Symbol, operation: Binary) -> Step<Option<Symbol>> {
        let &Symbol::Rows(list) = items else { return Ok(None) };
        let Content::Scalars(item) = self.content(list)? else { return Ok(None) };
        if !item.boxes.is_empty() || item.makers != PYTHON {
            return Ok(None);
        }
        self.charge_each_item(list, Work::Handle(1));
        if operation == Binary::Add {
            let action = ListAction::Sum { has_ints: item.types != FLOAT };
            let most = Bounds::binary(Binary::Mul, item.number.bounds, Bounds::new(0.0, 2.0 * LONGEST_LIST as f64));
            let bounds = if item.types == FLOAT || !most.is_finite() && item.types & FLOAT != 0 {
                most
            } else {
                most.within(Bounds::CHECKED_INTS)
            };
            let operand = self.builder.read_list(list, self.mask, action);
            return Ok(Some(Symbol::number(Number { operand, bounds }, INT | item.types & FLOAT)));
        }
        self.truth(items).and_then(|has_items| self.require(has_items))?;
        let action = if operation == Binary::Min { ListAction::Least } else { ListAction::Greatest };
        let operand = self.builder.read_list(list, self.mask, action);
        Ok(Some(Symbol::number(Number { operand, ..item.number }, item.types)))
    }

    pub(super) fn require_no_nan(&mut self, item: &Scalar) -> Step {
        if item.types & FLOAT == 0 || item.number.bounds.is_finite() {
            return Ok(());
        }
        let (is_number, is_boxed) =
            (self.builder.compare(Relation::Equal, item.number, item.number), self.is_boxed(item));
        let either = self.builder.or(is_number, is_boxed);
        self.require(either)
    }

    /// Adds an item to the end of a list, or to a set that lacks it.
    pub(super) fn add(&mut self, list: ListId, item: &Symbol) -> Step {
        match self.is_set(&Symbol::Rows(list)) {
            Some(true) => self.add_to_set(list, item),
            _ => self.put_in_rows(list, item, ListAction::Push),
        }
    }

    /// The same for one that need not be in rows yet.
    pub(super) fn append(&mut self, object: &Symbol, item: &Symbol) -> Step {
        match self.pooled_list(object) {
            Some(set) if set.is_set => {
                let is_new = self.contains(object, item).map(|is_there| self.builder.not(is_there))?;
                self.when(is_new, |this| this.pooled_append(set, item))
            }
            Some(list) => self.pooled_append(list, item),
            None => self.changed(object).and_then(|list| self.add(list, item)),
        }
    }

    /// Whether every lane at hand has been once at each of these places: a mask, and a count of open loops.
    pub(super) fn has_been_at_all(&self, places: &[(Mask, usize)]) -> bool {
        places.iter().all(|&(mask, loops)| loops == self.loops.len() && self.builder.is_within(self.mask, mask))
    }

    /// A list, tuple or set of the items that `produce` passes on. It stays out of rows if their count is known.
    pub(super) fn gather(
        &mut self,
        collection: Collection,
        produce: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self, Symbol) -> Step) -> Step,
    ) -> Step<Symbol> {
        let (key, start, is_set) = (self.new_key(), self.now(), collection == Collection::Set);
        let varying = hashed((key, key));
        let rows = self.hints.changed.contains(&varying).then(|| self.rows_at(key, is_set));
        let (mut items, mut places) = (Vec::new(), Vec::new());
        self.is_making_tuple |= collection == Collection::Tuple;
        let produced = produce(self, &mut |this, item| {
            places.push((this.mask, this.loops.len()));
            rows.map_or(Ok(()), |list| this.add(list, &item)).map(|()| items.push(item))
        });
        self.is_making_tuple = false;
        let varies = produced.is_ok() && !self.has_been_at_all(&places);
        self.has_learnt |= varies && self.hints.changed.insert(varying);
        produced?;
        let constants = Symbol::all_known(&items).filter(|_| is_set && !varies && rows.is_none());
        let constant =
            constants.and_then(|values| self.checked_without_functions(|own| own.collection(collection, values)));
        match (rows, constant) {
            (Some(list), _) if collection == Collection::Tuple => self.listed_as(false, Symbol::Rows(list), start),
            (Some(list), _) => Ok(Symbol::Rows(list)),
            (_, Some(set)) => self.constant_at(key, set?),
            _ if is_set || varies => {
                let list = self.rows_at(key, is_set);
                items.iter().try_for_each(|item| self.add(list, item))?;
                match collection {
                    Collection::Tuple => self.listed_as(false, Symbol::Rows(list), start),
                    _ => Ok(Symbol::Rows(list)),
                }
            }
            _ if collection == Collection::Tuple => Ok(Symbol::tuple(items)),
            _ => self.list_at(key, items),
        }
    }
}
