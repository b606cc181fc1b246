//! The objects of classes, and their fields.

use super::heap::Shared;
use super::operand::Operand;
use super::value::Value;
use crate::model::library::Name;
use std::cell::Cell;

pub type Object = Shared<Instance>;

#[derive(Clone, Debug, Default)]
pub struct Instance {
    /// A class of the model, or else `object` or a built-in exception.
    pub class: Value,
    /// In the order in which they were first set.
    pub fields: Vec<(Name, Value)>,
}

/// Where one dot in the source last found its field. Objects of one class most often have theirs in one order.
#[derive(Default)]
pub struct Hint(Cell<usize>);

impl Instance {
    #[inline(always)]
    pub fn place_of(&self, name: Name) -> Option<usize> {
        self.fields.iter().position(|(own, _)| *own == name)
    }

    #[inline(always)]
    pub fn hinted_place_of(&self, name: Name, hint: &Hint) -> Option<usize> {
        match self.fields.get(hint.0.get()) {
            Some((own, _)) if *own == name => Some(hint.0.get()),
            _ => self.place_of(name).inspect(|&place| hint.0.set(place)),
        }
    }

    pub fn field(&self, name: Name) -> Option<&Value> {
        self.place_of(name).map(|place| &self.fields[place].1)
    }

    /// What its class has under this name.
    #[inline]
    pub fn member(&self, name: Name) -> Option<Value> {
        if let Value::Class(class) = &self.class { class.get().find(name) } else { None }
    }
}

/// The small changes of an object, each with what takes it back.
impl Object {
    #[inline]
    pub fn of_class(class: Value) -> Self {
        Self::filled(|instance| instance.class = class)
    }

    #[inline(always)]
    pub(super) fn set_at(&self, place: usize, value: Operand) {
        let undo = |instance: &Instance| {
            let old = instance.fields[place].1.to_restore();
            move |instance: &mut Instance| instance.fields[place].1 = old
        };
        self.edit(value.can_hold_others(), undo, |instance| instance.fields[place].1.put(value));
    }

    /// For a field that is not there.
    #[inline]
    pub(super) fn add_field(&self, name: Name, value: Operand) {
        let undo = |instance: &mut Instance| drop(instance.fields.pop());
        self.edit(value.can_hold_others(), |_| undo, |instance| instance.fields.push((name, value.into_value())));
    }

    pub(super) fn set_field(&self, name: Name, value: Operand) {
        let place = self.get().place_of(name);
        match place {
            Some(place) => self.set_at(place, value),
            None => self.add_field(name, value),
        }
    }

    /// Says whether it was there.
    pub(super) fn remove_field(&self, name: Name) -> bool {
        let place = self.get().place_of(name);
        place.map(|place| self.change(|instance| instance.fields.remove(place))).is_some()
    }
}
