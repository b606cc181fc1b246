//! Lowers `match` to an `if` with a branch for each case.

use super::Lowering;
use super::nesting::LEVEL;
use super::tree::{
    Collection, Comparison, Expression, ExpressionKind as E, Slice, StandsFor, Statement, StatementKind, Target,
    TargetKind, Variable,
};
use super::unsupported::Captures;
use crate::model::diagnostic::{Span, fault};
use crate::model::library::{Behaviour, Builtin, Core, Reflect, Type};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Pattern, Singleton};

/// What must hold for a pattern to match, and what is assigned once all of that does.
#[derive(Default)]
struct Parts {
    tests: Vec<Expression>,
    captures: Vec<Expression>,
}

impl Parts {
    fn into_test(mut self, span: Span) -> Expression {
        // A tuple of assignments is true, whatever they assign.
        if !self.captures.is_empty() {
            self.tests.push(Expression { kind: E::Display(Collection::Tuple, self.captures), span });
        }
        Expression { kind: if self.tests.is_empty() { E::Bool(true) } else { E::And(self.tests) }, span }
    }
}

fn compared(left: Expression, comparison: Comparison, right: E) -> Expression {
    let span = left.span;
    Expression { kind: E::Compare(Box::new(left), vec![(comparison, Expression { kind: right, span })]), span }
}

fn item(subject: &Expression, index: E) -> Expression {
    let span = subject.span;
    Expression { kind: E::Item(Box::new([subject.clone(), Expression { kind: index, span }])), span }
}

fn reflect(function: Reflect, subject: &Expression, other: E) -> Expression {
    let span = subject.span;
    Expression::call_of(Core::Reflect(function), vec![subject.clone(), Expression { kind: other, span }], span)
}

impl Lowering {
    pub(super) fn cases(&mut self, block: &ast::StmtMatch) -> StatementKind {
        let (value, span) = (self.expression(&block.subject), self.span(block));
        let variable = Variable::Local(self.scope().new_slot());
        let target = Target { kind: TargetKind::Variable(variable), span: value.span };
        let (mut branches, mut otherwise) = (Vec::new(), Vec::new());
        self.scope().blocks += 1;
        for case in &block.cases {
            let (span, mut parts) = (self.span(&case.pattern), Parts::default());
            self.pattern(&case.pattern, &Expression { kind: E::Variable(variable), span }, &mut parts);
            let is_wildcard = parts.tests.is_empty() && parts.captures.is_empty() && case.guard.is_none();
            let mut test = parts.into_test(span);
            if let Some(guard) = &case.guard {
                test = Expression { kind: E::And(vec![test, self.expression(guard)]), span };
            }
            let body = self.block(&case.body);
            if is_wildcard { otherwise = body } else { branches.push((test, body)) }
        }
        self.scope().blocks -= 1;
        let kinds = [StatementKind::Assign(vec![target], value), StatementKind::If(branches, otherwise)];
        StatementKind::Block(kinds.map(|kind| Statement { kind, span }).into())
    }

