//! Lowers expressions.

use super::Lowering;
use super::bindings::Bindings;
use super::nesting::{LEVEL, LINK};
use super::tree::{
    Body, Clause, Collection, Comparison, Comprehension, Expression, ExpressionKind as E, Operator, Piece, Prefix,
    Slice, StandsFor, Statement, StatementKind,
};
use crate::model::diagnostic::{Span, fault};
use crate::model::library::{Builtin, Core, Reflect, Signature, Type};
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;

impl Lowering {
    pub(super) fn expression(&mut self, expression: &Expr) -> Expression {
        self.weighed(expression, LEVEL)
    }

    fn weighed(&mut self, expression: &Expr, weight: u32) -> Expression {
        let span = self.span(expression);
        Expression { kind: self.nested(span, weight, |this| this.expression_kind(expression)).unwrap_or(E::None), span }
    }

    pub(super) fn or_none(&mut self, expression: Option<&Expr>, span: Span) -> Expression {
        expression.map_or(Expression { kind: E::None, span }, |expression| self.expression(expression))
    }

    pub(super) fn item_or_starred(&mut self, item: &Expr) -> Expression {
        match item {
            Expr::Starred(starred) => {
                Expression { kind: E::Starred(Box::new(self.expression(&starred.value))), span: self.span(item) }
            }
            _ => self.expression(item),
        }
    }

    /// As in CPython, equal literals of one file are one object.
    pub(super) fn text(&mut self, text: &str) -> E {
        E::Text(*self.text_numbers.entry(text.into()).or_insert_with(|| {
            self.module.texts.push(text.into());
            self.module.texts.len() as u32 - 1
        }))
    }

    fn expression_kind(&mut self, expression: &Expr) -> E {
        let span = self.span(expression);
        match expression {
            Expr::NoneLiteral(_) => E::None,
            Expr::BooleanLiteral(literal) => E::Bool(literal.value),
            Expr::NumberLiteral(literal) => self.number(literal),
            Expr::StringLiteral(literal) => self.text(literal.value.to_str()),
            Expr::FString(string) => E::Format(string.value.iter().flat_map(|part| self.part(part)).collect()),
            Expr::Name(name) => self
                .name_in_hash(name)
                .or_else(|| self.name_in_written(name))
                .unwrap_or_else(|| self.read(&name.id, name).kind),
            Expr::EllipsisLiteral(_) => E::Builtin(Builtin::of_core(Core::Reflect(Reflect::Ellipsis)), 0),
            // One of several indexes, as in `grid[1:, 0]`.
            Expr::Slice(slice) => {
                Expression::call_of(Core::Type(Type::Slice), self.bounds(slice, span).into(), span).kind
            }
            Expr::UnaryOp(unary) => self.prefixed(unary),
            Expr::BinOp(binary) => {
                let weight = if binary.left.is_bin_op_expr() { LINK } else { LEVEL };
                let operands = [self.weighed(&binary.left, weight), self.expression(&binary.right)];
                E::Binary(operator(binary.op), Box::new(operands))
            }
            Expr::BoolOp(logic) => {
                let values = logic.values.iter().map(|value| self.expression(value)).collect();
                if logic.op.is_and() { E::And(values) } else { E::Or(values) }
            }
            Expr::Compare(chain) => {
                let first = Box::new(self.expression(&chain.left));
                let link = |(operator, right): (&ast::CmpOp, &Expr)| (comparison(*operator), self.expression(right));
                E::Compare(first, chain.ops.iter().zip(&chain.comparators).map(link).collect())
            }
            Expr::If(choice) => {
                E::Conditional(Box::new([&choice.test, &choice.body, &choice.orelse].map(|part| self.expression(part))))
            }
            Expr::Named(named) => {
                let value = self.assigned(&named.target, &named.value);
                let variable = named.target.as_name_expr().and_then(|name| {
                    self.introduce(&name.id);
                    self.bind(&name.id, span)
                });
                variable.map_or(E::None, |variable| E::Walrus(variable, Box::new(value)))
            }
            Expr::List(list) => self.display(Collection::List, &list.elts),
            Expr::Tuple(tuple) => self.display(Collection::Tuple, &tuple.elts),
            Expr::Set(set) => self.display(Collection::Set, &set.elts),
            Expr::Dict(dict) => {
                let entry = |ast::DictItem { key, value }: &ast::DictItem| match key {
                    Some(key) if self.assigned_to.is_none() => (Some(self.expression(key)), self.assigned(key, value)),
                    _ => (key.as_ref().map(|key| self.expression(key)), self.expression(value)),
                };
                E::Dict(dict.items.iter().map(entry).collect())
            }
            Expr::ListComp(list) => self.collected(Collection::List, &list.generators, &[&list.elt]),
            Expr::SetComp(set) => self.collected(Collection::Set, &set.generators, &[&set.elt]),
            Expr::DictComp(ast::ExprDictComp { key: Some(key), value, generators, .. }) => {
                self.collected(Collection::Dict, generators, &[key, value])
            }
            Expr::Generator(generator) => {
                let first = Box::new(self.expression(&generator.generators[0].iter));
                let lower =
                    |this: &mut Self| Body::Generator(this.comprehension(&generator.generators, &[&generator.elt]));
                let function = |this: &mut Self| {
                    this.function(("generator", span), (Signature::default(), Vec::new()), None, lower)
                };
                E::Generator(self.apart_from_class(function), first)
            }
            Expr::Lambda(lambda) => {
                let body = |this: &mut Self| {
                    vec![Statement { kind: StatementKind::Return(this.expression(&lambda.body)), span }]
                };
                let bindings = Bindings::of_expression(&lambda.body);
                self.closure(("lambda", lambda.range()), lambda.parameters.as_deref(), bindings, body).kind
            }
            Expr::Subscript(subscript) => {
                let object = self.expression(&subscript.value);
                let Expr::Slice(slice) = &*subscript.slice else {
                    return E::Item(Box::new([object, self.expression(&subscript.slice)]));
                };
                E::Slice(Box::new(Slice { object, bounds: self.bounds(slice, span) }))
            }
            Expr::Attribute(attribute) => self.attribute(attribute, None),
            Expr::Call(call) => self.call(call),
            _ => self.unsupported_expression(expression),
        }
    }

