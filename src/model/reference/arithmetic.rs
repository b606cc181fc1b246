//! The operators, as Python has them, but with integers of 64 bits.

use super::heap::Shared;
use super::machine::Machine;
use super::math::noted_pow;
use super::operand::{Operand, copy_into, extend};
use super::text::Text;
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{Exception, Name, float_divmod};
use crate::model::syntax::tree::{Operator, Prefix};

#[cold]
pub fn overflow() -> Fault {
    fault!("this integer does not fit in 64 bits").help("use floats for such large numbers, as in 2.0 ** 100")
}

#[cold]
fn division_by_zero() -> Fault {
    fault!("this divides by zero")
        .help("test the divisor with an `if` first; to leave such a trial out, return None")
        .raising(Exception::ZeroDivisionError)
}

#[cold]
fn needs_arrays() -> Fault {
    fault!("`@` works on arrays, not on numbers").help("a product of numbers is written `*`")
}

impl Value {
    pub fn prefixed(&self, prefix: Prefix) -> Fallible<Self> {
        Ok(match (prefix, self) {
            (Prefix::Not, _) => Self::Bool(!self.is_true()),
            _ if self.is_numpy() => return self.numpy_prefixed(prefix),
            (Prefix::Invert, _) => Self::Int(!self.int()?),
            (Prefix::Minus, Self::Float(float)) => Self::Float(-float),
            (_, Self::Int(_) | Self::Bool(_)) if prefix == Prefix::Minus => {
                Self::Int(self.int()?.checked_neg().ok_or_else(overflow)?)
            }
            (_, Self::Int(_) | Self::Bool(_)) => Self::Int(self.int()?),
            _ => Self::Float(self.float()?),
        })
    }
}

