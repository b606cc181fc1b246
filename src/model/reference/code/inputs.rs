//! Variables and constants, which the code that uses them reads without a call.

use super::{Code, Translator};
use crate::model::diagnostic::{Fallible, Span};
use crate::model::reference::heap;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::Operand;
use crate::model::reference::value::Value;
use crate::model::syntax::tree::{Collection, Expression, ExpressionKind as E, Prefix, Variable};

/// The most items of a display that is made only once.
const LONGEST_CONSTANT: usize = 64;

/// An expression whose value a node needs.
pub enum Input<'a> {
    Local(u32, Span),
    Int(i64),
    Other(Code<'a>),
}

impl<'a> Input<'a> {
    #[inline(always)]
    pub fn get(&self, machine: &mut Machine<'a>) -> Fallible<Operand> {
        match self {
            Self::Local(slot, span) => machine.load(Variable::Local(*slot), span),
            Self::Int(int) => Ok(Operand::Int(*int)),
            Self::Other(code) => code(machine),
        }
    }

    /// For code that is not hot.
    #[inline(never)]
    pub fn value(&self, machine: &mut Machine<'a>) -> Fallible<Value> {
        self.get(machine).map(Operand::into_value)
    }
}

/// An expression whose value can be looked at where it is, with no clone.
pub enum Leaf {
    Local(u32),
    Global(u32),
    Constant(Value),
}

impl Leaf {
    /// A variable may be unbound or a cell, which callers leave to the general code.
    #[inline(always)]
    pub fn peek<'m>(&'m self, machine: &'m Machine<'_>) -> &'m Value {
        match self {
            Self::Local(slot) => machine.memory.stack.get(machine.base + *slot as usize),
            Self::Global(global) => machine.memory.globals.get(*global as usize),
            Self::Constant(value) => Some(value),
        }
        .unwrap_or(&Value::Unbound)
    }
}

impl Translator<'_> {
    pub(super) fn input<'a>(&self, expression: &'a Expression) -> Input<'a> {
        match self.leaf(expression) {
            Some(Leaf::Local(slot)) => Input::Local(slot, expression.span),
            Some(Leaf::Constant(Value::Int(int))) => Input::Int(int),
            _ => Input::Other(self.expression(expression)),
        }
    }

    pub(super) fn inputs<'a>(&self, expressions: &'a [Expression]) -> Box<[Input<'a>]> {
        expressions.iter().map(|expression| self.input(expression)).collect()
    }

    /// For a value that is only compared or gone through. A list or tuple of constants is then made only once.
    pub(super) fn read_only_input<'a>(&self, expression: &'a Expression) -> Input<'a> {
        match heap::lasting(|| self.constant_display(expression)) {
            Some(value) => Input::Other(super::code(move |_| Ok(value.operand()))),
            None => self.input(expression),
        }
    }

    /// The items of a tuple of two.
    pub(super) fn pair<'a>(&self, expression: &'a Expression) -> Option<[Input<'a>; 2]> {
        match &expression.kind {
            E::Display(Collection::Tuple, items) if items.len() == 2 && !items.iter().any(Expression::is_starred) => {
                Some([self.input(&items[0]), self.input(&items[1])])
            }
            _ => None,
        }
    }

    pub(super) fn leaf(&self, expression: &Expression) -> Option<Leaf> {
        match expression.kind {
            E::Variable(Variable::Local(slot)) => Some(Leaf::Local(slot)),
            E::Variable(Variable::Global(global)) => Some(Leaf::Global(global)),
            _ => self.constant(expression).map(Leaf::Constant),
        }
    }

    pub(super) fn constant(&self, expression: &Expression) -> Option<Value> {
        Some(match &expression.kind {
            E::None => Value::None,
            E::Bool(truth) => Value::Bool(*truth),
            E::Int(int) => Value::Int(*int),
            E::Float(float) => Value::Float(*float),
            E::Text(number) => self.texts[*number as usize].clone(),
            E::Prefix(Prefix::Minus, operand) => match operand.kind {
                E::Int(int) => Value::Int(int.checked_neg()?),
                E::Float(float) => Value::Float(-float),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The model can get hold of its items, so they may be tuples but not lists.
    fn constant_display(&self, expression: &Expression) -> Option<Value> {
        let E::Display(collection @ (Collection::List | Collection::Tuple), items) = &expression.kind else {
            return None;
        };
        let item = |item: &Expression| match item.kind {
            E::Display(Collection::Tuple, _) => self.constant_display(item),
            _ => self.constant(item),
        };
        let items = (items.len() <= LONGEST_CONSTANT).then(|| items.iter().map(item).collect::<Option<_>>())??;
        Some(if *collection == Collection::List { Value::list(items) } else { Value::tuple(items) })
    }
}
