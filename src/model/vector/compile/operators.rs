//! The arithmetic operators.

use super::symbol::{BOOL, FLOAT, INT, Scalar, Symbol};
use super::text::GROWING_TEXT;
use super::{Compiler, Step};
use crate::model::library::{Binary, Exception, Name, PerLane, Relation, Unary, Work, float_divmod};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Collection, Operator, Prefix};
use crate::model::vector::bounds::{Bounds, SMALL_INT};
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{Op, TRUE};

const FLOOR_DIVIDE: PerLane = PerLane { name: "//", function: |a, b, _| float_divmod(a, b).0 };
const MODULO: PerLane = PerLane { name: "%", function: |a, b, _| float_divmod(a, b).1 };
/// For numbers that may be ints or floats. It is NaN where it matters which they are.
const POWER: PerLane = PerLane {
    name: "**",
    function: |a, b, _| {
        let of_floats = Binary::Pow.apply(a, b);
        let are_whole = a.fract() == 0.0 && b.fract() == 0.0 && b >= 0.0;
        let of_ints = (a as i64).checked_pow(b.min(64.0 + b % 2.0) as u32);
        if !are_whole || of_ints.is_some_and(|int| int as f64 == of_floats) { of_floats } else { f64::NAN }
    },
};

/// The types that a sum of numbers of these types may have.
fn types_of_result(a: u8, b: u8) -> u8 {
    (if a & !FLOAT != 0 && b & !FLOAT != 0 { INT } else { 0 }) | (a | b) & FLOAT
}

impl Compiler<'_, '_> {
    /// Hands back the lanes in which it is something else.
    pub(super) fn number(&mut self, symbol: &Symbol) -> Step<Scalar> {
        match self.as_scalar(symbol) {
            Some(scalar) => {
                let is_boxed = self.is_boxed(&scalar);
                let is_number = self.builder.not(is_boxed);
                self.require(is_number)
                    .map(|()| Scalar { makers: scalar.makers, ..Scalar::new(scalar.number, scalar.types) })
            }
            // In a branch, it may be so rare that handing those trials back costs little.
            None if symbol.may_be_number() && self.mask == TRUE => {
                self.decline("an integer above 2^52", "write it as a float")
            }
            None => self.hand_back(),
        }
    }

    pub(super) fn float(&mut self, symbol: &Symbol) -> Step<Number> {
        match symbol.value().and_then(Value::as_float) {
            Some(number) => Ok(number.into()),
            None => self.number(symbol).map(|scalar| scalar.number),
        }
    }

    pub(super) fn int(&mut self, symbol: &Symbol) -> Step<Number> {
        let symbol = &self.index_of(symbol)?;
        match self.number(symbol)? {
            number if self.is_numpy_boolean(&number)? => self.hand_back(),
            Scalar { types: FLOAT, .. } => self.hand_back(),
            Scalar { types, number, .. } if types & FLOAT == 0 => Ok(number),
            _ => self.decline("a whole number that may be a float", "wrap it in int(...)"),
        }
    }

    pub(super) fn boolean(&mut self, mask: Mask) -> Symbol {
        Symbol::number(self.builder.select(mask, 1.0, 0.0), BOOL)
    }

    pub(super) fn within(&mut self, number: Number, limits: Bounds) -> Step<Number> {
        match number.operand.constant() {
            Some(constant) if !limits.holds(Bounds::of(constant)) => self.hand_back(),
            _ => Ok(self.builder.require_within(self.mask, number, limits)),
        }
    }

    /// Hands back the lanes in which an int grows too large.
    pub(super) fn result(&mut self, number: Number, types: u8) -> Step<Symbol> {
        Ok(Symbol::number(if types & INT == 0 { number } else { self.within(number, Bounds::CHECKED_INTS)? }, types))
    }

    /// Hands back the lanes in which a function may have failed.
    pub(super) fn finite(&mut self, number: Number) -> Step<Symbol> {
        self.within(number, Bounds::FINITE).map(|number| Symbol::number(number, FLOAT))
    }

