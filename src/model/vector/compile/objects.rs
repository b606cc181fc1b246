//! Where the fields of objects are kept. A dict whose keys are fixed is an object too.
//!
//! An object gets the cheapest storage that serves. It starts as a [`Record`], which is copied like a tuple. If the trial
//! changes it, the next attempt makes its fields variables. If lanes may hold different ones in one place, it goes to a
//! [pool](super::pools).

use super::symbol::{Absent, Origins, Record, Scalar, Shape, Symbol};
use super::variables::Slot;
use super::{Compiler, Key, Step, hashed};
use crate::model::library::{Name, Work};
use crate::model::reference::{Compound, Value};
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{FALSE, TRUE};
use indexmap::IndexSet;
use std::rc::Rc;

/// An object whose fields are variables.
pub struct Made {
    pub shape: Shape,
    pub born: u32,
    fields: IndexSet<Name>,
    /// Whether it has become a record or a pool's row, now that it is built.
    has_moved: bool,
}

impl Symbol {
    /// Something that never changes and has no identity, from its parts.
    pub fn of_parts(shape: Shape, parts: impl IntoIterator<Item = Self>) -> Self {
        Self::Record(Rc::new(Record { shape, fields: (0..).map(Name).zip(parts).collect(), origins: Origins::new() }))
    }

    pub fn compound<const N: usize>(kind: Compound, parts: [Self; N]) -> Self {
        match Self::all_known(&parts).and_then(|values| <[Value; N]>::try_from(values).ok()) {
            Some(values) => Self::Known(kind.of(values)),
            None => Self::of_parts(Shape::Compound(kind), parts),
        }
    }

    /// The lanes in which it is bound, and its value there.
    pub fn where_bound(self) -> (Mask, Self) {
        match self {
            Self::Unbound => (FALSE, Self::Unbound),
            Self::Partial(Absent::Unbound, mask, value) => (mask, *value),
            value => (TRUE, value),
        }
    }
}

impl Compiler<'_, '_> {
    /// Makes an object here. `build` gives it its first fields.
    pub(super) fn new_object(
        &mut self,
        (origin, shape): (Key, Shape),
        class: Option<Symbol>,
        build: impl FnOnce(&mut Self, &Symbol) -> Step,
    ) -> Step<Symbol> {
        let class = class.map(|class| (Name::CLASS, class));
        if self.hints.pooled_from_start.contains(&origin) {
            let object = self.allocate(origin, shape, class.into_iter().collect())?;
            return build(self, &object).map(|()| object);
        }
        let (object, born) = (Symbol::Object(origin), self.now());
        self.objects.insert(origin, Made { shape, born, fields: IndexSet::new(), has_moved: false });
        // A loop needs the variables that it carries before it comes to their first assignment.
        for name in self.hints.forms.fields.get(&origin).cloned().unwrap_or_default() {
            self.field_variable(origin, name);
        }
        class.into_iter().try_for_each(|(name, class)| self.set_field(&object, name, class))?;
        build(self, &object)?;
        let is_pooled = self.hints.pooled.contains(&origin);
        if !is_pooled && self.hints.changed.contains(&origin) {
            return Ok(object);
        }
        let mut fields = self.fields_of_variables(origin);
        fields.retain(|(_, value)| value.bound().is_some());
        fields.sort_by_key(|(name, _)| *name);
        self.objects.entry(origin).and_modify(|made| made.has_moved = true);
        match is_pooled {
            true => self.allocate(origin, shape, fields),
            false => Ok(Symbol::Record(Rc::new(Record { shape, fields, origins: Origins::from([origin]) }))),
        }
    }

    fn fields_of_variables(&mut self, origin: Key) -> Vec<(Name, Symbol)> {
        let names = self.objects[&origin].fields.clone();
        names.into_iter().map(|name| (name, self.resolve(hashed((origin, name)), self.mask))).collect()
    }

    fn field_variable(&mut self, origin: Key, name: Name) -> Key {
        let key = hashed((origin, name));
        if let Some(made) = self.objects.get_mut(&origin)
            && made.fields.insert(name)
        {
            self.variables.slots.insert(key, Slot { layers: vec![(TRUE, Symbol::Unbound)], born: Some(made.born) });
            self.hints.forms.fields.entry(origin).or_default().insert(name);
        }
        key
    }