#[inline(always)]
pub fn of_ints(operator: Operator, a: i64, b: i64) -> Fallible<Operand> {
    let result = match operator {
        Operator::Add => a.checked_add(b),
        Operator::Sub => a.checked_sub(b),
        Operator::Mul => a.checked_mul(b),
        Operator::Div | Operator::FloorDiv | Operator::Mod if b == 0 => return Err(division_by_zero()),
        Operator::Div => return Ok(Operand::float(quotient(a, b))),
        Operator::FloorDiv => a.checked_div(b).map(|whole| whole - i64::from(a % b != 0 && (a < 0) != (b < 0))),
        Operator::Mod => {
            Some(a.wrapping_rem(b)).map(|rest| if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
        }
        Operator::Pow if b < 0 => return power(a as f64, b as f64).map(Operand::float),
        // Past 64, only the parity of the exponent can matter.
        Operator::Pow => a.checked_pow(b.min(64 + b % 2) as u32),
        Operator::ShiftLeft | Operator::ShiftRight if b < 0 => {
            return Err(fault!("a shift cannot be negative")
                .help("shift the other way")
                .raising(Exception::ValueError));
        }
        Operator::ShiftLeft => i64::try_from(i128::from(a) << b.min(64)).ok(),
        Operator::ShiftRight => Some(a >> b.min(63)),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
        Operator::MatMul => return Err(needs_arrays()),
    };
    result.map(Operand::Int).ok_or_else(overflow)
}

/// The commonest cases of [`of_ints`] and [`of_floats`], where they cannot fail.
#[inline(always)]
pub fn of_plain_numbers(operator: Operator, a: &Value, b: &Value) -> Option<Operand> {
    match (a, b) {
        (&Value::Int(a), &Value::Int(b)) => match operator {
            Operator::Add => a.checked_add(b),
            Operator::Sub => a.checked_sub(b),
            Operator::Mul => a.checked_mul(b),
            Operator::Mod if b > 0 => Some(a.rem_euclid(b)),
            _ => None,
        }
        .map(Operand::Int),
        (&Value::Float(a), &Value::Float(b)) => match operator {
            Operator::Add => Some(a + b),
            Operator::Sub => Some(a - b),
            Operator::Mul => Some(a * b),
            _ => None,
        }
        .map(Operand::float),
        _ => None,
    }
}

/// Rounded once, even where the integers are too long for floats.
fn quotient(a: i64, b: i64) -> f64 {
    let (top, bottom) = (a.unsigned_abs(), b.unsigned_abs());
    if top.max(bottom) <= 1 << 53 || top == 0 {
        return a as f64 / b as f64;
    }
    let shift = u128::from(top).leading_zeros();
    let (top, bottom) = (u128::from(top) << shift, u128::from(bottom));
    let size = libm::ldexp(((top / bottom) | u128::from(top % bottom != 0)) as f64, -(shift as i32));
    if (a < 0) == (b < 0) { size } else { -size }
}

pub fn power(a: f64, b: f64) -> Fallible<f64> {
    let result = noted_pow(a, b);
    if result.is_finite() || !a.is_finite() && a != 0.0 || !b.is_finite() {
        Ok(result)
    } else if a == 0.0 {
        Err(division_by_zero())
    } else if result.is_nan() {
        Err(fault!("a negative number to a fractional power is not a real number").help("take abs() of it first"))
    } else {
        Err(fault!("this power is too large for a float")
            .help("work with logarithms, or cap the exponent with min()")
            .raising(Exception::OverflowError))
    }
}

#[inline(always)]
pub fn of_floats(operator: Operator, a: f64, b: f64) -> Fallible<Operand> {
    Ok(Operand::float(match operator {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mul => a * b,
        Operator::Div | Operator::FloorDiv | Operator::Mod if b == 0.0 => return Err(division_by_zero()),
        Operator::Div => a / b,
        Operator::FloorDiv => float_divmod(a, b).0,
        Operator::Mod => float_divmod(a, b).1,
        Operator::Pow => power(a, b)?,
        Operator::MatMul => return Err(needs_arrays()),
        _ => {
            let help =
                if operator == Operator::BitXor { "a power is written `**`" } else { "for logic, use `and` and `or`" };
            return Err(fault!("`{}` works on whole numbers, not floats", operator.symbol()).help(help));
        }
    }))
}

impl Machine<'_> {
    pub fn binary(&mut self, operator: Operator, a: &Value, b: &Value) -> Fallible<Value> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => of_ints(operator, *a, *b).map(Operand::into_value),
            _ => self.operate_on_others(operator, a.operand(), b.operand(), false).map(Operand::into_value),
        }
    }

    /// Two numbers are the common case, and need no call and no drop.
    #[inline(always)]
    pub(super) fn operate(
        &mut self,
        operator: Operator,
        a: Operand,
        b: Operand,
        is_in_place: bool,
    ) -> Fallible<Operand> {
        let (x, y) = match (&a, &b) {
            (&Operand::Int(x), &Operand::Int(y)) => {
                std::mem::forget((a, b));
                return of_ints(operator, x, y);
            }
            (Operand::Float(x), Operand::Float(y)) => (x.get(), y.get()),
            (Operand::Float(x), &Operand::Int(y)) => (x.get(), y as f64),
            (&Operand::Int(x), Operand::Float(y)) => (x as f64, y.get()),
            _ => return self.operate_on_others(operator, a, b, is_in_place),
        };
        std::mem::forget((a, b));
        of_floats(operator, x, y)
    }

    #[inline(never)]
    fn operate_on_others(
        &mut self,
        operator: Operator,
        a: Operand,
        b: Operand,
        is_in_place: bool,
    ) -> Fallible<Operand> {
        if let (Operand::Int(count), Operand::True | Operand::False) = (&a, &b) {
            return of_ints(operator, *count, matches!(b, Operand::True).into());
        }
        if let (Operator::Add, Operand::Text(x), Operand::Text(y)) = (operator, &a, &b) {
            return self.add_texts(&x.get(), &y.get()).map(Value::into_operand);
        }
        let (a, mut b) = (a.into_value(), b.into_value());
        // As in `seen |= frozen`, where the stand-in's reflected method would make a new set.
        if is_in_place && matches!(a, Value::List(_) | Value::Set(_)) && b.special(Name::EXTENDS).is_some() {
            b = self.plain_of(&b)?;
        }
        // A list has no `+=` that goes before the other operand's `__radd__`.
        if (a.is_object()
            || b.is_object() && !(is_in_place && operator == Operator::BitOr && matches!(a, Value::Dict(_))))
            && let Some(result) = self.operate_on_objects(operator, [&a, &b], is_in_place)?
        {
            return Ok(result);
        }
        if is_in_place && self.change_in_place(operator, &a, &b)? {
            return Ok(a.operand());
        }
        self.of_others(operator, &a, &b).map(Value::into_operand)
    }

    #[inline]
    fn add_texts(&mut self, a: &Text, b: &Text) -> Fallible<Value> {
        self.allocate((a.string.len() + b.string.len()) as u64 / 4)?;
        Ok(Value::joined(&[&a.string, &b.string], a.characters + b.characters))
    }

    fn of_others(&mut self, operator: Operator, a: &Value, b: &Value) -> Fallible<Value> {
        use Operator::{Add, BitAnd, BitOr, BitXor, Mod, Mul, Sub};
        use Value::{Bool, Dict, Int, List, Set, Text, Tuple, View};
        if let (Some(x), Some(y)) = (a.as_float(), b.as_float()) {
            return match (a, b, operator) {
                // NumPy warns where Python raises.
                _ if a.is_numpy() || b.is_numpy() => self.of_numpy_numbers(operator, a, b).map_err(Fault::uncatchable),
                (Bool(x), Bool(y), BitAnd | BitOr | BitXor) => {
                    Ok(Bool(of_ints(operator, (*x).into(), (*y).into())?.into_value().is_true()))
                }
                (Int(_) | Bool(_), Int(_) | Bool(_), _) => {
                    of_ints(operator, a.int()?, b.int()?).map(Operand::into_value)
                }
                _ => of_floats(operator, x, y).map(Operand::into_value),
            };
        }
        match (operator, a, b) {
            (Add, List(x), List(y)) | (Add, Tuple(x), Tuple(y)) => {
                self.allocate((x.get().len() + y.get().len()) as u64)?;
                let (x, y) = (x.get(), y.get());
                Ok(a.of_same_type(Shared::filled(|items: &mut Vec<Value>| {
                    items.reserve_exact(x.len() + y.len());
                    copy_into(items, &x);
                    copy_into(items, &y);
                })))
            }
            (Add, Text(x), Text(y)) => self.add_texts(&x.get(), &y.get()),
            (Mul, _, List(_) | Tuple(_) | Text(_)) if a.as_float().is_some() => self.of_others(Mul, b, a),
            (Mul, List(items) | Tuple(items), _) if b.as_float().is_some() => {
                let len = (items.get().len() as u64).saturating_mul(b.int()?.max(0) as u64);
                self.allocate(len)?;
                Ok(a.of_same_type(Shared::filled(|repeated: &mut Vec<Value>| {
                    repeated.reserve_exact(len as usize);
                    match &items.get()[..] {
                        [item] => extend(repeated, std::iter::repeat_n(item, len as usize)),
                        items => {
                            while repeated.len() < len as usize {
                                copy_into(repeated, items)
                            }
                        }
                    }
                })))
            }
            (Mul, Text(text), _) if b.as_float().is_some() => {
                let (string, times) = (&text.get().string, b.int()?.max(0) as u64);
                self.allocate((string.len() as u64).saturating_mul(times) / 4)?;
                Ok(Value::text(string.repeat(times as usize)))
            }
            (Mod, Text(template), _) => Value::written(|out| self.percent_format(&template.get().string, b, out)),
            (Sub | BitAnd | BitOr | BitXor, Set(_) | View(..), Set(_) | View(..))
                if a.is_set_like() && b.is_set_like() =>
            {
                self.of_sets(operator, a, b)
            }
            (BitOr, Dict(_), Dict(_)) => {
                let union = Dict(Shared::new(self.entries(a)?));
                self.change_in_place(BitOr, &union, b).map(|_| union)
            }
            _ => {
                let fault =
                    fault!("`{}` cannot combine {} and {}", operator.symbol(), a.named_by_class(), b.named_by_class());
                let fault = if a.as_float().is_some() { b } else { a }.misplaced(fault);
                // A list can be repeated by an object with an `__index__`, and `|` joins types.
                let may_work =
                    [a, b].iter().any(|side| matches!(side, Value::Class(_)) || side.special(Name::INDEX).is_some());
                Err(if may_work { fault } else { a.type_error_with(b, fault) })
            }
        }
    }

    /// `+=` and its like change a list, set or dict in place. Says whether this is such a case.
    fn change_in_place(&mut self, operator: Operator, a: &Value, b: &Value) -> Fallible<bool> {
        match (operator, a, b) {
            (Operator::Add, Value::List(list), _) => self.extend(list, b)?,
            (Operator::Mul, Value::List(list), _) => {
                let repeated = self.binary(operator, a, b).and_then(|repeated| self.collect(&repeated))?;
                list.change(|items| *items = repeated);
            }
            (Operator::BitOr, Value::Dict(dict), _) => {
                self.update_dict(dict, b)?;
            }
            (Operator::Sub | Operator::BitAnd | Operator::BitOr | Operator::BitXor, Value::Set(set), Value::Set(_)) => {
                self.change_set(operator, set, b)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
