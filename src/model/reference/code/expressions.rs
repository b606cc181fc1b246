//! Expressions, and those of them that are arithmetic.

use super::{Code, Translator, at, code, with_shortcut, with_stack};
use crate::model::diagnostic::{Span, fault};
use crate::model::library::Builtin;
use crate::model::reference::arithmetic::of_plain_numbers;
use crate::model::reference::heap::Shared;
use crate::model::reference::math::quotient_of_logarithms;
use crate::model::reference::operand::{Operand, push};
use crate::model::reference::value::{Closure, Value};
use crate::model::syntax::tree::{Expression, ExpressionKind as E, Operator, Prefix, Variable};

/// Makes a copy of some code for each of the commonest operators, in which `$get()` is a constant.
macro_rules! for_operator {
    ($operator:expr, |$get:ident| $make:expr) => {
        for_operator!($operator, $get, $make, Add Sub Mul Mod)
    };
    ($operator:expr, $get:ident, $make:expr, $($common:ident)*) => {
        match $operator {
            $(Operator::$common => {
                let $get = || Operator::$common;
                $make
            })*
            other => {
                let $get = move || other;
                $make
            }
        }
    };
}
pub(super) use for_operator;

impl Translator<'_> {
    pub(super) fn expression<'a>(&self, expression: &'a Expression) -> Code<'a> {
        match self.constant(expression) {
            Some(Value::Float(float)) => code(move |_| Ok(Operand::float(float))),
            Some(Value::Text(text)) => code(move |_| Ok(Operand::Text(text.clone()))),
            Some(value) => code(move |_| Ok(value.operand())),
            None => with_stack(|| self.compound(expression)),
        }
    }

    fn compound<'a>(&self, expression: &'a Expression) -> Code<'a> {
        let span = expression.span;
        match &expression.kind {
            E::None | E::Bool(_) | E::Int(_) | E::Float(_) | E::Text(_) => self.expression(expression),
            &E::Library(library) => code(move |_| Ok(Value::Library(library).into_operand())),
            &E::Builtin(builtin, site) => code(move |_| Ok(Value::Builtin(builtin, site).into_operand())),
            &E::Variable(Variable::Local(slot)) => code(move |machine| machine.load(Variable::Local(slot), &span)),
            &E::Variable(Variable::Global(global)) => {
                code(move |machine| machine.load(Variable::Global(global), &span))
            }
            E::Prefix(Prefix::Not, _) => {
                let test = self.test(expression);
                code(move |machine| test(machine).map(Operand::bool))
            }
            E::Prefix(prefix, operand) => self.prefix(*prefix, operand, span),
            E::Binary(Operator::Div, operands) if let Some(calls) = quotient_of_logarithms(operands) => {
                self.logarithms(calls, span)
            }
            E::Binary(operator, operands) => self.binary(*operator, operands, span),
            E::And(values) => self.first_that_is(false, values, span),
            E::Or(values) => self.first_that_is(true, values, span),
            E::Compare(first, links) => self.chain(first, links, span),
            E::Conditional(parts) => {
                let test = self.test(&parts[0]);
                let (yes, no) = (self.input(&parts[1]), self.input(&parts[2]));
                code(move |machine| if test(machine)? { &yes } else { &no }.get(machine))
            }
            E::Walrus(variable, value) => {
                let value = self.input(value);
                code(move |machine| value.get(machine).inspect(|operand| machine.store(*variable, operand.clone())))
            }
            E::Display(collection, items) => self.display(*collection, items, span),
            E::Dict(entries) => self.dict(entries, span),
            E::Comprehension(collection, first, rest) => self.comprehension(*collection, first, rest, span),
            E::Generator(function, first) => self.generator(*function, first),
            E::Function(function, defaults) => self.closure(*function, defaults),
            E::Item(parts) => self.item(parts, span),
            E::Slice(slice) => self.slice(slice, span),
            E::Attribute(attribute) => self.attribute(attribute, span),
            E::Class(class) => self.class(class, span),
            E::Call(call) => self.call(call, span),
            E::Format(pieces) => self.format_string(pieces, span),
            E::Unsupported(unsupported) => code(move |machine| Err(machine.unsupported(unsupported).at(span))),
            E::Starred(_) => {
                code(move |_| Err(fault!("a star cannot stand here").help("put it in a list, as in [*items]").at(span)))
            }
        }
    }

    fn binary<'a>(&self, operator: Operator, [a, b]: &'a [Expression; 2], span: Span) -> Code<'a> {
        let leaves = self.leaf(a).zip(self.leaf(b));
        let (a, b) = (self.input(a), self.input(b));
        for_operator!(operator, |operator| {
            let general = code(move |machine| {
                let (a, b) = (a.get(machine)?, b.get(machine)?);
                machine.operate(operator(), a, b, false).map_err(at(&span))
            });
            match leaves {
                Some((a, b)) => with_shortcut(general, move |machine| {
                    of_plain_numbers(operator(), a.peek(machine), b.peek(machine))
                }),
                None => general,
            }
        })
    }

    fn prefix<'a>(&self, prefix: Prefix, operand: &'a Expression, span: Span) -> Code<'a> {
        let operand = self.input(operand);
        code(move |machine| match operand.get(machine)? {
            Operand::Int(int @ 0..) if prefix == Prefix::Minus => Ok(Operand::Int(-int)),
            Operand::Object(object) => machine.prefix_object(prefix, &Value::Object(object)).map_err(at(&span)),
            other => other.into_value().prefixed(prefix).map(Value::into_operand).map_err(at(&span)),
        })
    }

    fn logarithms<'a>(&self, calls: [(Builtin, &'a Expression); 2], span: Span) -> Code<'a> {
        let functions = calls.map(|(log, _)| log);
        let arguments = calls.map(|(_, argument)| self.input(argument));
        code(move |machine| {
            let quotient = machine.divide_logarithms(functions, |machine, place| arguments[place].value(machine));
            quotient.map(Value::into_operand).map_err(at(&span))
        })
    }

    fn closure<'a>(&self, function: u32, defaults: &'a [Option<Expression>]) -> Code<'a> {
        let defaults: Vec<_> = defaults.iter().map(|default| default.as_ref().map(|value| self.input(value))).collect();
        code(move |machine| {
            let closure = Shared::<Closure>::empty();
            closure.recounted(|closure| {
                closure.function = function;
                for default in &defaults {
                    push(
                        &mut closure.defaults,
                        default.as_ref().map_or(Ok(Operand::Unbound), |value| value.get(machine))?,
                    );
                }
                closure.cells.extend(machine.captured(function));
                Ok(())
            })?;
            Ok(Operand::Function(closure))
        })
    }
}