    /// An object that was passed on while it was being built must stay where it was.
    pub(super) fn check_not_moved(&mut self, origin: Key) -> Step {
        if !self.objects.get(&origin).is_none_or(|made| made.has_moved) {
            return Ok(());
        }
        match self.hints.pooled.contains(&origin) {
            true => self.learn_pooled(&Origins::from([origin])),
            false => self.learn_changed(&Origins::from([origin])),
        };
        self.decline("an object that is passed on before it is built", "pass it on after `__init__`")
    }

    pub(super) fn shape_of(&self, symbol: &Symbol) -> Option<Shape> {
        match symbol {
            Symbol::Known(Value::Object(_)) => Some(Shape::Instance),
            Symbol::Known(Value::Compound(kind, _)) => Some(Shape::Compound(*kind)),
            Symbol::Known(Value::Method(method, _)) => Some(Shape::Method(*method)),
            Symbol::Scalar(scalar) => self.boxed_values(scalar).any(Value::is_object).then_some(Shape::Instance),
            Symbol::Record(record) => Some(record.shape),
            Symbol::Object(origin) => self.objects.get(origin).map(|made| made.shape),
            Symbol::Reference(pool, _) => self.shape_of_pool(*pool),
            _ => None,
        }
    }

    pub(super) fn is_instance(&self, symbol: &Symbol) -> bool {
        self.shape_of(symbol) == Some(Shape::Instance)
    }

    /// It is unbound in the lanes in which the object lacks it. An object's class is its field `__class__`.
    pub(super) fn field(&mut self, object: &Symbol, name: Name) -> Step<Symbol> {
        match object {
            Symbol::Known(value) => Ok(self.as_symbol(field_of(value, name))),
            Symbol::Scalar(scalar) => self.field_of_boxes(scalar, name),
            Symbol::Record(record) => Ok(record.field(name).clone()),
            Symbol::Object(origin) => {
                self.check_not_moved(*origin)?;
                Ok(self.resolve(hashed((origin, name)), self.mask))
            }
            Symbol::Reference(pool, row) => self.field_in_pool(*pool, *row, name),
            _ => self.hand_back(),
        }
    }

    /// Those that it may have.
    pub(super) fn names_of_fields(&self, object: &Symbol) -> IndexSet<Name> {
        let of_constant = |value: &Value| value.own_attributes().into_iter().map(|(name, _)| name);
        match object {
            Symbol::Known(value) => of_constant(value).collect(),
            Symbol::Scalar(scalar) => self.boxed_values(scalar).flat_map(of_constant).collect(),
            Symbol::Record(record) => record.fields.iter().map(|(name, _)| *name).collect(),
            Symbol::Object(origin) => self.objects.get(origin).map(|made| made.fields.clone()).unwrap_or_default(),
            Symbol::Reference(pool, _) => self.fields_of_pool(*pool).collect(),
            _ => IndexSet::new(),
        }
    }

    /// The same as [`Self::field`], for a field that must be there.
    pub(super) fn part(&mut self, object: &Symbol, place: usize) -> Step<Symbol> {
        let (is_bound, value) = self.field(object, Name(place as u32))?.where_bound();
        self.require(is_bound).and_then(|()| self.usable(value))
    }

    fn field_of_boxes(&mut self, scalar: &Scalar, name: Name) -> Step<Symbol> {
        let (is_boxed, of_box) = (self.is_boxed(scalar), self.by_box(scalar, |_, own| f64::from(own.is_object())));
        let is_object = self.is_positive(of_box);
        self.require(is_boxed).and_then(|()| self.require(is_object))?;
        let objects = || self.boxed_values(scalar).filter(|value| value.is_object());
        let stand_in = objects().next().cloned().unwrap_or_default();
        let fields: Vec<Value> = self
            .boxed_values(scalar)
            .map(|own| field_of(if own.is_object() { own } else { &stand_in }, name))
            .collect();
        self.by_constant(scalar, fields, |this, field| Ok(this.as_symbol(field)))
    }

