//! The built-in objects that are just a few other values: slices, bound methods, properties and the like.

use super::heap::Shared;
use super::value::{Items, Value};

/// Each has its parts, which never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Compound {
    /// Start, stop and step.
    Slice,
    /// A function, and its first argument.
    BoundMethod,
    /// The functions that get, set and delete. One that is missing is `None`.
    Property,
    /// What `setter` or the like gives: a property, and which of its parts a call replaces.
    PropertyMaker,
    StaticMethod,
    ClassMethod,
    /// A class, and an object or class whose later ancestors are searched.
    Super,
}

impl Compound {
    pub fn of<const N: usize>(self, parts: [Value; N]) -> Value {
        Value::Compound(self, Shared::filled(|items: &mut Vec<Value>| items.extend(parts)))
    }

    pub fn described(self) -> &'static str {
        match self {
            Self::Slice => "a slice",
            Self::Property => "a property",
            Self::Super => "super()",
            Self::BoundMethod | Self::PropertyMaker | Self::StaticMethod | Self::ClassMethod => "a function",
        }
    }
}

impl Items {
    /// Clones of the first few.
    pub fn parts<const N: usize>(&self) -> [Value; N] {
        let items = self.get();
        std::array::from_fn(|place| items.get(place).cloned().unwrap_or(Value::None))
    }
}

impl Value {
    pub fn parts_as(&self, kind: Compound) -> Option<&Items> {
        match self {
            Self::Compound(own, parts) if *own == kind => Some(parts),
            _ => None,
        }
    }

    /// A bound that is left out may be unbound.
    pub fn slice_of(bounds: &[Self; 3]) -> Self {
        Compound::Slice.of(bounds.each_ref().map(|bound| bound.bound().cloned().unwrap_or(Self::None)))
    }
}
