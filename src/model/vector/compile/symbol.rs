//! What the compiler knows of a value.

use super::Key;
use crate::model::library::{Builtin, Core, Method, Name};
use crate::model::reference::{Compound, Value, View};
use crate::model::vector::bounds::{Bounds, CHECKED_INT};
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{FALSE, ListId, Operand, TRUE, ZERO};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

pub const BOOL: u8 = 1;
pub const INT: u8 = 2;
pub const FLOAT: u8 = 4;

pub const PYTHON: u8 = 1;
pub const NUMPY: u8 = 2;

/// The longest constant tuples that are compared to see whether they are the same.
const LONGEST_COMPARED: usize = 16;

/// The places where something that can change may have been made.
pub type Origins = BTreeSet<Key>;

#[derive(Clone, Debug)]
pub enum Symbol {
    Unbound,
    /// The same in every trial, and never changed.
    Known(Value),
    Scalar(Scalar),
    /// A tuple, or a list that is never changed and whose length is known.
    Sequence(Rc<Sequence>),
    /// An object or a dict that is never changed.
    Record(Rc<Record>),
    /// One whose fields are variables, by its origin.
    Object(Key),
    /// A pool, and a row of it.
    Reference(Key, Operand),
    /// A list or a set in rows.
    Rows(ListId),
    Range {
        start: Number,
        count: Number,
        step: i64,
    },
    Lazy(Rc<Lazy>),
    Function(Rc<Function>),
    /// A string of at most this many bytes, which can only be printed.
    Text(usize),
    /// A value where the mask is true. Elsewhere it is absent.
    Partial(Absent, Mask, Box<Symbol>),
    /// Two values that differ too much to share a symbol. They might if what these make were in pools.
    Unusable(Origins),
}

/// What the fields of an object stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// The attributes of an object of a class.
    Instance,
    /// The values of a dict. Its keys are the tuple in this box.
    Keys(u32),
    /// A list of a dict's keys, and one of its values.
    Keyed,
    /// A tuple or a string whose length varies. Its one field is a list of its items.
    Listed {
        is_text: bool,
    },
    Compound(Compound),
    /// These two have one field: the dict, or the value that the method is of.
    View(View),
    Method(Method),
    /// These two occur only in pools.
    Tuple(usize),
    List {
        is_set: bool,
    },
}

#[derive(Debug)]
pub struct Record {
    pub shape: Shape,
    /// In the order of their names.
    pub fields: Vec<(Name, Symbol)>,
    pub origins: Origins,
}