    /// `values` has one for each of a scalar's boxes. Gives what `code` makes of each lane's.
    pub(super) fn by_constant(
        &mut self,
        scalar: &Scalar,
        values: Vec<Value>,
        mut code: impl FnMut(&mut Self, Value) -> Step<Symbol>,
    ) -> Step<Symbol> {
        let mut distinct: Vec<Symbol> = Vec::new();
        let mut place_of = |value: Value| {
            let value = Symbol::Known(value);
            distinct.iter().position(|own| own.is(&value)).unwrap_or_else(|| {
                distinct.push(value);
                distinct.len() - 1
            })
        };
        self.work(values.len() * values.len().min(64) / 16)?;
        let places: Vec<usize> = values.into_iter().map(&mut place_of).collect();
        let place = Number::any(self.by_box(scalar, |own, _| places[own] as f64));
        let (outer, key) = (self.path, self.new_key());
        let mut cases = Vec::new();
        for (case, value) in distinct.iter().filter_map(Symbol::value).enumerate() {
            self.path = hashed((key, case));
            let is_here = if distinct.len() == 1 { TRUE } else { self.is_equal(place, case as f64) };
            cases.push(self.only_if(is_here, |this| code(this, value.clone())).map(|result| (is_here, result)));
        }
        self.path = outer;
        // Constants are quicker to look up than to pick one by one.
        let constants = cases.iter().map(|case| case.as_ref()?.1.value().cloned()).collect::<Option<Vec<_>>>();
        if let Some(constants) = constants.filter(|constants| constants.len() > 2)
            && let Some(result) = self.lookup(&constants, place)
        {
            return Ok(Symbol::Scalar(result));
        }
        let cases = cases.into_iter().flatten();
        let merged = cases.reduce(|(_, earlier), (is_here, result)| (TRUE, self.merge(is_here, &result, &earlier)));
        merged.map_or_else(|| self.hand_back(), |(_, result)| Ok(result))
    }

    /// Compiles code for each constant that a symbol may be, such as each class.
    pub(super) fn for_each_constant(
        &mut self,
        symbol: &Symbol,
        pick: impl Fn(&Value) -> Value,
        mut code: impl FnMut(&mut Self, Value) -> Step<Symbol>,
    ) -> Step<Symbol> {
        match symbol {
            Symbol::Known(value) => code(self, pick(value)),
            Symbol::Scalar(scalar) => {
                let (is_boxed, values) = (self.is_boxed(scalar), self.boxed_values(scalar).map(pick).collect());
                self.require(is_boxed).and_then(|()| self.by_constant(scalar, values, code))
            }
            _ => self.usable(symbol.clone()).and_then(|_| self.hand_back()),
        }
    }

    pub(super) fn set_field(&mut self, object: &Symbol, name: Name, value: Symbol) -> Step {
        self.builder.charge(Work::Handle(1));
        match object {
            Symbol::Object(origin) => {
                self.check_not_moved(*origin)?;
                let variable = self.field_variable(*origin, name);
                self.set(variable, value)
            }
            Symbol::Reference(pool, row) => self.set_field_in_pool(*pool, *row, name, value),
            _ => {
                let origins = self.origins_of(object);
                // The attempt goes on, to learn more before the next.
                let has_learnt = self.learn_changed(&origins) || self.has_learnt;
                if has_learnt { Ok(()) } else { self.decline("changing this object", "make it inside the trial") }
            }
        }
    }

    /// The fields of something that is not changed in place, if they can be merged one by one.
    pub(super) fn record(&mut self, symbol: &Symbol) -> Option<Rc<Record>> {
        let (shape, mut fields): (_, Vec<(Name, Value)>) = match symbol {
            Symbol::Record(record) => return Some(Rc::clone(record)),
            Symbol::Known(value @ Value::Object(_)) => {
                (Shape::Instance, [value.own_attributes(), vec![(Name::CLASS, field_of(value, Name::CLASS))]].concat())
            }
            Symbol::Known(Value::Compound(kind, parts)) => {
                (Shape::Compound(*kind), (0..).map(Name).zip(parts.get().iter().cloned()).collect())
            }
            Symbol::Known(Value::Dict(table)) => {
                let shape = self.shape_of_keys(table.get().keys().map(|key| key.value.clone()))?;
                (shape, (0..).map(Name).zip(table.get().values().cloned()).collect())
            }
            _ => return None,
        };
        fields.sort_by_key(|(name, _)| *name);
        let fields = fields.into_iter().map(|(name, value)| (name, self.as_symbol(value))).collect();
        Some(Rc::new(Record { shape, fields, origins: self.origins_of(symbol) }))
    }
}

fn field_of(value: &Value, name: Name) -> Value {
    match value {
        Value::Object(instance) if name == Name::CLASS => instance.get().class.clone(),
        Value::Object(instance) => instance.get().field(name).cloned().unwrap_or_default(),
        Value::Compound(_, parts) => parts.get().get(name.0 as usize).cloned().unwrap_or_default(),
        Value::Method(_, object) => object.get().clone(),
        _ => Value::Unbound,
    }
}
