//! What one scope declares and binds, for the checks of [`semantic`](super::semantic).

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Pattern, Stmt};
use ruff_text_size::TextRange;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ScopeKind {
    #[default]
    Module,
    Class,
    /// A lambda too.
    Function,
    AsyncFunction,
    Comprehension,
    Generator,
}

impl ScopeKind {
    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::AsyncFunction)
    }

    pub fn is_comprehension(self) -> bool {
        matches!(self, Self::Comprehension | Self::Generator)
    }
}

#[derive(Default)]
pub struct Scope<'a> {
    pub kind: ScopeKind,
    pub parameters: FxHashSet<&'a str>,
    pub bound: FxHashSet<&'a str>,
    /// Each name's last declaration, since no use may come before any of them.
    pub globals: FxHashMap<&'a str, TextRange>,
    pub nonlocals: FxHashMap<&'a str, TextRange>,
    /// The loops round the code at hand.
    pub loops: usize,
}

impl<'a> Scope<'a> {
    pub fn new(kind: ScopeKind, parameters: Option<&'a ast::Parameters>, body: &'a [Stmt]) -> Self {
        let parameters = parameters.into_iter().flatten().map(|parameter| parameter.name().as_str()).collect();
        let mut scope = Self { kind, parameters, ..Self::default() };
        scope.visit_body(body);
        scope
    }

    fn bind(&mut self, name: Option<&'a ast::Identifier>) {
        self.bound.extend(name.map(ast::Identifier::as_str));
    }
}

impl<'a> Visitor<'a> for Scope<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let declared = |name: &'a ast::Identifier| (name.as_str(), name.range);
        match statement {
            Stmt::FunctionDef(ast::StmtFunctionDef { name, .. }) | Stmt::ClassDef(ast::StmtClassDef { name, .. }) => {
                self.bind(Some(name));
            }
            Stmt::Global(global) => self.globals.extend(global.names.iter().map(declared)),
            Stmt::Nonlocal(nonlocal) => self.nonlocals.extend(nonlocal.names.iter().map(declared)),
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if !name.ctx.is_load() => self.bound.extend([name.id.as_str()]),
            Expr::Lambda(_) => {}
            _ => visitor::walk_expr(self, expression),
        }
    }

    /// A comprehension's targets are its own, but `:=` inside it binds outside.
    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        clause.ifs.iter().for_each(|condition| self.visit_expr(condition));
    }

    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        self.bound.extend(alias.asname.as_ref().unwrap_or(&alias.name).as_str().split('.').next());
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        self.bind(clause.name.as_ref());
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let Pattern::MatchAs(ast::PatternMatchAs { name, .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name, .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: name, .. }) = pattern
        {
            self.bind(name.as_ref());
        }
        visitor::walk_pattern(self, pattern);
    }
}
