//! Python's values.

use super::classes::Class;
use super::compounds::Compound;
use super::entries::Entries;
use super::heap::Shared;
use super::iteration::Iter;
use super::objects::Object;
use super::set::Set;
use super::text::Text;
use crate::mention::TRANSCRIPT;
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{Builtin, Library, Method};
use std::cell::Ref;

// With a tag of one byte, values are copied in unaligned pieces, which stalls the CPU.
#[derive(Clone, Debug, Default)]
#[repr(u32)]
pub enum Value {
    /// A variable that has no value yet.
    #[default]
    Unbound,
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    NumpyBool(bool),
    NumpyInt(i64),
    NumpyFloat(f64),
    Library(Library),
    /// With its site, if it draws.
    Builtin(Builtin, u32),
    Text(Shared<Text>),
    Range(Shared<Range>),
    Tuple(Items),
    List(Items),
    Set(Shared<Set>),
    Dict(Shared<Table>),
    View(View, Shared<Table>),
    Iterator(Shared<Iter>),
    Function(Shared<Closure>),
    Method(Method, Shared<Value>),
    Object(Object),
    Class(Shared<Class>),
    Compound(Compound, Items),
    /// A variable that an inner function shares. Only slots hold these.
    Cell(Shared<Value>),
}

pub type Items = Shared<Vec<Value>>;
pub type Table = Entries<Value>;

/// A value that cannot change, with its hash.
#[derive(Clone, Debug, Default)]
pub struct Key {
    pub hash: u64,
    pub value: Value,
}

/// What `keys()`, `values()` or `items()` shows of a dict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Keys,
    Values,
    Items,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Range {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

#[derive(Clone, Debug, Default)]
pub struct Closure {
    pub function: u32,
    /// One for each parameter. It is unbound where there is none.
    pub defaults: Vec<Value>,
    pub cells: Vec<Value>,
}

impl Range {
    pub fn len(self) -> u64 {
        let (distance, is_empty) = (self.stop.abs_diff(self.start), (self.stop > self.start) != (self.step > 0));
        match self.step.unsigned_abs() {
            _ if is_empty => 0,
            1 => distance,
            step => distance.div_ceil(step),
        }
    }

    pub fn at(self, index: u64) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index as i64))
    }

    pub fn position(self, number: i64) -> Option<u64> {
        let index = number.abs_diff(self.start) / self.step.unsigned_abs();
        (index < self.len() && self.at(index) == number).then_some(index)
    }
}

impl Value {
    pub fn list(items: Vec<Self>) -> Self {
        Self::List(Shared::new(items))
    }

    pub fn tuple(items: Vec<Self>) -> Self {
        Self::Tuple(Shared::new(items))
    }

    /// These two stand for their type. Nothing else may be done with them.
    pub fn empty_function() -> Self {
        Self::Function(Shared::empty())
    }

    pub fn empty_object(class: Self) -> Self {
        Self::Object(Object::of_class(class))
    }

    #[inline(always)]
    pub(super) fn is_shared(&self) -> bool {
        !matches!(
            self,
            Self::Unbound
                | Self::None
                | Self::Bool(_)
                | Self::Int(_)
                | Self::Float(_)
                | Self::NumpyBool(_)
                | Self::NumpyInt(_)
                | Self::NumpyFloat(_)
                | Self::Library(_)
                | Self::Builtin(..)
        )
    }

    #[inline(always)]
    pub(super) fn can_hold_others(&self) -> bool {
        match self {
            Self::Unbound | Self::None | Self::Bool(_) | Self::Int(_) | Self::Float(_) => false,
            Self::NumpyBool(_) | Self::NumpyInt(_) | Self::NumpyFloat(_) => false,
            Self::Library(_) | Self::Builtin(..) | Self::Text(_) | Self::Range(_) => false,
            Self::Tuple(_) | Self::List(_) | Self::Set(_) | Self::Dict(_) | Self::View(..) => true,
            Self::Iterator(_) | Self::Function(_) | Self::Method(..) | Self::Cell(_) => true,
            Self::Object(_) | Self::Class(_) | Self::Compound(..) => true,
        }
    }

    /// What undoing an edit puts back in its place. What the trial made is left out, so that it can be freed: undoing
    /// the earlier edit that put it there overwrites it anyway.
    pub(super) fn to_restore(&self) -> Self {
        let outlives_trials = match self {
            Self::Text(shared) => shared.outlives_trials(),
            Self::Tuple(shared) | Self::List(shared) | Self::Compound(_, shared) => shared.outlives_trials(),
            Self::Object(shared) => shared.outlives_trials(),
            Self::Class(shared) => shared.outlives_trials(),
            Self::Set(shared) => shared.outlives_trials(),
            Self::Dict(shared) | Self::View(_, shared) => shared.outlives_trials(),
            Self::Iterator(shared) => shared.outlives_trials(),
            Self::Function(shared) => shared.outlives_trials(),
            Self::Method(_, shared) => shared.outlives_trials(),
            _ => true,
        };
        if outlives_trials { self.clone() } else { Self::None }
    }

