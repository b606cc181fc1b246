//! The form in which the result of an expression travels.
//!
//! Rust moves a [`Value`] through memory: it is written in pieces and then read whole, which stalls the CPU for longer
//! than most operations take. An enum whose every variant holds one integer or pointer, or nothing, moves in two
//! registers. So the hottest code passes an [`Operand`], and takes a `Value` only by reference.

use super::classes::Class;
use super::heap::Shared;
use super::iteration::Iter;
use super::objects::Object;
use super::set::Set;
use super::text::Text;
use super::value::{Closure, Items, Range, Table, Value};
use std::mem::{forget, replace};

/// A float in an integer register.
#[derive(Clone, Copy, Debug)]
pub struct Bits(u64);

impl Bits {
    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

macro_rules! operands {
    ($($shared:ident($handle:ty)),*) => {
        #[derive(Clone, Debug, Default)]
        pub enum Operand {
            #[default]
            Unbound,
            None,
            False,
            True,
            Int(i64),
            Float(Bits),
            NumpyBool(u64),
            NumpyInt(i64),
            NumpyFloat(Bits),
            $($shared($handle),)*
            /// Any other value, of which some have two fields.
            Other(Shared<Value>),
        }

        impl Operand {
            #[inline(always)]
            pub fn into_value(self) -> Value {
                match self {
                    Self::Unbound => Value::Unbound,
                    Self::None => Value::None,
                    Self::False => Value::Bool(false),
                    Self::True => Value::Bool(true),
                    Self::Int(int) => Value::Int(int),
                    Self::Float(float) => Value::Float(float.get()),
                    Self::NumpyBool(truth) => Value::NumpyBool(truth != 0),
                    Self::NumpyInt(int) => Value::NumpyInt(int),
                    Self::NumpyFloat(float) => Value::NumpyFloat(float.get()),
                    $(Self::$shared(shared) => Value::$shared(shared),)*
                    Self::Other(other) => unboxed(other),
                }
            }

            /// Hands it over as a value. Each type gets a copy of `take`, which so writes the value straight to its place.
            #[inline(always)]
            fn hand_to(self, take: impl FnOnce(Value)) {
                match self {
                    Self::Unbound => take(Value::Unbound),
                    Self::None => take(Value::None),
                    Self::False => take(Value::Bool(false)),
                    Self::True => take(Value::Bool(true)),
                    Self::Int(int) => take(Value::Int(int)),
                    Self::Float(float) => take(Value::Float(float.get())),
                    Self::NumpyBool(truth) => take(Value::NumpyBool(truth != 0)),
                    Self::NumpyInt(int) => take(Value::NumpyInt(int)),
                    Self::NumpyFloat(float) => take(Value::NumpyFloat(float.get())),
                    $(Self::$shared(shared) => take(Value::$shared(shared)),)*
                    Self::Other(other) => hand_unboxed(other, take),
                }
            }

            /// Drops it. A plain `drop` is a call even for a number.
            #[inline(always)]
            pub fn discard(self) {
                if matches!(self, $(Self::$shared(_))|* | Self::Other(_)) { drop(self) } else { forget(self) }
            }
        }

        impl Value {
            #[inline(always)]
            pub(super) fn into_operand(self) -> Operand {
                match self {
                    Self::Unbound => Operand::Unbound,
                    Self::None => Operand::None,
                    Self::Bool(truth) => Operand::bool(truth),
                    Self::Int(int) => Operand::Int(int),
                    Self::Float(float) => Operand::float(float),
                    Self::NumpyBool(truth) => Operand::NumpyBool(truth.into()),
                    Self::NumpyInt(int) => Operand::NumpyInt(int),
                    Self::NumpyFloat(float) => Operand::NumpyFloat(Bits(float.to_bits())),
                    $(Self::$shared(shared) => Operand::$shared(shared),)*
                    // Passing on the whole would force every value into memory.
                    Self::Library(library) => boxed(Self::Library(library)),
                    Self::Builtin(builtin, site) => boxed(Self::Builtin(builtin, site)),
                    Self::View(view, table) => boxed(Self::View(view, table)),
                    Self::Method(method, object) => boxed(Self::Method(method, object)),
                    Self::Cell(cell) => boxed(Self::Cell(cell)),
                    Self::Compound(kind, parts) => boxed(Self::Compound(kind, parts)),
                }
            }

            #[inline(never)]
            fn any_operand(&self) -> Operand {
                match self {
                    Self::None => Operand::None,
                    Self::Bool(truth) => Operand::bool(*truth),
                    $(Self::$shared(shared) => Operand::$shared(shared.clone()),)*
                    _ => self.rare_operand(),
                }
            }

        }
    };
}

operands! {
    Text(Shared<Text>), Range(Shared<Range>), Tuple(Items), List(Items), Set(Shared<Set>), Dict(Shared<Table>),
    Iterator(Shared<Iter>), Function(Shared<Closure>), Object(Object), Class(Shared<Class>)
}

#[inline(never)]
fn boxed(value: Value) -> Operand {
    Operand::Other(Shared::new(value))
}

#[inline(never)]
fn hand_unboxed(other: Shared<Value>, take: impl FnOnce(Value)) {
    let value = other.get().clone();
    take(value);
}

#[inline(always)]
fn unboxed(other: Shared<Value>) -> Value {
    #[inline(never)]
    fn cloned(other: Shared<Value>) -> Value {
        other.get().clone()
    }
    // Taking it apart keeps the result of `into_value` out of memory.
    match cloned(other) {
        Value::Library(library) => Value::Library(library),
        Value::Builtin(builtin, site) => Value::Builtin(builtin, site),
        Value::View(view, table) => Value::View(view, table),
        Value::Method(method, object) => Value::Method(method, object),
        Value::Cell(cell) => Value::Cell(cell),
        Value::Compound(kind, parts) => Value::Compound(kind, parts),
        _ => unreachable!("every other value has an operand of its own"),
    }
}

impl Value {
    /// A clone.
    #[inline(always)]
    pub(super) fn operand(&self) -> Operand {
        match self {
            Self::Int(int) => Operand::Int(*int),
            Self::Float(float) => Operand::float(*float),
            _ => self.any_operand(),
        }
    }

