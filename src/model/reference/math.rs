//! The functions of `math`.

use super::arithmetic::{of_floats, overflow};
use super::calls::Given;
use super::changes::Change;
use super::format::float_repr;
use super::machine::Machine;
use super::value::Value;
use crate::model::diagnostic::{Catchable, Fallible, Fault, fault};
use crate::model::library::{Behaviour, Builtin, Exception, Library, Math, Work, whole_numbers};
use crate::model::syntax::tree::{Comparison, Expression, ExpressionKind, Operator};
use crate::random::functions::{is_near_whole, ln, log_to_base, pow, rough_ln, rough_pow};

/// As in Python, a function may give a NaN only for a NaN, and an infinity only for what is not finite.
#[inline]
pub fn checked(name: &str, result: f64, arguments: &[f64]) -> Fallible<Value> {
    let is_allowed = result.is_finite()
        || arguments.iter().any(|argument| if result.is_nan() { argument.is_nan() } else { !argument.is_finite() });
    if is_allowed { Ok(Value::Float(result)) } else { Err(no_result(name, arguments)) }
}

/// The same, but inside arrays every result is allowed.
#[inline]
pub fn result_of(builtin: Builtin, result: f64, arguments: &[f64]) -> Fallible<Value> {
    if builtin.library() == Library::Arrays {
        Ok(Value::Float(result))
    } else {
        checked(builtin.name(), result, arguments).map_err(|fault| raised_by(builtin, fault))
    }
}

/// Gives a function's lack of a result the class that it has in Python. NumPy raises nothing there, so no handler may run.
#[cold]
fn raised_by(builtin: Builtin, fault: Fault) -> Fault {
    match builtin.name() {
        _ if builtin.library() != Library::Math || !matches!(fault.catchable(), Catchable::Never) => fault,
        "exp" | "expm1" | "sinh" | "cosh" => fault.raising(Exception::OverflowError),
        "sqrt" | "log" | "log2" | "log10" | "log1p" | "asin" | "acos" | "acosh" | "atanh" => {
            fault.raising(Exception::ValueError)
        }
        _ => fault,
    }
}

#[cold]
fn no_result(name: &str, arguments: &[f64]) -> Fault {
    let arguments: Vec<String> = arguments.iter().take(4).map(|&argument| float_repr(argument)).collect();
    fault!("{name}({}) has no value, or one too large for a float", arguments.join(", "))
        .help("keep the argument in range with an `if`, min() or max()")
}

/// Marks the change of meaning if a result near a whole number is not what the rough function gives.
#[inline]
fn note_difference(result: &Value, rough: impl FnOnce() -> f64) {
    if result.as_float().is_some_and(|result| is_near_whole(result) && result != rough()) {
        Change::Logarithm.mark();
    }
}

pub fn noted_pow(x: f64, y: f64) -> f64 {
    let result = pow(x, y);
    note_difference(&Value::Float(result), || rough_pow(x, y));
    result
}

/// For an `x` that has a logarithm.
fn log_with_base(x: f64, base: f64) -> Fallible<Value> {
    let bottom = checked("log", ln(base), &[base])?.float()?;
    let mut result = of_floats(Operator::Div, ln(x), bottom)?.into_value();
    if is_near_whole(result.float()?) {
        result = Value::Float(log_to_base(x, base));
    }
    note_difference(&result, || rough_ln(x) / rough_ln(base));
    Ok(result)
}

/// The functions and the arguments of `log(x) / log(base)`, which needs the same care as `log(x, base)`.
#[inline]
pub fn quotient_of_logarithms(operands: &[Expression; 2]) -> Option<[(Builtin, &Expression); 2]> {
    fn logarithm(operand: &Expression) -> Option<(Builtin, &Expression)> {
        let ExpressionKind::Call(call) = &operand.kind else { return None };
        match (&call.callee.kind, &call.positional[..]) {
            (ExpressionKind::Builtin(builtin, _), [x]) if call.named.is_empty() && !x.is_starred() => {
                matches!(builtin.behaviour(), Behaviour::Math(Math::Log)).then_some((*builtin, x))
            }
            _ => None,
        }
    }
    Some([logarithm(&operands[0])?, logarithm(&operands[1])?])
}