    fn bounds(&mut self, slice: &ast::ExprSlice, span: Span) -> [Expression; 3] {
        [&slice.lower, &slice.upper, &slice.step].map(|bound| self.or_none(bound.as_deref(), span))
    }

    fn number(&mut self, literal: &ast::ExprNumberLiteral) -> E {
        let fault = match &literal.value {
            ast::Number::Float(float) => return E::Float(*float),
            ast::Number::Int(int) => match int.as_i64() {
                Some(int) => return E::Int(int),
                None => fault!("this integer does not fit in 64 bits").help("write it as a float, such as 1e20"),
            },
            ast::Number::Complex { .. } => {
                fault!("complex numbers are not supported").help("keep the real and imaginary parts in two variables")
            }
        };
        self.refuse(literal, fault).kind
    }

    fn prefixed(&mut self, unary: &ast::ExprUnaryOp) -> E {
        let prefix = match unary.op {
            ast::UnaryOp::Not => Prefix::Not,
            ast::UnaryOp::USub => Prefix::Minus,
            ast::UnaryOp::UAdd => Prefix::Plus,
            ast::UnaryOp::Invert => Prefix::Invert,
        };
        match (prefix, self.expression(&unary.operand)) {
            (Prefix::Minus, Expression { kind: E::Int(int), .. }) => E::Int(-int),
            (Prefix::Minus, Expression { kind: E::Float(float), .. }) => E::Float(-float),
            (_, operand) => E::Prefix(prefix, Box::new(operand)),
        }
    }

    fn display(&mut self, collection: Collection, items: &[Expr]) -> E {
        E::Display(collection, items.iter().map(|item| self.item_or_starred(item)).collect())
    }

    fn collected(&mut self, collection: Collection, clauses: &[ast::Comprehension], element: &[&Expr]) -> E {
        let first = Box::new(self.expression(&clauses[0].iter));
        E::Comprehension(
            collection,
            first,
            Box::new(self.apart_from_class(|this| this.comprehension(clauses, element))),
        )
    }

