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
            Expr::Yield(_) | Expr::YieldFrom(_) => ("`yield`", "collect the values in a list, and return that"),
            Expr::Slice(_) => ("a slice of several dimensions", "index a list of lists as grid[i][j]"),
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
            Stmt::ClassDef(_) => ("a class", "keep its fields in variables or a dict, and make its methods functions"),
            Stmt::Try(_) => ("`try`", "test for the case with an `if` first"),
            Stmt::With(_) => ("`with`", "a model can reach no file; put the data in a list in the source"),
            Stmt::Match(_) => ("`match`", "use `if` and `elif`"),
            _ => ("this statement", "write it with ordinary assignments, loops and functions"),
        };
        let (fault, span) = (fault!("{what} is not supported in a model").help(help), self.span(statement));
        let holding = |this: &mut Self, parts| this.unsupported(statement, fault.clone(), StandsFor::Parts, parts);
        let mut kinds = vec![StatementKind::Expression(holding(self, Vec::new()))];
        let mut blocks: Vec<&[Stmt]> = Vec::new();
        match statement {
            Stmt::ClassDef(class) => {
                let mut parts = Parts { lowering: self, found: Vec::new() };
                class.arguments.iter().for_each(|bases| parts.visit_arguments(bases));
                class.body.iter().for_each(|member| parts.visit_stmt(member));
                let parts = parts.found;
                kinds.extend(self.class_body(class, &fault));
                let value = self.unsupported(statement, fault.clone(), StandsFor::Class, parts);
                let value = self.decorated(value, &class.decorator_list);
                kinds.push(self.assign_name(&class.name, value));
            }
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
            Stmt::Match(block) => {
                let mut captures = Captures::default();
                for case in &block.cases {
                    captures.visit_pattern(&case.pattern);
                    kinds.extend(case.guard.as_ref().map(|guard| StatementKind::Expression(self.expression(guard))));
                    blocks.push(&case.body);
                }
                let subject = self.expression(&block.subject);
                let targets = captures.0.iter().filter_map(|name| self.named_target(name)).collect();
                kinds.push(StatementKind::Assign(targets, holding(self, vec![subject])));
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

    /// A class body that does more than define fields and methods may change whatever it names.
    fn class_body(&mut self, class: &ast::StmtClassDef, fault: &Fault) -> Vec<StatementKind> {
        let only_defines = |member: &Stmt| match member {
            Stmt::Assign(line) => line.targets.iter().all(Expr::is_name_expr),
            Stmt::AnnAssign(line) => line.target.is_name_expr(),
            Stmt::Expr(line) => line.value.is_literal_expr(),
            _ => member.is_function_def_stmt() || member.is_class_def_stmt() || member.is_pass_stmt(),
        };
        let mut kinds = Vec::new();
        for name in class.body.iter().filter_map(Stmt::as_global_stmt).flat_map(|line| &line.names) {
            let value = self.foreign(name, fault.clone(), Access::Changes);
            kinds.push(self.assign_name(name, value));
        }
        if !class.body.iter().all(only_defines) {
            let mut names = Names::default();
            class.body.iter().filter(|own| !own.is_function_def_stmt()).for_each(|own| names.visit_stmt(own));
            let parts = names.0.into_iter().map(|name| self.read(&name.id, name)).collect();
            kinds.push(StatementKind::Expression(self.unsupported(
                class,
                fault.clone(),
                StandsFor::ForeignCall,
                parts,
            )));
        }
        kinds
    }

    /// What a function or a class becomes once each decorator has been called on it.
    pub(super) fn decorated(&mut self, mut value: Expression, decorators: &[ast::Decorator]) -> Expression {
        for decorator in decorators.iter().rev() {
            let fault = fault!("decorators are not supported in a model");
            let fault = fault.help("remove it; the function is compiled without one");
            let noted = self.uses().refusals.len();
            let parts = vec![self.expression(&decorator.expression), value];
            // Removing the decorator mends whatever it mentions too.
            self.uses().refusals.truncate(noted);
            value = self.unsupported(decorator, fault, StandsFor::Decorated, parts);
        }
        value
    }
}

/// Lowers the outermost expressions of a node. In a class, those are the values of its fields and its methods.
struct Parts<'a> {
    lowering: &'a mut Lowering,
    found: Vec<Expression>,
}

impl<'a> Visitor<'a> for Parts<'_> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(method) => {
                self.found.push(self.lowering.defined(method));
                let is_static = |decorator: &ast::Decorator| {
                    decorator.expression.as_name_expr().is_some_and(|name| name.id == "staticmethod")
                };
                let span = self.lowering.span(&method.name);
                if let Some(function) = self.lowering.module.functions.iter_mut().rfind(|own| own.span == span) {
                    function.is_method =
                        function.signature.positional > 0 && !method.decorator_list.iter().any(is_static);
                }
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if expression.as_name_expr().is_none_or(|name| name.ctx.is_load()) {
            self.found.push(self.lowering.item_or_starred(expression));
        }
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}

/// The names that some code reads.
#[derive(Default)]
struct Names<'a>(Vec<&'a ast::ExprName>);

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        self.0.extend(expression.as_name_expr().filter(|name| name.ctx.is_load()));
        visitor::walk_expr(self, expression);
    }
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