/// A number as an int.
#[inline]
pub fn whole(value: &Value, rounding: fn(f64) -> f64) -> Fallible<Value> {
    match value.as_int() {
        Some(int) => Ok(Value::Int(int)),
        None => match rounding(value.float()?) {
            float if (i64::MIN as f64..i64::MAX as f64).contains(&float) => Ok(Value::Int(float as i64)),
            float if float.is_nan() => Err(fault!("a NaN is not a whole number").help("find where the NaN comes from")),
            _ => Err(overflow()),
        },
    }
}

fn of_ints(function: Math, n: i64, k: i64) -> Fallible<i64> {
    whole_numbers::apply(function, n, k).ok_or_else(|| match function {
        Math::Gcd | Math::Lcm => overflow(),
        _ if n >= 0 && k >= 0 => overflow(),
        _ => fault!("this number cannot be negative").help("test for that with an `if`"),
    })
}

/// The root of the sum of the squares. They are scaled only if they could overflow or vanish.
pub fn length(parts: &[f64]) -> f64 {
    let plain = parts.iter().fold(0.0, |sum, part| sum + part * part).sqrt();
    if (1e-140..1e140).contains(&plain) {
        plain
    } else {
        parts.iter().fold(0.0, |length, &part| libm::hypot(length, part))
    }
}

/// The sum, rounded once (Shewchuk 1997).
fn exact_sum(numbers: &[f64]) -> f64 {
    let mut parts: Vec<f64> = Vec::new();
    for &number in numbers {
        let mut sum = number;
        parts.retain_mut(|part| {
            let (small, large) = if sum.abs() < part.abs() { (sum, *part) } else { (*part, sum) };
            sum = large + small;
            *part = small - (sum - large);
            *part != 0.0
        });
        if !sum.is_finite() {
            return numbers.iter().sum::<f64>();
        }
        parts.push(sum);
    }
    let mut sum = parts.pop().unwrap_or(0.0);
    while let Some(part) = parts.pop() {
        let lost = part - (sum + part - sum);
        sum += part;
        if lost != 0.0 {
            // At a tie, the parts that are left decide.
            let pushes_over = parts.last().is_some_and(|next| (*next < 0.0) == (lost < 0.0));
            return if pushes_over && sum + 2.0 * lost - sum == 2.0 * lost { sum + 2.0 * lost } else { sum };
        }
    }
    sum + 0.0
}

