//! Attributes, calls of the methods of objects, and the making of classes.

use super::calls::Unstarred;
use super::{Code, Flow, Translator, at, code};
use crate::model::diagnostic::{Fallible, Span};
use crate::model::library::{Name, Work};
use crate::model::reference::classes::{Class, check_initialised};
use crate::model::reference::heap::Shared;
use crate::model::reference::machine::Machine;
use crate::model::reference::objects::{Hint, Object};
use crate::model::reference::operand::Operand;
use crate::model::reference::value::Value;
use crate::model::syntax::tree::{self, Attribute, Expression, Operator, Variable};

/// The name after one dot in the source.
pub struct Dot<'a> {
    attribute: &'a Attribute,
    hint: Hint,
}

impl<'a> Dot<'a> {
    pub fn new(attribute: &'a Attribute) -> Self {
        Self { attribute, hint: Hint::default() }
    }

    #[inline(always)]
    fn field_of(&self, object: &Object) -> Option<Operand> {
        let instance = object.get();
        instance.hinted_place_of(self.attribute.key, &self.hint).map(|place| instance.fields[place].1.operand())
    }

    #[inline(always)]
    fn get(&self, machine: &mut Machine<'_>, object: &Operand) -> Fallible<Operand> {
        match object {
            Operand::Object(object) if let Some(field) = self.field_of(object) => Ok(field),
            _ => machine.attribute(object.clone().into_value(), self.attribute).map(Value::into_operand),
        }
    }

    #[inline]
    pub fn set(&self, machine: &mut Machine<'_>, object: Operand, value: Operand) -> Fallible {
        let name = self.attribute.key;
        if let Operand::Object(object) = &object {
            let instance = object.get();
            let place = instance.hinted_place_of(name, &self.hint);
            let is_field = matches!(&instance.class, Value::Class(class) if {
                let class = class.get();
                (!class.has_setattr || self.attribute.is_direct) && (place.is_some() || !class.has_properties && name != Name::CLASS)
            });
            drop(instance);
            match place {
                Some(place) if is_field => object.set_at(place, value),
                None if is_field => object.add_field(name, value),
                _ if self.attribute.is_direct => return machine.store_attribute(object, name, value),
                _ => return machine.set_attribute(&Value::Object(object.clone()), name, value),
            }
            return Ok(());
        }
        machine.set_attribute(&object.into_value(), name, value)
    }
}

impl<'a> Unstarred<'a> {
    /// A method is called with no bound method made.
    #[inline]
    pub fn call_method(&self, machine: &mut Machine<'a>, object: Object, attribute: &Attribute) -> Fallible<Operand> {
        let member = {
            let instance = object.get();
            if instance.place_of(attribute.key).is_none() { instance.member(attribute.key) } else { None }
        };
        match member {
            Some(Value::Function(closure)) if self.fit(&machine.definition(&closure).signature, 1) => {
                self.call_function(machine, &closure, Some(Operand::Object(object)))
            }
            _ => machine.attribute(Value::Object(object), attribute).and_then(|callee| self.call(machine, &callee)),
        }
    }

    /// Gives `None` if making the object takes more than its `__init__`.
    pub fn construct(&self, machine: &mut Machine<'a>, class: &Shared<Class>) -> Option<Fallible<Operand>> {
        let Some(Value::Function(init)) = class.get().find(Name::INIT) else { return None };
        (class.get().is_plain && self.fit(&machine.definition(&init).signature, 1)).then(|| {
            let object = Object::of_class(Value::Class(class.clone()));
            machine.charge(Work::Call)?;
            check_initialised(self.call_function(machine, &init, Some(Operand::Object(object.clone())))?)?;
            Ok(Operand::Object(object))
        })
    }
}

impl Translator<'_> {
    pub(super) fn attribute<'a>(&self, attribute: &'a Attribute, span: Span) -> Code<'a> {
        let (leaf, object) = (self.leaf(&attribute.object), self.input(&attribute.object));
        let dot = Dot::new(attribute);
        code(move |machine| {
            if let Some(Value::Object(object)) = leaf.as_ref().map(|leaf| leaf.peek(machine))
                && let Some(field) = dot.field_of(object)
            {
                return Ok(field);
            }
            let object = object.get(machine)?;
            dot.get(machine, &object).map_err(at(&span))
        })
    }

    pub(super) fn update_attribute<'a>(
        &self,
        attribute: &'a Attribute,
        operator: Operator,
        value: &'a Expression,
        span: Span,
    ) -> Code<'a, Flow> {
        let (object, value) = (self.input(&attribute.object), self.input(value));
        let dot = Dot::new(attribute);
        let update = move |machine: &mut Machine<'a>| {
            let object = object.get(machine)?;
            let (old, operand) = (dot.get(machine, &object)?, value.get(machine)?);
            let new = machine.operate(operator, old, operand, true)?;
            dot.set(machine, object, new)
        };
        code(move |machine| update(machine).map(|()| Flow::Next).map_err(at(&span)))
    }

    pub(super) fn class<'a>(&self, definition: &'a tree::Class, span: Span) -> Code<'a> {
        let bases = self.spread(&definition.bases);
        let make = move |machine: &mut Machine<'a>| {
            let bases = bases.values(machine)?;
            let mut class = Class {
                name: definition.name.clone(),
                qualified_name: definition.qualified_name.clone(),
                span,
                ..Class::default()
            };
            for &(name, slot) in &definition.members {
                let member = std::mem::take(&mut machine.memory.stack[machine.base + slot as usize]);
                class.members.extend(member.bound().map(|member| (name, member.clone())));
            }
            let class = machine.new_class(class, &bases)?;
            // Its methods keep the cell, and another pass of a loop makes a new one.
            machine.store(Variable::Local(definition.own_slot), Operand::Class(class.clone()));
            machine.memory.stack[machine.base + definition.own_slot as usize] = Value::Unbound;
            machine.announce(&class).map(|()| Operand::Class(class))
        };
        code(move |machine| make(machine).map_err(at(&span)))
    }
}
