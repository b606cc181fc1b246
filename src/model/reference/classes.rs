//! Classes: making one, finding its members, and calling it.

use super::calls::Arguments;
use super::compounds::Compound;
use super::heap::Shared;
use super::machine::Machine;
use super::objects::Object;
use super::operand::Operand;
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use crate::model::library::{Core, Exception, Name, Type, Work};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub name: String,
    pub qualified_name: String,
    /// The statement that defines it.
    pub span: Span,
    pub members: IndexMap<Name, Value, FxBuildHasher>,
    /// The classes that it is derived from, in the order in which they are searched.
    pub ancestors: Vec<Shared<Class>>,
    /// The built-in exceptions that it is derived from.
    pub exceptions: Vec<Exception>,
    /// Whether calling it only makes an empty object and runs `__init__`. These three are settled when it is made.
    pub is_plain: bool,
    pub has_properties: bool,
    pub has_setattr: bool,
}

impl Class {
    #[inline]
    pub fn find(&self, name: Name) -> Option<Value> {
        self.members.get(&name).cloned().or_else(|| find_in(&self.ancestors, name))
    }
}

pub fn find_in(classes: &[Shared<Class>], name: Name) -> Option<Value> {
    classes.iter().find_map(|class| class.get().members.get(&name).cloned())
}

impl Shared<Class> {
    /// Itself, and then its ancestors.
    pub fn lineage(&self) -> Vec<Self> {
        [self].into_iter().chain(&self.get().ancestors).cloned().collect()
    }

    pub fn is_derived_from(&self, other: &Self) -> bool {
        self.address() == other.address() || self.get().ancestors.iter().any(|own| own.address() == other.address())
    }
}

/// Python's order of ancestors, C3: each class comes before its bases, and those keep their order.
fn ancestors(bases: Vec<Shared<Class>>) -> Option<Vec<Shared<Class>>> {
    let mut lines: Vec<_> = bases.iter().map(Shared::lineage).collect();
    lines.push(bases);
    let mut merged = Vec::new();
    while lines.iter().any(|line| !line.is_empty()) {
        let must_wait = |class: &Shared<Class>| {
            lines.iter().flat_map(|line| line.iter().skip(1)).any(|own| own.address() == class.address())
        };
        let next = lines.iter().filter_map(|line| line.first()).find(|class| !must_wait(class))?.clone();
        lines.iter_mut().for_each(|line| line.retain(|own| own.address() != next.address()));
        merged.push(next);
    }
    Some(merged)
}

fn unusable_base(base: &Value) -> Fault {
    match base {
        Value::Builtin(builtin, _) => fault!("a class cannot be derived from `{}` in a model", builtin.name())
            .help("keep such a value in an attribute of the class's objects"),
        _ => fault!("a class cannot be derived from {}", base.described()).help("name a class here"),
    }
}

impl Machine<'_> {
    pub(super) fn new_class(&mut self, mut class: Class, bases: &[Value]) -> Fallible<Shared<Class>> {
        let mut own_bases = Vec::new();
        for base in bases {
            match (base, base.core()) {
                (Value::Class(base), _) => {
                    class.exceptions.extend(&base.get().exceptions);
                    own_bases.push(base.clone());
                }
                (_, Some(Core::Type(Type::Exception(exception)))) => class.exceptions.push(exception),
                (_, Some(Core::Type(Type::Object))) => {}
                _ => return Err(unusable_base(base)),
            }
        }
        let lineages: usize = own_bases.iter().map(|base| 1 + base.get().ancestors.len()).sum();
        self.charge(Work::Handle(class.members.len() + lineages * lineages * own_bases.len()))?;
        class.exceptions.sort_by_key(|&exception| exception as u8);
        class.exceptions.dedup();
        class.ancestors = ancestors(own_bases)
            .ok_or_else(|| fault!("these bases cannot be put in one order").help("name a derived class first"))?;
        if class.members.contains_key(&Name::EQ) {
            class.members.entry(Name::HASH).or_insert(Value::None);
        }
        for (name, kind) in [
            (Name::NEW, Compound::StaticMethod),
            (Name::INIT_SUBCLASS, Compound::ClassMethod),
            (Name::CLASS_GET_ITEM, Compound::ClassMethod),
        ] {
            if let Some(function @ Value::Function(_)) = class.members.get_mut(&name) {
                *function = kind.of([function.clone()]);
            }
        }
        class.is_plain = class.exceptions.is_empty() && class.find(Name::NEW).or(class.find(Name::META)).is_none();
        class.has_setattr = class.find(Name::SET_ATTR).is_some();
        class.has_properties = class.members.values().any(|member| member.parts_as(Compound::Property).is_some())
            || class.ancestors.iter().any(|ancestor| ancestor.get().has_properties);
        self.memory.has_classes = true;
        Ok(Shared::new(class))
    }

    /// Runs the methods that are told of a new class.
    pub(super) fn announce(&mut self, class: &Shared<Class>) -> Fallible {
        let this = Value::Class(class.clone());
        let members = class.get().members.clone();
        for (name, member) in members.iter().filter(|(_, member)| member.is_object()) {
            self.call_special(member, Name::SET_NAME, &[this.clone(), Value::text(self.name_text(*name))])?;
        }
        let hook = find_in(&class.get().ancestors, Name::INIT_SUBCLASS);
        if let Some(hook) = hook {
            self.bind_member(hook, None, &this).and_then(|hook| self.call_in_order(&hook, &[]))?;
        }
        Ok(())
    }

    pub(super) fn instantiate(&mut self, class: &Shared<Class>, arguments: Arguments<'_>) -> Fallible<Operand> {
        let this = Value::Class(class.clone());
        if let Some(call) = this.special(Name::CALL) {
            return self.call_with(&call, arguments.after(this));
        }
        self.charge(Work::Call)?;
        let (new, init) = (class.get().find(Name::NEW), class.get().find(Name::INIT));
        let is_exception = !class.get().exceptions.is_empty();
        let object = match new.clone() {
            Some(new) => {
                let new = self.bind_member(new, None, &this)?;
                self.call(&new, arguments.clone().after(this.clone()))?
            }
            None => Value::Object(Object::of_class(this.clone())),
        };
        if !self.is_instance(&object, &this)? {
            return Ok(object.into_operand());
        }
        if let (Value::Object(object), true) = (&object, is_exception) {
            object.set_field(Name::ARGS, Value::tuple(arguments.positional.clone()).into_operand());
        }
        let is_unused = !arguments.named.is_empty() || !arguments.positional.is_empty() && !is_exception;
        match object.special(Name::INIT).or(init) {
            Some(init) => {
                let init = self.bound_to(init, &object)?;
                check_initialised(self.call_with(&init, arguments)?)?;
            }
            None if is_unused && new.is_none() => {
                let fault = fault!("`{}` takes no such arguments, as it has no `__init__`", class.get().name);
                return Err(fault.help("check how `__init__` is spelt").raising(Exception::TypeError));
            }
            None => {}
        }
        Ok(object.into_operand())
    }
}

/// Takes what `__init__` returned.
#[inline]
pub fn check_initialised(result: Operand) -> Fallible {
    match result {
        Operand::None => Ok(()),
        _ => Err(fault!("`__init__` returned a value").help("end it with a bare `return`, or with none")),
    }
}