    pub(super) fn require_not_zero(&mut self, number: Number) -> Step {
        let is_zero = self.builder.compare(Relation::Equal, number, 0.0);
        let is_other = self.builder.not(is_zero);
        self.require_or_raise(is_other, Exception::ZeroDivisionError)
    }

    pub(super) fn lane_by_lane(&mut self, operation: PerLane, [a, b, c]: [Number; 3]) -> Number {
        match [a, b, c].map(|number| number.operand.constant()) {
            [Some(a), Some(b), Some(c)] => (operation.function)(a, b, c).into(),
            _ => Number::any(self.builder.emit(Op::PerLane {
                mask: self.mask,
                function: operation,
                arguments: [a, b, c].map(|x| x.operand),
            })),
        }
    }

    pub(super) fn prefixed(&mut self, prefix: Prefix, operand: &Symbol) -> Step<Symbol> {
        if self.has_specials(operand) {
            return self.use_special(operand, Name::of_prefix(prefix), &[]);
        } else if let Some(value) = operand.value() {
            return self.fold(|_| value.prefixed(prefix));
        }
        let x = self.number(operand)?;
        match (self.is_numpy_boolean(&x)?, prefix) {
            (true, Prefix::Invert) => {
                return self.of_any_numbers(Operator::BitXor, operand, &Symbol::Known(Value::Bool(true)));
            }
            (true, _) => return self.hand_back(),
            (_, Prefix::Invert) => {
                return self.int(operand).and_then(|_| self.of_any_numbers(Operator::Sub, &Symbol::int(-1), operand));
            }
            _ => {}
        }
        let number = self.builder.binary(Binary::Mul, x.number, if prefix == Prefix::Minus { -1.0 } else { 1.0 });
        Ok(Symbol::number(number, types_of_result(x.types, INT)).made_by(x.makers))
    }

    pub(super) fn binary(&mut self, operator: Operator, a: &Symbol, b: &Symbol) -> Step<Symbol> {
        match self.has_specials(a) || self.has_specials(b) {
            true => self.binary_on_objects(operator, [a, b], false),
            false => self.binary_on_plain(operator, a, b),
        }
    }

    pub(super) fn binary_on_objects(
        &mut self,
        operator: Operator,
        [a, b]: [&Symbol; 2],
        is_in_place: bool,
    ) -> Step<Symbol> {
        match self.operate_on_objects(operator, [a, b], is_in_place)? {
            Some(result) => Ok(result),
            // A list may be repeated by an object that stands for an int.
            None if operator == Operator::Mul && !is_in_place => {
                let (a, b) = (self.index_of(a)?, self.index_of(b)?);
                match [&a, &b].iter().any(|side| self.is_set(side) == Some(false)) {
                    true => self.binary_on_plain(operator, &a, &b),
                    false => self.hand_back(),
                }
            }
            None if operator == Operator::Mod && self.text_bytes(a).is_some() => self.binary_on_plain(operator, a, b),
            None => self.hand_back(),
        }
    }