impl Record {
    pub fn field(&self, name: Name) -> &Symbol {
        self.fields.binary_search_by_key(&name, |(own, _)| *own).map_or(&Symbol::Unbound, |place| &self.fields[place].1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Absent {
    Unbound,
    None,
}

/// A value that fits in a register: a number, or a boxed constant.
#[derive(Clone, Debug, PartialEq)]
pub struct Scalar {
    /// Its bounds are those of the numbers that it may be.
    pub number: Number,
    /// Any of [`BOOL`], [`INT`] and [`FLOAT`]. A lane does not know which of them it holds.
    pub types: u8,
    /// Any of [`PYTHON`] and [`NUMPY`]: whose numbers it may hold, inside its boxes too.
    pub makers: u8,
    pub boxes: Rc<BTreeSet<u32>>,
    /// Where a branch has mixed bools with other numbers, the lanes that hold a bool. Only an output needs it.
    pub bool_lanes: Option<Mask>,
}

#[derive(Debug)]
pub struct Sequence {
    pub items: Vec<Symbol>,
    /// For a list, the places where it may have been made. A tuple has none.
    pub origins: Origins,
}

#[derive(Debug)]
pub struct Function {
    pub number: u32,
    pub defaults: Vec<Symbol>,
    pub captures: Vec<Key>,
    /// For one that was made before the trial.
    pub address: Option<usize>,
}

/// An iterator. The tier takes it only if it is used once, in the loop that made it.
#[derive(Debug)]
pub struct Lazy {
    pub kind: LazyKind,
    pub loops: usize,
    pub is_used: Cell<bool>,
}

#[derive(Debug)]
pub enum LazyKind {
    /// Its function, and its first iterable.
    Generator(Rc<Function>, Symbol),
    /// A call of a function with `yield`, and what its first variables hold.
    Yielding(Rc<Function>, Vec<Symbol>),
    View(View, Symbol),
    /// `iter`, `enumerate`, `zip`, `map` or `filter`, with its arguments. `reversed` has the length too.
    Builtin(Core, Vec<Symbol>),
}

impl LazyKind {
    /// What it takes its items from, among other arguments.
    pub fn sources(&self) -> &[Symbol] {
        match self {
            Self::Generator(_, source) | Self::View(_, source) => std::slice::from_ref(source),
            Self::Yielding(_, sources) | Self::Builtin(_, sources) => sources,
        }
    }
}

impl Scalar {
    pub fn new(number: Number, types: u8) -> Self {
        Self { number, types, makers: if types == 0 { 0 } else { PYTHON }, boxes: Rc::default(), bool_lanes: None }
    }

    /// A constant number, unless it is too large.
    pub fn of(value: &Value) -> Option<Self> {
        let types = match value.plain() {
            Value::Bool(_) => BOOL,
            Value::Int(int) if int.unsigned_abs() <= CHECKED_INT as u64 => INT,
            Value::Float(_) => FLOAT,
            _ => return None,
        };
        Some(Self {
            makers: if value.is_numpy() { NUMPY } else { PYTHON },
            ..Self::new(value.as_float()?.into(), types)
        })
    }

    /// What the items of an empty list are.
    pub fn nothing() -> Self {
        Self::new(Number { operand: ZERO, bounds: Bounds::EMPTY }, 0)
    }

    /// It keeps its operand, and may be whatever either may be.
    pub fn joined(&self, other: &Self) -> Self {
        let boxes = if other.boxes.is_subset(&self.boxes) {
            Rc::clone(&self.boxes)
        } else {
            Rc::new(&*self.boxes | &*other.boxes)
        };
        let bounds = self.number.bounds.union(other.number.bounds);
        Self {
            number: Number { bounds, ..self.number },
            types: self.types | other.types,
            makers: self.makers | other.makers,
            boxes,
            bool_lanes: None,
        }
    }

    /// The same, but a bound that has moved goes as far as it can, so that attempts come to an end.
    pub fn widened(&self, other: &Self) -> Self {
        let (mut joined, own) = (self.joined(other), self.number.bounds);
        let (widest, bounds) =
            (if joined.types & FLOAT == 0 { Bounds::INTS } else { Bounds::ANY }, &mut joined.number.bounds);
        if own != Bounds::EMPTY && joined.types != BOOL {
            bounds.low = if bounds.low < own.low { widest.low } else { bounds.low };
            bounds.high = if bounds.high > own.high { widest.high } else { bounds.high };
        }
        joined
    }

    /// The lanes that hold a bool, if they are known.
    pub fn bools(&self) -> Option<Mask> {
        match self.types {
            BOOL => Some(TRUE),
            types if types & BOOL == 0 => Some(FALSE),
            _ => self.bool_lanes,
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.joined(other) == *self
    }
}

impl Symbol {
    pub const NONE: Self = Self::Known(Value::None);

    pub fn int(int: i64) -> Self {
        Self::Known(Value::Int(int))
    }

    /// A number of these types. One that is the same in every lane becomes known.
    pub fn number(number: Number, types: u8) -> Self {
        match (number.operand.constant(), types) {
            (Some(constant), BOOL) => Self::Known(Value::Bool(constant != 0.0)),
            (Some(constant), INT) => Self::int(constant as i64),
            (Some(constant), FLOAT) if constant != 0.0 => Self::Known(Value::Float(constant)),
            _ => Self::Scalar(Scalar::new(number, types)),
        }
    }

    pub fn tuple(items: Vec<Self>) -> Self {
        match Self::all_known(&items) {
            Some(values) => Self::Known(Value::tuple(values)),
            None => Self::Sequence(Rc::new(Sequence { items, origins: BTreeSet::new() })),
        }
    }

    pub fn list(origin: Key, items: Vec<Self>) -> Self {
        Self::Sequence(Rc::new(Sequence { items, origins: Origins::from([origin]) }))
    }

    /// Tells apart the symbols that have parts.
    pub fn address(&self) -> Option<usize> {
        match self {
            Self::Sequence(sequence) => Some(Rc::as_ptr(sequence).addr()),
            Self::Record(record) => Some(Rc::as_ptr(record).addr()),
            _ => None,
        }
    }

    pub fn value(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    pub fn all_known(symbols: &[Self]) -> Option<Vec<Value>> {
        symbols.iter().map(|symbol| symbol.value().cloned()).collect()
    }

    pub fn builtin(&self) -> Option<(Builtin, u32)> {
        if let Self::Known(Value::Builtin(builtin, site)) = self { Some((*builtin, *site)) } else { None }
    }

    /// An optional argument, unless it was left out or is `None`.
    pub fn given(&self) -> Option<&Self> {
        (!matches!(self, Self::Unbound | Self::Known(Value::None))).then_some(self)
    }

    /// An optional argument, unless it was left out.
    pub fn bound(&self) -> Option<&Self> {
        (!matches!(self, Self::Unbound)).then_some(self)
    }

    /// What it is where it is not absent.
    pub fn if_present(&self) -> &Self {
        if let Self::Partial(_, _, value) = self { value } else { self }
    }

    pub fn may_be_number(&self) -> bool {
        match self {
            Self::Known(value) => value.as_float().is_some(),
            Self::Scalar(scalar) => scalar.types != 0,
            _ => false,
        }
    }

    /// Whether the two are certainly one and the same value.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unbound, Self::Unbound) | (Self::Known(Value::None), Self::Known(Value::None)) => true,
            (Self::Known(Value::Bool(a)), Self::Known(Value::Bool(b))) => a == b,
            (Self::Known(Value::Int(a)), Self::Known(Value::Int(b))) => a == b,
            (Self::Known(Value::Float(a)), Self::Known(Value::Float(b))) => a.to_bits() == b.to_bits(),
            (Self::Known(a), Self::Known(b)) if a.is_numpy() && b.is_numpy() => {
                Self::Known(a.plain()).is(&Self::Known(b.plain()))
            }
            (Self::Known(Value::Library(a)), Self::Known(Value::Library(b))) => a == b,
            (Self::Known(Value::Text(a)), Self::Known(Value::Text(b))) => a.get().string == b.get().string,
            (Self::Known(Value::Tuple(a)), Self::Known(Value::Tuple(b))) if a.address() != b.address() => {
                let (a, b) = (a.get(), b.get());
                let is_same = |(a, b): (&Value, &Value)| {
                    !matches!(a, Value::Tuple(_)) && Self::Known(a.clone()).is(&Self::Known(b.clone()))
                };
                a.len() == b.len() && a.len() <= LONGEST_COMPARED && a.iter().zip(b.iter()).all(is_same)
            }
            (Self::Known(Value::Builtin(..)), _) => self.builtin() == other.builtin(),
            (Self::Known(a), Self::Known(b)) => a.address().is_some() && a.address() == b.address(),
            (Self::Sequence(a), Self::Sequence(b)) => Rc::ptr_eq(a, b),
            (Self::Record(a), Self::Record(b)) => Rc::ptr_eq(a, b),
            (Self::Function(a), Self::Function(b)) => Rc::ptr_eq(a, b),
            (Self::Rows(a), Self::Rows(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Reference(a, first), Self::Reference(b, second)) => (a, first) == (b, second),
            _ => false,
        }
    }
}
