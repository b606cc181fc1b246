//! The operations on lists and sets in rows.

use super::symbol::{FLOAT, INT, PYTHON, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Binary, Relation, Work};
use crate::model::reference::Value;
use crate::model::syntax::tree::Collection;
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::execute::LONGEST_LIST;
use crate::model::vector::ir::{ListAction, ListId, Operand, TRUE};

impl Compiler<'_, '_> {
    pub(super) fn length_of_rows(&mut self, list: ListId) -> Step<Number> {
        self.read(list)?;
        let operand = self.builder.read_list(list, TRUE, ListAction::Length);
        Ok(Number { operand, bounds: Bounds::new(0.0, LONGEST_LIST as f64) })
    }

    /// The index must be in range.
    pub(super) fn get_from_rows(&mut self, list: ListId, index: Number) -> Step<Symbol> {
        let item = self.read(list)?;
        if item == Scalar::nothing() {
            return self.hand_back();
        }
        let action =
            if self.is_set(&Symbol::Rows(list)) == Some(true) { ListAction::GetAsSet } else { ListAction::Get };
        let operand = self.builder.read_list(list, self.mask, action(index.operand));
        Ok(Symbol::Scalar(Scalar { number: Number { operand, ..item.number }, ..item }))
    }

    /// A set's items oldest first, for a use that needs them in no order. Anything else is left as it is.
    pub(super) fn in_any_order(&mut self, items: &Symbol) -> Step<Symbol> {
        match items {
            _ if self.is_set(items) != Some(true) => Ok(items.clone()),
            Symbol::Rows(set) => self.copy_of(*set, false).map(Symbol::Rows),
            Symbol::Known(set) => self.fold(|machine| machine.collect_in_any_order(set).map(Value::tuple)),
            _ => self.hand_back(),
        }
    }

    /// `action` gets the item's operand.
    pub(super) fn put_in_rows(
        &mut self,
        list: ListId,
        item: &Symbol,
        action: impl FnOnce(Operand) -> ListAction<Operand>,
    ) -> Step {
        let item = self.as_scalar(item).map_or_else(|| self.not_flat(), Ok)?;
        self.may_hold(list, &item);
        self.builder.change_list(list, self.mask, action(item.number.operand));
        self.builder.charge(Work::Handle(1));
        Ok(())
    }

    /// The first index of an item in a list, or else −1.
    pub(super) fn find_in_rows(&mut self, list: ListId, item: &Symbol) -> Step<Number> {
        let item = self.to_look_for(list, item)?;
        self.charge_each_item(list, Work::Handle(1 + self.parts_of_largest_box(&item)));
        let operand = self.builder.read_list(list, self.mask, ListAction::Find(item.number.operand));
        Ok(Number { operand, bounds: Bounds::new(-1.0, LONGEST_LIST as f64) })
    }

    pub(super) fn set_contains(&mut self, set: ListId, item: &Symbol) -> Step<Mask> {
        let item = self.to_look_for(set, item)?;
        Ok(self.builder.read_list(set, self.mask, ListAction::SetContains(item.number.operand)))
    }

    /// Hands back the lanes in which the reference might refuse to look for it.
    pub(super) fn to_look_for(&mut self, list: ListId, item: &Symbol) -> Step<Scalar> {
        self.read(list)?;
        let item = self.as_scalar(item).map_or_else(|| self.not_flat(), Ok)?;
        if self.is_set(&Symbol::Rows(list)) == Some(true)
            && !item.boxes.iter().all(|&index| self.converted.boxes.is_hashable(index))
        {
            return self.not_flat();
        }
        self.builder.charge(Work::Handle(2 * self.parts_of_largest_box(&item)));
        self.require_no_nan(&item).map(|()| item)
    }

    pub(super) fn charge_each_item(&mut self, list: ListId, work: Work) {
        self.builder.change_list(list, TRUE, ListAction::CountSteps(work.steps() as u32));
    }

    /// The sum, least or greatest of a list's items in one operation, if they are all Python's numbers.
    pub(super) fn reduce_rows(&mut self, items: &Symbol, operation: Binary) -> Step<Option<Symbol>> {
        let &Symbol::Rows(list) = items else { return Ok(None) };
        let item = self.read(list)?;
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
        if self.is_set(&Symbol::Rows(list)) != Some(true) {
            return self.put_in_rows(list, item, ListAction::Push);
        }
        let item = Symbol::Scalar(self.to_look_for(list, item)?);
        self.put_in_rows(list, &item, ListAction::SetAdd)
    }

    /// A list, tuple or set of the items that `produce` passes on. It stays out of rows if their count is known.
    pub(super) fn gather(
        &mut self,
        collection: Collection,
        produce: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self, Symbol) -> Step) -> Step,
    ) -> Step<Symbol> {
        let (key, place, is_set) = (self.new_key(), (self.mask, self.loops.len()), collection == Collection::Set);
        let rows = self.hints.in_rows.contains(&key).then(|| self.new_rows(is_set));
        let (mut items, mut varies) = (Vec::new(), false);
        produce(self, &mut |this, item| {
            varies |= (this.mask, this.loops.len()) != place;
            rows.map_or(Ok(()), |list| this.add(list, &item)).map(|()| items.push(item))
        })?;
        if varies && rows.is_none() {
            self.has_learnt |= self.hints.in_rows.insert(key);
        }
        match (rows, Symbol::all_known(&items).filter(|_| !varies)) {
            _ if collection == Collection::Tuple && (varies || rows.is_some()) => {
                self.decline("a tuple whose length varies, or that a long loop makes,", "use a list")
            }
            (Some(list), _) => Ok(Symbol::Rows(list)),
            (_, Some(values)) => self.fold(|machine| machine.collection(collection, values)),
            _ if is_set || varies => {
                let list = self.new_rows(is_set);
                items.iter().try_for_each(|item| self.add(list, item)).map(|()| Symbol::Rows(list))
            }
            _ if collection == Collection::Tuple => Ok(Symbol::tuple(items)),
            _ => self.new_list(items),
        }
    }
}