impl Machine<'_> {
    /// `argument` works out what the first and the second logarithm are of.
    pub(super) fn divide_logarithms(
        &mut self,
        functions: [Builtin; 2],
        argument: impl Fn(&mut Self, usize) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let mut logarithm = |place: usize| -> Fallible<(Option<f64>, Value)> {
            let (function, value) = (functions[place], argument(self, place)?);
            let Some(x) = value.as_float() else {
                return Ok((None, self.builtin(function, 0, Given { values: &[value], named: &[] })?.into_value()));
            };
            let result = self.charge(Work::Call).and_then(|()| result_of(function, ln(x), &[x]))?;
            Ok((Some(x), if function.gives_numpy_numbers() { result.into_numpy() } else { result }))
        };
        match (logarithm(0)?, logarithm(1)?) {
            ((Some(x), top), (Some(base), bottom)) => {
                log_with_base(x, base).map(|result| top.passed_on(bottom.passed_on(result)))
            }
            ((_, top), (_, bottom)) => self.binary(Operator::Div, &top, &bottom),
        }
    }

    pub(super) fn math(&mut self, function: Math, builtin: Builtin, given: Given<'_>) -> Fallible<Value> {
        let name = builtin.name();
        let (first, second) = (given.at(0), given.at(1));
        let floats = |values: &[Value]| values.iter().map(Value::float).collect::<Fallible<Vec<_>>>();
        match function {
            Math::Ceil => whole(first, f64::ceil),
            Math::Floor => whole(first, f64::floor),
            Math::Trunc => whole(first, f64::trunc),
            Math::IsFinite => Ok(Value::Bool(first.float()?.is_finite())),
            Math::IsInf => Ok(Value::Bool(first.float()?.is_infinite())),
            Math::IsNan => Ok(Value::Bool(first.float()?.is_nan())),
            Math::Log => {
                let x = first.float()?;
                let logarithm = result_of(builtin, ln(x), &[x])?;
                match second.bound() {
                    Some(base) => log_with_base(x, base.float()?),
                    None => Ok(logarithm).inspect(|result| note_difference(result, || rough_ln(x))),
                }
            }
            Math::Pow => {
                let (x, y) = (first.float()?, second.float()?);
                checked(name, noted_pow(x, y), &[x, y])
            }
            Math::Maximum | Math::Minimum => {
                let (x, y) = (first.float()?, second.float()?);
                let beats = if function == Math::Maximum { Comparison::Greater } else { Comparison::Less };
                let best =
                    if !x.is_nan() && (y.is_nan() || self.compare(beats, second, first)?) { second } else { first };
                match (first.plain(), second.plain()) {
                    (Value::Bool(_), Value::Bool(_)) => Ok(best.clone()),
                    (Value::Float(_), _) | (_, Value::Float(_)) => best.float().map(Value::Float),
                    _ => best.plain().int().map(Value::Int),
                }
            }
            Math::Hypot => floats(given.values).and_then(|parts| checked(name, length(&parts), &parts)),
            Math::Dist => {
                let (p, q) = (floats(&self.collect(first)?)?, floats(&self.collect(second)?)?);
                if p.len() != q.len() {
                    return Err(fault!("the two points differ in their number of coordinates").help("check both"));
                }
                Ok(Value::Float(length(&p.iter().zip(q).map(|(p, q)| p - q).collect::<Vec<_>>())))
            }
            Math::Fsum => floats(&self.collect_in_any_order(first)?)
                .and_then(|numbers| checked(name, exact_sum(&numbers), &numbers)),
            Math::Prod => self.fold(Operator::Mul, second.bound().unwrap_or(&Value::Int(1)), first),
            Math::Factorial | Math::Perm | Math::Comb | Math::Isqrt => {
                let k = if function == Math::Comb { second } else { second.given().unwrap_or(first) };
                of_ints(function, first.int()?, k.int()?).map(Value::Int)
            }
            Math::Gcd | Math::Lcm => {
                let start = (function == Math::Lcm).into();
                given
                    .values
                    .iter()
                    .try_fold(start, |earlier, next| of_ints(function, earlier, next.int()?))
                    .map(Value::Int)
            }
            Math::Frexp => {
                let (fraction, exponent) = libm::frexp(first.float()?);
                Ok(Value::tuple(vec![Value::Float(fraction), Value::Int(exponent.into())]))
            }
            Math::Ldexp => {
                let x = first.float()?;
                checked(name, libm::ldexp(x, second.int()?.clamp(-5_000, 5_000) as i32), &[x])
            }
            Math::Modf => {
                let (fraction, whole) = libm::modf(first.float()?);
                Ok(Value::tuple(vec![Value::Float(fraction), Value::Float(whole)]))
            }
            Math::IsClose => {
                let (a, b) = (first.float()?, second.float()?);
                let relative = given.at(2).bound().map_or(Ok(1e-9), Value::float)?;
                let absolute = given.at(3).bound().map_or(Ok(0.0), Value::float)?;
                if relative < 0.0 || absolute < 0.0 {
                    return Err(fault!("a tolerance cannot be negative").help("drop the minus sign"));
                }
                let allowed = absolute.max(relative * a.abs().max(b.abs()));
                Ok(Value::Bool(a == b || a.is_finite() && b.is_finite() && (a - b).abs() <= allowed))
            }
        }
    }
}
