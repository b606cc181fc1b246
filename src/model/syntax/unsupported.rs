//! Lowers what the language lacks. Running it is a fault, but the tree keeps its parts, to show what it could change.

use super::Lowering;
use super::tree::{Access, Expression, ExpressionKind as E, StandsFor, Statement, StatementKind, Unsupported};
use crate::model::diagnostic::{Fault, fault};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Pattern, Stmt};
use ruff_text_size::Ranged;

impl Lowering {
    /// Notes something that the language lacks, and gives an expression to stand in for it.
    pub(super) fn unsupported(
        &mut self,
        node: impl Ranged,
        fault: Fault,
        stands_for: StandsFor,
        parts: Vec<Expression>,
    ) -> Expression {
        let span = self.span(node);
        let fault = fault.at(span);
        self.uses().refusals.push(fault.clone());
        Expression { kind: E::Unsupported(Box::new(Unsupported { fault, stands_for, parts })), span }
    }

    /// The same for something that has no parts and changes nothing.
    pub(super) fn refuse(&mut self, node: impl Ranged, fault: Fault) -> Expression {
        self.unsupported(node, fault, StandsFor::Parts, Vec::new())
    }

    pub(super) fn foreign(&mut self, node: impl Ranged, fault: Fault, access: Access) -> Expression {
        self.unsupported(node, fault, StandsFor::Foreign(access), Vec::new())
    }

    pub(super) fn unsupported_expression(&mut self, expression: &Expr) -> E {
        let (what, help) = match expression {
            Expr::Yield(_) | Expr::YieldFrom(_) => ("the value of a `yield`", "put the `yield` on a line of its own"),
            Expr::BytesLiteral(_) => ("a bytes literal", "use a plain string"),
            _ => ("this expression", "write it with plain numbers, strings, lists and functions"),
        };
        let mut parts = Parts { lowering: self, found: Vec::new() };
        visitor::walk_expr(&mut parts, expression);
        let (parts, fault) = (parts.found, fault!("{what} is not supported in a model").help(help));
        if !matches!(expression, Expr::Yield(_) | Expr::YieldFrom(_)) {
            return self.unsupported(expression, fault, StandsFor::Parts, parts).kind;
        }
        let span = self.span(expression);
        self.scope().yields.get_or_insert_with(|| fault.clone().at(span));
        self.unsupported(expression, fault, StandsFor::Yield, parts).kind
    }

    /// Gives a block that fails at once, and then has all that the statement might run.
    pub(super) fn unsupported_statement(&mut self, statement: &Stmt) -> StatementKind {
        let (what, help) = match statement {
            Stmt::Try(_) => ("`except*`", "use `except`"),
            Stmt::With(_) => ("`with`", "a model can reach no file; put the data in a list in the source"),

            _ => ("this statement", "write it with ordinary assignments, loops and functions"),
        };
        let (fault, span) = (fault!("{what} is not supported in a model").help(help), self.span(statement));
        let holding = |this: &mut Self, parts| this.unsupported(statement, fault.clone(), StandsFor::Parts, parts);
        let mut kinds = vec![StatementKind::Expression(holding(self, Vec::new()))];
        let mut blocks: Vec<&[Stmt]> = Vec::new();
        match statement {
            Stmt::Try(block) => {
                blocks.extend([&block.body[..], &block.orelse, &block.finalbody]);
                for ast::ExceptHandler::ExceptHandler(handler) in &block.handlers {
                    let error = self.foreign(statement, fault.clone(), Access::Changes);
                    kinds.extend(handler.name.as_ref().map(|name| self.assign_name(name, error)));
                    blocks.push(&handler.body);
                }
            }
            Stmt::With(block) => {
                for item in &block.items {
                    let manager = self.expression(&item.context_expr);
                    let targets = item.optional_vars.iter().map(|target| self.target(target)).collect();
                    kinds.push(StatementKind::Assign(targets, holding(self, vec![manager])));
                }
                blocks.push(&block.body);
            }
            Stmt::For(block) => {
                let (items, target) = (self.expression(&block.iter), self.target(&block.target));
                kinds.push(StatementKind::For(target, items, self.repeated(&block.body, &block.orelse)));
            }
            _ => {}
        }
        kinds.extend(blocks.into_iter().map(|block| StatementKind::Block(self.block(block))));
        StatementKind::Block(kinds.into_iter().map(|kind| Statement { kind, span }).collect())
    }
}

/// Lowers the outermost expressions of a node.
struct Parts<'a> {
    lowering: &'a mut Lowering,
    found: Vec<Expression>,
}

impl<'a> Visitor<'a> for Parts<'_> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        if expression.as_name_expr().is_none_or(|name| name.ctx.is_load()) {
            self.found.push(self.lowering.item_or_starred(expression));
        }
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}

/// The names that the patterns of a `match` bind.
#[derive(Default)]
pub struct Captures<'a>(pub Vec<&'a ast::Identifier>);

impl<'a> Visitor<'a> for Captures<'a> {
    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let Pattern::MatchAs(ast::PatternMatchAs { name, .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name, .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: name, .. }) = pattern
        {
            self.0.extend(name);
        }
        visitor::walk_pattern(self, pattern);
    }
}
