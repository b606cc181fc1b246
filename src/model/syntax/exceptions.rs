//! Lowers `try` and `raise`.

use super::Lowering;
use super::tree::{Access, Call, Expression, ExpressionKind as E, Handler, Statement, StatementKind, Try};
use crate::model::diagnostic::fault;
use ruff_python_ast::{self as ast, Expr};

impl Lowering {
    pub(super) fn attempt(&mut self, block: &ast::StmtTry) -> StatementKind {
        let body = self.block(&block.body);
        let handler = |ast::ExceptHandler::ExceptHandler(handler): &ast::ExceptHandler| Handler {
            classes: handler.type_.as_ref().map(|classes| self.exception_class(classes)),
            target: handler.name.as_ref().and_then(|name| self.named_target(name)),
            body: self.block(&handler.body),
        };
        let handlers = block.handlers.iter().map(handler).collect();
        let (otherwise, finally) = (self.block(&block.orelse), self.block(&block.finalbody));
        let kind = StatementKind::Try(Box::new(Try { body, handlers, otherwise, finally }));
        let statement = Statement { kind, span: self.span(block) };
        if statement.yields() {
            let fault = fault!("`yield` inside `try` is not supported in a model").at(statement.span);
            let fault = fault.help("work out the value inside the `try`, and yield it after that");
            self.uses().refusals.push(fault.clone());
            self.scope().yields.get_or_insert(fault);
        }
        statement.kind
    }

    /// A class that a model lacks matters only in a trial that comes to it, so it is no reason to refuse the model.
    fn exception_class(&mut self, class: &Expr) -> Expression {
        let (refusals, reads) = (self.uses().refusals.len(), self.uses().reads.clone());
        let lowered = self.expression(class);
        self.uses().refusals.truncate(refusals);
        let mut all = std::mem::take(&mut self.uses().reads);
        all.retain(|global, _| reads.contains_key(global) || self.module.globals[*global as usize].is_bound);
        self.uses().reads = all;
        lowered
    }

    pub(super) fn raise(&mut self, line: &ast::StmtRaise) -> StatementKind {
        let Some(exception) = line.exc.as_deref() else { return StatementKind::Raise(None) };
        let (class, span) = (exception.as_call_expr().map_or(exception, |call| &call.func), self.span(exception));
        let mut value = match class {
            Expr::Name(name) if name.id == "SystemExit" => {
                let fault = fault!("`SystemExit` is not available in a model").help("use `return`");
                self.foreign(line, fault, Access::Exits)
            }
            _ => self.exception_class(class),
        };
        if let Expr::Call(call) = exception {
            let call: Call = self.with_arguments(value, &call.arguments);
            value = Expression { kind: E::Call(Box::new(call)), span };
        }
        let raise = StatementKind::Raise(Some(value));
        // No model can read the cause.
        let Some(cause) = line.cause.as_deref().filter(|cause| cause.is_call_expr()) else { return raise };
        let kinds = [StatementKind::Expression(self.exception_class(cause)), raise];
        StatementKind::Block(kinds.map(|kind| Statement { kind, span: self.span(line) }).into())
    }
}
