//! Attributes, and making the objects of classes. The rules are the reference's.

use super::calls::Arguments;
use super::symbol::{Shape, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Core, Method, Name, Reflect, Work};
use crate::model::reference::{Compound, Value};
use crate::model::syntax::tree::Attribute;
use crate::model::vector::ir::TRUE;

/// What a class has under a name. It is unbound if there is nothing.
pub fn member_of(class: &Value, name: Name) -> Value {
    if let Value::Class(class) = class { class.get().find(name).unwrap_or_default() } else { Value::Unbound }
}

/// The same among the ancestors that come after one.
fn member_after(class: &Value, after: &Value, name: Name) -> Value {
    let Value::Class(class) = class else { return Value::Unbound };
    let lineage = class.lineage();
    let mut later = lineage.iter().skip_while(|own| Some(own.address()) != after.address()).skip(1);
    later.find_map(|class| class.get().members.get(&name).cloned()).unwrap_or_default()
}

impl Compiler<'_, '_> {
    /// What a dot in the source gives.
    pub(super) fn attribute(&mut self, object: &Symbol, attribute: &Attribute) -> Step<Symbol> {
        match object {
            Symbol::Known(library @ Value::Library(_)) => self.fold(|_| library.clone().attribute(attribute)),
            Symbol::Scalar(scalar) if self.boxed_values(scalar).any(|own| matches!(own, Value::Library(_))) => {
                self.for_each_constant(object, Value::clone, |this, own| this.attribute(&Symbol::Known(own), attribute))
            }
            _ => self.named_attribute(object, attribute.key, attribute.method),
        }
    }

    /// `method` is the built-in one with this name.
    pub(super) fn named_attribute(&mut self, object: &Symbol, name: Name, method: Option<Method>) -> Step<Symbol> {
        let is_class = |value: &Value| matches!(value, Value::Class(_));
        match (object, self.shape_of(object)) {
            (_, Some(Shape::Instance)) => {
                let found = self.attribute_of_instance(object, name)?;
                let (is_found, value) = found.where_bound();
                self.require(is_found).and_then(|()| self.usable(value))
            }
            (_, Some(Shape::Compound(Compound::Super))) => self.attribute_of_super(object, name),
            (Symbol::Known(Value::Class(class)), _)
                if let Some(member @ Value::Object(_)) = { class.get().find(name) }
                    && member.special(Name::GET).is_some() =>
            {
                let descriptor = self.as_symbol(member);
                self.use_special(&descriptor, Name::GET, &[Symbol::NONE, object.clone()])
            }
            (Symbol::Known(value), _) => self.fold(|machine| machine.named_attribute(value, name, method)),
            (_, Some(Shape::Compound(Compound::Slice))) if matches!(name, Name::START | Name::STOP | Name::STEP) => {
                self.part(object, (name.0 - Name::START.0) as usize)
            }
            _ if name == Name::CLASS => self.type_of(object),
            (Symbol::Scalar(scalar), _) if self.boxed_values(scalar).any(is_class) => {
                self.for_each_constant(object, Value::clone, |this, class| {
                    this.named_attribute(&Symbol::Known(class), name, method)
                })
            }
            _ => match method {
                Some(method) => Ok(Symbol::of_parts(Shape::Method(method), [object.clone()])),
                None => self.decline("this attribute", "keep the value in a variable"),
            },
        }
    }

    /// It is unbound where there is none.
    pub(super) fn attribute_of_instance(&mut self, object: &Symbol, name: Name) -> Step<Symbol> {
        let (is_own, own) = self.field(object, name)?.where_bound();
        if is_own == TRUE {
            return Ok(own);
        }
        let of_class = |this: &mut Self| {
            this.by_member(object, name, |this, member| match member {
                Value::Unbound => {
                    let text = Symbol::Known(Value::text(this.machine.name_text(name)));
                    Ok(this.call_special(object, Name::GET_ATTR, &[text])?.unwrap_or(Symbol::Unbound))
                }
                member => this.bind_member(member, object),
            })
        };
        self.either(is_own, |_| Ok(own), of_class)
    }

    /// Compiles code for each member that an object's class may have under a name.
    pub(super) fn by_member(
        &mut self,
        object: &Symbol,
        name: Name,
        code: impl FnMut(&mut Self, Value) -> Step<Symbol>,
    ) -> Step<Symbol> {
        let class = self.field(object, Name::CLASS)?;
        self.for_each_constant(&class, |class| member_of(class, name), code)
    }

    /// What a member of a class is when it is taken from an object.
    pub(super) fn bind_member(&mut self, member: Value, object: &Symbol) -> Step<Symbol> {
        let bound = |function: Value, first| Symbol::compound(Compound::BoundMethod, [Symbol::Known(function), first]);
        let class = |this: &mut Self| {
            if this.is_instance(object) { this.field(object, Name::CLASS) } else { Ok(object.clone()) }
        };
        match &member {
            Value::Function(_) => Ok(bound(member, object.clone())),
            Value::Compound(Compound::Property, parts) => {
                self.call(&Symbol::Known(parts.get()[0].clone()), Arguments::of([object.clone()]))
            }
            Value::Compound(Compound::StaticMethod, parts) => Ok(self.as_symbol(parts.get()[0].clone())),
            Value::Compound(Compound::ClassMethod, parts) => match parts.parts() {
                [property @ Value::Compound(Compound::Property, _)] => {
                    class(self).and_then(|class| self.bind_member(property, &class))
                }
                [function] => Ok(bound(function, class(self)?)),
            },
            Value::Object(_) if member.special(Name::GET).is_some() => {
                let (descriptor, arguments) = (self.as_symbol(member), [object.clone(), class(self)?]);
                self.call_special(&descriptor, Name::GET, &arguments)?.map_or_else(|| self.hand_back(), Ok)
            }
            _ => Ok(self.as_symbol(member)),
        }
    }