    fn pattern(&mut self, pattern: &Pattern, subject: &Expression, parts: &mut Parts) {
        let span = self.span(pattern);
        self.nested(span, 2 * LEVEL, |this| match pattern {
            Pattern::MatchValue(own) => {
                parts.tests.push(compared(subject.clone(), Comparison::Equal, this.expression(&own.value).kind));
            }
            Pattern::MatchSingleton(own) => {
                let value = if own.value == Singleton::None { E::None } else { E::Bool(own.value == Singleton::True) };
                parts.tests.push(compared(subject.clone(), Comparison::Is, value));
            }
            Pattern::MatchAs(own) => {
                own.pattern.iter().for_each(|inner| this.pattern(inner, subject, parts));
                this.capture(own.name.as_ref(), subject, parts);
            }
            Pattern::MatchStar(own) => this.capture(own.name.as_ref(), subject, parts),
            Pattern::MatchOr(own) => {
                let choice = |pattern| {
                    let mut own = Parts::default();
                    this.pattern(pattern, subject, &mut own);
                    own.into_test(span)
                };
                parts.tests.push(Expression { kind: E::Or(own.patterns.iter().map(choice).collect()), span });
            }
            Pattern::MatchSequence(own) => this.sequence_pattern(&own.patterns, subject, parts),
            Pattern::MatchClass(own) => this.class_pattern(own, subject, parts),
            Pattern::MatchMapping(_) => {
                let fault = fault!("a pattern for a dict is not supported in a model").help("test its keys with `if`");
                let mut names = Captures::default();
                names.visit_pattern(pattern);
                let lacking = this.unsupported(pattern, fault, StandsFor::Parts, vec![subject.clone()]);
                names.0.into_iter().for_each(|name| this.capture(Some(name), &lacking, parts));
                parts.tests.push(lacking);
            }
        });
    }

    fn capture(&mut self, name: Option<&ast::Identifier>, value: &Expression, parts: &mut Parts) {
        if let Some(variable) = name.and_then(|name| self.bind(name, self.span(name))) {
            parts.captures.push(Expression { kind: E::Walrus(variable, Box::new(value.clone())), span: value.span });
        }
    }

    fn sequence_pattern(&mut self, patterns: &[Pattern], subject: &Expression, parts: &mut Parts) {
        let (star, count, span) =
            (patterns.iter().position(Pattern::is_match_star), patterns.len() as i64, subject.span);
        let length = Expression::call_of(Core::Len, vec![subject.clone()], span);
        parts.tests.push(reflect(
            Reflect::IsInstance,
            subject,
            E::Builtin(Builtin::of_core(Core::Type(Type::Sequence)), 0),
        ));
        parts.tests.push(match star {
            Some(_) => compared(length, Comparison::GreaterOrEqual, E::Int(count - 1)),
            None => compared(length, Comparison::Equal, E::Int(count)),
        });
        for (place, pattern) in (0..).zip(patterns) {
            let part = match star.map(|star| place - star as i64) {
                Some(0) => {
                    let stop = if place == count - 1 { E::None } else { E::Int(place + 1 - count) };
                    let bounds = [E::Int(place), stop, E::None].map(|kind| Expression { kind, span });
                    let slice = Slice { object: Expression::call_of(Core::List, vec![subject.clone()], span), bounds };
                    Expression { kind: E::Slice(Box::new(slice)), span }
                }
                Some(1..) => item(subject, E::Int(place - count)),
                _ => item(subject, E::Int(place)),
            };
            self.pattern(pattern, &part, parts);
        }
    }

    fn class_pattern(&mut self, pattern: &ast::PatternMatchClass, subject: &Expression, parts: &mut Parts) {
        let class = self.expression(&pattern.cls);
        parts.tests.push(reflect(Reflect::IsInstance, subject, class.kind.clone()));
        // As in `int(n)`.
        if let (E::Builtin(builtin, _), [only]) = (&class.kind, &pattern.arguments.patterns[..])
            && matches!(builtin.behaviour(), Behaviour::Core(core) if !matches!(core, Core::Type(_) | Core::Range))
        {
            return self.pattern(only, subject, parts);
        }
        let listed = reflect(Reflect::GetAttr, &class, self.text("__match_args__"));
        let mut named: Vec<_> = (0..)
            .zip(&pattern.arguments.patterns)
            .map(|(place, own)| (item(&listed, E::Int(place)).kind, own))
            .collect();
        named.extend(pattern.arguments.keywords.iter().map(|keyword| (self.text(&keyword.attr), &keyword.pattern)));
        for (name, pattern) in named {
            parts.tests.push(reflect(Reflect::HasAttr, subject, name.clone()));
            self.pattern(pattern, &reflect(Reflect::GetAttr, subject, name), parts);
        }
    }
}
