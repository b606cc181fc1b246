//! Which numbers are NumPy's. A lane does not know, so a model is declined where that matters and may go either way.

use super::symbol::{BOOL, INT, NUMPY, PYTHON, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::library::Relation;
use crate::model::reference::Value;
use crate::model::syntax::tree::{Comparison, Operator};

impl Symbol {
    /// Whose its numbers may be: [`PYTHON`], [`NUMPY`], both or neither. Those inside a tuple or a list count too.
    pub fn makers(&self) -> u8 {
        match self {
            Self::Known(value) => makers_of(value, &mut 4_000),
            Self::Scalar(scalar) => scalar.makers,
            Self::Sequence(sequence) => sequence.items.iter().fold(0, |makers, item| makers | item.makers()),
            Self::Partial(_, _, value) => value.makers(),
            _ => 0,
        }
    }

    /// The same number from these makers. Anything else is left as it is.
    pub fn made_by(self, makers: u8) -> Self {
        match self {
            Self::Scalar(scalar) if scalar.types != 0 => Self::Scalar(Scalar { makers, ..scalar }),
            Self::Known(value) if makers == NUMPY => Self::Known(value.into_numpy()),
            Self::Known(value) if makers & NUMPY != 0 => {
                Scalar::of(&value).map_or(Self::Known(value), |scalar| Self::Scalar(Scalar { makers, ..scalar }))
            }
            other => other,
        }
    }
}

/// Once it has looked at its budget of items, it takes the rest to be anyone's.
fn makers_of(value: &Value, budget: &mut u32) -> u8 {
    match value {
        Value::Tuple(items) | Value::List(items) => {
            items.get().iter().fold(0, |makers, item| match budget.checked_sub(1) {
                Some(left) => {
                    *budget = left;
                    makers | stacker::maybe_grow(64 << 10, 1 << 20, || makers_of(item, budget))
                }
                None => PYTHON | NUMPY,
            })
        }
        _ if value.is_numpy() => NUMPY,
        _ => value.as_float().map_or(0, |_| PYTHON),
    }
}

/// The makers of a result, which is NumPy's if either operand is.
pub fn makers_of_result(a: u8, b: u8) -> u8 {
    match (a | b) & NUMPY {
        0 => PYTHON,
        _ if a == NUMPY || b == NUMPY => NUMPY,
        _ => PYTHON | NUMPY,
    }
}

impl Compiler<'_, '_> {
    /// Whether a number is one of NumPy's booleans, for a use in which those are unlike Python's.
    pub(super) fn is_numpy_boolean(&mut self, number: &Scalar) -> Step<bool> {
        match (number.types, number.makers) {
            (BOOL, NUMPY) => Ok(true),
            (types, makers) if types & BOOL == 0 || makers & NUMPY == 0 => Ok(false),
            _ => {
                self.decline("a value that is only sometimes a boolean of NumPy's", "wrap it in bool(...) or int(...)")
            }
        }
    }

    /// An operator on two numbers, which may be NumPy's.
    pub(super) fn of_any_numbers(&mut self, operator: Operator, a: &Symbol, b: &Symbol) -> Step<Symbol> {
        let makers = makers_of_result(a.makers(), b.makers());
        if makers == PYTHON {
            return self.of_numbers(operator, a, b);
        }
        let (x, y) = (self.number(a)?, self.number(b)?);
        let (a, b) = (Symbol::Scalar(Scalar::new(x.number, x.types)), Symbol::Scalar(Scalar::new(y.number, y.types)));
        // A product has the same value either way, and only its type is open.
        if operator == Operator::Mul && x.types & y.types & BOOL != 0 && (x.types | y.types, makers) != (BOOL, NUMPY) {
            let product = self.of_numbers(operator, &a, &b).and_then(|product| self.number(&product))?;
            return Ok(Symbol::Scalar(Scalar { types: product.types | BOOL, makers, ..product }));
        }
        let are_booleans = x.types & y.types & BOOL != 0
            && !operator.takes_numpy_booleans()
            && self.is_numpy_boolean(&Scalar { makers, ..x.joined(&y) })?;
        let operator = match operator {
            Operator::Add if are_booleans => Operator::BitOr,
            Operator::Mul if are_booleans => Operator::BitAnd,
            _ if are_booleans => return self.hand_back(),
            _ => operator,
        };
        if operator == Operator::Pow && x.types & (BOOL | INT) != 0 && y.types & INT != 0 {
            let is_allowed = self.builder.compare(Relation::LessOrEqual, 0.0, y.number);
            self.require(is_allowed)?;
        }
        // NumPy raises nothing where it divides by zero.
        self.without_handlers(|this| this.of_numbers(operator, &a, &b)).map(|result| result.made_by(makers))
    }

    /// Whose boolean a comparison gives. Hands back the lanes in which NumPy would make an array.
    pub(super) fn makers_of_comparison(&mut self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Step<u8> {
        let is_numpy = |side: &Symbol| side.may_be_number() && side.makers() & NUMPY != 0;
        let (number, other) = match comparison {
            Comparison::Is | Comparison::IsNot | Comparison::In | Comparison::NotIn => return Ok(PYTHON),
            _ if is_numpy(a) => (a, b),
            _ if is_numpy(b) => (b, a),
            Comparison::Equal | Comparison::NotEqual => return Ok(PYTHON),
            // Sequences pass on the comparison of their first items that differ.
            _ => return Ok(PYTHON | (a.makers() | b.makers()) & NUMPY),
        };
        let is_plain = |side: &Symbol| match side {
            Symbol::Scalar(scalar) => scalar.boxes.is_empty(),
            _ => side.may_be_number(),
        };
        let is_single = |value: &Value| value.as_float().is_some() || matches!(value, Value::None | Value::Text(_));
        let are_single = [number, other].iter().all(|side| match side {
            Symbol::Known(value) => is_single(value),
            Symbol::Scalar(scalar) => {
                scalar.boxes.iter().all(|&index| is_single(&self.converted.boxes.values[index as usize]))
            }
            _ => false,
        });
        match (are_single, is_plain(a) && is_plain(b)) {
            (false, _) => self.hand_back(),
            (_, true) => Ok(makers_of_result(a.makers(), b.makers())),
            _ => Ok(PYTHON | NUMPY),
        }
    }
}
