//! What values hold, for the code that follows module-level values.

use super::iteration::Iter;
use super::value::Value;
use crate::model::library::Name;
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};

impl Value {
    /// Tells apart the values that can hold others.
    pub fn identity(&self) -> Option<usize> {
        match self {
            Self::Text(_) | Self::Range(_) => None,
            // A view is as good as its dict.
            Self::View(_, table) => Some(table.address() + 1),
            _ => self.address(),
        }
    }

    pub fn can_change(&self) -> bool {
        matches!(
            self,
            Self::List(_)
                | Self::Set(_)
                | Self::Dict(_)
                | Self::Iterator(_)
                | Self::Cell(_)
                | Self::Object(_)
                | Self::Class(_)
        )
    }

    /// Whether it is plain to see that nothing in it can change or be called.
    pub fn is_constant(&self) -> bool {
        let is_plain =
            |value: &Self| value.identity().is_none() && !matches!(value, Self::Builtin(..) | Self::Library(_));
        if let Self::Tuple(items) = self { items.get().iter().all(is_plain) } else { is_plain(self) }
    }

    /// Visits the values that it holds itself.
    pub fn each_part(&self, visit: &mut dyn FnMut(&Self)) {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Compound(_, items) => items.get().iter().for_each(visit),
            Self::Object(object) => {
                visit(&object.get().class);
                object.get().fields.iter().map(|(_, value)| value).for_each(visit);
            }
            Self::Class(class) => {
                class.get().members.values().for_each(&mut *visit);
                class.get().ancestors.iter().for_each(|ancestor| visit(&Self::Class(ancestor.clone())));
            }
            Self::Set(set) => set.get().keys().map(|key| &key.value).for_each(visit),
            Self::Dict(table) => {
                table.get().iter().flat_map(|(key, value)| [&key.value, value]).for_each(visit);
            }
            Self::View(_, table) => visit(&Self::Dict(table.clone())),
            Self::Function(closure) => closure.get().defaults.iter().chain(&closure.get().cells).for_each(visit),
            Self::Method(_, inner) | Self::Cell(inner) => visit(&inner.get()),
            Self::Iterator(iterator) => iterator.get().each_part(visit, &mut |_| {}),
            _ => {}
        }
    }

    /// The fields of an object, or the members of a class.
    pub fn own_attributes(&self) -> Vec<(Name, Self)> {
        match self {
            Self::Object(instance) => instance.get().fields.clone(),
            Self::Class(class) => class.get().members.clone().into_iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it is a class that is or has a base from the libraries, or an object of one.
    pub fn is_of_library(&self) -> bool {
        match self {
            Self::Object(instance) => instance.get().class.is_of_library(),
            Self::Class(class) => {
                class.get().span.is_library() || class.get().ancestors.iter().any(|own| own.get().span.is_library())
            }
            _ => false,
        }
    }

    /// The generators that an iterator would go on with.
    pub fn generators(&self) -> Vec<u32> {
        let mut found = Vec::new();
        if let Self::Iterator(iterator) = self {
            iterator.get().each_part(&mut |_| {}, &mut |function| found.push(function));
        }
        found
    }

    /// Visits it, and all that it holds however deep. An object that is held twice is entered once, and its second
    /// visit has the order of its first.
    pub fn walk(&self, mut visit: impl FnMut(&Self, Option<usize>)) {
        let (mut waiting, mut seen) = (vec![self.clone()], FxHashMap::default());
        visit(self, None);
        seen.extend(self.identity().map(|identity| (identity, 0)));
        while let Some(holder) = waiting.pop() {
            holder.each_part(&mut |part| {
                let earlier = part.identity().and_then(|identity| seen.get(&identity).copied());
                visit(part, earlier);
                if let (Some(identity), None) = (part.identity(), earlier) {
                    seen.insert(identity, seen.len());
                    waiting.push(part.clone());
                }
            });
        }
    }

    /// A hash of all that it holds, which tells whether it has changed.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.walk(|value, earlier| {
            (std::mem::discriminant(value), earlier, value.len()).hash(&mut hasher);
            match value {
                Self::Text(text) => text.get().string.hash(&mut hasher),
                Self::Range(range) => (range.get().start, range.get().step).hash(&mut hasher),
                Self::Function(closure) => closure.get().function.hash(&mut hasher),
                Self::Object(object) => object.get().fields.iter().for_each(|(name, _)| name.hash(&mut hasher)),
                Self::Class(class) => class.get().span.hash(&mut hasher),
                Self::Builtin(builtin, _) => builtin.hash(&mut hasher),
                Self::Iterator(iterator) => iterator.get().position().hash(&mut hasher),
                _ => (value.as_int(), value.as_float().map(f64::to_bits)).hash(&mut hasher),
            }
        });
        hasher.finish()
    }
}

impl Iter {
    fn inner(&self) -> Vec<&Self> {
        match self {
            Self::Enumerate(inner, _) | Self::Filter(_, inner) => vec![inner],
            Self::Zip(parts) | Self::Map(_, parts) => parts.iter().collect(),
            Self::Generator(generator) => [&generator.first].into_iter().chain(&generator.inner).collect(),
            _ => Vec::new(),
        }
    }

    fn each_part(&self, visit: &mut dyn FnMut(&Value), visit_generator: &mut dyn FnMut(u32)) {
        match self {
            Self::Forward(items, _) | Self::Backward(items, _) => visit(&Value::List(items.clone())),
            Self::Entries { table, .. } => visit(&Value::Dict(table.clone())),
            Self::Members(set, ..) => visit(&Value::Set(set.clone())),
            Self::Shared(shared) => visit(&Value::Iterator(shared.clone())),
            Self::Map(function, _) | Self::Filter(function, _) => visit(function),
            Self::Object(object) | Self::Indexed { object, .. } => visit(object),
            Self::Generator(generator) => {
                visit_generator(generator.function);
                generator.slots.iter().for_each(&mut *visit);
            }
            _ => {}
        }
        self.inner().into_iter().for_each(|inner| inner.each_part(visit, visit_generator));
    }

    /// Differs once it has given another item.
    fn position(&self) -> Vec<u64> {
        let own = match *self {
            Self::Numbers { left, .. } => left,
            Self::Forward(_, next) | Self::Backward(_, next) | Self::Characters(_, next) => next as u64,
            Self::Entries { position, .. } => position.passed as u64,
            Self::Members(_, cursor, _) => cursor.passed() as u64,
            Self::Indexed { next, .. } => next as u64,
            Self::Generator(ref generator) => generator.place as u64,
            _ => u64::MAX,
        };
        [own].into_iter().chain(self.inner().into_iter().flat_map(Self::position)).collect()
    }
}
