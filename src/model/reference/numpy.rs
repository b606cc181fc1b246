//! NumPy's single numbers. They act as Python's do, but comparing them gives NumPy's booleans, which do not.

use super::changes::Change;
use super::keys::equal_as_keys;
use super::machine::Machine;
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::syntax::tree::{Comparison, Operator, Prefix};

fn not_for_booleans(what: &str) -> Fault {
    fault!("{what} does not work on NumPy's booleans, which a comparison of NumPy's numbers gives")
        .help("make a number of each first, with int(...)")
}

impl Value {
    #[inline]
    pub fn is_numpy(&self) -> bool {
        matches!(self, Self::NumpyBool(_) | Self::NumpyInt(_) | Self::NumpyFloat(_))
    }

    /// Anything but a number is left as it is.
    pub fn into_numpy(self) -> Self {
        match self {
            Self::Bool(truth) => Self::NumpyBool(truth),
            Self::Int(int) => Self::NumpyInt(int),
            Self::Float(float) => Self::NumpyFloat(float),
            other => other,
        }
    }

    /// Python's number in place of NumPy's.
    pub fn plain(&self) -> Self {
        match *self {
            Self::NumpyBool(truth) => Self::Bool(truth),
            Self::NumpyInt(int) => Self::Int(int),
            Self::NumpyFloat(float) => Self::Float(float),
            _ => self.clone(),
        }
    }

    /// A result, which is NumPy's if this operand is.
    #[inline]
    pub(super) fn passed_on(&self, result: Self) -> Self {
        if self.is_numpy() { result.into_numpy() } else { result }
    }

    pub(super) fn numpy_prefixed(&self, prefix: Prefix) -> Fallible<Self> {
        match (self, prefix) {
            (Self::NumpyBool(truth), Prefix::Invert) => {
                Change::NumpyBoolean.mark();
                Ok(Self::NumpyBool(!truth))
            }
            (Self::NumpyBool(_), _) => Err(not_for_booleans("a sign")),
            _ => self.plain().prefixed(prefix).map(Self::into_numpy),
        }
    }
}

/// Whether the items that decide the order of two sequences include one of NumPy's. It is `None` if none decide.
fn is_ordered_by_numpy(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        _ if a.address().is_some() && a.address() == b.address() => None,
        (Value::Tuple(x), Value::Tuple(y)) | (Value::List(x), Value::List(y)) => {
            let decided = || x.get().iter().zip(y.get().iter()).find_map(|(a, b)| is_ordered_by_numpy(a, b));
            stacker::maybe_grow(64 << 10, 1 << 20, decided).or((a.len() != b.len()).then_some(false))
        }
        _ => (!equal_as_keys(a, b)).then_some(a.is_numpy() || b.is_numpy()),
    }
}

/// Whether a comparison gives one of NumPy's booleans.
pub fn is_numpy_comparison(comparison: Comparison, a: &Value, b: &Value) -> Fallible<bool> {
    match comparison {
        Comparison::Is | Comparison::IsNot | Comparison::In | Comparison::NotIn => Ok(false),
        _ if a.is_numpy() || b.is_numpy() => match if a.is_numpy() { b } else { a } {
            other @ (Value::List(_) | Value::Tuple(_) | Value::Range(_)) => {
                let fault = fault!("comparing a number of NumPy's with {} makes an array", other.described());
                Err(fault.help("compare it with one item, or use `in`"))
            }
            other => Ok(other.as_float().is_some() || matches!(other, Value::Text(_))),
        },
        Comparison::Equal | Comparison::NotEqual => Ok(false),
        _ => Ok(is_ordered_by_numpy(a, b) == Some(true)),
    }
}

impl Machine<'_> {
    /// An operator on two numbers, of which one at least is NumPy's.
    pub(super) fn of_numpy_numbers(&mut self, operator: Operator, a: &Value, b: &Value) -> Fallible<Value> {
        let (a, b) = (a.plain(), b.plain());
        match (&a, &b, operator) {
            (Value::Bool(x), Value::Bool(y), Operator::Add) => {
                Change::NumpyBoolean.mark();
                Ok(Value::NumpyBool(x | y))
            }
            (Value::Bool(x), Value::Bool(y), Operator::Mul) => Ok(Value::NumpyBool(x & y)),
            // NumPy refuses `-`, and for the others gives integers of 8 bits.
            (Value::Bool(_), Value::Bool(_), _) if !operator.takes_numpy_booleans() => {
                Err(not_for_booleans(&format!("`{}`", operator.symbol())))
            }
            (Value::Bool(_) | Value::Int(_), Value::Int(..0), Operator::Pow) => {
                Err(fault!("NumPy's integers take no negative power").help("make the base a float, with float(...)"))
            }
            _ => self.binary(operator, &a, &b).map(Value::into_numpy),
        }
    }
}

impl Operator {
    /// Whether it means the same for two of NumPy's booleans as for Python's.
    pub fn takes_numpy_booleans(self) -> bool {
        matches!(self, Self::Div | Self::BitAnd | Self::BitOr | Self::BitXor)
    }
}