    fn attribute_of_super(&mut self, proxy: &Symbol, name: Name) -> Step<Symbol> {
        let (Symbol::Known(after), object) = (self.part(proxy, 0)?, self.part(proxy, 1)?) else {
            return self.decline("`super` of a class that varies", "write `super()`");
        };
        if let (Symbol::Known(proxy), false) = (proxy, self.is_instance(&object)) {
            return self.fold(|machine| machine.named_attribute(proxy, name, None));
        }
        let class = self.field(&object, Name::CLASS)?;
        self.for_each_constant(
            &class,
            |class| member_after(class, &after, name),
            |this, member| {
                let base = match (member, name) {
                    (Value::Unbound, Name::INIT) => Reflect::BaseInit,
                    (Value::Unbound, Name::SET_ATTR) => Reflect::BaseSetAttr,
                    (Value::Unbound, _) => return this.hand_back(),
                    (member, _) => return this.bind_member(member, &object),
                };
                let base = Symbol::Known(Value::of_core(Core::Reflect(base)));
                Ok(Symbol::compound(Compound::BoundMethod, [base, object.clone()]))
            },
        )
    }

    pub(super) fn set_attribute(&mut self, object: &Symbol, name: Name, value: Symbol) -> Step {
        if !self.is_instance(object) {
            return self.decline("changing an attribute of a class", "keep the value in an object or a variable");
        }
        let text = Symbol::Known(Value::text(self.machine.name_text(name)));
        let stored = self.by_member(object, Name::SET_ATTR, |this, member| match member {
            Value::Unbound => this.store_attribute(object, name, value.clone()).map(|()| Symbol::NONE),
            member => this.call_member(member, object, &[text.clone(), value.clone()]).map(|_| Symbol::NONE),
        });
        stored.map(drop)
    }

    /// Sets an attribute as `object.__setattr__` does.
    pub(super) fn store_attribute(&mut self, object: &Symbol, name: Name, value: Symbol) -> Step {
        let class = self.field(object, Name::CLASS)?;
        let setter = |class: &Value| match member_of(class, name) {
            _ if name == Name::CLASS || !matches!(class, Value::Class(_)) => Value::None,
            Value::Compound(Compound::Property, parts) => parts.get()[1].clone(),
            _ => Value::Unbound,
        };
        let stored = self.for_each_constant(&class, setter, |this, setter| match setter {
            Value::Unbound => this.set_field(object, name, value.clone()).map(|()| Symbol::NONE),
            setter => {
                this.call(&Symbol::Known(setter), Arguments::of([object.clone(), value.clone()])).map(|_| Symbol::NONE)
            }
        });
        stored.map(drop)
    }

    /// Calls a class.
    pub(super) fn instantiate(&mut self, class: &Value, arguments: Arguments<'_>) -> Step<Symbol> {
        let this_class = Symbol::Known(class.clone());
        if let Some(call) = class.special(Name::CALL) {
            return self.call(&Symbol::Known(call), arguments.after(this_class));
        }
        self.builder.charge(Work::Call);
        if member_of(class, Name::NEW).bound().is_some() {
            let new = self.named_attribute(&this_class, Name::NEW, None)?;
            let object = self.call(&new, arguments.clone().after(this_class.clone()))?;
            let is_own = self.is_instance_of(&object, &this_class).and_then(|is_own| self.truth(&is_own))?;
            return self.when(is_own, |this| this.initialise(&object, arguments, true)).map(|()| object);
        }
        let origin = self.new_key();
        self.note_birth(origin);
        self.new_object((origin, Shape::Instance), Some(this_class), |this, object| {
            let is_exception = matches!(class, Value::Class(class) if !class.get().exceptions.is_empty());
            if is_exception {
                this.set_field(object, Name::ARGS, Symbol::tuple(arguments.positional.clone()))?;
            }
            let needs_no_init = arguments.named.is_empty() && (is_exception || arguments.positional.is_empty());
            this.initialise(object, arguments, needs_no_init)
        })
    }

    fn initialise(&mut self, object: &Symbol, arguments: Arguments<'_>, needs_no_init: bool) -> Step {
        let result = self.by_member(object, Name::INIT, |this, init| match init {
            Value::Unbound if needs_no_init => Ok(Symbol::NONE),
            Value::Unbound => this.hand_back(),
            init => this.bind_member(init, object).and_then(|init| this.call(&init, arguments.clone())),
        })?;
        self.equal(&result, &Symbol::NONE, false).and_then(|is_none| self.require(is_none))
    }
}