    /// Its type, as a message names it.
    pub fn described(&self) -> &'static str {
        match self {
            Self::Unbound | Self::None | Self::Cell(_) => "None",
            Self::Bool(_) => "a bool",
            Self::NumpyBool(_) => "a boolean of NumPy's",
            Self::Int(_) | Self::NumpyInt(_) => "an int",
            Self::Float(_) | Self::NumpyFloat(_) => "a float",
            Self::Text(_) => "a string",
            Self::Tuple(_) => "a tuple",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Dict(_) => "a dict",
            Self::View(..) => "a view of a dict",
            Self::Range(_) => "a range",
            Self::Iterator(_) => "an iterator",
            Self::Library(_) => "a module",
            Self::Object(_) => "an object",
            Self::Class(_) => "a class",
            Self::Compound(kind, _) => kind.described(),
            Self::Function(_) | Self::Builtin(..) | Self::Method(..) => "a function",
        }
    }

    /// The usual reason for a value of this type to turn up where it does not fit.
    pub fn misplaced(&self, fault: Fault) -> Fault {
        let otherwise = format!("check what each name on this line holds; {TRANSCRIPT} shows what print() writes");
        fault.help(match self {
            Self::None => "a function without `return`, and a method such as `sort` or `append`, gives None",
            Self::Function(_) | Self::Builtin(..) | Self::Method(..) | Self::Compound(Compound::BoundMethod, _) => {
                "to call a function, put brackets after it"
            }
            Self::Text(_) => "turn a string into a number with int() or float(), or a number into a string with str()",
            Self::Iterator(_) | Self::View(..) | Self::Set(_) => "make a list of it first, with list(...)",
            Self::List(_) | Self::Tuple(_) => "take one item, as in items[0], or combine them, as in sum(items)",
            _ => &otherwise,
        })
    }

    /// It takes any object to be true. The machine's `truth` asks the object.
    #[inline(always)]
    pub fn is_true(&self) -> bool {
        if let Self::Bool(truth) = self { *truth } else { self.is_true_as_other() }
    }

    fn is_true_as_other(&self) -> bool {
        match self {
            Self::Bool(truth) | Self::NumpyBool(truth) => *truth,
            Self::Int(int) | Self::NumpyInt(int) => *int != 0,
            Self::Float(float) | Self::NumpyFloat(float) => *float != 0.0,
            Self::None => false,
            other => other.len() != Some(0),
        }
    }

    #[inline]
    pub fn len(&self) -> Option<u64> {
        Some(match self {
            Self::Text(text) => text.get().characters as u64,
            Self::Tuple(items) | Self::List(items) => items.get().len() as u64,
            Self::Set(set) => set.get().len() as u64,
            Self::Dict(table) | Self::View(_, table) => table.get().len() as u64,
            Self::Range(range) => range.get().len(),
            _ => return None,
        })
    }

    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(int) | Self::NumpyInt(int) => Some(int),
            Self::Bool(truth) | Self::NumpyBool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    #[inline]
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Float(float) | Self::NumpyFloat(float) => Some(float),
            _ => self.as_int().map(|int| int as f64),
        }
    }

    /// As an index or a count, which NumPy's booleans cannot be.
    #[inline(always)]
    pub fn int(&self) -> Fallible<i64> {
        match *self {
            Self::Int(int) | Self::NumpyInt(int) => Ok(int),
            Self::Bool(truth) => Ok(truth.into()),
            _ => Err(self.not_whole()),
        }
    }

    #[cold]
    fn not_whole(&self) -> Fault {
        let fault = fault!("a whole number is needed here, not {}", self.described());
        match self {
            Self::NumpyBool(_) => fault.help("convert it with int()"),
            Self::Float(_) | Self::NumpyFloat(_) => {
                fault.help("convert it with int() or round(), or divide with `//` in place of `/`")
            }
            _ => self.misplaced(fault),
        }
    }

    #[cold]
    fn is_not(&self, needed: &str) -> Fault {
        self.misplaced(fault!("{needed} is needed here, not {}", self.described()))
    }

    #[inline]
    pub fn float(&self) -> Fallible<f64> {
        self.as_float().ok_or_else(|| self.is_not("a number"))
    }

    #[inline]
    pub(super) fn borrowed_string(&self) -> Fallible<Ref<'_, str>> {
        match self {
            Self::Text(text) => Ok(Ref::map(text.get(), |text| &*text.string)),
            _ => Err(self.is_not("a string")),
        }
    }

    pub fn string(&self) -> Fallible<String> {
        self.borrowed_string().map(|string| string.to_string())
    }

    /// An optional argument, unless it was left out or is `None`.
    pub fn given(&self) -> Option<&Self> {
        (!matches!(self, Self::Unbound | Self::None)).then_some(self)
    }

    /// An optional argument, unless it was left out.
    pub fn bound(&self) -> Option<&Self> {
        (!matches!(self, Self::Unbound)).then_some(self)
    }

    /// Tells shared values apart.
    pub fn address(&self) -> Option<usize> {
        Some(match self {
            Self::Text(shared) => shared.address(),
            Self::Tuple(shared) | Self::List(shared) | Self::Compound(_, shared) => shared.address(),
            Self::Object(shared) => shared.address(),
            Self::Class(shared) => shared.address(),
            Self::Set(shared) => shared.address(),
            Self::Dict(shared) => shared.address(),
            Self::Range(shared) => shared.address(),
            Self::Iterator(shared) => shared.address(),
            Self::Function(shared) => shared.address(),
            Self::Method(_, shared) | Self::Cell(shared) => shared.address(),
            _ => return None,
        })
    }
}
