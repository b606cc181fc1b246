//! Finds the names that a block binds. As in Python, a name that is bound anywhere in a function is its own.

use super::imports::{Imported, imports, partly_imported};
use super::unsupported::Captures;
use indexmap::IndexMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};

#[derive(Clone, Debug, PartialEq)]
pub enum Binding {
    Variable,
    /// Only ever imported, and always as this, so it is known before the model runs.
    Imported(Imported),
}

#[derive(Debug, Default)]
pub struct Bindings {
    pub names: IndexMap<String, Binding>,
    pub declared_global: Vec<String>,
    pub declared_nonlocal: Vec<String>,
    /// The names that functions inside this block declare `global`.
    pub global_in_functions: Vec<String>,
    /// A module from which `*` is imported, and that has more names in Python than here.
    pub foreign_star: Option<String>,
}

impl Bindings {
    pub fn of<'a>(body: impl IntoIterator<Item = &'a Stmt>) -> Self {
        let mut bindings = Self::default();
        body.into_iter().for_each(|statement| bindings.visit_stmt(statement));
        bindings
    }

    pub fn of_expression(expression: &Expr) -> Self {
        let mut bindings = Self::default();
        bindings.visit_expr(expression);
        bindings
    }

    pub fn bind(&mut self, name: &str, binding: Binding) {
        let known = self.names.entry(name.into()).or_insert_with(|| binding.clone());
        if *known != binding {
            *known = Binding::Variable;
        }
    }
}

impl<'a> Visitor<'a> for Bindings {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let names = |names: &[ast::Identifier]| names.iter().map(ToString::to_string).collect::<Vec<_>>();
        match statement {
            Stmt::FunctionDef(ast::StmtFunctionDef { name, body, .. })
            | Stmt::ClassDef(ast::StmtClassDef { name, body, .. }) => {
                self.bind(name, Binding::Variable);
                let inner = Self::of(body);
                self.global_in_functions.extend(inner.declared_global.into_iter().chain(inner.global_in_functions));
            }
            Stmt::Global(global) => self.declared_global.extend(names(&global.names)),
            Stmt::Nonlocal(nonlocal) => self.declared_nonlocal.extend(names(&nonlocal.names)),
            Stmt::Import(_) | Stmt::ImportFrom(_) => {
                imports(statement).into_iter().for_each(|(name, own)| self.bind(&name, Binding::Imported(own)));
                self.foreign_star = partly_imported(statement).or(self.foreign_star.take());
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(ast::ExceptHandlerExceptHandler { name, .. }) = handler;
        name.iter().for_each(|name| self.bind(name, Binding::Variable));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        let mut captures = Captures::default();
        captures.visit_pattern(pattern);
        captures.0.into_iter().for_each(|name| self.bind(name, Binding::Variable));
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if !name.ctx.is_load() => self.bind(&name.id, Binding::Variable),
            Expr::Lambda(_) => {}
            _ => visitor::walk_expr(self, expression),
        }
    }

    /// A comprehension's targets are its own, but `:=` inside it binds outside.
    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        clause.ifs.iter().for_each(|condition| self.visit_expr(condition));
    }
}