    #[inline(never)]
    fn rare_operand(&self) -> Operand {
        self.clone().into_operand()
    }

    /// Overwrites it.
    #[inline(always)]
    pub(super) fn put(&mut self, operand: Operand) {
        match operand {
            _ if self.is_shared() => self.put_over_shared(operand),
            Operand::Int(int) => forget((operand, replace(self, Self::Int(int)))),
            Operand::Float(float) => forget((operand, replace(self, Self::Float(float.get())))),
            _ => self.put_over_plain(operand),
        }
    }

    #[inline(never)]
    fn put_over_shared(&mut self, operand: Operand) {
        *self = Self::Unbound;
        self.put_over_plain(operand);
    }

    #[inline(never)]
    fn put_over_plain(&mut self, operand: Operand) {
        operand.hand_to(move |value| forget(replace(self, value)));
    }

    /// Drops what it holds, in place, and leaves something that needs no dropping.
    #[inline(always)]
    pub(super) fn release(&mut self) {
        if self.is_shared() {
            *self = Self::Unbound;
        }
    }
}

impl Operand {
    #[inline(always)]
    pub fn bool(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }

    #[inline(always)]
    pub fn float(float: f64) -> Self {
        Self::Float(Bits(float.to_bits()))
    }

    #[inline(always)]
    pub fn pair(first: Self, second: Self) -> Self {
        Self::Tuple(Shared::filled(|items| {
            push(items, first);
            push(items, second);
        }))
    }

    /// Anything but a number is left as it is.
    #[inline]
    pub fn into_numpy(self) -> Self {
        match self {
            Self::True => Self::NumpyBool(1),
            Self::False => Self::NumpyBool(0),
            Self::Int(int) => Self::NumpyInt(int),
            Self::Float(float) => Self::NumpyFloat(float),
            other => other,
        }
    }

    /// Gives back all but the commonest values, whose truth is for the machine to find.
    #[inline(always)]
    pub fn into_plain_truth(self) -> Result<bool, Self> {
        let truth = match self {
            Self::True => true,
            Self::False | Self::None => false,
            Self::Int(int) => int != 0,
            _ => return Err(self),
        };
        forget(self);
        Ok(truth)
    }

    /// Gives back anything but an int. Matching on the operand itself would leave a call to drop the int.
    #[inline(always)]
    pub fn into_int(self) -> Result<i64, Self> {
        let Self::Int(int) = self else { return Err(self) };
        forget(self);
        Ok(int)
    }

    #[inline(always)]
    pub fn can_hold_others(&self) -> bool {
        matches!(
            self,
            Self::Tuple(_)
                | Self::List(_)
                | Self::Set(_)
                | Self::Dict(_)
                | Self::Iterator(_)
                | Self::Function(_)
                | Self::Object(_)
                | Self::Class(_)
                | Self::Other(_)
        )
    }
}

/// `Vec::push` would take the value through memory, unless it is plain that there is room.
#[inline(always)]
pub fn push(items: &mut Vec<Value>, operand: Operand) {
    match operand {
        Operand::Int(int) if items.len() != items.capacity() => {
            forget(operand);
            items.push(Value::Int(int));
        }
        _ => push_any(items, operand),
    }
}

#[inline(never)]
fn push_any(items: &mut Vec<Value>, operand: Operand) {
    if items.len() == items.capacity() {
        return grow_and_push(items, operand);
    }
    operand.hand_to(move |value| items.push(value));
}

#[inline(never)]
fn grow_and_push(items: &mut Vec<Value>, operand: Operand) {
    items.reserve(1);
    push_any(items, operand);
}

/// Adds clones.
#[inline(never)]
pub fn extend<'v>(items: &mut Vec<Value>, more: impl Iterator<Item = &'v Value> + Clone) {
    let len = items.len();
    let mut are_alike = true;
    // Most lists have items of one type, for which a loop with no other case is several times as fast.
    macro_rules! as_the_first {
        ($($variant:ident($inner:ident) => $clone:expr, else $other:expr;)*) => {
            match more.clone().next() {
                $(Some(Value::$variant(_)) => items.extend(more.clone().map(|item| match item {
                    Value::$variant($inner) => Value::$variant($clone),
                    _ => {
                        are_alike = false;
                        $other
                    }
                })),)*
                _ => are_alike = false,
            }
        };
    }
    as_the_first! {
        Int(int) => *int, else Value::Int(0);
        Float(float) => *float, else Value::Float(0.0);
        Text(text) => text.clone(), else Value::Unbound;
        Tuple(tuple) => tuple.clone(), else Value::Unbound;
    }
    if !are_alike {
        truncate(items, len);
        items.reserve(more.size_hint().0);
        more.for_each(|item| push(items, item.operand()));
    }
}

#[inline]
pub fn copy_into(items: &mut Vec<Value>, more: &[Value]) {
    extend(items, more.iter());
}

/// `Vec::truncate` would make a call for each number.
#[inline(always)]
pub fn truncate(items: &mut Vec<Value>, len: usize) {
    items[len..].iter_mut().for_each(Value::release);
    while items.len() > len {
        forget(items.pop());
    }
}