    /// Its variables get slots of their own in the frame at hand.
    fn comprehension(&mut self, clauses: &[ast::Comprehension], element: &[&Expr]) -> Comprehension {
        let (outer, mut slots, span) = (self.scope().shadowing.len(), Vec::new(), self.span(element[0]));
        for name in clauses.iter().flat_map(|clause| Bindings::of_expression(&clause.target).names.into_keys()) {
            slots.push(self.scope().new_slot());
            self.scope().shadowing.push((name, slots[slots.len() - 1]));
        }
        let is_of_pairs = element.len() == 2;
        // Each clause is a loop inside the one before.
        let lowered = self.nested(span, LEVEL.saturating_mul(clauses.len() as u32 - 1), |this| {
            let clause = |(index, clause): (usize, &ast::Comprehension)| Clause {
                iterable: (index > 0).then(|| this.expression(&clause.iter)),
                target: this.target(&clause.target),
                conditions: clause.ifs.iter().map(|condition| this.expression(condition)).collect(),
            };
            let clauses = clauses.iter().enumerate().map(clause).collect();
            let mut parts: Vec<_> = element.iter().map(|part| this.expression(part)).collect();
            let element = if parts.len() == 1 {
                parts.remove(0)
            } else {
                Expression { kind: E::Display(Collection::Tuple, parts), span }
            };
            (clauses, element)
        });
        self.scope().shadowing.truncate(outer);
        let (clauses, element) = lowered.unwrap_or((Vec::new(), Expression { kind: E::None, span }));
        Comprehension { clauses, element, is_of_pairs, slots }
    }

    fn part(&mut self, part: &ast::FStringPart) -> Vec<Piece> {
        match part {
            ast::FStringPart::Literal(literal) => vec![Piece::Literal(literal.value.to_string())],
            ast::FStringPart::FString(string) => self.pieces(&string.elements),
        }
    }

    fn pieces(&mut self, elements: &ast::InterpolatedStringElements) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for element in elements {
            let field = match element {
                ast::InterpolatedStringElement::Interpolation(field) => field,
                ast::InterpolatedStringElement::Literal(literal) => {
                    pieces.push(Piece::Literal(literal.value.to_string()));
                    continue;
                }
            };
            pieces.extend(field.debug_text.as_ref().map(|text| Piece::Literal(text.as_str().into())));
            let (mut value, span) = (self.expression(&field.expression), self.span(field));
            let as_repr = match field.conversion {
                ast::ConversionFlag::None => {
                    (field.debug_text.is_some() && field.format_spec.is_none()).then_some(true)
                }
                ast::ConversionFlag::Str => Some(false),
                ast::ConversionFlag::Repr => Some(true),
                ast::ConversionFlag::Ascii => {
                    let fault = fault!("`!a` is not supported in a model").help("use `!r`");
                    value = self.unsupported(field, fault, StandsFor::Parts, vec![value]);
                    None
                }
            };
            let specifier = field.format_spec.as_ref();
            let specifier = specifier.and_then(|inner| self.nested(span, LEVEL, |this| this.pieces(&inner.elements)));
            pieces.push(Piece::Field { value, as_repr, specifier: specifier.unwrap_or_default() });
        }
        pieces
    }
}

pub(super) fn operator(operator: ast::Operator) -> Operator {
    match operator {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Sub,
        ast::Operator::Mult => Operator::Mul,
        ast::Operator::Div => Operator::Div,
        ast::Operator::FloorDiv => Operator::FloorDiv,
        ast::Operator::Mod => Operator::Mod,
        ast::Operator::Pow => Operator::Pow,
        ast::Operator::LShift => Operator::ShiftLeft,
        ast::Operator::RShift => Operator::ShiftRight,
        ast::Operator::BitAnd => Operator::BitAnd,
        ast::Operator::BitOr => Operator::BitOr,
        ast::Operator::BitXor => Operator::BitXor,
        ast::Operator::MatMult => Operator::MatMul,
    }
}

fn comparison(operator: ast::CmpOp) -> Comparison {
    match operator {
        ast::CmpOp::Eq => Comparison::Equal,
        ast::CmpOp::NotEq => Comparison::NotEqual,
        ast::CmpOp::Lt => Comparison::Less,
        ast::CmpOp::LtE => Comparison::LessOrEqual,
        ast::CmpOp::Gt => Comparison::Greater,
        ast::CmpOp::GtE => Comparison::GreaterOrEqual,
        ast::CmpOp::Is => Comparison::Is,
        ast::CmpOp::IsNot => Comparison::IsNot,
        ast::CmpOp::In => Comparison::In,
        ast::CmpOp::NotIn => Comparison::NotIn,
    }
}
