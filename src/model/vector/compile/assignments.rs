//! Assigning to targets, updating them and deleting them.

use super::symbol::Symbol;
use super::{Compiler, Step};
use crate::model::library::{Name, Work};
use crate::model::syntax::tree::{Comparison, Expression, Operator, Target, TargetKind};

impl Compiler<'_, '_> {
    pub(super) fn assign(&mut self, target: &Target, value: Symbol) -> Step {
        self.at(target.span, |this| match &target.kind {
            TargetKind::Variable(variable) => this.store(*variable, value),
            TargetKind::Item(parts) => {
                let (object, index) = (this.evaluate(&parts[0])?, this.evaluate(&parts[1])?);
                this.set_item(&object, &index, value)
            }
            TargetKind::Slice(slice) => {
                let (object, bounds) = this.slice_parts(slice)?;
                this.present(value).and_then(|value| this.set_slice(&object, &bounds, Some(&value)))
            }
            TargetKind::Attribute(attribute) => {
                let set = if attribute.is_direct { Self::store_attribute } else { Self::set_attribute };
                this.evaluate(&attribute.object).and_then(|object| set(this, &object, attribute.key, value))
            }
            TargetKind::Unpack(targets, starred) => {
                let items = this.present(value).and_then(|value| this.unpack(&value, targets.len(), *starred))?;
                targets.iter().zip(items).try_for_each(|(target, item)| this.assign(target, item))
            }
        })
    }

    /// A value for each of `count` targets.
    pub(super) fn unpack(&mut self, value: &Symbol, count: usize, starred: Option<usize>) -> Step<Vec<Symbol>> {
        let items = self.listed(value)?;
        let (length, count) = (self.length(&items)?, count as i64);
        let fits = match starred {
            Some(_) => self.compare(Comparison::Less, &Symbol::int(count - 2), &length)?,
            None => self.equal(&length, &Symbol::int(count), false)?,
        };
        self.require(fits)?;
        self.builder.charge(Work::Handle(count as usize));
        let item = |place: i64| match starred.map(|star| place - star as i64) {
            Some(0) => {
                let stop = if place == count - 1 { Symbol::NONE } else { Symbol::int(place + 1 - count) };
                let (start, middle) = (self.now(), self.slice(&items, &[Symbol::int(place), stop, Symbol::NONE])?);
                self.list_of(&middle).and_then(|middle| self.settle(middle, start))
            }
            Some(1..) => self.item(&items, &Symbol::int(place - count)),
            _ => self.item_at(&items, &Symbol::int(place)),
        };
        (0..count).map(item).collect()
    }

    pub(super) fn update(&mut self, target: &Target, operator: Operator, value: &Expression) -> Step {
        match &target.kind {
            TargetKind::Variable(variable) => {
                let (old, value) = (self.load(*variable).and_then(|old| self.present(old))?, self.evaluate(value)?);
                self.in_place(operator, old, &value).and_then(|new| self.store(*variable, new))
            }
            TargetKind::Item(parts) => {
                let (object, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                let (old, value) = (self.item(&object, &index)?, self.evaluate(value)?);
                self.in_place(operator, old, &value).and_then(|new| self.set_item(&object, &index, new))
            }
            TargetKind::Attribute(attribute) => {
                let object = self.evaluate(&attribute.object)?;
                let (old, value) = (self.attribute(&object, attribute)?, self.evaluate(value)?);
                self.in_place(operator, old, &value).and_then(|new| self.set_attribute(&object, attribute.key, new))
            }
            TargetKind::Slice(slice) => {
                let (object, bounds) = self.slice_parts(slice)?;
                let (old, value) = (self.slice(&object, &bounds)?, self.evaluate(value)?);
                self.in_place(operator, old, &value).and_then(|new| self.set_slice(&object, &bounds, Some(&new)))
            }
            TargetKind::Unpack(..) => self.hand_back(),
        }
    }

    fn in_place(&mut self, operator: Operator, old: Symbol, value: &Symbol) -> Step<Symbol> {
        let (old, start) = (self.present(old)?, self.now());
        let is_boxed_list = matches!(&old, Symbol::Scalar(scalar)
            if !scalar.boxes.iter().all(|&index| self.converted.boxes.is_hashable(index)));
        match (operator, self.is_set(&old)) {
            _ if self.has_specials(&old) || self.has_specials(value) && self.is_set(&old).is_none() => {
                return self.binary_on_objects(operator, [&old, value], true);
            }
            (Operator::Add, Some(false)) if !self.is_array(value)? => self.extend(&old, value)?,
            (_, Some(_)) if self.has_specials(value) => return self.binary_on_objects(operator, [&old, value], true),
            (Operator::BitOr, _) if self.is_dict(&old) => self.update_dict(&old, value)?,
            (_, None) if is_boxed_list => self.changed(&old).map(drop)?,
            (_, None) => return self.binary(operator, &old, value).and_then(|new| self.settle(new, start)),
            _ => self.binary(operator, &old, value).and_then(|new| self.replace_items(&old, &new))?,
        }
        Ok(old)
    }

    /// Whether it would take `list += it` for itself, as NumPy's arrays do.
    fn is_array(&mut self, value: &Symbol) -> Step<bool> {
        self.may_have(value, Name::of_operator(Operator::Add)[1])
    }

    pub(super) fn delete(&mut self, target: &Target) -> Step {
        match &target.kind {
            TargetKind::Variable(variable) => self.load(*variable).and_then(|_| self.store(*variable, Symbol::Unbound)),
            TargetKind::Item(parts) => {
                let (object, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                self.delete_item(&object, &index)
            }
            TargetKind::Slice(slice) => {
                self.slice_parts(slice).and_then(|(object, bounds)| self.set_slice(&object, &bounds, None))
            }
            TargetKind::Attribute(_) => self.decline("deleting an attribute", "use a variable"),
            TargetKind::Unpack(targets, _) => targets.iter().try_for_each(|target| self.delete(target)),
        }
    }
}