    fn binary_on_plain(&mut self, operator: Operator, a: &Symbol, b: &Symbol) -> Step<Symbol> {
        let operands = [a.clone(), b.clone()];
        let on_reference = |machine: &mut crate::model::reference::Machine<'_>, values: &[Value]| {
            machine.binary(operator, &values[0], &values[1])
        };
        let is_list = |this: &Self, symbol: &Symbol| this.is_set(symbol) == Some(false);
        let is_tuple = |this: &mut Self, symbol: &Symbol| {
            this.sequence(symbol).is_some_and(|sequence| sequence.origins.is_empty())
        };
        let collection = if is_list(self, a) || is_list(self, b) { Collection::List } else { Collection::Tuple };
        match operator {
            // Only a failure that is seen here can be caught.
            _ if Symbol::all_known(&operands).is_some()
                && (self.handlers.is_empty() || b.value().and_then(Value::as_float) != Some(0.0))
                && let Some(result) = self.tabulate(&operands, on_reference) =>
            {
                result
            }
            Operator::MatMul => self.hand_back(),
            Operator::BitOr if self.is_dict(a) && self.is_dict(b) => {
                self.gather_dict(|this, add| operands.iter().try_for_each(|dict| this.each_entry(dict, add)))
            }
            _ if a.may_be_number() && b.may_be_number() => self.of_any_numbers(operator, a, b),
            Operator::Add if is_list(self, a) && is_list(self, b) || is_tuple(self, a) && is_tuple(self, b) => {
                self.gather(collection, |this, add| operands.iter().try_for_each(|items| this.each(items, add)))
            }
            Operator::Mul if is_list(self, b) || is_tuple(self, b) => self.repeated(collection, b, a),
            Operator::Mul if is_list(self, a) || is_tuple(self, a) => self.repeated(collection, a, b),
            Operator::Sub | Operator::BitAnd | Operator::BitOr | Operator::BitXor
                if [a, b].map(|set| self.is_set(set)) == [Some(true); 2] =>
            {
                self.of_sets(operator, a, b)
            }
            // Python refuses these, and the reference words that.
            _ if a.may_be_number() && self.is_set(b).is_some() || b.may_be_number() && self.is_set(a).is_some() => {
                self.hand_back()
            }
            Operator::Mod if matches!(a, Symbol::Known(Value::Text(_))) => self.percent_format(&operands, on_reference),
            Operator::Add
                if matches!(a, Symbol::Text(GROWING_TEXT))
                    && self.text_bytes(b).is_some_and(|own| own < GROWING_TEXT) =>
            {
                self.builder.charge(Work::Copy(GROWING_TEXT));
                Ok(a.clone())
            }
            Operator::Add if self.text_bytes(a).is_some() && self.text_bytes(b).is_some() => {
                self.added_texts(&operands, on_reference)
            }
            _ => self.tabulate(&operands, on_reference).unwrap_or_else(|| {
                match (operator, self.unboxed(a), self.unboxed(b)) {
                    (Operator::Add | Operator::Mul, x, y) if x.is_some() || y.is_some() => {
                        self.binary_on_plain(operator, x.as_ref().unwrap_or(a), y.as_ref().unwrap_or(b))
                    }
                    _ => self.decline("this operator, on these values,", "use it on numbers or lists"),
                }
            }),
        }
    }

    /// The items of one of several constant tuples or lists, to be read.
    fn unboxed(&mut self, symbol: &Symbol) -> Option<Symbol> {
        let Symbol::Scalar(scalar @ Scalar { types: 0, .. }) = symbol else { return None };
        let are_lists = self.boxed_values(scalar).all(|own| matches!(own, Value::List(_)));
        if are_lists { self.list_of(symbol).ok() } else { self.tuple_items(symbol).map(Symbol::tuple) }
    }

    fn repeated(&mut self, collection: Collection, items: &Symbol, times: &Symbol) -> Step<Symbol> {
        let times = self.range(std::slice::from_ref(times))?;
        self.gather(collection, |this, add| this.each(&times, &mut |this, _| this.each(items, add)))
    }

    /// For Python's numbers.
    pub(super) fn of_numbers(&mut self, operator: Operator, a: &Symbol, b: &Symbol) -> Step<Symbol> {
        let (Scalar { number: x, types: first, .. }, Scalar { number: y, types: second, .. }) =
            (self.number(a)?, self.number(b)?);
        let types = types_of_result(first, second);
        let number = match operator {
            Operator::Add | Operator::Sub => {
                let sum = self.builder.binary(if operator == Operator::Add { Binary::Add } else { Binary::Sub }, x, y);
                let is_small = |term: Number| Bounds::either_way(SMALL_INT).holds(term.bounds);
                if types & INT != 0 && !Bounds::CHECKED_INTS.holds(sum.bounds) && (is_small(x) || is_small(y)) {
                    // This step keeps a trial on the tape from making enough such sums to pass the largest int.
                    self.builder.charge_steps(1);
                    let bounds = if types == INT { sum.bounds.within(Bounds::INTS) } else { sum.bounds };
                    return Ok(Symbol::number(Number { bounds, ..sum }, types));
                }
                sum
            }
            Operator::Mul => self.builder.binary(Binary::Mul, x, y),
            Operator::Div => {
                return self
                    .require_not_zero(y)
                    .map(|()| Symbol::number(self.builder.binary(Binary::Div, x, y), FLOAT));
            }
            Operator::FloorDiv | Operator::Mod => self.divided(operator, x, y, types)?,
            Operator::Pow => return self.power(x, y, types),
            _ => return self.of_bits(operator, [a, b], (first, second)),
        };
        self.result(number, types)
    }

    fn divided(&mut self, operator: Operator, x: Number, y: Number, types: u8) -> Step<Number> {
        self.require_not_zero(y)?;
        if types != INT {
            return Ok(self.lane_by_lane(if operator == Operator::Mod { MODULO } else { FLOOR_DIVIDE }, [x, y, y]));
        }
        let (x, y) = (self.within(x, Bounds::CHECKED_INTS)?, self.within(y, Bounds::CHECKED_INTS)?);
        Ok(self.builder.binary(if operator == Operator::Mod { Binary::Remainder } else { Binary::Quotient }, x, y))
    }

    pub(super) fn power(&mut self, x: Number, y: Number, types: u8) -> Step<Symbol> {
        let number = match y.operand.constant() {
            Some(0.5) if types == FLOAT => self.builder.unary(Unary::Sqrt, x),
            Some(2.0) => self.builder.binary(Binary::Mul, x, x),
            Some(exponent @ 0.0..=64.0) if types == INT => (0..7).rev().fold(Number::from(1.0), |power, bit| {
                let square = self.builder.binary(Binary::Mul, power, power);
                if exponent as u32 >> bit & 1 == 1 { self.builder.binary(Binary::Mul, square, x) } else { square }
            }),
            _ if types == FLOAT => self.builder.binary(Binary::Pow, x, y),
            _ => self.lane_by_lane(POWER, [x, y, y]),
        };
        match types {
            FLOAT => self.finite(number),
            _ => self.result(number, if y.bounds.low < 0.0 { types | FLOAT } else { types }),
        }
    }

    fn of_bits(&mut self, operator: Operator, [a, b]: [&Symbol; 2], types: (u8, u8)) -> Step<Symbol> {
        let (x, y) = (self.int(a)?, self.int(b)?);
        let operation = match operator {
            Operator::BitAnd => Binary::BitAnd,
            Operator::BitOr => Binary::BitOr,
            Operator::BitXor => Binary::BitXor,
            _ => return self.shifted(operator == Operator::ShiftLeft, x, y),
        };
        let (x, y) = (self.within(x, Bounds::CHECKED_INTS)?, self.within(y, Bounds::CHECKED_INTS)?);
        let number = self.builder.binary(operation, x, y);
        match types {
            (BOOL, BOOL) => Ok(Symbol::number(number, BOOL)),
            (first, second) => self.result(number, INT | first & second & BOOL),
        }
    }

    fn shifted(&mut self, is_left: bool, x: Number, bits: Number) -> Step<Symbol> {
        // Any longer shift gives what this one does: too large an int, or only its sign.
        const LONGEST: i32 = 53;
        let (x, bits) =
            (self.within(x, Bounds::CHECKED_INTS)?, self.within(bits, Bounds::new(0.0, Bounds::INTS.high))?);
        let longest = bits.bounds.high.min(LONGEST.into());
        let bits = if bits.bounds.high > longest { self.builder.binary(Binary::Min, bits, longest) } else { bits };
        let powers = self.builder.table((0..=longest as u32).map(|bits| (1_u64 << bits) as f64).collect());
        let factor = Number::any(self.builder.lookup(powers, bits)).known_within(1.0, (1_u64 << longest as u32) as f64);
        let number = self.builder.binary(if is_left { Binary::Mul } else { Binary::Quotient }, x, factor);
        self.result(number, INT)
    }
}
