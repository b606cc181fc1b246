//! The functions of `math`. Wherever a result is not finite, the reference decides what it means.

use super::calls::Arguments;
use super::symbol::{BOOL, FLOAT, INT, NUMPY, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Behaviour, Binary, Builtin, Math, PerLane, Relation, Unary, Work, whole_numbers};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Expression, Operator};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::Number;
use crate::random::functions::{NEARNESS, log_to_base};

impl Compiler<'_, '_> {
    /// Gives `None` for what only a table could do.
    pub(super) fn math(&mut self, behaviour: Behaviour, given: &[Symbol]) -> Step<Option<Symbol>> {
        let at = |index: usize| given.get(index).unwrap_or(&Symbol::Unbound);
        let (first, second) = (at(0), at(1));
        let function = match behaviour {
            Behaviour::Math(function) => function,
            Behaviour::Real(operation) => return self.real(operation, first).map(Some),
            Behaviour::RealPerLane(operation) => {
                let (x, y) = (self.float(first)?, second.bound().map_or(Ok(1.0.into()), |y| self.float(y))?);
                // These can tell the two zeros apart, which a tape cannot.
                match operation.name {
                    "copysign" => self.within(y, Bounds::FINITE).and_then(|y| self.require_not_zero(y))?,
                    "atan2" => self.require_not_zero(x)?,
                    _ => {}
                }
                let result = self.lane_by_lane(operation, [x, y, y]);
                return self.finite(result).map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(match function {
            Math::Ceil => self.whole(first, Unary::Ceil)?,
            Math::Floor => self.whole(first, Unary::Floor)?,
            Math::Trunc => self.whole(first, Unary::Trunc)?,
            Math::IsFinite | Math::IsInf | Math::IsNan => {
                let size = self.float(first).map(|x| self.builder.unary(Unary::Abs, x))?;
                let comparison = [Relation::Less, Relation::Equal, Relation::LessOrEqual]
                    [usize::from(function == Math::IsInf) + 2 * usize::from(function == Math::IsNan)];
                let holds = self.builder.compare(comparison, size, f64::INFINITY);
                let holds = if function == Math::IsNan { self.builder.not(holds) } else { holds };
                self.boolean(holds)
            }
            Math::Log if second.bound().is_none() => self.real(Unary::Ln, first)?,
            Math::Log => self.log_with_base(first, second)?,
            Math::Pow => {
                let (x, y) = (self.float(first)?, self.float(second)?);
                self.power(x, y, FLOAT)?
            }
            Math::Maximum | Math::Minimum => {
                let (x, y) = (self.number(first)?, self.number(second)?);
                self.require_no_nan(&y)?;
                let best = self.builder.binary(
                    if function == Math::Maximum { Binary::Max } else { Binary::Min },
                    x.number,
                    y.number,
                );
                let has_ints = x.types & !FLOAT != 0 && y.types & !FLOAT != 0 && (x.types | y.types) & INT != 0;
                Symbol::number(
                    best,
                    (x.types | y.types) & FLOAT | x.types & y.types & BOOL | if has_ints { INT } else { 0 },
                )
            }
            Math::Hypot => given
                .iter()
                .map(|part| self.float(part))
                .collect::<Step<Vec<_>>>()
                .and_then(|parts| self.hypot(&parts))?,
            Math::Dist => {
                let (p, q) = (self.indexed(first)?, self.indexed(second)?);
                let Some(count) = self.sequence(&p).or(self.sequence(&q)).map(|point| point.items.len()) else {
                    return Ok(None);
                };
                let pairs = self.unpack(&p, count, None)?.into_iter().zip(self.unpack(&q, count, None)?);
                let difference = |(p, q): (Symbol, Symbol)| {
                    Ok((self.float(&p)?, self.float(&q)?)).map(|(p, q)| self.builder.binary(Binary::Sub, p, q))
                };
                pairs.map(difference).collect::<Step<Vec<_>>>().and_then(|parts| self.hypot(&parts))?
            }
            Math::Prod => {
                self.total(first, second.bound().cloned().unwrap_or(Symbol::int(1)), Operator::Mul, |_, item| Ok(item))?
            }
            Math::Fsum => self.exact_sum(first)?,
            Math::Factorial | Math::Perm | Math::Comb | Math::Isqrt => {
                let (n, k) = (
                    self.int(first)?,
                    self.int(if function == Math::Comb { second } else { second.given().unwrap_or(first) })?,
                );
                self.of_ints(function, n, k)?
            }
            Math::Gcd | Math::Lcm => {
                given.iter().try_fold(Symbol::int((function == Math::Lcm).into()), |earlier, next| {
                    let (earlier, next) = (self.int(&earlier)?, self.int(next)?);
                    self.of_ints(function, earlier, next)
                })?
            }
            Math::Frexp => self.pair(first, |x, _, _| libm::frexp(x).0, |x, _, _| libm::frexp(x).1.into(), INT)?,
            Math::Modf => self.pair(first, |x, _, _| libm::modf(x).0, |x, _, _| libm::modf(x).1, FLOAT)?,
            Math::Ldexp => {
                let (x, exponent) = (self.float(first)?, self.int(second)?);
                let scaled = PerLane {
                    name: "ldexp",
                    function: |x, exponent, _| libm::ldexp(x, exponent.clamp(-5e3, 5e3) as i32),
                };
                let result = self.lane_by_lane(scaled, [x, exponent, x]);
                self.finite(result)?
            }
            Math::IsClose => self.is_close(given)?,
        }))
    }

    fn real(&mut self, operation: Unary, x: &Symbol) -> Step<Symbol> {
        let result = self.float(x).map(|x| self.builder.unary(operation, x))?;
        self.finite(result)
    }

    pub(super) fn divide_logarithms(
        &mut self,
        [(top, x), (bottom, base)]: [(Builtin, &Expression); 2],
    ) -> Step<Symbol> {
        let (x, base) = (self.evaluate(x)?, self.evaluate(base)?);
        if !x.may_be_number() || !base.may_be_number() {
            let above = self.call(&Symbol::Known(Value::Builtin(top, 0)), Arguments::of([x]))?;
            let below = self.call(&Symbol::Known(Value::Builtin(bottom, 0)), Arguments::of([base]))?;
            return self.binary(Operator::Div, &above, &below);
        }
        (0..2).for_each(|_| self.builder.charge(Work::Call));
        let is_numpy = top.gives_numpy_numbers() || bottom.gives_numpy_numbers();
        self.log_with_base(&x, &base).map(|result| if is_numpy { result.made_by(NUMPY) } else { result })
    }

    /// Only the lanes whose result is near a whole number need the careful function.
    fn log_with_base(&mut self, x: &Symbol, base: &Symbol) -> Step<Symbol> {
        const CAREFUL: PerLane = PerLane { name: "log", function: |x, base, _| log_to_base(x, base) };
        let (top, bottom) = (self.real(Unary::Ln, x)?, self.real(Unary::Ln, base)?);
        let rough = self.binary(Operator::Div, &top, &bottom).and_then(|rough| self.float(&rough))?;
        let whole = self.builder.unary(Unary::Round, rough);
        let miss = self.builder.binary(Binary::Sub, rough, whole);
        let (miss, size) = (self.builder.unary(Unary::Abs, miss), self.builder.unary(Unary::Abs, rough));
        let limit = self.builder.binary(Binary::Mul, size, NEARNESS);
        let is_near = self.builder.compare(Relation::Less, miss, limit);
        let (x, base) = (self.float(x)?, self.float(base)?);
        let careful = self.only_if(is_near, |this| Ok(this.lane_by_lane(CAREFUL, [x, base, base])));
        let result = self.builder.select(is_near, careful.unwrap_or(rough), rough);
        let slack = size.bounds.high * NEARNESS;
        Ok(Symbol::number(result.known_within(rough.bounds.low - slack, rough.bounds.high + slack), FLOAT))
    }

    fn hypot(&mut self, parts: &[Number]) -> Step<Symbol> {
        let (mut sum, mut sizes) = (Number::from(0.0), Number::from(0.0));
        for &part in parts {
            let (square, size) = (self.builder.binary(Binary::Mul, part, part), self.builder.unary(Unary::Abs, part));
            (sum, sizes) =
                (self.builder.binary(Binary::Add, sum, square), self.builder.binary(Binary::Add, sizes, size));
        }
        // Outside this range the reference scales the parts, which changes nothing only if all are zero.
        let (length, is_zero) =
            (self.builder.unary(Unary::Sqrt, sum), self.builder.compare(Relation::Equal, sizes, 0.0));
        let checked = self.builder.select(is_zero, 1.0, length);
        self.within(checked, Bounds::new(1e-139, 1e139)).map(|_| Symbol::number(length.known_within(0.0, 1e139), FLOAT))
    }

    fn of_ints(&mut self, function: Math, n: Number, k: Number) -> Step<Symbol> {
        fn apply(function: Math, n: f64, k: f64) -> f64 {
            whole_numbers::apply(function, n as i64, k as i64).map_or(f64::NAN, |result| result as f64)
        }
        let function: fn(f64, f64, f64) -> f64 = match function {
            Math::Comb => |n, k, _| apply(Math::Comb, n, k),
            Math::Gcd => |n, k, _| apply(Math::Gcd, n, k),
            Math::Isqrt => |n, k, _| apply(Math::Isqrt, n, k),
            Math::Lcm => |n, k, _| apply(Math::Lcm, n, k),
            _ => |n, k, _| apply(Math::Perm, n, k),
        };
        let result = self.lane_by_lane(PerLane { name: "whole numbers", function }, [n, k, k]);
        self.result(result, INT)
    }

    fn pair(
        &mut self,
        x: &Symbol,
        first: fn(f64, f64, f64) -> f64,
        second: fn(f64, f64, f64) -> f64,
        types: u8,
    ) -> Step<Symbol> {
        let x = self.float(x).and_then(|x| self.within(x, Bounds::FINITE))?;
        let [first, second] =
            [first, second].map(|function| self.lane_by_lane(PerLane { name: "parts", function }, [x; 3]));
        Ok(Symbol::tuple(vec![Symbol::number(first, FLOAT), self.result(second, types)?]))
    }

    /// Keeps the sum as two floats, and hands back the lanes in which those cannot hold it exactly.
    fn exact_sum(&mut self, items: &Symbol) -> Step<Symbol> {
        let zero = Symbol::Scalar(Scalar::new(0.0.into(), FLOAT));
        let parts = [self.new_variable(zero.clone()), self.new_variable(zero)];
        self.each(items, &mut |this, item| {
            let mut carry = this.float(&item)?;
            for part in parts {
                let earlier = this.get(part).and_then(|earlier| this.float(&earlier))?;
                let sum = this.builder.binary(Binary::Add, earlier, carry);
                // Knuth's two-sum gives what the rounding lost.
                let added = this.builder.binary(Binary::Sub, sum, earlier);
                let kept = this.builder.binary(Binary::Sub, sum, added);
                let (of_earlier, of_carry) =
                    (this.builder.binary(Binary::Sub, earlier, kept), this.builder.binary(Binary::Sub, carry, added));
                carry = this.builder.binary(Binary::Add, of_earlier, of_carry);
                this.set(part, Symbol::Scalar(Scalar::new(Number::any(sum.operand), FLOAT)))?;
            }
            this.within(carry, Bounds::of(0.0)).map(drop)
        })?;
        let (high, low) = (self.get(parts[0])?, self.get(parts[1])?);
        let sum = self.binary(Operator::Add, &high, &low).and_then(|sum| self.float(&sum))?;
        self.finite(sum)
    }

    fn is_close(&mut self, given: &[Symbol]) -> Step<Symbol> {
        let mut number = |index: usize, default: f64, least: f64| {
            let number = given[index].bound().map_or(Ok(default.into()), |given| self.float(given))?;
            self.within(number, Bounds::new(least, f64::MAX))
        };
        let (a, b, relative, absolute) =
            (number(0, 0.0, f64::MIN)?, number(1, 0.0, f64::MIN)?, number(2, 1e-9, 0.0)?, number(3, 0.0, 0.0)?);
        let difference = self.builder.binary(Binary::Sub, a, b);
        let [a, b, difference] = [a, b, difference].map(|number| self.builder.unary(Unary::Abs, number));
        let larger = self.builder.binary(Binary::Max, a, b);
        let allowed = self.builder.binary(Binary::Mul, relative, larger);
        let allowed = self.builder.binary(Binary::Max, absolute, allowed);
        let is_close = self.builder.compare(Relation::LessOrEqual, difference, allowed);
        Ok(self.boolean(is_close))
    }
}
