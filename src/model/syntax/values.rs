//! Lowers the values of `--set` that are expressions, each as a function without parameters.

use super::bindings::Bindings;
use super::parser::suite;
use super::tree::{Global, Statement, StatementKind, Target, TargetKind, TopStatement, Variable};
use super::{Lowering, Part};
use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;

impl Lowering {
    /// Gives the statement that defines the function, unless the text is no expression.
    pub(super) fn value_to_set(&mut self, part: Part<'_>) -> Option<TopStatement> {
        let suite = suite(part, true).ok()?;
        let [Stmt::Expr(line)] = &suite[..] else { return None };
        (self.offset, self.in_snippet) = (part.start, true);
        let span = self.span(line);
        let body =
            |this: &mut Self| vec![Statement { kind: StatementKind::Return(this.expression(&line.value)), span }];
        let function = self.closure(("value", line.range()), None, Bindings::of_expression(&line.value), body);
        let global = self.module.globals.len() as u32;
        self.module.globals.push(Global { name: part.text.into(), preset: None, is_bound: true, is_library: true });
        self.module.values.push(global);
        self.now.binds.insert(global, span);
        let target = Target { kind: TargetKind::Variable(Variable::Global(global)), span };
        let statement = Statement { kind: StatementKind::Assign(vec![target], function), span };
        Some(self.finish_top(statement))
    }
}
